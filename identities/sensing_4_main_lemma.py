"""The Main Lemma: the curvature of f1 toward the truth, line by line."""

from citations import lecture
from sensing_notation import H1, H2, A, Delta, E, G, N, R, V, Z, b, f1, f2, i, n

from proofcheck import Claim, Matrix, Sum, diff, grad, inner, orthogonal

SOURCE = lecture("Main Lemma")
SURVIVES = "The theorem survives: its proof needs only the sign of the curvature."

S = V @ Z.T + Z @ V.T
t1 = b(S, E)
t2 = b(S, S) / 2 + b(Z @ Z.T, E)

f1_expansion_as_printed = Claim(
    f1.subs({V: V + Z}) == t1 + t2,
    title="The expansion of f1, as printed",
    source=SOURCE,
    expect="refuted",
    printed="f1(Û + Z) is the sum of the linear term (1) and the quadratic term (2).",
    note="The transcription equates f1(V + Z) with its linear and quadratic terms alone. Add f1(V) and the terms of "
    f"third and fourth order. With all sizes 1, A = U = Z = 1 and V = 2, the sides are 32 and 23. {SURVIVES}",
)

f1_expansion = Claim(
    f1.subs({V: V + Z}) == f1 + t1 + t2 + b(S, Z @ Z.T) + b(Z @ Z.T, Z @ Z.T) / 2,
    title="The expansion of the matrix sensing objective",
    source=SOURCE,
    role="headline",
    corrects=f1_expansion_as_printed,
)

f1_gradient = Claim(
    (t1 == inner(grad(f1, V), Z)) & (grad(f1, V) == Sum(inner(A[i], E) * (A[i] + A[i].T), i) @ V),
    title="Term (1) is the gradient of f1",
    source=SOURCE,
    uses=[f1_expansion],
)

f1_hessian_as_printed = Claim(
    H1(Z) == t2,
    title="Term (2) as the Hessian form of f1, as printed",
    source=SOURCE,
    expect="refuted",
    printed="(2) = <Z, ∇²f1(Û) Z>.",
    note="The transcription takes the quadratic term of the expansion for the Hessian form, which is twice that term. "
    f"With all sizes 1, A = U = Z = 1 and V = 2, they are 11 and 22. {SURVIVES}",
)

f1_hessian = Claim(
    H1(Z) == 2 * t2,
    title="The Hessian form of f1 is twice term (2)",
    source=SOURCE,
    uses=[f1_expansion],
    corrects=f1_hessian_as_printed,
)

K = Matrix("K", n, n)

f2_hessian_as_printed = Claim(
    diff(f2, N, K, order=2) == b(K, K) / 2,
    title="The Hessian form of f2, as printed",
    source=SOURCE,
    expect="refuted",
    printed="<Z, ∇²f2(M̂) Z> = ½ Σ <A_i, Z>².",
    note=f"The transcription keeps the factor 1/2 of f2, which differentiating twice removes. {SURVIVES}",
)

f2_hessian = Claim(
    diff(f2, N, K, order=2) == b(K, K),
    title="The Hessian form of f2",
    source=SOURCE,
    corrects=f2_hessian_as_printed,
)

_DD = Delta @ Delta.T

delta_identity = Claim(
    E + _DD == V @ Delta.T + Delta @ V.T,
    given=[orthogonal(R)],
    title="The error, in terms of the direction of improvement",
    source=SOURCE,
)

proof_line_as_printed = Claim(
    t2.subs({Z: Delta}) == b(_DD, _DD) / 2 + 2 * Sum(inner(A[i], E + _DD), i) - 3 * b(E, E) / 2,
    given=[orthogonal(R)],
    title="The last line of the proof, as printed",
    source=SOURCE,
    expect="refuted",
    printed="½ Σ <A_i, ΔΔ'>² + 2 Σ <A_i, M̂ - M + ΔΔ'> - 3/2 Σ <A_i, M̂ - M>².",
    note="In the transcription the middle sum lacks its second factor, <A_i, VV' - M>. With all sizes 1, "
    f"A = U = R = 1 and V = 2, the line gives -5 in place of 11. {SURVIVES}",
)

proof_line = Claim(
    t2.subs({Z: Delta}) == b(_DD, _DD) / 2 + 2 * b(E + _DD, E) - 3 * b(E, E) / 2,
    given=[orthogonal(R)],
    title="The last line of the proof",
    source=SOURCE,
    uses=[delta_identity],
    corrects=proof_line_as_printed,
)

underbrace_as_printed = Claim(
    2 * b(E + _DD, E) == 4 * G,
    given=[orthogonal(R)],
    title="The brace under the middle sum, as printed",
    source=SOURCE,
    expect="refuted",
    printed="The middle sum equals 4 <∇f1(Û), Δ>.",
    note="The transcription marks the middle sum as 4<∇f1, Δ>. It is 2<∇f1, Δ>. The theorem survives: at a critical "
    "point the term is zero either way.",
)

underbrace = Claim(
    2 * b(E + _DD, E) == 2 * G,
    given=[orthogonal(R)],
    title="The middle sum is twice the slope of f1",
    source=SOURCE,
    uses=[delta_identity, f1_gradient],
    corrects=underbrace_as_printed,
)

main_lemma_as_printed = Claim(
    H1(Delta) == H2(_DD) / 2 - 3 * H2(E) / 2 + 2 * G,
    given=[orthogonal(R)],
    title="The Main Lemma, as printed",
    source=SOURCE,
    expect="refuted",
    printed="<Δ, ∇²f1 Δ> = ½ <ΔΔ', ∇²f2 ΔΔ'> - 3/2 <M̂ - M, ∇²f2 (M̂ - M)> + 2 <∇f1, Δ>.",
    note="The right side in the transcription is half the Hessian form: double each coefficient. With all sizes 1, "
    "A = U = R = 1 and V = 2, the sides are 22 and 11. Halving both Hessians, as the proof does, gives 11 and 35/2. "
    f"{SURVIVES}",
)

main_lemma = Claim(
    H1(Delta) == H2(_DD) - 3 * H2(E) + 4 * G,
    given=[orthogonal(R)],
    title="The Main Lemma: the curvature of f1 toward the truth",
    source=SOURCE,
    uses=[f1_hessian, f2_hessian, proof_line, underbrace],
    role="headline",
    corrects=main_lemma_as_printed,
)
