"""Checking a whole claim: its steps, the lemmas that it uses, and the mends if it fails."""

from __future__ import annotations

import gc
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import fields, replace
from difflib import get_close_matches
from time import perf_counter
from typing import Any, NamedTuple

import numpy as np

from proofcheck.core.symbols import has_model
from proofcheck.core.terms import Term
from proofcheck.judge.class_mends import ClassMender
from proofcheck.judge.consequences import with_premises
from proofcheck.judge.difference import difference
from proofcheck.judge.digests import goal_digest
from proofcheck.judge.examination import Examination
from proofcheck.judge.mends import Mender
from proofcheck.judge.proving import Proofs, tasks
from proofcheck.judge.ranked_mends import RankedMender
from proofcheck.judge.result import ENGINES, Options, Result
from proofcheck.judge.step_mends import Step
from proofcheck.judge.verdicts import of_steps
from proofcheck.language.claims import Claim
from proofcheck.language.python.claims import Claim as PythonClaim
from proofcheck.language.python.claims import collecting
from proofcheck.language.slips import DEEPEST_NESTING, Slip
from proofcheck.native_output import native_output_dropped
from proofcheck.semantics.goal import speaks_of_chance

_FRAMES_PER_LEVEL = 60
"""Python frames that an engine may need for each level of a term."""
_OBJECTS_BETWEEN_COLLECTIONS = 100_000


@contextmanager
def working() -> Iterator[None]:
    """Room for the deepest term, no warnings about floats that only screen, and few pauses to collect garbage."""
    limit, thresholds = sys.getrecursionlimit(), gc.get_threshold()
    sys.setrecursionlimit(max(limit, _FRAMES_PER_LEVEL * DEEPEST_NESTING))
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    try:
        with np.errstate(all="ignore"), native_output_dropped():
            yield
    finally:
        sys.setrecursionlimit(limit)
        gc.set_threshold(*thresholds)


def check(statement_or_claim: Any, given: Any = (), **options: Any) -> Result:
    """Check one claim. The options are those of `proofcheck run`: seed, digits, instances, engines and effort."""
    claim = statement_or_claim
    # A call of `check` in a claim file adds no claim to the run.
    with collecting():
        if not isinstance(claim, Claim):
            claim = PythonClaim(claim, given)
        elif not isinstance(given, tuple | list) or given:
            kept: dict[str, Any] = {"instances": claim.instances, "probability": claim.probability}
            claim = PythonClaim(claim.statement, [claim.given, given], uses=[claim.uses, claim.citations], **kept)
    return examine(claim, _options(options))


def _options(given: dict[str, Any]) -> Options:
    known = [field.name for field in fields(Options)]
    for name in given.keys() - known:
        raise Slip(f"check has no option {name}=; did you mean {get_close_matches(name, known, 1, 0)[0]}=?")
    engines = given.get("engines", ENGINES)
    engines = tuple(engines.replace(",", " ").split() if isinstance(engines, str) else engines)
    if not engines or not set(engines) <= set(ENGINES):
        raise Slip(f"engines= takes some of {', '.join(ENGINES)}")
    for name, least in (("digits", 15), ("instances", 1), ("effort", 1)):
        if given.get(name) is not None and not (isinstance(given[name], int) and given[name] >= least):
            raise Slip(f"{name}= is an integer from {least}")
    return replace(Options(**given), engines=engines)


def examine(
    claim: Claim,
    options: Options,
    proofs: Proofs | None = None,
    before_hints: Callable[[Result], None] = lambda result: None,
    shrink: bool = True,
) -> Result:
    """Claims that are given the same `proofs` share the work on their lemmas.

    `before_hints` is given the result once its verdict stands, if hints are still to be looked for.
    Without `shrink`, a counterexample is left as it was found.
    A fault of ours gives `undecided`, never an exception and never a pass.
    """
    start, shared = perf_counter(), proofs or Proofs()

    def passes(premise: Claim) -> bool:
        if premise not in shared.passing:
            plain = replace(options, hints=False, replay=(), engines=ENGINES)
            shared.passing[premise] = _whole(premise, _lines(premise, plain, shared, shrink=False)).passed
        return shared.passing[premise]

    def timed(result: Result) -> Result:
        return replace(result, seconds=round(perf_counter() - start, 4))

    try:
        with working():
            lines = _lines(claim, options, shared, shrink)
            results = [line.result for line in lines]
            wrong = [place for place, result in enumerate(results) if result.verdict in ("refuted", "malformed")]
            if wrong and options.hints and "test" in options.engines:
                before_hints(timed(_whole(claim, lines)))
                for place in wrong:
                    _add_hints(lines[place], claim, Step(results, place) if claim.goal.lines() else None)
            result = _whole(claim, lines)
            if claim.uses and "prove" in options.engines:
                result = with_premises(claim, result, shared, passes)
    except MemoryError:
        result = Result(claim.goal, "undecided", "memory ran out")
    except Exception as error:
        result = Result(claim.goal, "undecided", f"an engine broke, which is a fault of proofcheck: {error!r}")
    return timed(result)


class _Line(NamedTuple):
    examination: Examination
    result: Result


def _lines(claim: Claim, options: Options, proofs: Proofs, shrink: bool) -> list[_Line]:
    """The statement alone, or each line of its `Steps`."""
    lines = []
    for task in tasks(claim):
        key = goal_digest(task.goal)
        examination = Examination(task.goal, options, key, claim.instances, claim.probability, shrink, proofs)
        lines.append(_Line(examination, examination.result(task)))
    return lines


def _whole(claim: Claim, lines: list[_Line]) -> Result:
    results = [line.result for line in lines]
    if not claim.goal.lines():
        return results[0]
    deciding, reason = of_steps(results)
    conditions = list(dict.fromkeys(condition for result in results for condition in result.conditions))
    notes = list(dict.fromkeys(note for result in results for note in result.held_fixed))
    whole = replace(deciding, goal=claim.goal, reason=reason, steps=results, conditions=conditions, held_fixed=notes)
    return replace(whole, proof=results[-1].proof if whole.verdict == "proved" else None)


def _add_hints(line: _Line, claim: Claim, step: Step | None) -> None:
    result = line.result
    try:
        mender = _mender(line.examination, result, claim.names(), step)
        result.hints, result.mended, result.missing = mender.hints(), mender.mended, mender.missing
        result.typeset_hints = mender.typeset
        if mender.opposite is not None:
            result.reason += "; the opposite inequality holds"
        if result.counterexample is not None and (closed := difference(line.examination, claim.parts)):
            result.counterexample["difference"] = closed
    except Exception as error:
        # The verdict has its own evidence, and stands.
        result.reason += f"; the search for a hint broke, which is a fault of proofcheck: {error!r}"


def _mender(failed: Examination, result: Result, names: dict[Term, str], step: Step | None) -> RankedMender:
    if any(map(speaks_of_chance, (failed.goal.statement, *failed.goal.given))):
        # Only a claim with random symbols loads the search for distributions.
        from proofcheck.judge.chance_mends import ChanceMender

        return ChanceMender(failed, result.counterexample, names, step)
    if result.counterexample is not None and any(map(has_model, failed.goal.symbols)):
        return ClassMender(failed, result.counterexample, names, step)
    return Mender(failed, names, step)


def status_of(claim: Claim, result: Result) -> str:
    if claim.expect is not None:
        return "known-false" if result.verdict == claim.expect else "fail"
    return "pass" if result.passed else "fail"
