"""A counterexample as a LaTeX paragraph for a review."""

from __future__ import annotations

import re
from collections.abc import Iterable

from proofcheck.display.markup import printable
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
    lines += [f"(where {definitions})"] * bool(definitions)
    lines.append(f"does not hold in general{f', even given {given}' if given else ''}.")
    if shown["values"]:
        lines.append(
            f"Take {numbers}{'' if not matrices else ' and' if numbers else ''}".rstrip() + "." * (not matrices)
        )
    if matrices:
        lines.append(r"\[ " + ", \\quad\n   ".join(matrices) + r". \]")
    if shown["violated"]:
        lines.append(f"These values break ${shown['violated']['latex']}$.")
    if shown["sides"]:
        left, right = (f"{'about ' * is_rounded(value)}${value}$" for value in shown["sides"].values())
        lines.append(f"Then the left side is {left}, while the right side is {right}.")
    lines.append(f"This was verified in {shown['arithmetic']} arithmetic.")

    source = "\n".join(lines) + "\n"
    widest = max(row.count(" & ") + 1 for row in re.split(r"\\\\|\\begin", source))
    if widest > _AMSMATH_COLUMNS:
        source = source.replace("\n", f"\n\\setcounter{{MaxMatrixCols}}{{{widest}}}\n", 1)
    # These two are for HTML's sake, and LaTeX itself lacks them.
    source = re.sub(r"\\([lg])t(?![a-zA-Z])", lambda match: "<" if match[1] == "l" else ">", source)
    # In a comment, a title needs no escapes and no font for its characters.
    return f"% {title}\n{source}" if title else source


def _listed(formulas: Iterable[str]) -> str:
    return ", ".join(f"${formula}$" for formula in formulas)
