"""Claims that fail only at irrational points, and hypotheses that only such points meet."""

import os
import random
from copy import deepcopy
from fractions import Fraction

import mpmath
import pytest
import sympy

import proofcheck as pc
from proofcheck import cos, exp, eye, log, norm, sin, sqrt

n = pc.dims("n")
s, t = pc.Scalar("s"), pc.Scalar("t")
v, x, y = pc.Vector("v", 2), pc.Vector("x", n), pc.Vector("y", n)
P, R = pc.Matrix("P", 2, 2), pc.Matrix("R", 2, 2)
FIBONACCI = pc.constant([[1, 1], [1, 0]])
SEEDS = int(os.environ.get("PROOFCHECK_CASES", 2))
HAIR = Fraction(1, 10**40)


def checked(statement, given=(), **options):
    return pc.check(statement, list(given), **{"engines": "test", "hints": False, "instances": 8} | options)


def value(result, slot="t"):
    """A scalar of the counterexample, to the 20 digits that are stored."""
    ((entry,),) = result.counterexample["values"][slot]
    return Fraction(entry)


FALSE = {
    "cubic": (t >= 0, [t**3 - 2 * t**2 + 1 == 0]),
    "quartic sphere": (norm(v) <= 1, [v[1] ** 4 + v[2] ** 4 == 1]),
    "narrow cap": (v[1] + v[2] <= 1.68, [v[1] ** 4 + v[2] ** 4 == 1]),
    "third of a turn": (pc.symmetric(P), [pc.orthogonal(P), P**3 == eye(2)]),
    "fifth of a turn": (pc.symmetric(P), [pc.orthogonal(P), P**5 == eye(2)]),
    "matrix exponential": (P == R, [pc.expm(P) == pc.expm(R)]),
    "sine": (s == t, [sin(s) == sin(t)]),
    "two periods": (t == 0, [sin(t) == 0, cos(t) == 1]),
    "fixed point": (t < 0.7, [cos(t) == t]),
    "no root": (t**2 != 2, []),
    "no zero": (cos(t) != 0, []),
    "double root": ((exp(t) - 3) ** 2 > 0, []),
    "tangent": (t * log(t) > -exp(-1), []),
    "two squares": ((s**2 - 2) ** 2 + (t**3 - 5) ** 2 > 0, []),
    "eigenvector": (t > 0, [FIBONACCI @ v == t * v, norm(v) == 1]),
    "top eigenvector": (v[1] > 0, [FIBONACCI @ v == pc.lambda_max(FIBONACCI) * v, norm(v) == 1]),
    "singular": (pc.invertible(FIBONACCI - t * eye(2)), []),
    "pseudo-inverse": (pc.pinv(FIBONACCI - t * eye(2)) @ (FIBONACCI - t * eye(2)) == eye(2), []),
    "jump": (pc.sign(t**2 - 2) != 0, []),
    "rich rational branch": (s == 1, [(s - 1) * (t**2 - 2) == 0]),
    "two bounds": (t > 0, [t**2 <= 2, t**2 >= 2]),
    "premise": (pc.implies(t**3 == 2, t > 2), []),
    "equal surds": (t != sqrt(2) + sqrt(3), [t**4 - 10 * t**2 + 1 == 0]),
    "redundant": (t < 0, [t**5 - t - 1 == 0, t**6 == t**2 + t]),
    "far root": (t < 0, [t**2 == 2000001]),
    "second minimum": (t == 1, [pc.global_minimum((t**4 - 4 * t**2 + 4) * (t - 1) ** 2, t)]),
    "quartic minimum": (t >= 0, [pc.global_minimum(t**4 - 3 * t**2 + t, t)]),
    "convex minimum": (t >= 0, [pc.global_minimum(exp(t) + t**2, t)]),
    "local maximum": (t > 0, [pc.local_maximum(t**3 - 6 * t, t)]),
    "saddle": (s == 0, [pc.saddle(s**3 / 3 - 2 * s - t**2, [s, t])]),
}

