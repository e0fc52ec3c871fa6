"""What is written side by side: which factors apply to which, and how far each reaches."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction

from proofcheck.core.signature import columns, is_scalar, sort_of
from proofcheck.core.terms import ONE, ZERO, Term, node, number
from proofcheck.language.latex.formulas import calculus, chance, elementary, functions, vocabulary
from proofcheck.language.latex.formulas.attempt import Attempt
from proofcheck.language.latex.formulas.calls import (
    ALL,
    BETWEEN_FACTORS,
    NEXT,
    Taken,
    called,
    run_of,
    written_out,
)
from proofcheck.language.latex.formulas.chance_marks import MARKS, NORMAL, is_certain, operator_of
from proofcheck.language.latex.formulas.extremes import extreme_value, is_extreme
from proofcheck.language.latex.formulas.indexed import cardinality, over_index, runs_over_index
from proofcheck.language.latex.formulas.knowledge import sides_of
from proofcheck.language.latex.formulas.named import SPECIAL_LETTERS, by_letter, by_name
from proofcheck.language.latex.formulas.names import is_capital, name_of, spelled, stem_of
from proofcheck.language.latex.formulas.notations import (
    CALL_BRACKETS,
    notations_for,
    notations_headed_by,
)
from proofcheck.language.latex.formulas.opaque import opaque_part
from proofcheck.language.latex.formulas.operations import (
    by_notation,
    product,
    quotient,
    raised,
    with_scripts,
)
from proofcheck.language.latex.formulas.survey import is_brackets, survey_of
from proofcheck.language.latex.formulas.symbols import side
from proofcheck.language.latex.formulas.syntax import EMPTY, LONGEST_PRODUCT, Kind, Node, Unreadable, Why, joined
from proofcheck.language.slips import MOST_DIGITS

_DIVERGENCES = ("KL", "kl", "D", "d", "D_bb", "D_cal")
_OF_CHANCE = frozenset([*MARKS, *NORMAL, *_DIVERGENCES])


def product_value(attempt: Attempt, factors: Sequence[Node]) -> Term:
    if len(factors) > LONGEST_PRODUCT:
        raise Unreadable(Why.BEYOND, f"a product has more than {LONGEST_PRODUCT} factors")
    terms: list[Term] = []
    place = 0
    while place < len(factors):
        mark = factors[place]
        if mark.kind not in BETWEEN_FACTORS:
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


def _divisor(attempt: Attempt, rest: Sequence[Node]) -> Taken:
    """`a/bc` is a over bc, or a/b times c."""
    start = len(attempt.choices.trail)
    first, taken = _first(attempt, rest)
    if sort_of(first) != "matrix":
        raise Unreadable(Why.BEYOND, f"{rest[0].latex} is no value, and stands in a quotient")
    run = run_of(rest)
    if taken < len(run):
        is_weight = first.op == "number" and run[taken].base.kind is not Kind.LETTER
        options = [NEXT, ALL] if is_weight else [ALL, NEXT]
        if attempt.pick(("slash", rest[0]), options, f"the divisor in /{joined(Kind.PRODUCT, run).latex}") == ALL:
            first, taken = attempt.value(joined(Kind.PRODUCT, run)), len(run)
    if not is_scalar(first):
        attempt.misfit(lambda: f"{rest[0].latex} divides, and so must be a scalar", start)
    return first, taken


def _dot_product(attempt: Attempt, terms: list[Term], mark: Node, rest: Sequence[Node]) -> Taken | None:
    left = product(attempt, terms)
    if is_scalar(left) or columns(left) is not ONE:
        return None
    run = run_of(rest)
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
    if base.kind is not Kind.LETTER or base.text in _OF_CHANCE or base.text in SPECIAL_LETTERS or attempt.bound:
        return False
    return len(factors) == 1 or (factors[1].base.text not in (*CALL_BRACKETS, "!") and base.text != "e")


def _lone_letter(attempt: Attempt, factor: Node) -> Term:
    return by_letter(attempt, [factor])[0]


def _of_chance(attempt: Attempt, factors: Sequence[Node]) -> Taken | None:
    factor, after = factors[0], factors[1] if len(factors) > 1 else EMPTY
    problem, text = attempt.problem, factor.base.text
    name = operator_of(factor, after)
    if not is_certain(factor) and name != "indicator" and (text in attempt.bound or problem.is_known(text)):
        return None
    if text == "E" and is_brackets(after) and not problem.known.random.isdisjoint(survey_of(after).stems):
        name = "expectation"
    if text == "P" and text in problem.survey.averages and is_brackets(after):
        name = "probability"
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
            return by_letter(attempt, factors)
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
    is_barred = factor.base.text == "||" and len(factor.base.parts) == 1 and factor.below is EMPTY
    if is_barred and (count := cardinality(attempt, factor.base.parts[0])):
        return raised(attempt, count, factor.above)
    found = notations_headed_by(factor)
    if is_barred:
        found = [x for x in found if x[0].op.name not in _ruled_out(attempt, factor.base.parts[0])]
    if not found:
        return elementary.other_norm(attempt, factor)
    outline = f"{factor.base.text[:1]}·{factor.base.text[1:]}" if factor.base.text else "a root"
    return raised(attempt, by_notation(attempt, [(own, args) for own, args, _ in found], outline), found[0][2])


def _ruled_out(attempt: Attempt, inside: Node) -> list[str]:
    """What single bars around this do not mean. A determinant needs a capital, and nobody writes a norm in two ways."""
    words = survey_of(attempt.problem.formula).words if not attempt.unfolding else set()
    has_matrix = inside.kind is Kind.GRID or any(map(is_capital, inside.letters))
    return [*["det"] * (not has_matrix), *["fro"] * ("‖‖" in words)]


def _is_a_name(word: Node, after: Node) -> bool:
    r"""Whether an unknown word names a function or a value, and is no operator that reaches over what follows it."""
    is_operator = any(token.text.startswith(r"\operatorname") for token in word.tokens)
    if is_operator or word.base.text.lower() in vocabulary.OF_SETS:
        return False
    return is_brackets(after) or after.kind in BETWEEN_FACTORS or word.below is not EMPTY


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
    if word.isalnum() and (problem.is_known(name_of(factor) or word) or stem_of(factor) in problem.by_stem):
        return by_name(attempt, factors)
    if word in vocabulary.BEYOND:
        raise Unreadable(Why.BEYOND, f"it has {vocabulary.BEYOND[word]}")
    if taken := called(attempt, factors, notations_for(factor)) or written_out(attempt, factors):
        return taken
    if notations_for(factor):
        raise Unreadable(Why.BEYOND, f"{factor.latex} is not read with these scripts and arguments")
    if word.isalnum() and (len(factors) == 1 or word == "Id" or _is_a_name(factor, factors[1])):
        return by_name(attempt, factors)
    raise Unreadable(Why.UNKNOWN_WORD, f"{word} is not known")
