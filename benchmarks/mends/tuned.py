"""Slips of the kinds that drafts have, model-labelled. The hints were tuned on them."""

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
    convex,
    det,
    diff,
    dims,
    exp,
    eye,
    for_all,
    grad,
    inner,
    inv,
    invertible,
    lambda_max,
    log,
    logsumexp,
    norm,
    pd,
    psd,
    smooth,
    softmax,
    strongly_convex,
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

# A lost factor.
temperature = Claim(grad(logsumexp(x / tau), x) == softmax(x / tau), given=[tau > 0])
weight_decay = Claim(grad(norm(X @ w - y) ** 2 / m + lam * norm(w) ** 2, w) == 2 * X.T @ (X @ w - y) + 2 * lam * w)
sum_of_vectors = Claim(norm(Sum(P[i], i)) ** 2 <= Sum(norm(P[i]) ** 2, i))
scaled_determinant = Claim(log(det(c * S)) == log(c) + log(det(S)), given=[pd(S), c > 0])
step_expanded = Claim(norm(x - eta * v) ** 2 == norm(x) ** 2 - 2 * eta * inner(x, v) + eta * norm(v) ** 2)
strong_monotony = Claim(f(u) >= f(x) + inner(f.grad(x), u - x) + mu * norm(u - x) ** 2, given=[strongly_convex(f, mu)])

# The same slip twice.
parallelogram = Claim(norm(u + v) ** 2 + norm(u - v) ** 2 == 2 * norm(u) + 2 * norm(v))
two_transposes = Claim(grad(u.T @ A @ x + v.T @ B @ x, x) == A @ u + B @ v)
two_halves = Claim(inner(u, v) + inner(u, w) <= norm(u) ** 2 + norm(v) ** 2 / 4 + norm(w) ** 2 / 4)

# A bracket.
sherman_morrison = Claim(inv(A + u @ v.T) == inv(A) - inv(A) @ u @ v.T @ inv(A) / (1 - v.T @ inv(A) @ u))
ridge_solution = Claim(
    (X.T @ X + lam * eye_n) @ x == X.T @ y, given=[lam > 0, x == (inv(X.T @ X) + lam * eye_n) @ X.T @ y]
)
residual_gradient = Claim(grad(norm(A @ x - u) ** 2 / 2, x) == A.T @ A @ (x - u))
softplus_slope = Claim(diff(log(1 + exp(s)), s) == 1 / (1 + exp(s)))
gaussian_exponent = Claim(diff(-((s - a) ** 2) / (2 * b), s) == -2 * (s - a) / 2 * b, given=[b > 0])
mean_of_squares = Claim(Mean(norm(P[i] - Mean(P[j], j)) ** 2, i) == Mean(norm(P[i]), i) ** 2 - norm(Mean(P[j], j)) ** 2)

# An index or a letter.
geometric_sum = Claim(Sum(c**t, t) == (1 - c ** (T + 1)) / (1 - c))
unrolled = Claim(r[T] == c**T * r[0] + Sum(c ** (T - t) * b, t), given=[for_all(t, r[t + 1] == c * r[t] + b)])
pair_sum = Claim(norm(Sum(P[i], i)) ** 2 == Sum(Sum(inner(P[i], P[i]), j), i))
push_through = Claim(inv(eye_n + A @ B) @ A == B @ inv(eye_n + B @ A))
tangent = Claim(f(u) >= f(x) + inner(f.grad(u), u - x), given=[convex(f)])
wrong_identity = Claim(det(eye(m) + X @ X.T) == det(eye(m) + X.T @ X))

# A hypothesis or a definition.
centred = P[i] - Sum(P[j], j)
centring = Claim(Sum(centred, i) == 0)
ascent = Claim(
    f(z[t + 1]) <= f(z[t]),
    given=[smooth(f, L), eta > 0, eta * L <= 1, for_all(t, z[t + 1] == z[t] + eta * f.grad(z[t]))],
)
similar = Claim(trace(B) == trace(A), given=[invertible(Q), B == Q @ A @ Q])
weights = Claim(norm(a * u + b * v) ** 2 <= a * norm(u) ** 2 + b * norm(v) ** 2, given=[a >= 0, b >= 0, a - b == 1])

# A hypothesis left out.
rayleigh = Claim(u.T @ S @ u <= lambda_max(S), given=[psd(S)])
projector = Claim(trace(eye_n - u @ u.T) == n - 1)
descent = Claim(f(x - eta * f.grad(x)) <= f(x) - eta / 2 * norm(f.grad(x)) ** 2, given=[smooth(f, L), eta > 0])
contraction = Claim((1 - eta * s) ** 4 <= (1 - eta * mu) ** 4, given=[mu > 0, mu <= s, s <= L, eta > 0])

# A derivation.
completed_square = Claim(
    Steps(
        norm(u - v) ** 2 + 4 * inner(u, v),
        "==",
        norm(u) ** 2 + 2 * inner(u, v) + norm(v) ** 2,
        "<=",
        norm(u) ** 2 + (norm(u) ** 2 + norm(v) ** 2) / 2 + norm(v) ** 2,
        "<=",
        2 * norm(u) ** 2 + 2 * norm(v) ** 2,
    )
)
