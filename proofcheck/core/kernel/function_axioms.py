"""The axioms about unknown functions and convex sets. They join the table when one of them is first cited."""

from proofcheck.core.kernel.axioms import M, _axiom, _schema, _var, m, n
from proofcheck.core.kernel.formulas import all_of, for_all, implies, le, lt
from proofcheck.core.meaning.arithmetic import inner
from proofcheck.core.meaning.functions import CLASSES, call, convex, differentiable, gradient_of, jacobian_of, project
from proofcheck.core.meaning.functions import prox, some_subgradient
from proofcheck.core.signature import unfold
from proofcheck.core.terms import ONE, Term, bind, node, require

f, F = node("function", ONE, ONE, m, n, data="f"), node("function", m, ONE, n, ONE, data="F")
S, N, u, v, x = node("set", m, n, data="S"), _var("N", m, n), _var("u", m), _var("v", n), _var("x", n)
a, b, c, r = map(_var, "abcr")


def _for_short_steps(formula: Term) -> Term:
    return for_all(bind(r, implies(all_of(lt(0, r), le(r, 1)), formula)))


def _slope(point: Term) -> Term:
    return inner(call(gradient_of(f, 1), point), N)


_axiom(
    "slope",
    "the derivative is the limit of difference quotients",
    differentiable(f),
    _for_short_steps(le(r * a - r * r * b, c * (call(f, M + r * N) - call(f, M)))),
    le(a, c * _slope(M)),
)
_axiom(
    "jacobian_slope",
    "the derivative is the limit of difference quotients",
    differentiable(F),
    _for_short_steps(le(r * a, inner(u, call(F, x + r * v) - call(F, x)))),
    le(a, inner(u, call(jacobian_of(F, 1), x) @ v)),
)
_axiom(
    "integral",
    "a function is the integral of its derivative",
    differentiable(f),
    _for_short_steps(le(c * _slope(M + r * N), a + r * b)),
    le(c * (call(f, M + N) - call(f, M)), a + b / 2),
)
_axiom(
    "subgradient",
    "a convex function has a subgradient",
    convex(f),
    le(call(f, M) + inner(some_subgradient(f, M), N - M), call(f, N)),
)
_axiom(
    "projection",
    "the obtuse angle at a projection",
    le(inner(M - project(S, M), project(S, N) - project(S, M)), 0),
)
_NEAR = prox(f, M, c)
_axiom(
    "prox",
    "a proximal step is a subgradient step",
    convex(f),
    lt(0, c),
    le(c * call(f, _NEAR) + inner(M - _NEAR, N - _NEAR), c * call(f, N)),
)


@_schema("the definition of the class", "statement")
def _definition(member: Term) -> Term:
    """`convex`, `strongly_convex`, `smooth` and `lipschitz` hold just where their definitions do."""
    require(member.op in CLASSES, "only a class of functions has a definition")
    return all_of(implies(member, unfold(member)), implies(unfold(member), member))
