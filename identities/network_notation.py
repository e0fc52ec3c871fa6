"""The set-up of Sections 2 and 3: a deep linear network with H hidden layers, and its squared error."""

from proofcheck import Chain, Index, Matrix, dims, fro, full_rank, inv, left_singular, minimum, operation, sigma

H, m = dims("H m")
W = Chain("W", H + 1)
dx, dy, k = W.width(0), W.width(H + 1), W.min_width
X, Y = Matrix("X", dx, m), Matrix("Y", dy, m)
i = Index("i", 1, H + 1)

P = W.product(H + 1, 1)
L = fro(P @ X - Y) ** 2 / 2
E = (P @ X - Y) @ X.T

R0 = Y @ X.T @ inv(X @ X.T)
Yp = R0 @ X
Uk = left_singular(Yp, k)

DATA = [dx <= m, dy <= m, full_rank(X @ X.T), full_rank(Y @ X.T)]
NO_BOTTLENECK = [k == minimum(dx, dy), *DATA]
# The paper asks for distinct singular values; this one gap is all that it uses.
BOTTLENECK = [k < minimum(dx, dy), *DATA, sigma(Yp, k) > sigma(Yp, k + 1)]


@operation(latex="A_{#1}")
def A(layer):
    """The transposed product of the layers above."""
    return W.product(H + 1, layer + 1).T


@operation(latex="B_{#1}")
def B(layer):
    """The transposed product of the layers below."""
    return W.product(layer - 1, 1).T
