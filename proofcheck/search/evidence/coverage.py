"""Whether the instances that held were more than degenerate.

Each way in which they all were gives an aim: a kind of instance that is missing. A pass needs one that is found after
all, or evidence that the hypotheses leave none.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from enum import Enum, auto
from itertools import combinations, islice
from typing import NamedTuple

import numpy as np

from proofcheck.budgets.evidence import Coverage
from proofcheck.core.meaning.arithmetic import is_zero
from proofcheck.core.printing import text
from proofcheck.core.terms import Term
from proofcheck.numbers.floats import FLOATS
from proofcheck.numbers.system import largest
from proofcheck.numbers.values import SOUND, Array
from proofcheck.ops.sizes import Sizes
from proofcheck.search.evidence.doubts import Concern, Doubt
from proofcheck.search.evidence.unsettled import is_moderate
from proofcheck.search.hunt import Hunt
from proofcheck.search.hypotheses import irrational
from proofcheck.search.hypotheses.nonzero import nonzero_solutions
from proofcheck.search.sampling.batches import Batch
from proofcheck.search.sampling.sizes import symbol_behind
from proofcheck.semantics.certifier import Ruling, decide
from proofcheck.semantics.indexwise import IndexwiseEvaluator
from proofcheck.semantics.instance import Instance, slot_terms

_CLEARLY_NONZERO = 0.05
"""Nearer to zero, floats may meet a hypothesis such as `cos(t) == 1` by rounding alone."""


def nonzero_symbols(instance: Instance) -> frozenset[str]:
    return frozenset(symbol_behind(slot) for slot, matrix in instance.own_values.items() if any(matrix.flat))


def large_sizes(sizes: Sizes) -> frozenset[str]:
    """Those above 1."""
    return frozenset(symbol_behind(name) for name, value in sizes.items() if value > 1)


class Aim(NamedTuple):
    instead: str
    """What every instance had instead, such as "x = 0"."""
    nonzero: frozenset[str] = frozenset()
    """Symbols that are nonzero, all at once."""
    large: frozenset[str] = frozenset()
    """Sizes that are above 1."""
    apart: tuple[Term, Term] | None = None
    """Two terms that differ."""
    essential: bool = True
    """Whether a pass needs evidence that there is no such instance, or just no sign that there is one."""

    def rows(self, sizes: Sizes, values: Mapping[str, Array], least: float = 0) -> Array:
        """Which rows of floats are of this kind. Entries up to `least` count as zero."""
        found = np.array([self.large <= large_sizes(sizes)])
        for name in self.nonzero:
            members = [largest(array) > least for slot, array in values.items() if symbol_behind(slot) == name]
            found = found & np.any(np.broadcast_arrays(*members), axis=0)
        if self.apart is not None and found.any():
            gap = IndexwiseEvaluator(FLOATS, sizes, values)(self.apart[0] - self.apart[1])
            if gap.data is None:
                return np.array([False])
            found = found & (largest(gap.data) > least) & (gap.state is None or gap.state == SOUND)
        return found

    def is_among(self, instances: Iterable[Instance]) -> bool:
        return any(
            self.rows(one.sizes, {slot: FLOATS.lift(matrix[None]) for slot, matrix in one.values.items()}).all()
            for one in instances
        )


class _Search(Enum):
    """How the search for an aim ended."""

    FOUND = auto()
    POSSIBLE = auto()
    """The hypotheses seem to allow it, but no such instance could be confirmed."""
    EXCLUDED = auto()
    INCONCLUSIVE = auto()


def vary(hunt: Hunt) -> None:
    """Add the screened rows that would make the instances less degenerate. Beside a proof, that is enough."""
    for aim in _aims(hunt) if hunt.findings.held else ():
        if aim.essential and not aim.is_among(hunt.findings.held):
            _among_rows(hunt, aim, hunt.findings.batches)


def cover(hunt: Hunt) -> None:
    """Add instances until they are not all degenerate in any way; failing that, a doubt, or what seems forced."""
    findings = hunt.findings
    searched: set[Aim] = set()
    while findings.held and not findings.is_closed:
        aim = next((aim for aim in _aims(hunt) if aim not in searched and not aim.is_among(findings.held)), None)
        if aim is None:
            return
        searched.add(aim)
        outcome = _search(hunt, aim)
        if outcome is _Search.EXCLUDED and aim.essential:
            findings.lacking.append(aim.instead)
        elif outcome is _Search.POSSIBLE or (outcome is _Search.INCONCLUSIVE and aim.essential):
            more = "seem to allow more" if outcome is _Search.POSSIBLE else "may allow more"
            sentence = (
                f"every instance that could be decided had {aim.instead}, where the claim says little, though the "
                f"hypotheses {more}; give the claim instances="
            )
            findings.doubts.append(Doubt(Concern.HOLLOW, sentence))
            return


def _aims(hunt: Hunt) -> Iterator[Aim]:
    """All that the instances so far suggest, whether they are reached or not."""
    goal, held = hunt.goal, hunt.findings.held
    seen = [nonzero_symbols(instance) for instance in held]
    ever, fullest = frozenset[str]().union(*seen), max(seen, key=len)
    for name in dict.fromkeys(map(symbol_behind, held[0].own_values)):
        if name not in ever:
            yield Aim(f"{name} = 0", frozenset([name]))
        elif name not in fullest:
            others = " or ".join(f"{other} = 0" for other in sorted(fullest))
            yield Aim(f"{name} = 0 or {others}", fullest | {name}, essential=False)
    for name in dict.fromkeys(map(symbol_behind, hunt.space.free(held[0].sizes))):
        if not any(name in large_sizes(instance.sizes) for instance in held):
            yield Aim(f"{name} = 1", large=frozenset([name]))
        yield Aim(f"{name} = 1 or a symbol at zero", fullest, frozenset([name]), essential=False)
    if not hunt.proposer.needs:
        return
    for first, second in combinations([s for s in goal.symbols if s.data in held[0].own_values and s.data in ever], 2):
        if first.args == second.args and all((i.values[first.data] == i.values[second.data]).all() for i in held):
            yield Aim(f"{first.data} = {second.data}", apart=(first, second), essential=False)
    if goal.conclusion.op in ("le", "ge"):
        left, right = goal.conclusion.args
        yield Aim("equality in the statement", apart=(left, right), essential=False)


def _search(hunt: Hunt, aim: Aim) -> _Search:
    if _is_ruled_out_in_words(hunt, aim):
        return _Search.EXCLUDED
    outcome = _among_rows(hunt, aim, hunt.findings.batches)
    if outcome is _Search.FOUND:
        return outcome
    possible, excluded = outcome is _Search.POSSIBLE, False
    all_sizes = _sizes_for(hunt, aim)
    for sizes in all_sizes:
        solutions = nonzero_solutions(hunt.proposer, sizes, _wanted_terms(hunt, aim, sizes))
        if solutions is None:
            continue
        outcome = _among_rows(hunt, aim, hunt.examine(solutions.batches))
        if outcome is _Search.FOUND:
            return outcome
        if solutions.exist:
            irrational.add_nonzero_solutions(hunt, sizes, [group[0] for group in _wanted_terms(hunt, aim, sizes)])
            if hunt.findings.is_closed or aim.is_among(hunt.findings.held):
                return _Search.FOUND
        possible = possible or solutions.exist or outcome is _Search.POSSIBLE
        excluded = excluded or solutions.inequalities <= Coverage.FEW_INEQUALITIES or _is_mostly_nonzero(hunt)
    if possible:
        return _Search.POSSIBLE
    # Without hypotheses on entries, every draw meets them, and only those on sizes can rule anything out.
    return _Search.EXCLUDED if excluded or not all_sizes or not hunt.proposer.needs else _Search.INCONCLUSIVE


def _is_ruled_out_in_words(hunt: Hunt, aim: Aim) -> bool:
    """Whether a hypothesis says `x == 0` or `x == y` outright."""
    for hypothesis in hunt.goal.hypotheses:
        for left, right in (hypothesis.args, hypothesis.args[::-1]) if hypothesis.op == "eq" else ():
            if (left, right) == aim.apart or (is_zero(right) and text(left) in aim.nonzero):
                return True
    return False


def _among_rows(hunt: Hunt, aim: Aim, batches: list[Batch]) -> _Search:
    """Decide screened rows of the aim's kind, those where the statement has a value first."""
    findings, decider = hunt.findings, hunt.decider

    def rows_of_kind() -> Iterator[tuple[Batch, int]]:
        for usable in (True, False):
            for batch in batches:
                wanted = batch.screening.met & (batch.screening.usable == usable)
                if wanted.any():
                    rows = np.flatnonzero(wanted & aim.rows(batch.sizes, batch.values))
                    yield from ((batch, int(row)) for row in rows[: Coverage.ROWS_OF_A_BATCH])

    outcome = _Search.EXCLUDED
    for batch, row in islice(rows_of_kind(), Coverage.ROWS):
        before = len(findings.held)
        decider.limit = before + 1
        decider.rows([(batch, row)])
        decider.limit = len(findings.held)
        if findings.is_closed or aim.is_among(findings.held[before:]):
            return _Search.FOUND
        if outcome is not _Search.POSSIBLE and _may_meet_hypotheses(hunt, aim, batch, row):
            outcome = _Search.POSSIBLE
    return _Search.FOUND if findings.is_closed else outcome


