"""The search in one setting of a claim with random symbols: on distributions, or on matrices if none is left."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from proofcheck.budgets.functions import Models
from proofcheck.budgets.outcomes import Outcomes
from proofcheck.core.meaning.arithmetic import total
from proofcheck.core.meaning.logic import le
from proofcheck.core.signature import Unsupported, rows
from proofcheck.core.sizes import canonical
from proofcheck.core.terms import ZERO
from proofcheck.judge.examination import Examination
from proofcheck.judge.functions import OnModels
from proofcheck.search.evidence.findings import Findings
from proofcheck.search.models.choices import Round, rounds
from proofcheck.search.outcomes.coverage import Aim
from proofcheck.search.outcomes.hunt import OutcomeHunt
from proofcheck.search.sampling.sizes import SizeSpace
from proofcheck.semantics.certifier import Ruling, decide
from proofcheck.semantics.goal import Goal, needs_models, needs_outcomes
from proofcheck.semantics.outcomes.normals import Coupling, Integrated, assumes_normals, counting_sizes
from proofcheck.semantics.outcomes.settings import Setting, for_outcomes
from proofcheck.semantics.outcomes.stored import instance_of, restored


class Trial:
    """Making one searches far enough to find what is malformed or plainly false, and an instance."""

    setting: Setting
    findings: Findings

    def survey(self, share: float) -> None:
        """With that share of the work that a whole claim gets."""

    def pursue(self, share: float) -> None:
        raise NotImplementedError

    def cover(self) -> list[Aim]:
        """The kinds of instance that it lacks, unless its findings say so themselves."""
        return []

    def confirm(self, instances: int, beside_a_proof: bool = False) -> None:
        raise NotImplementedError


class OnOutcomes(Trial):
    def __init__(self, whole: Examination, setting: Setting, point: Mapping[str, Any] | None = None) -> None:
        """With a stored point, it tries only that, unless it is a counterexample."""
        options = whole.options
        self.setting = setting
        self.hunt = OutcomeHunt(
            setting.goal, whole.rng, options.digits, options.effort, options.engines != ("prove",), whole.shrink
        )
        self.findings = self.hunt.findings
        if point is not None:
            self.hunt.decider.consider(instance_of(setting, point))
        if point is None or self.findings.is_closed:
            self.hunt.glance(whole.draw)

    def survey(self, share: float) -> None:
        self.hunt.survey(share)

    def pursue(self, share: float) -> None:
        self.hunt.pursue(share)

    def cover(self) -> list[Aim]:
        return self.hunt.cover()

    def confirm(self, instances: int, beside_a_proof: bool = False) -> None:
        self.hunt.confirm(instances)


class OnMatrices(Trial):
    def __init__(self, whole: Examination, setting: Setting, point: Mapping[str, Any] | None = None) -> None:
        self.setting = setting
        options = replace(whole.options, replay=() if point is None else (dict(point),))
        kind = OnModels if setting.modelled else Examination
        self.examination = kind(setting.goal, options, whole.key, whole.draw, shrink=whole.shrink, proofs=whole.proofs)
        self.examination.batches = Models.BATCHES
        self.hunt = self.examination.hunt()
        self.findings = self.hunt.findings
        self._is_pursued = False

    def pursue(self, share: float) -> None:
        """The ordinary search has one budget, so only a setting with a large share gets it."""
        self._is_pursued = share >= Outcomes.SHARE_FOR_THE_ORDINARY_SEARCH

    def confirm(self, instances: int, beside_a_proof: bool = False) -> None:
        self.examination.options = replace(self.examination.options, instances=instances)
        self.examination.test(self.hunt, thoroughly=self._is_pursued and not beside_a_proof)


def trial_of(whole: Examination, setting: Setting, point: Mapping[str, Any] | None = None) -> Trial:
    return (OnOutcomes if needs_outcomes(setting.goal) else OnMatrices)(whole, setting, point)


def replayed(whole: Examination) -> Iterator[Trial]:
    """Those at stored counterexamples that still refute the claim."""
    for stored in whole.options.replay:
        with suppress(KeyError, TypeError, ValueError, Unsupported):  # It no longer fits the claim.
            if (trial := trial_of(whole, *restored(whole.goal, stored))).findings.is_closed:
                yield trial


def fails_at(goal: Goal, stored: Mapping[str, Any], digits: int) -> bool:
    """Whether a counterexample to a like goal is plainly one to this goal too."""
    with suppress(KeyError, TypeError, ValueError):  # It does not fit.
        setting, point = restored(goal, stored)
        (decision,) = decide(setting.goal, [instance_of(setting, point)], digits)
        return decision.ruling in (Ruling.FAILS, Ruling.MALFORMED)
    return False


def settings(whole: Examination) -> Iterator[Setting | Unsupported]:
    """The plainest first. One that cannot serve gives its reason."""
    claim = whole.goal
    for found in rounds(claim) if needs_models(claim) else [None]:
        if isinstance(found, Unsupported):
            yield found
            continue
        goal, modelled = (found.goal, found.modelled) if isinstance(found, Round) else (claim, None)
        plain = Setting(for_outcomes(goal), modelled)
        yield from _with_normals(whole, plain) if assumes_normals(plain.goal) else [plain]


def _with_normals(whole: Examination, plain: Setting) -> Iterator[Setting | Unsupported]:
    """Dependence is tried at the first sizes only."""
    for place, sizes in enumerate(_counts(whole, plain.goal)):
        seen: list[Goal] = []
        for coupling in list(Coupling)[: 1 if place else None]:
            try:
                integrated = Integrated(plain.goal, coupling, sizes)
                if integrated.goal not in seen:
                    seen.append(integrated.goal)
                    yield Setting(_kept_small(integrated, whole), plain.modelled, integrated)
            except Unsupported as error:
                yield error
                if coupling is Coupling.NONE:
                    return


def _kept_small(integrated: Integrated, whole: Examination) -> Goal:
    """A moment of order 2 k is a sum over k indices, each through all entries of the normal vectors."""
    goal = integrated.goal
    entries = canonical(total([ZERO, *[rows(normal.symbol) for normal in integrated.normals]]))
    small = Goal(goal.statement, (*goal.given, le(entries, Outcomes.GAUSSIAN_ENTRIES)))
    space = SizeSpace(small.symbols, small.hypotheses, whole.rng)
    return small if entries.free and space.near(space.between(1, 1)) is not None else goal


def _counts(whole: Examination, goal: Goal) -> list[dict[str, int]]:
    """Values for the sizes that count random members."""
    names = [symbol.data for symbol in counting_sizes(goal)]
    space = SizeSpace(goal.symbols, goal.hypotheses, whole.rng)
    found = []
    for length in Outcomes.GAUSSIAN_LENGTHS:
        # A free index is mostly worst at its end.
        chosen = {name: length for name in names if name in space.dims or length % 2}
        sizes = space.near(space.between(2, 2), chosen)
        if sizes is not None and (counts := {name: sizes[name] for name in names}) not in found:
            found.append(counts)
    return found
