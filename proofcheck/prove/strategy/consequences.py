"""Equations that follow from the hypotheses, drawn only when the plain ones have not been enough."""

from __future__ import annotations

from functools import partial
from itertools import product

from proofcheck.budgets.prover import ProofShares, TheoremLimits
from proofcheck.core.kernel.formulas import eq, invertible
from proofcheck.core.kernel.words import SCALAR, UNIT, Poly
from proofcheck.core.terms import ONE, Term
from proofcheck.prove.facts import combined
from proofcheck.prove.notation import eye, inv, pinv, trace
from proofcheck.prove.polynomials import (
    base_and_count,
    has_sums,
    is_scalar,
    only_word,
    product_of,
    ratio,
    same_value,
    upright_letters,
    zero_like,
)
from proofcheck.prove.rewriting.rewriter import Rule
from proofcheck.prove.scope import Effort, Scope, if_available
from proofcheck.prove.theories.factors import block_columns, first_block, left_factors
from proofcheck.prove.theories.inverses import left_inverse
from proofcheck.prove.theories.letters import rewrite_argument
from proofcheck.prove.theories.ranks import compare_projectors

_PASSING_THROUGH = {"power": 2, "expm": 1, "logm": 1, "sqrtm": 1}
"""The f for which D M = M A gives f(D) M = M f(A), with their numbers of arguments. A derivative has more."""


def draw_consequences(scope: Scope, goal: Poly) -> None:
    """Add rules, from the present ones and from the goal's letters. It stops early if the goal rewrites to zero."""
    _rewrite_late_arguments(scope, goal)
    _bring_in_inverses(scope)
    for rule in scope.rewriter.current_rules():
        if goal.terms and not scope.rewriter.reduce(goal).poly.terms:
            return
        if not rule.is_alive or rule.is_definition or scope.unbound_indices(rule.fact.proof):
            continue
        if scope.first_time("consequences", rule):
            with scope.tentatively():
                _cancel_left_factor(scope, rule)
                _invert_on_other_side(scope, rule)
                _cut_into_blocks(scope, rule)
                _suggest_zero_factors(scope, rule)
                _take_entries(scope, rule, goal)
    if scope.claim.mentions("rank", "sigma"):
        for matrix in scope.claim.arguments("pinv"):
            if scope.first_time("full rank", matrix):
                scope.add(left_inverse(scope, matrix, Effort.TRY))
                scope.add(left_inverse(scope, matrix.T, Effort.TRY))
    for letter in scope.letters.named("inv", "pinv"):
        if not scope.unbound_indices(letter) and scope.first_time("closed form", letter):
            with scope.tentatively():
                if letter.op == "inv":
                    _invert_rank_one_update(scope, letter)
                else:
                    _invert_gram(scope, letter)
                    compare_projectors(scope, letter.args[0])
    _pass_functions_through(scope, goal)


def _rewrite_late_arguments(scope: Scope, goal: Poly) -> None:
    """A rule that came after a letter was described may still simplify its argument."""
    for letter in dict.fromkeys(upright_letters(scope.rewriter.reduce(goal).poly)):
        with scope.tentatively():
            rewrite_argument(scope, letter)


def _bring_in_inverses(scope: Scope) -> None:
    """What is known to be invertible, and occurs in a rule, gets an inverse, so that it can be cancelled."""
    algebra = scope.algebra
    nonzero = [algebra.term(poly) for poly, fact in scope.known.nonzeros if not scope.unbound_indices(fact.proof)]
    in_rules = {letter for rule in scope.rewriter.current_rules() for letter in upright_letters(rule.poly)}
    values = [value.args[0] for value in nonzero if value.op == "det"]
    values += [algebra.term(bound.poly) for bound in scope.known.bounds if bound.strict and len(bound.poly.terms) == 1]
    values += [value for value in nonzero if value.op != "det"]
    for value in values:
        is_in_rule = not in_rules.isdisjoint(upright_letters(algebra.normal(value)))
        if is_in_rule and value.op != "inv" and not scope.unbound_indices(value):
            scope.letters.meet(algebra.normal(inv(value)))


