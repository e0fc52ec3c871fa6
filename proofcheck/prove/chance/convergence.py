"""Showing that an expectation converges, from the fact that those which the claim writes do."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache, partial
from typing import NamedTuple

from proofcheck.budgets.chance import Moments
from proofcheck.core.kernel.formulas import FALSE, eq, le, not_, same
from proofcheck.core.kernel.words import SCALAR, Monomial, spelling
from proofcheck.core.meaning.chance import NOTHING, as_one
from proofcheck.core.terms import ONE, Term, free_symbols, instantiate, subterms
from proofcheck.prove.chance.bounded import square_of
from proofcheck.prove.chance.domination import (
    Product,
    below,
    by_bounded_factor,
    by_equal_length,
    by_form,
    by_minkowski,
    by_two_squares,
    from_higher_power,
    products,
)
from proofcheck.prove.chance.independence import (
    between_members,
    factored,
    identical_member,
    open_coincidence,
    without_information,
)
from proofcheck.prove.chance.laws import convergence_by_law, signs
from proofcheck.prove.chance.linear import (
    averaged,
    by_linearity,
    equal_integrands,
    linearised,
    prepared,
    prepared_poly,
)
from proofcheck.prove.chance.schemas import match_key
from proofcheck.prove.chance.space import Chance
from proofcheck.prove.chance.terms import Integral, degree, highest_degree, indexed_parts
from proofcheck.prove.facts import Fact, absurd, by_cases, by_sizes, combined
from proofcheck.prove.kinds import is_index
from proofcheck.prove.notation import exp, fro, inner, power, trace
from proofcheck.prove.polynomials import is_scalar, only_monomial, ratio, same_shape, same_value, scaled
from proofcheck.prove.scope import Scope


class Given(NamedTuple):
    """An integrand that converges. The proof is made only if it is used."""

    body: Term
    proof: Callable[[], Fact | None]


def chance_of(scope: Scope) -> Chance:
    """For the facts that the scope is given."""
    chance = Chance(scope, _search)
    for fact in scope.known.given:
        for each in (fact, *signs(scope, fact)):
            chance.take(each)
    return chance


def _search(chance: Chance, integral: Integral) -> Fact | None:
    chance.scope.spend(Moments.PRICE_OF_A_STEP)
    if not integral.varies(integral.body):
        return by_form(chance, integral, integral.body)
    if fact := _in_an_empty_range(chance, integral) or as_written(chance, integral):
        return fact
    if fact := _in_other_words(chance, integral):
        return fact
    if found := linearised(chance, integral):
        return found.convergence
    equation = prepared(chance, integral)
    plain = integral.of(chance.algebra.tidy(equation.formula.args[1]))
    if plain.body is not integral.body:
        fact = chance.converges(plain)
        same_body = combined(eq(integral.body, plain.body), equation.gap)
        return fact and equal_integrands(chance, integral, same_body).back.applied(fact)
    return next(filter(None, (rule(chance, integral) for rule in RULES)), None)


def _in_an_empty_range(chance: Chance, integral: Integral) -> Fact | None:
    """At such an index anything holds, and a recurrence would be unrolled without end."""
    for index in filter(is_index, free_symbols(integral.body)):
        low, high = index.args
        if (excess := chance.algebra.sizes.canonical(low - high)).op == "number" and excess.data > 0:
            in_range = by_sizes(le(low, index)).gap + by_sizes(le(index, high)).gap
            return absurd(integral.convergence, combined(FALSE, in_range + excess))
    return None


def _written(chance: Chance, integral: Integral) -> list[Fact]:
    """The facts on convergence under this information that are about the body's symbols and members."""
    known = integral.known
    kinds = {"information": known, "outcome": known.args[0]} if known.op == "knowing" else {"information": known}

    def found() -> list[Fact]:
        facts, tidy = chance.instances(chance.convergent, integral.term, **kinds), chance.algebra.tidy_any
        return [fact for fact in facts if tidy(fact.formula.args[1]) is tidy(known)]

    return chance.remembered(("convergent", known, len(chance.convergent), *match_key(integral.term)), found)


def as_written(chance: Chance, integral: Integral) -> Fact | None:
    """If the claim writes this very expectation."""
    meter = chance.algebra.meter
    return next((fact for fact in _written(chance, integral) if same(fact.formula, integral.convergence, meter)), None)


