"""Equations that follow from the hypotheses, drawn only when the plain ones have not been enough."""

from __future__ import annotations

from functools import partial
from itertools import product

from proofcheck.core.kernel.formulas import eq, invertible, maker
from proofcheck.core.kernel.sums import letters_of
from proofcheck.core.kernel.words import SCALAR, UNIT, Poly, upright
from proofcheck.core.terms import ONE, ZERO, Term, node
from proofcheck.prove.facts import combined
from proofcheck.prove.rewriting.rewriter import Rule, ratio, zero_like
from proofcheck.prove.scope import Effort, Scope, if_available
from proofcheck.prove.theories.determinants import common_heads, first_block
from proofcheck.prove.theories.matrix_letters import left_inverse

inv, pinv, eye, slot = map(maker, ("inv", "pinv", "eye", "slot"))
_FUNCTIONS = ("power", "expm", "logm", "sqrtm")


def draw_consequences(scope: Scope, goal: Poly) -> None:
    _inverses(scope)
    for rule in scope.rewriter.living():
        if goal.terms and not scope.rewriter.reduce(goal).poly.terms:
            return
        if (
            rule.alive
            and not rule.forced
            and not scope.rewriter.loose(rule.fact.proof)
            and scope.once("consequences", rule)
        ):
            with scope.trying():
                _cancel(scope, rule)
                _two_sided(scope, rule)
                _blocks(scope, rule)
    for term in scope.matrices("pinv") if scope.mentions("rank", "sigma") else ():
        for matrix in (term.args[0], term.args[0].T) if scope.once("full rank", term) else ():
            scope.add(left_inverse(scope, matrix, Effort.TRY))
    for letter in scope.named("inv", "pinv"):
        if not scope.rewriter.loose(letter) and scope.once("closed form", letter):
            with scope.trying():
                if letter.op == "inv":
                    _rank_one_update(scope, letter)
                else:
                    _kept_rank(scope, letter.args[0])
    _passing_through(scope, goal)


def _inverses(scope: Scope) -> None:
    """What is known to be invertible gets an inverse, so that it can be cancelled."""
    algebra = scope.algebra
    values = [algebra.term(poly) for poly, fact in scope.nonzeros if not scope.rewriter.loose(fact.proof)]
    used = {upright(letter) for rule in scope.rewriter.living() for m in rule.poly.terms for letter in letters_of(m)}
    matrices = [value.args[0] for value in values if value.op == "det"]
    matrices += [algebra.term(bound.poly) for bound in scope.bounds if bound.strict and len(bound.poly.terms) == 1]
    for value in [*matrices, *[value for value in values if value.op != "det"]]:
        letters = {upright(letter) for monomial in algebra.normal(value).terms for letter in letters_of(monomial)}
        if letters & used and value.op != "inv" and not scope.rewriter.loose(value):
            scope.visit(algebra.normal(inv(value)))


def _cancel(scope: Scope, rule: Rule) -> None:
    """A factor of full column rank, on the left of an equation."""
    if not scope.mentions("rank", "sigma") or any(letter.op in ("pinv", "inv") for letter in rule.lead.word):
        return
    for head, rest in common_heads(scope, rule.poly):
        if undone := scope.sparing(0.1, partial(left_inverse, scope, head, Effort.TRY)):
            term = scope.algebra.term(rest)
            scope.add(combined(eq(term, zero_like(rest)), pinv(head) @ rule.fact.gap - undone.gap @ term))
            return


@if_available
def _two_sided(scope: Scope, rule: Rule) -> None:
    """A B = I gives B A = I, if both are square."""
    poly = rule.poly
    if UNIT not in poly.terms or poly.shape == SCALAR or any(letter.op == "inv" for letter in rule.lead.word):
        return
    others = Poly({m: ratio(-value, poly.terms[UNIT]) for m, value in poly.terms.items() if m != UNIT}, *poly.shape)
    for head, rest in common_heads(scope, others):
        if rest.rows is poly.rows and rest.terms != {UNIT: 1}:
            axiom = scope.theorem("one_sided", head, scope.algebra.term(rest))
            facts = axiom.applied(combined(axiom.formula.args[0], ratio(-1, poly.terms[UNIT]) * rule.fact.gap))
            other_way = scope.theorem("inverse", head).applied(facts.part(0)).part(0)
            scope.add(facts.part(0))
            scope.add(
                combined(
                    eq(facts.formula.args[1].args[1] @ head, eye(poly.rows)), other_way.gap - facts.part(1).gap @ head
                )
            )


