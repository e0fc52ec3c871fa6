"""How long what a paper says holds, and which part of it a link gets."""

import pytest
from test_paper_context import OF_A_FUNCTION, OF_A_MATRIX, found, hypotheses, statements

INTRODUCED = r"\section{Start} Let $M$ be a square matrix. "


@pytest.mark.parametrize(
    ("first", "lasts"),
    [
        (r"\section{A special case} Assume that $M$ is symmetric.", False),
        (r"\section{A special case} Assume from now on that $M$ is symmetric.", True),
        (r"\section{Assumptions} We take it that $M$ is symmetric.", True),
        (r"\section{Assumptions} In this section $M$ is symmetric.", False),
        (r"\section{Experiments} We draw a symmetric matrix $M$.", False),
        (r"Assume now that $M$ is symmetric.", False),
    ],
)
def test_what_is_assumed_of_a_known_letter_ends_with_its_section(first, lasts):
    assert hypotheses(INTRODUCED + first + OF_A_MATRIX) == {"symmetric(M)"}
    assert hypotheses(INTRODUCED + first + r"\section{Next}" + OF_A_MATRIX) == ({"symmetric(M)"} if lasts else set())


@pytest.mark.parametrize(
    "words", ["Now $M$ is no longer symmetric.", "Take a general matrix $M$.", "Here $M$ is not necessarily symmetric."]
)
def test_a_hypothesis_can_be_taken_back(words):
    assert hypotheses(f"Assume throughout that $M$ is symmetric.\n\n{words}{OF_A_MATRIX}") == set()


@pytest.mark.parametrize(
    "words",
    [r"How do we know that $M \succ 0$?", r"For instance, a definite $M \succ 0$ will do.", r"Since $M \succ 0$."],
)
def test_what_is_only_mentioned_ends_with_its_paragraph(words):
    assert hypotheses(f"{INTRODUCED} \\section{{Two}} {words}\n\n{OF_A_MATRIX}") == set()


@pytest.mark.parametrize(
    "before",
    [
        r"\section{Runs} We train with $c = 0.01$. \section{Proofs}",
        r"\begin{theorem} Run it with step size $c = 1/q$. \end{theorem}",
        r"\begin{example} Let $c = q^2$. \end{example}",
        r"Let $c = q^2$. \begin{lemma} For all $c$, \end{lemma} \begin{proof}",
    ],
)
def test_a_value_that_was_chosen_does_not_travel(before):
    assert statements(before + r" Then \[ (c + 1)^2 \ge 2 c . \]") == ["(c + 1) ** 2 >= 2 * c"]


def test_a_hypothesis_that_restricts_nothing_in_the_link_is_left_out():
    words = r"Suppose that $\|u\| \le r$ and $v \in C$."
    assert hypotheses(words + OF_A_FUNCTION) == set()
    assert hypotheses(words + r" Then \[ u^\top u \le r^2 \]") == {"norm(u) <= r"}
    assert len(hypotheses(r"Suppose that $a^2 \le r$ and $r \le b^2$. Then \[ |a| \le |b| \]")) == 2


def test_the_constants_of_a_class_are_bounded_without_their_function():
    words = r"Let $g$ be $m$-strongly convex and $M$-smooth."
    assert hypotheses(words + r" Then \[ m^2 \le M m \]") == {"m >= 0", "M >= 0", "m <= M"}


@pytest.mark.parametrize(
    "proof",
    [
        r"\section{Proof of Lemma \ref{l}}",
        r"\section{Proofs} \subsection{Proof of Lemma 1}",
        r"\section{Proofs} \begin{proof}[Proof of Lemma~\ref{l}]",
    ],
)
def test_a_proof_that_is_put_off_has_what_held_at_its_theorem(proof):
    first = r"\section{A case} Assume that $M$ is symmetric. \begin{lemma}\label{l} Let $M$ be invertible. \end{lemma}"
    other = r"\section{Another} Let $M \succ 0$ be a matrix."
    assert hypotheses(INTRODUCED + first + other + proof + OF_A_MATRIX) == {"symmetric(M)", "invertible(M)"}


