"""Words and numbers as LaTeX, Markdown or terminal text that shows just them."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import Any

from proofcheck.display.printable import printable

# Inside \text{} the engines disagree on escapes, so these stand outside it. None is special to HTML or Markdown.
_SPECIAL = {character: "\\" + character for character in "#$%&_{}"}
_SPECIAL |= {"\\": r"\backslash", "<": r"\lt", ">": r"\gt", "|": r"\vert", "^": r"\wedge", "~": r"\sim"}
_SPECIAL |= {"`": r"\grave{\ }"}


def listed(words: Iterable[Any]) -> str:
    *first, last = [str(word) for word in words] or [""]
    return f"{', '.join(first)} and {last}" if first else last


def as_markdown(words: str) -> str:
    """The words as one line of Markdown that shows just them."""
    line = re.sub(r"[\\`*\[\]<>|&~#!]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", printable(" ".join(words.split())))
    line = re.sub(r"^(\d*)([-+=.)])(?![\d])", r"\1\\\2", line)
    # Maths is looked for after Markdown has removed its backslashes, but never across elements.
    return line.replace("$", "<span>&#36;</span>")


def verbatim(words: str) -> str:
    """One group that shows the words as they are."""
    runs = re.findall(rf"[^{re.escape(''.join(_SPECIAL))}]+|.", printable(words))
    parts = [f"{{{_SPECIAL[run]}}}" if run in _SPECIAL else rf"\text{{{run}}}" for run in runs]
    return parts[0] if len(parts) == 1 else f"{{{''.join(parts)}}}"


def matrix_latex(rows: list[list[str]], *, typeset: bool = False) -> str:
    """A matrix of fractions or decimals as text, or of entries that are `typeset` already."""
    if not rows or not rows[0]:
        return r"[\ ]"
    cells = rows if typeset else [[_number_latex(entry) for entry in row] for row in rows]
    if len(rows) == len(rows[0]) == 1:
        return cells[0][0]
    return r"\begin{bmatrix} " + r" \\ ".join(map(" & ".join, cells)) + r" \end{bmatrix}"


def _number_latex(entry: str) -> str:
    if match := re.fullmatch(r"(-?\d+(?:[./]\d*)?)(?:[eE]\+?(-?\d+))?", entry):
        return match[1] + (rf" \cdot 10^{{{int(match[2])}}}" if match[2] else "")
    return verbatim(entry)
