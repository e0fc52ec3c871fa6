"""The author's macros are expanded as TeX would, and each token keeps its place."""

import pytest
from papers import expansion, notices, paper, prose, rows, signs

from proofcheck.language.latex.limits import Refusal
from proofcheck.language.latex.model import as_expanded, as_written
from proofcheck.language.latex.reading import document_of, tokens_of

LETTERS = r"\def\step#1{\ifx\step#1\else\make{#1}\expandafter\step\fi}"
HABITS = [
    (r"\newcommand{\two}[2]{#2#1}", r"\two ab + \two{xy}{z}", "ba+zxy"),
    (r"\newcommand*\at[2][k]{#2_{#1}}", r"\at{x} - \at[k+1]{x}", "x_{k}-x_{k+1}"),
    (r"\newcommand{\a}{1}\providecommand{\a}{2}\providecommand{\b}{3}", r"\a\b", "13"),
    (r"\providecommand{\norm}[1]{|#1|_1}", r"\norm{x}", "|x|_1"),
    (r"\def\*#1{\mathbf{#1}}", r"\*A\*x", r"\mathbf{A}\mathbf{x}"),
    (r"\def\pair(#1,#2){#1^T#2}", r"\pair(a,{f(b,c)})", "a^T{f(b,c)}"),
    (r"\def\<#1>{\langle#1\rangle}", r"\<u,v>", r"\langle u,v\rangle"),
    (r"\def\l{\left}\def\r{\right}", r"\l(x\r)", r"\left(x\right)"),
    (r"\def\({\left(}\def\){\right)}", r"\(x\)", r"\left(x\right)"),
    (r"\let\old\vec\renewcommand{\vec}[1]{\old{\mathrm{#1}}}", r"\vec{x}", r"\vec{\mathrm{x}}"),
    (r"\let\eps=\varepsilon\let\vec\mathbf", r"\eps\vec{x}", r"\varepsilon\mathbf{x}"),
    (r"\let\t\phi\let\phi\varphi\let\varphi\t", r"\phi\varphi", r"\varphi\phi"),
    (r"\def\a{1}\edef\b{\a}\def\a{2}", r"\a\b", "21"),
    (r"\DeclareMathOperator*{\Tr}{Tr}", r"\Tr A", r"\operatorname{Tr}A"),
    (r"\DeclarePairedDelimiter\nm{\|}{\|}", r"\nm*{x}\nm[\big]{y}", r"\left\|x\right\|\left\|y\right\|"),
    (r"\DeclarePairedDelimiterX{\ip}[2]{(}{)}{#1,#2}", r"\ip{a}{b}", r"\left(a,b\right)"),
    (r"\DeclarePairedDelimiterXPP{\fro}[1]{}{|}{|}{_F}{#1}", r"\fro{A}", r"\left|A\right|_F"),
    (r"\NewDocumentCommand\n{s O{2} m}{\IfBooleanT{#1}{-}#3_#2}", r"\n{x}+\n*[1]{y}", "x_2+-y_1"),
    (r"\NewDocumentCommand\f{o d()}{f\IfValueT{#1}{_#1}\IfNoValueF{#2}{(#2)}}", r"\f[i](g(x))+\f", "f_i(g(x))+f"),
    (
        r"\newenvironment{m}[1]{#1\begin{bmatrix}}{\end{bmatrix}}",
        r"\begin{m}{2}a\end{m}",
        r"2\begin{bmatrix}a\end{bmatrix}",
    ),
    (r"\def\new#1#2{\newcommand#1[1]{#2(##1)}}\new\g{h}", r"\g{x}", "h(x)"),
    (
        r"\def\make#1{\expandafter\def\csname b#1\endcsname{\bm #1}}" + LETTERS + r"\step ABC\step",
        r"\bA\bC",
        r"\bm A\bm C",
    ),
    (
        r"\foreach \x in {A,...,Z}{\expandafter\xdef\csname c\x\endcsname{\noexpand\mathcal{\x}}}",
        r"\cQ",
        r"\mathcal{Q}",
    ),
    (r"\makeatletter\@tfor\x:=uv\do{\expandafter\edef\csname v\x\endcsname{\x^1}}\makeatother", r"\vv", "v^1"),
    (r"\def\do#1{\csdef{m#1}{#1_0}}\docsvlist{A,B}", r"\mB", "B_0"),
    (r"\newif\iflong\longtrue\iflong\def\a{1}\else\def\a{2}\fi", r"\a", "1"),
    (r"\def\mode{0}\ifnum\mode=1 \def\a{1}\else\iffalse\else\def\a{2}\fi\fi", r"\a", "2"),
    (r"\ifx\a\undefined\def\a{1}\fi\ifdefined\a\else\def\a{2}\fi", r"\a", "1"),
    (r"\newcommand\E[1][]{E\ifthenelse{\equal{#1}{}}{}{_#1}}", r"\E+\E[x]", "E+E_x"),
    (r"\newcommand\E[1][]{E\ifx&#1&\else_#1\fi}", r"\E+\E[x]", "E+E_x"),
    (r"\newcommand\E[1][]{E\if\relax\detokenize{#1}\relax\else_#1\fi}", r"\E+\E[x]", "E+E_x"),
    (r"\DeclarePairedDelimiter\a||\let\old\a\def\a{\@ifstar{\old}{\old*}}", r"\a{x}", r"\left|x\right|"),
    (r"\newcommand{\R}{\ensuremath{\mathbb{R}}\xspace}", r"\R^n", r"\mathbb{R}^n"),
    (r"\def\a{n+1}\def\b{2m}", r"\frac\a\b+\frac{1}\b", r"\frac{n+1}{2m}+\frac{1}{2m}"),
    (r"\newcommand{\T}{{\mathpalette\@raise{}}}", r"A^\T", r"A^\T"),
    (
        r"\usepackage{amsmath,physics}",
        r"\qty(a)[b]\tr\norm*{x}",
        r"\left(a\right)[b]\operatorname{tr}\left\lVert x\right\rVert",
    ),
    (
        r"\usepackage{physics}",
        r"\pdv{f}{x}+\dv[2]{t}",
        r"\frac{\partial f}{\partial x}+\frac{\mathrm{d}^{2}}{\mathrm{d}t^{2}}",
    ),
    (r"\usepackage{physics}", r"\mqty[a&b]", r"\begin{bmatrix}a&b\end{bmatrix}"),
    ("", r"a \textcolor{red}{- b} \phantom{x} \hspace{1pt} c \hspace{2em} \boxed{d} \kern-2pt", r"a-b\,c\quad d\,"),
    ("", r"\resizebox{.9\hsize}{!}{$a = b$}", "a=b"),
    (r"\def\b#1{\mbox{\boldmath $#1$}}", r"\b x \mbox{ if $y$}", r"\boldsymbol{x}\mbox{ if $y$}"),
    ("", r"{\color{red} a = b}", "a=b"),
    ("", r"\begin{array}{rcl} a &=& b \\ &=& c \end{array}", r"a&=&b \\ &=&c"),
    ("", "α ≤ ‖𝐱‖² − A⁻¹ ∈ ℝ", r"\alpha\leq\|\mathbf{x}\|^{2}-A^{-1}\in\mathbb{R}"),
    (r"\DeclareUnicodeCharacter{2605}{\star}", "x^★", r"x^\star"),
    ("", "a % = b\n + c \\text{ for all } x", r"a+c\text{ for all }x"),
]


