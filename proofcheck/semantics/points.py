"""An irrational point as JSON. `docs/report-format.md` describes the fields."""

from __future__ import annotations

from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from flint import fmpq

from proofcheck.core.printing import text
from proofcheck.core.signature import is_scalar
from proofcheck.numbers.constants import Constant, FunctionValue, Interval, Pi, Root
from proofcheck.ops.irrational.point import BoxedPoint, ClosedPoint, Entry, Equation, Place, Point

_HIGHEST_DEGREE = 200
"""Of a stored polynomial. Isolating the roots of a longer one would not be interrupted."""


def point_to_json(point: Point) -> dict[str, Any]:
    entries = [
        {"slot": slot, "row": row + 1, "column": column + 1, "offset": str(offset), "factor": str(factor), "number": k}
        for (slot, row, column), (offset, factor, k) in point.entries.items()
    ]
    if isinstance(point, ClosedPoint):
        return {
            "entries": entries,
            "numbers": [_constant_to_json(constant) for constant in point.constants],
            "equations": [],
        }
    assert isinstance(point, BoxedPoint)
    numbers = [{"kind": "solution", "interval": _ends(side)} for side in point.box]
    return {"entries": entries, "numbers": numbers, "equations": [_equation_text(one) for one in point.equations]}


def point_from_json(stored: Mapping[str, Any]) -> Point:
    """A box comes without its equations: they are text for a reader, and the claim itself must supply them."""
    if not stored["entries"]:
        raise ValueError("an irrational point needs an entry")
    entries = {}
    for entry in stored["entries"]:
        place = Place(entry["slot"], int(entry["row"]) - 1, int(entry["column"]) - 1)
        if entry["number"] not in range(len(stored["numbers"])):
            raise ValueError(f"the entry {place} names no number of the point")
        entries[place] = Entry(_fraction(entry["offset"]), _fraction(entry["factor"]), int(entry["number"]))
    if all(number["kind"] == "solution" for number in stored["numbers"]):
        return BoxedPoint(entries, tuple(_interval(number) for number in stored["numbers"]))
    return ClosedPoint(entries, tuple(map(_constant_from_json, stored["numbers"])))


def _constant_to_json(constant: Constant) -> dict[str, Any]:
    if isinstance(constant, Root):
        return {
            "kind": "root",
            "polynomial": list(map(str, constant.coefficients)),
            "interval": _ends(constant.interval),
        }
    if isinstance(constant, FunctionValue):
        return {"kind": constant.function, "argument": str(constant.argument)}
    return {"kind": "pi squared" if constant.squared else "pi"}


def _constant_from_json(stored: Mapping[str, Any]) -> Constant:
    kind = stored["kind"]
    if kind == "root" and len(stored["polynomial"]) <= _HIGHEST_DEGREE + 1:
        return Root(tuple(map(int, stored["polynomial"])), _interval(stored))
    if kind in ("exp", "log"):
        return FunctionValue(kind, _fraction(stored["argument"]))
    if kind in ("pi", "pi squared"):
        return Pi(squared=kind != "pi")
    raise ValueError(f"a number of the kind {kind!r} cannot be read")


def _equation_text(equation: Equation) -> str:
    term, row, column = equation
    return f"{text(term)} == 0" if is_scalar(term) else f"({text(term)})[{row + 1}, {column + 1}] == 0"


def _ends(interval: Interval) -> list[str]:
    return [str(interval.low), str(interval.high)]


def _interval(stored: Mapping[str, Any]) -> Interval:
    low, high = map(_fraction, stored["interval"])
    return Interval(low, high)


def _fraction(written: str) -> fmpq:
    return fmpq(*Fraction(written).as_integer_ratio())
