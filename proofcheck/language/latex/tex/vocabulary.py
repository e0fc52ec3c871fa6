"""The standard commands and environments that give a paper its structure."""

from __future__ import annotations

import re

SECTIONS = ("part", "chapter", "section", "subsection", "subsubsection", "paragraph", "subparagraph")
"""From the outermost."""
REFERENCES = frozenset(
    f"\\{name}" for name in ("ref", "eqref", "cref", "Cref", "autoref", "refeq", "labelcref", "vref")
)
ITEMS = frozenset({"\\item"})

ONE_NUMBER = frozenset({"equation", "multline", "dmath", "numcases", "subnumcases", "mini", "maxi", "argmini"})
_ALIGNS = frozenset({"align", "alignat", "flalign", "xalignat", "talign"})
NUMBERED_ROWS = _ALIGNS | {"gather", "eqnarray", "IEEEeqnarray", "empheq", "DispWithArrows"}
DISPLAYS = ONE_NUMBER | NUMBERED_ROWS | {"displaymath"}
ROWS_WITHIN = frozenset({"aligned", "alignedat", "split", "gathered", "multlined", "lgathered"})
TAKES_COLUMNS = frozenset({"alignat", "xalignat", "alignedat", "array", "IEEEeqnarray", "empheq"})
TAKES_OPTIONS = frozenset({"dmath", "DispWithArrows"})
PICTURES = frozenset({"tikzpicture", "tikzcd", "picture", "pgfpicture", "circuitikz", "pspicture", "thebibliography"})
PICTURE_FILES = (".pgf", ".tikz", ".pdf_tex", ".eps_tex", ".pdf_t", ".pstex_t", ".pdftex_t")
ALGORITHMS = frozenset({"algorithm", "algorithm2e", "algorithmic"})

THEOREMS = {
    name: word
    for word, short in {
        "theorem": "thm theo",
        "lemma": "lem",
        "proposition": "prop",
        "corollary": "cor coro",
        "claim": "",
        "fact": "",
        "observation": "",
        "conjecture": "conj",
        "definition": "defn dfn defi",
        "assumption": "assump asm",
        "condition": "",
        "hypothesis": "",
        "remark": "rem rmk",
        "example": "",
        "exercise": "",
        "problem": "",
        "question": "",
    }.items()
    for name in (word, *short.split())
}
r"""The word that an environment prints, where no `\newtheorem` says: a journal's class has defined it."""

_PROOF = re.compile(r"proof|^pf$|^solution$|^soln?$|^answer$", re.IGNORECASE)
_LIST = re.compile(r"enum|itemize|^compactitem$|^description$|^list$|^questions$|^parts$")
_MATRIX = re.compile(r"[pbBvV]?(small)?matrix|[dr]?cases|array")


def theorem_word(heading: str) -> str:
    """The usual word in a heading such as "Main Theorem" or "Condition A", if it has one."""
    heading = heading.lower()
    return next((THEOREMS[word] for word in heading.split() if word in THEOREMS), heading)


def is_proof(environment: str) -> bool:
    return bool(_PROOF.search(environment))


def is_list(environment: str) -> bool:
    return bool(_LIST.search(environment))


def is_structural(environment: str) -> bool:
    """Whether it means the same however the author or a class has styled it."""
    name = environment.rstrip("*")
    known = name in DISPLAYS or name in ROWS_WITHIN or name in THEOREMS or name in PICTURES or name == "document"
    return known or name in ALGORITHMS or is_proof(name) or is_list(name) or bool(_MATRIX.fullmatch(name))


def opened(text: str) -> str | None:
    r"""The environment of a token such as `\begin{align*}`."""
    return text.removeprefix("\\begin{")[:-1] if text.startswith("\\begin{") else None


def closed(text: str) -> str | None:
    return text.removeprefix("\\end{")[:-1] if text.startswith("\\end{") else None
