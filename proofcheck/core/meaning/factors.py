"""The factors of a matrix, its triangles, and the p-norm of a vector."""

from proofcheck.core.meaning.algebra import inv, least_side, rank
from proofcheck.core.meaning.arithmetic import at, basis, hadamard, inner, ones_like, summed_over
from proofcheck.core.meaning.bases import free_choice
from proofcheck.core.meaning.entrywise import abs_, exp, is_column, log, sign
from proofcheck.core.meaning.logic import eq, ge, pd, symmetric
from proofcheck.core.meaning.spectra import eigenvalues, singular_values, symmetric_change
from proofcheck.core.meaning.structure import diag, diagonal
from proofcheck.core.signature import Op, alike, columns, like_first, rough_kink, rows, scalar, scalars, shape, square
from proofcheck.core.terms import Term, node

# A factor that is not unique is a function of the matrix and of a guide, and each valid factor is its value at some
# guide. A claim gets a free symbol for the guide of each expression, so it must hold for every choice.


def _guide_shape(a: Term) -> tuple[Term, Term]:
    """For both factors of an SVD, the left one above."""
    return rows(a) + columns(a), least_side(a)


def _singular_vectors(name: str, place: int, side: int) -> Op:
    return Op(
        name,
        "matrix matrix",
        f"svd(<0>)[{place}]",
        internal=True,
        shape=lambda a, guide: (shape(a)[side], least_side(a)),
        fits=lambda a, guide: list(zip(_guide_shape(a), shape(guide), strict=True)),
    )


eigenbasis = Op(
    "eigenbasis",
    "matrix matrix",
    "eigh(<0>)[0]",
    internal=True,
    shape=like_first,
    fits=lambda s, guide: square(s) + alike(s, guide),
    requires=lambda s, guide: [symmetric(s)],
)
left_factor, right_factor = _singular_vectors("left_factor", 0, 0), _singular_vectors("right_factor", 2, 1)

eigh_vectors = Op(
    "eigh_vectors",
    text=eigenbasis.text,
    fits=square,
    define=lambda s: eigenbasis(s, free_choice(s, *shape(s))),
    lowered=True,
)
eigh_values = Op(
    "eigh_values", text="eigh(<0>)[1]", fits=square, requires=lambda s: [symmetric(s)], define=lambda s: eigenvalues(s)
)
svd_left = Op(
    "svd_left", text=left_factor.text, define=lambda a: left_factor(a, free_choice(a, *_guide_shape(a))), lowered=True
)
svd_values = Op("svd_values", text="svd(<0>)[1]", define=lambda a: singular_values(a))
svd_right = Op(
    "svd_right",
    text=right_factor.text,
    define=lambda a: right_factor(a, free_choice(a, *_guide_shape(a))),
    lowered=True,
)


# Triangles.


def _tril_in_entries(a: Term) -> Term:
    """The weight is 1 on and below the diagonal. In this form, those of the two triangles add up by themselves."""

    def summand(i: Term, j: Term) -> Term:
        return ((1 + sign(i - j) + node("delta", i - j)) / 2 * at(a, i, j)) * (basis(i) @ basis(j).T)

    return summed_over(shape(a), summand, a)


def _cholesky_change(change: Term, s: Term) -> Term:
    factor = cholesky(s)
    relative = inv(factor) @ symmetric_change(change) @ inv(factor).T
    return factor @ (tril(relative) - diag(diagonal(relative)) / 2)


tril = Op(
    "tril", shape=like_first, in_entries=_tril_in_entries, linear=(0,), adjoint={0: lambda gradient, a: tril(gradient)}
)
triu = Op("triu", define=lambda a: tril(a.T).T)
cholesky = Op(
    "cholesky",
    shape=like_first,
    fits=square,
    requires=lambda s: [symmetric(s)],
    domain=lambda s: [pd(s)],
    derivative={0: _cholesky_change},
)
qr_triangle = Op(
    "qr_triangle", text="qr(<0>)[1]", domain=lambda a: [eq(rank(a), columns(a))], define=lambda a: cholesky(a.T @ a).T
)
qr_basis = Op("qr_basis", text="qr(<0>)[0]", define=lambda a: a @ inv(qr_triangle(a)))


# The p-norm.


def powers_of_moduli(x: Term, p: Term) -> Term:
    """Entry by entry, for p > 0. It is right at 0 too, where the kernel's logarithm is 0 and a claim's has no value."""
    return hadamard(abs_(sign(x)), exp(p * log(abs_(x))))


def _slopes(x: Term, p: Term) -> Term:
    """The gradient, where no entry is 0."""
    return hadamard(sign(x), exp((p - 1) * log(abs_(x) / norm_p(x, p))))


def _exponent_change(change: Term, x: Term, p: Term) -> Term:
    shares = abs_(x) / norm_p(x, p)
    return (change * norm_p(x, p) / p) * inner(exp(p * log(shares)), log(shares))


norm_p = Op(
    "norm_p",
    "matrix matrix",
    "norm(<0>, <1>)",
    shape=scalar,
    fits=lambda x, p: is_column(x) + scalars(p),
    domain=lambda x, p: [ge(p, 1)],
    derivative={0: lambda change, x, p: inner(_slopes(x, p), change), 1: _exponent_change},
    kink=rough_kink,
)


def sum_of_powers(x: Term, p: Term) -> Term:
    return inner(ones_like(x), powers_of_moduli(x, p))
