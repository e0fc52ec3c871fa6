"""What all searches for mends share: which mends are worth showing, in which order, and in which words."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cached_property

from proofcheck.budgets.hints import Hints
from proofcheck.core.printing import text
from proofcheck.core.signature import Unsupported
from proofcheck.core.terms import Term
from proofcheck.display.latex import latex
from proofcheck.judge.examination import Examination
from proofcheck.judge.step_mends import Effect, Harm, Step
from proofcheck.language.notation import Notation
from proofcheck.search.mends import worth
from proofcheck.search.mends.edits import LESS, bounds_a_run, tidied
from proofcheck.search.mends.places import ORDERS, Edit, is_dim, is_matrix_symbol, replaced
from proofcheck.search.mends.slips import LETTER, Slips, changes_the_subject
from proofcheck.search.mends.worth import Loss, Mend
from proofcheck.semantics.goal import Goal

_APART = "\0"


class RankedMender(ABC):
    def __init__(self, failed: Examination, names: Mapping[Term, str], step: Step | None) -> None:
        self.failed, self.goal, self.names, self.step = failed, failed.goal, names, step
        self.options = replace(failed.options, engines=("test",), instances=Hints.INSTANCES, replay=(), effort=1)
        self.effort = failed.options.effort
        self.mended: Term | None = None
        self.missing: tuple[Term, ...] = ()
        self.typeset: list[list[str]] = []
        self.opposite: Term | None = None
        """The bound turned around, if that holds. It tells what is wrong, and is no hint."""
        self._tried = {self.goal}
        self._broken_steps: dict[Goal, str] = {}

    @abstractmethod
    def mends(self) -> Iterable[Mend | None]: ...

    @abstractmethod
    def holds(self, goal: Goal) -> bool:
        """Whether a variant of the claim passes as a claim of its own, and not vacuously."""

    @cached_property
    def slips(self) -> Slips:
        return Slips(self.goal, self.names)

    def hints(self) -> list[str]:
        mends = sorted(filter(None, self.mends()), key=lambda mend: mend.loss)
        if any(mend.assumed and mend.loss is Loss.GENERALITY for mend in mends):
            mends = [mend for mend in mends if not self._spoils_the_bound(mend)]
        edits = [mend.goal.statement for mend in mends if not mend.assumed and mend.goal.given == self.goal.given]
        self.mended = next(iter(edits), self.opposite)
        self.missing = next((mend.assumed for mend in mends if mend.assumed and not mend.dropped), ())
        self.typeset = list(map(self._typeset, mends))
        return [self._worded(mend, text) for mend in mends]

    def _spoils_the_bound(self, mend: Mend) -> bool:
        """As `1 + eta * mu` for `1 - eta * mu` does, where a shorter step would have kept the rate."""
        if self.goal.statement.op in ORDERS and mend.loss is Loss.THE_FORM:
            return True
        flipped = worth.without_the_flipped_term(self.goal.statement, mend.goal.statement)
        return flipped is not None and mend.loss is not Loss.NOTHING

    @cached_property
    def _explained_names(self) -> dict[Term, str]:
        return Notation(self.goal, {name: term for term, name in self.names.items()}).names

    def _typeset(self, mend: Mend) -> list[str]:
        """Words and LaTeX in turn, with only those names that the typeset claim explains or the mend defines."""
        shown = {*self._explained_names, *(mend.redefined or ())}

        def set_apart(term: Term, names: Mapping[Term, str]) -> str:
            formula = latex(term, {part: name for part, name in names.items() if part in shown})
            return f"{_APART}{formula.replace(_APART, '')}{_APART}"

        return self._worded(mend, set_apart).split(_APART)

    def _worded(self, mend: Mend, write: Callable[[Term, Mapping[Term, str]], str]) -> str:
        if mend.redefined:
            part, new = mend.redefined
            others = {term: name for term, name in self.names.items() if term not in (part, new)}
            words = f"holds with {write(part, self.names)} = {write(new, others)}"
        elif mend.assumed:
            words = f"holds if {', '.join(write(new, self.names) for new in mend.assumed)}"
            if mend.dropped:
                others = {term: name for term, name in self.names.items() if term not in mend.assumed}
                words += f", in place of {write(mend.dropped, others)}"
        else:
            words = f"holds as {write(mend.goal.statement, self.names)}"
        if self.step is None:
            return words
        broken = self._broken_steps.get(mend.goal)
        return f"at the cost of {broken}, {self.step.name} {words}" if broken else f"{self.step.name} {words}"

    # Candidates.

    def edited(self, statement: Term, loss: Loss = Loss.NOTHING) -> Mend:
        is_weaker = worth.is_weakened(self.goal.statement, statement)
        return Mend(Goal(statement, self.goal.given), Loss.THE_FORM if is_weaker else loss)

    def by_edits(self, edits: Iterable[Edit]) -> Iterator[Mend]:
        """Only a wrong letter on the right may take a symbol out of the statement."""
        old = self.goal.statement
        for edit in edits:
            new = tidied(edit.result)
            if new.free >= old.free:
                is_another_claim = changes_the_subject(edit) or self._loses_a_part_of_the_bound(edit)
                yield self.edited(new, Loss.THE_FORM if is_another_claim else Loss.NOTHING)
            elif edit.kind.startswith((LETTER, "no factor")) and not edit.place.is_on_the_left:
                is_assumed = all(any(lost in given.free for given in self.goal.given) for lost in old.free - new.free)
                if edit.kind.startswith(LETTER) or old.op == "eq":
                    yield self.edited(new, Loss.NOTHING if is_assumed else Loss.THE_FORM)

    def _loses_a_part_of_the_bound(self, edit: Edit) -> bool:
        """A term, or the divisor that made it a rate."""
        term = edit.place.term
        is_a_rate = bounds_a_run(self.goal) and term.op == "div" and any(map(is_dim, term.args[1].free))
        return self.goal.statement.op in ORDERS and (edit.kind == LESS or (is_a_rate and edit.new is term.args[0]))

    def by_statements(self, statements: Iterable[Term]) -> Iterator[Mend]:
        return (self.edited(new) for new in map(tidied, statements) if new.free >= self.goal.statement.free)

    def assuming(self, new: Iterable[Term]) -> Mend:
        """A bound that opposes one of the claim's own takes its place."""
        assumed, given = tuple(new), self.goal.given
        for old in given:
            if any(worth.opposes(each, old) for each in assumed):
                return self.instead_of(old, *assumed)
        return Mend(Goal(self.goal.statement, (*given, *assumed)), worth.loss_of_assuming(assumed), assumed)

    def instead_of(self, old: Term, *new: Term) -> Mend:
        kept = tuple(hypothesis for hypothesis in self.goal.given if hypothesis is not old)
        return Mend(Goal(self.goal.statement, (*kept, *new)), Loss.A_HYPOTHESIS, new, old)

    def in_hypotheses(self) -> Iterator[Mend]:
        for old, new in self.slips.in_hypotheses():
            if not worth.is_idle(old, new) and new not in (*self.goal.given, self.goal.statement):
                yield self.instead_of(old, new)

    def in_definitions(self) -> Iterator[Mend]:
        for part, edit in self.slips.in_definitions():
            new = tidied(edit.result)
            statement, *given = (replaced(term, part, new) for term in (self.goal.statement, *self.goal.given))
            if new.free == part.free and not worth.is_idle(part, new):
                yield Mend(Goal(statement, tuple(given)), Loss.NOTHING, redefined=(part, new))

    # Choosing among them.

    def first(self, mends: Iterable[Mend], holds: Callable[[Goal], bool] | None = None) -> Mend | None:
        """The first that holds. In a derivation, the first of those that do least harm to the other steps."""
        holds = holds or self.holds
        best: tuple[Effect, Mend] | None = None
        for mend in mends:
            try:
                if not self._is_new(mend) or not self._is_a_mend(mend, holds):
                    continue
            except Unsupported:
                continue
            effect = self.step.effect(mend, self._step_holds) if self.step else Effect()
            if best is None or effect.harm < best[0].harm:
                best = effect, mend
            if effect.harm is Harm.NONE:
                break
        if best is None:
            return None
        effect, mend = best
        if effect.harm >= Harm.BREAKS_A_STEP:
            mend = mend._replace(loss=max(mend.loss, Loss.A_STEP))
            self._broken_steps[mend.goal] = effect.broken
        return mend

    def _is_new(self, mend: Mend) -> bool:
        is_new = mend.goal not in self._tried
        self._tried.add(mend.goal)
        return is_new and set(self.goal.symbols).issuperset(mend.goal.symbols)

    def _is_a_mend(self, mend: Mend, holds: Callable[[Goal], bool]) -> bool:
        old, new = self.goal.statement, mend.goal.statement
        if worth.is_idle(old, new) or new in mend.goal.given or not holds(mend.goal):
            return False
        if worth.is_turned_around(old, new):
            self.opposite = new
            return False
        if mend.dropped and self._restates_the_claim(mend):
            return False
        # A bound that holds without a term gains nothing from its sign.
        without = worth.without_the_flipped_term(old, new)
        return without is None or self._is_refuted(Goal(without, mend.goal.given))

    def _restates_the_claim(self, mend: Mend) -> bool:
        new = mend.assumed[-1]
        if new.op != self.goal.statement.op or new.op not in ("eq", *ORDERS) or new.free != self.goal.statement.free:
            return False
        if new.op == "eq" and is_matrix_symbol(new.args[0]) and new.args[0] is not self.goal.statement.args[0]:
            return False  # That a closed form solves an equation is a result.
        return not self._is_refuted(Goal(new, (*mend.goal.given[:-1], self.goal.statement)))

    def _verdict(self, goal: Goal) -> str:
        options = replace(self.options, replay=())
        return Examination(goal, options, self.failed.key, self.failed.draw, shrink=False).result().verdict

    def _is_refuted(self, goal: Goal) -> bool:
        return self._verdict(goal) == "refuted"

    def _step_holds(self, goal: Goal) -> bool:
        return self._verdict(goal) == "tested"
