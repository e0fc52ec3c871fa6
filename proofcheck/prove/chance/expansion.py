"""Expanding expectations into atoms, in terms and in formulas."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from proofcheck.budgets.chance import Moments
from proofcheck.core.kernel.formulas import RELATIONS, all_of, eq, for_all, implies, not_
from proofcheck.core.kernel.words import SCALAR
from proofcheck.core.meaning.chance import NOTHING, as_one, expectation, knowing
from proofcheck.core.symbols import first_of
from proofcheck.core.terms import Term, apart, bind, node, substitute, subterms
from proofcheck.prove.chance.convergence import as_written, first_stage
from proofcheck.prove.chance.independence import (
    all_but_one_source,
    between_members,
    factored,
    identical_member,
    open_coincidence,
    without_information,
)
from proofcheck.prove.chance.laws import value_by_law
from proofcheck.prove.chance.linear import (
    by_linearity,
    chained,
    change_of_gap,
    equal_integrands,
    is_known,
    linearised,
    prepared,
)
from proofcheck.prove.chance.schemas import Schema
from proofcheck.prove.chance.space import Chance
from proofcheck.prove.chance.splitting import is_matrix, opened_trace, splits
from proofcheck.prove.chance.terms import (
    Integral,
    atoms_in,
    degree,
    drawn_sources,
    has_expectation,
    is_about_chance,
    outside_binders,
    random_symbols,
    replaced,
)
from proofcheck.prove.facts import Fact, assumed, both, by_cases, combined, generalised, inside, supposing
from proofcheck.prove.kinds import is_index
from proofcheck.prove.notation import sum_over, trace, zeros
from proofcheck.prove.polynomials import only_monomial, only_word, same_value


def expanded(chance: Chance, term: Term) -> Fact | None:
    """That the term equals one whose expectations are atoms; None if it is that already."""
    if not has_expectation(term):
        return None
    if term not in chance.values:
        # While it is being expanded, an expectation counts as an atom.
        chance.values[term] = None
        method = {"expectation": _of_expectation, "sum": _of_sum}.get(term.op, _of_parts)
        with chance.scope.tentatively():
            chance.values[term] = method(chance, term)
    return chance.values[term]


def value_of(chance: Chance, term: Term) -> Term:
    fact = expanded(chance, term)
    return term if fact is None else fact.formula.args[1]


def _continued(chance: Chance, equation: Fact) -> Fact:
    """With its right side expanded."""
    rest = expanded(chance, equation.formula.args[1])
    return equation if rest is None else chained(equation, rest)


def _of_parts(chance: Chance, term: Term) -> Fact | None:
    steps, current = list[Fact](), term
    for part in outside_binders(term, "expectation", "sum"):
        if fact := expanded(chance, part):
            step = inside(partial(replaced, current, part), fact, chance.algebra.shape(part))
            steps.append(step)
            current = step.formula.args[1]
    return chained(*steps) if steps else None


def _of_sum(chance: Chance, term: Term) -> Fact | None:
    index, body = apart(term.args[0], *chance.scope.context.assumptions, *chance.scope.symbols)
    fact = expanded(chance, body)
    return fact and combined(eq(term, sum_over(index, fact.formula.args[1])), sum_over(index, fact.gap))


def _of_expectation(chance: Chance, term: Term) -> Fact | None:
    chance.scope.spend(Moments.PRICE_OF_A_STEP)
    integral = chance.opened(*term.args)
    for method in (_inner_expectations, _linear, _in_normal_form, *ATOM_RULES):
        if step := method(chance, integral):
            whole = _continued(chance, step)
            value = chance.algebra.tidy(whole.formula.args[1])
            return None if value is chance.algebra.tidy(term) else combined(eq(term, value), whole.gap)
    return None


def _with_body(chance: Chance, integral: Integral, equation: Fact) -> Fact:
    """The expectation of an equal integrand. If the claim writes the one, the other is noted to converge."""
    equal = equal_integrands(chance, integral, equation)
    if written := as_written(chance, integral):
        chance.note(equal.forth.applied(written))
    return equal.equation


def _inner_expectations(chance: Chance, integral: Integral) -> Fact | None:
    equation = expanded(chance, integral.body)
    return equation and _with_body(chance, integral, equation)


def _linear(chance: Chance, integral: Integral) -> Fact | None:
    found = linearised(chance, integral)
    return None if found is None or same_value(chance.algebra, found.value, integral.term) else found.equation


def _in_normal_form(chance: Chance, integral: Integral) -> Fact | None:
    """The rules for atoms get a body in normal form, so that each atom is looked at once."""
    equation = prepared(chance, integral)
    body = chance.algebra.tidy(equation.formula.args[1])
    if body is integral.body:
        return None
    return _with_body(chance, integral, combined(eq(integral.body, body), equation.gap))


# The rules for atoms.


def _by_definition(chance: Chance, integral: Integral) -> Fact | None:
    kinds = {} if integral.known is NOTHING else {"outcome": integral.known.args[0]}
    for fact in chance.instances(chance.definitions, integral.term, **kinds):
        if same_value(chance.algebra, fact.formula.args[0], integral.term):
            return fact
    return None


def _by_tower(chance: Chance, integral: Integral) -> Fact | None:
    """The mean of a conditional mean is the mean."""
    fact = first_stage(chance, integral)
    return fact and combined(eq(*fact.formula.args[1].args[::-1]), -fact.part(1).gap)


def _by_independence(chance: Chance, integral: Integral) -> Fact | None:
    found = without_information(chance, integral) or factored(chance, integral)
    return found and found.equation


def _at_first_member(chance: Chance, integral: Integral) -> Fact | None:
    found = identical_member(chance, integral)
    if found is None or (position := found[1].args[1]) is (first := first_of(found[1].args[0])):
        return None
    fact = between_members(chance, integral, position, first)
    return fact and fact.part(0)


def _by_coincidence(chance: Chance, integral: Integral) -> Fact | None:
    """One value where two members are the same, and one where they differ, joined by a Kronecker delta."""
    case = open_coincidence(chance, integral)
    if case is None:
        return None
    term, delta = integral.term, node("delta", case.args[0] - case.args[1])
    same, differing = chance.assuming(case), chance.assuming(not_(case))
    on, off = expanded(same, term), expanded(differing, term)
    if off is None:
        return None
    diagonal = same.algebra.tidy(term) if on is None else on.formula.args[1]
    goal = eq(term, delta * diagonal + (1 - delta) * off.formula.args[1])
    holds = combined(goal, zeros(*chance.algebra.shape(term)) if on is None else on.gap)
    return by_cases(case, holds, combined(goal, off.gap))


def _as_trace(chance: Chance, integral: Integral) -> Fact | None:
    """The mean of an inner product is the trace of that of the outer product, if the claim has use for such."""
    algebra, poly = chance.algebra, chance.algebra.normal(integral.body)
    monomial = only_monomial(poly)
    matrix = opened_trace(algebra, monomial) if monomial is not None and poly.shape == SCALAR else None
    if matrix is None or not chance.remembered("has matrix atoms", lambda: _has_matrix_atoms(chance)):
        return None
    if not all(map(integral.varies, only_word(algebra.normal(matrix)))):
        return None
    found = by_linearity(chance, integral, trace(as_one(matrix)))
    return found and found.equation


def _has_matrix_atoms(chance: Chance) -> bool:
    algebra = chance.algebra
    for schema in chance.convergent:
        integral = chance.opened(schema.body.args[0])
        with chance.scope.tentatively():
            poly = algebra.normal(integral.body)
            for monomial in poly.terms:
                ways = splits(algebra, monomial, poly.rows, integral.varies)
                if degree(monomial, integral.outcome) and is_matrix(algebra, next(ways).atom):
                    return True
    return False


def informations(chance: Chance, term: Term) -> list[tuple[Term, ...]]:
    """The lists of sources that the claim conditions on, where they have to do with the term."""
    found: dict[tuple[Term, ...], None] = {}
    for schema in [*chance.definitions, *chance.schemas, *chance.convergent]:
        for mean in subterms(schema.body):
            if mean.op != "expectation" or mean.args[1].op != "knowing":
                continue
            if random_symbols(mean.args[0]).isdisjoint(term.free):
                continue
            indices = [symbol for symbol in schema.symbols if is_index(symbol) and symbol in mean.free]
            for values in Schema(schema.fact, tuple(indices), mean).matches(chance.algebra, term, {}):
                sources = [substitute(source, values) for source in mean.args[1].args[1:]]
                with chance.scope.tentatively():
                    if all(source.free <= chance.scope.symbols | term.free for source in sources):
                        found[tuple(map(chance.algebra.tidy_any, sources))] = None
    return list(found)


def _in_two_stages(chance: Chance, integral: Integral) -> Fact | None:
    """By the tower rule, through what the claim conditions on, if the first stage simplifies."""
    outcome, body, known = integral
    written = informations(chance, body)
    for sources in [*written, *all_but_one_source(chance, integral)]:
        finer = knowing(outcome, *sources)
        if all(is_known(chance, source, finer) for source in drawn_sources(body, outcome)):
            continue
        if all(is_known(chance, source, known) for source in sources):
            continue
        if not all(is_known(chance, source, finer) for source in known.args[1:]):
            continue
        first = expanded(chance, expectation(integral.integrand, finer))
        if first is None or (sources not in written and any(map(integral.varies, atoms_in(first.formula.args[1])))):
            continue
        if fact := chance.concluded("tower", integral.integrand, known, *sources):
            chance.note(fact.part(0))
            return fact.part(1)
    return None


ATOM_RULES: list[Callable[[Chance, Integral], Fact | None]] = [
    value_by_law,
    _by_definition,
    _by_tower,
    _by_independence,
    _at_first_member,
    _by_coincidence,
    _as_trace,
    _in_two_stages,
]
"""Each gives an equation for the expectation of a body in normal form, whose right side is expanded in turn."""


# Formulas.


class Equivalent(NamedTuple):
    """A formula, and the ways from a proof of the original to one of this, and back."""

    formula: Term
    forth: Callable[[Fact], Fact]
    back: Callable[[Fact], Fact]


def _unchanged(fact: Fact) -> Fact:
    return fact


def equivalent(chance: Chance, formula: Term) -> Equivalent:
    """The formula with its expectations expanded."""
    method = _of_relation if formula.op in RELATIONS else _CONNECTIVES.get(formula.op)
    if method is None or not has_expectation(formula):
        return Equivalent(formula, _unchanged, _unchanged)
    return method(chance, formula)


def expanded_fact(chance: Chance, fact: Fact) -> Fact:
    return equivalent(chance, fact.formula).forth(fact)


def _of_relation(chance: Chance, formula: Term) -> Equivalent:
    sides = [expanded(chance, side) for side in formula.args]
    if not any(sides):
        return Equivalent(formula, _unchanged, _unchanged)
    new = formula.with_args(*[value_of(chance, side) for side in formula.args])
    change = change_of_gap(formula, sides)
    return Equivalent(
        new, lambda fact: combined(new, fact.gap - change), lambda fact: combined(formula, fact.gap + change)
    )


def _of_conjunction(chance: Chance, formula: Term) -> Equivalent:
    parts = [equivalent(chance, part) for part in formula.args]
    return Equivalent(
        all_of(*[part.formula for part in parts]),
        lambda fact: both(*[part.forth(fact.part(place)) for place, part in enumerate(parts)]),
        lambda fact: both(*[part.back(fact.part(place)) for place, part in enumerate(parts)]),
    )


def _of_universal(chance: Chance, formula: Term) -> Equivalent:
    symbol, body = apart(formula.args[0], *chance.scope.context.assumptions, *chance.scope.symbols)
    inner = equivalent(chance, body)
    return Equivalent(
        for_all(bind(symbol, inner.formula)),
        lambda fact: generalised(symbol, inner.forth(fact.at(symbol))),
        lambda fact: generalised(symbol, inner.back(fact.at(symbol))),
    )


def _of_implication(chance: Chance, formula: Term) -> Equivalent:
    premise, conclusion = formula.args
    before = equivalent(chance, premise)
    after = equivalent(chance if is_about_chance(premise) else chance.assuming(premise), conclusion)
    return Equivalent(
        implies(before.formula, after.formula),
        lambda fact: supposing(before.formula, after.forth(fact.applied(before.back(assumed(before.formula))))),
        lambda fact: supposing(premise, after.back(fact.applied(before.forth(assumed(premise))))),
    )


_CONNECTIVES = {"and": _of_conjunction, "for_all": _of_universal, "implies": _of_implication}
