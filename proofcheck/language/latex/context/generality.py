"""What authors assume of a letter in silence: that a scalar is positive, or that a matrix is symmetric or commutes."""

from __future__ import annotations

import re
from itertools import count

from proofcheck.core.meaning.logic import ge, gt
from proofcheck.core.sizes import is_size
from proofcheck.core.symbols import depth_of, first_of, has_matrices, has_members, index, kind_of, member
from proofcheck.core.terms import ONE, SYMBOLS, ZERO, Term, bind, node, subterms
from proofcheck.language.latex.context.paper import Link, Trial
from proofcheck.language.latex.formulas.names import without_bold
from proofcheck.semantics.goal import Goal

_WORDS_FOR_A_SPECIAL_MATRIX = re.compile(
    r"symmetr|hermit|adjoint|commut|orthogonal|orthonormal|unitary|definite|diagonal|scalar|identity|variance|precision"
    r"|correlation|hessian|gram|kernel|laplacian|adjacency|project|inertia|fisher|lyapunov|riccati|\\succ|\\prec",
    re.IGNORECASE,
)
_WORDS_FOR_A_MATRIX = re.compile(r"matri(?:x|ces)|covariance|definite", re.IGNORECASE)
_TRANSPOSE = r"(?:\^\{?(?:\\top|\\intercal|T\b|\\T\b|\\math[a-z]+ ?\{?T)|\\T\b|\\transp)"
_FEWEST_TRANSPOSES = 2
_USUALLY_SPECIAL = {"D", "H", "I", "P", "Q", "R", "S", "Lambda", "Omega", "Pi", "Psi", "Sigma"}
_REACH = 120
"""Characters on each side of such a word within which a letter may be what it speaks of."""
_INLINE = re.compile(r"(?<!\$)\$([^$]+)\$(?!\$)|\\\((.+?)\\\)")


def positive_scalars(goal: Goal) -> tuple[Term, ...]:
    """That each scalar of the statement is positive, and each member of a family of scalars, unless that is given."""
    found = []
    taken = {part.data for term in (goal.statement, *goal.given) for part in subterms(term) if part.op in SYMBOLS}
    for symbol in (x for x in goal.symbols if x in goal.statement.free and has_matrices(x) and not is_size(x)):
        if kind_of(symbol).sides(symbol) != (ONE, ONE):
            continue
        if has_members(symbol):
            name = next(x for number in count() if (x := f"i{number or ''}") not in taken)
            position = index(name, first_of(symbol), depth_of(symbol))
            taken.add(name)
            found.append(node("for_all", bind(position, gt(member(symbol, position), ZERO))))
        elif gt(symbol, ZERO) not in goal.given and ge(symbol, ZERO) not in goal.given:
            found.append(gt(symbol, ZERO))
    return tuple(found)


def may_be_special(name: str, link: Link, trial: Trial) -> bool:
    """By the custom of its letter, or since the text has it near a word such as "symmetric" or "covariance"."""
    if name not in trial.reading.spellings or name.partition("_")[0] in _USUALLY_SPECIAL:
        return True
    texts = [link.sign.source.text, *[f"${doubt.origin.text.replace('$', ' ')}$" for doubt in trial.setting.doubts]]
    return any(_stands_near(_WORDS_FOR_A_SPECIAL_MATRIX, _mention(name, trial), text) for text in texts)


def is_transposed_elsewhere(name: str, link: Link, trial: Trial) -> bool:
    """Often enough in its file that its author tells it from its transpose."""
    mark = f"(?:{_TRANSPOSE}|')" if trial.setting.prime_is_transpose else _TRANSPOSE
    found = re.findall(_mention(name, trial) + mark, link.sign.source.text)
    return len(found) >= _FEWEST_TRANSPOSES


def is_shown_as_a_matrix(name: str, link: Link, trial: Trial) -> bool:
    """A capital of which nothing shows this may be a scalar, which commutes."""
    if name not in trial.reading.guessed or without_bold(name) != name:
        return True
    return _stands_near(_WORDS_FOR_A_MATRIX, _mention(name, trial), link.sign.source.text)


def _mention(name: str, trial: Trial) -> str:
    spelling = trial.reading.spellings.get(name, name)
    return re.escape(spelling) + ("(?![A-Za-z])" if re.search(r"\\[A-Za-z]+$", spelling) else "")


def _stands_near(words: re.Pattern[str], mention: str, text: str) -> bool:
    """In a formula of the running text. The letters in the name of a command are no mention."""
    return any(
        words.search(text, max(formula.start() - _REACH, 0), formula.end() + _REACH)
        for formula in _INLINE.finditer(text)
        if any(found[1] for found in re.finditer(rf"({mention})|\\[A-Za-z]+", formula[0]))
    )
