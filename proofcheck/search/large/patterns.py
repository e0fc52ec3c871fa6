"""Matrices and sequences that can be written down at any size, in floats or exactly, with the same entries."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from flint import fmpq

from proofcheck.numbers.values import Array
from proofcheck.semantics.instance import rational

_DIGITS = 4
"""Of an entry of a profile. More would change no margin that floats can follow, and lengthen every counterexample."""
_NEGLIGIBLE = 1e-15

_CURVES: dict[str, Callable[[Array, int, float], Array]] = {
    "constant": lambda k, length, rate: np.ones(length),
    "power": lambda k, length, rate: k**-rate,
    "geometric": lambda k, length, rate: 2 ** (-rate * (k - 1)),
    "rising": lambda k, length, rate: (k / length) ** rate,
    "first": lambda k, length, rate: np.where(k == 1, 1.0, 0.0),
    "alternating": lambda k, length, rate: (-1) ** (k - 1),
    "step": lambda k, length, rate: np.where(2 * k <= length, 1.0, -1.0),
    "arch": lambda k, length, rate: np.sin(np.pi * k / (length + 1)),
}
"""From the positions 1 to length, to entries whose largest is about 1."""
CURVES = tuple(_CURVES)


class Profile(NamedTuple):
    """A sequence of any length."""

    curve: str = "constant"
    rate: float = 1
    reversed: bool = False


def _toward_zero(values: Array) -> Array:
    """Cut to a few digits, so that an entry that was within a bound stays there."""
    values = np.where(abs(values) < _NEGLIGIBLE, 0, values)
    factor = 10.0 ** (_DIGITS - 1 - np.floor(np.log10(np.where(values == 0, 1, abs(values)))))
    cut: Array = np.trunc(values * factor * (1 + 1e-12)) / factor
    return cut


def _in_floats(profile: Profile, length: int) -> Array:
    entries = _toward_zero(_CURVES[profile.curve](np.arange(1.0, length + 1), length, profile.rate))
    return entries[::-1] if profile.reversed else entries


_remembered = lru_cache(maxsize=256)(_in_floats)
_LONGEST_REMEMBERED = 256


def _decimals(values: Array, exact: bool) -> Array:
    """Floats that stand for short decimals: as they are, or as those decimals."""
    if not exact:
        return values
    distinct, places = np.unique(values, return_inverse=True)
    table = np.fromiter((rational(f"{value:.12g}") for value in distinct.tolist()), dtype=object)
    return table[places].reshape(values.shape)


def _sequence(profile: Profile, length: int, exact: bool) -> Array:
    return _decimals((_remembered if length <= _LONGEST_REMEMBERED else _in_floats)(profile, length), exact)


FORMS = ("diagonal", "outer", "columns", "hadamard", "lower", "symmetric", "hankel", "shift", "cycle")


def _matrix(form: str, profile: Profile, rows: int, columns: int, exact: bool) -> Array:
    if min(rows, columns) == 1:
        return _sequence(profile, rows * columns, exact).reshape(rows, columns)
    r, c = np.ogrid[:rows, :columns]
    zero = fmpq(0) if exact else 0.0
    if form == "hadamard":
        # Sylvester's, cut to shape. It is a Hadamard matrix where the sides are a power of 2.
        parity = sum((r & c) >> bit for bit in range(min(rows, columns).bit_length())) % 2
        return _decimals(np.where(parity, -1.0, 1.0), exact)
    if form == "hankel":
        return _sequence(profile, rows + columns, exact)[r + c]
    if form == "outer":
        return np.outer(_sequence(profile, rows, exact), _sequence(profile, columns, exact))
    if form == "columns":
        return _sequence(profile, rows, exact)[:, None].repeat(columns, axis=1)
    if form == "diagonal":
        return np.where(r == c, _sequence(profile, min(rows, columns), exact)[r % min(rows, columns)], zero)
    line = _sequence(profile, max(rows, columns), exact)
    if form == "symmetric":
        return line[np.abs(r - c)]
    if form == "lower":
        return np.where(r > c, line[r - c - 1], zero)
    return np.where((r + 1 if form == "shift" else (r + 1) % columns) == c, line[r], zero)


SCALINGS = ("none", "unit sum", "unit length", "1 / size", "1 / root", "size", "root")


class Pattern(NamedTuple):
    """`amplitude * (form / scaling + ridge * I)`, and for the members of a family that times a profile."""

    amplitude: Fraction = Fraction(1)
    form: str = "diagonal"
    profile: Profile = Profile()
    scaling: str = "none"
    ridge: int = 0
    members: Profile = Profile()

    def values(self, count: int, rows: int, columns: int, size: int, exact: bool) -> Array:
        """That many members. `size` is the size that grows."""
        if rows * columns == 1:
            # A family of scalars is a sequence, and is scaled as a whole.
            whole = _sequence(self.profile, count, exact).reshape(count, 1, 1)
            return whole * self._factor(whole, size, exact)
        matrix = _matrix(self.form, self.profile, rows, columns, exact)
        factor = self._factor(matrix, size, exact)
        matrix = matrix.copy() if factor == 1 else matrix * factor
        if self.ridge and min(rows, columns) > 1:
            diagonal = np.arange(min(rows, columns))
            matrix[diagonal, diagonal] += _number(self.ridge * self.amplitude, exact)
        return matrix[None] if count == 1 else _sequence(self.members, count, exact)[:, None, None] * matrix

    def _factor(self, entries: Array, size: int, exact: bool) -> float | fmpq:
        amplitude = _number(self.amplitude, exact)
        if self.scaling == "none":
            return amplitude
        if self.scaling == "unit sum":
            return amplitude / (abs(entries).sum() or 1)
        if self.scaling == "unit length":
            return amplitude / _number(_root(float((entries * entries).sum())) or Fraction(1), exact)
        power = _root(size) if self.scaling.endswith("root") else Fraction(size)
        return amplitude * _number(1 / power if self.scaling.startswith("1 /") else power, exact)

    @property
    def complexity(self) -> int:
        """How many choices differ from the plainest pattern, which is ones, or the identity."""
        return sum(mine != plain for mine, plain in zip(self, Pattern(), strict=True))


def _number(value: Fraction, exact: bool) -> float | fmpq:
    return rational(value) if exact else float(value)


def _root(value: float) -> Fraction:
    """The square root if it is a short decimal, and otherwise a little more."""
    root = value**0.5
    rounded = Fraction(f"{root:.6g}")
    return rounded if abs(rounded - root) <= 1e-13 * root else Fraction(f"{root * (1 + 1e-5):.6g}")
