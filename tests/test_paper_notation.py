"""Notation that the language has no word for, or that only the whole paper settles. Each true line has a false twin."""

import pytest
from papers import paper

from proofcheck.judge.links import LinkChecker
from proofcheck.judge.result import Options
from proofcheck.language.latex.links import find_links
from proofcheck.language.latex.reading import document_of

CHECKER = LinkChecker(Options(instances=6))
STEP = r"We run \[ x^{k+1} = x^k - \eta g^k \]"


def last_status(display, before=""):
    links = find_links(document_of(paper(rf"{before} Then \[ {display} \]"))).links
    return CHECKER.outcome(links[-1]).status


@pytest.mark.parametrize(
    ("true", "false"),
    [
        (r"\sum_{i=1}^n a_i = \sum_{i \in S} a_i + \sum_{i \notin S} a_i", r"\sum_{i=1}^n a_i = \sum_{i \in S} a_i"),
        (
            r"\sum_{i \in S \cup T} a_i + \sum_{i \in S \cap T} a_i = \sum_{i \in S} a_i + \sum_{i \in T} a_i",
            r"\sum_{i \in S \cup T} a_i = \sum_{i \in S} a_i + \sum_{i \in T} a_i",
        ),
        (r"\sum_{i : y_i > 0} y_i \ge \sum_{i} y_i", r"\sum_{i : y_i > 0} y_i \le \sum_{i} y_i"),
        (r"\Pr(A \cup B) \le \Pr(A) + \Pr(B)", r"\Pr(A \cup B) = \Pr(A) + \Pr(B)"),
        (r"\Pr(A^c) = 1 - \Pr(A)", r"\Pr(A \cap B) = \Pr(A) \Pr(B)"),
        (r"\lfloor x \rfloor + 1 > x", r"\lfloor x \rfloor = x"),
        (r"\lceil x \rceil \le x + 1", r"\lceil x \rceil \le x + 1 / 2"),
    ],
)
def test_what_needs_more_than_is_known_of_a_set_or_a_rounding_stays_open(true, false):
    assert (last_status(true), last_status(false)) == ("pass", "open")


@pytest.mark.parametrize(
    ("before", "display"),
    [
        ("", r"\sum_{i \in S} (a_i - b_i) = \sum_{i \in S} a_i SIGN \sum_{i \in S} b_i"),
        (STEP, r"\|x^{k+1}\|^2 = \|x^k\|^2 SIGN 2 \eta \langle x^k, g^k \rangle + \eta^2 \|g^k\|^2"),
        ("", r"(y - X b)'(y - X b) = y'y SIGN 2 b'X'y + b'X'X b"),
        ("", r"\langle f - g, f \rangle_{\mathcal{H}} = \|f\|_{\mathcal{H}}^2 SIGN \langle g, f \rangle_{\mathcal{H}}"),
    ],
)
def test_a_wrong_sign_is_found(before, display):
    assert [last_status(display.replace("SIGN", sign), before) for sign in "-+"] == ["pass", "fail"]


def test_a_set_is_counted_by_bars():
    assert last_status(r"\sum_{i \in S} 1 = |S|") == "pass"
    assert last_status(r"\sum_{i \in S} 2 = |S|") != "pass"


def test_a_plain_e_is_an_expectation_beside_a_variance():
    assert last_status(r"\operatorname{Var}(X) = E(X^2) - E(X)^2") == "pass"
    assert last_status(r"\operatorname{Var}(X) = E(X^2) + E(X)^2") != "pass"


@pytest.mark.parametrize(
    ("before", "display"),
    [
        (r"We run \[ y_{t+1} \leftarrow x_t - \eta g_t \]", r"y_{t+1} - u = x_t - u SIGN \eta g_t"),
        (r"Define $q = 2 r$ and $v^\pi = (I - P)^{-1} r$.", r"r = v^\pi SIGN P v^\pi"),
        (r"Let $V \succ 0$ and $c \in \mathbb{R}$.", r"\det V - c \det V = \det V \, (1 SIGN c)"),
        (
            r"Let $f$ be $\mu$-strongly convex. \section{Next}",
            r"\|\mu - x\|^2 = \mu^\top \mu SIGN 2 \mu^\top x + x^\top x",
        ),
    ],
)
def test_the_text_before_is_understood(before, display):
    assert [last_status(display.replace("SIGN", sign), before) for sign in "-+"] == ["pass", "fail"]


