"""Weights that are nonnegative and sum to 1: the claim's own, equal ones, and the shares of a positive sum."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from proofcheck.core.kernel.formulas import eq, gap, le
from proofcheck.core.kernel.words import SCALAR, UNIT
from proofcheck.core.terms import ONE, Term, fresh, node, subterms
from proofcheck.prove.facts import Fact, combined, generalised, total
from proofcheck.prove.kinds import is_index
from proofcheck.prove.notation import inv, log, sandwich, sum_over, unit
from proofcheck.prove.polynomials import has_sums, ratio
from proofcheck.prove.reductions.goals import at_index, granted
from proofcheck.prove.reductions.sums import as_sum, lengths_of_sums, opened
from proofcheck.prove.scope import Scope


class Weights(NamedTuple):
    weight: Term
    """In terms of the index that `sums.new_index` gives."""
    excess: Term
    """The witness, zero by its form, whose value is their sum less 1."""


def weights_of(scope: Scope, index: Term, term: Term) -> Iterator[Weights]:
    """Those over the range of the index that the hypotheses or the term suggest. Their signs are not shown here."""
    algebra, length = scope.algebra, index.args[1]
    stated = []
    for fact in stated_totals(scope):
        value = gap(fact.formula)
        if length in lengths_of_sums(scope, value):
            _, summand, rest = opened(scope, value, length)
            if (constant := algebra.normal(rest).terms).keys() == {UNIT}:
                factor = -ratio(1, constant[UNIT])
                stated.append(Weights(algebra.tidy(factor * summand), factor * fact.gap))
    yield from stated
    if len(stated) == 2:
        # A sum of two divergences is an average under their mixture.
        yield Weights(*[Fraction(1, 2) * (first + second) for first, second in zip(*stated, strict=True)])
    denominators = [part.args[0] for part in subterms(algebra.tidy(term)) if part.op == "inv"]
    for whole in denominators:
        if (
            whole.free <= scope.symbols
            and (shares := shares_of(scope, whole))
            and length in lengths_of_sums(scope, whole)
        ):
            yield shares
    if law := granted(scope, "inverse", length):
        yield Weights(inv(length), law.part(0).gap)


def stated_totals(scope: Scope) -> Iterator[Fact]:
    """The hypotheses that give a sum of scalars a value: also one for all indices, or for a vector, at each index."""
    places = sorted(filter(is_index, scope.symbols), key=lambda place: place.data)
    for fact in [part for given in scope.known.given for part in given.parts()]:
        instances = [fact]
        if fact.formula.op == "for_all" and is_index(index := fact.formula.args[0].args[0]):
            instances = [part for place in places if place.args == index.args for part in fact.at(place).parts()]
        for equation in [each for each in instances if each.formula.op == "eq"]:
            poly = scope.algebra.normal(gap(equation.formula))
            if not has_sums(poly):
                continue
            if poly.shape == SCALAR:
                yield equation
            elif ONE in poly.shape:
                turned = (lambda a: a) if poly.columns is ONE else (lambda a: node("transpose", a))
                size = poly.rows if poly.columns is ONE else poly.columns
                for row in [unit(size, place).T for place in places if scope.sizes.rising(ONE, place, size)]:
                    yield combined(eq(row @ turned(gap(equation.formula)), 0), row @ turned(equation.gap))


def at_most_one(scope: Scope, index: Term, weights: Weights) -> Fact | None:
    """That the weight at the index is at most 1, since the others are nonnegative."""
    nonnegative = scope.show(le(0, weights.weight))
    if nonnegative is None:
        return None
    return combined(le(weights.weight, 1), other_terms(scope, index, nonnegative, [index]) - weights.excess)


def other_terms(scope: Scope, index: Term, nonnegative: Fact, places: list[Term]) -> Term:
    """The witness whose value is a sum of nonnegative terms, less those at some places that differ from each other."""
    other = fresh(index, index, *scope.symbols)
    is_other = 1 - total([node("delta", other - place) for place in places])
    return sum_over(other, sandwich(is_other, generalised(index, nonnegative).at(other).gap))


def shares_of(scope: Scope, whole: Term) -> Weights | None:
    """The terms of a sum that is not zero, divided by it."""
    parts = as_sum(scope, whole) if scope.algebra.shape(whole) == SCALAR else None
    law = parts and granted(scope, "inverse", whole)
    return Weights(scope.algebra.tidy(inv(whole) * parts[1]), law.part(0).gap) if parts and law else None


def tangent_of_total(scope: Scope, logarithm: Term, other: Term) -> Fact | None:
    """For the logarithms of two sums of positive terms: the first lies above the tangent at the second.

    That is log Sum(a) >= log Sum(b) + Sum(b * (log(a) - log(b))) / Sum(b), by the tangent of log at each term.
    """
    (first,), (second,) = logarithm.args, other.args
    own, theirs = as_sum(scope, first), as_sum(scope, second)
    if own is None or theirs is None or own[0] is not theirs[0]:
        return None
    index, a, b = own[0], own[1], theirs[1]
    there = at_index(scope, index)
    p, q = inv(first) * a, inv(second) * b
    tangent = granted(there, "log_tangent", p, q)
    if tangent is None:
        return None
    value = q * (log(p) - log(q))
    plain = q * (other - logarithm + log(a) - log(b))
    same = there.show(eq(value, plain))
    shares = [shares_of(scope, whole) for whole in (first, second)]
    if same is None or shares[0] is None or shares[1] is None:
        return None
    ratios = there.simplify(there.algebra.normal(q * (log(a) - log(b))))
    bound = other + sum_over(index, there.algebra.term(ratios.poly))
    witness = sum_over(index, tangent.gap + same.gap + ratios.witness) - shares[0].excess + shares[1].excess
    return combined(le(bound, logarithm), witness + (other - logarithm) * shares[1].excess)
