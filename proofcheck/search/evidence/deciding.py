"""Taking screened rows to full precision, and noting what each shows."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence

import numpy as np

from proofcheck.budgets.evidence import Deciding
from proofcheck.core.printing import text
from proofcheck.numbers.values import MALFORMED, TRUE, UNKNOWN, Array
from proofcheck.search.evidence.doubts import Concern, Doubt, disagreement, quoted
from proofcheck.search.evidence.findings import Findings
from proofcheck.search.evidence.shrinking import Shrinker
from proofcheck.search.evidence.unsettled import is_moderate, open_hypothesis
from proofcheck.search.sampling.batches import Batch
from proofcheck.search.sampling.proposals import Proposer
from proofcheck.semantics.certifier import Decision, Ruling, decide, is_plain, second_opinion, settle
from proofcheck.semantics.instance import Instance, by_sizes

Row = tuple[Batch, int]

_MORE_DIGITS = 20
"""The factor by which the digits, and so about the cost, grow for a last look."""
_DIGITS_OF_AN_ENTRY = 4
"""In choosing plain rows, one more entry weighs as much as this many more digits."""
_ROUTINE_AFTER = 4
"""Once this many instances hold, one that floats pass and balls cannot tell is not worth SymPy's time."""
_TIGHT_DISCOUNT = 4
"""A close call is worth this many times the cost to mpmath."""

# How `fill` chooses: a batch of this many entries gets half the rows of a tiny one, and one of size 1 this share.
_HALVING_ENTRIES, _SHARE_AT_SIZE_ONE = 300, 0.3
_SHARE_OF_DEGENERATE = 0.1
"""The share for a batch in which every row that meets the hypotheses has a zero matrix."""
_FILLING_ROUNDS = 4


