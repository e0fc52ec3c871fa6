"""How finely an array was rounded: by its type, or by its values if they came from a narrower type or from text."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Matrix = NDArray[np.float64]

_DOUBLE, _SINGLE, _HALF = (float(np.finfo(kind).eps) for kind in (np.float64, np.float32, np.float16))
# The significant bits of bfloat16, float16 and float32.
_FORMATS = (8, 11, 24)
# Fewer distinct values may be short by design, and more than these tell nothing new.
_FEWEST_VALUES, _MOST_VALUES = 8, 10_000
# Decimals count as rounded if most have this many digits. Shorter ones, such as 0.25 or 1e-7, are meant as they are.
_LONG_DECIMAL = 4
# The most digits that the shortest text of a float16 and of a float32 has.
_HALF_DIGITS, _SINGLE_DIGITS = 5, 9
# A singular value must stand this far above the rounding of the entries. Sums formed in float32 or float64 gather
# more errors than one; narrower types are summed in float32.
_STORED, _SUMMED = 2, 32


class Precision(NamedTuple):
    """An entry x may be off by `relative * abs(x) + absolute`."""

    relative: float
    absolute: float = 0.0

    def noise(self, matrix: Matrix, exponents: NDArray[np.int_] | int = 0) -> float:
        """A singular value up to this may be rounding alone. The matrix has its rows divided by 2 ** exponents.

        Independent errors have about the spectral norm of their longest row plus that of their longest column.
        """
        relative = max(_STORED * self.relative, _SUMMED * min(self.relative, _SINGLE))
        errors = relative * np.abs(matrix) + np.ldexp(_STORED * self.absolute, -np.reshape(exponents, (-1, 1)))
        return float(np.linalg.norm(errors, axis=0).max() + np.linalg.norm(errors, axis=1).max())


def _of_narrower_type(values: Matrix) -> float:
    """The rounding of the float type that the values fill and do not exceed, or 0."""
    fractions, exponents = np.frexp(values)
    significands = np.ldexp(fractions, _FORMATS[-1])
    whole = np.rint(significands)
    # Text of ten digits or more is as near to a float32 as this.
    if (np.abs(significands - whole) > 5e-10 * significands).any():
        return 0.0
    integers = whole.astype(np.int64)
    bits = _FORMATS[-1] - np.log2(integers & -integers)
    width = next(width for width in _FORMATS if bits.max() <= width)
    # Numbers on a grid, such as integers or k / 256, are long only where they are large. Floats are long at any size.
    fills = len(set(exponents[bits == width])) > 1
    if width == _FORMATS[-1]:
        fills |= np.median(bits) > width - 4 and bool((values % 1).any())
    return 2.0 ** (1 - width) if fills else 0.0


def _of_text(values: Matrix, stored: float) -> Precision:
    """The rounding of decimals, if all values are decimals much shorter than their type allows."""
    magnitudes = np.floor(np.log10(values))
    leading = values / 10**magnitudes
    digits = np.full(len(values), np.inf)
    # With more digits, any number of that type would pass for a decimal.
    for count in range(int(-np.log10(stored)) - 1, 0, -1):
        shifted = leading * 10.0 ** (count - 1)
        digits[np.abs(shifted - np.rint(shifted)) <= max(stored, 4 * _DOUBLE) * shifted] = count
    longest, places = digits.max(), (digits - 1 - magnitudes).max()
    is_binary = not (np.ldexp(np.frexp(values)[0], _FORMATS[1]) % 1).any()
    if longest == np.inf or np.median(digits) < _LONG_DECIMAL or places <= 0 or is_binary:
        return Precision(0.0)
    # Text this short may hold all the digits of a narrow float.
    source = _HALF if longest <= _HALF_DIGITS else _SINGLE if longest <= _SINGLE_DIGITS else 0.0
    return Precision(max(10.0 ** (1 - longest), source), 10.0**-places)


def precision_of(array: NDArray[np.generic]) -> Precision:
    """Of a finite array of real numbers."""
    if array.dtype.kind != "f":
        return Precision(_DOUBLE)
    kind = np.finfo(array.dtype.name)
    stored = Precision(max(float(kind.eps), _DOUBLE), float(kind.smallest_subnormal))
    sample = np.abs(array.flat[:: 1 + array.size // _MOST_VALUES].astype(float))
    values = np.unique(sample[sample >= np.finfo(float).smallest_normal])
    if len(values) < _FEWEST_VALUES:
        return stored
    text = _of_text(values, stored.relative)
    relative = max(stored.relative, _of_narrower_type(values), text.relative)
    return Precision(relative, max(stored.absolute, text.absolute))
