"""Finding the end of a formula, so that one which is broken costs no more than itself."""

from __future__ import annotations

from typing import NamedTuple

from proofcheck.language.latex.limits import Broken
from proofcheck.language.latex.model import Token
from proofcheck.language.latex.tex import vocabulary
from proofcheck.language.latex.tex.expansion import Expander
from proofcheck.language.latex.tex.lexing import PARAGRAPH

_NEVER_IN_A_FORMULA = {"\\[", "\\item", *(f"\\{name}" for name in vocabulary.SECTIONS)}


class Enclosed(NamedTuple):
    tokens: list[Token]
    last: Token
    problem: str


def enclosed(expander: Expander, opening: Token, closing: str) -> Enclosed:
    """The expanded tokens up to the closing mark. Without that mark, the formula ends with its paragraph."""
    stream, is_inline = expander.stream, closing in ("$", "\\)")
    tokens: list[Token] = []
    problem, depth = "", 0
    with expander.formula():
        while True:
            level = stream.level
            if not level.waiting and level.feed:
                tokens += level.feed.characters(expander.meanings)
            try:
                token = expander.next()
            except Broken as broken:
                problem = problem or str(broken)
                continue
            if token is None:
                break
            text = token.text
            if len(text) == 1:
                depth += (text == "{") - (text == "}")
                if text == "$" and closing == "$" and depth <= 0:
                    return Enclosed(tokens, token, problem)
                if text == "$" and closing == "$$" and (last := _second_dollar(expander)):
                    return Enclosed(tokens, last, problem)
            elif text == closing:
                return Enclosed(tokens, token, problem)
            elif _is_outside(expander, text, closing) or (is_inline and text == PARAGRAPH):
                if not is_inline and (text == "\\]" or _is_display(vocabulary.closed(text))):
                    return Enclosed(tokens, token, f"{opening.text} is closed by {text}")
                stream.put_back([token])
                break
            tokens.append(token)
    end = next((position for position, token in enumerate(tokens) if token.text == PARAGRAPH), len(tokens))
    stream.put_back(tokens[end:])
    stream.charge(len(tokens) - end, opening)
    unclosed = f"{'$$' if closing == '$$' else opening.text} is not closed by {closing}"
    return Enclosed(tokens[:end], tokens[end - 1] if end else opening, problem or unclosed)


def _second_dollar(expander: Expander) -> Token | None:
    following = expander.stream.next()
    if following and following.text != "$":
        expander.stream.put_back([following])
        return None
    return following


def _is_display(environment: str | None) -> bool:
    return environment is not None and environment.rstrip("*") in vocabulary.DISPLAYS


def _is_outside(expander: Expander, text: str, closing: str) -> bool:
    """Whether the token shows that the formula should have ended."""
    if not text.endswith("}"):
        return text in _NEVER_IN_A_FORMULA or text == "\\]"
    name = vocabulary.opened(text) or vocabulary.closed(text) or ""
    if _is_display(name):
        return closing != "$$"  # Markdown puts an align between double dollars.
    is_theorem = name in vocabulary.THEOREMS or name in expander.numbering.theorems
    return is_theorem or name == "document" or vocabulary.is_proof(name) or vocabulary.is_list(name)
