"""The idea: away from the truth, a critical point has a direction of negative curvature."""

from citations import lecture
from sensing_3_helper_lemma import best_rotation_exists
from sensing_5_theorem import negative_curvature
from sensing_instances import critical_points
from sensing_notation import H1, A, E, N, V, Z, f1, f2, r

from proofcheck import Claim, critical, fro, hessian, lambda_min, rip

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

least_curvature = Claim(
    lambda_min(hessian(f1, V)) * fro(Z) ** 2 <= H1(Z),
    title="The least eigenvalue of the Hessian bounds the curvature in every direction",
    source=SOURCE,
)

idea = Claim(
    lambda_min(hessian(f1, V)) < 0,
    given=[rip(A, 2 * r, 1 / 20), critical(f1, V), E != 0],
    title="At a critical point of f1 other than the truth, the Hessian has a negative eigenvalue",
    source=SOURCE,
    covers="exactly critical points; strict_saddle_bound allows a small gradient",
    uses=[best_rotation_exists, negative_curvature, least_curvature],
    corrects=idea_as_printed,
    instances=critical_points(minima=0),
)
