"""for_all and exists over matrices, and the restricted isometry property."""

from fractions import Fraction

import numpy as np
import pytest

from proofcheck import (
    Chain,
    Claim,
    Family,
    Index,
    Matrix,
    Mean,
    Scalar,
    Slip,
    Vector,
    check,
    col,
    columns,
    constant,
    det,
    diagonal,
    dims,
    exists,
    exp,
    eye,
    for_all,
    fro,
    iff,
    implies,
    inner,
    inv,
    invertible,
    norm,
    ones,
    pd,
    pinv,
    psd,
    rank,
    rip,
    rows,
    sigma_max,
    sqrt,
    sqrtm,
    symmetric,
    trace,
    tril,
    triu,
)

m, n = dims("m n")
a, c, t, s = Scalar("a"), Scalar("c"), Scalar("t"), Scalar("s")
x, b = Vector("x", n), Vector("b", m)
A, Z, S, B = Matrix("A", m, n), Matrix("Z", m, n), Matrix("S", n, n), Matrix("B", n, n)
F, i, j = Family("F", m, n, n), Index("i", 1, m), Index("j", 1, n)
W = Chain("W", 2)
V = Chain("V", 2, like=W)


def result(statement, given=(), **options):
    found = check(Claim(statement, given, **options), engines="test", hints=False, instances=8)
    assert "broke" not in found.reason and "disagree" not in found.reason, found.reason
    return found


@pytest.mark.parametrize(
    ("statement", "given", "expected"),
    [
        (for_all(x, x.T @ S @ x >= 0), [psd(S)], "tested"),
        (for_all(x, x.T @ S @ x > 0), [pd(S)], "refuted"),
        (for_all(x, x.T @ x >= 0) & (x.T @ x <= 1), [], "refuted"),
        (for_all(x, x == 0), [x == 0], "refuted"),
        (for_all(i, for_all(B, inner(F[i], B) <= fro(F[i]) * fro(B))), [], "tested"),
        (for_all(F, Mean(fro(F[i]), i) >= 0), [], "tested"),
        (for_all(V, rank(V.product(2, 1)) <= W.min_width), [], "tested"),
        (for_all(V, rank(V.product(2, 1)) <= rank(W.product(2, 1))), [], "refuted"),
        # Assumed, it must be established at each instance.
        (psd(S), [symmetric(S), for_all(x, x.T @ S @ x >= 0)], "tested"),
        (psd(S), [for_all(x, x.T @ S @ x >= 0)], "refuted"),
        (pd(S), [symmetric(S), for_all(x, implies(x != 0, x.T @ S @ x > 0))], "tested"),
        (sigma_max(A) <= c, [for_all(x, norm(A @ x) <= c * norm(x))], "tested"),
        (fro(A) <= c, [for_all(x, norm(A @ x) <= c * norm(x))], "refuted"),
        (rank(A) == n, [for_all(x, implies(A @ x == 0, x == 0))], "tested"),
        (rank(A) == m, [for_all(x, implies(A @ x == 0, x == 0))], "refuted"),
        (exists(x, (x != 0) & (A @ x == 0)), [m < n], "tested"),
        (exists(x, (A @ x == 0) & (x != 0)), [], "refuted"),
        (A == 0, [for_all(Z, inner(A, Z) == 0)], "tested"),
        (S == 0, [for_all(x, x.T @ S @ x == 0)], "refuted"),
        (a**2 <= 4 * c, [for_all(t, t**2 + a * t + c >= 0)], "tested"),
        (a**2 < 4 * c, [for_all(t, t**2 + a * t + c >= 0)], "refuted"),
        (c >= 1 / 4, [for_all(t, t**4 - t**2 + c >= 0)], "tested"),
        (a >= 0, [for_all(t, for_all(s, a * (t - s) ** 2 >= 0))], "tested"),
        (a == 1, [for_all(t, 1e-40 * t**2 <= 1)], "undecided"),
        (a == 1, [for_all(t, exp(t) >= 1 + t)], "undecided"),
        (iff(psd(S), for_all(x, x.T @ S @ x >= 0)), [symmetric(S)], "tested"),
        (iff(for_all(x, x.T @ S @ x >= 0), pd(S)), [symmetric(S)], "refuted"),
        (~for_all(t, a * t == 1), [], "tested"),
        # Exists.
        (exists(B, S == B @ B.T, witness=sqrtm(S)), [psd(S)], "tested"),
        (exists(x, A @ x == b, witness=pinv(A) @ b), [col(b) <= col(A)], "tested"),
        (exists(B, eye(n) == S @ B, witness=inv(S)), [invertible(S)], "tested"),
        (for_all(a, exists(t, t > a, witness=a + 1)), [], "tested"),
        (exists(V, V[1] == W[1], witness=W), [], "tested"),
        (exists(t, t > a), [], "tested"),
        (exists(x, A @ x == b), [rank(A) == m], "tested"),
        (exists(x, A @ x == b), [], "refuted"),
        (exists(t, t**2 < 0), [], "refuted"),
        (exists(t, t**2 == 2), [], "tested"),
        (exists(t, t**2 == 2, witness=sqrt(2)), [], "tested"),
        (exists(j, x[j] ** 2 >= norm(x) ** 2 / n), [], "tested"),
        (exists(j, x[j] > 0), [], "refuted"),
        (psd(S), [exists(B, S == B @ B.T)], "tested"),
        (pd(S), [exists(B, S == B @ B.T)], "refuted"),
        (trace(S) == 0, [exists(B, S == B - B.T), eye(n) == B], "tested"),
        (S == 0, [exists(B, S == B - B.T), eye(n) == B], "refuted"),
        (~exists(t, t**2 < 0), [], "tested"),
        (exists(x, A @ x == b, witness=b), [], "malformed"),
        (a == 1, [for_all(x, A @ x == x)], "malformed"),
    ],
    ids=str,
)
def test_verdicts(statement, given, expected):
    assert result(statement, given).verdict == expected


