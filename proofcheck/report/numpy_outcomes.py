"""NumPy source for a counterexample with a distribution. An outcome is a dictionary, and an expectation a sum."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from typing import Any

from proofcheck.budgets.outcomes import Outcomes
from proofcheck.core.meaning.chance import NOTHING, expectation, indicator, leaves
from proofcheck.core.meaning.logic import eq, not_
from proofcheck.core.printing import Printed
from proofcheck.core.signature import Unsupported
from proofcheck.core.symbols import OUTCOME, depth_of, first_of, is_random, kind_of
from proofcheck.core.terms import Term, bind, memoised, subterms
from proofcheck.numbers.floats import FLOATS
from proofcheck.report.numpy_models import ModelSource
from proofcheck.report.numpy_values import in_full, written_number
from proofcheck.semantics.certifier import evaluator_for
from proofcheck.semantics.outcomes.evaluation import OutcomeEvaluator
from proofcheck.semantics.outcomes.exchange import families_treated_alike, reduced_grid
from proofcheck.semantics.outcomes.layout import slots_of_source
from proofcheck.semantics.outcomes.reach import reach, varies
from proofcheck.semantics.outcomes.settings import Setting
from proofcheck.semantics.outcomes.stored import instance_of

_EXPECT = '''def outcomes(function, known):
    """Probability, outcome and value. Only the tables that the function looks at are gone through."""
    try:
        return [(1.0, known, function(known))]
    except KeyError as missing:
        (name,) = missing.args
        if name in known:  # Another outcome lacks it.
            raise
    table = next(table for table in TABLES if name in table[0][1])
    return [(p * q, w, value) for p, row in table for q, w, value in outcomes(function, {**known, **row})]

def expect(function):
    return sum(p * value for p, _, value in outcomes(function, {}))'''
_AGREES = """def agrees(w, values):
    return all(np.array_equal(w[name], value) for name, value in values.items())

