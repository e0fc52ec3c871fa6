"""Claims about unknown functions, sets and sequences, as the search and SymPy decide them on explicit ones."""

# ruff: noqa: F403, F405

import json
from fractions import Fraction

import numpy as np
import pytest

from proofcheck import *

m, n, T, k = dims("m n T k")
f, h, phi = Function("f", n), Function("h", n), Function("phi")
F, pair, losses = Function("F", n, out=n), Function("pair", n, m), Function("loss", n, count=k)
C = ConvexSet("C", n)
x, y, g, best, w = (
    Vector(name, size) for name, size in zip(["x", "y", "g", "best", "w"], [n, n, n, n, m], strict=True)
)
A, S = Matrix("A", n, m), Matrix("S", n, n)
L, mu, eta, s = map(Scalar, ["L", "mu", "eta", "s"])
run, a = Sequence("run", T, n), Sequence("a", T)
t, i = Index("t", 0, T - 1), Index("i", 1, k)
descent = for_all(t, run[t + 1] == run[t] - f.grad(run[t]) / L)
monotone = for_all(x, for_all(y, inner(F(x) - F(y), x - y) >= 0))
lasso = function_of(y, f(y) + s * norm(y, 1))
dominated = [for_all(y, norm(f.grad(y)) ** 2 >= 2 * mu * (f(y) - f(best))), minimizer(best, f), mu > 0]
increasing = for_all([L, mu], implies(L <= mu, phi(L) <= phi(mu)))
both = function_of(y, f(y) + h(y))


def searched(statement, given=(), **options):
    return check(statement, given, **{"engines": "test", "hints": False, "instances": 6, **options})


FALSE = {
    "holds for quadratics only": (f((x + y) / 2) * 2 == f(x) + f(y) - inner(f.grad(x) - f.grad(y), x - y) / 4, []),
    "a kink": (x == y, [convex(f), subgradient(x, f, best), subgradient(y, f, best)]),
    "a minimiser without convexity": (f(x) <= f(y), [smooth(f, L), minimizer(best, f), f.grad(x) == 0]),
    "a concluded class": (convex(function_of(x, minimum(f(x), h(x)))), [convex(f), convex(h)]),
    "smoothness across a kink": (smooth(function_of(s, abs(s)), 100), []),
    "a rotation": (inner(F(x) - F(y), x - y) >= norm(F(x) - F(y)) ** 2, [monotone, lipschitz(F, 1)]),
    "a monotone map that is not affine": (F(g) + F(best) == 2 * F((g + best) / 2), [monotone]),
    "a Lipschitz Hessian": (f.hessian(x) == f.hessian(y), [lipschitz(f.hessian, 1)]),
    "a third derivative": (diff(phi(s), s, order=3) == 0, []),
    "two arguments": (grad(pair(A @ w, w), w) == grad(pair(x, w), w).subs({x: A @ w}), []),
    "a family": (
        losses[i].grad(best) == 0,
        [for_all(i, convex(losses[i])), minimizer(best, function_of(x, Sum(losses[i](x), i)))],
    ),
    "a composite minimiser": (f.grad(best) == 0, [convex(f), s > 0, minimizer(best, lasso)]),
    "a set": (C.project(x + y) == C.project(x) + C.project(y), [C.contains(0 * x)]),
    "gradient dominance is no convexity": (convex(f), [*dominated, smooth(f, L)]),
    "sharpness is no convexity": (convex(f), [for_all(y, f(y) - f(best) >= mu * norm(y - best)), mu > 0]),
    "a bounded function": (f(x) == f(g), [for_all(y, abs(f(y)) <= 1), smooth(f, L)]),
    "a minimum over a set is no convexity": (
        inner(f.grad(x), x - best) >= 0,
        [smooth(f, L), minimizer(best, f, over=C), C.contains(x)],
    ),
    "nor is that of a sum": (both((x + best) / 2) <= both(x), [smooth(f, L), convex(h), minimizer(best, both)]),
    "a wide matrix": (strongly_convex(function_of(w, f(A @ w)), mu * sigma_min(A) ** 2), [strongly_convex(f, mu)]),
    "increasing is not affine": (phi(s) + phi(-s) == 2 * phi(0), [increasing]),
    "a bound below": (f(x) >= 1, [for_all(y, f(y) >= 0)]),
}