def _blocks(scope: Scope, rule: Rule) -> None:
    size = rule.poly.columns
    if (first := first_block(scope, size)) is not None:
        for part in (slot(size, ZERO, first), slot(size, first, size - first)):
            block = scope.algebra.term(rule.poly) @ part
            scope.add(combined(eq(block, zero_like(scope.algebra.normal(block))), rule.fact.gap @ part))


def _rank_one_update(scope: Scope, letter: Term) -> None:
    """Sherman and Morrison's formula, where the rest of the matrix is invertible too."""
    algebra, (matrix,) = scope.algebra, letter.args
    poly = algebra.normal(matrix)
    for monomial, value in poly.terms.items() if len(poly.terms) > 1 else ():
        if not monomial.bound and any(algebra.shapes[x][1] is ONE for x in monomial.word[:-1]):
            update = algebra.monomial_term(monomial, poly.rows, value)
            rest = algebra.tidy(matrix - update)
            if scope.show(invertible(rest)):
                scale = 1 + node("trace", inv(rest) @ update)
                if scope.is_nonzero(scale):
                    formula = inv(rest) - inv(rest) @ update @ inv(rest) / scale
                    scope.define(letter, scope.show(eq(letter, formula), Effort.TRY))
                    return


def _kept_rank(scope: Scope, matrix: Term) -> None:
    poly = scope.algebra.normal(matrix)
    for side in (poly, scope.algebra.transposed(poly)) if scope.mentions("rank") else ():
        for head, rest in common_heads(scope, side):
            if rest.terms != {UNIT: 1}:
                scope.learn("rank_kept", head, scope.algebra.term(rest), premises=Effort.TRY)


def _passing_through(scope: Scope, goal: Poly) -> None:
    """D M = M A gives f(D) M = M f(A)."""
    algebra = scope.algebra
    scope.visit(goal)
    functions = [letter for letter in scope.named(*_FUNCTIONS) if len(letter.args) == 1 + (letter.op == "power")]
    functions = [letter for letter in functions if algebra.shape(letter) != SCALAR][:6]
    present = [upright(x) for monomial in scope.rewriter.reduce(goal).poly.terms for x in letters_of(monomial)]
    present = [
        x for x in dict.fromkeys(present + scope.named("var")) if x in algebra.shapes and algebra.shape(x) != SCALAR
    ]
    for function, between in product(functions, present):
        if scope.once("eigenvector", function, between):
            with scope.trying():
                _on_eigenvectors(scope, function, between)
    for first, second in product(functions, repeat=2):
        for between in [*present, *[letter.T for letter in present]][:24] if first.op == second.op else ():
            for d, a in product((first.args[0], first.args[0].T), (second.args[0], second.args[0].T)):
                key = algebra.tidy(d), algebra.tidy(a), algebra.tidy(between), first.args[1:], first.op
                fits = algebra.shape(between) == (algebra.shape(d)[0], algebra.shape(a)[0])
                new = fits and between not in (first, second) and scope.once("through", *key)
                if new and scope.show(eq(d @ between, between @ a)):
                    scope.learn(f"{first.op}_through", a, d, between, *first.args[1:], premises=Effort.TRY)


def _on_eigenvectors(scope: Scope, function: Term, vectors: Term) -> None:
    """D M = c M gives f(D) M = f(c) M; and if D = c M, the complement of an idempotent M has the eigenvalue 0."""
    algebra, d = scope.algebra, function.args[0]
    image, size = scope.rewriter.reduce(algebra.normal(d @ vectors)).poly, algebra.shape(vectors)[1]
    if all(monomial.word == (vectors,) and not monomial.bound for monomial in image.terms):
        value = algebra.term(Poly({monomial._replace(word=()): c for monomial, c in image.terms.items()}))
        scope.learn(f"{function.op}_through", value * eye(size), d, vectors, *function.args[1:])
        if size is algebra.shape(d)[0]:
            scope.learn(f"{function.op}_through", 0 * eye(size), d, eye(size) - vectors, *function.args[1:])
