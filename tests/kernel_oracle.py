"""What the kernel's terms and formulas mean, in plain NumPy. It shares no code with the kernel or the evaluator."""

import os
from functools import reduce
from itertools import permutations
from zlib import crc32

import numpy as np
import scipy.linalg
import scipy.special

TINY, TOLERANCE = 1e-9, 1e-6


def cases(usual):
    """PROOFCHECK_CASES=100000 runs a property test at length."""
    return int(os.environ.get("PROOFCHECK_CASES", usual))


class Unclear(Exception):
    """Floats cannot tell."""


def snapped(a, scale=1.0):
    size = np.abs(a) / scale
    if ((size > 1e-12) & (size < 1e-5)).any():
        raise Unclear
    return np.where(size < TINY, 0.0, a)


def singular_values(a):
    values = np.linalg.svd(a, compute_uv=False) if a.size else np.zeros(0)
    return snapped(values, 1 + values.max(initial=0))


def rank(a):
    return int(np.count_nonzero(singular_values(a)))


def through_svd(a, function):
    if not a.size:
        return a
    left, _, right = np.linalg.svd(a, full_matrices=False)
    return (left * [function(value) if value else 0 for value in singular_values(a)]) @ right


def inv(a):
    return np.linalg.inv(a) if rank(a) == len(a) else 0 * a


def det(a):
    return np.linalg.det(a) if rank(a) == len(a) else 0.0


def log(a):
    return np.log(np.abs(np.where(snapped(a) == 0, 1, a)))


def spectral(a, function):
    values, vectors = np.linalg.eigh((a + a.T) / 2)
    return (vectors * function(snapped(values, 1 + np.abs(values).max(initial=0)))) @ vectors.T


def spectral_slope(a, z, function, slope):
    values, vectors = np.linalg.eigh((a + a.T) / 2)
    if (snapped(values) <= 0).any():
        return 0 * a
    table = [[slope(x) if abs(x - y) < 1e-7 else (function(x) - function(y)) / (x - y) for y in values] for x in values]
    return vectors @ (np.reshape(table, a.shape) * (vectors.T @ z @ vectors)) @ vectors.T


def adjugate(a, *directions):
    """Each cofactor is linear in each of its rows, so a derivative puts the directions in different rows."""
    result = np.zeros(a.shape)
    for i, j in np.ndindex(a.shape):
        minors = [np.delete(np.delete(x, i, 0), j, 1) for x in (a, *directions)]
        for rows in permutations(range(len(a) - 1), len(directions)):
            mixed = minors[0].copy()
            for row, direction in zip(rows, minors[1:], strict=True):
                mixed[row] = direction[row]
            result[j, i] += (-1) ** (i + j) * np.linalg.det(mixed)
    return result


def radius(a):
    # Repeated eigenvalues lose digits, so a radius near 1 is not trusted.
    value = np.abs(np.linalg.eigvals(a)).max(initial=0)
    if 1e-12 < abs(value - 1) < 1e-3:
        raise Unclear
    return round(value, 11)


def lyapunov(a, q):
    if radius(a) >= 1 or not a.size:
        return 0 * q
    return np.linalg.solve(np.eye(a.size) - np.kron(a, a), q.ravel()).reshape(q.shape)


def expm(a):
    return scipy.linalg.expm(a) if a.size else a


def whole(a):
    return round(a.item())


def digits(*parts):
    places = [whole(part) for part in parts]
    return reduce(lambda place, k: (place - 1) * places[k] + places[k + 1], range(2, len(places), 2), places[1])


def commutation(m, n):
    m, n = whole(m), whole(n)
    return np.eye(m * n)[[i + m * j for i in range(m) for j in range(n)]]


