"""The classes that hypotheses about all points amount to, such as convexity for a monotone gradient.

Each class has a criterion at two new points. It is tried with the constants that the hypotheses mention, and the
one-step method decides whether they give it, so their wording does not matter.
"""

from __future__ import annotations

from collections.abc import Sequence

from proofcheck.budgets.functions import OneStep
from proofcheck.core.kernel.formulas import TRUE, gap, le
from proofcheck.core.kernel.words import SCALAR
from proofcheck.core.signature import shape, sort_of
from proofcheck.core.terms import ONE, ZERO, Term, fresh, instantiate, node, subterms
from proofcheck.prove.classes.families import summed
from proofcheck.prove.classes.hypotheses import CLASSES, Hypotheses, closed, opened, sides_of
from proofcheck.prove.classes.step import one_step
from proofcheck.prove.facts import Fact, assumed, both, combined, generalised, supposing
from proofcheck.prove.kinds import is_index
from proofcheck.prove.polynomials import coefficient_of
from proofcheck.prove.scope import Scope


def recognised(scope: Scope, wanted: Term) -> list[Fact]:
    """Classes, and models of a function from one side, that follow from the scope's given facts."""
    given = [part for fact in scope.known.given for part in fact.parts()]
    asked = [part.args[1] for part in subterms(wanted) if part.op in CLASSES and len(part.args) > 1]
    found = _from_conditions(scope, given, asked)
    indexed = [fact for fact in given if fact.formula.op == "for_all" and is_index(fact.formula.args[0].args[0])]
    about_families = [fact for fact in indexed if any(part.op == "nth_function" for part in subterms(fact.formula))]
    for ends in dict.fromkeys(fact.formula.args[0].args[0].args for fact in about_families):
        index = fresh(node("index", *ends, data="i"), *scope.symbols)
        each = [fact.at(index) for fact in about_families if fact.formula.args[0].args[0].args == ends]
        inner, parts = scope.with_symbol(index), [part for fact in each for part in fact.parts()]
        own = _from_conditions(inner, [*given, *parts], asked)
        found += [generalised(index, fact) for fact in own if index in fact.formula.free]
        signs = Hypotheses(inner, TRUE, [fact for fact in (*parts, *own) if fact.formula.op in CLASSES]).relations
        found += summed(scope, index, [fact for fact in signs if index not in fact.formula.free])
    return found


def _from_conditions(scope: Scope, given: list[Fact], asked: list[Term]) -> list[Fact]:
    conditions = {fact: calls for fact in given if (calls := _compared(scope, fact))}
    functions = dict.fromkeys(_underived(call.args[0]) for calls in conditions.values() for call in calls)
    gradients = [fact.formula.args[0] for fact in given if fact.formula.op == "lipschitz"]
    functions |= {each.args[0]: None for each in gradients if each.op == "gradient_of"}
    found = []
    for function in [each for each in functions if each.op != "function_of" and shape(each) == SCALAR]:
        own = [fact for fact, calls in conditions.items() if function in [_underived(call.args[0]) for call in calls]]
        # Facts about particular points would only enlarge each search.
        general = [fact for fact in given if fact.formula.op in CLASSES or not _has_unknowns(fact.formula)]
        narrow = Scope(scope.search, scope.context, scope.symbols, [*general, *own], [])
        found += _Recogniser(narrow, function, own, asked).facts()
    return found


def _compared(scope: Scope, fact: Fact) -> list[Term]:
    """The calls at its points, if it compares a function between all pairs of them, or bounds a derivative alone."""
    points, body = opened(fact, scope)
    calls = [part for part in subterms(body.formula) if part.op == "call" and len(part.args) == 2]
    calls = [call for call in calls if call.args[1] in points and call.args[0].free <= scope.symbols]
    is_about_slope = len(points) == 1 and all(call.args[0].op == "gradient_of" for call in calls)
    return calls if len(points) == 2 or is_about_slope else []


def _underived(function: Term) -> Term:
    return _underived(function.args[0]) if function.op in ("gradient_of", "jacobian_of") else function


def _has_unknowns(term: Term) -> bool:
    return any(part.op in ("call", "member", "project", "prox") for part in subterms(term))


