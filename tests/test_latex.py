"""Formulas are typeset as a paper prints them, by the names that the author chose."""

import re
from xml.etree import ElementTree

import pytest
from every_operation import EXPRESSIONS, QUANTIFIED, STATEMENTS, A, B, C, F, W, i, m, n, t, x, y
from hypothesis import given, settings
from hypothesis import strategies as st

import proofcheck as pc
from proofcheck.core.signature import lower
from proofcheck.display.latex import latex
from proofcheck.language.notation import Notation
from proofcheck.report.mathml import mathml


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("U_hat", r"\hat{U}"),
        ("Û", r"\hat{U}"),
        ("xbar", r"\bar{x}"),
        ("Delta", r"\Delta"),
        ("σ₁", r"\sigma_{1}"),
        ("eta_tilde", r"\tilde{\eta}"),
        ("lambda_", r"\lambda"),
        ("Yp", "Y_{p}"),
        ("W12", "W_{12}"),
        ("h_star", r"h^{\ast}"),
        ("X'", r"X^{\prime}"),
        ("sigma_min", r"\sigma_{\mathrm{min}}"),
        ("loss", r"\mathrm{loss}"),
        ("$x_1$", r"{{\$}\text{x}{\_}\text{1}{\$}}"),
    ],
)
def test_names(name, expected):
    assert latex(pc.Matrix(name, n, n).term) == expected


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        (pc.fro(A) ** 2 / 2, r"\tfrac{1}{2} \|A\|_F^{2}"),
        (3 * pc.trace(A) / 2, r"\tfrac{3}{2} \operatorname{tr}(A)"),
        (pc.inv(A.T), r"(A^{\top})^{-1}"),
        (F[i].T, r"F_{i}^{\top}"),
        (F[i][1, 2], "(F_{i})_{1,2}"),
        (pc.Matrix("R_star", n, n).T, r"(R^{\ast})^{\top}"),
        (pc.Family("A_hat_1", m, n, n)[i], r"\hat{A}_{1,i}"),
        (A - (B - A) + -2 * B, "A - (B - A) - 2 B"),
        (A @ -B, "A (-B)"),
        (t * 2 * 3**t, r"2 t \cdot 3^{t}"),
        ((x.T @ y) * (A @ x), r"(x^{\top} y) A x"),
        (pc.det(pc.block([[A, B]])), r"\det\begin{bmatrix} A & B \end{bmatrix}"),
        (A / t, r"\frac{1}{t} A"),
        (2 * pc.Sum(F[i], i) + A, r"2 \sum_{i=1}^{m} F_{i} + A"),
        (pc.Sum(F[i], i) @ A, r"\left(\sum_{i=1}^{m} F_{i}\right) A"),
        ((2 * pc.Sum(F[i], i)) @ A, r"2 \left(\sum_{i=1}^{m} F_{i}\right) A"),
        (pc.grad(pc.det(A), A) @ B, r"(\nabla_{A} \det(A)) B"),
        (pc.kron(A, B) @ pc.vec(A), r"(A \otimes B) \operatorname{vec}(A)"),
        (W.product(m, i + 1).T, r"(W_{m} \cdots W_{i + 1})^{\top}"),
        (W.width(i - 1), "d_{i - 1}"),
        ((x.T @ A @ x).subs({x: x + y}), r"(x + y)^{\top} A (x + y)"),
        (pc.grad(x.T @ x, x).subs({x: y}), r"\left.\nabla_{x} (x^{\top} x)\right|_{x = y}"),
        (pc.operation(latex="#1^2 + g(#2)")(lambda a, b: a)(A + B, A + B) @ A, "((A + B)^2 + g(A + B)) A"),
        (pc.inv(pc.Matrix("a + b", n, n)), r"(\text{a + b})^{-1}"),
    ],
    ids=lambda value: "" if isinstance(value, str) else repr(value),
)
def test_expressions(expression, expected):
    assert latex(expression.term) == expected


def test_a_huge_product_of_shared_parts_is_cut_short():
    power = A @ B
    for _ in range(60):
        power = power @ power
    assert r"\ldots" in latex(power.term)


