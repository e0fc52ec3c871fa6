"""The theorems on ranks, taken at the ways in which the matrices of a claim are products and sums of each other."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations, permutations, product

from proofcheck.budgets.prover import RankLimits
from proofcheck.core.kernel.formulas import eq, invertible, le, psd
from proofcheck.core.kernel.words import SCALAR, UNIT, Poly, Word, upright
from proofcheck.core.terms import ONE, ZERO, Term, fingerprint, node, subterms
from proofcheck.prove.facts import Fact, assumed, combined, inside, refuted
from proofcheck.prove.kinds import is_index
from proofcheck.prove.notation import eye, inv, pinv, rank
from proofcheck.prove.polynomials import (
    atoms_of,
    is_square,
    length,
    only_word,
    product_of,
    same_shape,
    same_value,
    scalar_factor,
)
from proofcheck.prove.scope import Effort, Scope, if_available
from proofcheck.prove.theories.factors import block_columns, first_block, left_factors


def describe_rank(scope: Scope, letter: Term, a: Term) -> None:
    """It is the trace of a projector: of pinv(A) A, where the claim has that pseudo-inverse, or of an idempotent A."""
    poly = scope.algebra.normal(a)
    if not poly.terms or any(a in (b, scope.algebra.tidy(b.T)) for b in scope.claim.arguments("pinv")):
        scope.learn("rank_trace", a)
    elif poly.terms.keys() == {UNIT} and poly.terms[UNIT] < 0:
        scope.define(letter, scope.conclude("rank_idempotent", -a))
    elif poly.rows is poly.columns and len(poly.terms) <= RankLimits.LONGEST_IDEMPOTENT:
        # The normal form may have changed the sign of the matrix.
        for matrix in (a, -a):
            if scope.define(letter, scope.conclude("rank_idempotent", matrix)):
                return


def gather_ranks(scope: Scope, goal: Poly) -> None:
    """Relate the ranks of the goal and of the claim to each other, and to those of their factors and summands."""
    algebra = scope.algebra
    stated, wanted = scope.claim.arguments("rank"), [letter.args[0] for letter in _ranks_in(goal)]
    measured = [atom.args[0] for atom in atoms_of(goal) if atom.op == "sigma"]
    if not wanted and not any(stated or _has_bottleneck(scope, matrix) for matrix in measured):
        return
    for letter in scope.letters.named("sigma"):
        if scope.first_time("counted", letter):
            _count_singular_values(scope, letter)
    bounds_before = len(scope.known.bounds)
    for a, b in permutations(list(dict.fromkeys(map(algebra.tidy, wanted + stated)))[: RankLimits.PAIRED], 2):
        if scope.first_time("rank pair", a, b):
            _relate(scope, a, b)
    # From the ranks in the goal on to their parts, and theirs; the claim's other ranks are taken apart only once.
    queue = list(dict.fromkeys(letter for a in wanted for letter in _ranks_in(algebra.normal(rank(a)))))
    queue += [letter for letter in _ranks_since(scope, bounds_before) if letter not in queue][: RankLimits.FROM_PAIRS]
    for letter in queue:
        parts = [part for part in _take_apart_once(scope, letter) if part not in queue]
        queue += parts[: RankLimits.TAKEN_APART - len(queue)]
    for letter in [letter for a in stated[: RankLimits.PAIRED] for letter in _ranks_in(algebra.normal(rank(a)))]:
        _take_apart_once(scope, letter)
    scope.letters.meet(goal)
    for letter in scope.letters.named("rank"):
        scope.learn("rank_sides", letter.args[0])
    if stated:
        for term in scope.claim.terms("hadamard", "kron"):
            scope.learn(f"rank_{term.op}", *term.args)
    for formula in list(scope.known.facts):
        if formula.op == "lt" and any(side.op == "rank" for side in formula.args):
            scope.learn("integers", *formula.args)


def _ranks_in(poly: Poly) -> list[Term]:
    """The ranks among its atoms."""
    return [atom for atom in atoms_of(poly) if atom.op == "rank"]


def _ranks_since(scope: Scope, bounds_before: int) -> list[Term]:
    """The ranks in the bounds that have come since there were that many."""
    return [
        letter for bound in scope.known.bounds[bounds_before:] for letter in _ranks_in(scope.simplify(bound.poly).poly)
    ]


@if_available
def _count_singular_values(scope: Scope, sigma: Term) -> None:
    """The i-th singular value is zero exactly if the rank is below i. Take in whichever side follows."""
    forward, backward = scope.theorem("sigma_rank", *sigma.args).parts()
    rank_is_below, vanishes = forward.formula.args
    if positive := scope.show_positive(sigma):
        scope.add(refuted(rank_is_below, positive.gap - forward.applied(assumed(rank_is_below)).gap))
    elif _may_lack_rank(scope, sigma.args[0]) and (below := scope.show(rank_is_below, Effort.TRY)):
        scope.add(forward.applied(below))
    elif at_least := scope.show(le(*reversed(rank_is_below.args)), Effort.TRY):
        nonpositive, antisymmetry = le(sigma, 0), scope.theorem("antisymmetry", sigma, ZERO)
        zero = antisymmetry.applied(assumed(nonpositive), scope.theorem("sigma", *sigma.args).part(1))
        scope.add(refuted(nonpositive, backward.applied(Fact(vanishes, zero.proof)).gap + at_least.gap))


def _may_lack_rank(scope: Scope, matrix: Term) -> bool:
    """Whether the matrix is a product that passes through a narrow side, or an assumption bounds a rank."""
    if _has_bottleneck(scope, matrix):
        return True
    inequalities = [part for part in scope.context.parts if part.op in ("le", "lt")]
    return any(term.op == "rank" for term in subterms(*inequalities))


def _has_bottleneck(scope: Scope, matrix: Term) -> bool:
    """Whether it is a product, and some side between two factors is shorter than both of its own."""
    poly = scope.algebra.normal(matrix)
    sides = [scope.algebra.shapes[letter][1] for letter in only_word(poly)[:-1]]
    return any(all(scope.sizes.rising(side + 1, own) for own in poly.shape) for side in sides)


# Two matrices.


def _relate(scope: Scope, a: Term, b: Term) -> None:
    """Where their sum or difference is short, where one spans the other, and where their product is short."""
    algebra = scope.algebra
    for other in (b, b.T):
        if same_shape(algebra, a, other):
            for rest in (a - other, a + other):
                if length(algebra, rest) <= max(length(algebra, a), length(algebra, b)):
                    scope.learn("rank_sum", rest, a - rest)
    if scope.letters.named("pinv"):
        for small, large in product((a, a.T), (b, b.T)):
            scope.add(_by_column_space(scope, small, large))
    for left, right in ((a, b), (a.T, b), (a, b.T)):
        if algebra.shape(left)[1] is algebra.shape(right)[0] and _collapses(scope, left, right):
            _bound_product(scope, left, right)


@if_available
def _by_column_space(scope: Scope, small: Term, large: Term) -> Fact | None:
    """That one rank is at most another, if projecting on the columns of the large matrix leaves the small one."""
    if scope.algebra.shape(small)[0] is not scope.algebra.shape(large)[0]:
        return None
    coefficients = pinv(large) @ small
    same = scope.show(eq(large @ coefficients, small))
    if same is None:
        return None
    bound = scope.theorem("rank_product", large, coefficients).part(0)
    return combined(le(rank(small), rank(large)), bound.gap + inside(rank, same, scope.algebra.shape(small)).gap)


def _collapses(scope: Scope, left: Term, right: Term) -> bool:
    """Whether rewriting makes the product no heavier than its factors."""
    algebra, weight = scope.algebra, scope.rewriter.order.weight
    if max(length(algebra, left), length(algebra, right)) > RankLimits.LONGEST_FACTOR:
        return False
    reduced = scope.rewriter.reduce(algebra.normal(left @ right))
    heaviest = max((weight(m) for factor in (left, right) for m in algebra.normal(factor).terms), default=0)
    return bool(reduced.steps) and all(weight(monomial) <= heaviest for monomial in reduced.poly.terms)


def _bound_product(scope: Scope, left: Term, right: Term) -> None:
    """The rank of a product from above, and by Sylvester's inequality from below."""
    scope.learn("rank_product", left, right)
    scope.learn("rank_frobenius", left, eye(scope.algebra.shape(left)[1]), right)


