"""Unicode symbols in a formula, as the commands that print them."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterable
from functools import cache
from itertools import groupby

from proofcheck.language.latex.model import Token
from proofcheck.language.latex.tex.lexing import placed, texts_of

_PREFERRED = {
    "−": "-", "–": "-", "‐": "-", "’": "'", "′": "'", "″": "''", "∗": "*", "∣": "|", "‖": r"\|", "∥": r"\|",
    "·": r"\cdot", "⋅": r"\cdot", "×": r"\times", "±": r"\pm", "µ": r"\mu", "…": r"\dots", "⋯": r"\cdots",
    "≔": r"\coloneqq", "≜": r"\triangleq", "⪯": r"\preceq", "⪰": r"\succeq", "≼": r"\preceq", "≽": r"\succeq",
    "⊤": r"\top", "⊙": r"\odot", "√": r"\sqrt", "ℓ": r"\ell", "ϵ": r"\epsilon", "ϕ": r"\phi", "∆": r"\Delta",
    "⟨": r"\langle", "⟩": r"\rangle", "→": r"\to", "½": r"\frac{1}{2}", "¼": r"\frac{1}{4}", "ℎ": "h",
}  # fmt: skip
"""Where pylatexenc has no command, or one for running text."""
_FONTS = {"DOUBLE-STRUCK": "\\mathbb", "SCRIPT": "\\mathcal", "FRAKTUR": "\\mathfrak", "BOLD": "\\mathbf"}
_SCRIPTS = {"<super>": "^", "<sub>": "_"}


def without_unicode(tokens: Iterable[Token]) -> list[Token]:
    """A run of raised characters, as in A⁻¹, is one exponent."""
    plain: list[Token] = []
    for script, group in groupby(tokens, key=_script):
        run = list(group)
        inside = [new for token in run for new in placed(_commands(token.text), token)]
        plain += [*placed((script, "{"), run[0]), *inside, *placed("}", run[-1])] if script else inside
    return plain


def _script(token: Token) -> str:
    return _SCRIPTS.get(unicodedata.decomposition(token.text[0]).partition(" ")[0], "")


@cache
def _commands(text: str) -> tuple[str, ...]:
    if text.isascii() or len(text) > 1:
        return (text,)
    if text in _PREFERRED:
        return texts_of(_PREFERRED[text])
    if unicodedata.category(text) == "Cf":  # It has no width, and came with a paste.
        return ()
    base = unicodedata.normalize("NFKC", text)
    if base != text:
        letters = tuple(command for character in base for command in _commands(character))
        font = next((font for word, font in _FONTS.items() if word in unicodedata.name(text).split()), None)
        return (font, "{", *letters, "}") if font else letters
    from pylatexenc.latexencode import get_builtin_uni2latex_dict

    latex = get_builtin_uni2latex_dict().get(ord(text), "")
    return texts_of(latex.removeprefix("\\ensuremath{")[:-1]) if latex.startswith("\\ensuremath{") else (text,)
