"""From a goal to a certificate, within a budget of counted work."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from proofcheck.certificates.elaboration import formula_of, witnesses
from proofcheck.certificates.encoding import Certificate, decode, encode, spelled_out
from proofcheck.kernel.formulas import RELATIONS, Meter, Rejected, is_negation
from proofcheck.kernel.normal import Algebra
from proofcheck.kernel.rules import Context
from proofcheck.ops import Unsupported
from proofcheck.prove.facts import Fact, supposing
from proofcheck.prove.lemmas import instances
from proofcheck.prove.letters import describe
from proofcheck.prove.logic import show
from proofcheck.prove.scope import Effort, Methods, Scope
from proofcheck.semantics.goal import Goal
from proofcheck.terms import Term

BUDGET = 280_000
_MANY_HYPOTHESES = 4
"""With more, the search finds a proof at once or not at all, and gets half the budget."""


def prove(goal: Goal, lemmas: Iterable[dict[str, Any]] = ()) -> dict[str, Any] | None:
    """A certificate for the goal, or None. The lemmas are certificates too, and the result carries their proofs."""
    try:
        fact = _search(spelled_out(goal), map(decode, lemmas))
    except (Rejected, Unsupported, RecursionError):
        # The budget is spent, or the claim is beyond the kernel: it keeps its weaker verdict.
        return None
    return encode(Certificate(goal, fact.proof)) if fact else None


def _search(goal: Goal, lemmas: Iterable[Certificate]) -> Fact | None:
    formula = formula_of(goal)
    known, wanted = formula.args
    if not _is_expressible(wanted):
        return None
    budget = BUDGET // (1 + (len(goal.given) > _MANY_HYPOTHESES))
    root = Scope(Context((), Algebra((), Meter(budget))), Methods(show, describe), [], formula.free)
    root.targets = [wanted, *witnesses(goal)]
    facts = [Fact(formula_of(lemma.goal), lemma.proof) for lemma in lemmas]

    def attempt(matching: bool) -> Fact | None:
        scope = root.assuming(known)
        for lemma in facts:
            scope.given += instances(scope, lemma, formula, matching)
        return scope.show(wanted, Effort.ALL)

    # A lemma in the claim's own symbols is most likely meant as it stands.
    if any(lemma.formula.free <= formula.free for lemma in facts):
        fact = root.sparing(0.85, lambda: attempt(False)) or attempt(True)
    else:
        fact = attempt(True)
    return fact and supposing(known, fact)


def _is_expressible(formula: Term) -> bool:
    """Whether the kernel knows anything about each part of a conclusion. It knows nothing about a saddle."""
    if formula.op == "and":
        return all(map(_is_expressible, formula.args))
    if formula.op == "for_all":
        return _is_expressible(formula.args[0].args[1])
    if formula.op == "implies":
        return is_negation(formula) or _is_expressible(formula.args[1])
    return formula.op in RELATIONS
