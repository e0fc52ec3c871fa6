"""Choosing the search for mends that suits a failed line, and adding what it finds to the result."""

from __future__ import annotations

from proofcheck.core.symbols import has_model
from proofcheck.core.terms import Term
from proofcheck.errors import OUR_FAULT
from proofcheck.judge.difference import difference
from proofcheck.judge.fixed_size_mends import FixedSizeMender
from proofcheck.judge.fixed_sizes import AtAnySize
from proofcheck.judge.mends import Mender
from proofcheck.judge.ranked_mends import RankedMender
from proofcheck.judge.result import Result
from proofcheck.judge.step_mends import Step
from proofcheck.language.claims import Claim
from proofcheck.semantics.goal import speaks_of_chance


def add_hints(failed: AtAnySize, claim: Claim, lines: list[Result], place: int) -> None:
    result, step = lines[place], Step(lines, place) if claim.goal.lines() else None
    try:
        mender = _mender(failed, result, claim.names(), step)
        result.hints, result.mended, result.missing = mender.hints(), mender.mended, mender.missing
        result.typeset_hints = mender.typeset
        if mender.opposite is not None:
            result.reason += "; the opposite inequality holds"
        if result.counterexample is not None and (closed := difference(failed, claim.parts)):
            result.counterexample["difference"] = closed
    except Exception as error:
        # The verdict has its own evidence, and stands.
        result.reason += f"; the search for a hint broke, which is {OUR_FAULT}: {error!r}"


def _mender(failed: AtAnySize, result: Result, names: dict[Term, str], step: Step | None) -> RankedMender:
    """Only a claim with random symbols or unknown functions loads the search for those."""
    if any(map(speaks_of_chance, (failed.goal.statement, *failed.goal.given))):
        from proofcheck.judge.chance_mends import ChanceMender

        return ChanceMender(failed, result.counterexample, names, step)
    if result.counterexample is not None and any(map(has_model, failed.goal.symbols)):
        from proofcheck.judge.class_mends import ClassMender

        return ClassMender(failed, result.counterexample, names, step)
    if failed.refuted is not None:
        return FixedSizeMender(failed, *failed.refuted, names, step)
    return Mender(failed, names, step)
