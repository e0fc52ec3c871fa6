"""The geometry of the page's two figures: the margins of an inequality, and the graph of `uses`."""

from __future__ import annotations

import re
from collections import defaultdict
from dataclasses import dataclass, field
from statistics import fmean
from typing import NamedTuple

from proofcheck.report.fields import Record
from proofcheck.report.outline import Outline

PLOT_WIDTH, PLOT_HEIGHT = 220, 64
_FLAT = 1e-6
"""Margins that differ by less are drawn as one level."""

# The graph, in pixels.
LINE_HEIGHT = 15
_BETWEEN, _LANE = 7, 8
"""The room between two boxes, and for an edge that passes a column."""
_GAP = 28
"""Between two columns."""
_CHARACTER = 7.85
"""The width of one in the graph's type, which is 13 pixels high."""
_PADDING = 8
_BORDER = 2

_MARKS = 2
"""Characters that a box holds beside its label."""
_LINE_LENGTH, _MOST_LINES = 13, 4
"""A name is broken into lines, so that the columns fit a page at full size."""
_SWEEPS = 8
"""Passes that reorder the columns to uncross the edges."""


@dataclass
class Plot:
    points: str
    top: str
    zero: float
    """The height at which the inequality is an equation."""


def margin_plot(quantiles: list[float]) -> Plot:
    low, high = min(quantiles[0], 0), max(quantiles[-1], 0)

    def height(value: float) -> float:
        return round(PLOT_HEIGHT * (1 - (value - low) / max(high - low, _FLAT)), 1)

    step = PLOT_WIDTH / max(len(quantiles) - 1, 1)
    points = " ".join(f"{place * step:.0f},{height(value)}" for place, value in enumerate(quantiles))
    return Plot(points, f"{high:.2g}" if high > _FLAT else "", height(0))


@dataclass(eq=False)
class Node:
    """A claim's box or, without a claim, a lane in which an edge passes a column."""

    claim: Record | None
    lines: list[str] = field(default_factory=list)
    x: int = 0
    y: float = 0
    """Of its middle."""
    width: int = 0

    @property
    def height(self) -> int:
        return LINE_HEIGHT * len(self.lines) + _PADDING

    @property
    def room(self) -> int:
        return self.height + _BETWEEN if self.claim else _LANE


class Edge(NamedTuple):
    """From one column to the next, on the way from a claim to those that use it."""

    path: str
    arrives: bool
    users: list[Record]


@dataclass
class Graph:
    nodes: list[Node]
    edges: list[Edge]
    width: int
    height: float


def graphs(outline: Outline) -> list[Graph]:
    """One for each connected part, with every claim to the right of those that it uses."""
    neighbours: dict[str, list[str]] = defaultdict(list)
    for key, used in outline.uses.items():
        for other in used:
            neighbours[key].append(other)
            neighbours[other].append(key)
    column: dict[str, int] = {}
    for key in outline.order:
        column[key] = max([column[used] + 1 for used in outline.uses[key]], default=0)
    # A claim that uses none moves up to the first that uses it, which shortens its edges.
    for key in neighbours:
        if not outline.uses[key]:
            column[key] = min(column[user] for user in neighbours[key]) - 1

    found, seen = [], set()
    for start in outline.by_id:
        if start in neighbours and start not in seen:
            part = [start]
            seen.add(start)
            for key in part:
                new = [other for other in dict.fromkeys(neighbours[key]) if other not in seen]
                seen.update(new)
                part += new
            found.append(_laid_out(part, column, outline))
    return sorted(found, key=lambda graph: -len(graph.nodes))


def _laid_out(part: list[str], column: dict[str, int], outline: Outline) -> Graph:
    places = {(key, column[key]): Node(outline.by_id[key], _label(outline.by_id[key]["name"])) for key in part}
    links: dict[tuple[Node, Node], list[Record]] = defaultdict(list)
    for key in part:
        for used in outline.uses[key]:
            # The edges that leave one claim share their lanes.
            end = places[key, column[key]]
            for step in range(column[key] - 1, column[used] - 1, -1):
                start = places.setdefault((used, step), Node(None))
                links[start, end].append(outline.by_id[key])
                end = start
    columns: list[list[Node]] = [[] for _ in range(max(column[key] for key in part) + 1)]
    for (_, step), node in places.items():
        columns[step].append(node)
    height = _arrange(columns, list(links))

    x = _BORDER
    for nodes in filter(None, columns):
        longest = max((len(line) for node in nodes for line in node.lines), default=0)
        width = round(_CHARACTER * (longest + _MARKS)) + _PADDING
        for node in nodes:
            node.x, node.width = x, width
        x += width + _GAP
    edges = [Edge(_edge(start, end), end.claim is not None, users) for (start, end), users in links.items()]
    return Graph([node for node in places.values() if node.claim], edges, x - _GAP + _BORDER, height)


def _arrange(columns: list[list[Node]], links: list[tuple[Node, Node]]) -> int:
    """Order each column by where its neighbours are, sweeping right and left in turn. Returns the height."""
    before, after = defaultdict(list), defaultdict(list)
    for start, end in links:
        after[start].append(end)
        before[end].append(start)
    heights = {id(nodes): sum(node.room for node in nodes) for nodes in columns}
    tallest = max(heights.values())
    for sweep in range(_SWEEPS + 1):
        near = after if sweep % 2 else before
        for nodes in columns[:: -1 if sweep % 2 else 1]:
            nodes.sort(key=lambda node: fmean([other.y for other in near[node]] or [node.y]))
            top = (tallest - heights[id(nodes)]) / 2
            for node in nodes:
                node.y, top = top + node.room / 2, top + node.room
    return tallest


def _label(name: str) -> list[str]:
    lines = [""]
    for word in re.findall(rf"[^_]{{1,{_LINE_LENGTH}}}_?|_", name):
        if lines[-1] and len(lines[-1] + word) > _LINE_LENGTH:
            lines.append("")
        lines[-1] += word
    return lines if len(lines) <= _MOST_LINES else [*lines[: _MOST_LINES - 2], "…", lines[-1]]


def _edge(start: Node, end: Node) -> str:
    left, right, bend = start.x + start.width, end.x - 1, _GAP // 2
    curve = f"M{left} {start.y:g}C{left + bend} {start.y:g} {right - bend} {end.y:g} {right} {end.y:g}"
    return curve if end.claim else f"{curve}h{end.width + 1}"
