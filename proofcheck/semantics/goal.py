"""A statement under hypotheses, as it was written and as the engines take it."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

from proofcheck.ops import lower
from proofcheck.ops.properties import orthogonal
from proofcheck.ops.relations import SIGNS
from proofcheck.semantics.conditions import may_be_irrational, side_conditions
from proofcheck.semantics.quantified import freed
from proofcheck.terms import ZERO, Term, free_symbols, is_size, node, subterms
from proofcheck.terms.node import SYMBOLS, memoised

_CONNECTIVES = frozenset({"and", "or", "not", "implies", "iff"})


@dataclass(frozen=True)
class Goal:
    statement: Term
    given: tuple[Term, ...] = ()
    keeps_quantifiers: bool = False
    """For a share of draws, where a "for all" must be settled at each draw and not merely searched."""

    @cached_property
    def _lowered(self) -> tuple[Term, list[Term]]:
        conclusion, hypotheses = lower(self.statement), [lower(hypothesis) for hypothesis in self.given]
        if not self.keeps_quantifiers:
            conclusion, hypotheses = freed(conclusion, hypotheses)
        choices = [part.args[0] for part in subterms(conclusion, *hypotheses) if part.op == "chosen"]
        stated = [part for hypothesis in hypotheses for part in conjuncts(hypothesis)]
        return conclusion, [*map(orthogonal, choices), *stated]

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
        written = [symbol for part in (self.statement, *self.given) for symbol in _unsubstituted(part)]
        return free_symbols(*needed, *[symbol for symbol in written if symbol.data not in names])

    @cached_property
    def side_conditions(self) -> list[Term]:
        return side_conditions(self.conclusion, self.hypotheses)

    def assuming_premises(self) -> Goal:
        """For `implies(p, q)`, the goal q with p among the hypotheses."""
        if self.statement.op != "implies" or self.keeps_quantifiers:
            return self
        premise, rest = self.statement.args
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


def overall(relations: list[str]) -> str:
    """The relation that a run of relations gives between its ends. Raises ValueError if it gives none."""
    kinds = set(relations) - {"eq", "same_space"}
    for family in ({"le", "lt"}, {"ge", "gt"}, {"within"}):
        if kinds and kinds <= family:
            return max(kinds)
    if kinds and (kinds != {"ne"} or relations.count("ne") > 1):
        raise ValueError("the steps point both ways")
    return "ne" if kinds else relations[0]


def conjuncts(statement: Term) -> list[Term]:
    return [part for arg in statement.args for part in conjuncts(arg)] if statement.op == "and" else [statement]


def about_sizes(statement: Term) -> bool:
    """Whether the sizes alone settle a statement."""
    if statement.op in ("for_all", "exists"):
        symbol, body = statement.args[0].args
        return symbol.op == "index" and about_sizes(body)
    if statement.op in _CONNECTIVES:
        return all(map(about_sizes, statement.args))
    return statement.op in SIGNS and all(map(is_size, statement.args))
