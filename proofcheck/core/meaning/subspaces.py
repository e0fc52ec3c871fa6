"""Subspaces. The value of one is a matrix whose columns span it."""

from proofcheck.core.meaning.algebra import pinv, rank
from proofcheck.core.meaning.arithmetic import eye
from proofcheck.core.meaning.logic import and_, eq, statement
from proofcheck.core.meaning.structure import beside
from proofcheck.core.signature import Op, Rule, rows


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
