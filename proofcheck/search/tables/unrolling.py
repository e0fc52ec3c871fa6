"""A goal about unknown functions and sets, as a problem that is linear in their values and in inner products."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from dataclasses import replace
from itertools import combinations
from typing import TypeVar

from flint import fmpq

from proofcheck.core.meaning.functions import argument_shapes, value_at
from proofcheck.core.meaning.logic import ge
from proofcheck.core.signature import is_scalar
from proofcheck.core.terms import ONE, Term, subterms
from proofcheck.numbers.meter import METER
from proofcheck.search.gram.problem import Combination, Constraint, Problem, combined, difference, unknown
from proofcheck.search.gram.unrolling import NoInstance, NotLinear, Unroller
from proofcheck.search.tables.gauge import free_constants, free_origin
from proofcheck.search.tables.interpolants import Interpolant, OpenFunction, OpenMap, OpenRow, OpenSet
from proofcheck.semantics.evaluator import Evaluator
from proofcheck.semantics.tables.statements import Objective, as_objective, bound_everywhere, is_unknown, table_name

Open = TypeVar("Open", OpenFunction, OpenMap, OpenSet)
_CLASSES = frozenset({"convex", "concave", "strongly_convex", "smooth", "lipschitz", "differentiable"})
_AT_A_POINT = frozenset({"subgradient", "minimizer", "minimizer_over", "contains"})


class TableUnroller(Unroller):
    def __init__(self, unknowns: frozenset[str], evaluate: Evaluator, choose: Callable[[int], int]) -> None:
        super().__init__(unknowns, evaluate, choose)
        self.interpolants: dict[str, Interpolant] = {}
        self.own_vectors: list[str] = []
        """The vectors that stand for no symbol: slopes, images, normals and hidden minimisers."""
        self._calls: dict[Hashable, OpenRow] = {}
        self._solved_points: dict[Hashable, Combination] = {}
        self._centres: list[Combination] = []
        """The minimisers, which are the best places for the origin."""

    def _new_vector(self) -> Combination:
        self.own_vectors.append(f"\0vector {len(self.own_vectors)}")
        return unknown(self.own_vectors[-1])

    def _new_scalar(self) -> Combination:
        self.problem.scalars.append(f"\0value {len(self.problem.scalars)}")
        return unknown(self.problem.scalars[-1])

    def _open(self, symbol: Term, kind: type[Open], at: Evaluator) -> Open:
        """For a function of one vector or matrix, or a set of those. Products of scalars would not be linear."""
        if not is_unknown(symbol):
            raise NotLinear(symbol)
        shapes = [symbol.args] if symbol.op == "set" else argument_shapes(symbol)
        if len(shapes) != 1 or shapes[0] == (ONE, ONE):
            raise NotLinear(symbol)
        if symbol.op == "nth_function":
            self._size(symbol.args[1], at)
        found = self.interpolants.setdefault(table_name(symbol, at.sizes), kind())
        if not isinstance(found, kind) or (kind is OpenFunction and not is_scalar(symbol)):
            raise NotLinear(symbol)
        return found

    def _parameter(self, term: Term, at: Evaluator) -> fmpq:
        if not self._is_known(term):
            raise NotLinear(term)
        return self.number(term, at)

    def _new_row(self, function: OpenFunction, point: Combination) -> OpenRow:
        function.rows.append(OpenRow(point, self._new_vector(), self._new_scalar()))
        return function.rows[-1]

    # Values.

    def _written_out(self, term: Term, at: Evaluator) -> Combination:
        if term.op == "call":
            return self._called(term.args[0], term.args[1], at)
        if term.op not in ("project", "prox"):
            return super()._written_out(term, at)
        start = self._form(term.args[1], at)
        step = self._parameter(term.args[2], at) if term.op == "prox" else None
        indices = [at.sizes[symbol.data] for symbol in term.args[0].free if symbol.op == "index"]
        key = term.args[0], *indices, frozenset(start.items()), step
        if key not in self._solved_points:
            if step is None:
                self._solved_points[key] = self._projected(term.args[0], start, at)
            else:
                self._solved_points[key] = self._proximal_point(term.args[0], start, step, at)
        return self._solved_points[key]

    def _called(self, function: Term, argument: Term, at: Evaluator) -> Combination:
        is_gradient = function.op == "gradient_of"
        symbol = function.args[0] if is_gradient else function
        interpolant = self._open(symbol, OpenFunction, at) if is_scalar(symbol) else self._open(function, OpenMap, at)
        point = self._form(argument, at)
        key = table_name(symbol, at.sizes), frozenset(point.items())
        if key not in self._calls:
            if isinstance(interpolant, OpenMap):
                interpolant.rows.append(OpenRow(point, self._new_vector()))
            else:
                self._new_row(interpolant, point).has_spare_slope = True
            self._calls[key] = interpolant.rows[-1]
        if is_gradient and isinstance(interpolant, OpenFunction):
            interpolant.is_differentiable = True
        return self._calls[key].value if is_scalar(function) else self._calls[key].vector

    def _projected(self, convex_set: Term, start: Combination, at: Evaluator) -> Combination:
        normal = self._new_vector()
        self._open(convex_set, OpenSet, at).rows.append(OpenRow(difference(start, normal), normal))
        return difference(start, normal)

    def _proximal_point(self, function: Term, start: Combination, step: fmpq, at: Evaluator) -> Combination:
        objective, slope = self._convex(function, at), self._new_vector()
        if objective.gradients or not objective.unknowns:
            raise NotLinear(function)
        if step <= 0:
            raise NoInstance
        point = combined([(1, start), (-step, slope)])
        self.problem.vector_equations.append(difference(self._some_subgradient(objective, point, [], at), slope))
        return point

    # Convex sums.

    def _convex(self, function: Term, at: Evaluator) -> Objective:
        objective = as_objective(function)
        if objective is None:
            raise NotLinear(function)
        for weight in objective.weights:
            if not self._is_known(weight):
                raise NotLinear(weight)
            self.require_known(ge(weight, 0), True, at)
        for _, part in objective.unknowns:
            self._open(part, OpenFunction, at).is_taken_convex = True
        return objective

    def _some_subgradient(
        self, objective: Objective, point: Combination, gradients: list[Term], at: Evaluator
    ) -> Combination:
        parts = [(fmpq(1), self._form(gradient, at)) for gradient in gradients]
        for weight, part in objective.unknowns:
            parts.append((self.number(weight, at), self._new_row(self._open(part, OpenFunction, at), point).vector))
        return combined(parts)

    def _subgradient_at(self, function: Term, x: Term, at: Evaluator) -> Combination:
        objective = self._convex(function, at)
        # The certifier asks for the value too, which may call other functions.
        for part in subterms(value_at(function, x)):
            if part.op == "call" and part.free <= function.free | x.free:
                self._form(part, at)
        return self._some_subgradient(objective, self._form(x, at), objective.gradients_at(x), at)

    # Statements.

    def _require(self, statement: Term, truth: bool, at: Evaluator) -> None:
        everywhere = bound_everywhere(statement) if statement.op == "for_all" else None
        if statement.op not in _CLASSES | _AT_A_POINT and everywhere is None:
            super()._require(statement, truth, at)
        elif not truth:
            raise NotLinear(statement)
        elif everywhere is None:
            (self._assume_class if statement.op in _CLASSES else self._assume_at_a_point)(statement, at)
        elif everywhere.is_floor:
            self._assume_floor(everywhere.function, everywhere.bound, at)
        else:
            function = self._open(everywhere.function, OpenFunction, at)
            function.narrow(steepest=self._parameter(everywhere.bound, at))
            function.is_differentiable = True

    def _assume_class(self, statement: Term, at: Evaluator) -> None:
        symbol, *written = statement.args
        constant = self._parameter(written[0], at) if written else fmpq(0)
        if constant < 0:
            raise NoInstance
        if statement.op == "lipschitz" and not is_scalar(symbol):
            mapping = self._open(symbol, OpenMap, at)
            mapping.steepest = constant if mapping.steepest is None else min(constant, mapping.steepest)
            return
        function = self._open(symbol, OpenFunction, at)
        match statement.op:
            case "convex" | "strongly_convex":
                function.narrow(least=constant)
            case "concave":
                function.narrow(greatest=constant)
            case "smooth":
                function.narrow(least=-constant, greatest=constant)
            case "lipschitz":
                function.narrow(steepest=constant)
            case _:
                function.is_differentiable = True

    def _assume_at_a_point(self, statement: Term, at: Evaluator) -> None:
        op, args = statement.op, statement.args
        if op == "contains":
            self._open(args[0], OpenSet, at).rows.append(OpenRow(self._form(args[1], at), {}))
        elif op == "subgradient":
            slope = self._subgradient_at(args[1], args[2], at)
            self.problem.vector_equations.append(difference(slope, self._form(args[0], at)))
        elif op == "minimizer" and is_unknown(args[1]):
            self._minimum(args[1], self._form(args[0], at), at)
        else:
            slope, point = self._subgradient_at(args[1], args[0], at), self._form(args[0], at)
            self._centres.append(point)
            if op == "minimizer":
                self.problem.vector_equations.append(slope)
            else:
                self._open(args[2], OpenSet, at).rows.append(OpenRow(point, difference({}, slope)))

    def _minimum(self, symbol: Term, point: Combination, at: Evaluator) -> OpenRow:
        function = self._open(symbol, OpenFunction, at)
        function.minima.append(self._new_row(function, point))
        self.problem.vector_equations.append(function.minima[-1].vector)
        self._centres.append(point)
        return function.minima[-1]

    def _assume_floor(self, symbol: Term, floor: Term, at: Evaluator) -> None:
        """The function has a minimiser, which the claim need not name."""
        if floor.op == "call" and floor.args[0] is symbol:
            self._minimum(symbol, self._form(floor.args[1], at), at)
        else:
            lowest = self._minimum(symbol, self._new_vector(), at)
            self._found.append(Constraint(difference(lowest.value, self._form(floor, at)), ">="))

    # The conditions between the rows.

    def finish(self) -> None:
        # An equation is solved for the vector that comes last. So slopes stay free, and iterates follow from them.
        self.problem.vectors = [*self.own_vectors, *sorted(self.problem.vectors, key=_position)]
        while self._merge_rows():
            self.problem = replace(self.problem)
        for interpolant in self.interpolants.values():
            self.problem.vector_equations += interpolant.equations()
        problem = self.problem = replace(self.problem)
        solved = {row: _key(problem, row.point) for some in self.interpolants.values() for row in some.rows}
        for interpolant in self.interpolants.values():
            problem.constraints += interpolant.constraints(lambda one, other: solved[one] == solved[other])
        forms = [constraint.form for constraint in (*problem.constraints, *self.refuting)] + list(self.bound or ())
        METER.work += sum(map(len, forms)) // 4
        rows = [interpolant.rows for interpolant in self.interpolants.values()]
        points = [*self._centres, *[row.point for some in rows for row in some]]
        self.problem = replace(
            problem,
            vector_equations=[*problem.vector_equations, *free_origin(problem, forms, points)],
            constraints=[*problem.constraints, *free_constants(forms, [[row.value for row in some] for some in rows])],
        )

    def _merge_rows(self) -> bool:
        """Rows at one point would leave their conditions no slack. Whether any were merged, which may make more so."""
        merged = False
        for interpolant in self.interpolants.values():
            points = [(row, _key(self.problem, row.point)) for row in interpolant.rows]
            dropped: set[OpenRow] = set()
            for (kept, point), (row, other) in combinations(points, 2):
                may_share = interpolant.has_one_slope or kept.has_spare_slope or row.has_spare_slope
                if point == other and may_share and dropped.isdisjoint((kept, row)):
                    self.problem.vector_equations.append(difference(row.vector, kept.vector))
                    self.problem.constraints.append(Constraint(difference(row.value, kept.value), "=="))
                    kept.has_spare_slope &= row.has_spare_slope
                    dropped.add(row)
            interpolant.rows = [row for row in interpolant.rows if row not in dropped]
            merged |= bool(dropped)
        return merged


def _key(problem: Problem, vector: Combination) -> Hashable:
    return frozenset(combined((factor, problem.in_basis(name)) for (name,), factor in vector.items()).items())


def _position(slot: str) -> int:
    """In its sequence; a plain symbol comes before all members."""
    digits = slot.rpartition("[")[2].removesuffix("]")
    return int(digits) if slot.endswith("]") and digits.isdecimal() else -1
