"""From the verdicts of a link's readings to its status. A false alarm costs more than a miss."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, Protocol

from proofcheck.core.printing import text
from proofcheck.core.sizes import is_size
from proofcheck.core.terms import SYMBOLS, Term, free_symbols
from proofcheck.language.claims import Claim
from proofcheck.language.latex.context.facts import Fact, Origin
from proofcheck.language.latex.context.mentions import has_derivative, keys_in, prefixes_in
from proofcheck.language.latex.context.paper import Link, Trial, fits, trials_of
from proofcheck.language.latex.context.setting import Setting
from proofcheck.language.latex.formulas import Kind, Node, Sort, Unread, mended
from proofcheck.language.latex.formulas.names import without_bold
from proofcheck.semantics.goal import about_sizes

_WRONG = ("refuted", "malformed")
_WORDS_FOR_A_PROPERTY = re.compile(r"symmetr|commut|orthogonal|orthonormal|definite|diagonal|scalar")
_LONGEST_QUOTATION = 100
_MOST_LETTERS = 100_000
"""With its definitions written out, a statement can be exponentially long."""


class Examiner(Protocol):
    """It checks each claim once, however often it is asked, and gives its `Result`."""

    def __call__(self, claim: Claim, hints: bool = True) -> Any: ...


@dataclass(frozen=True)
class Outcome:
    status: Literal["pass", "fail", "open"]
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


def judge_link(link: Link, examine: Examiner) -> Outcome:
    outcome = _Judge(link, examine).outcome()
    return replace(outcome, status="fail") if link.is_strict and outcome.status == "open" else outcome


class _Judge:
    def __init__(self, link: Link, examine: Examiner) -> None:
        self._link, self._examine = link, examine

    def outcome(self) -> Outcome:
        link = self._link
        is_equation = link.formula.text == "="
        if trial := self._passing(link.plain if is_equation else []) or self._passing(link.trials):
            return self._outcome("pass", trial)
        unsettled = [trial for trial in link.trials if self._result(trial).verdict not in _WRONG]
        if not unsettled:
            return self._of_wrong()
        if trial := self._passing(self._other_ways()):
            return self._outcome("pass", trial)
        return self._outcome("open", unsettled[0])

    def _result(self, trial: Trial) -> Any:
        """The only reading is examined with hints at once, since they are needed if it is refuted."""
        is_the_only_one = trial.setting is self._link.setting and [trial] == self._link.trials
        return self._examine(trial.claim, hints=is_the_only_one)

    def _passing(self, trials: Iterable[Trial]) -> Trial | None:
        """Without its hypotheses, a link is read in its likeliest way alone: they may rule the others out."""
        if trials is self._link.plain and self._link.plain is not self._link.trials:
            trials = self._link.plain[:1]
        return next((x for x in trials if not x.reading.misfit and self._result(x).passed), None)

    def _read(self, formula: Node, setting: Setting) -> list[Trial]:
        found = trials_of(formula, setting, self._link.sign.span)
        return found if fits(found) and not isinstance(found, Unread) else []

    def _other_ways(self) -> Iterable[Trial]:
        """Less context may be easier to check, and an earlier link that is cited may give a proof."""
        link = self._link
        yield from link.plain[:1]
        stale = [fact for fact in link.setting.facts if fact in link.setting.inherited and not fact.declared]
        if stale:
            yield from self._read(link.formula, link.setting.dropping(stale))[:1]
        if link.cited:
            trial = link.trials[0]
            yield trial._replace(claim=replace(trial.claim, uses=tuple(x.trials[0].claim for x in link.cited)))

    def _outcome(self, status: Literal["pass", "fail", "open"], trial: Trial, **details: Any) -> Outcome:
        result = details.pop("result", None) or self._result(trial)
        return Outcome(status, trial.claim, result, trial.used, **details)

    def _of_wrong(self) -> Outcome:
        """Every reading is refuted or malformed."""
        link = self._link
        trial = link.trials[0]
        result = self._examine(trial.claim)
        comment = _comment(trial, result.missing) if result.missing else ""
        if aside := self._aside_that_helps():
            where = f"line {aside.origin.span.first_line}"
            what = f"the link of {where}, which does not pass" if aside.link else f"{_quoted(aside)}, not assumed here"
            comment = "" if aside.link or not aside.node.tokens else f"given {aside.origin.text}"
            return self._outcome("open", trial, result=result, reason=f"it holds only by {what}", comment=comment)
        mend = mended(trial.reading, result.mended) if result.mended is not None else ""
        reason = self._excuse(trial, result)
        if reason:
            return self._outcome("open", trial, result=result, reason=reason, mend=mend, comment=comment)
        return self._outcome("fail", trial, result=result, mend=mend, comment=comment if link.is_strict else "")

    def _aside_that_helps(self) -> Fact | None:
        """Something that the paper states nearby and under which the link holds."""
        link = self._link
        for aside in self._asides():
            if aside.link and self._passing(aside.link.plain[:1] if aside.node.text == "=" else aside.link.trials[:1]):
                continue
            if aside.node.outline == link.formula.outline and not aside.link:
                continue
            for trial in self._read(link.formula, link.setting.assuming(aside))[:1]:
                if trial.claim.goal != link.trials[0].claim.goal and self._passing([trial]):
                    return aside
        return None

    def _asides(self) -> list[Fact]:
        """Inequalities are dear to check. Of those that are links, only the cited ones and the latest are tried."""
        link = self._link
        bounds = [x for x in link.setting.asides if x.link and x.node.text != "=" and x.link not in link.cited]
        latest = [x for x in bounds[:1] if x.node.parts[1] is not link.formula.parts[0]]
        return [aside for aside in link.setting.asides if aside not in bounds or aside in latest]

    def _excuse(self, trial: Trial, result: Any) -> str:
        """Why the refutation may be ours to blame, or an empty text if the link looks like a slip."""
        link, reading = self._link, trial.reading
        if link.is_strict:
            return ""
        statement = reading.goal.statement
        condition = ", ".join(text(hypothesis, trial.claim.names()) for hypothesis in result.missing)
        unresolved = _unresolved(trial)
        declared = {name for fact in trial.setting.facts for name in fact.subjects}
        for prefix in sorted(prefixes_in(link.formula) & {x.data for x in statement.free if not is_size(x)} - declared):
            return f"{reading.spellings.get(prefix, prefix)} is read as a factor, and may be a differential"
        if reading.misfit or result.verdict == "malformed":
            if result.mended is None or _undescribed(trial) or has_derivative(link.formula):
                return f"it holds if {condition}" if condition else f"it is malformed as it is read: {result.reason}"
            return unresolved
        is_bridged = self._is_bridged(trial)
        if result.missing and not (result.mended is not None and self._is_far_fetched(trial, result, is_bridged)):
            return f"it holds if {condition}, which was not found"
        is_claimed_equation = statement.op == "eq" and (link.is_asserted or link.is_step)
        if is_claimed_equation and result.mended is not None and result.mended.op == "eq":
            # No missing hypothesis is likely to look like a wrong sign or number. One may let factors commute.
            old, new = _letters(statement), _letters(result.mended)
            if old == new or (Counter(x for x, _ in old) == Counter(x for x, _ in new) and not trial.setting.doubts):
                return ""
        if not link.is_asserted:
            return "it does not hold in general, and may be a condition or a new definition"
        if result.mended is not None and not _is_weakened(statement, result.mended):
            return "" if is_bridged else unresolved
        return "" if is_bridged else unresolved or self._unintroduced(trial)

    def _is_far_fetched(self, trial: Trial, result: Any, is_bridged: bool) -> bool:
        """Whether the author is unlikely to have assumed these hypotheses in silence."""
        if _WORDS_FOR_A_PROPERTY.search(self._link.nearby_words):
            return False
        symbols = free_symbols(*result.missing)
        if all(map(about_sizes, result.missing)):
            return (
                all(symbol.data in trial.setting.letters for symbol in symbols) or is_bridged or not _unresolved(trial)
            )
        vague = [*_undescribed(trial), *[name for doubt in trial.setting.doubts for name in doubt.subjects]]
        is_described = {symbol.data for symbol in symbols}.isdisjoint(without_bold(name).rstrip("_") for name in vague)
        return is_bridged or (is_described and not trial.reading.left_out and not _has_scalar(symbols))

    def _is_bridged(self, trial: Trial) -> bool:
        """Whether the chain holds without one of the two sides, which has no letter of its own. That side is wrong."""
        own = trial.reading.goal.statement.free
        for bridge in self._link.bridges:
            for other in self._read(bridge, self._link.setting)[:1]:
                names = {symbol.data for symbol in other.reading.goal.statement.free}
                if all(is_size(symbol) or symbol.data in names for symbol in own) and self._passing([other]):
                    return True
        return False

    def _unintroduced(self, trial: Trial) -> str:
        """With no mend, only a link all of whose letters are accounted for is a slip."""
        reading = trial.reading
        statement = reading.goal.statement
        if statement.op == "eq":
            left, right = ({x for x in side.free if not is_size(x)} for side in statement.args)
            if left != right:
                names = ", ".join(sorted(symbol.data for symbol in left ^ right))
                return f"only one side has {names}, so it may rest on a relation that was not found"
        bounded = {name for term in reading.goal.given for name in term.free}
        loose = sorted(x.data for x in statement.free if _has_scalar([x]) and x not in bounded)
        if loose and statement.op != "eq":
            return f"it is refuted, no small edit mends it, and no bound on {', '.join(loose)} was found"
        if undescribed := _undescribed(trial):
            names = ", ".join(reading.spellings.get(name, name) for name in undescribed)
            return f"it is refuted, no small edit mends it, and nothing was found about {names}"
        if any(not (aside.link and self._passing(aside.link.trials[:1])) for aside in self._asides()):
            return "it is refuted, no small edit mends it, and it may rest on earlier statements together"
        return ""


def _has_scalar(symbols: Sequence[Term]) -> bool:
    """Authors leave it unsaid that a step size or a variance is positive."""
    return any(
        symbol.args and all(side.op == "number" and side.data == 1 for side in symbol.args) for symbol in symbols
    )


def _undescribed(trial: Trial) -> list[str]:
    """The letters of which nothing is said: no shape, no hypothesis and no recurrence."""
    described = {name for fact in trial.setting.facts if not fact.declared for name in fact.subjects}
    described.update(*[keys_in(fact.node) for fact in trial.setting.facts if fact.node.kind is Kind.CALL])
    return sorted(name for name in trial.reading.guessed if name not in described)


def _unresolved(trial: Trial) -> str:
    reading = trial.reading
    for hypothesis, unread in reading.left_out.items():
        fact = next((fact for fact in trial.setting.facts if fact.node is hypothesis), None)
        return f"it may rest on {_quoted(fact) if fact else hypothesis.latex}, which was not read: {unread.reason}"
    for doubt in trial.setting.doubts:
        return f"it may rest on {_quoted(doubt)}, which could not be used"
    for name, sort in reading.guessed.items():
        if sort in (Sort.FUNCTION, Sort.SET):
            return f"nothing was found about {reading.spellings.get(name, name)}"
    return ""


def _quoted(fact: Fact) -> str:
    words = fact.origin.text
    short = words if len(words) <= _LONGEST_QUOTATION else f"{words[:_LONGEST_QUOTATION]}..."
    return f'"{short}" ({fact.origin.span})'


def _comment(trial: Trial, hypotheses: Sequence[Term]) -> str:
    return f"given {', '.join(text(hypothesis, trial.claim.names()) for hypothesis in hypotheses)}"


def _is_weakened(statement: Term, mend: Term) -> bool:
    return statement.op == "eq" and mend.op != "eq"


def _letters(term: Term) -> list[tuple[Term, bool]]:
    """Each occurrence of a symbol that is no size, from the left, with whether it is transposed."""
    found: list[tuple[Term, bool]] = []
    pending = [(term, False)]
    while pending and len(found) < _MOST_LETTERS:
        part, is_transposed = pending.pop()
        if part.op not in SYMBOLS:
            pending += [(arg, is_transposed != (part.op == "transpose")) for arg in part.args[::-1] if arg.free]
        elif not is_size(part):
            found.append((part, is_transposed))
    return found
