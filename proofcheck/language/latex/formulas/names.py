"""The name of a letter with its scripts. It is a valid Python name, and says how the letter was written."""

from __future__ import annotations

import re
from functools import cache

from proofcheck.language.latex.formulas.syntax import EMPTY, Kind, Node, joined, memoised
from proofcheck.language.latex.formulas.vocabulary import ACCENTS

_MARKS = {r"\ast": "star", r"\star": "star", r"\prime": "prime", "+": "plus", "-": "minus", r"\circ": "circ"}
NAMING_PRIME = "′"
"""A prime that is known to be no transpose."""
_MARKS |= {NAMING_PRIME: "prime", r"\pm": "pm", r"\mp": "mp", r"\bullet": "bullet", r"\diamond": "diamond"}
_MARKS |= {r"\flat": "flat", r"\ddagger": "ddagger", r"\uparrow": "up", r"\downarrow": "down"}
_MARKS |= {"++": "plusplus", r"\setminus": "m", ":": "colon"}
_MARKS |= {r"\sharp": "sharp", r"\natural": "natural", r"\perp": "perp", r"\dagger": "dagger", r"\infty": "inf"}
INCREMENTS = ("d", "delta", "Delta")
"""The letters that may make a change of the letter after them, as in `dx`."""
_UPRIGHT = (r"\mathrm", r"\operatorname", r"\text", r"\textrm", r"\rm")
_MARKED_AS_ARRAY = re.compile(rf"[^_]+(_({'|'.join(sorted(set(ACCENTS.values())))}))*_(bf|vec)")
_OPERATOR_NAMES = frozenset(["T", "H", "op"])


@memoised
def name_of(node: Node) -> str | None:
    """`x_star` for `x^*`, `P_next`, `A_mi` for `A_{-i}`, `x_kp1` for `x_{k+1}`, `x_at_k` for `x^{(k)}`.

    None for what is no name, such as a sum, a power or a transpose.
    """
    if node.kind is Kind.LETTER or (node.kind is Kind.WORD and node.text.isalnum()):
        return node.text
    if node.kind is Kind.PRODUCT and len(node.parts) == 2 and node.parts[0].is_letter(*INCREMENTS):
        changed = name_of(node.parts[1])
        return changed and node.parts[0].text + changed
    if node.kind is not Kind.SCRIPTED or (base := name_of(node.base)) is None:
        return None
    labels, rest = split_superscript(node.above)
    position = iterate_in(rest)
    if rest is not EMPTY and position is None:
        return None
    below = [] if node.below is EMPTY else [spelled(node.below)]
    return "_".join([base, *below, *labels, *([] if position is None else ["at", spelled(position)])])


@memoised
def split_superscript(above: Node) -> tuple[list[str], Node]:
    r"""The marks at its start that may be part of a name, and the rest: `x^{*\top}` is the transpose of `x^*`."""
    labels, factors = [], list(above.factors)
    while factors and factors[0].kind is Kind.WORD:
        text = factors[0].text
        if text not in _MARKS and (not text.isalnum() or text in _OPERATOR_NAMES):
            break
        labels.append(_MARKS.get(text, text))
        del factors[0]
    return labels, joined(Kind.PRODUCT, factors) if labels else above


def iterate_in(above: Node) -> Node | None:
    """The `k` of `x^{(k)}`."""
    is_bracketed = above.kind is Kind.FENCE and above.text in ("()", "[]") and above.parts
    return joined(Kind.LIST, above.parts) if is_bracketed else None


@memoised
def without_transpose(above: Node) -> Node:
    r"""The `(k)` of `x^{(k)\top}`, and any other superscript as it is."""
    is_pair = len(above.factors) == 2 and above.parts[1].text in (r"\top", "T", r"\prime", "H")
    return above.parts[0] if is_pair and iterate_in(above.parts[0]) else above


def spelled(script: Node) -> str:
    """A script as part of a name."""
    parts = [spelled(part) for part in script.parts]
    match script.kind:
        case Kind.NEGATED:
            return f"m{parts[0]}"
        case Kind.SUM:
            signed = zip(script.parts[1:], parts[1:], strict=True)
            return parts[0] + "".join(text if part.kind is Kind.NEGATED else f"p{text}" for part, text in signed)
        case Kind.RELATION:
            return ("_given_" if script.text == r"\mid" else "_to_").join(parts)
        case Kind.SLASH:
            return "over"
        case Kind.FRACTION:
            return "over".join(parts)
        case Kind.FENCE:
            return f"at_{''.join(parts)}"
    own = _MARKS.get(script.text) or "".join(c for c in script.text if c.isalnum() or c == "_")
    return own + "".join(parts)


@memoised
def stem_of(node: Node) -> str | None:
    """The name without the scripts that may number it: `x` for `x_{k+1}` and `x^{(k)}`, `P_plus` for `P_k^+`."""
    base = name_of(node.base)
    return base and "_".join([base, *split_superscript(node.above)[0]])


def without_bold(name: str) -> str:
    return name.replace("_bf", "")


@cache
def is_set_as_array(name: str) -> bool:
    """In bold, under an arrow, or as one of the unit vectors of mechanics. A bold subscript does not count."""
    return bool(_MARKED_AS_ARRAY.match(name)) or name in ("i_hat", "j_hat", "k_hat")


def is_upright(letter: Node) -> bool:
    """Whether it is set as the name of an operator is."""
    return any(token.text in _UPRIGHT for token in letter.base.tokens[:2])


def is_capital(name: str) -> bool:
    return name[0].isupper()