def compare_projectors(scope: Scope, matrix: Term) -> None:
    """A matrix has the column space of a first factor, or of another that spans it, if it has that one's rank."""
    if not scope.claim.mentions("rank"):
        return
    poly = scope.algebra.normal(matrix)
    for side in (poly, scope.algebra.transposed(poly)):
        for head, rest in left_factors(scope, side):
            if rest.terms != {UNIT: 1}:
                scope.learn("rank_kept", head, scope.algebra.term(rest), effort=Effort.TRY)
    others = [other for other in scope.claim.arguments("pinv") if not same_value(scope.algebra, other, matrix)]
    for other, own in product(others[: RankLimits.PAIRED], (matrix, matrix.T)):
        is_alike = scope.algebra.shape(other)[0] is scope.algebra.shape(own)[0]
        if is_alike and scope.show(eq(other @ pinv(other) @ own, own)):
            scope.learn("same_span", other, own, effort=Effort.TRY)


# One matrix.


def _take_apart_once(scope: Scope, letter: Term) -> list[Term]:
    """Bound a rank by those of its parts, and return these."""
    bounds_before = len(scope.known.bounds)
    if not scope.unbound_indices(letter) and scope.first_time("rank", letter):
        with scope.tentatively():
            _take_apart(scope, letter.args[0])
    return _ranks_since(scope, bounds_before)


