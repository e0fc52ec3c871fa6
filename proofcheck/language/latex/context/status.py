"""From the verdicts of a link's readings to its status. A false alarm costs more than a miss."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from itertools import islice
from typing import Any, Literal, Protocol

from proofcheck.budgets.links import Links
from proofcheck.core.printing import text
from proofcheck.core.sizes import is_size
from proofcheck.core.terms import Term
from proofcheck.language.claims import Claim
from proofcheck.language.latex.context.differences import difference
from proofcheck.language.latex.context.excuses import (
    Refutation,
    conditions,
    has_a_lone_letter,
    hollowness,
    is_weakened,
    quoted,
    standing_excuse,
    unresolved,
)
from proofcheck.language.latex.context.facts import Fact, Origin, Role
from proofcheck.language.latex.context.generalising import barest, generalised, is_large, with_own_hypotheses
from proofcheck.language.latex.context.generality import positive_scalars
from proofcheck.language.latex.context.mentions import filled
from proofcheck.language.latex.context.offers import comment_for_aside, comment_for_hypotheses
from proofcheck.language.latex.context.paper import Link, Trial, fits, trials_of
from proofcheck.language.latex.context.retouches import retouches
from proofcheck.language.latex.context.setting import Setting
from proofcheck.language.latex.formulas import Kind, Node, Unread, mended, relation
from proofcheck.numbers.meter import within

_WRONG = ("refuted", "malformed")
_NEAREST = 2
Status = Literal["pass", "fail", "open"]


class Examiner(Protocol):
    """It checks each claim once, however often it is asked, and gives its `Result`."""

    def __call__(self, claim: Claim, hints: bool = True, briefly: bool = False) -> Any: ...


@dataclass(frozen=True)
class Outcome:
    status: Status
    claim: Claim
    """The reading that decides."""
    result: Any
    """What the examiner gave for it."""
    used: tuple[Origin, ...] = ()
    """The context of that reading."""
    reason: str = ""
    mend: str = ""
    """In the author's LaTeX."""
    comment: str = ""
    """What would settle it, after `% proofcheck:`."""


def judge_link(link: Link, examine: Examiner, glance: Examiner | None = None) -> Outcome:
    """`glance` may be a quicker examiner. It gets the claims that only tell `fail` from `open`."""
    outcome = _Judge(link, examine, glance or examine).outcome()
    return replace(outcome, status="fail") if link.is_strict and outcome.status == "open" else outcome


