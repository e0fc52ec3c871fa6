"""One-step claims about unknown functions and convex sets are proved, and their false neighbours are not."""

from fractions import Fraction

import pytest

from proofcheck import (
    Claim,
    ConvexSet,
    Family,
    Function,
    Index,
    Matrix,
    Mean,
    Scalar,
    Sum,
    Vector,
    convex,
    dims,
    exp,
    eye,
    for_all,
    function_of,
    implies,
    inner,
    lipschitz,
    log,
    maximum,
    minimizer,
    norm,
    prox,
    psd,
    sigma_max,
    smooth,
    sqrt,
    strongly_convex,
    subgradient,
)
from proofcheck.certificates.acceptance import accept
from proofcheck.prove.entry import prove

m, n, k = dims("m n k")
f, h, phi, C = Function("f", n), Function("h", n), Function("phi"), ConvexSet("C", n)
x, y, z, u, best = (Vector(name, n) for name in ("x", "y", "z", "u", "best"))
L, mu, eta, G, a, b, c = map(Scalar, ("L", "mu", "eta", "G", "a", "b", "c"))
A, v, P, w, i = Matrix("A", n, m), Vector("v", m), Family("P", k, n, 1), Family("w", k, 1, 1), Index("i", 1, k)
losses, payoff = Function("losses", n, count=k), Function("payoff", n, m)
BOTH, LOWEST, SHORT = [strongly_convex(f, mu), smooth(f, L)], minimizer(best, f), [eta >= 0, eta * L <= 1]
TOTAL, MEAN, RATIO = function_of(z, f(z) + h(z)), function_of(z, Mean(losses[i](z), i)), sqrt(mu / L)


def step(point, length=eta):
    return point - length * f.grad(point)


def at_all_pairs(relation):
    return for_all(x, for_all(y, relation))


def square(vector):
    return norm(vector) ** 2


