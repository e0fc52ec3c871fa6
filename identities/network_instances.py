"""Exact critical points of deep linear networks: built from the spectrum of the data, or found by a solver."""

from functools import reduce
from typing import NamedTuple

import numpy as np
from exact_matrices import between, diagonal, exact, floats, integers, inverse, of_full_rank, pick, rotation, zero
from solver import exact_zero_of

GLOBAL, STRICT, FLAT, SOLVED = "global minimum", "strict saddle", "flat saddle", "found by a solver"
# Two sorts of strict saddle behind a bottleneck, each of which fails just one condition of Theorem 2.2.
WRONG_SPACE, STARVED = "wrong column space", "rank below k"


class Data(NamedTuple):
    X: np.ndarray
    Y: np.ndarray
    U: np.ndarray
    """The left singular vectors of Yp, all rational."""
    R0: np.ndarray


def data(rng, dx, dy):
    """X = S V1' and Y = U Σ V1' + T V2', so that Yp = U Σ V1', with distinct singular values."""
    m, least = max(dx, dy) + between(rng, 0, 1), min(dx, dy)
    U, V, S = rotation(rng, dy), rotation(rng, m), of_full_rank(rng, dx, dx, bound=1)
    values = sorted(rng.choice(least + 2, least, replace=False) + 1, reverse=True)
    signal = U @ diagonal(map(int, values), dy, dx)
    Y = np.hstack([signal, integers(rng, dy, m - dx, bound=2)]) @ V.T
    return Data(S @ V[:, :dx].T, Y, U, signal @ inverse(S))


def random_widths(rng, bottleneck, depth):
    dx, dy = (between(rng, 1 + bottleneck, 3 + (rng.random() < 0.2)) for _ in range(2))
    least = between(rng, 1, min(dx, dy) - 1) if bottleneck else min(dx, dy)
    hidden = [between(rng, least, max(least, 3)) for _ in range(depth - 1)]
    if bottleneck:
        hidden[rng.integers(depth - 1)] = least
    return [dx, *hidden, dy]


def _layers(sample, widths, strengths):
    """Slot s of layer l carries `strengths[direction][l]` of the s-th direction listed."""
    layers = [zero(above, below) for below, above in zip(widths, widths[1:], strict=False)]
    for slot, (direction, factors) in enumerate(strengths.items()):
        layers[0][slot] = factors[0] * (sample.U[:, direction] @ sample.R0)
        layers[-1][:, slot] = factors[-1] * sample.U[:, direction]
        for layer, factor in zip(layers[1:-1], factors[1:-1], strict=True):
            layer[slot, slot] += factor
    return layers


def _disguised(rng, layers):
    """Another basis in each hidden layer changes neither the product nor the kind of the point."""
    for place in range(len(layers) - 1):
        basis = of_full_rank(rng, len(layers[place]), len(layers[place]), bound=1)
        layers[place : place + 2] = basis @ layers[place], layers[place + 1] @ inverse(basis)
    return layers


def _built(rng, sample, widths, kind):
    depth, k, available = len(widths) - 1, min(widths), min(widths[0], widths[-1])
    kept = range({GLOBAL: k, WRONG_SPACE: k - 1, STARVED: k - 1}.get(kind, between(rng, 0, k - 1)))
    strengths = {direction: [1] * depth for direction in kept}
    if kind == STARVED:
        strengths[k - 1] = [0, 0, *[1] * (depth - 2)]
    elif kind == WRONG_SPACE or (kind == STRICT and len(kept) + 1 < available and rng.random() < 0.7):
        # A weaker direction in the place of a stronger one.
        strengths = {direction: [1] * depth for direction in [*kept, between(rng, len(kept) + 1, available - 1)]}
    elif kind == STRICT:
        # The next direction runs through all layers but two.
        strengths[len(kept)] = rng.permutation([0, 0, *[1] * (depth - 2)]).tolist()
    return _disguised(rng, _layers(sample, widths, strengths))


def loss_gradient(layers, X, Y):
    """By back-propagation, for layers that may be batched."""
    inputs = [X]
    for layer in layers:
        inputs.append(layer @ inputs[-1])
    error, slopes = inputs.pop() - Y, []
    for layer, below in zip(layers[::-1], inputs[::-1], strict=True):
        slopes.append(error @ below.swapaxes(-1, -2))
        error = layer.swapaxes(-1, -2) @ error
    return slopes[::-1]


def _solved(rng, sample, widths):
    """Newton's method knows nothing of the theorems, and converges to saddles as readily as to minima."""
    shapes = list(zip(widths[1:], widths, strict=False))
    ends = np.cumsum([0, *[height * width for height, width in shapes]])
    rough = floats(sample.X), floats(sample.Y)

    def layers_of(points):
        return [points[:, a:b].reshape(-1, *shape) for a, b, shape in zip(ends, ends[1:], shapes, strict=False)]

    def gradient(points):
        slopes = loss_gradient(layers_of(points), *(sample[:2] if points.dtype == object else rough))
        return np.hstack([slope.reshape(len(points), -1) for slope in slopes])

    point = exact_zero_of(gradient, rng.normal(size=ends[-1]) * 1.5)
    return None if point is None else [layer[0] for layer in layers_of(point[None])]


