"""LaTeX as MathML that is safe in a page, and that wraps.

latex2mathml's own output leaves `\\text{}` unescaped and follows `\\href`, so only its tree is taken, and written here.
"""

from __future__ import annotations

import re
from functools import lru_cache
from html import escape
from xml.etree.ElementTree import Element

from latex2mathml.converter import convert_to_element
from markupsafe import Markup

_TAGS = re.compile(
    r"m(i|n|o|text|space|row|frac|sqrt|root|style|phantom|sub|sup|subsup|under|over|underover|table|t[rd])"
)
_ATTRIBUTES = re.compile(r"stretchy|form|mathvariant|displaystyle|scriptlevel|accent|movablelimits|width|[lr]space")
_OPENING, _CLOSING, _BARS = "([{⟨", ")]}⟩", "|‖∥"
_BREAKS = frozenset("=≠≤≥<>⪰≻⊆⟹⟺+−")
_TIGHT = {"lspace": "0", "rspace": "0"}
_SCRIPTS = ("msub", "msup", "msubsup")
_LONGEST = 20_000


@lru_cache(maxsize=4096)
def mathml(latex: str, display: bool = False) -> Markup:
    """Browsers do not break a formula, so it is cut into several before its relations and its outer signs."""
    try:
        if len(latex) > _LONGEST:
            raise ValueError
        row = convert_to_element(latex)[0]
        _mend(row)
    except Exception:
        # A user's own notation can be any string.
        return Markup("<code>{}</code>").format(latex)
    pieces: list[list[str]] = [[]]
    depth = 0
    for element in row:
        core = _core(element)
        if core in _BREAKS and depth <= 1 and element.get("form") != "prefix" and pieces[-1]:
            element.set("form", "infix")
            pieces.append(["<mi></mi>"])
        depth += (core in tuple(_OPENING)) - (core in tuple(_CLOSING))
        pieces[-1].append(_written(element))
    opening = '<math displaystyle="true">' if display else "<math>"
    return Markup("<wbr>".join(f"{opening}{''.join(piece)}</math>" for piece in pieces))


def _core(element: Element) -> str:
    """The character that an element starts with, under its scripts."""
    if element.tag in _SCRIPTS and len(element):
        return _core(element[0])
    return "" if element.tag == "mtext" else element.text or ""


def _mend(parent: Element) -> None:
    """Space as TeX does: browsers take every operator in the middle of a row for an infix."""
    for element in parent:
        text = element.text = re.sub(r"&#x([0-9A-Fa-f]+);", lambda code: chr(int(code[1], 16)), element.text or "")
        _mend(element)
        if element.tag == "mi" and text in (*_BREAKS, *_OPENING, *_CLOSING, *_BARS, "×", "⋅", "·"):
            element.tag, element.attrib["stretchy"] = "mo", "false"
        if element.tag == "mo" and text in (*_OPENING, *_CLOSING, *_BARS, "⊤", "∇", "∂", "/", "∀", "∃"):
            element.attrib |= _TIGHT
            if element.get("fence") != "true" and parent.find("mtable") is None:
                element.set("stretchy", "false")
        if text.isascii() and text.isalpha() and element.tag == "mo":
            element.attrib |= {"lspace": "0.1em", "rspace": "0.1em" if parent.tag in _SCRIPTS else "0"}
        if parent.tag == "mover" and element.tag == "mo":
            parent.set("accent", "true")
    if parent.tag in ("mrow", "mtd"):
        for before, element in zip([None, *parent], parent, strict=False):
            operand = before is not None and (before.tag != "mo" or before.text in tuple(_CLOSING + _BARS))
            if element.tag == "mo" and element.text in ("−", "+") and not operand:
                element.set("form", "prefix")


def _written(element: Element) -> str:
    inside = escape(element.text or "", quote=False) + "".join(map(_written, element))
    if element.tag == "mrow" and len(element) == 1:
        return inside
    tag = element.tag if _TAGS.fullmatch(element.tag) else "mrow"
    attributes = "".join(f' {key}="{escape(value)}"' for key, value in element.items() if _ATTRIBUTES.fullmatch(key))
    return f"<{tag}{attributes}>{inside}</{tag}>"
