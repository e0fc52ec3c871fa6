"""Where one monomial occurs in another: in its word, inside a trace, or among its scalars, under sums."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from itertools import islice, permutations
from typing import NamedTuple

from proofcheck.budgets.prover import ProofPrices, Rewriting
from proofcheck.core.kernel.normal import Algebra
from proofcheck.core.kernel.sums import letters_of
from proofcheck.core.kernel.words import SCALAR, Monomial, Poly, Scalars, Terms, Word, magnitude, power_term, upright
from proofcheck.core.terms import ONE, ZERO, Term, memoised
from proofcheck.prove.kinds import is_index, is_matrix_symbol
from proofcheck.prove.notation import power, sum_over, trace
from proofcheck.prove.polynomials import Shape, product_of

_LAYERS = ("member", "chain_product")


class Place(NamedTuple):
    """The surroundings of a hole: `sum(scalars * left @ hole @ right)`, or `... * trace(hole @ right) * outer`."""

    bound: tuple[Term, ...] = ()
    scalars: Scalars = ()
    left: Word = ()
    right: Word = ()
    outer: Word | None = None
    """For a hole in a scalar or a trace, the word that it multiplies."""

    def filled(self, algebra: Algebra, poly: Poly) -> Terms:
        """The normal form of the whole, with a polynomial in the hole."""
        terms = algebra.times(poly.terms, algebra.word(self.right)) if self.right else poly.terms
        if self.outer is not None and poly.rows is not ONE:
            terms = algebra.trace(Poly(terms, poly.rows, poly.rows))
        if self.left:
            terms = algebra.times(algebra.word(self.left), terms)
        if self.scalars or self.outer:
            terms = algebra.times({Monomial((), self.scalars, self.outer or ()): 1}, terms)
        return algebra.summed(self.bound, terms)

    def around(self, hole: Term, rows: Term) -> Term:
        """The whole as a term, which has that many rows, with a witness in the hole."""
        term = product_of((*self.left, hole, *self.right))
        if self.outer is not None:
            term = trace(term)
            if self.outer or rows is not ONE:
                term *= product_of(self.outer, rows)
        for atom, exponent in self.scalars:
            term = power_term(atom, exponent) * term
        for index in reversed(self.bound):
            term = sum_over(index, term)
        return term


@memoised
def stem(letter: Term) -> Hashable:
    """What a letter shares with all that it might match. Comparing stems rules most matches out cheaply."""
    core = upright(letter)
    if core.op in _LAYERS:
        return core.args[0]
    if core.op == "power":
        base = core.args[0]
        if is_matrix_symbol(base) or base.op in ("transpose", "inv", "pinv", "member"):
            return stem(base)
    if core.op in ("inv", "pinv") or any(map(is_index, core.free)):
        return core.op
    return core


def stems(monomial: Monomial) -> frozenset[Hashable]:
    """A monomial can only occur in one that has all its stems."""
    return frozenset(map(stem, letters_of(monomial)))


def divided(scalars: Scalars, divisor: Scalars) -> Scalars | None:
    """The quotient of two products of atoms, or None if one does not divide the other."""
    if not divisor:
        return scalars
    left = dict(scalars)
    for atom, exponent in divisor:
        present = left.get(atom, 0)
        if magnitude(present) < magnitude(exponent) or (present < 0) != (exponent < 0):
            return None
        left[atom] = present - exponent
    return tuple((atom, exponent) for atom, exponent in left.items() if exponent)


def places(algebra: Algebra, pattern: Monomial, shape: Shape, target: Monomial, rows: Term) -> Iterator[Place]:
    """The places where a pattern of this shape occurs in a target with this many rows."""
    if not pattern.bound:
        return _places_of_body(algebra, pattern, shape, target, rows)
    return _places_of_sum(algebra, pattern, shape, target, rows)


def _places_of_sum(algebra: Algebra, pattern: Monomial, shape: Shape, target: Monomial, rows: Term) -> Iterator[Place]:
    """As `places`, for each way to give the pattern's indices the names of some of the target's."""
    for chosen in islice(permutations(target.bound, len(pattern.bound)), Rewriting.MOST_INDEX_ASSIGNMENTS):
        if any(own.args != other.args for own, other in zip(pattern.bound, chosen, strict=True)):
            continue
        algebra.meter.spend(ProofPrices.INDEX_ASSIGNMENT)
        others = tuple(index for index in target.bound if index not in chosen)
        for renamed in algebra.substituted(pattern, dict(zip(pattern.bound, chosen, strict=True))):
            for place in _places_of_body(algebra, renamed, shape, target, rows):
                # The pattern's sums can only be taken apart from the rest if the rest does not use their indices.
                surroundings = (*others, *place.left, *place.right, *(place.outer or ()), *dict(place.scalars))
                if all(part.free.isdisjoint(chosen) for part in surroundings):
                    yield place._replace(bound=others)


def _places_of_body(algebra: Algebra, pattern: Monomial, shape: Shape, target: Monomial, rows: Term) -> Iterator[Place]:
    """As `places`, for a pattern that is no sum."""
    scalars = divided(target.scalars, pattern.scalars)
    if scalars is None:
        return
    if shape == SCALAR:
        yield Place(target.bound, scalars, outer=target.word)
        return
    if not pattern.word:
        if rows is shape[0]:
            yield Place(target.bound, scalars, right=target.word)
        return
    readings = _readings(algebra, target, rows, scalars, _has_outer_product(algebra, pattern.word))
    for word, used, is_traced in readings:
        for left, right in occurrences(algebra, pattern.word, word, cyclic=is_traced):
            others = divided(scalars, used)
            if others is None:
                continue
            if is_traced:
                yield Place(target.bound, others, right=right + left, outer=target.word)
            else:
                yield Place(target.bound, others, left, right)


def _has_outer_product(algebra: Algebra, word: Word) -> bool:
    """Whether a column is followed by a row, as in u v'."""
    return any(algebra.shapes[letter][1] is ONE for letter in word[:-1])


