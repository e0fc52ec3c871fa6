"""The conclusion: under the restricted isometry property, f1 has no spurious local minima."""

from citations import lecture
from sensing_3_helper_lemma import best_rotation_exists, helper_lemma_1, helper_lemma_2_sharp
from sensing_4_main_lemma import main_lemma
from sensing_instances import critical_points, isometries, symmetric_targets
from sensing_notation import H1, OPTIMAL_ROTATION, A, Delta, E, G, M, V, Z, f1, i, m, n, r

from proofcheck import (
    Claim,
    Family,
    Index,
    Matrix,
    Scalar,
    Sum,
    Vector,
    constant,
    critical,
    eye,
    fro,
    inner,
    local_minimum,
    rank,
    rip,
    sigma,
    sqrt,
    symmetric,
)

SOURCE = lecture("Conclusion")

delta = Scalar("delta")

argument_ranks = Claim(
    (rank(Delta @ Delta.T) <= r) & (rank(E) <= 2 * r),
    title="The Main Lemma measures only matrices of rank at most 2r",
    source=SOURCE,
)

rip_step_as_printed = Claim(
    H1(Delta) == fro(Delta @ Delta.T) ** 2 / 2 - 3 * fro(E) ** 2 / 2,
    given=[*OPTIMAL_ROTATION, rip(A, 2 * r, delta), critical(f1, V)],
    title="The step that uses the RIP, as printed",
    source=SOURCE,
    expect="refuted",
    printed="At a critical point, the RIP gives <Δ, ∇²f1 Δ> = ½ ‖ΔΔ'‖² - 3/2 ‖M̂ - M‖².",
    note="The RIP gives an inequality, with factors 1 ± δ, and has a 1/m that f1 lacks. The theorem survives, for "
    "every δ below 1/5.",
    instances=critical_points(minima=0),
)

strict_saddle_bound = Claim(
    H1(Delta) <= -m * (1 - 5 * delta) * fro(E) ** 2 + 4 * G,
    given=[*OPTIMAL_ROTATION, rip(A, 2 * r, delta)],
    title="The curvature toward the truth, at any point and for any constant",
    source=SOURCE,
    uses=[main_lemma, helper_lemma_1, argument_ranks],
    corrects=rip_step_as_printed,
    instances=isometries,
)

no_slope = Claim(
    G == 0,
    given=[critical(f1, V)],
    title="At a critical point there is no slope toward the truth",
    source=SOURCE,
    instances=critical_points(minima=0),
)

negative_curvature = Claim(
    H1(Delta) <= -(fro(E) ** 2) / 2,
    given=[*OPTIMAL_ROTATION, rip(A, 2 * r, 1 / 20), critical(f1, V)],
    title="The lecture's last bound holds as it stands",
    source=SOURCE,
    uses=[strict_saddle_bound, no_slope],
    instances=critical_points(minima=0.2),
)

strict_saddle_eigenvalue = Claim(
    H1(Delta) <= -2 * (sqrt(2) - 1) * (1 - 5 * delta) * m * sigma(M, r) * fro(Delta) ** 2,
    given=[r <= n, *OPTIMAL_ROTATION, rip(A, 2 * r, delta), delta < 1 / 5, critical(f1, V), E != 0],
    title="The quantitative strict saddle property",
    source=SOURCE,
    note="The lecture says that such a bound can be had, and does not state it.",
    uses=[strict_saddle_bound, no_slope, helper_lemma_2_sharp],
    instances=critical_points(minima=0),
)

_M = Matrix("M", n, n)

recovery_as_printed = Claim(
    V @ V.T == _M,
    given=[symmetric(_M), rip(A, 2 * r, 1 / 20), local_minimum(Sum(inner(A[i], V @ V.T - _M) ** 2, i) / 2, V)],
    title="Recovery of any symmetric matrix, as printed",
    source=lecture("Theorem"),
    expect="refuted",
    printed="For a symmetric M, a local minimum of f1 has ÛÛ' = M.",
    note="M must be positive semidefinite and of rank at most r, as the proof assumes when it writes M = UU'. "
    "With that, the theorem survives.",
    instances=symmetric_targets,
)

second_order_conditions = Claim(
    critical(f1, V) & (H1(Z) >= 0),
    given=[local_minimum(f1, V)],
    title="At a local minimum there is no slope, and no negative curvature",
    source=SOURCE,
    instances=critical_points(minima=0.7),
)

recovery_with_rotation = Claim(
    (fro(E) ** 2 <= 0) & (V @ V.T == M),
    given=[*OPTIMAL_ROTATION, rip(A, 2 * r, 1 / 20), local_minimum(f1, V)],
    title="The theorem, given the nearest rotation",
    source=SOURCE,
    uses=[second_order_conditions, negative_curvature],
    instances=critical_points(minima=0.7),
)

no_spurious_minima = Claim(
    V @ V.T == M,
    given=[rip(A, 2 * r, 1 / 20), local_minimum(f1, V)],
    title="No spurious local minima: under the (2r, 1/20)-RIP, every local minimum recovers M",
    source=lecture("Theorem"),
    role="theorem",
    note="Critical points with VV' ≠ M are tried too, and each is shown to be no local minimum.",
    uses=[best_rotation_exists, recovery_with_rotation],
    corrects=recovery_as_printed,
    instances=critical_points(minima=0.7),
)

# An operator with constant 9/16: its Gram matrix has the eigenvalues 7/16 and 25/16.
_first, _second, _corner = constant([[1, 0], [0, 0]]), constant([[0, 0], [0, 1]]), constant([[0, 1], [0, 0]])
_POOR = [3 * eye(2), *[c * a for a in (_first, _second) for c in (2, 1, 1, 1)], 5 * _corner, 5 * _corner.T]
_A, _U, _V = Family("A", 16, 2, 2), Vector("U", 2), Vector("V", 2)
_i = Index("i", 1, 16)

spurious_minimum = Claim(
    local_minimum(Sum(inner(_A[_i], _V @ _V.T - _U @ _U.T) ** 2, _i) / 2, _V) & (_V @ _V.T != _U @ _U.T),
    given=[
        *[a == value for a, value in zip(_A, _POOR + [0] * 5, strict=True)],
        _U == constant([1, 0]),
        _V == constant([0, 0.75]),
        rip(_A, 2, 9 / 16),
    ],
    title="With a constant of 9/16, there is a spurious local minimum",
    source=lecture("Theorem"),
    note="Not in the lecture. It shows that the theorem needs a small constant, and that its check can fail.",
)
