"""What a claim that is not proved follows from: claims in its `uses` that pass, and are not proved either."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from proofcheck.judge.proving import Proofs, Task, tasks
from proofcheck.judge.result import Result
from proofcheck.language.claims import Claim


def with_premises(claim: Claim, result: Result, proofs: Proofs, passes: Callable[[Claim], bool]) -> Result:
    """The result with a conditional proof, if there is one. The verdict stays as it is."""
    if not result.passed or result.proof or claim.probability is not None or claim.goal.lines():
        return result
    (task,) = tasks(claim)
    owners: dict[Task, Claim] = {
        line: used
        for used in claim.uses
        if used.probability is None
        for line in tasks(used)
        if proofs.attempt(line).proof is None
    }
    while owners:
        proof, premises = proofs.conditional(task, tuple(owners))
        if proof is None:
            break
        # A check costs far more than a proof, so only what the proof has used is checked.
        used = list(dict.fromkeys(owners[line] for line in premises))
        if not (failing := [premise for premise in used if not passes(premise)]):
            return replace(result, conditional_proof=proof, follows_from=tuple(used))
        owners = {line: owner for line, owner in owners.items() if owner not in failing}
    return result
