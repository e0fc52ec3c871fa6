"""A word or a letter that names an operation, and how far its arguments reach."""

from __future__ import annotations

from collections.abc import Sequence

from proofcheck.core.terms import Term
from proofcheck.language.latex.formulas import calculus, elementary
from proofcheck.language.latex.formulas.attempt import Attempt
from proofcheck.language.latex.formulas.chance_marks import operator_of
from proofcheck.language.latex.formulas.dots import general_item
from proofcheck.language.latex.formulas.functions import AS_FACTOR, role_before_brackets
from proofcheck.language.latex.formulas.indexed import runs_over_index
from proofcheck.language.latex.formulas.names import name_of
from proofcheck.language.latex.formulas.notations import (
    CALL_BRACKETS,
    Notation,
    matches,
    notations_for,
    notations_headed_by,
)
from proofcheck.language.latex.formulas.operations import (
    Candidate,
    by_notation,
    raised,
    with_scripts,
)
from proofcheck.language.latex.formulas.survey import is_brackets, is_transposed
from proofcheck.language.latex.formulas.syntax import EMPTY, Kind, Node, Unreadable, Why, joined

Taken = tuple[Term, int]
"""A term, and how many factors it takes up."""
BETWEEN_FACTORS = (Kind.TIMES, Kind.SLASH)
_OF_ANGLES, _USUAL_ANGLES = ("sin", "cos", "tan"), ("theta", "phi", "varphi", "psi")
ALL, NEXT = "all that follows", "the next factor"


def run_of(factors: Sequence[Node]) -> Sequence[Node]:
    """Up to the next dot or slash."""
    return factors[: next((k for k, factor in enumerate(factors) if factor.kind in BETWEEN_FACTORS), len(factors))]


def written_out(attempt: Attempt, factors: Sequence[Node]) -> Taken | None:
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


def called(attempt: Attempt, factors: Sequence[Node], notations: Sequence[Notation]) -> Taken | None:
    """A word or a letter that names an operation, with its arguments."""
    factor, rest = factors[0], factors[1:]
    heads = [(own, dict(found), above) for own, found, above in notations_headed_by(factor) if own in notations]
    if not heads:
        return None
    # A superscript that belongs to a notation, as in an entrywise exponential, is no power.
    heads = [head for head in heads if head[2] is EMPTY] or heads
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
    if not rest or rest[0].kind in BETWEEN_FACTORS:
        return (), EMPTY, 0
    first, label = rest[0], operator.base.latex
    if len(rest) > 1 and operator_of(first, rest[1]):
        return [joined(Kind.PRODUCT, rest)], EMPTY, len(rest)
    if first.base.kind is Kind.WORD or first.base.kind is Kind.FRACTION and calculus.is_derivative(first.base):
        length = unit_length(attempt, rest)
        return [joined(Kind.PRODUCT, rest[:length])], EMPTY, length
    is_a_quotient = len(rest) == 3 and rest[1].kind is Kind.SLASH and first.base.kind is not Kind.FENCE
    is_a_quotient &= operator.base.text in ("log", "ln")
    if is_a_quotient and attempt.pick("log of a quotient", [NEXT, ALL], f"the argument of {label}") == ALL:
        return [joined(Kind.PRODUCT, rest)], EMPTY, len(rest)
    run = run_of(rest)
    run = run[: next((k for k, factor in enumerate(run) if _starts_another(factor, operator) and k), len(run))]
    is_bracketed = first.base.kind is Kind.FENCE and first.base.text in CALL_BRACKETS
    if is_bracketed and len(first.base.parts) != 1:
        return first.base.parts, first, 1
    length = 1
    if len(run) > 1 and operator.base.kind is Kind.WORD:
        is_an_angle = operator.base.text in _OF_ANGLES and first.base.text in _USUAL_ANGLES
        is_short = (is_bracketed and not is_transposed(first)) or is_an_angle
        options = [NEXT, ALL] if is_short else [ALL, NEXT]
        is_applied = first.base.kind is Kind.LETTER and is_brackets(run[1])
        if is_an_angle and is_applied and run[1].base.parts[0].kind is not Kind.SUM:
            return [joined(Kind.PRODUCT, run[:2])], EMPTY, 2
        if attempt.pick(("reach", label, *options), options, "" if is_bracketed else f"the argument of {label}") == ALL:
            length = len(run)
        elif is_applied and not is_an_angle and _may_be_a_call(attempt, first, run[1]):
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


def _may_be_a_call(attempt: Attempt, letter: Node, brackets: Node) -> bool:
    r"""It is none in `\det A (1 + c)`."""
    return role_before_brackets(attempt, letter, brackets) != AS_FACTOR


def _starts_another(factor: Node, operator: Node) -> bool:
    base = factor.base
    return (base.kind is Kind.WORD and base.text not in ("ones", r"\nabla")) or base.outline == operator.base.outline


def unit_length(attempt: Attempt, factors: Sequence[Node]) -> int:
    r"""How many factors an operator takes up with its operands, as `\det A` does in `\log \det A`."""
    if (
        len(factors) > 1
        and factors[0].base.kind is Kind.WORD
        and notations_for(factors[0])
        and not runs_over_index(factors[0])
    ):
        return 1 + _operands(attempt, factors[0], factors[1:])[2]
    return len(factors)
