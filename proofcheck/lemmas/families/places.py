"""Sums over the places of a vector: cutting one in two, and summation by parts."""

from __future__ import annotations

from collections.abc import Callable

from proofcheck.core.kernel.formulas import eq, le
from proofcheck.core.terms import Term
from proofcheck.lemmas.notation import each, entry, i, index, inner, j, k, n, over, slot, total, unit, x, y
from proofcheck.lemmas.scripts import lemma
from proofcheck.lemmas.tactics import Proof, Reasons
from proofcheck.prove.facts import Fact, assumed


@lemma(
    "columns of the identity",
    eq(slot(n, j, k), total(k, lambda r: unit(n, j + r) @ unit(k, r).T)),
    where=[le(0, j), le(0, k), le(j + k, n)],
)
def slot_sum(we: Proof) -> Reasons:
    """Entry by entry. The normal form multiplies out, once it knows in which part the row lies."""
    row, column = index("row", n), index("column", k)
    entries = eq(*[entry(side, row, column) for side in we.goal.args])

    def after_the_offset(we: Proof) -> Reasons:
        return we.cases(le(row, j + k), lambda we: [], lambda we: [])

    equal = we.cases(le(row, j), lambda we: [], after_the_offset, goal=entries)
    return over(row, over(column, equal.gap * (unit(n, row) @ unit(k, column).T)))


def _is_at(place: Term) -> Term:
    return entry(unit(n, i), place)


@lemma(
    "splitting a sum",
    eq(total(k, _is_at) + total(n, _is_at, first=k + 1), 1),
    where=[le(1, i), le(i, n), le(0, k), le(k, n)],
)
def place_split(we: Proof) -> Reasons:
    return we.cases(le(i, k), lambda we: [], lambda we: [])


def split_sum(we: Proof, last: Term, cut: Term, summand: Callable[[Term], Term]) -> Term:
    """The witness that the sums up to the cut and after it, less the whole sum, are zero."""
    return total(last, lambda place: we.use("place_split", place, cut, last).gap * summand(place), name="split")


def _partial_sum(last: Term) -> Term:
    return total(last, lambda place: entry(y, place), name="l")


_FALLING = each(n - 1, lambda r: le(entry(x, r + 1), entry(x, r)))
_NEVER_BEHIND = each(n, lambda r: le(0, _partial_sum(r)))


@lemma("summation by parts", _FALLING, _NEVER_BEHIND, le(entry(x, n) * _partial_sum(n), inner(x, y)), where=[le(1, n)])
def summation_by_parts(we: Proof) -> Reasons:
    def products(last: Term) -> Term:
        return total(last, lambda place: entry(x, place) * entry(y, place), name="l")

    def one_more(we: Proof, r: Term, before: Fact) -> Reasons:
        return (
            before,
            we.use("last_term", products(r + 1)),
            entry(x, r + 1) * we.use("last_term", _partial_sum(r + 1)).gap,
            assumed(_FALLING).at(r).gap * assumed(_NEVER_BEHIND).at(r).gap,
        )

    return we.induction(lambda r: le(entry(x, r + 1) * _partial_sum(r + 1), products(r + 1)), n - 1, [], one_more)
