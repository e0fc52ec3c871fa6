"""Steps that turn random parameters of a model into ones that meet the hypotheses. They only propose.

Curvatures are moved between the constants of the class, a function is anchored at its minimiser and tilted until it is
level there, and a point is projected on the set that must contain it.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction
from functools import reduce

from proofcheck.core.meaning.arithmetic import hadamard, zeros_like
from proofcheck.core.meaning.entrywise import abs_, maximum, minimum, reciprocal, sign
from proofcheck.core.meaning.functions import project
from proofcheck.core.meaning.logic import for_all, le
from proofcheck.core.signature import is_scalar, shape
from proofcheck.core.symbols import depth_of, index, var
from proofcheck.core.terms import ONE, ZERO, Term, bind, instantiate, subterms
from proofcheck.search.hypotheses.rolling import steer
from proofcheck.search.large.definitions import solutions
from proofcheck.search.models.conditions import UNKNOWN, bounded_above, moduli, reference_point, unknowns_in
from proofcheck.semantics.evaluator import is_one_matrix
from proofcheck.semantics.models.model import SEPARATOR, Model, Unfit, clipped, full, positive_part, squares
from proofcheck.semantics.models.piecewise import Folded, PiecewiseQuadratic
from proofcheck.semantics.models.quadratic import column, quantified_matrices, split
from proofcheck.semantics.models.sets import Box
from proofcheck.semantics.models.smooth import Affine, Bumpy, BumpyQuadratic, Quadratic
from proofcheck.semantics.models.translation import Modelled, as_class, underived

Indices = tuple[Term, ...]
"""Those of the "for all" around a hypothesis."""

_HALF = Fraction(1, 2)
_NEARLY_ALL = 1 - Fraction(1, 2**20)
"""Of a Lipschitz constant, so that rounding an irrational factor does not cross it."""
_SHARE_OF_A_WIDTH = Fraction(3, 4)


@dataclass
class _Class:
    """What the hypotheses say outright of one function."""

    least: list[Term] = field(default_factory=list)
    greatest: list[Term] = field(default_factory=list)
    smoothness: list[Term] = field(default_factory=list)
    lipschitz: list[Term] = field(default_factory=list)
    twist: list[Term] = field(default_factory=list)
    has_a_lowest_point: bool = False
    keeps_rising: bool = False
    levels_off: bool = False

    def note(self, statement: Term, constant: Term) -> None:
        lists = {"convex": self.least, "strongly_convex": self.least, "concave": self.greatest}
        lists |= {"smooth": self.smoothness, "lipschitz": self.lipschitz, "lipschitz_hessian": self.twist}
        lists[statement.op].append(constant)

    def range(self) -> tuple[Term | None, Term | None]:
        least, greatest = self.least or [-each for each in self.smoothness], self.greatest or self.smoothness
        return reduce(maximum, least) if least else None, reduce(minimum, greatest) if greatest else None


def steering(modelled: Modelled) -> list[Term]:
    """Statements to add to the hypotheses, in the order in which their steps are to be taken."""
    hypotheses = [found for hypothesis in modelled.claim.given for found in _hypotheses(hypothesis, ())]
    hypotheses.sort(key=lambda pair: (len(pair[0]), pair[1].op == "for_all"))
    classes = _classes(modelled, hypotheses)
    found = [pair for model in modelled.models.values() for pair in _own_steps(model)]
    for sequence in [symbol for symbol in modelled.claim.symbols if symbol.op == "sequence"][:1]:
        found += [((), step) for model in modelled.models.values() for step in _toward_huber(model, depth_of(sequence))]
    for (indices, function), known in classes.items():
        found += [(indices, step) for step in _bending(modelled.model_of(function), known)]
    placing = _Placing(modelled)
    for indices, statement in hypotheses:
        with suppress(Unfit):  # The hypothesis is then left to luck.
            found += [(indices, step) for step in placing.steps(statement)]
    for (indices, function), known in classes.items():
        found += [(indices, _flattening(modelled.model_of(function), constant)) for constant in known.lipschitz]
    return [reduce(lambda body, k: for_all(bind(k, body)), reversed(indices), step) for indices, step in found]


def _own_index(depth: int, low: Term, high: Term) -> Term:
    return index(f"{SEPARATOR}index {depth}", low, high)


def _hypotheses(statement: Term, indices: Indices) -> Iterator[tuple[Indices, Term]]:
    """The indices get names of their own, so that hypotheses on the same functions meet."""
    if statement.op == "and":
        for part in statement.args:
            yield from _hypotheses(part, indices)
    elif statement.op == "for_all" and (bound := statement.args[0].args[0]).op == "index":
        own = _own_index(len(indices), *bound.args)
        yield from _hypotheses(instantiate(statement.args[0], own), (*indices, own))
    else:
        yield indices, as_class(statement)


def _classes(modelled: Modelled, hypotheses: list[tuple[Indices, Term]]) -> dict[tuple[Indices, Term], _Class]:
    classes: dict[tuple[Indices, Term], _Class] = defaultdict(_Class)
    for indices, statement in hypotheses:
        op, args = statement.op, statement.args
        if (
            op in ("convex", "concave", "strongly_convex", "smooth", "lipschitz", "lipschitz_hessian")
            and args[0].op in UNKNOWN
        ):
            classes[indices, args[0]].note(statement, modelled.opened(args[1]) if len(args) > 1 else ZERO)
        elif op in ("minimizer", "bounded_below", "subgradient", "minimizer_over"):
            function = args[0 if op == "bounded_below" else 1]
            if function.op in UNKNOWN and not modelled.is_assumed_convex(function):
                known = classes[indices, function]
                if op in ("minimizer", "bounded_below") and isinstance(modelled.model_of(function), PiecewiseQuadratic):
                    known.has_a_lowest_point = True
                elif not modelled.is_on_a_line:
                    known.least.append(ZERO)  # Only a convex model can show these.
        elif op == "for_all" and (bounded := bounded_above(statement)):
            classes[indices, bounded].levels_off = True
        elif op == "for_all" and len(quantified_matrices(statement)[0]) == 1:
            # Conditions in one point, such as gradient dominance, mostly make the function rise near and far.
            for function in unknowns_in(statement) if reference_point(statement) else ():
                classes[indices, function].has_a_lowest_point = classes[indices, function].keeps_rising = True
    return classes


def _own_steps(model: Model) -> Iterator[tuple[Indices, Term]]:
    indices = (_own_index(0, ONE, model.symbol.args[0]),) if model.symbol.op == "functions" else ()
    model = model.at(indices[0]) if indices else model
    if isinstance(model, Folded):
        yield indices, steer(model.fold, clipped(model.fold, -1, 1))


def _between(draws: Term, low: Term | None, high: Term | None) -> Term:
    """About a third of Gaussian draws land on each bound, where the worst cases are."""
    share = positive_part(draws + full(_HALF, draws))
    if low is not None and high is not None:
        return full(low, draws) + (high - low) * minimum(share, 1)
    if low is not None:
        return full(low, draws) + share
    return draws if high is None else full(high, draws) - share


def _bending(model: Model, known: _Class) -> Iterator[Term]:
    low, high = known.range()
    if low is not None and high is not None and known.least:
        yield le(low, high)
    if isinstance(model, PiecewiseQuadratic):
        first, second, last = (_between(each, low, high) for each in model.curvatures)
        if known.has_a_lowest_point:
            first, last = abs_(first), abs_(last)
        if known.levels_off:
            second = -first
        values = (first, second, zeros_like(last) if known.lipschitz or known.levels_off else last)
        yield steer(*[part for pair in zip(model.curvatures, values, strict=True) for part in pair])
        if known.keeps_rising:
            yield _shallow_dip(model)
        if known.levels_off:
            # The second piece undoes the slope of the first.
            yield steer(model.widths[1], model.widths[0], *[x for p in (model.tilt, *model.kinks) for x in (p, 0 * p)])
    elif isinstance(model, Quadratic):
        if isinstance(model, BumpyQuadratic):
            spread, heights = model.bumps.curvature(), model.bumps.heights
            for constant in known.twist:
                yield steer(heights, minimum(1, _NEARLY_ALL * constant / model.twist()) * heights)
            if low is not None and high is not None:
                yield steer(heights, minimum(1, (high - low) / (2 * spread)) * heights)
            low, high = low and low + spread, high and high - spread
        curvature = model.curvature
        yield steer(curvature, zeros_like(curvature) if known.lipschitz else _between(curvature, low, high))


def _toward_huber(model: Model, steps: Term) -> Iterator[Term]:
    """The worst function for a method is often Huber's: as curved as may be over the length of one step, and as flat as
    may be beyond. A third of the rows get the draws that `_between` turns into it."""
    if isinstance(model, PiecewiseQuadratic) and model.symbol.op == "function":
        is_huber = positive_part(sign(var(f"{model.symbol.data}{SEPARATOR}huber", ONE, ONE) - _HALF))
        yield steer(model.widths[0], model.widths[0] / (1 + is_huber * steps))
        for draws, end in zip(model.curvatures, (1, -1, -1), strict=True):
            yield steer(draws, draws + is_huber * (full(end, draws) - draws))


def _shallow_dip(model: PiecewiseQuadratic) -> Term:
    """A concave second piece takes back only a share of the slope, unless it was drawn very wide."""
    (first, second, _), (near, far) = model.curvatures, model.widths
    is_concave = positive_part(-sign(second))
    reach = hadamard(hadamard(first, near), reciprocal(abs_(second) + full(1, second) - is_concave))
    return steer(far, far + hadamard(is_concave, hadamard(far, reach * _SHARE_OF_A_WIDTH) - far))


def _flattening(model: Model, constant: Term) -> Term:
    """Shrink the parameters that all slopes are proportional to, if the model is too steep."""
    if isinstance(model, PiecewiseQuadratic):
        parameters = [model.tilt, *model.widths, *model.kinks]
    else:
        assert isinstance(model, Quadratic | Affine)
        parameters = [model.tilt if isinstance(model, Quadratic) else model.matrix]
        parameters += [model.bumps.heights] if isinstance(model, Bumpy) else []
    factor = minimum(1, _NEARLY_ALL * constant / model.steepness().value)
    return steer(*[part for parameter in parameters for part in (parameter, factor * parameter)])


class _Placing:
    """The steps for hypotheses about points: minimisers, subgradients, members of sets, and equations."""

    def __init__(self, modelled: Modelled) -> None:
        self.modelled, self.opened = modelled, modelled.opened
        self.anchored: set[Term] = set()

    def steps(self, statement: Term) -> Iterator[Term]:
        op, args = statement.op, statement.args
        if op == "contains":
            point = self.opened(args[1])
            if is_one_matrix(point):
                yield steer(point, self.opened(project(*args)))
            else:
                yield from self._anchors(args[0], column(point))
        elif op == "minimizer":
            point = column(self.opened(args[0]))
            yield from self._tilted(args[1], point, zeros_like(point))
        elif op == "bounded_below" and (lever := self.modelled.curve_of(args[0]).lever()):
            yield steer(lever.parameter, zeros_like(lever.parameter))
        elif op == "subgradient":
            yield from self._subgradient(self.opened(args[0]), args[1], column(self.opened(args[2])))
        elif op == "minimizer_over":
            yield from self._constrained(self.opened(args[0]), args[1], self.modelled.model_of(args[2]))
        elif op == "eq":
            yield from self._equation(*args)
        elif op == "for_all" and args[0].args[0].op == "var":
            yield from self._centred(statement)

    def _centred(self, statement: Term) -> Iterator[Term]:
        """A condition such as quadratic growth is tight at the point that it mentions, and mostly level there."""
        point = reference_point(statement)
        for modulus in moduli(statement) if point else ():
            # Only a small one leaves a function room to bend both ways. A third of the rows keep theirs.
            share = clipped(var(f"{modulus.data}{SEPARATOR}share", ONE, ONE), -1, 1)
            yield steer(modulus, squares(squares(share)) * modulus)
        for function in unknowns_in(statement):
            model = self.modelled.model_of(function)
            if function not in self.anchored and isinstance(model, PiecewiseQuadratic | Quadratic | Affine):
                yield from self._anchors(function, column(point)) if point else ()
                slope = model.offset if isinstance(model, Affine) else model.tilt
                yield steer(slope, slope - clipped(slope, -1, 1))

    def _anchors(self, function: Term, point: Term) -> Iterator[Term]:
        """Move each model in the function to the point, unless another hypothesis has placed it."""
        for part in subterms(function):
            if part.op in (*UNKNOWN, "set") and part.free <= function.free and part not in self.anchored:
                anchor = self.modelled.model_of(part).anchor
                if anchor is not None and shape(anchor) == shape(point) and anchor not in subterms(point):
                    self.anchored.add(part)
                    yield steer(anchor, point)

    def _tilted(self, function: Term, point: Term, wanted: Term) -> Iterator[Term]:
        """So that the function has that slope at the point."""
        curve = self.modelled.curve_of(function)
        if lever := curve.lever():
            yield from self._anchors(function, point)
            yield steer(lever.parameter, lever.parameter + (wanted - curve.slope(point)) / lever.factor)

    def _subgradient(self, slope: Term, function: Term, point: Term) -> Iterator[Term]:
        if is_one_matrix(slope):
            nearest = self.modelled.curve_of(function).nearest_subgradient(point, column(slope))
            yield steer(slope, *split(nearest, shape(slope)))
        else:
            yield from self._tilted(function, point, column(slope))

    def _constrained(self, point: Term, function: Term, box: Model) -> Iterator[Term]:
        """The point goes as far against a slope as the box allows, and the function is given that slope there."""
        curve, u = self.modelled.curve_of(function), column(point)
        if not (isinstance(box, Box) and is_one_matrix(point)):
            return
        if curve.lever():
            draw = var(f"{box.symbol.data}{SEPARATOR}normal", *shape(u))
            # Half of its entries are 0, which leaves the point inside the box along those axes.
            slope = box.axes @ (draw - clipped(draw, -_HALF, _HALF))
        else:
            slope = curve.slope(u)
        signs = sign(box.axes.T @ slope)
        inside = hadamard(full(1, signs) - squares(signs), box.axes.T @ (box.project(u) - box.anchor))
        ends = hadamard(positive_part(-signs), box.ahead) - hadamard(positive_part(signs), box.behind)
        yield steer(point, *split(box.anchor + box.axes @ (inside + ends), shape(point)))
        yield from self._tilted(function, u, slope)

    def _equation(self, left: Term, right: Term) -> Iterator[Term]:
        """One that defines no symbol, such as `F(x) == x`, is met by a constant that is added to a value or a slope."""
        sides = ((left, right), (right, left))
        if any(_defines(target, value, left, right) for pair in sides for target, value in solutions(*pair)):
            return
        for call, value in (found for pair in sides for found in solutions(*pair, lambda part: part.op == "call")):
            base, derivatives = underived(call.args[0])
            if base.op not in UNKNOWN:
                continue
            model, point = self.modelled.model_of(base), column(*map(self.opened, call.args[1:]))
            if not derivatives and isinstance(model, PiecewiseQuadratic | Quadratic | Affine):
                yield from self._anchors(base, point) if not is_scalar(base) else ()
                yield steer(model.offset, model.offset + column(self.opened(value - call)))
            elif len(derivatives) == len(call.args[1:]) == 1 and is_scalar(base):
                yield from self._tilted(base, point, column(self.opened(value)))
            return


def _defines(target: Term, value: Term, *sides: Term) -> bool:
    return target not in set(subterms(value)) and (target.op == "member" or target in sides)
