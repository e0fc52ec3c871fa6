"""Section 3.3: the proof of Theorem 2.1, where no hidden layer is narrower than both input and output."""

from citations import paper
from network_instances import minima
from network_notation import NO_BOTTLENECK, R0, E, H, L, P, W, dx, dy, k
from networks_3_2_gradient import lemma_3_2
from networks_b_1_products import lemma_b_1, lemma_b_2

from proofcheck import Claim, critical, fro, grad, implies, rank, sigma_min

SOURCE = paper("Section 3.3")

_upper, _lower = W.product(H + 1, 2), W.product(H, 1)

gradient_bound_first = Claim(
    fro(grad(L, W[1])) ** 2 >= sigma_min(_upper) ** 2 * fro(E) ** 2,
    given=[k == dy],
    title="If the output is narrowest, the first layer's gradient bounds the error",
    source=SOURCE,
    uses=[lemma_3_2, lemma_b_1],
)

gradient_bound_last = Claim(
    fro(grad(L, W[H + 1])) ** 2 >= sigma_min(_lower) ** 2 * fro(E) ** 2,
    given=[k == dx],
    title="If the input is narrowest, the last layer's gradient bounds the error",
    source=SOURCE,
    uses=[lemma_3_2, lemma_b_2],
)

error_vanishes_first = Claim(
    E == 0,
    given=[k == dy, grad(L, W[1]) == 0, sigma_min(_upper) > 0],
    title="If the output is narrowest, the error vanishes with the first layer's gradient",
    source=SOURCE,
    uses=[gradient_bound_first],
    instances=minima,
)

error_vanishes_last = Claim(
    E == 0,
    given=[k == dx, grad(L, W[H + 1]) == 0, sigma_min(_lower) > 0],
    title="If the input is narrowest, the error vanishes with the last layer's gradient",
    source=SOURCE,
    uses=[gradient_bound_last],
    instances=minima,
)

proposition_3_3 = Claim(
    (E == 0) & (P == R0),
    given=[
        *NO_BOTTLENECK,
        critical(L, W),
        ((dy <= dx) & (sigma_min(_upper) > 0)) | ((dx <= dy) & (sigma_min(_lower) > 0)),
    ],
    title="Proposition 3.3: a critical point in W_ε solves the relaxed problem",
    source=SOURCE,
    uses=[error_vanishes_first, error_vanishes_last],
    instances=minima,
)

proposition_3_4 = Claim(
    implies(dy <= dx, sigma_min(_upper) > 0) & implies(dx <= dy, sigma_min(_lower) > 0),
    given=[*NO_BOTTLENECK, rank(P) == k],
    title="Proposition 3.4: a point with a product of full rank lies in some W_ε",
    source=SOURCE,
    instances=minima,
)
