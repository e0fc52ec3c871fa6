"""Making the step of an induction simpler and no larger: without its logarithms, or the length of a sum."""

from __future__ import annotations

from functools import partial

from proofcheck.core.kernel.formulas import le, pd
from proofcheck.core.kernel.words import Monomial, Poly
from proofcheck.core.terms import ONE, ZERO, Term, subterms
from proofcheck.prove.classes.lengths import Sign, triangle
from proofcheck.prove.facts import Fact, combined, inside
from proofcheck.prove.polynomials import atoms_of, coefficient_of, same_shape, same_value
from proofcheck.prove.rates.timeline import members, replaced, tidied
from proofcheck.prove.scope import Effort, Scope


def relaxed(scope: Scope, scalar: Term, sign: Sign) -> Fact | None:
    """That a simpler scalar is at most this one, if it has a root, a logarithm or an exponential to get rid of."""
    chain = combined(le(scalar, scalar), ZERO)
    changed = False
    for method in (_by_recurrence, _by_logarithms, _by_exponential, _by_triangle, _by_bounded_lengths):
        with scope.tentatively():
            current = chain.formula.args[0]
            if (excess := method(scope, current, sign)) is not None:
                value = scope.context.signed(excess)[1]
                chain = combined(le(tidied(scope, current - value), scalar), chain.gap + excess)
                changed = changed or method is not _by_recurrence or _has_root(scope, value)
    return _without_idle_part(scope, chain) if changed else None


def _without_idle_part(scope: Scope, chain: Fact) -> Fact:
    """Without the constants, if they cancel, as in `mu * eps / mu - eps`. Two norms alone can be squared."""
    algebra, (lower, scalar) = scope.algebra, chain.formula.args
    terms = algebra.normal(lower).terms
    constants = Poly({m: value for m, value in terms.items() if not members(algebra.monomial_term(m, ONE))})
    reduced = scope.simplify(constants)
    if not constants.terms or reduced.poly.terms:
        return chain
    return combined(le(tidied(scope, lower - algebra.term(constants)), scalar), chain.gap + reduced.witness)


def _has_root(scope: Scope, term: Term) -> bool:
    """Whether it has the root of a scalar, which can only be squared away once it stands in the goal."""
    return any(part.op == "sqrt" for part in subterms(tidied(scope, term)))


def _atoms(scope: Scope, scalar: Term, op: str) -> list[Term]:
    atoms = dict.fromkeys(atoms_of(scope.algebra.normal(scalar)))
    return [atom for atom in atoms if atom.op == op and atom.free <= scope.symbols]


# Each of the following gives a nonnegative witness to take away from the scalar, or None.


def _by_recurrence(scope: Scope, scalar: Term, sign: Sign) -> Term | None:
    """Put in the member that an equation defines."""
    algebra = scope.algebra
    for fact in scope.known.given:
        if fact.formula.op == "eq" and fact.formula.args[0].op == "member":
            defined = fact.formula.args[0]
            for member in members(scalar):
                if member.args[0] is defined.args[0] and same_value(algebra, member, defined):
                    return inside(partial(_with, scalar, member), fact, algebra.shape(member)).gap
    return None


def _with(term: Term, part: Term, value: Term) -> Term:
    return replaced(term, {part: value})


def _by_logarithms(scope: Scope, scalar: Term, sign: Sign) -> Term | None:
    """`log(b) - log(a)` is at least `1 - a / b`."""
    logarithms = _atoms(scope, scalar, "log")
    if len(logarithms) != 2:
        return None
    for larger, smaller in (logarithms, logarithms[::-1]):
        weight = coefficient_of(scope.algebra, scalar, larger)
        if same_value(scope.algebra, -weight, coefficient_of(scope.algebra, scalar, smaller)) and (
            by := sign(scope, weight)
        ):
            ends = [smaller.args[0], larger.args[0]]
            positive = [fact for end in ends if (fact := scope.show(pd(end), Effort.TRY))]
            if len(positive) == len(ends):
                return by.gap * scope.theorem("log_det_tangent", *ends).applied(*positive).gap
    return None


