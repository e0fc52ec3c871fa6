"""Counting the entries that are not zero."""

from __future__ import annotations

from proofcheck.core.kernel.formulas import eq, maker
from proofcheck.core.terms import ZERO, Term
from proofcheck.lemmas.notation import diag, entry, index, n, over, pinv, rank, t, total, unit, vector, x
from proofcheck.lemmas.scripts import lemma
from proofcheck.lemmas.tactics import Proof, Reasons

sign = maker("sign")


def _counts(value: Term) -> Term:
    """1 if it is not zero, and else 0."""
    return sign(value) * sign(value)


@lemma("the rank of a scalar", eq(pinv(t) * t, _counts(t)))
def rank_scalar(we: Proof) -> Reasons:
    facts = we.use("penrose", t), we.use("sign", t)

    def cancelling(we: Proof) -> Reasons:
        return *facts, we.use("inverse", t)

    return we.cases(eq(t, 0), lambda we: we.under(_counts, t, ZERO), cancelling)


@lemma("the rank of a diagonal matrix", eq(rank(diag(x)), total(n, lambda place: _counts(entry(x, place)))))
def rank_diagonal(we: Proof) -> Reasons:
    place, reciprocals = index("place", n), diag(vector(n, lambda place: pinv(entry(x, place))))
    value, corner = entry(x, place), unit(n, place) @ unit(n, place).T
    restores = over(place, we.use("penrose", value).part(0).gap * corner)
    counted = over(place, we.use("rank_scalar", value).gap)
    return we.use("rank_by_inverse", diag(x), reciprocals, by=restores), counted
