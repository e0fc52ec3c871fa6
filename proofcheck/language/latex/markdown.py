"""Markdown and notebooks, as the tokens of the same paper in LaTeX."""

from __future__ import annotations

import json
import re
from bisect import bisect_right
from collections.abc import Container, Iterator
from itertools import accumulate
from typing import Any

from markdown_it import MarkdownIt

from proofcheck.language.latex.files.folders import plain_spaces
from proofcheck.language.latex.limits import Refusal
from proofcheck.language.latex.model import Source, Token
from proofcheck.language.latex.tex import vocabulary
from proofcheck.language.latex.tex.lexing import COMMENT, PARAGRAPH, Lexer, lexed, placed

_NO_BLANK_LINE = r"(?!\n[ \t>]*\n)"
_SPECIAL = re.compile(
    rf"""
      (?P<code>(?<!`)(?P<ticks>`+)(?!`)(?:{_NO_BLANK_LINE}.){{1,2000}}?(?<!`)(?P=ticks)(?!`))
    | (?:<!--[ \t%]*|^[ \t]*%+[ \t]*)(?i:proofcheck)[ \t]*:(?P<comment>[^\n]*?)(?:-->|$)
    | (?P<hidden><!--.*?(?:-->|\Z))
    | (?P<display>\$\$(?:(?!\n[ \t>]*\n(?![ \t>]*[\\&$])).)*?(?:\$\$|(?=\n[ \t>]*\n(?![ \t>]*[\\&$]))|\Z)
        | \\\[(?=\s)(?:{_NO_BLANK_LINE}(?:[^\\]|\\[^\[\]]))++\\\]
        | \\begin\{{(?P<name>(?:{"|".join(sorted(vocabulary.DISPLAYS))})\*?)\}}.*?(?:\\end\{{(?P=name)\}}|\Z))
    | \$`(?P<quoted>[^`\n]+)`\$
    | (?P<inline>\$(?P<price>(?=[0-9]))?(?:{_NO_BLANK_LINE}(?:[^$\\`]|\\.))+?(?(price)(?<!\s))\$(?![0-9])
        | \\\((?:{_NO_BLANK_LINE}(?:[^\\]|\\[^()]))++\\\))
    | \\(?P<escaped>[^\w\s])
    """,
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)
_MARKUP = re.compile(
    r"^[ \t>]*(?:#+[ \t]|[-+*][ \t]|[0-9]+[.)][ \t]|[-=]+$)?|[*\\{}%~]|\b_|_\b|\]\([^()\s]*\)|</?\w+>", re.M
)
_QUOTE_MARKS = re.compile(r"(?<=\n)[ \t]*>")
_MORE_TEXT = re.compile(r"[ \t]*[^\s<$]")
_HEADINGS = vocabulary.SECTIONS[vocabulary.SECTIONS.index("section") :]
_JSON_STRING = re.compile(r'"((?:[^"\\]++|\\.)*+)"(\s*:)?')


