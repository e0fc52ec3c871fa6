"""Nonlinear networks on a few points, with constants that meet the conditions of Theorems 4.1 and 4.2."""

import numpy as np
from exact_matrices import between, exact, floats, identity, integers, of_full_rank, pick, rounded
from network_instances import GLOBAL, SOLVED
from solver import exact_zero_of


def _phi(v):
    return v + v / (2 + 2 * v * v)


def _least_stretch(matrix):
    return np.linalg.svd(floats(matrix), compute_uv=False)[-1]


def _onto_by(W2, W3):
    """A lower bound on the singular values of the Jacobian above j."""
    return rounded(np.array([_least_stretch(W2) * _least_stretch(W3) * 0.8]), 1024)


def _network(rng, dx, dy):
    count, dh = pick(rng, [1, 2, 2, 2, 3]), between(rng, dy, min(dy + 1, 3))
    dj = between(rng, dh, min(dh + 1, 3))
    W1, W2, W3 = of_full_rank(rng, dx, dx), of_full_rank(rng, dh, dj), of_full_rank(rng, dy, dh)
    weights = exact(rng.integers(1, 4, count))
    return {
        "W1": W1,
        "W2": W2,
        "W3": W3,
        "p": [[[weight]] for weight in weights / weights.sum()],
        "x": [np.vstack([exact([[place + 1]]), integers(rng, dx - 1, 1)]) for place in range(count)],
        **{name: list(integers(rng, count, size, 1, bound=2)) for name, size in (("z", dj), ("y", dy), ("noise", dy))},
        "epsilon_1": rounded(np.array([_least_stretch(W1) * 0.9]), 1024),
        "epsilon_2": _onto_by(W2, W3),
    }


def networks(rng):
    dx, dy = between(rng, 1, 3), between(rng, 1, 2)
    return _network(rng, dx, dy) | {"kind": "dx < dy" if dx < dy else "dx = dy" if dx == dy else "dx > dy"}


def free_jacobians(rng):
    """Any Jacobians of full rank, and any errors or none."""
    count, dx, dy = between(rng, 1, 3), between(rng, 1, 2), between(rng, 1, 2)
    dj = dy + between(rng, 0, 1)
    J = [of_full_rank(rng, dy, dj) for _ in range(count)]
    x, g = ([of_full_rank(rng, dx, 1) for _ in range(count)] for _ in range(2))
    growth = min(_least_stretch(after) / _least_stretch(before) for before, after in zip(x, g, strict=True))
    return {
        "J": J,
        "x": x,
        "g": g,
        "p": [[[weight]] for weight in exact(rng.integers(1, 4, count))],
        "r": list(integers(rng, count, dy, 1) * pick(rng, [0, 1, 1])),
        "epsilon_1": rounded(np.array([growth * 0.9]), 1024),
        "epsilon_2": rounded(np.array([min(map(_least_stretch, J)) * 0.9]), 1024),
    }


def _solved(rng, point):
    """The labels come first. Newton's method then moves layer j and the last layer until the gradient in j is zero.

    It never looks at the error itself, and may as well stop where the last layer has lost rank.
    """
    (dy, dh), dj = point["W3"].shape, point["W2"].shape[1]
    count = min(len(point["z"]), dh)
    point = point | {name: point[name][:count] for name in ("p", "x", "y", "noise")}
    given = point["W2"], np.hstack(point["y"])

    def parts(points):
        return points[:, : dj * count].reshape(-1, dj, count), points[:, dj * count :].reshape(-1, dy, dh)

    def gradient(points):
        W2, y = given if points.dtype == object else map(floats, given)
        z, W3 = parts(points)
        v = W2 @ z
        slopes = W2.T @ ((1 + (1 - v * v) / (2 * (1 + v * v) ** 2)) * (W3.swapaxes(1, 2) @ (W3 @ _phi(v) - y)))
        # The solver wants as many equations as unknowns.
        return np.hstack([slopes.reshape(len(points), -1), 0 * W3.reshape(len(points), -1)])

    # With the values of layer j pinned, the equations for the last layer have a rational solution.
    preference = np.repeat([1000, 1], [dj * count, dy * dh])
    found = exact_zero_of(gradient, rng.normal(size=len(preference)), preference)
    if found is None:
        return None
    (z,), (W3,) = parts(found[None])
    return point | {"z": list(z.T[:, :, None]), "W3": W3, "epsilon_2": _onto_by(point["W2"], W3)}


def _built(point, fault):
    if fault == "flat layers above":
        point["W3"][-1] *= 0
    point["y"] = [point["W3"] @ _phi(point["W2"] @ z) for z in point["z"]]
    if fault == "flat layers above":
        point["y"][0][-1] += 1
    if fault == "merging layers below":
        point["W1"] *= 0
    return point


def critical_networks(wide_input):
    """Networks that compute h*, or that a solver found; and near misses, critical only because a condition fails."""

    def draw(rng):
        narrow = between(rng, 1, 2)
        wide = narrow + between(rng, 0, 1)
        point = _network(rng, *((wide, narrow) if wide_input else (narrow, wide)))
        shape = "dx = dy" if narrow == wide else "dx > dy" if wide_input else "dx < dy"
        way = pick(rng, [None] * 3 + [SOLVED] * 3 + ["flat layers above", "merging layers below"])
        if way != SOLVED:
            return _built(point, way) | {"kind": (GLOBAL, shape)}
        for _ in range(4):
            found = _solved(rng, point)
            if found and found["epsilon_2"].all():
                break
        return found and found | {"kind": (SOLVED, shape)}

    return draw


def padding_layers(rng):
    """Layers that keep leading coordinates: all at least dx wide, and from j on at least dy."""
    dx, dy, depth = between(rng, 1, 3), between(rng, 1, 3), between(rng, 2, 4)
    j = between(rng, 1, depth) if dx <= dy else 1
    widths = [dx + between(rng, 0, 2) * (0 < layer < j - 1) for layer in range(j)]
    widths += [dy + between(rng, 0, 2) * (layer < depth) for layer in range(j, depth + 1)]
    if j < depth - 1 and rng.random() < 0.7:
        widths[-2] = min(dx, dy)  # too narrow if dx < dy: a near miss
    return {"W": [identity(above, below) for below, above in zip(widths, widths[1:], strict=False)], "j": j}
