"""The table of axioms. `docs/axioms.md` is made from it, and the tests try each on random instances.

An axiom holds for all matrices of the shapes that its letters have, empty ones too, and all integers `i`, `j`, `k`
that leave its indices in range.
"""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction

from proofcheck.core.kernel.formulas import (
    all_of,
    eq,
    for_all,
    implies,
    invertible,
    le,
    lt,
    maker,
    nonzero,
    not_,
    pd,
    psd,
)
from proofcheck.core.kernel.theorems import Theorem, read_lemma
from proofcheck.core.sizes import is_size
from proofcheck.core.terms import ONE, ZERO, Term, bind, instantiate, names_in, node, require, unused

AXIOMS: dict[str, Theorem] = {}


def theorem(name: str) -> Theorem:
    """The axiom or the lemma of that name. A lemma counts only once `lemmas.confirm` has replayed its proof."""
    return AXIOMS[name] if name in AXIOMS else read_lemma(name)[0]


def _axiom(name: str, words: str, *formulas: Term) -> None:
    """The premises, and last the conclusion."""
    *premises, conclusion = formulas
    AXIOMS[name] = Theorem(words, implies(all_of(*premises), conclusion) if premises else conclusion)


def _schema(words: str, takes: str) -> Callable[[Callable[..., Term]], None]:
    """An axiom that a function states for arguments of these sorts. Its docstring is its row in the manual."""

    def state(function: Callable[..., Term]) -> None:
        AXIOMS[function.__name__.removeprefix("_")] = Theorem(words, function, takes=takes)

    return state


def _var(name: str, rows: Term = ONE, columns: Term = ONE) -> Term:
    return node("var", rows, columns, data=name)


m, n, p, q, i, j, k = (node("integer", data=name) for name in "mnpqijk")
A, B, C, Z = (_var(name, n, n) for name in "ABCZ")
D, M, N, U, V, W = _var("D", m, m), _var("M", m, n), _var("N", m, n), _var("U", n, m), _var("V", n, p), _var("W", p, q)
x, y, s, t = _var("x", n), _var("y", n), _var("s"), _var("t")

eye, zeros, inv, pinv, det, rank, trace = map(maker, ("eye", "zeros", "inv", "pinv", "det", "rank", "trace"))
sqrt, exp, log, abs_, sign, sin, cos = map(maker, ("sqrt", "exp", "log", "abs", "sign", "sin", "cos"))
sqrtm, logm, expm, power, real_power = map(maker, ("sqrtm", "logm", "expm", "power", "real_power"))
inner, fro, kron, hadamard, polar, adjugate = map(maker, ("inner", "fro", "kron", "hadamard", "polar", "adjugate"))
eigenvalue, sigma, nuclear, lyapunov = map(maker, ("eigenvalue", "sigma", "norm_nuclear", "lyapunov"))
expm_slope, beside, above, radius = map(maker, ("expm_slope", "beside", "above", "spectral_radius"))
Im, In, HALF = eye(m), eye(n), Fraction(1, 2)


def _symmetric(a: Term) -> Term:
    return eq(a, a.T)


def _triangle(diagonal: Term, corner: Term) -> Term:
    return above(beside(diagonal, corner), beside(zeros(n, n), diagonal))


def _both_ways(left: Term, right: Term) -> Term:
    return all_of(implies(left, right), implies(right, left))


# Order.
_axiom("not_le", "trichotomy", not_(le(s, t)), lt(t, s))
_axiom("antisymmetry", "two opposite inequalities", le(s, t), le(t, s), eq(s, t))
_axiom("pd_invertible", "semidefinite and invertible", psd(A), invertible(A), pd(A))
_axiom("pd_part", "a definite symmetric part", pd(A + A.T), invertible(A))

# Functions of scalars.
_axiom("abs", "the absolute value", all_of(eq(abs_(t) * abs_(t), t * t), le(t, abs_(t)), le(-t, abs_(t))))
_axiom("sign", "the sign", all_of(eq(sign(t) * t, abs_(t)), eq(sign(t) * abs_(t), t)))
_axiom("exp", "the exponential lies above its tangent", all_of(lt(0, exp(t)), le(1 + t, exp(t))))
_axiom("log_abs", "the logarithm", nonzero(t), eq(exp(log(t)), abs_(t)))
_axiom(
    "angle_sum",
    "the sum of two angles",
    all_of(eq(sin(s + t), sin(s) * cos(t) + cos(s) * sin(t)), eq(cos(s + t), cos(s) * cos(t) - sin(s) * sin(t))),
)
_axiom("pi", "bounds on pi", all_of(lt(Fraction(314, 100), node("pi")), lt(node("pi"), Fraction(315, 100))))