class _Recogniser:
    """For one real function. What it finds helps with the next criterion."""

    def __init__(self, scope: Scope, function: Term, conditions: Sequence[Fact], asked: list[Term]) -> None:
        self._scope, self._function, self._conditions = scope, function, conditions
        self._gradient, self._sides = node("gradient_of", function, ONE), sides_of(function)
        self._found: list[Fact] = []
        parts = [*subterms(*[fact.formula for fact in conditions])]
        self._has_gradient = self._gradient in parts
        scalars = [part for part in parts if sort_of(part) == "matrix" and part.free and part.free <= scope.symbols]
        scalars = [part for part in scalars if shape(part) == SCALAR and part.op != "integer"]
        scalars = sorted([part for part in scalars if not _has_unknowns(part)], key=lambda part: part.depth)
        numbers = [part for part in parts if part.op == "number" and part.data > 0]
        usable = [constant for constant in asked if constant.free <= scope.symbols]
        self._constants = list(dict.fromkeys([*usable, *(scalars or [*numbers, ONE])]))[: OneStep.MOST_CONSTANTS]

    def facts(self) -> list[Fact]:
        if self._sides == SCALAR:
            self._take_mean_values()
        for function in (self._function, self._gradient):
            if not self._known(function, "lipschitz"):
                self._take(next(filter(None, (self._lipschitz(function, each) for each in self._constants)), None))
        if self._has_gradient and not self._known(self._function, "strongly_convex"):
            self._take(next(filter(None, map(self._convex, [*self._constants, ZERO])), None))
        if not self._known(self._function, "smooth"):
            self._take(self._smooth())
        return self._found

    def _take(self, fact: Fact | None) -> None:
        if fact is not None:
            self._found.append(fact)
            self._scope.known.given.append(fact)

    def _known(self, function: Term, word: str) -> list[Fact]:
        return Hypotheses(self._scope, TRUE, self._scope.known.given).having(function, word)

    def _everywhere(self, criterion: Term) -> Fact | None:
        """A relation about all points, by one step at new ones."""
        scope, points = self._scope, list[Term]()
        while criterion.op == "for_all":
            points.append(fresh(criterion.args[0].args[0], criterion, *scope.symbols))
            scope, criterion = scope.with_symbol(points[-1]), instantiate(criterion.args[0], points[-1])
        shown = one_step(scope, criterion)
        return shown and closed(points, shown)

    def _new_points(self) -> list[Term]:
        return [fresh(node("var", *self._sides, data=name), *self._scope.symbols) for name in ("start", "end")]

    def _take_mean_values(self) -> None:
        """A bound on a derivative of a function of one scalar bounds its difference quotients."""
        scope, (start, end) = self._scope, self._new_points()
        for universal in Hypotheses(scope, TRUE, scope.known.given).universals:
            points, body = opened(universal, scope)
            for bound in [part for part in body.parts() if len(points) == 1 and part.formula.op in ("le", "lt")]:
                for slope in _compared(scope, closed(points, bound))[:1]:
                    factor = coefficient_of(scope.algebra, gap(bound.formula), slope)
                    level = scope.algebra.tidy(factor * slope - gap(bound.formula))
                    smooth = self._known(slope.args[0].args[0], "differentiable")[:1]
                    if not smooth or points[0] in level.free | factor.free:
                        continue
                    steep = closed(points, combined(le(level, factor * slope), bound.gap))
                    arguments = level, factor, start, end, slope.args[0].args[0]
                    self._take(closed([start, end], scope.theorem("mean_slope", *arguments).applied(*smooth, steep)))
                    order = le(start, end)
                    rise = scope.theorem("mean_value", *arguments).applied(*smooth, steep, assumed(order))
                    self._take(closed([start, end], supposing(order, rise)))

    def _lipschitz(self, function: Term, constant: Term) -> Fact | None:
        """By the definition, or from a bound on the gradient."""
        scope = self._scope
        called = [(fact, [call.args[0] for call in _compared(scope, fact)]) for fact in self._conditions]
        counts = [(len(opened(fact, scope)[0]), set(functions)) for fact, functions in called]
        if (2, {function}) in counts:
            rule = scope.theorem("definition", node("lipschitz", function, constant)).part(1)
            if shown := self._everywhere(rule.formula.args[0]):
                return rule.applied(shown)
        smooth = self._known(function, "differentiable")[:1]
        if smooth and (1, {node("gradient_of", function, ONE)}) in counts:
            rule = scope.theorem("lipschitz_by_gradient", constant, function, *self._sides)
            if shown := self._everywhere(rule.formula.args[0].args[1]):
                return rule.applied(*smooth, shown)
        return None

    def _models(self, side: Term, curvature: Term) -> Fact | None:
        """That the function lies above (for the side 1) or below (-1) its model of that curvature, at all points."""
        scope, function, (start, end) = self._scope, self._function, self._new_points()
        is_between_points = any(len(opened(fact, scope)[0]) == 2 for fact in scope.known.given)
        smooth = self._known(function, "differentiable")[:1]
        if not smooth or not is_between_points:
            return None
        rule = scope.theorem("monotone_model", start, end, side * curvature, side, function)
        shown = self._everywhere(rule.formula.args[0].args[1])
        return shown and closed([start, end], rule.applied(*smooth, shown))

    def _restated(self, models: Fact, criterion: Term) -> Fact:
        start, end = self._new_points()
        relation = instantiate(instantiate(criterion.args[0], start).args[0], end)
        return closed([start, end], combined(relation, models.at(start).at(end).gap))

    def _convex(self, modulus: Term) -> Fact | None:
        """The class; or only the models, if the modulus may be negative."""
        models = self._models(ONE, modulus)
        sign = models and one_step(self._scope, le(0, modulus))
        if models is None or sign is None:
            return models
        rule = self._scope.theorem("convex_by_models", modulus, self._function, *self._sides)
        return rule.applied(sign, self._restated(models, rule.formula.args[0].args[1]))

    def _smooth(self) -> Fact | None:
        """The class; or only the models from above."""
        scope, function = self._scope, self._function
        smooth = self._known(function, "differentiable")[:1]
        for known in self._known(self._gradient, "lipschitz") if smooth else ():
            constant = known.formula.args[1]
            bound = scope.theorem("definition", known.formula).part(0).applied(known)
            return scope.theorem("definition", node("smooth", function, constant)).part(1).applied(both(*smooth, bound))
        for constant in self._constants if self._has_gradient else ():
            if above := self._models(-ONE, constant):
                below = self._models(ONE, -constant)
                sign = below and one_step(scope, le(0, constant))
                if below is None or sign is None:
                    return above
                rule = scope.theorem("smooth_by_models", constant, function, *self._sides)
                criteria = rule.formula.args[0].args[2:]
                return rule.applied(*smooth, sign, *map(self._restated, (above, below), criteria))
        return None
