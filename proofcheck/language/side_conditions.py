"""Side conditions as they stand beside a verdict: without those that the hypotheses imply, and in a reader's words."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

from proofcheck.core.conditions import AT_ZERO, domain_of
from proofcheck.core.meaning.logic import gt, ne
from proofcheck.core.signature import Unsupported, is_scalar, lower, rows
from proofcheck.core.sizes import canonical
from proofcheck.core.terms import ONE, ZERO, Term, node, subterms
from proofcheck.language.notation import Formula, Notation
from proofcheck.semantics.goal import Goal
from proofcheck.semantics.implied import Known


def shown_conditions(goal: Goal, conditions: Sequence[Term], notation: Notation) -> list[Formula]:
    if not conditions:
        return []
    wording = _Wording(goal, notation)
    shown = [wording.of(part) for condition in conditions for part in wording.open_parts(condition)]
    return list({formula["text"]: formula for formula in shown}.values())


class _Wording:
    def __init__(self, goal: Goal, notation: Notation) -> None:
        self._notation, self._known = notation, Known((), ZERO)
        self._convergence: dict[Term, Term] = {}
        """The conditions that only say that a Gaussian expectation converges, and the symbol that it is over."""
        self._at_kinks: list[Term] = []
        """What is enough for every derivative to exist. As it is written, one may stand inside a `subs`."""
        with suppress(Unsupported):
            self._known = Known(goal.hypotheses, goal.conclusion)
            self._at_kinks = _of_closed_forms(goal.conclusion)
            for mean in [part for part in subterms(goal.statement) if part.op == "expect"]:
                inner = {each for arg in mean.args for each in domain_of(lower(arg))}
                own = [each for each in domain_of(lower(mean)) if each not in inner and _is_of_a_quadratic_form(each)]
                self._convergence |= dict.fromkeys(own, mean.args[0].args[0])

    def open_parts(self, condition: Term) -> list[Term]:
        """Conditions that together say as much, where the hypotheses hold."""
        if self._is_implied(condition):
            return []
        op, args = condition.op, condition.args
        if condition in self._convergence:
            return [condition]
        if op == "invertible" and is_scalar(args[0]) and args[0].op != "matmul":
            return self.open_parts(ne(args[0], 0))
        if op == "ne" and args[1] is ZERO and is_scalar(args[0]) and (factors := _vanishing_with(args[0])):
            return [part for factor in factors for part in self.open_parts(ne(factor, 0))]
        return [condition]

    def _is_implied(self, condition: Term) -> bool:
        if condition.op == "has_value":
            return bool(self._at_kinks) and all(map(self._is_implied, self._at_kinks))
        if gap := _singular_gap(condition):
            matrix, place = gap
            following = canonical(place + 1)
            return self._known.implies(gt(node("sigma", matrix, place), node("sigma", matrix, following)))
        if (root := _simple_root(condition)) and root.op == "eigenvalue":
            matrix, place = root.args
            above = [] if place is ONE else [(canonical(place - 1), place)]
            below = [] if place is rows(matrix) else [(place, canonical(place + 1))]
            return all(self._are_apart(matrix, *places) for places in above + below)
        return self._known.implies(condition)

    def _are_apart(self, matrix: Term, higher: Term, lower: Term) -> bool:
        def names(place: Term) -> list[Term]:
            ends = ["lambda_max"] * (place is ONE) + ["lambda_min"] * (place is rows(matrix))
            return [node("eigenvalue", matrix, place), *[node(end, matrix) for end in ends]]

        return any(self._known.implies(gt(first, second)) for first in names(higher) for second in names(lower))

    def of(self, condition: Term) -> Formula:
        op, args = condition.op, condition.args
        if condition in self._convergence:
            return self._sentence("the expectation over ", self._convergence[condition], " converges")
        if gap := _singular_gap(condition):
            return self._sentence(gap[0], " has a gap after singular value ", gap[1])
        if root := _simple_root(condition):
            return self._sentence(root, " is a simple eigenvalue")
        if op == "has_value" and (example := self._where_smooth(condition)):
            return self._sentence(condition, f" (as at {example})")
        if op == "or" and args[1].op == "and" and args[1].args[0].op == "whole":
            return self._of_any_power(args[0], *args[1].args)
        if op == "implies":
            return self._sentence(args[1], " if ", args[0])
        sizes = [piece for need in self._known.forced_sizes(condition) for piece in (" and ", need)]
        return self._sentence(condition, " (so ", *sizes[1:], ")") if sizes else self._sentence(condition)

    def _where_smooth(self, condition: Term) -> str:
        """Words for the points at which the closed form of a derivative has a value, if they are about a spectrum."""
        needs = [need for need in _of_closed_forms(lower(condition.args[0])) if not self._is_implied(need)]
        if not any(map(_simple_root, needs)):
            return ""
        kinds = {part.op for part in subterms(condition)}
        if all(map(_simple_root, needs)) and "spectral_radius" not in kinds:
            return "a simple eigenvalue"
        is_of_roots = all(_simple_root(need) or _is_of_a_singular_value(need) for need in needs)
        return "a simple singular value above 0" if is_of_roots else ""

    def _of_any_power(self, positive: Term, whole: Term, inverse: Term) -> Formula:
        nonnegative, invertible = inverse.args
        base = invertible.args[0]
        rest: list[str | Term] = [" (", ne(base, 0) if is_scalar(base) else invertible, " if it is negative)"]
        return self._sentence(positive, " or ", whole, *([] if self._known.implies(inverse) else rest))

    def _sentence(self, *pieces: str | Term) -> Formula:
        notation = self._notation
        parts = [
            {"text": piece, "latex": rf"\text{{{piece}}}"}
            if isinstance(piece, str)
            else notation.formula(notation.as_written(piece))
            for piece in pieces
        ]
        return {"text": "".join(part["text"] for part in parts), "latex": " ".join(part["latex"] for part in parts)}


def _vanishing_with(scalar: Term) -> tuple[Term, ...]:
    """Smaller scalars, one of which is zero exactly where this one is."""
    op, args = scalar.op, scalar.args
    is_power = op == "power" and args[1].op == "number" and args[1].data > 0
    return args if op == "mul" else args[:1] if is_power or op in ("neg", "div", "abs") else ()


def _of_closed_forms(term: Term) -> list[Term]:
    """The side conditions of the closed forms of its derivatives with kinks."""
    forms = [part.args[0] for part in subterms(term) if part.op in AT_ZERO]
    return [need for form in forms for need in domain_of(form) if need.op != "has_value"]


def _singular_gap(condition: Term) -> tuple[Term, Term] | None:
    """The matrix and the place, if it is the condition of `left_singular`."""
    entry = condition.args[0]
    if condition.op == "gt" and entry.op == "entry" and entry.args[0].op == "above":
        squares = entry.args[0].args[0]
        if squares.op == "eigenvalues":
            return squares.args[0].args[0], entry.args[1]
    return None


def _simple_root(condition: Term) -> Term | None:
    """The eigenvalue r, if the condition is `trace(adjugate(r * eye(n) - A)) != 0`."""
    part = condition
    for op in ("ne", "trace", "adjugate", "add", "mul"):
        if part.op != op:
            return None
        part = part.args[0]
    is_own = part.op == "eigenvalue" and condition is ne(
        node("trace", node("adjugate", part * node("eye", rows(part.args[0])) - part.args[0])), 0
    )
    return part if is_own else None


def _is_of_a_singular_value(condition: Term) -> bool:
    """That the eigenvalue of `A.T @ A`, or its root, is not zero or not negative."""
    measured = condition.args[0].args[0] if condition.args[0].op == "sqrt" else condition.args[0]
    return condition.op in ("ne", "ge") and measured.op == "eigenvalue" and measured.args[0].op == "matmul"


def _is_of_a_quadratic_form(condition: Term) -> bool:
    """The integral of an exponential takes the matrix of its exponent as a linear map."""
    return any(part.op == "linear_map" for part in subterms(condition))
