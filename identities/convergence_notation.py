"""The symbols that the convergence rates share."""

from proofcheck import ConvexSet, Function, Index, Scalar, Sequence, Vector, dims, norm

n, T = dims("n T")
f, h = Function("f", n), Function("h", n)
C = ConvexSet("C", n)
x, x_star = Sequence("x", T, n), Vector("x_star", n)
t = Index("t", 0, T - 1)
L, mu, eta, G = Scalar("L"), Scalar("mu"), Scalar("eta"), Scalar("G")

R = norm(x[0] - x_star)
gap = f(x[T]) - f(x_star)


def textbook(method):
    return f"Textbook convergence rates: {method}"
