"""Choosing the parameters and horizons at which to solve a goal's semidefinite program."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from math import inf, log, prod

import numpy as np
from flint import fmpq

from proofcheck.budgets.search import Gram
from proofcheck.core.signature import is_scalar, shape
from proofcheck.core.symbols import has_matrices, has_members, has_model, member
from proofcheck.core.terms import ONE, Term
from proofcheck.numbers.certified import certified
from proofcheck.numbers.floats import FLOATS
from proofcheck.numbers.meter import METER, within
from proofcheck.numbers.values import Array
from proofcheck.search.gram.problem import Problem, Solution
from proofcheck.search.gram.program import Program
from proofcheck.search.gram.rounding import Rounder
from proofcheck.search.gram.unrolling import NoInstance, NotLinear, Unroller
from proofcheck.search.hypotheses.plans import Plan, Planner
from proofcheck.search.margins.trends import expected_crossing
from proofcheck.search.sampling.batches import Batch
from proofcheck.search.sampling.proposals import Proposer
from proofcheck.semantics.evaluator import Evaluator, names_in
from proofcheck.semantics.goal import about_sizes
from proofcheck.semantics.instance import Instance, by_sizes, slots

_PARAMETER_VALUES = (1, 1, 1, 1, 1 / 2, 1 / 2, 2, 2, 1 / 4, 4, 3 / 2, 3 / 4, 15 / 8, 1 / 8, 10, 1 / 64, 64, -1, -1 / 2)
_PARAMETER_FACTORS = (1 / 2, 2, 3 / 4, 5 / 4, 7 / 8, 9 / 8, 1 / 8, 8)
_SHORT_HORIZONS = (2, 1, 3, 4)
_LONG_HORIZONS = (4, 9, 16, 25, 36, 64, 144, 256, 576, 1024)
"""Squares, so that a step size of 1 / sqrt(T) is rational."""
_DIGITS = 20
"""To which an irrational coefficient is known."""


@dataclass(frozen=True)
class Setting:
    """What must be chosen before the goal is linear, in a form that suits every horizon."""

    parameters: dict[str, float]
    """By symbol. A sequence of parameters is constant."""
    seed: int
    """For the plan that makes the parameters meet their hypotheses, and for the choices among alternatives."""
    takes_last: bool
    """Whether each choice is instead the last alternative, and each free index at its end."""


@dataclass
class Unrolled:
    parameters: Instance
    unroller: Unroller


class Rehearsal(Unroller):
    """Unrolling with no values for the parameters, only to see what is linear."""

    def number(self, term: Term, at: Evaluator) -> fmpq:
        self.sizes_used |= names_in(term)
        return fmpq(1)

    def is_true(self, statement: Term, at: Evaluator) -> bool:
        return super().is_true(statement, at) if about_sizes(statement) else True

    def require_known(self, statement: Term, truth: bool, at: Evaluator) -> None:
        pass

    def finish(self) -> None:
        pass


@dataclass(frozen=True)
class Roles:
    unknowns: frozenset[str]
    parameters: list[Term]
    has_linear_conclusion: bool
    dimensions: list[str]
    """The sizes that only say how long the vectors are."""


class GramSearch:
    """Each public method yields screened batches, and none at all for a goal that is not of this kind."""

    _unroller: type[Unroller] = Unroller
    _rehearsal: type[Rehearsal] = Rehearsal

    def __init__(self, proposer: Proposer, effort: int) -> None:
        self.proposer, self.effort = proposer, effort
        self.goal, self.space, self.rng = proposer.goal, proposer.space, proposer.rng
        self._symbols = [symbol for symbol in self.goal.symbols if has_matrices(symbol) or has_model(symbol)]

    # Which symbols are unknown.

    @cached_property
    def _roles(self) -> Roles | None:
        if all(map(about_sizes, self.goal.hypotheses)) and not any(map(has_model, self._symbols)):
            return None
        sizes = self.space.near(self.space.between(3, 3))
        if sizes is None:
            return None
        return self._linear_roles(sizes, with_conclusion=True) or self._linear_roles(sizes, with_conclusion=False)

    @property
    def covers_goal(self) -> bool:
        """Whether its programs range over all instances, at each choice of parameters and horizon."""
        return self._roles is not None and self._roles.has_linear_conclusion

    def _linear_roles(self, sizes: dict[str, int], with_conclusion: bool) -> Roles | None:
        """All symbols start as unknowns. Those that keep a term from being linear become parameters."""
        unknowns = frozenset(symbol.data for symbol in self._symbols)
        while True:
            rehearsal = self._rehearsal(unknowns, Evaluator(FLOATS, sizes, {}), lambda count: count - 1)
            try:
                self._unroll(rehearsal, with_conclusion)
                culprits = rehearsal.by_entry & rehearsal.whole.keys()
            except NotLinear as error:
                culprits = set(unknowns & names_in(error.term) or unknowns)
            except NoInstance:
                return None
            if not culprits:
                break
            unknowns -= culprits
            if not all(_can_be_parameter(symbol) for symbol in self._symbols if symbol.data in culprits):
                return None
        if not self._is_worthwhile(rehearsal.problem):
            return None
        sides = {name for vector in rehearsal.whole.values() for side in shape(vector) for name in names_in(side)}
        dimensions = [name for name in self.space.dims if name in sides - rehearsal.sizes_used]
        parameters = [symbol for symbol in self._symbols if symbol.data not in unknowns]
        return Roles(unknowns, parameters, rehearsal.bound is not None, dimensions)

    def _is_worthwhile(self, problem: Problem) -> bool:
        return len(problem.constraints) + len(problem.vector_equations) >= Gram.FEWEST_CONSTRAINTS

    def _unroll(self, unroller: Unroller, with_conclusion: bool) -> None:
        for hypothesis in self.goal.hypotheses:
            unroller.assume(hypothesis)
        if with_conclusion:
            unroller.deny(self.goal.conclusion)
        unroller.finish()

    # From a setting to a problem, and from its solution to an instance.

    def _settings(self, roles: Roles) -> Iterator[Setting]:
        """First with every parameter 1, which is where step sizes tend to have their bounds."""
        names = [symbol.data for symbol in roles.parameters]
        yield Setting(dict.fromkeys(names, 1), 0, takes_last=True)
        while True:
            values = dict(zip(names, self.rng.choice(_PARAMETER_VALUES, len(names)), strict=True))
            yield Setting(values, int(self.rng.integers(2**32)), takes_last=self.rng.random() < 0.5)

    def _unrolled(self, roles: Roles, setting: Setting, horizon: int) -> Unrolled | None:
        chosen = dict.fromkeys(roles.dimensions, 2)
        if setting.takes_last:
            chosen |= dict.fromkeys(self.space.indices, 2**30)
        sizes = self.space.near(self.space.between(horizon, horizon), chosen)
        if sizes is None:
            return None
        for planned in (False, True) if roles.parameters else (False,):
            rng = np.random.default_rng(setting.seed)
            parameters = self._parameters(roles, setting, sizes, rng if planned else None)
            with certified(_DIGITS) as system:
                evaluate = Evaluator(system, sizes, {slot: value[None] for slot, value in parameters.values.items()})
                choose = (lambda count: count - 1) if setting.takes_last else (lambda count: int(rng.integers(count)))  # noqa: B023
                unroller = self._unroller(roles.unknowns, evaluate, choose)
                try:
                    self._unroll(unroller, roles.has_linear_conclusion)
                except (NoInstance, NotLinear):
                    continue
            return Unrolled(parameters, unroller)
        return None

    def _parameters(
        self, roles: Roles, setting: Setting, sizes: dict[str, int], rng: np.random.Generator | None
    ) -> Instance:
        """As in the setting; with a random generator, after a plan for the hypotheses about them alone."""
        raws = {
            slot: np.full((1, *sides), float(setting.parameters[symbol.data]))
            for symbol in roles.parameters
            for slot, sides in slots([symbol], sizes).items()
        }
        names, plan = list(raws), Plan()
        if rng is not None:
            needs = [*self.proposer.needs, *self.proposer.domain]
            known = [need for need in needs if roles.unknowns.isdisjoint(names_in(need))]
            plan = Planner(set(raws), rng)(self.proposer.grounded(known, sizes))
            raws |= {name: np.ones((1, *sides)) for name, sides in plan.extras.items()}
        return Batch(sizes, names, 1, raws, plan).instances([0])[0]

    def _sizes_for(self, roles: Roles, unrolled: Unrolled, dimension: int) -> dict[str, int] | None:
        chosen = unrolled.parameters.sizes | dict.fromkeys(roles.dimensions, max(dimension, 1))
        sizes = self.space.near(self.space.between(1, 1), chosen)
        others = [name for name in chosen if name not in roles.dimensions]
        return sizes if sizes is not None and all(sizes.get(name) == chosen[name] for name in others) else None

    def _room(self, roles: Roles, unrolled: Unrolled) -> float:
        """How many coordinates the vectors can have."""
        fixed = [
            prod(unrolled.unroller.outermost.size(side) for side in shape(vector))
            for vector in unrolled.unroller.whole.values()
            if all(names_in(side).isdisjoint(roles.dimensions) for side in shape(vector))
            and all(names_in(side) <= unrolled.parameters.sizes.keys() for side in shape(vector))
        ]
        return min(fixed, default=inf)

    def _instance(self, roles: Roles, unrolled: Unrolled, solution: Solution) -> Instance | None:
        """What the problem does not mention is zero."""
        sizes = self._sizes_for(roles, unrolled, solution.dimension)
        if sizes is None:
            return None
        values = {slot: np.full(sides, fmpq(0)) for slot, sides in slots(self.goal.symbols, sizes).items()}
        places = [unrolled.unroller.places[name] for name in solution.scalars]
        fits = all(slot in values and values[slot].size >= solution.dimension for slot in solution.vectors) and all(
            p.slot in values and 0 <= p.row < len(values[p.slot]) and 0 <= p.column < values[p.slot].shape[1]
            for p in places
        )
        if not fits:
            return None
        for slot, coordinates in solution.vectors.items():
            values[slot].flat[: len(coordinates)] = coordinates
        for place, value in zip(places, solution.scalars.values(), strict=True):
            values[place.slot][place.row, place.column] = value
        known: dict[str, Array] = unrolled.parameters.values
        return Instance(sizes, values | {slot: a for slot, a in known.items() if a.shape == values[slot].shape})

    def _batches(self, instances: list[Instance]) -> Iterator[Batch]:
        return (Batch.of(alike).screened(self.goal) for alike in by_sizes(instances))

    # The two searches.

    def instances(self) -> Iterator[Batch]:
        """Instances in general position that meet the hypotheses."""
        if (roles := self._roles) is None:
            return
        found = 0
        attempts = zip(range(Gram.SETTINGS * self.effort), self._settings(roles), strict=False)
        for attempt, setting in within(Gram.WORK_FOR_INSTANCES * self.effort, attempts):
            unrolled = self._unrolled(roles, setting, _SHORT_HORIZONS[attempt % len(_SHORT_HORIZONS)])
            if unrolled is None:
                continue
            program = Program(unrolled.unroller.problem)
            if program.price > Gram.DEAREST_PROGRAM * self.effort:
                return
            instances = self._typical(roles, unrolled, program)
            yield from self._batches(instances)
            found += len(instances)
            if found >= Gram.INSTANCES * self.effort:
                return

    def _typical(self, roles: Roles, unrolled: Unrolled, program: Program) -> list[Instance]:
        points = program.typical(unrolled.unroller.bound, Gram.INSTANCES_PER_PROGRAM, self.rng)
        rounded, room = Rounder(program.problem, program.constraints), self._room(roles, unrolled)
        solutions = filter(None, (rounded(point, room, Gram.DIGITS_OF_INSTANCES) for point in points))
        return list(filter(None, (self._instance(roles, unrolled, solution) for solution in solutions)))

    def counterexamples(self) -> Iterator[Batch]:
        """At short horizons, then with the parameters tuned, then at longer horizons while the bound tightens."""
        if (roles := self._roles) is None or not roles.has_linear_conclusion:
            return
        ratios: list[tuple[float, Setting]] = []
        seen: list[tuple[object, ...]] = []
        settings = self._settings(roles)
        for attempt in within(Gram.WORK_AT_SHORT_HORIZONS * self.effort, range(Gram.SETTINGS * self.effort)):
            is_tuning = attempt >= Gram.SETTINGS * self.effort // 2 and ratios and roles.parameters
            setting = self._nudged(max(ratios, key=lambda pair: pair[0])[1]) if is_tuning else next(settings)
            # Ratios are compared at one horizon. The shorter ones are for claims that fail only there.
            for horizon in (_SHORT_HORIZONS[attempt % 3], _SHORT_HORIZONS[-1]):
                unrolled = self._unrolled(roles, setting, horizon)
                if unrolled is None or (key := _identity(unrolled.unroller)) in seen:
                    continue
                seen.append(key)
                program = Program(unrolled.unroller.problem)
                if program.price > Gram.DEAREST_PROGRAM * self.effort:
                    return
                yield from self._violations(roles, unrolled)
                if horizon == _SHORT_HORIZONS[-1]:
                    ratios.append((self._ratio(unrolled), setting))
            # Parameters that only set the scale, as a smoothness constant does, leave the ratio as it is.
            if len(ratios) == Gram.SETTINGS_ALIKE and ratios[0][0] and len(_distinct(ratios)) == 1:
                break
        if any(name not in roles.dimensions for name in self.space.dims):
            ranked = sorted(_distinct(ratios), key=lambda pair: -pair[0])
            # The tightest setting may be one at which the bound is attained at every horizon, so the plainest and
            # some others are followed too.
            followed = [*ranked[:1], *ratios[:1], *ranked[len(ranked) // 3 :][:1], *ranked[2 * len(ranked) // 3 :][:1]]
            limit = METER.work + Gram.WORK_AT_LONG_HORIZONS * self.effort
            for ratio, setting in _distinct(followed):
                yield from self._longer_horizons(roles, setting, ratio, limit)

    def _nudged(self, setting: Setting) -> Setting:
        name = list(setting.parameters)[self.rng.integers(len(setting.parameters))]
        changed = setting.parameters | {name: setting.parameters[name] * self.rng.choice(_PARAMETER_FACTORS)}
        return replace(setting, parameters=changed)

    def _longer_horizons(self, roles: Roles, setting: Setting, ratio: float, limit: int) -> Iterator[Batch]:
        horizons, ratios = [_LONG_HORIZONS[0]], [ratio]
        for horizon in _LONG_HORIZONS[1:]:
            unrolled = self._unrolled(roles, setting, horizon) if METER.work < limit else None
            if unrolled is None:
                return
            price = self._refuting_program(unrolled).price
            if price > Gram.DEAREST_PROGRAM * self.effort:
                return
            horizons, ratios = [*horizons, horizon], [*ratios, self._ratio(unrolled)]
            if not 0 < ratios[-1] < 1 + Gram.TIED_RATIO:
                yield from self._violations(roles, unrolled)
            if price > Gram.CHEAP_PROGRAM * self.effort:
                gaps = [-log(ratio) if ratio > 0 else inf for ratio in ratios]
                if expected_crossing(horizons, gaps) > Gram.HORIZON_FORESEEN * horizon:
                    return

    @staticmethod
    def _refuting_program(unrolled: Unrolled) -> Program:
        problem = unrolled.unroller.problem
        return Program(replace(problem, constraints=[*problem.constraints, *unrolled.unroller.refuting]))

    def _ratio(self, unrolled: Unrolled) -> float:
        """How near the bound comes to failing, which it does above 1; 0 if its sides have no such ratio."""
        bound = unrolled.unroller.bound
        return (bound and self._refuting_program(unrolled).worst_ratio(bound)) or 0.0

    def _violations(self, roles: Roles, unrolled: Unrolled) -> Iterator[Batch]:
        return self._batches(list(islice(self._violating(roles, unrolled), 1)))

    def _violating(self, roles: Roles, unrolled: Unrolled) -> Iterator[Instance]:
        bound, program = unrolled.unroller.bound, self._refuting_program(unrolled)
        for point in program.violating(bound) if bound else ():
            assert bound is not None
            rounded = Rounder(program.problem, [bound.violation(), *program.constraints])
            solution = rounded(point, self._room(roles, unrolled))
            if solution and (instance := self._instance(roles, unrolled, solution)):
                yield instance


def _can_be_parameter(symbol: Term) -> bool:
    """Scalars and sequences of them, which may be written as a vector."""
    if has_model(symbol):
        return False
    return shape(symbol)[1] is ONE if not has_members(symbol) else is_scalar(member(symbol, 1))


def _distinct(ratios: list[tuple[float, Setting]]) -> list[tuple[float, Setting]]:
    """The first setting with each ratio."""
    found: dict[float, tuple[float, Setting]] = {}
    for ratio, setting in ratios:
        found.setdefault(round(ratio, 5), (ratio, setting))
    return list(found.values())


def _identity(unroller: Unroller) -> tuple[object, ...]:
    return unroller.problem, unroller.bound, unroller.refuting