def _in_other_words(chance: Chance, integral: Integral) -> Fact | None:
    """If it writes an integrand with the same normal form, or an exponential that differs by a fixed factor."""
    body = integral.body
    for fact in _written(chance, integral):
        if same_value(chance.algebra, body, other := _body_of(fact.formula, integral)):
            return by_form(chance, integral, as_one(other), fact)
        if body.op == other.op == "exp" and same_shape(chance.algebra, body, other) and is_scalar(chance.algebra, body):
            shift = chance.algebra.tidy(body.args[0] - other.args[0])
            if not integral.varies(shift):
                return by_form(chance, integral, exp(shift) * as_one(other), fact)
    return None


def as_power_of_length(chance: Chance, body: Term) -> tuple[Term, int] | None:
    """The matrix and the exponent, if the body is written as the second or fourth power of a length."""
    if body.op == "power" and body.args[1].op == "number" and body.args[1].data in (2, 4):
        base, exponent = body.args[0], int(body.args[1].data)
        if base.op in ("fro", "abs"):
            return base.args[0], exponent
        return (base, exponent) if chance.algebra.shape(base) == SCALAR else None
    if body.op == "loop" and len(body.args) == 2 and body.args[0] is body.args[1].T:
        return body.args[1], 2
    if body.op in ("inner", "mul", "matmul") and chance.algebra.shape(body) == SCALAR:
        left, right = body.args
        return (right, 2) if same_value(chance.algebra, left.T if body.op == "matmul" else left, right) else None
    return None


def _givens(chance: Chance, integral: Integral) -> list[Given]:
    """What the claim writes, and the lower powers of the lengths among that."""
    found: list[Given] = []
    for fact in _written(chance, integral):
        body = instantiate(fact.formula.args[0], integral.outcome)
        key = "given", integral.of(body)
        found += chance.remembered(
            key, partial(_with_lower_powers, chance, integral, Given(body, cache(lambda f=fact: f)))
        )
    return found


def _with_lower_powers(chance: Chance, integral: Integral, given: Given) -> list[Given]:
    body, algebra = given.body, chance.algebra

    def derived(lower: Term, step: Callable[[Integral, Fact], Fact | None]) -> list[Given]:
        def proof() -> Fact | None:
            fact = given.proof()
            return fact and step(integral.of(lower), fact)

        return [given, *_with_lower_powers(chance, integral, Given(lower, cache(proof)))]

    def restated(term: Term, fact: Fact) -> Fact | None:
        return fact if term is body else by_form(chance, integral.of(term), as_one(body), fact)

    def from_square(lower: Integral, fact: Fact) -> Fact | None:
        square = restated(inner(lower.body, lower.body), fact)
        return square and by_two_squares(chance, lower, Product(ONE, lower.body), square)

    if found := as_power_of_length(chance, body):
        vector, exponent = found
        return derived(vector if exponent == 2 else inner(vector, vector), from_square)
    if body.op == "matmul" and ONE not in algebra.shape(body) and same_value(algebra, body.args[0].T, body.args[1]):
        length = inner(body.args[0], body.args[0])
        return derived(length, lambda lower, fact: by_form(chance, lower, trace(as_one(body)), fact))
    if body.op in ("fro", "abs") and (body.op == "fro" or is_scalar(algebra, body)):
        return derived(body.args[0], partial(by_equal_length, chance))
    if body.op == "power" and body.args[1].op == "number" and body.args[1].data > 2 and is_scalar(algebra, body):
        base, count = body.args[0], int(body.args[1].data)
        if base.op == "fro" and count % 2 == 0:
            base, count = inner(base.args[0], base.args[0]), count // 2
        return derived(power(algebra.tidy(base), count - 1), partial(from_higher_power, chance))
    return [given]


