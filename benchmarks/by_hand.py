"""Six checks as a researcher would script them, with `sympy.Matrix` and `expand`, or with mpmath at 50 digits."""

import random
from math import prod

import mpmath
import sympy

EPSILON = mpmath.mpf(10) ** -40


def explicit(name: str, rows: int, columns: int) -> sympy.Matrix:
    return sympy.Matrix(rows, columns, sympy.symbols(f"{name}_:{rows * columns}"))


def dot(a: sympy.Matrix, b: sympy.Matrix) -> sympy.Expr:
    return sum(x * y for x, y in zip(a, b, strict=True))


def is_zero(*expressions: sympy.Expr) -> bool:
    return all(sympy.expand(expression) == 0 for expression in expressions)


def layer_gradients(depth: int, n: int) -> bool:
    layers = [explicit(f"W{k}", n, n) for k in range(depth)]
    x, y = explicit("X", n, n), explicit("Y", n, n)

    def through(some: list[sympy.Matrix]) -> sympy.Matrix:
        return prod(reversed(some), start=sympy.eye(n))

    misfit = through(layers) * x - y
    loss = dot(misfit, misfit) / 2
    claimed = [through(layers[k + 1 :]).T * misfit * (through(layers[:k]) * x).T for k in range(depth)]
    pairs = zip(layers, claimed, strict=True)
    return all(is_zero(*(layer.applyfunc(loss.diff) - gradient)) for layer, gradient in pairs)


def sensing(n: int, r: int, m: int) -> tuple[sympy.Matrix, sympy.Matrix, object]:
    operator = [explicit(f"A{k}", n, n) for k in range(m)]
    return explicit("U", n, r), explicit("V", n, r), lambda p, q: sum(dot(a, p) * dot(a, q) for a in operator)


def expansion(n: int, r: int, m: int) -> bool:
    u, v, form = sensing(n, r, m)
    z, t = explicit("Z", n, r), sympy.Symbol("t")
    error, linear = v * v.T - u * u.T, v * z.T + z * v.T
    moved = (v + t * z) * (v + t * z).T - u * u.T
    powers = sympy.expand(form(moved, moved) / 2)
    quadratic = form(linear, linear) / 2 + form(z * z.T, error)
    return is_zero(powers.coeff(t, 1) - form(linear, error), powers.coeff(t, 2) - quadratic)


def main_lemma(n: int, r: int, m: int) -> bool:
    u, v, form = sensing(n, r, m)
    t, delta, error = sympy.Symbol("t"), v - u, v * v.T - u * u.T

    def curvature(path: sympy.Matrix) -> sympy.Expr:
        return sympy.diff(form(path, path) / 2, t, 2).subs(t, 0)

    gradient = v.applyfunc((form(error, error) / 2).diff)
    left = curvature((v + t * delta) * (v + t * delta).T - u * u.T)
    return is_zero(
        left - curvature(error + t * delta * delta.T) + 3 * curvature(error + t * error) - 4 * dot(gradient, delta)
    )


def normal(rows: int, columns: int) -> mpmath.matrix:
    return mpmath.matrix([[random.gauss() for _ in range(columns)] for _ in range(rows)])


def spectrum(a: mpmath.matrix) -> list[mpmath.mpf]:
    return sorted(mpmath.svd_r(a, compute_uv=False))


def product_bound(count: int, n: int) -> bool:
    pairs = ((normal(n, n), normal(n, n)) for _ in range(count))
    return all(mpmath.norm(a * b) ** 2 + EPSILON >= (spectrum(a)[0] * mpmath.norm(b)) ** 2 for a, b in pairs)


def sylvester(count: int, n: int) -> bool:
    def rank(a: mpmath.matrix) -> int:
        values = spectrum(a)
        return sum(value > EPSILON * values[-1] for value in values)

    def of_random_rank() -> mpmath.matrix:
        inner = random.randint(1, n)
        return normal(n, inner) * normal(inner, n)

    pairs = ((of_random_rank(), of_random_rank()) for _ in range(count))
    return all(rank(a * b) + n >= rank(a) + rank(b) for a, b in pairs)


def procrustes(count: int, n: int, r: int) -> bool:
    def holds(u: mpmath.matrix, v: mpmath.matrix) -> bool:
        factors = mpmath.svd_r(u.T * v)
        delta = v - u * factors[0] * factors[2]
        return mpmath.norm(delta * delta.T) ** 2 <= 2 * mpmath.norm(v * v.T - u * u.T) ** 2 + EPSILON

    return all(holds(normal(n, r), normal(n, r)) for _ in range(count))
