"""Claims for the prover's tests: each true one beside a near miss."""

from proofcheck import (
    Chain,
    Claim,
    Expect,
    Family,
    Index,
    Matrix,
    Mean,
    Product,
    Scalar,
    Sum,
    Vector,
    block,
    col,
    commutation,
    critical,
    det,
    diag,
    diff,
    dims,
    exists,
    exp,
    expm,
    eye,
    for_all,
    fro,
    full_rank,
    grad,
    hadamard,
    hessian,
    iff,
    implies,
    inner,
    inv,
    invertible,
    jacobian,
    kron,
    lambda_max,
    lambda_min,
    log,
    logm,
    logsumexp,
    lyapunov,
    norm,
    null,
    ones,
    orthogonal,
    pd,
    pinv,
    polar,
    psd,
    rank,
    relu,
    sigma_min,
    sigmoid,
    sign,
    sin,
    softmax,
    sqrt,
    sqrtm,
    symmetric,
    trace,
    vec,
)

m, n, p, k, H = dims("m n p k H")
s, t, u = Scalar("s"), Scalar("t"), Scalar("u")
x, y, b = Vector("x", n), Vector("y", n), Vector("b", m)
A, B, S, D = Matrix("A", n, n), Matrix("B", n, n), Matrix("S", n, n), Matrix("D", m, m)
M, N, U, V = Matrix("M", m, n), Matrix("N", m, n), Matrix("U", n, m), Matrix("V", n, p)
In, Im = eye(n), eye(m)
h, j, i = Index("h", 1, k), Index("j", 1, k), Index("i", 1, H + 1)
f, W = Family("f", k, n, 1), Chain("W", H + 1)
P, X = W.product(H + 1, 1), Matrix("X", W.width(0), p)
upper, lower, centre = W.product(H + 1, i + 1), W.product(i - 1, 1), Mean(f[j], j)
soft, schur = softmax(x), D - M @ inv(A) @ U


def either(true, false, *given):
    return Claim(true, given=given), Claim(false, given=given)


def sides(left, right, wrong, *given):
    return either(left == right, left == wrong, *given)


def needing(statement, needed, *given):
    return Claim(statement, given=[*given, needed]), Claim(statement, given=given)


