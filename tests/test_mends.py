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


eta, mu, L = (pc.Scalar(name) for name in ("eta", "mu", "L"))
run, k = pc.Sequence("run", p), pc.Index("k", 0, p - 1)
mirror = pc.eye(n) - 2 * x @ x.T
aside = pc.eye(n) + x @ x.T / (x.T @ x)


@pytest.mark.parametrize(
    ("statement", "given", "ending"),
    [
        (grad(norm(X @ x) ** 2 / (2 * m), x) == X.T @ X @ x, [], "== X.T @ X @ x / m"),
        ((s * t) ** 2 + (eta * t) ** 2 == s * t**2 + eta * t**2, [], "== s ** 2 * t ** 2 + eta ** 2 * t ** 2"),
        (pc.log(s * pc.exp(t)) == pc.log(s + t), [s > 0, t > 0], "== log(s) + t"),
        (pc.Sum(run[k + 1] - run[k], k) == run[p - 1] - run[0], [], "== run[p] - run[0]"),
        (x.T @ A @ x == 0, [A.T == A], "holds if A.T == -A, in place of A.T == A"),
        (X @ pc.pinv(X) == pc.eye(m), [pc.full_rank(X), m >= n], "holds if m <= n, in place of m >= n"),
        (aside @ aside == aside, [x != 0], "holds with aside = eye(n) - x @ x.T / (x.T @ x)"),
        (mirror @ mirror == pc.eye(n), [], "holds if norm(x) == 1"),
    ],
    ids=["factor", "twice", "bracket", "index", "hypothesis", "sizes", "definition", "unit length"],
)
def test_the_first_hint_undoes_the_slip(statement, given, ending):
    assert check(statement, given, engines="test").hints[0].endswith(ending)


def test_a_rate_gets_its_step_size_and_no_sign_that_spoils_it():
    rate = abs((1 - eta * s) ** 3) <= (1 - eta * mu) ** 3
    assert check(rate, [mu <= s, s <= L, mu > 0, eta > 0], engines="test").hints == ["holds if eta * L <= 1"]


def test_the_opposite_bound_is_reported_and_is_no_hint():
    result = check(norm(x) * norm(y) <= pc.inner(x, y), engines="test")
    assert result.reason.endswith("the opposite inequality holds")
    assert not any(">=" in hint for hint in result.hints)


def test_a_step_is_named_and_its_mend_keeps_the_next_step():
    squares = norm(x) ** 2 + norm(y) ** 2
    steps = pc.Steps(norm(x + y) ** 2, "<=", squares + norm(x) * norm(y), "<=", (norm(x) + norm(y)) ** 2)
    hint = check(steps, engines="test").hints[0]
    assert hint.startswith("step 1 holds as ") and hint.endswith("+ 2 * norm(x) * norm(y)")


def test_a_slip_that_is_carried_on_says_which_step_its_mend_breaks():
    steps = pc.Steps((s + t) ** 2, "==", s * s + s * t + t * t, "==", s**2 + s * t + t**2)
    assert check(steps, engines="test").hints[0].startswith("at the cost of step 2, step 1 holds as ")


def test_a_symmetry_is_not_mended_by_writing_out_the_transpose():
    assert not any(hint.startswith("holds as") for hint in check((A @ B).T == A @ B, engines="test").hints)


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
