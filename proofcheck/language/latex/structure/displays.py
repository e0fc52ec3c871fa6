"""From the expanded tokens of a formula to its rows, without what only serves the typesetter."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import accumulate

from proofcheck.language.latex.limits import Broken
from proofcheck.language.latex.model import Display, Formula, Prose, Row, Token, Tokens, Words
from proofcheck.language.latex.structure.symbols import without_unicode
from proofcheck.language.latex.tex import vocabulary
from proofcheck.language.latex.tex.lexing import COMMENT, PARAGRAPH, joined, texts_of
from proofcheck.language.latex.tex.numbering import Numbering
from proofcheck.language.latex.tex.stream import Level, Stream

_TEXT = frozenset(texts_of(r"\text\textrm\textnormal\textit\textbf\textsf\texttt\textup\textsc\emph\mbox\hbox\fbox"))
_SKIP = re.compile(r"-?[0-9. ]*(pt|mm|cm|em|ex|in|\\[a-z]+)")
_LEFT_OUT = frozenset([PARAGRAPH, *texts_of(r"\relax\begingroup\endgroup")])
_SIGNS = frozenset(texts_of(r"=<>\le\leq\ge\geq\preceq\succeq"))
_LONGEST_OPTION = 16
_BRACES = {"{": 1, "}": -1}


def tidied(tokens: Sequence[Token], keeps_spaces: bool = False) -> Tokens:
    """Without Unicode, comments, and spaces outside text."""
    texts = [token.text for token in tokens]
    if not (whole := "".join(texts)).isascii():
        tokens = without_unicode(tokens)
    elif not keeps_spaces and COMMENT not in whole and _TEXT.isdisjoint(texts) and _LEFT_OUT.isdisjoint(texts):
        return tuple([token for token in tokens if token.text != " "])
    kept: list[Token] = []
    text_depth = 0
    for token in tokens:
        text = token.text
        if text_depth:
            text_depth += _BRACES.get(text, 0)
        elif text == "{" and kept and kept[-1].text in _TEXT:
            text_depth = 1
        elif text == " " and not keeps_spaces:
            continue
        if len(text) == 1 or not (text in _LEFT_OUT or text.startswith(COMMENT)):
            kept.append(token)
    return tuple(kept)


def lone_formula(prose: Prose) -> Display | None:
    """A relation that has a paragraph or a centred line to itself is a display, though it has single dollars."""
    formula, *rest = prose.pieces
    if not isinstance(formula, Formula) or not all(isinstance(x, Words) and not x.text.strip(" .,;") for x in rest):
        return None
    texts = {token.text for token in formula.tokens}
    is_one_row = not any(vocabulary.opened(text) in vocabulary.ROWS_WITHIN for text in texts)
    return Display((Row(formula.tokens),), formula.span, "displaymath") if is_one_row and texts & _SIGNS else None


def _closing(opening: str) -> str:
    return "}" if opening == "{" else opening.replace("\\begin", "\\end", 1)


def _unbraced(tokens: Sequence[Token]) -> Sequence[Token]:
    r"""Without a group that holds it all, as in `{\color{red} a = b}`."""
    visible = [place for place, token in enumerate(tokens) if token.text != " "]
    if not visible or tokens[visible[0]].text != "{":
        return tokens
    whole = tokens[visible[0] : visible[-1] + 1]
    depths = list(accumulate(_BRACES.get(token.text, 0) for token in whole))
    return whole[1:-1] if all(depths[:-1]) and not depths[-1] else tokens


@dataclass
class _Draft:
    tokens: list[Token] = field(default_factory=list)
    labels: list[str] = field(default_factory=list)
    tag: str = ""
    is_numbered: bool = True
    ends_inner_row: bool = False
    """Whether it shares its number with the next row."""
    intertext: Prose | None = None


class RowReader:
    """Raises Broken if the braces or environments of the display do not pair."""

    def __init__(self, tokens: Sequence[Token], prose_of: Callable[[list[Token]], Prose | None]) -> None:
        self._stream = Stream(Level(None, waiting=list(reversed(_unbraced(tokens)))))
        self._prose_of = prose_of
        self._drafts = [_Draft()]
        self._open: list[tuple[Token, bool]] = []
        """Each brace and environment, and whether it is left out because its rows are those of the display."""
        self._kept_open = self._open_delimiters = 0

    def rows(self, environment: str, numbering: Numbering) -> tuple[Row, ...]:
        waiting = self._stream.level.waiting
        while waiting:
            token = waiting.pop()
            if len(token.text) == 1 and token.text not in _BRACES:
                self._drafts[-1].tokens.append(token)
            else:
                self._read(token)
        if self._open:
            opening = self._open[-1][0]
            raise Broken(f"the {opening.text} on line {opening.line} is not closed")
        return self._numbered(environment, numbering)

    def _read(self, token: Token) -> None:
        stream, draft, text = self._stream, self._drafts[-1], token.text
        if text == "{":
            self._keep_open(token)
        elif text.startswith("\\begin{"):
            self._begin(token)
        elif text == "}" or text.startswith("\\end{"):
            self._end(token)
        elif text == "\\label":
            stream.optional(token)
            draft.labels.append(joined(stream.argument(token)))
        elif text in ("\\tag", "\\eqno"):
            stream.take("*")
            tag = stream.argument(token) if text == "\\tag" else list(iter(stream.next, None))
            draft.tag = joined([part for part in tag if part.text not in ("{", "}", "$", *_TEXT)]).strip("()")
        elif text == "\\nonumber":
            draft.is_numbered = False
        elif text == "\\intertext":
            self._new_row().intertext = self._prose_of(stream.argument(token))
        elif text == "\\\\":
            self._break(token)
        else:
            self._open_delimiters += {"\\left": 1, "\\right": -1}.get(text, 0)
            draft.tokens.append(token)

    def _begin(self, token: Token) -> None:
        name = (vocabulary.opened(token.text) or "").rstrip("*")
        holds_rows = name in vocabulary.ROWS_WITHIN or name in vocabulary.DISPLAYS
        holds_rows |= name == "array" and len(self._drafts) == 1 and not tidied(self._drafts[0].tokens)
        if not holds_rows or self._kept_open or self._open_delimiters:
            self._keep_open(token)
            return
        self._open.append((token, True))
        self._skip_option(re.compile("[tbc]"))
        if name == "multlined":
            self._skip_option(_SKIP)
        if name in vocabulary.TAKES_COLUMNS:
            self._stream.argument(token)

    def _keep_open(self, token: Token) -> None:
        self._open.append((token, False))
        self._kept_open += 1
        self._drafts[-1].tokens.append(token)

    def _end(self, token: Token) -> None:
        if not self._open or token.text != _closing(self._open[-1][0].text):
            if self._open:
                opening = self._open[-1][0]
                raise Broken(f"the {opening.text} on line {opening.line} is closed by {token.text}")
            raise Broken(f"the {token.text} on line {token.line} closes nothing")
        _, is_left_out = self._open.pop()
        if not is_left_out:
            self._kept_open -= 1
            self._drafts[-1].tokens.append(token)

    def _break(self, token: Token) -> None:
        self._stream.take("*")
        self._skip_option(_SKIP)
        if self._kept_open:
            self._drafts[-1].tokens.append(token)
        else:
            self._drafts[-1].ends_inner_row = bool(self._open)
            self._new_row()

    def _skip_option(self, pattern: re.Pattern[str]) -> None:
        """A bracket that holds anything else is part of the formula."""
        stream = self._stream
        if opening := stream.take("["):
            seen = [opening]
            while seen[-1].text != "]" and len(seen) < _LONGEST_OPTION and (token := stream.next()):
                seen.append(token)
            if not pattern.fullmatch(joined(seen[1:-1])):
                stream.put_back(seen)

    def _new_row(self) -> _Draft:
        if any(token.text not in (" ", PARAGRAPH) for token in self._drafts[-1].tokens):
            self._drafts.append(_Draft())
        return self._drafts[-1]

    def _numbered(self, environment: str, numbering: Numbering) -> tuple[Row, ...]:
        """Rows that share a number give it, and their labels, to the last of them."""
        rows: list[Row] = []
        drafts = self._drafts
        if len(drafts) > 1 and not tidied(drafts[-1].tokens):  # After a closing \\ there may be only a label.
            last = drafts.pop()
            drafts[-1].labels += last.labels
            drafts[-1].tag = drafts[-1].tag or last.tag
        shared = _Draft()
        for draft in drafts:
            shared.labels += draft.labels
            shared.tag, shared.is_numbered = draft.tag or shared.tag, shared.is_numbered and draft.is_numbered
            if draft is not drafts[-1] and (draft.ends_inner_row or environment.rstrip("*") in vocabulary.ONE_NUMBER):
                rows.append(Row(tidied(draft.tokens), intertext=draft.intertext))
                continue
            is_counted = shared.is_numbered and environment != "displaymath" and not environment.endswith("*")
            number = shared.tag or (numbering.step("equation") if is_counted else "")
            rows.append(Row(tidied(draft.tokens), tuple(shared.labels), number, draft.intertext))
            shared = _Draft()
        return tuple(row for row in rows if row.tokens)