MEANINGS = {
    "add": lambda *parts: reduce(np.add, parts),
    "neg": np.negative,
    "mul": lambda t, a: t.item() * a,
    "div": lambda a, t: a * inv(t).item(),
    "matmul": np.matmul,
    "transpose": np.transpose,
    "trace": np.trace,
    "loop": lambda *parts: np.trace(reduce(np.matmul, parts)),
    "inner": lambda a, b: (a * b).sum(),
    "fro": lambda a: np.sqrt((a * a).sum()),
    "hadamard": np.multiply,
    "kron": np.kron,
    "eye": lambda n: np.eye(whole(n)),
    "zeros": lambda m, n: np.zeros((whole(m), whole(n))),
    "ones": lambda m, n: np.ones((whole(m), whole(n))),
    "unit": lambda n, i: np.eye(whole(n))[:, [whole(i) - 1]],
    "slot": lambda total, offset, size: np.eye(whole(total))[:, whole(offset) : whole(offset + size)],
    "digits": digits,
    "delta": lambda d: whole(d) == 0,
    "entry": lambda a, i, j: a[whole(i) - 1, whole(j) - 1],
    "rows": lambda a, first, last: a[whole(first) - 1 : whole(last)],
    "above": lambda *parts: np.vstack(parts),
    "beside": lambda *parts: np.hstack(parts),
    "vec": lambda a: a.T.reshape(a.size, 1),
    "unvec": lambda x, m, n: x.reshape(whole(n), whole(m)).T,
    "diag": lambda x: np.diag(x[:, 0]),
    "diagonal": lambda a: np.diag(a)[:, None],
    "commutation": commutation,
    "pi": lambda: np.pi,
    "sqrt": lambda a: np.sqrt(np.abs(snapped(a))),
    "reciprocal": lambda a: (snapped(a) != 0) / np.where(snapped(a) == 0, 1, a),
    "sign": lambda a: np.sign(snapped(a)),
    "log": log,
    "erfc": scipy.special.erfc,
    **{name: getattr(np, name) for name in ("exp", "sin", "cos", "tanh", "abs", "minimum", "maximum")},
    "inv": inv,
    "det": det,
    "rank": rank,
    "pinv": lambda a: through_svd(a, lambda value: 1 / value).T,
    "polar": lambda a: through_svd(a, lambda value: 1),
    "power": lambda a, k: np.linalg.matrix_power(a if whole(k) >= 0 else inv(a), abs(whole(k))),
    "adjugate": adjugate,
    "sigma": lambda a, i: singular_values(a)[whole(i) - 1],
    "eigenvalue": lambda a, i: np.linalg.eigvalsh((a + a.T) / 2)[-whole(i)],
    "eigenvectors": lambda a: np.linalg.eigh((a + a.T) / 2)[1][:, ::-1],
    "norm_nuclear": lambda a: singular_values(a).sum(),
    "spectral_radius": radius,
    "top_left": lambda a, k: MEANINGS["eigenvectors"](a @ a.T)[:, : whole(k)],
    "expm": expm,
    "expm_slope": lambda a, z: expm(np.block([[a, z], [0 * a, a]]))[: len(a), len(a) :],
    "sqrtm": lambda a: spectral(a, lambda values: np.sqrt(np.abs(values))),
    "logm": lambda a, *z: spectral_slope(a, *z, np.log, lambda x: 1 / x) if z else spectral(a, log),
    "real_power": lambda a, p, *z: (
        spectral_slope(a, *z, lambda x: x ** p.item(), lambda x: p.item() * x ** (p.item() - 1))
        if z
        else expm(p.item() * spectral(a, log))
    ),
    "lyapunov": lyapunov,
    "eigenvalues": lambda a: np.linalg.eigvalsh((a + a.T) / 2)[::-1, None],
    "singular_values": lambda a: singular_values(a)[:, None],
    "eigenbasis": lambda a, guide: np.linalg.eigh((a + a.T) / 2)[1][:, ::-1],
    "left_factor": lambda a, guide: np.linalg.svd(a, full_matrices=False)[0],
    "right_factor": lambda a, guide: np.linalg.svd(a, full_matrices=False)[2].T,
    "tril": np.tril,
    "cholesky": lambda a: np.linalg.cholesky(a) if (snapped(np.linalg.eigvalsh(a)) > 0).all() else 0 * a,
    "norm_p": lambda x, p: (np.abs(x) ** p.item()).sum() ** (1 / p.item()) if p.item() >= 1 else 0,
}


def form_on_sphere(binder):
    """The matrix A, if the body says that y' A y has some sign at each y of length 1."""
    y, body = binder.args
    if y.op != "var" or body.op != "implies" or body.args[0].op != "eq" or body.args[0].args[0].args != (y, y):
        return None
    form = body.args[1].args[-1]
    return form.args[1].args[0] if form.op == "inner" and form.args[1].args[1:] == (y,) else None


