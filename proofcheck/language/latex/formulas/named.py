"""A letter or a name among the factors of a product, with the brackets that it may apply to."""

from __future__ import annotations

from collections.abc import Sequence

from proofcheck.core.signature import is_scalar
from proofcheck.core.terms import ONE, node
from proofcheck.language.latex.formulas import calculus, functions
from proofcheck.language.latex.formulas.attempt import Attempt
from proofcheck.language.latex.formulas.calls import (
    Taken,
    called,
    unit_length,
)
from proofcheck.language.latex.formulas.differentials import differential, increment
from proofcheck.language.latex.formulas.knowledge import Sort
from proofcheck.language.latex.formulas.letters import letter_value, part_of
from proofcheck.language.latex.formulas.names import INCREMENTS, is_capital, is_upright, name_of, stem_of
from proofcheck.language.latex.formulas.notations import (
    Notation,
    notations_for,
    notations_headed_by,
)
from proofcheck.language.latex.formulas.operations import (
    raised,
    with_scripts,
)
from proofcheck.language.latex.formulas.superscripts import head_of, is_increment
from proofcheck.language.latex.formulas.survey import is_bracketed_index, is_brackets, is_transposed, key_of, survey_of
from proofcheck.language.latex.formulas.syntax import EMPTY, Kind, Node, Unreadable, Why, joined, scripted

_AS_OPERATION, _AS_LETTER = "an operation", "a letter"
_ORDERS = ("O", "O_cal", "o", "O_tilde", "O_tilde_cal")
_NUMBER_SETS = ("R_bb", "C_bb", "N_bb", "Z_bb")
SPECIAL_LETTERS = {*INCREMENTS, "D", "J", "N_cal", *_ORDERS, *_NUMBER_SETS}


def by_letter(attempt: Attempt, factors: Sequence[Node]) -> Taken:
    factor, base = factors[0], factors[0].base.text
    after = factors[1] if len(factors) > 1 else EMPTY
    problem = attempt.problem
    if factor.is_letter("e") and _is_eulers_number(attempt, after):
        return node("exp", ONE), 1
    if base not in SPECIAL_LETTERS and not notations_for(factor):
        return by_name(attempt, factors)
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
            return increment(attempt, factor, after), 2
        length = 2 if is_of_call else unit_length(attempt, factors[1:])
        operand = joined(Kind.PRODUCT, factors[1 : length + 1])
        return differential(attempt, attempt.value(operand), operand), length + 1
    if (notations := _letter_notations(attempt, factor, after, is_known)) and (
        taken := called(attempt, factors, notations)
    ):
        return taken
    return by_name(attempt, factors)


def _is_eulers_number(attempt: Attempt, after: Node) -> bool:
    r"""As in `\log(en/k)`."""
    problem, survey = attempt.problem, attempt.problem.survey
    if "e" in attempt.bound or problem.is_known("e") or "e" in survey.arrays or "e_" in survey.stems:
        return False
    is_likely = "e" in survey.divisors or not survey.words.isdisjoint(["log", "ln", "exp"])
    options = ["Euler's number", _AS_LETTER]
    return is_likely and not is_brackets(after) and attempt.pick("e", options, "e") == options[0]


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


def by_name(attempt: Attempt, factors: Sequence[Node]) -> Taken:
    """A letter or a word that names a value or a function."""
    factor = factors[0]
    if len(factors) > 1 and is_brackets(factors[1]) and (order := _primes(attempt, factor)):
        arguments = factors[1].base.parts
        if len(arguments) == 1:
            term = calculus.primed(attempt, scripted(factor.base, factor.below, EMPTY), order, arguments[0])
            return with_scripts(attempt, term, factors[1]), 2
    letter, operation = head_of(attempt, factor)
    if len(factors) > 1 and _is_entry_in_round_brackets(attempt, letter, factors[1]):
        whole = raised(attempt, letter_value(attempt, letter), operation)
        return raised(attempt, part_of(attempt, whole, joined(Kind.LIST, factors[1].base.parts)), factors[1].above), 2
    if len(factors) > 1 and is_brackets(factors[1]) and not _is_a_form(attempt, letter, factor, factors[1]):
        arguments = factors[1].base.parts
        role = functions.role_before_brackets(attempt, letter, factors[1])
        if role == functions.AS_FUNCTION and operation.kind is Kind.NEGATED and functions.is_function(attempt, letter):
            raise Unreadable(Why.BEYOND, f"{factor.latex} may be an inverse function")
        if role != functions.AS_FACTOR:
            is_applied = role == functions.AS_FUNCTION
            term = (
                functions.applied(attempt, letter, arguments) if is_applied else functions.at_one_time(attempt, letter)
            )
            return with_scripts(attempt, raised(attempt, term, operation), factors[1]), 2
    if len(factors) > 1 and _is_an_argument(attempt, letter, factors[1]):
        raise Unreadable(Why.BEYOND, f"{factor.latex}{factors[1].latex} is an operation that is not known")
    term = raised(attempt, letter_value(attempt, letter), operation)
    if len(factors) > 1 and _is_position_in_brackets(attempt, factors[1]):
        if is_scalar(term):
            raise attempt.conflict(lambda: f"{letter.latex} is a scalar, and has no entry {factors[1].latex}")
        position = joined(Kind.LIST, factors[1].base.parts)
        return raised(attempt, part_of(attempt, term, position), factors[1].above), 2
    return term, 1


def _is_entry_in_round_brackets(attempt: Attempt, letter: Node, brackets: Node) -> bool:
    """As `A(i, j)` and `x(i)` are, where those are declared a matrix and a vector."""
    if not is_brackets(brackets) or not all(part.is_letter("i", "j") for part in brackets.base.parts):
        return False
    declared = attempt.problem.declared(name_of(letter) or "", key_of(letter))
    sides = {Sort.VECTOR: 1, Sort.MATRIX: 2, Sort.SQUARE: 2}
    return declared is not None and sides.get(declared.sort) == len(brackets.base.parts)


def _is_an_argument(attempt: Attempt, letter: Node, brackets: Node) -> bool:
    r"""As in `\hat{\mathbb{E}}[XY]` and `H[p]`. A lone letter needs no brackets to be a factor."""
    if brackets.base.text not in ("[]", "{}") or attempt.problem.is_known(name_of(letter) or ""):
        return False
    is_lone = bool(brackets.base.parts) and brackets.base.parts[0].kind is Kind.LETTER and brackets.below is EMPTY
    is_lone = is_lone and bool(brackets.base.tokens) and not is_bracketed_index(brackets)
    return letter.base.text.startswith("E_") or (is_lone and is_capital(letter.base.text))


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
