"""A derivative under a quantifier of a hypothesis makes its function differentiable, and no other function."""

import json
from dataclasses import replace
from pathlib import Path

import pytest

from proofcheck import Claim, Function, Index, Scalar, Vector, dims, for_all, implies, norm
from proofcheck.certificates.reading import verify_file
from proofcheck.core.certificates import decode, replay
from proofcheck.core.elaboration import formula_of
from proofcheck.core.kernel.formulas import conjuncts
from proofcheck.core.terms import Rejected

STORED = Path(__file__).parent / "stored" / "certificate-with-fewer-side-conditions.json"
n, T = dims("n T")
f, h, ell = Function("f", n), Function("h", n), Function("ell", n, count=T)
x, y, G, k = Vector("x", n), Vector("y", n), Scalar("G"), Index("k", 1, T)


def bounded(function):
    return for_all(y, norm(function.grad(y)) <= G)


def added_by(hypothesis):
    goal = Claim(f(x) <= h(x), given=[hypothesis]).goal
    more, fewer = (set(conjuncts(formula_of(goal, with_derivatives=each).args[0])) for each in (True, False))
    return list(more - fewer)


def test_only_the_function_under_the_derivative_becomes_differentiable():
    (added,) = added_by(for_all(y, norm(f.grad(y)) <= h(y)))
    assert added.op == "differentiable" and added.args[0].data == "f"


def test_each_member_of_a_family_does():
    (added,) = added_by(for_all(k, bounded(ell[k])))
    assert added.op == "for_all" and added.args[0].args[1].op == "differentiable"


def test_no_member_does_if_a_condition_may_leave_it_out():
    assert added_by(for_all(k, implies(k >= 2, bounded(ell[k])))) == []


def test_a_stored_proof_that_does_not_assume_it_verifies():
    certificate = decode(json.loads(STORED.read_bytes()))
    assert formula_of(certificate.goal) is not formula_of(certificate.goal, with_derivatives=False)
    assert verify_file(STORED).splitlines()[0] == "f(x) <= G + 1"


def test_that_proof_shows_no_other_claim():
    certificate = decode(json.loads(STORED.read_bytes()))
    with pytest.raises(Rejected):
        replay(certificate._replace(goal=replace(certificate.goal, given=certificate.goal.given[:1])))