def test_an_assignment_that_overwrites_its_letter_defines_nothing():
    assert last_status(r"2 g_t + x_t = x_t", r"We run \[ x_t \gets x_t - g_t \]") != "pass"


@pytest.mark.parametrize(("box", "passes"), [("[0, 1]", True), ("(0, 1]", True), ("[-1, 1]", False), ("[0, 2]", False)])
def test_a_box_bounds_each_entry(box, passes):
    assert (last_status(r"\|x\|^2 \le \sum_{i=1}^n x_i", rf"Let $x \in {box}^n$.") == "pass") == passes


def test_what_a_known_thing_satisfies_is_a_claim():
    body = r"Let $q(x) = \|x\|^2$. It satisfies \[ q(x + y) + q(x - y) = 2 q(x) - 2 q(y) \]"
    (link,) = find_links(document_of(paper(body))).links
    assert CHECKER.outcome(link).status == "fail"


def test_a_plain_beta_beside_noise_is_fixed():
    before = r"Let $y = X \beta + \xi$ with a deterministic matrix $X$ and $\mathbb{E} \xi = 0$."
    variance = r"\mathbb{E} \|y - \mathbb{E} y\|^2 = FACTOR \mathbb{E} \|\xi\|^2"
    assert [last_status(variance.replace("FACTOR", x), before) == "pass" for x in ("", "2")] == [True, False]


@pytest.mark.parametrize(
    ("before", "true", "false"),
    [
        (r"Let $A$ be a symmetric matrix, $B = A C$ and $D = C A$.", r"B^\top = C^\top A", r"B^\top + D = B + D"),
        (
            r"Let $f$ be $L$-smooth. \section{Graphs} Let $A$ be a matrix and $L = I - A$.",
            r"L_{12}^2 \ge 0",
            r"L_{12} + 1 \ge 0",
        ),
        (
            r"Let $X \in \mathbb{R}^{n \times d}$ be a matrix with rows $x_i^\top$. Assume that $\|x_i\| \le 1$.",
            r"\operatorname{tr}(X^\top X) \le n",
            r"\operatorname{tr}(X^\top X) \le n / 2",
        ),
        (r"We denote by $A$ the data, and by $y \in \{\pm 1\}^n$ the labels.", r"\|y\|^2 = n", r"\|y\|^2 = 2 n"),
        (
            r"Let $a_i, b \in \mathbb{R}^d$. Set $v = a_i - b$.",
            r"\mathbb{E}_i[v] + b = \mathbb{E}_i[a_i]",
            r"\mathbb{E}_i[v] - b = \mathbb{E}_i[a_i]",
        ),
        (r"For distributions $p, q$ on $[K]$:", r"\sum_{k=1}^K (p_k + q_k) = 2", r"\sum_{k=1}^K p_k q_k = 1"),
        (
            r"Let $x \in (0, 1)$. \section{Next} Let $A$ be a matrix.",
            r"x^\top A x = \operatorname{tr}(A x x^\top)",
            r"x^\top x \, x x^\top = x x^\top x x^\top x x^\top / (2 x^\top x)",
        ),
        ("", r"\|v\|_1 = \|v_S\|_1 + \|v_{S^c}\|_1", r"\|v\|_2 = \|v_S\|_2 + \|v_{S^c}\|_2"),
        ("", r"\|v_S\|_1 \le \sqrt{|S|} \|v\|_2", r"\|v_S\|_1 \le \sqrt{|S|} \|v\|_\infty"),
    ],
)
def test_the_context_is_neither_less_nor_more_than_is_said(before, true, false):
    assert last_status(true, before) == "pass" != last_status(false, before)


