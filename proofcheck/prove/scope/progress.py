"""What has been tried in a scope, so that nothing is tried twice and no goal waits for itself."""

from __future__ import annotations

from collections.abc import Hashable

from proofcheck.core.terms import Term
from proofcheck.prove.scope.search import Effort


class Progress:
    def __init__(self) -> None:
        self.active: set[Term] = set()
        """The goals that are being worked on, each for the sake of another."""
        self.open_cases: dict[Term, None] = {}
        """Formulas that a method would have liked to have decided, in the order in which they came up."""
        self._done: set[Hashable] = set()
        self._failures: dict[Term, tuple[Effort, int]] = {}

    def first_time(self, *step: Hashable) -> bool:
        """True when a step is first asked about, and False ever after."""
        is_new = step not in self._done
        self._done.add(step)
        return is_new

    def suggest_case(self, formula: Term) -> None:
        """Note that the search might go on if it split on this formula."""
        self.open_cases[formula] = None

    def note_failure(self, formula: Term, effort: Effort, amount_known: int) -> None:
        """Remember that no proof was found with this effort, when so much was known."""
        self._failures[formula] = effort, amount_known

    def would_fail_again(self, formula: Term, effort: Effort, amount_known: int) -> bool:
        """Whether as much effort has failed already, and nothing was learned since."""
        if formula not in self._failures:
            return False
        effort_then, known_then = self._failures[formula]
        return effort_then >= effort and known_then == amount_known
