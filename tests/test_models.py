"""What each family of functions says of itself, against finite differences and brute force in plain NumPy."""

import numpy as np
import pytest

from proofcheck import ConvexSet, Function
from proofcheck.core.symbols import var
from proofcheck.core.terms import ONE, number
from proofcheck.numbers.floats import FLOATS
from proofcheck.numbers.values import TRUE
from proofcheck.semantics.evaluator import Evaluator
from proofcheck.semantics.instance import concrete_shape
from proofcheck.semantics.models.piecewise import Folded, PiecewiseQuadratic
from proofcheck.semantics.models.sets import Ball, Box
from proofcheck.semantics.models.smooth import Affine, BumpyAffine, BumpyQuadratic, Quadratic

ROWS = 2000
SCALAR, MAP, SET = Function("f", 2).term, Function("F", 2, out=2).term, ConvexSet("C", 2).term
U, G = var("u", number(2), ONE), var("g", number(2), ONE)
FUNCTIONS = [Quadratic(SCALAR), BumpyQuadratic(SCALAR), *[PiecewiseQuadratic(SCALAR, kinks=k) for k in (False, True)]]


class Sample:
    """Random members of a family, one in each row."""

    def __init__(self, model, positive=(), zero=()):
        self.rng, self.values = np.random.default_rng(0), {}
        for parameter in model.parameters():
            name, draws = parameter.data[2:], self.rng.standard_normal((ROWS, *concrete_shape(parameter, {})))
            if name == "axes":
                draws = np.linalg.qr(draws)[0]
            elif name.startswith(("width", "kink", "ahead", "behind", "radius", *positive)):
                draws = abs(draws)
            self.values[parameter.data] = 0 * draws if name in zero else np.tanh(draws) if name == "fold" else draws

    def points(self):
        return 3 * self.rng.standard_normal((ROWS, 2, 1))

    def __call__(self, term, u=None, g=None):
        return Evaluator(FLOATS, {}, self.values | {"u": u, "g": g})(term).data

    def meets(self, statements, u=None):
        return np.all(np.broadcast_arrays(np.ones(ROWS), *[self(each, u) == TRUE for each in statements]), axis=0)


def dot(a, b):
    return (a * b).sum(axis=1, keepdims=True)


@pytest.mark.parametrize("model", FUNCTIONS)
def test_slopes_and_curvatures_bound_the_values(model):
    sample = Sample(model)
    x, y = sample.points(), sample.points()
    rise = sample(model.value(U), y) - sample(model.value(U), x) - dot(sample(model.slope(U), x), y - x)
    assert (rise >= sample(model.least_curvature().value) / 2 * dot(y - x, y - x) - 1e-7).all()
    greatest = model.greatest_curvature()
    assert bool(greatest.conditions) == model.has_kinks
    assert model.has_kinks or (rise <= sample(greatest.value) / 2 * dot(y - x, y - x) + 1e-7).all()


@pytest.mark.parametrize("model", [*FUNCTIONS, Affine(MAP), BumpyAffine(MAP), Folded(MAP)])
def test_the_steepness_is_a_lipschitz_constant(model):
    sample = Sample(model, zero=("curvature", "curvature_3"))
    assert sample.meets([*model.conditions(), *model.steepness().conditions]).all()
    x = sample.points()
    y = x + sample.points() / 30
    change = sample(model.value(U), x) - sample(model.value(U), y)
    assert (dot(change, change) <= sample(model.steepness().value) ** 2 * dot(x - y, x - y) + 1e-9).all()


@pytest.mark.parametrize("model", [FUNCTIONS[0], *FUNCTIONS[2:]])
def test_the_prox_is_the_lowest_point_and_gives_a_subgradient(model):
    sample = Sample(model, positive=("curvature",))
    x = sample.points()
    near = sample(model.prox(U, number(2)), x)
    other = near + sample.points() / 30
    heights = [sample(model.value(U), y) + dot(y - x, y - x) / 4 for y in (near, other)]
    assert (heights[0] <= heights[1] + 1e-9).all()
    anchor, y = sample.values["f·anchor"], sample.points()
    slope = sample(model.nearest_subgradient(U, G), anchor, x)
    assert (sample(model.value(U), y) >= sample(model.value(U), anchor) + dot(slope, y - anchor) - 1e-9).all()


@pytest.mark.parametrize("model", FUNCTIONS[2:])
def test_a_lowest_point_needs_no_convexity(model):
    sample = Sample(model, positive=("curvature_1", "curvature_3"), zero=("tilt",))
    anchor = sample.values["f·anchor"]
    accepted = sample.meets(model.is_lowest_at(U), anchor)
    assert (sample(model.least_curvature().value).ravel()[accepted] < 0).any() and not accepted.all()
    for _ in range(30):
        heights = sample(model.value(U), sample.points()) - sample(model.value(U), anchor)
        assert (heights.ravel()[accepted] >= -1e-9).all()


def test_the_twist_is_a_lipschitz_constant_of_the_hessian():
    model = BumpyQuadratic(SCALAR)
    sample, step = Sample(model), 1e-3
    x, along = sample.points() / 3, sample.points()
    along /= np.sqrt(dot(along, along))
    slopes = [dot(sample(model.slope(U), x + side * step * along), along) for side in (-1, 0, 1)]
    shares = abs(slopes[0] - 2 * slopes[1] + slopes[2]) / step**2 / sample(model.twist())
    assert 0.8 < shares.max() <= 1


@pytest.mark.parametrize("model", [Box(SET), Ball(SET)])
def test_a_projection_makes_an_obtuse_angle_with_the_set(model):
    sample = Sample(model)
    x = sample.points()
    foot, inside = sample(model.project(U), x), sample(model.project(U), sample.points())
    assert (dot(x - foot, inside - foot) <= 1e-9).all()
    assert (sample.meets([model.contains(U)], x) == (abs(x - foot).max(axis=(1, 2)) < 1e-9)).all()
