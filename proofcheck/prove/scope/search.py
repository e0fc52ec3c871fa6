"""What all scopes of one search share: the budget, the methods, and the theorems that may be cited."""

from __future__ import annotations

from collections.abc import Callable, Container
from dataclasses import dataclass
from enum import IntEnum
from functools import wraps
from typing import TYPE_CHECKING, ParamSpec, TypeVar

from proofcheck.budgets.prover import Reductions
from proofcheck.core.kernel.formulas import Meter
from proofcheck.core.terms import Rejected, Term
from proofcheck.prove.facts import Fact

if TYPE_CHECKING:
    from proofcheck.prove.scope.scope import Scope

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


class Effort(IntEnum):
    """How hard to try for a formula. The premises of a theorem mostly get less than the goal that it serves."""

    LOOK = 0
    """Rewriting, and signs that show in the form of a term."""
    TRY = 1
    """Short searches too."""
    ALL = 2
    """Every method."""


@dataclass
class Search:
    """The methods are passed in because they call each other through a scope, which therefore cannot import them."""

    meter: Meter
    show: Callable[[Scope, Term, Effort], Fact | None]
    """Looks for a proof of a formula."""
    describe: Callable[[Scope, Term], None]
    """Takes in the facts that define a letter."""
    theorems: Container[str] | None = None
    """The names that may be cited, or None for all."""
    extra_work: int | None = Reductions.WORK
    """What is left for the methods that have a budget of their own; None while one of them runs."""
    cut_short: bool = False
    """Whether some method was stopped at the end of its share of the budget."""


class Unavailable(Rejected):
    """A step cites a theorem that this search may not use."""


def if_available(method: Callable[Arguments, Result | None]) -> Callable[Arguments, Result | None]:
    """Make a method give None where it needs a theorem that the search may not use, so that the next one is tried."""

    @wraps(method)
    def attempt(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Result | None:
        try:
            return method(*args, **kwargs)
        except Unavailable:
            return None

    return attempt
