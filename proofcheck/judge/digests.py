"""Digests of what a result depends on. No name, title or place of a claim goes into them."""

from __future__ import annotations

import json
from hashlib import blake2b
from numbers import Rational
from typing import Any

from proofcheck.core.lowering import Sequent
from proofcheck.core.terms import Term, fingerprint


def goal_digest(goal: Sequent) -> str:
    """It seeds the search, so a claim keeps its instances wherever it stands."""
    return "".join(map(fingerprint, (goal.statement, *goal.given)))


def digest(*parts: Any) -> str:
    """Of JSON in which terms and fractions may stand."""
    return blake2b(json.dumps(parts, default=_as_json).encode(), digest_size=20).hexdigest()


def _as_json(part: Any) -> Any:
    if isinstance(part, Term):
        return {"term": fingerprint(part)}
    if isinstance(part, Rational):
        return {"number": str(part)}
    raise TypeError(f"no digest is taken of {type(part).__name__}")
