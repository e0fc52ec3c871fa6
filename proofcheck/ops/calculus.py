"""Derivatives, substitution and expectations: their notation, and the values of what lowering leaves of them."""

from __future__ import annotations

from functools import partial
from random import Random

import numpy as np

from proofcheck.core.meaning.structure import beside, vec
from proofcheck.core.meaning.substitution import listed_pairs
from proofcheck.core.signature import shape
from proofcheck.core.symbols import has_matrices, is_random, is_size_symbol
from proofcheck.core.terms import ONE, Term
from proofcheck.numbers.system import System
from proofcheck.numbers.values import Array, Value
from proofcheck.ops.analysis.at_kinks import as_derivative, as_gradient, as_jacobian, derivative_through_kinks
from proofcheck.ops.analysis.exact_instances import batch_size, values_in
from proofcheck.ops.registry import Evaluation, implement

_MOST_ENTRIES_AT_ONCE = 200_000


def _linear_map(evaluate: Evaluation, term: Term) -> Value:
    direction, body = term.args[0].args
    height, width = map(evaluate.size, shape(direction))
    basis = evaluate.system.eye(height * width).reshape(-1, 1, width, height).swapaxes(2, 3)
    if _fits_one_batch(evaluate, term, len(basis)):
        return _all_columns(evaluate, term, basis[:, 0])
    return evaluate.apply(term, beside, [evaluate.binding({direction.data: unit})(vec(body)) for unit in basis])


def _fits_one_batch(evaluate: Evaluation, term: Term, columns: int) -> bool:
    """Each instance is repeated for each column, which only floats can afford."""
    if not evaluate.system.takes_any_batch or columns < 2:
        return False
    if not all(has_matrices(symbol) or is_size_symbol(symbol) for symbol in term.free) or any(
        map(is_random, term.free)
    ):
        return False
    count = batch_size(evaluate, term)
    return (count == 1 or evaluate.system.dtype is float) and count * columns**2 <= _MOST_ENTRIES_AT_ONCE


def _all_columns(evaluate: Evaluation, term: Term, basis: Array) -> Value:
    """Row `c * count + k` of the batch is column c at instance k."""
    direction, body = term.args[0].args
    count, columns = batch_size(evaluate, term), len(basis)
    repeated = {slot: np.tile(a, (columns, 1, 1)) for slot, a in values_in(evaluate, term).items() if len(a) > 1}
    value = evaluate.binding(repeated | {direction.data: basis.repeat(count, 0)})(vec(body))

    def by_column(array: Array) -> Array:
        whole = array if len(array) == columns * count else array.repeat(columns * count, 0)
        return whole.reshape(columns, count, *array.shape[1:])

    data = None if value.data is None else by_column(value.data)[..., 0].transpose(1, 2, 0)
    state = None if value.state is None else by_column(value.state).max(axis=0)
    return Value(data, state, None if value.scale is None else by_column(value.scale).sum(axis=0), cause=value.cause)


def _diff_latex(function: Term, target: Term, direction: Term, order: Term) -> str:
    times = "" if order is ONE else "^{<3>}"
    if direction is ONE:
        return rf"s;\frac{{\partial{times}}}{{\partial <1>{times}}} <0:p>"
    return rf"u;D_{{<1>}}{times} <0:a>\left[<2>\right]"


def _probe(system: System, height: int, width: int) -> Array:
    random = Random(0)
    entries = [system.number(random.getrandbits(30)) for _ in range(height * width)]
    return np.array(entries, dtype=system.dtype).reshape(1, height, width) / system.scalar(2**30)


implement("diff", _diff_latex)
implement("grad", r"u;\nabla_{<1>} <0:a>")
implement("symmetric_grad", r"u;\nabla^{\mathrm{sym}}_{<1>} <0:a>")
implement("jacobian", r"u;J_{<1>} <0:a>")
implement("hessian", r"u;\nabla^2_{<1>} <0:a>")
implement("linear_map", evaluate=_linear_map)
implement("probe", sizes=(0, 1), value=_probe, numpy="np.random.default_rng(0).random((<0>, <1>))")
for name, layout in (("gradient", as_gradient), ("jacobian", as_jacobian), ("derivative", as_derivative)):
    implement(f"{name}_at_zero", "<0:a>", evaluate=partial(derivative_through_kinks, layout), numpy="<0:a>")
implement("subs", lambda *args: r"e;\left.<0:p>\right|_{" + listed_pairs("<K> = <V>", r",\ ", len(args)) + "}")
implement("expect", r"\mathbb{E}_{<0.0> \sim \mathcal{N}(<1>, <2>)}\left[<0.1>\right]")
