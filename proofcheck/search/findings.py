"""What a search found, and what it counted on the way."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from flint import fmpq_mat

from proofcheck.numbers.values import UNDEFINED
from proofcheck.search.batches import Batch
from proofcheck.search.doubts import Doubt
from proofcheck.semantics.certifier import Decision
from proofcheck.semantics.instance import Instance

_MOST_RANKED = 64


@dataclass
class Findings:
    batches: list[Batch] = field(default_factory=list)
    held: list[Instance] = field(default_factory=list)
    """Distinct instances at which FLINT confirmed the hypotheses and the statement."""
    mpmath: int = 0
    """How many of those mpmath decided too."""
    defined: bool = False
    """Whether the statement has a value at some instance that meets the hypotheses."""
    met: bool = False
    counterexample: Instance | None = None
    malformed: tuple[Instance, Decision] | None = None
    equal_sizes: tuple[str, str] | None = None
    """Two free sizes, if the statement is defined only where they are equal."""
    doubts: list[Doubt] = field(default_factory=list)
    """Reasons why no pass may be given."""
    open: list[Instance] = field(default_factory=list)
    """Rational instances that meet the hypotheses and leave the statement open."""
    unable: Any = None
    """The cause, if a value could not be computed."""
    lacking: list[str] = field(default_factory=list)
    """The ways in which all instances were trivial, if the hypotheses seem to admit no others."""
    probability: dict[str, Any] | None = None

    @property
    def is_closed(self) -> bool:
        return bool(self.counterexample or self.malformed or self.equal_sizes)

    def summary(self, digits: int, indices: list[str], with_margins: bool) -> dict[str, Any]:
        met = [batch for batch in self.batches if batch.screening.met.any()]
        count = sum(int(batch.screening.met.sum()) for batch in met)
        undefined = sum(int((batch.screening.met & (batch.screening.outcome == UNDEFINED)).sum()) for batch in met)
        sizes: dict[str, list[int]] = {}
        for tried in [batch.sizes for batch in met if batch.screening.usable.any()] + [i.sizes for i in self.held]:
            for name, value in tried.items():
                known = sizes.setdefault(name.partition("(")[0], [value, value])
                known[:] = min(known[0], value), max(known[1], value)
        ranks: dict[str, set[int]] = {}
        for instance in self.held[:: 1 + len(self.held) // _MOST_RANKED]:
            for name, matrix in list(instance.values.items())[:_MOST_RANKED]:
                if 1 < min(matrix.shape) <= 16:
                    ranks.setdefault(name.partition("[")[0], set()).add(fmpq_mat(matrix.tolist()).rank())
        margins = np.concatenate([[], *[batch.screening.margin[batch.screening.usable] for batch in met]])
        margins = np.clip(margins[np.isfinite(margins)], -1, 1)
        quantiles = np.quantile(margins, np.linspace(0, 1, 21)) if with_margins and len(margins) else []
        return {
            "screened": max(count, len(self.held)),
            "precise": len(self.held),
            "mpmath": self.mpmath,
            "digits": digits,
            "nontrivial": sum(not is_trivial(instance, indices) for instance in self.held),
            "undefined_share": round(undefined / max(count, 1), 3),
            "sizes": sizes,
            "ranks": {name: sorted(found) for name, found in ranks.items()},
            "kinds": dict(sorted(Counter(label for instance in self.held for label in instance.kind).items())),
            "margins": [round(float(quantile), 6) + 0.0 for quantile in quantiles],
        } | ({"probability": self.probability} if self.probability else {})


def is_trivial(instance: Instance, indices: list[str]) -> bool:
    """Whether all sizes are 1, or a matrix is zero."""
    free = [value for name, value in instance.sizes.items() if name not in indices]
    return max(free, default=2) == 1 or not all((matrix != 0).any() for matrix in instance.values.values())
