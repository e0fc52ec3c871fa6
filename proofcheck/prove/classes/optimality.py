"""First-order conditions, from an inequality about all points that is an equation at one of them.

Minimisers, subgradients and proximal steps all have that form. The inequality is taken a short way from that point
towards any other, each function in it is bounded by its class there, and the step goes to 0.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from proofcheck.core.kernel.formulas import all_of, gap, le, lt
from proofcheck.core.kernel.words import upright
from proofcheck.core.signature import sort_of
from proofcheck.core.terms import ONE, ZERO, Term, apart, fresh, instantiate, node, substitute, subterms
from proofcheck.prove.classes.atoms import products
from proofcheck.prove.classes.families import sum_of
from proofcheck.prove.classes.hypotheses import Hypotheses, sides_of
from proofcheck.prove.classes.region import Region
from proofcheck.prove.classes.rows import times
from proofcheck.prove.facts import Fact, assumed, both, combined, generalised, supposing, total
from proofcheck.prove.notation import inner, sum_over
from proofcheck.prove.polynomials import product_of, rotations, scalar_product, scaled


class Piece(NamedTuple):
    """A multiple of the value of a function, at a point that depends on the variable."""

    coefficient: Term
    function: Term
    point: Term
    counter: Term | None = None
    """The index over which it is summed, for a family of functions."""


def membership(formula: Term) -> Term | None:
    """The set, if the formula says that a point lies in one."""
    is_fixed = formula.op == "eq" and formula.args[0].op == "project" and formula.args[0].args[1] is formula.args[1]
    return formula.args[0].args[0] if is_fixed else None


class Optimum:
    """A fact `for_all(y, a <= b)`, where y may be restricted to a set."""

    def __init__(self, hypotheses: Hypotheses, region: Region, universal: Fact) -> None:
        self._hypotheses, self._region, self._scope = hypotheses, region, region.scope
        self._algebra, self._universal = region.scope.algebra, universal
        (binder,) = universal.formula.args
        self._y = fresh(binder.args[0], binder, *self._scope.symbols)
        self._r = fresh(node("var", ONE, ONE, data="r"), binder, self._y, *self._scope.symbols)
        self._body = instantiate(binder, self._y)
        self._set = membership(self._body.args[0]) if self._body.op == "implies" else None
        self._relation = self._body.args[1] if self._set else self._body
        self.pieces: list[Piece] = []
        self._rest: list[Term] = []
        self._is_plain = self._y.op == "var" and self._relation.op == "le" and self._split()

    def _split(self) -> bool:
        """Into pieces and the rest; False if a function enters in any other way."""
        coefficients: dict[Term, list[Term]] = {}
        for value, atoms, _ in products(self._algebra, gap(self._relation)):
            varying = [atom for atom in atoms.elements() if self._y in atom.free]
            others = scaled(value, scalar_product([ONE, *[a for a in atoms.elements() if a not in varying]]))
            if len(varying) == 1 and self._piece(ONE, varying[0]):
                coefficients.setdefault(varying[0], []).append(others)
            else:
                self._rest.append(scalar_product([others, *varying]))
        pieces = [self._piece(self._algebra.tidy(total(parts)), atom) for atom, parts in coefficients.items()]
        self.pieces = list(filter(None, pieces))
        return not any(part.op == "call" and self._y in part.free for part in subterms(*self._rest))

    def _piece(self, coefficient: Term, atom: Term) -> Piece | None:
        index, value = apart(atom.args[0], self._y, *self._scope.symbols) if atom.op == "sum" else (None, atom)
        is_call = value.op == "call" and len(value.args) == 2
        return Piece(coefficient, value.args[0], value.args[1], index) if is_call else None

    def _at(self, term: Term, point: Term) -> Term:
        return substitute(term, {self._y: point})

    def center(self) -> Term | None:
        """The point at which the inequality is an equation."""
        if not self._is_plain:
            return None
        for part in subterms(self._relation):
            if sort_of(part) == "matrix" and part.free <= self._scope.symbols and part.op != "number":
                with self._scope.tentatively():
                    fits = self._algebra.shape(part) == self._algebra.shape(self._y)
                    if fits and not self._algebra.normal(self._at(gap(self._relation), part)).terms:
                        return part
        return None

    def conditions(self, center: Term) -> Iterator[Fact]:
        """An equation, or a sharper inequality about all points; and a bound on a subgradient."""
        yield from self._subgradient_bounds(center)
        limit = self._limit(center)
        if limit is None or self._algebra.normal(gap(limit.formula)) == self._algebra.normal(gap(self._relation)):
            return
        if self._set:
            yield generalised(self._y, supposing(self._body.args[0], limit))
        elif slope := self._slope(gap(limit.formula), center):
            length = combined(le(inner(slope, slope), 0), generalised(self._y, limit).at(center - slope).gap)
            yield self._scope.theorem("length_zero", slope).applied(length)
        else:
            yield generalised(self._y, limit)

    def _limit(self, center: Term) -> Fact | None:
        """At y."""
        scope, r = self._scope, self._r
        short = all_of(lt(0, r), le(r, 1))
        share = both(combined(le(0, r), assumed(lt(0, r)).gap), assumed(le(r, 1)))
        near = self._universal.at(center + r * (self._y - center))
        if self._set:
            inside = self._hypotheses.known.get(self._at(self._body.args[0], center))
            if inside is None:
                return None
            segment = scope.theorem("segment", center, self._y, r, self._set)
            near = near.applied(segment.applied(inside, assumed(self._body.args[0]), *share.parts()))
        witnesses, values, kept = [near.gap], [self._at(gap(self._relation), center + r * (self._y - center))], None
        for piece in self.pieces:
            start = self._at(piece.point, center)
            slopes = self._hypotheses.having(piece.function, "differentiable")
            if slopes and kept is None and not self._hypotheses.having(piece.function, "smooth"):
                kept = (piece, start, slopes[0])
                ends = [node("call", piece.function, point) for point in (start, start + r * (piece.point - start))]
                values.append(piece.coefficient * (ends[0] - ends[1]))
            elif found := self._bound(piece, start, share):
                witnesses.append(times(found[0].gap, found[1].gap))
                values.append(gap(found[0].formula) * gap(found[1].formula))
            else:
                return None
        orders = self._by_order(total(values))
        if orders is None:
            return None
        if kept:
            piece, start, slope = kept
            rule = scope.theorem("slope", start, piece.point - start, *orders, piece.coefficient, *slope.formula.args)
        else:
            rule = scope.theorem("short_steps", *orders)
        premise = rule.formula.args[0].args[1] if kept else rule.formula.args[0]
        steps = generalised(r, supposing(short, combined(instantiate(premise.args[0], r).args[1], total(witnesses))))
        return rule.applied(kept[2], steps) if kept else rule.applied(steps)

    def _bound(self, piece: Piece, start: Term, share: Fact) -> tuple[Fact, Fact] | None:
        """Two inequalities whose product bounds the piece, a short way from the start."""
        scope, r = self._scope, self._r
        upward = self._region.holds(le(0, piece.coefficient))
        known = self._hypotheses
        if piece.counter:
            known = Hypotheses(scope.with_symbol(piece.counter), piece.function, known.known.values())

        def whole(fact: Fact) -> Fact:
            return fact if piece.counter is None else sum_of(piece.counter, fact)

        for smooth in known.having(piece.function, "smooth"):
            function, constant = smooth.formula.args
            models = scope.theorem("smooth_model", constant, start, start + r * (piece.point - start), function)
            if sign := upward or self._region.holds(le(piece.coefficient, 0)):
                return sign, whole(models.applied(smooth).part(0 if upward else 1))
        for convex in known.moduli(piece.function) if upward else ():
            function, modulus = convex.formula.args
            chord = scope.theorem("chord", start, piece.point, modulus, r, function)
            return upward and (upward, whole(chord.applied(convex, *share.parts())))
        return None

    def _by_order(self, value: Term) -> tuple[Term, Term] | None:
        """a and b, if the value is `r * r * b - r * a`."""
        orders: dict[int, list[Term]] = {1: [ZERO], 2: [ZERO]}
        for coefficient, atoms, _ in products(self._algebra, value):
            others = [atom for atom in atoms.elements() if atom is not self._r]
            if atoms[self._r] not in orders or any(self._r in atom.free for atom in others):
                return None
            orders[atoms[self._r]].append(scaled(coefficient, scalar_product([ONE, *others])))
        return self._algebra.tidy(-total(orders[1])), self._algebra.tidy(total(orders[2]))

    def _slope(self, value: Term, center: Term) -> Term | None:
        """g, if the value is `inner(g, y - center)`."""
        parts = self._coefficients(value)
        if not parts or self._y in total(parts).free:
            return None
        slope = self._algebra.tidy(total(parts))
        return None if self._algebra.normal(value - inner(slope, self._y - center)).terms else slope

    def _coefficients(self, value: Term) -> list[Term]:
        """The vectors whose inner products with y are summands of the value."""
        parts = []
        for coefficient, atoms, _ in products(self._algebra, value):
            for atom in atoms:
                others = scaled(coefficient, scalar_product([ONE, *[a for a in atoms.elements() if a is not atom]]))
                if atom is self._y:
                    parts.append(others)
                elif atom.op == "sum" and self._y in atom.free:
                    index, body = apart(atom.args[0], value, *self._scope.symbols)
                    parts += [others * sum_over(index, part) for part in self._coefficients(body)]
                for first, *word in rotations(atom.args) if atom.op == "loop" else ():
                    if upright(first) is self._y:
                        rest = product_of(tuple(word), self._y.args[0])
                        parts.append(others * (rest.T if first is self._y else rest))
        return parts

    def _only_piece(self) -> Piece | None:
        is_simple = self._is_plain and not self._set and len(self.pieces) == 1 and self.pieces[0].point is self._y
        return self.pieces[0] if is_simple and self.pieces[0].counter is None else None

    def _restated(self, premise: Term) -> Fact:
        """The fact itself, as another statement about all points with the same gap."""
        return generalised(self._y, combined(instantiate(premise.args[0], self._y), self._universal.at(self._y).gap))

    def _subgradient_bounds(self, center: Term) -> Iterator[Fact]:
        piece = self._only_piece()
        for lipschitz in self._hypotheses.having(piece.function, "lipschitz") if piece else ():
            assert piece
            function, constant = lipschitz.formula.args
            slope = self._slope(
                piece.coefficient * (node("call", function, self._y) - node("call", function, center))
                - gap(self._relation),
                center,
            )
            if slope and (sign := self._region.holds(le(0, piece.coefficient))):
                rule = self._scope.theorem("subgradient_bound", slope, constant, center, piece.coefficient, function)
                yield rule.applied(lipschitz, sign, self._restated(rule.formula.args[0].args[2]))

    def gradient_bounds(self, function: Term, points: list[Term]) -> Iterator[Fact]:
        """If the fact bounds this smooth function from below, then the gap to that bounds its gradient."""
        if not self._is_plain or self._set or self._y.args != sides_of(function):
            return
        for smooth in self._hypotheses.having(function, "smooth"):
            own, constant = smooth.formula.args
            level = self._algebra.tidy(node("call", own, self._y) - gap(self._relation))
            for point in points if self._y not in level.free else ():
                rule = self._scope.theorem("gradient_gap", constant, point, level, own)
                yield rule.applied(smooth, self._restated(rule.formula.args[0].args[1]))