@pytest.mark.parametrize(("preamble", "written", "expanded"), HABITS)
def test_a_habit_is_expanded(preamble, written, expanded):
    assert expansion(preamble, written) == expanded


@pytest.mark.parametrize(
    ("preamble", "written"),
    [
        (r"\def\be{\begin{equation}}\def\ee{\end{equation}}", r"\be a=b \ee"),
        (r"\def\ba#1\ea{\begin{align*}#1\end{align*}}", r"\ba a=b \ea"),
        (r"\def\[#1\]{\begin{align}#1\end{align}}", r"\[ a=b \]"),
        (r"\newcommand{\eq}[1]{$$#1$$}", r"\eq{a=b}"),
        (r"\newenvironment{eq}{\equation\begin{split}}{\end{split}\endequation}", r"\begin{eq}a=b\end{eq}"),
        (r"\NewEnviron{eq}{\begin{equation}\BODY\end{equation}}", r"\begin{eq}a=b\end{eq}"),
        (r"\renewenvironment{equation}{\@fancy}{\@plain}", r"\begin{equation}a=b\end{equation}"),
    ],
)
def test_a_macro_may_open_a_display(preamble, written):
    document = document_of(paper(written, preamble))
    assert (rows(document), signs(document)) == (["a=b"], ["main.tex:3"])


def test_a_definition_ends_with_its_group():
    body = r"\begin{proof}\def\a{2}\gdef\b{3}\[\a\]\end{proof} {\renewcommand\a{4}} \[\a\b\]"
    assert rows(document_of(paper(body, r"\def\a{1}"))) == ["2", "13"]


def test_tokens_lead_back_to_what_the_author_wrote():
    body = "\\[ \\sq{x +\n y}\n \\is z \\]"
    tokens = document_of(paper(body, r"\def\sq#1{(#1)^2}\def\is{=}")).displays()[0].rows[0].tokens
    assert [(token.text, token.line) for token in tokens if token.text in "xy="] == [("x", 3), ("y", 4), ("=", 5)]
    assert as_written(tokens[:7]) == "\\sq{x +\n y}"
    assert as_written(tokens[1:3]) == "x +"


def test_a_macro_in_prose_may_make_a_formula():
    document = document_of(paper(r"In \R we have $x \in \R$.", r"\newcommand{\R}{\ensuremath{\mathbb{R}}\xspace}"))
    assert prose(document) == [r"In $\mathbb{R}$ we have $x\in\mathbb{R}$."]


@pytest.mark.parametrize(
    "definition",
    [
        r"\def\a{\a}",
        r"\def\a{x\a\a}",
        r"\def\a{\b}\def\b{(\a)}",
        r"\def\a{\b x}\def\b#1{\b{#1#1}}",
        r"\def\a{\csname\a\endcsname}",
        r"\def\a{\edef\b{\a}}",
    ],
)
def test_a_recursive_macro_costs_its_display(definition):
    document = document_of(paper("\\[ \\a = 1 \\]\n\\[ b = 2 \\]", definition))
    first = document.displays()[0]
    assert first.span.first_line == 3 and ("recursive" in first.problem or "nested" in first.problem)
    assert rows(document) == ["b=2"]


def test_a_recursive_macro_in_the_text_is_named_with_its_line():
    document = document_of(paper("\\a\n\\[ b = 2 \\]", r"\def\a{\a}"))
    assert notices(document)[0].startswith("main.tex:3: the macro \\a is recursive")
    assert rows(document) == ["b=2"]


def test_a_paper_whose_macros_cost_too_much_is_refused(monkeypatch):
    monkeypatch.setattr("proofcheck.language.latex.limits.MOST_TOKENS", 50_000)
    with pytest.raises(Refusal, match="expand to more than 50,000 tokens"):
        document_of(paper(r"$\a$ " * 1000, r"\def\a{x\a}"))


def test_one_formula_by_itself():
    assert as_expanded(tokens_of(r"\def\T{^\top} A\T ≥ 0")) == r"A^\top\geq0"
