"""`proofcheck try` and the shapes that it infers."""

import pytest
from commands import QUICK, call

from proofcheck import Slip, check
from proofcheck.language.text.reading import read


def verdict(reading):
    return check(reading.claim, engines="test", instances=2, hints=False).verdict


@pytest.mark.parametrize(
    "statement, shapes",
    [
        ("trace(A @ B) == trace(B @ A)", "A: m x n, B: n x m"),
        ("(A @ B).T == B.T @ A.T", "A: m x n, B: n x p"),
        ("grad(x.T @ A @ x, x) == (A + A.T) @ x", "A: n x n, x: n x 1"),
        ("vec(A @ X @ B) == kron(B.T, A) @ vec(X)", "A: m x n, B: p x q, X: n x p"),
        ("trace(kron(A, B)) == trace(A) * trace(B)", "A: m x m, B: n x n"),
        ("block([[A, B]]) @ block([[C], [D]]) == A @ C + B @ D", "A: m x n, B: m x p, C: n x q, D: p x q"),
        ("det(I + A @ B) == det(I + B @ A)", "A: m x n, B: n x m, I: the identity"),
        ("det(eye(q) + A @ B) == det(eye(r) + B @ A)", "A: q x r, B: r x q"),
        ("det(a * A) == a ** n * det(A)", "A: n x n, a: scalar"),
        ("norm(a * x) == abs(a) * norm(x)", "x: n x 1, a: scalar"),
        ("norm(a + b) <= norm(a) + norm(b)", "a: n x 1, b: n x 1"),
        ("x * y == y * x", "x: scalar, y: scalar"),
        ("λ * A == A * λ", "A: m x n, λ: scalar"),
        ("trace(A) == Sum(A[i, i], i)", "A: n x n, i: index from 1 to n"),
        ("Sum(A[i], i).T == Sum(A[i].T, i)", "A: m matrices, each n x p, i: index from 1 to m"),
        ("eye(A.shape[0]) @ A == A", "A: m x n"),
        ("sum(A ** k for k in range(3)) @ (I - A) == I - A ** 3", "A: n x n, I: the identity"),
        ("sum(k * x for k, x in zip([1, 2], [s, t]) if k > 1) == 2 * t", "s: scalar, t: scalar"),
        ("(M := A @ B).T.T == M", "A: m x n, B: n x p"),
        ("(lambda X: X @ X)(A) == A ** 2", "A: n x n"),
        ("norm(A, ord=float('inf')) >= 0", "A: m x n"),
        ("hadamard(*[A, B]).subs({A: B}) == hadamard(B, B)", "A: m x n, B: m x n"),
        ("(A ** k).T == A.T ** k", "A: n x n, k: size"),
    ],
)
def test_shapes_are_the_most_general_that_fit(statement, shapes):
    reading = read(statement)
    assert (", ".join(reading.shapes), verdict(reading)) == (shapes, "tested")


@pytest.mark.parametrize("statement", ["det(A) == A", "A @ x == x.T", "x @ y == y @ x"])
def test_shapes_that_fit_only_at_size_one_are_malformed(statement):
    reading = read(statement)
    assert (reading.needs_size_one, verdict(reading)) == (True, "malformed")


def test_hypotheses_and_stated_shapes_narrow_the_shapes():
    assert read("fro(A) >= 0", ["pd(A)"], []).shapes == ["A: n x n"]
    reading = read("trace(A @ B) * c == c * trace(B @ A)", [], ["A: 2 x d", "c: 1"])
    assert reading.shapes == ["A: 2 x d", "B: d x 2", "c: scalar"]
    assert read("fro(A) >= fro(B)", [], ["A: dx x dy", "B: 10x3"]).shapes == ["A: dx x dy", "B: 10 x 3"]


@pytest.mark.parametrize(
    "statement, mend",
    [
        ("tarce(A) == 1", "did you mean trace?"),
        ("A * B == B * A", "write A @ B"),
        ("A B == B A", "write every product out"),
        ("(A + B)(A - B) == A", "write every product out"),
        ("A @ B = B @ A", "write =="),
        ("A' == A", "A.T"),
        ("lambda * A == A", "write lam"),
        ("I + 1 == A", "added to the matrix I;"),
        ("0 <= t <= 1", "(a <= b) & (b <= c)"),
        ("t > 0 and t < 1", "write p & q"),
        ("A[1:2] == A", "write rows(A, i, j)"),
        ("A.inverse() == A", "write inv(...)"),
        ("A ≤ B", "write <= in its place"),
        ("trace(A == 0", "never closed"),
        ("Sum(A) == 1", "runs over an Index"),
        ("A + B", "must be a statement"),
    ],
)
def test_a_slip_gets_its_mend(statement, mend):
    with pytest.raises(Slip) as refusal:
        read(statement)
    assert mend in refusal.value.cause and refusal.value.file == "<statement>"


@pytest.mark.parametrize(
    "statement",
    ["open('mark', 'w') == A", "eval('A') == A", "A.__class__ == A", "A.term.memo == A", "'{0}'.format(A) == A"],
)
def test_a_statement_reaches_only_the_language(statement, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(Slip, match="there is no function|cannot be read in a statement"):
        read(statement)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    "arguments, code, words",
    [
        (["inv(A @ B) == inv(A) @ inv(B)"], 1, ["A: n x n, B: n x n", "refuted", "invertible(A)"]),
        (["-trace(A) <= 0", "--given", "psd(A)"], 0, ["A: n x n", "tested"]),
        (["A ^ 2 == A @ A"], 2, ["write A ** 2"]),
    ],
)
def test_try_prints_shapes_and_verdict_and_exits_as_run_does(tmp_path, arguments, code, words):
    done = call(tmp_path, "try", *arguments, *QUICK)
    assert done.returncode == code and all(word in done.stdout + done.stderr for word in words)
    assert not list(tmp_path.iterdir())
