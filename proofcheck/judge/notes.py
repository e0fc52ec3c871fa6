"""What a reader may not expect of a derivative, which ignores the hypotheses, or of the mean of a fixed symbol."""

from __future__ import annotations

from proofcheck.core.kernel.formulas import conjuncts
from proofcheck.core.meaning.calculus import DERIVATIVES
from proofcheck.core.printing import text
from proofcheck.core.symbols import has_matrices, is_random, owner
from proofcheck.core.terms import Term, free_symbols, subterms
from proofcheck.semantics.goal import Goal

_TIES = ("eq", "symmetric", "psd", "pd", "orthogonal")
_AVERAGES = ("expectation", "variance", "covariance_of", "probability")


def held_fixed(goal: Goal) -> list[str]:
    """A sentence for each derivative whose variable a hypothesis ties to another symbol, or to itself."""
    ties = [part for hypothesis in goal.given for part in conjuncts(hypothesis) if part.op in _TIES]
    derivatives = [part for part in subterms(goal.statement) if part.op in DERIVATIVES]
    notes = [_note(derivative, tie) for derivative in derivatives for tie in ties]
    return [*dict.fromkeys(filter(None, notes)), *_not_random(goal)]


def _not_random(goal: Goal) -> list[str]:
    """For the first expectation of something fixed, which most likely lacks a declaration."""
    for part in subterms(goal.statement, *goal.given):
        if part.op in _AVERAGES and not any(map(is_random, part.free)):
            names = [symbol.data for symbol in free_symbols(part) if has_matrices(symbol)]
            if names:
                return [f"nothing in {text(part)} is random; declare {' or '.join(names)} with random=True if it is"]
    return []


def _note(derivative: Term, tie: Term) -> str | None:
    function, target = derivative.args[:2]
    variable = owner(target)
    if variable not in tie.free:
        return None
    shared = [symbol for symbol in free_symbols(tie) if symbol in function.free and symbol is not variable]
    if others := [symbol.data for symbol in shared if has_matrices(symbol)]:
        return f"{', '.join(others)} {'was' if len(others) == 1 else 'were'} held fixed while {text(target)} varied"
    if derivative.op not in ("symmetric_grad", "diff") and tie.op != "eq":
        return f"the entries of {text(target)} varied independently"
    return None
