"""Showing that a function is in a class."""

from __future__ import annotations

from proofcheck.core.terms import Term
from proofcheck.prove.classes.hypotheses import sides_of
from proofcheck.prove.facts import Fact
from proofcheck.prove.scope import Effort, Scope

_IMPLIED_BY = {"convex": ("strongly_convex", "modulus", 1), "differentiable": ("smooth", "smooth_gradient", 0)}
"""For a word: a stronger one, the lemma about that, and the part of its conclusion that has the weaker word."""


def show_membership(scope: Scope, member: Term, effort: Effort) -> Fact | None:
    """From a stronger class, or else by the definition."""
    function = member.args[0]
    if member.op in _IMPLIED_BY:
        word, name, place = _IMPLIED_BY[member.op]
        for formula, fact in scope.known.facts.items():
            if formula.op == word and formula.args[0] is function:
                return scope.theorem(name, formula.args[1], function, *sides_of(function)).applied(fact).part(place)
    if effort < Effort.ALL or member.op == "differentiable":
        return None
    scope.known.draw_conclusions(Effort.LOOK)
    return scope.discharged(scope.theorem("definition", member).part(1), effort)