# Determinants.
_axiom("det_product", "the determinant of a product", eq(det(A @ B), det(A) * det(B)))
_axiom("det_sylvester", "Sylvester's determinant identity", eq(det(Im + M @ U), det(In + U @ M)))
_axiom("cofactors", "the entries of the adjugate", eq(y.T @ adjugate(A) @ x, det(A + x @ y.T) - det(A)))
_axiom(
    "adjugate_slope",
    "Cramer's rule, differentiated",
    eq(adjugate(A, Z) @ A + adjugate(A) @ Z, trace(adjugate(A) @ Z) * In),
)
_axiom(
    "adjugate_curvature",
    "Cramer's rule, differentiated twice",
    eq(adjugate(A, B, C) @ A + adjugate(A, B) @ C + adjugate(A, C) @ B, trace(adjugate(A, C) @ B) * In),
)

# Inverses and ranks.
_axiom("inverse_quotient", "the inverse by Cramer's rule", eq(inv(A), inv(det(A)) * adjugate(A)))
_axiom("power_negative", "a negative exponent", le(0, k), eq(power(A, -k), power(inv(A), k)))
_axiom(
    "penrose",
    "the Penrose equations",
    all_of(
        eq(M @ pinv(M) @ M, M), eq(pinv(M) @ M @ pinv(M), pinv(M)), _symmetric(M @ pinv(M)), _symmetric(pinv(M) @ M)
    ),
)
_axiom("rank_trace", "the rank is the trace of a projector", eq(rank(M), trace(pinv(M) @ M)))

# Functions of matrices.
_axiom("sqrtm", "the square root", psd(A), all_of(eq(sqrtm(A) @ sqrtm(A), A), psd(sqrtm(A))))
_axiom("expm_through", "the exponential passes through", eq(D @ M, M @ A), eq(expm(D) @ M, M @ expm(A)))
_axiom("expm_sum", "the exponential of a commuting sum", eq(A @ B, B @ A), eq(expm(A + B), expm(A) @ expm(B)))
_axiom("expm_det", "the determinant of an exponential", eq(det(expm(A)), exp(trace(A))))
_axiom("real_power", "a real power", pd(A), eq(real_power(A, t), expm(t * logm(A))))
_axiom("lyapunov", "Lyapunov's equation", lt(radius(A), 1), eq(lyapunov(A, B), B + A @ lyapunov(A, B) @ A.T))
_axiom("lyapunov_psd", "Lyapunov's theorem", psd(B), psd(lyapunov(A, B)))

# Their derivatives.
_axiom("expm_block", "the exponential, differentiated", eq(expm(_triangle(A, Z)), _triangle(expm(A), expm_slope(A, Z))))
_axiom("expm_along", "a derivative in a commuting direction", eq(A @ Z, Z @ A), eq(expm_slope(A, Z), expm(A) @ Z))
_axiom("expm_adjoint", "the derivative is self-adjoint", eq(trace(B @ expm_slope(A, Z)), trace(Z @ expm_slope(A, B))))
_axiom("logm_slope", "the chain rule", pd(A), eq(expm_slope(logm(A), logm(A, Z)), Z))
_axiom("real_power_slope", "the chain rule", pd(A), eq(real_power(A, t, Z), expm_slope(t * logm(A), t * logm(A, Z))))


def _index(low: Term, high: Term, *avoid: Term) -> Term:
    return node("index", low, high, data=next(unused("~", names_in(low, high, *avoid))))


