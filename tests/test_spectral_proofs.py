"""The prover takes the lemmas about spectra, factors and norms by itself."""

import pytest

from proofcheck import (
    Claim,
    Index,
    Inf,
    Matrix,
    Product,
    Scalar,
    Sum,
    Sup,
    Vector,
    cholesky,
    columns,
    det,
    diag,
    dims,
    eigenvalue,
    eigh,
    exists,
    eye,
    fro,
    inner,
    inv,
    kron,
    lambda_max,
    lambda_min,
    left_singular,
    log,
    norm,
    orthogonal,
    pd,
    psd,
    rank,
    rows,
    sigma,
    sigma_min,
    sqrtm,
    svd,
    symmetric,
    trace,
    tril,
)
from proofcheck.certificates.acceptance import accept
from proofcheck.prove.entry import prove

m, n, k = dims("m n k")
A, B, Y, U, X = Matrix("A", m, n), Matrix("B", m, n), Matrix("Y", n, k), Matrix("U", n, k), Matrix("X", n, k)
S, T, W = (Matrix(name, n, n) for name in "STW")
x, y, p, q, t = Vector("x", n), Vector("y", n), Scalar("p"), Scalar("q"), Scalar("t")
i, head, tail = Index("i", 1, n), Index("head", 1, k), Index("tail", k + 1, n)
LEFT, VALUES, RIGHT = svd(S)
BASIS, SPECTRUM = eigh(S)
TRUNCATED = columns(LEFT, 1, k) @ diag(rows(VALUES, 1, k)) @ columns(RIGHT, 1, k).T
TOP, In, SYMMETRIC = left_singular(S, k), eye(n), [symmetric(S), symmetric(T)]

TRUE = {
    "ky_fan": Claim(
        Sup(trace(Y.T @ S @ Y), Y, where=Y.T @ Y == eye(k)) == Sum(eigenvalue(S, head), head),
        given=[symmetric(S), k <= n],
    ),
    "von_neumann": Claim(trace(S @ T) <= Sum(sigma(S, i) * sigma(T, i), i)),
    "hoffman_wielandt": Claim(Sum((eigenvalue(S, i) - eigenvalue(T, i)) ** 2, i) <= fro(S - T) ** 2, given=SYMMETRIC),
    "eckart_young": Claim(fro(S - T) ** 2 >= Sum(sigma(S, tail) ** 2, tail), given=[k < n, rank(T) <= k]),
    "truncation": Claim(norm(S - TRUNCATED, 2) == sigma(S, k + 1), given=[k < n]),
    "top_directions": Claim(fro(S - TOP @ TOP.T @ S) ** 2 <= fro(S - T) ** 2, given=[k < n, rank(T) <= k]),
    "best_rotation": Claim(exists(W, orthogonal(W) & psd(A.T @ B @ W))),
    "procrustes": Claim(
        Inf(fro(A - B @ W) ** 2, W, where=orthogonal(W)) == fro(A) ** 2 + fro(B) ** 2 - 2 * norm(B.T @ A, "nuc")
    ),
    "eigh": Claim(BASIS.T @ S @ S @ BASIS == diag(SPECTRUM) ** 2, given=[symmetric(S)]),
    "cholesky": Claim(log(det(S)) == 2 * Sum(log(cholesky(S)[i, i]), i), given=[pd(S)]),
    "triangle": Claim(det(tril(S)) == Product(S[i, i], i)),
    "hadamard": Claim(det(S) <= Product(S[i, i], i), given=[psd(S)]),
    "log_det": Claim(
        log(det(t * S + (1 - t) * T)) >= t * log(det(S)) + (1 - t) * log(det(T)), given=[pd(S), pd(T), t >= 0, t <= 1]
    ),
    "hoelder": Claim(abs(inner(x, y)) <= norm(x, p) * norm(y, q), given=[p > 1, q > 1, 1 / p + 1 / q == 1]),
    "dual_norm": Claim(Sup(inner(y, x), x, where=norm(x, "inf") <= t) == t * norm(y, 1), given=[t >= 0]),
    "conjugate": Claim(Sup(inner(y, x) - x.T @ S @ x / 2, x) == y.T @ inv(S) @ y / 2, given=[pd(S)]),
    "schur_test": Claim(norm(A, 2) ** 2 <= norm(A, 1) * norm(A, "inf")),
    "identity": Claim((norm(In, 1) == 1) & (norm(In, 2) == 1) & (norm(In, "nuc") == n)),
    "kron": Claim(norm(kron(A, S), 2) == norm(A, 2) * norm(S, 2)),
    "is_eigenvalue": Claim(exists(i, eigenvalue(inv(S), i) == 1 / lambda_max(S)), given=[symmetric(S)]),
    "gradient_step": Claim(norm(In - t * S, 2) <= 1 - t * lambda_min(S), given=[psd(S), t > 0, t * lambda_max(S) <= 1]),
    "effective_dimension": Claim(
        trace(S @ inv(S + t * In)) == Sum(eigenvalue(S, i) / (eigenvalue(S, i) + t), i), given=[psd(S), t > 0]
    ),
    "telescoping": Claim(fro(U @ U.T - X @ X.T) <= (norm(U, 2) + norm(X, 2)) * fro(U - X)),
    "weyl_in_frobenius": Claim(lambda_min(S) >= lambda_min(T) - fro(S - T), given=SYMMETRIC),
    "least_of_wide": Claim(sigma_min(A) >= 1, given=[m <= n, A @ A.T == eye(m)]),
    "root_of_roots": Claim(norm(sqrtm(S) @ sqrtm(T), "nuc") >= 0, given=[psd(S), psd(T)]),
}
NEAR_MISSES = {
    "ky_fan_any_columns": Claim(trace(Y.T @ S @ Y) <= Sum(eigenvalue(S, head), head), given=[symmetric(S), k <= n]),
    "hadamard_indefinite": Claim(det(S) <= Product(S[i, i], i), given=[symmetric(S)]),
    "p_norms_rise": Claim(norm(x, p) <= norm(x, q), given=[p >= 1, q >= p]),
}


@pytest.mark.parametrize("name", TRUE)
def test_the_prover_needs_no_guidance(name):
    goal = TRUE[name].goal
    assert accept(prove(goal).certificate, goal)["lines"]


@pytest.mark.parametrize("name", NEAR_MISSES)
def test_a_near_miss_gets_no_certificate(name):
    assert prove(NEAR_MISSES[name].goal).certificate is None
