"""How much of the author's result a mend keeps, as far as its form shows."""

from __future__ import annotations

from collections.abc import Sequence
from enum import IntEnum, auto
from itertools import pairwise
from typing import NamedTuple

from proofcheck.core.meaning.algebra import inv
from proofcheck.core.meaning.arithmetic import is_zero, zeros_like
from proofcheck.core.signature import is_scalar, sort_of
from proofcheck.core.terms import Term, rewrite, subterms
from proofcheck.search.mends.places import ORDERS, difference, is_dim, operands, places
from proofcheck.search.mends.sums import summands
from proofcheck.semantics.goal import Goal

_UPWARD = ("le", "lt")


class Loss(IntEnum):
    """What a mend gives up, from least to most."""

    NOTHING = auto()
    """It undoes a slip of the pen."""
    GENERALITY = auto()
    """It assumes what authors often leave unsaid: a step size, a sign, symmetry, a unit length."""
    SHARPNESS = auto()
    """It loosens a bound everywhere."""
    A_HYPOTHESIS = auto()
    """It assumes something in the place of what was written."""
    A_STEP = auto()
    """It moves the fault to another step of a derivation."""
    MOST_CASES = auto()
    """It holds in a special case: equal or small sizes, or matrices that commute or are orthogonal."""
    THE_FORM = auto()
    """It drops a term or a letter, or bounds what was to be equal."""


class Mend(NamedTuple):
    goal: Goal
    loss: Loss
    assumed: tuple[Term, ...] = ()
    dropped: Term | None = None
    """The hypothesis whose place they take, unless they only tighten it."""
    redefined: tuple[Term, Term] | None = None
    """A named part, and what stands for it everywhere."""


def loss_of_assuming(hypotheses: Sequence[Term]) -> Loss:
    return Loss.MOST_CASES if any(map(_is_a_special_case, hypotheses)) else Loss.GENERALITY


def _is_a_special_case(hypothesis: Term) -> bool:
    if hypothesis.op == "for_all":
        return _is_a_special_case(hypothesis.args[0].args[1])
    if hypothesis.op == "eq":
        return hypothesis.args[0].op not in ("fro", "expectation")
    return limits_a_size(hypothesis) or hypothesis.op == "orthogonal"


def limits_a_size(hypothesis: Term) -> bool:
    return hypothesis.op == "le" and is_dim(hypothesis.args[0]) and hypothesis.args[1].op == "number"


def is_turned_around(old: Term, new: Term) -> bool:
    """Whether a bound has become the opposite bound."""
    old, new = difference(old, new)
    return old.op in ORDERS and new.op in ORDERS and old.args == new.args and (old.op in _UPWARD) != (new.op in _UPWARD)


def is_weakened(old: Term, new: Term) -> bool:
    old, new = difference(old, new)
    return (old.op, new.op) in (("eq", "le"), ("eq", "ge"), ("iff", "implies"), ("same_space", "within"))


def changes_one_word(old: Term, new: Term) -> bool:
    """As `norm` for `spectral_radius` or `<=` for `<` does."""
    old, new = difference(old, new)
    return bool(old.args) and old.args == new.args


def opposes(new: Term, old: Term) -> bool:
    """Whether two bounds leave only equality."""
    is_exchanged = new.op in ORDERS and old.op in ORDERS and new.args == old.args[::-1]
    return is_turned_around(old, new) or (is_exchanged and (old.op in _UPWARD) == (new.op in _UPWARD))


def is_idle(old: Term, new: Term) -> bool:
    """Whether the edit has set a term against itself, or rewritten a side of `A.T == A`."""
    is_a_symmetry = old.op == new.op == "eq" and old.args[0] is old.args[1].T
    if is_a_symmetry and not all(side in old.args or -side in old.args or side.op == "neg" for side in new.args):
        return True
    if old.op == new.op == "eq" and _differ_in_transposes_alone(new) and not _differ_in_transposes_alone(old):
        return True
    written = set(subterms(old))
    return any(_cancels(part) for part in subterms(new) if part not in written)


def _differ_in_transposes_alone(equation: Term) -> bool:
    left, right = rewrite(equation, lambda part: part.args[0] if part.op == "transpose" else part).args
    return left is right and left.op == "matmul"


def _cancels(part: Term) -> bool:
    if part.op == "div":
        return any(factor.free and factor in _scalar_factors(part.args[1]) for factor in _scalar_factors(part.args[0]))
    if part.op == "matmul":
        return any(arg.op == "eye" for arg in part.args) or any(
            inv(a) is b or inv(b) is a for a, b in pairwise(operands(part, "matmul"))
        )
    if part.op in ("iff", "implies", "same_space", "within"):
        return bool(part.free) and part.args[0] is part.args[1]
    if part.op == "add":
        terms = summands(part)
        if any(core.free and (-size, core) in terms for size, core in terms):
            return True
    if part.op in ("eq", "le", "ge", "add"):
        cores = [core for arg in part.args for _, core in summands(arg) if core.free]
        return (len(cores) == 2 and cores[0] is cores[1]) or (part.op != "add" and part.args[0] is part.args[1])
    return False


def _scalar_factors(term: Term) -> list[Term]:
    if term.op == "mul":
        return [factor for arg in term.args for factor in _scalar_factors(arg)]
    return _scalar_factors(term.args[0]) if term.op in ("div", "matmul") and term.args[0].op == "mul" else [term]


def without_the_flipped_term(old: Term, new: Term) -> Term | None:
    """For a bound in which the edit changed the sign of a scalar summand, the bound with no such summand."""
    before, after = difference(old, new)
    if old.op not in ORDERS or sort_of(before) != "matrix" or not is_scalar(before):
        return None
    if after is not -before and before is not -after:
        return None
    return next((place.put(zeros_like(before)) for place in places(old) if place.put(after) is new), None)


def low_and_high(bound: Term) -> tuple[Term, Term]:
    left, right = bound.args
    return (left, right) if bound.op in _UPWARD else (right, left)


def slack_terms(bound: Term) -> list[Term]:
    """The summands of the larger side minus the smaller, without those that cancel; none against zero."""
    low, high = low_and_high(bound)
    if is_zero(low) or is_zero(high):
        return []
    above, below = summands(high), summands(low)
    signed = [(size, part) for size, part in above if (size, part) not in below]
    signed += [(-size, part) for size, part in below if (size, part) not in above]
    return [part if size > 0 else -part for size, part in signed]
