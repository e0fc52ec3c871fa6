"""Nesterov's method, from its potential."""

from convergence_notation import L, R, T, f, gap, n, t, textbook, x, x_star

from proofcheck import Claim, Sequence, convex, for_all, minimizer, norm, smooth

SOURCE = textbook("Momentum")
y = Sequence("y", T, n)
nesterov = [
    convex(f),
    smooth(f, L),
    minimizer(x_star, f),
    L > 0,
    y[0] == x[0],
    for_all(t, x[t + 1] == y[t] - f.grad(y[t]) / L),
    for_all(t, y[t + 1] == x[t + 1] + t / (t + 3) * (x[t + 1] - x[t])),
]


def potential(s):
    ahead = x[s] + (s + 2) / 2 * (y[s] - x[s])
    return s * (s + 2) * (f(x[s]) - f(x_star)) + 2 * L * norm(ahead - x_star) ** 2


nesterov_potential = Claim(
    potential(t + 1) <= potential(t),
    given=nesterov,
    title="The potential of Nesterov's method does not grow",
    source=SOURCE,
)

nesterov_rate = Claim(
    gap <= 2 * L * R**2 / (T * (T + 2)),
    given=nesterov,
    uses=[nesterov_potential],
    title="With Nesterov's momentum, the gap falls as 1 / T²",
    source=SOURCE,
)
