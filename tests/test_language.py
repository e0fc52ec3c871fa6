"""What users type: slips get a message with the file, the line and the mend, and numbers mean what they look like."""

import math
from fractions import Fraction

import numpy as np
import pytest

import proofcheck as pc
from proofcheck import Claim, Slip, check

m, n = pc.dims("m n")
A, B, C = pc.Matrix("A", n, n), pc.Matrix("B", n, n), pc.Matrix("C", m, n)
x, s, t = pc.Vector("x", n), pc.Scalar("s"), pc.Scalar("t")
k, W = pc.Index("k", 1, n), pc.Chain("W", m)


def nested(depth):
    term = t
    for _ in range(depth):
        term = pc.sin(term)
    return term


SLIPS = [
    (lambda: A * B, "A @ B"),
    (lambda: A + 1, "eye(n)"),
    (lambda: 1 - A, "eye(n)"),
    (lambda: A <= B, "psd(B - A)"),
    (lambda: A > 0, "pd(A)"),
    (lambda: A ^ 2, "A ** 2"),
    (lambda: A / B, "inv(B)"),
    (lambda: 0 <= t <= 1, "(a <= b) & (b <= c)"),
    (lambda: (t > 0) and (s > 0), "p & q"),
    (lambda: t > 0 & s > 0, "brackets"),
    (lambda: (t > 0) == (s > 0), "iff"),
    (lambda: max(s, t), "minimum(a, b)"),
    (lambda: Claim(1 + 1 == 2), "Python value True"),
    (lambda: Claim(t > 0, given=[True]), "a hypothesis is the Python value"),
    (lambda: Claim(t), "must be a statement"),
    (lambda: A[0, 0], "count from 1"),
    (lambda: W[0], "count from 1"),
    (lambda: A[1], "two indices"),
    (lambda: A[1:2, 1], "rows(A, i, j)"),
    (lambda: t * 5**0.5, "sqrt(5)"),
    (lambda: t * math.pi, "write pi"),
    (lambda: t * math.inf, "finite"),
    (lambda: math.sqrt(t), "from proofcheck"),
    (lambda: sum(x), "Sum(x[i], i)"),
    (lambda: range(n), "Index"),
    (lambda: pc.Sum(x[k], n), "over an Index"),
    (lambda: pc.trace(W), "W[i]"),
    (lambda: pc.eye(n / 2), "integer"),
    (lambda: pc.sigma(A, pc.rank(A)), "sizes and indices"),
    (lambda: pc.norm(x, "max"), '"inf", "nuc"'),
    (lambda: pc.grad(pc.trace(A), A.T), "in a symbol"),
    (lambda: pc.diff(pc.trace(A), A), "needs a direction"),
    (lambda: pc.col(A) < pc.col(B), "contained in"),
    (lambda: pc.Steps(s, "<=", t, ">=", 0), "two ends"),
    (lambda: pc.constant([[1, 2], [3]]), "one length"),
    (lambda: Claim(pc.norm(x) > 0, given=[x[k] > 0]), "for_all(k, x[k] > 0)"),
    (lambda: Claim(A == pc.Matrix("A", m, m)), "two different symbols are named A"),
    (lambda: Claim(t == t, titel="x"), "title="),
    (lambda: Claim(t == t, expect="proved"), '"refuted" or "malformed"'),
    (lambda: Claim(t == t, uses=["lemma"]), "claims themselves"),
    (lambda: Claim(t == t, probability=0.5), "instances="),
    (lambda: check(t == t, engine="test"), "engines="),
    (lambda: check(t == t, digits=2), "from 15"),
    (lambda: pc.Matrix("L", 1001, 1), "at most 1000"),
    (lambda: A ** (10**9), "at most 10000"),
    (lambda: t + 10**3000, "2000 digits"),
    (lambda: pc.diff(t, t, order=7), "up to 6"),
    (lambda: nested(1001), "at most 1000 deep"),
]


@pytest.mark.parametrize(("slip", "mend"), SLIPS, ids=[mend for _, mend in SLIPS])
def test_a_slip_names_its_place_and_its_mend(slip, mend):
    with pytest.raises(Slip) as caught:
        slip()
    assert mend in caught.value.cause
    assert str(caught.value).startswith(f"{__file__}:{caught.value.line}: ")


def verdict(statement, given=()):
    return check(statement, given, engines="test", instances=4, hints=False).verdict


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        (0.1, Fraction(1, 10)),
        (1 / 3, Fraction(1, 3)),
        (1e-12, Fraction(1, 10**12)),
        (np.float64(22 / 7), Fraction(22, 7)),
    ],
)
def test_a_float_stands_for_the_number_that_rounds_to_it(written, meant):
    assert verdict(written * t == meant * t) == "tested"
    assert verdict(written * t == (meant + Fraction(1, 10**30)) * t) == "refuted"


def test_zero_takes_any_shape():
    assert verdict(C - C == 0) == "tested"
    assert verdict(pc.block([[A, 0], [C, 0]]) == pc.block([[A, pc.zeros(n, m)], [C, pc.zeros(m, m)]])) == "tested"
    assert verdict(pc.trace(A @ B).subs({A: 0}) == 0) == "tested"
    assert verdict(pc.null(A) == 0, [pc.invertible(A)]) == "tested"


def test_the_sides_of_a_relation_stay_where_they_were_written():
    assert repr(A @ A == A) == "A @ A == A"
    assert repr(pc.trace(A) <= t) == "trace(A) <= t"


@pytest.mark.parametrize(
    "expression",
    [
        A - (B - A),
        -(A @ B).T,
        (-t) ** 2,
        t / (s * t),
        2 / 3 * A,
        (t + 1) * (A @ x),
        1.25e-9 * t,
        (A @ B) ** n,
        t ** (1 / n),
    ],
    ids=repr,
)
def test_an_expression_prints_as_it_can_be_typed(expression):
    retyped = eval(repr(expression), {**{name: getattr(pc, name) for name in pc.__all__}, **globals()})
    assert verdict(retyped == expression) == "tested"


def test_a_sum_of_thousands_of_terms_is_not_too_deep():
    assert verdict(sum(j * t for j in range(3000)) == 3000 * 2999 // 2 * t) == "tested"


def test_a_user_operation_shows_by_its_name_and_is_differentiated():
    @pc.operation(latex="[#1, #2]")
    def bracket(a, b):
        return a @ b - b @ a

    assert repr(bracket(A, B)) == "bracket(A, B)"
    assert verdict(pc.grad(pc.inner(B, bracket(A, B)), A) == bracket(B, B.T)) == "tested"
    assert verdict(pc.grad(pc.inner(B, bracket(A, B)), A) == bracket(B.T, B)) == "refuted"
