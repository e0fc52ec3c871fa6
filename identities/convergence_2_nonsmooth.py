"""Methods with a projection or a proximal map."""

from convergence_notation import C, G, L, R, T, eta, f, h, n, t, textbook, x, x_star

from proofcheck import (
    Claim,
    Function,
    Index,
    Min,
    Sequence,
    Sum,
    Vector,
    convex,
    for_all,
    function_of,
    lipschitz,
    minimizer,
    norm,
    prox,
    smooth,
    subgradient,
)

SOURCE = textbook("Projections and proximal maps")
g, z = Sequence("g", T, n), Vector("z", n)
ell, k = Function("ell", n, count=T), Index("k", 1, T)
composite = function_of(z, f(z) + h(z))

projected_subgradient = Claim(
    Min(f(x[t]), t) - f(x_star) <= R**2 / (2 * eta * T) + eta * G**2 / 2,
    given=[
        convex(f),
        lipschitz(f, G),
        minimizer(x_star, f, over=C),
        eta > 0,
        for_all(t, subgradient(g[t], f, x[t])),
        for_all(t, x[t + 1] == C.project(x[t] - eta * g[t])),
    ],
    title="The best iterate of the projected subgradient method",
    source=SOURCE,
)

proximal_gradient = Claim(
    composite(x[T]) - composite(x_star) <= L * R**2 / (2 * T),
    given=[
        convex(f),
        smooth(f, L),
        convex(h),
        minimizer(x_star, composite),
        L > 0,
        for_all(t, x[t + 1] == prox(h, x[t] - f.grad(x[t]) / L, 1 / L)),
    ],
    title="The proximal gradient method keeps the rate of gradient descent",
    source=SOURCE,
)

online_gradient_descent = Claim(
    Sum(ell[k](x[k - 1]) - ell[k](z), k) <= norm(x[0] - z) ** 2 / (2 * eta) + eta * G**2 * T / 2,
    given=[
        for_all(k, convex(ell[k])),
        for_all(k, norm(ell[k].grad(x[k - 1])) <= G),
        C.contains(z),
        eta > 0,
        for_all(k, x[k] == C.project(x[k - 1] - eta * ell[k].grad(x[k - 1]))),
    ],
    title="The regret of online gradient descent against any point of the set",
    source=SOURCE,
)