@pytest.mark.parametrize("cited", [r"Assumptions \ref{a}--\ref{c}", "Assumptions 1-3", "Assumptions 1, 2 and 3"])
def test_a_range_of_assumptions(cited):
    words = {"a": "symmetric", "b": "invertible", "c": "idempotent", "d": "orthogonal"}
    listed = "".join(
        rf"\begin{{assumption}}\label{{{k}}} $M$ is {word}. \end{{assumption}}" for k, word in words.items()
    )
    expected = {"symmetric(M)", "invertible(M)", "M @ M == M"}
    assert hypotheses(rf"{listed} \begin{{lemma}} Under {cited}, {OF_A_MATRIX} \end{{lemma}}") == expected


def box(label, step):
    lines = rf"\begin{{algorithmic}} \State $u_{{k+1}} \gets {step}$ \end{{algorithmic}}"
    return rf"\begin{{algorithm}} \caption{{A}} \label{{{label}}} {lines} \end{{algorithm}}"


@pytest.mark.parametrize(("cited", "factor"), [(r"Run Algorithm \ref{a}.", 2), (r"Iterate \eqref{e}.", 5), ("", 3)])
def test_a_theorem_has_the_update_that_it_cites_or_else_the_latest(cited, factor):
    methods = r"Let \begin{equation} u_{k+1} = 5 u_k \label{e} \end{equation}" + box("a", "2 u_k") + box("b", "3 u_k")
    proof = r"\begin{proof} Then \[ |u_{k+1}| \ge |u_k| \] \end{proof}"
    (update,) = hypotheses(rf"{methods} \begin{{lemma}} {cited} It grows. \end{{lemma}} {proof}")
    assert f"{factor} * u[" in update


@pytest.mark.parametrize(
    "words", ["The square of $a$ satisfies", "There is a $c$ such that", "Then there exists $c > 0$ such that"]
)
def test_what_a_theorem_concludes_is_not_assumed_in_its_proof(words):
    read = found(
        rf"\begin{{lemma}} {words} \[ a^2 \le a \] \end{{lemma}} \begin{{proof}} So \[ a^4 \le a^2 \] \end{{proof}}"
    )
    assert [link.claims[0].goal.given for link in read.links] == [(), ()]


def test_the_hypothesis_of_an_induction_is_about_one_step():
    body = r"Let $a_{k+1} = 2 a_k$. \begin{proof} Suppose that $a_k \le 1$. Then \[ a_{k+1} \le 1 \] \end{proof}"
    assert "a[k] <= 1" in hypotheses(body)


@pytest.mark.parametrize(
    "problem", [r"\min_u h(u) := \|u\|^2", r"\min_{u \in \R^k} h(u) = \|u\|^2", r"\min_u \{ h(u) := \|u\|^2 \}"]
)
def test_an_optimisation_problem_defines_its_objective(problem):
    assert statements(rf"We study \[ {problem} . \] Then \[ h(v) \ge 0 \]") == ["norm(v) ** 2 >= 0"]


