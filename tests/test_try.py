"""`proofcheck try` and the shapes that it infers."""

import pytest
from commands import QUICK, call

from proofcheck import check
from proofcheck.errors import WrongCall
from proofcheck.run.inference import infer


def verdict(inferred):
    variables = {}
    exec(inferred.source, variables)
    return check(variables["claim"], engines="test", instances=2, hints=False).verdict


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
        ("(A ** k).T == A.T ** k", "A: n x n, k: size"),
    ],
)
def test_shapes_are_the_most_general_that_fit(statement, shapes):
    inferred = infer(statement, [], [])
    assert (", ".join(inferred.shapes), verdict(inferred)) == (shapes, "tested")


@pytest.mark.parametrize("statement", ["det(A) == A", "A @ x == x.T", "x @ y == y @ x"])
def test_shapes_that_fit_only_at_size_one_are_malformed(statement):
    inferred = infer(statement, [], [])
    assert (inferred.forced_to_one, verdict(inferred)) == (True, "malformed")


def test_hypotheses_and_stated_shapes_narrow_the_shapes():
    assert infer("fro(A) >= 0", ["pd(A)"], []).shapes == ["A: n x n"]
    inferred = infer("trace(A @ B) * c == c * trace(B @ A)", [], ["A: 2 x d", "c: 1"])
    assert inferred.shapes == ["A: 2 x d", "B: d x 2", "c: 1 x 1"]
    assert infer("fro(A) >= fro(B)", [], ["A: dx x dy", "B: 10x3"]).shapes == ["A: dx x dy", "B: 10 x 3"]


@pytest.mark.parametrize(
    "statement, mend",
    [
        ("tarce(A) == 1", "did you mean trace?"),
        ("A * B == B * A", "write A @ B"),
        ("A B == B A", "write every product out"),
        ("A @ B = B @ A", "write =="),
        ("A' == A", "A.T"),
        ("lambda * A == A", "write lam"),
        ("A + B", "must be a statement"),
    ],
)
def test_a_slip_gets_its_mend(statement, mend):
    with pytest.raises(WrongCall) as refusal:
        infer(statement, [], [])
    assert mend in str(refusal.value)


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
