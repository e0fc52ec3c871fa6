"""Appendix B: Lemma B.3, that the loss has no local maximum."""

from citations import paper
from network_instances import any_critical_point, gaussian_layers
from network_notation import DATA, H, L, P, W, X, Y, dx, dy, i, k

from proofcheck import (
    Claim,
    Matrix,
    Vector,
    critical,
    dims,
    eye,
    for_all,
    fro,
    full_rank,
    hessian,
    implies,
    inner,
    kron,
    local_maximum,
    minimum,
    psd,
    rank,
    trace,
    unvec,
)

SOURCE = paper("Lemma B.3")

w = Vector("w", W.width(H) * dy)
Z = W.product(H, 1) @ X
_in_last_layer = hessian(L.subs({W[H + 1]: unvec(w, W.width(H), dy).T}), w)

a, b, c = dims("a b c")
G, S = Matrix("G", a, b), Matrix("S", a, a)
_blocks = kron(eye(c), G @ G.T)

gram_blocks = Claim(
    psd(_blocks) & implies(G != 0, trace(_blocks) > 0),
    title="Copies of a Gram matrix are semidefinite, with a positive trace unless they are zero",
    source=SOURCE,
)

positive_trace = Claim(S != 0, given=[trace(S) > 0], title="A matrix with a positive trace is not zero", source=SOURCE)

last_layer_hessian = Claim(
    (_in_last_layer == kron(eye(dy), Z @ Z.T)) & psd(_in_last_layer) & implies(Z != 0, _in_last_layer != 0),
    title="The Hessian in the last layer is semidefinite, and zero only if the layers below give zero",
    source=SOURCE,
    note="w is the last layer, row after row.",
    uses=[gram_blocks, positive_trace],
)

generic_product_as_printed = Claim(
    full_rank(P),
    given=[for_all(i, full_rank(W[i])), k < minimum(dx, dy)],
    title="The rank of a product of random layers, as printed",
    source=SOURCE,
    expect="refuted",
    printed="The product of randomly perturbed layers has full rank with probability 1.",
    note="Behind a bottleneck no product has full rank; the rank is k with probability 1. The lemma survives, as it "
    "needs only a product that is not zero.",
)

generic_product = Claim(
    rank(P) == k,
    title="Random layers have a product of rank k",
    source=SOURCE,
    covers="Gaussian layers, and a probability of 0.9 in place of 1",
    corrects=generic_product_as_printed,
    instances=gaussian_layers,
    probability=0.9,
)

Delta_hat = Matrix("Delta_hat", dy, dx)
_common = fro(Y) ** 2 / 2 + fro(Delta_hat @ X) ** 2 / 2

plus_minus_loss = Claim(
    (fro(Delta_hat @ X - Y) ** 2 / 2 == _common - inner(Delta_hat @ X, Y))
    & (fro(-Delta_hat @ X - Y) ** 2 / 2 == _common + inner(Delta_hat @ X, Y)),
    title="Of two opposite products, one raises the loss",
    source=SOURCE,
)

lemma_b_3 = Claim(
    ~local_maximum(L, W),
    given=[*DATA, critical(L, W)],
    title="Lemma B.3: no critical point is a local maximum",
    source=SOURCE,
    note="The paper states it for dx < dy, and takes the other case from Kawaguchi. Both are checked.",
    uses=[last_layer_hessian, generic_product, plus_minus_loss],
    instances=any_critical_point,
)
