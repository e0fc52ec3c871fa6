"""A claim as its certificate states it."""

from proofcheck.core.lowering import Sequent
from proofcheck.core.terms import Term, rewrite

_NAMED = ("named", "named_statement")


def spelled_out(goal: Sequent) -> Sequent:
    """With the operations that a user defined replaced by their definitions, which a reader must see."""

    def opened(term: Term) -> Term:
        return rewrite(term, lambda part: part.args[0] if part.op in _NAMED else part)

    return Sequent(opened(goal.statement), tuple(map(opened, goal.given)))