TRUE = {
    "contraction": (norm(step(x) - step(y)) <= (1 - eta * mu) * norm(x - y), *BOTH, *SHORT),
    "two steps, tight": (
        f(step(step(x, 1 / L), 1 / L)) - f(best) <= L * square(x - best) / 10,
        *[convex(f), smooth(f, L), LOWEST, L > 0],
    ),
    "strict decrease": (f(step(x)) < f(x), smooth(f, L), eta > 0, eta * L < 2, f.grad(x) != 0),
    "normalised step": (
        f(step(x, eta / norm(f.grad(x)))) <= f(x) - eta * norm(f.grad(x)) + L * eta**2 / 2,
        *[smooth(f, L), eta > 0],
    ),
    "accelerated potential": (
        f(step(y, 1 / L)) - f(best) + mu / 2 * square((1 - RATIO) * z + RATIO * step(y, 1 / mu) - best)
        <= (1 - RATIO) * (f(x) - f(best) + mu / 2 * square(z - best)),
        *[*BOTH, LOWEST, mu > 0, y == (x + RATIO * z) / (1 + RATIO)],
    ),
    "a lower bound": (square(f.grad(x)) <= 2 * L * (f(x) - a), smooth(f, L), for_all(y, f(y) >= a)),
    "Fermat": (f.grad(best) == 0, LOWEST),
    "a short subgradient": (norm(u) <= G, lipschitz(f, G), subgradient(u, f, x)),
    "a proximal fixed point": (prox(h, step(best), eta) == best, convex(h), minimizer(best, TOTAL), eta > 0),
    "a projected fixed point": (C.project(step(best)) == best, minimizer(best, f, over=C), eta > 0),
    "a segment": (C.contains(a * x + (1 - a) * y), C.contains(x), C.contains(y), a >= 0, a <= 1),
    "Jensen": (f(Sum(w[i] * P[i], i)) <= Sum(w[i] * f(P[i]), i), convex(f), for_all(i, w[i] >= 0), Sum(w[i], i) == 1),
    "a maximum": (convex(function_of(x, maximum(f(x), h(x)))), convex(f), convex(h)),
    "a family": (convex(function_of(x, Sum(losses[i](x), i))), for_all(i, convex(losses[i]))),
    "constants that may be 0": (lipschitz(TOTAL, a + b), lipschitz(f, a), lipschitz(h, b)),
    "a linear map": (smooth(function_of(v, f(A @ v)), L * sigma_max(A) ** 2), smooth(f, L)),
    "a Hessian": (psd(f.hessian(x) - mu * eye(n)) & psd(L * eye(n) - f.hessian(x)), *BOTH),
    "one variable": (phi(a - eta * phi.prime(a)) <= phi(a) - eta / 2 * phi.prime(a) ** 2, smooth(phi, L), *SHORT),
    "a monotone gradient": (convex(f), at_all_pairs(inner(f.grad(x) - f.grad(y), x - y) >= 0)),
    "a bounded gradient": (lipschitz(f, G), for_all(x, norm(f.grad(x)) <= G)),
    "smoothness in words": (
        f(step(u, 1 / L)) <= f(u) - square(f.grad(u)) / (2 * L),
        *[at_all_pairs(norm(f.grad(x) - f.grad(y)) <= L * norm(x - y)), L > 0],
    ),
    "the logistic loss": (convex(function_of(x, log(1 + exp(-inner(u, x))))),),
    "the lasso": (convex(function_of(v, square(A @ v - u) + a * norm(v, 1))), a >= 0),
    "a layer": (lipschitz(function_of(v, phi(A @ v + u)), G * sigma_max(A)), lipschitz(phi, G)),
    "the variance of gradients": (
        Mean(square(losses[i].grad(x) - losses[i].grad(best)), i) <= 2 * L * (MEAN(x) - MEAN(best)),
        *[for_all(i, convex(losses[i]) & smooth(losses[i], L)), minimizer(best, MEAN)],
    ),
    "a normalised estimate": (
        f(x - eta * u / norm(u)) <= f(x) - eta * norm(f.grad(x)) + 2 * eta * norm(u - f.grad(x)) + L * eta**2 / 2,
        *[smooth(f, L), eta > 0],
    ),
    "two arguments": (
        payoff(x, v) <= payoff(y, A.T @ u),
        for_all(z, payoff(y, A.T @ u) >= payoff(z, v)),
    ),
    "a rising outer function": (
        convex(function_of(x, phi(f(x)))),
        *[convex(f), convex(phi), for_all([a, b], implies(a <= b, phi(a) <= phi(b)))],
    ),
    "a case that is one point": (
        f(x + u) + b / (2 * eta) * square(u) <= f(x) + b / (2 * eta) * square(y),
        *[smooth(f, L), u == b * y - eta * f.grad(x), eta > 0, b >= 0, eta * L <= 2 * (1 - b)],
    ),
    "a line search": (
        f(y) <= f(x) - square(f.grad(x)) / (2 * L),
        *[smooth(f, L), L > 0, for_all(a, f(y) <= f(step(x, a)))],
    ),
    "a step as a minimiser": (
        y == C.project(step(x)),
        *[eta > 0, minimizer(y, function_of(z, inner(f.grad(x), z) + square(z - x) / (2 * eta)), over=C)],
    ),
    "a mean of gradients": (
        norm(Mean(losses[i].grad(x) - losses[i].grad(y), i)) <= L * norm(x - y),
        for_all(i, smooth(losses[i], L)),
    ),
    "a step size": (
        eta * (1 - a) >= L * eta**2 * (1 + b) / 2 + c * mu * eta**2,
        *[eta > 0, mu > 0, mu <= L, a >= 0, a < 1, b >= 0, b <= 1, c >= 0, c <= 1, eta <= (1 - a) / (2 * L)],
    ),
}
FALSE = {
    "a longer step": (square(step(x) - best) <= square(x - best), convex(f), smooth(f, L), LOWEST, eta * L <= 2),
    "wrong by a hair": (f(step(x, 1 / L)) <= f(x) - Fraction(5_000_001, 10**7) * square(f.grad(x)) / L, smooth(f, L)),
    "wrong only at mu == 0": (x == best, strongly_convex(f, mu), LOWEST, minimizer(x, f)),
    "wrong only at eta == 0": (f(step(x)) < f(x), smooth(f, L), *SHORT, f.grad(x) != 0),
    "no Fermat on a set": (inner(f.grad(best), x) == 0, minimizer(best, f, over=C)),
    "bounds that leave no room": (f(x) <= c, a >= 0, b >= 0, a * b <= 0, convex(f)),
    "a concave composition": (convex(function_of(x, exp(-f(x)))), convex(f)),
    "a square that may fall": (convex(function_of(x, f(x) ** 2)), convex(f)),
    "too small a bound": (lipschitz(f, G / 2), for_all(x, norm(f.grad(x)) <= G)),
    "an outer function that may fall": (convex(function_of(x, phi(f(x)))), convex(f), convex(phi)),
    "a negative multiple": (convex(function_of(x, a * f(x))), convex(f)),
}


@pytest.mark.parametrize("name", TRUE)
def test_a_true_claim_gets_a_certificate_that_the_kernel_accepts(name):
    statement, *given = TRUE[name]
    goal = Claim(statement, given=given).goal
    outcome = prove(goal)
    assert outcome.certificate, outcome.reason
    accept(outcome.certificate, goal)


@pytest.mark.parametrize("name", FALSE)
def test_a_false_claim_gets_none(name):
    statement, *given = FALSE[name]
    assert prove(Claim(statement, given=given).goal).certificate is None
