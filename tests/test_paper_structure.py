"""A paper's scopes, prose, displays and comments, and what a broken piece costs."""

import json
import random

import pytest
from papers import notices, outline, paper, prose, rows, signs, text_of, write

from proofcheck.language.latex.limits import Refusal
from proofcheck.language.latex.model import Comment, as_expanded
from proofcheck.language.latex.reading import document_of, read_document

PREAMBLE = r"\newtheorem{thm}{Theorem}[section]\newtheorem{hyp}[thm]{\textbf{Assumption}}\newtheorem*{note}{Remark}"
BODY = r"""\section{One}\label{s}
\begin{hyp}[Smoothness of $f$]\label{a} \begin{enumerate} \item one \item[(b)] two \end{enumerate} \end{hyp}
\subsection*{Aside}
\begin{thm} Text. \end{thm}
\begin{proof}[Proof of \ref{a}] \paragraph{Step 1} Go. \end{proof}
\appendix \section{Two} \begin{note} Hm. \end{note} \begin{lemma} From the class. \end{lemma}"""


def test_scopes_nest_and_are_numbered():
    assert outline(document_of(paper(BODY, PREAMBLE)).root) == [
        [
            "section 1 One",
            ["assumption 1.1 Smoothness of $f$", ["item 1"], ["item 2 (b)"]],
            ["subsection Aside", ["theorem 1.2"], ["proof Proof of <a>", ["paragraph Step 1"]]],
        ],
        ["section A Two", ["remark"], ["lemma 1"]],
    ]


def test_theorems_that_are_restated_or_wrapped():
    body = r"""\setcounter{section}{3}\section{S} \begin{restatable}[Main]{thm}{main}\label{m} A. \end{restatable}
    \begin{again} B. \end{again} \main* \begin{proof} C. \end{proof}"""
    document = document_of(paper(body, PREAMBLE + r"\newenvironment{again}{\thm}{\endthm}"))
    assert outline(document.root) == [["section 4 S", ["theorem 4.1 Main"], ["theorem 4.2"], ["proof Proof of <m>"]]]


def test_prose_loses_its_markup_and_keeps_formulas_and_references():
    body = "Let $A$ be \\emph{positive}~definite \\cite[p.~2]{x}, % no\nby \\cref{a, b}.\\index{y}\n\n"
    body += "H\\\"older's $a$$b$ \\(c\\)."
    assert prose(document_of(paper(body))) == [
        "Let $A$ be positive definite [citation], by <a,b>.",
        "Hölder's $a$$b$ $c$.",
    ]


def test_rows_have_their_labels_numbers_and_intertext():
    body = r"""\begin{align} a &= b \label{x} \\[2pt] &= c \nonumber \\ \intertext{so $t$} &= d \tag{$*$} \\ [e] &= f \\
    \end{align}
    \begin{equation}\label{y}\begin{aligned}[t] g \\ \begin{cases} h \\ i \end{cases} \end{aligned}\end{equation}"""
    found = [row for display in document_of(paper(body)).displays() for row in display.rows]
    assert [(as_expanded(row.tokens), row.labels, row.number, text_of(row.intertext)) for row in found] == [
        ("a&=b", ("x",), "1", ""),
        ("&=c", (), "", ""),
        ("&=d", (), "*", "so $t$"),
        ("[e]&=f", (), "2", ""),
        ("g", (), "", ""),
        (r"\begin{cases}h\\i\end{cases}", ("y",), "3", ""),
    ]


@pytest.mark.parametrize(
    "hidden",
    [
        r"% \[ x = y \]",
        r"\iffalse \[ x = y \] \ifx a b \fi $ \fi",
        r"\begin{verbatim} \[ x = y \] $ { % \end{verbatim}",
        r"\begin{comment} \[ x = y \] \end{comment}",
        r"\verb|\[ x = y \] $| \url{a%b$} costs \$5",
        r"\begin{tikzpicture} \node at ($(a)$) {\[ x = y \]}; \end{tikzpicture}",
        r"\excludecomment{old} \begin{old} \[ x = y \] \end{old}",
        r"\newcommand{\ignore}[1]{} \ignore{\[ x = y \]}",
    ],
)
def test_what_is_not_printed_is_not_read(hidden):
    document = document_of(paper(f"{hidden}\n\\[ a = b \\]") + r"\[ after = end \]")
    assert (rows(document), signs(document), notices(document)) == (["a=b"], ["main.tex:4"], [])


def test_comments_for_us_are_kept_in_order_and_expanded():
    body = "\\begin{lemma}\n% proofcheck: given \\A \\succ 0\n\\[ a = b %proofcheck: skip\n\\]\\end{lemma}"
    (lemma,) = document_of(paper(body, r"\def\A{\mathbf{A}}")).root.children
    given, skip, _ = lemma.children
    assert (given.text, as_expanded(given.tokens)) == (r"given \A \succ 0", r"given \mathbf{A}\succ0")
    assert (given.span.first_line, skip.text) == (4, "skip")


