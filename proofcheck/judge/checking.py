"""Checking a whole claim, or finding its result in the cache."""

from __future__ import annotations

import gc
import math
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import fields, replace
from difflib import get_close_matches
from time import perf_counter
from typing import Any

import numpy as np

from proofcheck.cache.store import users_store
from proofcheck.errors import OUR_FAULT
from proofcheck.frames import with_room
from proofcheck.judge.consequences import with_premises
from proofcheck.judge.digests import digest, goal_digest
from proofcheck.judge.draws import LoggedDraws
from proofcheck.judge.keeping import keep, packed, unpacked
from proofcheck.judge.proving import Proofs, tasks
from proofcheck.judge.result import ENGINES, Options, Result
from proofcheck.language.claims import Claim
from proofcheck.language.python.claims import Claim as PythonClaim
from proofcheck.language.python.claims import collecting
from proofcheck.language.slips import DEEPEST_NESTING, Slip
from proofcheck.native_output import native_output_dropped
from proofcheck.numbers.meter import METER, OutOfWork

TOO_DEAR = "it takes more work than one link is given; --effort allows more"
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


def check(statement_or_claim: Any, given: Any = (), *, cache: bool = True, **options: Any) -> Result:
    """Check one claim. The options are those of `proofcheck run`: seed, digits, instances, engines, effort, cache."""
    claim = statement_or_claim
    # A call of `check` in a claim file adds no claim to the run.
    with collecting():
        if not isinstance(claim, Claim):
            claim = PythonClaim(claim, given)
        elif not isinstance(given, tuple | list) or given:
            kept: dict[str, Any] = {"instances": claim.instances, "probability": claim.probability}
            claim = PythonClaim(claim.statement, [claim.given, given], uses=[claim.uses, claim.citations], **kept)
    return examine(claim, _options(options), Proofs(users_store() if cache else None))


def _options(given: dict[str, Any]) -> Options:
    known = [field.name for field in fields(Options)]
    for name in given.keys() - known:
        raise Slip(f"check has no option {name}=; did you mean {get_close_matches(name, [*known, 'cache'], 1, 0)[0]}=?")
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
    """Claims that are given the same `proofs` share the work on their lemmas, and its store of results.

    `before_hints` is given the result once its verdict stands, if hints are still to be looked for.
    Without `shrink`, a counterexample is left as it was found.
    A fault of ours gives `undecided`, never an exception and never a pass.
    """
    start, shared = perf_counter(), proofs or Proofs()

    def passes(premise: Claim) -> bool:
        if premise not in shared.passing:
            plain = replace(options, hints=False, replay=(), engines=ENGINES)
            with _unmetered():
                shared.passing[premise] = _once(premise, plain, shared, lambda result: None, shrink=False).passed
        return shared.passing[premise]

    def timed(result: Result) -> Result:
        return replace(result, seconds=round(perf_counter() - start, 4))

    try:
        with working():
            result = _once(claim, options, shared, lambda early: before_hints(timed(early)), shrink)
            if claim.uses and "prove" in options.engines:
                result = with_premises(claim, result, shared, passes)
    except MemoryError:
        result = Result(claim.goal, "undecided", "memory ran out")
    except Exception as error:
        result = Result(claim.goal, "undecided", f"an engine broke, which is {OUR_FAULT}: {error!r}")
    return timed(result)


@contextmanager
def _unmetered() -> Iterator[None]:
    """For work that several claims share, which must not count against the first that happens to need it."""
    work, limit, METER.limit = METER.work, METER.limit, math.inf
    try:
        yield
    finally:
        METER.work, METER.limit = work, limit


def _once(
    claim: Claim, options: Options, proofs: Proofs, before_hints: Callable[[Result], None], shrink: bool
) -> Result:
    """The result that was kept, or else a fresh one. Either takes the same counted work."""
    store, draws = proofs.store, claim.instances and LoggedDraws(claim.instances)
    key = "" if store is None else _key(claim, options, shrink, proofs.share)
    kept = None if store is None else store.get(key)
    if kept is not None and (draws is None or draws.repeats(kept["draws"])):
        METER.work += kept["work"]
        return unpacked(kept["result"])

    # A run that finds all its results in the cache loads no engine.
    from proofcheck.judge.lines import by_engines

    start, results = METER.work, [Result(claim.goal, "undecided", TOO_DEAR)]

    def send_ahead(early: Result) -> None:
        results.append(early)
        with _unmetered():
            before_hints(early)

    # A refutation stands if the work runs out in the search for its hints.
    with suppress(OutOfWork):
        results.append(with_room(lambda: by_engines(claim, draws, options, proofs, send_ahead, shrink)))
    if store is not None and (draws is None or draws.can_be_repeated):
        keep(store, key, {"result": packed(results[-1]), "work": METER.work - start, "draws": draws and draws.log})
    return results[-1]


def _key(claim: Claim, options: Options, shrink: bool, share: float) -> str:
    """All that the engines are told."""
    lines = [task.digest for task in tasks(claim)]
    generator = claim.instances is not None, claim.probability
    allowed = METER.limit - METER.work, share
    return digest(goal_digest(claim.goal), lines, [*claim.parts.items()], generator, vars(options), shrink, allowed)


def status_of(claim: Claim, result: Result) -> str:
    if claim.expect is not None:
        return "known-false" if result.verdict == claim.expect else "fail"
    return "pass" if result.passed else "fail"
