"""Writing terms and certificates in the stored form, which `core.kernel.nodes` and `core.certificates` read."""

from __future__ import annotations

from typing import Any

from proofcheck.core.certificates import FORMAT, KIND, Certificate
from proofcheck.core.lowering import Sequent
from proofcheck.core.spelling_out import spelled_out
from proofcheck.core.terms import Term, subterms


def rows_of(*roots: Term) -> list[list[Any]]:
    """A row for each of `subterms(*roots)`, in that order; so a single root is the last."""
    places = {term: place for place, term in enumerate(subterms(*roots))}
    return [[t.op, None if t.data is None else str(t.data), *[places[arg] for arg in t.args]] for t in places]


def encode(certificate: Certificate) -> dict[str, Any]:
    """The stored form, ready for JSON."""
    goal, *premises = map(spelled_out, (certificate.goal, *certificate.premises))
    roots = [*[part for claim in (goal, *premises) for part in (claim.statement, *claim.given)], certificate.proof]
    places = {term: place for place, term in enumerate(subterms(*roots))}

    def claim_at(claim: Sequent) -> dict[str, Any]:
        return {"statement": places[claim.statement], "given": [places[hypothesis] for hypothesis in claim.given]}

    return {
        "kind": KIND,
        "format": FORMAT,
        **claim_at(goal),
        **({"premises": list(map(claim_at, premises))} if premises else {}),
        "proof": places[certificate.proof],
        "nodes": rows_of(*roots),
    }