@pytest.mark.parametrize("name", FALSE)
def test_a_false_claim_is_refuted_with_a_formula(name):
    result = searched(*FALSE[name])
    assert result.verdict == "refuted"
    assert "tables" not in result.counterexample
    assert not any("·" in slot for slot in result.counterexample["values"])


TRUE = {
    "a prox": (subgradient(x - prox(h, x, 1), h, prox(h, x, 1)), [convex(h)]),
    "an explicit prox": (norm(prox(function_of(y, s * norm(y, 1)), x, 1), "inf") <= norm(x, "inf"), [s >= 0]),
    "a composite minimiser": (norm(f.grad(best), "inf") <= s, [convex(f), s > 0, minimizer(best, lasso)]),
    "a minimiser without convexity": (f(best) <= f(x), [minimizer(best, f)]),
    "a Lipschitz function": (abs(f(x) - f(y)) <= L * norm(x - y), [lipschitz(f, L)]),
    "a monotone map": (inner(F(g), g - best) >= 0, [monotone, F(best) == 0]),
    "a class of a quadratic": (psd(S + S.T), [convex(function_of(x, x.T @ S @ x))]),
    "gradient dominance": (implies(f.grad(x) == 0, f(x) == f(best)), dominated),
    "an increasing function": (phi(s) <= phi(abs(s)), [increasing]),
    "a class in a premise": (iff(minimizer(x, f), f.grad(x) == 0), [convex(f)]),
}


@pytest.mark.parametrize("name", TRUE)
def test_a_true_claim_is_tested(name):
    result = searched(*TRUE[name])
    assert result.verdict == "tested", result.reason
    assert result.instances["nontrivial"] > 0


def test_a_recurrence_with_a_root_is_refuted_beyond_its_rational_steps():
    growth = [a[0] == 1, for_all(t, a[t + 1] == sqrt(a[t] ** 2 + 3))]
    result = searched(a[T] <= 3, growth)
    assert result.counterexample["sizes"] == {"T": 3}
    assert float(result.counterexample["values"]["a[3]"][0][0]) == pytest.approx(10**0.5)
    assert result.counterexample["defined"] == {"a[t + 1]": "sqrt(a[t] ** 2 + 3)"}


def test_an_irrational_recurrence_must_meet_a_second_equation_too():
    growth = [a[0] == 1, for_all(t, a[t + 1] == sqrt(a[t] ** 2 + 1)), a[T] == 1]
    assert searched(a[T] <= 0, growth).verdict == "undecided"


def test_quadratics_alone_give_no_pass():
    quasiconvex = for_all([x, y], f((x + y) / 2) <= maximum(f(x), f(y)))
    result = searched(convex(f), [quasiconvex, for_all(y, f(y) >= 0)])
    assert result.verdict == "undecided" and "only quadratics" in result.reason


def test_convex_functions_alone_give_no_pass():
    result = searched(f((x + best) / 2) <= f(x), [minimizer(best, f, over=C), C.contains(x), n == 2])
    assert result.verdict == "undecided" and "only convex functions" in result.reason


def test_contradictory_classes_give_no_pass():
    result = searched(f(x) <= f(y), [strongly_convex(f, 2), smooth(f, 1)])
    assert result.verdict == "undecided" and "no instance met" in result.reason


def test_a_side_condition_that_hides_an_equation_gives_no_pass():
    assert not searched(sqrt(f(x)) + sqrt(-f(x)) == 0).passed
    assert searched(sqrt(f(x)) >= 0).passed


def test_a_prox_needs_convexity():
    result = searched(h(prox(h, x, 1)) <= h(x), [smooth(h, 1)])
    assert result.verdict == "malformed" and "add the hypothesis convex(h)" in result.reason
    assert searched(y == x, [y == prox(h, x, 1)]).verdict == "malformed"


@pytest.mark.parametrize("statement", [convex(function_of(s, -log(s))), lipschitz(function_of(s, sqrt(s)), 1)])
def test_a_class_of_a_partial_function_is_undecided(statement):
    result = check(statement, hints=False)
    assert result.verdict == "undecided" and "defined everywhere" in result.reason


def test_a_member_beyond_its_family_is_malformed():
    result = searched(losses[i + 1](x) == losses[i + 1](x))
    assert result.verdict == "malformed" and "loss[i + 1]" in result.reason


