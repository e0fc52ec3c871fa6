"""Eigenvalues, singular values and singular vectors."""

from __future__ import annotations

from proofcheck.numbers.system import System, transposed
from proofcheck.numbers.values import Array
from proofcheck.ops.algebra import adjugate, full_rank, inv
from proofcheck.ops.arithmetic import eye, inner, trace
from proofcheck.ops.entrywise import minimum, sqrt
from proofcheck.ops.logic import cases
from proofcheck.ops.properties import symmetric, symmetric_part
from proofcheck.ops.registry import Op, carried, columns, like_first, rows, scalar, shape, square, summed
from proofcheck.ops.relations import ge, gt
from proofcheck.ops.structure import above, commutation, entry, kron
from proofcheck.ops.symbols import between, var
from proofcheck.terms import ONE, ZERO, Term, canonical, fingerprint, node


def least_side(a: Term) -> Term:
    return canonical(minimum(*shape(a)))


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


def _polar_value(system: System, a: Array) -> Array:
    if a.shape[1] < a.shape[2]:
        return transposed(_polar_value(system, transposed(a)))
    values, vectors = system.eigh(system.matmul(transposed(a), a))
    return system.matmul(system.matmul(a, vectors), transposed(vectors) / system.function("sqrt", values))


def _gap(a: Term, count: Term) -> list[Term]:
    """Beyond the last singular value come zeros."""
    squares = above(eigenvalues(a @ a.T), ZERO)
    return [gt(entry(squares, count, 1), entry(squares, count + 1, 1))]


def basis_choice(a: Term, count: Term) -> Term:
    """The orthogonal matrix that stands for the free choice of basis in `left_singular`."""
    return var(f"basis_{fingerprint(top_left(a, count))[:6]}", count, count)


eigenvalues = Op(
    "eigenvalues",
    shape=lambda s: (rows(s), ONE),
    value=lambda system, s: system.eigenvalues(symmetric_part(system, s)),
    magnitude=summed,
    numpy="np.linalg.eigvalsh(<0:L>)[::-1, None]",
)

singular_values = Op(
    "singular_values",
    shape=lambda a: (least_side(a), ONE),
    value=lambda system, a: system.singular_values(a),
    magnitude=summed,
    numpy="np.linalg.svdvals(<0:L>)[:, None]",
)

eigenvalue = Op(
    "eigenvalue",
    latex=r"\lambda_{<1>}\left(<0>\right)",
    irrational=True,
    shape=scalar,
    fits=square,
    requires=lambda s, i: [*between(1, i, rows(s)), symmetric(s)],
    evaluate=lambda evaluate, term: evaluate(entry(eigenvalues(term.args[0]), term.args[1], 1)),
    derivative={0: lambda change, s, i: _root_change(symmetric_change(change), s, eigenvalue(s, i))},
    numpy="np.linalg.eigvalsh(<0:L>)[-<1:a>]",
)

sigma = Op(
    "sigma",
    latex=r"\sigma_{<1>}\left(<0>\right)",
    irrational=True,
    shape=scalar,
    requires=lambda a, i: between(1, i, least_side(a)),
    define=lambda a, i: sqrt(eigenvalue(a.T @ a, i)),
    evaluate=lambda evaluate, term: evaluate(entry(singular_values(term.args[0]), term.args[1], 1)),
    numpy="np.linalg.svdvals(<0:L>)[<1:s> - 1]",
)

symmetric_change = Op(
    "symmetric_change",
    "<0:a>",
    "<0:a>",
    shape=like_first,
    requires=lambda change: [symmetric(change)],
    value=lambda system, change: change,
    magnitude=carried,
    linear=(0,),
    adjoint={0: lambda gradient, change: gradient},
    numpy="<0:a>",
)
"""The change of a matrix that must stay symmetric."""

lambda_max = Op("lambda_max", latex=r"\lambda_{\max}\left(<0>\right)", define=lambda s: eigenvalue(s, 1))
lambda_min = Op("lambda_min", latex=r"\lambda_{\min}\left(<0>\right)", define=lambda s: eigenvalue(s, rows(s)))
sigma_max = Op("sigma_max", latex=r"\sigma_{\max}\left(<0>\right)", define=lambda a: sigma(a, 1))
sigma_min = Op("sigma_min", latex=r"\sigma_{\min}\left(<0>\right)", define=lambda a: sigma(a, least_side(a)))

spectral_radius = Op(
    "spectral_radius",
    latex=r"\rho\left(<0>\right)",
    irrational=True,
    shape=scalar,
    fits=square,
    value=lambda system, a: system.spectral_radius(a),
    magnitude=summed,
    derivative={0: _radius_change},
    numpy="abs(np.linalg.eigvals(<0:L>)).max()",
)

polar = Op(
    "polar", irrational=True, shape=like_first, domain=lambda a: [full_rank(a)], define=_polar, value=_polar_value
)

top_left = Op(
    "top_left",
    irrational=True,
    shape=lambda a, count: (rows(a), count),
    requires=lambda a, count: between(1, count, least_side(a)),
    domain=_gap,
    sizes=(1,),
    value=lambda system, a, count: system.eigh(system.matmul(a, transposed(a)))[1][:, :, :count],
    numpy="np.linalg.svd(<0:L>).U[:, :<1>]",
)
"""Some basis. Systems need not agree on which, since `left_singular` turns it by every orthogonal matrix."""

left_singular = Op(
    "left_singular",
    latex=r"U_{<1>}\left(<0>\right)",
    shape=lambda a, count: (rows(a), count),
    define=lambda a, count: top_left(a, count) @ chosen(basis_choice(a, count)),
    lowered=True,
)

chosen = Op("chosen", shape=like_first, define=lambda turn: turn)
"""A symbol that the user did not write. `semantics.goal` makes its being orthogonal a hypothesis."""
