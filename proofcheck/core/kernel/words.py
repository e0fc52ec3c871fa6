"""Polynomials in matrices: sums of words, times commuting scalars, summed over indices.

A letter is a term in normal form that the algebra does not look into. A word is cut wherever its inner size is 1,
and each part that is 1 x 1 becomes a scalar: `loop(a, b, c)` is the trace of the product, up to turning and
transposing. The empty word is the identity.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import reduce
from typing import Any, NamedTuple

from proofcheck.core.kernel.formulas import Meter, conjuncts
from proofcheck.core.kernel.size_solver import SizeSolver
from proofcheck.core.symbols import depth_of, first_of
from proofcheck.core.terms import ONE, ZERO, Term, bind, fingerprint, names_in, node, number, require

Number = int | Fraction
Word = tuple[Term, ...]
Scalars = tuple[tuple[Term, Number], ...]
"""Atoms with their exponents, which are positive integers for all but `exp`."""


class Monomial(NamedTuple):
    """The sum, over the bound indices, of a product of scalars times a word."""

    bound: tuple[Term, ...] = ()
    scalars: Scalars = ()
    word: Word = ()


Terms = dict[Monomial, Number]


class Poly(NamedTuple):
    """A matrix in normal form."""

    terms: Terms
    rows: Term = ONE
    columns: Term = ONE

    @property
    def shape(self) -> tuple[Term, Term]:
        return self.rows, self.columns


UNIT = Monomial()
SCALAR = (ONE, ONE)

TRANSPOSING = {"inv": 0, "pinv": 0, "expm": 0, "expm_slope": 0, "adjugate": 0, "polar": 0, "power": 0}
TRANSPOSING |= {"sqrtm": 1, "logm": 1, "lyapunov": 1, "real_power": 2}
"""Functions whose transpose is the same function with the arguments transposed, from this one on."""


def add_to(total: Terms, terms: Terms, factor: Number = 1) -> Terms:
    """Adds a multiple of the terms to the total, in place, and returns it."""
    for monomial, value in terms.items():
        if new := total.get(monomial, 0) + value * factor:
            total[monomial] = new
        else:
            total.pop(monomial, None)
    return total


def magnitude(value: Number) -> Number:
    return -value if value < 0 else value


def atom_terms(atom: Term, exponent: Number = 1) -> Terms:
    return {Monomial((), ((atom, exponent),)): 1}


def joined(left: Scalars, right: Scalars) -> Scalars:
    """The product of two sorted products of scalars. A delta is its own square."""
    if not left or not right:
        return left or right
    powers = dict(left)
    for atom, exponent in right:
        powers[atom] = 1 if atom.op == "delta" else powers.get(atom, 0) + exponent
    return tuple(sorted(((a, e) for a, e in powers.items() if e), key=lambda pair: fingerprint(pair[0])))


def spelling(monomial: Monomial) -> tuple[Any, ...]:
    """A key to sort by that is the same in every process."""
    scalars = [(fingerprint(atom), exponent) for atom, exponent in monomial.scalars]
    return [*map(fingerprint, monomial.word)], scalars, [*map(fingerprint, monomial.bound)]


def power_term(atom: Term, exponent: Number) -> Term:
    """A scalar with its exponent, as a term."""
    if exponent == 1:
        return atom
    return node("exp", exponent * atom.args[0]) if atom.op == "exp" else node("power", atom, number(exponent))


def upright(letter: Term) -> Term:
    """The letter without its transpose."""
    return letter.args[0] if letter.op == "transpose" else letter


def digits_of(unit: Term) -> list[tuple[Term, Term]]:
    """A basis vector as a Kronecker product of basis vectors: the size and the position of each."""
    args = unit.args[1].args if unit.args[1].op == "digits" else unit.args
    return list(zip(args[::2], args[1::2], strict=True))


class Words(ABC):
    """Products, transposes and traces of polynomials. Each result is equal to what it replaces, and in normal form."""

    def __init__(self, assumptions: Sequence[Term], meter: Meter) -> None:
        self.assumptions = [part for formula in assumptions for part in conjuncts(formula)]
        self.meter, self.sizes = meter, SizeSolver(self.assumptions, meter)
        self.taken = names_in(*assumptions)
        """Names that no bound index may have, or the assumptions would seem to be about it."""
        self.symmetric = {matrix for formula in self.assumptions if (matrix := said_symmetric(formula))}
        self.shapes: dict[Term, tuple[Term, Term]] = {}
        self._flips: dict[Term, Term] = {}
        self._words: dict[Word, Terms] = {}
        self._loops: dict[Word, Terms] = {}

    @abstractmethod
    def normal(self, term: Term) -> Poly: ...

    @abstractmethod
    def bound_product(self, left: Monomial, right: Monomial) -> Terms: ...

    @abstractmethod
    def summed(self, indices: tuple[Term, ...], terms: Terms) -> Terms: ...

    def letter(self, term: Term, rows: Term, columns: Term) -> Poly:
        """A term of that shape as a polynomial of one letter, or of one atom if it is a scalar."""
        self.shapes[term] = rows, columns
        return Poly(atom_terms(term) if (rows, columns) == SCALAR else {Monomial(word=(term,)): 1}, rows, columns)

    def term(self, poly: Poly) -> Term:
        """A term with this normal form, the same in every process."""
        self.meter.spend(2 * len(poly.terms))
        parts = [self.monomial_term(m, poly.rows, poly.terms[m]) for m in sorted(poly.terms, key=spelling)]
        if not parts:
            return ZERO if poly.shape == SCALAR else node("zeros", *poly.shape)
        return parts[0] if len(parts) == 1 else node("add", *parts)

    def monomial_term(self, monomial: Monomial, rows: Term, coefficient: Number = 1) -> Term:
        """A multiple of a monomial with that many rows, as a term."""
        factors = [power_term(*pair) for pair in monomial.scalars]
        if monomial.word or rows is not ONE:
            factors.append(reduce(Term.__matmul__, monomial.word) if monomial.word else node("eye", rows))
        term = reduce(Term.__mul__, factors) if factors else ONE
        for index in reversed(monomial.bound):
            term = node("sum", bind(index, term))
        return term if coefficient == 1 else number(coefficient) if term is ONE else coefficient * term

    def times(self, left: Terms, right: Terms) -> Terms:
        """The product of two polynomials whose shapes fit, or of which one is a scalar."""
        self.meter.spend(len(left) * len(right))
        total: Terms = {}
        for a, x in left.items():
            for b, y in right.items():
                if a.bound or b.bound:
                    add_to(total, self.bound_product(a, b), x * y)
                    continue
                scalars = joined(a.scalars, b.scalars)
                if not (a.word and b.word):
                    add_to(total, {Monomial((), scalars, a.word or b.word): x}, y)
                    continue
                for c, z in self.word(a.word + b.word).items():
                    add_to(total, {Monomial((), joined(scalars, c.scalars), c.word): z}, x * y)
        return total

    def transposed(self, poly: Poly) -> Poly:
        total: Terms = {}
        for (bound, scalars, word), value in poly.terms.items():
            add_to(total, self.summed(bound, {Monomial((), scalars, self.reversed(word)): value}))
        return Poly(total, poly.columns, poly.rows)

    def trace(self, poly: Poly) -> Terms:
        """The trace of a square polynomial."""
        total: Terms = {}
        for (bound, scalars, word), value in poly.terms.items():
            closed = self.loop(word) if word else self.normal(poly.rows).terms
            add_to(total, self.summed(bound, self.times({Monomial((), scalars): value}, closed)))
        return total

    def reversed(self, word: Word) -> Word:
        """The transpose of a word."""
        self.meter.spend(1 + len(word) // 8)
        return tuple([self._flips.get(letter) or self._flip(letter) for letter in word[::-1]])

    def _flip(self, letter: Term) -> Term:
        """The transpose of a letter: itself if it is assumed symmetric, and moved inside a function if it may be."""
        rows, columns = self.shapes[letter]
        flipped = letter.T
        if rows is columns and {letter, letter.args[0] if letter.op == "member" else letter} & self.symmetric:
            flipped = letter
        elif letter.op == "call" and _is_hessian(letter.args[0]):
            flipped = letter  # Schwarz's theorem
        elif letter.op in TRANSPOSING:
            first = TRANSPOSING[letter.op]
            moved = [self.term(self.transposed(self.normal(arg))) for arg in letter.args[first:]]
            moved = [moved[0], letter.args[1]] if letter.op == "power" else moved
            flipped = letter.with_args(*letter.args[:first], *moved)
        self.shapes[flipped] = columns, rows
        self._flips[letter] = flipped
        return flipped

    def word(self, letters: Word) -> Terms:
        """The product of letters that fit."""
        if letters not in self._words:
            self.meter.spend(1 + len(letters) // 4)
            merged = self._merged(letters)
            scalars: Terms = {} if merged is None else {UNIT: 1}
            kept: list[Term] = []
            start = 0
            for end, letter in enumerate(merged or (), 1):
                if self.shapes[letter][1] is ONE or end == len(merged or ()):
                    part, start = (merged or ())[start:end], end
                    if (self.shapes[part[0]][0], self.shapes[letter][1]) == SCALAR:
                        scalars = self.times(scalars, self.loop(part))
                    else:
                        kept += part
            self._words[letters] = {Monomial((), m.scalars, tuple(kept)): value for m, value in scalars.items()}
        return self._words[letters]

    def loop(self, letters: Word) -> Terms:
        """The trace of a word."""
        if letters not in self._loops:
            self.meter.spend(1 + len(letters) ** 2 // 16)
            self._loops[letters] = self._loop(letters)
        return self._loops[letters]

    def _loop(self, word: Word) -> Terms:
        """Turns the word to where it simplifies, and else to the least of its turns and their transposes."""
        rows = self.shapes[word[0]][0]
        cut = next((k for k, letter in enumerate(word) if self.shapes[letter][0] is ONE), None)
        if cut:
            return self.word(word[cut:] + word[:cut])
        if len(word) > 1 and rows is not ONE and self._pair(word[-1], word[0]) is not None:
            turned = self.word(word[-1:] + word[:-1])
            return self.trace(Poly(turned, *[self.shapes[word[-1]][0]] * 2))
        if len(word) == 1 and rows is ONE:
            return atom_terms(upright(word[0]))
        if len(word) == 2 and rows is ONE and upright(word[0]).op == word[1].op == "unit":
            left, right = digits_of(upright(word[0])), digits_of(word[1])
            if [size for size, _ in left] == [size for size, _ in right]:
                deltas = [node("delta", a - b) for (_, a), (_, b) in zip(left, right, strict=True)]
                return self.normal(reduce(Term.__mul__, deltas)).terms
        turns = [w[k:] + w[:k] for w in (word, self.reversed(word)) for k in range(1 if rows is ONE else len(word))]
        return atom_terms(node("loop", *min(turns, key=lambda turn: [*map(fingerprint, turn)])))

    def _merged(self, letters: Iterable[Term]) -> Word | None:
        """The word after all neighbours that can have merged; None if the product is zero."""
        done: list[Term] = []
        pending = list(letters)[::-1]
        while pending:
            product = self._pair(done[-1], pending[-1]) if done else None
            if product is None:
                done.append(pending.pop())
                continue
            if not product.terms:
                return None
            ((monomial, value),) = product.terms.items()
            require(value == 1 and not monomial.bound, "two letters do not merge into a word")
            done.pop()
            pending[-1:] = [*monomial.word, *[atom for atom, e in monomial.scalars for _ in range(int(e))]][::-1]
        return tuple(done)

    def _pair(self, left: Term, right: Term) -> Poly | None:
        """The product of two neighbours, where it is simpler than the two."""
        if left.op == right.op == "transpose":
            product = self._pair(right.args[0], left.args[0])
            return product and self.transposed(product)
        if "power" in (left.op, right.op):
            (a, j), (b, k) = (letter.args if letter.op == "power" else (letter, ONE) for letter in (left, right))
            if a is b and a in self.shapes and self.sizes.nonnegative(j) and self.sizes.nonnegative(k):
                return self.normal(node("power", a, j + k))
        elif left.op in ("member", "chain_product") and right.op in ("member", "chain_product"):
            chain = left.args[0]
            if chain is right.args[0] and chain.op == "chain":
                meet = self.sizes.canonical(left.args[-1] - right.args[1]) is ONE
                return self.normal(node("chain_product", chain, left.args[1], right.args[-1])) if meet else None
        elif left.op == "slot" and (right.op == "slot" or (right.op == "unit" and not right.args[1].free)):
            offset, size = _span(right)
            return self.normal(node("slot", left.args[0], left.args[1] + offset, size))
        elif left.op == "transpose" and {left.args[0].op, right.op} in ({"slot"}, {"slot", "unit"}):
            return self._overlap(left.args[0], right)
        return None

    def _overlap(self, left: Term, right: Term) -> Poly | None:
        """The transpose of one run of identity columns times another, if they are apart or one holds the other."""
        (a, j), (b, k) = _span(left), _span(right)
        if self.sizes.rising(a + j, b) or self.sizes.rising(b + k, a):
            return Poly({}, j, k)
        if self.sizes.rising(a, b) and self.sizes.rising(b + k, a + j):
            return self.normal(node("slot", j, b - a, k))
        if self.sizes.rising(b, a) and self.sizes.rising(a + j, b + k):
            return self.normal(node("slot", k, a - b, j).T)
        return None


def _is_hessian(function: Term) -> bool:
    inner = function.args[0]
    return function.op == "jacobian_of" and inner.op == "gradient_of" and inner.args[1] is function.args[1]


def _span(letter: Term) -> tuple[Term, Term]:
    """`slot(total, offset, size)` is that many columns of the identity, after the offset; a unit is one."""
    return (letter.args[1], letter.args[2]) if letter.op == "slot" else (letter.args[1] - 1, ONE)


def said_symmetric(formula: Term) -> Term | None:
    """The symbol, member or whole family that an assumption says is symmetric."""
    if formula.op == "for_all":
        index, body = formula.args[0].args
        for member in map(said_symmetric, conjuncts(body)):
            if member and member.op == "member" and member.args[1] is index and index.op == "index":
                return member.args[0] if index.args == (first_of(member.args[0]), depth_of(member.args[0])) else None
        return None
    if formula.op in ("psd", "pd") or (formula.op == "eq" and formula.args[0].T is formula.args[1]):
        matrix = upright(formula.args[0])
        return matrix if matrix.op in ("var", "member") else None
    return None
