"""One claim and its result as plain JSON. `docs/report-format.md` describes the fields."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import PurePath
from typing import Any

from proofcheck.core.kernel.axioms import theorem
from proofcheck.core.signature import lower
from proofcheck.display.counterexamples import remarks, typeset
from proofcheck.judge.checking import working
from proofcheck.judge.result import Result
from proofcheck.language.claims import Claim
from proofcheck.language.notation import Formula, Notation
from proofcheck.language.side_conditions import shown_conditions
from proofcheck.report.fields import Record, completed
from proofcheck.report.lemma_names import name_lemmas
from proofcheck.report.paragraph import paragraph
from proofcheck.report.plots import plots
from proofcheck.report.snippet import snippet
from proofcheck.semantics.goal import Goal
from proofcheck.semantics.models.translation import PROPERTIES, at_some_points


@working()
def claim_record(
    claim: Claim, result: Result, *, id: str, name: str, file: str, status: str, ids: Mapping[Claim, str]
) -> Record:
    def id_of(other: Claim) -> str:
        return ids.get(other) or f"{PurePath(other.file).name}::line {other.line}"

    notation = Notation(claim.goal, claim.parts)
    record = {
        "id": id,
        "name": name,
        "status": status,
        "seconds": round(result.seconds, 4),
        "file": file,
        "line": claim.line,
        "section": claim.section,
        **{key: getattr(claim, key) for key in ("title", "source", "note", "covers", "printed", "role", "expect")},
        "uses": [id_of(other) for other in claim.uses],
        "lemmas": [str(citation) for citation in claim.citations],
        "lemma_titles": list(dict.fromkeys(theorem(citation.name).words for citation in claim.citations)),
        "corrects": claim.corrects and id_of(claim.corrects),
        "statement": notation.formula(claim.goal.statement),
        "given": [notation.formula(hypothesis) for hypothesis in claim.goal.given],
        "symbols": notation.symbols(),
        "definitions": notation.definitions(),
        **_evidence(result, notation),
        "follows_from": [id_of(other) for other in result.follows_from],
        "conditional_proof": result.conditional_proof,
        "steps": [_step(step, notation) for step in result.steps],
    }
    name_lemmas(record, claim, id_of)
    if result.counterexample:
        record["reproduction"] = _reproduction(record, result, notation)
    return completed(record)


def _evidence(result: Result, notation: Notation) -> Record:
    return {
        "verdict": result.verdict,
        "reason": result.reason,
        "side_conditions": shown_conditions(result.goal, result.conditions, notation),
        "held_fixed": result.held_fixed,
        "instances": result.instances,
        "counterexample": result.counterexample,
        "hints": result.hints,
        **({"typeset_hints": result.typeset_hints} if result.typeset_hints else {}),
        "derivation": result.derivation,
        "proof": result.proof,
    }


def _step(result: Result, notation: Notation) -> Record:
    statement = result.goal.statement
    return {"statement": notation.formula(statement), **notation.sides(statement), **_evidence(result, notation)}


def _reproduction(record: Record, result: Result, notation: Notation) -> Record:
    """Of a derivation, it is the first wrong step that the counterexample refutes."""
    refuted = next((step for step in result.steps if step.counterexample), result)
    found: dict[str, Any] = refuted.counterexample or {}
    statement: Formula = notation.formula(refuted.goal.statement)
    program = snippet(refuted.goal, found, notation.names, record["id"])
    sides = found.get("sides")
    goal = refuted.goal
    # A quantified statement fails through an instance of its body, which is what the two sides belong to.
    violated = goal.conclusion
    if violated.op in PROPERTIES and not found.get("tables"):
        violated = Goal(at_some_points(violated), goal.given).conclusion
    opened = violated is not lower(goal.statement)
    shown = {
        "statement": statement,
        "violated": notation.formula(notation.as_written(violated)) if opened else None,
        "values": notation.assignments(found),
        "remarks": remarks(found),
        "sides": sides and {side: typeset(sides[side]) for side in ("left", "right")},
        "arithmetic": found.get("arithmetic", "exact"),
    }
    if "difference" in found:
        shown["difference"] = found["difference"]["latex"]
    if tables := notation.outcomes(found):
        shown["outcomes"] = tables
    if drawn := plots(goal, found):
        shown["plots"] = drawn
    return shown | {"numpy": program.source, "reproduces": program.reproduces, "latex": paragraph(record, shown)}