class _Judge:
    def __init__(self, link: Link, examine: Examiner, glance: Examiner) -> None:
        self._link, self._examine, self._glance = link, examine, glance

    def outcome(self) -> Outcome:
        link = self._link
        if trial := self._passing(self._ways()):
            return self._outcome("pass", trial)
        unsettled = next((trial for trial in link.trials if self._result(trial).verdict not in _WRONG), None)
        if unsettled is None:
            return self._of_wrong()
        if trial := self._passing(self._other_ways(unsettled)):
            return self._outcome("pass", trial)
        return self._outcome("open", unsettled, reason=hollowness(link, unsettled))

    def _passing(self, trials: Iterable[Trial]) -> Trial | None:
        telling = (x for x in trials if not (x.reading.misfit or hollowness(self._link, x)))
        return next((x for x in telling if self._result(x).passed), None)

    def _ways(self) -> Iterator[Trial]:
        """With less context first, which is quicker to check and gives a stronger verdict.

        There it is read in its likeliest way alone, since the rest of the context may rule the others out.
        """
        link = self._link
        plain = link.plain[0]
        yield from generalised(plain) if is_large(plain) else ()
        yield plain
        yield from generalised(link.trials[0]) if link.trials[0].reading.goal.given else ()
        for setting in link.setting.lighter(link.formula):
            yield from self._read(link.formula, setting)
        yield from with_own_hypotheses(link.trials[0])
        yield from link.trials

    def _other_ways(self, undecided: Trial) -> Iterator[Trial]:
        """Hypotheses from elsewhere may contradict those in force, and a link that is cited may give a proof."""
        link, setting = self._link, self._link.setting
        if stale := [fact for fact in setting.facts if fact in setting.inherited and not fact.declared]:
            yield from self._read(link.formula, setting.dropping(stale))
        if uses := tuple(cited.claims[0] for cited in link.cited):
            yield undecided._replace(claim=replace(undecided.claim, uses=uses))

    def _result(self, trial: Trial) -> Any:
        """The only reading is examined with hints at once, since they are needed if it is refuted."""
        link = self._link
        is_the_only_one = trial.setting is link.setting and [trial] == link.trials
        return self._examined(trial, hints=is_the_only_one and self._wants_hints())

    def _examined(self, trial: Trial, hints: bool) -> Any:
        """A reading that lacks something seldom passes unless it does so soon, and real papers have many such."""
        briefly = not self._link.is_strict and bool(trial.reading.idle or unresolved(trial))
        return self._examine(trial.claim, hints, briefly)

    def _wants_hints(self) -> bool:
        """Those of a misfit are dear, and beside something unresolved only an edit of the formula tells."""
        link, trial = self._link, self._link.trials[0]
        is_hopeless = (trial.reading.misfit or has_a_lone_letter(trial)) and unresolved(trial)
        return not self._standing_excuse() and (link.is_strict or not is_hopeless)

    def _standing_excuse(self) -> str:
        link = self._link
        return "" if link.is_strict or link.respellings else standing_excuse(link, link.trials[0])

    def _holds(self, trials: Iterable[Trial]) -> bool:
        return any(not x.reading.misfit and self._glance(x.claim, hints=False).passed for x in trials)

    def _read(self, formula: Node, setting: Setting) -> list[Trial]:
        """The likeliest reading, if one fits."""
        found = trials_of(formula, setting, self._link.sign.span, most=1)
        return found[:1] if fits(found) and not isinstance(found, Unread) else []

    def _outcome(self, status: Status, trial: Trial, **details: Any) -> Outcome:
        result = details.pop("result", None) or self._result(trial)
        if trial.note:
            details["reason"] = f"{result.reason}, {trial.note}"
        return Outcome(status, trial.claim, result, trial.used, **details)

    def _of_wrong(self) -> Outcome:
        """Every reading is refuted or malformed."""
        link = self._link
        trial, excuse = link.trials[0], self._standing_excuse()
        result = self._examined(trial, hints=self._wants_hints())
        if result.verdict not in _WRONG:  # With hints it has run out of work.
            result = self._result(trial)
        is_bridged, mend = False, ""
        if not excuse:
            result, mend = self._with_a_mend(trial, self._with_positive_scalars(trial, result))
        if not (excuse or link.is_strict or (excuse := standing_excuse(link, trial))):
            is_bridged = self._is_bridged(trial)
            excuse = self._excuse(Refutation(link, trial, result, is_bridged))
        if aside := next((x for x in self._asides(all_of_them=not excuse) if self._helps([x])), None):
            return self._by_aside(aside, trial, result)
        if not result.missing and (respelled := self._respelled()):
            return self._outcome("fail", trial, result=result, reason=respelled[0], mend=respelled[1])
        is_wanted = result.missing and (excuse or link.is_strict)
        comment = comment_for_hypotheses(link, trial, result.missing) if is_wanted else ""
        status: Status = "open" if excuse else "fail"
        reason = excuse or ("" if link.is_strict and not mend else _why_a_slip(trial, mend, is_bridged))
        return self._outcome(status, trial, result=result, reason=reason, mend=mend, comment=comment)

    def _with_positive_scalars(self, trial: Trial, result: Any) -> Any:
        """Authors leave it unsaid that their constants are positive, and the hints try one hypothesis at a time."""
        goal = trial.reading.goal

        def holds_with(hypotheses: Sequence[Term]) -> bool:
            claim = replace(trial.claim, goal=replace(goal, given=(*goal.given, *hypotheses)))
            return bool(hypotheses) and self._glance(claim, hints=False).passed

        signs = () if result.missing or result.verdict != "refuted" else positive_scalars(goal)
        if not holds_with(signs):
            return result
        for sign in within(Links.WORK_ON_SIGNS, signs):
            fewer = tuple(other for other in signs if other is not sign)
            signs = fewer if holds_with(fewer) else signs
        return replace(result, missing=signs, hints=[*result.hints, f"holds if {conditions(trial, signs)}"])

    def _with_a_mend(self, trial: Trial, result: Any) -> tuple[Any, str]:
        """The result, and its mend in the author's LaTeX. If it has none yet, an edit of the formula may give one."""
        statement = trial.reading.goal.statement
        has_a_mend = result.mended is not None and not is_weakened(statement, result.mended)
        other = None if has_a_mend else self._retouched(trial, result.verdict == "malformed")
        if other is None:
            return result, mended(trial.reading, result.mended) if result.mended is not None else ""
        new = other.reading.goal.statement
        result = replace(result, mended=new, hints=[f"holds as {text(new, other.claim.names())}"])
        # Where the edit frees the shapes, the two readings have no symbols in common.
        return result, mended(trial.reading if new.free == statement.free else other.reading, new)

    def _retouched(self, trial: Trial, is_malformed: bool) -> Trial | None:
        """First an edit that holds by its algebra alone. Beside something unresolved, no other is worth the search."""
        formula = self._link.formula
        is_hopeful = is_malformed or (
            formula.text == "=" and not all(map(has_a_lone_letter, (trial, barest(self._link))))
        )
        if formula.kind is not Kind.RELATION or len(formula.parts) != 2 or not is_hopeful:
            return None
        found = self._first_retouch(trial, is_malformed, by_algebra=True)
        if found or unresolved(trial) or not trial.reading.goal.given:
            return found
        return self._first_retouch(trial, is_malformed, by_algebra=False)

    def _first_retouch(self, trial: Trial, is_malformed: bool, by_algebra: bool) -> Trial | None:
        statement, edits = trial.reading.goal.statement, retouches(self._link.formula, is_malformed)
        for edited in within(Links.WORK_ON_RETOUCHES, islice(edits, Links.RETOUCHES)):
            for other in self._read(edited, trial.setting):
                new = other.reading.goal.statement
                is_alike = new is not statement and _letters_of(new) == _letters_of(statement)
                if not is_alike or other.reading.idle:
                    continue
                if self._is_a_mend(self._lightened(edited, other) if by_algebra else other):
                    return other
        return None

    def _lightened(self, formula: Node, trial: Trial) -> Trial:
        plain = next(iter(self._read(formula, trial.setting.without_hypotheses())), trial)
        return next(generalised(plain), plain) if is_large(plain) else plain

    def _is_a_mend(self, trial: Trial) -> bool:
        """Under many hypotheses a true equation can be too dear to test, and still quick to prove."""
        result = self._glance(trial.claim, hints=False)
        return bool((self._examine(trial.claim, hints=False) if result.verdict == "undecided" else result).passed)

    def _excuse(self, refutation: Refutation) -> str:
        if (excuse := refutation.excuse()) or refutation.is_bridged:
            return excuse
        asides = self._asides(all_of_them=True)
        if refutation.result.mended is None and self._unsettled(asides):
            return "it is refuted, no small edit mends it, and it may rest on earlier statements together"
        is_bound = self._link.formula.text != "="
        if is_bound and not any(self._helps([x]) for x in asides) and self._helps(asides):
            return "it holds only by several earlier statements, of which not all pass"
        return ""

    def _by_aside(self, aside: Fact, trial: Trial, result: Any) -> Outcome:
        link = self._link
        written_in = self._read(link.formula, link.setting.assuming(aside)) if self._is_written_in(aside) else []
        if passing := self._passing(written_in):
            return self._outcome("pass", passing)
        where = f"line {aside.origin.span.first_line}"
        what = f"the link of {where}, which does not pass" if aside.link else f"{quoted(aside)}, not assumed here"
        comment = "" if aside.link else comment_for_aside(link, aside)
        return self._outcome("open", trial, result=result, reason=f"it holds only by {what}", comment=comment)

    def _asides(self, all_of_them: bool) -> list[Fact]:
        """What the paper states nearby without assuming it.

        For a link that is open in any case, only what it cites is tried, and the nearest if nothing is unresolved.
        None makes up for a doubt of the reader's own.
        """
        link = self._link
        if not all_of_them and (link.trials[0].reading.caveats or link.trials[0].reading.misfit):
            return []
        asides = [x for x in link.setting.asides if x.link or x.node.outline != link.formula.outline]
        nearest = [] if unresolved(link.trials[0]) else asides[:_NEAREST]
        return [aside for aside in asides if all_of_them or aside in nearest or aside.link in link.cited]

    def _helps(self, asides: Sequence[Fact]) -> bool:
        """Whether the link holds under them, and they add something."""
        link = self._link
        trials = self._read(link.formula, reduce(Setting.assuming, asides, link.setting))
        return self._holds(x for x in trials if x.claim.goal != link.claims[0].goal) and self._unsettled(asides)

    def _is_written_in(self, aside: Fact) -> bool:
        """Whether the text has just said what a letter equals, and the link is no other form of that equation."""
        link = self._link
        if aside.link or aside.role is not Role.ASIDE or aside.definition is None:
            return False
        stands_alone = any(side.outline == aside.definition.left.outline for side in link.formula.parts)
        return aside in link.setting.asides[:_NEAREST] and not stands_alone

    def _unsettled(self, asides: Iterable[Fact]) -> bool:
        """Whether one of them is no link that holds."""
        return not all(x.link and self._holds([*x.link.plain[:1], *x.link.trials[:1]]) for x in asides)

    def _is_bridged(self, trial: Trial) -> bool:
        """Whether the chain holds without one of the two sides, which has no letter of its own. That side is wrong."""
        own = trial.reading.goal.statement.free
        for bridge in self._link.bridges:
            for other in self._read(bridge, self._link.setting):
                names = {symbol.data for symbol in other.reading.goal.statement.free}
                if all(is_size(symbol) or symbol.data in names for symbol in own) and self._holds([other]):
                    return True
        return False

    def _respelled(self) -> tuple[str, str] | None:
        """The reason and the mend, if with a letter in another font it holds, or restates the equation before it."""
        for formula, letter, setting in self._link.respellings:
            for trial in self._read(formula, setting):
                mend = mended(trial.reading, trial.reading.goal.statement)
                if self._holds([trial]):
                    return f"{letter} is defined and not used, and with it the link holds", mend
                if restated := self._restated(formula, setting):
                    return f"{letter} is defined and not used, and with it the link {restated}", mend
        return None

    def _restated(self, formula: Node, setting: Setting) -> str:
        """Words that say so, if its sides differ by as much as those of the equation before it."""
        for aside in [x for x in self._link.setting.asides[:1] if x.node.text == formula.text == "="]:
            gaps = [filled("(a) - (b)", a=equation.parts[0], b=equation.parts[1]) for equation in (formula, aside.node)]
            for trial in self._read(relation(gaps[0], "=", gaps[1]), setting):
                result = self._glance(trial.claim)
                if result.passed or result.missing:
                    condition = f" if {conditions(trial, result.missing)}" if result.missing else ""
                    return f"restates line {aside.origin.span.first_line}{condition}"
        return ""


def _letters_of(statement: Term) -> set[str]:
    return {symbol.data for symbol in statement.free if not is_size(symbol)}


def _why_a_slip(trial: Trial, mend: str, is_bridged: bool) -> str:
    if mend:
        return difference(mended(trial.reading, trial.reading.goal.statement), mend) or "a small edit mends it"
    if is_bridged:
        return "it is refuted, and its chain holds without one of its two sides"
    return "it is refuted, and nothing in it is unresolved"