def _instance(sample, layers, *labels):
    dx, dy = len(sample.X), len(sample.Y)
    shape = "dx < dy" if dx < dy else "dx = dy" if dx == dy else "dx > dy"
    return {"W": layers, "X": sample.X, "Y": sample.Y, "kind": (*labels, shape)}


def critical_points(*kinds, bottleneck):
    """A generator that takes the kinds in equal shares."""

    def draw(rng):
        kind = pick(rng, kinds)
        for _ in range(4):
            depth = between(rng, 2 + (kind in (FLAT, STARVED)), 3 if kind == SOLVED else 4)
            widths = random_widths(rng, bottleneck, depth)
            if kind == STARVED:
                widths[-2] = min(widths)
            sample = data(rng, widths[0], widths[-1])
            layers = _solved(rng, sample, widths) if kind == SOLVED else _built(rng, sample, widths, kind)
            if layers is not None:
                return _instance(sample, layers, STRICT if kind in (WRONG_SPACE, STARVED) else kind)
        return None

    return draw


# Each has a share of near misses, which fail a hypothesis: without it, they refute the claim.
minima = critical_points(GLOBAL, GLOBAL, GLOBAL, SOLVED, SOLVED, STRICT, bottleneck=False)
saddles = critical_points(*[STRICT, FLAT, SOLVED] * 2, GLOBAL, bottleneck=False)
bottleneck_minima = critical_points(GLOBAL, GLOBAL, SOLVED, SOLVED, WRONG_SPACE, STARVED, bottleneck=True)
bottleneck_saddles = critical_points(STRICT, WRONG_SPACE, *[FLAT, SOLVED] * 2, GLOBAL, bottleneck=True)
bottleneck_points = critical_points(GLOBAL, GLOBAL, WRONG_SPACE, WRONG_SPACE, SOLVED, bottleneck=True)


def any_critical_point(rng):
    return critical_points(GLOBAL, STRICT, FLAT, SOLVED, bottleneck=bool(rng.integers(2)))(rng)


def nearly_critical(rng):
    """Bottleneck points of which just one half, above or below, may be at its best."""
    if rng.random() < 0.6:
        return bottleneck_points(rng)
    widths = random_widths(rng, True, between(rng, 2, 4))
    X, Y, _, R0 = sample = data(rng, widths[0], widths[-1])
    narrow = widths.index(min(widths))
    layers = [of_full_rank(rng, above, below) for below, above in zip(widths, widths[1:], strict=False)]
    lower, upper = (reduce(lambda a, b: b @ a, part) for part in (layers[:narrow], layers[narrow:]))
    try:
        if rng.random() < 0.5 and narrow == 1:
            layers[0] = inverse(upper.T @ upper) @ upper.T @ R0
        elif narrow == len(layers) - 1:
            layers[-1] = Y @ X.T @ lower.T @ inverse(lower @ X @ X.T @ lower.T)
    except ZeroDivisionError:
        return None
    return _instance(sample, layers, "not critical")


def bottleneck_data(rng):
    """Data with rational singular vectors; two bases of the top k; and an R of rank k at or near the best."""
    dx, k, dy = random_widths(rng, True, 2)
    X, Y, U, R0 = data(rng, dx, dy)
    kind = pick(rng, ["the optimum", "near the optimum", "other singular vectors"])
    basis = U[:, 1 : k + 1] if kind == "other singular vectors" else U[:, :k]
    nudge = integers(rng, dy, k) / 64 * int(kind == "near the optimum")
    bases = {"U1": U[:, :k], "U2": U[:, :k] * exact(rng.choice([-1, 1], k))}
    return {"X": X, "Y": Y, "M": R0 @ X, "T": R0, "k": k, "R": (basis + nudge) @ basis.T @ R0, "kind": kind, **bases}


def gaussian_layers(rng):
    widths = rng.integers(1, 5, between(rng, 3, 5))
    return {"W": [rng.normal(size=(above, below)) for below, above in zip(widths, widths[1:], strict=False)]}


def residual_networks(rng):
    """Small layers whose product is the true map on the support of x; or a layer that cancels the identity."""
    d, depth = between(rng, 1, 3), between(rng, 2, 3)
    kind = pick(rng, ["invertible covariance", "singular covariance"] * 2 + ["dead layers"])
    identity, root = diagonal([1] * d, d, d), of_full_rank(rng, d, d)
    layers = [integers(rng, d, d) / (4 * d) for _ in range(depth)]
    R = reduce(lambda below, layer: (identity + layer) @ below, layers, identity)
    if kind == "singular covariance":
        R = R + integers(rng, d, 1) @ inverse(root)[-1:]
        root[:, -1] *= 0
    if kind == "dead layers":
        layers[:2] = -identity, -identity
    return {"W": layers, "R": R, "Sigma": root @ root.T, "kind": kind}
