"""Bounds on inner products and traces: Cauchy-Schwarz, and the duality of the nuclear and the spectral norm."""

from __future__ import annotations

from itertools import combinations, permutations, product
from typing import NamedTuple

from proofcheck.budgets.prover import TheoremLimits
from proofcheck.core.kernel.formulas import le, psd
from proofcheck.core.kernel.words import SCALAR, Monomial, Poly
from proofcheck.core.sizes import ATOMS
from proofcheck.core.terms import ONE, Term
from proofcheck.prove.facts import combined
from proofcheck.prove.notation import eye, fro, inner, nuclear, ones, pairing, pinv, polar, trace
from proofcheck.prove.polynomials import is_scalar, product_of, rotations, same_shape, same_value
from proofcheck.prove.scope import Scope
from proofcheck.prove.theories.loewner import add_if_projector


class _SquaredLength(NamedTuple):
    """A scalar as trace(W' S W)."""

    matrix: Term
    weight: Term | None = None
    """S, which is semidefinite; None for the identity."""


def gather_inner_products(scope: Scope, goal: Poly) -> None:
    """At the nuclear norms, the matrices whose lengths the claim takes, and those whose traces it takes."""
    algebra, measured = scope.algebra, _measured_matrices(scope)
    nuclear_norms = [letter for letter in scope.letters.named("norm_nuclear") if scope.first_time("nuclear", letter)]
    for whole, part in permutations(nuclear_norms, 2):
        _add_nuclear_triangle(scope, whole.args[0], part.args[0], nuclear_norms)
    for letter in nuclear_norms:
        _bound_nuclear_norm(scope, letter.args[0])
    by_length = {algebra.tidy(inner(a, a)): a for a in reversed(measured)}
    measured = list(by_length.values())[: TheoremLimits.LENGTHS]
    _cauchy_schwarz(scope, goal, measured)
    # The squared length bounds both Gram matrices.
    for a in measured + [letter for letter in scope.letters.named("unit") if not scope.unbound_indices(letter)]:
        rows, columns = algebra.shape(a)
        if rows is not ONE:
            scope.learn("psd_trace", a @ a.T)
        if columns is not ONE:
            scope.learn("psd_trace", a.T @ a)
    traced = scope.claim.arguments("trace")
    if nuclear_norms:
        traced += scope.letters.named("sqrtm")
    for a in traced:
        if (below_trace := scope.conclude("psd_trace", a)) and (semidefinite := scope.show(psd(a))):
            scope.add(below_trace)
            scope.add(combined(le(trace(a @ a), trace(a) * trace(a)), pairing(below_trace.gap, semidefinite.gap)))


def _measured_matrices(scope: Scope) -> list[Term]:
    """Each X of which the claim has fro(X), inner(X, X) or the scalar X' X."""
    matrices = scope.claim.arguments("fro")
    matrices += [term.args[0] for term in scope.claim.terms("inner") if term.args[0] is term.args[1]]
    grams = [term for term in scope.claim.terms("matmul") if term.args[0].T is term.args[1]]
    return matrices + [term.args[1] for term in grams if is_scalar(scope.algebra, term)]


def _add_nuclear_triangle(scope: Scope, whole: Term, part: Term, norms: list[Term]) -> None:
    """The triangle inequality, if the rest of the whole has one of the norms too."""
    for a in (part, -part, part.T, -part.T):
        if same_shape(scope.algebra, a, whole) and scope.algebra.tidy(nuclear(whole - a)) in norms:
            scope.learn("nuclear_sum", a, whole - a)