def _cancel_left_factor(scope: Scope, rule: Rule) -> None:
    """M X = 0 gives X = 0, if M has full column rank."""
    if not scope.claim.mentions("rank", "sigma") or any(letter.op in ("pinv", "inv") for letter in rule.lead.word):
        return
    for head, rest in left_factors(scope, rule.poly):
        if undone := scope.with_share(ProofShares.FULL_RANK, partial(left_inverse, scope, head, Effort.TRY)):
            term = scope.algebra.term(rest)
            scope.add(combined(eq(term, zero_like(rest)), pinv(head) @ rule.fact.gap - undone.gap @ term))
            return


@if_available
def _invert_on_other_side(scope: Scope, rule: Rule) -> None:
    """A B = I gives B A = I, if both are square."""
    poly = rule.poly
    if UNIT not in poly.terms or poly.shape == SCALAR or any(letter.op == "inv" for letter in rule.lead.word):
        return
    constant = poly.terms[UNIT]
    equals_identity = Poly({m: ratio(-value, constant) for m, value in poly.terms.items() if m != UNIT}, *poly.shape)
    for a, rest in left_factors(scope, equals_identity):
        if rest.rows is not poly.rows or rest.terms == {UNIT: 1}:
            continue
        b = scope.algebra.term(rest)
        theorem = scope.theorem("one_sided", a, b)
        facts = theorem.applied(combined(theorem.formula.args[0], ratio(-1, constant) * rule.fact.gap))
        is_invertible, inverse_is_b = facts.part(0), facts.part(1)
        left_law = scope.theorem("inverse", a).applied(is_invertible).part(0)
        scope.add(is_invertible)
        scope.add(combined(eq(b @ a, eye(poly.rows)), left_law.gap - inverse_is_b.gap @ a))


def _cut_into_blocks(scope: Scope, rule: Rule) -> None:
    """Each block of columns of a zero matrix is zero."""
    first = first_block(scope, rule.poly.columns)
    if first is None:
        return
    for columns in block_columns(rule.poly.columns, first):
        block = scope.algebra.term(rule.poly) @ columns
        scope.add(combined(eq(block, zero_like(scope.algebra.normal(block))), rule.fact.gap @ columns))


def _take_entries(scope: Scope, rule: Rule, goal: Poly) -> None:
    """An equation with an entrywise operation, at the rows and columns that the goal picks."""
    if rule.poly.shape == SCALAR or not has_sums(rule.poly):
        return
    units = [x for x in dict.fromkeys(upright_letters(goal)) if x.op == "unit" and not scope.unbound_indices(x)]
    rows, columns = ([ONE] if size is ONE else [x for x in units if x.args[0] is size] for size in rule.poly.shape)
    for row, column in product(rows, columns):
        scope.add(combined(eq(row.T @ scope.algebra.term(rule.poly) @ column, 0), row.T @ rule.fact.gap @ column))


