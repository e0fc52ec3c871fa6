"""A relation that is linear in its expectations follows from the same relation between their integrands."""

from __future__ import annotations

from functools import partial

from proofcheck.core.kernel.formulas import gap
from proofcheck.core.meaning.chance import NOTHING, agrees, as_one
from proofcheck.core.signature import OPS, sort_of
from proofcheck.core.terms import Term, apart, bind, instantiate, node, substitute
from proofcheck.prove.chance.expansion import informations
from proofcheck.prove.chance.linear import averaged_through, by_linearity, unwrapped
from proofcheck.prove.chance.space import Chance, Method
from proofcheck.prove.chance.terms import Integral, atoms_in, has_expectation, outside_binders, replaced
from proofcheck.prove.facts import Fact, assumed, combined, inside, total


def by_lifting(chance: Chance, goal: Term, show: Method) -> Fact | None:
    """The relation between the integrands is handed to `show`, with a new outcome."""
    outcome = chance.new_outcome(goal)
    informations = dict.fromkeys(each.args[1] for each in atoms_in(goal) if each.args[1].free <= goal.free)
    for known in sorted(informations, key=lambda known: -len(known.args)):
        integral = Integral(outcome, goal, known)
        sides = [_lifted(side, integral) for side in goal.args]
        if any(map(integral.varies, sides)):
            return _from_integrands(chance, integral, goal, goal.with_args(*sides), show)
    return None


def by_conditioning(chance: Chance, goal: Term, show: Method) -> Fact | None:
    """The relation between the expectations given what the claim conditions on, by the tower rule.

    Given that, what is known need not converge.
    """
    means = outside_binders(goal, "expectation")
    if not means or any(mean.args[1] is not NOTHING for mean in means):
        return None
    for sources in informations(chance, goal)[:1]:
        staged, steps = goal, list[Term]()
        for mean in means:
            if (tower := chance.concluded("tower", mean.args[0], NOTHING, *sources)) is None:
                return None
            chance.note(tower.part(0))
            steps.append(inside(partial(replaced, gap(staged), mean), tower.part(1), chance.algebra.shape(mean)).gap)
            staged = replaced(staged, mean, tower.formula.args[1].args[1])
        if fact := by_lifting(chance, staged, show):
            return combined(goal, total([fact.gap, *steps]))
    return None


def _from_integrands(chance: Chance, integral: Integral, goal: Term, lifted: Term, show: Method) -> Fact | None:
    """Passing the expectation through the sides of `lifted` gives those of the goal."""
    outcome, _, known = integral
    if not all(by_linearity(chance, integral.of(side), side) for side in lifted.args):
        return None
    pointwise, links = unwrapped(lifted), list[Term]()
    if known is not NOTHING and known.args[0] in lifted.free:
        # Hypotheses speak of one outcome at a time, so what is known moves to the new one.
        value, agreement = bind(known.args[0], gap(lifted)), [assumed(agrees(outcome, known))]
        if moved := chance.concluded("known", value, outcome, known, having=agreement):
            pointwise, links = substitute(pointwise, {known.args[0]: outcome}), [-moved.gap]
    fact = show(chance.with_symbol(outcome), pointwise)
    mean = fact and averaged_through(chance, integral, combined(lifted, total([fact.gap, *links])))
    return mean and combined(goal, mean.gap)


def _lifted(term: Term, integral: Integral) -> Term:
    """With its integrand for each expectation on which the term depends linearly; in a product, for the deepest."""
    if term.op == "expectation":
        return as_one(instantiate(term.args[0], integral.outcome)) if term.args[1] is integral.known else term
    if term.op == "sum":
        index, body = apart(term.args[0], integral.known)
        return node("sum", bind(index, _lifted(body, integral)))
    op = OPS[term.op]
    places = [place for place, arg in enumerate(term.args) if sort_of(arg) == "matrix" and has_expectation(arg)]
    if not op.additive:
        places = sorted(set(places) & set(op.linear), key=lambda place: -term.args[place].depth)[:1]
    return term.with_args(*[_lifted(arg, integral) if k in places else arg for k, arg in enumerate(term.args)])


def with_moments_for_bounds(chance: Chance, goal: Term) -> Term:
    """The goal with each fixed term that a hypothesis bounds a moment by, replaced by that moment."""
    for fact in chance.facts:
        formula = fact.formula
        for moment, limit in [formula.args, formula.args[::-1]] if formula.op in ("le", "lt", "eq") else ():
            if has_expectation(moment) and not has_expectation(limit) and limit.free:
                goal = replaced(goal, limit, moment)
    return goal
