"""to_sympy and from_sympy keep the value, and name what they cannot convert."""

import numpy as np
import pytest
import sympy
from every_operation import EXPRESSIONS, A, B, C, F, i, n, t, x

import proofcheck as pc
from proofcheck import from_sympy, to_sympy
from proofcheck.core.signature import lower
from proofcheck.numbers.floats import FLOATS
from proofcheck.semantics.evaluator import Evaluator

SIZES = {"m": 3, "n": 2}
_rng = np.random.default_rng(0)
VALUES = {"A": (2, 2), "B": (2, 2), "C": (3, 2), "x": (2, 1), "y": (2, 1), "t": (1, 1)}
VALUES = {name: _rng.integers(1, 20, shape) / 8 for name, shape in VALUES.items()}


def value(expression):
    return Evaluator(FLOATS, SIZES, {name: a[None] for name, a in VALUES.items()})(lower(expression.term)).data[0]


def test_what_converts_comes_back_with_its_value():
    converted = 0
    for expression in EXPRESSIONS:
        try:
            there = to_sympy(expression)
        except pc.Slip as slip:
            assert "cannot convert" in str(slip)
            continue
        converted += 1
        assert np.allclose(value(from_sympy(there)), value(expression)), expression
    assert converted >= 45


@pytest.mark.parametrize(
    "expression",
    [
        pc.inv(A + B @ B.T) @ C.T * t,
        pc.trace(A @ B) / pc.det(A) - x.T @ A @ x,
        pc.kron(A, C) @ pc.kron(B, A**2),
        pc.block([[A, x], [x.T, t]]),
        pc.hadamard(pc.exp(A), B) * A[1, 2],
        pc.grad(pc.fro(C @ A) ** 2, A),
        pc.rows(C, 2, 3) - pc.diag(x),
    ],
    ids=repr,
)
def test_sympy_gives_it_the_same_value(expression):
    sized = to_sympy(expression)
    sized = sized.xreplace({s: sympy.Integer(SIZES[s.name]) for s in sized.atoms(sympy.Symbol) if s.name in SIZES})
    explicit = sized.as_explicit() if sized.is_Matrix else sympy.Matrix([sized])
    given = {s: sympy.ImmutableMatrix(VALUES[s.name]) for s in explicit.atoms(sympy.MatrixSymbol)}
    found = explicit.subs(given).subs(to_sympy(t), VALUES["t"].item()).doit()
    assert np.allclose(np.array(found, dtype=float), value(expression))


def test_a_sympy_identity_can_be_checked():
    size = sympy.Symbol("n")
    X, Y = sympy.MatrixSymbol("X", size, size), sympy.MatrixSymbol("Y", size, size)
    quick = {"engines": "test", "hints": False}
    assert pc.check(from_sympy(sympy.Eq(sympy.Trace(X * Y), sympy.Trace(Y * X))), **quick).passed
    assert pc.check(from_sympy(sympy.Eq(X * Y, Y * X)), **quick).verdict == "refuted"
    assert repr(from_sympy(X[0, 1])) == "X[1, 2]"


@pytest.mark.parametrize(
    ("expression", "name"),
    [(pc.pinv(A) @ B, "pinv"), (pc.sigma_min(A), "sigma_min"), (F[i], "family"), (pc.rank(A) + n, "rank")],
    ids=repr,
)
def test_to_sympy_refuses_by_name(expression, name):
    with pytest.raises(pc.Slip, match=f"lack (a )?{name}"):
        to_sympy(expression)


@pytest.mark.parametrize(
    ("expression", "words"),
    [
        (sympy.gamma(sympy.Symbol("t")), "no gamma"),
        (sympy.I * sympy.Symbol("t"), "no ImaginaryUnit"),
        (sympy.Symbol("t", positive=True), "given="),
        ("A + B", "takes a SymPy expression"),
    ],
    ids=str,
)
def test_from_sympy_refuses_by_name(expression, words):
    with pytest.raises(pc.Slip, match=words):
        from_sympy(expression)
