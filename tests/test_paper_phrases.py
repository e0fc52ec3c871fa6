"""Habits of real papers in their words: sets, spectra, letters defined by others, reasons and typed headings."""

import pytest
from papers import paper

from proofcheck.core.printing import text
from proofcheck.judge.checking import working
from proofcheck.judge.links import LinkChecker
from proofcheck.judge.result import Options
from proofcheck.language.latex.context.generalising import generalised
from proofcheck.language.latex.context.walking import find_links
from proofcheck.language.latex.reading import document_of

MACROS = r"\newcommand{\R}{\mathbb{R}}\newcommand{\E}{\mathbb{E}}\newcommand{\T}{^\top}\newtheorem{lemma}{Lemma}"


def links(body):
    return find_links(document_of(paper(body, MACROS))).links


def goal(words, formula):
    return links(rf"{words} Then \[ {formula} . \]")[-1].claims[0].goal


def hypotheses(words, formula):
    return set(map(text, goal(words, formula).given))


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        (r"Let $c \in \{-1, +1\}$.", {"c ** 2 == 1"}),
        (r"Let $c \in \{0, 1\}$.", {"c ** 2 == c"}),
        (r"Let $u \in \mathbb{S}^{d-1}$.", {"norm(u) == 1"}),
        (r"Let $u \in B(0, 2)$.", {"norm(u) <= 2"}),
        (r"Put $C = \{w \in \R^d : \|w\| \le 3\}$. Let $u \in C$.", {"norm(u) <= 3"}),
        (r"Let $\mathcal{P}$ be the cone of positive definite matrices. Let $M \in \mathcal{P}$.", {"pd(M)"}),
        (r"Let $\mathcal{P}$ be the set of sparse symmetric matrices. Let $M \in \mathcal{P}$.", set()),
        (r"Suppose that the columns of $M \in \R^{m \times d}$ are orthonormal.", {"M.T @ M == eye(d)"}),
        (r"Without loss of generality, $\|u\| = 1$.", {"norm(u) == 1"}),
        (r"Let $u$ have norm at most $2$.", {"norm(u) <= 2"}),
        (r"Let $c$ be a universal constant.", {"c > 0"}),
        (r"Assume that $\|z\| \le c$.", {"c >= 0"}),
        (r"We argue with $M$ symmetric.", {"symmetric(M)"}),
        (r"Let $u$ not be orthogonal to $v$.", set()),
    ],
)
def test_words_and_sets_restrict_a_letter(words, expected):
    assert hypotheses(words, r"\|M u\| \le c \|u\|") == expected


def test_a_bound_on_a_list_is_one_on_each_member():
    (given,) = hypotheses(r"Let $a_1, \dots, a_n > 0$.", r"\sum_{i=1}^n a_i \ge a_1")
    assert given.startswith("for_all(") and given.endswith("] > 0)")


@pytest.mark.parametrize(
    ("words", "value"),
    [
        ("Let $M$ be the inverse of $A$.", "inv(A)"),
        ("We denote the pseudo-inverse of $A$ by $M$.", "pinv(A)"),
        ("Let $M$ be the orthogonal projection onto the column space of $A$.", "A @ pinv(A)"),
        ("Let $M$ be the Hessian of $f$ at $x$.", "f.hessian(x)"),
        (r"We write $M$ for $A\T A$.", "A.T @ A"),
        (r"Denote the product $A B$ by $M$.", "A @ B"),
        (r"Let $(M, N) = (A + B, A - B)$.", "A + B"),
        ("Hence, $M$ is the inverse of $A$.", "M"),
        (r"Let $M = A B$ be the inverse of $C$.", "A @ B"),
    ],
)
def test_words_define_a_letter_by_others(words, value):
    assert text(goal(words, r"\det(M) \le 1").statement) == f"det({value}) <= 1"


@pytest.mark.parametrize(
    "words",
    [
        r"by defining $S = X\T X$.",
        r"where $S$ is $X\T X$.",
        r"where $S$ is given by \[ S = X\T X . \]",
        r"In the last step we have set $S = X\T X$.",
    ],
)
def test_a_definition_may_follow_its_display(words):
    (link,) = links(rf"We have \[ \|Xw\|^2 = w\T S w \] {words}")
    assert text(link.claims[0].goal.statement) == "norm(X @ w) ** 2 == w.T @ (X.T @ X) @ w"


