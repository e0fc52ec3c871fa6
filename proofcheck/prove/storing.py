"""Writing terms and certificates in the stored form, which `core.kernel.nodes` and `core.certificates` read."""

from __future__ import annotations

from typing import Any

from proofcheck.core.certificates import FORMAT, KIND, Certificate, spelled_out
from proofcheck.core.terms import Term, subterms


def rows_of(*roots: Term) -> list[list[Any]]:
    """A row for each of `subterms(*roots)`, in that order; so a single root is the last."""
    places = {term: place for place, term in enumerate(subterms(*roots))}
    return [[t.op, None if t.data is None else str(t.data), *[places[arg] for arg in t.args]] for t in places]


def encode(certificate: Certificate) -> dict[str, Any]:
    """The stored form, ready for JSON."""
    goal, proof = spelled_out(certificate.goal), certificate.proof
    places = {term: place for place, term in enumerate(subterms(goal.statement, *goal.given, proof))}
    return {
        "kind": KIND,
        "format": FORMAT,
        "statement": places[goal.statement],
        "given": [places[hypothesis] for hypothesis in goal.given],
        "proof": places[proof],
        "nodes": rows_of(goal.statement, *goal.given, proof),
    }
