"""The names of the claims that a shown proof cites. The judge knows them only by their places."""

from __future__ import annotations

from collections.abc import Callable

from proofcheck.display.proof_lines import Shown, why
from proofcheck.language.claims import Claim
from proofcheck.report.fields import Record


def name_lemmas(record: Record, claim: Claim, id_of: Callable[[Claim], str]) -> None:
    """The prover is offered each line of the claims in `uses`, and then the claim's own earlier lines."""
    cited: list[Shown] = []
    for used in claim.uses:
        name, count = id_of(used).rpartition("::")[2], len(used.goal.lines())
        words = [f"step {k} of {name}" for k in range(1, count + 1)] if count > 1 else [name]
        cited += [{"words": each, "claim": id_of(used)} for each in words]
    cited += [{"words": f"step {k}"} for k in range(1, len(claim.goal.lines()) + 1)]

    def named(reason: Shown) -> Shown:
        if "lemma" not in reason:
            return reason
        found = cited[reason["lemma"]]
        return (
            found | {"words": f"{found['words']} (a premise, which is not proved)"} if reason.get("premise") else found
        )

    for part in (record, *record["steps"]):
        for key in ("proof", "conditional_proof"):
            if proof := part.get(key):
                lines = [line | {"by": [named(reason) for reason in line["by"]]} for line in proof["lines"]]
                part[key] = proof | {"lines": [line | {"why": why(line)} for line in lines]}
