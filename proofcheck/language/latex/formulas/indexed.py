"""Sums, products, maxima and minima over indices."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce
from itertools import takewhile
from typing import NamedTuple

from proofcheck.core.signature import OPS, columns, is_scalar, rows
from proofcheck.core.sizes import canonical
from proofcheck.core.symbols import index
from proofcheck.core.terms import ONE, Term, bind, node, substitute
from proofcheck.language.latex.formulas.attempt import SERIAL, Attempt
from proofcheck.language.latex.formulas.dots import general_item
from proofcheck.language.latex.formulas.knowledge import Sort, is_interval, range_of
from proofcheck.language.latex.formulas.names import name_of, spelled
from proofcheck.language.latex.formulas.selections import Selection, is_of_pairs, selection_of
from proofcheck.language.latex.formulas.subsets import indices_in, is_a_support, is_in
from proofcheck.language.latex.formulas.survey import OVER_AN_INDEX, USUAL_INDICES, key_of, running_letters
from proofcheck.language.latex.formulas.symbols import member, new_index
from proofcheck.language.latex.formulas.syntax import EMPTY, Kind, Node, Unreadable, Why, joined

_OF_POINTS = "i'"
"""The index of points that have none. It is no letter of any formula."""
_RISING = {r"\le": 0, "<": 1}
_STEPS = ("k", "s", "t", "tau")
_FALLING = {r"\ge": 0, ">": 1}


class Range(NamedTuple):
    """A letter and its ends, as far as they are written."""

    letter: str
    low: Node = EMPTY
    high: Node = EMPTY
    but: Node = EMPTY
    """The one value that it leaves out."""


def runs_over_index(factor: Node) -> bool:
    base = factor.base
    return base.kind is Kind.WORD and base.text in OVER_AN_INDEX and (factor.below is not EMPTY or base.text[0] == "\\")


def over_index(attempt: Attempt, factors: Sequence[Node]) -> tuple[Term, int]:
    """The term, and how many factors it takes up."""
    operator, name = factors[0], OVER_AN_INDEX[factors[0].base.text]
    if (selection := selection_of(operator)) and factors[1:]:
        return _over_selection(attempt, selection, is_of_pairs(operator), joined(Kind.PRODUCT, factors[1:])), len(
            factors
        )
    ranges = _ranges(attempt, operator, factors[1:])
    length = _reach(attempt, factors[1:], {own.letter for own in ranges}, name)
    if not length:
        raise Unreadable(Why.BROKEN, f"nothing follows {operator.latex}")
    return _nested(attempt, name, ranges, joined(Kind.PRODUCT, factors[1 : length + 1])), length + 1


def _over_selection(attempt: Attempt, selection: Selection, has_pairs: bool, body: Node) -> Term:
    """A sum over all indices, in which those that are not selected have the weight 0."""
    low, high = (None if end is EMPTY else _end(attempt, end) for end in selection.ends)
    homes = selection.homes
    if len(homes) == 1 and _is_the_only_range(attempt, homes[0][0]) and not (has_pairs and len(selection.letters) > 1):
        whole, homes = homes[0][0], ()
        high = _count(attempt, whole) if whole.outline in attempt.problem.survey.barred else None
    values: dict[str, Term] = {}
    for letter in selection.letters or [_OF_POINTS]:
        with attempt.binding(values):
            values[letter] = bound_index(attempt, letter.strip("'"), low, high)
    indices = list(values.values())
    values |= {point.text: _point(attempt, point, indices[0]) for point in selection.points}
    tuples = [indices] if has_pairs else [[index] for index in indices]
    with attempt.binding(values):
        demands = [attempt.value(condition, "statement") for condition in selection.conditions]
        for home, is_inside in homes:
            demands += [x if is_inside else node("not", x) for x in (is_in(attempt, own, home) for own in tuples)]
        term = attempt.value(body)
    term = attempt.make("indicator", reduce(OPS["and"], demands)) * term if demands else term
    for symbol in reversed(indices):
        term = _over(attempt, "sum", symbol, term, low or symbol.args[0], symbol.args[1])
    return term


def _point(attempt: Attempt, letter: Node, position: Term) -> Term:
    r"""The x of `\sum_{x \in S}` is a member of a family."""
    attempt.spellings.setdefault(f"{letter.text}_", letter.latex)
    return member(attempt, f"{letter.text}_", position, like=letter.text)


def _is_the_only_range(attempt: Attempt, home: Node) -> bool:
    """Its members may then be numbered from 1."""
    is_named = name_of(home) is not None and not home.base.text.endswith("_bb")
    return is_named and attempt.problem.survey.ranges == {home.outline} and not indices_in(attempt, home)


def _count(attempt: Attempt, home: Node) -> Term:
    name = f"n_{spelled(home)}"
    attempt.spellings.setdefault(name, f"|{home.latex}|")
    attempt.caveats[f"the number of members of {home.latex} is taken for any number"] = None
    return node("dim", data=name)


def cardinality(attempt: Attempt, written: Node) -> Term | None:
    """`|S|`, if S is a set: a sum runs over it, or it is declared or set as one."""
    problem, head = attempt.problem, written.factors[0]
    is_one_of_several = written.outline in problem.survey.ranges and not _is_the_only_range(attempt, written)
    if is_one_of_several or is_a_support(attempt, written):
        symbol = bound_index(attempt, "i", None, None)
        return attempt.make("sum", bind(symbol, attempt.make("indicator", is_in(attempt, [symbol], written))))
    name = name_of(written)
    declared, meaning = problem.declared(name or "", key_of(head)), problem.by_name.get(name or "")
    is_set = declared.sort is Sort.SET if declared else head.base.text.endswith("_cal")
    is_set = meaning.definition.right.base.text == "{}" if meaning else is_set
    if name and (is_set or written.outline in problem.survey.ranges) and not indices_in(attempt, written):
        return _count(attempt, written)
    return None


def _nested(attempt: Attempt, name: str, ranges: list[Range], body: Node) -> Term:
    if not ranges:
        return attempt.scalar(body) if name in ("max", "min") else attempt.value(body)
    own = ranges[0]
    low, high = (None if end is EMPTY else _end(attempt, end) for end in (own.low, own.high))
    symbol = bound_index(attempt, own.letter, low, high)
    with attempt.binding({own.letter: symbol}):
        inner = _nested(attempt, name, ranges[1:], body)
    if own.but is EMPTY:
        return _over(attempt, name, symbol, inner, low or symbol.args[0], symbol.args[1])
    if name not in ("sum", "product") or (name == "product" and not is_scalar(inner)):
        raise Unreadable(Why.BEYOND, f"a range leaves out {own.but.latex}")
    gap = attempt.integer(own.but)
    if high is not None:
        attempt.ranges.needs.append((gap, high))
    before = _over(attempt, name, symbol, inner, low or symbol.args[0], canonical(gap - 1))
    after = _over(attempt, name, symbol, inner, canonical(gap + 1), symbol.args[1])
    return before + after if name == "sum" else before * after


def _over(attempt: Attempt, name: str, symbol: Term, inner: Term, low: Term, high: Term) -> Term:
    """Over a part of the symbol's range, or all of it."""
    narrow = symbol.with_args(low, high)
    inner = inner if narrow is symbol else substitute(inner, {symbol: narrow})
    if name == "product" and not is_scalar(inner):
        options = ["falling from the left", "rising from the left"]
        if attempt.pick("order of a product", options, "the index of a product of matrices") != options[0]:
            return attempt.make(name, bind(narrow, inner.T)).T
    return attempt.make(name, bind(narrow, inner))


