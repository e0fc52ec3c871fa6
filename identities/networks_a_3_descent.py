"""Appendices A.3 and A.4: a direction of descent in function space. A.3 is the case j = 1, with ε1 = 1."""

from citations import paper
from networks_4_1_function_space import risk_split
from networks_a_3_any_layers import direction_for_any_layers, dominance_for_any_layers
from nonlinear_instances import networks
from nonlinear_notation import (
    DISTINCT,
    EXPANDING,
    ONTO,
    SUPPORT,
    WEIGHTS,
    J,
    L,
    L_star,
    below,
    dx,
    epsilon_1,
    epsilon_2,
    p,
    r,
    s,
    x,
)

from proofcheck import (
    Claim,
    Matrix,
    Max,
    Scalar,
    Sum,
    Vector,
    diff,
    dims,
    full_rank,
    implies,
    inv,
    norm,
    pi,
    sigma_max,
    sigma_min,
    sin,
)

FIRST, SECOND = paper("Appendix A.3"), paper("Appendix A.4")

m, n = dims("m n")
A = Matrix("A", m, n)

right_inverse_norm = Claim(
    sigma_max(A.T @ inv(A @ A.T)) == 1 / sigma_min(A),
    given=[m <= n, full_rank(A)],
    title="The norm of a right inverse",
    source=FIRST,
)

u, v = Scalar("u"), Scalar("v")
_slope = diff(2 * u + sin(u), u)

direction_bound_as_printed = Claim(
    abs(u / _slope) / abs(u) <= 1 / abs(_slope.subs({u: v})),
    title="The bound on the direction of descent, as printed",
    source=FIRST,
    expect="refuted",
    printed="‖η̃‖ ≤ ‖A(X)'(A(X)A(X)')⁻¹‖ ‖h - h*‖, with X left free on the right.",
    note="Here h1 = id, h2(z) = 2z + sin z and h*(x) = x + sin x; the left side is taken at u, and X is v. Take the "
    "supremum over X on the right. The theorems survive, as the next bound, by 1/ε, holds.",
)

eta_tilde = J.T @ inv(J @ J.T) @ r
r_nl = Max(norm(r) / norm(x[s]), s)
_excess = Sum(p[s] * norm(r) ** 2, s)

descent_direction = Claim(
    (Sum(p[s] * (r.T @ J @ eta_tilde), s) == _excess)
    & (Max(norm(eta_tilde) / norm(below(x[s])), s) <= r_nl / (epsilon_1 * epsilon_2)),
    given=[DISTINCT, *EXPANDING, *ONTO],
    title="A direction whose slope is the squared error, and whose norm is bounded",
    source=SECOND,
    covers=SUPPORT,
    uses=[direction_for_any_layers],
    corrects=direction_bound_as_printed,
    instances=networks,
)

excess_risk_as_printed = Claim(
    _excess == L - L_star,
    given=[WEIGHTS],
    title="The excess risk, as printed",
    source=FIRST,
    expect="refuted",
    printed="E‖h(X) - h*(X)‖² = L(h) - L*.",
    note="It is twice that, as the risk carries a factor 1/2. The theorems survive: the printed bound is only weaker.",
    instances=networks,
)

# The operator norm of the derivative, which disjoint bumps around the points attain.
D_op = Sum(p[s] * norm(below(x[s])) * norm(J.T @ r), s)

gradient_dominance = Claim(
    D_op * r_nl >= 2 * epsilon_1 * epsilon_2 * (L - L_star),
    given=[WEIGHTS, DISTINCT, *EXPANDING, *ONTO],
    title="The derivative dominates the excess risk, with twice the printed constant",
    source=SECOND,
    covers=SUPPORT,
    uses=[dominance_for_any_layers, risk_split],
    corrects=excess_risk_as_printed,
    instances=networks,
)

g = u + sin(u)

inverse_smooth_witness = Claim(
    implies(u < v, g < g.subs({u: v})) & (abs(g) >= abs(u) / 2) & (diff(g, u).subs({u: pi}) == 0),
    title="u + sin u meets the conditions of Theorem 4.2, yet its slope at π is zero",
    source=SECOND,
    printed="The inverse of a differentiable, invertible function is differentiable.",
    note="So the direction η̃ may leave F. Theorem 4.2 survives: the inverse is continuous, and smooth bumps can stand "
    "for η̃. That is checked here on finitely many points, and only argued beyond them.",
)

w, g_w = Vector("w", dx), Vector("g_w", dx)

inverse_growth = Claim(
    norm(w) <= norm(g_w) / epsilon_1,
    given=[epsilon_1 > 0, norm(g_w) >= epsilon_1 * norm(w)],
    title="The inverse of the layers below grows at most by 1/ε1",
    source=SECOND,
    note="At one point w, with g(w) as a free vector, so for all functions g.",
    corrects=inverse_smooth_witness,
)
