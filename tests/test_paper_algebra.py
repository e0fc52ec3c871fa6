"""Steps that hold, or fail, by their algebra alone, among context that is of no use to them."""

import pytest
from papers import paper

from proofcheck.core.printing import text
from proofcheck.judge.links import LinkChecker
from proofcheck.judge.result import Options
from proofcheck.language.latex.links import find_links
from proofcheck.language.latex.reading import document_of

CHECKER = LinkChecker(Options(instances=6))
LONG = " + ".join(rf"{k} (X^\top X)^{{{k}}}" for k in range(2, 14))
MURKY = r"Let $b = \min_{i \in S \cup T} \int_0^1 h_i(u) \, du$ and $c = \inf \{ a, \hat a \} / b$."


def outcomes(body):
    return [CHECKER.outcome(link) for link in find_links(document_of(paper(body))).links]


def statuses(body):
    return [outcome.status for outcome in outcomes(body)]


def test_a_shared_part_of_a_random_step_becomes_a_random_letter():
    display = (
        r"\mathbb{E} \|e_i + g_i\|^2 = \mathbb{E} \|e_i\|^2 SIGN 2 \mathbb{E}[e_i^\top g_i] + \mathbb{E} \|g_i\|^2"
    )
    words = rf"The vectors $z_i$ and $g_i$ are random. Let $e_i = ({LONG}) z_i$. Then"
    (outcome,) = outcomes(rf"{words} \[ {display.replace('SIGN', '+')} \]")
    assert outcome.status == "pass" and "X" not in text(outcome.claim.goal.statement)
    assert statuses(rf"{words} \[ \mathbb{{E}} \|e_i\|^2 = \|\mathbb{{E}} e_i\|^2 \]") != ["pass"]


def test_a_shared_part_that_a_sum_runs_through_becomes_a_family():
    words = rf"Let $v_i = ({LONG}) z_i$ for vectors $z_i$. Then"
    (outcome,) = outcomes(rf"{words} \[ \|\sum_{{i=1}}^n v_i\|^2 \le n \sum_{{i=1}}^n \|v_i\|^2 \]")
    assert outcome.status == "pass" and "X" not in text(outcome.claim.goal.statement)
    assert statuses(rf"{words} \[ \|\sum_{{i=1}}^n v_i\|^2 = n \sum_{{i=1}}^n \|v_i\|^2 \]") != ["pass"]


def test_a_part_without_a_name_is_spelled_out_in_the_reason():
    (outcome,) = outcomes(rf"Then \[ \|({LONG}) x + y\| \le \|({LONG}) x\| + \|y\| \]")
    assert outcome.status == "pass" and "whatever the value of part1 = " in outcome.reason


@pytest.mark.parametrize(("factor", "status"), [("2", "pass"), ("4", "fail")])
def test_a_slip_in_the_algebra_fails_though_its_letters_have_definitions_that_are_not_read(factor, status):
    assert statuses(rf"{MURKY} Then \[ \frac{{{factor} c}}{{m}} \cdot \frac{{b}}{{2}} = \frac{{b c}}{{m}} \]") == [
        status
    ]


def test_a_strict_bound_that_can_be_a_tie_is_open():
    (outcome,) = outcomes(r"Let $x \in \mathbb{R}^n$. Then \[ 2 \|x\|^2 > \|x\|^2 \]")
    assert outcome.status == "open"


def test_a_matrix_that_both_sides_transpose_is_not_taken_to_be_symmetric():
    words = r"Let $P$ and $Q$ be matrices. Then"
    assert statuses(rf"{words} \[ (Q^\top Q + P)^\top Q^\top = Q Q^\top Q^\top + P^\top Q^\top \]") == ["fail"]


def test_a_question_is_no_context():
    words = r"Let $x_i$ be vectors. There are two cases, depending on whether $i = j$. We get"
    assert statuses(rf"{words} \[ \langle x_i, x_j \rangle = \|x_j\|^2 \]") != ["pass"]


def test_a_count_is_not_one_of_the_things_that_it_counts():
    words = r"We draw $n_1$ independent Gaussian vectors. Then"
    assert statuses(rf"{words} \[ \frac{{2}}{{n_1}} - \frac{{1}}{{n_1}} = \frac{{1}}{{n_1}} \]") == ["pass"]


