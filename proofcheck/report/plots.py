"""The data of the plots of a counterexample: a function of one or two variables, with the iterates."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from typing import Any

import numpy as np

from proofcheck.core.symbols import has_matrices, owner, var
from proofcheck.core.terms import ONE, Term, subterms
from proofcheck.numbers.floats import FLOATS
from proofcheck.numbers.values import Array
from proofcheck.ops.sizes import size_value, slots_of
from proofcheck.semantics.evaluator import Evaluator, is_one_matrix
from proofcheck.semantics.goal import Goal
from proofcheck.semantics.models.model import SEPARATOR, Model
from proofcheck.semantics.models.stored import members, restored

Stored = Mapping[str, Any]
Plot = dict[str, Any]

_MOST_PLOTS = 3
_SAMPLES, _GRID, _LEVELS = 121, 25, 8
_MARGIN = 0.25
"""Around the points, as a share of their spread."""
_TANGENT = 0.04
"""Half the length of a table's tangent, as a share of the plot's width."""
_DIGITS = 7
_POINTS = {"call": slice(1, None), "subgradient": slice(2, 3), "minimizer": slice(1), "minimizer_over": slice(1)}
_POINTS |= dict.fromkeys(("prox", "project", "contains"), slice(1, 2))
"""The arguments of an operation that are points."""


def plots(goal: Goal, found: Stored) -> list[Plot]:
    """As `docs/report-format.md` describes them. Values beyond the range of floats give none."""
    try:
        made = list(_of_formulas(goal, found) if found.get("functions") else _of_tables(goal, found))
    except OverflowError:
        return []
    made = [plot for plot in made if plot["lines"] or plot["paths"]]
    return [plot for plot in made if np.isfinite([spot for line in plot["lines"] for spot in line]).all()]


def _floats(rows: Any) -> Array:
    return np.vectorize(lambda entry: float(Fraction(entry)), otypes=[float])(np.array(rows, dtype=object))


def _points(goal: Goal, found: Stored, width: int) -> dict[Term, dict[str, Array]]:
    """By symbol and slot, the values with that many entries at which the claim looks at a function or a set."""
    users = [part for part in subterms(goal.conclusion, *goal.hypotheses) if part.op in _POINTS]
    symbols = [owner(arg) for part in users for arg in part.args[_POINTS[part.op]] if is_one_matrix(arg)]
    points = {}
    for symbol in filter(has_matrices, dict.fromkeys(symbols)):
        slots = [slot for slot in slots_of(symbol, found["sizes"]) if slot in found["values"]]
        values = {slot: _floats(found["values"][slot]).ravel(order="F") for slot in slots}
        if values and all(len(value) == width for value in values.values()):
            points[symbol] = values
    return points


def _window(spots: list[Array]) -> tuple[Array, Array]:
    """A square around them."""
    low, high = np.min(spots, axis=0), np.max(spots, axis=0)
    half = (0.5 + _MARGIN) * float((high - low).max()) or 2.0
    return (low + high) / 2 - half, (low + high) / 2 + half


def _plot(name: str, kind: str, lines: list[Array], points: Mapping[Term, Mapping[str, Array]]) -> Plot:
    def rounded(spots: Any) -> list[list[float]]:
        return [[float(f"{entry:.{_DIGITS}g}") for entry in spot] for spot in spots]

    paths = [
        {"names": list(spots), "points": rounded(spots.values()), "joined": symbol.op == "sequence"}
        for symbol, spots in points.items()
        if spots
    ]
    return {"of": name, "kind": kind, "lines": [rounded(line) for line in lines], "paths": paths}


def _of_formulas(goal: Goal, found: Stored) -> Iterator[Plot]:
    modelled, whole = restored(goal, found)
    sizes = found["sizes"]
    named = [pair for model in modelled.models.values() for pair in members(model, sizes)]
    fitting = [(name, model) for name, model in named if size_value(model.inputs, sizes) <= 2]
    drawable = [pair for pair in fitting if pair[1].symbol.op == "set" or size_value(pair[1].outputs, sizes) == 1]
    parameters = {slot: _floats(rows)[None] for slot, rows in whole["values"].items() if SEPARATOR in slot}
    for name, model in drawable[:_MOST_PLOTS]:
        width = size_value(model.inputs, sizes)
        points = _points(goal, found, width)
        spots = [spot for each in points.values() for spot in each.values()]
        low, high = _window([*spots, _floats(found["functions"][name]["parameters"]["anchor"]).ravel()])

        def at(spots: Array, model: Model = model) -> Array:
            u = var(f"{SEPARATOR}u", model.inputs, ONE)
            term = model.project(u) if model.symbol.op == "set" else model.value(u)
            values: Array = Evaluator(FLOATS, sizes, parameters | {u.data: spots[:, :, None]})(term).data
            return values[:, :, 0]

        if model.symbol.op == "set":
            yield _of_set(name, at, low, high, points)
        elif width == 2:
            yield _plot(name, "levels", list(_level_curves(at, low, high)), points)
        else:
            grid = np.linspace(low, high, _SAMPLES)
            lifted = {
                symbol: {slot: np.append(spot, at(spot[None])) for slot, spot in each.items()}
                for symbol, each in points.items()
            }
            yield _plot(name, "graph", [np.hstack([grid, at(grid)])], lifted)


def _of_set(
    name: str, project: Callable[[Array], Array], low: Array, high: Array, points: Mapping[Term, Mapping[str, Array]]
) -> Plot:
    """Points that lie far around it are projected on its boundary. A set of numbers is drawn on a line."""
    angles = np.linspace(0, 2 * np.pi, _SAMPLES)
    around = np.column_stack([np.cos(angles), np.sin(angles)])[:, : len(low)]
    outline = project((low + high) / 2 + 4 * (high - low) * around)
    flat = (0, 2 - len(low))
    on_plane = {symbol: {slot: np.pad(spot, flat) for slot, spot in each.items()} for symbol, each in points.items()}
    return _plot(name, "set", [np.pad(outline, ((0, 0), flat))], on_plane)


def _level_curves(at: Callable[[Array], Array], low: Array, high: Array) -> Iterator[Array]:
    """Short segments, one for each triangle of a grid that a level crosses."""
    grid = np.stack(np.meshgrid(*np.linspace(low, high, _GRID).T), axis=-1)
    surface = np.concatenate([grid, at(grid.reshape(-1, 2)).reshape(_GRID, _GRID, 1)], axis=-1)
    diagonal = [surface[:-1, :-1], surface[1:, 1:]]
    halves = [np.stack([*diagonal, third], axis=2) for third in (surface[:-1, 1:], surface[1:, :-1])]
    starts = np.concatenate(halves).reshape(-1, 3, 3)
    ends = np.roll(starts, 1, axis=1)
    for level in np.unique(np.quantile(surface[:, :, 2], np.linspace(0.1, 0.95, _LEVELS) ** 2)):
        crosses = (starts[:, :, 2] > level) != (ends[:, :, 2] > level)
        start, end = starts[crosses], ends[crosses]
        share = (level - start[:, 2:]) / (end[:, 2:] - start[:, 2:])
        yield from (start + share * (end - start))[:, :2].reshape(-1, 2, 2)


def _of_tables(goal: Goal, found: Stored) -> Iterator[Plot]:
    """A table of one variable is drawn as its tangents. Of two, only the iterates are known."""
    tables = [(name, table) for name, table in found.get("tables", {}).items() if table["kind"] == "function"]
    for name, table in tables[:_MOST_PLOTS]:
        spots, slopes = (_floats([row[key] for row in table["rows"]]) for key in ("point", "slope"))
        points = _points(goal, found, spots.shape[1])
        if spots.shape[1] == 2 and points:
            yield _plot(name, "points", [], points)
        elif spots.shape[1] == 1:
            heights = dict(zip(spots[:, 0], _floats([row["value"] for row in table["rows"]]), strict=True))
            low, high = _window(list(spots))
            reach = _TANGENT * (high - low)[0]
            tangents = [
                np.array([[x + step, heights[x] + step * slope] for step in (-reach, reach)])
                for x, slope in zip(spots[:, 0], slopes[:, 0], strict=True)
            ]
            lifted = {
                symbol: {slot: np.append(spot, heights[spot[0]]) for slot, spot in each.items() if spot[0] in heights}
                for symbol, each in points.items()
            }
            yield _plot(name, "tangents", tangents, lifted)
