"""The words for functions, sets and sequences: what they build, and the mend of each slip."""

# ruff: noqa: F403, F405

import pytest

from proofcheck import *
from proofcheck.language.slips import Slip
from proofcheck.language.text.reading import read

m, n, T = dims("m n T")
f, F, pair, losses = Function("f", n), Function("F", n, out=m), Function("pair", n, m), Function("loss", n, count=T)
phi, C = Function("phi"), ConvexSet("C", n)
x, y, w, A = Vector("x", n), Vector("y", n), Vector("w", m), Matrix("A", m, n)
s, eta, t, a, run = Scalar("s"), Scalar("eta"), Index("t", 1, T), Sequence("a", T), Sequence("run", T, n)

SLIPS = {
    "eta(1 - s)": "write eta * (...)",
    "a(t)": "in square brackets",
    "f(x, y)": "takes one argument, not 2",
    "pair(x)": "takes 2 arguments, not 1",
    "f(x=x)": "without keywords",
    "pair.grad(x)": "write grad(pair(x, y), x)",
    "F.grad(x)": "write F.jacobian(x)",
    "f.prime(x)": "write f.grad(x)",
    "losses(x)": "loss[i](x)",
    "losses.grad(x)": "loss[i].grad(x)",
    "f + f": "function_of(",
    "abs(f)": "apply it",
    "grad(f, x)": "apply it",
    "Sum(a[t], t, 1, T)": 'declare t = Index("t", 1, T)',
    "Scalar('eta', positive=True)": "given=[eta > 0]",
    "Function('f', n, convex=True)": "given=[convex(f)]",
    "Sequence('a')": 'Sequence("a", T)',
    "ConvexSet('C', n, closed=True)": "always closed",
    "x / sqrt(y)": "entry by entry",
    "x * y": "hadamard(x, y)",
    "maximum(s)": "Max(x[i], i)",
    "for_all(x, y, f(x) <= f(y))": "for_all([x, y], statement)",
    "convex(f(x))": "convex(function_of(x, f(x)))",
    "convex(F)": "scalar values",
    "convex(losses)": "for_all(i, convex(loss[i]))",
    "smooth(f)": "write smooth(f, L)",
    "prox(f, x)": "write prox(h, x, eta)",
    "minimizer(f, x)": "in that order",
    "minimizer(x, f, over=x)": "over= is a set",
    "x in C": "C.contains(x)",
    "C(x)": "C.project(x)",
    "C.project()": "write C.project(x)",
    "function_of(x + y, s)": "takes a symbol first",
    "f.gradient(x)": "write f.grad(x)",
    "f.prox(x, eta)": "write prox(f, x, eta)",
    "f.conjugate(x)": "f has no .conjugate; write f(x)",
    "losses.hessian(x)": "write loss[i].hessian(x)",
    "C.proj(x)": "write C.project(x)",
    "C + C": "C is a set",
    "2 * run": "as in run[i]",
    "grad(f)(x)": "f.grad(x)",
    "Index('t', T)": "both ends",
    "Vector('x')": 'Vector("x", n)',
    "run[-1]": "the first is 0",
}


@pytest.mark.parametrize("source", SLIPS)
def test_a_slip_names_its_mend(source):
    with pytest.raises(Slip) as refusal:
        eval(source)
    assert SLIPS[source] in refusal.value.cause


def test_a_class_of_two_arguments_takes_no_name_of_the_user():
    z, other = Vector("z", n), Function("other", n, 2)
    midpoint = pair((x + z) / 2, w) <= (pair(x, w) + pair(z, w)) / 2
    assert check(midpoint, given=[convex(pair), convex(other)], engines="test", instances=2).verdict == "tested"


def test_a_wrong_call_is_placed_at_the_users_line():
    with pytest.raises(Slip) as refusal:
        smooth(f)
    assert refusal.value.file.endswith("test_function_words.py")


@pytest.mark.parametrize(
    ("short", "long"),
    [
        ("minimum(s, eta, 1)", "minimum(minimum(s, eta), 1)"),
        ("maximum([s, eta])", "maximum(s, eta)"),
        ("for_all([x, y], f(x) <= f(y))", "for_all(x, for_all(y, f(x) <= f(y)))"),
        ("for_all(t, [a[t] > 0, a[t] < 1])", "for_all(t, (a[t] > 0) & (a[t] < 1))"),
        ("C.contains(0)", "C.contains(zeros(n, 1))"),
    ],
)
def test_a_short_form_builds_the_long_one(short, long):
    assert eval(short).term is eval(long).term


@pytest.mark.parametrize(
    "statement", [f(w) <= 0, F(x) == x, smooth(f, x), C.project(w) == w, phi(A) == x, run[t + 1] == run[t + 1]]
)
def test_shapes_and_ranges_that_do_not_fit_are_malformed(statement):
    assert check(statement, engines="test", hints=False).verdict == "malformed"


def test_try_reads_a_function_and_its_gradient():
    reading = read("f(y) >= f(x) + inner(f.grad(x), y - x)", given=["convex(f)"])
    assert check(reading.claim, engines="test", instances=2).passed
