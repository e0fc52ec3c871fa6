"""Hints, and what `show` says of a claim that passes."""

import pytest

import proofcheck as pc
from proofcheck import Claim, check, fro, grad, inv, norm, trace
from proofcheck.judge.analysis import analyse
from proofcheck.judge.result import Options

m, n, p = pc.dims("m n p")
A, B, X, Z = pc.Matrix("A", n, n), pc.Matrix("B", n, n), pc.Matrix("X", m, n), pc.Matrix("Z", n, p)
x, y, s, t = pc.Vector("x", n), pc.Vector("y", n), pc.Scalar("s"), pc.Scalar("t")
gap = A - B
NAMES = {name: getattr(pc, name) for name in pc.__all__} | globals()

SLIPS = [
    (grad(x.T @ A @ y, x) == A.T @ y, [], "== A @ y"),
    (pc.diff(inv(A), A, B) == inv(A) @ B @ inv(A), [], "== -(inv(A) @ B @ inv(A))"),
    (inv(A @ B) == inv(A) @ inv(B), [], "== inv(B) @ inv(A)"),
    ((X @ Z).T == X.T @ Z.T, [], "== Z.T @ X.T"),
    (fro(gap) >= fro(A) + fro(B), [], "fro(gap) <= fro(A) + fro(B)"),
    ((s + t) ** 3 == s**3 + s**2 * t / 2 + 5 * s * t**2 + t**3, [], "3 * s ** 2 * t + 3 * s * t ** 2"),
    (norm(x + y) <= pc.sqrt(norm(x) ** 2 + norm(y) ** 2), [], "sqrt(2) * sqrt("),
    (fro(X @ Z) ** 2 >= pc.sigma_min(X) ** 2 * fro(Z) ** 2, [], "holds if m >= n"),
    (trace(A @ A) >= 0, [], "holds if symmetric(A)"),
    (pc.lambda_max(A) <= fro(A), [], "holds if symmetric(A)"),
    (abs(1 - t) <= 1, [t >= 0, t <= 3], "holds if t <= 2"),
]


@pytest.mark.parametrize(("statement", "given", "mend"), SLIPS, ids=repr)
def test_the_mend_is_found_and_every_hint_passes_when_pasted(statement, given, mend):
    hints = check(statement, given, engines="test").hints
    assert any(mend in hint for hint in hints), hints
    for hint in hints:
        pasted = eval(f"[{hint[len('holds as ') :]}]", NAMES)
        mended = Claim(pasted[0], given) if hint.startswith("holds as") else Claim(statement, given + pasted)
        assert check(mended, engines="test", seed=1, instances=8).passed


def test_no_hint_is_vacuous():
    assert check(t**2 + 1 == 0).hints in ([], ["holds as t ** 2 + 1 >= 0"])
    assert "holds if invertible(A)" not in check(norm(A, 2) <= 1, [A @ A == A]).hints


def test_the_analysis_tells_needed_hypotheses_from_idle_ones_and_finds_the_sharp_constant():
    sentences = analyse(Claim(s * t <= 2 * (s + t) ** 2 / 5, given=[t > 0]), Options())
    assert "t > 0 may not be needed" in sentences[0]
    assert "0.25" in sentences[1] and "not sharp" in sentences[1]
    needed, sharp = analyse(Claim(trace(A @ A) >= fro(A) ** 2, given=[pc.symmetric(A)]), Options())
    assert needed.startswith("symmetric(A) is needed: without it the claim fails at n = 2, A = [[")
    assert "the constant 1 is sharp" in sharp
