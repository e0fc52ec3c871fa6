"""From the proof in a certificate of format 1 to a proof of what its statement means today."""

from __future__ import annotations

from collections.abc import Iterator

from proofcheck.core.certificates import Certificate
from proofcheck.core.elaboration import formula_of
from proofcheck.core.lowering import Sequent
from proofcheck.core.terms import Rejected, Term, free_symbols, node
from proofcheck.prove.facts import Fact, assumed, both, generalised, supposing
from proofcheck.prove.witnesses import witnesses


def strengthened(goal: Sequent, shown: Term, proof: Term) -> Certificate:
    """The proof shows the formula `shown`. Raises `Rejected` if no way is found from there to the goal."""
    formula = formula_of(goal)
    is_usable = shown.op == "implies" and proof.free <= formula.free
    stored = _apart(Fact(shown, proof)) if is_usable else None
    for fact in _attempts(goal, formula, stored):
        if fact is not None:
            return Certificate(goal, supposing(formula.args[0], fact).proof)
    raise Rejected(
        "it proves another statement, or this one only as format 1 read it, which left out some points; "
        "check the claim again"
    )


def _attempts(goal: Sequent, formula: Term, stored: Fact | None) -> Iterator[Fact | None]:
    """Proofs of the formula's conclusion under its premise, the cheapest first."""
    known, wanted = formula.args
    facts = _parts(assumed(known))
    if stored and (premise := _assembled(stored.formula.args[0], facts)):
        yield _assembled(wanted, facts | _parts(stored.applied(premise)))
    # This loads the numeric libraries.
    from proofcheck.prove.entry import prove_formula

    # Often what the old formula assumed follows from what the new one does.
    if stored and (premise := prove_formula(stored.formula.args[0], assumptions=[known]).fact):
        stored = stored.applied(premise)
        yield _assembled(wanted, facts | _parts(premise) | _parts(stored))
    for hints in ([stored], []) if stored else ([],):
        yield prove_formula(wanted, assumptions=[known], hints=hints, terms=witnesses(goal)).fact


def _parts(fact: Fact) -> dict[Term, Fact]:
    return {part.formula: part for part in fact.parts()}


def _assembled(formula: Term, facts: dict[Term, Fact]) -> Fact | None:
    """A proof that only joins the facts, and puts premises before them."""
    if formula in facts:
        return facts[formula]
    if formula.op == "and":
        parts = [fact for part in formula.args if (fact := _assembled(part, facts))]
        return both(*parts) if len(parts) == len(formula.args) else None
    if formula.op == "implies" and (conclusion := _assembled(formula.args[1], facts)):
        return supposing(formula.args[0], conclusion)
    return None


def _apart(fact: Fact) -> Fact:
    """The same fact as a lemma at its own symbols, so that its proof is replayed without further assumptions."""
    symbols = free_symbols(fact.formula, fact.proof)
    for symbol in reversed(symbols):
        fact = generalised(symbol, fact)
    fact = Fact(fact.formula, node("closed", fact.proof))
    for symbol in symbols:
        fact = fact.at(symbol)
    return fact
