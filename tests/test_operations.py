"""Each operation against NumPy and SciPy, and each derivative rule against a difference quotient.

A claim about constants has one instance, which FLINT and mpmath both decide, so a pass tries both.
"""

from fractions import Fraction

import numpy as np
import pytest
import scipy.linalg
import scipy.special
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

import proofcheck as pc
from proofcheck import check, constant, diff, fro

seeded = settings(max_examples=8, derandomize=True, deadline=None, database=None)
sides = st.integers(1, 4)


def matrices(shapes):
    """Small entries make singular matrices and tied spectra common."""
    return arrays(int, shapes, elements=st.integers(-2, 2), fill=st.nothing())


any_shape, square = matrices(st.tuples(sides, sides)), matrices(sides.map(lambda n: (n, n)))


def gram(a, ridge=0):
    return a @ a.T + ridge * np.eye(len(a), dtype=int)


def spectral(function, s):
    values, vectors = np.linalg.eigh(s)
    return vectors * function(np.where(values > 1e-9, values, 0)) @ vectors.T


def cofactors(a):
    minors = [[np.delete(np.delete(a, i, 0), j, 1) for i in range(len(a))] for j in range(len(a))]
    return np.linalg.det(np.array(minors)) * (-1) ** np.indices(a.shape).sum(axis=0)


def is_invertible(a):
    return np.linalg.matrix_rank(a) == min(a.shape)


ORACLES = {
    "pinv": (any_shape, pc.pinv, np.linalg.pinv),
    "rank": (any_shape, pc.rank, np.linalg.matrix_rank),
    "vec": (any_shape, pc.vec, lambda a: a.reshape(-1, 1, order="F")),
    "commutation": (any_shape, lambda a: pc.commutation(*a.shape) @ pc.vec(a), lambda a: a.reshape(-1, 1)),
    "unvec": (any_shape, lambda a: pc.unvec(pc.vec(a), *a.shape[::-1]), lambda a: a.reshape(a.shape[::-1], order="F")),
    "kron": (any_shape, lambda a: pc.kron(a, a.T), lambda a: np.kron(a, a.T)),
    "rows": (any_shape, lambda a: pc.columns(pc.rows(a, 1, 1), 1, a.shape[1]), lambda a: a[:1]),
    "fro": (any_shape, fro, np.linalg.norm),
    "one": (any_shape, lambda a: pc.norm(a, 1), lambda a: np.linalg.norm(a, 1)),
    "two": (any_shape, lambda a: pc.norm(a, 2), lambda a: np.linalg.norm(a, 2)),
    "inf": (any_shape, lambda a: pc.norm(a, "inf"), lambda a: np.linalg.norm(a, np.inf)),
    "nuc": (any_shape, lambda a: pc.norm(a, "nuc"), lambda a: np.linalg.norm(a, "nuc")),
    "sigma_min": (any_shape, pc.sigma_min, lambda a: np.linalg.svd(a, compute_uv=False)[-1]),
    "polar": (any_shape.filter(is_invertible), pc.polar, lambda a: scipy.linalg.polar(a)[0]),
    "sigmoid": (any_shape, pc.sigmoid, scipy.special.expit),
    "trigonometry": (any_shape, lambda a: pc.tanh(pc.sin(a) + pc.cos(a)), lambda a: np.tanh(np.sin(a) + np.cos(a))),
    "normal_cdf": (any_shape, lambda a: pc.normal_cdf(pc.erf(a)), lambda a: scipy.special.ndtr(scipy.special.erf(a))),
    "kinks": (any_shape, lambda a: pc.relu(a) + pc.sign(a) + abs(a), lambda a: a * (a > 0) + np.sign(a) + abs(a)),
    "softmax": (any_shape, lambda a: pc.softmax(pc.vec(a)).T, lambda a: scipy.special.softmax(a.T.ravel())),
    "logsumexp": (any_shape, lambda a: pc.logsumexp(pc.vec(a)), scipy.special.logsumexp),
    "det": (square, pc.det, np.linalg.det),
    "adjugate": (square, pc.adjugate, cofactors),
    "inv": (square.filter(is_invertible), lambda a: a**-3, lambda a: np.linalg.matrix_power(a, -3)),
    "expm": (square, pc.expm, scipy.linalg.expm),
    "radius": (square.map(gram), pc.spectral_radius, lambda s: np.linalg.eigvalsh(s)[-1]),
    "lambda_min": (square.map(lambda a: a + a.T), pc.lambda_min, lambda s: np.linalg.eigvalsh(s)[0]),
    "of_balls": (
        square.map(lambda a: a + a.T),
        lambda s: pc.lambda_max(pc.sin(s)),
        lambda s: np.linalg.eigvalsh(np.sin(s))[-1],
    ),
    "sqrtm": (any_shape.map(gram), pc.sqrtm, lambda s: spectral(np.sqrt, s)),
    "logm": (any_shape.map(lambda a: gram(a, 1)), pc.logm, lambda s: spectral(np.log, s)),
    "real_power": (any_shape.map(lambda a: gram(a, 1)), lambda s: s**-0.3, lambda s: spectral(lambda v: v**-0.3, s)),
    "triangles": (any_shape, lambda a: pc.tril(a) + 2 * pc.triu(a), lambda a: np.tril(a) + 2 * np.triu(a)),
    "p_norm": (any_shape, lambda a: pc.norm(pc.vec(a), 2.5), lambda a: np.linalg.norm(a.ravel(), 2.5)),
    "cholesky": (any_shape.map(lambda a: gram(a, 1)), pc.cholesky, np.linalg.cholesky),
    "qr": (square.filter(is_invertible), lambda a: abs(pc.qr(a)[0]), lambda a: abs(np.linalg.qr(a).Q)),
    "lyapunov": (square, lambda a: pc.lyapunov(a / 9, a), lambda a: scipy.linalg.solve_discrete_lyapunov(a / 9, a)),
}


