"""One form for a determinant: factors are split off, and Sylvester's identity turns what is left."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple

from proofcheck.core.kernel.formulas import eq, invertible, maker
from proofcheck.core.kernel.words import SCALAR, UNIT, Monomial, Poly, Terms, add_to, upright
from proofcheck.core.terms import ONE, ZERO, Term, node
from proofcheck.prove.facts import Fact, combined, inside
from proofcheck.prove.rewriting.rewriter import Rule
from proofcheck.prove.scope import Effort, Scope, if_available
from proofcheck.prove.strategy.signs import product_of

det, inv, eye, slot = map(maker, ("det", "inv", "eye", "slot"))
_MOST_FORMS = 24


class Form(NamedTuple):
    """The determinant that we started from is the factor times that of the matrix, by the witness."""

    matrix: Term
    factor: Term
    witness: Term


def inherit_sign(scope: Scope, a: Term, part: int) -> None:
    """Of the determinant, the inverse or the pseudo-inverse of a semidefinite matrix."""
    poly = scope.algebra.normal(a)
    if poly == scope.algebra.transposed(poly):
        fact = (scope.axiom("pd_det", a) if part < 2 else None) or scope.axiom("psd_det", a)
        scope.add(fact and fact.part(part))


def describe(scope: Scope, letter: Term, a: Term) -> None:
    poly = scope.algebra.normal(a)
    inherit_sign(scope, a, 0)
    if scope.define(letter, _split(scope, a, poly)) or len(poly.terms) == 1:
        return
    forms, seen = [Form(a, ONE, ZERO)], {letter}
    for form in forms:
        for matrix, factor, fact in _moves(scope, form.matrix) if len(forms) < _MOST_FORMS else ():
            reduced = scope.simplify(scope.algebra.normal(matrix))
            simpler = scope.algebra.term(reduced.poly)
            if (key := scope.algebra.tidy(det(simpler))) not in seen:
                seen.add(key)
                same = inside(det, combined(eq(matrix, simpler), reduced.witness), reduced.poly.shape)
                witness = form.witness + form.factor * (fact.gap + factor * same.gap)
                forms.append(Form(simpler, form.factor * factor, witness))
    best = min(forms, key=lambda form: _size(scope, form.matrix))
    if best.matrix is not a:
        scope.define(letter, combined(eq(letter, best.factor * det(best.matrix)), best.witness))


def _size(scope: Scope, matrix: Term) -> Any:
    poly = scope.algebra.normal(matrix)
    sides = [sorted(map(scope.rewriter.order, p.terms), reverse=True) for p in (poly, scope.algebra.transposed(poly))]
    return poly.shape != SCALAR, len(poly.terms), poly.terms.get(UNIT) != 1, min(sides)


def _split(scope: Scope, a: Term, poly: Poly) -> Fact | None:
    algebra = scope.algebra
    for kron in scope.matrices("kron"):
        if algebra.shape(kron) == poly.shape and algebra.normal(det(kron)) == algebra.normal(det(a)):
            return scope.axiom("det_kron", *kron.args)
    if not any(monomial.word for monomial in poly.terms):
        return scope.axiom("det_identity", algebra.term(Poly(poly.terms)), poly.rows)
    if any(m.bound for m in poly.terms) and algebra.normal(node("diag", entries := node("diagonal", a))) == poly:
        return scope.axiom("det_diagonal", entries, poly.rows)
    if (first := first_block(scope, poly.rows)) is not None:
        return _of_blocks(scope, a, first, poly.rows)
    if len(poly.terms) == 1 and not (monomial := next(iter(poly.terms))).bound:
        scale = algebra.monomial_term(monomial._replace(word=()), ONE, poly.terms[monomial])
        if scale is not ONE:
            return scope.axiom("det_product", scale * eye(poly.rows), product_of(monomial.word, poly.rows))
        if len(monomial.word) == 1:
            return _of_letter(scope, upright(monomial.word[0]))
    for side in (poly, algebra.transposed(poly)):
        for head, rest in common_heads(scope, side):
            if algebra.shape(head)[1] is poly.rows and (rest.terms != {UNIT: 1}):
                return scope.axiom("det_product", head, algebra.term(rest))
    return None


@if_available
def _of_letter(scope: Scope, letter: Term) -> Fact | None:
    args = letter.args
    if letter.op in ("expm", "power"):
        return scope.axiom("expm_det" if letter.op == "expm" else "det_power", *args)
    if letter.op == "inv" and (inverse := scope.axiom("inverse", args[0])):
        size, back = scope.algebra.shape(letter)[0], inv(det(args[0]))
        product = inside(det, inverse.part(0), (size, size)).gap - scope.theorem("det_product", letter, args[0]).gap
        one = product + scope.theorem("det_identity", ONE, size).gap
        undone = scope.axiom("inverse", det(args[0]))
        return undone and combined(eq(det(letter), back), back * one - det(letter) * undone.part(0).gap)
    if letter.op == "chain_product" and scope.sizes.rising(args[2], args[1]) and "~t" in str(args[1]):
        return scope.axiom("det_product", node("member", *args[:2]), letter.with_args(args[0], args[1] - 1, args[2]))
    for rule in scope.rewriter.living():
        if len(rule.poly.terms) == 2 and letter in map(upright, rule.lead.word) and scope.once("det", rule):
            _of_rule(scope, rule)
    return None


def _of_rule(scope: Scope, rule: Rule) -> None:
    """An equation such as Q'Q = I says something about the determinants of its letters."""
    algebra, poly, lead = scope.algebra, rule.poly, rule.lead
    if len(lead.word) < 2 or lead.bound or poly.rows is not poly.columns:
        return
    head = algebra.monomial_term(lead._replace(word=()), ONE, poly.terms[lead]) * lead.word[0]
    tail = product_of(lead.word[1:], poly.rows)
    if split := scope.axiom("det_product", head, tail):
        other = algebra.tidy(head @ tail - algebra.term(poly))
        same = inside(det, combined(eq(head @ tail, other), rule.fact.gap), poly.shape)
        scope.add(combined(eq(det(head) * det(tail), det(other)), same.gap - split.gap))


