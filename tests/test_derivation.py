"""SymPy's derivations."""

import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

import proofcheck as pc
from proofcheck import check, eye, fro, grad, inv, trace

m, n, H = pc.dims("m n H")
A, B, Q, X = pc.Matrix("A", n, n), pc.Matrix("B", n, n), pc.Matrix("Q", n, n), pc.Matrix("X", m, n)
x, t = pc.Vector("x", n), pc.Scalar("t")


def derived(statement, given=()):
    return check(statement, given, engines="derive")


@pytest.mark.parametrize(
    ("statement", "given"),
    [
        (inv(eye(m) + X @ X.T) @ X == X @ inv(eye(n) + X.T @ X), []),
        (grad(pc.log(pc.det(A)), A) == inv(A).T, []),
        (grad(pc.norm(x), x) == x / pc.norm(x), []),
        (pc.jacobian(pc.tanh(x), x) == eye(n) - pc.diag(pc.tanh(x)) ** 2, []),
        (pc.hessian(x.T @ A @ x, x) == 2 * A, [pc.symmetric(A)]),
        (fro(X @ Q) ** 2 == fro(X) ** 2, [pc.orthogonal(Q)]),
        (pc.diff(A**3, A, A, order=2) == 6 * A**3, []),
    ],
    ids=repr,
)
def test_an_identity_is_derived_at_several_sizes(statement, given):
    result = derived(statement, given)
    assert result.verdict == "derived"
    assert {sizes["n"] for sizes in result.derivation["sizes"]} >= {1, 2}


def test_a_chain_is_derived_at_several_depths_every_layer_and_unequal_widths():
    W, i = pc.Chain("W", H + 1), pc.Index("i", 1, H + 1)
    P = W.product(H + 1, 1)
    result = derived(grad(fro(P) ** 2, W[i]) == 2 * W.product(H + 1, i + 1).T @ P @ W.product(i - 1, 1).T)
    sizes = result.derivation["sizes"]
    assert {(one["H"], one["i"]) for one in sizes} >= {(1, 1), (1, 2), (2, 1), (2, 2), (2, 3)}
    assert any(one["W.width(0)"] != one["W.width(1)"] for one in sizes)


def test_the_record_keeps_the_derivative_that_sympy_found():
    found = derived(grad(pc.det(A), A) == pc.adjugate(A).T).derivation["derivative"]
    assert found["sizes"] == {"n": 2}
    assert found["entries"] == [["A[2,2]", "-A[2,1]"], ["-A[1,2]", "A[1,1]"]]


def test_fixed_sizes_are_taken_as_they_are():
    C = pc.Matrix("C", 4, 3)
    assert derived(trace(C @ C.T) == fro(C) ** 2).derivation["sizes"] == [{}]


@pytest.mark.parametrize("statement", [pc.rank(X) == pc.rank(X.T), X @ pc.pinv(X) @ X == X, abs(t) >= t], ids=repr)
def test_what_holds_only_generically_in_a_field_of_quotients_is_never_derived(statement):
    assert derived(statement).verdict == "undecided"


def test_an_identity_of_small_sizes_only_is_refuted_above_them():
    assert derived(A @ A - trace(A) * A + pc.det(A) * eye(n) == 0, [n >= 2]).counterexample["sizes"] == {"n": 3}


@settings(max_examples=12, derandomize=True, deadline=None, database=None)
@given(st.lists(st.integers(-3, 3), min_size=1, max_size=4), st.integers(1, 3))
def test_random_polynomials_have_sympys_derivatives_and_no_others(coefficients, order):
    u = sympy.Symbol("u")
    slope = sympy.Poly(sympy.Poly([1, *coefficients], u).diff((u, order)), u).all_coeffs()
    f, expected = (sum(int(c) * t**k for k, c in enumerate(reversed(terms))) for terms in ([1, *coefficients], slope))
    assert derived(pc.diff(f, t, order=order) == expected).verdict == "derived"
    assert derived(pc.diff(f, t, order=order) == expected + t / 10**30).verdict != "derived"
