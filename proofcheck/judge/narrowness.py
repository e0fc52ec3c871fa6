"""A pass must not rest on a part of the class for which the claim is easy: on quadratics, or on convex functions."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from proofcheck.budgets.functions import Models
from proofcheck.core.meaning.arithmetic import ones
from proofcheck.core.meaning.logic import eq
from proofcheck.core.printing import text
from proofcheck.core.signature import is_scalar, lower
from proofcheck.core.terms import Term, subterms
from proofcheck.search.evidence.doubts import Concern, Doubt, quoted
from proofcheck.search.hunt import Hunt
from proofcheck.semantics.certifier import Ruling, decide
from proofcheck.semantics.goal import Goal
from proofcheck.semantics.instance import Instance
from proofcheck.semantics.models.model import Model
from proofcheck.semantics.models.translation import Modelled, as_class


class Tried(NamedTuple):
    modelled: Modelled
    hunt: Hunt


def narrowness(rounds: Sequence[Tried]) -> Doubt | None:
    """For the rounds in which the claim held."""
    modelled = rounds[0].modelled
    if not any(tried.modelled.is_on_a_line for tried in rounds):
        for hypothesis in modelled.narrowed():
            return _doubt("convex functions", hypothesis)
    for hypothesis in _about_all_points(modelled.claim):
        for symbol in modelled.models:
            is_constrained = symbol.op != "set" and symbol in hypothesis.free
            if is_constrained and not any(_was_curved(one.modelled.models[symbol], one.hunt) for one in rounds):
                return _doubt("quadratics" if is_scalar(symbol) else "affine maps", hypothesis)
    return None


def _doubt(subclass: str, hypothesis: Term) -> Doubt:
    sentence = f"only {subclass} were shown to meet {quoted(text(hypothesis))}"
    return Doubt(Concern.HOLLOW, f"{sentence}; the claim held for those, which says little of other functions")


def _about_all_points(claim: Goal) -> Iterator[Term]:
    """Without those that spell out a class."""
    for hypothesis in claim.given:
        quantified = (part for part in subterms(hypothesis) if part.op == "for_all")
        if any(part.args[0].args[0].op == "var" and as_class(part) is part for part in quantified):
            yield hypothesis


def _was_curved(model: Model, hunt: Hunt) -> bool:
    """Whether at some instance a third difference does not vanish, as it would for a quadratic."""
    assert model.anchor is not None
    before, at, after, beyond = (model.value(model.anchor + k * ones(model.inputs, 1)) for k in (-1, 0, 1, 2))
    is_plain = Goal(lower(eq(before + 3 * after, 3 * at + beyond)))
    return any(decide(is_plain, [instance], hunt.digits)[0].ruling is Ruling.FAILS for instance in _holding(hunt))


def _holding(hunt: Hunt) -> Iterator[Instance]:
    """Those that were kept, and then a few more, since a user may have asked for very few."""
    yield from hunt.findings.held
    fruitful = [batch for batch in hunt.findings.batches if batch.screening.usable.any()]
    for batch in fruitful[: Models.BATCHES]:
        (instance,) = batch.instances([int(batch.screening.usable.argmax())])
        if decide(hunt.goal, [instance], hunt.digits)[0].ruling is Ruling.HOLDS:
            yield instance
