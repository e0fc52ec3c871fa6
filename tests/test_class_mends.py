"""Hints for refuted claims about unknown functions."""

import pytest

import proofcheck as pc
from proofcheck import check, convex, for_all, inner, minimizer, norm, smooth

n, T = pc.dims("n T")
f = pc.Function("f", n)
x, t = pc.Sequence("x", T, n), pc.Index("t", 0, T - 1)
best, y, z = (pc.Vector(name, n) for name in ("best", "y", "z"))
L, eta = pc.Scalar("L"), pc.Scalar("eta")
turn = f.grad(y) - f.grad(z)


def hints(statement, given):
    result = check(statement, given, engines="test")
    assert result.verdict == "refuted"
    assert "broke" not in result.reason
    return result.hints


@pytest.mark.parametrize(
    ("statement", "given", "hint"),
    [
        (norm(turn) ** 2 <= L * inner(turn, y - z), [smooth(f, L)], "convex(f)"),
        (norm(turn) <= L * norm(y - z), [convex(f), L > 0], "smooth(f, L)"),
        (f(y - eta * f.grad(y)) <= f(y), [smooth(f, L), eta > 0], "eta * L <= 2"),
    ],
)
def test_the_missing_class_or_step_size_comes_first(statement, given, hint):
    assert hints(statement, given)[0] == f"holds if {hint}"


def test_the_best_constant_is_found_where_none_is_written():
    found = hints(norm(f.grad(y)) ** 2 <= L * (f(y) - f(best)) / 7, [smooth(f, L), minimizer(best, f)])
    assert found == ["holds as norm(f.grad(y)) ** 2 <= 2 * L * (f(y) - f(best))"]


def test_a_rate_gets_its_sharp_constant_for_every_horizon():
    given = [convex(f), smooth(f, L), minimizer(best, f), L > 0, for_all(t, x[t + 1] == x[t] - f.grad(x[t]) / L)]
    (hint,) = hints(f(x[T]) - f(best) <= L * norm(x[0] - best) ** 2 / (5 * T), given)
    assert hint.endswith("/ (4 * T)")


def test_no_constant_is_offered_for_a_rate_of_the_wrong_order():
    given = [convex(f), smooth(f, 1), minimizer(best, f), for_all(t, x[t + 1] == x[t] - f.grad(x[t]))]
    assert hints(f(x[T]) - f(best) <= norm(x[0] - best) ** 2 / (8 * T * pc.sqrt(T)), given) == []


def test_no_constant_is_offered_that_a_logarithm_overtakes():
    """The last iterate of the subgradient method. With 2 for 1, it only fails later."""
    g = pc.Sequence("g", T, n)
    steps = [for_all(t, pc.subgradient(g[t], f, x[t])), for_all(t, x[t + 1] == x[t] - g[t])]
    bound = f(x[T]) - f(best) <= norm(x[0] - best) ** 2 / (2 * T) + 1
    assert hints(bound, [convex(f), pc.lipschitz(f, 1), minimizer(best, f), *steps]) == []


def test_a_mend_sets_no_term_against_itself():
    mu = pc.Scalar("mu")
    shrinks = norm(y - f.grad(y) / L - best) <= (L - mu) / (L + mu) * norm(y - best)
    found = hints(shrinks, [pc.strongly_convex(f, mu), smooth(f, L), minimizer(best, f), mu > 0])
    assert found == ["holds as norm(y - f.grad(y) / L - best) <= (L - mu) / L * norm(y - best)"]


def test_a_slip_inside_an_argument_is_mended():
    phi, W = pc.Function("phi"), pc.Matrix("W", n, n)
    (hint,) = hints(pc.jacobian(phi(W @ y), y) == pc.diag(phi.prime(phi(W @ y))) @ W, [])
    assert hint.endswith("diag(phi.prime(W @ y)) @ W")


def test_a_constant_that_is_best_only_in_the_limit():
    a, S = pc.Sequence("a", T), pc.Sequence("S", T)
    given = [S[0] == 0, for_all(t, S[t + 1] == S[t] + a[t]), for_all(t, a[t] > 0)]
    assert hints(pc.Sum(a[t] / pc.sqrt(S[t + 1]), t) <= 1.5 * pc.sqrt(S[T]), given)[0].endswith("<= 2 * sqrt(S[T])")


def test_no_hint_leaves_only_affine_functions():
    assert "holds if convex(f)" not in hints(f(y + z) <= f(y) + f(z), [pc.concave(f), f(0) >= 0])
