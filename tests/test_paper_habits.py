"""Habits of real papers in their macros and environments."""

import pytest
from papers import expansion, notices, outline, paper, prose, rows

from proofcheck.language.latex.reading import document_of


@pytest.mark.parametrize(
    ("preamble", "formula", "expected"),
    [
        (r"\renewcommand\stackrel[2]{\mathop{#2}\limits^{#1}}", r"a \stackrel{1}= b", r"a\stackrel{1}=b"),
        (r"\def\by#1#2{\smashoperator[l]{\mathop{#2}^{#1}}}", r"a \by{1}{\le} b", r"a\overset{1}{\le}b"),
        ("", r"\mathop{\rm tr}^2 A", r"\mathop{\rm tr}^2A"),
        ("", r"\arraycolsep=1.5pt \begingroup a \endgroup = \text{\small $b$}", r"a={b}"),
        ("", r"a = \replaced{b}{c} \deleted{+ d} \tikzmarkend{e}", r"a=b"),
        ("", r"\begin{multlined}[t][5cm] a \\ = b \\ \times c \end{multlined}", r"a \\ =b \\ \times c"),
        ("", r"a \buildrel 1 \over = b", r"a\overset{1}{=}b"),
        ("", r"a \mkern-\thinmuskip \cancel{b} \cancelto{0}{c}", r"a\,bc"),
        (r"\def\up#1#2{\raisebox{1pt}{$#1#2$}}\def\T{^{\mathpalette\up\intercal}}", r"A\T", r"A^\top"),
        (r"\def\up#1#2{\raisebox{1pt}{$#1\intercal$}}\def\T{{\mathpalette\up{}}}", r"A^\T", r"A^\top"),
    ],
)
def test_decoration_is_seen_through(preamble, formula, expected):
    assert expansion(preamble, formula) == expected


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (r"So \begin{center} $a = b$. \end{center} holds", ["a=b"]),
        ("So\n\n$a = b$\n\nholds", ["a=b"]),
        (r"\begin{dmath}[compact] a = b \end{dmath}", ["a=b"]),
        ("So $a = b$\n\n$c$", []),
    ],
)
def test_what_counts_as_a_display(body, expected):
    assert rows(document_of(paper(body))) == expected


def test_a_glossary_gives_its_symbols():
    entry = r"\newglossaryentry{step}{name={$h$}, description={a, b}, first={step size $h$},}"
    assert prose(document_of(paper(r"The \glsfirst{step}, \gls{step} and \gls{other}.", entry))) == [
        "The step size $h$, $h$ and other."
    ]


def test_a_picture_is_no_missing_input():
    assert not notices(document_of(paper(r"\input{plot.pgf} \input{sketch.pdf_tex}")))


def test_theorems_are_known_by_their_usual_word():
    preamble = r"\newtheorem{main}{Main Theorem}\newtheorem*{ca}{Condition A}\newreptheorem{lemma}{Lemma}"
    body = r"\begin{main}a\end{main} \begin{ca}b\end{ca} \begin{replemma}{key}c\end{replemma}"
    assert outline(document_of(paper(body, preamble)).root) == [
        ["theorem 1"],
        ["condition"],
        ["lemma Restatement of <key>"],
    ]


@pytest.mark.parametrize(
    "lines",
    [
        r"""\begin{algorithmic}[1] \Require $h > 0$ \While{$\|g\| > 1$} \State $u_{k+1} \gets u_k - h$ \Comment{$h=1$}
        \If{$k = 3$} \State $h = 0$ \EndIf \State $v \gets v + 1$ \EndWhile \end{algorithmic}""",
        r"""\begin{algorithmic} \REQUIRE $h > 0$ \FOR{$k = 1$} \STATE{$u_{k+1} \gets u_k - h$}
        \STATE $v \gets v + 1$ \IF{$k = 3$} \STATE $h = 0$ \end{algorithmic}""",
        r"""\KwIn{$h > 0$} \While{$\|g\| > 1$}{$u_{k+1} \gets u_k - h$\; \tcp*[f]{$h=1$}
        \eIf{$k = 3$}{$h = 0$}{$h = 2$} $v \gets v + 1$\;}""",
    ],
)
def test_pseudo_code_keeps_what_always_holds(lines):
    box = rf"\begin{{algorithm}}[t]\caption{{A $b$\label{{a}}}}{lines}\end{{algorithm}}"
    document = document_of(paper(rf"{box} Next \If."))
    assert prose(document) == ["Let $h>0$", r"$u_{k+1}\gets u_k-h$", r"$v\gets v+1$", "Next ."]
    assert outline(document.root) == [["algorithm 1"]]
    assert document.root.children[0].labels == ["a"]
