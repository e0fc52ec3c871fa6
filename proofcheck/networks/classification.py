"""Whether a deep linear network is at a global minimum, at a saddle, or at no critical point."""

from __future__ import annotations

from dataclasses import dataclass, field, fields
from itertools import accumulate
from numbers import Real
from typing import Any, Literal

import numpy as np

from proofcheck.native_output import native_output_dropped
from proofcheck.networks.checks import BadNetwork, checked
from proofcheck.networks.escape import escape
from proofcheck.networks.precision import Matrix
from proofcheck.networks.whitening import Whitened, product, size

__all__ = ["BadNetwork", "Classification", "classify"]

TOLERANCE = 1e-5
# Training in a narrow type stalls at about this many times its rounding; the default follows, up to a bound.
_STALLED, _LOOSEST_DEFAULT = 1000, 0.01
# What rounding explains of a gradient is measured by shaking the weights by so many roundings, so many times.
_ROUNDINGS, _SHAKES = 8, 3
# A direction counts as learnt, or as not learnt, if its share is within this of 1 or of 0.
_PARTLY_LEARNT = 0.1


@dataclass(frozen=True, eq=False)
class Classification:
    kind: Literal["global minimum", "saddle", "not critical"]
    reason: str
    theorem: str
    """Which one applies: 2.1, or with a bottleneck 2.2."""
    rank: int
    """Of the product of the layers. At a critical point, the number of directions of the target that it has learnt."""
    min_width: int
    """The rank at a global minimum."""
    layer_ranks: list[int]
    gradient: float
    """The largest gradient in a layer, free of units. At most `tolerance` at a critical point."""
    tolerance: float
    loss: float
    excess_loss: float
    """The loss above the optimum."""
    escape: list[Matrix] | None = field(default=None, repr=False)
    """At a saddle, nearby weights of lower loss."""

    def to_json(self) -> dict[str, Any]:
        """Without the weights of the escape."""
        return {entry.name: getattr(self, entry.name) for entry in fields(self) if entry.name != "escape"}

    def __str__(self) -> str:
        return (
            f"{self.kind}: {self.reason}\n"
            f"rank of the product {self.rank}, least width {self.min_width}, "
            f"ranks of the layers {', '.join(map(str, self.layer_ranks))}\n"
            f"relative gradient {self.gradient:.2g}, tolerance {self.tolerance:.2g}\n"
            f"loss {self.loss:.6g}, above the optimum by {self.excess_loss:.3g}"
        )


def _gradients(layers: list[Matrix], target: Matrix) -> list[tuple[Matrix, Matrix, Matrix]]:
    """For each layer: its gradient, and the products above and below it."""
    error = product(layers) - target
    below = accumulate(layers[:-1], lambda lower, layer: layer @ lower, initial=np.eye(target.shape[1]))
    above = list(accumulate(layers[:0:-1], lambda upper, layer: upper @ layer, initial=np.eye(len(target))))[::-1]
    return [(np.linalg.multi_dot([a.T, error, b.T]), a, b) for a, b in zip(above, below, strict=True)]


def _relative_gradient(network: Whitened, rounding: float) -> float:
    """Each layer's gradient A E B against ‖A‖ ‖target‖ ‖B‖, but for what rounding of the weights explains.

    Where A or B is zero only by cancellation, the quotient would otherwise be noise over noise.
    """
    layers, target, strength = network.layers, network.target, float(network.values[0])
    exact, rng = _gradients(layers, target), np.random.default_rng(0)
    explained = np.zeros(len(layers))
    for _ in range(_SHAKES):
        steps = [_ROUNDINGS * rounding * np.sqrt(np.mean(x * x)) * rng.normal(size=x.shape) for x in layers]
        shaken = _gradients([layer + step for layer, step in zip(layers, steps, strict=True)], target)
        explained += [np.linalg.norm(new[0] - old[0]) for new, old in zip(shaken, exact, strict=True)]
    ratios = [
        max(size(slope) - noise, 0) / (size(upper) * size(lower) * strength or 1)
        for (slope, upper, lower), noise in zip(exact, explained.tolist(), strict=True)
    ]
    # These follow from the gradients being zero, and no choice of basis in the hidden layers can hide them.
    whole = product(layers)
    return max(
        *ratios, *[size(part) / strength**2 for part in (whole.T @ (whole - target), (whole - target) @ whole.T)]
    )


