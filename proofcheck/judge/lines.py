"""Running the engines on each line of a claim, and looking for the mends if one fails."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from proofcheck.judge.digests import goal_digest
from proofcheck.judge.fixed_sizes import AtAnySize
from proofcheck.judge.proving import Proofs, tasks
from proofcheck.judge.result import Options, Result
from proofcheck.judge.verdicts import of_steps
from proofcheck.language.claims import Claim
from proofcheck.search.sampling.generators import Draw


class _Line(NamedTuple):
    examination: AtAnySize
    result: Result


def by_engines(
    claim: Claim,
    draw: Draw | None,
    options: Options,
    proofs: Proofs,
    before_hints: Callable[[Result], None],
    shrink: bool,
) -> Result:
    """Of the statement alone, or of each line of its `Steps`."""
    lines = []
    for task in tasks(claim):
        examination = AtAnySize(task.goal, options, goal_digest(task.goal), draw, claim.probability, shrink, proofs)
        lines.append(_Line(examination, examination.result(task)))
    results = [line.result for line in lines]
    wrong = [place for place, result in enumerate(results) if result.verdict in ("refuted", "malformed")]
    if wrong and options.hints and "test" in options.engines:
        # Only a claim that fails loads the search for mends.
        from proofcheck.judge.hinting import add_hints

        before_hints(replace(_whole(claim, results)))
        for place in wrong:
            add_hints(lines[place].examination, claim, results, place)
    return _whole(claim, results)


def _whole(claim: Claim, results: list[Result]) -> Result:
    if not claim.goal.lines():
        return results[0]
    deciding, reason = of_steps(results)
    conditions = list(dict.fromkeys(condition for result in results for condition in result.conditions))
    notes = list(dict.fromkeys(note for result in results for note in result.held_fixed))
    whole = replace(deciding, goal=claim.goal, reason=reason, steps=results, conditions=conditions, held_fixed=notes)
    return replace(whole, proof=results[-1].proof if whole.verdict == "proved" else None)