@pytest.mark.parametrize(
    ("words", "first"),
    [
        (r"Let $\mu_1 \ge \dots \ge \mu_n$ be the eigenvalues of $A \in \R^{n \times n}$.", "eigenvalue(A, 1)"),
        (r"Let $\mu_1 \le \dots \le \mu_n$ be the eigenvalues of $A \in \R^{n \times n}$.", "eigenvalue(A, n)"),
        (r"Let $A \in \R^{n \times n}$ have singular values $\mu_1, \dots, \mu_n$.", "sigma(A, 1)"),
    ],
)
def test_a_spectrum_is_counted_as_its_list_runs(words, first):
    assert text(goal(words, r"\mu_1 \le \|A\|_F").statement) == f"{first} <= fro(A)"


def test_a_solution_meets_the_equation_and_its_unknown_does_not():
    assert hypotheses("Let $z^*$ be the solution of $Az = b$.", "A (z - z^*) = Az - b") == {"A @ z_star == b"}


def test_a_matrix_is_known_by_its_entries():
    (given,) = hypotheses(r"Let $G$ have the entries $G_{ij} = a_i\T a_j$.", r"G\T = G")
    assert "G[i, j] == a[i].T @ a[j]" in given


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        (r"Let $z \sim \mathrm{Bernoulli}(p)$.", {"z ** 2 == z", "Expect(z) == p"}),
        (r"Let $z \sim \mathrm{Unif}\{-1, 1\}$.", {"rademacher(z)"}),
        (r"Let $z$ be drawn from $\mathcal{N}(0, 1)$.", {"gaussian(z, 0, 1)"}),
        (r"Let $z$ be a random variable with variance at most $p$.", {"Var(z) <= p"}),
    ],
)
def test_laws(words, expected):
    assert hypotheses(words, r"\E[z^2] \le p") == expected


@pytest.mark.parametrize(
    ("reason", "expected"),
    [(r"Since $c \le 1/L$", {"c <= 1 / L"}), (r"Using $c L \le 1$", {"c * L <= 1"}), (r"Since $cL = c + L$", set())],
)
def test_a_bound_is_taken_as_a_reason_and_an_identity_is_not(reason, expected):
    first, second = links(rf"{reason}, we get \[ c^2 L \le c . \]" + "\n\n" + r"Also \[ c^3 L \le c^2 . \]")
    assert set(map(text, first.claims[0].goal.given)) == expected
    assert not second.claims[0].goal.given


def test_an_appeal_to_a_hypothesis_assumes_nothing():
    assert len(links(r"By the induction hypothesis, \[ a + b \le 2 b \le 3 b . \]")) == 2


def test_the_constraints_of_a_problem_are_no_links():
    rows = r"\min_x \quad & c\T x \\ \text{s.t.} \quad & Ax = b \\ & Bx = d"
    assert not links(rf"The program is \begin{{align}} {rows} \end{{align}}")


def test_the_variable_of_a_map_is_no_function():
    (link,) = links(r"The function $s \mapsto s^2$ is smooth. Clearly \[ s^2 \ge 2 s - 1 . \]")
    assert not link.trials[0].reading.caveats


LEMMA = r"\begin{lemma}\label{key} Let $A$ be symmetric. \end{lemma} \section{Later} More. \section{Appendix}"


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        (r"\textbf{Lemma 2.} Let $A$ be symmetric." "\n\n" r"\emph{Proof.}", {"symmetric(A)"}),
        (r"\textbf{Lemma 2.} Let $A$ be symmetric." "\n\n" r"\emph{Proof.} Clear. QED." "\n\n", set()),
        (LEMMA + r" We now prove Lemma \ref{key}." + "\n\nFirst a step.", {"symmetric(A)"}),
        (LEMMA + r" \subsection{Lemma \ref{key}}", {"symmetric(A)"}),
        (LEMMA, set()),
        (r"\begin{itemize} \item[(A1)] $A$ is symmetric. \end{itemize}", {"symmetric(A)"}),
        (r"\paragraph{Assumptions.} \begin{itemize} \item $A$ is symmetric. \end{itemize}", {"symmetric(A)"}),
    ],
)
def test_headings_that_are_typed_by_hand(words, expected):
    assert hypotheses(words, r"x\T A y = y\T A x") == expected