def _as_part_of_a_given(chance: Chance, integral: Integral) -> Fact | None:
    """The body is a part of an integrand that converges, and so does the rest of that."""
    algebra, poly = chance.algebra, chance.algebra.normal(integral.body)
    first = min(poly.terms, key=spelling)
    candidates = []
    for given in _givens(chance, integral):
        whole = prepared_poly(chance, integral.of(given.body))
        for is_flipped, side in enumerate([whole] if whole.shape == SCALAR else [whole, algebra.transposed(whole)]):
            if side.shape == poly.shape and first in side.terms:
                factor = ratio(side.terms[first], poly.terms[first])
                if all(side.terms.get(monomial) == factor * value for monomial, value in poly.terms.items()):
                    candidates.append((given, side, factor, is_flipped))
    for given, side, factor, is_flipped in sorted(candidates, key=lambda candidate: len(candidate[1].terms)):
        rest = algebra.term(side._replace(terms={m: value for m, value in side.terms.items() if m not in poly.terms}))
        if chance.converges(integral.of(rest)) and (fact := given.proof()):
            whole_term, why = as_one(given.body), prepared(chance, integral.of(given.body)).gap
            form = scaled(ratio(1, factor), (whole_term.T if is_flipped else whole_term) - as_one(rest))
            equation = combined(eq(integral.body, form), ratio(-1, factor) * (why.T if is_flipped else why))
            found = by_linearity(chance, integral, form, fact, why=equation)
            return found and found.convergence
    return None


def _by_independence(chance: Chance, integral: Integral) -> Fact | None:
    if equal := without_information(chance, integral):
        fact = chance.converges(integral._replace(known=NOTHING))
        return fact and equal.back.applied(fact)
    found = factored(chance, integral)
    return found and found.convergence


def _from_another_member(chance: Chance, integral: Integral) -> Fact | None:
    """Under `iid`, from the first member, or from one that the claim writes."""
    found = identical_member(chance, integral)
    if found is None:
        return None
    family, position = found[1].args
    written = [part for schema in chance.convergent for part in indexed_parts(schema.body) if part.args[0] is family]
    places = [part.args[1] for part in written if part.free <= chance.scope.symbols]
    for place in dict.fromkeys(map(chance.algebra.sizes.canonical, places)):
        step = None if place is position else between_members(chance, integral, place, position)
        if step and (fact := chance.shown(step.formula.args[1].args[0])):
            return by_form(
                chance, integral, as_one(_body_of(step.formula.args[1].args[1], integral)), step.part(1).applied(fact)
            )
    return None


def _body_of(convergence: Term, integral: Integral) -> Term:
    return instantiate(convergence.args[0], integral.outcome)


def _by_coincidence(chance: Chance, integral: Integral) -> Fact | None:
    case = open_coincidence(chance, integral)
    holds = case and chance.assuming(case).converges(integral)
    fails = case and holds and chance.assuming(not_(case)).converges(integral)
    return by_cases(case, holds, fails) if case and holds and fails else None


def _as_product(chance: Chance, integral: Integral) -> Fact | None:
    """With a bounded factor, or with two whose squares converge. Those may have no higher degree than is written."""
    algebra, poly = chance.algebra, chance.algebra.normal(integral.body)
    monomial = only_monomial(poly)
    if monomial is None or monomial.bound or poly.terms[monomial] != 1:
        return None
    if (own_degree := degree(monomial, integral.outcome)) > Moments.HIGHEST_DEGREE:
        return None
    if not all(integral.varies(atom) for atom, _ in monomial.scalars):
        return None
    ways = list(products(chance, monomial, poly.rows))
    if fact := next(filter(None, (by_bounded_factor(chance, integral, way) for way in ways)), None):
        return fact
    degrees = [highest_degree(algebra.normal(given.body), integral.outcome) for given in _givens(chance, integral)]
    # A square is not compared with other squares of its own degree, of which there is no end.
    least = own_degree + (poly.shape == SCALAR and any(same_value(algebra, way.left.T, way.right) for way in ways))
    for way in ways:
        needed = 2 * max(highest_degree(algebra.normal(factor), integral.outcome) for factor in way[:2])
        if least <= needed <= max([2, *degrees]) and (fact := by_two_squares(chance, integral, way)):
            return fact
    return None


def as_length(chance: Chance, integral: Integral) -> tuple[Term, int] | None:
    """The letter and the exponent, if the body in normal form is the second or fourth power of its length."""
    monomial = only_monomial(chance.algebra.normal(integral.body))
    if monomial is None or monomial.word or monomial.bound or len(monomial.scalars) != 1:
        return None
    ((atom, exponent),) = monomial.scalars
    letter, exponent = (atom.args[-1], 2 * exponent) if atom.op == "loop" else (atom, exponent)
    if exponent not in (2, 4) or not same_value(chance.algebra, _length(letter, int(exponent)), integral.body):
        return None
    return letter, int(exponent)