@pytest.mark.parametrize(
    "statement",
    [exists(t, t > a, witness=2 * a), exists(t, t**3 > a, witness=a)],
    ids=str,
)
def test_a_witness_that_fails_neither_passes_nor_refutes(statement):
    for found in (result(statement), check(statement)):
        assert found.verdict == "undecided" and "witness" in found.reason


def test_the_counterexample_to_a_for_all_shows_its_value():
    values = result(for_all(t, t**2 >= t)).counterexample["values"]
    assert 0 < Fraction(values["t"][0][0]) < 1


G, k, delta = Family("G", m, 2, 2), Index("k", 1, m), Scalar("delta")
X = Matrix("X", 2, 2)


@pytest.mark.parametrize(
    ("statement", "given", "expected"),
    [
        (Mean(inner(G[k], X) ** 2, k) <= 1.05 * fro(X) ** 2, [rip(G, 2, 0.05)], "tested"),
        (Mean(inner(G[k], X) ** 2, k) <= fro(X) ** 2, [rip(G, 2, 0.05)], "refuted"),
        (rip(G, 1, 0.2), [rip(G, 2, 0.1)], "tested"),
        (rip(G, 1, 0.01), [rip(G, 2, 0.1)], "refuted"),
        (rip(F, 1, 0.5), [], "refuted"),
        (delta >= 0, [rip(F, 1, delta)], "tested"),
        (m >= 4, [rip(G, 2, 0.9)], "tested"),
        (a == 1, [rip(G, 2, 0.9), m <= 3], "undecided"),
    ],
    ids=str,
)
def test_rip_needs_no_generator(statement, given, expected):
    assert result(statement, given).verdict == expected


def traceless(rng):
    """Fifteen matrices that measure all of a 4 x 4 matrix but its trace."""
    basis = np.linalg.svd(np.eye(4).reshape(1, 16))[2][1:]
    return {"F": list(np.round(basis * np.sqrt(15 * 8 / 7) * 2**20).reshape(15, 4, 4) / 2**20)}


@pytest.mark.parametrize(("order", "constant_", "holds"), [(1, 0.15, True), (1, 0.14, False), (4, 0.99, False)])
def test_rip_with_fewer_measurements_than_entries(order, constant_, holds):
    found = result(~rip(F, order, constant_), [m == 15, n == 4], instances=traceless)
    assert found.verdict == ("refuted" if holds else "tested")


def test_rip_at_its_exact_constant():
    P = Family("P", 4, 1, 2)
    given = [member == constant([row]) for member, row in zip(P, ([2, 0], [1, 0], [0, 2], [0, 0]), strict=True)]
    assert result(a == 1, [*given, rip(P, 1, 1 / 4)]).verdict == "refuted"
    assert result(~rip(P, 1, Fraction(1, 4) - Fraction(1, 10**30)), given).verdict == "tested"


@pytest.mark.parametrize(
    ("write", "mend"),
    [
        (lambda: for_all(n, x == x), "runs over"),
        (lambda: exists(2 * t, t > 0), "runs over"),
        (lambda: exists(t, t), "must be a statement"),
        (lambda: exists(t, t > 0, witness=t + 1), "itself"),
        (lambda: exists(V, V[1] == 0, witness=A), "another chain"),
        (lambda: rip(A, 1, 0.1), "whole family"),
        (lambda: rip(F, 0.5, 0.1), "integer"),
    ],
)
def test_slips(write, mend):
    with pytest.raises(Slip, match=mend):
        write()


@pytest.mark.parametrize("with_pivots", [True, False])
def test_factors_are_found_one_entry_after_another(with_pivots):
    size = dims("size")
    S, L, U = (Matrix(name, size, size) for name in "SLU")
    j = Index("j", 1, size)
    factors = (tril(L) == L) & (diagonal(L) == ones(size, 1)) & (triu(U) == U) & (S == L @ U)
    pivots = for_all(j, det(rows(columns(S, 1, j), 1, j)) != 0)
    given = [pivots] if with_pivots else [S[1, 1] == 0, S[size, 1] != 0]
    assert check(exists(L, exists(U, factors)), given=given, engines="test", hints=False).passed == with_pivots
