"""Appendix A.2: the Fréchet derivative of the risk."""

from citations import paper
from nonlinear_instances import networks
from nonlinear_notation import SUPPORT, J, S, dj, p, r, risk, s, z

from proofcheck import Claim, Family, Scalar, Sum, diff, sqrt

SOURCE = paper("Appendix A.2")

epsilon = Scalar("epsilon")
eta = Family("eta", S, dj, 1)  # the direction, at the input of layer j for x[s]

h2 = epsilon + epsilon * sqrt(epsilon) / (1 + epsilon**2)

root = Scalar("root")

remainder_by_root = Claim(
    (epsilon + epsilon * root / (1 + epsilon**2) - 1) ** 2 / 2 - (0.5 - epsilon) <= -(epsilon * root / 2),
    given=[root >= 0, root <= 0.1, epsilon == root**2],
    title="The remainder of that layer, as a rational function of the root of ε",
    source=SOURCE,
)

remainder_witness = Claim(
    (h2 - 1) ** 2 / 2 - (0.5 - epsilon) <= -(epsilon * sqrt(epsilon) / 2),
    given=[epsilon > 0, epsilon <= 0.01],
    title="A differentiable layer can leave a remainder of order ε^1.5",
    source=SOURCE,
    printed="The risk at h_i + εη is L(h), plus ε times the derivative, plus O(ε²).",
    note="Take X = 1, h1 = 0, η = h* = id and h2(z) = z + |z|^1.5 / (1 + z²). Write o(ε), which is all that a "
    "derivative needs. The theorems survive.",
    uses=[remainder_by_root],
)

equation_a_1 = Claim(
    diff(risk(z[s] + epsilon * eta[s]), epsilon).subs({epsilon: 0}) == Sum(p[s] * (r.T @ J @ eta[s]), s),
    title="Equation A.1: the derivative of the risk in one layer",
    source=SOURCE,
    covers=SUPPORT,
    corrects=remainder_witness,
    instances=networks,
)
