"""The letters and operations in which lemmas are stated. A lemma takes its arguments in the order of their names."""

from __future__ import annotations

from collections.abc import Callable

from proofcheck.core.kernel.formulas import all_of, eq, for_all, implies, maker
from proofcheck.core.terms import ONE, Term, bind, node


def matrix(name: str, rows: Term = ONE, columns: Term = ONE) -> Term:
    return node("var", rows, columns, data=name)


m, n, p, q, i, j, k = (node("integer", data=name) for name in "mnpqijk")
A, B, C, Z = (matrix(name, n, n) for name in "ABCZ")
D, M, N, U = matrix("D", m, m), matrix("M", m, n), matrix("N", m, n), matrix("U", n, m)
V, W, X = matrix("V", n, p), matrix("W", p, q), matrix("X", m, q)
P = matrix("P", m, p)
x, y = matrix("x", n), matrix("y", n)
s, t = matrix("s"), matrix("t")

eye, zeros, unit, slot, beside, above, diag = map(maker, ("eye", "zeros", "unit", "slot", "beside", "above", "diag"))
inv, pinv, det, rank, trace, adjugate = map(maker, ("inv", "pinv", "det", "rank", "trace", "adjugate"))
sqrt, exp, log, abs_, sin, cos = map(maker, ("sqrt", "exp", "log", "abs", "sin", "cos"))
sqrtm, logm, expm, power, real_power = map(maker, ("sqrtm", "logm", "expm", "power", "real_power"))
inner, fro, kron, hadamard, vec, polar = map(maker, ("inner", "fro", "kron", "hadamard", "vec", "polar"))
eigenvalue, eigenvectors, sigma, nuclear = map(maker, ("eigenvalue", "eigenvectors", "sigma", "norm_nuclear"))
expm_slope, lyapunov, radius, unvec = map(maker, ("expm_slope", "lyapunov", "spectral_radius", "unvec"))
top_left, sign, tril, cholesky = map(maker, ("top_left", "sign", "tril", "cholesky"))
minimum, maximum = map(maker, ("minimum", "maximum"))
Im, In = eye(m), eye(n)


def symmetric(a: Term) -> Term:
    return eq(a, a.T)


def both_ways(left: Term, right: Term) -> Term:
    return all_of(implies(left, right), implies(right, left))


def block(top_left: Term, top_right: Term, bottom_left: Term, bottom_right: Term) -> Term:
    return above(beside(top_left, top_right), beside(bottom_left, bottom_right))


def index(name: str, high: Term, low: Term = ONE) -> Term:
    """A proof may use it like any symbol, and must bind it in the end: by `over`, or by `generalised`."""
    return node("index", low, high, data=name)


def over(place: Term, summand: Term) -> Term:
    """The sum over an index, of terms or of witnesses."""
    return node("sum", bind(place, summand))


def entry(a: Term, row: Term, column: Term = ONE) -> Term:
    return node("entry", a, row, column)


def total(last: Term, summand: Callable[[Term], Term], first: Term = ONE, name: str = "r") -> Term:
    """The sum over a range. One that stands inside another binder needs a name of its own."""
    place = index(name, last, first)
    return over(place, summand(place))


def product(last: Term, factor: Callable[[Term], Term], name: str = "r") -> Term:
    place = index(name, last)
    return node("product", bind(place, factor(place)))


def each(last: Term, formula: Callable[[Term], Term], first: Term = ONE, name: str = "r") -> Term:
    """That the formula holds at each index of a range."""
    place = index(name, last, first)
    return for_all(bind(place, formula(place)))


def vector(size: Term, value: Callable[[Term], Term]) -> Term:
    """The vector with these entries."""
    return total(size, lambda place: value(place) * unit(size, place), name="entry")
