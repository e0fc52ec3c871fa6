"""Testing and refuting claims about random quantities, and every view of a distribution."""

import json
from fractions import Fraction
from itertools import product
from math import prod
from pathlib import Path

import pytest
from commands import call, records, report, save
from jsonschema import validate

import proofcheck as pc
from proofcheck import Cov, Expect, Mean, Prob, Sum, Var, check, for_all, gaussian, iid, independent, rademacher
from proofcheck.judge.checking import status_of
from proofcheck.language.text.reading import read
from proofcheck.report.record import claim_record

n, k, T = pc.dims("n k T")
i, t = pc.Index("i", 1, k), pc.Index("t", 0, T - 1)
c, u, A = pc.Scalar("c"), pc.Vector("u", n), pc.Matrix("A", n, n)
X, Y, Z = (pc.Scalar(name, random=True) for name in "XYZ")
y, xi = pc.Vector("y", n, random=True), pc.Family("xi", k, random=True)
W, D = pc.Sequence("W", T, random=True), pc.Sequence("D", T, random=True)
SIGNS = [independent(xi), for_all(i, rademacher(xi[i]))]
NOISY_RUN = [
    W[0] == 0,
    for_all(t, W[t + 1] == W[t] + D[t + 1]),
    for_all(t, Expect(D[t + 1], given=[W.upto(t)]) == 0),
    for_all(t, Expect(D[t + 1] ** 2, given=[W.upto(t)]) <= 1),
]


def refuted(statement, given=(), **options):
    result = check(statement, given, engines="test", **{"hints": False} | options)
    assert result.verdict == "refuted", result
    return result


def joint_outcomes(counterexample):
    """Of scalars, without the code under test."""
    tables = [
        [
            (Fraction(chance), {name: Fraction(values[row][0][0]) for name, values in table["values"].items()})
            for row, chance in enumerate(table["probabilities"])
        ]
        for table in counterexample["distribution"]
    ]
    for rows in product(*tables):
        yield prod(chance for chance, _ in rows), {name: value for _, row in rows for name, value in row.items()}


FALSE = {
    "uncorrelated for independent": (independent(X, Y), [Cov(X, Y) == 0]),
    "n for n - 1": (Expect(Mean((xi[i] - Mean(xi[i], i)) ** 2, i)) == Var(xi[1]), [iid(xi), k >= 2]),
    "a step that sees the noise": (Expect(pc.inner(u, y) / (1 + pc.norm(y) ** 2)) >= 0, [Expect(y) == u]),
    "a rare large outcome": (Expect(X**4) <= 10**6, [Expect(X**2) <= 1]),
    "independent of each, not of both": (Cov(X, Y, given=[Z]) == 0, [independent(X, Y), independent(X, Z)]),
    "almost surely": (Expect(X, given=[Y]) == Expect(X), []),
    "Gaussian beside finite": (Expect((X + Y) ** 4) == 12, [gaussian(X, 0, 1), rademacher(Y), independent(X, Y)]),
    "two dependent Gaussians": (Var(X + Y) == 2, [gaussian(X, 0, 1), gaussian(Y, 0, 1)]),
    "a sub-Gaussian tail": (Prob(X >= 1) <= pc.exp(-1), [for_all(c, Expect(pc.exp(c * X)) <= pc.exp(c**2 / 2))]),
    "many members": (Expect(Sum(xi[i], i) ** 4) <= 2.8 * k**2, [*SIGNS, k == 14]),
    "noise at every step": (Expect(W[T] ** 2) <= 7, [*NOISY_RUN, T == 8]),
}


@pytest.mark.parametrize("name", FALSE)
def test_a_counterexample_is_reproduced_by_numpy_and_replayed(name):
    claim = pc.Claim(*FALSE[name])
    result = refuted(claim)
    record = claim_record(claim, result, id="c", name="c", file="", status=status_of(claim, result), ids={})
    program = record["reproduction"]
    assert program["reproduces"], program["numpy"]
    assert "cannot be read off" not in program["numpy"]
    stored = json.loads(json.dumps(result.counterexample))
    assert refuted(claim, replay=(stored,), seed=1).counterexample == stored


@pytest.mark.parametrize("seed", range(2))
def test_the_table_is_a_counterexample_by_plain_arithmetic(seed):
    found = refuted(Expect(X**2 * Y) == 0, [Expect(X) == 0, Expect(Y) == 0, Cov(X, Y) == 0], seed=seed).counterexample

    def mean(power_of_x, power_of_y):
        return sum(chance * at["X"] ** power_of_x * at["Y"] ** power_of_y for chance, at in joint_outcomes(found))

    assert (mean(0, 0), mean(1, 0), mean(0, 1), mean(1, 1)) == (1, 0, 0, 0)
    assert mean(2, 1) == Fraction(found["sides"]["left"][0][0]) != 0


def test_a_stored_table_that_is_no_distribution_refutes_nothing():
    forged = {
        "sizes": {},
        "values": {},
        "distribution": [{"probabilities": ["2", "-1"], "values": {"X": [[["0"]], [["1"]]]}}],
    }
    assert check(Var(X) >= 0, engines="test", replay=(forged,)).verdict == "tested"


