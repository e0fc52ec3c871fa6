"""The number systems that may refute a claim, against mpmath."""

import random
from fractions import Fraction

import mpmath
import numpy as np
import pytest
import sympy
from every_operation import EXPRESSIONS, STATEMENTS
from flint import arb, arb_mat, fmpq

import proofcheck as pc
from proofcheck.core.signature import lower, sort_of
from proofcheck.core.terms import free_symbols
from proofcheck.numbers import enclosures
from proofcheck.numbers.certified import certified
from proofcheck.numbers.constants import Root
from proofcheck.numbers.exact import Exact
from proofcheck.numbers.reals import ball_of
from proofcheck.numbers.symbolic import Symbolic
from proofcheck.numbers.system import WIDE, Unable, objects
from proofcheck.numbers.values import FALSE, TRUE
from proofcheck.ops.irrational.point import ClosedPoint, Entry, Place, depends_on_a_choice
from proofcheck.semantics.evaluator import Evaluator
from proofcheck.semantics.instance import slots
from proofcheck.semantics.irrational import IrrationalEvaluator

t = pc.Scalar("t")
HIDDEN_ZERO = pc.sin(t) ** 2 + pc.cos(t) ** 2 - 1


@pytest.mark.parametrize("outer", [pc.tanh, pc.sin, abs, lambda z: pc.log(1 + z), lambda z: pc.exp(z) - 1])
def test_a_function_of_a_hidden_zero_has_no_sign(outer):
    assert pc.check(pc.sign(outer(HIDDEN_ZERO)) == 0, engines="test", instances=2).verdict != "refuted"


def test_sympy_reads_no_sign_from_its_own_numerics():
    zero = sympy.sin(1) ** 2 + sympy.cos(1) ** 2 - 1
    tiny = sympy.Rational(1, 10**200)
    signs = Symbolic().signs(objects([sympy.tanh(zero), sympy.tanh(zero + tiny), sympy.tanh(zero - tiny)], 3))
    assert signs.tolist() == [0, 1, -1]


@pytest.mark.parametrize(
    ("rows", "radius"),
    [
        ([[1, 1, 1]] * 3, 3),
        ([[2, -1], [1, 0]], 1),
        ([[1, -1], [1, -1]], 0),
        ([[1, 1, 0, 0], [1, 1, 0, 0], [0, 0, 1, 1], [0, 0, 1, 1]], 2),
        ([[0, -1, 1, 0], [1, 0, 0, 1], [0, 0, 0, -1], [0, 0, 1, 0]], 1),
    ],
)
def test_the_radius_of_an_irrational_matrix_with_repeated_eigenvalues(rows, radius):
    with certified(50):
        matrix = arb_mat(rows) * arb(2).sqrt()
        for ball in (enclosures.spectral_radius(matrix), enclosures._radius_by_powers(matrix)):
            assert ball.overlaps(radius * arb(2).sqrt()) and ball.rad() < 1e-3


def test_a_claim_about_such_a_radius_is_decided():
    radius = pc.spectral_radius(pc.sqrt(2) * pc.ones(3, 3))
    assert pc.check(radius < 5, engines="test").verdict == "tested"
    assert pc.check(radius < 4, engines="test", hints=False).verdict == "refuted"


def test_a_ball_around_zero_has_no_sign():
    with certified(30) as system:
        entries = objects([arb(0, 1e-40), arb(0), fmpq(0), arb(-2), fmpq(1, 3)], 5)
        assert system.signs(entries).tolist() == [WIDE, 0, 0, -1, 1]


def test_overlapping_balls_are_ordered_by_what_they_may_hold():
    top, bottom = enclosures.in_falling_order([arb(1, 0.01), arb(0.9, 0.5)])
    assert top.contains(arb(1.3)) and top.contains(arb(1)) and bottom.contains(arb(0.5)) and bottom.contains(arb(1))


def random_number(rng, system, depth):
    """The same number in the exact system and in mpmath."""
    if not depth:
        fraction = Fraction(rng.randint(1, 9), rng.randint(1, 3))
        return system.number(fraction), mpmath.mpf(fraction.numerator) / fraction.denominator
    (a, x), (b, y) = (random_number(rng, system, rng.randrange(depth)) for _ in range(2))
    name = rng.choice(["+", "*", "/", "pi", "sqrt", "sqrt", "exp", "log", "sin", "cos", "tanh"])
    if name == "pi":
        return a * system.pi(), x * mpmath.pi
    if name in "+*/":
        return {"+": (a + b, x + y), "*": (a * b, x * y), "/": (a / (b * b + 1), x / (y * y + 1))}[name]
    if name in ("sqrt", "log"):
        a, x = a * a + 1, x * x + 1
    return system.function(name, objects([a], 1))[0], getattr(mpmath, name)(x)