class MarkdownFeed:
    def __init__(self, source: Source) -> None:
        self._source, self._text = source, source.text
        self._line_starts = [0, *accumulate(len(line) + 1 for line in source.text.split("\n"))]
        self._events: list[tuple[int, list[Token]]] = []
        """Tokens, with the offset at which they belong."""
        self._doubles_inline = False
        """Whether formulas within a line have double dollars too, as on a site made with Jekyll."""
        self._tokens = self._translated()

    def next(self) -> Token | None:
        return next(self._tokens, None)

    def words(self) -> Token | None:
        return None

    def characters(self, special: Container[str]) -> list[Token]:
        return []

    def _translated(self) -> Iterator[Token]:
        """Code is masked, and then mathematics, so that no line of a formula is taken for a list or a heading."""
        parser = MarkdownIt("commonmark").disable(["inline", "html_block"])
        text = self._without_fences(parser)
        pieces: list[tuple[int, int, list[Token]]] = []
        self._doubles_inline = not any(found["inline"] for found in _SPECIAL.finditer(text))

        def mask(found: re.Match[str]) -> str:
            pieces.append((found.start(), found.end(), self._special(found)))
            return re.sub(r"[^\n]", "x", found[0])

        masked = _SPECIAL.sub(mask, text)
        self._note_blocks(parser, masked)
        words = _MARKUP.sub(lambda found: " " * len(found[0]), masked)
        events = [(offset, offset, tokens) for offset, tokens in self._events] + pieces
        position = 0
        for start, end, tokens in sorted([*events, (len(text), len(text), [])], key=lambda event: event[0]):
            for line in re.finditer(r"[^\n]*\n|[^\n]+", words[position:start]):
                yield self._token(line[0].replace("$", "$ "), position + line.start(), position + line.end())
            yield from tokens
            position = max(position, end)

    def _without_fences(self, parser: MarkdownIt) -> str:
        lines = self._text.split("\n")
        for block in parser.parse(self._text):
            if block.type == "fence" and block.map:
                first, last = block.map
                if block.info.strip() in ("math", "{math}"):
                    start = self._line_starts[first + 1]
                    inside = self._formula(start, max(start, self._line_starts[last - 1]))
                    self._at(self._line_starts[first], "$", "$", *inside, "$", "$")
                lines[first:last] = [" " * len(line) for line in lines[first:last]]
        return "\n".join(lines)

    def _note_blocks(self, parser: MarkdownIt, masked: str) -> None:
        ends: list[int] = []
        for block in parser.parse(masked):
            start, end = (min(self._line_starts[line], len(masked)) for line in block.map or (0, 0))
            environment = "enumerate" if block.tag == "ol" else "itemize"
            if block.type == "heading_open":
                rank = min(int(block.tag[1:]), len(_HEADINGS)) - 1
                self._at(start, f"\\{_HEADINGS[rank]}", "*", "{")
                self._at(end, "}")
            elif block.type.endswith("_list_open"):
                self._at(start, f"\\begin{{{environment}}}", PARAGRAPH)
                ends.append(end)
            elif block.type.endswith("_list_close"):
                self._at(ends.pop(), f"\\end{{{environment}}}")
            elif block.type == "list_item_open":
                self._at(start, "\\item", PARAGRAPH)
            elif block.type == "paragraph_open":
                self._at(start, PARAGRAPH)

    def _special(self, found: re.Match[str]) -> list[Token]:
        if self._doubles_inline and self._is_within_a_line(found):
            return self._formula(found.start() + 1, found.end() - 1)
        if found["display"] or found["inline"]:
            is_unclosed = found[0].startswith("$$") and not found[0][2:].endswith("$$")
            ending = [self._token("\\]", found.end(), found.end())] if is_unclosed else []
            return self._formula(*found.span()) + ending
        if found["quoted"]:
            dollar = self._token("$", *found.span())
            return [dollar, *self._formula(*found.span("quoted")), dollar]
        if found["comment"] is not None:
            return [self._token(COMMENT + found["comment"], *found.span("comment"))]
        return [self._token(f" {found['escaped'] or ''}", *found.span())]

    def _is_within_a_line(self, found: re.Match[str]) -> bool:
        """Whether it is between double dollars on one line, and more text follows on that line."""
        is_doubled = len(found[0]) > len("$$$$") and found[0].startswith("$$") and found[0].endswith("$$")
        return is_doubled and "\n" not in found[0] and bool(_MORE_TEXT.match(found.string, found.end()))

    def _formula(self, start: int, end: int) -> list[Token]:
        text, line = self._text[start:end], bisect_right(self._line_starts, start)
        if self._text[self._line_starts[line - 1] : start].lstrip().startswith(">"):
            text = _QUOTE_MARKS.sub(lambda found: " " * len(found[0]), text)
        return lexed(Lexer(self._source, text, start, line))

    def _at(self, offset: int, *parts: str | Token) -> None:
        place = self._token("", offset, offset)
        self._events.append((offset, [placed([part], place)[0] if isinstance(part, str) else part for part in parts]))

    def _token(self, text: str, start: int, end: int) -> Token:
        line, lines = bisect_right(self._line_starts, start), self._source.lines
        return Token(text, self._source, lines[line - 1] if lines else line, start, end)


def notebook_source(file: str, text: str) -> Source:
    """The Markdown cells of a notebook. Each line keeps the number that it has in the file."""
    line_starts = [0, *accumulate(len(line) + 1 for line in text.split("\n"))]

    def with_its_line(string: re.Match[str]) -> str:
        """JSON parsers keep no lines, so each value is given its own as a prefix."""
        return string[0] if string[2] else f'"{bisect_right(line_starts, string.start())} {string[1]}"'

    try:
        json.loads(text)
        notebook = json.loads(_JSON_STRING.sub(with_its_line, text))
    except (ValueError, RecursionError) as error:
        raise Refusal(f"it is no notebook: {error}", line=getattr(error, "lineno", None)) from error
    if not isinstance(notebook, dict) or not isinstance(notebook.get("cells"), list):
        raise Refusal("it is no notebook of version 4: it has no list of cells")
    pieces: list[str] = []
    lines: list[int] = []
    for strings in map(_markdown_strings, notebook["cells"]):
        for number, _, content in (string.partition(" ") for string in strings):
            content = plain_spaces(content).encode("utf-8", "replace").decode()
            pieces.append(content)
            lines += [int(number)] * content.count("\n")
        if strings:
            pieces.append("\n\n")
            lines += [int(strings[-1].partition(" ")[0])] * 2
    return Source(file, "".join(pieces), (*lines, *lines[-1:]))


def _markdown_strings(cell: Any) -> list[str]:
    if not isinstance(cell, dict) or not str(cell.get("cell_type")).endswith(" markdown"):
        return []
    source = cell.get("source")
    return [string for string in (source if isinstance(source, list) else [source]) if isinstance(string, str)]