def test_a_script_on_a_matrix_has_one_base():
    root = ElementTree.fromstring(mathml(latex(pc.constant([[1, 2]]).T.term)))
    assert [len(script) for script in root.iter("msup")] == [2]


def test_symbols_that_would_look_alike_do_not():
    first, second = pc.Matrix("A1", n, n), pc.Matrix("A_1", n, n)
    left, right = latex((first + second).term).split(" + ")
    assert left != right


@pytest.mark.parametrize("written", EXPRESSIONS + STATEMENTS + QUANTIFIED, ids=repr)
def test_every_operation_typesets(written):
    for term in (written.term, lower(written.term)):
        string = latex(term)
        assert not re.search(r"<\d|#\d", string)
        assert string.count(r"\left") == len(re.findall(r"\\right(?!arrow)", string))
        if len(string) < 3000:
            assert not re.search(r"\\|<code>", mathml(string))


def notation(statement, given=(), **scope):
    claim = eval("Claim(*arguments)", scope | {"Claim": pc.Claim, "arguments": (statement, given)})
    return Notation(claim.goal, claim.parts)


def test_a_named_part_shows_by_its_name_with_its_definition():
    residual = A @ x - y
    loss = pc.fro(residual) ** 2
    written = notation(pc.grad(loss, x) == 2 * A.T @ residual, r=residual, f1=loss, _hidden=A @ x, unused=A @ B)
    assert written.formula(written.goal.statement) == {
        "text": "grad(f1, x) == 2 * A.T @ r",
        "latex": r"\nabla_{x} f_{1} = 2 A^{\top} r",
    }
    assert {part["latex"] for part in written.definitions()} == {r"f_{1} = \|r\|^{2}", "r = A x - y"}


def test_a_name_keeps_the_indices_that_it_depends_on():
    written = notation(pc.Sum(pc.fro(F[i] @ x), i) >= 0, r=F[i] @ x)
    assert r"\|r_{i}\|" in written.latex(written.goal.statement)


def test_a_name_with_a_symbol_replaced_is_a_function():
    f = x.T @ A @ x
    written = notation(f.subs({x: x + y}) >= 2 * f, f=f)
    assert written.latex(written.goal.statement) == r"f(x + y) \ge 2 f(x)"


def test_a_whole_side_or_another_symbols_name_is_not_used():
    left, right = pc.inv(A @ B + B @ A + A @ A + B.T @ B), A @ B
    written = notation(left == right, lhs=left, A=right)
    assert written.definitions() == []


def test_a_users_operation_is_defined_once():
    square = pc.operation(latex="Q(#1)")(lambda a: pc.trace(a @ B @ a))
    written = notation(square(A) + square(A.T) >= square(A + A.T))
    assert [part["latex"] for part in written.definitions()] == [r"Q(X) = \operatorname{tr}(X B X)"]


def test_a_definition_is_never_more_general_than_is_true():
    square = pc.operation(latex="Q(#1)")(lambda a: pc.trace(a @ B))
    written = notation(square(B) >= square(A))
    assert [part["latex"] for part in written.definitions()] == [r"Q(X) = \operatorname{tr}(X B)"]


def test_symbols_are_declared_by_shape():
    written = notation(C @ A @ B @ x * t == C @ F[i] @ x)
    assert [part["text"] for part in written.symbols()] == [
        "A, B, F[1] to F[m]: n x n",
        "C: m x n",
        "t: scalar",
        "x: n x 1",
        "i: 1 to m",
    ]


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.text(st.sampled_from("ab1 _^{}$%#&\\<>|~`'*\n\x00α/\"") | st.characters(), min_size=1).filter(str.strip))
def test_any_name_is_sound_latex_and_inert_mathml(name):
    string = latex((pc.Matrix(name, n, n).T @ A).term)
    assert not re.search(r"[<>`\n]|(?<!\\)[$%#&]", string)
    markup = mathml(string)
    assert all(re.fullmatch(r"m[a-z]+|span", tag) for tag in re.findall(r"</?(\w*)", markup))
