"""Theorems and proofs whose headings are typed by hand, as "Lemma 2." and "Proof." are in Markdown."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from proofcheck.language.latex.context.clauses import Clause
from proofcheck.language.latex.model import Comment, Display, Scope, ScopeKind

Block = Scope | Clause | Display | Comment

_RESULT = r"(?:theorem|lemma|proposition|corollary|claim)"
_CITED = rf"(?:the )?{_RESULT} \(?(?:@|[a-z]?\.?\d)"
_THEOREM = re.compile(
    rf"\W*(?P<name>(?i:{_RESULT}|assumption))(?: (?P<number>[A-Z]?\.?\d+(?:\.\d+)*))? ?(?:\([^)]*\) ?)?(?:[.:](?!\d)|$)"
)
_PROOF = re.compile(
    rf"\W*proof(?: of {_CITED}[^:]*| \([^)]*\))? ?(?:[.:]|$)"
    rf"|\s*(?:now,? )?we (?:now|next|can now|are (?:now )?ready to) (?:prove|turn to the proof of) {_CITED}(?!.* in\b)"
)
NAMES_A_RESULT = re.compile(rf"\W*(?:proof )?\(?(?:of|for) {_CITED}")
"""The first words of a proof may say what it proves."""
_END_OF_PROOF = re.compile(r"\bq\.?e\.?d\b|[∎□■]|\b(?:completes|concludes|finishes) the proof")


@dataclass(eq=False)
class TypedScope(Scope):
    blocks: list[Block] = field(default_factory=list)
    """In the place of children, with its heading first."""


def with_typed_scopes(blocks: Sequence[Block]) -> list[Block]:
    """A theorem lasts to the end of its paragraph, and a proof to the next heading of any kind, or to its "QED"."""
    found: list[Block] = []
    scope: TypedScope | None = None
    for block in blocks:
        if isinstance(block, Clause) and (opened := _opened_by(block)):
            found.append(scope := opened)
        elif scope and _ends(scope, block):
            scope = None
        (scope.blocks if scope else found).append(block)
    return found


def _opened_by(clause: Clause) -> TypedScope | None:
    if not clause.opens_sentence:
        return None
    if "pro" in clause.text and _PROOF.match(clause.text):
        return TypedScope(ScopeKind.PROOF, "proof", clause.span)
    if clause.opens_paragraph and (heading := _THEOREM.match(clause.written)):
        return TypedScope(ScopeKind.THEOREM, heading["name"].lower(), clause.span, number=heading["number"] or "")
    return None


def _ends(scope: TypedScope, block: Block) -> bool:
    if isinstance(block, Scope):
        return block.kind is not ScopeKind.ITEM
    last = scope.blocks[-1]
    if scope.kind is ScopeKind.PROOF:
        return isinstance(last, Clause) and bool(_END_OF_PROOF.search(last.text))
    is_only_its_heading = len(scope.blocks) == 1 and isinstance(last, Clause) and not last.formulas
    return isinstance(block, Clause) and block.opens_paragraph and block.opens_sentence and not is_only_its_heading
