"""The same network in natural units: inputs whitened, the target of size 1, and layers of like size."""

from __future__ import annotations

from functools import reduce
from typing import Any

import numpy as np

from proofcheck.networks.checks import BadNetwork, Data
from proofcheck.networks.precision import Matrix, Precision

# Whitening in float64 loses singular values below this share of the greatest, however exact the data are.
_DEGENERATE = 1e-12
# Of 2, in the product of the layers. Beyond it, their squares and gradients would overflow.
_LARGEST_EXPONENT = 200


def _exponent(matrix: Matrix, axis: int | None = None) -> Any:
    return np.frexp(np.abs(matrix).max(axis=axis))[1]


def size(matrix: Matrix) -> float:
    return float(np.linalg.norm(matrix, 2))


def product(layers: list[Matrix]) -> Matrix:
    return reduce(lambda below, layer: layer @ below, layers)


def _at(precision: Precision) -> str:
    return f" at the precision of the data ({precision.relative:.1g})" if precision.relative > _DEGENERATE else ""


class Whitened:
    """Up to a factor and a constant, the loss is half the squared distance of the product from `target`.

    Every change of scale is by a power of two, which rounds nothing and keeps clear of overflow.
    """

    def __init__(self, layers: list[Matrix], x: Data, y: Data) -> None:
        self._original, self._units, self._y_unit = layers, _exponent(x.matrix, 1), int(_exponent(y.matrix))
        inputs, targets = np.ldexp(x.matrix, -self._units[:, None]), np.ldexp(y.matrix, -self._y_unit)
        count = len(inputs)
        triangle = np.transpose(np.linalg.qr(np.vstack([inputs, targets]).T, mode="r"))
        self._root, target = triangle[:count, :count], triangle[count:, :count]
        spread = np.linalg.svd(self._root, compute_uv=False)
        found = int((spread > max(x.precision.noise(inputs, self._units), _DEGENERATE * spread[0])).sum())
        if found < count:
            raise BadNetwork(f"X X^T must have full rank, but X has rank {found} for {count} inputs{_at(x.precision)}")

        self.left, values, right = np.linalg.svd(target, full_matrices=False)
        outputs = float(np.linalg.norm(triangle[count:]))
        # The target is Y within the row space of X, so the rounding of either blurs it.
        precision = Precision(max(x.precision.relative, y.precision.relative), y.precision.absolute)
        noise = max(precision.noise(targets, self._y_unit), _DEGENERATE * outputs)
        found = int((values > noise).sum())
        if found < len(values):
            raise BadNetwork(
                f"Y X^T must have full rank, which is {len(values)}, but its rank is {found}{_at(precision)}"
            )
        unit = int(_exponent(values))
        self._y_unit += unit
        self.target, self.values, self.right = np.ldexp(target, -unit), np.ldexp(values, -unit), right.T
        self.noise = float(np.ldexp(noise, -unit))
        """How far rounding of the data may have moved one of the target's singular `values`."""
        self.zero_loss = float(np.ldexp(outputs, -unit)) ** 2 / 2
        """The loss of the zero network, which is what rounding in a loss is relative to."""
        self.unfitted = float(np.ldexp(np.linalg.norm(triangle[count:, count:]), -unit)) ** 2 / 2
        """The constant: the loss that no linear map removes."""
        self._balance(layers)

    def _balance(self, layers: list[Matrix]) -> None:
        used = np.abs(layers[0]).max(axis=0) > 0
        first_unit = int((_exponent(layers[0], 0) + self._units)[used].max()) if used.any() else 0
        whitened = [np.ldexp(layers[0], self._units - first_unit) @ self._root, *layers[1:]]
        self._shifts = np.array([-_exponent(layer) for layer in whitened], dtype=int)
        self._shifts -= [np.frexp(size(np.ldexp(x, k)))[1] for x, k in zip(whitened, self._shifts, strict=True)]
        # The shifts must add up to the change of units. A zero layer can take any share of that.
        excess = first_unit - self._y_unit - int(self._shifts.sum())
        takers = [place for place, layer in enumerate(layers) if not layer.any()]
        if not takers and excess > _LARGEST_EXPONENT:
            raise BadNetwork("the layers are more than 1e60 times too large for Y, which is beyond floats")
        takers = takers or list(range(len(layers)))
        self._shifts[takers] += [(excess + place) // len(takers) for place in range(len(takers))]
        self.layers = [np.ldexp(layer, shift) for layer, shift in zip(whitened, self._shifts, strict=True)]
        self._shifts[0] -= first_unit

    def distance(self, layers: list[Matrix]) -> float:
        """The loss, but for its constant."""
        return float(np.linalg.norm(product(layers) - self.target)) ** 2 / 2

    def in_loss_units(self, loss: float) -> float:
        with np.errstate(over="ignore"):
            return float(np.ldexp(loss, 2 * self._y_unit))

    def restored(self, layers: list[Matrix]) -> list[Matrix]:
        """Changed layers in the user's units."""
        changes = [new - old for new, old in zip(layers, self.layers, strict=True)]
        changes[0] = np.linalg.solve(self._root.T, changes[0].T).T
        shifts = [self._shifts[0] + self._units, *self._shifts[1:]]
        return [old + np.ldexp(change, -k) for old, change, k in zip(self._original, changes, shifts, strict=True)]
