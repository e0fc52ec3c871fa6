"""What is written side by side: which factors apply to which, and how far each reaches."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction

from proofcheck.core.signature import columns, is_scalar, sort_of
from proofcheck.core.terms import ONE, ZERO, Term, node, number
from proofcheck.language.latex.formulas import calculus, chance, elementary, functions, vocabulary
from proofcheck.language.latex.formulas.attempt import Attempt
from proofcheck.language.latex.formulas.chance_marks import MARKS, NORMAL, is_certain, operator_of
from proofcheck.language.latex.formulas.dots import general_item
from proofcheck.language.latex.formulas.extremes import extreme_value, is_extreme
from proofcheck.language.latex.formulas.indexed import over_index, runs_over_index
from proofcheck.language.latex.formulas.knowledge import sides_of
from proofcheck.language.latex.formulas.letters import letter_value, part_of
from proofcheck.language.latex.formulas.names import INCREMENTS, is_capital, is_upright, name_of, spelled, stem_of
from proofcheck.language.latex.formulas.notations import (
    CALL_BRACKETS,
    Notation,
    matches,
    notations_for,
    notations_headed_by,
)
from proofcheck.language.latex.formulas.opaque import opaque_part
from proofcheck.language.latex.formulas.operations import (
    Candidate,
    by_notation,
    product,
    quotient,
    raised,
    with_scripts,
)
from proofcheck.language.latex.formulas.superscripts import head_of, is_increment
from proofcheck.language.latex.formulas.survey import is_bracketed_index, is_brackets, is_transposed, key_of, survey_of
from proofcheck.language.latex.formulas.symbols import side
from proofcheck.language.latex.formulas.syntax import EMPTY, Kind, Node, Unreadable, Why, joined, scripted
from proofcheck.language.slips import MOST_DIGITS

Taken = tuple[Term, int]
"""A term, and how many factors it takes up."""
_MARKS = (Kind.TIMES, Kind.SLASH)
_ALL, _NEXT = "all that follows", "the next factor"
_AS_OPERATION, _AS_LETTER = "an operation", "a letter"
_LONGEST_PRODUCT = 100
_DIVERGENCES = ("KL", "kl", "D", "d", "D_bb", "D_cal")
_OF_CHANCE = frozenset([*MARKS, *NORMAL, *_DIVERGENCES])
_ORDERS = ("O", "O_cal", "o", "O_tilde", "O_tilde_cal")
_NUMBER_SETS = ("R_bb", "C_bb", "N_bb", "Z_bb")
_SPECIAL_LETTERS = {*INCREMENTS, "D", "J", "N_cal", *_ORDERS, *_NUMBER_SETS}


def product_value(attempt: Attempt, factors: Sequence[Node]) -> Term:
    if len(factors) > _LONGEST_PRODUCT:
        raise Unreadable(Why.BEYOND, f"a product has more than {_LONGEST_PRODUCT} factors")
    terms: list[Term] = []
    place = 0
    while place < len(factors):
        mark = factors[place]
        if mark.kind not in _MARKS:
            term, taken = _first(attempt, factors[place:])
            if taken == 1 and not attempt.unfolding:
                attempt.places[mark] = term
            if sort_of(term) != "matrix" and taken < len(factors):
                raise Unreadable(Why.BEYOND, f"{mark.latex} is no value, and stands in a product")
            terms.append(term)
            place += taken
            continue
        if not terms or place + 1 == len(factors):
            raise Unreadable(Why.BROKEN, f"{mark.text} lacks an operand")
        if mark.kind is Kind.SLASH:
            divisor, taken = _divisor(attempt, factors[place + 1 :])
            terms, place = [quotient(attempt, product(attempt, terms), divisor)], place + taken
        elif dotted := _dot_product(attempt, terms, mark, factors[place + 1 :]):
            terms, place = [dotted[0]], place + dotted[1]
        place += 1
    return product(attempt, terms)


def _run(factors: Sequence[Node]) -> Sequence[Node]:
    """Up to the next dot or slash."""
    return factors[: next((k for k, factor in enumerate(factors) if factor.kind in _MARKS), len(factors))]


def _divisor(attempt: Attempt, rest: Sequence[Node]) -> Taken:
    """`a/bc` is a over bc, or a/b times c."""
    start = len(attempt.choices.trail)
    first, taken = _first(attempt, rest)
    if sort_of(first) != "matrix":
        raise Unreadable(Why.BEYOND, f"{rest[0].latex} is no value, and stands in a quotient")
    run = _run(rest)
    if taken < len(run):
        is_weight = first.op == "number" and run[taken].base.kind is not Kind.LETTER
        options = [_NEXT, _ALL] if is_weight else [_ALL, _NEXT]
        if attempt.pick(("slash", rest[0]), options, f"the divisor in /{joined(Kind.PRODUCT, run).latex}") == _ALL:
            first, taken = attempt.value(joined(Kind.PRODUCT, run)), len(run)
    if not is_scalar(first):
        attempt.misfit(lambda: f"{rest[0].latex} divides, and so must be a scalar", start)
    return first, taken


def _dot_product(attempt: Attempt, terms: list[Term], mark: Node, rest: Sequence[Node]) -> Taken | None:
    left = product(attempt, terms)
    if is_scalar(left) or columns(left) is not ONE:
        return None
    run = _run(rest)
    right = attempt.value(joined(Kind.PRODUCT, run))
    if is_scalar(right) or columns(right) is not ONE:
        return product(attempt, [left, right]), len(run)
    if mark.text != r"\cdot":
        raise Unreadable(Why.BEYOND, f"no operation is written as {mark.text} between two vectors")
    return attempt.make("inner", left, right), len(run)


def _first(attempt: Attempt, factors: Sequence[Node]) -> Taken:
    """The first factor, with those that it applies to."""
    if _is_lone_letter(attempt, factors):
        return attempt.repeated(factors[0], _lone_letter), 1
    try:
        if len(factors) > 1 and factors[1].is_word("!"):
            return elementary.factorial(attempt, attempt.integer(factors[0])), 2
        return (factors[0].base.text in _OF_CHANCE and _of_chance(attempt, factors)) or _by_kind(attempt, factors)
    except Unreadable as unreadable:
        return opaque_part(attempt, factors, unreadable)


def _is_lone_letter(attempt: Attempt, factors: Sequence[Node]) -> bool:
    """Whether it means the same wherever it stands in the formula, and applies to nothing."""
    base = factors[0].base
    if base.kind is not Kind.LETTER or base.text in _OF_CHANCE or base.text in _SPECIAL_LETTERS or attempt.bound:
        return False
    return len(factors) == 1 or (factors[1].base.text not in (*CALL_BRACKETS, "!") and base.text != "e")


def _lone_letter(attempt: Attempt, factor: Node) -> Term:
    return _letter(attempt, [factor])[0]


def _of_chance(attempt: Attempt, factors: Sequence[Node]) -> Taken | None:
    factor, after = factors[0], factors[1] if len(factors) > 1 else EMPTY
    problem, text = attempt.problem, factor.base.text
    name = operator_of(factor, after)
    if not is_certain(factor) and name != "indicator" and (text in attempt.bound or problem.is_known(text)):
        return None
    if text == "E" and is_brackets(after) and not problem.known.random.isdisjoint(survey_of(after).stems):
        name = "expectation"
    if name:
        return chance.by_operator(attempt, name, factors)
    if after.base.kind is not Kind.FENCE or after.base.text not in CALL_BRACKETS or not after.base.parts:
        return None
    is_divided = after.base.parts[0].text == r"\parallel" and factor.below is EMPTY and text == "D"
    if is_divided or (text in _DIVERGENCES and "KL" in (text.upper(), spelled(factor.below).upper())):
        return with_scripts(attempt, chance.divergence(attempt, after.base), after), 2
    density = chance.normal_density(attempt, after.base) if text in NORMAL and factor.above is EMPTY else None
    return (with_scripts(attempt, density, after), 2) if density else None


def _by_kind(attempt: Attempt, factors: Sequence[Node]) -> Taken:
    factor, base = factors[0], factors[0].base
    match base.kind:
        case Kind.LETTER:
            return _letter(attempt, factors)
        case Kind.WORD:
            return _word(attempt, factors)
        case Kind.NUMBER:
            return _number(attempt, factor), 1
        case Kind.FRACTION if calculus.is_derivative(base):
            return calculus.quotient_derivative(attempt, factors)
        case Kind.FENCE if functions.is_map(base) and len(factors) > 1 and is_brackets(factors[1]):
            return with_scripts(attempt, _applied_map(attempt, factor, factors[1].base), factors[1]), 2
        case Kind.FENCE if base.text not in CALL_BRACKETS:
            return _single(attempt, factor), 1
        case Kind.ROOT if base.parts[1] is EMPTY and factor.below is EMPTY:
            return _single(attempt, factor), 1
        case Kind.TIMES | Kind.SLASH:
            raise Unreadable(Why.BROKEN, f"{base.text} lacks an operand")
    return with_scripts(attempt, attempt.value(base, "matrix|subspace"), factor), 1


def _applied_map(attempt: Attempt, written: Node, brackets: Node) -> Term:
    r"""`(x \mapsto e)(y)`, and its derivatives with primes."""
    marks = written.above.factors
    if len(brackets.parts) != 1 or written.below is not EMPTY or not all(mark.is_word(r"\prime") for mark in marks):
        raise Unreadable(Why.BEYOND, f"{written.latex} is not read with these scripts and arguments")
    if marks:
        return calculus.primed(attempt, written.base, len(marks), brackets.parts[0])
    return functions.applied_map(attempt, written, attempt.value(brackets.parts[0]))


def _number(attempt: Attempt, factor: Node) -> Term:
    digits = factor.base.text
    if len(digits) > MOST_DIGITS:
        raise Unreadable(Why.BEYOND, f"a number has more than {MOST_DIGITS} digits")
    if factor.below is EMPTY:
        return raised(attempt, number(int(digits) if digits.isdigit() else Fraction(digits)), factor.above)
    if digits not in ("0", "1"):
        raise Unreadable(Why.BEYOND, f"the subscript of {factor.latex} has no meaning here")
    return _constant(attempt, "zeros" if digits == "0" else "ones", factor)


def _constant(attempt: Attempt, name: str, factor: Node) -> Term:
    written = factor.below.items if len(factor.below.items) == 2 else sides_of(factor.below)
    sides = [side(attempt, part) for part in written[:2]] or [attempt.unknown()]
    if name == "zeros" and len(sides) == 1:
        return ZERO
    return raised(attempt, node(name, *[*sides, ONE][:2]), factor.above)


def _single(attempt: Attempt, factor: Node) -> Term:
    """A norm, an inner product, a root."""
    found = notations_headed_by(factor)
    if not found:
        return elementary.other_norm(attempt, factor)
    outline = f"{factor.base.text[:1]}·{factor.base.text[1:]}" if factor.base.text else "a root"
    return raised(attempt, by_notation(attempt, [(own, args) for own, args, _ in found], outline), found[0][2])


def _word(attempt: Attempt, factors: Sequence[Node]) -> Taken:
    factor, word = factors[0], factors[0].base.text
    problem = attempt.problem
    if is_extreme(factor):
        return extreme_value(attempt, factors), len(factors)
    if runs_over_index(factor):
        return over_index(attempt, factors)
    if word == r"\nabla":
        return calculus.nabla(attempt, factors)
    if word == r"\partial" and (taken := calculus.partial_in_entry(attempt, factors)):
        return taken
    if word == "ones":
        return _constant(attempt, "ones", factor), 1
    if word.isalnum() and (problem.is_known(name_of(factor) or word) or word in problem.by_stem):
        return _named(attempt, factors)
    if word in vocabulary.BEYOND:
        raise Unreadable(Why.BEYOND, f"it has {vocabulary.BEYOND[word]}")
    if taken := _operation(attempt, factors, notations_for(factor)) or _written_out(attempt, factors):
        return taken
    if notations_for(factor):
        raise Unreadable(Why.BEYOND, f"{factor.latex} is not read with these scripts and arguments")
    if word.isalnum() and (len(factors) == 1 or word == "Id"):
        return _named(attempt, factors)
    raise Unreadable(Why.UNKNOWN_WORD, f"{word} is not known")


def _written_out(attempt: Attempt, factors: Sequence[Node]) -> Taken | None:
    r"""A function such as `\cosh` or `\log_2`."""
    factor, word = factors[0], factors[0].base.text
    if word != "log" and (word not in elementary.OF_A_SCALAR or factor.below is not EMPTY):
        return None
    operands, after, taken = _operands(attempt, factor, factors[1:])
    if len(operands) != 1 or factor.above.kind is Kind.NEGATED or (word == "log" and factor.below is EMPTY):
        return None
    x = attempt.scalar(operands[0])
    term = elementary.logarithm(attempt, factor.below, x) if word == "log" else elementary.OF_A_SCALAR[word](x)
    return raised(attempt, with_scripts(attempt, term, after), factor.above), taken + 1


def _operation(attempt: Attempt, factors: Sequence[Node], notations: Sequence[Notation]) -> Taken | None:
    """A word or a letter that names an operation, with its arguments."""
    factor, rest = factors[0], factors[1:]
    heads = [(own, dict(found), above) for own, found, above in notations_headed_by(factor) if own in notations]
    if not heads:
        return None
    label = factor.base.latex
    if heads[0][0].operands is None:
        return raised(attempt, by_notation(attempt, [(own, args) for own, args, _ in heads], label), heads[0][2]), 1
    operands, after, taken = _operands(attempt, factor, rest)
    if len(operands) > 2 and factor.base.text in ("max", "min"):
        inner = Node(Kind.PRODUCT, "", (factor, Node(Kind.FENCE, "()", tuple(operands[:-1]))))
        operands = [inner, operands[-1]]
    if len(operands) > 1 and factor.base.text.lower() == "diag":
        operands = [_diagonal_entries(attempt, operands)]
    candidates: list[Candidate] = []
    for own, found, _ in heads:
        places = own.operands.parts if own.operands and own.operands.kind is Kind.FENCE else (own.operands or EMPTY,)
        if len(places) == len(operands) and all(matches(*pair, found) for pair in zip(places, operands, strict=True)):
            candidates.append((own, found))
    if not candidates:
        return None
    most = max(len(found) for _, found in candidates)  # In `prox_{th}`, t is the step and no part of the function.
    candidates = [(own, found) for own, found in candidates if len(found) == most]
    term = with_scripts(attempt, by_notation(attempt, candidates, label), after)
    if heads[0][2].kind is Kind.NEGATED:
        raise Unreadable(Why.BEYOND, f"{factor.latex} is an inverse function")
    return raised(attempt, term, heads[0][2]), taken + 1


def _diagonal_entries(attempt: Attempt, entries: Sequence[Node]) -> Node:
    for entry in entries if not general_item(entries) else ():
        attempt.scalar(entry)
    return Node(Kind.GRID, "", tuple(Node(Kind.LIST, "", (entry,)) for entry in entries))


def _operands(attempt: Attempt, operator: Node, rest: Sequence[Node]) -> tuple[Sequence[Node], Node, int]:
    """The arguments, the factor whose scripts apply to the result, and how many factors they take up."""
    if not rest or rest[0].kind in _MARKS:
        return (), EMPTY, 0
    first, label = rest[0], operator.base.latex
    if len(rest) > 1 and operator_of(first, rest[1]):
        return [joined(Kind.PRODUCT, rest)], EMPTY, len(rest)
    if first.base.kind is Kind.WORD or first.base.kind is Kind.FRACTION and calculus.is_derivative(first.base):
        length = _unit_length(attempt, rest)
        return [joined(Kind.PRODUCT, rest[:length])], EMPTY, length
    run = _run(rest)
    run = run[: next((k for k, factor in enumerate(run) if _starts_another(factor, operator) and k), len(run))]
    is_bracketed = first.base.kind is Kind.FENCE and first.base.text in CALL_BRACKETS
    if is_bracketed and len(first.base.parts) != 1:
        return first.base.parts, first, 1
    length = 1
    if len(run) > 1 and operator.base.kind is Kind.WORD:
        options = [_NEXT, _ALL] if is_bracketed and not is_transposed(first) else [_ALL, _NEXT]
        is_applied = first.base.kind is Kind.LETTER and is_brackets(run[1])
        if (
            attempt.pick(("reach", label, *options), options, "" if is_bracketed else f"the argument of {label}")
            == _ALL
        ):
            length = len(run)
        elif is_applied:
            length = 2
    if length > 1 or not is_bracketed:
        return [joined(Kind.PRODUCT, run[:length])], EMPTY, length
    needs_brackets = name_of(first.base.parts[0]) is None or first.above.kind is Kind.NEGATED or is_transposed(first)
    if first.above is not EMPTY and first.below is EMPTY and operator.base.kind is Kind.WORD and needs_brackets:
        is_of_matrices = operator.base.text.lower() in ("tr", "trace") and first.above.kind is Kind.NEGATED
        options = ["the argument", "the result"] if is_of_matrices else ["the result", "the argument"]
        doubt = "" if is_transposed(first) else f"the superscript after {label}"
        if attempt.pick(("superscript after", label, *options), options, doubt) == "the argument":
            return [first], EMPTY, 1
    return first.base.parts, first, 1


def _starts_another(factor: Node, operator: Node) -> bool:
    base = factor.base
    return (base.kind is Kind.WORD and base.text not in ("ones", r"\nabla")) or base.outline == operator.base.outline


def _unit_length(attempt: Attempt, factors: Sequence[Node]) -> int:
    r"""How many factors an operator takes up with its operands, as `\det A` does in `\log \det A`."""
    if (
        len(factors) > 1
        and factors[0].base.kind is Kind.WORD
        and notations_for(factors[0])
        and not runs_over_index(factors[0])
    ):
        return 1 + _operands(attempt, factors[0], factors[1:])[2]
    return len(factors)


def _letter(attempt: Attempt, factors: Sequence[Node]) -> Taken:
    factor, base = factors[0], factors[0].base.text
    after = factors[1] if len(factors) > 1 else EMPTY
    problem = attempt.problem
    if base not in _SPECIAL_LETTERS and not notations_for(factor):
        return _named(attempt, factors)
    is_known = base in attempt.bound or problem.is_known(base) or problem.is_known(name_of(factor) or "")
    if (not is_known or (base in _ORDERS and base not in problem.survey.uncalled)) and (what := _beyond(factor, after)):
        raise Unreadable(Why.BEYOND, f"it has {what}")
    if not is_known and (taken := calculus.by_letter(attempt, factors)):
        return taken
    if is_increment(attempt, factor, after):
        is_of_call = (
            base == "d" and len(factors) > 2 and is_brackets(factors[2]) and functions.is_function(attempt, after)
        )
        if after.base.kind is not Kind.WORD and not is_of_call:
            return calculus.increment(attempt, factor, after), 2
        length = 2 if is_of_call else _unit_length(attempt, factors[1:])
        operand = joined(Kind.PRODUCT, factors[1 : length + 1])
        return calculus.differential(attempt, attempt.value(operand), operand), length + 1
    if (notations := _letter_notations(attempt, factor, after, is_known)) and (
        taken := _operation(attempt, factors, notations)
    ):
        return taken
    return _named(attempt, factors)


def _beyond(factor: Node, after: Node) -> str | None:
    letter, has_brackets = factor.base.text, after.base.kind is Kind.FENCE
    if letter in _ORDERS and has_brackets:
        return "an order of magnitude"
    if letter == "N_cal" and has_brackets and len(after.base.parts) > 1:
        return "a distribution"
    return "a set of numbers where a value is needed" if letter in _NUMBER_SETS else None


def _letter_notations(attempt: Attempt, factor: Node, after: Node, is_known: bool) -> list[Notation]:
    r"""Those that the letter may stand for, as `\sigma_i(A)` and `e_i` may, if it is taken so."""
    problem, key = attempt.problem, key_of(factor)
    found = [own for own, _, _ in notations_headed_by(factor)]
    found = [own for own in found if own.operands is None or (is_brackets(after) and own.operands.kind is Kind.FENCE)]
    if not found or factor.base.text in ("I", "J"):
        return []
    if factor.base.text == "H" and not is_upright(factor) and not after.base.parts[0].is_letter("p", "q"):
        return []
    is_plain = factor.below is EMPTY
    if (
        (is_known and (is_plain or problem.is_known(name_of(factor) or "")))
        or key[:-1] in problem.by_stem
        or problem.is_known(key)
    ):
        return []
    if factor.below.kind is Kind.WORD or (not is_plain and not problem.is_position(factor.below)):
        is_sized = "size" in found[0].op.takes and not all(x in problem.sizes for x in factor.below.letters)
        if is_sized and factor.below.kind is not Kind.WORD and all(own.op.takes.endswith("size") for own in found):
            return []
        found = [own for own in found if not own.op.takes.endswith("size") or factor.below.kind is not Kind.WORD]
    if not found:
        return []
    if factor.base.text == "e" and is_plain:
        is_iterate = key in problem.survey.arrays and problem.is_position(factor.above)
        return [] if is_iterate or is_transposed(factor) or name_of(factor) else found
    if found[0].operands is None:
        is_first = is_plain or (factor.base.text.startswith("e") and factor.below.letters <= {"i", "j"})
        is_first = is_first and (stem_of(factor) == factor.base.text)
    else:
        is_first = key not in problem.survey.uncalled and (not is_plain or factor.base.text in ("rho", "H"))
        if factor.base.text in ("lam", "sigma", "rho"):
            is_first = is_first and (any(map(is_capital, after.letters)) or bool(survey_of(after).arrays))
    options = [_AS_OPERATION, _AS_LETTER] if is_first else [_AS_LETTER, _AS_OPERATION]
    is_certain = factor.below.kind is Kind.WORD or factor.base.text == "Pi" or found[0].operands is None
    is_certain = is_certain or all(map(name_of, after.base.parts))
    doubt = "" if is_first and is_certain else factor.base.latex
    return found if attempt.pick(("letter", key), options, doubt) == _AS_OPERATION else []


def _named(attempt: Attempt, factors: Sequence[Node]) -> Taken:
    """A letter or a word that names a value or a function."""
    factor = factors[0]
    if len(factors) > 1 and is_brackets(factors[1]) and (order := _primes(attempt, factor)):
        arguments = factors[1].base.parts
        if len(arguments) == 1:
            term = calculus.primed(attempt, scripted(factor.base, factor.below, EMPTY), order, arguments[0])
            return with_scripts(attempt, term, factors[1]), 2
    letter, operation = head_of(attempt, factor)
    if len(factors) > 1 and is_brackets(factors[1]) and not _is_a_form(attempt, letter, factor, factors[1]):
        arguments = factors[1].base.parts
        role = functions.role_before_brackets(attempt, letter, arguments)
        if role == functions.AS_FUNCTION and operation.kind is Kind.NEGATED and functions.is_function(attempt, letter):
            raise Unreadable(Why.BEYOND, f"{factor.latex} may be an inverse function")
        if role != functions.AS_FACTOR:
            is_applied = role == functions.AS_FUNCTION
            term = (
                functions.applied(attempt, letter, arguments) if is_applied else functions.at_one_time(attempt, letter)
            )
            return with_scripts(attempt, raised(attempt, term, operation), factors[1]), 2
    term = raised(attempt, letter_value(attempt, letter), operation)
    if len(factors) > 1 and _is_position_in_brackets(attempt, factors[1]):
        if is_scalar(term):
            raise attempt.conflict(lambda: f"{letter.latex} is a scalar, and has no entry {factors[1].latex}")
        position = joined(Kind.LIST, factors[1].base.parts)
        return raised(attempt, part_of(attempt, term, position), factors[1].above), 2
    return term, 1


def _is_a_form(attempt: Attempt, letter: Node, factor: Node, brackets: Node) -> bool:
    """As `b^T (X)^{-1} b` is, where b is no function of X."""
    is_also_alone = key_of(letter) in attempt.problem.survey.uncalled and not functions.is_function(attempt, letter)
    is_of_matrix = len(brackets.base.parts) == 1 and any(map(is_capital, brackets.base.letters))
    return is_transposed(factor) and is_of_matrix and is_also_alone


def _is_position_in_brackets(attempt: Attempt, factor: Node) -> bool:
    """As in `x[i]` and `A[i, j]`."""
    return is_bracketed_index(factor) and all(map(attempt.problem.is_position, factor.base.parts))


def _primes(attempt: Attempt, factor: Node) -> int:
    """How many derivatives its primes stand for."""
    marks = factor.above.factors
    if (
        not marks
        or not all(mark.is_word(r"\prime") for mark in marks)
        or attempt.problem.is_known(name_of(factor) or "")
    ):
        return 0
    letter = scripted(factor.base, factor.below, EMPTY)
    is_usual = factor.base.text in ("f", "g", "h", "F", "phi", "varphi", "psi", "sigma", "ell")
    is_likely = (
        is_usual
        and not attempt.problem.is_known(name_of(letter) or "")
        and not attempt.problem.known.prime_is_transpose
    )
    return len(marks) if is_likely or functions.is_function(attempt, letter) else 0
