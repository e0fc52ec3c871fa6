"""Distributions on finitely many points, written as vectors, and the normal density and distribution function."""

from proofcheck.core.meaning.algebra import det, inv
from proofcheck.core.meaning.arithmetic import inner, ones_like, pi
from proofcheck.core.meaning.entrywise import erfc, exp, is_column, log, sqrt
from proofcheck.core.meaning.logic import and_, entries_positive, eq, gt, is_positive, statement, symmetric
from proofcheck.core.signature import Op, alike, is_scalar, rows, scalar, shape
from proofcheck.core.terms import Term


def _distribution(p: Term) -> Term:
    return and_(gt(p, 0) if is_scalar(p) else entries_positive(p), eq(inner(ones_like(p), p), 1))


def _normal_density(x: Term, mean: Term, cov: Term) -> Term:
    """As one exponential, so that logarithms and products of densities are sums."""
    return exp(-((x - mean).T @ inv(cov) @ (x - mean) + rows(x) * log(2 * pi()) + log(det(cov))) / 2)


distribution = statement("distribution", fits=is_column, define=_distribution)
entropy = Op(
    "entropy", shape=scalar, fits=is_column, domain=lambda p: [distribution(p)], define=lambda p: -inner(p, log(p))
)
kl = Op(
    "kl",
    "matrix matrix",
    shape=scalar,
    fits=lambda p, q: is_column(p) + alike(p, q),
    domain=lambda p, q: [distribution(p), distribution(q)],
    define=lambda p, q: inner(p, log(p) - log(q)),
)
erf = Op("erf", define=lambda a: ones_like(a) - erfc(a))
normal_cdf = Op("normal_cdf", define=lambda a: erfc(-a / sqrt(2)) / 2)
normal_density = Op(
    "normal_density",
    "matrix matrix matrix",
    shape=scalar,
    fits=lambda x, mean, cov: [*is_column(x), *alike(x, mean), *[(side, rows(x)) for side in shape(cov)]],
    requires=lambda x, mean, cov: [] if is_scalar(cov) else [symmetric(cov)],
    domain=lambda x, mean, cov: [is_positive(cov)],
    define=_normal_density,
)
