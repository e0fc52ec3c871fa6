"""Suprema, infima and orders."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import proofcheck as pc
from proofcheck import Inf, O, Sup, check, exp, inner, inv, norm

m, n = pc.dims("m n")
eps, c, s, t = map(pc.Scalar, ["eps", "c", "s", "t"])
x, y, v = pc.Vector("x", n), pc.Vector("y", n), pc.Vector("v", 2)
A, S, Z = pc.Matrix("A", m, n), pc.Matrix("S", n, n), pc.Matrix("Z", n, n)
Q, lam = pc.eigh(S)
top = pc.columns(Q, 1, 1)


@pytest.mark.parametrize(
    ("statement", "hypotheses"),
    [
        (Sup(inner(y, x), x, where=norm(x) < 1) == norm(y), []),
        (Sup(norm(A @ x) / norm(x), x) == norm(A, 2), []),
        (Inf(exp(t), t) == 0, []),
        (Sup(t**2, t) > c, []),
        (Sup(t, t, where=t**2 < 0) < c, []),
        (Sup(s * t - t**2 / 2, t, at=s).subs({s: 2 * c}) == 2 * c**2, []),
        # Where S is singular this is undefined, and no supremum over an empty set.
        (Sup(inner(y, x) - x.T @ inv(S) @ x / 2, x) == y.T @ S @ y / 2, [pc.psd(S)]),
        (Sup(inner(y, x), x, where=norm(x) <= 1) <= Sup(inner(y, x), x, where=norm(x) <= 2), []),
        (pc.sin(eps) / eps == 1 + O(eps**2), []),
        (abs(eps) == eps + O(eps**2), [eps > 0]),
        (pc.sqrt(eps + eps**2) == pc.sqrt(eps) + O(eps**1.5), [eps > 0]),
    ],
)
def test_a_true_claim_passes(statement, hypotheses):
    assert check(statement, given=hypotheses).passed


@pytest.mark.parametrize(
    ("statement", "hypotheses"),
    [
        (Sup(x.T @ S @ x, x, where=norm(x) <= 1) == pc.lambda_max(S), [pc.symmetric(S)]),
        (Sup(norm(A @ x), x, where=norm(x) == 1) == pc.fro(A), []),
        (Sup(inner(y, x), x, where=norm(x, "inf") <= 1) >= n * norm(y, "inf"), []),
        (Sup(t, t, where=t**2 < 0) >= c, []),
        (pc.sin(eps) / eps == 1 + O(eps**3), []),
        (abs(eps) == eps + O(eps**2), []),
        (pc.det(pc.eye(n) + eps * Z) == 1 + eps * pc.trace(Z) + O(eps**3), []),
        (pc.lambda_max(S + eps * Z) == lam[1] + eps * top.T @ Z @ top + O(eps**2), [pc.symmetric(S), pc.symmetric(Z)]),
        (inv(S + eps * pc.eye(n)) == pc.pinv(S) + O(eps), []),
    ],
)
def test_a_false_claim_is_refuted(statement, hypotheses):
    assert check(statement, given=hypotheses, hints=False).verdict == "refuted"


def test_a_witness_that_fails_refutes_nothing():
    assert check(Sup(-((t - c) ** 2), t, at=c + 1) == 0).passed


def test_taylors_theorem_proves_an_order():
    expansion = pc.log(pc.det(S + Z)) == pc.log(pc.det(S)) + pc.trace(inv(S) @ Z) + O(pc.fro(Z) ** 2)
    assert check(expansion, given=[pc.pd(S), pc.symmetric(Z)]).verdict == "proved"


def test_an_order_is_not_proved_from_too_few_derivatives():
    f = pc.Function("f", n)
    assert check(f(x + y) == f(x) + inner(f.grad(x), y) + O(norm(y) ** 2), engines="prove").verdict != "proved"
    assert not check(abs(eps) ** 3 == O(eps**4), engines="prove").passed


@pytest.mark.parametrize(
    ("statement", "hypotheses", "reason"),
    [
        # It is 0 near the origin on every line, and of the second order on a parabola.
        (pc.relu(v[1] ** 2 - 4 * abs(v[2] - v[1] ** 2)) == O(norm(v) ** 3), [], "one constant for all directions"),
        (v[2] == O(norm(v) ** 2), [v[2] == v[1] ** 2], "for small values of v"),
        (c == 0, [c * eps == O(eps**2)], "only as a conclusion"),
    ],
)
def test_what_no_line_settles_is_undecided(statement, hypotheses, reason):
    result = check(statement, given=hypotheses)
    assert result.verdict == "undecided" and reason in result.reason


@settings(max_examples=12, deadline=None, derandomize=True)
@given(st.lists(st.integers(-1, 1), min_size=4, max_size=4), st.integers(1, 4))
def test_a_polynomial_has_the_order_of_its_lowest_term(coefficients, order):
    polynomial = sum((a * eps**k for k, a in enumerate(coefficients)), eps**4)
    verdict = check(polynomial == O(eps**order), hints=False).verdict
    assert verdict == ("refuted" if any(coefficients[:order]) else "proved")


@pytest.mark.parametrize(
    ("slip", "mend"),
    [
        (lambda: pc.Claim(2 * Sup(-(t**2), t) == 0), "a whole side of a relation"),
        (lambda: Sup(x[pc.Index("i", 1, n)], pc.Index("i", 1, n)), "Max(e, i)"),
        (lambda: Sup(t, t, at=t), "mentions t itself"),
        (lambda: O(1 / n), "an order at infinity"),
        (lambda: O(c * eps**2), "leave constants out"),
        (lambda: O(Z), "O(fro(Z))"),
        (lambda: eps <= O(eps), "stands in an equation"),
        (lambda: (1 + O(eps)) * c, "multiply 1 + O(eps) out"),
    ],
)
def test_a_slip_gets_its_mend(slip, mend):
    with pytest.raises(pc.Slip) as caught:
        slip()
    assert mend in str(caught.value)
