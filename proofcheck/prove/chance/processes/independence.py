"""What a noise is independent of."""

from __future__ import annotations

from collections.abc import Iterator

from proofcheck.core.meaning.chance import leaves, upto
from proofcheck.core.sizes import canonical
from proofcheck.core.terms import Term
from proofcheck.prove.chance.space import Chance
from proofcheck.prove.facts import Fact, both


def pasts(chance: Chance, term: Term, noise: list[Term]) -> Iterator[tuple[Fact, list[Term]]]:
    """Each law about the term's symbols, with what it may make these sources independent of. The most comes first."""
    laws = chance.laws(term)
    groups = [law for law in laws if law.formula.op == "independent"]
    for law in [*[both(group, law) for group in groups for law in laws if law not in groups], *laws]:
        if others := _independent_of(law.formula, noise):
            yield law, others


def _independent_of(law: Term, noise: list[Term]) -> list[Term]:
    """The members before the noise; or the groups that it is not in."""
    if law.op == "and":
        return [source for part in law.args for source in _independent_of(part, noise)]
    if law.op != "independent":
        own = [source for source in noise if source.op == "nth_random" and source.args[0] is law.args[0]]
        return [upto(law.args[0], canonical(own[0].args[1] - 1))] if own else []
    owners = {each for source in noise for each in (source, source.args[0])}
    return [leaf for group in law.args if owners.isdisjoint(leaves(group)) for leaf in leaves(group)]