def _end(attempt: Attempt, written: Node) -> Term:
    """What holds of all partial sums holds of a series, so infinity is some integer."""
    if not written.is_word(r"\infty"):
        return attempt.integer(written)
    end = node("dim", data="N_inf")
    attempt.spellings[end.data] = r"\infty"
    attempt.opaque.setdefault(end, (Unreadable(Why.BEYOND, "it has an infinite sum or product"), False))
    return end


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


def _ranges(attempt: Attempt, operator: Node, rest: Sequence[Node]) -> list[Range]:
    below, last = operator.below, operator.above
    letters = running_letters(operator)
    if below is EMPTY:
        letters = sorted(joined(Kind.PRODUCT, rest).letters & {"i", "j", "k"} - attempt.bound.keys())
    if not letters or (below is EMPTY and len(letters) > 1):
        raise Unreadable(Why.BEYOND, f"{operator.latex} names no index")
    if all(factor.kind is Kind.LETTER for item in below.items for factor in item.factors):
        return [Range(letter, EMPTY, last) for letter in letters]
    if below.text == r"\in" and below.parts[1].text == "[]" and is_interval(below.parts[1]):
        return [Range(letter, *below.parts[1].parts) for letter in letters]
    if ends := _written_range(below):
        return [Range(letter, *ends) for letter in letters]
    ranges = _between(below) if below.kind is Kind.CONNECTIVE else _by_conditions(attempt, operator, letters)
    if not ranges:
        raise Unreadable(Why.BEYOND, f"the range of {operator.latex} is no run of integers with both its ends")
    return ranges


def _shifted(end: Node, step: int) -> Node:
    one = Node(Kind.NUMBER, "1")
    return Node(Kind.SUM, "", (end, one if step > 0 else Node(Kind.NEGATED, "", (one,))), end.tokens) if step else end


