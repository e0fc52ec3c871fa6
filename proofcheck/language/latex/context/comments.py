"""What a `% proofcheck:` comment says."""

from __future__ import annotations

import re

from proofcheck.language.latex.context.conditions import CLASSES, assumed, declared_by, definition, relations_of
from proofcheck.language.latex.context.facts import Fact, Origin, Role
from proofcheck.language.latex.context.memory import Memory
from proofcheck.language.latex.context.mentions import is_definable, key, keys_in
from proofcheck.language.latex.formulas import Declared, Kind, Node, Sort, Unread, Why, chains_of, node_of_text, read
from proofcheck.language.latex.model import Comment

_GIVEN = re.compile(r"\s*given\b")
_SIGNS_OF_LATEX = re.compile(r"[\\^{$]|(?<![=<>!])=(?!=)")


def facts_of(comment: Comment, memory: Memory) -> list[Fact] | Unread:
    """It is LaTeX if it has a backslash, a caret, a brace, a dollar or a single `=`, and else the claim language."""
    origin = Origin(f"% proofcheck: {comment.text.strip()}", comment.span)
    given = _GIVEN.match(comment.text)
    body = comment.text[given.end() if given else 0 :]
    for_all: list[Node] = []
    if _SIGNS_OF_LATEX.search(body):
        tokens = [token for token in comment.tokens if not token.text.isspace() and token.text != "$"]
        chains = chains_of(tuple(tokens[len("given") if given else 0 :]))
        for chain in chains:
            for_all += [own.links()[0] if own.signs else own.sides[0] for own in chain.conditions if "all" in own.lead]
        plain = [own for chain in chains for own in chain.conditions if "all" not in own.lead]
        statements = [statement for chain in (*chains, *plain) for statement in relations_of(chain)]
    else:
        whole = node_of_text(body, memory.letters())
        statements = list(whole.items)
    if not statements:
        return Unread(Why.NO_STATEMENT, "it is none of skip, strict, a declaration and a hypothesis")
    facts: list[Fact] = []
    for statement in statements:
        if statement.kind is Kind.UNREAD:
            return Unread(Why.BROKEN, statement.text)
        declared = declared_by(statement, origin) if statement.kind is Kind.RELATION else []
        found = [] if declared else read(statement)
        if isinstance(found, Unread) and found.why not in (Why.MISFIT, Why.UNRESOLVED):
            return found
        facts += declared
        if statement.text in ("=", ":=") and not declared and _defines(*statement.parts):
            facts.append(definition(statement.parts[0], statement.parts[1], origin))
        else:
            facts += assumed(statement, origin, for_all)
        if statement.kind is Kind.CALL and statement.text in CLASSES and statement.parts[0].kind is Kind.LETTER:
            name = key(statement.parts[0])
            facts.append(Fact(Role.DECLARATION, frozenset([name]), origin, declared=Declared(Sort.FUNCTION), name=name))
    return facts


def _defines(left: Node, right: Node) -> bool:
    return is_definable(left) and (key(left.factors[0]).endswith("_") or key(left.factors[0]) not in keys_in(right))
