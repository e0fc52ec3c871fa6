"""Guessing what to induct on. A guess is a *reserve*: the part of the margin that the steps to come will need."""

from __future__ import annotations

from collections.abc import Iterator

from proofcheck.core.terms import ZERO, Term
from proofcheck.prove.rates.margins import Margin


def guessed_reserves(margin: Margin) -> Iterator[Term]:
    """Terms in time that may be nonnegative at the horizon, and at most the margin at all times.

    The first is what the claim says if it starts now and makes no step. For `t * gap <= R ** 2` that is the present
    squared distance, and for `gap <= q ** t * R ** 2` that distance less the gap.
    """
    yield margin.without_steps()
    yield ZERO
