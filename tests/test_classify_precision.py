"""Ranks of data go by their precision."""

import numpy as np
import pytest

from proofcheck import classify
from proofcheck.networks.checks import BadNetwork


def through_text(layout):
    return lambda array: np.vectorize(lambda entry: float(layout.format(entry)))(array.astype(np.float32))


STORES = {
    "float64": lambda array: array,
    "float32": lambda array: array.astype(np.float32),
    "float16": lambda array: array.astype(np.float16),
    "float32 in float64": lambda array: array.astype(np.float32).astype(float),
    "float16 in float32": lambda array: array.astype(np.float16).astype(np.float32),
    "bfloat16 in float32": lambda array: (array.astype(np.float32).view(np.uint32) >> 16 << 16).view(np.float32),
    "float32 in lists": lambda array: array.astype(np.float32).tolist(),
    "shortest text": lambda array: array.astype(np.float32).astype(str).astype(float),
    "shortest text of float16": lambda array: array.astype(np.float16).astype(str).astype(float),
    "six places": through_text("{:.6f}"),
    "twelve digits": through_text("{:.12g}"),
    "four places in float32": lambda array: through_text("{:.4f}")(array).astype(np.float32),
}
each_store = pytest.mark.parametrize("store", STORES.values(), ids=STORES)


def exact_fit(seed, strengths, samples=60):
    """Widths 10, 8 and 5, with a teacher of those singular values."""
    rng = np.random.default_rng(seed)
    left, hidden, right = (np.linalg.qr(rng.normal(size=(size, 5)))[0] for size in (5, 8, 10))
    roots, X = np.sqrt(strengths), rng.normal(size=(10, samples))
    weights = [hidden * roots @ right.T, left * roots @ hidden.T]
    return weights, X, weights[1] @ weights[0] @ X


@each_store
@pytest.mark.parametrize("seed", range(4))
def test_a_teacher_of_low_rank_is_refused_at_every_precision(store, seed):
    weights, X, Y = exact_fit(seed, [2, 1, 0, 0, 0], samples=[12, 60, 60, 1000][seed])
    for stored in ([list(map(store, weights)), store(X), store(Y)], [weights, X, store(Y)]):
        with pytest.raises(BadNetwork, match="its rank is 2"):
            classify(*stored)


@each_store
@pytest.mark.parametrize("seed", range(4))
def test_a_teacher_of_full_rank_is_fitted_at_every_precision(store, seed):
    weights, X, Y = exact_fit(seed, [2, 1.5, 1, 0.7, 0.5])
    result = classify(list(map(store, weights)), store(X), store(Y), tolerance=0.05)
    assert (result.kind, result.layer_ranks) == ("global minimum", [5, 5])


@each_store
def test_dependent_inputs_are_refused_at_every_precision(store):
    weights, X, Y = exact_fit(0, [2, 1.5, 1, 0.7, 0.5])
    X[0] = (X[1] + X[2]) / 3
    with pytest.raises(BadNetwork, match="X has rank 9"):
        classify(weights, store(X), Y)


@each_store
def test_a_tie_at_the_bottleneck_is_refused_at_every_precision(store):
    rng = np.random.default_rng(0)
    X, turn = np.linalg.qr(rng.normal(size=(30, 3)))[0].T, np.linalg.qr(rng.normal(size=(3, 3)))[0]
    with pytest.raises(BadNetwork, match="distinct singular values"):
        classify([np.eye(1, 3), turn[:, :1]], store(X), store(turn @ X))


def test_a_teacher_that_was_multiplied_out_in_float32():
    weights, X, _ = exact_fit(0, [2, 1, 0, 0, 0])
    (first, second), X = [layer.astype(np.float32) for layer in weights], X.astype(np.float32)
    for Y in (second @ first @ X, (second @ first).astype(float) @ X):
        with pytest.raises(BadNetwork, match=r"its rank is 2 at the precision of the data \(1e-07\)"):
            classify([first, second], X, Y)


def test_a_weak_direction_counts_only_where_the_weights_can_hold_it():
    weights, X, Y = exact_fit(0, [2, 1, 1, 1, 1e-9])
    assert classify(weights, X, Y).kind == "global minimum"
    with pytest.raises(BadNetwork, match="cannot show whether it was learnt"):
        classify([layer.astype(np.float32) for layer in weights], X, Y)


@pytest.mark.parametrize("step", [1, 1 / 256, 1 / 2048, 0.1])
def test_numbers_on_a_grid_are_exact(step):
    rng = np.random.default_rng(0)
    X = rng.integers(1, 256, (2, 50)) * float(step)
    teacher = np.array([[1, 1], [1, 1 + np.pi * 1e-8]])
    assert classify([teacher], X, teacher @ X).kind == "global minimum"


def test_rounding_is_no_rank_of_a_layer_at_a_fine_tolerance():
    rng = np.random.default_rng(0)
    layer = (rng.normal(size=(6, 2)) @ rng.normal(size=(2, 6))).astype(np.float32)
    assert classify([layer], np.eye(6), np.diag(np.arange(1.0, 7)), tolerance=1e-12).layer_ranks == [2]
