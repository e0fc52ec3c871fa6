"""A claim that is written out as Python is the same claim when it is run."""

import pytest
from every_operation import EXPRESSIONS, STATEMENTS

import proofcheck as pc
from proofcheck.core.terms import subterms
from proofcheck.language.python.source import python_source

n = pc.dims("n")
f, K = pc.Function("f", n), pc.ConvexSet("K", n)
x, z = pc.Vector("x", n), pc.Sequence("z", n, n)
V = pc.Chain("V", n)
HOSTILE = pc.Scalar('lambda") or print("run')


def is_built_in(statement):
    """A paper has no operations of the user's own."""
    return not any(part.op.startswith("named") for part in subterms(statement.term))


def rerun(claim):
    scope = {}
    exec("from fractions import Fraction\nfrom proofcheck import *\n" + python_source(claim, "a.tex:3#2"), scope)
    return scope["a_tex_3_2"]


@pytest.mark.parametrize(
    "statement",
    [
        *filter(is_built_in, [*[expression == expression for expression in EXPRESSIONS], *STATEMENTS]),
        pc.convex(f) & K.contains(z[0]) & (pc.grad(f(x), x) == x),
        V[1] == pc.Chain("U", n, like=V)[1] * V.min_width,
        pc.Scalar("lambda") + pc.Scalar("x'") + pc.Scalar("sigma") + pc.Scalar("abs") + pc.Scalar("2") == abs(HOSTILE),
        pc.constant([[2]]) ** 0.5 > 1,
    ],
    ids=repr,
)
def test_the_written_claim_is_the_same(statement, capsys):
    claim = pc.Claim(statement, given=[n >= 2])
    again = rerun(claim)
    assert again.goal.statement is claim.goal.statement and again.goal.given == claim.goal.given
    assert not capsys.readouterr().out
