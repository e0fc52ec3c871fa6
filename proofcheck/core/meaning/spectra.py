"""Eigenvalues, singular values and singular vectors."""

from collections.abc import Callable

from proofcheck.core.meaning.algebra import adjugate, full_rank, inv, least_side
from proofcheck.core.meaning.arithmetic import basis, eye, inner, summed_over, trace
from proofcheck.core.meaning.entrywise import sqrt
from proofcheck.core.meaning.logic import cases, ge, gt, guard, symmetric
from proofcheck.core.meaning.structure import above, commutation, entry, kron
from proofcheck.core.signature import Op, between, columns, like_first, rough_kink, rows, scalar, shape, square
from proofcheck.core.terms import ONE, ZERO, Term, node


def _root_change(change: Term, a: Term, root: Term) -> Term:
    """The change of an eigenvalue. The trace in the divisor vanishes exactly where it is repeated."""
    cofactors = adjugate(root * eye(rows(a)) - a)
    return inner(cofactors.T, change) / trace(cofactors)


def _radius_change(change: Term, a: Term) -> Term:
    """The squared radius is an eigenvalue of S -> A S A' on symmetric S, simple where the radius is smooth."""
    size, radius = rows(a), spectral_radius(a)
    on_symmetric = (eye(size * size) + commutation(size, size)) / 2
    moved = (kron(change, a) + kron(a, change)) @ on_symmetric
    return _root_change(moved, kron(a, a) @ on_symmetric, radius * radius) / (2 * radius)


def _polar(a: Term) -> Term:
    tall, wide = a @ inv(node("sqrtm", a.T @ a)), inv(node("sqrtm", a @ a.T)) @ a
    return tall if rows(a) is columns(a) else cases(ge(*shape(a)), tall, wide)


def _gap(a: Term, count: Term) -> list[Term]:
    """That singular value number `count` exceeds the next. Beyond the last come zeros."""
    squares = above(eigenvalues(a @ a.T), ZERO)
    return [gt(entry(squares, count, 1), entry(squares, count + 1, 1))]


def _column_of(name: str, entry_name: str, length: Callable[[Term], Term]) -> Op:
    def in_entries(a: Term) -> Term:
        return summed_over((length(a),), lambda i: node(entry_name, a, i) * basis(i), a)

    return Op(name, internal=True, shape=lambda a: (length(a), ONE), in_entries=in_entries)


eigenvalues = _column_of("eigenvalues", "eigenvalue", rows)
eigenvectors = Op("eigenvectors", internal=True, shape=like_first, fits=square)
"""Some orthonormal eigenvectors of the symmetric part, in the order of the eigenvalues. Only proofs have it."""
singular_values = _column_of("singular_values", "sigma", least_side)
symmetric_change = guard(
    "symmetric_change", requires=lambda change: [symmetric(change)], adjoint={0: lambda gradient, change: gradient}
)
"""The change of a matrix that must stay symmetric."""
eigenvalue = Op(
    "eigenvalue",
    "matrix size",
    shape=scalar,
    fits=square,
    requires=lambda s, i: [*between(1, i, rows(s)), symmetric(s)],
    derivative={0: lambda change, s, i: _root_change(symmetric_change(change), s, eigenvalue(s, i))},
    kink=rough_kink,
)
sigma = Op(
    "sigma",
    "matrix size",
    shape=scalar,
    requires=lambda a, i: between(1, i, least_side(a)),
    define=lambda a, i: sqrt(eigenvalue(a.T @ a, i)),
    primitive=True,
)
lambda_max = Op("lambda_max", define=lambda s: eigenvalue(s, 1))
lambda_min = Op("lambda_min", define=lambda s: eigenvalue(s, rows(s)))
sigma_max = Op("sigma_max", define=lambda a: sigma(a, 1))
sigma_min = Op("sigma_min", define=lambda a: sigma(a, least_side(a)))
spectral_radius = Op("spectral_radius", shape=scalar, fits=square, derivative={0: _radius_change}, kink=rough_kink)
polar = Op("polar", shape=like_first, domain=lambda a: [full_rank(a)], define=_polar, primitive=True)

top_left = Op(
    "top_left",
    "matrix size",
    internal=True,
    shape=lambda a, count: (rows(a), count),
    requires=lambda a, count: between(1, count, least_side(a)),
    domain=_gap,
)
"""Some basis of the top directions. It does not matter which, since `left_singular` turns it in every way."""
