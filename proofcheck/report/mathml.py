"""LaTeX as MathML that is safe in a page, and that wraps.

latex2mathml's own output leaves `\\text{}` unescaped and follows `\\href`, so only its tree is taken, and written here.
"""

from __future__ import annotations

import re
import unicodedata
from contextlib import suppress
from functools import lru_cache
from html import escape
from xml.etree.ElementTree import Element

from latex2mathml.converter import convert_to_element
from latex2mathml.symbols_parser import convert_symbol
from markupsafe import Markup

_TAGS = re.compile(
    r"m(i|n|o|text|space|row|frac|sqrt|root|style|phantom|sub|sup|subsup|under|over|underover|table|t[rd])"
)
_ATTRIBUTES = re.compile(
    r"stretchy|form|mathvariant|displaystyle|scriptlevel|accent|movablelimits|width|[lr]space|linethickness|m(in|ax)size"
)
_OPERATOR_NAME = re.compile(r"\\operatorname\*?\s*\{((?:[a-zA-Z\d\s-]|\\[,;:! ])*)\}")
_OPENING, _CLOSING, _BARS = "([{⟨", ")]}⟩", "|‖∥"
_ARROWS, _RELATIONS, _SIGNS, _WORDS = tuple("⟹⟺"), tuple("=≠≤≥<>⪰≻⊆∈"), tuple("+−"), ("and", "or")
_ANY = _ARROWS + _RELATIONS + _SIGNS + _WORDS
_BREAKS = ((_ARROWS, 0), (_WORDS, 0), (_RELATIONS, 0), (_SIGNS, 0), (_ANY, 1), (_ANY, 2))
"""Where a line may break, the best first: before these signs, inside at most so many brackets."""
_SHORT, _WIDE = 16, 60
"""In elements: a row with fewer than the first is never broken, and brackets around more than the second are."""
_TIGHT = {"lspace": "0", "rspace": "0"}
_SCRIPTS = ("msub", "msup", "msubsup", "munderover")
_LONGEST = 20_000
"""A formula with more characters is shown as its source."""


@lru_cache(maxsize=4096)
def mathml(latex: str, display: bool = False) -> Markup:
    """Browsers do not break a formula, so it is cut into several before its relations and its outer signs."""
    as_source = Markup("<code>{}</code>").format(latex)
    if len(latex) > _LONGEST:
        return as_source
    try:
        row = convert_to_element(_OPERATOR_NAME.sub(_operator_name, latex))[0]
        _mend(row)
    except Exception:  # A user's own notation can be any string, and latex2mathml's errors share no other base.
        return as_source
    return Markup(_wrapping(_loosened(row), '<math displaystyle="true">' if display else "<math>", _BREAKS))


def _operator_name(command: re.Match[str]) -> str:
    """latex2mathml knows neither the star, nor a name that is more than letters."""
    name = re.sub(r"\\[,;: ]", "\N{THIN SPACE}", re.sub(r"(?<!\\)\s|\\!", "", command[1]))
    return rf"\operatorname{{{name}}}" if name.isalpha() else rf"\mathop{{\text{{{name}}}}}"


def _loosened(row: Element) -> list[Element]:
    """The row, with wide groups in tall brackets opened up, since a group cannot break."""
    found = []
    for element in row:
        bracketed = element.tag == "mrow" and len(element) > 2 and element[0].get("fence") == "true"
        if bracketed and len(list(element.iter())) > _WIDE and element.find(".//mtable") is None:
            for bracket in (element[0], element[-1]):
                bracket.set("stretchy", "false")
            found += _loosened(element)
        else:
            found.append(element)
    return found