def _bound_nuclear_norm(scope: Scope, a: Term) -> None:
    """From below by duality with each spectral norm; from above as the inner product of A with its polar factor."""
    algebra = scope.algebra
    for letter in scope.letters.named("sigma"):
        other, place = letter.args
        for b, signed in product((other, other.T), (a, -a)):
            if place is ONE and same_shape(algebra, b, a):
                scope.learn("nuclear_dual", signed, b)
    scope.learn("polar", a)
    if scope.letters.named("rank"):
        scope.learn("rank_trace", a)
    scope.learn("cauchy_schwarz", eye(algebra.shape(a)[0]), polar(a), a)
    for u in (polar(a), polar(a).T):
        add_if_projector(scope, eye(algebra.shape(u)[0]) - u @ u.T)


def _cauchy_schwarz(scope: Scope, goal: Poly, measured: list[Term]) -> None:
    """For each product of two lengths, or of two squared ones, in the goal or in a bound; and for any two lengths."""
    algebra = scope.algebra
    bounds = [bound.poly for bound in scope.known.bounds if bound.poly.shape == SCALAR]
    for poly in (goal, *bounds[: TheoremLimits.BOUNDS_READ]):
        for monomial in poly.terms:
            _for_monomial(scope, monomial, measured)
    with_norm = [a for a in measured if algebra.tidy(fro(a)) in scope.letters]
    for a, b in combinations(with_norm[: TheoremLimits.LENGTHS_PAIRED], 2):
        if same_shape(algebra, a, b):
            _bound_both_signs(scope, a, b)


def _for_monomial(scope: Scope, monomial: Monomial, measured: list[Term]) -> None:
    """For each two different atoms, in each way to read them as lengths."""
    if len(monomial.scalars) < 2:
        return
    readings = {
        atom: _as_squared_length(scope, atom.args[0] if atom.op == "sqrt" else atom, measured)
        for atom, _ in monomial.scalars
    }
    for first, second in combinations(readings, 2):
        if not scope.first_time("cauchy", first, second):
            continue
        for (u, s), (v, t) in product(readings[first], readings[second]):
            if not same_shape(scope.algebra, u, v):
                continue
            if s is None and t is None:
                if first.op == second.op == "sqrt":
                    _bound_both_signs(scope, u, v)
                else:
                    scope.learn("cauchy_schwarz", eye(scope.algebra.shape(u)[0]), u, v)
            elif s is not None and t is not None:
                if s is t:
                    scope.learn("cauchy_schwarz", s, u, v)
                elif _inverts(s, t) or _inverts(t, s):
                    scope.learn("cauchy_schwarz", s, u, t @ v)


def _inverts(inverse: Term, matrix: Term) -> bool:
    """Whether the first is written as the inverse of the second."""
    return inverse.op == "inv" and inverse.args[0] is matrix


def _bound_both_signs(scope: Scope, a: Term, b: Term) -> None:
    """The product of the lengths bounds the inner product from above and from below."""
    scope.learn("inner_bound", a, b)
    scope.learn("inner_bound", a, -b)


def _as_squared_length(scope: Scope, scalar: Term, measured: list[Term]) -> list[_SquaredLength]:
    """The ways to read a scalar so: as the claim wrote it, or as a size, a rank or the trace of a palindrome."""
    algebra = scope.algebra
    found = [_SquaredLength(a) for a in measured if same_value(algebra, inner(a, a), scalar)]
    if scalar.op in ATOMS:
        found += [_SquaredLength(eye(scalar)), _SquaredLength(ones(scalar, ONE))]
    elif scalar.op == "rank":
        (a,) = scalar.args
        scope.learn("rank_trace", a)
        found += [_SquaredLength(pinv(a) @ a), _SquaredLength(a @ pinv(a))]
        for projector, _ in found:
            add_if_projector(scope, projector)
    elif scalar.op == "loop":
        for word in rotations(scalar.args):
            half, rows = len(word) // 2, algebra.shapes[word[0]][0]
            outer, middle = word[len(word) - half :], word[half] if len(word) % 2 else None
            if algebra.reversed(word[:half]) == outer and (middle is None or scope.show(psd(middle))):
                found.append(_SquaredLength(product_of(outer, rows), middle))
    return found
