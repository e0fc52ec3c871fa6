"""Section 4.1: the risk of a nonlinear network, and the spaces of its layers."""

from citations import paper
from nonlinear_instances import networks
from nonlinear_notation import SUPPORT, L, L_star, dx, dy, p, r, s

from proofcheck import Claim, Scalar, Sum, Vector, diff, dims, norm, pi, sin

SOURCE = paper("Section 4.1")

risk_split = Claim(
    L == Sum(p[s] * norm(r) ** 2, s) / 2 + L_star,
    title="The risk is the distance from the conditional mean, plus a constant",
    source=SOURCE,
    covers=f"{SUPPORT}; noise of two values",
    instances=networks,
)

n, u = dims("n"), Scalar("u")
f = u * sin(u)

lipschitz_witness = Claim(
    diff(f, u).subs({u: 2 * pi * n}) == 2 * pi * n,
    title="u sin u lies in F, yet its slope has no bound",
    source=SOURCE,
    printed="The functions in F are globally Lipschitz.",
    note="They only grow at most linearly, and the proofs use no more. The theorems survive.",
)

linear_growth = Claim(
    abs(f) <= abs(u),
    title="u sin u grows at most linearly",
    source=SOURCE,
    corrects=lipschitz_witness,
)

d = dims("d")
a, b = Scalar("a"), Scalar("b")
x, g_x, f_g_x = Vector("x", dx), Vector("g_x", d), Vector("f_g_x", dy)

composition_bound = Claim(
    norm(f_g_x) <= a * b * norm(x),
    given=[a >= 0, norm(f_g_x) <= a * norm(g_x), norm(g_x) <= b * norm(x)],
    title="A composition grows at most by the product of the two rates",
    source=SOURCE,
    note="At one point x, with g(x) and f(g(x)) as free vectors, so for all functions f and g.",
)
