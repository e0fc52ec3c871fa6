"""A statement under hypotheses, as it was written and as the engines take it."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

from proofcheck.core.conditions import AT_ZERO
from proofcheck.core.kernel.formulas import conjuncts
from proofcheck.core.lowering import Sequent, completed, resized
from proofcheck.core.meaning.calculus import DERIVATIVES
from proofcheck.core.meaning.logic import SIGNS
from proofcheck.core.signature import FAMILIES, lower
from proofcheck.core.sizes import is_size
from proofcheck.core.symbols import OUTCOME, is_random
from proofcheck.core.terms import SYMBOLS, ZERO, Term, free_symbols, memoised, node, subterms
from proofcheck.semantics.conditions import may_be_irrational, side_conditions
from proofcheck.semantics.quantified import along_lines, freed
from proofcheck.semantics.recurrences import Recurrences, recurrences_in

_CONNECTIVES = frozenset({"and", "or", "not", "implies", "iff"})
FUNCTION_WORDS = frozenset(FAMILIES["functions"].split())


@dataclass(frozen=True)
class Goal(Sequent):
    keeps_quantifiers: bool = False
    """For a share of draws, where a "for all" must be settled at each draw and not merely searched."""

    @cached_property
    def _lowered(self) -> tuple[Term, list[Term]]:
        conclusion, hypotheses = lower(self.statement), [lower(hypothesis) for hypothesis in self.given]
        if not self.keeps_quantifiers:
            conclusion, hypotheses = freed(conclusion, hypotheses)
        conclusion, hypotheses = completed(conclusion, hypotheses)
        conclusion = along_lines(conclusion, [part for hypothesis in hypotheses for part in conjuncts(hypothesis)])
        return conclusion, [part for hypothesis in hypotheses for part in conjuncts(hypothesis)]

    @property
    def conclusion(self) -> Term:
        """Lowered. It holds for all values of its free symbols. Raises `Unsupported` if it cannot be lowered."""
        return self._lowered[0]

    @property
    def hypotheses(self) -> list[Term]:
        """Lowered, with conjunctions split."""
        return self._lowered[1]

    @cached_property
    def symbols(self) -> list[Term]:
        """With those that differentiation has removed, since a counterexample needs values for them too."""
        needed = free_symbols(self.conclusion, *self.hypotheses)
        names = {symbol.data for symbol in needed}
        written = [symbol for part in (self.statement, *self.given) for symbol in _unsubstituted(resized(part))]
        return free_symbols(*needed, *[symbol for symbol in written if symbol.data not in names])

    @cached_property
    def side_conditions(self) -> list[Term]:
        found = side_conditions(self.conclusion, self.hypotheses)
        if not any(condition.op == "has_value" for condition in found):
            return found
        # That a derivative exists is said of it as it was written.
        written = [node("has_value", part) for part in subterms(resized(self.statement)) if _has_kinks(part)]
        return [condition for condition in found if condition.op != "has_value"] + written if written else found

    @cached_property
    def recurrences(self) -> Recurrences:
        """Those that the certifier may roll forward itself, and the hypotheses that are then left to check."""
        return recurrences_in(self.hypotheses)

    def assuming_premises(self) -> Goal:
        """For `implies(p, q)`, the goal q with p among the hypotheses."""
        if self.statement.op != "implies" or self.keeps_quantifiers:
            return self
        premise, rest = self.statement.args
        if OUTCOME in premise.free:
            return self  # As a hypothesis it would hold at every outcome.
        return Goal(rest, (*self.given, premise)).assuming_premises()

    def inlining_definitions(self) -> Goal:
        """Without each symbol that a hypothesis sets to an irrational value, which no rational instance could meet."""
        for k, hypothesis in enumerate(self.given):
            for symbol, value in (hypothesis.args, hypothesis.args[::-1]) if hypothesis.op == "eq" else ():
                if symbol.op == "var" and symbol not in value.free and may_be_irrational(lower(value)):
                    statement, *others = (
                        node("subs", part, symbol, value) if symbol in part.free else part
                        for part in (self.statement, *self.given[:k], *self.given[k + 1 :])
                    )
                    has_value = node("eq", node("after", ZERO, value), ZERO)
                    return Goal(statement, (has_value, *others), self.keeps_quantifiers).inlining_definitions()
        return self

    def lines(self) -> list[Goal]:
        """For a derivation, each step and then the relation between its two ends; otherwise nothing."""
        if self.statement.op != "steps" or self.keeps_quantifiers:
            return []
        steps = self.statement.args
        ends = [node(overall([step.op for step in steps]), steps[0].args[0], steps[-1].args[1])]
        return [Goal(statement, self.given) for statement in (*steps, *ends[: len(steps) - 1])]


@memoised
def _unsubstituted(term: Term) -> frozenset[Term]:
    """The free symbols of a written term, without those that `subs` replaces."""
    if term.op in SYMBOLS:
        return frozenset([term])
    parts = [_unsubstituted(arg) for arg in term.args]
    if term.op == "subs":
        targets = term.args[1::2]
        return frozenset(symbol for symbol in parts[0] if symbol.free.isdisjoint(targets)).union(*parts[2::2])
    return frozenset().union(*parts) & term.free


@memoised
def speaks_of_functions(term: Term) -> bool:
    """Whether it has an unknown function or set, or says something of a whole function."""
    return term.op in FUNCTION_WORDS or any([speaks_of_functions(arg) for arg in term.args])


@memoised
def speaks_of_chance(term: Term) -> bool:
    """Whether it has a random symbol or an expectation over outcomes."""
    return term.op == "outcome" or is_random(term) or any([speaks_of_chance(arg) for arg in term.args])


def needs_outcomes(goal: Goal) -> bool:
    """Whether an instance needs a distribution. Raises `Unsupported` if the goal cannot be lowered."""
    return any(map(speaks_of_chance, (goal.conclusion, *goal.hypotheses)))


def needs_models(goal: Goal) -> bool:
    """Whether an instance is more than matrices. Raises `Unsupported` if the goal cannot be lowered."""
    return any(map(speaks_of_functions, (goal.conclusion, *goal.hypotheses)))


def _has_kinks(term: Term) -> bool:
    """Whether a written term is a derivative that may exist where its closed form does not."""
    return term.op in DERIVATIVES and any(part.op in AT_ZERO for part in subterms(lower(term)))


def overall(relations: list[str]) -> str:
    """The relation that a run of relations gives between its ends. Raises ValueError if it gives none."""
    kinds = set(relations) - {"eq", "same_space"}
    for family in ({"le", "lt"}, {"ge", "gt"}, {"within"}):
        if kinds and kinds <= family:
            return max(kinds)
    if kinds and (kinds != {"ne"} or relations.count("ne") > 1):
        raise ValueError("the steps point both ways")
    return "ne" if kinds else relations[0]


def about_sizes(statement: Term) -> bool:
    """Whether the sizes alone settle a statement."""
    if statement.op in ("for_all", "exists"):
        symbol, body = statement.args[0].args
        return symbol.op == "index" and about_sizes(body)
    if statement.op in _CONNECTIVES:
        return all(map(about_sizes, statement.args))
    return statement.op in SIGNS and all(map(is_size, statement.args))
