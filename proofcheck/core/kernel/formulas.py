"""Formulas: `eq`, `le`, `lt`, `psd` and `pd`, joined by `and`, `implies` and `for_all`."""

from collections.abc import Callable

from proofcheck.core.terms import ONE, ZERO, Operand, Rejected, Term, instantiate, memoised, names_in, node, term_of
from proofcheck.core.terms import unused

RELATIONS = frozenset({"eq", "le", "lt", "psd", "pd"})


class Exhausted(Rejected):
    """The work allowed is used up."""


class Meter:
    """Counts work, so that no input takes long."""

    def __init__(self, allowed: int) -> None:
        self.left = allowed

    def spend(self, amount: int) -> None:
        """Raises `Exhausted` once more has been spent than was allowed."""
        self.left -= amount
        if self.left < 0:
            raise Exhausted("checking it would take more work than any certificate is allowed")


def maker(op: str) -> Callable[..., Term]:
    """The function that applies an operation, and takes plain numbers too."""
    return lambda *args: node(op, *map(term_of, args))


eq, le, lt, psd, pd, implies, for_all = map(maker, ("eq", "le", "lt", "psd", "pd", "implies", "for_all"))
TRUE, FALSE = le(0, 0), lt(0, 0)


def not_(formula: Term) -> Term:
    return implies(formula, FALSE)


def or_(left: Term, right: Term) -> Term:
    return implies(not_(left), right)


def nonzero(scalar: Operand) -> Term:
    return not_(eq(scalar, 0))


def invertible(matrix: Term) -> Term:
    return nonzero(node("det", matrix))


def all_of(*formulas: Term) -> Term:
    return TRUE if not formulas else formulas[0] if len(formulas) == 1 else node("and", *formulas)


def is_negation(formula: Term) -> bool:
    return formula.op == "implies" and formula.args[1] is FALSE


def conjuncts(formula: Term) -> list[Term]:
    """The parts of a formula, with all nested conjunctions opened."""
    return [part for arg in formula.args for part in conjuncts(arg)] if formula.op == "and" else [formula]


def gap(relation: Term) -> Term:
    """The matrix that a relation says is zero, semidefinite or definite."""
    if relation.op in ("psd", "pd"):
        (matrix,) = relation.args
        return matrix
    left, right = relation.args
    if relation.op == "eq":
        return left - right
    # As the left factor of `mul`, it is checked to be a scalar.
    return (right if left is ZERO else right - left) * ONE


@memoised
def extent(term: Term) -> int:
    """About the work of substituting in a term, which starts anew under each binder."""
    parts, stack = {term}, [term]
    while stack:
        part = stack.pop()
        new = set(part.args) - parts if part.op != "bind" else set()
        parts |= new
        stack += new
    return len(parts) + sum(extent(part.args[1]) for part in parts if part.op == "bind")


def _folded(term: Term) -> Term:
    """Without a double transpose, or a minus before a number. Python's operators fold these; substitution does not."""
    if term.op == "transpose" and (inner := _folded(term.args[0])).op == "transpose":
        return _folded(inner.args[0])
    if term.op == "neg" and (inner := _folded(term.args[0])).op == "number":
        return -inner
    return term


def same(left: Term, right: Term, meter: Meter) -> bool:
    """Whether two terms differ at most in the names of bound symbols, and in what `_folded` removes."""
    left, right = _folded(left), _folded(right)
    if left is right:
        return True
    meter.spend(1)
    if (left.op, left.data, len(left.args)) != (right.op, right.data, len(right.args)):
        return False
    if left.op != "bind":
        return all(same(a, b, meter) for a, b in zip(left.args, right.args, strict=True))
    first, second = left.args[0], right.args[0]
    if first.op != second.op or not all(same(a, b, meter) for a, b in zip(first.args, second.args, strict=True)):
        return False
    shared = node(first.op, *first.args, data=next(unused("%", names_in(left, right))))
    return same(instantiate(left, shared), instantiate(right, shared), meter)