def chance(values):
    return expect(lambda w: agrees(w, values))"""
_CONDITIONAL = """def expect_given(function, outcome, names):
    seen = {name: outcome[name] for name in names}
    return expect(lambda w: function(w) if agrees(w, seen) else 0) / chance(seen)"""
_COUNTED = '''from itertools import combinations_with_replacement
from math import factorial, prod

def expect_by_counts(function, families, positions):
    """The members are independent copies and their order does not matter, so one arrangement stands for many."""
    copies = [outcomes(lambda w: [w[family, k] for family in families], {}) for k in positions]
    total = 0
    for picks in combinations_with_replacement(range(len(copies[0])), len(copies)):
        ways = factorial(len(picks)) // prod(factorial(picks.count(pick)) for pick in set(picks))
        picked = [copy[pick] for copy, pick in zip(copies, picks)]
        known = {name: value for _, w, _ in picked for name, value in w.items()}
        mean = sum(p * value for p, _, value in outcomes(function, known))
        total = total + ways * prod(p for p, _, _ in picked) * mean
    return total'''
_INDEPENDENT = '''def independent(*groups):
    """The tables are independent, so it is enough to look within each."""
    for _, row in (entry for table in TABLES for entry in table):
        parts = [{name: row[name] for name in group if name in row} for group in groups]
        together = {name: value for part in parts for name, value in part.items()}
        if not np.isclose(chance(together), np.prod([chance(part) for part in parts]), rtol=TOL, atol=0):
            return False
    return True'''
_IID = """def iid(names):
    values = [value for _, _, value in outcomes(lambda w: w[names[0]], {})]
    laws = [[chance({name: value}) for value in values] for name in names]
    return np.allclose(laws, laws[0], rtol=TOL, atol=0) and independent(*[[name] for name in names])"""
_RADEMACHER = """def rademacher(function):
    return all(
        np.all(np.abs(value) == 1)
        and np.isclose(expect(lambda w: np.array_equal(function(w), value)), 0.5 ** np.size(value))
        for _, _, value in outcomes(function, {})
    )"""
_HELPERS = (_EXPECT, _AGREES, _CONDITIONAL, _COUNTED, _INDEPENDENT, _IID, _RADEMACHER)
_NAMES = ("TABLES", "combinations_with_replacement", "factorial", "prod", *re.findall(r"def (\w+)", "".join(_HELPERS)))


def for_every_outcome(statement: Term) -> Term:
    """That it fails with probability 0. Its parts are taken one by one, since each looks at fewer tables."""
    if not varies(statement):
        return statement
    if statement.op == "and":
        return statement.with_args(*map(for_every_outcome, statement.args))
    if statement.op == "for_all" and (binder := statement.args[0]).args[0].op == "index":
        return statement.with_args(bind(binder.args[0], for_every_outcome(binder.args[1])))
    return eq(expectation(bind(OUTCOME, indicator(not_(statement))), NOTHING), 0)


@memoised
def _nesting(term: Term) -> int:
    """Of the expectations that are computed again at each outcome of another."""
    is_repeated = term.op == "expectation" and any(symbol.op in ("outcome", "index") for symbol in term.free)
    return is_repeated + max(map(_nesting, term.args), default=0)


class Distribution:
    def __init__(self, setting: Setting, point: Mapping[str, Any]) -> None:
        self.setting, self.tables, self.sizes = setting, point.get("distribution", []), point["sizes"]
        self._evaluate = evaluator_for(FLOATS, [instance_of(setting, point)])

    def is_counted(self, body: Term, outcome: Term) -> bool:
        """Whether the mean of the body is found by counting members, as the certifier does."""
        evaluate = self._evaluate
        assert isinstance(evaluate, OutcomeEvaluator)
        if any(symbol.op == "index" and symbol.data not in self.sizes for symbol in body.free):
            return False
        dice = evaluate.layout.dice_of(slot for _, slot in reach(body, self.sizes))
        is_many = evaluate.layout.cells(dice) > Outcomes.FEW_CELLS
        return is_many and reduced_grid(evaluate, body, outcome, dice) is not None

    def passes(self) -> int:
        """About how often the program goes through a term."""
        evaluate, goal = self._evaluate, self.setting.goal
        assert isinstance(evaluate, OutcomeEvaluator)
        statements = (goal.conclusion, *goal.hypotheses)
        for statement in statements:
            evaluate(statement)
        bodies = [part.args[0].args[1] for part in subterms(*statements) if part.op == "expectation"]
        is_nested = any(map(_nesting, [*bodies, *filter(varies, statements)]))
        return int(max(evaluate.grid_sizes, default=1) ** (1 + is_nested))


class OutcomeSource(ModelSource):
    def __init__(self, roots: Iterable[Term], labels: Mapping[Term, str], distribution: Distribution) -> None:
        super().__init__(roots, labels, distribution.setting.modelled)
        self._distribution = distribution
        self._taken.update(_NAMES)
        self._identifiers[OUTCOME.data] = self._new_identifier("omega")

    def tables(self) -> list[str]:
        """The lines that define `TABLES`."""
        distribution, slots = self._distribution, {}
        for symbol in filter(is_random, distribution.setting.goal.symbols):
            for position, slot in enumerate(slots_of_source(symbol, distribution.sizes), kind_of(symbol).first):
                slots[slot] = symbol.data if symbol.op == "random" else (symbol.data, position), symbol
        lines = []
        for table in distribution.tables:
            columns = [(*slots[slot], values) for slot, values in table["values"].items()]
            lines.append("    [")
            for place, chance in enumerate(table["probabilities"]):
                row = ", ".join(f"{key!r}: {in_full(values[place], symbol)}" for key, symbol, values in columns)
                lines.append(f"        ({written_number(chance)}, {{{row}}}),")
            lines.append("    ],")
        return ["TABLES = [  # Independent of each other. A row is a probability and an outcome.", *lines, "]"] * bool(
            lines
        )

    def _expression(self, term: Term) -> Printed:
        op, args = term.op, term.args
        if op == "drawn":
            return f"{self(args[1])}[{self._key(args[0])}]", "a"
        if op == "expectation":
            return self._expectation(term), "a"
        if op == "rademacher":
            return self._call(_RADEMACHER, self._function(args[0])), "a"
        if op in ("independent", "independent_members", "iid"):
            self._need(_AGREES, _INDEPENDENT)
            if op == "independent_members":
                return self._call(_INDEPENDENT, f"*[[name] for name in {self._keys(*args)}]"), "a"
            return self._call(_IID if op == "iid" else _INDEPENDENT, *map(self._keys, args)), "a"
        if op in ("gaussian", "standard_normal"):
            raise Unsupported("no table is a normal distribution")
        return super()._expression(term)

    def _expectation(self, term: Term) -> str:
        binder, known = term.args
        outcome, body = binder.args
        if known is not NOTHING:
            self._need(_AGREES)
            return self._call(_CONDITIONAL, self._function(binder), self(known.args[0]), self._keys(*known.args[1:]))
        if varies(term) or not self._distribution.is_counted(body, outcome):
            call = self._call(_EXPECT, self._function(binder))
        else:
            families = families_treated_alike(body)
            names = repr([family.data for family in families])
            call = self._call(_COUNTED, self._function(binder), names, self._positions(families[0]))
        if term in self._uses or any(symbol.op in ("outcome", "index") for symbol in term.free):
            return call
        # It stands inside another, which would compute it again at each outcome.
        self.assignments.append(f"{(variable := self._new_identifier(f'mean{next(self._numbers)}'))} = {call}")
        return variable

    def _need(self, *helpers: str) -> None:
        self.helpers.update(dict.fromkeys([_EXPECT, *helpers]))

    def _call(self, helper: str, *arguments: str) -> str:
        """Of the last function that the helper defines."""
        self._need(helper)
        name = re.findall(r"def (\w+)", helper)[-1]
        return f"{name}({', '.join(arguments)})"

    def _function(self, binder: Term) -> str:
        return f"lambda {self(binder.args[0])}: {self(binder.args[1])}"

    def _key(self, slot: Term) -> str:
        return repr(slot.data) if slot.op == "random" else f"({slot.args[0].data!r}, {self(slot.args[1])})"

    def _keys(self, *sources: Term) -> str:
        lists = []
        for source in leaves(*sources):
            if source.op in ("random", "nth_random"):
                lists.append(f"[{self._key(source)}]")
            else:
                family, position = source.args[0] if source.op == "upto" else source, self.name("(position)")
                lists.append(f"[({family.data!r}, {position}) for {position} in {self._positions(source)}]")
        return " + ".join(lists)

    def _positions(self, members: Term) -> str:
        family, last = members.args if members.op == "upto" else (members, depth_of(members))
        return f"range({self(first_of(family))}, {self(last, 's')} + 1)"
