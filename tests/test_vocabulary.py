"""Each further word, with a true claim and a near miss, through `check` and through the command line."""

import json

import commands
import pytest

from proofcheck import check

SET_UP = """
from proofcheck import *
m, n, k = dims("m n k")
A, Q, S, X = Matrix("A", n, n), Matrix("Q", n, n), Matrix("S", n, n), Matrix("X", m, n)
x, y, b, t = Vector("x", n), Vector("y", n), Vector("b", n), Scalar("t")
F, W, i, j = Family("F", k, n, n), Chain("W", k, width=n), Index("i", 1, k), Index("j", 1, n)
"""

# The hypotheses, a statement with a gap, what is right there, and what is nearly right.
PAIRS = {
    "shape": ("", "rank(X) + rank(eye(n) - pinv(X) @ X) == X.shape[{}]", "1", "0"),
    "rows": (
        "m >= 2",
        "rows(X, {}).T @ rows(X, 2, m) == X.T @ X - rows(X, 1, 1).T @ rows(X, 1, 1)",
        "2, m",
        "1, m - 1",
    ),
    "columns": ("", "columns({}, j, j) == A @ unit(n, j)", "A", "A.T"),
    "unvec": ("", "unvec(vec({}), m, n) == X", "X", "X.T"),
    "commutation": ("", "commutation({}) @ vec(X) == vec(X.T)", "m, n", "n, m"),
    "adjugate": ("", "grad(det(A), A) == {}", "adjugate(A).T", "adjugate(A)"),
    "power": ("pd(S)", "S ** (1 / 3) @ S ** ({}) == S", "2 / 3", "0.666"),
    "relu": ("", "relu(x) {} relu(-x) == abs(x)", "+", "-"),
    "sign": ("", "{} == norm(x, 1)", "inner(sign(x), x)", "norm(sign(x)) ** 2 * norm(x, 1) / n"),
    "softmax": ("", "jacobian(softmax(x), x) == diag(softmax(x)) {} softmax(x) @ softmax(x).T", "-", "+"),
    "logsumexp": ("", "logsumexp(x) <= Max(x[j], j) + {}", "log(n)", "3"),
    "Mean": (
        "",
        "Mean(fro(F[i] - Mean(F[i], i)) ** 2, i) == Mean(fro(F[i]) ** 2, i) - {}",
        "fro(Mean(F[i], i)) ** 2",
        "Mean(fro(F[i]), i) ** 2",
    ),
    "Min": ("", "Min(x[j] + y[j], j) {} Min(x[j], j) + Min(y[j], j)", ">=", "=="),
    "Product": ("", "Product({}, i) == W.product(k, 1)", "W[i]", "W[k + 1 - i]"),
    "spectral_radius": (
        "",
        "spectral_radius(A @ Q) <= {}",
        "norm(A, 2) * norm(Q, 2)",
        "spectral_radius(A) * spectral_radius(Q)",
    ),
    "lyapunov": ("", "trace(lyapunov(A, Q) @ S) == trace(Q @ lyapunov({}, S))", "A.T", "A"),
    "symmetric_grad": ("pd(S)", "grad(trace(sqrtm(S)), S, symmetric=True) == inv(sqrtm(S)){}", " / 2", ""),
    "Expect": (
        "psd(S)",
        "Expect(x @ x.T @ A @ x @ x.T, x, 0, S) == S @ ({}) @ S + trace(A @ S) * S",
        "A + A.T",
        "2 * A",
    ),
    "Expect_mean": (
        "psd(S)",
        "Expect(Expect(norm(x + y) ** 2, y, 0, eye(n)), x, b, S) == {} + trace(S) + n",
        "norm(b) ** 2",
        "0",
    ),
}


def claim_source(name, right):
    given, statement, *fillings = PAIRS[name]
    return f"Claim({statement.format(fillings[not right])}, given=[{given}])"


@pytest.mark.parametrize("name", PAIRS)
def test_the_true_claim_passes_and_its_near_miss_is_refuted(name):
    names = {}
    exec(SET_UP, names)
    assert check(eval(claim_source(name, True), names), instances=8).passed
    assert check(eval(claim_source(name, False), names), hints=False).verdict == "refuted"


def test_the_command_line_agrees(tmp_path):
    some = list(PAIRS)[::8]
    lines = [
        f"{'true' if right else 'false'}_{name} = {claim_source(name, right)}" for name in some for right in (1, 0)
    ]
    (tmp_path / "words.py").write_text(SET_UP + "\n".join(lines))
    commands.start(tmp_path, "run", "words.py", *commands.QUICK).communicate()
    claims = json.loads((tmp_path / "reports" / "report.json").read_text(encoding="utf-8"))["claims"]
    expected = {
        f"{side}_{name}": verdict for name in some for side, verdict in (("true", "tested"), ("false", "refuted"))
    }
    assert {claim["name"]: claim["verdict"] for claim in claims} == expected
