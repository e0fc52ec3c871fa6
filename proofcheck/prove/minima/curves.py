"""A polynomial along a curve from its local minimum: the lowest term of its change is not negative."""

from __future__ import annotations

from collections.abc import Sequence

from proofcheck.core.kernel.formulas import all_of, le, lt
from proofcheck.core.kernel.words import Poly, Terms
from proofcheck.core.terms import ONE, ZERO, Rejected, Term, fresh, node, substitute
from proofcheck.prove.facts import Fact, assumed, combined, generalised, supposing, total
from proofcheck.prove.minima.balls import Ball
from proofcheck.prove.notation import abs_, inner
from proofcheck.prove.polynomials import ratio, scalar_product
from proofcheck.prove.scope import Scope

Moves = Sequence[Sequence[Term]]
"""For each variable, the coefficients of s, s ** 2 and so on in its curve."""


class Curve:
    """Its facts may assume what `Ball.holds` says. Raises `Rejected` unless the function is a polynomial along it."""

    def __init__(self, scope: Scope, ball: Ball, moves: Moves) -> None:
        self._scope, self._ball, self._moves = scope, ball, moves
        others = [term for terms in moves for term in terms]
        self._step = fresh(node("var", ONE, ONE, data="s"), ball.holds, *scope.symbols, *ball.symbols, *others)
        self._positive, self._short = assumed(lt(0, self._step)).gap, assumed(le(self._step, 1)).gap
        moved = dict(zip(ball.symbols, self._points(self._step), strict=True))
        self.coefficients = self._by_powers(substitute(ball.function, moved) - ball.value)
        """Those of the function's change, from the constant on, which is 0."""

    def condition(self, vanishing: Sequence[Fact]) -> Fact:
        """That the next coefficient is not negative, and 0 at an odd power, given that those from s on are 0."""
        forwards = self._not_negative(vanishing, 1)
        if len(vanishing) % 2:
            return forwards
        coefficient = forwards.formula.args[1]
        backwards = combined(le(coefficient, 0), self._not_negative(vanishing, -1).gap)
        return self._scope.theorem("antisymmetry", coefficient, ZERO).applied(backwards, forwards)

    def coefficient(self, order: int) -> Term:
        return self.coefficients[order] if order < len(self.coefficients) else ZERO

    def _not_negative(self, vanishing: Sequence[Fact], sign: int) -> Fact:
        """The same for one direction of travel."""
        scope, ball, step, order = self._scope, self._ball, self._step, len(vanishing) + 1
        signed = [each if sign**k > 0 else -each for k, each in enumerate(self.coefficients)]
        lowest = signed[order] if order < len(signed) else ZERO
        rest, _, rest_slack = self._bounded(signed[order + 1 :])
        speed = total([inner(each, each) for each in self._velocities(sign * step)])
        top_speed, has_sign, speed_slack = self._bounded(self._by_powers(speed))

        near = all_of(lt(0, step), le(step, 1), le(step * step * top_speed, ball.radius * ball.radius))
        no_lower = ball.no_lower_point
        for point in self._points(sign * step):
            no_lower = no_lower.at(point)
        inside = assumed(near).part(2).gap + self._power(2) * speed_slack
        rise = no_lower.applied(combined(no_lower.formula.args[0], inside)).gap
        dropped = [-(sign**k) * self._power(k) * zero.gap for k, zero in enumerate(vanishing, 1)]

        factor, bound = scalar_product([step] * order), lowest + step * rest
        product = combined(le(0, factor * bound), total([rise, *dropped, self._power(order + 1) * rest_slack]))
        is_positive = combined(lt(0, factor), self._power(order))
        at_step = scope.theorem("positive_factor", factor, bound).applied(is_positive, product)
        rule = scope.theorem("lowest_term", lowest, rest, top_speed, ball.radius)
        speed_has_sign = combined(le(0, top_speed), has_sign)
        return rule.applied(ball.has_radius, speed_has_sign, generalised(step, supposing(near, at_step)))

    def _velocities(self, step: Term) -> list[Term]:
        """The move of each variable, divided by the step."""
        return [total([scalar_product([*[step] * k, ONE]) * term for k, term in enumerate(row)]) for row in self._moves]

    def _points(self, step: Term) -> list[Term]:
        return [start + step * move for start, move in zip(self._ball.point, self._velocities(step), strict=True)]

    def _power(self, exponent: int) -> Term:
        """The power of the step, as a witness that it is positive."""
        return scalar_product([ONE, *[self._positive] * exponent])

    def _bounded(self, coefficients: Sequence[Term]) -> tuple[Term, Term, Term]:
        """A bound on a polynomial at short steps, and witnesses that it is not negative and that it is a bound."""
        sizes, slacks = [ZERO], [ZERO]
        for k, coefficient in enumerate(coefficients):
            _, above, below = (part.gap for part in self._scope.theorem("abs", coefficient).parts())
            sizes.append(ratio(1, 2) * (above + below))
            slacks += [self._power(k) * above, *[self._short * self._power(j) * sizes[-1] for j in range(k)]]
        return total([ZERO, *map(abs_, coefficients)]), total(sizes), total(slacks)

    def _by_powers(self, polynomial: Term) -> list[Term]:
        """The coefficients of the powers of the step."""
        algebra, found = self._scope.algebra, dict[int, Terms]()
        for monomial, value in algebra.normal(polynomial).terms.items():
            powers = dict(monomial.scalars)
            order = int(powers.pop(self._step, 0))
            found.setdefault(order, {})[monomial._replace(scalars=tuple(powers.items()))] = value
        coefficients = [algebra.term(Poly(found.get(k, {}))) for k in range(max(found, default=0) + 1)]
        if any(self._step in coefficient.free for coefficient in coefficients):
            raise Rejected("the function is no polynomial")
        return coefficients
