"""What a `% proofcheck:` comment says."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Sequence

from proofcheck.language.latex.context import chance
from proofcheck.language.latex.context.conditions import CLASSES, assumed, declared_by, definition, relations_of
from proofcheck.language.latex.context.facts import Fact, Origin, Role
from proofcheck.language.latex.context.mentions import OF_DISTRIBUTIONS, is_definable, is_name, key, keys_in, members_of
from proofcheck.language.latex.formulas import (
    EMPTY,
    Declared,
    Kind,
    Node,
    Sort,
    Unread,
    Why,
    call,
    chains_of,
    node_of,
    node_of_text,
    read,
)
from proofcheck.language.latex.formulas.syntax import scripted
from proofcheck.language.latex.model import Comment
from proofcheck.language.latex.structure.displays import tidied

_FIRST_WORD = re.compile(r"\s*(given|random|deterministic)\b")
_SIGNS_OF_LATEX = re.compile(r"[\\^{$]|(?<![=<>!])=(?!=)")


def facts_of(comment: Comment, letters: Collection[str]) -> list[Fact] | Unread:
    """It is LaTeX if it has a backslash, a caret, a brace, a dollar or a single `=`, and else the claim language."""
    origin = Origin(f"% proofcheck: {comment.text.strip()}", comment.span)
    first = _FIRST_WORD.match(comment.text)
    word, body = (first[1], comment.text[first.end() :]) if first else ("", comment.text)
    tokens = tidied([token for token in comment.tokens if token.text != "$"])[len(word) :]
    if word in ("random", "deterministic"):
        return _of_letters(word, members_of(node_of(tokens)), origin)
    for_all: list[Node] = []
    if _SIGNS_OF_LATEX.search(body):
        chains = chains_of(tokens)
        for chain in chains:
            for_all += [own.links()[0] if own.signs else own.sides[0] for own in chain.conditions if "all" in own.lead]
        plain = [own for chain in chains for own in chain.conditions if "all" not in own.lead]
        statements = [statement for chain in (*chains, *plain) for statement in relations_of(chain)]
    else:
        statements = [_of_members(statement, letters) for statement in node_of_text(body, letters).items]
    if not statements:
        return Unread(Why.NO_STATEMENT, "it is none of skip, strict, a declaration and a hypothesis")
    for statement in statements:
        if fault := _fault(statement, origin):
            return fault
    return [fact for statement in statements for fact in _stated(statement, for_all, origin)]


def _of_letters(word: str, named: Sequence[Node], origin: Origin) -> list[Fact] | Unread:
    if not named or not all(map(is_name, named)):
        return Unread(Why.NO_STATEMENT, f"only letters may follow {word}")
    if word == "deterministic":
        return [chance.fixed(letter, origin) for letter in named]
    return [chance.random(letter, origin) for letter in named]


def _of_members(statement: Node, letters: Collection[str]) -> Node:
    """The `z` of `iid(z)` and of `independent(z)` stands for all of `z_i`."""
    if (
        statement.text not in OF_DISTRIBUTIONS
        or len(statement.parts) != 1
        or statement.parts[0].kind is not Kind.LETTER
    ):
        return statement
    stem = statement.parts[0].text
    name = next((own for own in (stem, f"{stem}_bf") if f"{own}_" in letters), None)
    member = scripted(Node(Kind.LETTER, name or stem), Node(Kind.LETTER, "i"), EMPTY)
    is_of_members = name or statement.text not in ("rademacher", "standard_normal")
    return (
        call("independent_members" if statement.text == "independent" else statement.text, member)
        if is_of_members
        else statement
    )


def _fault(statement: Node, origin: Origin) -> Unread | None:
    if statement.kind is Kind.UNREAD:
        return Unread(Why.BROKEN, statement.text)
    if statement.kind is Kind.RELATION and (
        declared_by(statement, origin) or statement.text == r"\sim" or chance.defined_history(statement, origin)
    ):
        return None
    found = read(statement, most=1)
    return found if isinstance(found, Unread) and found.why not in (Why.MISFIT, Why.UNRESOLVED) else None


def _stated(statement: Node, for_all: Sequence[Node], origin: Origin) -> Iterator[Fact]:
    declared = declared_by(statement, origin) if statement.kind is Kind.RELATION else []
    yield from declared
    if statement.text == r"\sim":
        yield from chance.drawn(statement, origin, origin.text.lower())
    elif history := chance.defined_history(statement, origin):
        yield history
    elif statement.text in ("=", ":=") and not declared and _defines(*statement.parts):
        yield definition(statement.parts[0], statement.parts[1], origin)
    else:
        yield from assumed(statement, origin, for_all)
    if statement.kind is Kind.CALL and statement.text in CLASSES and statement.parts[0].kind is Kind.LETTER:
        name = key(statement.parts[0])
        yield Fact(Role.DECLARATION, frozenset([name]), origin, declared=Declared(Sort.FUNCTION), name=name)
    if statement.kind is Kind.CALL and statement.text in OF_DISTRIBUTIONS:
        drawn = statement.parts if statement.text == "independent" else statement.parts[:1]
        yield from (chance.random(letter, origin) for letter in drawn if is_name(letter))


def _defines(left: Node, right: Node) -> bool:
    return is_definable(left) and (key(left.factors[0]).endswith("_") or key(left.factors[0]) not in keys_in(right))
