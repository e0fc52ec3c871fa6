"""Column spaces, by their projectors."""

from __future__ import annotations

from proofcheck.core.kernel.formulas import eq, le
from proofcheck.lemmas.notation import M, P, pinv, rank
from proofcheck.lemmas.scripts import lemma
from proofcheck.lemmas.tactics import Proof, Reasons


@lemma("nested spaces of one dimension", eq(M @ pinv(M) @ P, P), le(rank(M), rank(P)), eq(P @ pinv(P) @ M, M))
def same_span(we: Proof) -> Reasons:
    projected = M @ pinv(M) @ P
    kept = we.use("rank_kept", M, pinv(M) @ P, by=we.under(rank, projected, P))
    same_projector = we.under(lambda a: a @ pinv(a), projected, P)
    return kept.gap @ M, same_projector.gap @ M, we.use("penrose", M).part(0)
