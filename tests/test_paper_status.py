"""When a link passes, fails or stays open."""

from functools import cache

import pytest
from papers import paper

from proofcheck.judge.checking import examine
from proofcheck.judge.result import Options
from proofcheck.language.latex.context.status import judge_link
from proofcheck.language.latex.context.walking import find_links
from proofcheck.language.latex.reading import document_of


@cache
def examined(claim, hints=True):
    return examine(claim, Options(hints=hints, engines=("test",), instances=6))


def outcomes(body):
    return [judge_link(link, examined) for link in find_links(document_of(paper(body))).links]


def test_a_slip_fails_with_its_mend():
    (outcome,) = outcomes(r"Expanding, \[ \|u - v\|^2 = \|u\|^2 + 2 u^\top v + \|v\|^2 . \]")
    assert outcome.status == "fail"
    assert "- 2" in outcome.mend


def test_a_missing_hypothesis_is_named_and_its_comment_settles_the_link():
    display = r"\[ u^\top M v = v^\top M u \]"
    (outcome,) = outcomes(display)
    assert (outcome.status, outcome.comment) == ("open", "given symmetric(M)")
    assert outcomes(f"% proofcheck: {outcome.comment}\n{display}")[0].status == "pass"
    assert outcomes(f"% proofcheck: strict\n{display}")[0].status == "fail"


@pytest.mark.parametrize(
    "body",
    [
        r"We find \[ M u = b \]",
        r"Let $u \in \mathbb{R}^n$ be an eigenvector of a matrix $M$. So \[ M u u^T u = u u^T M u \]",
        r"This gives \[ g(u) \le g(v) + \nabla g(u)^\top (u - v) \]",
    ],
)
def test_what_may_rest_on_more_context_is_open(body):
    assert [outcome.status for outcome in outcomes(body)] == ["open"]


def test_what_follows_from_a_slip_is_open_and_names_it():
    body = "Put $s = (a + b)^2$. Then \\[ s = a^2 - 2ab + b^2 \\]\nand so \\[ s + 2ab = a^2 + b^2 . \\]"
    slip, consequence = outcomes(body)
    assert (slip.status, consequence.status) == ("fail", "open")
    assert "the link of line 3" in consequence.reason


def test_a_theorem_does_not_excuse_a_line_of_its_own_proof():
    line = r"\[ (a - b)^2 = a^2 + 2ab + b^2 \]"
    body = rf"\begin{{lemma}} {line} \end{{lemma}} \begin{{proof}} We have {line} \end{{proof}}"
    assert [outcome.status for outcome in outcomes(body)] == ["fail", "fail"]


def test_a_side_that_the_chain_holds_without_is_wrong_even_with_no_mend():
    first, second = outcomes(r"\[ (a + b)^3 = a^3 + a b^4 + 7 a^2 b^2 + b^5 = (b + a)^3 \]")
    assert first.status == "fail"
    assert not first.mend
    assert second.status == "open"