def test_a_mean_of_functions_may_have_their_letter():
    before = r"Let $f = \frac{1}{M} \sum_{i=1}^M f_i$, where each $f_i$ is $L$-smooth."
    bound = r"f(y) \le f(x) + \langle \nabla f(x), y - x \rangle + \frac{L}{NUMBER} \|y - x\|^2"
    assert [last_status(bound.replace("NUMBER", x), before) == "pass" for x in "24"] == [True, False]


@pytest.mark.parametrize(
    ("before", "true", "false"),
    [
        ("Let $a, b > 0$.", r"\log a / b = \log a - \log b", r"\log a / b = \log a + \log b"),
        ("", "1 / 3 = 0.333", "1 / 3 = 0.335"),
        ("", r"\log 2 - 1 = -0.307", r"\log 2 - 1 = 0.307"),
        ("All logarithms are to base $2$.", r"\log 4 + \ln e = 3", r"\log 4 + \ln e = 4"),
        ("All logarithms are to base $2$.", r"\log_4 16 + \log 1 = 2", r"\log_4 16 + \log 1 = 4"),
        (
            "Let $u$ and $w$ be vectors.",
            r"\operatorname{tr}(u \otimes w) = u^\top w",
            r"\operatorname{tr}(u \otimes w) = 2 u^\top w",
        ),
    ],
)
def test_a_common_convention_is_no_slip(before, true, false):
    assert last_status(true, before) == "pass" != last_status(false, before)


@pytest.mark.parametrize(
    ("words", "display"),
    [
        ("Up to an additive constant,", r"\log(3 e^{-t^2}) = -t^2"),
        (r"Absorbing constants into $\eta$,", r"s - 2 \eta (s - r) = s - \eta (s - r)"),
        ("We get the contradiction", r"1 < \frac{1}{2}"),
        (r"For $x, y \in \mathbb{R}^d$ and element-wise products, we get", r"\|x y\|_1 \le \|x\| \|y\|"),
    ],
)
def test_words_may_say_that_a_step_is_not_meant_as_it_stands(words, display):
    def status(before):
        (link,) = find_links(document_of(paper(rf"{before} \[ {display} \]"))).links
        return CHECKER.outcome(link).status

    assert (status(words), status(r"For $x, y \in \mathbb{R}^d$, we get")) == ("open", "fail")


@pytest.mark.parametrize(
    ("before", "is_assumed"),
    [
        (r"We assume $c \ge 1$.", True),
        (r"We do not assume $c \ge 1$.", False),
        (r"We do not assume $c \ge 2$, but only $c \ge 1$.", True),
        (r"Our proof works without requiring that \[ c \ge 1 . \]", False),
        (r"Prior work assumes that $c \ge 1$.", False),
        (r"As in prior work, we assume that $c \ge 1$.", True),
        (r"If $c \ge 1$, all is easy.", True),
        (r"If $c \ge 1$, all is easy. Otherwise we need more.", False),
        (r"Case 1: $c \ge 1$. That is easy. Case 2: $c < 1$.", False),
        (r"For $c \ge 1$ there are two cases. Case 1: $b > 0$. That is easy. Case 2: $b \le 0$.", True),
    ],
)
def test_what_is_disowned_or_left_behind_is_not_assumed(before, is_assumed):
    assert (last_status(r"2 c + 3 \ge c + 4", before) == "pass") == is_assumed


def test_a_property_that_is_disowned_is_not_assumed():
    words = "We {} assume that $B$ is orthogonal."
    assert [last_status(r"B^\top B = B B^\top", words.format(x)) == "pass" for x in ("do", "do not")] == [True, False]


def test_a_subsection_may_replace_the_definition_that_its_section_began_with():
    before = r"""\section{A} Let \[ h(x) = x + 1 \]
    \subsection{B} Define \[ h(x) = x^2 \] \subsection{C}"""
    assert last_status("h(3) + 1 = 10", before) == "pass" != last_status("h(3) + 1 = 5", before)