# Spectra.
_axiom("logm_through", "the logarithm passes through", eq(D @ M, M @ A), pd(D), pd(A), eq(logm(D) @ M, M @ logm(A)))
_axiom("sqrtm_monotone", "the Loewner-Heinz inequality", psd(B), psd(A - B), psd(sqrtm(A) - sqrtm(B)))
_axiom("expm_tangent", "the exponential lies above its tangent", _symmetric(A), psd(expm(A) - In - A))
_axiom(
    "expm_symmetric", "the exponential of a symmetric matrix", _symmetric(A), all_of(pd(expm(A)), eq(logm(expm(A)), A))
)
_axiom("logm", "the logarithm", pd(A), all_of(eq(expm(logm(A)), A), eq(trace(logm(A)), log(det(A)))))
_axiom(
    "log_det_tangent",
    "log det lies below its tangents",
    pd(A),
    pd(B),
    le(log(det(A)) + n, log(det(B)) + trace(inv(B) @ A)),
)
_axiom("det_sum", "the determinant is superadditive", psd(A), psd(B), le(1, n), le(det(A) + det(B), det(A + B)))
_axiom("logm_monotone", "Loewner's theorem", pd(B), psd(A - B), psd(logm(A) - logm(B)))
_axiom("real_power_half", "the power one half", pd(A), eq(expm(HALF * logm(A)), sqrtm(A)))
_axiom(
    "rayleigh",
    "Rayleigh's bounds",
    _symmetric(A),
    all_of(psd(eigenvalue(A, 1) * In - A), psd(A - eigenvalue(A, n) * In)),
)
_axiom("eigenvalue_scalar", "the eigenvalues of a multiple of the identity", eq(eigenvalue(t * eye(k), i), t))
_axiom("eigenvalue_monotone", "Weyl's monotonicity", psd(B + t * In - A), le(eigenvalue(A, i), eigenvalue(B, i) + t))
_axiom("eigenvalue_scaled", "the eigenvalues of a multiple", le(0, t), eq(eigenvalue(t * A, i), t * eigenvalue(A, i)))
_axiom("eigenvalue_negated", "the eigenvalues of the negative", eq(eigenvalue(-A, i), -eigenvalue(A, n + 1 - i)))
_axiom(
    "eigenvalue_inverse",
    "the eigenvalues of an inverse",
    pd(A),
    eq(eigenvalue(inv(A), i) * eigenvalue(A, n + 1 - i), 1),
)
_axiom("eigenvalue_sign", "the eigenvalues of a definite matrix", pd(A), lt(0, eigenvalue(A, i)))
_axiom("eigenvalue_order", "eigenvalues fall", le(i, j), le(eigenvalue(A, j), eigenvalue(A, i)))
_axiom(
    "interlacing",
    "Cauchy's interlacing",
    eq(V.T @ V, eye(p)),
    all_of(le(eigenvalue(V.T @ A @ V, i), eigenvalue(A, i)), le(eigenvalue(A, i + n - p), eigenvalue(V.T @ A @ V, i))),
)
_axiom("weyl", "Weyl's inequality", le(eigenvalue(A + B, i + j - 1), eigenvalue(A, i) + eigenvalue(B, j)))
_axiom("sigma", "singular values", all_of(eq(eigenvalue(M.T @ M, i), sigma(M, i) * sigma(M, i)), le(0, sigma(M, i))))
_axiom("sigma_symmetric", "the norm bounds the symmetric part", psd(2 * sigma(A, 1) * In - A - A.T))
_axiom("sigma_least", "singular values of a product", le(sigma(M, n) * sigma(V, i), sigma(M @ V, i)))
_axiom("sigma_psd", "the singular values of a semidefinite matrix", psd(A), eq(sigma(A, i), eigenvalue(A, i)))
_axiom(
    "sigma_inverse", "the singular values of an inverse", invertible(A), eq(sigma(inv(A), i) * sigma(A, n + 1 - i), 1)
)
_axiom("sigma_rank", "the rank counts the singular values", _both_ways(lt(rank(M), i), eq(sigma(M, i), 0)))
_axiom("sigma_sum", "Weyl's inequality", le(sigma(M + N, i + j - 1), sigma(M, i) + sigma(N, j)))
_axiom("sigma_product", "singular values of a product", le(sigma(M @ V, i), sigma(M, 1) * sigma(V, i)))
_axiom(
    "polar",
    "the polar decomposition",
    all_of(
        eq(polar(M) @ sqrtm(M.T @ M), M),
        eq(polar(M).T @ M, sqrtm(M.T @ M)),
        eq(polar(M).T @ polar(M), pinv(M) @ M),
        eq(polar(M) @ polar(M).T @ polar(M), polar(M)),
        eq(nuclear(M), trace(sqrtm(M.T @ M))),
    ),
)
_axiom("nuclear_dual", "the nuclear norm is dual to the spectral", le(inner(M, N), nuclear(M) * sigma(N, 1)))
_axiom("nuclear_product", "the norm of a product", le(nuclear(M @ V), sigma(M, 1) * nuclear(V)))
_axiom("nuclear_factors", "the norm of a product", le(nuclear(M @ V), fro(M) * fro(V)))
_axiom("fro_product", "the norm of a product", le(fro(M @ V), sigma(M, 1) * fro(V)))
_axiom("norms_ordered", "the order of the norms", all_of(le(sigma(M, 1), fro(M)), le(fro(M), nuclear(M))))
_axiom("radius", "the spectral radius is at most the norm", all_of(le(0, radius(A)), le(radius(A), sigma(A, 1))))
_axiom("nuclear_sum", "the triangle inequality", le(nuclear(M + N), nuclear(M) + nuclear(N)))
_axiom(
    "top_left",
    "singular vectors are orthonormal",
    le(k, m),
    eq(node("top_left", M, k).T @ node("top_left", M, k), eye(k)),
)


