"""Taking screened rows to full precision."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence

import numpy as np

from proofcheck.numbers.values import MALFORMED, TRUE, UNKNOWN, Array
from proofcheck.search.batches import Batch
from proofcheck.search.doubts import Concern, Doubt, disagreement
from proofcheck.search.findings import Findings
from proofcheck.search.proposals import Proposer
from proofcheck.search.shrinking import Shrinker
from proofcheck.semantics.certifier import Decision, Ruling, decide, is_plain, second_opinion, settle
from proofcheck.semantics.instance import Instance

MPMATH_SHARE = 32
_SUSPECTS, _TIGHTEST, _SYMPY_CALLS, _RETRIES = 24, 8, 6, 10
_SUSPECT_ENTRIES, _ALWAYS_AFFORDABLE = 250_000, 2_000
_HAIR_ENTRIES, _HAIR_DIGITS = 200, 20_000
_SYMPY_ROWS, _SYMPY_INSTANCES = 32, 2
"""Rows drawn to compare with SymPy's remainder, and how many are decided. A generic one is enough."""
_MORE_DIGITS = 20
"""The factor by which the digits grow for a last look."""

Row = tuple[Batch, int]


class Decider:
    def __init__(self, proposer: Proposer, findings: Findings, digits: int, refute: bool, shrink: bool) -> None:
        self.proposer, self.goal, self.rng = proposer, proposer.goal, proposer.rng
        self.findings, self.digits, self.refute, self.shrink = findings, digits, refute, shrink
        self._tried: set[Row] = set()
        self._seen: set[tuple[object, ...]] = set()
        self._decisions: list[Decision] = []
        self._tight: list[Instance] = []
        self._sympy_calls, self._retries = _SYMPY_CALLS, _RETRIES
        self._budget = _SUSPECT_ENTRIES
        """Where floats are mostly noise, their false alarms at large sizes must not take all the time."""
        self.limit = MPMATH_SHARE
        """How many instances that hold are kept and counted."""

    def suspects(self, batches: Sequence[Batch]) -> None:
        """Rows that look malformed, and then rows that look false: the smallest and plainest, and the worst."""
        self.rows(self._plainest(batches, [b.screening.met & (b.screening.outcome == MALFORMED) for b in batches], 6))
        if self.refute:
            failing = [batch.screening.failing for batch in batches]
            self.rows(self._plainest(batches, failing, _SUSPECTS // 2))
            self.rows(self._lowest(batches, failing, _SUSPECTS // 2))
            unknown = [b.screening.met & (b.screening.outcome == UNKNOWN) for b in batches]
            self.rows(self._plainest(batches, unknown, 4))

    def _plainest(self, batches: Sequence[Batch], masks: list[Array], count: int) -> list[Row]:
        ranked = []
        for batch, mask in zip(batches, masks, strict=True):
            if mask.any():
                rows, roughness = np.flatnonzero(mask), batch.roughness()
                size = sum(array[0].size for array in batch.values.values())
                for row in rows[np.argsort(roughness[rows], kind="stable")[:2]]:
                    ranked.append((4 * size + roughness[row], batch, int(row)))
        return [(batch, row) for _, batch, row in sorted(ranked, key=lambda entry: entry[0])[:count]]

    def _lowest(self, batches: Sequence[Batch], masks: list[Array], count: int) -> list[Row]:
        ranked = []
        for batch, mask in zip(batches, masks, strict=True):
            if mask.any():
                margins = np.where(mask, batch.screening.margin, np.inf)
                ranked.append((margins.min(), batch, int(margins.argmin())))
        return [(batch, row) for _, batch, row in sorted(ranked, key=lambda entry: entry[0])[:count]]

    def tightest(self, batches: Sequence[Batch]) -> None:
        """Floats cannot see a violation below their noise, so the closest calls are decided whatever they look like."""
        before = len(self.findings.held)
        self.rows(self._lowest(batches, [b.screening.usable & b.nonzero() for b in batches], _TIGHTEST))
        self._tight += self.findings.held[before:]

    def rows(self, rows: Iterable[Row]) -> None:
        for batch, row in rows:
            if self.findings.is_closed:
                return
            price = self.proposer.cost(batch.sizes).entries
            if batch.fixed or price <= max(self._budget, _ALWAYS_AFFORDABLE) or not self.findings.defined:
                self._budget -= price
                self.together(batch, [row], insist=True)

    def fill(self, target: int) -> None:
        """Decide random rows until enough hold: from every batch, but more from the cheap ones."""
        self.limit = target
        findings, rng = self.findings, self.rng
        for _ in range(4):
            missing = target - len(findings.held)
            waiting = {}
            for batch in findings.batches:
                rows = [
                    row for row in np.flatnonzero(batch.screening.usable).tolist() if (batch, row) not in self._tried
                ]
                if rows and missing > 0:
                    chance = rng.random(batch.count) + 0.01 * (np.arange(batch.count) < batch.generic) + batch.nonzero()
                    waiting[batch] = sorted(rows, key=chance.__getitem__)
            if not waiting:
                return
            entries = np.array([self.proposer.cost(batch.sizes).entries for batch in waiting])
            weights = 1 / (1 + entries / 300) * [0.3 if max(b.sizes.values(), default=2) == 1 else 1 for b in waiting]
            # Few rows from each of many batches would waste the batching.
            shares = rng.multinomial(-(-missing // 2), weights / weights.sum()) * 2
            for (batch, rows), share in zip(waiting.items(), shares, strict=True):
                share = min(share, target - len(findings.held))
                if share > 0 and not findings.is_closed:
                    self.together(batch, rows[-share:])

    def together(self, batch: Batch, rows: list[int], insist: bool = False) -> None:
        rows = [row for row in rows if (batch, row) not in self._tried]
        self._tried.update((batch, row) for row in rows)
        fresh = {}
        for row, instance in zip(rows, batch.instances(rows) if rows else [], strict=True):
            if (key := instance.key()) not in self._seen:
                self._seen.add(key)
                fresh[row] = instance
        decisions = decide(self.goal, list(fresh.values()), self.digits) if fresh else []
        for (row, instance), decision in zip(fresh.items(), decisions, strict=True):
            # In a batch, the cause may be that of another row.
            unclear = decision.ruling is Ruling.MALFORMED and len(fresh) > 1
            if unclear or (not decision.settled and (insist or decision.ruling is not Ruling.UNMET)):
                routine = decision.ruling is Ruling.UNKNOWN and batch.screening.outcome[row] == TRUE
                decision = self._settled(instance, decision, exactly=not (routine and len(self.findings.held) >= 4))
            self._note(instance, decision, (batch, row))

    def consider(self, instance: Instance) -> None:
        """Decide and note an instance that is no row of a batch. It is not shrunk."""
        if not self.findings.is_closed and (key := instance.key()) not in self._seen:
            self._seen.add(key)
            self._note(instance, settle(self.goal, instance, self.digits))

    def _settled(self, instance: Instance, first: Decision, exactly: bool = True) -> Decision:
        price = self.proposer.cost(instance.sizes).entries
        too_dear = self.findings.defined and price > _ALWAYS_AFFORDABLE and 20 * price > self._budget
        if (self._retries <= 0 or too_dear) and first.ruling in (Ruling.UNKNOWN, Ruling.UNMET):
            return first
        self._budget -= 20 * price * (price > _ALWAYS_AFFORDABLE)
        exactly = exactly and self._sympy_calls > 0 and is_plain(instance)
        decision = settle(self.goal, instance, self.digits, exactly)
        self._sympy_calls -= exactly and (not decision.settled or decision.by_sympy)
        self._retries -= not decision.settled
        return decision

    def _note(self, instance: Instance, decision: Decision, origin: Row | None = None) -> None:
        findings, ruling = self.findings, decision.ruling
        findings.met |= ruling is not Ruling.UNMET
        findings.defined |= ruling in (Ruling.HOLDS, Ruling.FAILS, Ruling.TIED, Ruling.OPEN)
        if findings.is_closed:
            return
        if ruling is Ruling.MALFORMED:
            findings.malformed = instance, decision
        elif ruling is Ruling.UNKNOWN:
            findings.unable = decision.cause or findings.unable
        elif not self.refute:
            return
        elif ruling is Ruling.HOLDS:
            if len(findings.held) < self.limit:
                findings.held.append(instance)
                self._decisions.append(decision)
        elif ruling is Ruling.FAILS:
            if self.shrink and origin is not None:
                instance = Shrinker(self.proposer, self._fails)(instance, *origin)
            findings.counterexample = instance
        elif ruling is Ruling.OPEN:
            findings.doubts.append(Doubt(Concern.OPEN_STATEMENT, str(decision.cause)))
        elif ruling is Ruling.TIED and _moderate(instance) and not self._holds_by_a_hair(instance):
            sentence = "a violation could not be certified: at an instance the two sides agree to every digit computed"
            findings.doubts.append(Doubt(Concern.UNCERTIFIED_VIOLATION, sentence))

    def _holds_by_a_hair(self, instance: Instance) -> bool:
        """A saturated function, such as tanh(1000), is thousands of digits from its bound."""
        if self.findings.doubts or self.proposer.cost(instance.sizes).entries > _HAIR_ENTRIES:
            return False
        return decide(self.goal, [instance], _HAIR_DIGITS)[0].ruling is Ruling.HOLDS

    def _fails(self, instance: Instance) -> bool:
        (decision,) = decide(self.goal, [instance], self.digits)
        return (decision if decision.settled else self._settled(instance, decision)).ruling is Ruling.FAILS

    def consult_mpmath(self) -> None:
        """On the tightest instances and on random ones, leaving the largest to FLINT while there are others."""
        findings, held = self.findings, self.findings.held
        costs = [self.proposer.cost(instance.sizes).entries for instance in held]
        affordable = max(np.median(costs or [0]), 150)
        rank = {
            k: (max(costs[k] / (4 if held[k] in self._tight else 1), affordable), held[k] not in self._tight)
            for k in range(len(held))
        }
        waiting = sorted(rank, key=rank.__getitem__)
        while waiting and findings.mpmath < MPMATH_SHARE:
            groups = defaultdict(list)
            for k in waiting[: MPMATH_SHARE - findings.mpmath]:
                groups[tuple(held[k].sizes.items())].append(waiting.pop(0))
            for group in groups.values():
                self.ask_mpmath([held[k] for k in group], [self._decisions[k] for k in group])

    def ask_mpmath(self, instances: list[Instance], decisions: list[Decision]) -> None:
        """About instances of one size, at which FLINT found that the statement holds."""
        opinions = second_opinion(self.goal, instances, decisions, self.digits)
        self.findings.mpmath += opinions.count(Ruling.HOLDS)
        for instance, opinion in zip(instances, opinions, strict=True):
            if opinion is not Ruling.FAILS or not _moderate(instance):
                continue
            # Where FLINT needed all its digits too, mpmath has only rounded a strict inequality to a tie.
            if decide(self.goal, [instance], self.digits)[0].settled:
                self.findings.doubts.append(disagreement(f"mpmath rejects {instance}, which FLINT accepts"))

    def consult_sympy(self, sizes: dict[str, int], is_rejected: Callable[[Instance, int], bool]) -> None:
        """At sizes where SymPy left a remainder: an instance at which that is not zero must be a counterexample.

        `is_rejected` tells whether it is not zero, from an instance and a number of digits.
        """
        batch = self.proposer.batch(sizes, _SYMPY_ROWS, self.proposer.domain, plain=True)
        rows = np.flatnonzero(batch.screening.usable)[:_SYMPY_INSTANCES].tolist()
        digits = self.digits * _MORE_DIGITS
        for row, instance in zip(rows, batch.instances(rows) if rows else [], strict=True):
            if self.findings.is_closed or not is_rejected(instance, digits):
                continue
            # With twice the digits, FLINT cannot take for a tie what SymPy's formula tells from zero.
            (decision,) = decide(self.goal, [instance], 2 * digits)
            if decision.ruling is Ruling.HOLDS:
                self.findings.doubts.append(disagreement(f"SymPy rejects {instance}, which FLINT accepts"))
            elif decision.ruling is Ruling.FAILS:
                self._note(instance, decision, (batch, row))


def _moderate(instance: Instance) -> bool:
    """Whether no entry is so large or so small as to hide a true difference beyond all digits."""
    return all(not entry or 1 <= 64 * abs(entry) <= 512 for a in instance.values.values() for entry in a.flat)
