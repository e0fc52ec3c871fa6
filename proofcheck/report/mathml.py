"""LaTeX as MathML that is safe in a page, and that wraps.

latex2mathml's own output leaves `\\text{}` unescaped and follows `\\href`, so only its tree is taken, and written here.
"""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from html import escape, unescape
from itertools import pairwise
from math import inf
from typing import NamedTuple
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
_PRODUCTS = tuple("⊗⊙⋅·")
_FACTOR = "factor"
"""Stands for the sign that a product does not write."""
_SHORT, _LONG, _WIDE = 16, 30, 40
"""In elements and letters: a row with fewer than the first is never broken, one with fewer than the second only at its
outer signs, and a group with more than the third is opened up."""


class _Break(NamedTuple):
    """Before these signs, inside at most so many brackets, in a row of at least this size."""

    signs: tuple[str, ...]
    deepest: float = 0
    shortest: int = _SHORT


_BREAKS = (
    *map(_Break, (_ARROWS, _WORDS, _RELATIONS, _SIGNS)),
    _Break((_FACTOR,), 0, _LONG),
    _Break(_ANY, 1),
    _Break(_ANY, 2),
    _Break(_ANY, inf, _LONG),
    _Break((_FACTOR,), inf, _LONG),
)
"""Where a line may break, the best first."""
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


def as_read(latex: str, display: bool = False) -> str:
    """The characters that the formula shows, in their order."""
    return " ".join(unescape(re.sub(r"<[^>]*>", "", mathml(latex, display))).split())


def _operator_name(command: re.Match[str]) -> str:
    """latex2mathml knows neither the star, nor a name that is more than letters."""
    name = re.sub(r"\\[,;: ]", "\N{THIN SPACE}", re.sub(r"(?<!\\)\s|\\!", "", command[1]))
    return rf"\operatorname{{{name}}}" if name.isalpha() else rf"\mathop{{\text{{{name}}}}}"


def _size(row: Iterable[Element]) -> int:
    return sum(len(part.text or "") or 1 for element in row for part in element.iter())


def _loosened(row: Iterable[Element]) -> list[Element]:
    """The row, with its wide groups opened up, since a group cannot break. A script stays on the closing bracket."""
    found = []
    for element in row:
        group = element[0] if element.tag in ("msub", "msup", "msubsup") and len(element) else element
        if group.tag != "mrow" or _size([group]) <= _WIDE or _holds_a_table(group):
            found.append(element)
            continue
        for bracket in group.findall("mo[@fence]"):
            bracket.set("stretchy", "false")
        inside = _loosened(group)
        if group is not element:
            element[0], inside[-1] = inside[-1], element
        found += inside
    return found


def _holds_a_table(group: Element) -> bool:
    """Its brackets must stay as tall as the table."""
    return group.find(".//mtable") is not None


def _wrapping(row: list[Element], opening: str, breaks: tuple[_Break, ...]) -> str:
    """Boxes within boxes, so that a line breaks at the loosest sign that will do."""
    if not breaks or _size(row) < _SHORT:
        # The blank keeps a leading sign an infix.
        blank = "<mi></mi>" if row and row[0].tag == "mo" and row[0].get("form") == "infix" else ""
        # Firefox stretches a bracket only within an explicit row.
        return f"{opening}<mrow>{blank}{''.join(map(_written, row))}</mrow></math>"
    pieces = _pieces(row, breaks[0]) if _size(row) >= breaks[0].shortest else [row]
    boxes = [_wrapping(piece, opening, breaks[1:]) for piece in pieces]
    return boxes[0] if len(boxes) == 1 else "".join(f"<span>{box}</span>" for box in boxes)


def _pieces(row: list[Element], rule: _Break) -> list[list[Element]]:
    pieces, depth = [[row[0]]], 0
    for before, element in pairwise(row):
        depth += (_core(before) in tuple(_OPENING)) - (_core(before) in tuple(_CLOSING))
        sign = element.text.strip() if element.tag == "mtext" and element.text else _core(element)
        if depth <= rule.deepest:
            if sign in rule.signs and element.get("form") != "prefix":
                element.set("form", "infix")
                pieces.append([])
            elif _FACTOR in rule.signs and _starts_a_factor(before, element):
                pieces.append([])
        pieces[-1].append(element)
    return pieces


def _starts_a_factor(before: Element, element: Element) -> bool:
    """No function is parted from its argument, no sign from its operand, and no table from its brackets."""
    start = _core(element)
    if start in (*_CLOSING, *_BARS, *_ANY, *",.;:!/'′") or "mtable" in (before.tag, element.tag):
        return False
    if start in _PRODUCTS:
        element.set("form", "infix")
        return True
    last = before[0] if before.tag in _SCRIPTS and len(before) else before
    if last.tag == "mrow" and len(last):
        last = last[-1]
    if last.tag == "mtext":
        return (last.text or "")[-1:].isspace()
    is_indexed_letter = before.tag in _SCRIPTS and last.tag == "mi" and len(start) == len(_core(last)) == 1
    return _core(last) in (*_CLOSING, ",") or (is_indexed_letter and start.isalpha())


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
        _group_tables(parent)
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


def _group_tables(row: Element) -> None:
    """A matrix and its brackets become a group, so that no other bracket of the row grows to its height."""
    if len(row) <= 3:
        return
    for place in range(len(row) - 2, 0, -1):
        three = row[place - 1 : place + 2]
        is_table = [element.tag for element in three] == ["mo", "mtable", "mo"]
        if is_table and three[0].text in tuple(_OPENING + _BARS) and three[2].text in tuple(_CLOSING + _BARS):
            group = Element("mrow")
            group.extend(three)
            row[place - 1 : place + 2] = [group]
    for bracket in row.iterfind("mo") if row.find("mtable") is None else ():
        if bracket.text in tuple(_OPENING + _CLOSING + _BARS) and bracket.get("fence") != "true":
            bracket.attrib.setdefault("stretchy", "false")


def _written(element: Element) -> str:
    inside = escape(element.text or "", quote=False) + "".join(map(_written, element))
    if element.tag == "mrow" and len(element) == 1:
        return inside
    tag = element.tag if _TAGS.fullmatch(element.tag) else "mrow"
    attributes = "".join(f' {key}="{escape(value)}"' for key, value in element.items() if _ATTRIBUTES.fullmatch(key))
    return f"<{tag}{attributes}>{inside}</{tag}>"