@pytest.mark.parametrize(
    ("formula", "status"),
    [
        (r"\operatorname{tr}(A^2) = \sum_{i=1}^n \mu_i^2", "pass"),
        (r"\operatorname{tr}(A^2) = -\sum_{i=1}^n \mu_i^2", "fail"),
    ],
)
def test_a_link_about_named_eigenvalues_is_decided(formula, status):
    (link,) = links(rf"Let $A \in \R^{{n \times n}}$ be symmetric with eigenvalues $\mu_i$. Then \[ {formula} \]")
    with working():
        assert LinkChecker(Options()).outcome(link).status == status


def test_a_decomposition_as_a_sum_has_orthonormal_vectors():
    words = r"Let $A = \sum_{i=1}^n \mu_i q_i q_i\T$ be its eigendecomposition."
    (given,) = hypotheses(words, r"A^2 = \sum_{i=1}^n \mu_i^2 q_i q_i\T")
    assert given == "Q_basis.T @ Q_basis == eye(n)"


def test_the_start_of_a_loop_is_no_value_of_its_counter():
    box = r"\begin{algorithm} \begin{algorithmic} \State $t = 0$ \end{algorithmic} \end{algorithm}" + "\n\n"
    assert text(goal(box, r"t^2 \ge t").statement) == "t ** 2 >= t"


@pytest.mark.parametrize(
    "body",
    [
        r"We have \[ \|Mu\| \le 2 \|u\| , \] because $\|M\| \le 2$.",
        r"We have \[ \|Mu\| \le 2 \|u\| . \] The inequality follows from $\|M\| \le 2$.",
        r"We have \begin{align} \|Mu\| &\le 2 \|u\| && \text{since } \|M\| \le 2 \end{align}",
        r"Under the assumption that $\|M\| \le 2$, we have \[ \|Mu\| \le 2 \|u\| . \]",
        r"Assume $\|M\| \le 2$, we have \[ \|Mu\| \le 2 \|u\| . \]",
    ],
)
def test_a_reason_may_stand_before_after_or_beside_its_step(body):
    (link,) = links(body)
    assert list(map(text, link.claims[0].goal.given)) == ["norm(M, 2) <= 2"]


def test_a_property_that_is_cited_counts_only_for_a_free_letter():
    step = r"By the symmetry of $M$, \[ u\T M v = v\T M u . \]"
    assert list(map(text, links(step)[0].claims[0].goal.given)) == ["symmetric(M)"]
    assert not links(f"Let $M = AB$. {step}")[0].claims[0].goal.given


def test_a_pair_lies_in_a_product():
    (given,) = hypotheses(r"Let $(u, c) \in \R^d \times \{0, 1\}$.", r"\|c u\| \le \|u\|")
    assert given == "c ** 2 == c"


LONG = " + ".join(rf"{k} (X\T X)^{{{k}}}" for k in range(2, 22))


def test_a_long_definition_is_first_left_as_a_letter_of_its_sort():
    (link,) = links(rf"Let $s = {LONG}$ and $r = X\T X + Y$. Then \[ s r + s = s (r + I) . \]")
    assert text(next(generalised(link.plain[0])).claim.goal.statement) == "s @ r + s == s @ (r + eye(n))"


def test_a_derivative_sees_through_a_long_definition():
    (link,) = links(rf"Let $s = \operatorname{{tr}}({LONG})$. Then \[ \nabla_X s = 0 X . \]")
    assert not list(generalised(link.plain[0]))


def test_iterates_may_be_written_like_functions_of_the_step():
    words = r"Let $r(t) = y - X u(t)$, where \[ u(t+1) = u(t) + c X\T r(t) . \]"
    found = goal(words, r"r(t+1) = (I - c X X\T) r(t)")
    assert text(found.statement).startswith("y - X @ u[t + 1] == ")
    assert [text(given)[:8] for given in found.given] == ["for_all("]


def test_a_letter_under_an_accent_is_shaped_like_the_plain_one():
    words = r"Let $P \in \R^{1 \times d}$ and $Q \in \R^{d \times 1}$."
    (link,) = links(rf"{words} Then \[ (PQ - \hat P \hat Q)^2 \ge 0 . \]")
    assert not link.plain[0].reading.misfit


def test_a_start_under_a_superscript_zero_is_no_slip():
    assert not any(link.is_asserted for link in links(r"The method starts from \[ u_j^0 = \frac{2}{m} . \]"))
