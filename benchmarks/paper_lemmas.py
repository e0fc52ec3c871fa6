"""Thirty lemmas of the kind that papers in machine learning state, to measure the prover's reach.

    proofcheck run benchmarks/paper_lemmas.py --jobs 1

A model wrote them from memory, and each title says where such a lemma is used. None has `uses=` or `Steps`.
"""

from proofcheck import (
    Claim,
    ConvexSet,
    Expect,
    Family,
    Function,
    Index,
    Matrix,
    Max,
    Product,
    Scalar,
    Sequence,
    Sum,
    Vector,
    convex,
    det,
    dims,
    exp,
    eye,
    for_all,
    fro,
    implies,
    inner,
    inv,
    log,
    logsumexp,
    norm,
    ones,
    pd,
    psd,
    smooth,
    softmax,
    sqrt,
    symmetric,
)

m, n, T = dims("m n T")
i, j = Index("i", 1, n), Index("j", 1, n)
t, step = Index("t", 1, T), Index("step", 0, T - 1)
earlier = Index("earlier", 1, t)
a, b, c, eps, eta, lam, gamma, L, G = map(Scalar, ("a", "b", "c", "eps", "eta", "lam", "gamma", "L", "G"))
x, y, z, p, q, r = (Vector(name, n) for name in "xyzpqr")
A, B, P = (Matrix(name, n, n) for name in "ABP")
X, U = Matrix("X", m, n), Matrix("U", m, n)
g, v = Family("g", T, 1, 1), Family("v", T, n, 1)
d, e = Sequence("d", T), Sequence("e", T, n)
f, C = Function("f", n), ConvexSet("C", n)
Z = Scalar("Z", random=True)
identity, one = eye(n), ones(n, 1)


def distribution(w):
    return [for_all(i, w[i] > 0), Sum(w[i], i) == 1]


def kl(first, second):
    return Sum(first[i] * log(first[i] / second[i]), i)


# Bandits and online learning.
t_weighted_norms = Claim(
    x.T @ A @ x <= det(A) / det(B) * (x.T @ B @ x),
    given=[pd(B), psd(A - B)],
    title="Linear bandits that switch rarely",
)
t_determinant_trace = Claim(
    log(det(lam * identity + Sum(v[t] @ v[t].T, t))) <= n * log(lam + T * L**2 / n),
    given=[lam > 0, for_all(t, norm(v[t]) <= L)],
    title="The determinant-trace inequality of linear bandits",
)
t_ridge_bias = Claim(
    abs(lam * x.T @ inv(A) @ y) <= sqrt(lam) * norm(y) * sqrt(x.T @ inv(A) @ x),
    given=[lam > 0, symmetric(A), psd(A - lam * identity)],
    title="The bias term of a confidence ellipsoid",
)
t_implicit_exploration = Claim(
    a / (1 + a / 2) <= log(1 + a), given=[a >= 0], title="Implicit exploration in adversarial bandits"
)
t_adaptive_steps = Claim(
    Sum(g[t] ** 2 / sqrt(eps + Sum(g[earlier] ** 2, earlier)), t) <= 2 * sqrt(eps + Sum(g[t] ** 2, t)) - 2 * sqrt(eps),
    given=[eps > 0],
    title="AdaGrad-Norm",
)
t_three_points = Claim(
    kl(p, q) + kl(q, r) - kl(p, r) == Sum((p[i] - q[i]) * (log(r[i]) - log(q[i])), i),
    given=[*distribution(p), *distribution(q), *distribution(r)],
    title="Mirror descent on the simplex",
)
t_projected_step = Claim(
    inner(y, x - z) <= (norm(x - z) ** 2 - norm(C.project(x - eta * y) - z) ** 2) / (2 * eta) + eta * G**2 / 2,
    given=[C.contains(z), eta > 0, norm(y) <= G],
    title="Online gradient descent",
)

# Reinforcement learning.
t_learning_rates = Claim(
    Product(1 - (c + 1) / (c + t + 1), t) <= 1 / (T + 1),
    given=[c >= 1],
    title="The step sizes of optimistic Q-learning",
)
t_truncated_return = Claim(
    abs(Sum(gamma ** (t - 1) * g[t], t)) <= G / (1 - gamma),
    given=[gamma >= 0, gamma < 1, for_all(t, abs(g[t]) <= G)],
    title="A bound on the discounted return",
)
t_greedy_loss = Claim(
    Max(x[j], j) - x[i] <= 2 * eps,
    given=[for_all(j, y[j] <= y[i]), norm(x - y, "inf") <= eps],
    title="The loss of a greedy action",
)
t_soft_value = Claim(
    inner(softmax(x), x) - Sum(softmax(x)[i] * log(softmax(x)[i]), i) == logsumexp(x),
    title="The soft value of maximum-entropy control",
)
t_baseline = Claim(
    Sum(p[i] * (x[i] - inner(p, x)) ** 2, i) <= (b - a) ** 2 / 4,
    given=[*distribution(p), for_all(i, (a <= x[i]) & (x[i] <= b))],
    title="The variance of a bounded value",
)

