"""Fixed factors: guessing the one between two random scalars, and dividing by one that is positive."""

from __future__ import annotations

from proofcheck.core.kernel.formulas import eq, pd
from proofcheck.core.kernel.normal import Algebra
from proofcheck.core.kernel.rules import Context
from proofcheck.core.kernel.words import Monomial, power_term, spelling
from proofcheck.core.terms import ONE, ZERO, Term, number
from proofcheck.prove.chance.terms import degree
from proofcheck.prove.facts import assumed, cited, combined, refuted, total
from proofcheck.prove.polynomials import scalar_product


def rate_between(algebra: Algebra, outcome: Term, scalar: Term, unit: Term) -> Term | None:
    """The multiple of the unit that varies as the scalar does, if there is one."""
    own, other = (_coefficients(algebra, outcome, term) for term in (scalar, unit))
    if not other or (first := min(other, key=spelling)) not in own:
        return None
    return cancelled(algebra, total(own[first]) / total(other[first]))


def _coefficients(algebra: Algebra, outcome: Term, scalar: Term) -> dict[Monomial, list[Term]]:
    """For each product of what varies or is summed over, the fixed terms that it is multiplied by."""
    found: dict[Monomial, list[Term]] = {}
    for monomial, value in algebra.normal(scalar).terms.items():
        if degree(monomial, outcome):
            fixed = [pair for pair in monomial.scalars if pair[0].free.isdisjoint({outcome, *monomial.bound})]
            varying = monomial._replace(scalars=tuple(pair for pair in monomial.scalars if pair not in fixed))
            found.setdefault(varying, []).append(
                scalar_product([number(value), *[power_term(*pair) for pair in fixed]])
            )
    return found


def cancelled(algebra: Algebra, scalar: Term) -> Term:
    """In normal form, and without factors that stand beside their inverses. That is a guess, with no proof."""
    terms = [ZERO]
    for monomial, value in algebra.normal(scalar).terms.items():
        powers = dict(monomial.scalars)
        for atom in [each for each in powers if each.op == "inv" and each.args[0] in powers]:
            common = min(powers[atom], powers[atom.args[0]])
            powers |= {each: powers[each] - common for each in (atom, atom.args[0])}
        rest = monomial._replace(scalars=tuple(pair for pair in powers.items() if pair[1]))
        terms.append(number(value) * algebra.monomial_term(rest, ONE))
    return algebra.tidy(total(terms))


def reciprocal(context: Context, scalar: Term, positive: Term) -> tuple[Term, Term]:
    """From a witness that a scalar is positive: those for its reciprocal, and for the product of the two less 1."""
    determinant, sign = cited(context, "pd_det", scalar).applied(combined(pd(scalar), positive)).parts()
    vanishes = eq(determinant.formula.args[1], 0)
    law = cited(context, "inverse", scalar).applied(refuted(vanishes, determinant.gap - assumed(vanishes).gap))
    return sign.gap, law.part(0).gap
