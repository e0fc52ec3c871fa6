"""The arrows of pseudo-code, where they define something."""

from __future__ import annotations

from proofcheck.language.latex.model import Tokens

_ARROWS = ("\\gets", "\\leftarrow", "\\longleftarrow")


def as_definition(tokens: Tokens) -> Tokens:
    r"""`x_{k+1} \gets x_k - g` is an equation. `x \gets x - g` overwrites x, and stays an assignment."""
    texts = [token.text for token in tokens]
    arrows = [place for place, text in enumerate(texts) if text in _ARROWS]
    if len(arrows) != 1:
        return tokens
    (arrow,) = arrows
    left = texts[:arrow]
    is_overwritten = any(texts[start : start + arrow] == left for start in range(arrow + 1, len(texts)))
    # A letter without an index may be set again in a later line or round.
    if is_overwritten or not {"_", "^", "("} & set(left):
        return tokens
    return (*tokens[:arrow], tokens[arrow]._replace(text="="), *tokens[arrow + 1 :])
