"""Arithmetic on known relations, with their large scalars left unopened.

A step of a paper often only adds and scales earlier bounds. Multiplied out, their terms would swamp the search.
"""

from __future__ import annotations

from proofcheck.core.kernel.formulas import all_of, implies, le, same
from proofcheck.core.signature import is_scalar
from proofcheck.core.sizes import is_size
from proofcheck.core.terms import ONE, Term, names_in, node, unused
from proofcheck.prove.facts import Fact, both, generalised
from proofcheck.prove.scope import Effort, Scope

_COMPARISONS = ("eq", "le", "lt")
_ARITHMETIC = frozenset({"add", "neg", "mul", "div", "inv", "sqrt", "exp", "log", "abs"})
_NEVER_NEGATIVE = frozenset({"fro", "sigma", "sigma_max", "sigma_min", "norm_nuclear", "norm_1", "norm_inf", "rank"})


class _Naming:
    """A new scalar for each part that is no arithmetic of scalars."""

    def __init__(self, scope: Scope) -> None:
        self._meter, self._names = scope.search.meter, unused("c", names_in(*scope.symbols))
        self.values: dict[Term, Term] = {}

    def skeleton(self, term: Term) -> Term:
        if term.op == "number":
            return term
        if term.op in _COMPARISONS or (term.op in _ARITHMETIC and all(map(is_scalar, term.args))):
            return term.with_args(*map(self.skeleton, term.args))
        if term.op == "power" and term.args[1].op == "number":
            return term.with_args(self.skeleton(term.args[0]), term.args[1])
        for name, value in self.values.items():
            if value.free == term.free and same(value, term, self._meter):
                return name
        name = node("var", ONE, ONE, data=next(self._names))
        self.values[name] = term
        return name


def by_skeleton(scope: Scope, goal: Term) -> Fact | None:
    """The goal as a fact about any scalars, from the given relations that share them."""
    if not _compares_scalars(goal):
        return None
    naming = _Naming(scope)
    wanted = naming.skeleton(goal)
    given = [part for fact in scope.known.given for part in fact.parts() if _compares_scalars(part.formula)]
    facts = {naming.skeleton(fact.formula): fact for fact in given if fact.formula.free <= scope.symbols}
    names = _connected(wanted, list(facts))
    facts = {formula: fact for formula, fact in facts.items() if formula.free and formula.free <= names}
    values = {name: value for name, value in naming.values.items() if name in names}
    if not any(values[name].op != "var" and not is_size(values[name]) for formula in facts for name in formula.free):
        return None
    for value in values.values():
        if sign := _sign(scope, value):
            facts[naming.skeleton(sign.formula)] = sign

    rule = implies(all_of(*facts), wanted)
    shown = Scope.root(scope.search, frozenset(values), [wanted]).show(rule, Effort.ALL)
    if shown is None:
        return None
    for name in reversed(values):
        shown = generalised(name, shown)
    shown = Fact(shown.formula, node("closed", shown.proof))
    for value in values.values():
        shown = shown.at(value)
    return Fact(goal, shown.applied(both(*facts.values())).proof)


def _compares_scalars(formula: Term) -> bool:
    return formula.op in _COMPARISONS and all(map(is_scalar, formula.args))


def _connected(goal: Term, formulas: list[Term]) -> frozenset[Term]:
    """The symbols of the goal, and those that a chain of the formulas ties to them."""
    names = goal.free
    while (more := names.union(*[formula.free for formula in formulas if formula.free & names])) != names:
        names = more
    return names


def _sign(scope: Scope, value: Term) -> Fact | None:
    if is_size(value):
        return scope.show(le(1, value)) or scope.show(le(0, value))
    is_length = value.op == "inner" and value.args[0] is value.args[1]
    return scope.show(le(0, value)) if is_length or value.op in _NEVER_NEGATIVE else None
