"""Thirty-two lemmas of well-known papers, written after the prover, to measure its reach.

    proofcheck run benchmarks/unseen_lemmas.py --jobs 1

A model wrote them from memory. None has `uses=` or `Steps`.
"""

from proofcheck import (
    Claim,
    ConvexSet,
    Family,
    Function,
    Index,
    Matrix,
    Max,
    Scalar,
    Sum,
    Vector,
    det,
    diag,
    dims,
    exp,
    eye,
    fro,
    inner,
    inv,
    lambda_max,
    lambda_min,
    log,
    logsumexp,
    lyapunov,
    norm,
    orthogonal,
    pd,
    psd,
    rank,
    relu,
    sigma_min,
    sign,
    smooth,
    softmax,
    spectral_radius,
    sqrt,
    sqrtm,
    strongly_convex,
    symmetric,
    trace,
)

m, n, r, T = dims("m n r T")
A, B, E = Matrix("A", m, n), Matrix("B", m, n), Matrix("E", m, n)
S, P, Q = Matrix("S", n, n), Matrix("P", n, n), Matrix("Q", n, n)
U, V, X, R = Matrix("U", n, r), Matrix("V", m, r), Matrix("X", n, r), Matrix("R", r, r)
x, y, z, b = Vector("x", n), Vector("y", n), Vector("z", n), Vector("b", m)
a, c, eta, lam, mu, L = (Scalar(name) for name in ("a", "c", "eta", "lam", "mu", "L"))
i, t = Index("i", 1, n), Index("t", 1, T)
f, C = Function("f", n), ConvexSet("C", n)
g = Family("g", T, n)
identity = eye(n)

