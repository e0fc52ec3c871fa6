"""A lemma about an unknown function serves other functions, other points and each step of a method."""

import pytest

from proofcheck import (
    Claim,
    Function,
    Index,
    Scalar,
    Sequence,
    Slip,
    Sum,
    Vector,
    convex,
    dims,
    for_all,
    lemma,
    norm,
    strongly_convex,
)
from proofcheck.certificates.acceptance import accept
from proofcheck.prove.entry import prove

m, n, T = dims("m n T")
f, h, losses = Function("f", n), Function("h", m), Function("losses", n, count=T)
u, w, z, p, q, r = (*[Vector(name, n) for name in "uwz"], *[Vector(name, m) for name in "pqr"])
x, t, k, b, mu = Sequence("x", T, n), Index("t", 0, T - 1), Index("k", 1, T), Scalar("b"), Scalar("mu")


def subadditive(function, first=u, second=w):
    return for_all([first, second], function(first + second) <= function(first) + function(second))


def certificate(statement, given, lemmas=(), cited=()):
    claim = Claim(statement, given=given, uses=list(cited))
    found = prove(claim.goal, lemmas, claim.citations).certificate
    if found:
        accept(found, claim.goal)
    return found


@pytest.fixture(scope="module")
def doubling():
    return certificate(f(2 * z) <= 2 * f(z), [subadditive(f)])


USES = {
    "another function and size": (h(8 * r) <= 2 * h(4 * r), [subadditive(h, p, q)]),
    "each step": (Sum(f(2 * x[t]), t) <= 2 * Sum(f(x[t]), t), [subadditive(f)]),
    "each member": (Sum(losses[k](2 * z), k) <= 2 * Sum(losses[k](z), k), [for_all(k, subadditive(losses[k]))]),
}


@pytest.mark.parametrize("name", USES)
def test_a_lemma_about_a_function_is_taken_where_the_claim_needs_it(name, doubling):
    assert certificate(*USES[name], [doubling])


def test_its_hypotheses_must_hold_of_the_other_function(doubling):
    assert not certificate(h(2 * r) <= 2 * h(r), [subadditive(f), convex(h)], [doubling])


def test_a_shipped_lemma_about_functions_can_be_named():
    statement = h(p) - h(q) >= mu / 4 * norm(p - q) ** 2 + 2 * b
    given = [strongly_convex(h, mu), h((p + q) / 2) >= h(q) + b]
    assert certificate(statement, given, cited=[lemma("chord", f=h, M=p, N=q, t=1 / 2)])


def test_a_letter_for_a_function_takes_nothing_else():
    with pytest.raises(Slip, match="f in chord is a function, and p is none"):
        lemma("chord", f=p)
