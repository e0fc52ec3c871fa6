"""Where one monomial occurs in another: in its word, inside a trace, or among its scalars, under sums."""

from __future__ import annotations

from collections.abc import Iterator
from functools import reduce
from itertools import islice, permutations
from typing import Any, NamedTuple

from proofcheck.core.kernel.normal import Algebra
from proofcheck.core.kernel.sums import letters_of
from proofcheck.core.kernel.words import Monomial, Poly, Scalars, Terms, Word, magnitude, power_term, upright
from proofcheck.core.terms import ONE, Term, bind, fingerprint, memoised, node

_MOST_ASSIGNMENTS = 120
_CHAINED = ("member", "chain_product")


class Place(NamedTuple):
    """The surroundings of a hole: `sum(scalars * left @ hole @ right)`, or `... * trace(hole @ right) * outer`."""

    bound: tuple[Term, ...] = ()
    scalars: Scalars = ()
    left: Word = ()
    right: Word = ()
    outer: Word | None = None
    """For a hole in a scalar or a trace, the word that it multiplies."""

    def filled(self, algebra: Algebra, poly: Poly) -> Terms:
        terms = algebra.times(poly.terms, algebra.word(self.right)) if self.right else poly.terms
        if self.outer is not None and poly.rows is not ONE:
            terms = algebra.trace(Poly(terms, poly.rows, poly.rows))
        if self.left:
            terms = algebra.times(algebra.word(self.left), terms)
        if self.scalars or self.outer:
            terms = algebra.times({Monomial((), self.scalars, self.outer or ()): 1}, terms)
        return algebra.summed(self.bound, terms)

    def around(self, hole: Term, rows: Term) -> Term:
        """`rows` are those of the whole."""
        term = reduce(Term.__matmul__, (*self.left, hole, *self.right))
        if self.outer is not None:
            term = node("trace", term)
            if self.outer or rows is not ONE:
                term *= reduce(Term.__matmul__, self.outer) if self.outer else node("eye", rows)
        for pair in self.scalars:
            term = power_term(*pair) * term
        for index in reversed(self.bound):
            term = node("sum", bind(index, term))
        return term


@memoised
def stem(letter: Term) -> Any:
    """What a letter shares with all that it might match."""
    core = upright(letter)
    if core.op in _CHAINED:
        return core.args[0]
    if core.op == "power" and core.args[0].op in ("var", "transpose", "inv", "pinv", "member"):
        return stem(core.args[0])
    return core.op if any(symbol.op == "index" for symbol in core.free) or core.op in ("inv", "pinv") else core


def stems(monomial: Monomial) -> frozenset[Any]:
    return frozenset(map(stem, letters_of(monomial)))


def without(scalars: Scalars, part: Scalars) -> Scalars | None:
    if not part:
        return scalars
    left = dict(scalars)
    for atom, exponent in part:
        have = left.get(atom, 0)
        if magnitude(have) < magnitude(exponent) or (have < 0) != (exponent < 0):
            return None
        left[atom] = have - exponent
    return tuple(pair for pair in left.items() if pair[1])


def places(
    algebra: Algebra, pattern: Monomial, shape: tuple[Term, Term], target: Monomial, rows: Term
) -> Iterator[Place]:
    if not pattern.bound:
        yield from _open_places(algebra, pattern, shape, target, rows)
        return
    for chosen in islice(permutations(target.bound, len(pattern.bound)), _MOST_ASSIGNMENTS):
        if any(own.args != other.args for own, other in zip(pattern.bound, chosen, strict=True)):
            continue
        algebra.meter.spend(2)
        rest = tuple(index for index in target.bound if index not in chosen)
        for renamed in algebra.substituted(pattern, dict(zip(pattern.bound, chosen, strict=True))):
            for place in _open_places(algebra, renamed, shape, target, rows):
                around = (*rest, *place.left, *place.right, *(place.outer or ()), *dict(place.scalars))
                if all(part.free.isdisjoint(chosen) for part in around):
                    yield place._replace(bound=rest)


def _open_places(
    algebra: Algebra, pattern: Monomial, shape: tuple[Term, Term], target: Monomial, rows: Term
) -> Iterator[Place]:
    scalars = without(target.scalars, pattern.scalars)
    if scalars is None:
        return
    if shape == (ONE, ONE):
        yield Place(target.bound, scalars, outer=target.word)
        return
    if not pattern.word:
        if rows is shape[0]:
            yield Place(target.bound, scalars, right=target.word)
        return
    is_cut = any(algebra.shapes[letter][1] is ONE for letter in pattern.word[:-1])
    for word, used, traced in _readings(algebra, target, rows, scalars, is_cut):
        for left, right in occurrences(algebra, pattern.word, word, traced):
            others = without(scalars, used)
            if others is not None and traced:
                yield Place(target.bound, others, right=right + left, outer=target.word)
            elif others is not None:
                yield Place(target.bound, others, left, right)