def _take_apart(scope: Scope, a: Term) -> None:
    """By its inverse, its square and its blocks, and then as a sum, a multiple or a word."""
    algebra, poly = scope.algebra, scope.algebra.normal(a)
    if not poly.terms or poly.terms == {UNIT: 1}:
        return
    if poly.shape != SCALAR and _evidently_invertible(scope, a) and (laws := scope.conclude("inverse", a)):
        scope.add(inside(rank, laws.part(0), poly.shape))
        scope.learn("rank_product", inv(a), a)
    if poly.rows is poly.columns and _collapses(scope, a, a):
        _bound_product(scope, a, a)
    if len(poly.terms) > 1:
        for side in (poly, algebra.transposed(poly)):
            for head, rest in left_factors(scope, side):
                _bound_product(scope, head, algebra.term(rest))
    _take_blocks_apart(scope, a)
    if len(poly.terms) > 1:
        _take_sum_apart(scope, a)
        return
    ((monomial, value),) = poly.terms.items()
    if monomial.bound:
        return
    if monomial.scalars or abs(value) != 1:
        scale = scalar_factor(algebra, monomial, value)
        scope.learn("rank_scaled", product_of(monomial.word, poly.rows), scale)
        if scope.show_nonzero(scale):
            scope.learn("rank_scaled", a, inv(scale))
    else:
        _take_word_apart(scope, monomial.word)


def _evidently_invertible(scope: Scope, a: Term) -> bool:
    """It is asked only where the claim has something that could make a matrix invertible."""
    if not is_square(scope.algebra, a) or not scope.claim.mentions("det", "pd", "eye"):
        return False
    return scope.show(invertible(a)) is not None


def _has_orthonormal_columns(scope: Scope, a: Term) -> bool:
    """Whether the rules so far say so."""
    reduced = scope.rewriter.reduce(scope.algebra.normal(a.T @ a))
    return bool(reduced.steps) and reduced.poly.terms == {UNIT: 1}