PAIRS = {
    "woodbury": sides(inv(A + U @ M), inv(A) - inv(A) @ U @ inv(Im + M @ inv(A) @ U) @ M @ inv(A), inv(A) - U @ M),
    "rank_one_update": sides(y.T @ inv(A + x @ y.T) @ x * (1 + y.T @ inv(A) @ x), y.T @ inv(A) @ x, x.T @ inv(A) @ y),
    "block_determinant": sides(det(block([[A, U], [M, D]])), det(A) * det(schur), det(A) * det(D)),
    "characteristic": sides(det(t * In - A @ B), det(t * In - B @ A), det(t * In - B.T @ A)),
    "log_det": sides(grad(log(det(M.T @ M)), M), 2 * pinv(M).T, pinv(M).T),
    "curvature": sides(diff(log(det(A)), A, B, order=2), -trace((inv(A) @ B) ** 2), -(trace(inv(A) @ B) ** 2)),
    "hessian": sides(hessian(fro(D @ M - N) ** 2 / 2, M), kron(In, D.T @ D), kron(In, D @ D.T)),
    "commutation": sides(commutation(n, n) @ vec(A @ B), kron(A, In) @ vec(B.T), kron(In, A) @ vec(B.T)),
    "sigmoid": sides(jacobian(sigmoid(x), x), diag(hadamard(sigmoid(x), sigmoid(-x))), diag(sigmoid(x))),
    "relu": sides(grad(norm(relu(M @ x)) ** 2 / 2, x), M.T @ relu(M @ x), M.T @ M @ x),
    "softmax": sides(jacobian(soft, x), diag(soft) - soft @ soft.T, diag(hadamard(soft, ones(n, 1) - soft))),
    "fourth_moment": sides(
        Expect(x @ x.T @ A @ x @ x.T, x, 0, S), S @ (A + A.T) @ S + trace(A @ S) * S, 3 * S @ A @ S, psd(S)
    ),
    "lyapunov": sides(trace(lyapunov(A, B) @ S), trace(B @ lyapunov(A.T, S)), trace(B @ lyapunov(A, S))),
    "variance": sides(
        Mean(norm(f[h] - x) ** 2, h) - norm(centre - x) ** 2,
        Mean(norm(f[h] - centre) ** 2, h),
        Sum(norm(f[h] - centre) ** 2, h),
    ),
    "member": sides(grad(Sum(norm(f[j] - x) ** 2, j), f[h]), 2 * (f[h] - x), 2 * k * (f[h] - x)),
    "layer": sides(grad(fro(P @ X) ** 2 / 2, W[i]), upper.T @ P @ X @ X.T @ lower.T, upper.T @ P @ lower.T),
    "euler": sides(Sum(inner(grad(fro(P) ** 2, W[i]), W[i]), i), 2 * (H + 1) * fro(P) ** 2, 2 * H * fro(P) ** 2),
    "isometries": needing(P.T @ P == eye(W.width(0)), for_all(i, W[i].T @ W[i] == eye(W.width(i - 1)))),
    "geometric": sides((In - A) @ Sum(A ** (h - 1), h), In - A**k, In - A ** (k + 1)),
    "power_gradient": sides(
        grad(trace(B @ A**k), A), Sum(A ** (h - 1) @ B @ A ** (k - h), h).T, k * (B @ A ** (k - 1)).T
    ),
    "square_only": either(implies(A @ B == In, B @ A == In), implies(M @ U == Im, U @ M == In)),
    "equal_sizes": needing(implies(M @ U == Im, U @ M == In), m == n),
    "cayley": needing(orthogonal((In - A) @ inv(In + A)), A.T == -A),
    "polar": sides(polar(A) @ sqrtm(A.T @ A), A, A.T),
    "exponential": needing(expm(A + B) == expm(A) @ expm(B), A @ B == B @ A),
    "logarithm": sides(logm(inv(S)), -logm(S), inv(logm(S)), pd(S)),
    "pseudo_inverse": needing(pinv(M @ V) == pinv(V) @ pinv(M), rank(V) == n, rank(M) == n),
    "triangle": either(fro(M + N) <= fro(M) + fro(N), fro(M + N) ** 2 <= fro(M) ** 2 + fro(N) ** 2),
    "least_singular": needing(norm(M @ x) >= sigma_min(M) * norm(x), m >= n),
    "weyl": either(
        lambda_min(A + B) >= lambda_min(A) + lambda_min(B),
        lambda_max(A + B) >= lambda_max(A) + lambda_max(B),
        symmetric(A),
        symmetric(B),
    ),
    "inverse_order": needing(psd(inv(B) - inv(A)), pd(B), symmetric(B), symmetric(A), psd(A - B)),
    "schur": needing(psd(block([[A, U], [U.T, D]])), psd(D - U.T @ inv(A) @ U), pd(A), pd(D)),
    "step": needing(norm(x - t * A @ x) <= norm(x), t * lambda_max(A) <= 2, psd(A), t > 0),
    "strict": needing(x.T @ A @ x > 0, x != 0, pd(A)),
    "convex": either(logsumexp((x + y) / 2) <= (logsumexp(x) + logsumexp(y)) / 2, logsumexp(x + y) <= logsumexp(x)),
    "sylvester": either(rank(M @ V) >= rank(M) + rank(V) - n, rank(M @ V) > rank(M) + rank(V) - n),
    "bottleneck": either(rank(P) <= W.min_width, rank(P) < W.min_width),
    "cancel": needing(implies(M @ x == M @ y, x == y), m >= n, full_rank(M)),
    "spaces": either((null(V) <= null(M @ V)) & (col(M @ M.T) == col(M)), col(A @ B) <= col(B)),
    "iff": either(iff(M @ x == 0, M.T @ M @ x == 0), iff(A @ x == 0, A @ A @ x == 0)),
    "cases": either((t <= 0) | (t * norm(x) ** 2 >= 0), (t <= 0) | (t * norm(x) ** 2 > 0)),
    "neumann": either(implies(norm(A, 2) < 1, invertible(In - A)), implies(norm(A, 2) <= 1, invertible(In - A))),
    "witness": either(exists(y, M.T @ M @ y == M.T @ b, witness=pinv(M) @ b), exists(s, t * s == 1, witness=1 / t)),
    "guard": either(implies(invertible(A), A @ inv(A) == In), invertible(A) & (A @ inv(A) == In)),
    "right_guard": either(implies(t != 0, t / t == 1), (t != 0) | ((s > 0) & (t / t == 1))),
}

