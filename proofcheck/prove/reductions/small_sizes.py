"""A claim about matrices of a small fixed size, as one about their entries."""

from __future__ import annotations

from functools import partial

from proofcheck.core.kernel.formulas import RELATIONS, all_of, eq, gap, le
from proofcheck.core.kernel.words import SCALAR
from proofcheck.core.terms import ONE, ZERO, Term, apart, fresh, node, substitute
from proofcheck.prove.facts import Fact, assumed, both, combined, generalised, inside, supposing, total
from proofcheck.prove.kinds import is_matrix_symbol, is_small
from proofcheck.prove.polynomials import with_value
from proofcheck.prove.reductions.forms import by_quadratic_form
from proofcheck.prove.scope import Effort, Scope
from proofcheck.prove.theories.small import entries, from_entries


def by_entries(scope: Scope, goal: Term) -> Fact | None:
    """Give the entries of the small symbols names; then take a small matrix entry by entry."""
    if goal.op not in RELATIONS:
        return None
    if any(is_matrix_symbol(symbol) and _is_small_matrix(scope, symbol) for symbol in goal.free):
        return _with_named_entries(scope, goal)
    if not _is_small_matrix(scope, gap(goal)):
        return None
    if goal.op != "eq":
        return by_quadratic_form(scope, goal)
    zeros = []
    for entry, _, _ in entries(scope, gap(goal)):
        zero = scope.show(eq(entry, 0), Effort.ALL)
        if zero is None:
            return None
        zeros.append(zero.gap)
    return combined(goal, from_entries(scope, gap(goal), zeros))


def _is_small_matrix(scope: Scope, term: Term) -> bool:
    shape = scope.algebra.shape(term)
    return shape != SCALAR and all(map(is_small, shape))


def _with_named_entries(scope: Scope, goal: Term) -> Fact | None:
    """Show the claim for matrices that are made of any scalars, and take that at the entries."""
    names: dict[Term, Term] = {}
    written: dict[Term, Term] = {}
    for symbol in sorted(filter(is_matrix_symbol, scope.symbols), key=lambda symbol: symbol.data):
        if _is_small_matrix(scope, symbol):
            parts = [_name(scope, names, entry) * (row @ column.T) for entry, row, column in entries(scope, symbol)]
            written[symbol] = total(parts)
    parts_given = [part for fact in scope.known.given for part in fact.parts()]
    kept = [fact for fact in parts_given if fact.formula.free.isdisjoint(written)]
    moved = [fact for fact in parts_given if fact not in kept and _can_move(fact.formula)]
    premise, wanted = substitute(all_of(*[fact.formula for fact in moved]), written), substitute(goal, written)

    symbols = scope.symbols.union(names.values())
    inner = Scope(scope.search, scope.context, symbols, kept, [wanted], scope.counters).assuming(premise)
    inner.known.given += [fact for part in assumed(premise).parts() for fact in _about_entries(inner, part)]
    shown = inner.show(wanted, Effort.ALL)
    if shown is None:
        return None
    general = supposing(premise, shown)
    for name in reversed(names.values()):
        general = generalised(name, general)
    for entry in names:
        general = general.at(entry)

    at_entries = {name: entry for entry, name in names.items()}
    equations = [
        combined(eq(symbol, substitute(value, at_entries)), from_entries(scope, symbol, [ZERO] * len(value.args)))
        for symbol, value in written.items()
    ]
    premises = [_moved(fact, fact.formula, equations, forward=True) for fact in moved]
    holds = both(*premises) if premises else combined(premise, ZERO)
    return _moved(general.applied(holds), goal, equations, forward=False)


def _name(scope: Scope, names: dict[Term, Term], entry: Term) -> Term:
    """A new scalar for an entry. The two sides of a symmetric matrix share theirs."""
    new = fresh(node("var", ONE, ONE, data=f"~e{len(names) + 1}"), *scope.symbols)
    return names.setdefault(scope.algebra.tidy(entry), new)


def _about_entries(scope: Scope, fact: Fact) -> list[Fact]:
    """The entries of a small zero matrix; the diagonal and the determinant of a semidefinite one."""
    relation = fact.formula
    if relation.op not in RELATIONS or not _is_small_matrix(scope, gap(relation)):
        return []
    places = entries(scope, gap(relation))
    if relation.op == "eq":
        return [combined(eq(entry, 0), row.T @ fact.gap @ column) for entry, row, column in places]
    diagonal = [(entry, row) for entry, row, column in places if row is column]
    found = [combined(le(0, entry), node("sandwich", row, fact.gap)) for entry, row in diagonal]
    signs = scope.theorem(f"{relation.op}_det", *relation.args).applied(fact).part(0)
    return [*found, signs]


def _can_move(formula: Term) -> bool:
    """Whether it is made of relations, so that equals can be put for equals in it."""
    if formula.op == "for_all":
        return _can_move(formula.args[0].args[1])
    return formula.op in RELATIONS or (formula.op in ("and", "implies") and all(map(_can_move, formula.args)))


def _moved(fact: Fact, formula: Term, equations: list[Fact], *, forward: bool) -> Fact:
    """From a formula about some symbols to the same about what they equal, or back."""
    values = {equation.formula.args[0]: equation.formula.args[1] for equation in equations}

    def target(part: Term, forward: bool) -> Term:
        return substitute(part, values) if forward else part

    if formula.free.isdisjoint(values):
        return fact
    if formula.op == "and":
        return both(*[_moved(fact.part(k), part, equations, forward=forward) for k, part in enumerate(formula.args)])
    if formula.op == "implies":
        premise, conclusion = formula.args
        earlier = _moved(assumed(target(premise, forward)), premise, equations, forward=not forward)
        return supposing(
            target(premise, forward), _moved(fact.applied(earlier), conclusion, equations, forward=forward)
        )
    if formula.op == "for_all":
        symbol, body = apart(formula.args[0], fact.proof, *values.values())
        return generalised(symbol, _moved(fact.at(symbol), body, equations, forward=forward))
    witness, current = fact.gap, gap(formula)
    for equation in equations:
        symbol = equation.formula.args[0]
        rows, columns = symbol.args
        change = inside(partial(with_value, current, symbol), equation, (rows, columns)).gap
        witness, current = (
            witness - change if forward else witness + change,
            with_value(current, symbol, values[symbol]),
        )
    return combined(target(formula, forward), witness)
