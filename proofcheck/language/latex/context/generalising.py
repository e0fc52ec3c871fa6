"""A reading with letters in the place of the parts that its two sides share. Most steps hold whatever those are.

What holds of the letters holds of the parts, so this can only give a pass.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from proofcheck.core.meaning.calculus import DERIVATIVES
from proofcheck.core.meaning.chance import drawn, nth_random
from proofcheck.core.meaning.logic import SIGNS
from proofcheck.core.printing import text
from proofcheck.core.signature import OPS, is_scalar, shape, sort_of
from proofcheck.core.sizes import is_size
from proofcheck.core.symbols import OUTCOME, is_size_symbol, member
from proofcheck.core.terms import ONE, SYMBOLS, ZERO, Term, node, subterms, unused
from proofcheck.language.latex.context.paper import Link, Trial
from proofcheck.language.latex.formulas import Kind, Node, Reading
from proofcheck.semantics.goal import Goal

_LARGE = 40
"""In distinct parts of the statement. A smaller one is quick to check as it stands."""
_LETTERS = frozenset([*SYMBOLS, "member", "drawn", "number"])
_OF_ONE_PART = frozenset(["transpose", "neg", "mul", "div", "inv", "power", "eye", "zeros", "ones"])
"""A step mostly turns on these, and not on what they hold."""


def is_large(trial: Trial) -> bool:
    return sum(1 for _ in subterms(trial.reading.goal.statement)) >= _LARGE


def generalised(trial: Trial) -> Iterator[Trial]:
    """With only the hypotheses that bring in no further letter. There is none if its sides share nothing."""
    reading, goal = trial.reading, trial.reading.goal
    if goal.statement.op not in SIGNS or reading.misfit:
        return
    letters = _Letters(reading, trial.claim.names())
    statement = letters.put_in(goal.statement, may_add=True)
    if letters.parts:
        hypotheses = {term: letters.put_in(term, may_add=False) for term in goal.given}
        yield _restated(trial, statement, hypotheses)._replace(note=letters.explanation())


def barest(link: Link) -> Trial:
    """With no hypotheses, and no definition written out that need not be."""
    return next(generalised(link.plain[0]), link.plain[0])


def with_own_hypotheses(trial: Trial) -> Iterator[Trial]:
    """With only those that bring in no further letter, if that leaves out several. They are seldom needed."""
    goal = trial.reading.goal
    lighter = _restated(trial, goal.statement, {term: term for term in goal.given})
    if 0 < len(lighter.reading.goal.given) < len(goal.given) - 1:
        yield lighter


def _restated(trial: Trial, statement: Term, hypotheses: dict[Term, Term]) -> Trial:
    """`hypotheses` has the new form of each."""
    letters = statement.free | {OUTCOME}
    kept = {old: new for old, new in hypotheses.items() if all(x.op in ("dim", "widths") for x in new.free - letters)}
    goal = Goal(statement, tuple(kept.values()))
    written = {own: kept[term] for own, term in trial.reading.hypotheses.items() if term in kept}
    inside = set(subterms(statement, *goal.given))
    parts = {name: part for name, part in trial.claim.parts.items() if part in inside}
    reading = replace(trial.reading, goal=goal, hypotheses=written, parts=parts)
    return Trial(trial.setting, reading, replace(trial.claim, goal=goal, parts=parts))


class _Letters:
    def __init__(self, reading: Reading, names: dict[Term, str]) -> None:
        goal = reading.goal
        left, right = goal.statement.args
        self._shared = set(subterms(left)).intersection(subterms(right))
        self._names = names
        self._named = {*names, *filter(None, map(reading.term_at, filter(_is_a_letter, reading.formula.walk())))}
        taken = {part.data for part in subterms(goal.statement, *goal.given) if part.op in SYMBOLS}
        self._taken, self._spare = taken, unused("part", [*taken, *names.values()])
        self.parts: dict[Term, Term] = {}
        self._done: dict[Term, Term] = {}

    def put_in(self, term: Term, may_add: bool) -> Term:
        if term in self.parts:
            return self.parts[term]
        if may_add and self._is_one_part(term) and (letter := self._letter_for(term)):
            return self.parts.setdefault(term, letter)
        if term.op in _LETTERS or _has_a_variable(term):
            return term
        if term not in self._done:
            self._done[term] = term.with_args(*[self.put_in(arg, may_add) for arg in term.args])
        return self._done[term]

    def _is_one_part(self, term: Term) -> bool:
        """A scalar that has no name is left as it is, since its sign or its form is likely to matter."""
        if term not in self._shared or term.op in _LETTERS or sort_of(term) != "matrix" or is_size(term):
            return False
        if all(map(is_size_symbol, term.free)):
            return False
        is_plain = term.op not in _OF_ONE_PART and (not is_scalar(term) or term.op in ("matmul", "applied"))
        return term in self._named or is_plain

    def _letter_for(self, term: Term) -> Term | None:
        """It is random if the part is, and numbered by the part's index."""
        sides, indices = shape(term), [symbol for symbol in term.free if symbol.op == "index"]
        if len(indices) > 1 or any(x.args[0] not in (ZERO, ONE) or any(x in s.free for s in sides) for x in indices):
            return None
        name = self._names.get(term, "")
        name = name if name.isidentifier() and name not in self._taken else next(self._spare)
        self._taken.add(name)
        is_random = OUTCOME in term.free
        if not indices:
            return drawn(node("random", *sides, data=name), OUTCOME) if is_random else node("var", *sides, data=name)
        (position,) = indices
        kind = "family" if position.args[0] is ONE else "sequence"
        members = node(f"random_{kind}" if is_random else kind, position.args[1], *sides, data=name)
        return drawn(nth_random(members, position), OUTCOME) if is_random else member(members, position)

    def explanation(self) -> str:
        """Of the letters that are not the paper's own."""
        new = [f"{text(x)} = {text(part, self._names)}" for part, x in self.parts.items() if part not in self._names]
        return f"whatever the value of {', '.join(new)}" if new else ""


def _has_a_variable(term: Term) -> bool:
    """As a derivative or a quantifier does. A part within it has no one value."""
    is_binder = term.op == "bind" and term.args[0].op not in ("index", "outcome")
    return is_binder or term.op in (*DERIVATIVES, "subs") or "variable" in OPS[term.op].takes


def _is_a_letter(written: Node) -> bool:
    return written.base.kind is Kind.LETTER and written.above.kind not in (Kind.NUMBER, Kind.NEGATED)
