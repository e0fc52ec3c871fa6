"""A pass needs instances at which the claim says something, and none at which it may be false."""

from functools import reduce
from itertools import permutations
from operator import and_

import pytest

import proofcheck as pc
from proofcheck import Claim, check, cos, exists, exp, for_all, fro, implies, inner, norm, sqrt
from proofcheck.search.evidence import coverage

n = pc.dims("n")
A, B = pc.Matrix("A", n, n), pc.Matrix("B", n, n)
x, y, v = pc.Vector("x", n), pc.Vector("y", n), pc.Vector("v", 2)
s, t = pc.Scalar("s"), pc.Scalar("t")
i, j, never = pc.Index("i", 1, n), pc.Index("j", 1, n), pc.Index("h", n + 1, n)


def searched(statement, given=()):
    return check(statement, given, engines="test", hints=False)


def gradient_steps(count):
    """The last value, and what makes the points those of a 1-smooth convex function with its minimum 0 at 0."""
    point, points = pc.Vector("start", 2), [(pc.zeros(2, 1), pc.zeros(2, 1), 0)]
    for k in range(count + 1):
        slope, value = pc.Vector(f"g{k}", 2), pc.Scalar(f"f{k}")
        points.append((point, slope, value))
        point = point - slope
    pairs = permutations(points, 2)
    return value, [a[2] >= b[2] + inner(b[1], a[0] - b[0]) + norm(a[1] - b[1]) ** 2 / 2 for a, b in pairs]


@pytest.mark.parametrize("form", ["hypotheses", "alternative"])
def test_two_gradient_steps_do_not_reach_the_minimum_however_that_is_put(form):
    last, conditions = gradient_steps(2)
    joined = reduce(and_, conditions)
    claim = {
        "hypotheses": (last <= 0, conditions),
        "alternative": (~joined | (last <= 0), []),
    }
    assert searched(*claim[form]).verdict in ("refuted", "undecided")


def test_zeros_are_not_taken_as_forced_when_the_solver_could_not_look(monkeypatch):
    monkeypatch.setattr(coverage, "nonzero_solutions", lambda *args: None)
    result = searched(x == 0, [norm(x) <= 0])
    assert result.verdict == "undecided" and "x = 0" in result.reason


@pytest.mark.parametrize(
    ("statement", "given"),
    [
        (for_all(never, t == 5), []),
        (implies(t**3 == 2 * s**3, t == 0) & (t * t >= 0), []),
        (for_all(i, implies(x[i] ** 3 == 2, x[i] < 0)), []),
        (pc.iff(t**3 == 2, t**3 == 3), []),
        (t > 0, [(t == 1) | (t**3 == -2)]),
        (s == t, [(s - t) * (s**3 - 2 * t**3) == 0]),
        (s * t == 0, [s * t * (s**3 - 2 * t**3) == 0]),
        (n == 1, [(n - 1) * (t**3 - 2) == 0]),
    ],
    ids=repr,
)
def test_a_claim_that_says_nothing_where_it_was_tried_does_not_pass(statement, given):
    assert check(statement, given, engines="derive test", hints=False).verdict in ("refuted", "undecided")


def test_a_sum_that_is_empty_at_the_small_sizes_is_not_derived():
    late = pc.Index("h", 7, n)
    assert check(pc.Sum(x[late], late) == pc.Sum(2 * x[late], late) / 2, engines="derive test").verdict == "tested"


@pytest.mark.parametrize(
    ("statement", "given"),
    [
        (pc.sin(t) == 0, [t == 0]),
        (x == 0, [pc.invertible(A), A @ x == 0]),
        (A == 0, [pc.symmetric(A), A**3 == 0]),
        (t == 0, [pc.local_minimum(t**2 + t**4, t)]),
        (t == 0, [cos(t) == 1, abs(t) < 1]),
        (s == t, [s**3 + s == t**3 + t]),
        (s**2 + t**2 == (s + t) ** 2, [s * t == 0]),
        (pc.trace(A) == pc.det(A), [n == 1]),
        (pc.trace(A) == pc.det(A), [pc.rank(x @ x.T) == n]),
        (pc.Sum(t, never) == 0, []),
        (for_all(never, t == 5) & (t * t >= 0), []),
        (implies(t**2 < 0, t == 5) & (t * t >= 0), []),
        ((t <= abs(t)) | (t == 5), []),
        (((pc.sin(t) <= abs(t)) & (t <= exp(t))) | (t == 5), []),
        (pc.iff(x == 0, norm(x) == 0), []),
    ],
    ids=repr,
)
def test_a_degenerate_point_that_is_stated_or_forced_passes(statement, given):
    assert searched(statement, given).verdict == "tested"