def first_block(scope: Scope, size: Term) -> Term | None:
    """The size of the first block, if the claim cuts this size into blocks."""
    for letter in scope.named("slot", "unit"):
        if letter.args[0] is size and not (letter.op == "unit" and letter.args[1].op == "digits"):
            offset, width = letter.args[1:] if letter.op == "slot" else (scope.sizes.canonical(letter.args[1] - 1), ONE)
            if letter.op == "slot" or (offset.op == "number" and size.op not in ("dim", "integer")):
                return width if offset is ZERO else offset
    return None


@if_available
def _of_blocks(scope: Scope, matrix: Term, first: Term, size: Term) -> Fact | None:
    algebra = scope.algebra
    sides = slot(size, 0, first), slot(size, first, size - first)
    (a, u), (v, d) = ([algebra.tidy(left.T @ matrix @ right) for right in sides] for left in sides)

    def block(*parts: Term) -> Term:
        return node("above", node("beside", *parts[:2]), node("beside", *parts[2:]))

    if not algebra.normal(v).terms:
        whole, fact = block(a, u, v, d), scope.theorem("det_block", a, d, u)
    elif not algebra.normal(u).terms:
        whole, fact = block(a, u, v, d), scope.theorem("det_block", a.T, d.T, v.T)
    else:
        one, other = eye(first), eye(size - first)
        if scope.show(invertible(a)):
            factors = block(one, 0 * u, v @ inv(a), other), block(a, u, 0 * v, d - v @ inv(a) @ u)
        elif scope.show(invertible(d)):
            factors = block(one, u @ inv(d), 0 * v, other), block(a - u @ inv(d) @ v, 0 * u, v, d)
        elif algebra.normal(a) == algebra.normal(d) and algebra.normal(u) == algebra.normal(v):
            factors = block(one, 0 * u, one, other), block(a + u, u, 0 * v, a - u) @ block(one, 0 * u, -one, other)
            scope.add(scope.axiom("det_product", *factors[1].args))
        else:
            return None
        whole, fact = factors[0] @ factors[1], scope.theorem("det_product", *factors)
    same = scope.show(eq(matrix, whole), Effort.TRY)
    return same and combined(eq(det(matrix), fact.formula.args[1]), inside(det, same, (size, size)).gap + fact.gap)


