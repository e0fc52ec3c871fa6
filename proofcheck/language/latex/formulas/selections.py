r"""The subscript of a sum that runs over a set or over what meets a condition, as in `\sum_{i : y_i > 0}`."""

from __future__ import annotations

from typing import NamedTuple

from proofcheck.language.latex.formulas.knowledge import is_interval, range_of
from proofcheck.language.latex.formulas.names import is_set_as_array
from proofcheck.language.latex.formulas.syntax import EMPTY, Kind, Node, memoised

MEMBERSHIPS = (r"\in", r"\notin", r"\not\in")
_SUCH_THAT = (":", r"\mid")
_USUAL_POINTS = ("x", "y", "z", "w", "theta")


class Selection(NamedTuple):
    letters: tuple[str, ...]
    """Its indices. Points such as those of `(x, y) \\in S` have none that is written."""
    points: tuple[Node, ...]
    ends: tuple[Node, Node]
    homes: tuple[tuple[Node, bool], ...]
    """Each set, with whether the members are in it or outside it."""
    conditions: tuple[Node, ...]


@memoised
def selection_of(operator: Node) -> Selection | None:
    """None for a run of integers, and for what is not understood."""
    items = [own for item in operator.below.items for own in _parted(item)]
    first = next((k for k, item in enumerate(items) if item.kind in (Kind.RELATION, Kind.CONNECTIVE)), None)
    if not operator.base.is_word(r"\sum") or first is None:
        return None
    has_such_that = len(items) > len(operator.below.items)
    is_headed = items[first].text in (*MEMBERSHIPS, "=") and items[first].parts[0].kind is not Kind.NUMBER
    is_headed = is_headed and not (has_such_that and first)
    written = [*items[:first], *items[first].parts[:1] * is_headed]
    members = [x for item in written for x in (item.parts if item.text == "()" else (item,))]
    if not members or any(member.base.kind is not Kind.LETTER for member in members):
        return None
    ends, homes, conditions = (EMPTY, operator.above), [], []
    for item in items[first:]:
        is_of_members = item.kind is Kind.RELATION and item.parts[0].outline == written[-1].outline
        right = item.parts[-1] if item.parts else EMPTY
        if is_of_members and item.text == "=" and item is items[first] and is_headed:
            ends = (right, operator.above)
        elif is_of_members and item.text == r"\in" and (run := _run(right)):
            ends = run
        elif is_of_members and item.text in MEMBERSHIPS:
            whole = _run(right.parts[0]) if right.text == r"\setminus" else None
            ends = whole or ends
            homes.append((right.parts[1], item.text != r"\in") if whole else (right, item.text == r"\in"))
        elif item.kind in (Kind.RELATION, Kind.CONNECTIVE):
            conditions.append(item)
        else:
            return None
    if not (homes or has_such_that) or (homes and len(written) > 1 and items[first] is not items[-1]):
        return None
    numbering = dict.fromkeys(letter for member in members for letter in sorted(member.below.letters))
    are_points = not numbering and any(x.text in _USUAL_POINTS or is_set_as_array(x.base.text) for x in members)
    letters = () if are_points else tuple(numbering or [member.base.text for member in members])
    if len(written) > 1 and homes and (are_points or numbering):
        return None
    return Selection(letters, tuple(members) if are_points else (), ends, tuple(homes), tuple(conditions))


def is_of_pairs(operator: Node) -> bool:
    r"""Whether its sets hold tuples, as in `(i, j) \in E`, and not each index, as in `i, j \in S`."""
    return any(part.text in MEMBERSHIPS and part.parts[0].text == "()" for part in operator.below.walk() if part.parts)


def _run(home: Node) -> tuple[Node, Node] | None:
    if home.text == "[]" and is_interval(home):
        return home.parts[0], home.parts[1]
    return range_of(home)


def _parted(item: Node) -> list[Node]:
    r"""At its colon. The parser has made one chain of `k \in S : a_k > 0`."""
    links = item.parts if item.kind is Kind.CONNECTIVE else (item,)
    place = next((k for k, link in enumerate(links) if link.kind is Kind.RELATION and link.text in _SUCH_THAT), None)
    if place is None or place + 1 == len(links):
        return [item]
    conditions = links[place + 1 :]
    return [*(links[:place] or links[0].parts[:1]), *conditions]
