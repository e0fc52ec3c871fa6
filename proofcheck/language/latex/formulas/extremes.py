"""Minima, maxima, infima and suprema over values."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from proofcheck.core.symbols import var
from proofcheck.core.terms import ONE, Term, bind, node, substitute
from proofcheck.language.latex.formulas.attempt import Attempt
from proofcheck.language.latex.formulas.functions import some_shape
from proofcheck.language.latex.formulas.knowledge import Sort, space_of
from proofcheck.language.latex.formulas.names import name_of
from proofcheck.language.latex.formulas.survey import is_over_values, key_of
from proofcheck.language.latex.formulas.symbols import sides_of, sort_of_letter
from proofcheck.language.latex.formulas.syntax import EMPTY, Kind, Node, Unreadable, Why, joined

_LEAST = ("min", "inf")


def is_extreme(factor: Node) -> bool:
    if factor.base.kind is not Kind.WORD or factor.below is EMPTY:
        return False
    return factor.base.text in ("inf", "sup") or is_over_values(factor)


def variable_of(operator: Node, objective: Node) -> Node:
    r"""The one letter that it runs over: the `x` of `x \in C`, `\|x\| \le 1` and `0 < x`."""
    first = operator.below.items[0]
    sides = [first] if name_of(first) else [side for part in (first, *first.parts) for side in part.parts]
    named = [side for side in sides if name_of(side) and side.base.text in objective.letters]
    inside = [x for side in sides[:1] for x in side.walk() if x.kind is Kind.LETTER and x.text in objective.letters]
    if (
        not (named or len({x.text for x in inside}) == 1)
        or any(map(name_of, operator.below.items[1:] or ()))
        or (name_of(first) and len(operator.below.items) > 1)
    ):
        raise Unreadable(Why.BEYOND, f"{operator.latex} is an optimisation problem in several variables, or in none")
    return named[0] if named and (named[0] is sides[0] or not inside) else inside[0]


@contextmanager
def running(attempt: Attempt, operator: Node, objective: Node) -> Iterator[tuple[Term, list[Term]]]:
    """Binds its variable. Gives the symbol, and the constraints on it."""
    letter = variable_of(operator, objective)
    name, first = name_of(letter) or "", operator.below.items[0]
    home = first.parts[1] if first.text == r"\in" else EMPTY
    space = space_of(home) if home is not EMPTY else None
    if space and space.sort in (Sort.INDEX, Sort.SIZE):
        raise Unreadable(Why.BEYOND, f"{operator.latex} runs over integers")
    sort, sides = (space.sort, space.sides) if space else sort_of_letter(attempt, name, key_of(letter), False)
    is_value = sort in (Sort.SCALAR, Sort.VECTOR, Sort.ROW, Sort.MATRIX, Sort.SQUARE)
    symbol = var(
        attempt.unique(name), *(sides_of(attempt, sort, sides) if is_value else some_shape(attempt, name, None))
    )
    with attempt.binding({name: symbol}):
        stated = [item for item in operator.below.items if not name_of(item)]
        constraints = [attempt.value(item, "statement") for item in stated]
        yield symbol, [term for term in constraints if term.free]


def extreme_value(attempt: Attempt, factors: Sequence[Node]) -> Term:
    """A minimum is the value at a new point that attains it. An infimum is a new number that bounds the values."""
    operator, objective = factors[0], joined(Kind.PRODUCT, factors[1:])
    if objective is EMPTY:
        raise Unreadable(Why.BROKEN, f"nothing follows {operator.latex}")
    with running(attempt, operator, objective) as (symbol, constraints):
        value = attempt.scalar(objective)
    function = node("function_of", bind(symbol, value))
    outer = {x for term in attempt.bound.values() for x in term.free if x.op in ("var", "index")}
    if any(not outer.isdisjoint(term.free - {symbol}) for term in (value, *constraints)) or symbol not in value.free:
        raise Unreadable(Why.BEYOND, f"{operator.latex} is an optimisation problem within another operator")
    word, anywhere = operator.base.text, var("anywhere", *symbol.args)
    problem = tuple(substitute(term, {symbol: anywhere}) for term in (value, *constraints))
    if (word, problem) not in attempt.extremes:
        name = attempt.unique(f"{symbol.data.partition('#')[0]}_{word}" if word in ("min", "max") else f"value_{word}")
        attempt.extremes[word, problem] = _new_extreme(attempt, word, name, function, constraints)
    return attempt.extremes[word, problem]


def _new_extreme(attempt: Attempt, word: str, name: str, function: Term, constraints: list[Term]) -> Term:
    symbol, value = function.args[0].args
    point = var(name, *symbol.args)
    is_attained = word in ("min", "max")
    extreme = substitute(value, {symbol: point}) if is_attained else var(name, ONE, ONE)
    if value.op == "applied" and value.args[1:] == (symbol,) and word == "min":
        function = value.args[0]
    elif word == "max":
        function = node("function_of", bind(symbol, -value))
    sets = [term.args[0] for term in constraints if term.op == "contains" and term.args[1] is symbol]
    if is_attained and len(sets) == len(constraints) <= 1:
        attempt.assumed[node("minimizer_over" if sets else "minimizer", point, function, *sets)] = None
        return extreme
    attempt.assumed[for_all_that_meet(symbol, constraints, node("ge" if word in _LEAST else "le", value, extreme))] = (
        None
    )
    if is_attained:
        attempt.assumed |= {substitute(term, {symbol: point}): None for term in constraints}
    else:
        attempt.caveats[f"nothing is used of the {word} but that it is a bound"] = None
    return extreme


def for_all_that_meet(symbol: Term, constraints: Sequence[Term], statement: Term) -> Term:
    for constraint in reversed(constraints):
        statement = node("implies", constraint, statement)
    return node("for_all", bind(symbol, statement))
