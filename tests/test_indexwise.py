"""Evaluating all positions of an index at once gives what the loop over them gives."""

import numpy as np
import pytest

import proofcheck as pc
from proofcheck import Max, Mean, Min, Product, Sum, for_all, implies
from proofcheck.core.signature import lower
from proofcheck.core.terms import free_symbols
from proofcheck.numbers.certified import certified, midpoint
from proofcheck.numbers.floats import FLOATS
from proofcheck.numbers.meter import METER
from proofcheck.numbers.values import DOUBTFUL, SOUND
from proofcheck.semantics.evaluator import Evaluator
from proofcheck.semantics.indexwise import IndexwiseEvaluator, can_batch
from proofcheck.semantics.instance import rationals, slots

n, m = pc.dims("n m")
A, B, x, s = pc.Matrix("A", n, n), pc.Matrix("B", m, m), pc.Vector("x", n), pc.Scalar("s")
F, W = pc.Family("F", n, m, m), pc.Chain("W", n, width=m)
i, j = pc.Index("i", 1, n), pc.Index("j", 1, n)
before, after = pc.Index("h", 1, i - 1), pc.Index("k", i + 1, n)

FOLDS = {
    "entries and the index as a number": Sum(x[i] ** 2 / i + s, i),
    "a body without the index": Sum(s * B, i),
    "a double sum": Sum(Sum(x[i] * x[j] / (i + j - 1), j), i),
    "a triangle with empty ranges": Sum(Sum(A[i, before], before) * Product(x[after], after), i),
    "the order of factors": Product(F[i] + s * B, i),
    "partial products": Sum(Product(W[after], after) @ F[i], i),
    "powers of either sign": Sum(B ** (i - 3), i),
    "scalar powers": Sum(s ** (n - i) * x[i], i),
    "extremes": Max(Min(A[i, j] * j, j), i),
    "an extreme of an empty range": Sum(Max(x[before], before), i),
    "undefined summands": Mean(pc.log(x[i] + 3) / (A[i, i] - 1), i),
    "unit vectors": Sum(pc.unit(n, n + 1 - i) @ pc.unit(n, i).T * x[i], i),
    "columns": Sum(pc.columns(A, i, i) * x[i], i),
    "a spectrum": Sum(pc.sigma(A, i) / i + pc.norm(F[i], 2), i),
    "a clamped position": Sum(x[pc.minimum(2 * i, n)], i),
    "all entries": for_all(i, for_all(j, abs(A[i, j]) <= 2 + i * j)),
    "all of an empty range": for_all(i, for_all(before, x[before] <= x[i] + 4)),
    "a guarded position": for_all(i, implies(i < n, x[i + 1] - x[i] <= 4)),
    "a position out of range": for_all(i, x[i + 1] <= 9),
    "a statement that is partly undefined": for_all(i, pc.sqrt(x[i] + 2) <= 2),
    "some member": pc.exists(i, pc.det(F[i]) == 0),
}


def both(term, system, size, seed):
    rng, sizes = np.random.default_rng(seed), {"n": size, "m": 2}
    shapes = slots(free_symbols(term), sizes)
    values = {name: system.lift(rationals(rng.integers(-3, 4, (6, *shape)).tolist())) for name, shape in shapes.items()}
    with np.errstate(all="ignore"):
        return [kind(system, sizes, values)(term) for kind in (Evaluator, IndexwiseEvaluator)]


def assert_alike(looped, batched):
    states = [np.broadcast_to(SOUND if value.state is None else value.state, 6) for value in (looped, batched)]
    assert states[0].tolist() == states[1].tolist()
    for row in np.flatnonzero(states[0] <= DOUBTFUL):
        entries = [np.ravel(value.data[row % len(value.data)]) for value in (looped, batched)]
        expected, found = ([float(midpoint(entry)) for entry in side] for side in entries)
        assert found == pytest.approx(expected, rel=1e-9, abs=1e-9)


@pytest.mark.parametrize("name", FOLDS)
def test_a_batch_of_positions_agrees_with_the_loop(name):
    term = lower(FOLDS[name].term)
    for seed, size in enumerate((4, 5, 7)):
        assert_alike(*both(term, FLOATS, size, seed))
        with certified(30) as system:
            assert_alike(*both(term, system, size, seed))


def test_a_long_double_sum_takes_little_work():
    term, start = lower(FOLDS["a double sum"].term), METER.work
    value = IndexwiseEvaluator(FLOATS, {"n": 200}, {"x": np.ones((1, 200, 1))})(term)
    assert value.data.item() == pytest.approx((1 / (np.add.outer(range(200), range(200)) + 1)).sum())
    assert METER.work - start < 1000


def test_a_body_whose_shape_moves_is_left_to_the_loop():
    assert not can_batch(lower(Sum(pc.fro(pc.Chain("V", n)[i]), i).term))
