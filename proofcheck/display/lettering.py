"""Names as LaTeX: `U_hat`, `sigma1` and `Yp` as a paper letters them, and any other name as the text it is."""

from __future__ import annotations

import re
import unicodedata
from typing import NamedTuple

from proofcheck.display.markup import verbatim

_SMALL = "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau upsilon phi chi psi"
_CAPITAL = "Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega"
_GREEK = {name: name for name in f"{_SMALL} omega {_CAPITAL} ell varepsilon varphi vartheta".split()}
_GREEK |= {"eps": "varepsilon", "lam": "lambda", "lamda": "lambda", "Lam": "Lambda", "Lamda": "Lambda"}
_COMBINING = {"\u0302": "_hat", "\u0303": "_tilde", "\u0304": "_bar", "\u0307": "_dot", "*": "_star", "'": "_prime"}
_ACCENTS = ("hat", "tilde", "bar", "dot")
_RAISED = {"star": r"\ast", "prime": r"\prime"}
_LETTER = "|".join(sorted(_GREEK, key=len, reverse=True)) + "|[A-Za-z]"
_HEAD = re.compile(rf"({_LETTER})({'|'.join([*_ACCENTS, *_RAISED])})?(\d+|(?<=[A-Z])[a-z])?")


class Letter(NamedTuple):
    base: str
    below: tuple[str, ...] = ()
    above: tuple[str, ...] = ()

    def __str__(self) -> str:
        below = f"_{{{','.join(self.below)}}}" if self.below else ""
        return self.base + below + (f"^{{{''.join(self.above)}}}" if self.above else "")


def letter(name: str) -> Letter | None:
    """A name that is one Latin or Greek letter, with its accents and scripts."""
    head, *tail = "".join(map(_spelled, unicodedata.normalize("NFKD", name))).removesuffix("_").split("_")
    if head in _ACCENTS and tail:
        head, tail[0] = tail[0], head
    match = _HEAD.fullmatch(head)
    if match is None or not all(part.isascii() and part.isalnum() for part in tail):
        return None
    base, below, above = _word(match[1]), [], []
    for part in filter(None, [match[2], match[3], *tail]):
        if part in _ACCENTS:
            base = rf"\{part}{{{base}}}"
        elif part in _RAISED:
            above.append(_RAISED[part])
        else:
            below.append(_word(part))
    return Letter(base, tuple(below), tuple(above))


def lettered(name: str) -> Letter:
    if name.isascii() and name.isalnum() and letter(name) is None:
        return Letter(rf"\mathit{{{name}}}" if len(name) == 2 else rf"\mathrm{{{name}}}")
    return letter(name) or Letter(verbatim(name))


def _spelled(character: str) -> str:
    greek = re.fullmatch(r"GREEK (SMALL|CAPITAL) LETTER (\w+)", unicodedata.name(character, ""))
    if greek is None:
        return _COMBINING.get(character, character)
    return greek[2].lower() if greek[1] == "SMALL" else greek[2].title()


def _word(word: str) -> str:
    if word in _GREEK:
        return "\\" + _GREEK[word]
    return word if len(word) <= 2 or word.isdigit() else rf"\mathrm{{{word}}}"
