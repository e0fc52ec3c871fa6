"""Gradients, Jacobians and Hessians. `lower` turns each into a closed form.

A derivative has its ordinary meaning wherever the whole function is differentiable. If the function has no operation
with a kink, the closed form is defined just there. Otherwise it is the first argument of one of the operations
`AT_ZERO`, which also holds the function, so that the points where the rules cannot tell are not lost.
"""

from collections.abc import Callable
from typing import Any

from proofcheck.core.conditions import AT_ZERO, is_total
from proofcheck.core.meaning.arithmetic import as_given
from proofcheck.core.meaning.derivatives import Derivative, pull_back
from proofcheck.core.meaning.indexed import over_entries
from proofcheck.core.meaning.logic import after, guard
from proofcheck.core.meaning.structure import vec
from proofcheck.core.signature import Kink, Op, alike, columns, like_first, lower, rows, scalars, shape, square
from proofcheck.core.symbols import owner, var
from proofcheck.core.terms import ONE, Term, bind, fresh, instantiate, node, rewrite, substitute, subterms

HIGHEST_ORDER = 6
DERIVATIVES = ("grad", "symmetric_grad", "diff", "jacobian", "hessian")


def keeping_domain(result: Term, *originals: Term) -> Term:
    """The result, defined only where the originals are."""
    for original in originals:
        if not is_total(original):
            result = after(result, original)
    return result


def direction_like(target: Term, *avoid: Term) -> Term:
    """A new symbol of the target's shape."""
    return fresh(var("Z", *shape(target)), target, *avoid)


class _Differentiation:
    """A lowered function, to be differentiated in the target along a new symbol."""

    def __init__(self, function: Term, target: Term) -> None:
        self.function, self.target = lower(function), target
        self.direction = direction_like(target, self.function)
        self.closed_form = rewrite(self.function, self._closed_form)
        """The function, with each derivative inside it kept to where the rules hold."""
        self.kink = None if self.closed_form is self.function else Kink.ROUGH

    def _closed_form(self, term: Term) -> Term:
        varies = term.op in (*AT_ZERO, "through_kinks") and owner(self.target) in term.free
        return term.args[0] if varies else term

    def slope(self, term: Term) -> Term:
        """One more derivative. After a kink, the term is right at some points only, so its own kinks are rough."""
        rules = Derivative(self.target, self.direction)
        change = rules.of(term)
        self.kink = Kink.ROUGH if self.kink else rules.kink
        return change

    def finished(self, closed: Term, at_zero: Callable[[Term, Term], Term], step: Term, move: Term) -> Term:
        """The derivative with this closed form. The target moves by `move`, which is linear in the symbol `step`."""
        if self.kink is None:
            return closed
        moved = lower(node("subs", self.function, self.target, self.target + move))
        closed = through_kinks(closed) if self.kink is Kink.EVEN else closed
        return keeping_domain(at_zero(closed, bind(step, moved)), self.function)


def _diff(function: Term, target: Term, direction: Term, order: Term) -> Term:
    """The direction goes in last, so it is held fixed even if it mentions the target."""
    taken, direction = _Differentiation(function, target), lower(direction)
    result = taken.closed_form
    for _ in range(int(order.data)):
        result = keeping_domain(taken.slope(result), result)
    step = fresh(var("h", ONE, ONE), taken.function, target, taken.direction)
    result = taken.finished(result, lambda *args: derivative_at_zero(*args, order), step, step * taken.direction)
    return keeping_domain(substitute(result, {taken.direction: direction}), direction, target)