class Decider:
    shrinker = Shrinker

    def __init__(self, proposer: Proposer, findings: Findings, digits: int, refute: bool, shrink: bool) -> None:
        self.proposer, self.goal, self.rng = proposer, proposer.goal, proposer.rng
        self.findings, self.digits, self.refute, self.shrink = findings, digits, refute, shrink
        self.limit = Deciding.MPMATH_INSTANCES
        """How many instances that hold are kept and counted."""
        self._tried: set[Row] = set()
        self._seen: set[tuple[object, ...]] = set()
        self._decisions: dict[Instance, Decision] = {}
        """One for each instance that held."""
        self._tight: list[Instance] = []
        self._entries_left = Deciding.SUSPECT_ENTRIES
        self._retries_left, self._sympy_calls_left = Deciding.RETRIES, Deciding.SYMPY_CALLS

    # Which rows to decide.

    def suspects(self, batches: Sequence[Batch]) -> None:
        """Rows that look malformed, and then rows that look false: the smallest and plainest, and the worst."""

        def with_outcome(outcome: int) -> list[Array]:
            return [batch.screening.met & (batch.screening.outcome == outcome) for batch in batches]

        self.rows(_plainest(batches, with_outcome(MALFORMED), Deciding.MALFORMED_ROWS))
        if self.refute:
            failing = [batch.screening.failing for batch in batches]
            self.rows(_plainest(batches, failing, Deciding.FAILING_ROWS))
            self.rows(_lowest(batches, failing, Deciding.FAILING_ROWS))
            self.rows(_plainest(batches, with_outcome(UNKNOWN), Deciding.UNKNOWN_ROWS))

    def are_false_alarms(self, batch: Batch) -> bool:
        """Whether the plainest and the worst of the rows that look false are not. Nothing is noted of them."""
        failing = [batch.screening.failing]
        rows = dict.fromkeys(row for _, row in _plainest([batch], failing, 1) + _lowest([batch], failing, 1))
        decisions = decide(self.goal, batch.instances(list(rows)), self.digits)
        return all(
            one.ruling in (Ruling.HOLDS, Ruling.UNDEFINED) or one[:2] == (Ruling.UNMET, True) for one in decisions
        )

    def only_malformed(self, batches: Sequence[Batch]) -> None:
        """Beside a counterexample, which a malformed instance overrules."""
        masks = [batch.screening.met & (batch.screening.outcome == MALFORMED) for batch in batches]
        for batch, row in _plainest(batches, masks, Deciding.MALFORMED_ROWS):
            (instance,) = batch.instances([row])
            decision = settle(self.goal, instance, self.digits, exactly=False)
            if decision.ruling is Ruling.MALFORMED:
                self.findings.malformed = instance, decision
                return

    def tightest(self, batches: Sequence[Batch]) -> None:
        """Floats cannot see a violation below their noise, so the closest calls are decided whatever they look like."""
        before = len(self.findings.held)
        self.rows(_lowest(batches, [batch.informative() for batch in batches], Deciding.TIGHTEST_ROWS))
        self._tight += self.findings.held[before:]

    def rows(self, rows: Iterable[Row]) -> None:
        """Decide each with all the digits that it needs, while that is affordable."""
        for batch, row in rows:
            if self.findings.is_closed:
                return
            price = self.proposer.cost(batch.sizes).entries
            if batch.fixed or price <= max(self._entries_left, Deciding.ALWAYS_AFFORDABLE) or not self.findings.defined:
                self._entries_left -= price
                self.together(batch, [row], insist=True)

    def fill(self, target: int) -> None:
        """Decide random rows until enough hold: from every batch, but more from the cheap ones."""
        self.limit = target
        findings = self.findings
        for _ in range(_FILLING_ROUNDS):
            missing = target - len(findings.held)
            waiting = {batch: rows for batch in findings.batches if missing > 0 and (rows := self._untried(batch))}
            if not waiting:
                return
            weights = np.array([self._weight(batch) for batch in waiting])
            # Rows go in pairs, since single ones from many batches would waste the batching.
            shares = 2 * self.rng.multinomial((missing + 1) // 2, weights / weights.sum())
            for (batch, rows), share in zip(waiting.items(), shares, strict=True):
                count = min(share, target - len(findings.held))
                if count > 0 and not findings.is_closed:
                    self.together(batch, rows[-count:])

    def _untried(self, batch: Batch) -> list[int]:
        """The usable rows in random order, with the best last: those with no zero matrix, and plain draws."""
        rows = [row for row in np.flatnonzero(batch.screening.usable).tolist() if (batch, row) not in self._tried]
        if not rows:
            return []
        slight_preference = np.where(np.arange(batch.count) < batch.generic, 0.01, 0)
        merit = self.rng.random(batch.count) + slight_preference + batch.nonzero()
        return sorted(rows, key=merit.__getitem__)

    def _weight(self, batch: Batch) -> float:
        weight = 1 / (1 + self.proposer.cost(batch.sizes).entries / _HALVING_ENTRIES)
        if not batch.informative().any():
            weight *= _SHARE_OF_DEGENERATE
        return weight if batch.has_a_size_above_one else weight * _SHARE_AT_SIZE_ONE

    # Deciding them.

    def together(self, batch: Batch, rows: list[int], insist: bool = False) -> None:
        """Decide rows in one pass. Unless it insists, a row whose hypotheses stay open gets no further digits."""
        rows = [row for row in rows if (batch, row) not in self._tried]
        self._tried.update((batch, row) for row in rows)
        instances = batch.instances(rows) if rows else []
        fresh = {row: instance for row, instance in zip(rows, instances, strict=True) if self._is_new(instance)}
        decisions = decide(self.goal, list(fresh.values()), self.digits) if fresh else []
        for (row, instance), decision in zip(fresh.items(), decisions, strict=True):
            # In a batch, the cause may be that of another row.
            unclear = decision.ruling is Ruling.MALFORMED and len(fresh) > 1
            if unclear or (not decision.settled and (insist or decision.ruling is not Ruling.UNMET)):
                passed_in_floats = decision.ruling is Ruling.UNKNOWN and batch.screening.outcome[row] == TRUE
                routine = passed_in_floats and len(self.findings.held) >= _ROUTINE_AFTER
                decision = self._settled(instance, decision, exactly=not routine)
            self._note(instance, decision, (batch, row))

    def consider(self, instance: Instance) -> None:
        """Decide and note an instance that is no row of a batch. It is not shrunk."""
        if not self.findings.is_closed and self._is_new(instance):
            self._note(instance, settle(self.goal, instance, self.digits))

    def those_that_hold(self, instances: list[Instance]) -> list[Instance]:
        """Note those at which the statement holds, in one pass over instances of one size. Returns the doubtful."""
        keys = {instance.key(): instance for instance in instances}
        fresh = {key: instance for key, instance in keys.items() if key not in self._seen}
        decisions = decide(self.goal, list(fresh.values()), self.digits) if fresh else []
        doubtful = []
        for (key, instance), decision in zip(fresh.items(), decisions, strict=True):
            if decision.settled and decision.ruling in (Ruling.HOLDS, Ruling.UNMET):
                self._seen.add(key)
                self._note(instance, decision)
            else:
                doubtful.append(instance)
        return doubtful

    def _is_new(self, instance: Instance) -> bool:
        """Whether this is the first time that it is asked about."""
        before = len(self._seen)
        self._seen.add(instance.key())
        return len(self._seen) > before

    def _settled(self, instance: Instance, first: Decision, exactly: bool = True) -> Decision:
        """A second look with more digits, and if `exactly` with SymPy, while their budgets last."""
        price = self.proposer.cost(instance.sizes).entries
        price = _MORE_DIGITS * price if price > Deciding.ALWAYS_AFFORDABLE else 0
        too_dear = self.findings.defined and price > max(self._entries_left, 0)
        if (self._retries_left <= 0 or too_dear) and first.ruling in (Ruling.UNKNOWN, Ruling.UNMET):
            return first
        self._entries_left -= price
        exactly = exactly and self._sympy_calls_left > 0 and is_plain(instance)
        decision = settle(self.goal, instance, self.digits, exactly)
        if exactly and (decision.by_sympy or not decision.settled):
            self._sympy_calls_left -= 1
        if not decision.settled:
            self._retries_left -= 1
        return decision

    def _fails(self, instance: Instance) -> bool:
        (decision,) = decide(self.goal, [instance], self.digits)
        return (decision if decision.settled else self._settled(instance, decision)).ruling is Ruling.FAILS

    # What a decision shows.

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
                self._decisions[instance] = decision
        elif ruling is Ruling.FAILS:
            if self.shrink and origin is not None:
                instance = self.shrinker(self.proposer, self._fails)(instance, *origin)
            findings.counterexample = instance
        elif ruling is Ruling.OPEN:
            findings.doubts.append(Doubt(Concern.OPEN_STATEMENT, str(decision.cause)))
            if origin is not None and len(findings.open) < Deciding.OPEN_INSTANCES:
                findings.open.append(instance)
        elif ruling is Ruling.TIED:
            self._note_tie(instance)
        elif ruling is Ruling.UNMET and not decision.settled:
            self._note_open_hypotheses(instance, origin)

    def _note_tie(self, instance: Instance) -> None:
        """The sides of a strict inequality agree. But a saturated function is thousands of digits from its bound."""
        if not is_moderate(instance):
            return
        affordable = not self.findings.doubts and self.proposer.cost(instance.sizes).entries <= Deciding.HAIR_ENTRIES
        if not (affordable and decide(self.goal, [instance], Deciding.HAIR_DIGITS)[0].ruling is Ruling.HOLDS):
            sentence = "a violation could not be certified: at an instance the two sides agree to every digit computed"
            self.findings.doubts.append(Doubt(Concern.UNCERTIFIED_VIOLATION, sentence))

    def _note_open_hypotheses(self, instance: Instance, origin: Row | None) -> None:
        """Unknown is not unmet: if the statement is false here, there is no pass until the hypotheses are settled."""
        passed_in_floats = origin is not None and origin[0].screening.outcome[origin[1]] == TRUE
        if passed_in_floats or any(doubt.concern is Concern.UNCERTIFIED_VIOLATION for doubt in self.findings.doubts):
            return
        if (hypothesis := open_hypothesis(self.goal, instance, self.digits)) is None:
            return
        # A pass is at stake, so this look is outside the budgets. It tells a nearby point from a solution.
        decision = settle(self.goal, instance, self.digits)
        if decision.ruling is not Ruling.UNMET:
            self._note(instance, decision, origin)
        elif not decision.settled:
            doubtful = quoted(text(hypothesis))
            sentence = f"the statement fails at {quoted(instance)}, and whether {doubtful} holds there is not settled"
            self.findings.doubts.append(Doubt(Concern.UNCERTIFIED_VIOLATION, sentence))

    # Second opinions.

    def consult_mpmath(self) -> None:
        """On the tightest instances and on random ones, leaving the largest to FLINT while there are others."""
        findings, held = self.findings, self.findings.held
        costs = [self.proposer.cost(instance.sizes).entries for instance in held]
        cheap = max(float(np.median(costs or [0])), Deciding.MPMATH_ENTRIES)

        def priority(place: int) -> tuple[float, bool]:
            is_tight = held[place] in self._tight
            return max(costs[place] / _TIGHT_DISCOUNT if is_tight else costs[place], cheap), not is_tight

        waiting = sorted(range(len(held)), key=priority)
        if self.limit < Deciding.MPMATH_INSTANCES:
            waiting = [place for place in waiting if costs[place] <= Deciding.MPMATH_OUTLIER * cheap]
        while waiting and (missing := Deciding.MPMATH_INSTANCES - findings.mpmath) > 0:
            for alike in by_sizes(held[place] for place in waiting[:missing]):
                self.ask_mpmath(alike, [self._decisions[instance] for instance in alike])
            waiting = waiting[missing:]

    def ask_mpmath(self, instances: list[Instance], decisions: list[Decision]) -> None:
        """About instances of one size, at which FLINT found that the statement holds."""
        opinions = second_opinion(self.goal, instances, decisions, self.digits)
        self.findings.mpmath += opinions.count(Ruling.HOLDS)
        for instance, opinion in zip(instances, opinions, strict=True):
            if opinion is not Ruling.FAILS or not is_moderate(instance):
                continue
            # Where FLINT needed all its digits too, mpmath has only rounded a strict inequality to a tie.
            if decide(self.goal, [instance], self.digits)[0].settled:
                self.findings.doubts.append(disagreement(f"mpmath rejects {quoted(instance)}, which FLINT accepts"))

    def consult_sympy(self, sizes: dict[str, int], is_rejected: Callable[[Instance, int], bool]) -> None:
        """At sizes where SymPy left a remainder: an instance at which that is not zero must be a counterexample.

        `is_rejected` tells whether it is not zero, from an instance and a number of digits.
        """
        batch = self.proposer.batch(sizes, Deciding.REMAINDER_ROWS, self.proposer.domain, plain=True)
        rows = np.flatnonzero(batch.screening.usable)[: Deciding.REMAINDER_INSTANCES].tolist()
        digits = self.digits * _MORE_DIGITS
        for row, instance in zip(rows, batch.instances(rows) if rows else [], strict=True):
            if self.findings.is_closed or not is_rejected(instance, digits):
                continue
            # With twice the digits, FLINT cannot take for a tie what SymPy's formula tells from zero.
            (decision,) = decide(self.goal, [instance], 2 * digits)
            if decision.ruling is Ruling.HOLDS:
                self.findings.doubts.append(disagreement(f"SymPy rejects {quoted(instance)}, which FLINT accepts"))
            elif decision.ruling is Ruling.FAILS:
                self._note(instance, decision, (batch, row))


def _plainest(batches: Sequence[Batch], masks: list[Array], count: int) -> list[Row]:
    """Of the rows in the masks, the shortest to write; at most two of a batch."""
    lengths: dict[Row, float] = {}
    for batch, mask in zip(batches, masks, strict=True):
        if mask.any():
            rows, digits = np.flatnonzero(mask), batch.roughness()
            entries = sum(array[0].size for array in batch.values.values())
            for row in rows[np.argsort(digits[rows], kind="stable")[:2]]:
                lengths[batch, int(row)] = _DIGITS_OF_AN_ENTRY * entries + digits[row]
    return sorted(lengths, key=lengths.__getitem__)[:count]


def _lowest(batches: Sequence[Batch], masks: list[Array], count: int) -> list[Row]:
    """Of the rows in the masks, those with the lowest margins; one of a batch."""
    lowest: dict[Row, float] = {}
    for batch, mask in zip(batches, masks, strict=True):
        if mask.any():
            margins = np.where(mask, batch.screening.margin, np.inf)
            lowest[batch, int(margins.argmin())] = margins.min()
    return sorted(lowest, key=lowest.__getitem__)[:count]
