"""When a link passes, fails or stays open."""

from dataclasses import replace

import pytest
from papers import paper

from proofcheck.budgets.links import Links
from proofcheck.judge.links import LinkChecker
from proofcheck.judge.result import Options
from proofcheck.language.latex.context import walking
from proofcheck.language.latex.links import find_links
from proofcheck.language.latex.reading import document_of

QUICK = Options(engines=("test",), instances=6)
CHECKER = LinkChecker(QUICK)
SQUARE = r"Expanding, \[ \|u - v\|^2 = \|u\|^2 - 2 u^\top v + \|v\|^2 . \]"


def links(body):
    return find_links(document_of(paper(body))).links


def outcomes(body):
    return [CHECKER.outcome(link) for link in links(body)]


def test_a_slip_fails_with_its_mend():
    (outcome,) = outcomes(r"Expanding, \[ \|u - v\|^2 = \|u\|^2 + 2 u^\top v + \|v\|^2 . \]")
    assert outcome.status == "fail"
    assert "- 2" in outcome.mend
    assert outcome.reason == r'it holds with "- 2 u^\top" in place of "+ 2 u^\top"'


def test_a_slip_in_a_matrix_of_numbers_is_mended():
    square = r"\begin{pmatrix} 1 & CORNER \\ 0 & 1 \end{pmatrix}"
    (outcome,) = outcomes(rf"We have \[ {square.replace('CORNER', '3')}^{{-1}} = {square.replace('CORNER', '3')} \]")
    assert outcome.status == "fail" and "-3" in outcome.mend


@pytest.mark.parametrize(
    ("words", "display", "status"),
    [
        ("Let $z = F u$.", r"z z^\top + F F^\top = F (u u^\top + I) F", "fail"),
        ("The covariance is $F$. Let $z = F u$.", r"z z^\top + F F^\top = F (u u^\top + I) F", "open"),
        ("The matrices $A$ and $B$ come from the model.", "(A B)^{-1} = A^{-1} B^{-1}", "fail"),
        ("The model gives $A$ and $B$.", "(A B)^{-1} = A^{-1} B^{-1}", "open"),
    ],
)
def test_only_a_general_matrix_is_not_taken_to_be_symmetric_or_to_commute(words, display, status):
    assert [outcome.status for outcome in outcomes(rf"{words} Then \[ {display} \]")] == [status]


def test_a_bound_that_holds_for_positive_constants_is_open_and_names_those_that_it_needs():
    (outcome,) = outcomes(r"Let $a \le b$. Then \[ \alpha \beta a \le \alpha \beta b \]")
    assert (outcome.status, outcome.comment) == ("open", "given alpha > 0, beta > 0")


@pytest.mark.parametrize(
    ("words", "display", "mend"),
    [
        (r"Let $\ell > 0$ and $s \in (0, 1/\ell]$.", r"\ell s^2 \le \frac{s}{2}", r"\ell s^2 \le s"),
        (
            r"Let $U \in \mathbb{R}^{p \times q}$ and $V \in \mathbb{R}^{q \times r}$, and assume $U \approx V$.",
            r"\|U V\|_F^2 = \operatorname{tr}(U V V U^\top)",
            r"V V^\top U^\top",
        ),
    ],
)
def test_neither_a_tighter_step_size_nor_a_doubt_excuses_what_an_edit_mends(words, display, mend):
    (outcome,) = outcomes(rf"{words} Then \[ {display} \]")
    assert outcome.status == "fail" and mend in outcome.mend


def test_no_link_passes_because_its_hypotheses_make_a_differential_zero():
    (outcome,) = outcomes(
        r"Let $x > 0$, and assume $\delta(x^2) = -\delta(x^3)$. Then \[ \delta(x^3) = 5 \delta(x^2) \]"
    )
    assert outcome.status == "open"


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
        r"Let $c > 0$ and $t > 0$. Then \[ 2 c t \le c t \]",
        r"Let $t > 0$. For $t$ large enough, we have \[ 2 t \le t^2 \]",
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


