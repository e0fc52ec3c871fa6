"""The table of axioms. `docs/axioms.md` is made from it, and the tests try each on random instances.

An axiom holds for all matrices of the shapes that its letters have, empty ones too, and all integers `i`, `j`, `k`
that leave its indices in range.
"""

from collections.abc import Callable
from fractions import Fraction
from importlib import import_module

from proofcheck.core.kernel.formulas import all_of, eq, for_all, implies, invertible, le, lt, maker, nonzero, not_, pd
from proofcheck.core.kernel.formulas import psd
from proofcheck.core.kernel.theorems import Theorem, read_lemma
from proofcheck.core.sizes import is_size
from proofcheck.core.terms import ONE, ZERO, Term, bind, instantiate, names_in, node, require, unused

AXIOMS: dict[str, Theorem] = {}
LATER_AXIOMS = {
    "function_axioms": "definition slope jacobian_slope integral subgradient projection prox",
    "factor_axioms": "eigh svd cholesky norm_p",
    "chance_axioms": "linearity averaging domination known tower tonelli factoring irrelevant identical indicator",
    "law_axioms": "moments signs",
}
"""The modules that join the table when one of their axioms is first cited."""
_MODULE_OF = {name: module for module, names in LATER_AXIOMS.items() for name in names.split()}


def theorem(name: str) -> Theorem:
    """The axiom or the lemma of that name. A lemma counts only once `lemmas.confirm` has replayed its proof."""
    if name in _MODULE_OF:
        import_module(f"proofcheck.core.kernel.{_MODULE_OF[name]}")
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


m, n, i, j, k = (node("integer", data=name) for name in "mnijk")
A, B, C, Z = (_var(name, n, n) for name in "ABCZ")
D, M, U = _var("D", m, m), _var("M", m, n), _var("U", n, m)
x, y, s, t = _var("x", n), _var("y", n), _var("s"), _var("t")

eye, zeros, inv, pinv, det, rank, trace = map(maker, ("eye", "zeros", "inv", "pinv", "det", "rank", "trace"))
exp, log, abs_, sign, sin, cos = map(maker, ("exp", "log", "abs", "sign", "sin", "cos"))
sqrtm, logm, expm, power, real_power = map(maker, ("sqrtm", "logm", "expm", "power", "real_power"))
unit, polar, adjugate, eigenvectors, top_left = map(maker, ("unit", "polar", "adjugate", "eigenvectors", "top_left"))
eigenvalue, sigma, nuclear, lyapunov = map(maker, ("eigenvalue", "sigma", "norm_nuclear", "lyapunov"))
expm_slope, beside, above, radius = map(maker, ("expm_slope", "beside", "above", "spectral_radius"))
slot = maker("slot")
Im, In, HALF = eye(m), eye(n), Fraction(1, 2)


def _symmetric(a: Term) -> Term:
    return eq(a, a.T)


def _triangle(diagonal: Term, corner: Term) -> Term:
    return above(beside(diagonal, corner), beside(zeros(n, n), diagonal))


def _index(low: Term, high: Term, *avoid: Term) -> Term:
    return node("index", low, high, data=next(unused("~", names_in(low, high, *avoid))))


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

# Spectra. The eigenvalues and the eigenvectors of a matrix are those of its symmetric part.
_Q, _place = eigenvectors(A), _index(ONE, n)
_DIAGONAL = node("sum", bind(_place, eigenvalue(A, _place) * (unit(n, _place) @ unit(n, _place).T)))
_axiom(
    "spectral",
    "the spectral theorem",
    all_of(eq(_Q.T @ _Q, In), eq(_Q @ _Q.T, In), eq(HALF * (A + A.T), _Q @ _DIAGONAL @ _Q.T)),
)
_axiom("eigenvalue_order", "eigenvalues fall", le(i, j), le(eigenvalue(A, j), eigenvalue(A, i)))
_axiom("sigma", "singular values", all_of(eq(eigenvalue(M.T @ M, i), sigma(M, i) * sigma(M, i)), le(0, sigma(M, i))))
_axiom("top_directions", "singular vectors", le(k, m), eq(top_left(M, k), eigenvectors(M @ M.T) @ slot(m, 0, k)))
_axiom("polar_factor", "the polar factor", eq(polar(M), M @ pinv(sqrtm(M.T @ M))))
_axiom("nuclear_trace", "the nuclear norm", eq(nuclear(M), trace(sqrtm(M.T @ M))))
_axiom("radius", "the spectral radius is at most the norm", all_of(le(0, radius(A)), le(radius(A), sigma(A, 1))))
_axiom("expm_logm", "the logarithm", pd(A), eq(expm(logm(A)), A))
_axiom("logm_monotone", "Loewner's theorem", pd(B), psd(A - B), psd(logm(A) - logm(B)))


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
