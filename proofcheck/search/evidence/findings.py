"""What a search found, and what it counted on the way."""

from __future__ import annotations

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

import numpy as np
from flint import fmpq_mat

from proofcheck.numbers.values import UNDEFINED
from proofcheck.search.evidence.doubts import Doubt
from proofcheck.search.sampling.batches import Batch
from proofcheck.search.sampling.sizes import symbol_behind
from proofcheck.semantics.certifier import Decision
from proofcheck.semantics.instance import Instance

_MOST_RANKED, _LARGEST_RANKED = 64, 16
"""The summary gives the ranks of so many instances and matrices, up to this size."""
_QUANTILES = 21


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
    """Whether some instance certainly meets the hypotheses."""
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
        """Whether the claim is refuted or malformed, so that the search is over."""
        return bool(self.counterexample or self.malformed or self.equal_sizes)

    def summary(self, digits: int, indices: list[str], with_margins: bool) -> dict[str, Any]:
        """As `Result.instances` describes it."""
        screenings = [batch.screening for batch in self.batches]
        met = sum(int(screening.met.sum()) for screening in screenings)
        undefined = sum(int((screening.met & (screening.outcome == UNDEFINED)).sum()) for screening in screenings)
        summary = {
            "screened": max(met, len(self.held)),
            "precise": len(self.held),
            "mpmath": self.mpmath,
            "digits": digits,
            "nontrivial": sum(not is_trivial(instance, indices) for instance in self.held),
            "undefined_share": round(undefined / max(met, 1), 3),
            "sizes": self._size_ranges(),
            "ranks": self._ranks(),
            "kinds": dict(sorted(Counter(label for instance in self.held for label in instance.kind).items())),
            "margins": self._margin_quantiles() if with_margins else [],
        }
        return summary | {"probability": self.probability} if self.probability else summary

    def _size_ranges(self) -> dict[str, list[int]]:
        screened = [batch.sizes for batch in self.batches if batch.screening.usable.any()]
        seen = defaultdict(list)
        for sizes in screened + [instance.sizes for instance in self.held]:
            for name, value in sizes.items():
                seen[symbol_behind(name)].append(value)
        return {name: [min(values), max(values)] for name, values in seen.items()}

    def _ranks(self) -> dict[str, list[int]]:
        """Of a sample of the matrices that held, leaving out vectors and large ones."""
        seen = defaultdict(set)
        for instance in self.held[:: 1 + len(self.held) // _MOST_RANKED]:
            for slot, matrix in islice(instance.own_values.items(), _MOST_RANKED):
                if 1 < min(matrix.shape) <= _LARGEST_RANKED:
                    seen[symbol_behind(slot)].add(fmpq_mat(matrix.tolist()).rank())
        return {name: sorted(ranks) for name, ranks in seen.items()}

    def _margin_quantiles(self) -> list[float]:
        margins = np.concatenate([[], *[batch.screening.margin[batch.screening.usable] for batch in self.batches]])
        margins = np.clip(margins[np.isfinite(margins)], -1, 1)
        quantiles = np.quantile(margins, np.linspace(0, 1, _QUANTILES)) if len(margins) else []
        # Adding zero turns -0.0 into 0.0.
        return [round(float(quantile), 6) + 0.0 for quantile in quantiles]


def is_trivial(instance: Instance, indices: list[str]) -> bool:
    """Whether all sizes are 1, or a matrix is zero."""
    free = [value for name, value in instance.sizes.items() if name not in indices]
    return max(free, default=2) == 1 or not all(any(matrix.flat) for matrix in instance.own_values.values())
