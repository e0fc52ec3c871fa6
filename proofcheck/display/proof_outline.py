"""Which steps of a proof get a line. One that gets none passes on its sources and the names of its lemmas."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple, TypeVar

from proofcheck.budgets.shown_proofs import ShownProof
from proofcheck.core.kernel.formulas import FALSE, extent, is_negation
from proofcheck.core.signature import is_scalar
from proofcheck.core.sizes import is_size
from proofcheck.core.terms import ZERO, Term
from proofcheck.display.proof_letters import Letters
from proofcheck.display.proof_steps import Kind, Reason, Step, steps_under

T = TypeVar("T")
_OPENINGS = (Kind.LET, Kind.SUPPOSED)
_WORK = (Kind.THEOREM, Kind.CLAIM, Kind.COMPUTED, Kind.COMBINED)
_ARITHMETIC = ("var", "number", "add", "neg", "mul", "div", "power")
_LOGIC = ("not_le", "not_lt")
METHODS = {
    Kind.REFUTED: Reason("a proof by contradiction"),
    Kind.CASES: Reason("a proof by cases"),
    Kind.INDUCTION: Reason("induction"),
}
"""These are named even if their blocks are not shown."""


@dataclass(eq=False)
class Line:
    step: Step
    formula: Term
    reasons: list[Reason] = field(default_factory=list)
    sources: list[Line] = field(default_factory=list)
    blocks: list[tuple[list[Line], Line]] = field(default_factory=list)
    """The openings and the result of each block that it closes."""


class Support(NamedTuple):
    """What a step hands to those that use it: its own line, or else what it rests on."""

    lines: list[Line]
    reasons: list[Reason]
    unshown: frozenset[Step] = frozenset()
    """The work that no line stands for yet."""


class Outline:
    def __init__(self, last: Step, letters: Letters, wanted: Term) -> None:
        """The last step is the claim as it was written, and `wanted` is the kernel's formula for it."""
        self._letters, self._wanted = letters, wanted
        self.steps = steps_under(last)
        self._inside: dict[Step, set[Step]] = {}
        """The work that rests on each opening."""
        self._work: dict[Step, int] = {}
        """For each step, a bit for each piece of work under it."""
        self._bits = {step: 1 << k for k, step in enumerate(self.steps) if self._is_work(step)}
        divisions = [step for step in self.steps if step.theorem == "positive_factor"]
        self._undivided = {each for step in divisions for each in _premises(step)[-1:]}
        """The multiples of a relation that are only there to be divided."""
        for step in self.steps:
            self._work[step] = self._bits.get(step, 0)
            for each in step.below:
                self._work[step] |= self._work[each]
            for opening in step.open if step in self._bits else ():
                self._inside.setdefault(opening, set()).add(step)

    def at(self, grain: int) -> Line:
        """The last line, if each is to stand for about that much work."""
        self._grain, self._supports, self._lines = grain, dict[Step, Support](), dict[str, list[Line]]()
        self._opened: set[Step] = set()
        self._hidden: set[Step] = set()
        self._ends = {self.steps[-1]}
        self._choose_blocks()
        for step in self.steps:
            self._supports[step] = self._support(step)
        return self._supports[self.steps[-1]].lines[0]

    def _choose_blocks(self) -> None:
        needed = {self.steps[-1]}
        for step in reversed(self.steps):
            if step not in needed:
                self._hidden.add(step)
            elif not self._is_aside(step):
                needed.update(step.below)
                if step.blocks and step.open <= self._opened and self._is_worth_opening(step):
                    self._opened.update(opening for block in step.blocks for opening in block.openings)
                    self._ends.update([step, *step.below[len(step.sources) :]])
                    self._ends.update(each for each in step.sources if each.kind is Kind.START)

    def _is_worth_opening(self, step: Step) -> bool:
        openings = [opening for block in step.blocks for opening in block.openings]
        work = set[Step]().union(*[self._inside.get(opening, ()) for opening in openings])
        is_main = step.formula is self._wanted or step.kind is Kind.INDUCTION
        least = 1 if is_main or step.kind is Kind.CASES else 2
        if len(work) < least * self._grain + (self._grain - 1) * (not is_main):
            return False
        ends = [step, *openings, *[block.result for block in step.blocks]]
        return all(self._fits(end.formula, ShownProof.LONGEST_END) for end in ends)

    def _is_work(self, step: Step) -> bool:
        if step.kind is Kind.COMBINED:
            return len(step.sources) > 1 or step.formula is FALSE
        return step.kind in _WORK and not self._is_routine(step)

    def _is_routine(self, step: Step) -> bool:
        """Whether nobody would name the theorem."""
        name = step.theorem
        return name in _LOGIC or (name == "inverse" and step.formula.op == "eq" and is_scalar(step.formula.args[0]))

    def _is_aside(self, step: Step) -> bool:
        """Whether it only gives the sign of a letter, or compares sizes, in a few steps."""
        if step in self._ends or step.formula is self._wanted or step.kind in (Kind.GIVEN, Kind.CLAIM, *_OPENINGS):
            return False
        if (
            self._work[step].bit_count() > ShownProof.LARGEST_ASIDE
            or extent(step.formula) > ShownProof.PLAINEST_FORMULA
        ):
            return False
        return _is_plain(self._letters.tidy(step.formula))

    def _fits(self, formula: Term, longest: int) -> bool:
        if extent(formula) > ShownProof.LARGEST_FORMULA:
            return False
        return len(self._letters.text(self._letters.tidy(formula))) <= longest

    def _support(self, step: Step) -> Support:
        if step.kind in _OPENINGS and step not in self._opened:
            return Support([], [])
        is_open = bool(step.blocks) and step.blocks[0].openings[0] in self._opened
        parts = [self._supports[each] for each in (step.sources if is_open else step.below)]
        is_quiet = step in self._hidden or self._is_aside(step)
        own = step.reason or METHODS.get(step.kind)
        if step.kind is Kind.REFUTED and not is_open and _says_there_is(step.formula):
            own = None
        is_named = own and (step.kind in (Kind.GIVEN, Kind.CLAIM) or not (is_quiet or self._is_routine(step)))
        found = Support(
            _distinct(line for part in parts for line in part.lines),
            _distinct([*([own] if own and is_named else []), *[each for part in parts for each in part.reasons]]),
            frozenset([step] if step in self._bits and not is_quiet else []).union(*[part.unshown for part in parts]),
        )
        is_needed = step in self._ends or step.kind in (Kind.GIVEN, *_OPENINGS)
        if not is_needed and (is_quiet or not step.open <= self._opened or not self._deserves_a_line(step, found)):
            # That some small step went by contradiction tells nothing.
            return found._replace(reasons=[each for each in found.reasons if each is not METHODS[Kind.REFUTED]])
        is_written = step is self.steps[-1] or step.kind is Kind.LET
        line = Line(step, step.formula if is_written else self._letters.tidy(step.formula), found.reasons, found.lines)
        if not is_needed and self._says_nothing(line.formula):
            return Support(found.lines, [each for each in found.reasons if each is not own or step.kind is Kind.CLAIM])
        for block in step.blocks if is_open else ():
            *openings, result = [self._supports[each].lines[0] for each in (*block.openings, block.result)]
            line.blocks.append((openings, result))
        return Support([self._first_to_say(line)], [])

    def _deserves_a_line(self, step: Step, found: Support) -> bool:
        if step.formula is FALSE or step.kind is Kind.START or step in self._undivided or self._is_routine(step):
            return False
        if step.kind is Kind.CLAIM or step.formula is self._wanted:
            is_due = self._grain < ShownProof.GRAINS[-1]
        elif step.kind is Kind.RESTATED:
            is_due = self._grain == 1 and self._spells_out(step, found)
        elif step.kind is Kind.COMBINED:
            # A mere restatement of one line gets none.
            is_due = len(found.unshown) >= self._grain and bool(found.reasons or len(found.lines) > 1)
        else:
            is_due = step.kind is not Kind.BOTH and len(found.unshown) >= self._grain
        return is_due and self._fits(step.formula, ShownProof.LONGEST_LINE)

    def _spells_out(self, step: Step, found: Support) -> bool:
        """Whether it is the relation that a hypothesis such as `critical` comes down to."""
        if step.formula.op != "eq" or len(found.lines) != 1 or found.lines[0].step.kind is not Kind.GIVEN:
            return False
        return found.lines[0].formula.op in ("critical", "full_rank")

    def _says_nothing(self, formula: Term) -> bool:
        return formula.op in ("eq", "le") and len(set(map(self._letters.text, formula.args))) == 1

    def _first_to_say(self, line: Line) -> Line:
        """An earlier line with the same formula, if it may be cited here."""
        same = self._lines.setdefault(self._letters.text(line.formula), [])
        earlier = next((each for each in same if each.step.open <= line.step.open), None)
        if earlier is None or line.step is self.steps[-1] or line.step.kind in _OPENINGS:
            same.append(line)
            return line
        return earlier


def _says_there_is(formula: Term) -> bool:
    """The kernel proves that by refuting its opposite, where a reader sees an example."""
    return is_negation(formula) and formula.args[0].op == "for_all"


def _premises(step: Step) -> list[Step]:
    found = [each for source in step.sources for each in (source.sources if source.kind is Kind.BOTH else [source])]
    return [each for each in found if each.kind is Kind.COMBINED]


def _is_plain(formula: Term) -> bool:
    if formula.op in ("eq", "ne", "le", "lt", "ge", "gt") and formula is not FALSE:
        is_arithmetic = all(part.op in _ARITHMETIC for part in _parts_but_sizes(*formula.args))
        letters = [symbol for symbol in formula.free if symbol.op == "var"]
        return is_arithmetic and len(letters) < 2 and all(map(is_scalar, letters))
    return formula.op == "differentiable" or (formula.op == "strongly_convex" and formula.args[1] is ZERO)


def _parts_but_sizes(*terms: Term) -> list[Term]:
    return [part for term in terms if not is_size(term) for part in (term, *_parts_but_sizes(*term.args))]


def _distinct(items: Iterable[T]) -> list[T]:
    return list(dict.fromkeys(items))