def _length(vector: Term, exponent: int) -> Term:
    return inner(vector, vector) if exponent == 2 else power(inner(vector, vector), 2)


def _near_a_given(chance: Chance, integral: Integral) -> Fact | None:
    """A power of the length of a letter, from that of a sum in which the letter stands."""
    algebra, found = chance.algebra, as_length(chance, integral)
    for given in _givens(chance, integral) if found else ():
        other = as_power_of_length(chance, given.body)
        if found is None or other is None or other[1] != found[1]:
            continue
        (letter, exponent), poly = found, algebra.normal(other[0])
        for vector in dict.fromkeys([letter, letter.T]):
            factor = poly.terms.get(only_monomial(algebra.normal(vector)) or Monomial())
            if not factor or poly.shape != algebra.shape(vector) or len(poly.terms) == 1:
                continue
            near = scaled(ratio(1, factor), other[0])
            if not chance.converges(integral.of(_length(algebra.tidy(vector - near), exponent))):
                continue
            fact, form = given.proof(), scaled(ratio(1, factor**exponent), as_one(given.body))
            finite = fact and by_form(chance, integral.of(_length(near, exponent)), form, fact)
            return finite and by_minkowski(chance, integral, vector, near, finite, exponent)
    return None


def first_stage(chance: Chance, integral: Integral) -> Fact | None:
    """If the body is an expectation given more than is known: the tower rule for its integrand."""
    body = integral.body
    if body.op != "expectation" or integral.varies(body.args[0]) or not integral.varies(body.args[1]):
        return None
    return chance.concluded("tower", body.args[0], integral.known, *body.args[1].args[1:])


def _by_tower(chance: Chance, integral: Integral) -> Fact | None:
    fact = first_stage(chance, integral)
    return fact and fact.part(0)


def _square_of_a_conditional_mean(chance: Chance, integral: Integral) -> Fact | None:
    """It is at most the conditional mean of the square."""
    found = as_length(chance, integral)
    if found is None or found[1] != 2 or found[0].op != "expectation":
        return None
    mean, within = found[0], chance.opened(*found[0].args)
    square, tangent = inner(within.body, within.body), 2 * inner(mean, as_one(within.body)) - inner(mean, mean)
    bound = _by_tower(chance, integral.of(within.of(square).term))
    above = bound and averaged(chance, within, combined(le(tangent, square), square_of(chance, within.body - mean)))
    passed = above and by_linearity(chance, within.of(tangent), tangent)
    if not (bound and above and passed):
        return None
    return below(chance, integral, bound, square_of(chance, mean), above.gap + passed.equation.gap)


def _as_length_of_a_mean(chance: Chance, integral: Integral) -> Fact | None:
    """An absolute value or a length converges with what it measures."""
    body = integral.body
    measured = [body.args[0]] if body.op == "abs" else []
    if body.op == "sqrt":
        formulas = [fact.formula for fact in chance.surely(body, integral.outcome)]
        measured = [part.args[0] for part in subterms(*formulas) if part.op == "fro" and part.free <= body.free]
        measured += [body.args[0].args[-1]] if body.args[0].op == "loop" else []
        measured = [each for each in measured if same_value(chance.algebra, fro(each), body)]
    bound = next(filter(None, (chance.converges(integral.of(each)) for each in measured)), None)
    return bound and by_equal_length(chance, integral, bound)


def _of_unknown_functions(chance: Chance, integral: Integral) -> Fact | None:
    if all(part.op not in ("call", "project", "prox") for part in subterms(integral.body)):
        return None
    # It is slow to load, and most claims have no use for it.
    from proofcheck.prove.chance.processes.integrability import by_classes

    return by_classes(chance, integral)


RULES: list[Callable[[Chance, Integral], Fact | None]] = [
    convergence_by_law,
    _as_part_of_a_given,
    _by_tower,
    _by_independence,
    _from_another_member,
    _of_unknown_functions,
    _near_a_given,
    _as_length_of_a_mean,
    _as_product,
    _by_coincidence,
    _square_of_a_conditional_mean,
]
"""For a body in normal form that linearity does not split."""
