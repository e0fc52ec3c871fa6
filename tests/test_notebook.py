"""What a notebook shows for expressions, claims and results."""

import proofcheck as pc

n = pc.dims("n")
A, B = pc.Matrix("A", n, n), pc.Matrix("B", n, n)
M = A @ B


def test_an_expression_typesets_itself():
    assert pc.inv(A.T)._repr_latex_() == r"$(A^{\top})^{-1}$"
    assert pc.psd(A)._repr_latex_() == r"$A \succeq 0$"


def test_a_deep_expression_needs_no_deep_stack():
    deep = A
    for _ in range(150):
        deep = pc.tanh(deep)
    assert pc.Claim(deep == B)._repr_markdown_().count("tanh") == 150


def test_a_claim_shows_its_hypotheses_and_names():
    shown = pc.Claim(pc.trace(M) >= 0, given=[pc.psd(A), pc.psd(B)], title="$5 *or* <b>")._repr_markdown_()
    assert r"$$\operatorname{tr}(M) \ge 0$$" in shown
    assert r"given $A \succeq 0$, $B \succeq 0$" in shown
    assert "with $M = A B$" in shown
    assert r"**<span>&#36;</span>5 \*or\* \<b\>**" in shown


def test_a_result_shows_its_conditions_and_counterexample():
    shown = pc.check(pc.inv(M) == pc.inv(A) @ pc.inv(B), engines="test", hints=False)._repr_markdown_()
    assert shown.startswith("**refuted**")
    assert r"A \text{ is invertible}" in shown
    assert r"A = \begin{bmatrix}" in shown
    assert "The left side is" in shown
