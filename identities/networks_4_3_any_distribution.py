"""Section 4 and Appendix A as the paper has them: for any distribution of (X, Y), and any functions as layers."""

from citations import paper
from networks_a_3_any_layers import preimage_is_short

from proofcheck import Claim, Expect, Function, Scalar, Vector, dims, implies, inv, norm, sigma_min

dx, dg, dj, dy = dims("dx dg dj dy")
X, Y = Vector("X", dx, random=True), Vector("Y", dy, random=True)
h_star = Function("h_star", dx, out=dy)
g = Function("g", dx, out=dg)  # the layers below j
h_j = Function("h_j", dg, out=dj)
above = Function("above", dj, out=dy)  # the layers above j
u = Vector("u", dx)
epsilon_1, epsilon_2, r_nl = Scalar("epsilon_1"), Scalar("epsilon_2"), Scalar("r_nl")


def error(point):
    return above(h_j(g(point))) - h_star(point)


def direction(point):
    """The paper's η̃, at the input that layer j gets from the point."""
    J = above.jacobian(h_j(g(point)))
    return J.T @ inv(J @ J.T) @ error(point)


L = Expect(norm(above(h_j(g(X))) - Y) ** 2) / 2
L_star = Expect(norm(Y - h_star(X)) ** 2) / 2
squared_error = Expect(norm(error(X)) ** 2)
slope = Expect(error(X).T @ above.jacobian(h_j(g(X))) @ direction(X))  # Equation A.1, along η̃

REGRESSION = Expect(Y, given=[X]) == h_star(X)
ONTO = [dy <= dj, epsilon_2 > 0, sigma_min(above.jacobian(h_j(g(u)))) >= epsilon_2]

population_risk_split = Claim(
    L == squared_error / 2 + L_star,
    given=[REGRESSION],
    title="For any distribution, the risk is the distance from the conditional mean, plus a constant",
    source=paper("Section 4.1"),
)

population_slope = Claim(
    slope == 2 * (L - L_star),
    given=[REGRESSION],
    title="For any distribution and any layers, the slope along η̃ is twice the excess risk",
    source=paper("Appendix A.4"),
    uses=[population_risk_split],
)

population_minimum = Claim(
    (slope >= 0) & implies(slope == 0, L == L_star),
    given=[REGRESSION],
    title="Theorems 4.1 and 4.2 for any distribution and any layers: where η̃ does not descend, the risk is least",
    source=paper("Appendix A.4"),
    covers="critical points at which η̃ is an admissible direction; that it is differentiable is not stated",
    uses=[population_slope],
)

population_direction = Claim(
    norm(direction(u)) <= r_nl / (epsilon_1 * epsilon_2) * norm(g(u)),
    given=[*ONTO, epsilon_1 > 0, r_nl >= 0, norm(g(u)) >= epsilon_1 * norm(u), norm(error(u)) <= r_nl * norm(u)],
    title="For any layers, η̃ grows at most 1/ε times as fast as the error",
    source=paper("Appendix A.4"),
    uses=[preimage_is_short],
)
