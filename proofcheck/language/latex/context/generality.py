"""Whether a paper treats a matrix as a general one, so that it is unlikely to be symmetric or to commute in silence."""

from __future__ import annotations

import re

from proofcheck.language.latex.context.paper import Link, Trial

_WORDS_FOR_A_SPECIAL_MATRIX = re.compile(
    r"symmetr|hermit|adjoint|commut|orthogonal|orthonormal|unitary|definite|diagonal|scalar|identity|variance|precision"
    r"|correlation|hessian|gram|kernel|laplacian|adjacency|project|inertia|fisher|lyapunov|riccati|\\succ|\\prec",
    re.IGNORECASE,
)
_USUALLY_SPECIAL = {"D", "H", "I", "P", "Q", "R", "S", "Lambda", "Omega", "Pi", "Psi", "Sigma"}
_REACH = 120
"""Characters on each side of such a word within which a letter may be what it speaks of."""
_INLINE = re.compile(r"(?<!\$)\$([^$]+)\$(?!\$)|\\\((.+?)\\\)")


def may_be_special(name: str, link: Link, trial: Trial) -> bool:
    """By the custom of its letter, or since the text has it near a word such as "symmetric" or "covariance"."""
    spelling = trial.reading.spellings.get(name)
    if spelling is None or name.partition("_")[0] in _USUALLY_SPECIAL:
        return True
    doubts = [doubt for doubt in trial.setting.doubts if _WORDS_FOR_A_SPECIAL_MATRIX.search(doubt.origin.text)]
    mention = re.compile(rf"(?<![A-Za-z\\]){re.escape(spelling)}(?![a-z])")
    if any(mention.search(doubt.origin.text) for doubt in doubts):
        return True
    text = link.sign.source.text
    return any(
        _WORDS_FOR_A_SPECIAL_MATRIX.search(text, max(formula.start() - _REACH, 0), formula.end() + _REACH)
        for formula in _INLINE.finditer(text)
        if mention.search(formula[0])
    )
