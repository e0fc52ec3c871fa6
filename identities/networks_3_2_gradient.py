"""Section 3.2: the partial derivatives of the loss, with their proof from Appendix C.2."""

from citations import paper
from network_notation import A, B, E, L, P, W, X, Y, i

from proofcheck import Claim, Matrix, fro, grad, inner

Z = Matrix("Z", *W[i].shape)

loss_expansion = Claim(
    L.subs({W[i]: W[i] + Z}) == L + inner(A(i) @ E @ B(i), Z) + fro(A(i).T @ Z @ B(i).T @ X) ** 2 / 2,
    title="The loss after a change of one layer",
    source=paper("Appendix C.2"),
    note="The transcription writes the last term as O(‖Z‖²); here it is exact.",
)

lemma_3_2 = Claim(
    grad(L, W[i]) == A(i) @ (P @ X - Y) @ X.T @ B(i),
    title="Lemma 3.2: the gradient of a deep linear network, at any depth and layer",
    source=paper("Section 3.2"),
    role="headline",
    uses=[loss_expansion],
)