def assert_small(difference, bound):
    result = check(fro(difference) ** 2 <= bound**2, engines="test", hints=False)
    assert (result.verdict, result.instances["mpmath"]) == ("tested", 1), result


@pytest.mark.parametrize("name", ORACLES)
@seeded
@given(data=st.data())
def test_values_agree_with_the_oracle(name, data):
    strategy, ours, oracle = ORACLES[name]
    a = data.draw(strategy)
    expected = [[Fraction(float(entry)) for entry in row] for row in np.atleast_2d(oracle(a))]
    assert_small(ours(constant(a)) - constant(expected), Fraction(1, 10**8))


X = pc.Matrix("X", 3, 2)
S, i = X.T @ X + pc.eye(2), pc.Index("i", 1, 3)
N = X @ constant([[1, 2, 0], [0, 1, -1]]) + pc.diag(pc.columns(X, 1, 1))
x = pc.vec(X)

FUNCTIONS = {
    "products": pc.kron(X, X.T) @ pc.hadamard(x, x) / (1 + X[2, 1] ** 2),
    "blocks": pc.block([[X, N], [S, X.T]]) @ pc.block([[pc.diagonal(S)], [pc.diagonal(N)]]),
    "inverse": pc.inv(S) + S**-3 + pc.pinv(X) @ X @ S + pc.pinv(X.T).T @ N @ X,
    "determinant": pc.det(N) * pc.adjugate(N) + N**9 / 10**6,
    "entrywise": pc.tanh(X) + pc.sigmoid(X) + pc.log(pc.exp(pc.sin(X)) + pc.sqrt(pc.exp(pc.cos(X)))),
    "kinks": pc.hadamard(abs(X), pc.relu(X) + pc.sign(X) + pc.minimum(X, 0.51)),
    "norms": fro(X) ** 3 + fro(N) + pc.norm(X, 2) + pc.norm(X, "nuc") + pc.norm(x, 1) + pc.norm(X, "inf"),
    "spectra": pc.lambda_min(S) * pc.polar(X) + pc.sigma(X, 2) * pc.polar(X.T).T,
    "radius": pc.spectral_radius(X.T @ N @ X),
    "matrix_functions": pc.sqrtm(S) + pc.logm(S) @ S ** pc.sin(X[1, 1]) + pc.expm(pc.rows(X, 1, 2)),
    "lyapunov": pc.lyapunov(pc.rows(X, 2, 3) / 9, S),
    "softmax": pc.logsumexp(x) * pc.softmax(x),
    "indexed": pc.Product(N + X[i, 1] * N.T, i) * (pc.Max(X[i, 1], i) + pc.Min(X[i, 2], i) + pc.Mean(X[i, 1] ** i, i)),
    "hessian": pc.hessian(pc.det(S), X),
}


@pytest.mark.parametrize("name", FUNCTIONS)
@settings(seeded, max_examples=2)
@given(seed=st.integers(0, 99))
def test_derivatives_agree_with_difference_quotients(name, seed):
    rng, f, h = np.random.default_rng(seed), FUNCTIONS[name], Fraction(1, 10**12)
    entries = rng.permutation([3, 7, 12, 20, 31, 45]).reshape(3, 2) * rng.choice([-1, 1], (3, 2))
    point, along = constant(entries) / 16, constant(rng.integers(-3, 4, (3, 2)))
    assume(np.linalg.matrix_rank(entries) == 2)
    here, up, down = (f.subs({X: point + step * along}) for step in (0, h, -h))
    weights = constant(rng.integers(-3, 4, f.shape))
    first, second = (up - down) / (2 * h), (up - 2 * here + down) / h**2
    bound = Fraction(1, 10**10)
    assert_small(diff(f, X, along).subs({X: point}) - first, bound)
    assert_small(diff(f, X, along, order=2).subs({X: point}) - second, bound)
    assert_small(pc.jacobian(f, X).subs({X: point}) @ pc.vec(along) - pc.vec(first), bound)
    assert_small(pc.inner(pc.grad(pc.inner(weights, f), X).subs({X: point}), along) - pc.inner(weights, first), bound)


def test_a_singular_matrix_has_a_second_derivative_of_its_determinant():
    A = pc.Matrix("A", 3, 3)
    assert check(diff(pc.det(A), A, pc.eye(3), order=2) == 2 * pc.trace(A), [pc.rank(A) <= 1], engines="test").passed
