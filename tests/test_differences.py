"""A refuted equation between matrices says where its sides differ, and by what."""

import json
import random

import pytest
from commands import call

from proofcheck import Matrix, Vector, block, check, diag, dims, expm, eye, grad, hadamard, inv, ones
from proofcheck.display.counterexamples import remarks

m, n = dims("m n")
A, B, C, D = Matrix("A", m, m), Matrix("B", m, n), Matrix("C", n, m), Matrix("D", n, n)
P, x = Matrix("P", m, m), Vector("x", m)
M = block([[A, B], [C, D]])
F = Matrix("F", 4, 4)


@pytest.mark.parametrize(
    ("statement", "words"),
    [
        (M.T == block([[A.T, C.T], [B.T, D]]), "in block (2, 2)"),
        (inv(block([[A, B], [0, D]])) == block([[inv(A), inv(A) @ B @ inv(D)], [0, inv(D)]]), "in block (1, 2)"),
        (block([[x], [x]]) == block([[x], [-x]]), "in block 2"),
        (F == F + eye(4), "in entries (1, 1), (2, 2), (3, 3) and (4, 4)"),
        (hadamard(ones(4, 4), eye(4)) == ones(4, 4), "in 12 entries, all off the diagonal"),
        (F == F + ones(4, 4), "in every entry"),
        (expm(eye(2)) == expm(diag(ones(2, 1))) + block([[0 * eye(1), eye(1)], [0 * ones(1, 2)]]), "in block (1, 2)"),
    ],
)
def test_it_says_where_the_sides_differ(statement, words):
    assert f"Here the sides differ {words}." in remarks(check(statement, hints=False).counterexample)


@pytest.mark.parametrize(
    ("statement", "given", "closed"),
    [
        ((A + P) @ (A + P) == A @ A + 2 * A @ P + P @ P, [], "P @ A - A @ P"),
        (grad(x.T @ A @ x, x) == 2 * A @ x, [], "A.T @ x - A @ x"),
        ((eye(m) - P) @ (eye(m) - P) == eye(m), [P @ P == P], "-P"),
        (
            M @ M == block([[A @ A + B @ C, A @ B + B @ D], [C @ A + D @ C, D @ D]]),
            [],
            "block([[zeros(m, m), zeros(m, n)], [zeros(n, m), C @ B]])",
        ),
        (A @ P == P @ A, [], None),
        (A - A.T == 0, [], None),
    ],
)
def test_left_minus_right_is_given_where_it_says_more_than_the_sides(statement, given, closed):
    assert check(statement, given=given).counterexample.get("difference", {}).get("text") == closed


@pytest.mark.parametrize("seed", range(3))
def test_a_term_planted_in_a_block_is_found(seed):
    row, column = divmod(random.Random(seed).randrange(4), 2)
    blocks = [[A, B], [C, D]]
    square = [[sum(blocks[i][k] @ blocks[k][j] for k in range(2)) for j in range(2)] for i in range(2)]
    square[row][column] -= blocks[row][column]
    found = check(M @ M == block(square)).counterexample
    assert f"Here the sides differ in block ({row + 1}, {column + 1})." in remarks(found)
    cells = found["difference"]["latex"].split()[1:-1:2]
    assert cells == [str(blocks[i][j]) if (i, j) == (row, column) else "0" for i in range(2) for j in range(2)]


def test_every_view_shows_it(tmp_path):
    (tmp_path / "a.py").write_text(
        'from proofcheck import *\nn = dims("n")\nA, B = Matrix("A", n, n), Matrix("B", n, n)\n'
        "square = Claim((A + B) @ (A + B) == A @ A + 2 * A @ B + B @ B)\n"
    )
    assert "left minus right is B @ A - A @ B" in call(tmp_path, "run", "a.py").stdout
    (record,) = json.loads((tmp_path / "reports" / "report.json").read_bytes())["claims"]
    assert "B A - A B" in record["reproduction"]["latex"]
    for page in ("index.html", "README.md"):
        assert "In general, left minus right is" in (tmp_path / "reports" / page).read_text("utf-8")
