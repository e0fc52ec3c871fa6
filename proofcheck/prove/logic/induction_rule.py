"""The kernel's rule of induction, as a function on facts."""

from __future__ import annotations

from proofcheck.core.kernel.formulas import all_of, for_all, implies, le
from proofcheck.core.terms import Term, instantiate, node
from proofcheck.prove.facts import Fact, generalised, supposing


def inducted(binder: Term, base: Fact, later: Term, step: Fact) -> Fact:
    """That a formula holds over the range of its binder. `later` is an index for all of that range but the first
    place; the step shows the formula there, and may assume it at `later - 1`."""
    before = instantiate(binder, later - 1)
    premises = supposing(le(*binder.args[0].args), base), generalised(later, supposing(before, step))
    rule = implies(all_of(*[premise.formula for premise in premises]), for_all(binder))
    return Fact(rule, node("induction", binder)).applied(*premises)
