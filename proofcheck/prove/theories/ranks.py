"""The rank axioms, taken at the ways in which the matrices of a claim are products and sums of each other."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import permutations, product

from proofcheck.core.kernel.formulas import FALSE, eq, invertible, le, maker
from proofcheck.core.kernel.words import SCALAR, UNIT, Poly, Word
from proofcheck.core.terms import ONE, ZERO, Term, fingerprint, node, subterms
from proofcheck.prove.facts import Fact, assumed, combined, inside, supposing
from proofcheck.prove.scope import Effort, Scope, if_available
from proofcheck.prove.strategy.signs import product_of
from proofcheck.prove.theories.determinants import common_heads, first_block

rank, eye, inv = map(maker, ("rank", "eye", "inv"))
_MOST_RANKS, _MOST_PAIRED = 20, 5


def gather_ranks(scope: Scope, goal: Poly) -> None:
    algebra = scope.algebra
    stated = [term.args[0] for term in scope.matrices("rank")]
    wanted = [atom.args[0] for monomial in goal.terms for atom, _ in monomial.scalars if atom.op == "rank"]
    if not (wanted or (stated and any(atom.op == "sigma" for m in goal.terms for atom, _ in m.scalars))):
        return
    for letter in scope.named("sigma"):
        if scope.once("counted", letter):
            _count_singular_values(scope, letter)
    known = len(scope.bounds)
    for a, b in permutations(list(dict.fromkeys(map(algebra.tidy, wanted + stated)))[:_MOST_PAIRED], 2):
        if scope.once("rank pair", a, b):
            _relate(scope, a, b)
    # From the ranks in the goal to their factors; the claim's other ranks are taken apart only once.
    own = list(dict.fromkeys(atom for a in wanted for atom in _ranks_in(scope.algebra.normal(rank(a)))))
    own += [x for bound in scope.bounds[known:] for x in _ranks_in(scope.simplify(bound.poly).poly) if x not in own][:6]
    for letter in own:
        own += [part for part in _parts(scope, letter) if part not in own][: _MOST_RANKS - len(own)]
    for letter in [atom for a in stated[:_MOST_PAIRED] for atom in _ranks_in(algebra.normal(rank(a)))]:
        _parts(scope, letter)
    scope.visit(goal)
    for letter in scope.named("rank"):
        scope.learn("rank_sides", letter.args[0])
    for term in scope.matrices("hadamard", "kron") if stated else ():
        scope.learn(f"rank_{term.op}", *term.args)
    for denial in list(scope.known):
        if denial.op == "lt" and any(x.op == "rank" for x in denial.args):
            scope.learn("integers", *denial.args)


def _ranks_in(poly: Poly) -> list[Term]:
    return [atom for monomial in poly.terms for atom, _ in monomial.scalars if atom.op == "rank"]


def _parts(scope: Scope, letter: Term) -> list[Term]:
    """The ranks that bound this one."""
    known = len(scope.bounds)
    if not scope.rewriter.loose(letter) and scope.once("rank", letter):
        with scope.trying():
            _take_apart(scope, letter.args[0])
    return [atom for bound in scope.bounds[known:] for atom in _ranks_in(scope.simplify(bound.poly).poly)]


def _collapses(scope: Scope, left: Term, right: Term) -> bool:
    """Whether rewriting makes the product no longer than its factors."""
    algebra, weight = scope.algebra, scope.rewriter.order.weight
    if max(len(algebra.normal(factor).terms) for factor in (left, right)) > 3:
        return False
    reduced = scope.rewriter.reduce(algebra.normal(left @ right))
    longest = max((weight(m) for factor in (left, right) for m in algebra.normal(factor).terms), default=0)
    return bool(reduced.steps) and all(weight(monomial) <= longest for monomial in reduced.poly.terms)


@if_available
def _count_singular_values(scope: Scope, letter: Term) -> None:
    """The i-th singular value is zero exactly if the rank is below i."""
    forward, backward = scope.theorem("sigma_rank", *letter.args).parts()
    below, vanishes = forward.formula.args
    if positive := scope.is_positive(letter):
        scope.add(supposing(below, combined(FALSE, positive.gap - forward.applied(assumed(below)).gap)))
    elif any(
        part.op in ("le", "lt") and any(x.op == "rank" for x in subterms(part)) for part in scope.context.parts
    ) and (fact := scope.show(below, Effort.TRY)):
        scope.add(forward.applied(fact))
    elif fact := scope.show(le(*below.args[::-1]), Effort.TRY):
        nonpositive = le(letter, 0)
        zero = scope.theorem("antisymmetry", letter, ZERO).applied(
            assumed(nonpositive), scope.theorem("sigma", *letter.args).part(1)
        )
        scope.add(supposing(nonpositive, combined(FALSE, backward.applied(Fact(vanishes, zero.proof)).gap + fact.gap)))


@if_available
def _relate(scope: Scope, a: Term, b: Term) -> None:
    algebra = scope.algebra
    for other in (b, b.T):
        if algebra.shape(a) == algebra.shape(other):
            for rest in (a - other, a + other):
                if len(algebra.normal(rest).terms) <= max(len(algebra.normal(x).terms) for x in (a, b)):
                    scope.learn("rank_sum", rest, a - rest)
    for small, large in product((a, a.T), (b, b.T)) if scope.named("pinv") else ():
        through = node("pinv", large) @ small
        if algebra.shape(small)[0] is algebra.shape(large)[0] and (same := scope.show(eq(large @ through, small))):
            bound = (
                scope.theorem("rank_product", large, through).part(0).gap + inside(rank, same, algebra.shape(small)).gap
            )
            scope.add(combined(le(rank(small), rank(large)), bound))
    for left, right in ((a, b), (a.T, b), (a, b.T)):
        if algebra.shape(left)[1] is algebra.shape(right)[0] and _collapses(scope, left, right):
            _product(scope, left, right)


def _product(scope: Scope, left: Term, right: Term) -> None:
    middle = scope.algebra.shape(left)[1]
    scope.learn("rank_product", left, right)
    scope.learn("rank_frobenius", left, eye(middle), right)


def _take_apart(scope: Scope, a: Term) -> None:
    algebra = scope.algebra
    poly = algebra.normal(a)
    if not poly.terms or poly.terms == {UNIT: 1}:
        return
    if (
        poly.rows is poly.columns
        and poly.shape != SCALAR
        and scope.mentions("det", "pd", "eye")
        and scope.show(invertible(a))
    ):
        product = scope.theorem("inverse", a).applied(scope.show(invertible(a))).part(0)  # type: ignore[arg-type]
        scope.add(inside(rank, product, poly.shape))
        scope.learn("rank_product", inv(a), a)
    if poly.rows is poly.columns and _collapses(scope, a, a):
        _product(scope, a, a)
    for side in (poly, algebra.transposed(poly)):
        for head, rest in common_heads(scope, side) if len(poly.terms) > 1 else ():
            _product(scope, head, algebra.term(rest))
    _blocks(scope, a)
    if len(poly.terms) > 1:
        for term in scope.matrices("matmul", "add"):
            if algebra.tidy(rank(term)) is algebra.tidy(rank(a)) and len(term.args) == 2:
                if term.op == "matmul":
                    _product(scope, *term.args)
                else:
                    scope.learn("rank_sum", *term.args)
        if len(poly.terms) <= 4:
            scope.learn("rank_sum", a.args[0], node("add", *a.args[1:]))
        return
    ((monomial, value),) = poly.terms.items()
    if monomial.bound:
        return
    if monomial.scalars or abs(value) != 1:
        scale, plain = (
            algebra.monomial_term(monomial._replace(word=()), ONE, value),
            product_of(monomial.word, poly.rows),
        )
        scope.learn("rank_scaled", plain, scale)
        if scope.is_nonzero(scale):
            scope.learn("rank_scaled", a, inv(scale))
        return
    cuts = list(_cuts(scope, monomial.word))
    for left, right in cuts:
        _product(scope, left, right)
        for factor, whole in ((left, left @ right), (right.T, right.T @ left.T)):
            if (
                len(set(algebra.shape(factor))) == 1
                and scope.mentions("det", "pd", "eye")
                and scope.show(invertible(factor))
            ):
                scope.learn("rank_product", inv(factor), whole)
        if algebra.normal(left.T) == algebra.normal(right):
            scope.learn("rank_gram", right)
    word = monomial.word
    if len(word) == 3 and algebra.reversed(word[:1]) == word[2:] and scope.show(node("psd", word[1])):
        root = node("sqrtm", word[1])
        scope.learn("rank_gram", root @ word[2])
        _product(scope, root, root @ word[2])
        _product(scope, word[1], word[2])
        if scope.show(invertible(word[1])):
            scope.learn("rank_product", inv(word[1]), word[1] @ word[2])
    for first in range(1, len(word) - 1) if len(word) <= 4 else ():
        for second in range(first + 1, len(word)):
            parts = word[:first], word[first:second], word[second:]
            scope.learn("rank_frobenius", *[product_of(part, poly.rows) for part in parts])


def _blocks(scope: Scope, a: Term) -> None:
    """A part has no larger rank, and the parts of a block diagonal add up."""
    algebra, parts = scope.algebra, []
    for side, size in zip((a.T, a), algebra.shape(a), strict=True):
        if (first := first_block(scope, size)) is not None:
            parts.append([node("slot", size, ZERO, first), node("slot", size, first, size - first)])
            for part in parts[-1]:
                scope.learn("rank_product", side, part)
    if len(parts) == 2:
        (upper, right), (left, lower) = ([algebra.tidy(row.T @ a @ column) for column in parts[1]] for row in parts[0])
        if not algebra.normal(right).terms and not algebra.normal(left).terms:
            scope.learn("rank_block", upper, lower)
        elif not algebra.normal(left).terms:
            scope.learn("rank_triangle", upper, lower, right)
        elif not algebra.normal(right).terms:
            scope.learn("rank_triangle", upper.T, lower.T, left.T)


def _cuts(scope: Scope, word: Word) -> Iterator[tuple[Term, Term]]:
    """Between letters, and inside a chain at each layer that the claim mentions."""
    mentioned = [x for term in scope.matrices("member", "chain_product") for x in (term.args[1], term.args[-1] - 1)]
    mentioned += sorted((symbol for symbol in scope.symbols if symbol.op == "index"), key=fingerprint)
    for k, letter in enumerate(word):
        if k:
            yield product_of(word[:k], letter), product_of(word[k:], letter)
        core = letter.args[0] if letter.op == "transpose" else letter
        for place in dict.fromkeys(map(scope.sizes.canonical, mentioned)) if core.op == "chain_product" else ():
            chain, top, bottom = core.args
            if scope.sizes.rising(bottom - 1, place, top):
                upper, lower = core.with_args(chain, top, place + 1), core.with_args(chain, place, bottom)
                left, right = (upper, lower) if core is letter else (lower.T, upper.T)
                yield product_of((*word[:k], left), letter), product_of((right, *word[k + 1 :]), letter)
