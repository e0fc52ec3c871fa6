"""One form for a determinant: factors are split off, and Sylvester's identity turns what is left."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple

from proofcheck.budgets.prover import TheoremLimits
from proofcheck.core.kernel.formulas import eq, invertible
from proofcheck.core.kernel.words import SCALAR, UNIT, Monomial, Poly, upright
from proofcheck.core.terms import ONE, ZERO, Term, node
from proofcheck.prove.facts import Fact, combined, inside
from proofcheck.prove.notation import det, eye, inv, ones, unit
from proofcheck.prove.polynomials import (
    diagonal_entries,
    has_sums,
    length,
    multiple_of_identity,
    only_monomial,
    product_of,
    same_value,
    scalar_factor,
    without_monomial,
)
from proofcheck.prove.rewriting.rewriter import Rule
from proofcheck.prove.scope import Effort, Scope, if_available
from proofcheck.prove.theories.factors import block_columns, first_block, left_factors
from proofcheck.prove.theories.inverses import inherit_sign
from proofcheck.prove.theories.small import determinant_by_border, is_written_out


class _Form(NamedTuple):
    """A determinant that we started from is the factor times that of the matrix; the witness is their difference."""

    matrix: Term
    factor: Term
    witness: Term


def describe_determinant(scope: Scope, letter: Term, a: Term) -> None:
    """Split it into factors; or else, for a sum, rewrite it to the simplest of its forms."""
    poly = scope.algebra.normal(a)
    inherit_sign(scope, "det", a)
    if scope.define(letter, _split(scope, a, poly)) or len(poly.terms) == 1:
        return
    best = min(_forms(scope, letter), key=lambda form: _complexity(scope, form.matrix))
    if best.matrix is not a:
        scope.define(letter, combined(eq(letter, best.factor * det(best.matrix)), best.witness))


# Splitting.


def _split(scope: Scope, a: Term, poly: Poly) -> Fact | None:
    """An equation for det(A) in the determinants of smaller things, if A has a form that allows one."""
    algebra = scope.algebra
    if is_written_out(scope, a):
        return determinant_by_border(scope, a)
    for kron in scope.claim.terms("kron"):
        if algebra.shape(kron) == poly.shape and same_value(algebra, det(kron), det(a)):
            return scope.conclude("det_kron", *kron.args)
    if t := multiple_of_identity(algebra, poly):
        return scope.conclude("det_identity", t, poly.rows)
    if entries := diagonal_entries(algebra, a):
        return scope.conclude("det_diagonal", entries, poly.rows)
    if by_spectrum := _of_triangle(scope, a) or _at_eigenvalue(scope, a):
        return by_spectrum
    if first := first_block(scope, poly.rows):
        return _of_blocks(scope, a, first, poly.rows)
    monomial = only_monomial(poly)
    if monomial is not None and not monomial.bound:
        scale = scalar_factor(algebra, monomial, poly.terms[monomial])
        if scale is not ONE:
            return scope.conclude("det_product", scale * eye(poly.rows), product_of(monomial.word))
        if len(monomial.word) == 1:
            return _of_letter(scope, upright(monomial.word[0]))
    for side in (poly, algebra.transposed(poly)):
        for head, rest in left_factors(scope, side):
            if algebra.shape(head)[1] is poly.rows and rest.terms != {UNIT: 1}:
                return scope.conclude("det_product", head, algebra.term(rest))
    return None


def _of_triangle(scope: Scope, a: Term) -> Fact | None:
    """The product of the diagonal, where the claim speaks of triangles."""
    if a.op == "cholesky" and scope.claim.mentions("product", "sum"):
        root = scope.conclude("cholesky", *a.args)
        return root and scope.theorem("det_triangle", a).applied(root.part(1))
    if not scope.claim.mentions("tril"):
        return None
    for triangle in scope.claim.terms("tril"):
        if same_value(scope.algebra, triangle, a) or same_value(scope.algebra, triangle, a.T):
            return scope.theorem("det_triangle", triangle).applied(scope.theorem("tril_twice", *triangle.args))
    return scope.conclude("det_triangle", a) or scope.conclude("det_triangle", a.T)


def _at_eigenvalue(scope: Scope, a: Term) -> Fact | None:
    """That it is 0, for a matrix less one of its eigenvalues, or the negative of that."""
    for value in scope.claim.terms("eigenvalue") if scope.claim.mentions("eigenvalue") else ():
        shifted = value.args[0] - value * eye(scope.algebra.shape(value.args[0])[0])
        if same_value(scope.algebra, shifted, a):
            return scope.conclude("eigenvalue_root", *value.args)
        if same_value(scope.algebra, -shifted, a):
            return scope.conclude("det_product", -eye(scope.algebra.shape(a)[0]), shifted)
    return None


def _of_letter(scope: Scope, letter: Term) -> Fact | None:
    """By the letter's own law. Failing that, take in what the rules about the letter say about determinants."""
    if letter.op == "expm":
        return scope.conclude("expm_det", *letter.args)
    if letter.op == "power":
        return scope.conclude("det_power", *letter.args)
    if letter.op == "inv" and (laws := scope.conclude("inverse", letter.args[0])):
        return _of_inverse(scope, letter, laws.part(0))
    if letter.op == "chain_product":
        chain, top, bottom = letter.args
        # In an induction on the depth, the top layer is split off. Elsewhere that would never end.
        if scope.sizes.rising(bottom, top) and not top.free.isdisjoint(scope.counters):
            return scope.conclude("det_product", node("member", chain, top), letter.with_args(chain, top - 1, bottom))
    for rule in scope.rewriter.current_rules():
        if len(rule.poly.terms) == 2 and letter in map(upright, rule.lead.word) and scope.first_time("det", rule):
            _take_determinants(scope, rule)
    return None