def _between(below: Node) -> list[Range]:
    r"""`0 \le k < T`, `1 \le i, j \le n` and `1 \le i < j \le n`."""
    links = below.parts
    letters = [link.parts[1].items for link in links[:-1]]
    if any(link.text not in _RISING for link in links) or any(
        x.kind is not Kind.LETTER for own in letters for x in own
    ):
        return []
    high = _shifted(links[-1].parts[1], -_RISING[links[-1].text])
    lows = [_shifted(link.parts[0], _RISING[link.text]) for link in links]
    return [Range(letter.text, low, high) for own, low in zip(letters, lows, strict=False) for letter in own]


def _by_conditions(attempt: Attempt, operator: Node, letters: list[str]) -> list[Range]:
    r"""`i = 1`, `j < i`, `j \ne i` and several of these; or `i \in S`, where every index runs through that S."""
    ranges = {letter: Range(letter, EMPTY, operator.above) for letter in letters}
    listed: list[str] = []
    for item in operator.below.items:
        left, right = item.parts if item.kind is Kind.RELATION else (item, EMPTY)
        if left.kind is not Kind.LETTER:
            return []
        listed.append(left.text)
        if right is EMPTY:
            continue
        if item.text not in ("=", r"\in") and left.text == "i" and _runs_too(attempt, right):
            ranges = {right.text: Range(right.text, EMPTY, operator.above)} | ranges
        for letter in listed:
            if item.text == "=" or item.text in _FALLING:
                ranges[letter] = ranges[letter]._replace(low=_shifted(right, _FALLING.get(item.text, 0)))
                if item is operator.below and _is_a_series(operator):
                    ranges[letter] = ranges[letter]._replace(high=Node(Kind.WORD, r"\infty"))
            elif item.text in _RISING:
                ranges[letter] = ranges[letter]._replace(high=_shifted(right, -_RISING[item.text]))
                if ranges[letter].low is EMPTY and letter in _STEPS:
                    starts = ["0", "1"] if item.text == "<" else ["1", "0"]
                    first = attempt.pick(("start", letter), starts, f"the start of {operator.latex}")
                    ranges[letter] = ranges[letter]._replace(low=Node(Kind.NUMBER, first))
            elif item.text == r"\ne":
                ranges[letter] = ranges[letter]._replace(but=right)
            elif item.text != r"\in" or attempt.problem.survey.ranges != {right.outline} or letter not in USUAL_INDICES:
                return []
        listed = []
    return list(ranges.values())


def _is_a_series(operator: Node) -> bool:
    r"""As `\sum_{k \ge 0}` is."""
    is_from_a_number = operator.below.text == r"\ge" and operator.below.parts[1].text in ("0", "1")
    return is_from_a_number and operator.above is EMPTY and operator.base.is_word(r"\sum", r"\prod")


def _runs_too(attempt: Attempt, other: Node) -> bool:
    r"""As the j of `\sum_{i < j}` does, unless it has a value outside the sum."""
    is_free = other.is_letter("j") and other.text not in attempt.bound
    return is_free and other.text not in _outside_sums(attempt.problem.formula)


def _outside_sums(written: Node) -> frozenset[str]:
    parts = list(takewhile(lambda factor: not runs_over_index(factor), written.parts))
    return frozenset().union(*map(_outside_sums, parts)) if written.parts else written.letters


def _written_range(below: Node) -> tuple[Node, Node] | None:
    r"""`i \in [n]`, `i = 1, \dots, n`."""
    place = next((k for k, item in enumerate(below.items) if item.kind is Kind.RELATION), None)
    if place is None or below.items[place].text not in (r"\in", "="):
        return None
    ends = range_of(joined(Kind.LIST, [below.items[place].parts[1], *below.items[place + 1 :]]))
    return ends if ends and ends[1] is not EMPTY else None


def listed(attempt: Attempt, items: Sequence[Node], is_column: bool) -> Term | None:
    r"""The row or the column of `a_1, \dots, a_n`. Vectors in a row are the columns of a matrix."""
    found = general_item(items)
    if found is None:
        return None
    letter, general, last = found
    count = attempt.integer(last)
    symbol = bound_index(attempt, letter, ONE, count)
    with attempt.binding({letter: symbol}):
        item = attempt.value(general)
    if (rows if is_column else columns)(item) is not ONE:
        raise attempt.conflict(lambda: f"{items[0].latex} and the blocks that dots leave out are too large")
    unit = attempt.make("unit", count, symbol)
    placed = item * (unit if is_column else unit.T) if is_scalar(item) else unit @ item if is_column else item @ unit.T
    return attempt.make("sum", bind(symbol, placed))
