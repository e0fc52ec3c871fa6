"""Choosing the parameters and horizons at which to ask for the worst case of a class."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property, partial
from itertools import count, islice
from math import ceil, isqrt, prod, sqrt

from flint import fmpq

from proofcheck.budgets.functions import Tables
from proofcheck.budgets.search import Gram
from proofcheck.core.meaning.functions import argument_shapes
from proofcheck.core.signature import is_scalar, shape
from proofcheck.core.symbols import depth_of, has_members, has_model
from proofcheck.core.terms import Term, names_in, subterms
from proofcheck.numbers.meter import METER, within
from proofcheck.ops.sizes import size_value
from proofcheck.search.gram.problem import CONSTANT, Combination, Problem, Solution, value_of
from proofcheck.search.gram.program import Program
from proofcheck.search.gram.search import GramSearch, Rehearsal, Roles, Setting, Unrolled
from proofcheck.search.gram.unrolling import NoInstance, Unroller
from proofcheck.search.tables.interpolants import Interpolant, OpenFunction, OpenMap, OpenRow, OpenSet, Values
from proofcheck.search.tables.trends import Trend
from proofcheck.search.tables.unrolling import TableUnroller
from proofcheck.semantics.instance import Instance
from proofcheck.semantics.tables.interpolation import Table, Vector, moved
from proofcheck.semantics.tables.statements import table_names

_VALUES = (1, 1 / 2, 1 / 4, 3 / 4, 1 / 8, 1 / 16, 7 / 8, 5 / 4, 3 / 2, 7 / 4, 15 / 8, 63 / 32, 2, 3, 4, 1 / 64, 16)
_SIGNED_VALUES = (*_VALUES, 0, -1 / 2)
_FACTORS = (1 / 2, 2, 3 / 4, 5 / 4, 7 / 8, 9 / 8, 1 / 8, 8)
_SHARE_AT_ONE = 0.85
"""Of the settings, those in which the constant of a class is 1. The other parameters are measured in it."""
_UNITS = (1 / 4, 1 / 2, 2, 4)
"""Its other values, for a claim that has the wrong power of it. Extreme ones would cost the solver digits."""
_SHORT_HORIZONS = (1, 2, 4)
_MIDDLE_HORIZONS = (9, 16)
"""Squares, so that a step size of 1 / sqrt(T) is rational."""
_PAST_THE_FORECAST = 1.1


class _Rehearsal(Rehearsal, TableUnroller):
    pass


class TableSearch(GramSearch):
    """Its instances have tables for their functions and sets, and are still to be certified."""

    _unroller, _rehearsal = TableUnroller, _Rehearsal

    @cached_property
    def trends(self) -> list[Trend]:
        """What the search has measured so far."""
        return []

    @cached_property
    def is_exhaustive(self) -> bool:
        """Whether its programs range over all of each class, and over no narrower one."""
        if (roles := self._roles) is None or not roles.has_linear_conclusion:
            return False
        settings = islice(self._settings(roles), Tables.DRAWS)
        unrolled = next(filter(None, (self._unrolled(roles, setting, 2) for setting in settings)), None)
        if unrolled is None or not isinstance(unrolled.unroller, TableUnroller):
            return False
        return not any(interpolant.is_narrowed for interpolant in unrolled.unroller.interpolants.values())

    def _is_worthwhile(self, problem: Problem) -> bool:
        return True

    def _unroll(self, unroller: Unroller, with_conclusion: bool) -> None:
        """A horizon that the claim fixes may be far beyond any program, and its conditions grow with the square."""
        lengths = [size_value(depth_of(s), unroller.outermost.sizes) for s in self._symbols if has_members(s)]
        if max(lengths, default=0) > Tables.LONGEST_UNROLLED * self.effort:
            raise NoInstance
        super()._unroll(unroller, with_conclusion)

    # Parameters.

    @cached_property
    def _parts(self) -> list[Term]:
        return list(subterms(self.goal.conclusion, *self.goal.hypotheses))

    @cached_property
    def _under_roots(self) -> set[str]:
        """These take squares for their values, so that the iterates are rational."""
        equations = [part for part in subterms(*self.goal.hypotheses) if part.op == "eq"]
        return names_in(*[part for part in subterms(*equations) if part.op == "sqrt"])

    @cached_property
    def _is_geometric(self) -> bool:
        exponents = [part.args[-1] for part in self._parts if part.op in ("power", "real_power", "any_power", "exp")]
        return not names_in(*exponents).isdisjoint(self.space.dims)

    def _power(self, name: str) -> int:
        return 2 if name in self._under_roots else 1

    def _settings(self, roles: Roles) -> Iterator[Setting]:
        names = [symbol.data for symbol in roles.parameters]
        units = names_in(*[part.args[1] for part in self._parts if part.op in ("smooth", "lipschitz")])
        yield Setting(dict.fromkeys(names, 1), 0, takes_last=True)
        for attempt in count():
            values = {name: self.rng.choice(_SIGNED_VALUES) ** self._power(name) for name in names}
            stays_at_one = self.rng.random() < _SHARE_AT_ONE and len(units) < len(names)
            for name in filter(units.__contains__, names):
                values[name] = 1 if stays_at_one else self.rng.choice(_UNITS) ** self._power(name)
            yield Setting(values, int(self.rng.integers(2**32)), takes_last=attempt % 3 != 0)

    def _nudged(self, setting: Setting) -> Setting:
        name = list(setting.parameters)[self.rng.integers(len(setting.parameters))]
        value = setting.parameters[name] * self.rng.choice(_FACTORS) ** self._power(name)
        return replace(setting, parameters=setting.parameters | {name: value})

    # From a solution to tables.

    def _instance(self, roles: Roles, unrolled: Unrolled, solution: Solution) -> Instance | None:
        unroller = unrolled.unroller
        assert isinstance(unroller, TableUnroller)
        of_symbols = Solution(
            {name: vector for name, vector in solution.vectors.items() if name not in unroller.own_vectors},
            {name: value for name, value in solution.scalars.items() if name in unroller.places},
        )
        instance = super()._instance(roles, unrolled, of_symbols)
        if instance is None:
            return None
        scalars = {CONSTANT: fmpq(1)} | {(name,): value for name, value in solution.scalars.items()}
        tables: dict[str, Table] = {}
        for symbol in filter(has_model, self.goal.symbols):
            sides = symbol.args if symbol.op == "set" else argument_shapes(symbol)[0]
            lengths = [prod(size_value(side, instance.sizes) for side in some) for some in (sides, shape(symbol))]
            if lengths[0] < solution.dimension:
                return None
            values = Values(partial(value_of, values=scalars), *[partial(_vector, solution, n) for n in lengths])
            for name in table_names(symbol, instance.sizes):
                interpolant = unroller.interpolants.get(name) or _unconstrained(symbol)
                interpolant.rows = interpolant.rows or [OpenRow({}, {})]
                tables[name] = interpolant.table(values)
        return replace(instance, tables=tables)

    # The searches.

    def witnesses(self) -> Iterator[Instance]:
        """In general position inside the hypotheses."""
        if (roles := self._roles) is None:
            return
        horizons = (2, 3) if self._under_roots.isdisjoint(self.space.dims) else (4, 1)
        settings = islice(self._settings(roles), Tables.DRAWS)
        for attempt, setting in within(Tables.WORK_FOR_WITNESSES, enumerate(settings)):
            unrolled = self._unrolled(roles, setting, horizons[attempt % 2])
            if unrolled is not None and (program := Program(unrolled.unroller.problem)).price <= Gram.DEAREST_PROGRAM:
                yield from self._typical(roles, unrolled, program)

    def violations(self, longest: int | None = None, first: tuple[Setting, ...] = ()) -> Iterator[Instance]:
        """At short horizons, then with the parameters tuned, and then where the bound is on course to fail."""
        if (roles := self._roles) is not None:
            for unrolled in self._suspects(roles, self._drawn_and_tuned(roles, first), longest):
                yield from self._violating(roles, unrolled)

    def outlook(self, longest: int, only: tuple[Setting, ...] | None = None) -> list[Trend]:
        """The same search for the ratios alone, at these settings or else at its own."""
        if (roles := self._roles) is not None:
            deque(self._suspects(roles, self._drawn_and_tuned(roles, ()) if only is None else only, longest), maxlen=0)
        return self.trends

    def _suspects(self, roles: Roles, settings: Iterable[Setting], longest: int | None) -> Iterator[Unrolled]:
        """The problems whose ratio leaves room for a violation."""
        if not roles.has_linear_conclusion:
            return
        yield from self._at_short_horizons(roles, settings)
        limit = METER.work + Tables.WORK_AT_LONG_HORIZONS * self.effort
        # Without a ratio nothing can be forecast, so the first such settings get the cheapest of the long horizons.
        promising = sorted(self.trends, key=lambda trend: (not trend.fails, trend.crossing, trend.worst > 0))
        for trend in promising[: Tables.FOLLOWED * self.effort] if self._has_horizon(roles) else ():
            while METER.work < limit and (horizon := self._next_horizon(trend, longest)) is not None:
                yield from self._measure(roles, trend, horizon)
                if max(trend.ratios) < horizon:
                    break

    def _at_short_horizons(self, roles: Roles, settings: Iterable[Setting]) -> Iterator[Unrolled]:
        seen: set[tuple[object, ...]] = set()
        alike = 0
        for setting in within(Tables.WORK_AT_SHORT_HORIZONS * self.effort, settings):
            if setting.parameters.keys() != {symbol.data for symbol in roles.parameters}:
                setting = replace(
                    setting, parameters={p.data: setting.parameters.get(p.data, 1) for p in roles.parameters}
                )
            if (key := (*setting.parameters.values(), setting.takes_last or setting.seed)) in seen:
                continue
            seen.add(key)
            trend = Trend(setting, self._is_geometric)
            for horizon in _SHORT_HORIZONS if self._has_horizon(roles) else _SHORT_HORIZONS[:1]:
                yield from self._measure(roles, trend, horizon)
            is_known = trend.worst > 0 and any(trend.outline == other.outline for other in self.trends)
            if trend.ratios and not is_known:
                self.trends.append(trend)
            alike += is_known
            if len(self.trends) == 1 and alike >= Tables.ALIKE * self.effort and len(roles.parameters) < 2:
                return

    def _drawn_and_tuned(self, roles: Roles, first: tuple[Setting, ...]) -> Iterator[Setting]:
        yield from first
        limit = METER.work + Tables.WORK_ON_DRAWS * self.effort
        for setting in islice(self._settings(roles), Tables.DRAWS * self.effort):
            if len(self.trends) >= Tables.SETTINGS * self.effort or METER.work > limit:
                break
            yield setting
        for _ in range(Tables.NUDGES * self.effort if roles.parameters and self.trends else 0):
            yield self._nudged(max(self.trends, key=_nearness).setting)

    def _has_horizon(self, roles: Roles) -> bool:
        return any(name not in roles.dimensions for name in self.space.dims)

    def _measure(self, roles: Roles, trend: Trend, horizon: int) -> Iterator[Unrolled]:
        """Adds to the trend, unless the hypotheses rule the setting out or its program is too dear."""
        unrolled = self._unrolled(roles, trend.setting, horizon)
        if unrolled is None or unrolled.unroller.bound is None:
            return
        sizes = unrolled.parameters.sizes
        length = max((sizes[name] for name in self.space.dims if name not in roles.dimensions), default=horizon)
        if length in trend.ratios:
            return
        program = self._refuting_program(unrolled)
        most = Tables.MOST_VECTORS * self.effort ** (1 / Tables.POWER_OF_THE_PRICE)
        if program.rank > most:
            return
        trend.reach = min(int(length * most / max(program.rank, 1)), Tables.LONGEST_HORIZON * self.effort)
        ratio = max(program.worst_ratio(unrolled.unroller.bound) or 0, 0)
        trend.ratios[length] = sqrt(ratio) if unrolled.unroller.compares_squares else ratio
        # The ratio says nothing of instances at which the larger side is negative or 0.
        if not 0 < ratio < 1 + Gram.TIED_RATIO or horizon == _SHORT_HORIZONS[0]:
            yield unrolled

    def _next_horizon(self, trend: Trend, longest: int | None) -> int | None:
        """With a longest horizon, any trend that may cross is followed that far, to make its forecast surer."""
        last = max(trend.ratios)
        if last < _MIDDLE_HORIZONS[0]:
            return _MIDDLE_HORIZONS[0]
        if longest is not None:
            return longest if last < longest <= trend.reach and (trend.fails or trend.may_cross) else None
        # The forecast grows surer as the horizon grows.
        if last >= trend.reach or trend.crossing > trend.reach * (1 + Tables.FORESIGHT / last):
            return None
        horizon = min(max(ceil(trend.crossing * _PAST_THE_FORECAST), last + last // 4), trend.reach)
        if last < _MIDDLE_HORIZONS[1] < horizon:
            return _MIDDLE_HORIZONS[1]
        return horizon if self._under_roots.isdisjoint(self.space.dims) else (isqrt(horizon - 1) + 1) ** 2


def _nearness(trend: Trend) -> float:
    """A bound that is attained may be so at many settings, and tuning would stay among them."""
    return 0 if abs(trend.worst - 1) < Tables.NOISE_OF_A_RATIO else trend.worst


def _vector(solution: Solution, length: int, combination: Combination) -> Vector:
    total: Vector = (fmpq(0),) * solution.dimension
    for (name,), factor in combination.items():
        total = moved(total, factor, tuple(solution.vectors[name]))
    return (*total, *[fmpq(0) for _ in range(length - len(total))])[:length]


def _unconstrained(symbol: Term) -> Interpolant:
    """For a function or set that the goal does not look at, at this horizon."""
    return OpenSet() if symbol.op == "set" else OpenFunction() if is_scalar(symbol) else OpenMap()