def _readings(
    algebra: Algebra, target: Monomial, rows: Term, scalars: Scalars, joins: bool
) -> Iterator[tuple[Word, Scalars, bool]]:
    """Each word in the monomial, the scalars that it uses up, and whether it stands in a trace."""
    yield target.word, (), False
    loops = [
        (atom, word) for atom, _ in scalars if atom.op == "loop" for word in (atom.args, algebra.reversed(atom.args))
    ]
    for atom, word in loops:
        yield word, ((atom, 1),), True
    if not joins:
        return
    # A pattern such as u v' may take its halves from different factors.
    forms = [(atom, word) for atom, word in loops if algebra.shapes[word[0]][0] is ONE]
    cuts = [0] * (rows is ONE) + [k for k, letter in enumerate(target.word, 1) if algebra.shapes[letter][1] is ONE]
    for atom, word in forms:
        for cut in cuts:
            yield target.word[:cut] + word + target.word[cut:], ((atom, 1),), False
        for other, second in forms:
            yield word + second, ((atom, 1), (other, 1)), True


def occurrences(algebra: Algebra, pattern: Word, word: Word, cyclic: bool = False) -> Iterator[tuple[Word, Word]]:
    """What stands before and after. At its two ends, a pattern may take a part of a power or of a chain."""
    size = len(pattern)
    if size > len(word):
        return
    first = stem(pattern[0])
    for start in range(len(word) if cyclic else len(word) - size + 1):
        if stem(word[start]) != first:
            continue
        turned = word[start:] + word[:start] if cyclic else word[start:]
        before, after = () if cyclic else word[:start], turned[size:]
        if turned[:size] == pattern:
            yield before, after
        elif size == 1:
            if (rests := _around(algebra, turned[0], pattern[0])) is not None:
                yield before + rests[0], rests[1] + after
        elif turned[1 : size - 1] == pattern[1:-1]:
            head, tail = _around(algebra, turned[0], pattern[0]), _around(algebra, turned[size - 1], pattern[-1])
            if head and tail and turned[0].op == "power":
                head = head[::-1]
            if head and tail and not head[1] and not tail[0]:
                yield before + head[0], tail[1] + after


def _around(algebra: Algebra, whole: Term, part: Term) -> tuple[Word, Word] | None:
    """The words on both sides of a part of a letter."""
    if whole is part:
        return (), ()
    if whole.op == part.op == "transpose":
        rests = _around(algebra, whole.args[0], part.args[0])
        return rests and (algebra.reversed(rests[1]), algebra.reversed(rests[0]))
    if whole.op == "power":
        base, exponent = part.args if part.op == "power" else (part, ONE)
        if base is whole.args[0] and algebra.sizes.rising(0 * ONE, exponent, whole.args[1]):
            return (), word_of(algebra, node("power", base, whole.args[1] - exponent))
    elif whole.op == "chain_product" and part.op in _CHAINED and part.args[0] is whole.args[0]:
        chain, top, bottom = whole.args
        if algebra.sizes.rising(part.args[1], top) and algebra.sizes.rising(bottom, part.args[-1]):
            above, below = (
                whole.with_args(chain, top, part.args[1] + 1),
                whole.with_args(chain, part.args[-1] - 1, bottom),
            )
            return word_of(algebra, above), word_of(algebra, below)
    return None


def word_of(algebra: Algebra, term: Term) -> Word:
    return next(iter(algebra.normal(term).terms)).word


class Order:
    """Longer words are larger. It need not be a term order: a rule is applied only where it makes things smaller."""

    def __init__(self, algebra: Algebra) -> None:
        self.algebra = algebra
        self._keys: dict[Monomial, Any] = {}
        self._weights: dict[Term, int] = {}

    def __call__(self, monomial: Monomial) -> Any:
        key = self._keys.get(monomial)
        if key is None:
            ranks = [_rank(letter) for letter in monomial.word]
            scalars = sorted(((_rank(atom), abs(e), e) for atom, e in monomial.scalars), reverse=True)
            key = self._keys[monomial] = self.weight(monomial), len(ranks), len(monomial.bound), ranks, scalars
        return key

    def weight(self, monomial: Monomial) -> Any:
        return sum(map(self._of_letter, monomial.word)) + sum(
            self._of_atom(a) * magnitude(e) for a, e in monomial.scalars
        )

    def _of_letter(self, letter: Term) -> int:
        return 60 if upright(letter).op in ("power", "chain_product", "product") else 20

    def _of_atom(self, atom: Term) -> int:
        if atom not in self._weights:
            if atom.op == "loop":
                weight = sum(map(self._of_letter, atom.args))
            elif atom.op in ("sqrt", "abs", "rank", "eigenvalue"):
                weight = 1 + max(map(self.weight, self.algebra.normal(atom.args[0]).terms), default=20)
            else:
                weight = 1
            self._weights[atom] = weight
        return self._weights[atom]


@memoised
def _rank(letter: Term) -> Any:
    if letter.op == "loop":
        return 1000, "", sorted(map(_rank, letter.args), reverse=True), [*map(_rank, letter.args)]
    core = upright(letter)
    return 0 if core.op == "var" else core.depth, fingerprint(core), [], [letter is not core]
