"""Evaluation at an irrational point: in balls, and in exact arithmetic for the statements that balls leave open."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cached_property

import numpy as np
from flint import fmpq_poly

from proofcheck.core.meaning.algebra import pinv
from proofcheck.core.meaning.arithmetic import eye
from proofcheck.core.meaning.calculus import grad, hessian, jacobian
from proofcheck.core.meaning.landscape import at_point, bound_function, point_of
from proofcheck.core.meaning.structure import block, vec
from proofcheck.core.signature import Unsupported, lower, rows, shape, sort_of, unfold
from proofcheck.core.sizes import is_size
from proofcheck.core.symbols import has_members, var
from proofcheck.core.terms import Term, substitute, subterms
from proofcheck.numbers.certified import Certified
from proofcheck.numbers.exact import Exact, balls_of, polynomial_at
from proofcheck.numbers.forms import degree, is_rational
from proofcheck.numbers.reals import Real, sign_of, simplified
from proofcheck.numbers.system import entrywise
from proofcheck.numbers.values import FALSE, TIE_FALSE, TIE_TRUE, TRUE, UNKNOWN, Array, Value
from proofcheck.ops.analysis.bounds import is_convex
from proofcheck.ops.analysis.space import Space, matrices_of
from proofcheck.ops.irrational.point import Point
from proofcheck.ops.landscape import EXTREMA, stationary_at
from proofcheck.ops.sizes import Sizes
from proofcheck.semantics.evaluator import Evaluator


def _is_open(value: Value) -> bool:
    return int(value.outcome()[0]) in (TIE_FALSE, UNKNOWN, TIE_TRUE)


class IrrationalEvaluator(Evaluator):
    """For one instance, whose rational entries are given. Raises `Unable` unless the point is proved to exist."""

    def __init__(self, system: Certified, sizes: Sizes, rational: Mapping[str, Array], point: Point) -> None:
        self._point, self._rational = point, Evaluator(system, sizes, rational)
        super().__init__(system, sizes, point.in_balls(self._rational).values)

    @cached_property
    def exact(self) -> Evaluator:
        evaluate = self._point.exactly(self._rational)
        return _ExactEvaluator(evaluate.system, self.sizes, evaluate.values)

    @property
    def is_outermost(self) -> bool:
        """Whether it is under no binder, so that `exact` is at the same point."""
        return self._outer is None

    def compute(self, term: Term) -> Value:
        value = super().compute(term)
        # Under a binder, the statement around it gets the second look.
        if sort_of(term) != "statement" or not self.is_outermost or not _is_open(value):
            return value
        exact = self.exact(term)
        return value if _is_open(exact) else exact


class _ExactEvaluator(Evaluator):
    """Statements about all values of a symbol are settled in balls. This hands them what only exactness can tell."""

    system: Exact

    def steered(self, term: Term) -> Value:
        if term.op in EXTREMA:
            return self._extremum(term)
        if term.op == "for_all" and not is_size(term.args[0].args[0]):
            rationals: dict[str, Array] = {}
            named = self._with_rationals_named(term, frozenset(), rationals)
            value = self._in_balls(rationals)(named)
            return Value(np.array([FALSE])) if _is_open(value) and self._fails_where_flat(*term.args[0].args) else value
        return super().steered(term)

    def _fails_where_flat(self, symbol: Term, body: Term) -> bool:
        """Whether the body is false at a null vector of one of its quadratic forms. Balls cannot hold such a vector."""
        if has_members(symbol):
            return False
        height, width = map(self.size, shape(symbol))
        at_zero = self.binding({symbol.data: self.system.full(height, width)})
        for part in subterms(body):
            if part.op not in ("lt", "le", "gt", "ge") or symbol not in part.free or not part.free <= body.free:
                continue
            try:
                form = lower(hessian(part.args[0] - part.args[1], symbol))
            except Unsupported:  # It has no derivative in closed form, and so is no quadratic.
                continue
            projector = at_zero(eye(rows(form)) - pinv(form) @ form)
            for column in projector.data[0].T if projector.state is None else ():
                # `vec` stacks columns.
                if self.binding({symbol.data: column.reshape(width, height).T[None]})(body).outcome()[0] == FALSE:
                    return True
        return False

    def _in_balls(self, further: Mapping[str, Array]) -> Evaluator:
        balls = {slot: balls_of(array) for slot, array in self.values.items()}
        return self.restarted(self.system.plain, {**balls, **further})

    def _with_rationals_named(self, term: Term, bound: frozenset[Term], rationals: dict[str, Array]) -> Term:
        """With a new symbol for each part that no binder changes and whose value is rational."""
        if term.op == "bind":
            symbol, body = term.args
            return term.with_args(symbol, self._with_rationals_named(body, bound | {symbol}, rationals))
        if all(map(is_size, term.free)) or term in term.free or term.op == "member":
            return term
        if sort_of(term) == "matrix" and bound.isdisjoint(term.free) and (value := self(term)).state is None:
            entries = entrywise(simplified, value.data)
            if Real not in map(type, entries.flat):
                name = f" rational {len(rationals)}"
                rationals[name] = entries
                return var(name, *shape(term))
        return term.with_args(*[self._with_rationals_named(arg, bound, rationals) for arg in term.args])

    def _extremum(self, term: Term) -> Value:
        """Balls cannot tell that a gradient is zero. Where it is exactly so, the curvature may settle the rest."""
        try:
            truth = UNKNOWN
            if self(stationary_at(*term.args)).outcome()[0] == TRUE:
                truth = self._globally(term) if term.op == "least_anywhere" else self._locally(term)
        except Unsupported:  # The function has no derivative in closed form.
            truth = UNKNOWN
        return (
            self(lower(unfold(term))) if truth == UNKNOWN and term.op == "least_anywhere" else Value(np.array([truth]))
        )

    def _globally(self, term: Term) -> int:
        """A critical point of a convex function is least. That of a polynomial is compared with all the others."""
        symbols, function = bound_function(*term.args)
        space = Space(self._in_balls({}), symbols)
        if is_convex(space, function, 1):
            return TRUE
        entries = space.polynomials(function) if space.count == 1 else None
        if entries is None or not is_rational(entries[0]):
            return UNKNOWN
        polynomial = fmpq_poly([entries[0].get((power,), 0) for power in range(degree(entries[0]) + 1)])
        if polynomial.degree() % 2 or polynomial.leading_coefficient() < 0:
            return FALSE
        slope, level = polynomial.derivative().numer(), self(at_point(*term.args)).data.item()
        others = [self.system.root_of(slope.coeffs(), root.real) for root, _ in slope.complex_roots() if root.imag == 0]
        signs = {sign_of(polynomial_at(polynomial.coeffs(), other) - level) for other in others}
        return FALSE if -1 in signs else TRUE if signs <= {0, 1} else UNKNOWN

    def _locally(self, term: Term) -> int:
        """By the second-derivative test."""
        curvature = self._in_balls({})(self._hessian(term))
        if curvature.state is not None:
            return UNKNOWN
        eigenvalues = self.system.plain.eigenvalues(curvature.data)[0, :, 0]
        greatest, least = eigenvalues[0], eigenvalues[-1]
        shown, ruled_out = {
            "least_nearby": (least > 0, least < 0),
            "greatest_nearby": (greatest < 0, greatest > 0),
            "no_extremum": (least < 0 < greatest, least > 0 or greatest < 0),
        }[term.op]
        return TRUE if shown else FALSE if ruled_out else UNKNOWN

    def _hessian(self, term: Term) -> Term:
        """Of the bound function of an extremum, in all its variables, at its point."""
        (symbols, function), places = bound_function(*term.args), term.args[1:]
        matrices = [matrix for symbol in symbols for matrix in matrices_of(self._in_balls({}), symbol)]
        blocks = [[jacobian(vec(grad(function, row)), column) for column in matrices] for row in matrices]
        return substitute(lower(block(*blocks)), dict(zip(symbols, map(point_of, places), strict=True)))