def common_heads(scope: Scope, poly: Poly) -> Iterator[tuple[Term, Poly]]:
    """The words that every monomial begins with, and what follows."""
    words = [monomial.word for monomial in poly.terms]
    for length in range(1, min(map(len, words), default=0) + 1):
        head = words[0][:length]
        if any(word[:length] != head for word in words) or any(
            scope.rewriter.loose(letter) for letter in head if any(m.bound for m in poly.terms)
        ):
            return
        rest: Terms = {}
        for (bound, scalars, word), value in poly.terms.items():
            body = scope.algebra.times({Monomial((), scalars): value}, scope.algebra.word(word[length:]))
            add_to(rest, scope.algebra.summed(bound, body))
        yield product_of(head, poly.rows), Poly(rest, scope.algebra.shapes[head[-1]][1], poly.columns)


def _constant_columns(scope: Scope, poly: Poly) -> Iterator[tuple[Term, Poly]]:
    """A matrix whose rows are all the same is a column of ones times one of them."""
    if any(monomial.bound for monomial in poly.terms) and scope.sizes.rising(ONE, poly.rows):
        ones, row = node("ones", poly.rows, ONE), node("unit", poly.rows, ONE).T @ scope.algebra.term(poly)
        if scope.algebra.normal(ones @ row) == poly:
            yield ones, scope.algebra.normal(row)


def _moves(scope: Scope, matrix: Term) -> Iterator[tuple[Term, Term, Fact]]:
    """Another matrix and a factor, and the equation between the determinants."""
    algebra = scope.algebra
    poly = algebra.normal(matrix)
    if poly.shape == SCALAR or len(poly.terms) == 1:
        return
    if poly.terms.get(UNIT) == 1:
        rest = Poly({m: value for m, value in poly.terms.items() if m != UNIT}, *poly.shape)
        for side in (rest, algebra.transposed(rest)):
            for head, tail in [*common_heads(scope, side), *_constant_columns(scope, side)]:
                fact = scope.theorem("det_sylvester", head, algebra.term(tail))
                yield fact.formula.args[1].args[0], ONE, fact
    for monomial, value in poly.terms.items():
        if monomial.bound or (monomial == UNIT and value == 1):
            continue
        scale = algebra.monomial_term(monomial._replace(word=()), ONE, value)
        if not monomial.word and not scope.rewriter.loose(scale) and not scope.is_nonzero(scale):
            scope.open_cases[eq(scale, 0)] = None
        factors = [letter.args[0] if letter.op == "inv" else letter for letter in monomial.word]
        if all(algebra.shape(x) == poly.shape and scope.show(invertible(x)) for x in factors) and scope.is_nonzero(
            scale
        ):
            back = [x if letter.op == "inv" else inv(x) for letter, x in zip(monomial.word, factors, strict=True)]
            pivot = algebra.monomial_term(monomial, poly.rows, value)
            rest_term = inv(scale) * (product_of(tuple(back[::-1]), poly.rows) @ matrix)
            if same := scope.show(eq(matrix, pivot @ rest_term)):
                witness = inside(det, same, poly.shape).gap + scope.theorem("det_product", pivot, rest_term).gap
                yield rest_term, det(pivot), combined(eq(det(matrix), det(pivot) * det(rest_term)), witness)
