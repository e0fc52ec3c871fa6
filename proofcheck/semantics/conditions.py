"""What must hold for a term to have a value."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from proofcheck.ops import OPS, lower, unfold
from proofcheck.ops.algebra import smoothed
from proofcheck.ops.calculus import always_holds
from proofcheck.terms import ZERO, Term, is_size, known_nonnegative, node, rewrite
from proofcheck.terms.node import memoised


class Condition(NamedTuple):
    statement: Term
    required: bool
    """Whether its failure makes the claim malformed, and not just undefined there."""
    slack: Term | None
    """For a comparison of sizes, the size that must not be negative."""


@memoised
def conditions_of(term: Term) -> list[Condition]:
    """The conditions of the outermost operation, but for ranges that hold at all sizes."""
    if term.op == "bind":
        return []
    op, found = OPS[term.op], []
    for required, rule in ((True, op.requires), (False, op.domain)):
        for statement in rule(*term.args) if rule else []:
            if not always_holds(statement):
                sized = statement.op == "le" and all(map(is_size, statement.args))
                found.append(
                    Condition(lower(statement), required, statement.args[1] - statement.args[0] if sized else None)
                )
    return found


def evaluated_parts(*roots: Term) -> list[Term]:
    """Every term that evaluating these lowered terms may reach, with definitions unfolded; inner ones first."""
    found: dict[Term, None] = {}

    def visit(term: Term) -> None:
        if term in found:
            return
        for arg in term.args:
            visit(arg)
        op = OPS.get(term.op)
        if op is not None and op.define and not (op.value or op.evaluate or op.decide):
            visit(lower(unfold(term)))
        found[term] = None

    for root in roots:
        visit(root)
    return list(found)


def may_be_irrational(term: Term) -> bool:
    """Whether a lowered term uses a function or a spectrum. An even power of a length does not."""
    return any(OPS[part.op].irrational for part in evaluated_parts(rewrite(term, smoothed)) if part.op != "bind")


def side_conditions(term: Term, hypotheses: Sequence[Term] = ()) -> list[Term]:
    """Where a lowered term is defined, without what always holds or plainly follows from the rest."""
    conditions = [condition for part in evaluated_parts(term) for condition in conditions_of(part)]
    statements = list(dict.fromkeys(condition.statement for condition in conditions if not condition.required))
    implied = {*hypotheses, *[weaker for known in (*statements, *hypotheses) for weaker in _consequences(known)]}
    return [statement for statement in statements if statement not in implied and not _evident(statement)]


def _consequences(statement: Term) -> list[Term]:
    first = statement.args[0]
    if statement.op in ("pd", "orthogonal"):
        return [node(name, first) for name in ("invertible", "full_rank", *["psd"] * (statement.op == "pd"))]
    if statement.op == "gt" and statement.args[1] is ZERO:
        return [node("ne", first, ZERO), node("ge", first, ZERO), node("invertible", first)]
    return [node("entries_nonzero", first)] if statement.op == "entries_positive" else []


def _evident(statement: Term) -> bool:
    if statement.op in ("gt", "entries_positive", "entries_nonzero", "ne", "invertible"):
        zero_bound = statement.op not in ("gt", "ne") or statement.args[1].data == 0
        return (
            zero_bound and _positive(statement.args[0]) and (statement.op != "invertible" or is_size(statement.args[0]))
        )
    if statement.op in ("ge", "entries_nonnegative"):
        return (statement.op != "ge" or statement.args[1].data == 0) and _nonnegative(statement.args[0])
    if statement.op == "psd":
        product = statement.args[0]
        return product.op == "matmul" and product.args[0].T is product.args[1]
    return False


def _positive(term: Term) -> bool:
    """Whether every entry is above zero, by its form alone."""
    if term.op == "number":
        return bool(term.data > 0)
    if is_size(term):
        return known_nonnegative(term - 1)
    if term.op == "add":
        return all(map(_nonnegative, term.args)) and any(map(_positive, term.args))
    if term.op in ("mul", "div", "matmul", "inner", "hadamard", "sqrt", "transpose", "reciprocal"):
        return all(map(_positive, term.args))
    return term.op in ("exp", "ones", "pi", "sigmoid", "softmax")


def _nonnegative(term: Term) -> bool:
    args = term.args
    if term.op in ("inner", "hadamard", "mul") and args[0] is args[1]:
        return True
    if term.op in ("add", "mul", "div"):
        return all(map(_nonnegative, args))
    if term.op == "power" and args[0].op == "fro":
        return True
    return term.op in ("fro", "abs", "sqrt", "rank", "sigma") or _positive(term)
