"""Guessing the point at which a supremum is reached, or a matrix that a claim only says exists.

The kernel writes "there is an x with p" as "not for all x, not p". So the goal here is `FALSE`, and that universal
statement is the last assumption.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from proofcheck.core.kernel.formulas import FALSE, RELATIONS, gap
from proofcheck.core.kernel.words import Monomial, Word
from proofcheck.core.terms import ONE, ZERO, Term, node, subterms
from proofcheck.prove.facts import Fact
from proofcheck.prove.kinds import is_index, is_matrix_symbol
from proofcheck.prove.logic.quantifiers import by_witness
from proofcheck.prove.notation import eye, fro, inv, polar, slot, trace, unit, zeros
from proofcheck.prove.polynomials import multiple_of_identity, product_of, rotations, same_value
from proofcheck.prove.scope import Effort, Scope


class _Guess(NamedTuple):
    point: Term
    reason: Fact | None = None
    """What a theorem says of it."""


def by_extremal_point(scope: Scope, goal: Term) -> Fact | None:
    """Show `FALSE`, if a universal statement was assumed last and fails at a point that its own terms suggest."""
    if goal is not FALSE or not scope.context.assumptions or scope.context.assumptions[-1].op != "for_all":
        return None
    symbol, body = scope.context.assumptions[-1].args[0].args
    relations = [part for part in subterms(body) if part.op in RELATIONS]
    if is_index(symbol):
        return _by_eigenvector(scope, symbol, relations)
    if not is_matrix_symbol(symbol):
        return None
    guesses: list[_Guess] = []
    for guesser in (_spectral_points, _dual_points):
        with scope.tentatively():
            guesses += guesser(scope, symbol, relations)
    for point, reason in guesses:
        if reason is not None:
            scope.known.given.append(reason)
        scope.claim.targets.append(point)
    return by_witness(scope, goal) if guesses else None


# From a spectrum.


def _fixed_values(scope: Scope, symbol: Term, relations: list[Term]) -> list[Term]:
    """The eigenvalues and singular values that the relations mention, and that do not depend on the point."""
    found: list[Term] = []
    for relation in relations:
        if any(part.op in ("eigenvalue", "sigma", "eigenvalues", "singular_values") for part in subterms(relation)):
            with scope.tentatively():
                found += [
                    part for part in subterms(scope.algebra.tidy(gap(relation))) if part.op in ("eigenvalue", "sigma")
                ]
    return [value for value in dict.fromkeys(found) if value.args[0].free <= scope.symbols and symbol not in value.free]


def _eigenvector(scope: Scope, matrix: Term, place: Term) -> _Guess:
    vector = node("eigenvectors", matrix) @ unit(scope.algebra.shape(matrix)[0], place)
    return _Guess(vector, scope.theorem("eigenpair", matrix, place))


def _spectral_points(scope: Scope, symbol: Term, relations: list[Term]) -> Iterator[_Guess]:
    """An eigenvector for one value; for a sum of values, the leading eigenvectors or the factors of an SVD."""
    rows, columns = scope.algebra.shape(symbol)
    for value in _fixed_values(scope, symbol, relations):
        matrix, place = value.args
        for symmetric in [matrix] if value.op == "eigenvalue" else [matrix.T @ matrix, matrix @ matrix.T]:
            if scope.algebra.shape(symmetric)[0] is not rows:
                continue
            if not scope.unbound_indices(place):
                yield _eigenvector(scope, symmetric, place)
            elif rows is not columns and (fact := scope.conclude("leading_eigenvectors", symmetric, columns)):
                yield _Guess(node("eigenvectors", symmetric) @ slot(rows, ZERO, columns), fact)
        if scope.unbound_indices(place) and rows is columns:
            for square in filter(is_matrix_symbol, sorted(matrix.free, key=lambda part: part.data)):
                yield from map(_Guess, _singular_factors(scope, square))
                yield _Guess(node("eigenbasis", square, zeros(*square.args)))


def _singular_factors(scope: Scope, matrix: Term) -> tuple[Term, Term]:
    """Of some decomposition."""
    rows, columns = scope.algebra.shape(matrix)
    guide = zeros(rows + columns, node("minimum", rows, columns))
    return node("left_factor", matrix, guide), node("right_factor", matrix, guide)


def _by_eigenvector(scope: Scope, index: Term, relations: list[Term]) -> Fact | None:
    """A number is an eigenvalue at some place, if an eigenvector of the matrices in that number shows it."""
    for relation in relations:
        for own, number in (relation.args, relation.args[::-1]) if relation.op == "eq" else ():
            if own.op != "eigenvalue" or own.args[1] is not index or index in number.free:
                continue
            guesses = [_eigenvector(scope, *part.args) for part in subterms(number) if part.op == "eigenvalue"]
            vectors = [guess.point for guess in guesses]
            if len(vectors) == 2:
                vectors += [node("kron", *vectors), node("kron", *vectors[::-1])]
            for guess in guesses:
                scope.add(guess.reason)
            for vector in vectors:
                found = scope.conclude("eigenvalue_found", own.args[0], number, vector, effort=Effort.ALL)
                if found and (contradiction := scope.discharged(found, Effort.TRY)):
                    return contradiction
    return None


# From the slope of the value.


class _Quadratic(NamedTuple):
    """The terms `inner(slope, x) - inner(x, curvature @ x) / 2` of a scalar."""

    slope: Term
    curvature: Term


def _dual_points(scope: Scope, symbol: Term, relations: list[Term]) -> Iterator[_Guess]:
    """Where a quadratic is flat, or where its linear part is largest on a ball or among the rotations."""
    algebra = scope.algebra
    rows, columns = algebra.shape(symbol)
    demands = [relation for relation in relations if symbol in relation.free]
    balls = [relation.args for relation in demands if relation.op == "le" and symbol not in relation.args[1].free]
    gram = symbol.T @ symbol - eye(columns)
    is_rotation = any(each.op == "eq" and same_value(algebra, gap(each), gram) for each in demands)
    for relation in [relation for relation in demands if relation.op in ("lt", "psd")]:
        slope, curvature = _quadratic_part(scope, symbol, trace(gap(relation)))
        if not algebra.normal(slope).terms:
            continue
        if is_rotation:
            left, right = _singular_factors(scope, slope)
            yield _Guess(left @ right.T)
        elif algebra.normal(curvature).terms and not balls:
            scale = multiple_of_identity(algebra, algebra.normal(curvature))
            yield _Guess(inv(scale) * slope if scale else inv(curvature) @ slope)
        for norm, radius in balls:
            if guess := _on_the_ball(scope, norm, radius, slope):
                yield guess


def _on_the_ball(scope: Scope, norm: Term, radius: Term, slope: Term) -> _Guess | None:
    """The point that reaches the dual norm of the slope."""
    if norm.op == "fro":
        name, point = "dual_euclidean", (radius / fro(slope)) * slope
    elif norm.op == "sigma":
        name, point = "dual_spectral", radius * polar(slope)
    elif norm.op == "max":
        name, point = "dual_largest", radius * node("sign", slope)
    else:
        return None
    reason = scope.conclude(name, *((radius, slope) if norm.op == "max" else (slope, radius)))
    return None if reason is None else _Guess(point, reason)


def _quadratic_part(scope: Scope, symbol: Term, scalar: Term) -> _Quadratic:
    """A length counts as its square, which is largest at the same point."""
    algebra = scope.algebra
    rows, columns = algebra.shape(symbol)
    slope, curvature = zeros(rows, columns), zeros(rows, rows)
    for monomial, value in algebra.normal(scalar).terms.items():
        varying = [pair for pair in monomial.scalars if symbol in pair[0].free]
        if len(varying) != 1 or monomial.bound:
            continue
        ((atom, exponent),) = varying
        fixed = Monomial((), tuple(pair for pair in monomial.scalars if pair[0] is not atom))
        factor = algebra.monomial_term(fixed, ONE, value)
        if atom.op == "sqrt":
            inner = _quadratic_part(scope, symbol, factor * atom.args[0])
            slope, curvature = slope + inner.slope, curvature + inner.curvature
        elif atom is symbol and exponent in (1, 2):
            slope, curvature = (slope + factor, curvature) if exponent == 1 else (slope, curvature - 2 * factor)
        elif atom.op == "loop" and exponent == 1 and (before := _before(scope, symbol, atom)) is not None:
            if before[:1] == (symbol.T,) and all(symbol not in letter.free for letter in before[1:]):
                form = factor * product_of(before[1:], rows)
                curvature -= form + form.T
            elif all(symbol not in letter.free for letter in before):
                slope += factor * product_of(before, rows).T
    return _Quadratic(algebra.tidy(slope), algebra.tidy(curvature))


def _before(scope: Scope, symbol: Term, loop: Term) -> Word | None:
    """The other letters of a trace, once it is turned to end in the symbol."""
    turns = [*rotations(loop.args), *rotations(scope.algebra.reversed(loop.args))]
    return next((turn[:-1] for turn in turns if turn[-1] is symbol), None)
