"""The idea: away from the truth, a critical point has a direction of negative curvature."""

from citations import lecture
from sensing_3_helper_lemma import best_rotation_exists
from sensing_5_theorem import negative_curvature
from sensing_instances import critical_points
from sensing_notation import H1, OPTIMAL_ROTATION, A, Delta, E, N, V, Z, f1, f2, r

from proofcheck import Claim, Steps, critical, fro, hessian, lambda_min, rip, vec

SOURCE = lecture("Idea")

idea_as_printed = Claim(
    lambda_min(hessian(f2, N).subs({N: V})) < 0,
    given=[rip(A, 2 * r, 1 / 20), critical(f2, N).subs({N: V}), E != 0],
    title="The idea, as printed",
    source=SOURCE,
    expect="malformed",
    printed="Where Û is far from U and ∇f2(Û) is small, ∇²f2(Û) has a negative eigenvalue.",
    note="f2 takes an n × n matrix and is convex, while Û is n × r. Read f1. The theorem survives.",
)

_hessian, _direction = hessian(f1, V), vec(Z)

least_curvature = Claim(
    Steps(lambda_min(_hessian) * fro(Z) ** 2, "<=", _direction.T @ _hessian @ _direction, "==", H1(Z)),
    title="The least eigenvalue of the Hessian bounds the curvature in every direction",
    source=SOURCE,
)

negative_eigenvalue = Claim(
    lambda_min(_hessian) < 0,
    given=[H1(Z) < 0],
    title="So a direction of negative curvature shows a negative eigenvalue",
    source=SOURCE,
    uses=[least_curvature],
)

descent_toward_truth = Claim(
    (fro(E) ** 2 > 0) & (H1(Delta) < 0),
    given=[*OPTIMAL_ROTATION, rip(A, 2 * r, 1 / 20), critical(f1, V), E != 0],
    title="The direction toward the truth is one",
    source=SOURCE,
    uses=[negative_curvature],
    instances=critical_points(minima=0),
)

idea = Claim(
    lambda_min(hessian(f1, V)) < 0,
    given=[rip(A, 2 * r, 1 / 20), critical(f1, V), E != 0],
    title="At a critical point of f1 other than the truth, the Hessian has a negative eigenvalue",
    source=SOURCE,
    covers="exactly critical points; strict_saddle_bound allows a small gradient",
    uses=[best_rotation_exists, descent_toward_truth, negative_eigenvalue],
    corrects=idea_as_printed,
    instances=critical_points(minima=0),
)
