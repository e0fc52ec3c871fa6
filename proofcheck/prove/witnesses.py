"""The values that a claim offers for its quantifiers. They only guide the prover."""

from __future__ import annotations

from proofcheck.core.elaboration import translated
from proofcheck.core.kernel.formulas import all_of, eq
from proofcheck.core.lowering import Sequent, completed, subs_pairs
from proofcheck.core.signature import lower
from proofcheck.core.terms import Term, node, subterms


def witnesses(goal: Sequent) -> list[Term]:
    """Those of the conclusion, in the kernel's words."""
    conclusion, _ = completed(lower(goal.statement), [lower(hypothesis) for hypothesis in goal.given])
    return [translated(part.args[1]) for part in subterms(conclusion) if part.op == "witnessed"]


def changed_collections(goal: Sequent) -> list[Term]:
    """For each `subs` of members in the conclusion, the family or the chain that it makes."""
    found: list[Term] = []
    for part in subterms(goal.statement):
        changed: dict[Term, Term] = {}
        for target, value in subs_pairs(part.args[1:]).items() if part.op == "subs" else ():
            if target.op == "member":
                collection, position = target.args
                before = changed.get(collection, collection)
                changed[collection] = node("with_member", before, position, _in_kernel_words(goal, value))
        found += changed.values()
    return found


def _in_kernel_words(goal: Sequent, matrix: Term) -> Term:
    """A part of the conclusion, with the same choices of bases."""
    whole, _ = completed(lower(all_of(eq(matrix, matrix), goal.statement)), [lower(each) for each in goal.given])
    return translated(whole.args[0].args[0])
