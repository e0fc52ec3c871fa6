"""One claim and its result as plain JSON. `docs/report-format.md` describes the fields."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from proofcheck.judge.result import Result
from proofcheck.language.claims import Claim
from proofcheck.report.fields import Record, completed
from proofcheck.semantics.latex import latex
from proofcheck.semantics.printing import text
from proofcheck.terms import Term


def _formula(term: Term) -> dict[str, Any]:
    return {"text": text(term), "latex": latex(term)}


def claim_record(
    claim: Claim, result: Result, *, id: str, name: str, file: str, status: str, ids: Mapping[Claim, str]
) -> Record:
    return completed(
        {
            "id": id,
            "name": name,
            "file": file,
            "line": claim.line,
            "status": status,
            "title": claim.title,
            "verdict": result.verdict,
            "reason": result.reason,
            "seconds": result.seconds,
            "statement": _formula(claim.goal.statement),
            "given": [_formula(x) for x in claim.goal.given],
            "side_conditions": [_formula(x) for x in result.conditions],
            "held_fixed": result.held_fixed,
            "instances": result.instances,
            "counterexample": result.counterexample,
            "hints": result.hints,
            "derivation": result.derivation,
            "proof": result.proof,
            "covers": claim.covers,
        }
    )
