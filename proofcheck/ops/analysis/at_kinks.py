"""The value of a derivative whose closed form is undefined at some instances, because an operation has a kink there."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
from flint import fmpq

from proofcheck.core.signature import shape
from proofcheck.core.symbols import has_matrices, var
from proofcheck.core.terms import ONE, Term, fresh, instantiate, rewrite, subterms
from proofcheck.numbers.certified import Certified, is_exact, midpoint
from proofcheck.numbers.forms import zeros
from proofcheck.numbers.jets.system import Jets
from proofcheck.numbers.system import System, Unable, entrywise, largest
from proofcheck.numbers.values import DOUBTFUL, MALFORMED, SOUND, UNABLE, UNDEFINED, Array, Value
from proofcheck.ops.analysis.differences import guessed_derivatives
from proofcheck.ops.analysis.differentiability import NotDifferentiable, derivative_at_origin, generic_direction
from proofcheck.ops.analysis.exact_instances import at_rows, batch_size, exactly, remembered
from proofcheck.ops.analysis.space import Space
from proofcheck.ops.registry import Evaluation

Layout = Callable[[Array], Array]
"""From derivatives by instance, row and column of the function, and row and column of the variable, to matrices."""


def as_gradient(derivatives: Array) -> Array:
    return derivatives[:, 0, 0]


def as_jacobian(derivatives: Array) -> Array:
    """`vec` stacks columns."""
    count, height, width, *variable = derivatives.shape
    return derivatives.transpose(0, 2, 1, 4, 3).reshape(count, height * width, variable[0] * variable[1])


def as_derivative(derivatives: Array) -> Array:
    return derivatives[:, :, :, 0, 0]


def _order(evaluate: Evaluation, term: Term) -> int:
    return evaluate.size(term.args[2]) if len(term.args) > 2 else 1


def _check_across_line(evaluate: Evaluation, binder: Term, order: int) -> None:
    """For `bind(h, F(X + h D))`: raises unless F is differentiable at X, among symmetric matrices if need be."""
    # New names avoid the bound symbols too, since they go under their binders.
    taken = [part for part in subterms(binder) if has_matrices(part)]
    step = fresh(binder.args[0], *taken)
    along_line = instantiate(binder, step)
    moves = [part for part in subterms(along_line) if part.op == "mul" and part.args[0] is step]
    if len(moves) > 1:
        raise Unable("the function behind a derivative along a line")
    if not moves or moves[0].args[1] is ONE:
        return
    change = fresh(var("Z", *shape(moves[0])), *taken)

    def moved_by(value: Term) -> Term:
        return rewrite(along_line, lambda part: value if part is moves[0] else part)

    space, function = Space(evaluate, [change]), moved_by(change)
    state = space.at(zeros(1, space.count) + generic_direction(space.count).tolist())(function).state
    if state is not None and state.max() == MALFORMED:
        function = moved_by((change + change.T) / 2)
    if order == 1 or space.expand(function, 1) is None:
        derivative_at_origin(space, function, order)


def _exact_derivative(evaluate: Evaluation, term: Term) -> Array | None:
    """None if there is none."""
    variable, function = term.args[1].args
    order = _order(evaluate, term)
    try:
        derivative = derivative_at_origin(Space(evaluate, [variable]), function, order)
        if term.op == "derivative_at_zero":
            # A function may be smooth along the one line, and have a kink across it.
            _check_across_line(evaluate, term.args[1], order)
    except NotDifferentiable:
        return None
    return derivative


def _in_system(system: System, exact: Array) -> Array:
    if isinstance(system, Certified | Jets):
        return exact
    if is_exact(exact):
        return system.lift(exact)
    # A rounded system may take a ball's centre, if the radius is below its noise. An exact one has no use for a ball.
    radius = max(midpoint(entry.rad()) for entry in exact.flat if type(entry) is not fmpq)
    centres = system.lift(entrywise(midpoint, exact))
    if system.noise is None or system.number(radius) > system.noise * (1 + abs(centres).max()):
        raise Unable("an irrational derivative at a kink")
    return centres


def _decided(evaluate: Evaluation, term: Term, rows: Array, size: tuple[int, int]) -> Value:
    system = evaluate.system
    data, states = system.full(*size).repeat(len(rows), axis=0), np.full(len(rows), UNDEFINED)
    for place, row in enumerate(rows):
        try:
            with exactly(at_rows(evaluate, term, [row])) as exact:
                found = remembered(_exact_derivative, exact, term)
                if found is not None:
                    data[place], states[place] = _in_system(system, found), SOUND
        except Unable:
            if batch_size(evaluate, term) == 1:
                raise
            states[place] = UNABLE
    # The centre of a ball around zero is not zero, so noise is measured against 1 at least.
    return Value(data, states, scale=None if system.noise is None else largest(data) + system.number(1))


def derivative_through_kinks(layout: Layout, evaluate: Evaluation, term: Term) -> Value:
    """For the arguments `closed, bind(Z, g)` and perhaps an order: that derivative of g at Z = 0.

    The closed form is right wherever it is defined. Where it is not and g is, the derivative is decided exactly.
    """
    closed, binder = evaluate(term.args[0]), term.args[1]
    if closed.state is None or not (closed.state == UNDEFINED).any():
        return closed
    system, count = evaluate.system, batch_size(evaluate, term)
    variable, function = binder.args
    sizes = [evaluate.size(size) for size in (*shape(function), *shape(variable))]
    here = evaluate.binding({variable.data: system.full(*sizes[2:])})(function)
    states = np.broadcast_to(closed.state, count).copy()
    at_kink = states == UNDEFINED
    states[at_kink] = np.broadcast_to(SOUND if here.state is None else here.state, count)[at_kink]
    rows = np.flatnonzero(at_kink & (states <= DOUBTFUL))
    if not len(rows):
        return Value(closed.data, states, closed.scale, cause=closed.cause)
    entries, coordinates = sizes[0] * sizes[1], sizes[2] * sizes[3]
    if system.measures_margins:
        found = guessed_derivatives(Space(evaluate, [variable]), binder, rows, _order(evaluate, term), entries)
    else:
        found = _decided(evaluate, term, rows, (entries, coordinates))
    assert found.state is not None
    states[rows] = np.maximum(states[rows], found.state)
    if states.min() > DOUBTFUL:
        return Value(None, states, cause=closed.cause)
    matrices = layout(found.data.reshape(len(rows), *sizes))
    data = _merged(closed.data, count, rows, matrices)
    scale = None if found.scale is None else _merged(closed.scale, count, rows, found.scale)
    return Value(data, states if states.any() else None, scale, cause=closed.cause if states.any() else None)


def _merged(others: Array | None, count: int, rows: Array, found: Array) -> Array:
    """A whole batch with what was found in those rows. What stands in a row without a value does not matter."""
    whole = np.broadcast_to(found[:1] if others is None else others, (count, *found.shape[1:])).copy()
    whole[rows] = found
    return whole
