"""The inequalities of each class, and the hypotheses about all points, at the points that a claim mentions."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import combinations, permutations

from proofcheck.budgets.functions import OneStep
from proofcheck.core.kernel.formulas import RELATIONS, gap, le, lt
from proofcheck.core.kernel.normal import Algebra
from proofcheck.core.kernel.words import SCALAR
from proofcheck.core.terms import ONE, Term, apart, fresh, instantiate, node, substitute, subterms
from proofcheck.prove.classes.atoms import products
from proofcheck.prove.classes.equations import Equations
from proofcheck.prove.classes.hypotheses import Hypotheses, sides_of
from proofcheck.prove.classes.optimality import Optimum, membership
from proofcheck.prove.classes.region import Region
from proofcheck.prove.classes.rows import times
from proofcheck.prove.classes.vectors import opened_subterms
from proofcheck.prove.facts import Fact, both, combined, generalised, inside, total
from proofcheck.prove.notation import sum_over
from proofcheck.prove.polynomials import only_word, product_of, same_shape, same_value, scalar_product
from proofcheck.prove.scope import Effort

_MAPS = ("call", "project", "prox")
_VECTORS = ("var", "member", "project", "prox")


def _owner(application: Term) -> Term:
    """The function or the set that a term applies, or whose derivative it applies."""
    owner = application.args[0]
    while owner.op in ("gradient_of", "jacobian_of"):
        owner = owner.args[0]
    return owner


class Instances:
    """Relations that may serve a goal, the plainer ones first. A wide choice takes each function at every point."""

    def __init__(self, hypotheses: Hypotheses, region: Region, goal: Term, *, wide: bool) -> None:
        self._hypotheses, self._region, self._scope, self._wide = hypotheses, region, region.scope, wide
        self._algebra, self._goal = region.scope.algebra, goal
        self.facts: dict[Term, Fact] = {}
        self.equations = Equations(region)
        self._applications: dict[Term, None] = {}
        self._points: dict[Term, dict[Term, None]] = {}
        self._joint_calls: dict[Term, None] = {}
        """Of functions of several arguments."""
        self._note(goal)
        self._add(hypotheses.relations)
        universals = [*hypotheses.universals, *self._proximal_steps()]
        for universal in universals:
            self._note(universal.formula)
        optima = self._take_universals(universals)
        self._merge_equal_points()
        for function in hypotheses.classes:
            with self._scope.tentatively():
                self._add(self._of_class(function, optima))
        self._add(self._projections())
        self._add(self._means())
        self._add(self._activations())

    # Points.

    def _note(self, formula: Term) -> None:
        for part in subterms(formula):
            if part.op in _MAPS and part.free <= self._scope.symbols:
                with self._scope.tentatively():
                    for application in subterms(self._algebra.tidy(part)):
                        self._note_application(application)

    def _note_application(self, term: Term) -> None:
        if term.op not in _MAPS or not term.free <= self._scope.symbols:
            return
        if term.op == "call" and len(term.args) > 2:
            self._joint_calls[term] = None
        else:
            self._applications[term] = None
            self._points.setdefault(_owner(term), {})[term if term.op == "prox" else term.args[1]] = None

    def _add(self, facts: Iterable[Fact]) -> None:
        for fact in facts:
            if fact.formula not in self.facts and self._algebra.normal(gap(fact.formula)).terms:
                self.facts[fact.formula] = fact
                self._note(fact.formula)

    def _pool(self, sides: Iterable[Term]) -> list[Term]:
        """All points of that shape, and the goal's own vectors."""
        wanted = tuple(map(self._scope.sizes.canonical, sides))
        found = [point for owner, points in self._points.items() if owner.op != "set" for point in points]
        for part in subterms(self._algebra.tidy(gap(self._goal))):
            is_closed = part.op in _VECTORS and part.free <= self._scope.symbols
            if is_closed and not (self._algebra.shape(part) == SCALAR and self._region.reader.roles.is_parameter(part)):
                found.append(part)
        return [point for point in dict.fromkeys(found) if self._algebra.shape(point) == wanted]

    def _points_of(self, function: Term) -> list[Term]:
        own = list(self._points.get(_owner(node("call", function)), ()))
        if function.op == "function_of" and (joint := list(self._stacked_points(function))):
            return list(dict.fromkeys([*joint, *own]))
        if self._wide or _owner(node("call", function)).op == "function_of":
            own += self._pool(sides_of(function))
        return list(dict.fromkeys(own))

    def _stacked_points(self, function: Term) -> Iterator[Term]:
        """Where it hands the parts of its argument to a function of several: the points that give that one's calls."""
        algebra = self._algebra
        z, body = apart(function.args[0], *self._scope.symbols)
        for pattern in [part for part in subterms(body) if part.op == "call" and len(part.args) > 2]:
            for call in [call for call in self._joint_calls if _owner(call) is _owner(pattern)]:
                pairs = list(zip(pattern.args[1:], call.args[1:], strict=True))
                parts = [_put_back(algebra, z, own, value) for own, value in pairs if z in own.free]
                if parts and None not in parts:
                    point = algebra.tidy(total(list(filter(None, parts))))
                    if all(same_value(algebra, substitute(own, {z: point}), value) for own, value in pairs):
                        yield point

    def _merge_equal_points(self) -> None:
        """Solve the equations between vectors. Where they make two points equal, so are the values there."""
        self._region.settle()
        for fact in list(self.facts.values()):
            if fact.formula.op == "eq" and self._is_between_points(fact.formula):
                self.equations.add_fact(fact)
        self._distinct: list[Term] = []
        merged: dict[Term, Fact | None] = {}
        for application in sorted(self._applications, key=lambda term: term.depth):
            point, shape = application.args[1], self._algebra.shape(application.args[1])
            if point not in merged:
                others = [other for other in self._distinct if self._algebra.shape(other) == shape]
                merged[point] = self.equations.first_equal(point, others)
                self._distinct += [] if merged[point] else [point]
            if same := merged[point]:
                fact = inside(partial(_applied_at, application), same, shape)
                self._add([fact])
                if self._is_between_points(fact.formula):
                    self.equations.add_fact(fact)
        self._merged = {point for point, same in merged.items() if same}

    def _is_between_points(self, equation: Term) -> bool:
        if self._algebra.shape(gap(equation)) != SCALAR:
            return True
        keys = self._region.reader.form(gap(equation))
        return bool(self._pool(SCALAR)) and all(len(key.atoms) <= 1 for key in keys)

    # Hypotheses about all points.

    def _proximal_steps(self) -> Iterator[Fact]:
        for step in [term for term in self._applications if term.op == "prox"]:
            function, start, length = step.args
            positive = self._region.holds(lt(0, length))
            for convex in self._hypotheses.having(function, "convex")[:1] if positive else ():
                assert positive
                y = fresh(node("var", *self._algebra.shape(start), data="y"), step, *self._scope.symbols)
                rule = self._scope.theorem("prox", start, y, length, convex.formula.args[0])
                yield generalised(y, rule.applied(convex, positive))

    def _take_universals(self, universals: list[Fact]) -> list[Optimum]:
        optima, taken = [], list[Fact]()
        for universal in universals:
            conditions = list[Fact]()
            with self._scope.tentatively():
                optimum = Optimum(self._hypotheses, self._region, universal)
                optima.append(optimum)
                if center := optimum.center():
                    conditions = list(optimum.conditions(center))
            taken += [universal, *conditions]
        self._add(fact for fact in taken if fact.formula.op in RELATIONS)
        # The points are chosen first, so that no instance leads to further ones.
        self._add([each for fact in taken if fact.formula.op == "for_all" for each in self._opened(fact)])
        return optima

    def _opened(self, fact: Fact) -> Iterator[Fact]:
        """The relations that a fact gives at the points."""
        formula = fact.formula
        if formula.op == "and":
            for part in fact.parts():
                yield from self._opened(part)
        elif formula.op == "for_all" and formula.args[0].args[0].op == "var":
            for point in self._points_for(*formula.args[0].args)[: OneStep.MOST_POINTS]:
                yield from self._opened(fact.at(point))
        elif formula.op == "implies":
            if premise := self._shown(formula.args[0]):
                yield from self._opened(fact.applied(premise))
        elif formula.op in RELATIONS:
            with self._scope.tentatively():
                if formula.op == "eq" or self._algebra.shape(gap(formula)) == SCALAR:
                    yield fact

    def _points_for(self, variable: Term, body: Term) -> list[Term]:
        """Those of the functions that are applied to the variable; for a set, its known members."""
        joint = [part for part in subterms(body) if part.op == "call" and len(part.args) > 2 and variable in part.args]
        if joint:
            places = {(_owner(use), use.args.index(variable)): None for use in joint}
            found = [call.args[place] for call in self._joint_calls for owner, place in places if _owner(call) is owner]
            return list(dict.fromkeys(found))
        uses = [part for part in subterms(body) if part.op in _MAPS and part.args[1] is variable]
        for use in uses:
            if use.op == "project":
                projections = [term for term in self._applications if term.args[0] is use.args[0]]
                known = {term: node("eq", term, term.args[1]) in self._members for term in projections}
                return [term.args[1] if is_member else term for term, is_member in known.items()]
        found = [point for use in uses for point in self._points_of(self._algebra.tidy_any(use.args[0]))]
        return list(dict.fromkeys(found)) if uses else [*self._safe_steps(variable, body), *self._pool(variable.args)]

    def _safe_steps(self, variable: Term, body: Term) -> Iterator[Term]:
        """`1 / L`, for a scalar that moves the argument of a smooth function, as in an exact line search."""
        calls = [part for part in subterms(body) if part.op == "call" and variable in part.args[1].free]
        for function in dict.fromkeys(call.args[0] for call in calls if variable.args == SCALAR):
            for smooth in self._hypotheses.having(function, "smooth"):
                if self._region.holds(lt(0, smooth.formula.args[1])):
                    yield node("inv", smooth.formula.args[1])

    @property
    def _members(self) -> dict[Term, Fact]:
        """The facts that a point lies in a set, by their normal form."""
        facts = [fact for fact in self._hypotheses.relations if membership(fact.formula)]
        return {node("eq", *map(self._algebra.tidy, fact.formula.args)): fact for fact in facts}

    def _shown(self, premise: Term) -> Fact | None:
        if premise.op == "and":
            parts = list(filter(None, map(self._shown, premise.args)))
            return both(*parts) if len(parts) == len(premise.args) else None
        if convex_set := membership(premise):
            point = premise.args[1]
            if premise in self._members:
                return combined(premise, self._members[premise].gap)
            if point.op == "project" and point.args[0] is convex_set:
                return self._scope.theorem("projected", point.args[1], convex_set)
        return (self._region.holds(premise) if premise.op in ("le", "lt") else None) or self._hypotheses.evident(
            premise
        )

    # Classes.

    def _of_class(self, function: Term, optima: list[Optimum]) -> Iterator[Fact]:
        scope, hypotheses = self._scope, self._hypotheses
        points = [point for point in self._points_of(function) if point not in self._merged][: OneStep.MOST_POINTS]
        pairs, slopes = list(permutations(points, 2)), hypotheses.having(function, "differentiable")[:1]
        moduli, smooths = hypotheses.moduli(function), hypotheses.having(function, "smooth")
        for convex in moduli:
            for center, point in pairs:
                # A lone vector is seldom between two others.
                if slopes or self._wide or center.op not in _VECTORS or self._is_solved(center):
                    yield self._lower_model(convex, center, point)
        for smooth in smooths:
            own, constant = smooth.formula.args
            models = [scope.theorem("smooth_model", constant, *pair, own).applied(smooth) for pair in pairs]
            yield from (model.part(0) for model in models)
            yield from () if moduli else (model.part(1) for model in models)
        for optimum in optima:
            yield from optimum.gradient_bounds(function, points)
        # Interpolation gives the Lipschitz bound of a gradient too, though by a longer way.
        is_spared = (
            function.op == "gradient_of"
            and not self._wide
            and all(part.op != "function_of" for part in subterms(self._goal))
        )
        for lipschitz in () if is_spared else hypotheses.having(function, "lipschitz"):
            own, constant = lipschitz.formula.args
            definition = scope.theorem("definition", lipschitz.formula).part(0).applied(lipschitz)
            yield from (definition.at(first).at(second) for first, second in combinations(points, 2))
            if slopes and self._algebra.judged_shape(own) == SCALAR:
                yield from (
                    scope.theorem("gradient_bound", constant, x, own).applied(lipschitz, *slopes) for x in points
                )
        for smooth in smooths:
            own, constant = smooth.formula.args
            for pair in pairs:
                for convex in moduli:
                    rule = scope.theorem("interpolation", constant, *pair, convex.formula.args[1], own)
                    yield rule.applied(convex, smooth)
                if not moduli:
                    yield scope.theorem("smooth_interpolation", constant, *pair, own).applied(smooth)

    def _is_solved(self, point: Term) -> bool:
        return any(key in self.equations.pivots for key in self._region.reader.form(point))

    def _lower_model(self, convex: Fact, center: Term, point: Term) -> Fact:
        function, modulus = convex.formula.args
        slopes = self._hypotheses.having(function, "differentiable")[:1]
        name = "lower_model" if slopes else "subgradient_model"
        return self._scope.theorem(name, center, point, modulus, function).applied(convex, *slopes)

    def _projections(self) -> Iterator[Fact]:
        projections = [term for term in self._applications if term.op == "project"]
        for first, second in permutations(projections[: OneStep.MOST_POINTS], 2):
            if first.args[0] is second.args[0]:
                yield self._scope.theorem("projection", first.args[1], second.args[1], first.args[0])

    def _activations(self) -> Iterator[Fact]:
        """A Lipschitz function of a scalar, between each two matrices on whose entries it acts."""
        parts = opened_subterms(self._scope, [self._goal, *self.facts])
        for first, second in combinations([part for part in parts if part.op == "call_on_entries"], 2):
            if first.args[0] is second.args[0] and same_shape(self._algebra, first, second):
                for known in self._hypotheses.having(first.args[0], "lipschitz"):
                    function, constant = known.formula.args
                    arguments = constant, first.args[1], second.args[1], *self._algebra.shape(first), function
                    yield self._scope.theorem("lipschitz_entries", *arguments).applied(known)

    def _means(self) -> Iterator[Fact]:
        """Jensen's inequality: the lower model at a point, summed as the goal sums the values of the function."""
        atoms = [atom for summand in products(self._algebra, gap(self._goal)) for atom in summand.atoms]
        for whole in [atom for atom in dict.fromkeys(atoms) if atom.op == "sum"]:
            index = fresh(node("index", *whole.args[0].args[0].args, data="i"), whole, *self._scope.symbols)
            for _, factors, _ in products(self._algebra, instantiate(whole.args[0], index)):
                for value in [atom for atom in factors if atom.op == "call" and len(atom.args) == 2]:
                    weight = scalar_product([ONE, *[atom for atom in factors.elements() if atom is not value]])
                    for convex in self._hypotheses.moduli(value.args[0]):
                        yield from self._summed_models(convex, index, weight, value)

    def _summed_models(self, convex: Fact, index: Term, weight: Term, value: Term) -> Iterator[Fact]:
        inner = self._scope.with_symbol(index)
        inner.known.load()
        inner.known.take_universals_at(index, index - 1, index + 1)
        sign = inner.show(le(0, weight), Effort.TRY)
        for center in self._points_of(value.args[0]) if sign else ():
            assert sign
            model = self._lower_model(convex, center, value.args[1])
            relation = le(0, sum_over(index, weight * gap(model.formula)))
            yield combined(relation, sum_over(index, times(sign.gap, model.gap)))


def _put_back(algebra: Algebra, whole: Term, part: Term, value: Term) -> Term | None:
    """The vector that is zero but in that part, if the part is the whole or some of its rows."""
    word = only_word(algebra.normal(part))
    if not word or word[-1] is not whole:
        return None
    return product_of(word[:-1]).T @ value if word[:-1] else value


def _applied_at(application: Term, point: Term) -> Term:
    return application.with_args(application.args[0], point, *application.args[2:])
