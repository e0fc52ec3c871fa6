"""Which side conditions stand beside a verdict, and in which words."""

import operator
import random
from fractions import Fraction
from itertools import product

import pytest

import proofcheck as pc
from proofcheck import Claim, Sum, check, diff, eye, for_all, full_rank, inv, log, pd, psd, sqrt
from proofcheck.judge.result import Result

m, n, k = pc.dims("m n k")
M, S, Z = pc.Matrix("M", m, n), pc.Matrix("S", n, n), pc.Matrix("Z", n, n)
x, i, j = pc.Vector("x", n), pc.Index("i", 1, n), pc.Index("j", 1, n)
eta, mu, L, t = map(pc.Scalar, ("eta", "mu", "L", "t"))
top = diff(pc.lambda_max(S), S, Z)


def shown(expression, given=()):
    goal = Claim(expression == expression, given=given).goal
    return Result(goal, "tested", conditions=goal.side_conditions).side_conditions


@pytest.mark.parametrize(
    ("expression", "given"),
    [
        (1 / (2 * eta * n), [eta > 0]),
        (1 / (1 + eta**2), []),
        (1 / (L + mu) + 1 / (L - mu), [0 < mu, mu < L]),
        (log(1 - eta * L), [L > 0, eta < 1 / L]),
        (pc.Expect(x.T @ x, x, 0, eye(n)), []),
        (inv(M.T @ M + eta * eye(n)), [eta > 0]),
        (inv(M.T @ M), [full_rank(M), m >= n]),
        (inv(Z.T @ S @ Z), [pd(S), pc.invertible(Z)]),
        (inv(S + Z), [pd(S), psd(Z)]),
        (log(pc.det(S)), [pd(S)]),
        (inv(eye(n) - S), [pc.spectral_radius(S) < 1]),
        (inv(pc.diag(pc.ones(n, 1) + pc.hadamard(x, x))), []),
        (Sum(log(x[j]), j) / Sum(x[j], j), [for_all(i, x[i] > 0)]),
        (inv(S), [inv(S) @ x == x]),
        (1 / (n - 1), [n >= 2]),
        (diff(abs(t - 1), t), [t > 2]),
        (top, [pc.lambda_max(S) > pc.eigenvalue(S, 2)]),
        (pc.left_singular(M, k), [pc.sigma(M, k) > pc.sigma(M, k + 1)]),
    ],
)
def test_what_the_hypotheses_imply_is_not_shown(expression, given):
    assert shown(expression, given) == []


@pytest.mark.parametrize(
    ("expression", "given", "conditions"),
    [
        (1 / (2 * eta * t), [eta > 0], ["t != 0"]),
        (1 / eta, [eta >= 0], ["eta != 0"]),
        (log(1 - eta * L), [eta < 1 / L], ["1 - eta * L > 0"]),
        (inv(S + Z), [psd(S), psd(Z)], ["invertible(S + Z)"]),
        (inv(M.T @ M), [full_rank(M)], ["invertible(M.T @ M) (so m >= n)"]),
        (inv(M @ M.T), [m <= n], ["invertible(M @ M.T)"]),
        (Sum(1 / x[i], i) + x[i], [x[i] > 0], ["x[i] != 0"]),
        (inv(S), [(t > 0) | (inv(S) @ x == x)], ["invertible(S)"]),
        (diff(abs(t), t).subs({t: eta}) + t, [t > 0], ["diff(abs(t), t) exists"]),
        (top, [], ["diff(lambda_max(S), S, Z) exists (as at a simple eigenvalue)"]),
        (pc.left_singular(M, k), [], ["M has a gap after singular value k"]),
        (pc.Expect(pc.exp(x.T @ S @ x), x, 0, eye(n)), [], ["the expectation over x converges"]),
    ],
)
def test_the_rest_is_said_in_a_readers_words(expression, given, conditions):
    assert shown(expression, given) == conditions


def test_a_result_says_so_in_each_of_its_views():
    result = check(pc.pinv(M) == inv(M.T @ M) @ M.T, [full_rank(M)], engines="test", instances=4)
    assert "where invertible(M.T @ M) (so m >= n)" in repr(result)
    assert r"\text{ (so } m \ge n" in result._repr_markdown_()


def random_scalar(rng, depth):
    """A function of three values, which may be symbols or fractions."""
    if not depth:
        place = rng.randrange(5)
        return lambda *values: (*values, 1, 2)[place] + 0 * values[0] if place > 2 else values[place]
    left, right = random_scalar(rng, depth - 1), random_scalar(rng, rng.randrange(depth))
    join = rng.choice([operator.add, operator.sub, operator.mul, operator.truediv, lambda a, b: abs(a) + b**2])
    return lambda *values: join(left(*values), right(*values))


def test_a_hidden_condition_holds_wherever_random_hypotheses_do():
    rng, symbols, hidden = random.Random(0), (eta, mu, L), 0
    points = list(product(map(Fraction, (-2, -1, 0, 0.5, 1, 3)), repeat=3))
    for _ in range(150):
        given = [
            (rng.choice([operator.gt, operator.ge, operator.lt]), random_scalar(rng, rng.randrange(2))) for _ in "abc"
        ]
        scalar = random_scalar(rng, rng.randrange(1, 3))
        for function, holds in ((log, operator.gt), (sqrt, operator.ge), (lambda e: 1 / e, operator.ne)):
            hypotheses = [relation(side(*symbols), 0) for relation, side in given]
            if shown(function(scalar(*symbols)), hypotheses):
                continue
            hidden += 1
            for point in points:
                try:
                    is_met = all(relation(side(*point), 0) for relation, side in given)
                except ZeroDivisionError:
                    continue
                assert not is_met or holds(scalar(*point), 0), (scalar(*symbols), hypotheses, point)
    assert hidden > 50
