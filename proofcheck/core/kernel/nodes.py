"""Terms as a table. Each row is `[operation, data, arguments...]`, and names its arguments by their earlier places."""

import re
from fractions import Fraction
from typing import Any

from proofcheck.core.signature import OPS, has_sorts
from proofcheck.core.terms import SYMBOLS, Rejected, Term, node, require

MOST_NODES, MOST_ARGUMENTS, DEEPEST = 200_000, 1_000_000, 1_500
_MOST_SYMBOLS, _LONGEST_NAME = 2_000, 200
_NUMBER = re.compile(r"-?[0-9]{1,4000}(/[1-9][0-9]{0,3999})?")


def terms_of(rows: Any) -> list[Term]:
    """The term of each row. Raises `Rejected` for anything but a table of well-sorted terms within the limits."""
    require(isinstance(rows, list) and rows, "its list of nodes is missing")
    require(all(isinstance(row, list) and len(row) >= 2 for row in rows), "a node is no list [operation, data, ...]")
    require(len(rows) <= MOST_NODES, f"it has more than {MOST_NODES} nodes")
    require(sum(map(len, rows)) <= MOST_ARGUMENTS, f"it has more than {MOST_ARGUMENTS} arguments")
    require(sum(row[0] in tuple(SYMBOLS) for row in rows) <= _MOST_SYMBOLS, f"it has more than {_MOST_SYMBOLS} symbols")
    terms: list[Term] = []
    for op, data, *places in rows:
        try:
            terms.append(_node(op, data, tuple(term_at(terms, place) for place in places)))
        except Rejected as error:
            raise Rejected(f"node {len(terms)}: {error}") from None
    return terms


def term_at(terms: list[Term], place: Any) -> Term:
    require(type(place) is int and 0 <= place < len(terms), "a place is that of no earlier node")
    return terms[place]


def _node(op: Any, data: Any, args: tuple[Term, ...]) -> Term:
    require(isinstance(op, str) and op in OPS, f"there is no operation or rule {op!a:.40}")
    require(has_sorts(args, OPS[op].takes), f"{op} has the wrong number or kind of arguments")
    if op == "number":
        require(isinstance(data, str) and _NUMBER.fullmatch(data), "a number is no fraction")
        data = Fraction(data)
    elif op in SYMBOLS or op == "axiom":
        require(isinstance(data, str) and 0 < len(data) <= _LONGEST_NAME, "a name is missing or too long")
    else:
        require(data is None, f"{op} takes no data")
    term = node(op, *args, data=data)
    require(term.depth <= DEEPEST, f"it nests more than {DEEPEST} deep")
    return term