def _layer_rank(layer: Matrix, floor: float) -> int:
    values = np.linalg.svd(layer, compute_uv=False)
    return int((values > floor * values[0]).sum())


def _check_top_directions(network: Whitened, count: int, rounding: float) -> None:
    """That the data tell the strongest directions of the target from the rest, and that the weights can hold them."""
    values = network.values
    if count < len(values) and values[count - 1] - values[count] <= network.noise:
        raise BadNetwork(
            f"Theorem 2.2 needs distinct singular values of Y X^T (X X^T)^-1 X, but number {count} and {count + 1} are "
            "equal at the precision of the data"
        )
    if values[count - 1] <= rounding * values[0]:
        raise BadNetwork(
            f"singular value {count} of Y X^T (X X^T)^-1 X is {values[count - 1] / values[0]:.1g} of the greatest, so "
            f"weights of the precision {rounding:.1g} cannot show whether it was learnt"
        )


@native_output_dropped()
def classify(weights: Any, X: Any, Y: Any, tolerance: float | None = None) -> Classification:
    """Judge the loss ‖W_N ... W_1 X - Y‖² / 2 at `weights = [W_1, ..., W_N]`. Samples are columns.

    Raises `BadNetwork`, a ValueError, if the input is no such network or breaks the assumptions of the theorems.
    """
    layers, x, y, rounding = checked(weights, X, Y)
    if tolerance is not None and not (isinstance(tolerance, Real) and 0 < float(tolerance) < 1):
        raise BadNetwork(f"the tolerance is a number between 0 and 1, such as {TOLERANCE}, not {tolerance!r}")
    tolerance = float(tolerance or min(max(TOLERANCE, _STALLED * rounding), _LOOSEST_DEFAULT))
    network = Whitened(layers, x, y)
    values, k = network.values, min(min(layer.shape) for layer in layers)
    _check_top_directions(network, k, rounding)

    # In these units, the product at a critical point is a projector onto the directions that it has learnt.
    learnt = network.left.T @ product(network.layers) @ network.right / np.sqrt(np.outer(values, values))
    shares = np.linalg.svd(learnt, compute_uv=False)
    rank, on_top = int((shares > 0.5).sum()), float(np.trace(learnt[:k, :k]))
    gradient, theorem = _relative_gradient(network, rounding), "2.2" if k < len(values) else "2.1"
    unsettled = max(np.abs(shares - (shares > 0.5)).max(), abs(on_top - round(on_top)) if rank == k else 0)

    kind: Literal["global minimum", "saddle", "not critical"] = "not critical"
    if gradient > tolerance:
        reason = "the gradient is above the tolerance"
    elif unsettled > _PARTLY_LEARNT or (len(layers) == 1 and rank < k):
        reason = "the gradient is small, but a weak direction of the target is still being learnt"
    elif rank < k:
        kind, reason = "saddle", f"critical, with a product of rank below the least width (Theorem {theorem})"
    elif round(on_top) < k:
        kind, reason = "saddle", "critical, but the product misses one of the top singular directions (Theorem 2.2)"
    else:
        spans = " that spans the top singular directions" if theorem == "2.2" else ""
        kind, reason = "global minimum", f"critical, with a product of rank {k}{spans} (Theorem {theorem})"

    distance, rank_floor = network.distance(network.layers), max(tolerance, rounding)
    return Classification(
        kind,
        reason,
        theorem,
        rank if kind != "not critical" else _layer_rank(product(network.layers), rank_floor),
        k,
        [_layer_rank(layer, rank_floor) for layer in network.layers],
        gradient,
        tolerance,
        network.in_loss_units(distance + network.unfitted),
        network.in_loss_units(max(distance - float(values[k:] @ values[k:]) / 2, 0)),
        escape(network, rank) if kind == "saddle" else None,
    )
