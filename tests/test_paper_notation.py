"""Notation that the language has no word for, or that only the whole paper settles. Each true line has a false twin."""

import pytest
from papers import paper

from proofcheck.judge.links import LinkChecker
from proofcheck.judge.result import Options
from proofcheck.language.latex.links import find_links
from proofcheck.language.latex.reading import document_of

CHECKER = LinkChecker(Options(instances=6))
STEP = r"We run \[ x^{k+1} = x^k - \eta g^k \]"


def last_status(display, before=""):
    links = find_links(document_of(paper(rf"{before} Then \[ {display} \]"))).links
    return CHECKER.outcome(links[-1]).status


@pytest.mark.parametrize(
    ("true", "false"),
    [
        (r"\sum_{i=1}^n a_i = \sum_{i \in S} a_i + \sum_{i \notin S} a_i", r"\sum_{i=1}^n a_i = \sum_{i \in S} a_i"),
        (
            r"\sum_{i \in S \cup T} a_i + \sum_{i \in S \cap T} a_i = \sum_{i \in S} a_i + \sum_{i \in T} a_i",
            r"\sum_{i \in S \cup T} a_i = \sum_{i \in S} a_i + \sum_{i \in T} a_i",
        ),
        (r"\sum_{i : y_i > 0} y_i \ge \sum_{i} y_i", r"\sum_{i : y_i > 0} y_i \le \sum_{i} y_i"),
        (r"\Pr(A \cup B) \le \Pr(A) + \Pr(B)", r"\Pr(A \cup B) = \Pr(A) + \Pr(B)"),
        (r"\Pr(A^c) = 1 - \Pr(A)", r"\Pr(A \cap B) = \Pr(A) \Pr(B)"),
        (r"\lfloor x \rfloor + 1 > x", r"\lfloor x \rfloor = x"),
        (r"\lceil x \rceil \le x + 1", r"\lceil x \rceil \le x + 1 / 2"),
    ],
)
def test_what_needs_more_than_is_known_of_a_set_or_a_rounding_stays_open(true, false):
    assert (last_status(true), last_status(false)) == ("pass", "open")


@pytest.mark.parametrize(
    ("before", "display"),
    [
        ("", r"\sum_{i \in S} (a_i - b_i) = \sum_{i \in S} a_i SIGN \sum_{i \in S} b_i"),
        (STEP, r"\|x^{k+1}\|^2 = \|x^k\|^2 SIGN 2 \eta \langle x^k, g^k \rangle + \eta^2 \|g^k\|^2"),
        ("", r"(y - X b)'(y - X b) = y'y SIGN 2 b'X'y + b'X'X b"),
        ("", r"\langle f - g, f \rangle_{\mathcal{H}} = \|f\|_{\mathcal{H}}^2 SIGN \langle g, f \rangle_{\mathcal{H}}"),
    ],
)
def test_a_wrong_sign_is_found(before, display):
    assert [last_status(display.replace("SIGN", sign), before) for sign in "-+"] == ["pass", "fail"]


def test_a_set_is_counted_by_bars():
    assert last_status(r"\sum_{i \in S} 1 = |S|") == "pass"
    assert last_status(r"\sum_{i \in S} 2 = |S|") != "pass"


def test_a_plain_e_is_an_expectation_beside_a_variance():
    assert last_status(r"\operatorname{Var}(X) = E(X^2) - E(X)^2") == "pass"
    assert last_status(r"\operatorname{Var}(X) = E(X^2) + E(X)^2") != "pass"
