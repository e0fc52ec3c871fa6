"""What a paper's words and scopes give to each link. Nothing is checked here."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from papers import paper

from proofcheck.core.printing import text
from proofcheck.core.terms import free_symbols
from proofcheck.language.latex.context.walking import find_links
from proofcheck.language.latex.reading import document_of


def found(body):
    return find_links(document_of(paper(body, r"\newcommand{\R}{\mathbb{R}}")))


def statements(body):
    return [text(link.claims[0].goal.statement) for link in found(body).links]


def hypotheses(body):
    """Of the last link."""
    return {text(hypothesis) for hypothesis in found(body).links[-1].claims[0].goal.given}


def shapes(body):
    symbols = free_symbols(found(body).links[-1].claims[0].goal.statement)
    return {symbol.data: " x ".join(map(text, symbol.args)) for symbol in symbols if symbol.op == "var"}


OF_A_MATRIX = r" Then \[ x^\top M x \le \|Mx\| \|x\| . \]"
OF_A_FUNCTION = r" Then \[ \varphi(u) \le \varphi(v) + \|\nabla \varphi(u)\| \|u - v\| . \]"


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("Let $M$ be a symmetric matrix.", {"symmetric(M)"}),
        ("Fix a positive semi-definite matrix $M$.", {"psd(M)"}),
        ("Both $N$ and $M$ are assumed to be symmetric and positive definite.", {"pd(M)"}),
        (r"Suppose that $M \succ 0$.", {"pd(M)"}),
        (r"Let $M \in \R^{k \times k}$ be invertible.", {"invertible(M)"}),
        ("Let $x$ be a unit eigenvector of $M$ with eigenvalue $c$.", {"M @ x == c * x", "norm(x) == 1"}),
        ("The matrix $M$ is not symmetric.", set()),
        ("The matrix $M$ need not be positive definite.", set()),
        ("A matrix $M$ is called normal if $M M^T = M^T M$.", set()),
        ("Let $N$ be symmetric, and let $M$ be any matrix.", set()),
        ("Hence $M$ is symmetric.", set()),
        ("If $M$ is symmetric, more can be said.\n\n", set()),
    ],
)
def test_words_about_a_matrix(words, expected):
    assert hypotheses(words + OF_A_MATRIX) == expected


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        (r"Let $\varphi$ be convex and $M$-smooth.", {"convex(varphi)", "smooth(varphi, M)"}),
        (r"Take an $m$-strongly convex function $\varphi$.", {"strongly_convex(varphi, m)"}),
        (r"Assume that $\nabla \varphi$ is Lipschitz continuous with constant $M$.", {"smooth(varphi, M)"}),
        (r"Let $\varphi : \R^k \to \R$ have an $M$-Lipschitz gradient.", {"smooth(varphi, M)"}),
        (r"Let $\varphi$ be $G$-Lipschitz.", {"lipschitz(varphi, G)"}),
        (r"Let $\varphi$ be a non-convex function.", set()),
        (
            r"Assume that for all $a, b$ \[ \|\nabla \varphi(a) - \nabla \varphi(b)\| \le M \|a - b\| . \]",
            {"smooth(varphi, M)"},
        ),
        (r"Let $\varphi$ be convex, with minimizer $u$.", {"convex(varphi)", "minimizer(u, varphi)"}),
        (r"Let $\varphi$ be convex. Denote its minimiser by $u$.", {"convex(varphi)", "minimizer(u, varphi)"}),
        (r"Let $v$ be a subgradient of $\varphi$ at $u$.", {"subgradient(v, varphi, u)"}),
        (r"Let $C$ be a convex set. Take any $u, v \in C$.", {"C.contains(u) & C.contains(v)"}),
        (r"Consider every $u$ such that $\|u\| \le 3$.", {"norm(u) <= 3"}),
        (r"Let $u \in \arg\min_z \varphi(z)$.", {"minimizer(u, varphi)"}),
    ],
)
def test_words_about_a_function(words, expected):
    assert hypotheses(words + OF_A_FUNCTION) == expected


def test_words_may_look_like_our_marks():
    assert hypotheses(r"Item \#7, 3$\times$3 in size, has $M \succ 0$." + OF_A_MATRIX) == {"pd(M)"}


def test_shapes_come_from_formulas_and_from_words():
    body = r"Let $b \in \R^q$, and let $M$ be a $p \times q$ matrix. Then \[ (Mb)^\top = b^\top M^\top . \]"
    assert shapes(body) == {"M": "p x q", "b": "q x 1"}


def test_an_equation_defines_a_new_letter_and_is_a_link_for_an_old_one():
    read = found(r"Put \[ S = M + M^\top . \] Then \[ S = M^\top + M . \]")
    assert [(taken.role, taken.reading) for taken in read.context] == [("definition", "S = M + M.T")]
    assert [text(link.claims[0].goal.statement) for link in read.links] == ["M + M.T == M.T + M"]


def test_a_chain_may_start_with_a_definition():
    assert statements(r"\[ S = M(M + N) = M M + M N \]") == ["M @ (M + N) == M @ M + M @ N"]


@pytest.mark.parametrize(
    "after", ["where $D = M - N$.", r"where \[ D = M - N . \]", r"Here $D = M - N$.", r"with $D := M - N$."]
)
def test_a_later_where_defines(after):
    assert statements(rf"We get \[ D + N = M \] {after}") == ["M - N + N == M"]


@pytest.mark.parametrize("words", ["Now let", "We abbreviate the difference by", r"\section{Two} The gap is"])
def test_a_letter_may_get_a_new_meaning(words):
    body = rf"Let $S = M + N$. {words} \[ S = M - N . \] Then \[ S + N = M . \]"
    assert statements(body) == ["M - N + N == M"]


def test_a_brace_names_what_it_holds():
    assert statements(r"\[ M + N = \underbrace{N + M}_{S} \] so \[ S - N = M \]")[-1] == "N + M - N == M"


def test_a_display_may_go_on_from_the_one_before():
    assert statements(r"\[ M + N = N + M \] which is \[ = N - (-M) \]")[-1].startswith("N + M == ")


@pytest.mark.parametrize("words", ["Suppose that", "Choose $x$ such that", "We set the gradient to zero:"])
def test_an_assumed_display_is_no_link(words):
    read = found(rf"{words} \[ M x = b . \]")
    assert not read.links
    assert [taken.role for taken in read.context] == ["assumption"]


THEOREM = r"\begin{lemma}\label{l} Let $M$ be symmetric. Then $M^\top M = M M$. \end{lemma}"


def test_a_theorem_concludes_inline():
    assert hypotheses(THEOREM) == {"symmetric(M)"}
    assert not found(r"Clearly then $M^\top M = M M$.").links


def test_the_hypotheses_of_a_theorem_hold_in_its_proof_and_no_further():
    assert hypotheses(rf"{THEOREM} \begin{{proof}} {OF_A_MATRIX} \end{{proof}}") == {"symmetric(M)"}
    assert hypotheses(rf"{THEOREM} \begin{{proof}} Easy. \end{{proof}} {OF_A_MATRIX}") == set()


def test_a_deferred_proof_finds_its_theorem():
    other = r"\begin{lemma} Let $M$ be invertible. \end{lemma} \section{Proofs}"
    proof = rf"\begin{{proof}}[Proof of Lemma \ref{{l}}] {OF_A_MATRIX} \end{{proof}}"
    assert hypotheses(THEOREM + other + proof) == {"symmetric(M)"}


def test_a_theorem_that_cites_assumptions_has_only_those():
    assumptions = r"""\begin{assumption}\label{a} $M$ is symmetric. \end{assumption}
        \begin{assumption}\label{b} $M$ is invertible. \end{assumption}"""
    assert hypotheses(assumptions + OF_A_MATRIX) == {"symmetric(M)", "invertible(M)"}
    lemma = rf"\begin{{lemma}} Let Assumption \ref{{b}} hold. {OF_A_MATRIX} \end{{lemma}}"
    assert hypotheses(assumptions + lemma) == {"invertible(M)"}


def test_a_hypothesis_lasts_into_later_sections_until_its_letter_is_brought_in_anew():
    first = r"\section{One} Let $M$ be symmetric. \section{Two} "
    assert hypotheses(first + OF_A_MATRIX) == {"symmetric(M)"}
    assert hypotheses(first + r"Let $M \in \R^{k \times k}$." + OF_A_MATRIX) == set()
    assert hypotheses(first + r"\chapter{Three}" + OF_A_MATRIX) == set()


def test_a_class_in_a_later_section_speaks_of_any_function():
    body = r"\section{One} Let $\varphi(x) = \|x\|^2$. \section{Two} Let $\varphi$ be convex." + OF_A_FUNCTION
    assert statements(body)[0].startswith("varphi(u) <=")


def test_items_keep_their_hypotheses_apart():
    assert hypotheses(rf"\begin{{itemize}} \item Let $M \succ 0$. \item {OF_A_MATRIX} \end{{itemize}}") == set()
    listed = r"Assume the following: \begin{itemize} \item $M \succ 0$. \end{itemize}"
    assert hypotheses(listed + OF_A_MATRIX) == {"pd(M)"}


def test_rows_of_a_matrix():
    body = r"Let $M \in \R^{p \times q}$ have rows $m_i^\top$. Then \[ M^\top M = \sum_{i=1}^p m_i m_i^\top . \]"
    assert set(shapes(body)) == {"M"}


@pytest.mark.parametrize("comment", [r"given M \succ 0", "given pd(M)", "given pd(M), pd(N)", r"$M \succ 0$"])
def test_a_comment_holds_to_the_end_of_its_scope(comment):
    first = f"\\section{{One}}\n% proofcheck: {comment}\n{OF_A_MATRIX}"
    assert hypotheses(first) == {"pd(M)"}
    assert hypotheses(first + r"\section{Two}" + OF_A_MATRIX) == set()


def test_skip_and_a_broken_comment_are_listed():
    read = found("% proofcheck: given M \\succ (\n% proofcheck: skip\n\\[ M N = N M \\] \\[ M + N = N + M \\]")
    assert len(read.links) == 1
    assert [unread.span.first_line for unread in read.unread] == [3, 5]


def test_a_link_lists_the_lines_of_its_context():
    link = found("Let $M \\succ 0$.\n\nPut $S = M M$.\n\nThen \\[ S \\succ 0 \\]").links[-1]
    assert [(used.text, used.span.first_line) for used in link.used] == [(r"M \succ 0", 3), ("S = M M", 5)]


WORDS = "Let|let|where|for all|be|is|are|symmetric|convex|-smooth|with rows|minimizer|such that|then|.|,|and|the|a|#1"
INLINE = r"$M$|$f$|$x_i$|$x^*$|$ $|$=$|$M =$|$= M$|$M = M M$|$N = M$|$M = N$|$f : C \to \R$|$x \in$|$\nabla$|$1$|$x, y$"
DISPLAYS = r"\[ M = N \]|\[ = M \]|\[ \]|\[ x_{k+1} = x_k \quad \forall k \]|\[ M \implies N = M \]|\[ \le \]"
STRUCTURE = r"\begin{lemma}|\end{lemma}|\begin{proof}|\end{proof}|\section{s}|\ref{l}|\label{l}|$\underbrace{M}_{N}$"
PIECES = [piece for kind in (WORDS, INLINE, DISPLAYS, STRUCTURE) for piece in kind.split("|")]


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from([*PIECES, "\n% proofcheck: given\n", "\n% proofcheck: f(\n"]), max_size=25))
def test_any_text_is_read_and_no_display_is_passed_over(pieces):
    document = document_of(paper(" ".join(pieces)))
    read = find_links(document)
    assert all(link.claims for link in read.links)
    assert len(read.links) + len(read.context) + len(read.unread) >= len(document.displays())
