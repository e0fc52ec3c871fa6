"""Small questions about polynomials in normal form, and small constructions on them.

The kernel's words are used throughout. A `Poly` is a sum of monomials with a shape. A monomial has `bound` indices that
it is summed over, commuting `scalars` (atoms with exponents), and a `word` of matrix letters.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import reduce

from proofcheck.core.kernel.normal import Algebra
from proofcheck.core.kernel.sums import letters_of
from proofcheck.core.kernel.words import SCALAR, Monomial, Number, Poly, Terms, Word, power_term, spelling, upright
from proofcheck.core.terms import ONE, ZERO, Term, node, substitute
from proofcheck.prove.notation import eye, zeros

Shape = tuple[Term, Term]


def ratio(top: Number, bottom: Number) -> Number:
    """The exact quotient, as an `int` where it is whole, since those are much quicker than fractions."""
    value = top * bottom if abs(bottom) == 1 else Fraction(top) / bottom
    return value.numerator if value.denominator == 1 else value


def scaled(factor: Number, term: Term) -> Term:
    """The multiple, written without a factor 1."""
    return term if factor == 1 else factor * term


def zero_like(poly: Poly) -> Term:
    """The zero of the polynomial's shape."""
    return ZERO if poly.shape == SCALAR else zeros(*poly.shape)


def identity(size: Term) -> Term:
    """The identity matrix, written as 1 at size 1."""
    return ONE if size is ONE else eye(size)


def product_of(word: Word, rows: Term = ONE) -> Term:
    """The product of the letters. The empty word is the identity with that many rows."""
    return reduce(Term.__matmul__, word) if word else identity(rows)


def scalar_product(factors: Sequence[Term]) -> Term:
    """The product of at least one scalar."""
    return reduce(Term.__mul__, factors)


def rotations(word: Word) -> list[Word]:
    """The words that have the same trace because they only begin elsewhere."""
    return [word[start:] + word[:start] for start in range(len(word))]


def proportion(terms: Terms, other: Terms) -> Number | None:
    """The number that the second must be multiplied by to give the first, if there is one."""
    if not terms or terms.keys() != other.keys():
        return None
    first = min(terms, key=spelling)
    factor = ratio(terms[first], other[first])
    return factor if all(value == factor * other[monomial] for monomial, value in terms.items()) else None


def atoms_of(poly: Poly) -> list[Term]:
    """The scalar atoms, once for each monomial that has them."""
    return [atom for monomial in poly.terms for atom, _ in monomial.scalars]


def upright_letters(poly: Poly) -> list[Term]:
    """The letters and atoms, also those inside traces, without their transposes and with repeats."""
    return [upright(letter) for monomial in poly.terms for letter in letters_of(monomial)]


def base_and_count(atom: Term, exponent: Number) -> tuple[Term, int]:
    """A power of an atom as a positive number of equal factors. An exponential takes any exponent into itself."""
    return (power_term(atom, exponent), 1) if atom.op == "exp" else (atom, int(exponent))


def only_monomial(poly: Poly) -> Monomial | None:
    """The monomial of a polynomial that has exactly one."""
    return next(iter(poly.terms)) if len(poly.terms) == 1 else None


def only_word(poly: Poly) -> Word:
    """The word of a polynomial with exactly one monomial; otherwise the empty word."""
    monomial = only_monomial(poly)
    return () if monomial is None else monomial.word


def without_monomial(poly: Poly, monomial: Monomial) -> Poly:
    """The rest of a polynomial."""
    return Poly({other: value for other, value in poly.terms.items() if other != monomial}, *poly.shape)


def scalar_factor(algebra: Algebra, monomial: Monomial, coefficient: Number) -> Term:
    """All of a monomial but its word."""
    return algebra.monomial_term(monomial._replace(word=()), ONE, coefficient)


def with_word(algebra: Algebra, monomial: Monomial, coefficient: Number, word: Word) -> Terms:
    """The normal form of a monomial with another word in place of its own."""
    body = algebra.times({Monomial((), monomial.scalars): coefficient}, algebra.word(word))
    return algebra.summed(monomial.bound, body)


def has_sums(poly: Poly) -> bool:
    """Whether some monomial is a sum over an index."""
    return any(monomial.bound for monomial in poly.terms)


def multiple_of_identity(algebra: Algebra, poly: Poly) -> Term | None:
    """The scalar t, if the polynomial is t I."""
    if any(monomial.word for monomial in poly.terms):
        return None
    return algebra.term(Poly(poly.terms))


def diagonal_entries(algebra: Algebra, matrix: Term) -> Term | None:
    """The vector x, if the matrix is diag(x) and no multiple of the identity."""
    poly, entries = algebra.normal(matrix), node("diagonal", matrix)
    return entries if has_sums(poly) and algebra.normal(node("diag", entries)) == poly else None


def same_value(algebra: Algebra, first: Term, second: Term) -> bool:
    """Whether two terms have one normal form."""
    return algebra.normal(first) == algebra.normal(second)


def same_shape(algebra: Algebra, first: Term, second: Term) -> bool:
    """Whether two matrices can be added."""
    return algebra.shape(first) == algebra.shape(second)


def is_scalar(algebra: Algebra, term: Term) -> bool:
    """Whether it is 1 x 1."""
    return algebra.shape(term) == SCALAR


def is_square(algebra: Algebra, term: Term) -> bool:
    """Whether it has as many rows as columns."""
    rows, columns = algebra.shape(term)
    return rows is columns


def is_symmetric(algebra: Algebra, poly: Poly) -> bool:
    """Whether the normal form alone shows that it equals its transpose."""
    return algebra.transposed(poly) == poly


def length(algebra: Algebra, term: Term) -> int:
    """The number of monomials in its normal form."""
    return len(algebra.normal(term).terms)


def coefficient_of(algebra: Algebra, scalar: Term, atom: Term) -> Term:
    """What the first power of an atom is multiplied by."""
    terms: Terms = {}
    for monomial, value in algebra.normal(scalar).terms.items():
        if (atom, 1) in monomial.scalars:
            terms[monomial._replace(scalars=tuple(pair for pair in monomial.scalars if pair != (atom, 1)))] = value
    return algebra.term(Poly(terms))


def written_summands(term: Term) -> Iterator[Term]:
    """The terms that it is written as the sum of."""
    if term.op == "add":
        for arg in term.args:
            yield from written_summands(arg)
    elif term.op == "neg":
        yield from (-part for part in written_summands(term.args[0]))
    else:
        yield term


def exchanged(term: Term, part: Term, value: Term) -> Term:
    """The term with a value in the place of a subterm, except under a binder of one of their symbols."""
    done, symbols = {part: value}, part.free | value.free

    def visit(current: Term) -> Term:
        if current not in done:
            is_hidden = current.op == "bind" and current.args[0] in symbols
            done[current] = current if is_hidden else current.with_args(*map(visit, current.args))
        return done[current]

    return visit(term)


def with_value(term: Term, symbol: Term, value: Term) -> Term:
    """The term with a value for one symbol."""
    return substitute(term, {symbol: value})