t_nuclear_factors = Claim(
    norm(V @ U.T, "nuc") <= (fro(U) ** 2 + fro(V) ** 2) / 2, title="Srebro, Rennie and Jaakkola: the trace norm"
)
t_nuclear_rank = Claim(
    norm(A, "nuc") <= sqrt(r) * fro(A), given=[rank(A) <= r], title="Recht, Fazel and Parrilo: norms at low rank"
)
t_nuclear_dual = Claim(inner(A, B) <= norm(A, 2) * norm(B, "nuc"), title="Candès and Recht: duality")
t_balanced = Claim(
    fro(U.T @ U) == fro(V @ U.T), given=[U.T @ U == V.T @ V], title="Ge, Jin and Zheng: balanced factors"
)
t_factor_change = Claim(
    fro(U @ U.T - X @ X.T) <= 9 / 4 * norm(X, 2) * fro(U - X),
    given=[fro(U - X) <= norm(X, 2) / 4],
    title="Tu and others: Procrustes flow",
)
t_least_value = Claim(
    sigma_min(A + E) >= sigma_min(A) - norm(E, 2), title="Du and others: the Gram matrix stays definite"
)
t_kernel_stays = Claim(
    lambda_min(P) >= lam / 2,
    given=[symmetric(P), symmetric(Q), lambda_min(Q) >= lam, fro(P - Q) <= lam / 2],
    title="Du and others: the kernel during training",
)
t_residual_step = Claim(
    norm(x - eta * S @ x) ** 2 <= (1 - eta * lambda_min(S)) * norm(x) ** 2,
    given=[psd(S), eta > 0, eta * lambda_max(S) <= 1],
    title="Arora and others: one step of kernel regression",
)
t_ridge_filter = Claim(
    norm(inv(A.T @ A + lam * identity) @ A.T, 2) <= 1 / (2 * sqrt(lam)),
    given=[lam > 0],
    title="Caponnetto and De Vito: ridge",
)
t_effective_dimension = Claim(
    trace(S @ inv(S + lam * identity)) <= trace(S) / lam,
    given=[psd(S), lam > 0],
    title="Zhang: the effective dimension",
)
t_elliptic_step = Claim(
    x.T @ inv(S + x @ x.T) @ x <= log(det(S + x @ x.T)) - log(det(S)),
    given=[pd(S)],
    title="Hazan, Agarwal and Kale: the online Newton step",
)
t_log_det_tangent = Claim(
    trace(inv(P) @ (P - Q)) <= log(det(P)) - log(det(Q)),
    given=[pd(P), pd(Q)],
    title="Hazan, Agarwal and Kale: Lemma 12",
)
t_root_trace = Claim(
    trace(sqrtm(P + Q)) <= trace(sqrtm(P)) + trace(sqrtm(Q)),
    given=[psd(P), psd(Q)],
    title="Duchi, Hazan and Singer: roots",
)
t_root_monotone = Claim(psd(sqrtm(P) - sqrtm(Q)), given=[psd(Q), psd(P - Q)], title="Gupta, Koren and Singer: Shampoo")
t_inverse_change = Claim(
    norm(inv(identity - S), 2) <= 1 / (1 - norm(S, 2)),
    given=[norm(S, 2) < 1],
    title="Fazel and others: a Neumann bound",
)
t_cost_matrix = Claim(
    trace(lyapunov(S, Q)) >= trace(Q),
    given=[psd(Q), spectral_radius(S) < 1],
    title="Fazel and others: the state's covariance",
)
t_trace_lower = Claim(
    trace(P @ Q) >= lambda_min(P) * trace(Q), given=[symmetric(P), psd(Q)], title="Fazel and others: a trace from below"
)
t_range_finder = Claim(
    fro(A - A @ U @ U.T) <= fro(A - V @ U.T), given=[U.T @ U == eye(r)], title="Halko, Martinsson and Tropp: projection"
)
t_subspace_distance = Claim(
    fro(U @ U.T - X @ X.T) ** 2 == 2 * (r - fro(U.T @ X) ** 2),
    given=[U.T @ U == eye(r), X.T @ X == eye(r)],
    title="Yu, Wang and Samworth: the distance of subspaces",
)
t_subspace_rotation = Claim(
    fro(U @ U.T - X @ X.T) ** 2 <= 2 * fro(U - X @ R) ** 2,
    given=[U.T @ U == eye(r), X.T @ X == eye(r), orthogonal(R)],
    title="Chen, Chi, Fan and Ma: projectors and rotations",
)
t_embedding = Claim(
    abs(norm(A @ x) ** 2 - norm(x) ** 2) <= a * norm(x) ** 2,
    given=[norm(A.T @ A - identity, 2) <= a],
    title="Vershynin: approximate isometries",
)
t_layer_change = Claim(
    norm(relu(A @ x) - relu(B @ y)) <= norm(A - B, 2) * norm(x) + norm(B, 2) * norm(x - y),
    title="Neyshabur, Bhojanapalli and Srebro: one layer",
)
t_residual_layer = Claim(
    sigma_min(identity + S) >= 1 - norm(S, 2), title="Hardt and Ma: a residual layer is far from singular"
)
t_softmax_curvature = Claim(
    psd(identity - diag(softmax(x)) + softmax(x) @ softmax(x).T), title="Gao and Pavel: softmax is Lipschitz"
)
t_smooth_maximum = Claim(logsumexp(x) <= Max(x[i], i) + log(n), title="Nesterov: smoothing a maximum")
t_lasso_cone = Claim(
    inner(x, y) <= lam / 2 * norm(y, 1),
    given=[norm(x, "inf") <= lam / 2],
    title="Bickel, Ritov and Tsybakov: the noise term",
)
t_sign_step = Claim(
    norm(x - norm(x, 1) / n * sign(x)) ** 2 <= norm(x) ** 2 - norm(x, 1) ** 2 / n,
    title="Karimireddy and others: the scaled sign compresses",
)
t_normalised_step = Claim(
    inner(x, y) / norm(y) >= norm(x) - 2 * norm(x - y), given=[y != 0], title="Cutkosky and Mehta: a normalised step"
)
t_coercive = Claim(
    inner(f.grad(x) - f.grad(y), x - y)
    >= mu * L / (mu + L) * norm(x - y) ** 2 + norm(f.grad(x) - f.grad(y)) ** 2 / (mu + L),
    given=[strongly_convex(f, mu), smooth(f, L), mu > 0, L > 0],
    title="Nesterov: Theorem 2.1.12",
)
t_reflection = Claim(
    norm(2 * C.project(x) - x - (2 * C.project(y) - y)) <= norm(x - y), title="Eckstein and Bertsekas: a reflection"
)
t_drift = Claim(norm(Sum(g[t], t)) ** 2 <= T * Sum(norm(g[t]) ** 2, t), title="Stich: the drift of local SGD")
t_warm_start = Claim(
    (1 - mu / L) ** T <= exp(-mu * T / L), given=[mu > 0, mu <= L], title="Bubeck: a linear rate as an exponential"
)
