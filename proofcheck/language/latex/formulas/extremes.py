"""Minima, maxima, infima and suprema over values."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from proofcheck.core.meaning.logic import every
from proofcheck.core.symbols import var
from proofcheck.core.terms import ONE, Term, bind, node, substitute
from proofcheck.language.latex.formulas.attempt import Attempt
from proofcheck.language.latex.formulas.functions import some_shape
from proofcheck.language.latex.formulas.knowledge import Sort, space_of
from proofcheck.language.latex.formulas.names import is_capital, name_of
from proofcheck.language.latex.formulas.notations import CALL_BRACKETS
from proofcheck.language.latex.formulas.survey import is_over_values, key_of, running_letters, survey_of
from proofcheck.language.latex.formulas.symbols import sides_of, sort_of_letter
from proofcheck.language.latex.formulas.syntax import EMPTY, Kind, Node, Unreadable, Why, joined, relation, scripted

EXTREMES = ("min", "max", "inf", "sup")
_LEAST = ("min", "inf")


def is_extreme(factor: Node) -> bool:
    if factor.base.kind is not Kind.WORD or factor.below is EMPTY:
        return False
    return is_over_values(factor)


def with_whole_objective(side: Node) -> Node:
    r"""`\min_x f(x) + g(x)` is one minimum, if its last summand has the variable. So is `\min \{f(x) : x > 0\}`."""
    if len(side.factors) == 2 and side.parts[0].is_word(*EXTREMES) and side.parts[1].text == "{}":
        inside = side.parts[1].parts
        objective, *conditions = _demands(inside[0]) if len(inside) == 1 else [EMPTY]
        if conditions and objective.kind is not Kind.RELATION:
            operator = scripted(side.parts[0], joined(Kind.LIST, conditions), EMPTY)
            return Node(Kind.PRODUCT, "", (operator, _bracketed(objective)), side.tokens)
    first = side.parts[0].factors if side.kind is Kind.SUM else ()
    if len(first) < 2 or not is_extreme(first[0]) or side.parts[-1].letters.isdisjoint(_running_in(first[0])):
        return side
    if any(is_extreme(part) for summand in side.parts[1:] for part in summand.walk()):
        return side
    body = joined(Kind.SUM, [joined(Kind.PRODUCT, first[1:]), *side.parts[1:]])
    return joined(Kind.PRODUCT, [first[0], _bracketed(body)])


def _bracketed(body: Node) -> Node:
    return Node(Kind.FENCE, "[]", (body,), body.tokens)


def _running_in(operator: Node) -> Sequence[str] | frozenset[str]:
    r"""Without a letter of its own in the subscript, as in `\|x\| = 1`, any of those there may be the variable."""
    return running_letters(operator) or operator.below.letters


def _demands(below: Node) -> list[Node]:
    r"""The items of a subscript, which `x : p`, `x \mid p` and `\{x : p, q\}` have as `x, p, q` does."""
    if below.kind is Kind.LIST or (below.kind is Kind.FENCE and below.text == "{}"):
        return [demand for item in below.parts for demand in _demands(item)]
    if below.kind is Kind.RELATION and below.text == r"\mid":
        return [*_demands(below.parts[0]), *_demands(below.parts[1])]
    if (
        below.kind is not Kind.CONNECTIVE
        or below.text != "and"
        or any(x.kind is not Kind.RELATION for x in below.parts)
    ):
        return [below]
    found = []
    for place, link in enumerate(below.parts):
        # A comma between two relations has been parsed as a list that they share.
        left, right = link.parts
        left = left.items[-1] if place and left.items else left
        right = right.items[0] if place + 1 < len(below.parts) and right.items else right
        if link.text not in (":", r"\mid"):
            found.append(relation(left, link.text, right))
        elif not place:
            found.append(left)
    return found


def _variable_of(operator: Node, objective: Node) -> Node:
    r"""The one letter that it runs over: the `x` of `x \in C`, `\|Ax\| \le 1` and `0 < x`."""
    first, *others = _demands(operator.below) or [EMPTY]
    sides = [first] if name_of(first) else [side for part in (first, *first.parts) for side in part.parts]
    named = [side for side in sides if name_of(side) and side.base.text in objective.letters]
    inside = [x for side in sides[:1] for x in side.walk() if x.kind is Kind.LETTER and x.text in objective.letters]
    inside = [x for x in inside if not is_capital(x.text)] or inside
    is_listed_with = name_of(first) and others and first.letters.isdisjoint(others[0].letters)
    if not (named or len({x.text for x in inside}) == 1) or any(map(name_of, others)) or is_listed_with:
        raise Unreadable(Why.BEYOND, f"{operator.latex} is an optimisation problem in several variables, or in none")
    return named[0] if named and (named[0] is sides[0] or not inside) else inside[0]


@contextmanager
def running(attempt: Attempt, operator: Node, objective: Node) -> Iterator[tuple[Term, list[Term]]]:
    """Binds its variable. Gives the symbol, and the constraints on it."""
    letter, demands = _variable_of(operator, objective), _demands(operator.below)
    name = name_of(letter) or ""
    if any(called == name and argument for called, argument in survey_of(objective).calls):
        raise Unreadable(Why.BEYOND, f"{operator.latex} runs over functions")
    home = demands[0].parts[1] if demands[0].text == r"\in" else EMPTY
    home = home.parts[0] if home.text == r"\setminus" and home.parts else home
    space = space_of(home) if home is not EMPTY else None
    if space and space.sort in (Sort.INDEX, Sort.SIZE):
        raise Unreadable(Why.BEYOND, f"{operator.latex} runs over integers")
    sort, sides = (space.sort, space.sides) if space else sort_of_letter(attempt, name, key_of(letter), False)
    is_value = sort in (Sort.SCALAR, Sort.VECTOR, Sort.ROW, Sort.MATRIX, Sort.SQUARE)
    symbol = var(
        attempt.unique(name), *(sides_of(attempt, sort, sides) if is_value else some_shape(attempt, name, None))
    )
    with attempt.binding({name: symbol}):
        stated = [item for item in demands if not name_of(item)]
        constraints = [attempt.value(item, "statement") for item in stated]
        yield symbol, [term for term in constraints if term.free]


def is_whole_extreme(side: Node) -> bool:
    return len(side.factors) > 1 and is_extreme(side.parts[0])


def extremum(attempt: Attempt, side: Node) -> Term:
    """A whole side, or the whole objective of one, as the language's `Sup` or `Inf`."""
    operator, objective = side.parts[0], joined(Kind.PRODUCT, side.parts[1:])
    while objective.kind is Kind.FENCE and objective.text in CALL_BRACKETS and len(objective.parts) == 1:
        objective = objective.parts[0]
    with running(attempt, operator, objective) as (symbol, constraints):
        value = extremum(attempt, objective) if is_whole_extreme(objective) else attempt.scalar(objective)
    if symbol not in value.free:
        raise Unreadable(Why.UNRESOLVED, f"how {objective.latex} depends on the variable is not known")
    where = [bind(symbol, every(constraints))] if constraints else []
    return node("inf" if operator.base.text in _LEAST else "sup", bind(symbol, value), *where)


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