def _grad(function: Term, target: Term, symmetric: bool = False) -> Term:
    taken = _Differentiation(function, target)
    slope = taken.slope(taken.closed_form)
    gradient, generic, move = pull_back(slope, taken.direction, ONE), probe(*shape(target)), taken.direction
    if symmetric:
        gradient, generic, move = (gradient + gradient.T) / 2, generic + generic.T, (move + move.T) / 2
    if any(part.op == "symmetric_change" for part in subterms(slope)):
        # Pulling back loses the demand for a symmetric direction, so one generic direction is put to it.
        gradient = after(gradient, substitute(slope, {taken.direction: generic}))
    return taken.finished(keeping_domain(gradient, taken.closed_form), gradient_at_zero, taken.direction, move)


def _jacobian(function: Term, target: Term) -> Term:
    taken = _Differentiation(function, target)
    matrix = keeping_domain(linear_map(bind(taken.direction, taken.slope(taken.closed_form))), taken.closed_form)
    return taken.finished(matrix, jacobian_at_zero, taken.direction, taken.direction)


def _linear_map_sum(binder: Term) -> Term:
    return over_entries(binder.args[0], lambda basis: vec(instantiate(binder, basis)) @ vec(basis).T, binder)


def _diff_text(function: Term, target: Term, direction: Term, order: Term) -> str:
    along = "" if direction is ONE else ", <2>"
    return f"diff(<0>, <1>{along}{'' if order is ONE else ', order=<3>'})"


def _entries(a: Term) -> Term:
    return rows(a) * columns(a)


def _of_scalar(name: str, **rules: Any) -> Op:
    rules.setdefault("shape", lambda function, target: shape(target))
    rules.setdefault("fits", lambda function, target: scalars(function))
    rules.setdefault("order", lambda function, target: 1)
    return Op(name, "matrix variable", lowered=True, **rules)


diff = Op(
    "diff",
    "matrix variable matrix number",
    _diff_text,
    written=lambda function, target, direction, order: order.data in range(HIGHEST_ORDER + 1),
    order=lambda function, target, direction, order: int(order.data),
    shape=like_first,
    fits=lambda function, target, direction, order: alike(target, direction),
    define=_diff,
    lowered=True,
)
grad = _of_scalar("grad", define=_grad)
symmetric_grad = _of_scalar(
    "symmetric_grad",
    text="grad(<0>, <1>, symmetric=True)",
    fits=lambda function, target: scalars(function) + square(target),
    define=lambda function, target: _grad(function, target, symmetric=True),
)
hessian = _of_scalar(
    "hessian",
    order=lambda function, target: 2,
    shape=lambda function, target: (_entries(target), _entries(target)),
    define=lambda function, target: jacobian(grad(function, target), target),
)
jacobian = Op(
    "jacobian",
    "matrix variable",
    order=lambda function, target: 1,
    shape=lambda function, target: (_entries(function), _entries(target)),
    define=_jacobian,
    lowered=True,
)
linear_map = Op(
    "linear_map",
    "var:matrix",
    internal=True,
    shape=lambda binder: (_entries(binder), _entries(binder.args[0])),
    define=_linear_map_sum,
    linear=(0,),
    pull=lambda pull, gradient, binder: pull(_linear_map_sum(binder), gradient),
)
"""For `bind(Z, body)` with the body linear in Z: the matrix that takes vec Z to vec body."""
probe = Op("probe", "size size", internal=True, shape=as_given)
"""A fixed matrix with no structure: a linear condition that it meets, all matrices meet."""


def _at_zero(name: str, takes: str, call: str) -> Op:
    return Op(name, takes, call + ".subs({<1.0>: 0})", internal=True, shape=like_first)


derivative_at_zero = _at_zero("derivative_at_zero", "matrix var:matrix number", "diff(<1.1>, <1.0>, order=<2>)")
gradient_at_zero = _at_zero("gradient_at_zero", "matrix var:matrix", "grad(<1.1>, <1.0>)")
jacobian_at_zero = _at_zero("jacobian_at_zero", "matrix var:matrix", "jacobian(<1.1>, <1.0>)")
through_kinks = guard("through_kinks")
"""A closed form whose kinks are all even: with the kernel's values, it is right wherever the derivative exists."""
