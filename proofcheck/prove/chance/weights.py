"""What follows at every outcome for quantities with few values, such as the 0/1 weights that draw a sample."""

from __future__ import annotations

from collections.abc import Iterator

from proofcheck.core.kernel.formulas import eq, gap, is_negation, le, not_
from proofcheck.core.meaning.chance import NOTHING
from proofcheck.core.terms import ZERO, fresh, instantiate, node, subterms
from proofcheck.prove.chance.events import between_zero_and_one, term_below_sum
from proofcheck.prove.chance.pointwise import scope_at
from proofcheck.prove.chance.space import Chance, under_quantifiers
from proofcheck.prove.chance.terms import Integral, has_expectation
from proofcheck.prove.facts import Fact, assumed, by_cases, combined, generalised, supposing
from proofcheck.prove.notation import inner, ones, trace
from proofcheck.prove.polynomials import is_scalar


def take_consequences(chance: Chance) -> None:
    for method in (_alternatives, _exclusive, _squared_length):
        outcome = chance.new_outcome()
        for fact in chance.at_outcome(outcome):
            if not has_expectation(fact.formula):
                with chance.scope.tentatively():
                    for found in method(chance, Integral(outcome, fact.formula, NOTHING), fact):
                        chance.take(generalised(outcome, found))


def _alternatives(chance: Chance, integral: Integral, fact: Fact) -> Iterator[Fact]:
    """If one of several equations holds, the product of their gaps is zero."""

    def product(chance: Chance, fact: Fact) -> Iterator[Fact]:
        if fact.formula.op == "implies" and (found := _vanishing_product(chance, fact)):
            yield found

    return under_quantifiers(chance, fact, product)


def _vanishing_product(chance: Chance, fact: Fact) -> Fact | None:
    formula = fact.formula
    if formula.op == "eq":
        return fact if is_scalar(chance.algebra, formula.args[0]) else None
    if formula.op != "implies" or not is_negation(formula.args[0]):
        return None
    case = formula.args[0].args[0]
    left, right = (_vanishing_product(chance, each) for each in (assumed(case), fact.applied(assumed(not_(case)))))
    if left is None or right is None:
        return None
    first, second = gap(left.formula), gap(right.formula)
    goal = eq(first * second, 0)
    return by_cases(case, combined(goal, left.gap * second), combined(goal, first * right.gap))


def _exclusive(chance: Chance, integral: Integral, fact: Fact) -> Iterator[Fact]:
    """Of 0/1 weights that add up to 1, no two are 1."""
    sums = [part for part in subterms(fact.formula) if part.op == "sum"]
    if fact.formula.op != "eq" or len(sums) != 1 or not is_scalar(chance.algebra, sums[0]):
        return
    (binder,) = sums[0].args
    i = fresh(node("index", *binder.args[0].args, data="i"), binder, *chance.scope.symbols)
    j = fresh(i, i, binder, *chance.scope.symbols)
    first, second = instantiate(binder, i), instantiate(binder, j)
    scope = scope_at(chance, integral.of(first * second))
    is_one, own_square = scope.show(eq(sums[0], 1)), scope.show(eq(first * first, first))
    if is_one is None or own_square is None:
        return
    squares = generalised(i, own_square)
    signs = generalised(i, between_zero_and_one(own_square)[0])
    others = term_below_sum(signs, i, j)
    product = first * second
    below = combined(le(product, 0), signs.at(i).gap * others - first * is_one.gap + squares.at(i).gap)
    above = combined(le(0, product), signs.at(i).gap * signs.at(j).gap)
    vanishes = chance.scope.theorem("antisymmetry", product, ZERO).applied(below, above)
    yield generalised(i, generalised(j, supposing(not_(eq(i, j)), vanishes)))


def _squared_length(chance: Chance, integral: Integral, fact: Fact) -> Iterator[Fact]:
    """From the squares of the entries."""

    def summed(chance: Chance, fact: Fact) -> Iterator[Fact]:
        if (
            fact.formula.op == "eq"
            and (left := fact.formula.args[0]).op == "hadamard"
            and not is_scalar(chance.algebra, left)
        ):
            every = ones(*chance.algebra.shape(left))
            yield combined(eq(inner(*left.args), inner(every, fact.formula.args[1])), trace(every.T @ fact.gap))

    return under_quantifiers(chance, fact, summed)
