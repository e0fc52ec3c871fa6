"""What must hold for a lowered term to have a value. The evaluator and the elaboration both read it from here."""

from typing import NamedTuple

from proofcheck.core.signature import OPS, lower, unfold
from proofcheck.core.sizes import is_size, known_nonnegative
from proofcheck.core.terms import Term, memoised, node

AT_ZERO = ("derivative_at_zero", "gradient_at_zero", "jacobian_at_zero")
"""The derivatives of `meaning.calculus` that may exist where their first argument, the closed form, does not."""


class Condition(NamedTuple):
    statement: Term
    required: bool
    """Whether its failure makes the claim malformed, and not just undefined there."""
    slack: Term | None
    """For a comparison of sizes, the size that must not be negative."""

    @property
    def always_holds(self) -> bool:
        return self.slack is not None and known_nonnegative(self.slack)


def _condition(statement: Term, required: bool) -> Condition:
    sized = statement.op == "le" and all(map(is_size, statement.args))
    return Condition(lower(statement), required, statement.args[1] - statement.args[0] if sized else None)


@memoised
def stated_conditions(term: Term) -> list[Condition]:
    """The conditions of the outermost operation, as its record has them."""
    op = OPS[term.op]
    required, domain = (rule(*term.args) if rule else [] for rule in (op.requires, op.domain))
    return [_condition(each, True) for each in required] + [_condition(each, False) for each in domain]


@memoised
def conditions_of(term: Term) -> list[Condition]:
    """The same, but for ranges that hold at all sizes."""
    return [condition for condition in stated_conditions(term) if not condition.always_holds]


@memoised
def is_total(term: Term) -> bool:
    """Whether the term is sure to be defined for all values of its symbols."""
    if not all([is_total(arg) for arg in term.args]) or conditions_of(term):
        return False
    return not OPS[term.op].abbreviates or is_total(lower(unfold(term)))


def domain_of(term: Term) -> list[Term]:
    """The side conditions of all its parts, inner ones first, for a reader. They leave out guards and binders."""
    found: dict[Term, None] = {}
    seen: set[Term] = set()

    def visit(part: Term) -> None:
        if part in seen:
            return
        seen.add(part)
        op = OPS[part.op]
        if part.op in AT_ZERO:
            found[node("has_value", part)] = None
            return
        for arg in part.args:
            visit(arg)
        if op.abbreviates and op.sort == "matrix" and not op.linear:
            visit(lower(unfold(part)))
        found.update({condition.statement: None for condition in conditions_of(part) if not condition.required})

    visit(term)
    return list(found)
