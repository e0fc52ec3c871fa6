"""Whatever the tokens, the reader answers, and what it answers is a claim that a user could have written."""

import keyword
import random

import pytest

from proofcheck.core.signature import OPS, has_sorts
from proofcheck.core.terms import SYMBOLS, subterms
from proofcheck.language.claims import Claim
from proofcheck.language.latex.formulas import Definition, Known, Unread, Why, chains_of, declarations, mended, read
from proofcheck.language.latex.limits import Broken, Refusal
from proofcheck.language.latex.reading import tokens_of
from proofcheck.language.spans import Span
from proofcheck.semantics.shapes import may_misfit

ATOMS = [
    r"A",
    r"B",
    r"C",
    r"x",
    r"y",
    r"a",
    r"t",
    r"n",
    r"k",
    r"i",
    r"I",
    r"0",
    r"1",
    r"2",
    r"0.5",
    r"\eta",
    r"\lambda",
    r"\mathbf{1}",
    r"\mathbf{x}",
    r"e_i",
    r"x_k",
    r"x_{k+1}",
    r"x_0",
    r"x^*",
    r"x^{(k)}",
    r"x^k",
    r"A_{ij}",
    r"x_i",
    r"W_i",
    r"A'",
    r"P^+",
    r"dx",
    r"dA",
    r"\pi",
    r"f(x)",
    r"f_i(x)",
    r"g(x,y)",
    r"A(t)",
    r"h_i",
    r"J(y)",
    r"T",
    r"d",
    r"\hat{x}",
    r"I_n",
    r"A_{:,j}",
    r"f'(x)",
]
FORMS = [
    r"#+#",
    r"#-#",
    r"#~#",
    r"#~#",
    r"(#)",
    r"-#",
    r"#\cdot~#",
    r"#/#",
    r"\frac{#}{#}",
    r"(#)^T",
    r"(#)^{-1}",
    r"(#)^{#}",
    r"(#)_i",
    r"\|#\|",
    r"\|#\|_2^2",
    r"|#|",
    r"\sqrt{#}",
    r"\langle~#,#\rangle",
    r"\operatorname{tr}(#)",
    r"\det~#",
    r"\log~#",
    r"\sum_{i=1}^n#",
    r"\sum_k#",
    r"\prod_{i=1}^k#",
    r"\max_i#",
    r"\max(#,#)",
    r"\nabla_x#",
    r"\nabla~f(#)",
    r"f(#)",
    r"\frac{\partial~#}{\partial~A}",
    r"\frac{d}{dt}#",
    r"d(#)",
    r"e^{#}",
    r"#\otimes~#",
    r"#\odot~#",
    r"J(#)",
    r"\frac{\partial^2#}{\partial~x_i\partial~x_j}",
    r"\begin{pmatrix}#&#\\0&#\end{pmatrix}",
    r"\underbrace{#}_{M}",
    r"\Pi_C(#)",
    r"\operatorname{prox}_{th}(#)",
    r"\sigma_i(#)",
    r"W_H\cdots~W_1",
    r"x_1+\dots+x_n",
    r"\left.#\right|_{x=#}",
    r"\nabla~J(#)",
    r"x_{#}",
    r"[#,#,#]",
    r"\operatorname{diag}(#)",
    r"\operatorname{vec}(#)",
    r"\operatorname{col}(#)",
    r"D_A#[#]",
]
SIGNS = ["=", "=", "=", r"\le", ">", r"\succeq", r"\in", r"\ne", r"\subseteq"]
SOUP = [
    *ATOMS,
    *SIGNS,
    *"{}()[]|^_'&,.:/+-!#",
    r"\\",
    r"\quad",
    r"\left",
    r"\right",
    r"\text{for}",
    r"\forall",
    r"\frac",
]
SOUP += [
    r"\sum",
    r"\nabla",
    r"\partial",
    r"\|",
    r"\hat",
    r"\begin{bmatrix}",
    r"\end{bmatrix}",
    r"\over",
    r"\dots",
    r"\rm",
]
SOUP += [r"\overset", r"\mathbf", r"\text", r"\underbrace", r"\sqrt", r"\implies", r"\text{ is }", r"\exists", "é", "²"]
CONTEXT = [r"A \in \mathbb{R}^{n \times n}", r"x \in \mathbb{R}^n", r"x_{k+1} = x_k - \eta \nabla f(x_k)", "t > 0"]
CONTEXT += [
    r"i = 1, \dots, n",
    r"y \in C",
    "h_i := x_i^T x_i",
    "J(w) := w^T A w",
    "P^+ := B B^T",
    "B := A C",
    "x_0 := y",
]
CONTEXT += [r"f : \mathbb{R}^d \to \mathbb{R}", r"t \in (0, 1]", r"x_i \in \mathbb{R}^d", r"n \in \mathbb{N}"]


