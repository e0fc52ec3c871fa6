"""A claim with large fixed sizes is decided through small ones, and its verdict is still about its own."""

import json
from fractions import Fraction

import numpy as np
import pytest
from commands import call, save

import proofcheck as pc
from proofcheck import Family, Index, Matrix, Sum, Vector, check, eye, fro, grad, inv, norm, trace

N = 60
A, B, R, x = Matrix("A", N, N), Matrix("B", N, N), Matrix("R", N, 31), Vector("x", N)
F, i, j = Family("F", 200, 2, 2), Index("i", 1, 200), Index("j", 1, N - 1)
TRUE = {
    "an inverse": (inv(A @ B) == inv(B) @ inv(A), []),
    "two sizes": (grad(fro(A @ R) ** 2, A) == 2 * A @ R @ R.T, []),
    "the size as a factor": (trace(A) ** 2 <= N * fro(A) ** 2, []),
    "a factor that only equals the size": (trace(N * A) == N * trace(A.T), []),
    "a hypothesis": (x.T @ A @ x >= 0, [pc.pd(A)]),
    "many members": (Sum(trace(F[i]), i) == trace(Sum(F[i], i)), []),
    "one less": (Sum(x[j + 1] - x[j], j) == x[N] - x[1], []),
    "twice the size": (pc.block([[A, B], [B, A]]) @ eye(2 * N) == pc.block([[A, B], [B, A]]), []),
}


@pytest.mark.parametrize("name", TRUE)
def test_a_true_claim_is_proved_and_mpmath_decides_small_instances(name):
    result = check(*TRUE[name])
    assert (result.verdict, result.instances["mpmath"]) == ("proved", 32)
    assert "small sizes in the place of" in result.reason


def exact(result, name):
    return np.array([[Fraction(entry) for entry in row] for row in result.counterexample["values"][name]])


def test_a_counterexample_has_the_claims_own_sizes():
    result = check(trace(A @ B @ A.T) == trace(A @ A @ B))
    a, b = (exact(result, name).astype(float) for name in "AB")
    assert a.shape == b.shape == (N, N)
    assert abs(np.trace(a @ b @ a.T) - np.trace(a @ a @ b)) > 1e-6
    assert result.hints[0] == "holds as trace(A @ B @ A.T) == trace(A.T @ A @ B)"


def test_a_small_counterexample_is_padded_so_that_it_meets_the_hypotheses():
    result = check(A @ B == B @ A, [pc.pd(A), pc.pd(B)], hints=False)
    assert np.linalg.eigvalsh(exact(result, "A").astype(float)).min() > 0


def test_a_hint_speaks_of_the_claims_own_numbers():
    assert check(trace(A) ** 2 <= (N - 1) * fro(A) ** 2).hints[0] == f"holds as trace(A) ** 2 <= {N} * fro(A) ** 2"


def test_what_fails_at_small_sizes_only_is_not_refuted():
    y = Vector("y", 20)
    assert check(norm(y + pc.ones(20, 1)) ** 2 + 10 <= 2 * norm(y) ** 2 + 3 * 20, hints=False).passed
    assert check(trace(eye(20)) + norm(y) ** 2 >= 10, hints=False).passed


def test_what_holds_at_small_sizes_only_does_not_pass():
    y = Vector("y", 20)
    assert check(norm(y, 1) ** 2 <= 16 * norm(y) ** 2, hints=False).verdict == "refuted"


def test_hypotheses_that_only_small_sizes_can_meet_give_no_pass():
    S = Matrix("S", 14, 14)
    assert check(trace(S) == trace(S.T), [S == eye(14), trace(S) <= 3], hints=False).verdict == "undecided"


def test_the_certificate_states_the_fixed_size(tmp_path):
    claim = 'M = Matrix("M", 50, 50)\nbound = Claim(trace(M) ** 2 <= 50 * fro(M) ** 2)'
    save(tmp_path, {"a.py": claim})
    assert call(tmp_path, "run", "a.py", "--jobs", 1).returncode == 0
    (record,) = json.loads((tmp_path / "reports" / "report.json").read_bytes())["claims"]
    assert record["verdict"] == "proved"
    assert "Matrix(M, 50, 50)" in call(tmp_path, "verify", *(tmp_path / "reports" / "certificates").iterdir()).stdout


@pytest.mark.parametrize("other", [Vector("y", 2), x])
def test_a_symbol_that_a_substitution_gives_two_shapes_is_malformed(other):
    n = pc.dims("n")
    z = Vector("z", n)
    assert check((z.T @ z).subs({n: 1}) + norm(other) == z.T @ z + norm(other)).verdict == "malformed"
