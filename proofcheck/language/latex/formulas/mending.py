"""A mended statement in the author's own LaTeX: their source, with only the part that differs typeset anew."""

from __future__ import annotations

import re
from collections.abc import Iterator

from proofcheck.core.printing import Printed
from proofcheck.core.terms import SYMBOLS, Term
from proofcheck.display.latex import Typesetter, sign_of
from proofcheck.language.latex.formulas.results import Reading
from proofcheck.language.latex.formulas.survey import INEQUALITIES, is_transposed
from proofcheck.language.latex.formulas.syntax import EMPTY, Kind, Node
from proofcheck.language.latex.model import Token, as_written

_RELATIONS = ("eq", "ne", *INEQUALITIES.values())
_LEVELS = {Kind.SUM: "s", Kind.NEGATED: "s", Kind.INFIX: "s", Kind.PRODUCT: "p", Kind.FRACTION: "e", Kind.AT: "s"}
_BRACED_PARTS = (Kind.FRACTION, Kind.ROOT, Kind.BRACED)
_LAYOUT = re.compile(r"\\\\(\[[^\]]*\])?|(?<!\\)&|\\q?quad\b|\\no(number|tag)\b|\\label\{[^}]*\}")
_COMMENT = re.compile(r"(?<!\\)%.*")


def mended(reading: Reading, statement: Term) -> str:
    """`statement` is the reading's own with some edit, as `Result.mended` is."""
    old, formula = reading.goal.statement, reading.formula
    setter = _AuthorsTypesetter(reading)
    is_link = formula.kind is Kind.RELATION and old.op in _RELATIONS and statement.op in _RELATIONS
    if not is_link or not all(side.tokens for side in formula.parts):
        return setter(statement)
    left, right = (setter.side(*triple) for triple in zip(formula.parts, old.args, statement.args, strict=True))
    return f"{left} {formula.text if statement.op == old.op else _plain_sign(statement)} {right}"


def typeset(reading: Reading, term: Term) -> str:
    """Any term in the symbols of the reading, such as a hypothesis that would mend it, with the author's letters."""
    return _AuthorsTypesetter(reading)(term)


def _plain_sign(relation: Term) -> str:
    return {r"\lt": "<", r"\gt": ">"}.get(sign_of(relation), sign_of(relation))


