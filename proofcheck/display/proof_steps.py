"""A proof as steps of natural deduction, each of which knows the suppositions that it rests on."""

from __future__ import annotations

from collections.abc import Iterable
from enum import Enum, auto
from itertools import count
from typing import NamedTuple

from proofcheck.core.kernel.formulas import FALSE
from proofcheck.core.terms import Term


class Kind(Enum):
    GIVEN = auto()
    """A hypothesis, a side condition or a definition."""
    LET = auto()
    """Its formula is the symbol that it brings in."""
    SUPPOSED = auto()
    THEOREM = auto()
    """An axiom or a shipped lemma, taken apart and applied."""
    CLAIM = auto()
    """The same for another claim."""
    COMPUTED = auto()
    COMBINED = auto()
    RESTATED = auto()
    """An instance or a part of its source, or what follows from the sizes."""
    START = auto()
    """The first case of an induction."""
    BOTH = auto()
    CLASH = auto()
    """A contradiction between its two sources."""
    # Those below close blocks.
    IMPLIED = auto()
    GENERAL = auto()
    REFUTED = auto()
    CASES = auto()
    WITNESS = auto()
    INDUCTION = auto()


class Reason(NamedTuple):
    words: str
    theorem: str = ""
    """The name of an axiom or a shipped lemma."""
    lemma: int | None = None
    """The place of another claim among those that the prover was offered."""
    is_premise: bool = False


class Block(NamedTuple):
    """From what is let or supposed to what follows from it."""

    openings: tuple[Step, ...]
    result: Step


_serials = count()


class Step:
    def __init__(
        self,
        kind: Kind,
        formula: Term,
        sources: Iterable[Step] = (),
        *,
        reason: Reason | None = None,
        blocks: tuple[Block, ...] = (),
        under: frozenset[Step] = frozenset(),
    ) -> None:
        """`under` holds the openings that it needs without citing them."""
        self.kind, self.formula, self.reason, self.blocks = kind, formula, reason, blocks
        self.sources = tuple(sources)
        self.serial = next(_serials)
        """A step is made after all that it rests on, and an opening after those around it."""
        self.open: frozenset[Step] = under.union(
            [self] if kind in (Kind.LET, Kind.SUPPOSED) else [],
            *[source.open for source in self.sources],
            *[step.open.difference(block.openings) for block in blocks for step in (*block.openings, block.result)],
        )
        """The openings that it rests on."""

    @property
    def theorem(self) -> str:
        """The name of the axiom or shipped lemma that it applies, if any."""
        return self.reason.theorem if self.reason else ""

    @property
    def below(self) -> list[Step]:
        return [*self.sources, *[step for block in self.blocks for step in (*block.openings, block.result)]]


def steps_under(last: Step) -> list[Step]:
    """The step and all that it rests on, each after its own sources."""
    found, pending = {last}, [last]
    while pending:
        new = set(pending.pop().below) - found
        found |= new
        pending += new
    return sorted(found, key=lambda step: step.serial)


def by_contradiction(formula: Term, block: Block) -> Step:
    """The formula, from a block that refutes its opposite. One that only proves the formula is shown as that proof."""
    (opposite,) = block.openings
    return _directly(formula, block.result, opposite) or Step(Kind.REFUTED, formula, blocks=(block,))


def _directly(formula: Term, absurdity: Step, opposite: Step) -> Step | None:
    if opposite not in absurdity.open:
        return absurdity
    if absurdity.kind is Kind.CLASH and opposite in absurdity.sources:
        return next((source for source in absurdity.sources if opposite not in source.open), None)
    if absurdity.kind not in (Kind.CASES, Kind.WITNESS) or any(opposite in each.open for each in absurdity.sources):
        return None
    blocks = []
    for openings, result in absurdity.blocks:
        direct = _directly(formula, result, opposite) if result.formula is FALSE else None
        if direct is None:
            return None
        blocks.append(Block(openings, direct))
    return Step(absurdity.kind, formula, absurdity.sources, blocks=tuple(blocks))


def by_cases(formula: Term, *cases: Block) -> Step:
    """A case that does not use what it supposes is the whole proof."""
    idle = (case.result for case in cases if case.result.open.isdisjoint(case.openings))
    return next(idle, None) or Step(Kind.CASES, formula, blocks=cases)


def for_any(formula: Term, let: Step, result: Step) -> Step:
    """What is supposed of the symbol opens the same block."""
    if let in result.open and result.kind in (Kind.IMPLIED, Kind.GENERAL, Kind.REFUTED):
        (inner,) = result.blocks
        kind = Kind.REFUTED if result.kind is Kind.REFUTED else Kind.GENERAL
        return Step(kind, formula, blocks=(Block((let, *inner.openings), inner.result),))
    return Step(Kind.GENERAL, formula, blocks=(Block((let,), result),))
