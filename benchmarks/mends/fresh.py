"""Slips of the kinds that drafts have, model-labelled. The hints were not tuned on them."""

from proofcheck import (
    Claim,
    Family,
    Function,
    Index,
    Matrix,
    Mean,
    Scalar,
    Sequence,
    Steps,
    Sum,
    Vector,
    diff,
    dims,
    exp,
    eye,
    for_all,
    grad,
    inner,
    inv,
    lambda_max,
    log,
    norm,
    psd,
    sigmoid,
    smooth,
    sqrt,
    strongly_convex,
    tanh,
    trace,
)

m, n, k, T = dims("m n k T")
i, j, t = Index("i", 1, k), Index("j", 1, k), Index("t", 0, T - 1)
a, b, c, eta, mu, L, lam, tau, s = map(Scalar, ["a", "b", "c", "eta", "mu", "L", "lam", "tau", "s"])
u, v, w, x = (Vector(name, n) for name in "uvwx")
y, X = Vector("y", m), Matrix("X", m, n)
A, B, S, Q = (Matrix(name, n, n) for name in "ABSQ")
P, z, r = Family("P", k, n, 1), Sequence("z", T, n), Sequence("r", T)
f = Function("f", n)
eye_n = eye(n)

p, q, h = (Index(name, 1, n) for name in "pqh")

# A lost factor.
pooled = Claim(grad(Mean(norm(x - P[i]) ** 2, i), x) == 2 * Sum(x - P[i], i))
scaled_inverse = Claim(inv(c * A) == c * inv(A))
trace_bound = Claim(trace(S) <= lambda_max(S), given=[psd(S)])
chain_rule = Claim(diff(tanh(a * s), s) == 1 - tanh(a * s) ** 2)
lipschitz_step = Claim(f(x - f.grad(x) / L) <= f(x) - norm(f.grad(x)) ** 2 / L, given=[smooth(f, L), L > 0])

# The same slip twice.
polarisation = Claim(inner(u, v) == norm(u + v) ** 2 / 2 - norm(u - v) ** 2 / 2)
two_signs = Claim((a - b) ** 3 == a**3 + 3 * a**2 * b + 3 * a * b**2 + b**3)
two_inverses = Claim(diff(inv(A), A, B) == -A @ B @ A)

# A bracket.
logistic = Claim(log(sigmoid(s)) == s - log(1) - exp(s))
halved = Claim(sqrt(a) * b <= (a + b) / 2, given=[a > 0, b > 0])
affine = Claim(grad(inner(u, A @ (x + v)) + norm(x) ** 2 / 2, x) == A.T @ (u + x))
root = Claim(diff(sqrt(s**2 + a), s) == s / (sqrt(s**2) + a), given=[a > 0])

# An index or a letter.
gauss = Claim(Sum(i, i) == k * (k - 1) / 2)
powers = Claim(z[T] == A ** (T + 1) @ z[0], given=[for_all(t, z[t + 1] == A @ z[t])])
entries = Claim((A @ B)[p, q] == Sum(A[p, h] * B[h, p], h))
other_layer = Claim(grad(u.T @ A @ B @ x, B) == B.T @ u @ x.T)
modulus = Claim(
    inner(f.grad(x) - f.grad(u), x - u) >= L * norm(x - u) ** 2, given=[strongly_convex(f, mu), smooth(f, L)]
)

# A hypothesis or a definition.
direction = x / norm(x) ** 2
normalised = Claim(inner(direction, direction) == 1, given=[x != 0])
averaging = Claim(norm(w - u) == (1 - c) * norm(u - v), given=[c >= 0, c <= 1, w == c * u + (1 + c) * v])
fixed_point = Claim(x == inv(eye_n - A) @ u, given=[x == A @ x - u])
isometry = Claim(inner(X @ u, X @ v) == inner(u, v), given=[X @ X.T == eye(m)])

# A hypothesis left out.
reflection = Claim(norm(x - 2 * inner(u, x) * u) == norm(x))
quadratic_step = Claim(norm(x - eta * S @ x) <= norm(x), given=[psd(S), lambda_max(S) <= L, eta > 0])
mixture = Claim(exp(c * a + (1 - c) * b) <= c * exp(a) + (1 - c) * exp(b), given=[c >= 0])

# A derivation.
cauchy = Claim(
    Steps(
        norm(u + A @ v) ** 2,
        "<=",
        norm(u) ** 2 + 2 * norm(u) * norm(v) + norm(A @ v) ** 2,
        "==",
        (norm(u) + norm(A @ v)) ** 2,
    )
)
expansion = Claim(Steps((a - b) ** 2, "==", a * (a - b) - b * (a + b), "==", a**2 - 2 * a * b + b**2))