@pytest.mark.parametrize(
    ("broken", "cause"),
    [
        (r"\[ x = {y \]", "the { on line 3 is not closed"),
        (r"\[ x = y} \]", "the } on line 3 closes nothing"),
        (r"\[ x = y", r"\[ is not closed by \]"),
        (r"$$ x = y $", "$$ is not closed by $$"),
        (r"\begin{align} x = y \end{equation}", r"\begin{align} is closed by \end{equation}"),
        (r"\[ \begin{bmatrix} x \end{pmatrix} \]", r"is closed by \end{pmatrix}"),
        (r"\[ \norm{x = y \]", r"an argument of \norm is not closed"),
        (r"\[ x = \norm \]", r"\norm lacks an argument"),
    ],
)
def test_a_broken_display_costs_itself_alone(broken, cause):
    document = document_of(paper(f"{broken}\n\nLet $a > 0$.\n\\begin{{equation}} a = b \\end{{equation}}"))
    first, _ = document.displays()
    assert cause in first.problem and first.span.first_line == 3
    assert (prose(document), rows(document), signs(document)) == (["Let $a>0$."], ["a=b"], ["main.tex:6"])


def test_a_lost_dollar_costs_its_paragraph():
    document = document_of(paper("Let $a be.\n\nLet $b$. \\[ a = b \\]"))
    assert notices(document) == ["main.tex:3: a formula in the text is not read: $ is not closed by $"]
    assert (prose(document)[-1], rows(document)) == ("Let $b$.", ["a=b"])


def test_mathematics_in_an_unknown_environment_is_not_passed_over_in_silence():
    document = document_of(paper(r"\begin{rules} \frac{a}{b} \le c \end{rules}"))
    assert [notice.partition(" outside")[0] for notice in notices(document)] == [r"main.tex:3: \frac stands"]


MARKDOWN = r"""# Notes on $f$

$\newcommand{\T}{^\top}$ It costs $5 or $6, is 100% **sure**, and `$x$` is code. Let $a_1 * b_1 > 0$.

```python
print("$$ x = y $$")
```
<!-- proofcheck: skip -->
$$
A\T
= B
- C
$$

## Next
1. First $$ c = d $$
2. Second <!-- $$ x = y $$ -->

> $$
> \begin{align} e &= f \end{align}
> $$

```math
g = h
```
"""


def test_markdown():
    document = document_of(MARKDOWN, "main.md")
    assert rows(document) == [r"A^\top=B-C", "c=d", "e&=f", "g=h"]
    assert signs(document) == ["main.md:11", "main.md:16", "main.md:20", "main.md:24"]
    assert outline(document.root) == [["section Notes on $f$", ["subsection Next", ["item 1"], ["item 2"]]]]
    assert prose(document)[0] == "It costs $ 5 or $ 6, is 100 sure , and is code. Let $a_1*b_1>0$."
    assert [block.text for block in document.root.walk() if isinstance(block, Comment)] == ["skip"]


def test_markdown_that_has_double_dollars_within_its_lines():
    document = document_of("Let $$a > 0$$. Then\n\n$$ a = b $$\n", "main.md")
    assert (prose(document), rows(document)) == (["Let $a>0$. Then"], ["a=b"])


def test_an_unclosed_display_in_markdown_costs_itself_alone():
    document = document_of("$$ a = \n\nText.\n\n$$ c = d $$\n", "main.md")
    assert [bool(display.problem) for display in document.displays()] == [True, False]
    assert signs(document) == ["main.md:5"]


def test_a_notebook_has_the_lines_of_its_file(tmp_path):
    cells = [
        {"cell_type": "code", "source": ["'$$ x = y $$'"], "outputs": [{"source": "$$ x = y $$"}]},
        {"cell_type": "markdown", "source": ["# Title\n", "$$ a\n", "= b $$"]},
        {"cell_type": "markdown", "source": "Then\n$$ \\alpha = d $$"},
    ]
    text = json.dumps({"cells": cells, "nbformat": 4}, indent=1)
    write(tmp_path, {"n.ipynb": text, "cut.ipynb": text[:50]})
    document = read_document(tmp_path / "n.ipynb")
    lines = [number for number, line in enumerate(text.splitlines(), 1) if "= b" in line or "= d" in line]
    assert (rows(document), signs(document)) == (["a=b", r"\alpha=d"], [f"n.ipynb:{line}" for line in lines])
    with pytest.raises(Refusal, match="no notebook"):
        read_document(tmp_path / "cut.ipynb")


COMMANDS = r"""
\[ \] \( $$ \\ \a \def \let \newcommand \csname \endcsname \expandafter \iffalse \ifx \ifnum \else \fi \begin \end
\item \section \label \tag \input \frac \NewDocumentCommand \foreach \newtheorem \verb \begin{align} \end{align}
\begin{proof} \end{proof} \begin{itemize} \end{document} \intertext #1 ```
"""
SCRAPS = [
    *"{}$&#%_^~[]*\n\0é²`<>-",
    *COMMANDS.split(),
    *["\n\n", "% proofcheck: ", "\n# ", "\n- ", "<!--", "\\documentclass{x}", "\\begin{tikzpicture}"],
]


def damaged(text, rng):
    for _ in range(rng.randint(1, 12)):
        at = rng.randrange(len(text) + 1)
        text = text[:at] + "".join(rng.choices(SCRAPS, k=rng.randint(0, 3))) + text[at + rng.choice((0, 0, 1, 9)) :]
    return text


@pytest.mark.parametrize("name", ["main.tex", "main.md"])
def test_no_damage_gives_a_traceback(name):
    rng, with_displays = random.Random(0), 0
    whole = MARKDOWN if name == "main.md" else paper(BODY + r"\begin{align} \a{x} &= b \\ &= c \end{align}", PREAMBLE)
    for _ in range(300):
        text = damaged(r"\def\a#1{(#1)}" + "\n" + whole, rng)
        displays = document_of(text, name).displays()
        with_displays += bool(displays)
        assert all(1 <= display.span.first_line <= text.count("\n") + 1 for display in displays)
    assert with_displays > 100
