"""The restricted isometry property of a family of matrices."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from flint import fmpq

from proofcheck.budgets.analysis import Isometry
from proofcheck.core.meaning.isometry import keeps_length, measured_symbol
from proofcheck.core.meaning.logic import le, not_
from proofcheck.core.symbols import depth_of
from proofcheck.core.terms import Term
from proofcheck.numbers.certified import is_exact, midpoint
from proofcheck.numbers.forms import negative_direction, rounded
from proofcheck.numbers.system import Unable, entrywise, transposed
from proofcheck.numbers.values import FALSE, TRUE, UNKNOWN, Array, Value, worst
from proofcheck.ops.analysis.exact_instances import Finding, holds, row_by_row
from proofcheck.ops.analysis.space import matrices_of
from proofcheck.ops.registry import Evaluation, implement
from proofcheck.ops.structure import joined

_TOO_LARGE = f"the restricted isometry property of matrices with more than {Isometry.ENTRIES} entries"
# An eigenvalue in floats is zero within the first, and negative beyond doubt below minus the second.
_ROUNDING, _CLEARLY = 1e-12, 1e-6
# Suggested families use this share of delta, so that rounding their entries keeps the property.
_SHARE_OF_DELTA = 0.9
# Added to a squared spectral norm in floats, it covers the rounding of the matrix to 30 bits.
_NORM_ALLOWANCE = 1e-7
# Factors are rounded finely enough for a value of the form just below `_ROUNDING` to keep its sign.
_FACTOR_BITS = 40


def _suggestion(family: Term, order: Term, delta: Term) -> tuple[list[Term], Callable[..., dict[str, Array]]]:
    """With at least as many members as entries, a Gram matrix near the identity gives the property at every rank."""

    def near_isometry(rng: np.random.Generator, evaluate: Evaluation) -> dict[str, Array]:
        count, height, width = map(evaluate.size, family.args)
        bound = evaluate(delta).data
        slack = 0 if bound is None else _SHARE_OF_DELTA * np.clip(np.nan_to_num(bound.flat[0]), 0, 1)
        left, _, right = np.linalg.svd(rng.normal(size=(count, height * width)), full_matrices=False)
        members = (left * np.sqrt(count * (1 + slack * rng.uniform(-1, 1, len(right))))) @ right
        return {f"{family.data}[{k}]": row.reshape(height, width) for k, row in enumerate(members, 1)}

    return [le(family.args[1] * family.args[2], depth_of(family))], near_isometry


def _stacked(evaluate: Evaluation, family: Term) -> Array:
    """A row of entries for each member."""
    members = [evaluate(matrix).data for matrix in matrices_of(evaluate, family)]
    return joined([matrix.reshape(len(matrix), 1, -1) for matrix in members], 1)


def _gram(evaluate: Evaluation, family: Term) -> Array:
    stacked = _stacked(evaluate, family)
    gram: Array = evaluate.system.matmul(transposed(stacked), stacked) / evaluate.system.scalar(stacked.shape[1])
    return gram


def _nonnegative_at_rank(form: Array, height: int, width: int, order: int) -> bool:
    """For a form that is not semidefinite, by the slack of <B, X>² <= order * σ_max(B)² ‖X‖² at low rank."""
    values, vectors = np.linalg.eigh(form.astype(float))
    bad = int((values < 0).sum())
    if bad == len(values):
        return False
    identity = np.eye(len(form), dtype=int).astype(object)
    for value, vector in zip(values[:bad], vectors.T, strict=False):
        line = rounded(vector)
        matrix = line.reshape(height, width)
        top = rounded([np.linalg.norm(vector.reshape(height, width), 2) ** 2 + _NORM_ALLOWANCE])[0]
        if negative_direction(identity[:width, :width] * top - matrix.T @ matrix) is not None:
            return False
        form = form + (np.outer(line, line) - identity * (order * top)) * rounded([values[bad] - value])[0]
    return negative_direction(form) is None


def _low_rank_trials(form: Array, height: int, width: int, order: int) -> Iterator[Array]:
    """Matrices of that rank on which the form is low: each factor in turn becomes a least eigenvector."""
    rough = form.astype(float)
    tensor, rng = rough.reshape(height, width, height, width), np.random.default_rng(0)
    starts = [*np.linalg.eigh(rough)[1].T[:2], *rng.normal(size=(Isometry.STARTS, len(form)))]
    for start in starts:
        left = np.linalg.svd(start.reshape(height, width))[0][:, :order]
        for _ in range(Isometry.SWEEPS):
            reduced = np.einsum("ajbk,ap,bq->jpkq", tensor, left, left).reshape(width * order, -1)
            right = np.linalg.qr(np.linalg.eigh(reduced)[1][:, 0].reshape(width, order))[0]
            reduced = np.einsum("ajbk,jp,kq->apbq", tensor, right, right).reshape(height * order, -1)
            values, vectors = np.linalg.eigh(reduced)
            factor = vectors[:, 0].reshape(height, order)
            left = np.linalg.qr(factor)[0]
            if values[0] < -_CLEARLY:
                break
        if values[0] < _ROUNDING:
            yield rounded(factor, _FACTOR_BITS) @ rounded(right, _FACTOR_BITS).T


def _decide(evaluate: Evaluation, term: Term) -> Finding:
    """At an exact instance. The property says that two quadratic forms are not negative at matrices of that rank."""
    family, delta = term.args[0], term.args[2]
    order, height, width = map(evaluate.size, (term.args[1], *family.args[1:]))
    if order < 1:
        return Finding(TRUE)
    if height * width > Isometry.ENTRIES:
        raise Unable(_TOO_LARGE)
    x = measured_symbol(family, delta)
    kept, gram, bound = keeps_length(family, x, delta), _gram(evaluate, family)[0], evaluate(delta).data.item()
    # A smaller constant is the stronger statement, so the lower end of an irrational one may stand for it.
    slack = bound if type(bound) is fmpq else midpoint(bound.lower())
    identity, certain = np.eye(len(gram), dtype=int).astype(object), is_exact(gram)
    excess = entrywise(midpoint, gram) - identity
    for form in (identity * slack + excess, identity * slack - excess):
        direction = negative_direction(form)
        if direction is None:
            continue
        trials: Any = [direction.reshape(height, width)]
        if order < min(height, width):
            if _nonnegative_at_rank(form, height, width, order):
                continue
            trials = _low_rank_trials(form, height, width, order)
        for trial in trials:
            if holds(evaluate.binding({x.data: trial[None]}), kept, FALSE):
                return Finding(FALSE, evidence=[(not_(kept), {x.data: trial[None]})])
        certain = False
    if certain:
        return Finding(TRUE, evidence=[(kept, {x.data: rounded(np.ones((1, height, width)))})])
    return Finding(UNKNOWN, f"at an instance, the Gram matrix of {family.data} did not settle whether it has the RIP")


def _rip(evaluate: Evaluation, term: Term) -> Value:
    delta = evaluate(term.args[2])
    return (
        _screened(evaluate, term, delta)
        if evaluate.system.measures_margins
        else row_by_row(evaluate, term, _decide, delta)
    )


def _screened(evaluate: Evaluation, term: Term, delta: Value) -> Value:
    """In floats: true if the Gram matrix is within 1 ± delta, and false if a matrix of low rank is seen to break it."""
    family = term.args[0]
    state, cause = worst(delta)
    if delta.data is None:
        return Value(None, state, cause=cause)
    order, height, width = map(evaluate.size, (term.args[1], *family.args[1:]))
    stacked = _stacked(evaluate, family)
    # Each single entry is a matrix of rank one, which rejects most families without a spectrum.
    margin = delta.data[:, 0, 0] - np.abs((stacked**2).mean(axis=1) - 1).max(axis=1)
    if height * width > Isometry.ALWAYS_SCREENED_ENTRIES and order > 0 and (margin < -_ROUNDING).all():
        return Value(np.full(len(margin), FALSE), state, margin=margin / (1 + np.abs(margin)), cause=cause)
    if height * width > Isometry.ENTRIES:
        raise Unable(_TOO_LARGE)
    gram = _gram(evaluate, family)
    deviations, vectors = np.linalg.eigh(np.nan_to_num(gram) - np.eye(height * width))
    margin = delta.data[:, 0, 0] - np.abs(deviations).max(axis=1)
    # The extreme eigenvectors, cut to the rank, give a bound from the other side.
    left, values, right = np.linalg.svd(transposed(vectors)[:, [0, -1]].reshape(-1, 2, height, width))
    top = min(max(order, 1), height, width)
    cut = ((left[..., :top] * values[..., None, :top]) @ right[..., :top, :]).reshape(len(gram), 2, -1)
    seen = np.abs(((cut @ gram) * cut).sum(axis=2) / (cut * cut).sum(axis=2) - 1).max(axis=1)
    broken = (delta.data[:, 0, 0] - seen < -_ROUNDING) & (order > 0)
    truth = np.select([margin > -_ROUNDING, broken], [TRUE, FALSE], UNKNOWN)
    return Value(truth, state, margin=margin / (1 + np.abs(margin)), cause=cause)


implement(
    "rip",
    r"r;<0> \text{ has the } (<1>, <2>)\text{-RIP}",
    evaluate=_rip,
    loops=lambda family, order, delta: [*family.args, family.args[1]],
    suggests=_suggestion,
)
