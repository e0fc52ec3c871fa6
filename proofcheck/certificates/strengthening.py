"""From the proof in a certificate of format 1 to a proof of what its statement means today."""

from __future__ import annotations

from proofcheck.core.certificates import Certificate
from proofcheck.core.elaboration import formula_of
from proofcheck.core.lowering import Sequent
from proofcheck.core.terms import Rejected, Term, free_symbols, node
from proofcheck.prove.entry import prove_formula
from proofcheck.prove.facts import Fact, generalised, supposing
from proofcheck.prove.witnesses import witnesses


def strengthened(goal: Sequent, shown: Term, proof: Term) -> Certificate:
    """The proof shows the formula `shown`. Raises `Rejected` if the prover cannot get from there to the goal."""
    formula = formula_of(goal)
    known, wanted = formula.args
    stored = [_apart(Fact(shown, proof))] if shown.op == "implies" and proof.free <= formula.free else []
    # Often what the old formula assumed follows from what the new one does.
    if stored and (premise := prove_formula(shown.args[0], assumptions=[known]).fact):
        stored = [stored[0].applied(premise)]
    for hints in (stored, []):
        found = prove_formula(wanted, assumptions=[known], hints=hints, terms=witnesses(goal)).fact
        if found is not None:
            return Certificate(goal, supposing(known, found).proof)
    raise Rejected(
        "it proves another statement, or this one only as format 1 read it, which left out some points; "
        "check the claim again"
    )


def _apart(fact: Fact) -> Fact:
    """The same fact as a lemma at its own symbols, so that its proof is replayed without further assumptions."""
    symbols = free_symbols(fact.formula, fact.proof)
    for symbol in reversed(symbols):
        fact = generalised(symbol, fact)
    fact = Fact(fact.formula, node("closed", fact.proof))
    for symbol in symbols:
        fact = fact.at(symbol)
    return fact
