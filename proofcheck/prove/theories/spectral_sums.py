"""The theorems about sums over a spectrum: Ky Fan, von Neumann, Hoffman-Wielandt and Eckart-Young."""

from __future__ import annotations

from itertools import combinations, permutations, product
from typing import NamedTuple

from proofcheck.budgets.prover import TheoremLimits
from proofcheck.core.kernel.formulas import eq, le
from proofcheck.core.kernel.words import SCALAR, Monomial, Poly, upright
from proofcheck.core.terms import ONE, ZERO, Term, fresh, node, substitute, subterms
from proofcheck.prove.facts import combined
from proofcheck.prove.notation import eye, sum_over
from proofcheck.prove.polynomials import (
    length,
    multiple_of_identity,
    product_of,
    rotations,
    same_shape,
    zero_like,
)
from proofcheck.prove.scope import Effort, Scope
from proofcheck.prove.theories.loewner import add_if_projector
from proofcheck.prove.theories.rotations import orthonormal_words
from proofcheck.prove.theories.spectral_calculus import trace_by_eigenvalues

_VALUES = ("eigenvalue", "sigma")


class _Stretch(NamedTuple):
    """The places of a spectrum that a sum runs over: so many, after the offset."""

    op: str
    matrix: Term
    offset: Term
    places: Term
    size: Term
    """Of the whole spectrum."""


def _stretch_of(scope: Scope, value: Term) -> _Stretch | None:
    """For an eigenvalue or a singular value whose place is the index of a sum, counted forwards or backwards."""
    (matrix, place), canonical = value.args, scope.sizes.canonical
    indices = scope.unbound_indices(place)
    if len(indices) != 1 or scope.unbound_indices(matrix):
        return None
    (index,) = indices
    count, size = index.args[1], canonical(node("minimum", *scope.algebra.shape(matrix)))
    for offset in map(canonical, (place - index, place + index - count - 1)):
        if index not in offset.free:
            return _Stretch(value.op, matrix, offset, count, size)
    return None


def describe_summed_value(scope: Scope, letter: Term) -> None:
    """Under a sum: all singular values give the norms, and the last places are all places less the first."""
    if not scope.unbound_indices(letter) or not scope.first_time("summed", letter.op, letter.args[0]):
        return
    for written in scope.claim.terms("sum"):
        _split_tails(scope, scope.algebra.normal(written))
    if letter.op == "sigma" and not scope.unbound_indices(letter.args[0]):
        scope.learn("singular_sums", letter.args[0])
    a = letter.args[0]
    for symmetric in [a] if letter.op == "eigenvalue" else [a.T @ a, a @ a.T]:
        _write_as_sums(scope, scope.algebra.tidy(symmetric))


def _write_as_sums(scope: Scope, matrix: Term) -> None:
    """The claim's traces of functions of the matrix, and the logarithms of the determinants of its shifts."""
    algebra = scope.algebra
    traces = [algebra.tidy(term) for term in scope.claim.terms("trace", "fro", "inner")]
    for loop in [part for part in subterms(*traces) if part.op == "loop" and not scope.unbound_indices(part)]:
        # The spectrum itself gives the traces of the matrix and of its square.
        if len(loop.args) > 2 or any(upright(letter).op != "var" for letter in loop.args):
            for turn in rotations(loop.args)[:2]:
                with scope.tentatively():
                    scope.add(trace_by_eigenvalues(scope, algebra.normal(product_of(turn)), matrix))
    for shifted in scope.claim.arguments("det") if scope.claim.mentions("log") else ():
        shift = same_shape(algebra, shifted, matrix) and multiple_of_identity(algebra, algebra.normal(shifted - matrix))
        if shift and (facts := scope.conclude("resolvent_spectrum", matrix, shift)):
            scope.add(facts.part(1))


def _split_tails(scope: Scope, poly: Poly) -> None:
    """Rewrite each sum over the last places of a spectrum."""
    for monomial in poly.terms:
        values = [atom for atom, _ in monomial.scalars if atom.op in _VALUES] if len(monomial.bound) == 1 else []
        for stretch in filter(None, [_stretch_of(scope, value) for value in values[:1]]):
            is_tail = stretch.offset is not ZERO and scope.sizes.rising(stretch.size, stretch.offset + stretch.places)
            if is_tail and scope.first_time("tail", monomial):
                with scope.tentatively():
                    _split(scope, monomial, poly.rows, stretch)


def _split(scope: Scope, tail: Monomial, rows: Term, stretch: _Stretch) -> None:
    """A scalar tail keeps its evident sign, which the difference of the two other sums does not show."""
    algebra, (index,) = scope.algebra, tail.bound
    whole = algebra.monomial_term(tail, rows)
    if algebra.shape(whole) == SCALAR:
        scope.add(scope.show(le(0, whole)))
    place = fresh(node("index", ONE, stretch.size, data="place"), whole, *scope.symbols)
    summand = substitute(algebra.monomial_term(tail._replace(bound=()), rows), {index: place - stretch.offset})
    witness = sum_over(place, scope.theorem("place_split", place, stretch.offset, stretch.size).gap * summand)
    value = algebra.normal(scope.context.signed(witness)[1])
    scope.define(whole, combined(eq(algebra.term(value), zero_like(value)), witness))


