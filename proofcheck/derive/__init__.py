"""SymPy's derivation of identities, entry by entry, at small sizes. Importing this file does not load SymPy."""

from __future__ import annotations

from proofcheck.core.terms import subterms
from proofcheck.semantics.goal import Goal

_EQUATIONS = frozenset({"eq", "and", "for_all", "implies", "symmetric", "orthogonal", "named_statement"})
_JUMPING = frozenset({"rank", "pinv", "sign", "indicator", "probability"})
"""A field of quotients would give these their generic values."""


def may_be_derived(goal: Goal) -> bool:
    """Whether the statement has the form of an identity."""
    return goal.statement.op in _EQUATIONS and not any(part.op in _JUMPING for part in subterms(goal.statement))
