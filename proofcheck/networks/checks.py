"""Refusals of weights and data that are no linear network."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from proofcheck.networks.precision import Matrix, Precision, precision_of


class BadNetwork(ValueError):
    """The input is no linear network with data, or the theorems do not apply to it. The message says why."""


class Data(NamedTuple):
    matrix: Matrix
    """In float64."""
    precision: Precision
    """That it came in."""


def _read(name: str, value: Any) -> Data:
    try:
        array = np.asarray(value)
    except (ValueError, TypeError, RuntimeError) as error:
        raise BadNetwork(f"{name} is no array of numbers: {error}") from None
    if array.dtype.kind not in "biuf":
        raise BadNetwork(f"{name} must hold real numbers, not {array.dtype}")
    if array.ndim != 2 or not array.size:
        raise BadNetwork(f"{name} must be a matrix with at least one row and column; its shape is {array.shape}")
    matrix = array.astype(float, copy=False)
    if not np.isfinite(matrix).all():
        row, column = np.argwhere(~np.isfinite(matrix))[0]
        what = "NaN" if np.isnan(matrix[row, column]) else "an infinite entry"
        raise BadNetwork(f"{name} has {what} in row {row + 1}, column {column + 1}")
    return Data(matrix, precision_of(array))


def checked(weights: Any, inputs: Any, targets: Any) -> tuple[list[Matrix], Data, Data, float]:
    """The layers, X and Y, and the relative rounding error of the coarsest layer."""
    single = getattr(weights, "ndim", 3) < 3
    if single or isinstance(weights, str | Mapping) or not hasattr(weights, "__iter__"):
        raise BadNetwork("the weights are a list of matrices from the input side, [W1, W2, ...]")
    read = [_read(f"W{place}", layer) for place, layer in enumerate(weights, 1)]
    if not read:
        raise BadNetwork("there are no layers")
    inputs, targets = _read("X", inputs), _read("Y", targets)
    layers, x, y = [layer.matrix for layer in read], inputs.matrix, targets.matrix
    if x.shape[1] != y.shape[1]:
        hint = "; they seem to be rows here, so pass X.T and Y.T" if len(x) == len(y) else ""
        raise BadNetwork(f"X has {x.shape[1]} columns and Y has {y.shape[1]}, but each column is one sample{hint}")
    for place, (below, layer) in enumerate(zip([x, *layers], layers, strict=False), 1):
        if layer.shape[1] != len(below):
            raise BadNetwork(
                f"the shapes do not chain: W{place} has {layer.shape[1]} columns, but "
                f"{f'W{place - 1}' if place > 1 else 'X'} has {len(below)} rows; the output is ... @ W2 @ W1 @ X"
            )
    if len(layers[-1]) != len(y):
        raise BadNetwork(f"the shapes do not chain: W{len(layers)} has {len(layers[-1])} rows, but Y has {len(y)}")
    if x.shape[1] < max(len(x), len(y)):
        raise BadNetwork(
            f"the theorems need at least as many samples as inputs and as outputs; there are {x.shape[1]} samples, "
            f"{len(x)} inputs and {len(y)} outputs"
        )
    return layers, inputs, targets, max(layer.precision.relative for layer in read)