def _take_sum_apart(scope: Scope, a: Term) -> None:
    """As the claim wrote it, and if it is short, by its first monomial."""
    algebra = scope.algebra
    for term in scope.claim.terms("matmul", "add"):
        if algebra.tidy(rank(term)) is algebra.tidy(rank(a)) and len(term.args) == 2:
            if term.op == "matmul":
                _bound_product(scope, *term.args)
            else:
                scope.learn("rank_sum", *term.args)
    if length(algebra, a) <= RankLimits.LONGEST_SUM:
        scope.learn("rank_sum", a.args[0], node("add", *a.args[1:]))


def _take_word_apart(scope: Scope, word: Word) -> None:
    """At each cut in two, and if it is short, in three. An invertible or orthonormal factor keeps the rank."""
    algebra = scope.algebra
    for left, right in list(_cuts(scope, word)):
        _bound_product(scope, left, right)
        for factor, whole in ((left, left @ right), (right.T, right.T @ left.T)):
            if _evidently_invertible(scope, factor):
                scope.learn("rank_product", inv(factor), whole)
            elif _has_orthonormal_columns(scope, factor):
                scope.learn("rank_product", factor.T, whole)
        if same_value(algebra, left.T, right):
            scope.learn("rank_gram", right)
    if len(word) == 3 and algebra.reversed(word[:1]) == word[2:] and scope.show(psd(word[1])):
        _take_congruence_apart(scope, word[1], word[2])
    if len(word) <= RankLimits.LONGEST_WORD:
        for first, second in combinations(range(1, len(word)), 2):
            scope.learn("rank_frobenius", *map(product_of, (word[:first], word[first:second], word[second:])))


def _take_congruence_apart(scope: Scope, s: Term, w: Term) -> None:
    """For a semidefinite S, the matrix W' S W is the Gram matrix of sqrtm(S) W."""
    root = node("sqrtm", s)
    scope.learn("rank_gram", root @ w)
    _bound_product(scope, root, root @ w)
    _bound_product(scope, s, w)
    if scope.show(invertible(s)):
        scope.learn("rank_product", inv(s), s @ w)


def _take_blocks_apart(scope: Scope, a: Term) -> None:
    """A part has no larger rank, and the parts of a block diagonal add up."""
    algebra, cuts = scope.algebra, []
    for side, size in zip((a.T, a), algebra.shape(a), strict=True):
        if first := first_block(scope, size):
            cuts.append(block_columns(size, first))
            for columns in cuts[-1]:
                scope.learn("rank_product", side, columns)
    if len(cuts) < 2:
        return
    (upper, right), (left, lower) = ([algebra.tidy(rows.T @ a @ columns) for columns in cuts[1]] for rows in cuts[0])
    if not length(algebra, right) and not length(algebra, left):
        scope.learn("rank_block", upper, lower)
    elif not length(algebra, left):
        scope.learn("rank_triangle", upper, lower, right)
    elif not length(algebra, right):
        scope.learn("rank_triangle", upper.T, lower.T, left.T)


def _cuts(scope: Scope, word: Word) -> Iterator[tuple[Term, Term]]:
    """A word as two factors: between letters, and inside a chain at each layer that the claim mentions."""
    layers = [end for term in scope.claim.terms("member", "chain_product") for end in (term.args[1], term.args[-1] - 1)]
    layers += sorted(filter(is_index, scope.symbols), key=fingerprint)
    for place, letter in enumerate(word):
        if place:
            yield product_of(word[:place]), product_of(word[place:])
        core = upright(letter)
        if core.op != "chain_product":
            continue
        chain, top, bottom = core.args
        for layer in dict.fromkeys(map(scope.sizes.canonical, layers)):
            if scope.sizes.rising(bottom - ONE, layer, top):
                upper, lower = core.with_args(chain, top, layer + 1), core.with_args(chain, layer, bottom)
                left, right = (upper, lower) if core is letter else (lower.T, upper.T)
                yield product_of((*word[:place], left)), product_of((right, *word[place + 1 :]))
