"""What evaluating a term reaches, and its side conditions as a reader wants them."""

from __future__ import annotations

from collections.abc import Sequence

from proofcheck.core.conditions import AT_ZERO, domain_of
from proofcheck.core.meaning.algebra import smoothed
from proofcheck.core.signature import lower, unfold
from proofcheck.core.sizes import is_size, known_nonnegative
from proofcheck.core.symbols import OUTCOME
from proofcheck.core.terms import ZERO, Term, node, rewrite, subterms
from proofcheck.ops import IMPLEMENTATIONS, computed_by_definition


def evaluated_parts(*roots: Term) -> list[Term]:
    """Every term that evaluating these lowered terms may reach, with definitions unfolded; inner ones first."""
    found: dict[Term, None] = {}

    def visit(term: Term) -> None:
        if term in found:
            return
        for arg in term.args[:1] if term.op in AT_ZERO else term.args:
            visit(arg)
        if computed_by_definition(term.op):
            visit(lower(unfold(term)))
        found[term] = None

    for root in roots:
        visit(root)
    return list(found)


def may_be_irrational(term: Term) -> bool:
    """Whether a lowered term uses a function or a spectrum. An even power of a length does not."""
    return any(IMPLEMENTATIONS[part.op].irrational for part in evaluated_parts(rewrite(term, smoothed)))


def holding_throughout(hypotheses: Sequence[Term], term: Term) -> list[Term]:
    """One about a free index says nothing of its namesake in a sum. One about chance holds at every outcome."""
    bound = {part.args[0] for part in subterms(term) if part.op == "bind"} - {OUTCOME}
    return [hypothesis for hypothesis in hypotheses if bound.isdisjoint(hypothesis.free)]


def side_conditions(term: Term, hypotheses: Sequence[Term] = ()) -> list[Term]:
    """Where a lowered term is defined, without what always holds or plainly follows from the rest."""
    statements, hypotheses = domain_of(term), holding_throughout(hypotheses, term)
    implied = {*hypotheses, *[weaker for known in (*statements, *hypotheses) for weaker in _consequences(known)]}
    shown = [statement for statement in statements if statement not in implied and not _evident(statement)]

    def goes_without_saying(statement: Term) -> bool:
        """That a derivative exists, if the other conditions make its closed form defined."""
        if statement.op != "has_value":
            return False
        return all(each in shown or each in implied or _evident(each) for each in domain_of(statement.args[0].args[0]))

    return [statement for statement in shown if not goes_without_saying(statement)]


def _consequences(statement: Term) -> list[Term]:
    first = statement.args[0]
    if statement.op == "pd":
        return [node(name, first) for name in ("invertible", "full_rank", "psd")]
    if statement.op == "orthogonal":
        return [node(name, first) for name in ("invertible", "full_rank")]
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
    if statement.op == "or":
        return _evident(statement.args[0])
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
