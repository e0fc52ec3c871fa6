"""Section 3.4: the proof of Theorem 2.2, where a hidden layer p is narrower than both input and output."""

from citations import paper
from network_instances import any_critical_point, bottleneck_minima, bottleneck_points, nearly_critical
from network_notation import BOTTLENECK, DATA, R0, A, B, E, H, L, P, Uk, W, X, Y, dx, dy, i, k
from networks_2_1_setup import product_rank
from networks_3_1_relaxation import proposition_3_1, relaxation
from networks_3_2_gradient import lemma_3_2

from proofcheck import (
    Claim,
    Index,
    Matrix,
    col,
    critical,
    fro,
    global_minimum,
    iff,
    implies,
    inv,
    lemma,
    pinv,
    rank,
    row,
)

SOURCE = paper("Section 3.4")

j, p = Index("j", 1, H), Index("p", 1, H)
NARROWEST = W.width(p) == k


def at_narrowest(draw):
    """The same instances, with p at a narrowest hidden layer."""

    def with_p(rng):
        point = draw(rng)
        hidden = [len(layer) for layer in point["W"][:-1]] if point else []
        return point and point | {"p": 1 + hidden.index(min(hidden))}

    return with_p


recursion_as_printed = Claim(
    (A(j) == W[j + 1] @ A(j + 1)) & (B(j + 1) == B(j) @ W[j]),
    title="The recursions for A_i and B_i, as printed",
    source=SOURCE,
    expect="malformed",
    printed="A_i = W_(i+1) A_(i+1) and B_(i+1) = B_i W_i.",
    note="The shapes do not fit: both layers need a transpose. The theorems survive, as the argument uses only that "
    "each product is a multiple of its neighbour.",
)

recursion = Claim(
    (A(j) == W[j + 1].T @ A(j + 1)) & (B(j + 1) == B(j) @ W[j].T) & (P == A(j).T @ B(j + 1).T),
    title="The recursions for A_i and B_i, and the product split at a layer",
    source=SOURCE,
    corrects=recursion_as_printed,
)

nested_spaces = Claim(
    (row(A(j)) <= row(A(j + 1))) & (col(B(j + 1)) <= col(B(j))) & (rank(A(j)) >= rank(P)) & (rank(B(j + 1)) >= rank(P)),
    title="The row spaces of A_i rise, the column spaces of B_i fall, and no rank is below that of the product",
    source=SOURCE,
    uses=[recursion],
)

narrowest_ranks = Claim(
    (rank(A(p)) == W.width(p)) & (rank(B(p + 1)) == W.width(p)),
    given=[NARROWEST, rank(P) == k],
    title="At rank k, the products above and below the narrowest layer have full rank",
    source=SOURCE,
)

equal_ranks = Claim(
    implies(j <= p, rank(A(j)) == k) & implies(j >= p, rank(B(j + 1)) == k),
    given=[NARROWEST, rank(P) == k],
    title="At rank k, every product that holds the narrowest layer has rank k",
    source=SOURCE,
)

equal_spaces = Claim(
    implies(j <= p, (row(A(j)) == row(A(p))) & (rank(A(j)) == k))
    & implies(j >= p, (col(B(j + 1)) == col(B(p + 1))) & (rank(B(j + 1)) == k)),
    given=[NARROWEST, rank(P) == k],
    title="At rank k, the spaces on each side of the narrowest layer coincide",
    source=SOURCE,
    uses=[nested_spaces, narrowest_ranks, equal_ranks, lemma("same_span")],
)

HALVES = (A(p) @ E == 0) & (E @ B(p + 1) == 0)

halves_suffice = Claim(
    implies(i <= p, A(i) @ E == 0) & implies(i > p, E @ B(i) == 0),
    given=[HALVES],
    title="Every gradient is a multiple of one of the two at the narrowest layer",
    source=SOURCE,
    instances=at_narrowest(any_critical_point),
)

