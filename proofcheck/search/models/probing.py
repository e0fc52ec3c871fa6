"""Screening a hypothesis about all points of a line, for functions that are made of pieces.

Exact arithmetic settles it piece by piece, which is too slow to steer by. Floats look at a grid on each piece. That
tells the evolution which rows are worth deciding, and by how much the others fail.
"""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from proofcheck.core.meaning.logic import for_all
from proofcheck.core.signature import Op
from proofcheck.core.terms import Term, bind
from proofcheck.numbers.values import FALSE, TRUE, Array, Value, truth_of
from proofcheck.ops.registry import Evaluation, implement
from proofcheck.semantics.models.translation import Modelled

_WITHIN_A_PIECE = np.array([0, 1 / 256, 1 / 8, 1 / 4, 3 / 8, 1 / 2, 5 / 8, 3 / 4, 7 / 8, 255 / 256])
_BEYOND_THE_ENDS = np.array([0, 1 / 256, 1 / 16, 1 / 8, 1 / 4, 1 / 2, 1, 2, 4, 8, 32, 256, 65536])
"""In units of the distance between the outermost breakpoints, plus 1."""


def probes(modelled: Modelled) -> Iterator[Term]:
    """Further hypotheses, which follow from those about all points. Only floats look at them."""
    single = [model for model in modelled.models.values() if model.symbol.op != "functions"]
    breakpoints = [points for model in single for points in model.breakpoints()]

    def probing(statement: Term) -> Term | None:
        if statement.op != "for_all":
            return None
        symbol, body = statement.args[0].args
        if symbol.op == "var":
            return _probed(statement.args[0], *breakpoints)
        inner = [found for part in (body.args if body.op == "and" else [body]) if (found := probing(part))]
        return for_all(bind(symbol, inner[0])) if inner and symbol.op == "index" else None

    if breakpoints:
        yield from filter(None, map(probing, modelled.goal.hypotheses))


def _grid(breakpoints: Array) -> Array:
    """A row of points for each row of breakpoints."""
    ordered = np.sort(breakpoints, axis=1)
    first, last = ordered[:, :1], ordered[:, -1:]
    inside = ordered[:, :-1, None] + np.diff(ordered, axis=1)[:, :, None] * _WITHIN_A_PIECE
    far = (last - first + 1) * _BEYOND_THE_ENDS
    return np.hstack([first - far, inside.reshape(len(ordered), -1), last + far])


def _on_a_grid(evaluate: Evaluation, term: Term) -> Value:
    (symbol, body), passes = term.args[0].args, Value(np.array([TRUE]))
    if not evaluate.system.measures_margins or any(evaluate.size(side) != 1 for side in symbol.args):
        return passes
    columns = [evaluate(points).data for points in term.args[1:]]
    if any(column is None for column in columns):
        return passes
    count = max(map(len, evaluate.values.values()))
    grid = _grid(np.hstack([np.broadcast_to(column[:, :, 0], (count, column.shape[1])) for column in columns]))
    # One batch holds every row at every point.
    values = {
        name: array if len(array) == 1 else np.repeat(array, grid.shape[1], axis=0)
        for name, array in evaluate.values.items()
    }
    value = evaluate.restarted(evaluate.system, values | {symbol.data: grid.reshape(-1, 1, 1)})(body)
    fails = np.broadcast_to(value.outcome() == FALSE, grid.size).reshape(grid.shape)
    margins = np.broadcast_to(-1.0 if value.margin is None else value.margin, grid.size).reshape(grid.shape)
    return Value(truth_of(~fails.any(axis=1)), margin=np.where(fails, margins, 0).mean(axis=1))


_probed = Op("probed", "var:statement matrix*", sort="statement", internal=True)
implement("probed", evaluate=_on_a_grid, numpy="True")
