"""The cases of a claim: its inner premises, its alternatives and its ranges.

A claim can hold at every instance because a premise was never true, or a range always empty. So each case that the
instances did not exercise is searched on its own, with its premises among the hypotheses.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NamedTuple

from proofcheck.core.meaning.logic import and_, every, implies, le, not_, or_
from proofcheck.core.printing import text
from proofcheck.core.sizes import known_nonnegative
from proofcheck.core.terms import Term, apart, bind, free_symbols, node, subterms
from proofcheck.judge.proving import Proves
from proofcheck.search.evidence.coverage import large_sizes, nonzero_symbols
from proofcheck.search.evidence.doubts import Concern, Doubt, quoted
from proofcheck.search.evidence.findings import Findings
from proofcheck.search.hunt import Hunt
from proofcheck.search.hypotheses import irrational
from proofcheck.search.sampling.sizes import symbol_behind
from proofcheck.semantics.certifier import Ruling, decide
from proofcheck.semantics.goal import Goal, about_sizes
from proofcheck.semantics.instance import Instance
from proofcheck.semantics.shapes import holds_at

_CLOSED = frozenset({"eq", "le", "ge", "psd", "symmetric", "orthogonal", "within", "same_space"})
"""Statements that fail on an open set if they fail at all, which the search is good at finding."""


class Case(NamedTuple):
    premises: tuple[Term, ...] = ()
    indices: tuple[Term, ...] = ()
    """Bound in the claim and free in the premises, the outermost first."""

    def assuming(self, premise: Term) -> Case:
        return Case((*self.premises, premise), self.indices)

    def somewhere(self) -> Term:
        """That the premises hold for some value of the indices."""
        statement = every(self.premises)
        for index in reversed(self.indices):
            statement = node("exists", bind(index, statement))
        return statement


class CaseSearch:
    def __init__(self, hunt: Hunt, test: Callable[[Goal], Findings], proves: Proves) -> None:
        """`test` searches a goal briefly."""
        self.hunt, self.goal, self.findings = hunt, hunt.goal, hunt.findings
        self.test, self.proves = test, proves
        self._impossible: list[Case] = []

    def run(self) -> None:
        """Add to the findings what the cases show: instances, a counterexample or doubts."""
        if not self._says_something(self.goal.conclusion, Case()) and self._impossible:
            self._doubt(f"the statement says nothing, since the hypotheses rule out {_words(self._impossible[0])}")
        for hypothesis in self.goal.hypotheses:
            alternatives = _alternatives(hypothesis)
            for alternative in alternatives if len(alternatives) > 1 else ():
                self._is_exercised(Case((alternative,)))
        for statement in (self.goal.conclusion, *self.goal.hypotheses):
            for case in dict.fromkeys(self._ranges(statement)):
                self._is_exercised(case)

    def _says_something(self, statement: Term, case: Case) -> bool:
        """Go through the cases of a statement within one that is exercised. False if all of them are empty.

        `any` is given lists, so that it does not stop at the first case that says something.
        """
        op, args = statement.op, statement.args
        if op == "and":
            return any([self._says_something(part, case) for part in args])
        if op == "implies":
            return self._says_something(or_(_opposite(args[0]), args[1]), case)
        if op == "iff":
            return self._says_something(and_(implies(*args), or_(args[0], not_(args[1]))), case)
        if op == "or":
            # In `(a <= b) | q`, finding no instance with a > b is itself a test of the claim.
            is_a_test = _is_closed(args[0])
            premises = _alternatives(_negation(args[0]))
            return any([self._under(premise, args[1], case, is_a_test) for premise in premises])
        if op == "for_all" and args[0].args[0].op == "index":
            index, body = apart(args[0], *self.goal.symbols, *case.indices)
            inner = Case(case.premises, (*case.indices, index))
            if _never_empty(index):
                return self._says_something(body, inner)
            return self._under(le(*index.args), body, inner, may_be_empty=False)
        if op == "not" and (pushed := _negation(args[0])).op != "not":
            return self._says_something(pushed, case)
        return True

    def _under(self, premise: Term, statement: Term, case: Case, may_be_empty: bool) -> bool:
        inner = case.assuming(premise)
        return self._says_something(statement, inner) if self._is_exercised(inner, may_be_empty) else may_be_empty

    def _is_exercised(self, case: Case, may_be_empty: bool = False) -> bool:
        """Whether some instance meets the premises. If none does and they may be possible, that is a doubt."""
        if self.findings.is_closed or self.findings.doubts or self._was_met_in_full(case):
            return True
        hypotheses = (*self.goal.hypotheses, *case.premises)
        # The indices are mentioned, so that they range freely even where the premises leave one out.
        goal = Goal(self.goal.conclusion, (*hypotheses, *[le(index, index) for index in case.indices]))
        found = self.test(goal)
        self.findings.doubts += [
            Doubt(doubt.concern, f"where {_words(case)}, {doubt.sentence}") for doubt in found.doubts
        ]
        if violation := found.counterexample or (found.malformed and found.malformed[0]):
            self._adopt(violation, case)
        elif not found.held and not may_be_empty:
            if self.proves(Goal(not_(case.somewhere()), self.goal.given)):
                self._impossible.append(case)
            else:
                self._doubt(f"no instance had {_words(case)}, so that case was not tested; give the claim instances=")
        return bool(found.held)

    def _was_met_in_full(self, case: Case) -> bool:
        """Whether instances that held meet the premises, with every symbol nonzero and every size above 1 in some."""
        held, statement = self.findings.held, case.somewhere()
        if about_sizes(statement):
            return any(holds_at(statement, instance.sizes) and _is_full(instance, held) for instance in held)
        goal = Goal(statement, keeps_quantifiers=True)
        wanted = frozenset[str]().union(*[large_sizes(self.hunt.space.free(instance.sizes)) for instance in held])
        for instance in held:
            if _is_full(instance, held) and decide(goal, [instance], self.hunt.digits)[0].ruling is Ruling.HOLDS:
                wanted -= large_sizes(instance.sizes)
                if not wanted:
                    return True
        return False

    def _adopt(self, violation: Instance, case: Case) -> None:
        """An instance of a case is one of the whole claim, without the indices that the case set free."""
        freed = {index.data for index in case.indices}
        sizes = {name: value for name, value in violation.sizes.items() if name not in freed}
        stored = [replace(violation, sizes=sizes).to_json()]
        self.hunt.replay(stored)
        irrational.replay(self.hunt, stored)
        if not self.findings.is_closed:
            sentence = f"the claim seems to fail at {quoted(violation)}, which could not be made a counterexample"
            self.findings.doubts.append(Doubt(Concern.UNCERTIFIED_VIOLATION, sentence))

    def _ranges(self, statement: Term) -> Iterator[Case]:
        """For each sum, product or quantifier that may be empty, the case in which it is not."""
        for part in subterms(statement):
            if part.op == "bind" and (index := part.args[0]).op == "index" and not _never_empty(index):
                outer = [symbol for symbol in free_symbols(*index.args) if symbol not in self.goal.symbols]
                taken = {symbol.data for symbol in self.goal.symbols}
                if all(symbol.op == "index" and symbol.data not in taken for symbol in outer):
                    yield Case((le(*index.args),), tuple(outer))

    def _doubt(self, sentence: str) -> None:
        self.findings.doubts.append(Doubt(Concern.HOLLOW, sentence))


def _words(case: Case) -> str:
    return quoted(" and ".join(map(text, case.premises)))


def _is_full(instance: Instance, held: list[Instance]) -> bool:
    """Whether no other instance has more symbols that are nonzero."""
    count = len(nonzero_symbols(instance))
    return count == len({symbol_behind(slot) for slot in instance.own_values}) or all(
        len(nonzero_symbols(other)) <= count for other in held
    )


def _never_empty(index: Term) -> bool:
    low, high = index.args
    return known_nonnegative(high - low)


def _alternatives(statement: Term) -> list[Term]:
    return [one for part in statement.args for one in _alternatives(part)] if statement.op == "or" else [statement]


def _opposite(statement: Term) -> Term:
    return statement.args[0] if statement.op == "not" else not_(statement)


def _negation(statement: Term) -> Term:
    """With the "not" moved inside, where that brings a premise to light."""
    op, args = statement.op, statement.args
    if op == "and":
        return implies(args[0], not_(args[1]))
    if op == "exists" and args[0].args[0].op == "index":
        index, body = args[0].args
        return node("for_all", bind(index, not_(body)))
    return _opposite(statement)


def _is_closed(statement: Term) -> bool:
    if statement.op in ("and", "or"):
        return all(map(_is_closed, statement.args))
    return _is_closed(statement.args[0].args[1]) if statement.op == "for_all" else statement.op in _CLOSED
