"""The comment that would settle an open link. It is offered only if reading it back gives what the link lacks."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from proofcheck.core.printing import text
from proofcheck.core.terms import Term
from proofcheck.language.latex.context.comments import facts_of
from proofcheck.language.latex.context.facts import Fact
from proofcheck.language.latex.context.paper import Link, Trial, trials_of
from proofcheck.language.latex.formulas import Kind, Unread, typeset
from proofcheck.language.latex.limits import Broken
from proofcheck.language.latex.model import Comment
from proofcheck.language.latex.reading import tokens_of


def comment_for_hypotheses(link: Link, trial: Trial, missing: Sequence[Term]) -> str:
    """They are in the symbols of that reading. The text is empty if no comment gives them."""
    return _first_that_gives(link, trial, missing, _spellings(trial, missing))


def comment_for_aside(link: Link, aside: Fact) -> str:
    found = trials_of(link.formula, link.setting.assuming(aside), link.sign.span, most=1)
    if isinstance(found, Unread):
        return ""
    trial, statement = found[0], aside.node
    missing = [term for written, term in trial.reading.hypotheses.items() if written is statement]
    spellings = list(_spellings(trial, missing)) if missing else []
    if statement.kind is Kind.RELATION and all(side.tokens for side in statement.parts):
        spellings.insert(0, f"given ${statement.parts[0].latex} {statement.text} {statement.parts[1].latex}$")
    return _first_that_gives(link, trial, missing or trial.reading.goal.given, iter(spellings))


def _spellings(trial: Trial, hypotheses: Sequence[Term]) -> Iterator[str]:
    yield f"given {', '.join(text(hypothesis, trial.claim.names()) for hypothesis in hypotheses)}"
    latex = r", \quad ".join(typeset(trial.reading, hypothesis) for hypothesis in hypotheses)
    yield "given $" + latex.replace(r"\gt ", "> ").replace(r"\lt ", "< ") + "$"


def _first_that_gives(link: Link, trial: Trial, hypotheses: Sequence[Term], comments: Iterator[str]) -> str:
    """Terms are compared as text, since another reading has other unknown sizes."""
    statement, wanted = text(trial.reading.goal.statement), set(map(text, hypotheses))
    for comment in comments:
        for own in _readings_under(link, comment):
            goal = own.reading.goal
            if text(goal.statement) == statement and wanted <= set(map(text, goal.given)):
                return comment
            if _defines_instead(own, trial, hypotheses):
                return comment
    return ""


def _defines_instead(own: Trial, trial: Trial, hypotheses: Sequence[Term]) -> bool:
    """Whether each is an equation for a letter, which the comment has put in that letter's place."""
    letters = {x.args[0].data if x.op == "eq" and x.args[0].op == "var" else None for x in hypotheses}
    left = {symbol.data for symbol in own.reading.goal.statement.free}
    is_defined = len(own.reading.definitions) > len(trial.reading.definitions)
    return is_defined and None not in letters and letters.isdisjoint(left) and not own.reading.misfit


def _readings_under(link: Link, comment: str) -> list[Trial]:
    setting = link.setting
    try:
        facts = facts_of(Comment(comment, tokens_of(comment.replace("$", "")), link.sign.span), setting.letters)
    except Broken:
        return []
    if isinstance(facts, Unread) or not all(fact.subjects & setting.letters for fact in facts):
        return []
    found = trials_of(link.formula, replace(setting, facts=(*setting.facts, *facts)), link.sign.span)
    return [] if isinstance(found, Unread) else found
