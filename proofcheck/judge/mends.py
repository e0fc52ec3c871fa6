"""Hints for a claim about matrices that fails. Each has passed as a claim of its own, and not vacuously."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from itertools import chain, islice
from typing import Any

from proofcheck.budgets.hints import Hints
from proofcheck.core.signature import Unsupported
from proofcheck.core.terms import Term, node
from proofcheck.judge.examination import Examination
from proofcheck.judge.malformations import misshapen
from proofcheck.judge.ranked_mends import RankedMender
from proofcheck.judge.step_mends import Step
from proofcheck.numbers.meter import METER, unless_dear, within
from proofcheck.search.evidence.findings import Findings
from proofcheck.search.hunt import Hunt
from proofcheck.search.mends import assumptions, edits, slips, worth
from proofcheck.search.mends.fitting import best_constant, fitted, with_constants
from proofcheck.search.mends.places import ORDERS, Edit, is_dim, is_inside_one_of, length
from proofcheck.search.mends.samples import Samples, clearly_failing
from proofcheck.search.mends.worth import Loss, Mend
from proofcheck.search.sampling.proposals import Proposer
from proofcheck.search.sampling.sizes import symbol_behind
from proofcheck.semantics.goal import Goal, about_sizes
from proofcheck.semantics.shapes import holds_at, may_misfit

_BLUNTEST = 0.6
"""A bound whose margin is nowhere less, as when one side is always four times the other, is another result."""
_CLEAR_EXCESS = -1e-3
_SHARPNESS_DIGITS = 2
"""Bounds whose mean margins agree to this many digits are equally sharp, and the plainer edit is shown."""


class Mender(RankedMender):
    """Tries an edit of the statement and one more hypothesis; if they give up much, an edit of a hypothesis."""

    def __init__(self, failed: Examination, names: Mapping[Term, str], step: Step | None = None) -> None:
        super().__init__(failed, names, step)
        self.rng = failed.rng
        self.samples = Samples(failed.findings.batches)
        self.budget = Hints.WORK * self.effort
        self.length = length(self.goal.statement)
        """Building and looking over an edit is work too."""
        found = failed.findings.counterexample
        self._counterexamples: list[dict[str, Any]] = [] if found is None else [found.to_json()]
        self._full_checks_left = Hints.FULL_CHECKS * self.effort

    def mends(self) -> Iterator[Mend | None]:
        statement, malformation = self.goal.statement, self.failed.malformation
        if malformation is not None:
            if malformation.editable and may_misfit(statement):
                singles = list(self.slips.reshaping(statement))
                twice = self.by_statements(slips.twice(singles))
                yield self.first(self._screened(chain(self.by_edits(singles), twice)))
            yield self.first([self.assuming([malformation.mend])] if malformation.mend else [])
            return
        edited = self.first(self._bounds() if statement.op in ORDERS else self._statements())
        edited = edited or self.first(self._proved_constants())
        yield edited
        is_mended = edited is not None and edited.loss <= Loss.A_STEP
        is_slip = edited is not None and edited.loss is Loss.NOTHING
        self._full_checks_left = Hints.FULL_CHECKS * self.effort
        budget = Hints.WORK_ON_A_SECOND_HINT * self.effort if is_slip else self.budget
        yield (assumed := self.first(within(budget, self._hypotheses(not is_mended)), self._holds_in_earnest))
        if all(mend is None or mend.loss > Loss.A_HYPOTHESIS for mend in (edited, assumed)):
            others = chain(self.in_hypotheses(), self.in_definitions())
            changed = (mend for mend in self._charged(others) if mend.goal.given != self.goal.given)
            yield self.first(within(self.budget, changed), self._holds_in_earnest)

    # Edits of the statement.

    @cached_property
    def _singles(self) -> list[Edit]:
        return list(self.slips.single(self.goal.statement))

    @cached_property
    def _doubles(self) -> list[Mend]:
        return list(self._screened(self.by_statements(slips.twice(self._singles))))

    def _statements(self) -> Iterator[Mend]:
        statement = self.goal.statement
        plain = list(self.by_edits(islice(edits.plain(statement), Hints.EDITS)))
        later: list[Mend] = []
        for mend in chain(self._screened(plain), self._screened(self._fitted()), self._bolder()):
            if mend.loss is Loss.NOTHING and not self._breaks_up_a_name(mend):
                yield mend
            else:
                later.append(mend)
        yield from self._doubles
        yield from self._screened(self._in_definitions_alone())
        yield from sorted(later, key=lambda mend: (mend.loss, mend.goal.statement.op != statement.op))

    def _fitted(self) -> Iterator[Mend]:
        statement = self.goal.statement
        fits = fitted(statement, self.samples.batches) if statement.op == "eq" else ()
        return (self.edited(new) for new in fits if new.free == statement.free)

    def _bolder(self) -> Iterator[Mend]:
        found = self._screened(self.by_edits(self.slips.beyond_plain(self.goal.statement)))
        yield from sorted(found, key=lambda mend: length(mend.goal.statement) >= self.length)

    def _bounds(self) -> Iterator[Mend]:
        """Of those that the draws do not break, the sharpest first."""
        statement = self.goal.statement
        survivors = list(self._screened(self.by_edits(self._singles)))
        yield from (mend for mend in survivors if worth.is_turned_around(statement, mend.goal.statement))
        constant = best_constant(self.goal, self.rng, self.failed.draw)
        *closed, rounded = with_constants(statement, constant) if constant else [statement]
        ranked = self._sharpest_first([*survivors, *self._screened(map(self.edited, closed))])
        edited = {mend.goal for mend in survivors}
        for mend in (mend for mend in ranked if mend.loss < Loss.THE_FORM):
            # A factor on the whole side may only cover up a slip that was made twice.
            yield from [mend] if mend.goal in edited else self._sharpest_first([mend, *self._doubles])
        yield from self._sharpest_first([*self._screened([self.edited(rounded)]), *self._doubles])
        yield from self._sharpest_first(self._screened(self._in_definitions_alone()))
        yield from ranked

    def _sharpest_first(self, mends: Iterable[Mend]) -> list[Mend]:
        old, ranks = self.goal.statement, {}
        for mend in mends:
            new, margins = mend.goal.statement, self.samples.margins(mend.goal)
            has_new_sides = new.args != old.args
            if (margins < _CLEAR_EXCESS).sum() > 1:
                continue
            is_blunt = len(margins) > 0 and margins.min() > _BLUNTEST
            if has_new_sides and worth.slack_terms(old) and (is_blunt or self.samples.holds_by_signs(new)):
                continue
            is_looser = not worth.changes_one_word(old, new) and self.samples.loosens(old, new)
            room = round(float(margins.mean()), _SHARPNESS_DIGITS) if len(margins) and has_new_sides else 0
            ranks[mend._replace(loss=max(mend.loss, Loss.SHARPNESS if is_looser else Loss.NOTHING))] = room
        return sorted(ranks, key=ranks.__getitem__)

    def _breaks_up_a_name(self, mend: Mend) -> bool:
        """An edit inside one use of a name is seldom what was meant."""
        return is_inside_one_of(self.slips.definitions, self.goal.statement, mend.goal.statement)

    def _in_definitions_alone(self) -> Iterator[Mend]:
        return (mend for mend in self._charged(self.in_definitions()) if mend.goal.given == self.goal.given)

    def _proved_constants(self) -> Iterator[Mend]:
        """The best constant of a run may show only in the limit, where no search finds it."""
        changed = edits.constants_changed(self.goal.statement) if edits.bounds_a_run(self.goal) else []
        hopeful = islice(self._screened(self.by_statements(changed)), Hints.PROOFS)
        self._full_checks_left = Hints.PROOFS
        return (mend._replace(loss=Loss.SHARPNESS) for mend in hopeful if self.failed.proves(mend.goal))

    def _charged(self, mends: Iterable[Mend]) -> Iterator[Mend]:
        for mend in within(self.budget, mends):
            METER.work += self.length
            yield mend

    def _screened(self, mends: Iterable[Mend]) -> Iterator[Mend]:
        seen = {self.goal}
        for mend in self._charged(mends):
            if mend.goal not in seen and not worth.is_idle(self.goal.statement, mend.goal.statement):
                seen.add(mend.goal)
                if self._survives(mend.goal):
                    yield mend

    def _survives(self, goal: Goal) -> bool:
        try:
            if may_misfit(goal.statement) and (not any(map(about_sizes, goal.given)) or misshapen(goal, self.rng)):
                return False
            return set(self.goal.symbols).issuperset(goal.symbols) and self.samples.survives(goal)
        except Unsupported:
            return False

    # Hypotheses.

    def _hypotheses(self, far_fetched: bool) -> Iterator[Mend]:
        """Another number in a bound, and then one more hypothesis."""
        given = self.goal.given
        for old in given:
            for new in slips.tightened(old) if old.op in ORDERS and not about_sizes(old) else ():
                if self.samples.exclude_failures([new]):
                    yield self.instead_of(old, new)._replace(loss=Loss.GENERALITY, dropped=None)
        for rung in chain.from_iterable(assumptions.hypotheses(self.goal, far_fetched)):
            added = [statement for statement in rung if statement not in (*given, self.goal.statement)]
            if added and self.samples.exclude_failures(added):
                mend = self.assuming(added)
                is_narrow = mend.dropped is None and any(map(self._leaves_equal_sizes, added))
                yield mend._replace(loss=Loss.MOST_CASES) if is_narrow else mend

    def _leaves_equal_sizes(self, bound: Term) -> bool:
        """As `m >= n` does beside orthonormal rows."""
        if bound.op not in ("le", "ge") or not all(map(is_dim, bound.args)):
            return False
        met = [batch.sizes for batch in self.failed.findings.batches if batch.screening.usable.any()]
        return not any(holds_at(node("lt", *worth.low_and_high(bound)), sizes) for sizes in met)

    def _holds_in_earnest(self, goal: Goal) -> bool:
        """Under other hypotheses, which must not make a constant of each side."""
        if misshapen(goal, self.rng) or self._fails_in_one_batch(goal) or (findings := self._passing(goal)) is None:
            return False
        sides = goal.statement.args if goal.statement.op in ("eq", *ORDERS) else ()
        if not sides or self.failed.malformation or not all(map(self.samples.varies, sides)):
            return True
        batches = [batch for batch in findings.batches if batch.informative().sum() > 1]
        return not batches or any(Samples([batch]).varies(side) for batch in batches for side in sides)

    def _fails_in_one_batch(self, goal: Goal) -> bool:
        """At sizes that broke the claim. Most hypotheses that do not help show it there."""
        if not self.samples.failing or any(map(about_sizes, set(goal.given) - set(self.goal.given))):
            return False
        batch = Proposer(goal, self.rng).batch(self.samples.failing[0].sizes, Hints.ROWS_AT_A_GLANCE)
        return bool(clearly_failing(batch)[: batch.generic].sum() > 1)

    def holds(self, goal: Goal) -> bool:
        return not misshapen(goal, self.rng) and self._passing(goal) is not None

    def _passing(self, goal: Goal) -> Findings | None:
        if self._full_checks_left <= 0:
            return None
        glance = Hunt(goal, self.rng, self.options.digits, shrink=False)
        glance.replay(self._counterexamples)
        if not glance.findings.is_closed:
            glance.survey(Hints.GLANCE_BATCHES)
        is_met = self.failed.draw or any(batch.screening.usable.any() for batch in glance.findings.batches)
        if glance.findings.is_closed or not is_met:
            return None
        self._full_checks_left -= 1
        examination = Examination(goal, self.options, self.failed.key, self.failed.draw, shrink=False)
        result = unless_dear(Hints.WORK_OF_A_FULL_CHECK * self.effort, examination.result)
        passed, findings = result is not None and result.passed, examination.findings
        if findings.counterexample is not None:
            self._counterexamples.append(findings.counterexample.to_json())
        return findings if passed and not findings.lacking and _leaves_freedom(findings) else None


def _leaves_freedom(findings: Findings) -> bool:
    """A hypothesis that pins a matrix down, as `pd` and `orthogonal` do together, mends nothing."""
    seen: dict[tuple[str, tuple[int, ...]], list[tuple[object, ...]]] = {}
    for instance in findings.held:
        for name, matrix in instance.values.items():
            seen.setdefault((symbol_behind(name), matrix.shape), []).append(tuple(abs(matrix).flat))
    varied = {name for (name, _), values in seen.items() if len(set(values)) > 1}
    return all(name in varied for name, _ in seen)