@if_available
def _of_inverse(scope: Scope, inverse: Term, law: Fact) -> Fact | None:
    """det(inv(A)) = 1 / det(A), from the law inv(A) A = I."""
    (a,), size = inverse.args, scope.algebra.shape(inverse)[0]
    product = inside(det, law, (size, size)).gap - scope.theorem("det_product", inverse, a).gap
    product_is_one = product + scope.theorem("det_identity", ONE, size).gap
    scalar_laws = scope.conclude("inverse", det(a))
    if scalar_laws is None:
        return None
    witness = inv(det(a)) * product_is_one - det(inverse) * scalar_laws.part(0).gap
    return combined(eq(det(inverse), inv(det(a))), witness)


def _take_determinants(scope: Scope, rule: Rule) -> None:
    """An equation such as Q'Q = I says something about the determinants of its letters."""
    algebra, poly, lead = scope.algebra, rule.poly, rule.lead
    if len(lead.word) < 2 or lead.bound or poly.rows is not poly.columns:
        return
    head, tail = scalar_factor(algebra, lead, poly.terms[lead]) * lead.word[0], product_of(lead.word[1:])
    if split := scope.conclude("det_product", head, tail):
        other_side = algebra.tidy(head @ tail - algebra.term(poly))
        same = inside(det, combined(eq(head @ tail, other_side), rule.fact.gap), poly.shape)
        scope.add(combined(eq(det(head) * det(tail), det(other_side)), same.gap - split.gap))


def _blocks(a: Term, u: Term, v: Term, d: Term) -> Term:
    """The matrix [[A, U], [V, D]]."""
    return node("above", node("beside", a, u), node("beside", v, d))


@if_available
def _of_blocks(scope: Scope, matrix: Term, first: Term, size: Term) -> Fact | None:
    """That of a block triangle is a product. Any other is written as a product of block triangles first."""
    algebra, sides = scope.algebra, block_columns(size, first)
    (a, u), (v, d) = ([algebra.tidy(left.T @ matrix @ right) for right in sides] for left in sides)
    if not length(algebra, v):
        whole, law = _blocks(a, u, v, d), scope.theorem("det_block", a, d, u)
    elif not length(algebra, u):
        whole, law = _blocks(a, u, v, d), scope.theorem("det_block", a.T, d.T, v.T)
    elif triangles := _block_triangles(scope, (a, u, v, d), eye(first), eye(size - first)):
        whole, law = triangles[0] @ triangles[1], scope.theorem("det_product", *triangles)
    else:
        return None
    same = scope.show(eq(matrix, whole), Effort.TRY)
    if same is None:
        return None
    return combined(eq(det(matrix), law.formula.args[1]), inside(det, same, (size, size)).gap + law.gap)


def _block_triangles(scope: Scope, blocks: tuple[Term, ...], upper: Term, lower: Term) -> tuple[Term, Term] | None:
    """By the Schur complement of a corner, or for [[A, U], [U, A]]. `upper` and `lower` are identities."""
    a, u, v, d = blocks
    if scope.show(invertible(a)):
        return _blocks(upper, 0 * u, v @ inv(a), lower), _blocks(a, u, 0 * v, d - v @ inv(a) @ u)
    if scope.show(invertible(d)):
        return _blocks(upper, u @ inv(d), 0 * v, lower), _blocks(a - u @ inv(d) @ v, 0 * u, v, d)
    if same_value(scope.algebra, a, d) and same_value(scope.algebra, u, v):
        triangle, shear_back = _blocks(a + u, u, 0 * v, a - u), _blocks(upper, 0 * u, -upper, lower)
        scope.learn("det_product", triangle, shear_back)
        return _blocks(upper, 0 * u, upper, lower), triangle @ shear_back
    return None


