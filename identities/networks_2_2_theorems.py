"""Section 2.2: which critical points of a deep linear network are global minima."""

from citations import paper
from network_instances import bottleneck_minima, bottleneck_saddles, minima, saddles
from network_notation import BOTTLENECK, NO_BOTTLENECK, H, L, P, Uk, W, Yp, dx, dy, k  # noqa: F401 (shown by name)
from networks_3_1_relaxation import equation_3_2, proposition_3_1
from networks_3_3_full_rank import proposition_3_3, proposition_3_4
from networks_3_4_bottleneck import proposition_3_6
from networks_b_3_no_maximum import lemma_b_3

from proofcheck import Claim, Index, col, critical, exists, global_minimum, rank, saddle

p = Index("p", 1, H)

_FULL_RANK = rank(P) == k
_ON_TOP = exists(p, (W.width(p) == k) & (col(W.product(H + 1, p + 1)) == col(Uk)))

theorem_2_1_global = Claim(
    global_minimum(L, W),
    given=[*NO_BOTTLENECK, critical(L, W), _FULL_RANK],
    title="Theorem 2.1: without a bottleneck, a critical point with a product of full rank is a global minimum",
    source=paper("Theorem 2.1"),
    role="theorem",
    uses=[proposition_3_3, proposition_3_4, equation_3_2],
    instances=minima,
)

theorem_2_1_saddle = Claim(
    saddle(L, W),
    given=[*NO_BOTTLENECK, critical(L, W), rank(P) < k],
    title="Theorem 2.1: every other critical point is a saddle",
    source=paper("Theorem 2.1"),
    role="theorem",
    note="The paper takes from Kawaguchi that such a point is no local minimum. Here each instance gets its own "
    "curves of descent and ascent.",
    uses=[equation_3_2, lemma_b_3],
    instances=saddles,
)

theorem_2_2_global = Claim(
    global_minimum(L, W),
    given=[*BOTTLENECK, critical(L, W), _FULL_RANK, _ON_TOP],
    title="Theorem 2.2: with a bottleneck, a critical point of rank k on the top directions is a global minimum",
    source=paper("Theorem 2.2"),
    role="theorem",
    uses=[proposition_3_6],
    instances=bottleneck_minima,
)

theorem_2_2_saddle = Claim(
    saddle(L, W),
    given=[*BOTTLENECK, critical(L, W), ~(_FULL_RANK & _ON_TOP)],
    title="Theorem 2.2: every other critical point is a saddle",
    source=paper("Theorem 2.2"),
    role="theorem",
    uses=[proposition_3_1, proposition_3_6, lemma_b_3],
    instances=bottleneck_saddles,
)
