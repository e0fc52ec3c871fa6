"""From a formula and what is known of its letters to its readings."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import islice

from proofcheck.core.signature import Unsupported
from proofcheck.core.symbols import OUTCOME
from proofcheck.core.terms import Rejected, Term, bind, node
from proofcheck.language.inference.forms import without_unknowns
from proofcheck.language.inference.ranges import OutOfRange
from proofcheck.language.inference.searching import Choices, Conflict, Failure, Fit, every_fit, first_fit
from proofcheck.language.latex.formulas.advice import advice_for
from proofcheck.language.latex.formulas.attempt import SERIAL, Attempt
from proofcheck.language.latex.formulas.expressions import expression_value
from proofcheck.language.latex.formulas.finishing import Finisher
from proofcheck.language.latex.formulas.functions import function_term
from proofcheck.language.latex.formulas.idleness import idleness
from proofcheck.language.latex.formulas.knowledge import Definition, Known
from proofcheck.language.latex.formulas.opaque import require_twice
from proofcheck.language.latex.formulas.problem import Problem
from proofcheck.language.latex.formulas.randomness import Randomness, bearing_on, has_chance
from proofcheck.language.latex.formulas.results import Reading, Unread
from proofcheck.language.latex.formulas.statements import TRUE, statement_value
from proofcheck.language.latex.formulas.survey import survey_of
from proofcheck.language.latex.formulas.symbols import new_index
from proofcheck.language.latex.formulas.syntax import Kind, Node, Unreadable, Why
from proofcheck.language.latex.formulas.vocabulary import BEYOND
from proofcheck.semantics.goal import Goal

MOST_READINGS = 6
_MOST_HYPOTHESES_LEFT_OUT = _MOST_CULPRITS = 4
_MOST_ADVISED_ATTEMPTS = 5
UNCERTAIN_MISFIT = "its shapes do not fit as they were guessed, and not all guesses were tried"
_NEVER_READ = frozenset([r"\int", "lim"])
"""The commonest reasons for no reading, which it takes no search to find."""
_STATEMENTS = (Kind.RELATION, Kind.CONNECTIVE, Kind.QUANTIFIED, Kind.CALL)


def read(
    formula: Node, known: Known | None = None, sort: str = "statement", most: int = MOST_READINGS
) -> list[Reading] | Unread:
    """Each reading whose shapes fit, the likeliest first. It never raises.

    With the sort `matrix` it reads an expression, and the statement of each goal is that expression. Each reading
    after the first costs as much as the first does, so `most=1` is the quick way to ask whether there is any.
    """
    try:
        return _without_culprits(formula, known or Known(), sort, most)
    except (Unsupported, Rejected) as limit:
        return Unread(Why.BEYOND, str(limit))
    except RecursionError:
        return Unread(Why.BEYOND, "it nests too deeply, with its definitions written out")


def _without_culprits(formula: Node, known: Known, sort: str, most: int) -> list[Reading] | Unread:
    """A letter is an unknown if its definition cannot be read, or if it is declared as what it cannot be here."""
    for word in _NEVER_READ & survey_of(formula).words:
        if sum(part.is_word(word) for part in formula.walk()) == 1:
            return Unread(Why.BEYOND, f"it has {BEYOND[word]}")
    caveats: list[str] = []
    while True:
        try:
            return _readings(formula, known, sort, most, caveats)
        except Unreadable as unreadable:
            culprit = unreadable.culprit
            if isinstance(culprit, Definition) and len(caveats) < _MOST_CULPRITS:
                kept = [x for x in known.definitions if x.left.outline != culprit.left.outline]
                known = replace(known, definitions=kept)
            elif culprit in known.declared and len(caveats) < _MOST_CULPRITS:
                known = replace(known, declared={name: x for name, x in known.declared.items() if name != culprit})
            else:
                return Unread(unreadable.why, caveats[0] if caveats and culprit else unreadable.reason)
            caveats.append(unreadable.reason)


def _readings(formula: Node, known: Known, sort: str, most: int, caveats: list[str]) -> list[Reading] | Unread:
    left_out: dict[Node, Unread] = {}
    while True:
        kept = replace(known, given=[x for x in known.given if x not in left_out]) if left_out else known
        problem = Problem(formula, kept)
        culprits: dict[Conflict, Node | None] = {}
        found = _search(problem, partial(_attempt, problem, sort, culprits))
        if isinstance(found, Fit):
            break
        culprit = culprits.get(found.conflict)
        if culprit is None or culprit not in known.given:
            return _misfit(problem, sort, found, left_out)
        left_out[culprit] = Unread(Why.MISFIT, _reason(found.conflict))
        if len(left_out) >= _MOST_HYPOTHESES_LEFT_OUT:
            later = known.given[known.given.index(culprit) + 1 :]
            left_out |= dict.fromkeys(later, Unread(Why.MISFIT, "too many hypotheses before it do not fit"))
    readings: dict[tuple[Term, tuple[Term, ...]], Reading] = {}
    for fit in islice(every_fit(partial(_attempt, problem, sort, {}), found), most):
        reading = fit.result.reading(left_out, caveats)
        readings.setdefault((reading.goal.statement, reading.goal.given), reading)
    return list(readings.values())


def _search(problem: Problem, attempt: Callable[[Choices], _Reader]) -> Fit[_Reader] | Failure:
    """With the first guesses; then with advice on all sorts at once; then by changing one guess after another."""
    first = Choices({})
    try:
        return Fit(attempt(first), first)
    except Conflict as conflict:
        failed = conflict.with_traceback(None)

    def without_repeating(choices: Choices) -> _Reader:
        if choices.settled:
            return attempt(choices)
        vars(choices).update(vars(first))
        raise failed

    problem.advice = advice_for(problem)
    if problem.advice:
        with suppress(Unreadable):
            advised = first_fit(attempt, {}, most=_MOST_ADVISED_ATTEMPTS)
            if isinstance(advised, Fit) and not advised.result.flattened:
                return advised
        problem.advice = {}
    return first_fit(without_repeating, {})


def _attempt(problem: Problem, sort: str, culprits: dict[Conflict, Node | None], choices: Choices) -> _Reader:
    """`culprits` gets the hypothesis that has a conflict. What only an unlikely choice makes unreadable is one."""
    reader = _Reader(problem, choices)
    try:
        return reader.run(sort)
    except Conflict as conflict:
        culprits[conflict] = reader.hypothesis
        raise
    except Unreadable as unreadable:
        if not choices.settled:
            raise
        stuck = _Stuck(unreadable.with_traceback(None))
    raise stuck


class _Stuck(Conflict):
    def __init__(self, unreadable: Unreadable) -> None:
        super().__init__(lambda: unreadable.reason)
        self.unreadable, self.blamed, self.is_final = unreadable, [], True


def _reason(conflict: Conflict) -> str:
    return without_unknowns(conflict.reason()).replace(SERIAL, "")


def _misfit(problem: Problem, sort: str, failure: Failure, left_out: dict[Node, Unread]) -> list[Reading] | Unread:
    """The likeliest reading all the same."""
    reason = _reason(failure.conflict)
    if isinstance(failure.conflict, _Stuck):
        raise failure.conflict.unreadable
    if failure.conflict.is_dispensable:
        return Unread(Why.MISFIT, reason)
    try:
        reader = _Reader(problem, Choices(failure.choices.settled), is_lenient=True).run(sort)
    except Conflict:
        return Unread(Why.MISFIT, reason)
    caveats = [] if failure.is_exhaustive else [UNCERTAIN_MISFIT]
    return [replace(reader.reading(left_out, caveats), misfit=reason)]


class _Reader(Attempt):
    def term(self, written: Node) -> Term:
        return (statement_value if written.kind in _STATEMENTS else expression_value)(self, written)

    def function(self, written: Node, like: Term | None = None) -> Term:
        return function_term(self, written, like)

    def run(self, sort: str) -> _Reader:
        self._statement = self.value(self.problem.formula, sort)
        if self._statement is TRUE and self.problem.formula.text != "=":
            raise Unreadable(Why.NO_STATEMENT, "it only declares its letters")
        require_twice(self, self._statement)
        self._places, self.places = self.places, {}
        self._hypotheses: dict[Node, Term] = {}
        self._left_out: dict[Node, Unread] = {}
        for self.hypothesis in self.problem.given:  # noqa: B020
            self._assume(self.hypothesis)
        self.hypothesis = None
        if not self.solution.finish():
            self.misfit(lambda: "the sizes of its blocks or its Kronecker products do not fit")
        try:
            self._in_range = self.ranges.settle(self._is_exactly)
        except OutOfRange:
            raise self.conflict(lambda: "an index is out of its range") from None
        return self

    def _is_exactly(self, last: int) -> bool:
        options = ["some of the entries", "all the entries"]
        return self.pick("last entry", options, "the numbered entries") == options[1]

    def _assume(self, hypothesis: Node) -> None:
        needs, members, assumed = len(self.ranges.needs), len(self.ranges.members), dict(self.assumed)
        try:
            letters = self.problem.closed_over(hypothesis)
            indices = {x: new_index(self, self.unique(x), x, is_of_hypothesis=True) for x in letters}
            with self.binding(indices):
                term = self.value(hypothesis, "statement")
        except Unreadable as unreadable:
            del self.ranges.needs[needs:], self.ranges.members[members:]
            self.assumed = assumed
            self._left_out[hypothesis] = Unread(unreadable.why, unreadable.reason)
            return
        except Conflict as conflict:
            conflict.is_dispensable = True
            raise
        for symbol in indices.values():
            term = node("for_all", bind(symbol, term)) if symbol in term.free else term
        if term is not TRUE:
            self._hypotheses[hypothesis] = term

    def reading(self, left_out: dict[Node, Unread], caveats: Sequence[str] = ()) -> Reading:
        problem = self.problem
        finished = Finisher(self, [self._statement, *self._hypotheses.values(), *self.assumed, *self._in_range])
        statement = finished(self._statement)
        hypotheses = {
            written: term
            for written, term in zip(self._hypotheses, map(finished, self._hypotheses.values()), strict=True)
            if all(symbol in statement.free for symbol in term.free if symbol.op == "index")
        }
        implied = [*map(finished, self.assumed), *map(finished, self._in_range)]
        left_out, idle = left_out | self._left_out, idleness(self, self._statement, statement)
        caveats = [*caveats, *self.caveats, *[reason.reason for reason, _ in self.opaque.values()]]
        final: Callable[[Term], Term] = finished
        if self.mentions_chance:
            hypotheses = bearing_on(statement, hypotheses)
        if self.mentions_chance and any(map(has_chance, [statement, *hypotheses.values()])):
            chance = Randomness(statement, [*hypotheses.values(), *implied], finished.written(), problem.known)
            if chance.is_idle(statement):
                idle = "nothing in one of its expectations is known to be random"
            unknown = Unread(Why.UNRESOLVED, "nothing in its expectation is known to be random")
            left_out |= {written: unknown for written, term in hypotheses.items() if chance.is_idle(term)}
            hypotheses = {written: chance(term) for written, term in hypotheses.items() if written not in left_out}
            statement = chance(statement)
            if self.extremes and any(OUTCOME in chance(finished(term)).free for term in self.assumed):
                idle = "it has the minimum or maximum of something random"
            implied = [*map(chance, implied), *chance.starts()]
            caveats += chance.caveats
            final = lambda term: chance.part(finished(term))  # noqa: E731
        assumed = [problem.as_hypotheses[written] for written in hypotheses if written in problem.as_hypotheses]
        return Reading(
            problem.formula,
            Goal(statement, tuple(dict.fromkeys([*hypotheses.values(), *implied]))),
            {finished.name(name, name): final(term) for name, term in self.parts.items()},
            {written: term for written, term in hypotheses.items() if written not in problem.as_hypotheses},
            left_out,
            (*self.used, *assumed),
            self.guessed,
            tuple(
                f"{choice.doubt} is read as {choice.picked}" for choice in self.choices.made.values() if choice.doubt
            ),
            idle=idle,
            caveats=tuple(dict.fromkeys(caveats)),
            spellings=finished.spellings,
            term_at=lambda written: final(self._places[written]) if written in self._places else None,
        )
