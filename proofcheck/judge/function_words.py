"""What the words for functions need in order to mean anything."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from proofcheck.core.meaning.functions import convex
from proofcheck.core.meaning.logic import for_all
from proofcheck.core.printing import text
from proofcheck.core.terms import Term, apart, bind, free_symbols, subterms
from proofcheck.judge.malformations import Malformation
from proofcheck.judge.proving import Proves
from proofcheck.semantics.conditions import side_conditions
from proofcheck.semantics.goal import Goal
from proofcheck.semantics.models.translation import PROPERTIES, lowered, underived


def partial_function(goal: Goal, proves: Proves) -> str | None:
    """Why the claim is undecided, if it speaks of the whole of a function that may not be defined everywhere."""
    claim = lowered(goal)
    for function in _whole_functions(claim):
        point, body = apart(function.args[0], *claim.symbols)
        for condition in side_conditions(body):
            is_of_the_point = condition.op != "differentiable" and point in condition.free
            if is_of_the_point and not proves(Goal(condition, _without(function, claim))):
                return (
                    f"{text(function)} is not known to be defined everywhere, since it needs {text(condition)}; "
                    "a class, a minimiser or a prox is said only of a function that is finite on the whole space"
                )
    return None


def _whole_functions(claim: Goal) -> Iterator[Term]:
    said = [part for part in subterms(claim.statement, *claim.given) if part.op in (*PROPERTIES, "prox")]
    bases = dict.fromkeys(underived(arg)[0] for part in said for arg in part.args)
    return (base for base in bases if base.op == "function_of")


def _without(part: Term, claim: Goal) -> tuple[Term, ...]:
    """The hypotheses that do not mention it."""
    return tuple(hypothesis for hypothesis in claim.given if part not in subterms(hypothesis))


def prox_without_convexity(goal: Goal, is_refuted: Callable[[Goal], bool]) -> Malformation | None:
    """It takes a function that meets the hypotheses and is certainly not convex."""
    claim = lowered(goal)
    parts = list(subterms(claim.statement, *claim.given))
    for prox in {part.args[0]: part for part in parts if part.op == "prox"}.values():
        function = prox.args[0]
        wanted = convex(function)
        for symbol in reversed(free_symbols(function)):
            wanted = wanted if symbol in claim.symbols else for_all(bind(symbol, wanted))
        # Such a statement is a hypothesis, or else it may guard the prox.
        if any(part.op in ("convex", "strongly_convex") and part.args[0] is function for part in parts):
            continue
        given = [each for each in claim.given if not any(_is_prox_of(part, function) for part in subterms(each))]
        if is_refuted(Goal(wanted, tuple(given))):
            cause = f"{text(prox)} needs a convex function, and the hypotheses allow {text(function)} not to be"
            return Malformation(cause, f"add the hypothesis {text(wanted)} if that is what is meant", wanted, False)
    return None


def _is_prox_of(term: Term, function: Term) -> bool:
    return term.op == "prox" and term.args[0] is function
