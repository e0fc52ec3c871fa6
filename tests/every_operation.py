"""Expressions and statements that between them use every operation, for the tests of what displays them."""

import proofcheck as pc

m, n = pc.dims("m n")
A, B, C = pc.Matrix("A", n, n), pc.Matrix("B", n, n), pc.Matrix("C", m, n)
x, y, t = pc.Vector("x", n), pc.Vector("y", n), pc.Scalar("t")
F, W = pc.Family("F", m, n, n), pc.Chain("W", m)
i, k = pc.Index("i", 1, m), pc.Index("k", 1, n)
S, Z = A @ A.T + pc.eye(n), B + B.T
twice = pc.operation(latex=r"[#1, #2]")(lambda a, b: a @ b - b @ a)
small = pc.operation(lambda a: pc.fro(a) <= 1)

EXPRESSIONS = [
    *[-A + 2 * B - A / t, t * pc.pi / 3, x.T @ A @ y, (x.T @ y).T @ t, x @ t, A**3, A**-2, t**-2, A**m, 2**t],
    (-1) ** (n * (n - 1) / 2),
    *[A[1, 2], x[2], pc.hadamard(A, B), pc.inner(A, B), pc.trace(A), pc.trace(t), pc.det(t), pc.inv(t), twice(A, B)],
    *[pc.zeros(m, n) + pc.ones(m, n), pc.ones(1, 1), pc.unit(n, 2), pc.commutation(m, n), pc.constant([[1, 2]])],
    *[f(A) for f in (pc.inv, pc.adjugate, pc.det, pc.diagonal, pc.expm, pc.spectral_radius, abs, pc.sign, pc.relu)],
    *[f(C) for f in (pc.pinv, pc.rank, pc.vec, pc.fro, pc.sigma_max, pc.sigma_min, pc.polar, pc.sigmoid)],
    *[f(S) for f in (pc.sqrtm, pc.logm, pc.lambda_max, pc.lambda_min)],
    *[f(pc.exp(C)) for f in (pc.sqrt, pc.log, pc.sin, pc.cos, pc.tanh)],
    *[pc.norm(C, order) for order in (1, 2, "inf", "nuc")],
    *[pc.norm(x), pc.diag(x), pc.softmax(x), pc.logsumexp(x), pc.minimum(A, B), pc.maximum(A, t), pc.minimum(m, n)],
    *[pc.kron(A, C), pc.kron(t, x), pc.unvec(pc.vec(C), n, m), pc.block([[A, x], [0, t]]), pc.rows(C, 2, m)],
    *[pc.columns(C, 1, 2), pc.rows(x, 2, 2), pc.sigma(C, 2), pc.eigenvalue(S, 2), S**t, pc.lyapunov(A / 20, B)],
    pc.left_singular(C, 2) @ pc.left_singular(C, 2).T,
    *[f(F[i], i) for f in (pc.Sum, pc.Product, pc.Mean)],
    *[f(x[k] * k, k) for f in (pc.Sum, pc.Product, pc.Max, pc.Min)],
    *[W.product(m, 1), W.product(i - 1, i), W.min_width + W.width(1), pc.grad(pc.fro(W.product(m, 1)) ** 2, W[i])],
    *[pc.grad(f, A) for f in (pc.det(A), pc.fro(A) ** 3, pc.trace(pc.expm(A)), pc.sigma_max(A), pc.norm(A, 1))],
    *[pc.grad(f, A) for f in (pc.trace(B @ pc.sqrtm(S)), pc.trace(B @ pc.logm(S)), pc.lambda_max(S), pc.rank(A))],
    *[pc.grad(pc.trace(A**m), A), pc.grad(pc.inner(F[1], F[2]), F[i]), pc.grad(pc.trace(A @ B), A, symmetric=True)],
    *[pc.diff(f, A, B, order=2) for f in (pc.det(A), pc.logm(S), pc.adjugate(A), pc.log(pc.fro(A)))],
    *[pc.jacobian(A @ x, x), pc.jacobian(t * A, t), pc.hessian(t**3, t), pc.hessian(pc.logsumexp(x), x)],
    *[pc.diff(pc.sin(t), t), pc.trace(A @ B).subs({A: B + A}), pc.Expect(x.T @ B @ x, x, y, S)],
]

STATEMENTS = [
    *[f(matrix) for f in (pc.symmetric, pc.psd, pc.pd, pc.orthogonal, pc.invertible) for matrix in (A, S, Z)],
    *[pc.full_rank(C), A != B, t <= 1, t < t, t >= t, t > 5, m < n, small(A), pc.Steps(t, "<=", t + 1, "==", 2 * t)],
    *[pc.col(x) <= pc.col(A), pc.row(A) == pc.perp(pc.null(A)), pc.col(A) <= pc.col(x), pc.for_all(k, x[k] > 0)],
    *[(t > 9) & (t < 9), (t > 9) | (t < 9), pc.implies(t != t, 1 / (t - t) > 0), pc.iff(t > 9, pc.pd(S))],
]

_loss = pc.fro(A @ A - B) ** 2
QUANTIFIED = [
    *[f(_loss, A) for f in (pc.critical, pc.local_minimum, pc.global_minimum, pc.saddle)],
    *[pc.saddle(pc.fro(W.product(m, 1)) ** 2, W), pc.saddle(_loss, [A, B]), pc.local_minimum(_loss, A, witness=B)],
    *[pc.for_all(x, x.T @ S @ x >= 0), pc.exists(x, A @ x == y, witness=pc.inv(A) @ y), pc.exists(k, x[k] > 0)],
    pc.rip(F, 2, t),
]
