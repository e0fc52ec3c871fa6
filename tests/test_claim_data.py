"""A claim is data with a span, which any front end can make."""

import pytest

import proofcheck as pc
from proofcheck.language.claims import Claim
from proofcheck.language.spans import Span
from proofcheck.semantics.goal import Goal

n = pc.dims("n")
A, B = pc.Matrix("A", n, n), pc.Matrix("B", n, n)
IN_A_PAPER = Span("paper.tex", 12, 14)


def run(source):
    variables = {"A": A, "B": B, "Claim": pc.Claim, "trace": pc.trace}
    exec(compile(source, "file.py", "exec"), variables)
    return variables


def test_a_python_claim_spans_its_call():
    claim = run("\nclaim = Claim(\n    A == A,\n    title='Lemma',\n)\n")["claim"]
    assert (claim.span, claim.file, claim.line) == (Span("file.py", 2, 5), "file.py", 2)


def test_a_slip_spans_its_operation():
    with pytest.raises(pc.Slip) as slip:
        run("claim = Claim(\n    A\n    * B == A\n)")
    assert slip.value.span == Span("file.py", 2, 3)
    assert str(slip.value).startswith("file.py:2: * multiplies")


def test_a_part_keeps_the_name_that_it_had_where_the_claim_was_made():
    made = run("M = A @ B\nfirst = Claim(trace(M) >= 0)\nM = B @ A\nsecond = Claim(trace(M) >= 0)\nN = A @ B")
    assert made["first"].parts == {"A": A.term, "B": B.term, "M": (A @ B).term}
    assert made["second"].parts["M"] is (B @ A).term


def test_another_front_end_gives_its_own_span_and_names():
    goal = Goal(((A @ B).T == B @ A).term, ())
    claim = Claim(goal, IN_A_PAPER, parts={"P": (A @ B).term})
    assert (claim.file, claim.line) == ("paper.tex", 12)
    assert "with $P = A B$" in claim._repr_markdown_()
    result = pc.check(claim, engines="test")
    assert result.verdict == "refuted" and any("P.T" in hint or "symmetric" in hint for hint in result.hints)


def test_a_slip_of_another_front_end_is_at_its_span():
    with pytest.raises(pc.Slip, match="^paper.tex:12: two different symbols are named A") as slip:
        Claim(Goal((pc.trace(A) == pc.Scalar("A")).term, ()), IN_A_PAPER)
    assert slip.value.span == IN_A_PAPER