def _invert_gram(scope: Scope, letter: Term) -> None:
    """The pseudo-inverse of M' M is that of M times its transpose."""
    word = only_word(scope.algebra.normal(letter.args[0]))
    factor = product_of(word[len(word) // 2 :])
    is_palindrome = bool(word) and len(word) % 2 == 0 and scope.algebra.reversed(word) == word
    if is_palindrome and same_value(scope.algebra, factor.T @ factor, letter.args[0]):
        scope.define(letter, scope.conclude("pinv_gram", factor))


def _suggest_zero_factors(scope: Scope, rule: Rule) -> None:
    """If a product is zero, either a scalar factor is, or that can be cancelled."""
    if len(rule.poly.terms) != 1 or rule.lead.bound:
        return
    powers = [base_and_count(atom, exponent) for atom, exponent in rule.lead.scalars]
    if rule.lead.word or sum(count for _, count in powers) > 1:
        for base, _ in powers:
            if not scope.show_nonzero(base):
                scope.progress.suggest_case(eq(base, 0))


def _invert_rank_one_update(scope: Scope, letter: Term) -> None:
    """Sherman and Morrison's formula for inv(A + u v'), where A is invertible too."""
    algebra, (matrix,) = scope.algebra, letter.args
    poly = algebra.normal(matrix)
    if len(poly.terms) < 2:
        return
    for monomial, value in poly.terms.items():
        if monomial.bound or not any(algebra.shapes[factor][1] is ONE for factor in monomial.word[:-1]):
            continue
        update = algebra.monomial_term(monomial, poly.rows, value)
        rest = algebra.tidy(matrix - update)
        denominator = 1 + trace(inv(rest) @ update)
        if scope.show(invertible(rest)) and scope.show_nonzero(denominator):
            formula = inv(rest) - inv(rest) @ update @ inv(rest) / denominator
            scope.define(letter, scope.show(eq(letter, formula), Effort.TRY))
            return


def _pass_functions_through(scope: Scope, goal: Poly) -> None:
    """D M = M A gives f(D) M = M f(A). M is looked for among the letters of the goal, and the symbols."""
    algebra = scope.algebra
    scope.letters.meet(goal)
    functions = [x for x in scope.letters.named(*_PASSING_THROUGH) if len(x.args) == _PASSING_THROUGH[x.op]]
    functions = [x for x in functions if not is_scalar(algebra, x)][: TheoremLimits.FUNCTIONS_PASSED]
    letters = dict.fromkeys(upright_letters(scope.rewriter.reduce(goal).poly) + scope.letters.symbols())
    matrices = [letter for letter in letters if letter in algebra.shapes and not is_scalar(algebra, letter)]
    for function, vectors in product(functions, matrices):
        if scope.first_time("eigenvector", function, vectors):
            with scope.tentatively():
                _apply_to_eigenvectors(scope, function, vectors)
    for function, inverse in product(functions, scope.letters.named("pinv")):
        with scope.tentatively():
            _apply_to_null_spaces(scope, function, inverse)
    candidates = [*matrices, *[matrix.T for matrix in matrices]][: TheoremLimits.MATRICES_PASSED_THROUGH]
    for left, right, between in product(functions, functions, candidates):
        if left.op == right.op:
            _pass_through(scope, left, right, between)


def _pass_through(scope: Scope, left: Term, right: Term, between: Term) -> None:
    """Relate two values of one function, or their transposes, across a matrix."""
    algebra, exponent = scope.algebra, left.args[1:]
    for d, a in product((left.args[0], left.args[0].T), (right.args[0], right.args[0].T)):
        step = algebra.tidy(d), algebra.tidy(a), algebra.tidy(between), exponent, left.op
        if algebra.shape(between) != (algebra.shape(d)[0], algebra.shape(a)[0]) or between in (left, right):
            continue
        if scope.first_time("through", *step) and scope.show(eq(d @ between, between @ a)):
            scope.learn(f"{left.op}_through", a, d, between, *exponent, effort=Effort.TRY)


def _apply_to_eigenvectors(scope: Scope, function: Term, vectors: Term) -> None:
    """D M = c M gives f(D) M = f(c) M; and if D = c M, the complement of an idempotent M has the eigenvalue 0."""
    algebra, (d, *exponent) = scope.algebra, function.args
    image, size = scope.rewriter.reduce(algebra.normal(d @ vectors)).poly, algebra.shape(vectors)[1]
    if any(monomial.word != (vectors,) or monomial.bound for monomial in image.terms):
        return
    eigenvalue = algebra.term(Poly({monomial._replace(word=()): value for monomial, value in image.terms.items()}))
    scope.learn(f"{function.op}_through", eigenvalue * eye(size), d, vectors, *exponent)
    if size is algebra.shape(d)[0]:
        scope.learn(f"{function.op}_through", 0 * eye(size), d, eye(size) - vectors, *exponent)


def _apply_to_null_spaces(scope: Scope, function: Term, inverse: Term) -> None:
    """D N = 0 gives f(D) N = f(0) N, where N projects on a null space of a matrix with a pseudo-inverse."""
    (d, *exponent), (matrix,) = function.args, inverse.args
    size = scope.algebra.shape(d)[0]
    for projector in (matrix @ inverse, inverse @ matrix):
        if scope.algebra.shape(projector)[0] is size and scope.first_time("null space", function, projector):
            scope.learn(f"{function.op}_through", 0 * eye(size), d, eye(size) - projector, *exponent)