class _AuthorsTypesetter(Typesetter):
    """Each part that the formula has is shown as its author wrote it."""

    def __init__(self, reading: Reading) -> None:
        super().__init__()
        self._reading = reading
        self._tokens = reading.formula.tokens
        self._spelled = {
            term: reading.spellings[name] for name, term in reading.parts.items() if name in reading.spellings
        }
        self._written: dict[Term, Printed] = {}
        self._transpose = r"^{\top}"
        for node in reading.formula.walk():
            term = reading.term_at(node)
            if term is None or term.op == "number" or node.kind is Kind.RELATION or not (source := self._source(node)):
                continue
            if node.kind is not Kind.FENCE or node.text not in ("()", "[]", "{}"):
                self._written.setdefault(term, (source, _level(node)))
            if (
                is_transposed(node)
                and node.below is EMPTY
                and source.startswith(base := self._source(node.base) or "%")
            ):
                self._transpose = source.removeprefix(base)
        # Those that are written out stay whole, and are not opened up to be set in another order.
        self.names = {term: "" for term in (*self._written, *self._spelled) if term.op not in SYMBOLS}

    def print(self, term: Term) -> Printed:
        if term in self._written:
            return self._written[term]
        if term in self._spelled:
            return self._spelled[term], "a"
        if term.op in SYMBOLS and term.data in self._reading.spellings:
            return self._reading.spellings[term.data], "a"
        return super().print(term)

    def template(self, term: Term) -> str:
        is_usual = term.op == "transpose" and self._transpose.startswith(("^", "\\", "'"))
        return f"e;<0:a>{self._transpose}" if is_usual else super().template(term)

    def _subscripted(self, symbol: Term, position: str) -> str:
        spelled = self._reading.spellings.get(symbol.data)
        return f"{spelled}_{{{position}}}" if spelled else super()._subscripted(symbol, position)

    def _source(self, node: Node) -> str | None:
        """The author's text for it, if that holds nothing else, as it would within the body of a macro."""
        if not node.tokens or any(token.source is not node.tokens[0].source for token in node.tokens):
            return None
        start, end = _extent(node.tokens)
        own = set(map(id, node.tokens))
        if any(start <= token.start and token.end <= end and id(token) not in own for token in self._tokens):
            return None
        source = as_written(node.tokens)
        if _has_open_braces(source):
            return None
        source = _on_one_line(source)
        is_in_braces = source.startswith("{") and source.endswith("}") and not _has_open_braces(source[1:-1])
        return source[1:-1] if is_in_braces and node.kind in (Kind.LETTER, Kind.WORD) else source

    def side(self, written: Node, old: Term, new: Term) -> str:
        if not self._source(written):
            return self(new, "s")
        if new is old:
            return _on_one_line(as_written(written.tokens))
        node, parent, term = written, EMPTY, new
        for before, after in _narrowing(old, new):
            places = [(x, y) for x, y in _with_parents(node, parent) if self._reading.term_at(x) is before]
            if places and self._source(places[-1][0]) and _count(before, old) == 1 and _is_nested(places):
                (node, parent), term = places[-1], after
        start, end = _extent(written.tokens)
        first, last, replacement = self._replacement(node, parent, term)
        text = written.tokens[0].source.text
        return _on_one_line(f"{text[start:first]}{replacement}{text[last:end]}")

    def _replacement(self, node: Node, parent: Node, term: Term) -> tuple[int, int, str]:
        """The range of the source that gives way, and what takes its place."""
        start, end = _extent(node.tokens)
        text = node.tokens[0].source.text
        is_base = parent.kind is Kind.SCRIPTED and parent.base is node
        is_factor = parent.kind in (Kind.PRODUCT, Kind.NEGATED, Kind.INFIX, Kind.AT)
        string = self(term, "a" if is_base else "p" if is_factor else "s")
        if parent.kind is Kind.SUM and parent.parts[0] is not node:
            before = text[:start].rstrip()
            if node.kind is Kind.NEGATED:
                return start, end, f"- {string[1:]}" if string.startswith("-") else f"+ {string}"
            if string.startswith("-") and before.endswith("+"):
                return len(before) - 1, end, f"- {string[1:]}"
        is_argument = parent.kind in _BRACED_PARTS or (parent.kind is Kind.SCRIPTED and not is_base)
        if is_argument and (text[start] == "{" or not text[:start].rstrip().endswith("{")):
            return start, end, f"{{{string}}}"
        if parent.kind is Kind.PRODUCT and string[0].isdigit() and parent.parts[0] is not node:
            string = rf"\cdot {string}"
        before, after = (" " if letter.isalpha() else "" for letter in (text[start - 1 : start], text[end : end + 1]))
        return start, end, before + string + after


def _level(node: Node) -> str:
    if node.kind is Kind.SCRIPTED and node.above is not EMPTY:
        return "e"
    reaches_on = any(factor.base.text in (r"\sum", r"\prod") or factor.kind is Kind.SLASH for factor in node.factors)
    return "s" if reaches_on else _LEVELS.get(node.kind, "a")


def _narrowing(old: Term, new: Term) -> Iterator[tuple[Term, Term]]:
    """Ever smaller parts of the two, outside which they are alike."""
    while True:
        yield old, new
        if (old.op, old.data, len(old.args)) != (new.op, new.data, len(new.args)):
            return
        differing = [(own, other) for own, other in zip(old.args, new.args, strict=True) if own is not other]
        if len(differing) != 1:
            return
        old, new = differing[0]


def _count(part: Term, whole: Term) -> int:
    """How often it stands there, up to 2."""
    counts: dict[Term, int] = {part: 1}

    def count(term: Term) -> int:
        if term not in counts:
            counts[term] = 0 if term.op in SYMBOLS else min(sum(map(count, term.args)), 2)
        return counts[term]

    return count(whole)


def _with_parents(node: Node, parent: Node) -> Iterator[tuple[Node, Node]]:
    yield node, parent
    for part in node.parts:
        yield from _with_parents(part, node)


def _is_nested(places: list[tuple[Node, Node]]) -> bool:
    """Whether they are one place, with and without its brackets."""
    return all(inner[1] is outer[0] for outer, inner in zip(places, places[1:], strict=False))


def _extent(tokens: tuple[Token, ...]) -> tuple[int, int]:
    return min(token.start for token in tokens), max(token.end for token in tokens)


def _has_open_braces(source: str) -> bool:
    depth = 0
    for brace in re.findall(r"\\.|[{}]", source):
        depth += (brace == "{") - (brace == "}")
        if depth < 0:
            return True
    return depth != 0


def _on_one_line(source: str) -> str:
    source = _COMMENT.sub("", source)
    return " ".join((source if r"\begin" in source else _LAYOUT.sub(" ", source)).split())
