"""Markdown within what GitHub typesets.

Its renderer charges each formula one more than it has opening braces. It shows an error in place of a formula that
costs over 100, and of every formula after a page has cost 2,000.
"""

from __future__ import annotations

import re
from collections.abc import Iterable

from proofcheck.display.printable import printable

FOR_A_FORMULA, FOR_A_PAGE = 100, 2000
LATER_PAGE = re.compile(r"report-page-\d+\.md")

_FORMULA = re.compile(r"\$`(?P<inline>[^`\n]*)`\$|```math\n(?P<display>.*)\n```")
_BRACED_SCRIPT = re.compile(r"(?<!\\)([_^])\{([A-Za-z0-9]|\\(?:top|star|ast|perp|dagger|infty))\}")
_SIGNS = str.maketrans({"|": r"\vert ", "<": r"\lt ", ">": r"\gt ", "`": r"\grave{\ }"})


def accepted(latex: str) -> str:
    """GitHub refuses \\operatorname, and reads |, <, > and ` before the maths does. Needless braces are left out."""
    latex = re.sub(r"\\operatorname\*\{(\w+)\}", r"\\mathop{\\mathrm{\1}}", latex)
    latex = latex.replace(r"\operatorname{", r"\mathrm{").replace(r"\|", r"\Vert ")
    latex = _BRACED_SCRIPT.sub(lambda script: script[1] + script[2] + " " * (len(script[2]) > 1), latex)
    return printable(" ".join(latex.translate(_SIGNS).split()))


def cost(markdown: str) -> int:
    return sum(formula[0].count("{") + 1 for formula in _FORMULA.finditer(markdown))


def affordable(markdown: str) -> str:
    """With the source in place of each formula that would not be typeset even on a page of its own."""
    left = FOR_A_PAGE

    def shown(formula: re.Match[str]) -> str:
        nonlocal left
        if (price := cost(formula[0])) <= min(FOR_A_FORMULA, left):
            left -= price
            return formula[0]
        return f"`{formula['inline']}`" if formula["display"] is None else f"```latex\n{formula['display']}\n```"

    return _FORMULA.sub(shown, markdown)


def packed(pieces: Iterable[str]) -> list[str]:
    """The pieces in order, on as few pages as hold them."""
    pages: list[list[str]] = [[]]
    spent = 0
    for piece in map(affordable, pieces):
        if spent + cost(piece) > FOR_A_PAGE:
            pages.append([])
            spent = 0
        pages[-1].append(piece)
        spent += cost(piece)
    return ["".join(page) for page in pages]


def page_name(number: int) -> str:
    return "README.md" if number == 1 else f"report-page-{number}.md"


def linked(pages: list[str]) -> dict[str, str]:
    """The pages by name, with each link led to the page that has its anchor."""
    named = {page_name(number): page for number, page in enumerate(pages, 1)}
    homes = {anchor: name for name, page in named.items() for anchor in re.findall(r'(?m)^<a id="([\w-]+)">', page)}

    def led(name: str) -> str:
        def target(link: re.Match[str]) -> str:
            home = homes.get(link[1], name)
            return link[0] if home == name else f"]({home}#{link[1]})"

        return re.sub(r"(?<!\\)\]\(#([\w-]+)\)", target, named[name])

    return {name: led(name) for name in named}
