"""Subspaces. The value of one is a matrix whose columns span it."""

from collections.abc import Callable

from proofcheck.core.kernel.formulas import all_of
from proofcheck.core.meaning.algebra import pinv, rank
from proofcheck.core.meaning.arithmetic import eye
from proofcheck.core.meaning.logic import and_, eq, statement
from proofcheck.core.meaning.structure import beside
from proofcheck.core.signature import Op, Rule, rows
from proofcheck.core.terms import Term


def _relation(name: str, sign: str, define: Rule) -> Op:
    return statement(
        name,
        "subspace subspace",
        f"r;<0> {sign} <1>",
        fits=lambda s, t: [(rows(s), rows(t))],
        define=define,
        primitive=True,
    )


col = Op("col", sort="subspace", define=lambda a: a, primitive=True)
row = Op("row", sort="subspace", define=lambda a: a.T, primitive=True)
null = Op("null", sort="subspace", define=lambda a: perp(row(a)), primitive=True)
perp = Op("perp", "subspace", sort="subspace", define=lambda s: eye(rows(s)) - s @ pinv(s), primitive=True)
within = _relation("within", "<=", lambda s, t: eq(rank(beside(s, t)), rank(t)))
same_space = _relation("same_space", "==", lambda s, t: and_(within(s, t), eq(rank(s), rank(t))))


# In the kernel's words.

Translation = Callable[[Term], Term]


def _spanning(space: Term, translated: Translation) -> tuple[Term, bool]:
    """A matrix, and whether the space is the complement of the span of its columns."""
    if space.op == "perp":
        matrix, complement = _spanning(space.args[0], translated)
        return matrix, not complement
    matrix = translated(space.args[0])
    return matrix if space.op == "col" else matrix.T, space.op == "null"


def _within(small: Term, large: Term, translated: Translation) -> Term:
    """Inclusion as an equation: M pinv(M) projects on the columns of M."""
    (a, outside_a), (b, outside_b) = _spanning(small, translated), _spanning(large, translated)
    if outside_a and outside_b:
        return eq(a @ pinv(a) @ b, b)
    if outside_a:
        rest = eye(rows(small)) - a @ pinv(a)
        return eq(b @ pinv(b) @ rest, rest)
    return eq(b.T @ a, 0 * (b.T @ a)) if outside_b else eq(b @ pinv(b) @ a, a)


def as_equations(relation: Term, translated: Translation) -> Term:
    """For `within` and `same_space`."""
    first, second = relation.args
    forth = _within(first, second, translated)
    return forth if relation.op == "within" else all_of(forth, _within(second, first, translated))