def test_a_letter_in_the_wrong_font_is_found_in_an_equation_that_restates_another():
    body = r"""We find \[ x^2 + 2bx + \mathbf{c} = 0 \] or alternatively \[ (x + b)^2 + FONT{c} = 0 \]
    with \[ \mathcal{c} = \mathbf{c} - b^2 . \]"""
    first, second = outcomes(r"Let $x, b, \mathbf{c} \in \mathbb{R}$. " + body.replace("FONT", r"\mathbf"))
    assert (first.status, second.status) == ("open", "fail")
    assert r"\mathcal{c}" in second.mend and "restates line 3" in second.reason


def test_a_sign_under_a_norm_fails_a_bound_though_something_is_unresolved():
    words = r"Let $u, v \in \mathbb{R}^n$, and assume $u \approx v$. Then"
    wrong = r"\[ \|u - v\|^2 \le \|u + v\|^2 + \|u\|^2 \]"
    assert [outcome.status for outcome in outcomes(words + wrong)] == ["fail"]
    assert [outcome.status for outcome in outcomes(words + r"\[ \|u - v\|^2 \le \|u\|^2 + \|v\|^2 \]")] == ["open"]


def test_an_equation_of_the_text_is_written_in_but_never_checks_itself():
    words = r"Let $M, P \in \mathbb{R}^{n \times n}$. Hence $M = P P^\top$, and so"
    (outcome,) = outcomes(words + r"\[ \operatorname{tr}(M) = \|P\|_F^2 \]")
    assert outcome.status == "pass" and r"M = P P^\top" in [origin.text for origin in outcome.used]
    assert "pass" not in [x.status for x in outcomes(words + r"\[ (P P^\top)^\top = M \]")]


def test_hypotheses_about_other_letters_do_not_keep_a_link_from_passing():
    (outcome,) = outcomes(r"Assume $a > 1$, $a < b$ and $b < 0$. Then \[ a \le a^2 \]")
    assert outcome.status == "pass"
    assert [origin.text for origin in outcome.used] == ["a > 1"]


def test_a_reading_with_an_idle_mark_does_not_pass():
    (link,) = links(SQUARE)
    link.plain = link.trials = [x._replace(reading=replace(x.reading, idle="a mark is idle")) for x in link.plain]
    outcome = CHECKER.outcome(link)
    assert (outcome.status, outcome.reason) == ("open", "a mark is idle")


def test_a_link_that_takes_too_much_work_is_open(monkeypatch):
    assert outcomes(SQUARE)[0].status == "pass"
    monkeypatch.setattr(Links, "WORK", 10)
    outcome = LinkChecker(QUICK).outcome(links(SQUARE)[0])
    assert outcome.status == "open" and "--effort" in outcome.result.reason


def test_a_fault_of_the_reader_costs_one_display(monkeypatch):
    def notes(chains):
        return 1 / 0 if chains[0].signs[0].token.line == 3 else working(chains)

    working = walking._notes
    monkeypatch.setattr(walking, "_notes", notes)
    found = find_links(document_of(paper(f"{SQUARE}\n{SQUARE}")))
    assert [link.sign.line for link in found.links] == [4]
    assert "ZeroDivisionError" in found.unread[0].reason


@pytest.mark.parametrize(
    ("before", "display"),
    [
        (r"\begin{lemma} Let $2a > b$. \end{lemma}", r"|2a - b| = 2a - b"),
        (r"\begin{lemma} Let $\mathbf{M}^*$ be symmetric. \end{lemma}", r"(\mathbf{M}^*)^\top u = \mathbf{M}^* u"),
        (r"\begin{example} Let $c = ab$. \end{example}", r"c + 1 = ba + 1"),
        ("", r"\sqrt{\lambda^2} = \lambda"),
    ],
)
def test_the_comment_that_is_offered_settles_its_link(before, display):
    (outcome,) = outcomes(f"{before} So \\[ {display} \\]")
    assert outcome.status == "open"
    assert outcomes(f"{before}\n% proofcheck: {outcome.comment}\nSo \\[ {display} \\]")[0].status == "pass"
