"""What the draws of a failed search say about a mend. All is in floats, and only chooses what is then checked."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from proofcheck.budgets.hints import Hints
from proofcheck.core.signature import lower
from proofcheck.core.terms import Term
from proofcheck.numbers.floats import FLOATS
from proofcheck.numbers.values import FALSE, MALFORMED, TRUE, Array
from proofcheck.search.mends.worth import low_and_high, slack_terms
from proofcheck.search.sampling.batches import Batch
from proofcheck.semantics.goal import Goal
from proofcheck.semantics.indexwise import IndexwiseEvaluator

_NOISY_SHARE = 0.25
"""Floats may misjudge this share of the rows on which the claim failed."""
_CLEAR_FAILURE = -1e-6
"""A margin below this is no rounding error."""
_NOISE = 1e-9


def clearly_failing(batch: Batch) -> Array:
    return batch.screening.failing & (batch.screening.margin < _CLEAR_FAILURE)


class Samples:
    def __init__(self, batches: Sequence[Batch]) -> None:
        failing = [batch for batch in batches if batch.screening.failing.any()]
        # Where only rounding broke the claim, it breaks the mend too.
        failing = [batch for batch in failing if clearly_failing(batch)[: batch.generic or None].any()] or failing
        # An edit of matrices is seldom told from another at size 1.
        failing.sort(key=lambda b: (not b.has_a_size_above_one, -b.screening.failing[: b.generic or None].mean()))
        self.failing = failing[: Hints.FAILING_BATCHES]
        """Those in which plain draws failed most often."""
        usable = [batch for batch in batches if batch.screening.usable.any() and batch not in self.failing]
        self.batches = [*self.failing, *usable[len(usable) // 2 :][: Hints.OTHER_BATCHES]]
        self._evaluators = [IndexwiseEvaluator(FLOATS, batch.sizes, batch.values) for batch in self.batches]

    def _each(self) -> Iterator[tuple[Batch, IndexwiseEvaluator]]:
        return zip(self.batches, self._evaluators, strict=True)

    def survives(self, goal: Goal) -> bool:
        """Whether it holds, but for noise, on the rows that broke the claim and on those that did not."""
        for batch, evaluate in self._each():
            outcomes = np.broadcast_to(evaluate(goal.conclusion).outcome(), batch.count)
            plain = np.flatnonzero(batch.informative()[: batch.generic])
            for rows in (batch.screening.failing, plain) if batch in self.failing else [plain]:
                outcome = outcomes[rows]
                if len(outcome) and ((outcome == FALSE) | (outcome == MALFORMED)).mean() > _NOISY_SHARE:
                    return False
            if batch in self.failing and (outcomes[batch.screening.failing] > TRUE).all():
                return False
        return True

    def exclude_failures(self, hypotheses: Sequence[Term]) -> bool:
        for batch, evaluate in self._each():
            left = clearly_failing(batch)
            for hypothesis in hypotheses if left.any() else ():
                left = left & (evaluate(lower(hypothesis)).outcome() == TRUE)
            if left.sum() > 1 or left[: batch.generic].any():
                return False
        return True

    def margins(self, goal: Goal) -> Array:
        """On the rows at which it has a value and no matrix is zero."""
        found = [np.zeros(0)]
        for batch, evaluate in self._each():
            if (value := evaluate(goal.conclusion)).margin is not None:
                rows = batch.informative() & (value.outcome() <= TRUE)
                found.append(np.nan_to_num(np.broadcast_to(value.margin, batch.count)[rows]))
        return np.concatenate(found)

    def loosens(self, old: Term, new: Term) -> bool:
        """Whether the new bound is nowhere tighter."""
        (low, high), (new_low, new_high) = low_and_high(old), low_and_high(new)
        return self._is_never_negative((new_high - high) + (low - new_low))

    def holds_by_signs(self, bound: Term) -> bool:
        """As `-norm(x) <= norm(y)` does."""
        terms = slack_terms(bound)
        return bool(terms) and bool(self.batches) and all(map(self._is_never_negative, terms))

    def _is_never_negative(self, term: Term) -> bool:
        for batch, evaluate in self._each():
            if (value := evaluate(lower(term))).data is not None:
                is_negative = value.data.min(axis=(1, 2)) < -_NOISE * value.scale
                if (is_negative & batch.informative()).any():
                    return False
        return True

    def varies(self, term: Term) -> bool:
        for batch, evaluate in self._each():
            if (value := evaluate(lower(term))).data is not None:
                rows = np.flatnonzero(batch.informative()[: batch.generic or None]) % len(value.data)
                noise = -_CLEAR_FAILURE * np.broadcast_to(value.scale, len(value.data))[rows]
                if len(rows) > 1 and (abs(value.data[rows] - value.data[rows[0]]).max(axis=(1, 2)) > noise).any():
                    return True
        return False
