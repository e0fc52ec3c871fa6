"""The helper lemma: how the distance between factors compares with that between their products."""

from citations import lecture
from sensing_instances import aligned_factors, equal_grams
from sensing_notation import OPTIMAL_ROTATION, Delta, E, M, R, U, V, Z, n, r

from proofcheck import (
    Claim,
    Matrix,
    exists,
    eye,
    fro,
    inner,
    invertible,
    orthogonal,
    pinv,
    polar,
    psd,
    sigma,
    sqrt,
    svd,
)

SOURCE = lecture("Helper lemma")

rotation_invariance = Claim(
    (U @ R) @ (U @ R).T == M,
    given=[orthogonal(R)],
    title="A rotated factor gives the same matrix",
    source=SOURCE,
)

Q = Matrix("Q", r, r)

optimal_rotation = Claim(
    fro(Delta) ** 2 <= fro(V - U @ Q) ** 2,
    given=[*OPTIMAL_ROTATION, orthogonal(Q)],
    title="A rotation that makes V'UR semidefinite is the nearest one",
    source=SOURCE,
    note="The lecture defines R as the nearest rotation. The claims here use this condition, which is equivalent.",
    instances=aligned_factors,
)

_left, _, _right = svd(V.T @ U)

best_rotation_exists = Claim(
    exists(R, orthogonal(R) & psd(V.T @ U @ R), witness=_right @ _left.T),
    title="There is such a rotation",
    source=SOURCE,
    note="The lecture takes it for granted.",
)

helper_lemma_1 = Claim(
    fro(Delta @ Delta.T) ** 2 <= 2 * fro(E) ** 2,
    given=OPTIMAL_ROTATION,
    title="The helper lemma, first part",
    source=SOURCE,
    note="The constant is sharp: U = e1 and V = e2 give equality.",
    instances=aligned_factors,
)

_turned, _gram = U @ R, Delta.T @ Delta

error_as_squares = Claim(
    fro(E) ** 2
    == fro(_gram + sqrt(2) * Delta.T @ _turned) ** 2
    + (4 - 2 * sqrt(2)) * inner(_gram, V.T @ _turned)
    + 2 * (sqrt(2) - 1) * fro(_turned @ Delta.T) ** 2,
    given=OPTIMAL_ROTATION,
    title="The error as a sum of three terms",
    source=SOURCE,
    note="The lecture gives no proof of the helper lemma. This claim and the next two are the steps of one.",
    instances=aligned_factors,
)

error_lower_bound = Claim(
    (inner(_gram, V.T @ _turned) >= 0) & (2 * (sqrt(2) - 1) * fro(_turned @ Delta.T) ** 2 <= fro(E) ** 2),
    given=OPTIMAL_ROTATION,
    title="The first two terms are not negative",
    source=SOURCE,
    uses=[error_as_squares],
    instances=aligned_factors,
)

least_stretch = Claim(
    (sigma(M, r) == sigma(U, r) ** 2)
    & (sigma(U, r) ** 2 * fro(Z) ** 2 <= fro(_turned @ Z.T) ** 2)
    & (sigma(M, r) * fro(Z) ** 2 <= fro(_turned @ Z.T) ** 2),
    given=[r <= n, orthogonal(R)],
    title="The third term, by the r-th singular value",
    source=SOURCE,
)

helper_lemma_2_sharp = Claim(
    2 * (sqrt(2) - 1) * sigma(M, r) * fro(Delta) ** 2 <= fro(E) ** 2,
    given=[r <= n, *OPTIMAL_ROTATION],
    title="The second part with its best constant",
    source=SOURCE,
    note="Not in the lecture. Equality holds at U = e1 and V = t e2 with t² = √2 - 1.",
    uses=[error_lower_bound, least_stretch],
    instances=aligned_factors,
)

helper_lemma_2 = Claim(
    sigma(M, r) * fro(Delta) ** 2 <= 2 * fro(E) ** 2,
    given=[r <= n, *OPTIMAL_ROTATION],
    title="The helper lemma, second part",
    source=SOURCE,
    note="σ_r is read as the r-th largest singular value of M. The smallest one, as the transcription has it, is 0 "
    "whenever n > r; with the smallest nonzero one the bound fails when M has rank below r.",
    uses=[helper_lemma_2_sharp],
    instances=aligned_factors,
)

equal_gram_aligned = Claim(
    (Delta @ Delta.T == 0) & (V == U @ R),
    given=[*OPTIMAL_ROTATION, V @ V.T == M],
    title="Two factors of one matrix differ by their nearest rotation",
    source=SOURCE,
    uses=[helper_lemma_1],
    instances=equal_grams,
)

C = Matrix("C", r, r)
K = pinv(U) @ V + (eye(r) - pinv(U) @ U) @ C @ (eye(r) - pinv(V) @ V)

equal_gram = Claim(
    exists(R, orthogonal(R) & (V == U @ R), witness=polar(K)),
    given=[V @ V.T == M, invertible(K)],
    title="Two factors of one matrix differ by a rotation",
    source=SOURCE,
    note="C only completes the witness on the null space of V. Almost every C makes K invertible.",
    uses=[best_rotation_exists, equal_gram_aligned],
    instances=equal_grams,
)
