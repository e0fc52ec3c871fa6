"""The families that stand in for a claim's functions and sets: one choice for each round of the search."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from proofcheck.budgets.functions import Models
from proofcheck.core.meaning.logic import eq, le
from proofcheck.core.signature import columns, is_scalar, rows
from proofcheck.core.sizes import canonical
from proofcheck.core.terms import ONE, Term, subterms
from proofcheck.search.models.probing import probes
from proofcheck.search.models.steering import steering
from proofcheck.semantics.goal import Goal, speaks_of_functions
from proofcheck.semantics.models.model import Model, Unfit
from proofcheck.semantics.models.piecewise import Folded, PiecewiseQuadratic
from proofcheck.semantics.models.quadratic import quantified_matrices
from proofcheck.semantics.models.sets import Ball, Box
from proofcheck.semantics.models.smooth import Affine, Bumpy, BumpyAffine, BumpyQuadratic, Quadratic
from proofcheck.semantics.models.translation import Modelled, lowered, orders


class Round(NamedTuple):
    modelled: Modelled
    goal: Goal
    """The modelled goal, with further hypotheses that guide the search or keep it to sizes that can be decided."""


def rounds(claim: Goal) -> Iterator[Round | Unfit]:
    """Quadratics first, since they make the plainest counterexamples. A choice that cannot serve gives its reason."""
    claim, seen = lowered(claim), []
    wanted = orders(claim)
    for choose in (_plain, _piecewise, _on_a_line, _curved):
        models = {symbol: choose(claim, symbol, order) for symbol, order in wanted.items()}
        modelled = Modelled(claim, models)
        kinds = [(model.kind, model.options) for model in models.values()]
        if kinds in seen or (choose is _on_a_line and not modelled.narrowed()):
            continue
        seen.append(kinds)
        try:
            limits = [] if choose is _plain else [*_limits(modelled), *probes(modelled)]
            yield Round(modelled, Goal(modelled.goal.statement, (*modelled.goal.given, *limits, *steering(modelled))))
        except Unfit as error:
            yield error


def _plain(claim: Goal, symbol: Term, order: int) -> Model:
    return (Box if symbol.op == "set" else Quadratic if is_scalar(symbol) else Affine)(symbol)


def _piecewise(claim: Goal, symbol: Term, order: int) -> Model:
    if symbol.op == "set":
        return Box(symbol)
    if order > (1 if is_scalar(symbol) else 0):
        return _curved(claim, symbol, order)
    if not is_scalar(symbol):
        return Folded(symbol)
    is_smooth = order > 0 or _is_mentioned(symbol, ("smooth", "concave"), *claim.given)
    return PiecewiseQuadratic(symbol, kinks=not is_smooth)


def _on_a_line(claim: Goal, symbol: Term, order: int) -> Model:
    model = _piecewise(claim, symbol, order)
    return type(model)(symbol, **model.options, on_a_line=True) if isinstance(model, PiecewiseQuadratic) else model


def _curved(claim: Goal, symbol: Term, order: int) -> Model:
    if symbol.op == "set":
        return Ball(symbol)
    if any(part.op == "prox" and symbol in part.args[0].free for part in subterms(claim.statement, *claim.given)):
        return _piecewise(claim, symbol, order) if order < 2 else Quadratic(symbol)
    return (BumpyQuadratic if is_scalar(symbol) else BumpyAffine)(symbol)


def _is_mentioned(symbol: Term, words: tuple[str, ...], *statements: Term) -> bool:
    return any(part.op in words and symbol in part.free for part in subterms(*statements))


def _limits(modelled: Modelled) -> Iterator[Term]:
    """Hypotheses on the sizes, for models that are not polynomials."""
    are_bumpy = any(isinstance(model, Bumpy) for model in modelled.models.values())
    if are_bumpy:
        # Each step of a recurrence multiplies the digits of a rational function's values.
        sequences = [symbol for symbol in modelled.claim.symbols if symbol.op in ("sequence", "random_sequence")]
        yield from dict.fromkeys(le(each.args[0], Models.LONGEST_BUMPY_RUN) for each in sequences)
    written = set(subterms(*[part for part in modelled.claim.given if not speaks_of_functions(part)]))
    for part in subterms(*modelled.goal.hypotheses):
        symbols = quantified_matrices(part)[0] if part not in written else []
        if len(symbols) > 1 or (symbols and are_bumpy):
            raise Unfit("a hypothesis about all points cannot be established for these functions")
        # In one variable, a statement about piecewise polynomials is decided.
        yield from (eq(canonical(rows(symbol) * columns(symbol)), ONE) for symbol in symbols if not is_scalar(symbol))