# The forms of the determinant of a sum.


def _forms(scope: Scope, letter: Term) -> list[_Form]:
    """All that a few moves lead to, breadth first."""
    algebra = scope.algebra
    forms, seen = [_Form(letter.args[0], ONE, ZERO)], {letter}
    for form in forms:
        if len(forms) >= TheoremLimits.DETERMINANT_FORMS:
            break
        for move in _moves(scope, form.matrix):
            reduced = scope.simplify(algebra.normal(move.matrix))
            simpler = algebra.term(reduced.poly)
            if (key := algebra.tidy(det(simpler))) in seen:
                continue
            seen.add(key)
            same = inside(det, combined(eq(move.matrix, simpler), reduced.witness), reduced.poly.shape)
            witness = form.witness + form.factor * (move.witness + move.factor * same.gap)
            forms.append(_Form(simpler, form.factor * move.factor, witness))
    return forms


def _complexity(scope: Scope, matrix: Term) -> Any:
    """A key to sort by: scalars first, then short sums, then those of the form I + X, then light ones."""
    poly = scope.algebra.normal(matrix)
    sides = [sorted(map(scope.rewriter.order, p.terms), reverse=True) for p in (poly, scope.algebra.transposed(poly))]
    return poly.shape != SCALAR, len(poly.terms), poly.terms.get(UNIT) != 1, min(sides)


def _moves(scope: Scope, matrix: Term) -> Iterator[_Form]:
    """Turn I + U V into I + V U, or take an invertible summand out as a factor."""
    algebra, poly = scope.algebra, scope.algebra.normal(matrix)
    if poly.shape == SCALAR or len(poly.terms) == 1:
        return
    if poly.terms.get(UNIT) == 1 and scope.may_cite("det_sylvester"):
        rest = without_monomial(poly, UNIT)
        for side in (rest, algebra.transposed(rest)):
            for head, tail in [*left_factors(scope, side), *_equal_rows(scope, side)]:
                turned = scope.theorem("det_sylvester", head, algebra.term(tail))
                yield _Form(turned.formula.args[1].args[0], ONE, turned.gap)
    for monomial, value in poly.terms.items():
        is_identity = monomial == UNIT and value == 1
        if not monomial.bound and not is_identity and (form := _taken_out(scope, matrix, monomial)):
            yield form


def _equal_rows(scope: Scope, poly: Poly) -> Iterator[tuple[Term, Poly]]:
    """A matrix whose rows are all the same is a column of ones times one of them."""
    if has_sums(poly) and scope.sizes.rising(ONE, poly.rows):
        column, row = ones(poly.rows, ONE), unit(poly.rows, ONE).T @ scope.algebra.term(poly)
        if scope.algebra.normal(column @ row) == poly:
            yield column, scope.algebra.normal(row)


@if_available
def _taken_out(scope: Scope, matrix: Term, monomial: Monomial) -> _Form | None:
    """det(P + X) = det(P) det(I + inv(P) X), if each factor of the summand P is evidently invertible."""
    algebra, poly = scope.algebra, scope.algebra.normal(matrix)
    scale = scalar_factor(algebra, monomial, poly.terms[monomial])
    if not monomial.word and not scope.unbound_indices(scale) and not scope.show_nonzero(scale):
        scope.progress.suggest_case(eq(scale, 0))
    inverses = []
    for letter in monomial.word:
        plain = letter.args[0] if letter.op == "inv" else letter
        if algebra.shape(plain) != poly.shape or not scope.show(invertible(plain)):
            return None
        inverses.append(plain if letter.op == "inv" else inv(plain))
    if not scope.show_nonzero(scale):
        return None
    pivot = algebra.monomial_term(monomial, poly.rows, poly.terms[monomial])
    rest = inv(scale) * (product_of(tuple(reversed(inverses)), poly.rows) @ matrix)
    same = scope.show(eq(matrix, pivot @ rest))
    if same is None:
        return None
    witness = inside(det, same, poly.shape).gap + scope.theorem("det_product", pivot, rest).gap
    return _Form(rest, det(pivot), combined(eq(det(matrix), det(pivot) * det(rest)), witness).gap)