def _may_meet_hypotheses(hunt: Hunt, aim: Aim, batch: Batch, row: int) -> bool:
    """Whether floats clearly meet them, as near an irrational solution, or FLINT does not deny it."""
    (instance,) = batch.instances([row])
    if not (aim.essential or is_moderate(instance)):
        return False
    clear = np.broadcast_to(aim.rows(batch.sizes, batch.values, _CLEARLY_NONZERO), batch.count)
    if clear[row] and batch.screening.shortfall[row] == 0:
        return True
    (decision,) = decide(hunt.goal, [instance], hunt.digits)
    return aim.is_among([instance]) and not (decision.ruling is Ruling.UNMET and decision.settled)


def _sizes_for(hunt: Hunt, aim: Aim) -> list[dict[str, int]]:
    """Small sizes of the aim's kind that the hypotheses allow."""
    space = hunt.space
    found: list[dict[str, int]] = []
    for usual in (1, 2, 3):
        chosen = {name: max(usual, 2) for name in space.dims if name in aim.large}
        sizes = space.near(space.between(usual, usual), chosen)
        if sizes is not None and aim.large <= large_sizes(sizes) and sizes not in found:
            found.append(sizes)
    return found


def _wanted_terms(hunt: Hunt, aim: Aim, sizes: Sizes) -> list[list[Term]]:
    """The groups of terms of which one each must be nonzero."""
    matrices = slot_terms(hunt.goal.symbols, sizes)
    groups = [[term for slot, term in matrices.items() if symbol_behind(slot) == name] for name in sorted(aim.nonzero)]
    if aim.apart is not None:
        groups.append([aim.apart[0] - aim.apart[1]])
    return groups


def _is_mostly_nonzero(hunt: Hunt) -> bool:
    """Whether the search has shown that it can meet these hypotheses, with more than half the symbols nonzero."""
    held = hunt.findings.held
    return 2 * max(len(nonzero_symbols(instance)) for instance in held) > len({*map(symbol_behind, held[0].own_values)})
