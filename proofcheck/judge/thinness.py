"""Side conditions that force an equation. With a proof of that the claim is malformed, and without one undecided."""

from __future__ import annotations

from collections.abc import Iterator

from proofcheck.core.meaning.algebra import det
from proofcheck.core.meaning.arithmetic import is_zero, zeros_like
from proofcheck.core.meaning.logic import eq, le
from proofcheck.core.printing import text
from proofcheck.core.terms import Term, subterms
from proofcheck.judge.malformations import Malformation, malformation, size_named
from proofcheck.judge.proving import Proves
from proofcheck.search.evidence.coverage import nonzero_symbols
from proofcheck.search.evidence.definedness import ThinDomain, for_every_index, pinned_size, thin_domain
from proofcheck.search.evidence.doubts import Concern, Doubt
from proofcheck.search.hunt import Hunt
from proofcheck.semantics.certifier import Ruling, decide
from proofcheck.semantics.goal import Goal

_GUARDS = frozenset({"or", "implies", "iff", "not", "exists", "witnessed", "cases"})
"""Behind one of these, a side condition may fail while the statement has a value."""


def forced_equation(hunt: Hunt, proves: Proves) -> Malformation | Doubt | None:
    goal, batches = hunt.goal, hunt.findings.batches

    def is_forced(statement: Term) -> bool:
        conditions = [for_every_index(condition, goal.symbols) for condition in _needed_conditions(goal)]
        return bool(conditions) and proves(Goal(statement, (*goal.given, *filter(None, conditions))))

    if pinned := pinned_size(hunt.proposer, batches, hunt.digits):
        size, value = size_named(goal, pinned[0]), pinned[1]
        equation = eq(size, value)
        return _objection(goal, equation, is_forced(le(size, 1) if value == 1 else equation))
    thin = thin_domain(hunt.proposer, batches, hunt.digits)
    if thin is None:
        return None
    zeros = [equation for equation in _zero_symbols(goal, thin) if _separates(equation, thin, hunt.digits)]
    tight = [equation for equation in _equalities(goal, thin.condition) if _separates(equation, thin, hunt.digits)]
    if tight and _has_opposite(goal, thin.condition):
        return _objection(goal, tight[0], is_shown=True)
    for equation in zeros + tight:
        if is_forced(equation):
            return _objection(goal, equation, is_shown=True)
    return _objection(goal, tight[-1] if tight else thin.condition, is_shown=False)


def _objection(goal: Goal, equation: Term, is_shown: bool) -> Malformation | Doubt:
    where = f"only where {text(equation)}, which the hypotheses do not give"
    if is_shown:
        return malformation(goal, f"the statement is defined {where}", equation)
    return Doubt(Concern.THIN_DOMAIN, f"the statement seems to be defined {where}; add that if it is what is meant")


def _needed_conditions(goal: Goal) -> list[Term]:
    """The side conditions, if the statement has no value without each of them."""
    if any(part.op in _GUARDS for part in subterms(goal.conclusion)):
        return []
    return [condition for condition in goal.side_conditions if condition.op != "has_value"]


def _has_opposite(goal: Goal, condition: Term) -> bool:
    """Whether a term and its negative must both be nonnegative, which needs no prover."""
    needed = _needed_conditions(goal)
    subject, *bound = condition.args
    opposite = subject.args[0] if subject.op == "neg" else -subject
    return all(map(is_zero, bound)) and condition in needed and condition.with_args(opposite, *bound) in needed


def _zero_symbols(goal: Goal, thin: ThinDomain) -> Iterator[Term]:
    """That a symbol is zero, for each that was wherever the statement had a value."""
    nonzero = frozenset[str]().union(*map(nonzero_symbols, thin.inside))
    for symbol in goal.symbols:
        if symbol in thin.condition.free and symbol.data in thin.inside[0].values and symbol.data not in nonzero:
            yield eq(symbol, zeros_like(symbol))


def _equalities(goal: Goal, condition: Term) -> Iterator[Term]:
    """The equations that hold on the boundary of a condition, the strongest first."""
    subject = condition.args[0]
    equations = []
    if condition.op in ("psd", "entries_nonnegative") or (condition.op == "ge" and is_zero(condition.args[1])):
        equations.append(_vanishes(subject))
    if condition.op == "distribution":
        equations.append(condition)
    if condition.op == "psd":
        equations.append(eq(det(subject), 0))
    return filter(None, (for_every_index(equation, goal.symbols) for equation in equations))


def _vanishes(term: Term) -> Term:
    """As a person would write it."""
    if term.op == "neg":
        return _vanishes(term.args[0])
    if term.op == "add" and term.args[1].op == "neg":
        return eq(term.args[0], term.args[1].args[0])
    return eq(term, zeros_like(term))


def _separates(equation: Term, thin: ThinDomain, digits: int) -> bool:
    """Whether it holds where the statement had a value, and certainly fails somewhere that the hypotheses allow."""
    goal = Goal(equation)
    return all(decide(goal, [one], digits)[0].ruling is Ruling.HOLDS for one in thin.inside) and any(
        decide(goal, [one], digits)[0].ruling is Ruling.FAILS for one in thin.outside
    )
