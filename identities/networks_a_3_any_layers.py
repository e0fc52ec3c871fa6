"""Appendices A.3 and A.4 for any layers at all: at S points, their values and Jacobians are free families."""

from citations import paper
from nonlinear_instances import free_jacobians
from nonlinear_notation import WEIGHTS, S, dj, dy, epsilon_1, epsilon_2, p, s, x

from proofcheck import Claim, Family, Matrix, Max, Scalar, Sum, Vector, dims, for_all, inv, norm, sigma_min

SOURCE = paper("Appendix A.4")
POINTS = "distributions on finitely many points"

A, e = Matrix("A", dy, dj), Vector("e", dy)
STRETCHES = [dy <= dj, epsilon_2 > 0, sigma_min(A) >= epsilon_2]

gradient_is_long = Claim(
    norm(A.T @ e) >= epsilon_2 * norm(e),
    given=STRETCHES,
    title="A Jacobian that is onto passes back at least ε2 of an error",
    source=SOURCE,
)

preimage_is_short = Claim(
    norm(A.T @ inv(A @ A.T) @ e) <= norm(e) / epsilon_2,
    given=STRETCHES,
    title="A Jacobian that is onto undoes an error by a step at most 1/ε2 as long",
    source=SOURCE,
)

a, b, c, d = (Scalar(name) for name in "abcd")

ratio_bound = Claim(
    a / b <= c / d / (epsilon_1 * epsilon_2),
    given=[epsilon_1 > 0, epsilon_2 > 0, c >= 0, d >= 0, a <= c / epsilon_2, b >= epsilon_1 * d],
    title="The two constants multiply in a ratio of lengths",
    source=SOURCE,
)

dg = dims("dg")
J = Family("J", S, dy, dj)  # the Jacobian of the layers above j
r = Family("r", S, dy, 1)  # the error h(x[s]) - h*(x[s])
g = Family("g", S, dg, 1)  # the output of the layers below j

ONTO = [dy <= dj, epsilon_2 > 0, for_all(s, sigma_min(J[s]) >= epsilon_2)]
EXPANDING = [epsilon_1 > 0, for_all(s, norm(g[s]) >= epsilon_1 * norm(x[s]))]
eta_tilde = J[s].T @ inv(J[s] @ J[s].T) @ r[s]
r_nl = Max(norm(r[s]) / norm(x[s]), s)
squared_error = Sum(p[s] * norm(r[s]) ** 2, s)

direction_at_a_point = Claim(
    norm(eta_tilde) / norm(g[s]) <= norm(r[s]) / norm(x[s]) / (epsilon_1 * epsilon_2),
    given=[*EXPANDING, *ONTO],
    title="At each point, the direction of descent grows at most 1/ε times as fast as the error",
    source=SOURCE,
    uses=[preimage_is_short, ratio_bound],
    instances=free_jacobians,
)

direction_for_any_layers = Claim(
    (Sum(p[s] * (r[s].T @ J[s] @ eta_tilde), s) == squared_error)
    & (Max(norm(eta_tilde) / norm(g[s]), s) <= r_nl / (epsilon_1 * epsilon_2)),
    given=[*EXPANDING, *ONTO],
    title="The direction of descent, for any layers",
    source=SOURCE,
    covers=POINTS,
    uses=[direction_at_a_point],
    instances=free_jacobians,
)

dominance_at_a_point = Claim(
    norm(g[s]) * norm(J[s].T @ r[s]) * r_nl >= epsilon_1 * epsilon_2 * norm(r[s]) ** 2,
    given=[*EXPANDING, *ONTO],
    title="At each point, the derivative dominates the squared error",
    source=SOURCE,
    uses=[gradient_is_long],
    instances=free_jacobians,
)

dominance_for_any_layers = Claim(
    Sum(p[s] * norm(g[s]) * norm(J[s].T @ r[s]), s) * r_nl >= epsilon_1 * epsilon_2 * squared_error,
    given=[WEIGHTS, *EXPANDING, *ONTO],
    title="The derivative dominates the squared error, for any layers",
    source=SOURCE,
    covers=POINTS,
    uses=[dominance_at_a_point],
    instances=free_jacobians,
)

no_error_where_critical = Claim(
    for_all(s, r[s] == 0) & (squared_error == 0),
    given=[WEIGHTS, *ONTO, for_all(s, p[s] * (J[s].T @ r[s]) == 0)],
    title="If the layers above are onto, the derivative vanishes only with the error",
    source=SOURCE,
    covers=POINTS,
    uses=[gradient_is_long],
    instances=free_jacobians,
)
