"""The convexity of a function that is written out, from that of its parts.

The *slack* of a term is its chord less its value: `share * e(x) + (1 - share) * e(y) - e(between)`. Each rule gives a
witness for the slack of a term, or for its negative, from those of its arguments.
"""

from __future__ import annotations

from fractions import Fraction
from functools import reduce

from proofcheck.core.kernel.formulas import gap, le, lt, not_, pd
from proofcheck.core.kernel.words import SCALAR
from proofcheck.core.terms import ONE, ZERO, Term, apart, fresh, instantiate, node, substitute, subterms
from proofcheck.prove.classes.hypotheses import closed, opened
from proofcheck.prove.classes.lengths import root_of, triangle
from proofcheck.prove.classes.step import one_step
from proofcheck.prove.classes.vectors import squared_length
from proofcheck.prove.facts import Fact, assumed, both, by_contradiction, combined, generalised, supposing, total
from proofcheck.prove.notation import abs_, exp, inner, log, power, sandwich, sum_over
from proofcheck.prove.polynomials import written_summands
from proofcheck.prove.scope import Effort, Scope

_BENT = frozenset({"exp", "log", "abs", "maximum", "minimum", "max", "sqrt"})


def by_composition(scope: Scope, function: Term, definition: Term) -> Fact | None:
    """The definition of convexity or strong convexity. The one-step method gets the summands that it can take."""
    z, body = apart(function.args[0], definition, *scope.symbols)
    bent = [part for part in written_summands(body) if _needs_rules(part, z)]
    if not bent:
        return None
    signs, chords = (definition.args[:1], definition.args[1]) if definition.op == "and" else ((), definition)
    shown = [scope.show(sign, Effort.ALL) for sign in signs]
    points: list[Term] = []
    while chords.op == "for_all":
        points.append(fresh(chords.args[0].args[0], chords, z, *scope.symbols))
        scope, chords = scope.with_symbol(points[-1]), instantiate(chords.args[0], points[-1])
    (x, y, share), (inside, goal) = points, chords.args
    scope = scope.assuming(inside)
    ends = x, y, share * x + (1 - share) * y
    scope.known.given += _at_points(scope, ends)
    rules = _Rules(scope, share, [{z: end} for end in ends])
    witness = rules.witness(total(bent), 1)
    if witness is None or None in shown:
        return None
    rest = scope.algebra.tidy(gap(goal) - rules.slack(total(bent)))
    others = combined(le(0, rest), ZERO) if rest is ZERO else one_step(scope, le(0, rest))
    if others is None:
        return None
    return both(*filter(None, shown), closed(points, supposing(inside, combined(goal, witness + others.gap))))


def _needs_rules(term: Term, z: Term) -> bool:
    """Whether it is more than a quadratic and multiples of unknown functions at affine points."""
    if z not in term.free:
        return False
    if term.op == "power" and term.args[1].data == 2:
        base = term.args[0].args[0] if term.args[0].op == "fro" else term.args[0]
        return _needs_rules(base, z) or _has_call(base, z)
    if term.op in _BENT or term.op in ("fro", "power") or (term.op == "call" and _has_call(term.args[1], z)):
        return True
    return any(_needs_rules(arg, z) for arg in term.args)


def _has_call(term: Term, z: Term) -> bool:
    return any(part.op == "call" and z in part.free for part in subterms(term))


def _at_points(scope: Scope, points: tuple[Term, ...]) -> list[Fact]:
    """What is known of each single point, such as that a function is positive, at these."""
    universals = [part for fact in scope.known.given for part in fact.parts() if len(opened(part, scope)[0]) == 1]
    fitting = [fact for fact in universals if fact.formula.args[0].args[0].args == points[0].args]
    return [fact.at(point) for fact in fitting for point in points]


def _nonnegative(scope: Scope, scalar: Term) -> Fact | None:
    return scope.show(le(0, scalar), Effort.TRY)


