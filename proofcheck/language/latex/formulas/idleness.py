"""Readings under which a link says less than its author wrote, so that a pass would test nothing."""

from __future__ import annotations

from proofcheck.core.signature import is_scalar
from proofcheck.core.terms import Term, names_in, subterms
from proofcheck.language.latex.formulas.attempt import Attempt
from proofcheck.language.latex.formulas.knowledge import Sort
from proofcheck.language.latex.formulas.statements import TRUE

_OF_MATRICES = {"transpose": "a transpose", "trace": "a trace", "det": "a determinant", "rank": "a rank"}


def idleness(attempt: Attempt, statement: Term, finished: Term) -> str:
    """Why the reading is idle, or an empty text. `finished` is the statement with all its sizes inferred."""
    if statement is TRUE:
        return "as it is read, it claims nothing"
    return _idle_mark(attempt, statement) or _transposed_scalar(finished)


def _transposed_scalar(statement: Term) -> str:
    """`x - x'` is zero if the prime is a transpose and x has to be a scalar for that."""
    for part in subterms(statement):
        summands = {x.args[0] if x.op == "neg" else x for x in part.args} if part.op == "add" else set()
        if any(x.op == "transpose" and x.args[0] in summands and _is_a_scalar_letter(x.args[0]) for x in summands):
            return "a scalar stands beside its own transpose, so the mark may be part of a name"
    return ""


def _is_a_scalar_letter(term: Term) -> bool:
    return term.op in ("var", "member", "entry") and is_scalar(term)


def _idle_mark(attempt: Attempt, statement: Term) -> str:
    """A mark of matrices that stands on letters which are all scalars, and only by a guess."""
    for name in attempt.flattened:
        if name in names_in(statement):
            return f"{attempt.spellings.get(name, name)} is used as a vector or a matrix, and fits only as a scalar"
    guessed = {name for name, sort in attempt.guessed.items() if sort is Sort.SCALAR}
    for part in subterms(statement) if guessed else ():
        if part.op in _OF_MATRICES and is_scalar(part.args[0]):
            symbols = [symbol for symbol in part.free if symbol.op in ("var", "sequence")]
            is_plain = all(side.data == 1 for symbol in symbols for side in symbol.args[-2:])
            if is_plain and any(symbol.data in guessed for symbol in symbols) and _has_no_function(part):
                return f"{_OF_MATRICES[part.op]} stands on what is only guessed to be a scalar"
    return ""


def _has_no_function(term: Term) -> bool:
    return not any(symbol.op.startswith("function") for symbol in term.free)
