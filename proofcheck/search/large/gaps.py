"""How far a conclusion is from failing, on a scale on which trends are straight lines.

The scale-free margin of `fro(A) <= 1000 * norm(A, 2)` stays close to 1 until the size is huge. The logarithm of the
ratio of its sides falls by the same amount each time that the size doubles.
"""

from __future__ import annotations

import numpy as np

from proofcheck.core.meaning.arithmetic import is_zero
from proofcheck.core.terms import Term
from proofcheck.numbers.values import Array
from proofcheck.search.sampling.batches import TIE, Screening
from proofcheck.semantics.evaluator import Evaluator

BOUNDLESS = 2_000.0
"""The gap where nothing counts against the conclusion. It is above the logarithm of any ratio of two floats."""


def summands(conclusion: Term) -> list[tuple[int, Term]]:
    """Terms with their signs, whose sum an inequality says is not negative; none for another statement."""
    if conclusion.op not in ("le", "lt", "ge", "gt"):
        return []
    low, high = conclusion.args if conclusion.op in ("le", "lt") else reversed(conclusion.args)
    return _signed(high, 1) + _signed(low, -1)


def _signed(term: Term, sign: int) -> list[tuple[int, Term]]:
    if term.op == "add":
        return [found for arg in term.args for found in _signed(arg, sign)]
    return _signed(term.args[0], -sign) if term.op == "neg" else [(sign, term)]


def gaps(conclusion: Term, evaluate: Evaluator, screening: Screening) -> Array:
    """The logarithm of what counts for the conclusion over what counts against it, in each row.

    If it does not have two such parts, its margin serves. The gap is infinite in a row that is no instance, or a tie.
    """
    found = 2 * np.arctanh(np.clip(screening.margin, TIE - 1, 1 - TIE))
    is_decided = screening.met & np.isfinite(screening.margin)
    parts = [(sign, part) for sign, part in summands(conclusion) if not is_zero(part)]
    if is_decided.any() and len(parts) > 1:
        values = np.array([np.broadcast_to(sign * evaluate(part).data.ravel(), len(found)) for sign, part in parts])
        pro, contra = np.maximum(values, 0).sum(axis=0), np.maximum(-values, 0).sum(axis=0)
        found = np.clip(np.nan_to_num(np.log(pro) - np.log(contra), nan=0), -BOUNDLESS, BOUNDLESS)
    return np.where(is_decided & (abs(found) > TIE), found, np.inf)


def clearly_failing(screening: Screening) -> Array:
    return screening.failing & (screening.margin < -TIE)