@pytest.mark.parametrize(
    "words", [r"Let $g^* = \inf_u g(u)$.", r"Let $g$ be a function. We write $g^*$ for its optimal value."]
)
def test_the_least_value_of_a_function(words):
    (below,) = hypotheses(words + r" Then \[ g(v) - g^* \ge 0 \]")
    assert "g(point) >= g_star" in below
    assert statements(words + r" Let $w$ minimize $g$. Then \[ g(v) \ge g^* \]") == ["g(v) >= g(w)"]


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        (r"Take $\varphi \in \mathcal{F}_M^{1,1}$.", {"convex(varphi)", "smooth(varphi, M)"}),
        (r"Take $\varphi \in C^2(\R^k)$ with $M$-Lipschitz gradient.", {"smooth(varphi, M)"}),
        (r"Let $\varphi$ be a function. We assume the objective is convex.", {"convex(varphi)"}),
        (r"By the $M$-smoothness of $\varphi$ we are done.", {"smooth(varphi, M)"}),
        (r"Let $\varphi$ be $M$-smooth. By the convexity of $\varphi$ we are done.", {"smooth(varphi, M)"}),
        (r"Let $3$ be an upper bound on the distance $\|u - v\|$.", {"norm(u - v) <= 3"}),
        (r"A function $\varphi$ is $M$-smooth if its slope changes slowly.", set()),
        (
            r"\begin{assumption} $\varphi$ is a function, and $\varphi(z) \le 1$. \end{assumption}",
            {"for_all(z, varphi(z) <= 1)"},
        ),
    ],
)
def test_more_words_about_a_function(words, expected):
    assert hypotheses(words + OF_A_FUNCTION) == expected


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("Let $M$ be an orthogonal projection matrix.", {"M.T @ M == M"}),
        ("Let $M$ be a diagonal matrix with positive entries.", {"M == diag(diagonal(M))", "pd(M)"}),
        ("Let $M$ be lower triangular.", {"M == tril(M)"}),
        ("Both $M$ and $N$ are invertible and symmetric, respectively.", {"invertible(M)"}),
        ("Let $M$ have eigenvalues in $[1, 2]$.", {"psd(M - 1 * eye(n))", "psd(2 * eye(n) - M)"}),
        ("Let $x$ and $y$ be orthonormal.", {"x.T @ y == 0", "norm(x) == 1", "norm(y) == 1"}),
    ],
)
def test_more_words_about_a_matrix(words, expected):
    assert hypotheses(words + OF_A_MATRIX) == expected


def test_a_strongly_convex_function_is_lipschitz_only_where_it_is_used():
    given = hypotheses(r"Let $\varphi$ be $m$-strongly convex and $G$-Lipschitz." + OF_A_FUNCTION)
    assert given == {"strongly_convex(varphi, m)", "norm(varphi.grad(u)) <= G"}


def test_a_step_size_is_positive():
    assert hypotheses(r"We use a step size $h$. Then \[ h^3 \ge 0 \]") == {"h > 0"}


def test_the_ends_of_a_spectrum():
    words = "Let $a$ and $b$ be the smallest and largest eigenvalues of $M$."
    assert hypotheses(words + r" Then \[ a \le b \]") == {"a == lambda_min(M)", "b == lambda_max(M)"}


def test_a_letter_that_is_defined_for_a_display_may_be_meant_in_it():
    (link,) = found(r"We get \[ M + N = P \] with \[ \mathcal{P} = N + M \]").links
    assert [spelling for _, spelling, _ in link.respellings] == [r"\mathcal{P}"]


@pytest.mark.parametrize("words", ["Take a convex set containing $M$.", "Here $N$ is a symmetric matrix, $M$ is any."])
def test_words_before_a_letter_may_be_about_something_else(words):
    assert hypotheses(words + OF_A_MATRIX) == set()


@pytest.mark.parametrize("words", [r"Let $u_1, \dots, u_k$ be the iterates of the method.", r"Let $u_0 \in \R^q$."])
def test_a_theorem_that_names_the_iterates_keeps_their_recurrence(words):
    body = (
        rf"Let \[ u_{{k+1}} = 2 u_k . \] \section{{Two}} \begin{{lemma}} {words} Then \[ \|u_{{k+1}}\| \ge \|u_k\| \]"
    )
    assert len(hypotheses(body + r"\end{lemma}")) == 1


@pytest.mark.parametrize(
    ("after", "is_kept"),
    [
        ("This lemma has a use.", True),
        (r"\begin{corollary} Keep the same assumptions.", True),
        (r"\begin{corollary} Here is more. \end{corollary} \begin{proof} We apply Lemma \ref{l}.", False),
    ],
)
def test_text_may_go_on_under_the_hypotheses_of_a_lemma(after, is_kept):
    lemma = r"\begin{lemma}\label{l} Let $M$ be symmetric. \end{lemma} "
    assert hypotheses(lemma + after + OF_A_MATRIX) == ({"symmetric(M)"} if is_kept else set())


def test_a_common_letter_loses_its_meaning_in_a_long_text():
    later = r"\section{More} Words. " * 8 + r"Then \[ c + 1 \ge c \]"
    assert statements(r"\section{One} Define $c = a^2$." + later) == ["c + 1 >= c"]
    assert statements(r"\section{Notation} Define $c = a^2$." + later) == ["a ** 2 + 1 >= a ** 2"]
