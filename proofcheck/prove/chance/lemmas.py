"""Proved claims about random quantities, named in `uses` or written as earlier lines.

The kernel takes no random symbol at a value. So the values are substituted in the lemma's proof, which is replayed.
"""

from __future__ import annotations

from collections.abc import Iterator

from proofcheck.budgets.prover import LemmaMatching
from proofcheck.core.meaning.chance import substituted_textually
from proofcheck.core.signature import Unsupported
from proofcheck.core.symbols import OUTCOME
from proofcheck.core.terms import Term, node, rewrite, substitute
from proofcheck.prove.chance.space import Chance
from proofcheck.prove.facts import Fact
from proofcheck.prove.kinds import is_index
from proofcheck.prove.strategy.lemmas import Values, best_matches


def instances_of(chance: Chance, lemma: Fact, claim: Term) -> Iterator[Fact]:
    """At its own symbols, if the claim has them, and at its best matches with the claim."""
    scope, seen = chance.scope, set[Term]()
    stand_ins = {
        symbol: node("var", *symbol.args, data=symbol.data) for symbol in lemma.formula.free if symbol.op == "random"
    }
    pattern = rewrite(lemma.formula, lambda part: stand_ins.get(part.args[0], part) if part.op == "drawn" else part)
    for values in [{}, *best_matches(scope, pattern, claim)]:
        with scope.tentatively():
            fact = _at_values(lemma, values, stand_ins) if len(seen) < LemmaMatching.INSTANCES_AT_FIRST else None
            if fact and fact.formula not in seen and all(_may_stay(chance, each) for each in fact.proof.free):
                # The kernel says whether the proof still fits.
                seen.add(scope.context.proves(fact.proof) and fact.formula)
                yield fact


def _may_stay(chance: Chance, symbol: Term) -> bool:
    return symbol in chance.scope.symbols or symbol is OUTCOME or is_index(symbol)


def _at_values(lemma: Fact, values: Values, stand_ins: dict[Term, Term]) -> Fact | None:
    """Fixed symbols first, with the random ones under new names, since the values may have their namesakes."""
    drawn = {symbol: values[stand_in] for symbol, stand_in in stand_ins.items() if stand_in in values}
    fixed = {
        symbol: value for symbol, value in values.items() if symbol not in stand_ins.values() and symbol not in drawn
    }
    if any(OUTCOME in value.free for value in fixed.values()):
        return None
    renamed = {
        symbol: node("random", *[substitute(side, fixed) for side in symbol.args], data=f"({symbol.data})")
        for symbol in drawn
    }
    random = {renamed[symbol]: value for symbol, value in drawn.items()}
    try:
        return Fact(*[substituted_textually(substitute(term, fixed | renamed), random) for term in lemma])
    except Unsupported:
        return None
