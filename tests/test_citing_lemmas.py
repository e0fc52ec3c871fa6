"""`uses=[lemma(...)]`: a shipped lemma guides a proof, and is never assumed beyond its premises."""

import json

import commands
import pytest

from proofcheck import (
    Claim,
    Index,
    Matrix,
    Product,
    Scalar,
    Slip,
    Steps,
    Vector,
    adjugate,
    check,
    det,
    dims,
    eigenvalue,
    eye,
    inner,
    lemma,
    operation,
    psd,
    rank,
    symmetric,
    trace,
)

m, n = dims("m n")
S, T, X, Y = Matrix("S", n, n), Matrix("T", n, n), Matrix("X", m, n), Matrix("Y", m, n)
u, w, c, i = Vector("u", n), Vector("w", n), Scalar("c"), Index("i", 1, n)


@operation
def doubled(a):
    return a + a


def verdict(statement, given=(), uses=()):
    return check(Claim(statement, given, uses=uses), hints=False, engines="test,prove").verdict


HELPED = {
    "by its terms": (adjugate(S + u @ w.T) @ u == adjugate(S) @ u, [], lemma("adjugate_update")),
    "by its premise": (rank(X) == trace(Y.T @ X), [X @ Y.T @ X == X], lemma("rank_by_inverse")),
    "under a product": (det(S + c * eye(n)) == Product(eigenvalue(S, i) + c, i), [symmetric(S)], lemma("det_shifted")),
    "at given values": (
        det(S + 2 * u @ w.T) == det(S) + 2 * inner(w, adjugate(S) @ u),
        [],
        lemma("cofactors", A=S, x=doubled(u), y=w),
    ),
    "at some given values": (det(S + u @ w.T) - det(S) == inner(w, adjugate(S) @ u), [], lemma("cofactors", x=u)),
}


@pytest.mark.parametrize("how", HELPED)
def test_a_cited_lemma_is_taken(how):
    statement, given, citation = HELPED[how]
    proof = check(Claim(statement, given, uses=[citation]), engines="test,prove").proof
    assert ["axiom", citation.name] in [row[:2] for row in proof["certificate"]["nodes"]]


def test_it_serves_each_line_and_outlasts_more_hypotheses():
    statement, _, citation = HELPED["by its terms"]
    lines = Steps(adjugate(S + u @ w.T) @ u, "==", adjugate(S) @ u, "==", adjugate(S.T).T @ u)
    assert verdict(lines, uses=[citation]) == "proved"
    assert check(Claim(statement, uses=[citation]), given=[n >= 2]).verdict == "proved"


def test_its_premises_are_not_assumed():
    assert verdict(rank(X) == trace(Y.T @ X), uses=[lemma("rank_by_inverse", M=X, U=Y.T)]) == "refuted"
    unproved = check(Claim(det(S) + det(T) <= det(S + T), [psd(S)], uses=[lemma("det_sum")]), engines="prove")
    assert unproved.proof is None


def test_one_that_does_not_fit_changes_nothing():
    assert verdict(trace(X @ Y.T) == inner(X, Y), uses=[lemma("weyl"), lemma("det_product", A=X, B=Y)]) == "proved"


@pytest.mark.parametrize(
    ("slip", "words"),
    [
        (lambda: lemma("Weil"), 'did you mean lemma("weyl")?'),
        (lambda: lemma("../stored/weyl"), "there is no lemma"),
        (lambda: lemma(Claim(c == c)), "goes into uses= as it is"),
        (lambda: lemma("weyl", X=S), "no letter X; it has A, B, i, j, n"),
        (lambda: lemma("weyl", i=c), "i in weyl must be an integer"),
        (lambda: lemma("weyl", A="S"), "is no expression"),
        (lambda: lemma("last_term"), "leave it out"),
        (lambda: Claim(S == S, uses=[lemma("weyl", B=T)]), "mentions T, which is no free symbol"),
        (lambda: Claim(S == S, uses=["weyl"]), 'uses=[lemma("weyl")]'),
    ],
)
def test_a_slip_says_what_to_write(slip, words):
    with pytest.raises(Slip) as raised:
        slip()
    assert words in str(raised.value)
    assert raised.value.file == __file__


def test_a_report_lists_it_beside_the_claims_that_are_used(tmp_path):
    (tmp_path / "paper.py").write_text(
        """from proofcheck import *
n = dims("n")
S, u = Matrix("S", n, n), Vector("u", n)
first = Claim(S.T.T == S)
second = Claim(adjugate(S + u @ u.T) @ u == adjugate(S) @ u, uses=[first, lemma("adjugate_update", A=S)])
"""
    )
    assert commands.call(tmp_path, "run", "paper.py", "--out", "out", "--jobs", "1").returncode == 0
    record = json.loads((tmp_path / "out" / "report.json").read_bytes())["claims"][1]
    assert (record["verdict"], record["uses"]) == ("proved", ["paper.py::first"])
    assert record["lemmas"] == ['lemma("adjugate_update", A=S)']
    for view, name in (("README.md", "adjugate_update"), ("index.html", "the adjugate after an update")):
        shown = (tmp_path / "out" / view).read_text(encoding="utf-8")
        assert name in shown
        assert "not in this run" not in shown
    (certificate,) = (tmp_path / "out" / "certificates").glob("*second*")
    assert commands.call(tmp_path, "verify", str(certificate)).returncode == 0
