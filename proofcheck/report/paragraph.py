"""A counterexample as a LaTeX paragraph for a review."""

from __future__ import annotations

import re
from collections.abc import Iterable

from proofcheck.display.distributions import as_array
from proofcheck.display.markup import verbatim
from proofcheck.display.printable import printable
from proofcheck.report.fields import Record
from proofcheck.report.wording import is_rounded

_AMSMATH_COLUMNS = 10


def paragraph(record: Record, shown: Record) -> str:
    title = printable(" ".join(record["title"].split()))
    matrices = [value for value in shown["values"] if r"\begin" in value]
    numbers = _listed(value for value in shown["values"] if value not in matrices)
    given, definitions = (_listed(formula["latex"] for formula in record[key]) for key in ("given", "definitions"))

    lines = ["% Needs amsmath and amssymb."]
    lines += ["The step" if record["steps"] else "The statement", rf"\[ {shown['statement']['latex']} \]"]
    if definitions:
        lines.append(f"(where {definitions})")
    lines.append(f"does not hold in general{f', even given {given}' if given else ''}.")
    if matrices:
        lines.append(f"Take {numbers} and" if numbers else "Take")
        lines.append(r"\[ " + ", \\quad\n   ".join(matrices) + r". \]")
    elif numbers:
        lines.append(f"Take {numbers}.")
    if tables := shown.get("outcomes"):
        lines += ["The random quantities have these outcomes:", *[rf"\[ {as_array(table)} \]" for table in tables]]
    lines += map(_as_prose, shown["remarks"])
    if shown["violated"]:
        lines.append(f"These values break ${shown['violated']['latex']}$.")
    if shown["sides"]:
        left, right = (f"about ${side}$" if is_rounded(side) else f"${side}$" for side in shown["sides"].values())
        lines.append(f"Then the left side is {left}, while the right side is {right}.")
    lines.append(f"This was verified in {shown['arithmetic']} arithmetic.")
    if "difference" in shown:
        lines += ["In general, the left side minus the right is", rf"\[ {shown['difference']}. \]"]

    source = "\n".join(lines) + "\n"
    widest = max(row.count(" & ") + 1 for row in re.split(r"\\\\|\\begin", source))
    if widest > _AMSMATH_COLUMNS:
        source = source.replace("\n", f"\n\\setcounter{{MaxMatrixCols}}{{{widest}}}\n", 1)
    # These two are for HTML's sake, and LaTeX itself lacks them.
    source = re.sub(r"\\([lg])t(?![a-zA-Z])", lambda match: "<" if match[1] == "l" else ">", source)
    # In a comment, a title needs no escapes and no font for its characters.
    return f"% {title}\n{source}" if title else source


def _as_prose(sentence: str) -> str:
    """Word by word, so that LaTeX can break the lines."""
    words = sentence.split()
    return " ".join(word if re.fullmatch(r"[A-Za-z0-9.,;()]+", word) else f"${verbatim(word)}$" for word in words)


def _listed(formulas: Iterable[str]) -> str:
    return ", ".join(f"${formula}$" for formula in formulas)
