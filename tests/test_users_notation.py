"""A user's `latex=`, and functions of each entry, as LaTeX and as the page shows them."""

import re
from xml.etree import ElementTree

import pytest

import proofcheck as pc
from proofcheck.display.latex import latex
from proofcheck.report.mathml import mathml

a, b = pc.Scalar("a"), pc.Scalar("b")


def typeset(notation):
    return latex(pc.operation(latex=notation)(lambda u, v: u + v)(a + b, b).term)


def page(notation):
    return ElementTree.fromstring(f"<p>{mathml(typeset(notation))}</p>")


@pytest.mark.parametrize(
    ("notation", "characters"),
    [
        (r"\binom#1#2", "(a+bb)"),
        (r"\boldsymbol{\theta}(#1)", "𝜽(a+b)"),
        (r"\bm{#1}^#2", "(𝒂+𝒃)b"),
        (r"\mathbf{W}_1 \mathscr{F}(#2)", "𝐖1ℱ(b)"),
        (r"\big\|#1\big\|", "‖a+b‖"),
        (r"\Bigl\langle #1, #2 \Bigr\rangle", "⟨a+b,b⟩"),
        (r"\big\{#1 \bigm| #2\big\}", "{a+b|b}"),
        (r"\big<#1\big>", "⟨a+b⟩"),
        (r"\lfloor #1 \rfloor", "⌊a+b⌋"),
        (r"\operatorname*{arg\,min}_{#2}(#1)", "arg minb(a+b)"),
        (r"\mathop{\mathrm{KL}}(#1 \,\|\, #2)", "KL(a+b‖b)"),
        (r"\text{a<c}(#1)", "a<c(a+b)"),
        (r"\mbox{5\% of #2, if $x>0$}", "5% of b, if x>0"),
        (r"\text{<b>bold</b> & <1>}", "<b>bold</b> & <1>"),
    ],
)
def test_the_page_shows_what_tex_would(notation, characters):
    shown = page(notation)
    assert re.sub(r"\s", " ", "".join(shown.itertext())) == characters
    assert all(re.fullmatch(r"m[a-z]+|span|p", element.tag) for element in shown.iter())


def test_a_binomial_has_no_bar():
    assert page(r"\binom{#1}{#2}").find(".//mfrac").get("linethickness") == "0"


@pytest.mark.parametrize(
    ("notation", "expected"),
    [(r"\frac#1#2", r"\frac{a + b}{b}"), ("#2^#1", "b^{a + b}"), (r"\text{a<c}", r"{\text{a}{\lt}\text{c}}")],
)
def test_a_place_is_one_argument_and_text_holds_no_command(notation, expected):
    assert typeset(notation) == expected


def test_a_function_of_each_entry_is_marked_where_a_matrix_function_could_be_meant():
    n = pc.dims("n")
    A, x = pc.Matrix("A", n, n), pc.Vector("x", n)
    shown = [latex(each.term) for each in (pc.exp(A), pc.expm(A), pc.log(A), pc.sqrt(A), pc.sqrtm(A), pc.exp(x))]
    assert shown == [r"\exp^{\circ}(A)", "e^{A}", r"\log^{\circ}(A)", r"A^{\circ 1/2}", "A^{1/2}", r"\exp(x)"]
    assert pc.from_latex(r"\exp^{\circ}(A)").term.op == "exp"
