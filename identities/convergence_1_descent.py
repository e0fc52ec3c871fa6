"""Gradient descent, for all functions of a class, all step sizes up to 1 / L and all horizons."""

from convergence_notation import L, R, T, eta, f, gap, mu, t, textbook, x, x_star

from proofcheck import Claim, Min, convex, for_all, minimizer, norm, smooth, strongly_convex

SOURCE = textbook("Gradient descent")
descent = [
    smooth(f, L),
    minimizer(x_star, f),
    eta > 0,
    eta * L <= 1,
    for_all(t, x[t + 1] == x[t] - eta * f.grad(x[t])),
]

descent_convex = Claim(
    gap <= R**2 / (2 * eta * T),
    given=[convex(f), *descent],
    title="On a convex function, the gap falls as 1 / T",
    source=SOURCE,
)

descent_strongly_convex = Claim(
    norm(x[T] - x_star) ** 2 <= (1 - eta * mu) ** T * R**2,
    given=[strongly_convex(f, mu), *descent],
    title="On a strongly convex function, the distance falls geometrically",
    source=SOURCE,
)

descent_nonconvex = Claim(
    Min(norm(f.grad(x[t])) ** 2, t) <= 2 * (f(x[0]) - f(x_star)) / (eta * T),
    given=descent,
    title="Without convexity, the least squared gradient falls as 1 / T",
    source=SOURCE,
)
