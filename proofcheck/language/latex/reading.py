"""From text to tokens."""

from __future__ import annotations

import re

from proofcheck.language.latex.model import Source, Token, Tokens

_TOKEN = re.compile(r"\\(?:text|mbox)\{[^{}]*\}|\\(?:begin|end)\{[^{}]*\}|\\[a-zA-Z]+|\\.|\S")


def tokens_of(text: str) -> Tokens:
    """The tokens of one formula, given without its dollar signs."""
    source = Source("<formula>", text)
    tokens = []
    for found in _TOKEN.finditer(text):
        is_text = found[0].startswith(("\\text{", "\\mbox{"))
        for piece in re.findall(r"\\[a-zA-Z]+|.", found[0]) if is_text else [found[0]]:
            tokens.append(Token(piece, source, 1 + text.count("\n", 0, found.start()), *found.span()))
    return tuple(tokens)