class _Rules:
    """The method `_of_x` is for the operation x. The sign is 1 for a convex term, and -1 for a concave one."""

    def __init__(self, scope: Scope, share: Term, ends: list[dict[Term, Term]]) -> None:
        """The ends give the values of the variables at x, at y and between them."""
        self._scope, self._share, self._ends = scope, share, ends
        self._weights = assumed(le(0, share)).gap, assumed(le(share, 1)).gap

    def _values(self, term: Term) -> list[Term]:
        return [substitute(term, end) for end in self._ends]

    def _chord(self, first: Term, second: Term) -> Term:
        return self._share * first + (1 - self._share) * second

    def _mixed(self, first: Term, second: Term) -> Term:
        """The chord of two witnesses."""
        return self._weights[0] * first + self._weights[1] * second

    def slack(self, term: Term) -> Term:
        first, second, between = self._values(term)
        return self._chord(first, second) - between

    def _is_affine(self, term: Term) -> bool:
        return not self._scope.algebra.normal(self.slack(term)).terms

    def _varies(self, term: Term) -> bool:
        return not term.free.isdisjoint(self._ends[0])

    def _at_index(self, binder: Term) -> tuple[Term, Term, _Rules]:
        index, body = apart(binder, *self._scope.symbols, *self._ends[0])
        scope = self._scope.with_symbol(index)
        scope.known.load()
        scope.known.take_universals_at(index)
        return index, body, _Rules(scope, self._share, self._ends)

    def witness(self, term: Term, sign: int) -> Term | None:
        """For that multiple of the slack of a scalar."""
        if self._is_affine(term):
            return ZERO
        if rule := getattr(self, f"_of_{term.op}", None):
            found: Term | None = rule(sign, *term.args)
            return found
        # The normal form spells out what acts on the entries of a vector.
        plain = self._scope.algebra.tidy(term)
        return self.witness(plain, sign) if plain is not term else self._by_one_step(term, sign)

    def _by_one_step(self, term: Term, sign: int) -> Term | None:
        fact = one_step(self._scope, le(0, sign * self.slack(term)))
        return fact and fact.gap

    # Sums and multiples.

    def _of_add(self, sign: int, *terms: Term) -> Term | None:
        witnesses = list(filter(None, (self.witness(term, sign) for term in terms)))
        return total(witnesses) if len(witnesses) == len(terms) else None

    def _of_neg(self, sign: int, term: Term) -> Term | None:
        return self.witness(term, -sign)

    def _of_sum(self, sign: int, binder: Term) -> Term | None:
        index, body, rules = self._at_index(binder)
        each = rules.witness(body, sign)
        return each and sum_over(index, each)

    def _of_div(self, sign: int, top: Term, bottom: Term) -> Term | None:
        return self._of_mul(sign, top, node("inv", bottom))

    def _of_mul(self, sign: int, left: Term, right: Term) -> Term | None:
        if self._varies(left) and self._varies(right):
            exponent = _exponent(left * right)
            return self._of_exp(sign, exponent) if exponent else self._by_one_step(left * right, sign)
        factor, term = (right, left) if self._varies(left) else (left, right)
        for side in (1, -1):
            if size := _nonnegative(self._scope, side * factor):
                own = self.witness(term, side * sign)
                return own and size.gap * own
        return None

    # Smooth functions lie above or below their tangent at the point between.

    def _of_exp(self, sign: int, exponent: Term) -> Term | None:
        own = self.witness(exponent, 1) if sign > 0 else None
        if own is None:
            return None
        *ends, between = self._values(exponent)
        tangents = [self._scope.theorem("exp", end - between).part(1).gap for end in ends]
        return self._scope.theorem("exp", between).part(0).gap * (self._mixed(*tangents) + own)

    def _of_log(self, sign: int, argument: Term) -> Term | None:
        scope, values = self._scope, self._values(argument)
        signs = list(filter(None, (scope.show(lt(0, value), Effort.TRY) for value in values)))
        if len(signs) < len(values):
            return None
        if sign > 0:
            return self._of_log_of_exponentials(argument, signs)
        own = self.witness(argument, -1)
        if own is None:
            return None
        *ends, between = [combined(pd(value), fact.gap) for value, fact in zip(values, signs, strict=True)]
        pairs = zip(values, ends, strict=False)
        tangents = [
            scope.theorem("log_det_tangent", value, values[2]).applied(end, between).gap for value, end in pairs
        ]
        nonzero, reciprocal = scope.theorem("pd_det", values[2]).applied(between).parts()
        cancels = scope.theorem("inverse", values[2]).applied(nonzero).part(0)
        return self._mixed(*tangents) + reciprocal.gap * own - cancels.gap

    def _of_log_of_exponentials(self, whole: Term, signs: list[Fact]) -> Term | None:
        """`whole * exp(-level)` is convex in both, and is 1 at both ends if the level is the logarithm there."""
        scope, values = self._scope, self._values(whole)
        level = fresh(node("var", ONE, ONE, data="level"), whole, *scope.symbols)
        levels = [log(values[0]), log(values[1]), self._chord(log(values[0]), log(values[1]))]
        ends = [end | {level: value} for end, value in zip(self._ends, levels, strict=True)]
        own = _Rules(scope, self._share, ends).witness(self._lowered_by(whole, level), 1)
        if own is None:
            return None
        laws = [
            exp(-at) * scope.theorem("log", value).applied(sign).gap
            for value, sign, at in zip(values, signs, levels, strict=True)
        ]
        tangent = scope.theorem("exp", log(values[2]) - levels[2]).part(1)
        return own + tangent.gap + self._mixed(laws[0], laws[1]) - laws[2]

    def _lowered_by(self, term: Term, level: Term) -> Term:
        """`term * exp(-level)`, with that factor inside each summand."""
        if term.op == "add":
            return total([self._lowered_by(arg, level) for arg in term.args])
        if term.op == "sum":
            index, body = apart(term.args[0], level, *self._scope.symbols)
            return sum_over(index, self._lowered_by(body, level))
        if exponent := _exponent(term):
            return exp(exponent - level)
        if term.op == "mul" and not all(map(self._varies, term.args)):
            factor, rest = sorted(term.args, key=self._varies)
            return factor * self._lowered_by(rest, level)
        plain = self._scope.algebra.tidy(term)
        return self._lowered_by(plain, level) if self._varies(term) and plain is not term else term * exp(-level)

    def _of_power(self, sign: int, base: Term, count: Term) -> Term | None:
        if exponent := _exponent(power(base, count)):
            return self._of_exp(sign, exponent)
        if sign < 0 or count.op != "number" or count.data < 1:
            return None
        degree = int(count.data)
        vector = base.args[0] if base.op == "fro" else base
        if degree % 2 == 0 and (base.op == "fro" or self._is_affine(base)):
            squares = [squared_length(self._scope, value) for value in self._values(vector)]
            return self._of_nonnegative(inner(vector, vector), degree // 2, squares)
        signs = list(filter(None, (self._sign_of(value) for value in self._values(base))))
        return self._of_nonnegative(base, degree, [fact.gap for fact in signs]) if len(signs) == 3 else None

    def _sign_of(self, value: Term) -> Fact | None:
        return root_of(self._scope, value.args[0]).part(1) if value.op == "fro" else _nonnegative(self._scope, value)

    def _of_nonnegative(self, base: Term, degree: int, signs: list[Term]) -> Term | None:
        """A power. Its tangent at a falls short at b by `(b - a) ** 2` times a sum of products of a and b."""
        own = self.witness(base, 1)
        if own is None or degree == 1:
            return own
        *ends, between = self._values(base)

        def product(end: Term, of_between: int, of_end: int) -> Term:
            return reduce(Term.__mul__, [*[signs[2] for _ in range(of_between)], *[end for _ in range(of_end)]], ONE)

        tangents = [
            sandwich(value - between, ONE)
            * total([(k + 1) * product(end, k, degree - 2 - k) for k in range(degree - 1)])
            for value, end in zip(ends, signs, strict=False)
        ]
        return self._mixed(*tangents) + degree * product(ONE, degree - 1, 0) * own

    def _of_inner(self, sign: int, left: Term, right: Term) -> Term | None:
        if sign > 0 and left is right and self._is_affine(left):
            first, second, _ = self._values(left)
            return self._weights[0] * self._weights[1] * squared_length(self._scope, first - second)
        plain = self._scope.algebra.tidy(inner(left, right))
        return self.witness(plain, sign)

    # Functions with kinks.

    def _of_fro(self, sign: int, vector: Term) -> Term | None:
        if sign < 0 or not self._is_affine(vector):
            return None
        first, second, between = self._values(vector)
        return triangle(self._scope, between, [(self._share, first), (1 - self._share, second)], _nonnegative)

    def _of_abs(self, sign: int, scalar: Term) -> Term | None:
        return self._of_extreme(scalar, -scalar, 1) if sign > 0 else None

    def _of_maximum(self, sign: int, left: Term, right: Term) -> Term | None:
        return self._of_extreme(left, right, 1) if sign > 0 else None

    def _of_minimum(self, sign: int, left: Term, right: Term) -> Term | None:
        return self._of_extreme(left, right, -1) if sign < 0 else None

    def _of_extreme(self, left: Term, right: Term, sign: int) -> Term | None:
        """The larger of two is their mean plus half their distance, and the chord lies above each of them."""
        own = self.witness(left, sign), self.witness(right, sign)
        if own[0] is None or own[1] is None:
            return None
        scope, half = self._scope, Fraction(1, 2)
        *ends, between = self._values(sign * half * (left - right))
        at_ends = [scope.theorem("abs", end).parts() for end in ends]
        rooms = [
            own[0] + self._mixed(*[end[1].gap for end in at_ends]),
            own[1] + self._mixed(*[end[2].gap for end in at_ends]),
        ]
        bound = self._chord(*map(abs_, ends)) + sign * half * self.slack(left + right)
        rule = scope.theorem("squares", abs_(between), bound)
        signed, squared = rule.formula.args[0].args
        law = scope.theorem("abs", between).part(0)
        return rule.applied(combined(signed, half * total(rooms)), combined(squared, rooms[0] * rooms[1] - law.gap)).gap

    def _of_max(self, sign: int, binder: Term) -> Term | None:
        """Each term is at most the chord of the largest, and one of them is the largest."""
        index, body, rules = self._at_index(binder)
        own = rules.witness(body, 1) if sign > 0 else None
        if own is None:
            return None
        scope, values = self._scope, self._values(node("max", binder))
        *ends, between = [scope.theorem("largest", value.args[0]) for value in values]
        attained = scope.discharged(between.part(1))
        if attained is None:
            return None
        goal = le(values[2], self._chord(*values[:2]))
        excess = scope.theorem("not_le", *goal.args).applied(assumed(not_(goal)))
        room = own + self._mixed(*[end.part(0).at(index).gap for end in ends]) + excess.gap
        below = combined(instantiate(attained.formula.args[0].args[0], index), room)
        return by_contradiction(goal, attained.applied(generalised(index, below))).gap

    # Unknown functions.

    def _of_call(self, sign: int, function: Term, *points: Term) -> Term | None:
        """Of a scalar that is not affine, the function must also be monotone in the right direction."""
        scope, whole = self._scope, node("call", function, *points)
        if all(map(self._is_affine, points)) or [scope.algebra.shape(point) for point in points] != [SCALAR]:
            return self._by_one_step(whole, sign)
        first, second, between = self._values(points[0])
        chord = self._chord(first, second)
        for side in (1, -1):
            if own := self.witness(points[0], side):
                order = combined(le(between, chord) if side > 0 else le(chord, between), own)
                moved = self._monotone(function, side * sign)
                bent = moved and self._bent(function, sign)
                if moved and bent:
                    return _at(moved, *order.formula.args).applied(order).gap + _at(bent, first, second).gap
        return None

    def _two_scalars(self) -> tuple[Scope, list[Term]]:
        """Names for two values of a term, so that they are plain points to the one-step method."""
        names = [fresh(node("var", ONE, ONE, data=name), *self._scope.symbols) for name in ("first", "second")]
        return self._scope.with_symbol(names[0]).with_symbol(names[1]), names

    def _monotone(self, function: Term, direction: int) -> Fact | None:
        """That a function of one scalar rises, or falls, between each two points in order."""
        scope, names = self._two_scalars()
        low, high = (node("call", function, name) for name in names)
        shown = one_step(scope.assuming(le(*names)), le(0, direction * (high - low)))
        return shown and closed(names, supposing(le(*names), shown))

    def _bent(self, function: Term, sign: int) -> Fact | None:
        """That its slack has the sign between each two points."""
        scope, names = self._two_scalars()
        values = [node("call", function, point) for point in (*names, self._chord(*names))]
        shown = one_step(scope, le(0, sign * (self._chord(*values[:2]) - values[2])))
        return shown and closed(names, shown)


def _at(universal: Fact, first: Term, second: Term) -> Fact:
    return universal.at(first).at(second)


def _exponent(term: Term) -> Term | None:
    """The logarithm of a product of powers of exponentials."""
    if term.op == "exp":
        return term.args[0]
    if term.op == "power" and term.args[1].op == "number":
        own = _exponent(term.args[0])
        return own and term.args[1] * own
    parts = list(map(_exponent, term.args)) if term.op in ("mul", "matmul") else [None]
    return None if None in parts else total(list(filter(None, parts)))