@pytest.mark.parametrize(
    "statement",
    [
        hessian(f(A @ w), w) == A.T @ f.hessian(A @ w) @ A,
        grad(inner(y, F(F(x))), x) == F.jacobian(x).T @ F.jacobian(F(x)).T @ y,
        diff(phi(phi(s)), s, order=2)
        == phi.prime.prime(phi(s)) * phi.prime(s) ** 2 + phi.prime(phi(s)) * phi.prime.prime(s),
        grad(Sum(losses[i](2 * x), i), x) == 2 * Sum(losses[i].grad(2 * x), i),
    ],
)
def test_sympy_derives_the_chain_rule(statement):
    assert check(statement, engines="derive").verdict == "derived"


@pytest.mark.parametrize(
    "statement", [f(x) == f(2 * x), f(x) == h(x), F.jacobian(x) == F.jacobian(x).T, losses[1](x) == losses[i](x)]
)
def test_sympy_keeps_points_functions_and_entries_apart(statement):
    from proofcheck.derive.derivation import derive
    from proofcheck.search.sampling.sizes import SizeSpace

    goal = Claim(statement).goal
    space = SizeSpace(goal.symbols, [], np.random.default_rng(0))
    assert not isinstance(derive(goal, space.near, briefly=False, alone=True), dict)


def test_a_stored_formula_is_replayed_and_checked_anew():
    statement, given = FALSE["holds for quadratics only"]
    stored = json.loads(json.dumps(searched(statement, given).counterexample))
    stored["functions"]["f"]["parameters"]["offset"] = [["1234"]]
    again = check(statement, engines="test", hints=False, replay=(stored,))
    assert again.verdict == "refuted"
    assert searched(f(x) == f(x), replay=(stored, {"functions": {"f": {"kind": "none"}}})).verdict == "tested"


def value_of(formula, u):
    """By Python, from the text that a reader sees."""
    point = u[0] if len(u) == 1 else dict(enumerate(u, 1))
    return eval(formula, {"u": point, "relu": lambda z: max(z, 0), "Fraction": Fraction})


def test_the_formula_shown_is_the_function_that_was_certified():
    statement = f(x) + f(y) <= 2 * f((x + y) / 2) + inner(f.grad(x) - f.grad(y), x - y) / 4
    for seed in range(3):
        found = searched(statement, [convex(f), n == 2], seed=seed).counterexample
        first, second = ([float(Fraction(row[0])) for row in found["values"][name]] for name in "xy")
        left = sum(value_of(found["functions"]["f"]["text"], point) for point in (first, second))
        assert left == pytest.approx(float(Fraction(found["sides"]["left"][0][0])))


def long_descent(constant):
    """Too long for a table and for fractions. The best constant is 4 + 2 / 70."""
    z, step = Sequence("z", 70, n), Index("step", 0, 69)
    steps = for_all(step, z[step + 1] == z[step] - f.grad(z[step]) / L)
    rate = f(z[70]) - f(best) <= L * norm(z[0] - best) ** 2 / (70 * constant)
    return rate, [convex(f), smooth(f, L), minimizer(best, f), steps, L > 0]


def test_a_long_run_is_refuted_and_replayed():
    found = searched(*long_descent(4.2)).counterexample
    assert found["functions"]["f"]["kind"] == "piecewise quadratic"
    assert searched(*long_descent(4.2), replay=(found,), seed=1).counterexample["sides"] == found["sides"]


def test_a_true_rate_of_a_long_run_is_tested():
    assert searched(*long_descent(4)).verdict == "tested"


@pytest.mark.parametrize(
    ("bound", "first", "step", "failing"),
    [
        (a[T] <= T / 2 + 2, 1, (1 + sqrt(1 + 4 * a[t] ** 2)) / 2, 107),
        (a[T] * (T + 5) >= 1, Fraction(1, 2), a[t] - a[t] ** 2, 21),
    ],
)
def test_a_recurrence_that_fractions_cannot_follow_is_refuted_late(bound, first, step, failing):
    found = searched(bound, [a[0] == first, for_all(t, a[t + 1] == step)]).counterexample
    assert found["sizes"]["T"] >= failing and "a[t + 1]" in found["defined"]


def test_an_open_hypothesis_is_reported_without_the_parameters_of_a_model():
    bounded = for_all(y, norm(f.hessian(y), 2) <= L + s * norm(f.grad(y)))
    result = searched(f(x - f.grad(x) / L) <= f(x), [L > 0, s > 0, bounded])
    assert result.verdict == "undecided" and "·" not in result.reason