# Optimisation.
t_sharpness_step = Claim(
    inner(f.grad(x + c * f.grad(x)), f.grad(x)) >= (1 - c * L) * norm(f.grad(x)) ** 2,
    given=[smooth(f, L), c >= 0],
    title="Sharpness-aware minimisation",
)
t_inexact_descent = Claim(
    f(x - eta * y)
    <= f(x)
    - eta / 2 * norm(f.grad(x)) ** 2
    - (eta / 2 - L * eta**2 / 2) * norm(y) ** 2
    + eta / 2 * norm(y - f.grad(x)) ** 2,
    given=[smooth(f, L), eta > 0],
    title="The descent lemma of variance-reduced methods",
)
t_perturbed_convexity = Claim(
    inner(f.grad(x), z - y) >= f(z) - f(y) - L / 2 * norm(z - x) ** 2,
    given=[smooth(f, L), convex(f)],
    title="Federated averaging with control variates",
)
t_error_feedback = Claim(
    d[T] <= 4 * (1 - c) * G**2 / c**2,
    given=[c > 0, c <= 1, d[0] == 0, for_all(step, d[step + 1] <= (1 - c / 2) * d[step] + 2 * (1 - c) / c * G**2)],
    title="The memory of compressed gradients",
)
t_local_drift = Claim((1 + 1 / T) ** t <= 3, title="The drift of local steps")
t_frank_wolfe = Claim(
    d[T] <= 2 * c / (T + 2),
    given=[
        c >= 0,
        d[0] <= c,
        for_all(step, d[step + 1] <= (1 - 2 / (step + 2)) * d[step] + (2 / (step + 2)) ** 2 * c / 2),
    ],
    title="The recurrence of Frank-Wolfe",
)
t_nesterov_weights = Claim(
    d[T] >= (T + 2) / 2,
    given=[d[0] == 1, for_all(step, d[step + 1] == (1 + sqrt(1 + 4 * d[step] ** 2)) / 2)],
    title="The momentum weights of FISTA",
)
t_stability = Claim(
    norm(e[T]) <= c * ((1 + b) ** T - 1) / b,
    given=[b > 0, e[0] == 0, for_all(step, norm(e[step + 1]) <= (1 + b) * norm(e[step]) + c)],
    title="The stability of gradient methods",
)

# Networks and representations.
t_gram_change = Claim(
    fro(X.T @ X - U.T @ U) <= (norm(X, 2) + norm(U, 2)) * fro(X - U), title="The change of a tangent kernel"
)
t_margin_change = Claim(x[i] - x[j] >= y[i] - y[j] - sqrt(2) * norm(x - y), title="Certified robustness from a margin")
t_cross_entropy_errors = Claim(
    implies((i < j) & (x[i] <= x[j]), -log(softmax(x)[i]) >= log(2)), title="Cross-entropy bounds the error"
)
t_self_bounding = Claim(
    log(1 + exp(-a)) <= exp(abs(a - b)) * log(1 + exp(-b)), title="The logistic loss changes by a bounded factor"
)
t_attention_norm = Claim(norm(X @ softmax(x)) <= norm(X, 2), title="The output of one head of attention")

# Information and sampling.
t_gaussian_kl = Claim(
    Sum(x[i] ** 2 + y[i] ** 2 - 1 - log(y[i] ** 2), i) >= norm(x) ** 2,
    given=[for_all(i, y[i] > 0)],
    title="The regulariser of a variational autoencoder",
)
t_jensen_shannon = Claim(
    kl(p, (p + q) / 2) + kl(q, (p + q) / 2) <= 2 * log(2),
    given=[*distribution(p), *distribution(q)],
    title="The value of an adversarial network's game",
)
t_kl_convex = Claim(
    kl(p, c * q + (1 - c) * r) <= c * kl(p, q) + (1 - c) * kl(p, r),
    given=[*distribution(p), *distribution(q), *distribution(r), c >= 0, c <= 1],
    title="The divergence from a mixture",
)
t_composition = Claim(
    eps * (exp(eps) - 1) <= 2 * eps**2, given=[eps >= 0, eps <= 1], title="Advanced composition in differential privacy"
)
t_bernstein_moment = Claim(
    Expect(exp(lam * Z)) <= exp(lam**2 * Expect(Z**2)),
    given=[Expect(Z) == 0, Z <= 1, lam >= 0, lam <= 1],
    title="The moment bound behind Freedman's inequality",
)