@pytest.mark.parametrize("seed", range(40))
def test_exact_numbers_have_the_signs_that_mpmath_sees(seed):
    rng = random.Random(seed)
    with certified(30) as plain, mpmath.workdps(120):
        system = Exact(plain)
        (a, x), (b, y) = (random_number(rng, system, 2) for _ in range(2))
        assert arb(ball_of(a - b)).overlaps(arb(mpmath.nstr(x - y, 100), 1e-90 * float(1 + abs(x) + abs(y))))
        roots = system.function("sqrt", objects([a * a + 2, (a * a + 2) * 3, fmpq(3)], 3))
        zero = roots[0] * roots[2] - roots[1]
        hair = fmpq(1, 10**90)
        signs = system.signs(objects([a - b, zero + hair, zero], 3)).tolist()
        assert signs[0] in (WIDE, 0 if abs(x - y) < 1e-100 else mpmath.sign(x - y))
        assert signs[1] in (WIDE, 1) and signs[2] in (WIDE, 0)


def test_equal_surds_are_proved_equal_and_conjugates_are_not():
    with certified(30) as plain:
        system = Exact(plain)
        two, three, six = system.function("sqrt", objects([fmpq(2), fmpq(3), fmpq(6)], 3))
        nested = system.function("sqrt", objects([5 + 2 * six], 1))[0]
        assert system.signs(objects([nested - two - three, nested + two + three, two * three - six], 3)).tolist() == [
            0,
            1,
            0,
        ]


@pytest.mark.parametrize("name", ["sqrt", "exp", "log", "sin", "cos", "tanh", "expm", "eigenvalues", "rotation"])
def test_slopes_are_those_of_difference_quotients(name):
    def function(system, z):
        if name in ("expm", "eigenvalues", "rotation"):
            matrix = objects([z * z, z if name != "rotation" else -9 * z, z, fmpq(3)], 1, 2, 2)
            return (system.eigenvalues(matrix) if name == "eigenvalues" else system.expm(matrix))[0, 1, 0]
        return system.function(name, objects([z * z / (1 + z)], 1))[0]

    with certified(50) as plain:
        system, centre, step = Exact(plain), fmpq(7, 5), fmpq(1, 10**20)
        slope = function(system, system.generator(arb(centre) + arb(0, 1e-12), arb_mat([[1]]))).slope[0, 0]
        quotient = (function(plain, centre + step) - function(plain, centre)) / step
        assert slope.contains(quotient) and np.isclose(float(slope), float(quotient))


def test_a_product_of_matrices_stops_at_an_entry_that_cannot_be_computed():
    class TooLong:
        def __mul__(self, other):
            raise Unable("so long a series")

    batch = np.full((3, 2, 2), TooLong(), dtype=object)
    with certified(30) as plain, pytest.raises(Unable):
        Exact(plain).matmul(batch, batch)


SIZES = {"m": 3, "n": 2, "i": 2, "k": 1} | {f"W.width({layer})": width for layer, width in enumerate([2, 3, 1, 2])}


@pytest.mark.parametrize("written", [*EXPRESSIONS, *STATEMENTS], ids=repr)
def test_every_operation_is_the_same_exactly_as_in_balls_at_an_irrational_point(written):
    """Either may be unable to compute it, but neither may break or contradict the other."""
    term, rng = lower(written.term), random.Random(1)
    values = {
        slot: objects([fmpq(rng.randint(1, 30), 8) for _ in range(height * width)], 1, height, width)
        for slot, (height, width) in slots(free_symbols(term), SIZES).items()
    }
    entries = {Place(slot, 0, 0): Entry(fmpq(1, 3), fmpq(1), 0) for slot in values}
    with certified(30) as system:
        evaluate = IrrationalEvaluator(system, SIZES, values, ClosedPoint(entries, (Root.square(2),)))
        balls, exact = Evaluator(system, SIZES, evaluate.values)(term), evaluate.exact(term)
        if sort_of(term) == "statement":
            assert {int(balls.outcome()[0]), int(exact.outcome()[0])} != {TRUE, FALSE}
        elif balls.state is None and exact.state is None and not depends_on_a_choice(term):
            pairs = zip(balls.data.flat, exact.data.flat, strict=True)
            assert all(arb(ball).overlaps(arb(ball_of(number))) for ball, number in pairs)
