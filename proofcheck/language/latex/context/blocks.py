"""The children of a scope as a row of clauses, displays and inner scopes, and which words belong to which display."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from proofcheck.language.latex.context.clauses import FORMULA, Clause, Cue, Mood, clauses_of
from proofcheck.language.latex.context.mentions import is_name
from proofcheck.language.latex.context.typed import NAMES_A_RESULT, Block, TypedScope, with_typed_scopes
from proofcheck.language.latex.formulas import Node
from proofcheck.language.latex.model import Display, Prose, Scope, ScopeKind

FOR_ALL = re.compile(r"\b(?:all|every|any|each|arbitrary) (?:[a-z]+ ){0,2}(#\d+(?:(?:,| and|, and) #\d+)*)")
_LONGEST_LIST = 20


def blocks_of(scope: Scope, first: Cue, is_argument: bool) -> list[Block]:
    """`first` is the cue of the words that lead to the scope. Theorems and proofs are arguments."""
    blocks = scope.blocks if isinstance(scope, TypedScope) else list(_blocks(scope))
    _mark_sentences(blocks, scope, first, is_argument)
    is_running_text = scope.kind not in (ScopeKind.THEOREM, ScopeKind.PROOF, ScopeKind.ITEM) and not is_argument
    return with_typed_scopes(blocks) if is_running_text else blocks


def _mark_sentences(blocks: Sequence[Block], scope: Scope, first: Cue, is_argument: bool) -> None:
    cue, runs_on = first, first.mood is not Mood.NONE
    # A sentence may run on through its displays, and keeps its cue then.
    for block in blocks:
        if isinstance(block, Clause):
            start = block.written.lstrip(" ,(")[:1]
            is_line_of_code = scope.name == "algorithm"
            block.opens_sentence = not runs_on or (start.isupper() and block is not blocks[0]) or is_line_of_code
            block.place(first if is_line_of_code else Cue() if block.opens_sentence else cue, is_argument)
            cue, runs_on = block.last_cue, not block.ends_sentence
        elif isinstance(block, Display):
            tokens = block.rows[-1].tokens if block.rows else ()
            runs_on = not tokens or tokens[-1].text != "."
        elif isinstance(block, Scope):
            cue, runs_on = Cue(), False


def _blocks(scope: Scope) -> Iterator[Block]:
    for child in scope.children:
        yield from clauses_of(child) if isinstance(child, Prose) else [child]


def lead_of(blocks: Sequence[Block], position: int) -> Clause | None:
    """The items of a list share the words before it, and so do displays that follow each other."""
    for earlier in range(position - 1, max(position - _LONGEST_LIST, -1), -1):
        block = blocks[earlier]
        if isinstance(block, Clause):
            return block
        if isinstance(block, Scope) and block.kind is not ScopeKind.ITEM:
            break
    return None


def afterthoughts(blocks: Sequence[Block], position: int) -> list[int]:
    """The places of what explains a display after it: "where ...", with the displays and the list that it leads to."""
    found: list[int] = []
    is_defining = False
    for later in range(position + 1, min(position + _LONGEST_LIST, len(blocks))):
        block = blocks[later]
        if isinstance(block, Clause):
            goes_on = bool(found) and not block.opens_sentence and block.text.lstrip(" ,").startswith("and")
            if not (goes_on or (block.is_afterthought and not found)):
                break
            is_defining = block.last_cue.mood is Mood.DEFINE or block.last_cue.word == "given by"
        elif not is_defining or not (isinstance(block, Display) or _is_item(block)):
            break
        found.append(later)
    return found


def _is_item(block: Block) -> bool:
    return isinstance(block, Scope) and block.kind is ScopeKind.ITEM


def quantified(clauses: Sequence[Clause]) -> list[Node]:
    r"""The letters after "for all", each list alone or with its set, as in `x, y \in C`."""
    found = []
    for clause in clauses:
        for marks in FOR_ALL.findall(clause.text):
            for chain in (x for number in FORMULA.findall(marks) for x in clause.chains[int(number)][:1]):
                if chain.sides[0].items and all(map(is_name, chain.sides[0].items)):
                    found.append(chain.links()[0] if chain.signs else chain.sides[0])
    return found


def opening_of(scope: Scope) -> list[Clause]:
    """Its title, or else its first words if they are a heading or say what is proved."""
    if scope.title:
        return list(clauses_of(scope.title))
    first = scope.blocks[0] if isinstance(scope, TypedScope) else next(_blocks(scope), None)
    is_a_title = isinstance(first, Clause) and (isinstance(scope, TypedScope) or NAMES_A_RESULT.match(first.text))
    return [first] if is_a_title and isinstance(first, Clause) else []