def _by_exponential(scope: Scope, scalar: Term, sign: Sign) -> Term | None:
    """`exp(u)` is at least `1 + u`."""
    powers = {
        pair for monomial in scope.algebra.normal(scalar).terms for pair in monomial.scalars if pair[0].op == "exp"
    }
    if len(powers) != 1:
        return None
    ((atom, exponent),) = powers
    tangent = scope.theorem("exp", exponent * atom.args[0]).part(1)
    having = {m: value for m, value in scope.algebra.normal(scalar).terms.items() if (atom, exponent) in m.scalars}
    weight = sign(scope, scope.algebra.tidy(scope.algebra.term(Poly(having)) / tangent.formula.args[1]))
    return None if weight is None else weight.gap * tangent.gap


def _lengths(scope: Scope, *terms: Term) -> list[Term]:
    return [part for part in subterms(*terms) if part.op == "fro" and part.free <= scope.symbols]


def _weight_of_length(scope: Scope, scalar: Term, length: Term) -> Term:
    return coefficient_of(scope.algebra, scalar, scope.algebra.tidy(length))


def _length_bounds(scope: Scope) -> list[Fact]:
    return [fact for fact in scope.known.given if fact.formula.op == "le" and fact.formula.args[0].op == "fro"]


def _by_triangle(scope: Scope, scalar: Term, sign: Sign) -> Term | None:
    """A length that is taken away, as a sum of multiples of those that are added or bounded."""
    lengths = [length for length in _lengths(scope, scalar) if _weight_of_length(scope, scalar, length) is not ZERO]
    bounded = [fact.formula.args[0] for fact in _length_bounds(scope)]
    for length in lengths:
        others = [other for other in (*lengths, *bounded) if not same_value(scope.algebra, other, length)]
        parts = _combination(scope, length.args[0], [other.args[0] for other in others])
        parts = parts or _with_errors_apart(scope, length.args[0], [other.args[0] for other in bounded])
        if parts and (weight := sign(scope, -_weight_of_length(scope, scalar, length))):
            bound = triangle(scope, length.args[0], parts, sign)
            return None if bound is None else weight.gap * bound
    return None


def _combination(scope: Scope, vector: Term, others: list[Term]) -> list[tuple[Term, Term]]:
    """Scalars and some of the others that add up to the vector. Each other is asked to remove one of its words."""
    algebra = scope.algebra
    pending = [other for other in dict.fromkeys(others) if same_shape(algebra, other, vector)]
    parts, rest = list[tuple[Term, Term]](), vector
    while algebra.normal(rest).terms:
        words = [monomial.word for other in pending for monomial in algebra.normal(other).terms]
        pivots = [
            (other, monomial.word, value)
            for other in pending
            for monomial, value in algebra.normal(other).terms.items()
            if monomial == Monomial(word=monomial.word) and words.count(monomial.word) == 1
        ]
        if not pivots:
            return []
        other, word, value = pivots[0]
        terms = {m._replace(word=()): own for m, own in algebra.normal(rest).terms.items() if m.word == word}
        pending.remove(other)
        if terms:
            parts.append((algebra.tidy(algebra.term(Poly(terms)) / value), other))
            rest -= parts[-1][0] * other
    return parts


def _with_errors_apart(scope: Scope, vector: Term, bounded: list[Term]) -> list[tuple[Term, Term]]:
    """The multiples of bounded members in an inexact step, and last the exact step."""
    algebra, parts, rest = scope.algebra, list[tuple[Term, Term]](), vector
    for error in dict.fromkeys(algebra.tidy(each) for each in bounded if each.op == "member"):
        terms = {m._replace(word=()): value for m, value in algebra.normal(vector).terms.items() if m.word == (error,)}
        if terms:
            parts.append((algebra.term(Poly(terms)), error))
            rest -= parts[-1][0] * error
    return [*parts, (ONE, algebra.tidy(rest))] if parts and algebra.normal(rest).terms else []


def _by_bounded_lengths(scope: Scope, scalar: Term, sign: Sign) -> Term | None:
    """Each length that is taken away, by the bound that is known for it."""
    witness = None
    for fact in _length_bounds(scope):
        weight = _weight_of_length(scope, scalar, fact.formula.args[0])
        if weight is not ZERO and (by := sign(scope, -weight)):
            witness = by.gap * fact.gap if witness is None else witness + by.gap * fact.gap
    return witness
