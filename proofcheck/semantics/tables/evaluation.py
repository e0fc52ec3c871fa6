"""Exact evaluation at an instance whose functions and sets are tables.

A table settles a term only where its rows and its class do. Anything else has no value, so a statement that depends on
it is neither true nor false. In particular a class is never denied.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from itertools import product
from math import prod
from typing import TypeVar

import numpy as np
from flint import fmpq

from proofcheck.core.meaning.functions import argument_shapes, value_at
from proofcheck.core.signature import shape, sort_of
from proofcheck.core.symbols import has_model
from proofcheck.core.terms import Term
from proofcheck.numbers.certified import Certified, is_exact
from proofcheck.numbers.system import System, Unable, objects
from proofcheck.numbers.values import TRUE, UNABLE, Array, Value
from proofcheck.ops.sizes import Sizes
from proofcheck.semantics.evaluator import Cause, Evaluator
from proofcheck.semantics.tables.interpolation import FunctionTable, MapTable, SetTable, Table, Vector, moved
from proofcheck.semantics.tables.statements import Objective, as_objective, bound_everywhere, is_unknown, table_name

Kind = TypeVar("Kind", FunctionTable, MapTable, SetTable)
_NOT_SETTLED = "more than a table of the function says"


class TableEvaluator(Evaluator):
    """For one instance."""

    def __init__(self, system: Certified, sizes: Sizes, values: Mapping[str, Array], tables: Mapping[str, Table]):
        super().__init__(system, sizes, values)
        self.tables = tables

    def restarted(self, system: System, values: Mapping[str, Array]) -> Evaluator:
        raise Unable(_NOT_SETTLED)

    def compute(self, term: Term) -> Value:
        if not _needs_a_table(term):
            return super().compute(term)
        try:
            if sort_of(term) != "statement":
                return Value(objects(list(self._entries(term)), *map(self.size, shape(term)))[None])
            if self._is_shown(term):
                return Value(np.array([TRUE]))
            raise Unable(_NOT_SETTLED)
        except Unable as error:
            return Value(None, np.array([UNABLE]), cause=Cause(term, str(error), self.sizes))

    def _vector(self, term: Term) -> Vector:
        value = self(term)
        if value.state is not None or len(value.data) != 1 or not is_exact(value.data):
            raise Unable("a rational point")
        return tuple(value.data.ravel().tolist())

    def _number(self, term: Term) -> fmpq:
        return self._vector(term)[0]

    def _table(self, unknown: Term, kind: type[Kind]) -> Kind:
        """It has been checked, and it has the shapes of its symbol."""
        table = self.tables.get(table_name(unknown, self.sizes)) if is_unknown(unknown) else None
        if not isinstance(table, kind):
            raise Unable(_NOT_SETTLED)
        shapes = [shape(unknown), *argument_shapes(unknown)] if unknown.op != "set" else [unknown.args]
        if [prod(map(self.size, sides)) for sides in shapes] not in _lengths(table) or not table.exists:
            raise Unable("a table that meets its interpolation conditions")
        return table

    # Values.

    def _entries(self, term: Term) -> Vector:
        found = None
        if term.op == "call" and len(term.args) == 2:
            found = self._called(term.args[0], self._vector(term.args[1]))
        elif term.op == "project":
            found = self._table(term.args[0], SetTable).projection(self._vector(term.args[1]))
        elif term.op == "prox":
            found = self._proximal_point(*term.args)
        if found is None:
            raise Unable(_NOT_SETTLED)
        return found

    def _called(self, function: Term, point: Vector) -> Vector | None:
        if function.op == "gradient_of":
            table = self._table(function.args[0], FunctionTable)
            return next((row.slope for row in table.at(point) if table.high is not None), None)
        if self._is_map(function):
            return next((image for listed, image in self._table(function, MapTable).rows if listed == point), None)
        return next(((row.value,) for row in self._table(function, FunctionTable).at(point)), None)

    def _is_map(self, function: Term) -> bool:
        return is_unknown(function) and isinstance(self.tables.get(table_name(function, self.sizes)), MapTable)

    def _proximal_point(self, function: Term, x: Term, step: Term) -> Vector | None:
        """The point from which a step along a subgradient leads to x."""
        objective, start, length = self._convex(function), self._vector(x), self._number(step)
        if objective.gradients or not objective.unknowns or length <= 0:
            return None
        self._require_defined(function)
        for point, _, _ in self._table(objective.unknowns[0][1], FunctionTable).rows:
            if any(moved(point, length, slope) == start for slope in self._subgradients(objective, point, [])):
                return point
        return None

    # Convex sums.

    def _convex(self, function: Term) -> Objective:
        objective = as_objective(function)
        if objective is None or any(self._number(weight) < 0 for weight in objective.weights):
            raise Unable(_NOT_SETTLED)
        if not all(self._table(unknown, FunctionTable).is_convex for _, unknown in objective.unknowns):
            raise Unable(_NOT_SETTLED)
        return objective

    def _require_defined(self, function: Term) -> None:
        """An objective that has a value at one point has one everywhere."""
        if function.op == "function_of":
            x, body = function.args[0].args
            point = self._table(self._convex(function).unknowns[0][1], FunctionTable).rows[0].point
            if self.binding({x.data: objects(list(point), *map(self.size, shape(x)))[None]})(body).state is not None:
                raise Unable(_NOT_SETTLED)

    def _subgradients(self, objective: Objective, point: Vector, gradients: list[Term]) -> Iterator[Vector]:
        """Those that the rows at the point add up to, with the gradients of the parts that are written out."""
        options = [[(fmpq(1), self._vector(gradient))] for gradient in gradients]
        for weight, unknown in objective.unknowns:
            options.append([(self._number(weight), row.slope) for row in self._table(unknown, FunctionTable).at(point)])
        for choice in product(*options):
            total: Vector = tuple(fmpq(0) for _ in point)
            for factor, slope in choice:
                total = moved(total, factor, slope)
            yield total

    def _subgradients_at(self, function: Term, x: Term) -> Iterator[Vector]:
        objective = self._convex(function)
        if self(value_at(function, x)).state is not None:
            raise Unable(_NOT_SETTLED)
        return self._subgradients(objective, self._vector(x), objective.gradients_at(x))

    # Statements.

    def _is_shown(self, statement: Term) -> bool:
        op, args = statement.op, statement.args
        if op == "contains":
            return self._vector(args[1]) in self._table(args[0], SetTable).points
        if op == "subgradient":
            return self._vector(args[0]) in self._subgradients_at(args[1], args[2])
        if op == "minimizer" and is_unknown(args[1]):
            return self._stays_above(args[1], self._number(value_at(args[1], args[0])))
        if op == "minimizer":
            return any(not any(slope) for slope in self._subgradients_at(args[1], args[0]))
        if op == "minimizer_over":
            hull, point = self._table(args[2], SetTable), self._vector(args[0])
            descents = (tuple(-entry for entry in slope) for slope in self._subgradients_at(args[1], args[0]))
            return any(hull.is_normal(descent, point) for descent in descents)
        if op == "for_all" and (found := bound_everywhere(statement)):
            if found.is_floor:
                return self._stays_above(found.function, self._number(found.bound))
            table = self._table(found.function, FunctionTable)
            return table.high is not None and _is_at_most(table.steepest, self._number(found.bound))
        return self._has_class(op, *args)

    def _stays_above(self, function: Term, bound: fmpq) -> bool:
        return _is_at_most(bound, self._table(function, FunctionTable).floor())

    def _has_class(self, name: str, function: Term, *constants: Term) -> bool:
        if name == "lipschitz" and self._is_map(function):
            return _is_at_most(self._table(function, MapTable).steepest, self._number(constants[0]))
        table = self._table(function, FunctionTable)
        match name:
            case "convex":
                return table.is_convex
            case "concave":
                return _is_at_most(table.high, fmpq(0))
            case "differentiable":
                return table.high is not None
            case "strongly_convex":
                return bool(0 <= self._number(constants[0]) <= table.low)
            case "smooth":
                return _is_at_most(table.smoothness, self._number(constants[0]))
            case "lipschitz":
                return _is_at_most(table.steepest, self._number(constants[0]))
        return False


def _needs_a_table(term: Term) -> bool:
    """Whether it takes a function or a set, or ranges over all the matrices that one might be applied to."""
    for arg in term.args:
        if arg.op == "bind":
            if arg.args[0].op != "index" and any(map(has_model, arg.free)):
                return True
        elif sort_of(arg) in ("function", "set"):
            return True
    return False


def _lengths(table: Table) -> list[list[int]]:
    """What the first row says of the sizes of a value and of an argument. A function's slope must fit its point."""
    if isinstance(table, SetTable):
        return [[len(point)] for point in table.points[:1]]
    if isinstance(table, MapTable):
        return [[len(image), len(point)] for point, image in table.rows[:1]]
    return [[1, len(point)] for point, _, slope in table.rows[:1] if len(slope) == len(point)]


def _is_at_most(low: fmpq | None, high: fmpq | None) -> bool:
    return low is not None and high is not None and bool(low <= high)
