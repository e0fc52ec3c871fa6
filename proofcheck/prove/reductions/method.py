"""The order of the reductions. They run in a scope and on a budget of their own, so a failure costs no proof."""

from __future__ import annotations

from functools import partial

from proofcheck.budgets.prover import Reductions
from proofcheck.core.kernel.formulas import FALSE
from proofcheck.core.terms import Term
from proofcheck.prove.facts import Fact
from proofcheck.prove.reductions.descent import Descent
from proofcheck.prove.reductions.exponents import (
    by_equal_factors,
)
from proofcheck.prove.reductions.extremes import by_extremes
from proofcheck.prove.reductions.forms import by_coefficients, by_entries_of_form, by_inner_matrices
from proofcheck.prove.reductions.goals import (
    has_exponential,
)
from proofcheck.prove.reductions.guesses import by_guess
from proofcheck.prove.reductions.indices import by_any_entry
from proofcheck.prove.reductions.lyapunov import by_lyapunov
from proofcheck.prove.reductions.series import SERIES
from proofcheck.prove.reductions.small_sizes import by_entries
from proofcheck.prove.scope import Effort, Scope
from proofcheck.prove.strategy.spectral_values import by_spectral_values

_METHODS = (
    by_entries,
    by_guess,
    by_coefficients,
    by_any_entry,
    by_equal_factors,
    by_lyapunov,
    by_entries_of_form,
    by_inner_matrices,
    *SERIES,
    by_spectral_values,
)
"""Each gets a scope and a relation, and returns at once unless the relation is of its kind."""


def by_reduction(scope: Scope, goal: Term) -> Fact | None:
    """A relation of the claim. The steps of a lemma's script, which may cite only some theorems, do without."""
    if scope.search.theorems is not None:
        return None
    return scope.with_extra_work(lambda: _confirmed(scope, _reduced(scope.afresh(), goal)))


def _confirmed(scope: Scope, fact: Fact | None) -> Fact | None:
    """Normal forms are not unique, so the kernel may refuse a proof. Then the other methods get their turn."""
    if fact is not None:
        scope.replay(fact)
    return fact


def _reduced(scope: Scope, goal: Term) -> Fact | None:
    for method in _METHODS:
        if fact := scope.with_share(Reductions.NESTED_SHARE, partial(method, scope, goal)):
            return fact
    if goal.op not in ("le", "lt") or goal is FALSE:
        return None
    in_full = partial(by_extremes, scope, goal, lambda scope, goal: scope.afresh().show(goal, Effort.ALL))
    by_steps = partial(Descent().search, scope, goal)
    ways = [(Reductions.NESTED_SHARE, in_full), (Reductions.STEPS_SHARE, by_steps)]
    # The general methods do little with exponentials, at great cost.
    for share, attempt in reversed(ways) if has_exponential(goal) else ways:
        if fact := scope.with_share(share, attempt):
            return fact
    return None
