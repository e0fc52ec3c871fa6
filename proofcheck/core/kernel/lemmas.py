"""Replaying the stored proofs of the lemmas that a certificate cites, so that only the axioms are trusted."""

from collections.abc import Iterable

from proofcheck.core.kernel.axioms import AXIOMS
from proofcheck.core.kernel.formulas import implies
from proofcheck.core.kernel.nodes import terms_of
from proofcheck.core.kernel.rules import check
from proofcheck.core.kernel.theorems import read_lemma
from proofcheck.core.terms import Rejected, require

_confirmed: set[str] = set()
"""The lemmas that follow from the axioms. Each is replayed once in a process."""


def confirm(names: Iterable[str], waiting: tuple[str, ...] = ()) -> None:
    """Raises `Rejected` unless each name is an axiom, or follows from them without the lemmas that wait for it."""
    for name in sorted(names):
        if name in AXIOMS or name in _confirmed:
            continue
        require(name not in waiting, f"the stored lemma {name!r} rests on itself")
        lemma, proof = read_lemma(name)
        try:
            cited = check(implies(lemma.conditions, lemma.statement), terms_of(proof)[-1]).cited
        except Rejected as error:
            raise Rejected(f"the stored lemma {name!r} is damaged: {error}") from None
        confirm(cited, (*waiting, name))
        _confirmed.add(name)