class _Reading(NamedTuple):
    """A word that can be found in a monomial."""

    word: Word
    used: Scalars
    """The traces that were opened for it."""
    is_traced: bool


def _readings(algebra: Algebra, target: Monomial, rows: Term, scalars: Scalars, joins: bool) -> Iterator[_Reading]:
    """The word itself, and each trace both ways round; if `joins`, also those with an inner product spliced in."""
    yield _Reading(target.word, (), False)
    loops = [
        (atom, word) for atom, _ in scalars if atom.op == "loop" for word in (atom.args, algebra.reversed(atom.args))
    ]
    for atom, word in loops:
        yield _Reading(word, ((atom, 1),), True)
    if not joins:
        return
    # A pattern such as u v' may take its halves from different factors.
    inner_products = [(atom, word) for atom, word in loops if algebra.shapes[word[0]][0] is ONE]
    cuts = [end for end, letter in enumerate(target.word, 1) if algebra.shapes[letter][1] is ONE]
    if rows is ONE:
        cuts.insert(0, 0)
    for atom, word in inner_products:
        for cut in cuts:
            yield _Reading(target.word[:cut] + word + target.word[cut:], ((atom, 1),), False)
        for other, second in inner_products:
            yield _Reading(word + second, ((atom, 1), (other, 1)), True)


def occurrences(algebra: Algebra, pattern: Word, word: Word, *, cyclic: bool) -> Iterator[tuple[Word, Word]]:
    """What stands before and after each occurrence. At its ends, a pattern may take a part of a power or a chain."""
    size = len(pattern)
    if size > len(word):
        return
    first = stem(pattern[0])
    for start in range(len(word) if cyclic else len(word) - size + 1):
        if stem(word[start]) != first:
            continue
        before, onward = ((), word[start:] + word[:start]) if cyclic else (word[:start], word[start:])
        if (rests := _rests_of_word(algebra, onward[:size], pattern)) is not None:
            yield before + rests[0], rests[1] + onward[size:]


def _rests_of_word(algebra: Algebra, word: Word, pattern: Word) -> tuple[Word, Word] | None:
    """What a pattern leaves of the first and of the last letter of a word as long as itself."""
    if word == pattern:
        return (), ()
    if len(pattern) == 1:
        return _rests_of_letter(algebra, word[0], pattern[0])
    if word[1:-1] != pattern[1:-1]:
        return None
    head, tail = _rests_of_letter(algebra, word[0], pattern[0]), _rests_of_letter(algebra, word[-1], pattern[-1])
    if head is None or tail is None:
        return None
    if word[0].op == "power":
        # The rest of a power may stand on either side of the part.
        head = head[::-1]
    is_contiguous = not head[1] and not tail[0]
    return (head[0], tail[1]) if is_contiguous else None


def _rests_of_letter(algebra: Algebra, whole: Term, part: Term) -> tuple[Word, Word] | None:
    """The words on both sides of a part of a letter: a lower power, or some layers of a chain."""
    if whole is part:
        return (), ()
    if whole.op == part.op == "transpose":
        rests = _rests_of_letter(algebra, whole.args[0], part.args[0])
        return None if rests is None else (algebra.reversed(rests[1]), algebra.reversed(rests[0]))
    if whole.op == "power":
        base, exponent = part.args if part.op == "power" else (part, ONE)
        if base is whole.args[0] and algebra.sizes.rising(ZERO, exponent, whole.args[1]):
            return (), _word_of(algebra, power(base, whole.args[1] - exponent))
    elif whole.op == "chain_product" and part.op in _LAYERS and part.args[0] is whole.args[0]:
        chain, top, bottom = whole.args
        part_top, part_bottom = part.args[1], part.args[-1]
        if algebra.sizes.rising(part_top, top) and algebra.sizes.rising(bottom, part_bottom):
            above, below = whole.with_args(chain, top, part_top + 1), whole.with_args(chain, part_bottom - 1, bottom)
            return _word_of(algebra, above), _word_of(algebra, below)
    return None


def _word_of(algebra: Algebra, term: Term) -> Word:
    """The word of a term whose normal form is one monomial."""
    return next(iter(algebra.normal(term).terms)).word