def _wrapping(row: list[Element], opening: str, breaks: tuple[tuple[tuple[str, ...], int], ...]) -> str:
    """Boxes within boxes, so that a line breaks at the loosest sign that will do."""
    if not breaks or sum(len(list(element.iter())) for element in row) < _SHORT:
        # The blank keeps a leading sign an infix.
        blank = "<mi></mi>" if row and row[0].tag == "mo" and row[0].get("form") == "infix" else ""
        return f"{opening}{blank}{''.join(map(_written, row))}</math>"
    pieces: list[list[Element]] = [[]]
    depth, (signs, deepest) = 0, breaks[0]
    for element in row:
        core = element.text.strip() if element.tag == "mtext" and element.text else _core(element)
        if core in signs and depth <= deepest and element.get("form") != "prefix" and pieces[-1]:
            element.set("form", "infix")
            pieces.append([])
        if element.tag != "mtext" and core in tuple(_OPENING + _CLOSING):
            depth += 1 if core in _OPENING else -1
        pieces[-1].append(element)
    boxes = [_wrapping(piece, opening, breaks[1:]) for piece in pieces]
    return boxes[0] if len(boxes) == 1 else "".join(f"<span>{box}</span>" for box in boxes)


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
        if element.get("minsize"):
            # A sign after \big is left as its command.
            code = convert_symbol(text) if text.startswith("\\") else None
            element.text = chr(int(code, 16)) if code else text.removeprefix(".")
            element.attrib |= _TIGHT | {"stretchy": "true"}
            continue
        if element.tag == "mo" and len(element):
            # Of \mathop. A browser would draw only the text of an operator.
            text = element.text = "".join(part.text or "" for part in element.iter())
            element[:] = []
            element.attrib |= {"lspace": "0.1em", "rspace": "0.1em"}
        if element.get("width", "").startswith("negative"):
            del element.attrib["width"]
        if element.get("mathvariant", "normal") != "normal":
            element.text = "".join(_in_alphabet(character, element.attrib["mathvariant"]) for character in text)
            element.set("mathvariant", "normal")
        if element.tag == "mi" and text in (*_ARROWS, *_RELATIONS, *_SIGNS, *_OPENING, *_CLOSING, *_BARS, *"×⋅·⌊⌋⌈⌉"):
            element.tag, element.attrib["stretchy"] = "mo", "false"
        if element.tag == "mo" and text in (*_OPENING, *_CLOSING, *_BARS, "", "⊤", "∇", "∂", "/", "∀", "∃"):
            element.attrib |= _TIGHT
            if element.get("fence") != "true" and parent.find("mtable") is None:
                element.set("stretchy", "false")
        if text.isascii() and text.isalpha() and element.tag == "mo":
            element.attrib |= {"lspace": "0.1em", "rspace": "0.1em" if parent.tag in _SCRIPTS else "0"}
        if element.tag == "mi" and len(text) == 1 and "Α" <= text <= "Ω":
            element.set("mathvariant", "normal")
        if element.tag in _SCRIPTS:
            _group_base(element)
        if element.tag == "msubsup" and _core(element) in ("∑", "∏"):
            element.tag = "munderover"
        if parent.tag == "mover" and element.tag == "mo":
            parent.set("accent", "true")
    if parent.tag in ("mrow", "mtd"):
        for before, element in zip([None, *parent], parent, strict=False):
            operand = before is not None and (before.tag != "mo" or before.text in tuple(_CLOSING + _BARS))
            if element.tag == "mo" and element.text in ("−", "+") and not operand:
                element.set("form", "prefix")


def _in_alphabet(character: str, variant: str) -> str:
    """Browsers ignore `mathvariant`, so a bold or script letter must be the character that Unicode has for it."""
    name = re.sub(r"LATIN |GREEK |LETTER |LUNATE ", "", unicodedata.name(character, ""))
    style = variant.upper().replace("BOLD-", "BOLD ")
    # Some letters were in Unicode before their alphabets, and digits have no italics.
    for candidate in (f"MATHEMATICAL {style} {name}", f"{style} {name}", f"MATHEMATICAL {style.split()[0]} {name}"):
        with suppress(KeyError):
            return unicodedata.lookup(candidate)
    return character


def _group_base(scripted: Element) -> None:
    """latex2mathml leaves a matrix and its two brackets as three children of a script."""
    base = Element("mrow")
    base.extend(scripted[: -2 if scripted.tag in ("msubsup", "munderover") else -1])
    if len(base) > 1:
        scripted[: len(base)] = [base]


def _written(element: Element) -> str:
    inside = escape(element.text or "", quote=False) + "".join(map(_written, element))
    if element.tag == "mrow" and len(element) == 1:
        return inside
    tag = element.tag if _TAGS.fullmatch(element.tag) else "mrow"
    attributes = "".join(f' {key}="{escape(value)}"' for key, value in element.items() if _ATTRIBUTES.fullmatch(key))
    return f"<{tag}{attributes}>{inside}</{tag}>"
