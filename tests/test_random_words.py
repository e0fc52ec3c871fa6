"""How random quantities are written, shown and misused."""

import pytest

import proofcheck as pc
from proofcheck import Cov, Expect, Prob, Slip, Var, gaussian, iid, independent
from proofcheck.core.lowering import Sequent
from proofcheck.core.signature import lower
from proofcheck.core.statement import statement_text

n, k = pc.dims("n k")
i, c, u, a = pc.Index("i", 1, k), pc.Scalar("c"), pc.Vector("u", n), pc.Family("a", k)
X, Y, x = pc.Scalar("X", random=True), pc.Scalar("Y", random=True), pc.Vector("x", n, random=True)
g, w = pc.Family("g", k, random=True), pc.Sequence("w", k, n, random=True)
G = pc.Matrix("G", n, k, random=True)


@pytest.mark.parametrize(
    "written",
    [
        "Expect(X * Y, given=[X, w.upto(i - 1), g[i]])",
        "Var(Expect(X, given=[g]))",
        "Cov(x) + Cov(x, w[i], given=[Y])",
        "Prob((X >= c) & (Y < 0))",
        "independent(X, [Y, g[1]], w) & independent(g) & iid(w)",
        "gaussian(x, u, eye(n)) & gaussian(G) & rademacher(g[i])",
    ],
)
def test_a_term_prints_as_it_is_written(written):
    assert repr(eval(written, {name: getattr(pc, name) for name in pc.__all__} | globals())) == written


def test_verify_says_what_is_random_and_what_is_assumed():
    shown = statement_text(Sequent((Var(X, given=[g]) >= c).term))
    assert shown.startswith("Var(X, given=[g]) >= c\n") and "Matrix(c, 1, 1)" in shown
    assert "Family(g, k, 1, 1, random=True)" in shown and "expectations converge absolutely" in shown


def test_subs_is_textual_under_an_expectation():
    assert lower(Expect(c * X, given=[X]).subs({c: X, X: Y}).term) is Expect(X * Y, given=[Y]).term
    assert lower(Var(X).subs({X: X + Y}).term) is lower(Var(X + Y).term)
    assert lower(Expect(g[i]).subs({g: (h := pc.Family("h", k, random=True))}).term) is Expect(h[i]).term


@pytest.mark.parametrize(
    ("slip", "mend"),
    [
        (lambda: Expect(X, given=[c]), "declare c with random=True"),
        (lambda: Expect(X, given=[a[i]]), "declare a with random=True"),
        (lambda: a.upto(i), "declare it with random=True"),
        (lambda: Expect(X, given=[X + Y]), "add the hypothesis z == X + Y"),
        (lambda: Prob(X > 0, given=[Y > 0]), "Prob(p & q) / Prob(q)"),
        (lambda: Expect(X, Y), "given=[x]"),
        (lambda: Expect(X > 0), "write Prob(X > 0)"),
        (lambda: Prob(X), "must be a statement"),
        (lambda: Expect(x, x, u, pc.eye(n)), "gaussian(x, u, eye(n))"),
        (lambda: Var(x), "trace(Cov(x))"),
        (lambda: Cov(G), "vec(G)"),
        (lambda: pc.grad(X**2, X), ".subs({z: X})"),
        (lambda: pc.for_all(X, X**2 >= 0), "every distribution already"),
        (lambda: pc.function_of(x, pc.norm(x)), "use a fixed symbol"),
        (lambda: pc.critical(X**2, X), "for a fixed symbol z"),
        (lambda: a[X], "random weights"),
        (lambda: gaussian(X, Y, 1), "a parameter of gaussian must be fixed"),
        (lambda: gaussian(u), "declare it with random=True"),
        (lambda: gaussian(x, 0, c), "write c * eye(n)"),
        (lambda: gaussian(g), "for_all(i, gaussian(g[i]))"),
        (lambda: independent(X), "two random symbols or more"),
        (lambda: independent(X, c), "c is not random"),
        (lambda: iid(a), "declare a with random=True"),
        (lambda: iid(X, Y), "for one family"),
        (lambda: w.upto(i) + u, "given=[w.upto(i)]"),
        (lambda: pc.Scalar("Z", random="normal"), "gaussian(x)"),
        (lambda: pc.Claim(X == pc.Scalar("X")), "random=True"),
    ],
)
def test_a_slip_gets_its_mend(slip, mend):
    with pytest.raises(Slip) as caught:
        slip()
    assert mend in str(caught.value)
