"""Weights of lower loss near a saddle, also where the Hessian shows no way down."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import accumulate

import numpy as np

from proofcheck.networks.precision import Matrix
from proofcheck.networks.whitening import Whitened, product, size

Layers = list[Matrix]
Move = Callable[[float], Iterator[Layers]]
"""From a relative step length to points that far away."""

# Relative to a layer's size. At a flat saddle of depth N a step gains only its N-th power, so they reach far.
_STEPS = (1e-3, 4e-3, 0.016, 0.05, 0.15, 0.4, 0.7, 1.0)
# Of the zero network's loss: far above what rounding in float64 makes of a loss.
_VISIBLE_GAIN = 1e-10


def _unit(vector: Matrix) -> Matrix:
    return vector / (np.linalg.norm(vector) or 1)


def _turn(layers: Layers, weak: tuple[Matrix, Matrix], strong: tuple[Matrix, Matrix]) -> Move:
    """Turn the weakest pair of singular vectors that was learnt toward the strongest that was not."""

    def turned(matrix: Matrix, start: Matrix, end: Matrix, angle: float) -> Matrix:
        plane = np.stack([start, end], axis=1)
        change = np.array([[np.cos(angle) - 1, -np.sin(angle)], [np.sin(angle), np.cos(angle) - 1]])
        return matrix + plane @ change @ (plane.T @ matrix)

    def move(step: float) -> Iterator[Layers]:
        for angle in (step, -step):
            first = turned(layers[0].T, weak[1], strong[1], angle).T
            yield [first, *layers[1:-1], turned(layers[-1], weak[0], strong[0], angle)]

    return move


def _channels(layers: Layers, missing: Matrix, left: Matrix, right: Matrix) -> list[Move]:
    """Open one more channel from input to output, for no more inputs than outputs.

    Each hidden space splits into what carries the learnt directions and an idle rest, on which the product is zero.
    From the last layer that an idle signal reaches, changes of rank one lead it on to the missing part of the target.
    """
    carried = list(accumulate(layers, lambda below, layer: layer @ below, initial=right))
    readers = list(accumulate(layers[::-1], lambda above, layer: above @ layer, initial=left.T))[::-1]
    readers = [np.linalg.solve(a @ b, a).astype(float) for a, b in zip(readers, carried, strict=True)]
    signals = list(accumulate(layers, lambda below, layer: layer @ below, initial=np.eye(len(right)) - right @ right.T))
    scales, rng = [max(size(layer), 1) for layer in layers], np.random.default_rng(0)

    def idle(place: int, vector: Matrix) -> Matrix:
        return vector - carried[place] @ (readers[place] @ vector)

    def change(place: int, output: Matrix, signal: Matrix) -> Matrix:
        functional = signal - readers[place].T @ (carried[place].T @ signal)
        return scales[place] * np.outer(_unit(output), _unit(functional))

    def from_layer(start: int) -> Move:
        entering = np.linalg.svd(signals[start] @ missing.T, full_matrices=False)[0][:, 0]
        wanted = missing @ (signals[start].T @ entering)
        spare = [idle(place + 1, rng.normal(size=len(layer))) for place, layer in enumerate(layers)]

        def move(step: float) -> Iterator[Layers]:
            moved, signal = list(layers), entering
            for place in range(start, len(layers)):
                passed = idle(place + 1, layers[place] @ signal) if place > start else np.zeros(len(layers[place]))
                output = wanted if place == len(layers) - 1 else spare[place]
                moved[place] = layers[place] + np.copysign(step, passed @ output) * change(place, output, signal)
                signal = _unit(idle(place + 1, (moved[place] - layers[place]) @ signal) + passed)
            # The product is linear in the first change, so its best length is known.
            first = moved[start] - layers[start]
            closed = [*moved[:start], layers[start], *moved[start + 1 :]]
            effect = product([*moved[:start], first, *moved[start + 1 :]])
            gap = missing + product(layers) - product(closed)
            length = np.clip(np.vdot(effect, gap) / (np.vdot(effect, effect) or 1), -1, 1)
            yield [*moved[:start], layers[start] + length * first, *moved[start + 1 :]]

        return move

    return [from_layer(start) for start in range(len(layers)) if signals[start].any()]


def _mirrored(layers: Layers) -> Layers:
    return [layer.T for layer in layers[::-1]]


def _moves(network: Whitened, rank: int) -> list[Move]:
    layers, whole = network.layers, product(network.layers)
    left, _, right = np.linalg.svd(whole, full_matrices=False)
    left, right, missing = left[:, :rank], right[:rank].T, network.target - whole
    moves = []
    if rank:
        outputs, _, inputs = np.linalg.svd(missing, full_matrices=False)
        moves.append(_turn(layers, (left[:, -1], right[:, -1]), (outputs[:, 0], inputs[0])))
    if rank == min(min(layer.shape) for layer in layers):
        return moves
    if whole.shape[1] <= whole.shape[0]:
        return moves + _channels(layers, missing, left, right)

    def backward(move: Move) -> Move:
        return lambda step: map(_mirrored, move(step))

    return moves + [backward(move) for move in _channels(_mirrored(layers), missing.T, right, left)]


def escape(network: Whitened, rank: int) -> Layers | None:
    """The nearest point tried whose loss is lower by far more than rounding; failing that, the lowest."""
    moves, start = _moves(network, rank), network.distance(network.layers)
    lowest, best = start, None
    for step in _STEPS:
        for layers in (point for move in moves for point in move(step)):
            if (loss := network.distance(layers)) < lowest:
                lowest, best = loss, layers
        if start - lowest > _VISIBLE_GAIN * network.zero_loss:
            break
    return None if best is None else network.restored(best)
