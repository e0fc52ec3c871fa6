"""A paper's outline as plain JSON, for `report.json`."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby, takewhile

from proofcheck.language.latex.model import (
    Display,
    Formula,
    Prose,
    Row,
    Scope,
    ScopeKind,
    Token,
    Words,
    as_expanded,
    as_written,
)
from proofcheck.language.latex.tex import vocabulary
from proofcheck.language.spans import Span
from proofcheck.report.fields import Record

Links = Mapping[int, list[str]]
"""The ids of the links at each relation sign, by the `id` of its token: two tokens of one macro may be equal."""

_ARGUMENTS = {"\\overset": 2, "\\underset": 2, "\\stackrel": 2, "\\mathrel": 1, "\\not": 1}
"""Of the commands that dress a relation sign."""


def place(span: Span) -> Record:
    return {"file": span.file, "line": span.first_line}


def outline(scope: Scope, links: Links) -> list[Record]:
    """The scopes, the displays, and those formulas in the text that hold a link."""
    numbers = {label: part.number for part in _labelled(scope) for label in part.labels if part.number}
    return _Outliner(links, numbers).inside(scope)


def _labelled(scope: Scope) -> Iterator[Scope | Row]:
    for block in scope.walk():
        yield from [block] if isinstance(block, Scope) else block.rows if isinstance(block, Display) else []


class _Outliner:
    def __init__(self, links: Links, numbers: Mapping[str, str]) -> None:
        self._links, self._numbers = links, numbers

    def inside(self, scope: Scope) -> list[Record]:
        found = []
        for child in scope.children:
            if isinstance(child, Scope):
                heading = {"kind": str(child.kind), "name": child.name, "number": child.number}
                heading_text = {"title": self._title(child.title), "labels": child.labels}
                found.append(heading | heading_text | place(child.span) | {"parts": self.inside(child)})
            elif isinstance(child, Display):
                found.append(self._mathematics("display", child.span, child.rows))
            elif isinstance(child, Prose):
                found += [
                    self._mathematics("inline", piece.span, [Row(piece.tokens)])
                    for piece in child.pieces
                    if isinstance(piece, Formula) and any(id(token) in self._links for token in piece.tokens)
                ]
        return found

    def _title(self, title: Prose | None) -> list[Record]:
        pieces: list[Record] = []
        for piece in title.pieces if title else ():
            if isinstance(piece, Formula):
                pieces.append({"latex": as_expanded(piece.tokens)})
            else:
                pieces.append({"text": piece.text if isinstance(piece, Words) else self._cited(piece.labels)})
        return pieces

    def _cited(self, labels: Sequence[str]) -> str:
        return ", ".join(self._numbers.get(label, label) for label in labels)

    def _mathematics(self, kind: str, span: Span, rows: Sequence[Row]) -> Record:
        shown = [{"number": row.number, "labels": list(row.labels), "pieces": self._pieces(row)} for row in rows]
        return {"kind": kind, **place(span), "last_line": span.last_line, "rows": shown}

    def _pieces(self, row: Row) -> list[Record]:
        """The row, cut at the signs of its links."""
        units = [unit for unit in _units(row.tokens) if unit[0].text != "&"]
        pieces = []
        for links, run in groupby(units, lambda unit: [link for x in unit for link in self._links.get(id(x), ())]):
            tokens = self._with_numbers([token for unit in run for token in unit])
            pieces.append({"latex": as_expanded(tokens), "links": links})
        return pieces

    def _with_numbers(self, tokens: list[Token]) -> list[Token]:
        """Each reference as the number that it prints."""
        shown, rest = [], iter(tokens)
        for token in rest:
            if token.text in vocabulary.REFERENCES:
                label = "".join(part.text for part in takewhile(lambda part: part.text != "}", rest)).lstrip("{")
                number = self._cited(label.split(","))
                token = token._replace(text=f"{{({number})}}" if token.text == "\\eqref" else f"{{{number}}}")
            shown.append(token)
        return shown


def _units(tokens: Sequence[Token]) -> Iterator[list[Token]]:
    """Tokens that cannot be typeset apart: a group, a matrix, a pair of tall brackets, or a sign with its note."""
    unit: list[Token] = []
    depth, wanted = 0, 1
    for token in tokens:
        text = token.text
        unit.append(token)
        depth += text in ("{", "\\left") or vocabulary.opened(text) is not None
        depth -= text in ("}", "\\right") or vocabulary.closed(text) is not None
        if depth <= 0:
            depth, wanted = 0, wanted - 1 + _ARGUMENTS.get(text, 0)
            if not wanted:
                yield unit
                unit, wanted = [], 1
    if unit:
        yield unit


def headings(scope: Scope, above: str = "") -> dict[int, str]:
    """For each token of a formula, by its `id`, a few words on where it stands: the heading, and the row's labels."""
    found: dict[int, str] = {}
    for child in scope.children:
        if isinstance(child, Scope):
            found |= headings(child, _heading(child) or above)
        elif isinstance(child, Display):
            for row in child.rows:
                words = ", ".join(filter(None, (above, row.number and f"({row.number})", *row.labels)))
                found |= dict.fromkeys(map(id, row.tokens), words)
        elif isinstance(child, Prose):
            found |= {id(token): above for x in child.pieces if isinstance(x, Formula) for token in x.tokens}
    return found


def _heading(scope: Scope) -> str:
    if scope.kind is ScopeKind.THEOREM:
        return f"{scope.name.capitalize()} {scope.number}".strip()
    if scope.kind is not ScopeKind.SECTION:
        return ""
    pieces = [piece for piece in (scope.title.pieces if scope.title else ()) if isinstance(piece, Words | Formula)]
    title = "".join(piece.text if isinstance(piece, Words) else as_written(piece.tokens) for piece in pieces)
    return f"{scope.number} {title.strip()}".strip()
