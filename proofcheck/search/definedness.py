"""Whether a statement is defined only where two free sizes happen to be equal."""

from __future__ import annotations

from functools import cache
from itertools import combinations

import numpy as np

from proofcheck.numbers.values import UNDEFINED
from proofcheck.search.batches import Batch
from proofcheck.search.proposals import Proposer
from proofcheck.semantics.certifier import Ruling, decide

_CLEARLY_DEFINED = 0.6


def equal_sizes(proposer: Proposer, batches: list[Batch], digits: int) -> tuple[str, str] | None:
    """Two sizes that are equal wherever the statement has a value, if it is exactly undefined beside that."""

    @cache
    def has_values(batch: Batch) -> bool:
        """Floats find some in rounding error, as in the logarithm of a singular determinant."""
        rows = np.flatnonzero(batch.screening.usable)
        if not len(rows) or len(rows) > _CLEARLY_DEFINED * batch.screening.met.sum():
            return bool(len(rows))
        decisions = decide(proposer.goal, batch.instances(rows[:: 1 + len(rows) // 3]), digits)
        return any(decision.ruling not in (Ruling.UNDEFINED, Ruling.UNMET) for decision in decisions)

    met = [batch for batch in batches if batch.screening.met.any()]
    names = [name for name in proposer.space.free(met[0].sizes) if all(name in b.sizes for b in met)] if met else []
    for pair in combinations(names, 2):
        equal = [batch for batch in met if batch.sizes[pair[0]] == batch.sizes[pair[1]]]
        if len(equal) < len(met) and not any(has_values(batch) for batch in met if batch not in equal):
            bases = [proposer.space.free(b.sizes) for b in equal if b.sizes[pair[0]] > 1 and has_values(b)][:3]
            beside = [base | {name: base[name] + step} for base in bases for name in pair for step in (1, -1)]
            findings = {ruling for sizes in beside for ruling in _findings_at(proposer, sizes, digits)}
            if findings - {Ruling.UNMET} == {Ruling.UNDEFINED}:
                return pair
    return None


def _findings_at(proposer: Proposer, chosen: dict[str, int], digits: int) -> list[Ruling]:
    """At the rows most likely to have a value."""
    space = proposer.space
    sizes = space.completed(chosen, space.between(2, 2))
    if sizes is None or not space.allows(sizes):
        return []
    batch = proposer.batch(sizes, 128, proposer.domain)
    rows = np.argsort(~batch.screening.met * 2 + (batch.screening.outcome == UNDEFINED), kind="stable")[:4]
    return [decision.ruling for decision in decide(proposer.goal, batch.instances(rows), digits)]