class World:
    """Values for symbols. A matrix without one gets small integers that depend on the seed and on its name."""

    def __init__(self, seed, values=()):
        self.seed, self.values, self.done = seed, dict(values), {}

    def with_value(self, symbol, value):
        return World(self.seed, self.values | {symbol: value})

    def rng(self, *names):
        return np.random.default_rng([self.seed, crc32(repr(names).encode())])

    def size(self, term):
        return whole(self(term))

    def each(self, binder):
        index, body = binder.args
        low, high = map(self.size, index.args)
        return [(self.with_value(index, value), body) for value in range(low, high + 1)]

    def __call__(self, term):
        if term not in self.done:
            value = np.atleast_2d(np.array(self.compute(term), dtype=float))
            if not np.isfinite(value).all() or np.abs(value).max(initial=0) > 1e6:
                raise Unclear
            self.done[term] = value
        return self.done[term]

    def width(self, widths, layer):
        return int(self.rng(widths.data, layer).integers(1, 4)) if widths.op == "widths" else self.size(widths)

    def member(self, collection, place):
        if collection.op == "family":
            shape = [self.size(side) for side in collection.args[1:]]
        else:
            shape = [self.width(collection.args[1], layer) for layer in (place, place - 1)]
        return self.rng(collection.data, place).integers(-2, 3, shape)

    def compute(self, term):
        op, args = term.op, term.args
        if term in self.values:
            return self.values[term]
        if op == "number":
            return float(term.data)
        if op == "dim":
            return self.rng(term.data).integers(1, 4)
        if op == "index":
            low, high = map(self.size, args)
            if high < low:
                raise Unclear
            return self.rng(term.data).integers(low, high + 1)
        if op in ("var", "probe"):
            return self.rng(term.data).integers(-2, 3, [self.size(side) for side in args])
        if op == "width":
            return self.width(args[0], self.size(args[1]))
        if op == "min_width":
            return min(self.width(args[0], layer) for layer in range(self.size(args[0].args[0]) + 1))
        if op == "member":
            return self.member(args[0], self.size(args[1]))
        if op == "chain_product":
            top, bottom = map(self.size, args[1:])
            layers = [self.member(args[0], layer) for layer in range(top, bottom - 1, -1)]
            return reduce(np.matmul, layers, np.eye(self.width(args[0].args[1], top)))
        if op == "cases":
            return self(args[1] if self.holds(args[0]) else args[2])
        if op in ("sum", "product", "max"):
            values = [world(body) for world, body in self.each(args[0])]
            if not values:
                model = self.shape_of_body(args[0])
                return np.eye(model[0]) if op == "product" else np.zeros(model)
            return reduce({"sum": np.add, "product": lambda low, high: high @ low, "max": np.maximum}[op], values)
        return MEANINGS[op](*map(self, args))

    def shape_of_body(self, binder):
        try:
            return self.with_value(binder.args[0], self.size(binder.args[0].args[0]))(binder.args[1]).shape
        except (IndexError, ValueError):
            raise Unclear from None

    def holds(self, formula):
        op, args = formula.op, formula.args
        if op == "and":
            return all(map(self.holds, args))
        if op == "implies":
            return not self.holds(args[0]) or self.holds(args[1])
        if op == "for_all":
            if (matrix := form_on_sphere(args[0])) is not None:
                # A form is least at an eigenvector, so these decide.
                vectors = np.linalg.eigh(self(matrix) + self(matrix).T)[1].T
                return all(self.with_value(args[0].args[0], v[:, None]).holds(args[0].args[1]) for v in vectors)
            if args[0].args[0].op != "index":
                raise Unclear
            return all(world.holds(body) for world, body in self.each(args[0]))
        values = [self(arg) for arg in args]
        scale = 1 + sum(np.abs(value).max(initial=0) for value in values)
        if op in ("psd", "pd"):
            (a,) = values
            least = sign_of(np.linalg.eigvalsh((a + a.T) / 2).min(initial=scale), scale)
            return not sign_of(np.abs(a - a.T).max(initial=0), scale) and least >= (op == "pd")
        assert values[0].shape == values[1].shape, formula
        difference = values[1] - values[0]
        if op == "eq":
            return not sign_of(np.abs(difference).max(initial=0), scale)
        return sign_of(difference.item(), scale) >= (op == "lt")


def sign_of(value, scale):
    if TINY * scale < abs(value) < 100 * TOLERANCE * scale:
        raise Unclear
    return 0 if abs(value) <= TINY * scale else np.sign(value)
