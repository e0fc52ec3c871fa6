"""Whether a statement is defined only where two free sizes happen to be equal."""

from __future__ import annotations

from itertools import combinations

import numpy as np

from proofcheck.numbers.values import UNDEFINED
from proofcheck.search.batches import Batch
from proofcheck.search.proposals import Proposer
from proofcheck.semantics.certifier import Finding, decide


def equal_sizes(proposer: Proposer, batches: list[Batch], digits: int) -> tuple[str, str] | None:
    """Two sizes that are equal wherever floats found a value, if the statement is exactly undefined beside that."""
    if all(batch.screening.usable.any() or not batch.screening.met.any() for batch in batches):
        return None
    defined = [proposer.space.free(batch.sizes) for batch in batches if batch.screening.usable.any()]
    names = [name for name in (defined[0] if defined else ()) if all(name in sizes for sizes in defined)]
    for pair in combinations(names, 2):
        if all(sizes[pair[0]] == sizes[pair[1]] for sizes in defined):
            bases = sorted((sizes for sizes in defined if sizes[pair[0]] > 1), key=lambda s: sum(s.values()))[:3]
            beside = [base | {name: base[name] + step} for base in bases for name in pair for step in (1, -1)]
            findings = {finding for sizes in beside for finding in _findings_at(proposer, sizes, digits)}
            if findings - {Finding.UNMET} == {Finding.UNDEFINED}:
                return pair
    return None


def _findings_at(proposer: Proposer, chosen: dict[str, int], digits: int) -> list[Finding]:
    """At the rows most likely to have a value."""
    space = proposer.space
    sizes = space.completed(chosen, space.between(2, 2))
    if sizes is None or not space.allows(sizes):
        return []
    batch = proposer.batch(sizes, 128, proposer.domain)
    rows = np.argsort(~batch.screening.met * 2 + (batch.screening.outcome == UNDEFINED), kind="stable")[:4]
    return [decision.finding for decision in decide(proposer.goal, batch.instances(rows), digits)]
