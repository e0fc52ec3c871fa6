"""A finite set of which nothing is known, as a weight of 1 on the indices of its members and 0 on all others."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce

from proofcheck.core.signature import OPS, rows
from proofcheck.core.symbols import index, var
from proofcheck.core.terms import ONE, ZERO, Term, bind, node
from proofcheck.language.latex.formulas.attempt import Attempt
from proofcheck.language.latex.formulas.names import spelled
from proofcheck.language.latex.formulas.syntax import EMPTY, Kind, Node, Unreadable, Why, scripted

CONNECTIVES = {r"\cap": "and", r"\cup": "or", r"\setminus": "and"}
_COMPLEMENTS = ("c", "C", r"\complement", "c_sf")


def without_complement(written: Node) -> Node | None:
    """The A of `A^c`."""
    return scripted(written.base, written.below, EMPTY) if written.above.text in _COMPLEMENTS else None


def is_in(attempt: Attempt, positions: Sequence[Term], home: Node) -> Term:
    """The statement that the index, or the pair of them, is a member."""
    if home.kind is Kind.FENCE and home.text == "()" and len(home.parts) == 1:
        return is_in(attempt, positions, home.parts[0])
    if home.kind is Kind.INFIX and home.text in CONNECTIVES:
        left, right = (is_in(attempt, positions, part) for part in home.parts)
        return node(CONNECTIVES[home.text], left, node("not", right) if home.text == r"\setminus" else right)
    if inner := without_complement(home):
        return node("not", is_in(attempt, positions, inner))
    if home.text == "{}" and len(positions) == 1 and all(x.kind in (Kind.LETTER, Kind.NUMBER) for x in home.parts):
        return reduce(OPS["or"], [node("eq", positions[0], attempt.integer(x)) for x in home.parts or [EMPTY]])
    if home.factors[0].base.kind not in (Kind.LETTER, Kind.WORD) or home.factors[0].base.text.endswith("_bb"):
        raise Unreadable(Why.BEYOND, f"{home.latex} is not read as a finite set")
    attempt.caveats[f"{home.latex} is taken for any set of indices"] = None
    return node("gt", _weight(attempt, home, [*positions, *indices_in(attempt, home)]), ZERO)


def is_a_support(attempt: Attempt, written: Node) -> bool:
    """Whether it is the S of `x_S`, in a formula that shows it to be a set by `x_{S^c}` or `|S|`."""
    survey, home = attempt.problem.survey, without_complement(written) or written
    if home.kind is not Kind.LETTER or home.text in attempt.problem.sizes:
        return False
    return f"{home.text}c" in survey.supports or (home.text in survey.supports and home.outline in survey.barred)


def restricted(attempt: Attempt, vector: Term, home: Node) -> Term:
    """With zeros for the entries outside the set."""
    place = index(attempt.unique("i"), ONE, rows(vector))
    entry = attempt.make("indicator", is_in(attempt, [place], home)) * attempt.make("entry", vector, place, ONE)
    return attempt.make("sum", bind(place, entry * attempt.make("unit", rows(vector), place)))


def indices_in(attempt: Attempt, written: Node) -> list[Term]:
    """The values of its letters that a sum or a definition binds, with which it may vary."""
    return [attempt.bound[letter] for letter in sorted(written.letters & attempt.bound.keys())]


def _weight(attempt: Attempt, home: Node, positions: list[Term]) -> Term:
    name = f"in_{spelled(home)}"
    attempt.spellings.setdefault(name, home.latex)
    if len(positions) > 2 or any(position.op not in ("index", "dim", "add", "number") for position in positions):
        raise Unreadable(Why.BEYOND, f"{home.latex} is a set that varies with too much")
    if len(positions) == 2:
        table = attempt.remembered(f"{name}[,]", lambda: var(f"{name}_", attempt.unknown(), attempt.unknown()))
        return attempt.make("entry", table, *positions)
    weights = attempt.remembered(f"[{name}]", lambda: node("sequence", attempt.unknown(), ONE, ONE, data=name))
    attempt.ranges.members.append((weights, positions[0]))
    return attempt.make("member", weights, positions[0])
