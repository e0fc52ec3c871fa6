"""The geometry of the page's two figures: the margins of an inequality, and the graph of `uses`."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass
from statistics import fmean

from proofcheck.report.fields import Record
from proofcheck.report.outline import Outline

PLOT_WIDTH, PLOT_HEIGHT = 220, 64
NODE_HEIGHT, _ROW, _GAP, _CHARACTER, _LONGEST_LABEL = 22, 30, 44, 6.7, 34
_SWEEPS = 4


@dataclass
class Plot:
    points: str
    top: str
    zero: float
    """The height at which the inequality is an equation."""


def margin_plot(quantiles: list[float]) -> Plot:
    low, high = min(quantiles[0], 0), max(quantiles[-1], 0)

    def height(value: float) -> float:
        return round(PLOT_HEIGHT * (1 - (value - low) / max(high - low, 1e-6)), 1)

    step = PLOT_WIDTH / max(len(quantiles) - 1, 1)
    points = " ".join(f"{place * step:.0f},{height(value)}" for place, value in enumerate(quantiles))
    return Plot(points, f"{high:.2g}" if high > 1e-6 else "", height(0))


@dataclass
class Node:
    claim: Record
    label: str
    x: int = 0
    y: float = 0
    width: int = 0


@dataclass
class Graph:
    nodes: list[Node]
    edges: list[str]
    """SVG paths, from a claim to one that uses it."""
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
            found.append(_laid_out(part, column, neighbours, outline))
    return sorted(found, key=lambda graph: -len(graph.nodes))


def _laid_out(part: list[str], column: dict[str, int], neighbours: dict[str, list[str]], outline: Outline) -> Graph:
    nodes = {key: Node(outline.by_id[key], _label(outline.by_id[key]["name"])) for key in part}
    columns: dict[int, list[str]] = defaultdict(list)
    for key in sorted(part, key=column.__getitem__):
        columns[column[key]].append(key)
    tallest = max(map(len, columns.values()))

    for sweep in range(_SWEEPS + 1):
        for keys in columns.values():
            if sweep:
                keys.sort(key=lambda key: fmean(nodes[other].y for other in neighbours[key]))
            for row, key in enumerate(keys):
                nodes[key].y = (row + (tallest - len(keys)) / 2) * _ROW + 2
    x = 2
    for keys in columns.values():
        width = round(_CHARACTER * (max(len(nodes[key].label) for key in keys) + 4)) + 10
        for key in keys:
            nodes[key].x, nodes[key].width = x, width
        x += width + _GAP
    edges = [_edge(nodes[used], nodes[key]) for key in part for used in outline.uses[key]]
    return Graph(list(nodes.values()), edges, x - _GAP + 2, (tallest - 1) * _ROW + NODE_HEIGHT + 4)


def _label(name: str) -> str:
    return name if len(name) <= _LONGEST_LABEL else name[: _LONGEST_LABEL - 1] + "…"


def _edge(start: Node, end: Node) -> str:
    left, right = start.x + start.width, end.x - 1
    first, last = start.y + NODE_HEIGHT / 2, end.y + NODE_HEIGHT / 2
    return f"M{left} {first:g}C{left + _GAP // 2} {first:g} {right - _GAP // 2} {last:g} {right} {last:g}"
