"""A class as the goal, and what a class tells the general methods."""

from __future__ import annotations

from proofcheck.budgets.functions import OneStep
from proofcheck.core.terms import Term
from proofcheck.prove.classes.hypotheses import Hypotheses, sides_of
from proofcheck.prove.facts import Fact
from proofcheck.prove.scope import Effort, Scope

_IMPLIED_BY = {"convex": ("strongly_convex", "modulus", 1), "differentiable": ("smooth", "smooth_gradient", 0)}
"""For a word: a stronger one, the lemma about that, and the part of its conclusion that has the weaker word."""


def describe_hessian(scope: Scope, letter: Term, function: Term, *points: Term) -> None:
    """The bounds that the classes of a function put on its Hessian."""
    if function.op != "jacobian_of" or function.args[0].op != "gradient_of" or len(points) != 1:
        return
    own, (point,) = function.args[0].args[0], points
    known = Hypotheses(scope, letter, scope.known.given)
    for name, facts in (("convex_hessian", known.moduli(own)), ("smooth_hessian", known.having(own, "smooth"))):
        for fact in facts:
            with scope.tentatively():
                rule = scope.theorem(name, fact.formula.args[1], point, fact.formula.args[0])
                premise = known.evident(rule.formula.args[0])
                scope.add(premise and rule.applied(premise))


def show_membership(scope: Scope, member: Term, effort: Effort) -> Fact | None:
    """From a stronger class, or else by the definition: part by part for a composition, or as a whole."""
    function = member.args[0]
    if member.op in _IMPLIED_BY:
        word, name, place = _IMPLIED_BY[member.op]
        for formula, fact in scope.known.facts.items():
            if formula.op == word and formula.args[0] is function:
                return scope.theorem(name, formula.args[1], function, *sides_of(function)).applied(fact).part(place)
    if effort < Effort.ALL or member.op == "differentiable":
        return None
    scope.known.draw_conclusions(Effort.LOOK)
    definition = scope.theorem("definition", member).part(1)
    if member.op in ("convex", "strongly_convex") and function.op == "function_of":
        # It is slow to load, and most claims have no use for it.
        from proofcheck.prove.classes.chords import by_composition

        if shown := scope.with_share(
            OneStep.SHARE, lambda: by_composition(scope, function, definition.formula.args[0])
        ):
            return definition.applied(shown)
    return scope.discharged(definition, effort)
