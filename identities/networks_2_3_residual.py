"""Corollary 2.3: the population risk of a linear residual network."""

from citations import paper
from network_instances import residual_networks

from proofcheck import (
    Chain,
    Claim,
    Expect,
    Family,
    Index,
    Matrix,
    Product,
    Vector,
    critical,
    det,
    dims,
    eye,
    for_all,
    global_minimum,
    lemma,
    norm,
    psd,
    sigma_max,
    trace,
)

SOURCE = paper("Corollary 2.3")

H, d = dims("H d")
W = Chain("W", H + 1, width=d)
R, Sigma = Matrix("R", d, d), Matrix("Sigma", d, d)
x, zeta = Vector("x", d), Vector("zeta", d)
i, j = Index("i", 1, H + 1), Index("j", 1, H)

P = Product(eye(d) + W[i], i)
L = (trace((P - R) @ Sigma @ (P - R).T) + d) / 2
NEAR_IDENTITY = for_all(i, sigma_max(W[i]) < 1)

residual_risk = Claim(
    Expect(Expect(norm(P @ x - (R @ x + zeta)) ** 2 / 2, zeta, 0, eye(d)), x, 0, Sigma) == L,
    given=[psd(Sigma)],
    title="The risk (2.2) in closed form",
    source=SOURCE,
    covers="Gaussian inputs; the risk depends on their first two moments only",
)

layer_keeps_orientation = Claim(
    det(eye(d) + W[i]) > 0,
    given=[sigma_max(W[i]) < 1],
    title="A layer near the identity has a positive determinant",
    source=SOURCE,
    uses=[lemma("det_near_identity")],
    instances=residual_networks,
)

F = Family("F", H, d, d)

product_keeps_orientation = Claim(
    det(Product(F[j], j)) > 0,
    given=[for_all(j, det(F[j]) > 0)],
    title="So has a product of any such matrices",
    source=SOURCE,
)

residual_full_rank = Claim(
    det(P) > 0,
    given=[NEAR_IDENTITY],
    title="Layers near the identity have an invertible product",
    source=SOURCE,
    uses=[layer_keeps_orientation, product_keeps_orientation],
    instances=residual_networks,
)

error_unseen = Claim(
    (det(Product(eye(d) + W[j], j)) > 0) & ((P - R) @ Sigma == 0),
    given=[psd(Sigma), NEAR_IDENTITY, critical(L, W)],
    title="The layers below the last are invertible, so at a critical point the inputs do not show the error",
    source=SOURCE,
    uses=[layer_keeps_orientation, product_keeps_orientation],
    instances=residual_networks,
)

only_noise_left = Claim(
    global_minimum(L, W),
    given=[psd(Sigma), (P - R) @ Sigma == 0],
    title="Where the inputs do not show the error, only the noise is left",
    source=SOURCE,
    instances=residual_networks,
)

corollary_2_3 = Claim(
    global_minimum(L, W),
    given=[psd(Sigma), NEAR_IDENTITY, critical(L, W)],
    title="Corollary 2.3: near the identity, every critical point of a residual network is a global minimum",
    source=SOURCE,
    role="theorem",
    note="It holds for every R, as the paper says. But with an invertible covariance a critical point has P = R, "
    "so for det R ≤ 0 there is none near the identity, and the corollary says nothing.",
    uses=[residual_risk, residual_full_rank, error_unseen, only_noise_left],
    instances=residual_networks,
)
