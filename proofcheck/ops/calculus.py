"""Gradients, Jacobians and Hessians. `lower` turns each into a closed form."""

from __future__ import annotations

from random import Random
from typing import Any

import numpy as np

from proofcheck.numbers.system import System
from proofcheck.numbers.values import Array, Value
from proofcheck.ops.arithmetic import matmul
from proofcheck.ops.derivatives import derivative, pull_back
from proofcheck.ops.indexed import over_entries
from proofcheck.ops.logic import after
from proofcheck.ops.registry import (
    OPS,
    Evaluation,
    Op,
    alike,
    columns,
    like_first,
    lower,
    rows,
    scalars,
    shape,
    square,
    unfold,
)
from proofcheck.ops.structure import beside, vec
from proofcheck.ops.symbols import var
from proofcheck.terms import (
    ONE,
    Term,
    bind,
    fresh,
    instantiate,
    is_size,
    known_nonnegative,
    substitute,
    subterms,
)
from proofcheck.terms.node import memoised


def always_holds(condition: Term) -> bool:
    """For a condition that an index is in range."""
    low, high = condition.args[0], condition.args[-1]
    return condition.op == "le" and is_size(low) and is_size(high) and known_nonnegative(high - low)


@memoised
def is_total(term: Term) -> bool:
    """Whether a lowered term is defined for all values of its symbols."""
    if not all([is_total(arg) for arg in term.args]):
        return False
    if term.op == "bind":
        return True
    op = OPS[term.op]
    if op.domain and op.domain(*term.args):
        return False
    if op.requires and not all(map(always_holds, op.requires(*term.args))):
        return False
    return term.op == "fro" or bool(op.value or op.evaluate or not op.define) or is_total(lower(unfold(term)))


def keeping_domain(result: Term, *originals: Term) -> Term:
    for original in originals:
        if not is_total(original):
            result = after(result, original)
    return result


def direction_like(target: Term, *avoid: Term) -> Term:
    return fresh(var("Z", *shape(target)), target, *avoid)


def _diff(function: Term, target: Term, direction: Term, order: Term) -> Term:
    function, direction = lower(function), lower(direction)
    held = direction_like(target, function)
    result = function
    for _ in range(int(order.data)):
        result = keeping_domain(derivative(result, target, held), result)
    return keeping_domain(substitute(result, {held: direction}), direction, target)


def _grad(function: Term, target: Term, symmetric: bool = False) -> Term:
    function = lower(function)
    direction = direction_like(target, function)
    slope = derivative(function, target, direction)
    gradient = pull_back(slope, direction, ONE)
    generic = probe(*shape(target))
    if symmetric:
        gradient, generic = (gradient + gradient.T) / 2, generic + generic.T
    if any(part.op == "symmetric_change" for part in subterms(slope)):
        gradient = after(gradient, substitute(slope, {direction: generic}))
    return keeping_domain(gradient, function)


def _jacobian(function: Term, target: Term) -> Term:
    function = lower(function)
    direction = direction_like(target, function)
    return keeping_domain(linear_map(bind(direction, derivative(function, target, direction))), function)


def _linear_map(evaluate: Evaluation, term: Term) -> Value:
    direction, body = term.args[0].args
    height, width = map(evaluate.size, shape(direction))
    basis = evaluate.system.eye(height * width).reshape(-1, 1, width, height).swapaxes(2, 3)
    return evaluate.apply(term, beside, [evaluate.binding({direction.data: unit})(vec(body)) for unit in basis])


def _linear_map_sum(binder: Term) -> Term:
    return over_entries(binder.args[0], lambda basis: matmul(vec(instantiate(binder, basis)), vec(basis).T), binder)


def _diff_text(function: Term, target: Term, direction: Term, order: Term) -> str:
    along = "" if direction is ONE else ", <2>"
    return f"diff(<0>, <1>{along}{'' if order is ONE else ', order=<3>'})"


def _diff_latex(function: Term, target: Term, direction: Term, order: Term) -> str:
    times = "" if order is ONE else "^{<3>}"
    if direction is ONE:
        return rf"s;\frac{{\partial{times}}}{{\partial <1>{times}}} <0:p>"
    return rf"u;D_{{<1>}}{times} <0:a>\left[<2>\right]"


def _probe(system: System, height: int, width: int) -> Array:
    random = Random(0)
    entries = [system.number(random.getrandbits(30)) for _ in range(height * width)]
    return np.array(entries, dtype=system.dtype).reshape(1, height, width) / system.scalar(2**30)


def _entries(a: Term) -> Term:
    return rows(a) * columns(a)


def _calculus(name: str, **rules: Any) -> Op:
    return Op(name, lowered=True, **rules)


diff = _calculus(
    "diff",
    text=_diff_text,
    latex=_diff_latex,
    shape=like_first,
    fits=lambda function, target, direction, order: alike(target, direction),
    define=_diff,
)

grad = _calculus(
    "grad",
    latex=r"u;\nabla_{<1>} <0:a>",
    shape=lambda function, target: shape(target),
    fits=lambda function, target: scalars(function),
    define=_grad,
)

symmetric_grad = _calculus(
    "symmetric_grad",
    text="grad(<0>, <1>, symmetric=True)",
    latex=r"u;\nabla^{\mathrm{sym}}_{<1>} <0:a>",
    shape=lambda function, target: shape(target),
    fits=lambda function, target: scalars(function) + square(target),
    define=lambda function, target: _grad(function, target, symmetric=True),
)

jacobian = _calculus(
    "jacobian",
    latex=r"u;J_{<1>} <0:a>",
    shape=lambda function, target: (_entries(function), _entries(target)),
    define=_jacobian,
)

hessian = _calculus(
    "hessian",
    latex=r"u;\nabla^2_{<1>} <0:a>",
    shape=lambda function, target: (_entries(target), _entries(target)),
    fits=lambda function, target: scalars(function),
    define=lambda function, target: jacobian(grad(function, target), target),
)

linear_map = Op(
    "linear_map",
    shape=lambda binder: (_entries(binder), _entries(binder.args[0])),
    define=_linear_map_sum,
    evaluate=_linear_map,
    linear=(0,),
    pull=lambda pull, gradient, binder: pull(_linear_map_sum(binder), gradient),
)
"""For `bind(Z, body)` with the body linear in Z: the matrix that takes vec Z to vec body."""

probe = Op(
    "probe",
    shape=lambda height, width: (height, width),
    sizes=(0, 1),
    value=_probe,
    numpy="np.random.default_rng(0).random((<0>, <1>))",
)
"""A fixed matrix with no structure: a linear condition that it meets, all matrices meet."""