def test_an_open_hypothesis_blocks_a_pass_where_the_statement_is_false():
    # It holds for s from 0 to e, though no bound shows that but at 0.
    result = searched(s == 0, [for_all(t, (s == 0) | (exp(t) + pc.sin(t) ** 2 >= s * t))])
    assert result.verdict == "undecided" and "is not settled" in result.reason


def test_a_tie_that_only_saturation_explains_blocks_nothing():
    assert searched(s == t, [pc.tanh(s) == pc.tanh(t)]).verdict == "tested"


@pytest.mark.parametrize(
    ("expression", "given", "mend"),
    [
        (sqrt(-x.T @ x), [], "x == zeros(n, 1)"),
        (sqrt(t) + sqrt(-t), [], "t == 0"),
        (sqrt(-t), [t >= 0], "t == 0"),
        (fro(pc.sqrtm(-A.T @ A)), [], "A == zeros(n, n)"),
        (sqrt(cos(t) - 1), [], "cos(t)"),
        (sqrt(s - t) * sqrt(t - s), [], "s == t"),
        (sqrt(-((x[i] - x[j]) ** 2)), [], "x[i] - x[j]"),
        (pc.Sum(sqrt(x[i]) + sqrt(-x[i]), i), [], "for_all(i, x[i] == 0)"),
        (1 / (1 - pc.sign(t) ** 2), [], "t == 0"),
        (sqrt(1 - n), [], "n == 1"),
    ],
    ids=repr,
)
def test_side_conditions_that_force_an_equation_are_malformed(expression, given, mend):
    for statement in (expression >= 0, expression == 7):
        result = check(statement, given, hints=False)
        assert result.verdict == "malformed" and mend in result.reason.partition("add the hypothesis")[2]


@pytest.mark.parametrize("expression", [fro(pc.inv(x @ x.T)), 1 / (n - pc.rank(A))], ids=repr)
def test_a_domain_that_seems_thin_gives_no_pass_even_with_a_proof(expression):
    result = check(expression >= 0, hints=False)
    assert not result.passed and "defined only where" in result.reason


@pytest.mark.parametrize(
    ("statement", "given"),
    [
        (sqrt(t) + sqrt(1e-9 - t) >= 0, []),
        (sqrt(pc.minimum(t, 0)) == 0, []),
        (pc.psd(pc.sqrtm(t * v @ v.T)), []),
        (sqrt(-(t**2)) == 0, [t == 0]),
        ((t != 0) | (sqrt(-(t**2)) == 0), []),
        (sqrt((n - 2) * t**2) >= 0, []),
        (abs((-1) ** t) == 1, []),
    ],
    ids=repr,
)
def test_a_domain_that_is_open_or_given_passes(statement, given):
    assert check(statement, given, hints=False).passed


@pytest.mark.parametrize(
    ("statement", "given"),
    [
        (exists(t, exp(t) <= 0), []),
        (exists(t, exp(t) == s), []),
        (exists(t, exp(t) == s), [s < -1]),
        (exists(t, t**2 == s, witness=s), []),
        (exists(t, exp(t) == s, witness=pc.log(s)), []),
        (implies(s < 0, exists(t, exp(t) < s)), []),
        (~for_all(t, exp(t) > 0), []),
    ],
    ids=repr,
)
def test_an_exists_whose_negation_is_shown_is_refuted_at_an_instance(statement, given):
    result = check(statement, given, hints=False)
    assert result.verdict == "refuted"
    assert all(eval(rows[0][0]) <= 0 for rows in result.counterexample["values"].values())


@pytest.mark.parametrize(
    "claim",
    [Claim(exists(t, exp(t) == s), [s > 0]), Claim(exists(t, t**2 == s**2, witness=s + 1))],
    ids=["no witness", "wrong witness"],
)
def test_a_true_exists_is_never_refuted(claim):
    assert check(claim, hints=False).verdict != "refuted"


def test_a_form_that_is_only_semidefinite_is_settled_by_its_null_space():
    C, z = pc.Matrix("C", 12, 12), pc.Vector("z", 12)
    singular = pc.eye(12) - pc.unit(12, 8) @ pc.unit(12, 8).T
    assert searched(~for_all(z, implies(z != 0, z.T @ C @ z > 0)), [C == singular]).verdict == "tested"
