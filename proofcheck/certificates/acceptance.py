"""Accepting a certificate: the formula is made anew from the claim, and the kernel replays the proof."""

from __future__ import annotations

import json
import sys
from pathlib import Path
from typing import Any

from proofcheck.certificates.derivation import derivation
from proofcheck.certificates.elaboration import formula_of
from proofcheck.certificates.encoding import DEEPEST, MOST_BYTES, Certificate, decode, spelled_out
from proofcheck.certificates.statement import statement_text
from proofcheck.kernel import Rejected, check
from proofcheck.kernel.formulas import require
from proofcheck.kernel.lemmas import confirm
from proofcheck.ops import Unsupported
from proofcheck.semantics.goal import Goal


def accept(certificate: dict[str, Any], goal: Goal) -> dict[str, Any]:
    """The `lines` of the derivation and the `hypotheses` that it uses. Raises `Rejected`."""
    stored = decode(certificate)
    require(stored.goal == spelled_out(goal), "it is the certificate of another claim")
    try:
        formula = formula_of(stored.goal)
    except Unsupported as error:
        raise Rejected(str(error)) from None
    context = check(formula, stored.proof)
    confirm(context.cited)
    return derivation(stored.goal, stored.proof, context)


def verify_file(path: str | Path) -> str:
    """The statement that a stored certificate proves. It runs no claim file. Raises `Rejected`."""
    try:
        with Path(path).open("rb") as file:
            content = file.read(MOST_BYTES + 1)
        require(len(content) <= MOST_BYTES, f"it is larger than {MOST_BYTES // 10**6} MB")
        stored = decode(json.loads(content))
    except OSError as error:
        raise Rejected(f"it cannot be read: {error.strerror}") from None
    except (ValueError, RecursionError) as error:
        raise Rejected(f"it is no JSON: {error}") from None
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(max(limit, 12 * DEEPEST))
    try:
        return _verified(stored)
    finally:
        sys.setrecursionlimit(limit)


def _verified(stored: Certificate) -> str:
    try:
        text, formula = statement_text(stored.goal), formula_of(stored.goal)
    except (
        Unsupported,
        ArithmeticError,
        AssertionError,
        AttributeError,
        LookupError,
        RuntimeError,
        TypeError,
        ValueError,
    ):
        raise Rejected("its statement is no claim that the kernel can read") from None
    confirm(check(formula, stored.proof).cited)
    return text