def test_a_recurrence_may_count_with_r():
    words = r"Let $w^r$ and $d^r$ be vectors, and update $w^{r+1} = w^r + t d^r$. Then"
    assert statuses(rf"{words} \[ \|w^{{r+1}} - w^r\|^2 = t^2 \|d^r\|^2 \]") == ["pass"]


@pytest.mark.parametrize(("factor", "status"), [("2", "pass"), ("3", "fail")])
def test_the_parameters_after_a_semicolon_may_be_left_out(factor, status):
    words = r"The loss is \[ g(w; u') = (w^\top u')^2 . \] Then"
    assert statuses(rf"{words} \[ \nabla g(w) = {factor} (w^\top u') u' \]") == [status]


@pytest.mark.parametrize(
    ("display", "passes"),
    [
        (r"\frac{d}{dt} \operatorname{tr}(A^\top A) = 2 \operatorname{tr}(A^\top \dot A)", True),
        (r"\frac{d}{dt} \operatorname{tr}(A^\top A) = \operatorname{tr}(A^\top \dot A)", False),
        (r"\frac{d}{dt} \operatorname{tr}(A B) = \operatorname{tr}\left(\frac{d}{dt} (A B)\right)", True),
        (r"\frac{d}{dt} (\|A\|_F^2 - \|B\|_F^2) = 0", False),
    ],
)
def test_a_derivative_in_time_moves_the_letters_that_have_a_dot(display, passes):
    (status,) = statuses(rf"Along the flow, we get \[ {display} \]")
    assert (status == "pass") == passes


def test_a_step_is_read_without_a_definition_whose_shapes_do_not_fit():
    words = (
        r"Let $x \in \mathbb{R}^n$, $c \in \mathbb{R}$ and $A \in \mathbb{R}^{m \times n}$. Let $u = x A x + c$. Then"
    )
    assert statuses(rf"{words} \[ (u + 1)^2 = u^2 + 2 u + 1 \]") == ["pass"]


def test_the_constant_of_a_class_is_a_real_number():
    words = r"Suppose that $f$ is $m$-strongly convex with $m > 0$. Then"
    (outcome,) = outcomes(rf"{words} \[ (m - 1)^2 + 1 / m \le m^2 - m + 1 \]")
    assert outcome.status != "pass"


@pytest.mark.parametrize(
    "body",
    [
        r"\begin{align*} P: \text{a map on } \Omega, P(A) = \text{ the chance of the event } A \end{align*}",
        r"Let $w \in \mathbb{R}^n$ and $c > 0$. Then \[ 4 \sum_{i=1}^n (w_i - w'_i) \le c \]",
        r"Then \[ r = r(s) \]",
    ],
)
def test_a_reading_that_claims_nothing_is_no_pass(body):
    assert "pass" not in statuses(body)


def test_a_name_with_its_dependence_is_defined():
    assert statuses(r"Let \[ r = r(s) = 1 + s^2 . \] Then \[ r(s) - 1 = s^2 \]") == ["pass"]


@pytest.mark.parametrize(("value", "status"), [("6", "pass"), ("10", "pass"), ("7", "fail")])
def test_the_one_norm_of_a_matrix_may_be_that_of_all_its_entries(value, status):
    words = r"Let $A = \begin{pmatrix} 1 & 2 \\ 3 & -4 \end{pmatrix}$. Then"
    assert statuses(rf"{words} \[ \|A\|_1 = {value} \]") == [status]


def test_a_limit_without_its_arrow_is_not_read():
    assert statuses(r"Then \[ e^{-n} e^{-n} = e^{-2 n} \underset{n \to \infty}{0} \]") == []


def test_the_numbers_of_an_example_end_where_a_lemma_brings_the_letter_in_anew():
    example = r"We take $A = \operatorname{Diag}(1, 1)$."
    lemma = r"\begin{lemma} Let $A$ be a positive definite matrix. Then $\det A > 0$. \end{lemma}"
    assert statuses(f"{example} Then \\[ A A = A \\]") == ["pass"]
    assert statuses(f"{example}\n\n{lemma}\n\nThen \\[ A A = A \\]")[-1] != "pass"
