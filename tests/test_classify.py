import pickle
from functools import reduce

import numpy as np
import pytest
from library import module

from proofcheck.networks.checks import BadNetwork
from proofcheck.networks.classification import classify
from proofcheck.networks.files import load_network, network_bytes

instances = module("network_instances")


def loss(weights, X, Y):
    return np.sum((reduce(lambda below, layer: layer @ below, weights, X) - Y) ** 2) / 2


def least_loss(X, Y, k):
    fitted = Y @ np.linalg.pinv(X) @ X
    return (np.sum(Y**2) - np.sum(np.linalg.svd(fitted, compute_uv=False)[:k] ** 2)) / 2


def exact_point(seed, kinds):
    rng = np.random.default_rng(seed)
    while (point := instances.critical_points(*kinds, bottleneck=bool(seed % 2))(rng)) is None:
        pass
    return [layer.astype(float) for layer in point["W"]], point["X"].astype(float), point["Y"].astype(float)


def trained(widths, seed, steps=20_000, dtype=float):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(widths[0], 40)) / np.sqrt(40)
    strengths = np.eye(widths[-1], widths[0]) * np.linspace(1.5, 0.6, widths[0])
    Y = np.linalg.qr(rng.normal(size=(widths[-1],) * 2))[0] @ strengths @ X + 0.01 * rng.normal(size=(widths[-1], 40))
    weights = [rng.normal(size=(b, a)) / np.sqrt(2 * a) for a, b in zip(widths, widths[1:], strict=False)]
    weights, X, Y = [layer.astype(dtype) for layer in weights], X.astype(dtype), Y.astype(dtype)
    for _ in range(steps):
        slopes = instances.loss_gradient(weights, X, Y)
        weights = [layer - 0.05 * slope for layer, slope in zip(weights, slopes, strict=True)]
        if max(np.abs(slope).max() for slope in slopes) < max(1e-7, 30 * np.finfo(dtype).eps):
            break
    return weights, X, Y


def assert_escapes(result, weights, X, Y, within=0.25):
    assert loss(result.escape, X, Y) < loss(weights, X, Y) * (1 - 1e-12)
    for old, new in zip(weights, result.escape, strict=True):
        assert np.linalg.norm(new - old, 2) <= within * max(np.linalg.norm(old, 2), 4)


@pytest.mark.parametrize("widths", [(3, 4, 2), (2, 3, 3, 4), (4, 2, 3), (3, 3, 1, 3, 3), (3, 2)])
@pytest.mark.parametrize("dtype", [np.float64, np.float32])
def test_gradient_descent_ends_at_a_global_minimum(widths, dtype):
    weights, X, Y = trained(widths, 1, dtype=dtype)
    result = classify(weights, X, Y)
    assert (result.kind, result.rank, result.escape) == ("global minimum", min(widths), None)
    assert result.theorem == ("2.2" if min(widths) < min(widths[0], widths[-1]) else "2.1")
    assert result.loss == pytest.approx(least_loss(X.astype(float), Y.astype(float), min(widths)), rel=1e-4)


@pytest.mark.parametrize("steps", [0, 30])
def test_unfinished_training_is_not_critical(steps):
    weights, X, Y = trained((3, 4, 3, 2), 0, steps)
    result = classify(weights, X, Y)
    assert result.kind == "not critical"
    assert result.excess_loss == pytest.approx(loss(weights, X, Y) - least_loss(X, Y, 2))


@pytest.mark.parametrize("seed", range(80))
def test_exact_critical_points_are_told_apart_by_their_loss(seed):
    weights, X, Y = exact_point(seed, [instances.GLOBAL, instances.STRICT, instances.FLAT, instances.SOLVED])
    result = classify(weights, X, Y)
    excess = loss(weights, X, Y) - least_loss(X, Y, result.min_width)
    assert result.kind == ("saddle" if excess > 0.1 else "global minimum")
    assert result.excess_loss == pytest.approx(excess, abs=1e-8)
    if result.kind == "saddle":
        assert_escapes(result, weights, X, Y)


@pytest.mark.parametrize("seed", range(30))
def test_units_and_the_scale_of_layers_change_nothing(seed):
    weights, X, Y = exact_point(seed, [instances.GLOBAL, instances.STRICT, instances.FLAT])
    rng = np.random.default_rng(seed)
    if seed % 3 == 0:
        weights[0] = weights[0] + 0.01 * rng.normal(size=weights[0].shape)
    before = classify(weights, X, Y)
    units, output, c = (
        10.0 ** rng.integers(-12, 12, len(X)),
        10.0 ** rng.integers(-30, 30),
        10.0 ** rng.integers(-99, 99),
    )
    weights[0], weights[1] = weights[0] / units * c, weights[1] / c
    weights[-1] = weights[-1] * output
    after = classify(weights, X * units[:, None], Y * output)
    assert (after.kind, after.rank, after.layer_ranks) == (before.kind, before.rank, before.layer_ranks)
    assert after.gradient == pytest.approx(before.gradient, rel=1e-6, abs=1e-9)
    if after.kind == "saddle":
        assert loss(after.escape, X * units[:, None], Y * output) < loss(weights, X * units[:, None], Y * output)


