"""A stored plot of a counterexample, in the pixels of the page."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

WIDTH, HEIGHT = 300, 200
_CAPTIONS = {
    "graph": "The graph of {}",
    "levels": "Level curves of {}",
    "set": "The set {}",
    "tangents": "The values and slopes in the table of {}",
    "points": "The plane on which {} is defined",
}


class Mark(NamedTuple):
    x: float
    y: float
    name: str
    is_labelled: bool


@dataclass
class Drawing:
    lines: str
    runs: str
    """SVG paths: of the function or set, and from each iterate to the next."""
    marks: list[Mark]
    ends: list[str]
    """The values at the left, right, bottom and top."""
    caption: str


def drawing(plot: Mapping[str, Any]) -> Drawing:
    spots = [spot for line in (*plot["lines"], *[path["points"] for path in plot["paths"]]) for spot in line]
    left, right, bottom, top = (end(float(spot[axis]) for spot in spots) for axis in (0, 1) for end in (min, max))
    if plot["kind"] not in ("graph", "tangents"):
        # Both axes are those of the point, and get one scale.
        unit = max((right - left) / WIDTH, (top - bottom) / HEIGHT) or 1 / HEIGHT
        left, right = ((left + right + side * unit * WIDTH) / 2 for side in (-1, 1))
        bottom, top = ((bottom + top + side * unit * HEIGHT) / 2 for side in (-1, 1))

    def pixel(spot: Sequence[float]) -> tuple[float, float]:
        x, y = (spot[0] - left) / (right - left or 1), (top - spot[1]) / (top - bottom or 1)
        return round(WIDTH * x, 1), round(HEIGHT * y, 1)

    def path(lines: Iterable[Iterable[Sequence[float]]]) -> str:
        return "".join("M" + "L".join("{:g} {:g}".format(*pixel(spot)) for spot in line) for line in lines)

    marks = [
        Mark(*pixel(spot), name, is_labelled=name in (each["names"][0], each["names"][-1]))
        for each in plot["paths"]
        for name, spot in zip(each["names"], each["points"], strict=True)
    ]
    runs = [each["points"] for each in plot["paths"] if each["joined"]]
    beside = ", with the iterates" if runs else ", with the points of the claim" if marks else ""
    caption = _CAPTIONS[plot["kind"]].format(plot["of"]) + beside + "."
    return Drawing(
        path(plot["lines"]), path(runs), marks, [f"{end:.3g}" for end in (left, right, bottom, top)], caption
    )
