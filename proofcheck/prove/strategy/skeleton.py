"""Arithmetic on known relations, with their large scalars left unopened.

A step of a paper often only adds and scales earlier bounds. Multiplied out, their terms would swamp the search.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterator

from proofcheck.core.kernel.formulas import all_of, implies, le, same
from proofcheck.core.signature import is_scalar
from proofcheck.core.sizes import is_size
from proofcheck.core.terms import ONE, Term, names_in, node, number, subterms, unused
from proofcheck.prove.facts import Fact, both, generalised
from proofcheck.prove.scope import Effort, Scope

_COMPARISONS = ("eq", "le", "lt")
_ARITHMETIC = frozenset({"add", "neg", "mul", "div", "inv", "sqrt", "exp", "log", "abs"})
_NEVER_NEGATIVE = frozenset({"fro", "sigma", "sigma_max", "sigma_min", "norm_nuclear", "norm_1", "norm_inf", "rank"})


class _Naming:
    """A new scalar for each part that is no arithmetic of scalars."""

    def __init__(self, scope: Scope, formulas: list[Term], constants: Collection[Term]) -> None:
        self._constants = constants
        self._meter, self._names = scope.search.meter, unused("c", names_in(*scope.symbols))
        self._unsquared = {part for formula in formulas for part in _unsquared_parts(formula)}
        self.values: dict[Term, Term] = {}

    def skeleton(self, term: Term) -> Term:
        if term.op == "number":
            return term
        # A part that occurs only squared is named with its square, which halves the degree.
        is_named = term in self._constants or (_is_square_of_part(term) and term.args[0] not in self._unsquared)
        if _is_arithmetic(term) and not is_named:
            return term.with_args(*map(self.skeleton, term.args))
        for name, value in self.values.items():
            if value.free == term.free and same(value, term, self._meter):
                return name
        name = node("var", ONE, ONE, data=next(self._names))
        self.values[name] = term
        return name


def _is_arithmetic(term: Term) -> bool:
    if term.op == "power":
        return term.args[1].op == "number"
    return term.op in _COMPARISONS or (term.op in _ARITHMETIC and all(map(is_scalar, term.args)))


def _is_square_of_part(term: Term) -> bool:
    return term.op == "power" and term.args[1] is number(2) and not _is_arithmetic(term.args[0])


def _unsquared_parts(term: Term) -> Iterator[Term]:
    if not _is_arithmetic(term):
        yield term
    elif not _is_square_of_part(term):
        for arg in term.args:
            yield from _unsquared_parts(arg)


def by_skeleton(scope: Scope, goal: Term) -> Fact | None:
    """The goal as a fact about any scalars, from the given relations that share them."""
    if not _compares_scalars(goal):
        return None
    given = [part for fact in scope.known.given for part in fact.parts() if _compares_scalars(part.formula)]
    given = [fact for fact in given if fact.formula.free <= scope.symbols]
    # Of a factor such as `sqrt(2) - 1` that a known relation has too, mostly just the sign matters.
    known = set(subterms(*[fact.formula for fact in given]))
    constants = {part for part in subterms(goal) if part.op == "add" and not part.free and part in known}
    return (_by_names(scope, goal, given, constants) if constants else None) or _by_names(scope, goal, given, ())


def _by_names(scope: Scope, goal: Term, given: list[Fact], constants: Collection[Term]) -> Fact | None:
    naming = _Naming(scope, [goal, *[fact.formula for fact in given]], constants)
    wanted = naming.skeleton(goal)
    facts = {naming.skeleton(fact.formula): fact for fact in given}
    facts = {formula: facts[formula] for formula in _relevant(wanted, list(facts))}
    names = wanted.free.union(*[formula.free for formula in facts])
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


def _relevant(goal: Term, formulas: list[Term]) -> list[Term]:
    """Those that a chain of shared symbols ties to the goal, and that have at most one symbol all to themselves."""
    uses = Counter(name for formula in (goal, *formulas) for name in formula.free)
    formulas = [formula for formula in formulas if sum(uses[name] == 1 for name in formula.free) <= 1]
    names = goal.free
    while (more := names.union(*[formula.free for formula in formulas if formula.free & names])) != names:
        names = more
    return [formula for formula in formulas if formula.free & names]


def _sign(scope: Scope, value: Term) -> Fact | None:
    if is_size(value):
        return scope.show(le(1, value)) or scope.show(le(0, value))
    if not value.free:
        return Scope.root(scope.search, frozenset(), []).show(le(0, value), Effort.TRY)
    is_square = _is_square_of_part(value) or (value.op == "inner" and value.args[0] is value.args[1])
    return scope.show(le(0, value)) if is_square or value.op in _NEVER_NEGATIVE else None