@pytest.mark.parametrize("depth", [2, 3, 6, 12])
def test_the_zero_network_is_a_saddle_at_any_depth(depth):
    _, X, Y = trained((3, 3), 0, 0)
    weights = [np.zeros((3, 3))] * depth
    result = classify(weights, X, Y)
    assert (result.kind, result.rank) == ("saddle", 0)
    assert_escapes(result, weights, X, Y)


def test_a_very_deep_random_network_is_not_critical():
    weights = list(np.random.default_rng(0).normal(size=(100, 8, 8)) / 3)
    assert classify(weights, np.eye(8), np.diag(np.arange(1.0, 9))).kind == "not critical"


def test_small_weights_and_one_zero_layer_are_not_critical():
    weights, X, Y = trained((3, 3, 3, 3), 0, 0)
    assert classify([1e-4 * layer for layer in weights], X, Y).kind == "not critical"
    assert classify([0 * weights[0], *weights[1:]], X, Y).kind == "not critical"


@pytest.mark.parametrize(("share", "kind"), [(1, "global minimum"), (0.5, "not critical"), (0, "saddle")])
def test_a_direction_weaker_than_the_tolerance_still_counts(share, kind):
    half = np.diag([1, np.sqrt(share * 1e-7)])
    assert classify([half, half], np.eye(2), np.diag([1, 1e-7])).kind == kind


def test_the_tolerance_decides_what_is_critical():
    weights, X, Y = exact_point(0, [instances.GLOBAL])
    weights[0] = weights[0] * 1.001
    assert classify(weights, X, Y).kind == "not critical"
    assert classify(weights, X, Y, tolerance=0.01).kind == "global minimum"


I2, ROW = np.eye(2), np.ones((1, 2))


@pytest.mark.parametrize(
    ("weights", "X", "Y", "cause"),
    [
        ([I2, np.ones((2, 3))], I2, I2, "W2 has 3 columns, but W1 has 2 rows"),
        ([I2, ROW], I2, I2, "W2 has 1 rows, but Y has 2"),
        ([ROW], np.ones((5, 2)), np.ones((5, 1)), "pass X.T and Y.T"),
        ([I2, [[1, np.nan], [0, 1]]], I2, I2, "W2 has NaN in row 1, column 2"),
        ([I2], I2, [[np.inf, 0], [0, 1]], "Y has an infinite entry"),
        ([I2 * 1j], I2, I2, "real numbers"),
        ([[[1, 2], [3]]], I2, I2, "W1 is no array"),
        (I2, I2, I2, "list of matrices"),
        ([], I2, I2, "no layers"),
        ([ROW], I2, np.ones(2), "Y must be a matrix"),
        ([I2], np.ones((2, 1)), np.ones((2, 1)), "at least as many samples"),
        ([I2], np.ones((2, 2)), I2, r"X X\^T must have full rank"),
        ([I2], I2, np.ones((2, 2)), r"Y X\^T must have full rank"),
        ([ROW, ROW.T], I2, I2, "distinct singular values"),
    ],
)
def test_bad_input_names_its_cause(weights, X, Y, cause):
    with pytest.raises(BadNetwork, match=cause):
        classify(weights, X, Y)


def test_an_archive_keeps_the_order_of_more_than_nine_layers(tmp_path):
    weights = [I2 * place for place in range(1, 13)]
    (tmp_path / "net.npz").write_bytes(network_bytes(weights, I2, 2 * I2))
    loaded, X, Y = load_network(tmp_path / "net.npz")
    assert np.array_equal([*loaded, X, Y], [*weights, I2, 2 * I2])


@pytest.mark.parametrize(
    ("arrays", "cause"),
    [
        ({"W1": I2, "W3": I2}, "no array W2"),
        ({}, "no array W1"),
        ({"W0": I2, "W1": I2}, "named W1, W2"),
        ({"W1": I2, "b1": np.ones(2)}, "without biases"),
        ({"W1": np.array([{}])}, "no pickle is ever loaded"),
    ],
)
def test_a_wrong_archive_is_refused(tmp_path, arrays, cause):
    np.savez(tmp_path / "net.npz", X=I2, Y=I2, **arrays)
    with pytest.raises(BadNetwork, match=cause):
        load_network(tmp_path / "net.npz")


@pytest.mark.parametrize("content", [b"", pickle.dumps([I2]), network_bytes([I2], I2, I2)[:-40], None], ids=range(4))
def test_a_file_that_is_no_archive_is_refused(tmp_path, content):
    if content is not None:
        (tmp_path / "net.npz").write_bytes(content)
    with pytest.raises(BadNetwork, match="net.npz"):
        load_network(tmp_path / "net.npz")