def gather_spectral_sums(scope: Scope, goal: Poly) -> None:
    """At each spectrum that is summed, at each two of them, and wherever one is cut."""
    summed = [letter for letter in scope.letters.named(*_VALUES) if scope.unbound_indices(letter)]
    if not summed:
        return
    _split_tails(scope, goal)
    if not scope.first_time("spectral sums"):
        return
    kept = [letter for letter in summed if not scope.rewriter.reduce(scope.algebra.normal(letter)).steps]
    stretches = list(dict.fromkeys(filter(None, [_stretch_of(scope, letter) for letter in kept])))
    for (op, a), (other_op, b) in combinations(dict.fromkeys(stretch[:2] for stretch in stretches), 2):
        if op == other_op:
            _pair_spectra(scope, op, a, b)
    for op, matrix, offset, count, size in stretches:
        if count is not size and scope.first_time("cut", op, matrix, offset, count):
            _bound_traces(scope, op, matrix, count if offset is ZERO else offset, count)
        if op == "sigma" and count is not size:
            _bound_low_rank(scope, matrix, count if offset is ZERO else offset)
    heads = [stretch for stretch in stretches if stretch.op == "eigenvalue" and stretch.places is not stretch.size]
    for first, second in permutations(heads[: TheoremLimits.MATRICES_COMPARED], 2):
        if first[2:] == second[2:] and first.offset is ZERO:
            _compare_leading(scope, first.matrix, second.matrix, first.places)


def _compare_leading(scope: Scope, a: Term, b: Term, count: Term) -> None:
    """The leading eigenvectors of one matrix reach its sum, and do not pass that of another."""
    if facts := scope.conclude("leading_eigenvectors", a, count):
        orthonormal, _, reached = facts.parts()
        theorem = scope.theorem("ky_fan", b, orthonormal.formula.args[0].args[1])
        if symmetric := scope.show(theorem.formula.args[0].args[0]):
            scope.add(reached)
            scope.add(theorem.applied(symmetric, orthonormal).part(0))


def _pair_spectra(scope: Scope, op: str, a: Term, b: Term) -> None:
    """An inner product is largest where both spectra are in order. With the norms, that bounds a distance too."""
    if op == "eigenvalue":
        scope.learn("trace_sorted", a, b)
        scope.learn("trace_reversed", a, b)
        scope.learn("trace_reversed", b, a)
        return
    for other in (b, -b, b.T, -b.T):
        scope.learn("von_neumann", a, other)


def _bound_traces(scope: Scope, op: str, matrix: Term, *counts: Term) -> None:
    """Ky Fan's principle, for so many orthonormal columns, and for weights between 0 and the identity."""
    algebra = scope.algebra
    bases = [columns for columns in orthonormal_words(scope) if algebra.shape(columns)[1] in counts]
    for symmetric in [matrix] if op == "eigenvalue" else [matrix.T @ matrix, matrix @ matrix.T]:
        for columns in bases:
            scope.learn("ky_fan", symmetric, columns)
        for weights in scope.letters.symbols():
            if same_shape(algebra, weights, symmetric) and weights not in matrix.free:
                add_if_projector(scope, weights)
                add_if_projector(scope, eye(algebra.shape(weights)[0]) - weights)
                scope.learn("ky_fan_weights", symmetric, weights, counts[0])
    for left, right in product(bases, bases) if op == "sigma" else ():
        scope.learn("ky_fan_singular", matrix, left, right)


def _approximations(scope: Scope, matrix: Term, *norms: str) -> list[Term]:
    """The matrices whose distance from this one the claim takes, in one of these norms."""
    algebra = scope.algebra
    errors = [error for error in scope.claim.arguments(*norms) if same_shape(algebra, error, matrix)]
    others = [(algebra.tidy(matrix + sign * error), error) for error in errors for sign in (1, -1)]
    return list(dict.fromkeys(other for other, error in others if 0 < length(algebra, other) < length(algebra, error)))


def _bound_low_rank(scope: Scope, matrix: Term, count: Term) -> None:
    """No matrix of that rank comes nearer than the last singular values say."""
    if scope.claim.mentions("norm_nuclear"):
        scope.learn("tail_by_nuclear", matrix, count)
    if scope.algebra.tidy(node("sqrt", count)) in scope.letters:
        scope.learn("head_by_frobenius", matrix, count)
    # The normal form may have chosen the transpose to stand for both.
    for form in (matrix, matrix.T):
        for other in _approximations(scope, form, "fro", "inner"):
            if facts := scope.conclude("eckart_young", form, other, count, effort=Effort.TRY):
                scope.add(facts.part(0))


def gather_top_directions(scope: Scope, goal: Poly) -> None:
    """Projecting onto the top singular directions gives the best approximation of that rank."""
    for letter in scope.letters.named("top_left"):
        matrix, count = letter.args
        if scope.unbound_indices(letter) or not scope.first_time("top directions", letter):
            continue
        if facts := scope.conclude("top_left_spectrum", matrix, count):
            scope.add(facts.part(1))
        rivals = [other for other in _approximations(scope, matrix, "fro", "inner") if letter not in subterms(other)]
        for other in rivals:
            if facts := scope.conclude("eckart_young", matrix, other, count, effort=Effort.TRY):
                scope.add(facts.part(1))
        if _approximations(scope, matrix, "sigma"):
            scope.learn("top_left_error", matrix, count)


def describe_truncation(scope: Scope, error: Poly) -> None:
    """Where a spectral norm is taken of sums of singular triples: the error of cutting the SVD off at their ends."""
    for monomial in error.terms:
        for factor in [letter for letter in map(upright, monomial.word) if letter.op == "left_factor"]:
            for count in [index.args[1] for index in monomial.bound]:
                if scope.first_time("truncation", factor, count):
                    scope.learn("truncation_error", *factor.args, count)