@pytest.mark.parametrize(
    ("statement", "given", "hints"),
    [
        (Var(X * Y) == Var(X) * Var(Y), [Expect(X) == 0, Expect(Y) == 0, Cov(X, Y) == 0], ["if independent(X, Y)"]),
        (Expect((X - c) ** 2) == Expect(X**2) - c**2, [], ["if Expect(X) == c"]),
        (Prob(abs(X) >= c) <= Expect(X**2) / (2 * c**2), [c > 0], ["as Prob(abs(X) >= c) <= Expect(X ** 2) / c ** 2"]),
        (Prob(X >= 0) <= 0.5, [Expect(X) == 0], []),  # That it is at most 1 is no mend.
    ],
)
def test_a_hint_names_what_is_missing(statement, given, hints):
    assert refuted(statement, given, hints=True).hints == [f"holds {hint}" for hint in hints]


@pytest.mark.parametrize(
    ("statement", "given"),
    [
        (Var(X) == Expect(Var(X, given=[Y])) + Var(Expect(X, given=[Y])), []),
        (Var(Mean(xi[i], i)) == Var(xi[1]) / k, [iid(xi)]),
        (Expect(y.T @ A @ y) == pc.trace(A), [rademacher(y)]),
        (Expect(y.T @ A @ y) == pc.trace(A) + u.T @ A @ u, [gaussian(y, u, pc.eye(n))]),
    ],
)
def test_sympy_derives_an_identity_and_mpmath_decides_instances(statement, given):
    result = check(statement, given, engines="derive,test", instances=6)
    assert result.verdict == "derived"
    assert result.instances["mpmath"] > 0


@pytest.mark.parametrize(
    ("statement", "given"),
    [
        (Expect(X**2 * Y) == 0, [Expect(X) == 0, Expect(Y) == 0, Cov(X, Y) == 0]),  # True with two outcomes.
        (Cov(X, Y * Z) == 0, [independent(X, Y), independent(X, Z), independent(Y, Z)]),
        (Prob(X > 0) == 1, []),
    ],
)
def test_what_holds_only_for_special_distributions_is_not_derived(statement, given):
    assert not check(statement, given, engines="derive", hints=False).passed


def test_a_hypothesis_about_all_directions_is_decided():
    bounded = for_all(u, Expect(pc.inner(u, y) ** 2) <= pc.norm(u) ** 2)
    assert refuted(Expect(pc.norm(y) ** 2) <= 0.5, [bounded]).counterexample["distribution"]


def test_a_count_that_is_right_only_at_neighbouring_sizes_is_refuted():
    e = pc.Vector("e", k, random=True)
    refuted((k - n) * Expect(pc.norm(e) ** 2) == k * (k - 1) / n, [Expect(e) == 0, Cov(e) == pc.eye(k), k > n])


def test_a_pass_needs_a_distribution_that_varies():
    result = check(Expect(X**3) == Expect(X) ** 3, [Expect(X**2) <= Expect(X) ** 2], engines="test")
    assert result.verdict == "undecided"
    assert "X constant" in result.reason


def test_what_has_no_exact_value_says_so():
    result = check(Expect(pc.tanh(X)) <= 0.9, [gaussian(X, 1, 1)], engines="test")
    assert result.verdict == "undecided"
    assert "tanh(X) has no exact value" in result.reason


def test_a_notebook_shows_the_table():
    assert r"\text{probability} & X & Y \\ \hline" in refuted(Cov(X, Y) == 0)._repr_markdown_()


@pytest.mark.parametrize(
    ("statement", "given", "stated", "shapes"),
    [
        ("Var(a * X + c) == a**2 * Var(X)", [], [], ["X: scalar, random", "a: scalar", "c: scalar"]),
        ("Cov(A @ x) == A @ Cov(x) @ A.T", [], [], ["A: m x n", "x: n x 1, random"]),
        ("Var(X + W) >= Var(X)", [], ["W: random scalar"], ["W: scalar, random", "X: scalar, random"]),
        (
            "Cov(Mean(g[i], i)) == Cov(g[1]) / k",
            ["iid(g)"],
            [],
            ["g: k matrices, each n x 1, random", "i: index from 1 to k"],
        ),
        ("Expect(x.T @ x, x, 0, S) == trace(S)", [], [], ["S: n x n", "x: n x 1"]),
    ],
)
def test_try_finds_which_names_are_random(statement, given, stated, shapes):
    assert read(statement, given, stated).shapes == shapes


def test_every_view_has_the_table(tmp_path):
    source = """
        k = dims("k")
        i, g = Index("i", 1, k), Family("g", k, random=True)
        slip = Claim(Var(Mean(g[i], i)) == Var(g[1]), given=[iid(g)])
    """
    save(tmp_path, {"chance.py": source})
    printed = " ".join(call(tmp_path, "run", "chance.py", "--jobs", 1, "--engines", "test").stdout.split())
    assert "probability g[1] 1/2 0 1/2 1 g[2] is an independent copy of g[1]." in printed
    assert "hint: holds as Var(Mean(g[i], i)) == Var(g[1]) / k" in printed
    validate(report(tmp_path), json.loads((Path(pc.__file__).parent / "report" / "report.schema.json").read_bytes()))
    assert r"\begin{array}" in records(tmp_path)["chance.py::slip"]["reproduction"]["latex"]
    assert "| $`1/2`$ | $`1`$ |" in (tmp_path / "reports" / "README.md").read_text("utf-8")
    assert '<table class="outcomes">' in (tmp_path / "reports" / "index.html").read_text("utf-8")