# Derivatives at kinks, powers of a base without a sign, and statements that are defined only in part.
PAIRS |= {
    "hinge": either(t >= 1, t > 1, critical(relu(1 - t) ** 2, t)),
    "squared_relu": sides(diff(relu(t) ** 2, t), 2 * relu(t), 2 * t),
    "absolute": sides(diff(abs(t), t), sign(t), 1),
    "cubed_length": either(x == 0, x != 0, critical(norm(x) ** 3, x)),
    "hidden_kink": sides(diff(relu(t) - relu(-t), t), 1, sign(t) ** 2),
    "free_power": sides(diff(s**t, s), t * s ** (t - 1), t * s**t),
    "power_of_power": either(implies(s > 0, (s**t) ** u == s ** (t * u)), (s**t) ** u == s ** (t * u)),
    "each_part": either((t / t == 1) & (s / s == 1), (t / t == 1) & (t != 0)),
    "solved_both_ways": either(
        (x == inv(M.T @ M) @ M.T @ b) & (x == pinv(M) @ b),
        (x == inv(M.T @ M) @ M.T @ b) & (x == M.T @ b),
        m > n,
        rank(M) == n,
        M @ x == b,
    ),
    "long_inverse": sides(inv(kron(In, D) + kron(A.T, Im)) @ vec(N), vec(M), vec(N), D @ M + M @ A == N),
    "zero_product": either((s == 0) | (t == 0), s == 0, s * t**2 == 0),
    "zero_square": either(t == 0, t == 1, -(t**2) >= 0),
    "none_exists": either(~exists(t, exp(t) <= 0), ~exists(t, t**2 <= 0)),
    "false_part": needing(~((m != n) & (t == 1)), m == n),
    "unequal": either(t**2 != -1, t**2 != 1),
    "sine": either(sin(t) <= 1, sin(t) < 1),
    "sign": either(sign(t) ** 2 <= 1, sign(t) ** 2 >= 1),
}

SHARP = {
    "cauchy_schwarz": lambda c: Claim(inner(M, N) ** 2 <= c * fro(M) ** 2 * fro(N) ** 2),
    "young": lambda c: Claim(2 * inner(x, y) <= c * (t * norm(x) ** 2 + norm(y) ** 2 / t), given=[t > 0]),
    "mixed": lambda c: Claim(fro(M @ V) <= c * norm(M, 2) * fro(V)),
    "jensen": lambda c: Claim(norm(Sum(f[h], h)) ** 2 <= c * k * Sum(norm(f[h]) ** 2, h)),
    "one_norm": lambda c: Claim(norm(x, 1) <= c * sqrt(n) * norm(x)),
    "loewner": lambda c: Claim(psd(c * (A + inv(A)) - 2 * In), given=[pd(A)]),
    "trace": lambda c: Claim(trace(A @ B) <= c * lambda_max(A) * trace(B), given=[symmetric(A), psd(B)]),
}

# What holds wherever it means anything, but is malformed.
MALFORMED = {
    "not_symmetric": Claim(sqrtm(A @ B) @ sqrtm(A @ B) == A @ B, given=[pd(A), pd(B)]),
    "spectrum": Claim(lambda_min(A) <= lambda_max(A)),
    "covariance": Claim(Expect(x, x, y, S) == y),
    "out_of_range": Claim(f[h + 1] == f[h + 1]),
    "dropped": Claim(0 * Product(det(A) * f[h + 1][1], h) == 0),
    "shapes": Claim(trace(M) == trace(M.T)),
    "direction": Claim(diff(trace(B), A, M) == 0),
}
