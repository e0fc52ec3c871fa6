"""The terms of the claim as it was written. They suggest where to take theorems; normal forms have lost that."""

from __future__ import annotations

from typing import TYPE_CHECKING

from proofcheck.core.kernel.formulas import RELATIONS
from proofcheck.core.terms import Term, subterms
from proofcheck.prove.kinds import has_no_value

if TYPE_CHECKING:
    from proofcheck.prove.scope.scope import Scope

FORMULAS = frozenset({*RELATIONS, "and", "implies", "for_all"})
_NO_MATRICES = FORMULAS | {"bind", "defined"}


class ClaimTerms:
    def __init__(self, scope: Scope, targets: list[Term]) -> None:
        self._scope = scope
        self.targets = targets
        """The conclusion first; then witnesses that the claim offers, and goals that the search has set itself."""
        self.further_lengths: list[Term] = []
        """Frobenius norms that the search has brought in."""
        self._operations: set[str] = set()
        self._has_value: dict[Term, bool] = {}

    def mentions(self, *ops: str) -> bool:
        """Whether the conclusion or an assumption has one of these operations."""
        if not self._operations:
            self._operations = {part.op for part in subterms(*self.targets[:1], *self._scope.context.assumptions)}
        return not self._operations.isdisjoint(ops)

    def terms(self, *ops: str) -> list[Term]:
        """The subterms with one of these operations that have a value in this scope."""
        return [term for term in self._subterms() if term.op in ops and self._is_usable(term)]

    def arguments(self, *ops: str) -> list[Term]:
        """The first argument of each of those."""
        return [term.args[0] for term in self.terms(*ops)]

    def matrices(self) -> list[Term]:
        """All subterms that are matrices or scalars in this scope."""
        candidates = [term for term in self._subterms() if term.op not in _NO_MATRICES and not has_no_value(term)]
        return [term for term in candidates if self._is_usable(term)]

    def _subterms(self) -> list[Term]:
        """Each once, arguments first."""
        return list(subterms(*self.targets, *self._scope.context.assumptions))

    def _is_usable(self, term: Term) -> bool:
        """Whether no binder is needed to give the term a meaning, and its shapes fit here."""
        if not term.free <= self._scope.symbols:
            return False
        if term not in self._has_value:
            self._has_value[term] = False
            with self._scope.tentatively():
                self._scope.algebra.normal(term)
                self._has_value[term] = True
        return self._has_value[term]
