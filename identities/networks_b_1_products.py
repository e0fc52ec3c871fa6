"""Appendix B: Lemmas B.1 and B.2, on the norm of a product."""

from citations import paper

from proofcheck import Claim, Matrix, dims, fro, psd, sigma_min, trace

m, n, q = dims("m n q")
A, B = Matrix("A", m, n), Matrix("B", n, q)

gram_bound = Claim(
    psd(B.T @ A.T @ A @ B - sigma_min(A) ** 2 * (B.T @ B)) & (trace(B.T @ A.T @ A @ B) == fro(A @ B) ** 2),
    given=[m >= n],
    title="The two steps in the proof of Lemma B.1",
    source=paper("Appendix B"),
)

lemma_b_1 = Claim(
    fro(A @ B) ** 2 >= sigma_min(A) ** 2 * fro(B) ** 2,
    given=[m >= n],
    title="Lemma B.1: a tall factor shrinks a norm by at most its least singular value",
    source=paper("Appendix B"),
    uses=[gram_bound],
)

lemma_b_2 = Claim(
    fro(A @ B) ** 2 >= sigma_min(B) ** 2 * fro(A) ** 2,
    given=[n <= q],
    title="Lemma B.2: the same for a wide factor on the right",
    source=paper("Appendix B"),
)
