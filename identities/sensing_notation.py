"""The lecture's set-up: recover M = UU' from the measurements <A[i], M>. V is its U-hat, and N its M-hat."""

from proofcheck import Family, Index, Matrix, Sum, diff, dims, grad, inner, operation, orthogonal, psd

m, n, r = dims("m n r")
A = Family("A", m, n, n)
U, V, Z = Matrix("U", n, r), Matrix("V", n, r), Matrix("Z", n, r)
R, N = Matrix("R", r, r), Matrix("N", n, n)
i = Index("i", 1, m)

M = U @ U.T
E = V @ V.T - M
Delta = V - U @ R

f1 = Sum(inner(A[i], E) ** 2, i) / 2
f2 = Sum(inner(A[i], N - M) ** 2, i) / 2
G = inner(grad(f1, V), Delta)

# R minimises ‖V - UR‖ among orthogonal matrices. `polar` would leave out the singular V'U, which matter most.
OPTIMAL_ROTATION = [orthogonal(R), psd(V.T @ U @ R)]


@operation(latex=r"\sum_i \langle A_i, #1 \rangle \langle A_i, #2 \rangle")
def b(left, right):
    return Sum(inner(A[i], left) * inner(A[i], right), i)


@operation(latex=r"\langle #1, \nabla^2 f_1(V)\, [#1] \rangle")
def H1(direction):
    """The Hessian form of f1 at V."""
    return diff(f1, V, direction, order=2)


@operation(latex=r"\langle #1, \nabla^2 f_2(VV^{\top})\, [#1] \rangle")
def H2(direction):
    """The Hessian form of f2 at VV'."""
    return diff(f2, N, direction, order=2).subs({N: V @ V.T})
