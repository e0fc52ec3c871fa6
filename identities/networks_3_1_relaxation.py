"""Section 3.1: the relaxed problem, with the proof of Proposition 3.1 from Appendix C.1."""

import network_notation as network
from citations import paper
from network_instances import bottleneck_data

from proofcheck import (
    Claim,
    Index,
    Matrix,
    Steps,
    Sum,
    columns,
    critical,
    diff,
    dims,
    eye,
    for_all,
    fro,
    full_rank,
    iff,
    implies,
    inv,
    invertible,
    left_singular,
    lemma,
    minimum,
    norm,
    rank,
    sigma,
)

SOURCE, APPENDIX = paper("Section 3.1"), paper("Appendix C.1")

dx, dy, m, k = dims("dx dy m k")
X, Y = Matrix("X", dx, m), Matrix("Y", dy, m)
R, Z = Matrix("R", dy, dx), Matrix("Z", dy, dx)

L0 = fro(R @ X - Y) ** 2 / 2
R0 = Y @ X.T @ inv(X @ X.T)
Yp = R0 @ X
U_hat = left_singular(Yp, k)
R_star = U_hat @ U_hat.T @ R0

DATA = [dx <= m, dy <= m, full_rank(X @ X.T), full_rank(Y @ X.T)]
BOTTLENECK = [k < minimum(dx, dy), *DATA, sigma(Yp, k) > sigma(Yp, k + 1)]

_R = Matrix("R", network.dy, network.dx)

relaxation = Claim(
    (fro(_R @ network.X - network.Y) ** 2 / 2).subs({_R: network.P}) == network.L,
    title="The loss of a network is the relaxed loss of its product",
    source=SOURCE,
    note="That the two problems also have the same least value is relaxation_is_tight.",
)

cross_term = Claim(
    ((Yp - Y) @ X.T == 0) & ((Yp - Y) @ (R @ X - Yp).T == 0),
    given=DATA,
    title="What no linear map can fit is orthogonal to the inputs",
    source=APPENDIX,
)

loss_split = Claim(
    fro(R @ X - Yp) ** 2 + fro(Yp - Y) ** 2 == 2 * L0,
    given=DATA,
    title="The relaxed loss splits into a distance and a constant",
    source=APPENDIX,
    uses=[cross_term],
)

equation_3_2 = Claim(
    (diff(L0, R, Z, order=2) >= 0)
    & iff(critical(L0, R), R == R0)
    & (L0.subs({R: R0}) <= L0)
    & (rank(R0) == minimum(dx, dy)),
    given=DATA,
    title="Equation 3.2: the relaxed loss is convex, and least at its one critical point, which has full rank",
    source=SOURCE,
    uses=[loss_split],
)

# The next three are about any map T in the place of R0.
T = Matrix("T", dy, dx)
U_T = left_singular(T @ X, k)
T_star = U_T @ U_T.T @ T
GAP = [k < dy, k < m, sigma(T @ X, k) > sigma(T @ X, k + 1)]
_least, _distance = fro(T_star @ X - T @ X) ** 2, fro(R @ X - T @ X) ** 2

best_rank = Claim(
    rank(T_star) == k,
    given=GAP,
    title="Projected on the top k directions of its outputs, a map has rank k",
    source=APPENDIX,
    uses=[lemma("orthogonal_rows"), lemma("top_left_rank", M=T @ X, k=k)],
    instances=bottleneck_data,
)

best_distance = Claim(
    _least <= _distance,
    given=[*GAP, rank(R) <= k],
    title="By the Eckart-Young theorem, no map of rank k has nearer outputs",
    source=APPENDIX,
    uses=[lemma("orthogonal_rows"), lemma("eckart_young", M=T @ X, N=R @ X, k=k)],
    instances=bottleneck_data,
)

best_is_unique = Claim(
    implies(_distance <= _least, R == T_star),
    given=[*GAP, invertible(X @ X.T), rank(R) <= k],
    title="With a gap after the k-th singular value, no other has outputs as near",
    source=APPENDIX,
    uses=[lemma("orthogonal_rows"), lemma("eckart_young_unique", M=T @ X, N=R @ X, k=k)],
    instances=bottleneck_data,
)

proposition_3_1 = Claim(
    (rank(R_star) == k) & (L0.subs({R: R_star}) <= L0) & ((L0.subs({R: R_star}) < L0) | (R == R_star)),
    given=[*BOTTLENECK, rank(R) <= k],
    title="Proposition 3.1: the one best map of rank k projects onto the top singular directions",
    source=SOURCE,
    uses=[best_rank, best_distance, best_is_unique, loss_split],
    instances=bottleneck_data,
)

U1, U2 = Matrix("U1", dy, k), Matrix("U2", dy, k)
j = Index("j", 1, k)


def top_vectors(U, M):
    return (U.T @ U == eye(k)) & for_all(j, M @ M.T @ columns(U, j, j) == sigma(M, j) ** 2 * columns(U, j, j))


TOP_VECTORS = [top_vectors(U1, Yp), top_vectors(U2, Yp)]

basis_unique_as_printed = Claim(
    U1 == U2,
    given=[*BOTTLENECK, *TOP_VECTORS],
    title="The uniqueness of Û, as printed",
    source=APPENDIX,
    expect="refuted",
    printed="Û is unique, because all singular values are distinct.",
    note="Each of its columns may change sign. The projector ÛÛ' is unique, and that is all the proof uses. "
    "The theorems survive.",
    instances=bottleneck_data,
)

M = Matrix("M", dy, m)

top_energy = Claim(
    Steps(fro(U1.T @ M) ** 2, "==", Sum(norm(M.T @ columns(U1, j, j)) ** 2, j), "==", Sum(sigma(M, j) ** 2, j)),
    given=[k < dy, k < m, top_vectors(U1, M)],
    title="The top singular vectors keep the top squared singular values",
    source=APPENDIX,
    instances=bottleneck_data,
)

top_projector = Claim(
    U1 @ U1.T == U2 @ U2.T,
    given=[k < dy, k < m, sigma(M, k) > sigma(M, k + 1), top_vectors(U1, M), top_vectors(U2, M)],
    title="By Ky Fan's theorem, with a gap only one space keeps that much",
    source=APPENDIX,
    uses=[top_energy, lemma("ky_fan_unique", A=M @ M.T, V=U1), lemma("ky_fan_unique", A=M @ M.T, V=U2)],
    instances=bottleneck_data,
)

projector_unique = Claim(
    U1 @ U1.T == U2 @ U2.T,
    given=[*BOTTLENECK, *TOP_VECTORS],
    title="The projector onto the top singular directions is unique",
    source=APPENDIX,
    uses=[top_projector],
    corrects=basis_unique_as_printed,
    instances=bottleneck_data,
)