TRUE = {
    "root": (t > 1, [t**2 == 2, t > 0]),
    "tight on the sphere": (norm(v) ** 4 <= 2, [v[1] ** 4 + v[2] ** 4 == 1]),
    "determinant": (pc.det(P) == 1, [pc.orthogonal(P), P**3 == eye(2)]),
    "cosines": (abs(cos(s)) == abs(cos(t)), [sin(s) == sin(t)]),
    "above a double root": ((t**2 - 2) ** 2 + HAIR > 0, []),
    "above a tangent": (cos(t) > -1 - HAIR, []),
    "beside a root": (t != sqrt(2) + HAIR, [t**2 == 2]),
    "only the lower minimum": (t < 0, [pc.global_minimum(t**4 - 3 * t**2 + t, t)]),
    "minimum, not maximum": (t > 0, [pc.local_minimum(t**3 - 6 * t, t)]),
    "a root exists": (pc.exists(t, t**2 == 2), []),
    "a logarithm exists": (pc.exists(t, exp(t) == s), [s > 0]),
    "a cubic has a root": (pc.exists(t, t**3 + t == s), []),
}


@pytest.mark.parametrize("name", FALSE)
def test_a_claim_that_fails_only_at_irrational_points_is_refuted(name):
    result = checked(*FALSE[name])
    assert result.verdict == "refuted", result
    assert result.counterexample["irrational"]["entries"]


@pytest.mark.parametrize("seed", [1, 2])
@pytest.mark.parametrize("name", ["quartic sphere", "third of a turn", "sine"])
def test_the_seed_does_not_matter(name, seed):
    assert checked(*FALSE[name], seed=seed).verdict == "refuted"


@pytest.mark.parametrize("name", TRUE)
def test_a_true_claim_passes_on_irrational_instances(name):
    result = checked(*TRUE[name])
    assert result.verdict == "tested", result


def test_a_proof_stands_once_an_irrational_point_meets_its_hypotheses():
    result = pc.check(t > 1, [t**2 == 2, t > 0])
    assert result.verdict == "proved"
    assert result.instances["precise"] == result.instances["mpmath"] == 1


@pytest.mark.parametrize(
    "given",
    [
        [t**2 == 2, t**4 == 4 + HAIR],
        [cos(t) == t, cos(t) ** 2 == t**2 + HAIR],
        [t**2 == 2, t > sqrt(2)],
        [t**2 == 2, 1 / (t**2 - 2) != 0],
        [(t**2 - 2) ** 2 == -HAIR],
        [pc.tanh(t) == 1],
    ],
    ids=str,
)
def test_hypotheses_that_floats_only_nearly_meet_refute_nothing(given):
    assert checked(t < 0, [*given, t > 0]).verdict == "undecided"


def test_no_exists_rests_on_a_near_root():
    assert not checked(pc.exists(t, (t**2 == 2) & (t**4 == 4 + HAIR))).passed


def test_a_symbol_that_a_hypothesis_defines_may_be_irrational():
    result = checked(s <= 0.5, [s == pc.sigmoid(t)])
    assert result.counterexample["defined"] == {"s": "sigmoid(t)"}
    assert float(value(result, "s")) == pytest.approx(1 / (1 + mpmath.exp(-float(value(result)))))
    assert checked(y[1] <= 0.5, [y == pc.softmax(x), n >= 2]).counterexample["defined"] == {"y": "softmax(x)"}


def near(number, side):
    """A fraction that is 1e-25 or so beside an mpmath or SymPy number."""
    return Fraction(str(mpmath.nstr(mpmath.mpf(number), 40))) + side * Fraction(1, 10**25)