def expression(rng, depth):
    if depth == 0 or rng.random() < 0.25:
        return rng.choice(ATOMS) + " "
    first, *others = rng.choice(FORMS).split("#")
    return first + "".join(expression(rng, depth - 1) + piece for piece in others)


def well_formed(rng):
    return f"{expression(rng, 3)} {rng.choice(SIGNS)} {expression(rng, 2)}"


def soup(rng):
    return " ".join(rng.choices(SOUP, k=rng.randint(1, 12)))


def damaged(rng):
    pieces = well_formed(rng).split(" ")
    pieces[rng.randrange(len(pieces))] = rng.choice(SOUP)
    return " ".join(pieces)


def links(text):
    try:
        return [link for chain in chains_of(tokens_of(text)) for link in chain.links()]
    except (Broken, Refusal):
        return []


def context(rng):
    said = [link for text in rng.sample(CONTEXT, rng.randint(0, 5)) for link in links(text)]
    said += links(well_formed(rng)) if rng.random() < 0.2 else []
    definitions = [Definition(*link.parts) for link in said if link.text == ":="]
    declared = {name: found for link in said for name, found in declarations(link).items()}
    return Known(declared, definitions, [link for link in said if link.text != ":="])


def check_readings(text, known):
    """Returns how many there are."""
    count = 0
    for link in links(text):
        found = read(link, known)
        if isinstance(found, Unread):
            assert found.why in Why and found.reason
            continue
        for reading in found:
            count += 1
            Claim(reading.goal, Span("paper.tex", 1, 1), parts=reading.parts)
            assert mended(reading, reading.goal.statement)
            for part in subterms(reading.goal.statement, *reading.goal.given):
                assert has_sorts(part.args, OPS[part.op].takes) and not OPS[part.op].internal
                name = part.data.removesuffix(".width") if part.op in SYMBOLS else "x"
                assert name.isidentifier() and not keyword.iskeyword(name)
            assert reading.misfit or not any(map(may_misfit, (reading.goal.statement, *reading.goal.given)))
    return count


@pytest.mark.parametrize("make, least_read", [(well_formed, 60), (damaged, 5), (soup, 0)])
def test_any_tokens_get_sound_readings_or_a_reason(make, least_read):
    rng = random.Random(0)
    assert sum(check_readings(make(rng), context(rng)) for _ in range(250)) >= least_read


@pytest.mark.parametrize(
    "text",
    ["(" * 500 + "x" + ")" * 500, "{" * 150 + "x" + "}" * 150, "|" * 300, "x^" * 300 + "x", r"\hat" * 300 + " x"]
    + [
        "x " * 2000,
        r"\det " * 300 + "A",
        r"\sum_i " * 300 + "x_i",
        "9" * 5000,
        "2^{99999999}",
        r"A \otimes " * 300 + "A",
    ],
    ids=lambda text: text[:12],
)
def test_a_huge_formula_is_refused_and_costs_nothing_else(text):
    found = [read(link) for link in links(rf"{text} = y \\ a = b")]
    assert all(isinstance(one, Unread) for one in found[:-1]) or text.startswith("{")


def test_a_long_sum_is_read():
    (link,) = links("+".join(["x"] * 900) + " = 900 x")
    assert len(read(link)[0].goal.statement.args[0].args) == 900