@_schema("the sum of the eigenvalues", "matrix size")
def _spectrum(a: Term, size: Term) -> Term:
    """The eigenvalues of a symmetric A give `trace(A)`, `fro(A) ** 2` and `det(A)`: their sum, squares and product."""
    at = _index(ONE, size, a)
    total, squares = (node("sum", bind(at, power(eigenvalue(a, at), degree))) for degree in (1, 2))
    product = node("product", bind(at, eigenvalue(a, at)))
    return implies(
        _symmetric(a), all_of(eq(trace(a @ eye(size)), total), eq(inner(a, a), squares), eq(det(a), product))
    )


# Sums, products and integers.


@_schema("the logarithm of a product", "index:matrix")
def _log_of_product(binder: Term) -> Term:
    """Where `Product(f, i) != 0`, its logarithm is `Sum(log(f), i)`."""
    index, body = binder.args
    whole = node("product", binder)
    return implies(nonzero(whole), eq(log(whole), node("sum", bind(index, log(body)))))


@_schema("the last term of a sum or a product", "matrix")
def _last_term(whole: Term) -> Term:
    """A `Sum` or a `Product` over a range that is not empty is its last term joined with the rest."""
    require(whole.op in ("sum", "product"), "only a sum or a product has a last term")
    (binder,) = whole.args
    low, high = binder.args[0].args
    at = _index(low, high - 1, binder)
    last, rest = instantiate(binder, high), node(whole.op, bind(at, instantiate(binder, at)))
    return implies(le(low, high), eq(whole, last + rest if whole.op == "sum" else last @ rest))


@_schema("an empty product", "index:matrix size")
def _empty_product(binder: Term, size: Term) -> Term:
    """A `Product` over an empty range is the identity."""
    low, high = binder.args[0].args
    return implies(lt(high, low), eq(node("product", binder), eye(size)))


@_schema("the largest term", "index:matrix")
def _largest(binder: Term) -> Term:
    """No term is above `Max(f, i)`; if there is a term, one reaches it."""
    index, body = binder.args
    top = node("max", binder)
    at = _index(*index.args, binder)
    none_reaches = for_all(bind(at, lt(instantiate(binder, at), top)))
    return all_of(for_all(bind(at, le(instantiate(binder, at), top))), implies(le(*index.args), not_(none_reaches)))


@_schema("the least width", "widths")
def _min_width(widths: Term) -> Term:
    """No width of a chain is below `min_width`, and one equals it."""
    at, least = _index(ZERO, widths.args[0], widths), node("min_width", widths)
    width = node("width", widths, at)
    attained = not_(for_all(bind(at, not_(eq(width, least)))))
    return all_of(for_all(bind(at, le(least, width))), implies(le(0, widths.args[0]), attained))


@_schema("ranks are integers", "matrix matrix")
def _integers(low: Term, high: Term) -> Term:
    """`a < b` gives `a + 1 <= b`, where both are made of sizes and ranks."""

    def whole(term: Term) -> bool:
        return term.op == "rank" or is_size(term) or (term.op in ("add", "neg", "mul") and all(map(whole, term.args)))

    require(whole(low) and whole(high), "a number may be no integer")
    return implies(lt(low, high), le(low + 1, high))


@_schema("the basis vectors make up the identity", "size size")
def _identity_split(size: Term, first: Term) -> Term:
    """The projectors on the first k and on the other coordinates add up to the identity."""
    left, right = node("slot", size, 0 * first, first), node("slot", size, first, size - first)
    return eq(left @ left.T + right @ right.T, eye(size))