@pytest.mark.parametrize("seed", range(SEEDS))
def test_bounds_on_the_roots_of_a_polynomial_get_the_verdict_that_sympy_implies(seed):
    rng, z = random.Random(seed), sympy.Symbol("z")
    odd = [rng.randint(-5, 5) for _ in range(rng.choice([3, 5]))] + [rng.randint(1, 3)]
    repeated = z**2 - rng.choice([2, 3, 5, 7])
    polynomial = sympy.Poly(sympy.Poly(odd[::-1], z).as_expr() * repeated ** rng.choice([0, 1, 2]), z)
    equation = sum(int(c) * t**k for (k,), c in polynomial.terms()) == 0
    with mpmath.workdps(50):
        least = min(polynomial.real_roots()).evalf(50)
        assert checked(t >= near(least, -1), [equation]).verdict == "tested"
        refuted = checked(t >= near(least, 1), [equation])
        assert abs(value(refuted) - near(least, 0)) < 1e-18


@pytest.mark.parametrize("seed", range(SEEDS))
def test_bounds_on_a_transcendental_root_get_the_verdict_that_mpmath_implies(seed):
    rng = random.Random(seed)
    wave, level = rng.choice(["sin", "cos", "tanh"]), Fraction(rng.randint(5, 40), 7)

    def rising(z, library, level):
        return 2 * z + getattr(library, wave)(z) + library.exp(z / 2) - level

    with mpmath.workdps(50):
        root = mpmath.findroot(lambda z: rising(z, mpmath, mpmath.mpf(level.numerator) / level.denominator), 0)
        assert checked(t <= near(root, 1), [rising(t, pc, level) == 0]).verdict == "tested"
        refuted = checked(t <= near(root, -1), [rising(t, pc, level) == 0])
        assert abs(value(refuted) - near(root, 0)) < 1e-18


@pytest.mark.parametrize("seed", range(SEEDS))
def test_a_redundant_equation_must_hold_exactly(seed):
    """A combination of the equations follows from them. With a hair added, nothing meets all three."""
    rng = random.Random(seed)
    first, second = s**2 + t**2 - rng.choice([3, 6, 7]), s**3 - t - rng.choice([1, 2])
    combination = (s * t + rng.randint(1, 4)) * first + (t**2 - rng.randint(1, 4) * s) * second
    assert checked(s > 9, [first == 0, second == 0, combination == 0]).verdict == "refuted"
    assert checked(s > 9, [first == 0, second == 0, combination == HAIR]).verdict == "undecided"


def replayed(statement, given, stored):
    """With no tests there is no search for an irrational counterexample, so only the stored one can refute."""
    return pc.check(statement, given, engines="derive", replay=(stored,))


def test_a_stored_point_is_certified_anew():
    claim = sin(t) + 2 != exp(t), []
    stored = checked(*claim).counterexample
    assert [number["kind"] for number in stored["irrational"]["numbers"]] == ["solution"]
    assert replayed(*claim, stored).counterexample == stored
    assert replayed(sin(t) + 2 + HAIR * 10**36 != exp(t), [], stored).verdict == "undecided"


@pytest.mark.parametrize(
    "change",
    [
        {"interval": ["2", "3"]},
        {"interval": ["-2", "2"]},
        {"interval": ["2", "1"]},
        {"interval": ["1/0", "2"]},
        {"polynomial": ["-3", "0", "1"]},
        {"polynomial": []},
        {"polynomial": ["x"]},
        {"kind": "solution", "interval": ["3/2", "2"]},
        {"kind": "log", "argument": "-1"},
        {"kind": "system"},
    ],
    ids=str,
)
def test_a_stored_point_that_is_wrong_is_passed_over(change):
    stored = deepcopy(ROOT_OF_TWO)
    assert replayed(t**2 != 2, [], stored).verdict == "refuted"
    stored["irrational"]["numbers"][0] |= change
    result = replayed(t**2 != 2, [], stored)
    assert result.verdict == "undecided" and "broke" not in result.reason


ROOT_OF_TWO = {
    "sizes": {},
    "values": {"t": [["1.4142135623730950488"]]},
    "irrational": {
        "entries": [{"slot": "t", "row": 1, "column": 1, "offset": "0", "factor": "1", "number": 0}],
        "numbers": [{"kind": "root", "polynomial": ["-2", "0", "1"], "interval": ["1", "2"]}],
        "equations": [],
    },
}
