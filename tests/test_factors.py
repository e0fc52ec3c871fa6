"""Factors of a matrix: a claim must hold for each choice of them."""

import numpy as np
import pytest

import proofcheck as pc
from proofcheck import check, cholesky, diag, eigh, eye, norm, pd, qr, svd, symmetric, tril, triu
from proofcheck.display.counterexamples import in_one_line
from proofcheck.numbers import factorisations
from proofcheck.numbers.floats import FLOATS

m, n = pc.dims("m n")
A, S, Z, x = pc.Matrix("A", m, n), pc.Matrix("S", n, n), pc.Matrix("Z", n, n), pc.Vector("x", n)
(U, s, V), (Q, lam), p = svd(A), eigh(S), pc.Scalar("p")


@pytest.mark.parametrize(
    ("statement", "given"),
    [
        (A == U @ diag(s) @ V.T, []),
        (U.T @ U == eye(pc.minimum(m, n)), []),
        (S == Q @ diag(lam) @ Q.T, [symmetric(S)]),
        (lam[1] == pc.lambda_max(S), [symmetric(S)]),
        (cholesky(S) @ cholesky(S).T == S, [pd(S)]),
        (qr(A)[0].T @ qr(A)[0] == eye(n), [pc.rank(A) == n]),
        (tril(S) + triu(S) == S + diag(pc.diagonal(S)), []),
    ],
)
def test_what_defines_a_factor_is_proved(statement, given):
    assert check(statement, given=given).verdict == "proved"


@pytest.mark.parametrize(
    ("statement", "given"),
    [
        (V @ V.T == eye(n), []),
        (Q[1, 1] >= 0, [symmetric(S)]),
        (abs(Q) == eye(n), [S == eye(n)]),
        (U == V, [m == n, pc.psd(A)]),
        (Q == eigh(Z)[0], [symmetric(S), Z == S]),
        (abs(V[1, 1]) == abs(eigh(A.T @ A)[0][1, 1]), []),
        (cholesky(S).T @ cholesky(S) == S, [pd(S)]),
        (norm(x, p) <= norm(x), [p >= 1]),
    ],
)
def test_a_sign_a_tie_or_a_null_space_refutes(statement, given):
    assert check(statement, given=given, hints=False).verdict == "refuted"


def test_a_counterexample_shows_the_factor_that_was_chosen():
    found = check(Q[1, 1] >= 0, given=[symmetric(S)], hints=False).counterexample
    assert in_one_line(found) == "n = 1, S = 0, Q of eigh(S) = -1"


def test_one_expression_has_one_choice_also_after_subs():
    assert check(Q.subs({S: Z}) == eigh(Z)[0], given=[symmetric(Z)]).verdict == "proved"


def test_eigh_needs_a_symmetric_matrix():
    assert check(Q.T @ Q == eye(n)).verdict == "malformed"


@pytest.mark.parametrize(
    ("function", "given"),
    [(pc.trace(Z @ cholesky(S @ S.T + eye(n))), []), (pc.fro(tril(S @ Z)) ** 2, []), (norm(S @ x, 3), [])],
)
def test_a_derivative_is_the_limit_of_quotients(function, given):
    rng, step = np.random.default_rng(0), pc.constant([[1, 2], [-1, 3]]) / 10**9
    at = {symbol: pc.constant(rng.integers(1, 5, (2, 1 if symbol is x else 2))) for symbol in (S, Z, x)} | {n: 2}
    quotient = function.subs(at | {S: at[S] + step}) - function.subs(at)
    error = quotient - pc.inner(pc.grad(function, S).subs(at), step)
    assert check(abs(error) <= 1e-13, engines="test", hints=False).verdict == "tested"


def test_each_valid_factor_has_a_guide_and_numpy_picks_the_same():
    rng, plain = np.random.default_rng(0), {"np": np}
    exec(factorisations.NUMPY_FACTORS, plain)
    for _ in range(40):
        height, width = rng.integers(1, 5, 2)
        left, right = (np.linalg.qr(rng.normal(size=(side, min(height, width)))).Q for side in (height, width))
        a = left * np.sort(rng.integers(0, 3, min(height, width)))[::-1] @ right.T
        guide = np.vstack([factor - plain["leaning"](0 * factor) for factor in (left, right)])
        for name, wanted in (("left_factor", left), ("right_factor", right)):
            assert np.allclose(getattr(factorisations, name)(FLOATS, a[None], guide[None])[0], wanted)
            assert np.allclose(
                getattr(factorisations, name)(FLOATS, a[None], 0 * guide[None]), plain[name](a, 0 * guide)
            )


@pytest.mark.parametrize(
    ("slip", "mend"),
    [
        (lambda: norm(A, p), "norm(vec(A), p)"),
        (lambda: norm(x, 0.5), "a scalar from 1"),
        (lambda: svd(A, full_matrices=False), "it is always thin"),
    ],
)
def test_a_slip_gets_its_mend(slip, mend):
    with pytest.raises(pc.Slip) as caught:
        slip()
    assert mend in str(caught.value)
