"""Sums, products, maxima and minima over indices."""

from __future__ import annotations

from collections.abc import Sequence

from proofcheck.core.signature import is_scalar
from proofcheck.core.sizes import canonical
from proofcheck.core.symbols import index
from proofcheck.core.terms import ONE, Term, bind
from proofcheck.language.latex.formulas.attempt import SERIAL, Attempt
from proofcheck.language.latex.formulas.knowledge import range_of
from proofcheck.language.latex.formulas.survey import OVER_AN_INDEX, is_over_values
from proofcheck.language.latex.formulas.symbols import new_index
from proofcheck.language.latex.formulas.syntax import EMPTY, Kind, Node, Unreadable, Why, joined

Range = tuple[str, Term | None, Term | None]
"""A letter and its ends, as far as they are written."""
_RISING = {r"\le": 0, "<": 1}


def runs_over_index(factor: Node) -> bool:
    base = factor.base
    return base.kind is Kind.WORD and base.text in OVER_AN_INDEX and (factor.below is not EMPTY or base.text[0] == "\\")


def running_letters(operator: Node) -> list[str]:
    below = operator.below
    if below.kind is Kind.CONNECTIVE:
        return [below.parts[0].parts[1].text]
    items = [item.parts[0] if item.kind is Kind.RELATION else item for item in below.items]
    return [factor.text for item in items for factor in item.factors if factor.kind is Kind.LETTER]


def over_index(attempt: Attempt, factors: Sequence[Node]) -> tuple[Term, int]:
    """The term, and how many factors it takes up."""
    operator, name = factors[0], OVER_AN_INDEX[factors[0].base.text]
    ranges = _ranges(attempt, operator, name)
    length = _reach(attempt, factors[1:], {letter for letter, _, _ in ranges}, name)
    if not length:
        raise Unreadable(Why.BROKEN, f"nothing follows {operator.latex}")
    return _nested(attempt, name, ranges, joined(Kind.PRODUCT, factors[1 : length + 1])), length + 1


def _nested(attempt: Attempt, name: str, ranges: list[Range], body: Node) -> Term:
    if not ranges:
        return attempt.scalar(body) if name in ("max", "min") else attempt.value(body)
    symbol = bound_index(attempt, *ranges[0])
    with attempt.binding({ranges[0][0]: symbol}):
        inner = _nested(attempt, name, ranges[1:], body)
    if name == "product" and not is_scalar(inner):
        options = ["falling from the left", "rising from the left"]
        if attempt.pick("order of a product", options, "the index of a product of matrices") != options[0]:
            return attempt.make(name, bind(symbol, inner.T)).T
    return attempt.make(name, bind(symbol, inner))


def bound_index(attempt: Attempt, letter: str, low: Term | None, high: Term | None) -> Term:
    """Indices of one letter are told apart only where one would capture another."""
    in_use = {symbol.data for value in (*attempt.bound.values(), low or ONE, high or ONE) for symbol in value.free}
    name = next(name for count in range(len(in_use) + 1) if (name := f"{letter}{SERIAL}{count:02}") not in in_use)
    if high is not None:
        return index(name, low or ONE, high)
    return attempt.remembered(name, lambda: new_index(attempt, name, letter))


def _reach(attempt: Attempt, rest: Sequence[Node], letters: set[str], name: str) -> int:
    """A product or an extreme ends before the next such operator, unless what follows still has its index."""
    if name in ("sum", "mean"):
        return len(rest)
    for place, factor in enumerate(rest[1:], 1):
        if runs_over_index(factor) and not runs_over_index(rest[place - 1]):
            free = frozenset().union(*[later.letters for later in rest[place:]]) - set(running_letters(factor))
            if letters.isdisjoint(free):
                return place - (rest[place - 1].kind in (Kind.TIMES, Kind.SLASH))
    having = [place for place, factor in enumerate(rest) if not letters.isdisjoint(factor.letters)]
    if having and having[-1] + 1 < len(rest) and name == "product":
        options = ["the factors that have its index", "the whole product"]
        if attempt.pick("reach of a product", options, "the reach of a product over an index") == options[0]:
            return having[-1] + 1
    return len(rest)


def _ranges(attempt: Attempt, operator: Node, name: str) -> list[Range]:
    below, last = operator.below, operator.above
    letters = running_letters(operator)
    if is_over_values(operator) or not letters:
        what = "is an optimisation problem" if name in ("max", "min") else "names no index"
        raise Unreadable(Why.BEYOND, f"{operator.latex} {what}")
    high = None if last is EMPTY else attempt.integer(last)
    final = below.items[-1]
    if below.kind is Kind.CONNECTIVE and len(below.parts) == 2 and all(part.text in _RISING for part in below.parts):
        first, second = below.parts
        if first.parts[1].kind is Kind.LETTER:
            low = canonical(attempt.integer(first.parts[0]) + _RISING[first.text])
            return [(letters[0], low, canonical(attempt.integer(second.parts[1]) - _RISING[second.text]))]
    if all(factor.kind is Kind.LETTER for item in below.items for factor in item.factors):
        return [(letter, None, high) for letter in letters]
    if ends := _written_range(below):
        return [(letter, attempt.integer(ends[0]), attempt.integer(ends[1])) for letter in letters]
    is_simple = final.kind is Kind.RELATION and final.parts[0].kind is Kind.LETTER
    if is_simple and all(item.kind is Kind.LETTER for item in below.items[:-1]):
        if final.text == "=" and high is not None:
            return [(letter, attempt.integer(final.parts[1]), high) for letter in letters]
        if final.text in _RISING and len(letters) == 1 and name in ("max", "min"):
            return [(letters[0], None, canonical(attempt.integer(final.parts[1]) - _RISING[final.text]))]
    raise Unreadable(Why.BEYOND, f"the range of {operator.latex} is no run of integers with both its ends")


def _written_range(below: Node) -> tuple[Node, Node] | None:
    r"""`i \in [n]`, `i = 1, \dots, n`."""
    place = next((k for k, item in enumerate(below.items) if item.kind is Kind.RELATION), None)
    if place is None or below.items[place].text not in (r"\in", "="):
        return None
    ends = range_of(joined(Kind.LIST, [below.items[place].parts[1], *below.items[place + 1 :]]))
    return ends if ends and ends[1] is not EMPTY else None