halves_needed = Claim(
    implies((j <= p) & (A(j) @ E == 0), A(p) @ E == 0) & implies((j >= p) & (E @ B(j + 1) == 0), E @ B(p + 1) == 0),
    given=[NARROWEST, rank(P) == k],
    title="At rank k, equal spaces annihilate the error together",
    source=SOURCE,
    uses=[equal_spaces],
    instances=at_narrowest(nearly_critical),
)

proposition_3_5 = Claim(
    iff(critical(L, W), HALVES),
    given=[*BOTTLENECK, NARROWEST, rank(P) == k],
    title="Proposition 3.5: at rank k, two equations at the narrowest layer make a point critical",
    source=SOURCE,
    uses=[lemma_3_2, halves_suffice, halves_needed],
    instances=at_narrowest(nearly_critical),
)

critical_product = Claim(
    inv(A(p) @ A(p).T) @ A(p) @ R0 == B(p + 1).T,
    given=[*DATA, rank(A(p)) == W.width(p), A(p) @ E == 0],
    title="The layers above the narrowest one determine the product of those below",
    source=SOURCE,
    uses=[recursion],
    instances=at_narrowest(any_critical_point),
)

ON_TOP = row(A(p)) == col(Uk)
R_star = Uk @ Uk.T @ R0
_least = fro(R_star @ X - Y) ** 2 / 2

best_product = Claim(
    (_least <= L) & implies(L <= _least, P == R_star),
    given=BOTTLENECK,
    title="No network beats the best map of rank k, and only one with that product is as good",
    source=SOURCE,
    uses=[product_rank, proposition_3_1, relaxation],
    instances=bottleneck_points,
)

top_product = Claim(
    implies(A(p) @ E == 0, P == R_star),
    given=[ON_TOP],
    title="On the top directions, a critical product is the best map of rank k",
    source=SOURCE,
    instances=at_narrowest(bottleneck_points),
)

FULL_HALVES = [rank(A(p)) == W.width(p), rank(B(p + 1)) == W.width(p)]

top_span = Claim(
    (Uk @ Uk.T @ P @ pinv(B(p + 1).T) == P @ pinv(B(p + 1).T)) & ON_TOP,
    given=[NARROWEST, *FULL_HALVES, P == R_star],
    title="If the product is the best map of rank k, the layers above the narrowest span the top directions",
    source=SOURCE,
    uses=[lemma("orthogonal_rows"), lemma("same_span")],
    instances=at_narrowest(bottleneck_points),
)

U, T = Matrix("U", dy, k), Matrix("T", dy, dx)
_moved = L.subs({W[H + 1]: U @ pinv(A(p).T) @ W[H + 1], W[1]: W[1] @ pinv(B(p + 1).T) @ U.T @ T})
_projected = fro(U @ U.T @ T @ X - Y) ** 2 / 2

projections_reached = Claim(
    (_moved == _projected) & implies(_projected < L, ~global_minimum(L, W)),
    given=[NARROWEST, *FULL_HALVES],
    title="At rank k, the outer layers alone can make the product any projected map, so none may beat a minimum",
    source=SOURCE,
)

proposition_3_6 = Claim(
    iff(global_minimum(L, W), ON_TOP),
    given=[*BOTTLENECK, NARROWEST, critical(L, W), rank(P) == k],
    title="Proposition 3.6: a critical point of rank k is a global minimum just when it spans the top directions",
    source=SOURCE,
    uses=[proposition_3_5, narrowest_ranks, best_product, top_product, projections_reached, top_span],
    instances=at_narrowest(bottleneck_points),
)

R = Matrix("R", dy, dx)

relaxation_is_tight = Claim(
    L <= fro(R @ X - Y) ** 2 / 2,
    given=[*BOTTLENECK, P == Uk @ Uk.T @ R0, rank(R) <= k],
    title="A network attains the least value of the relaxed problem",
    source=paper("Section 3.1"),
    covers="networks with a bottleneck; without one, this is Proposition 3.3",
    uses=[proposition_3_1, relaxation],
    instances=bottleneck_minima,
)
