"""What a stored table stands for, in words."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from fractions import Fraction
from typing import Any

Stored = Mapping[str, Any]


def headings(name: str, table: Stored) -> dict[str, str]:
    """By the key of each column."""
    if table["kind"] == "set":
        return {"point": "corner"}
    if table["kind"] == "map":
        return {"point": "point", "image": name}
    return {"point": "point", "value": name, "slope": "gradient" if "greatest_curvature" in table else "subgradient"}


def on_tables(tables: Mapping[str, Stored]) -> Iterator[str]:
    for name, table in tables.items():
        if table["kind"] == "set":
            yield f"{name} is the convex hull of its corners."
        elif table["kind"] == "map":
            yield f"By Kirszbraun's theorem, a {table['lipschitz']}-Lipschitz map {name} takes these values."
        else:
            yield f"By the interpolation conditions, a {_class(table)} function {name} has these rows."


def _class(table: Stored) -> str:
    low = Fraction(table["least_curvature"])
    words = [] if low < 0 else [f"{low}-strongly convex" if low else "convex"]
    if "greatest_curvature" in table:
        high = Fraction(table["greatest_curvature"])
        words += ["concave"] if high <= 0 and low < 0 else []
        words.append(f"{max(high, -low)}-smooth")
    if "lipschitz" in table:
        words.append(f"{table['lipschitz']}-Lipschitz")
    return ", ".join(words) or f"{-low}-weakly convex"
