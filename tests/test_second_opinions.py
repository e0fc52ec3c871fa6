"""With a fault put into one engine, another must notice, and the result must say so."""

import subprocess
import sys

import pytest

import proofcheck as pc
import proofcheck.prove.entry
from proofcheck import Claim, check
from proofcheck.derive.fractions import Polynomials
from proofcheck.judge.mends import Mender
from proofcheck.numbers.certified import Certified
from proofcheck.search.evidence import deciding
from proofcheck.semantics.certifier import Ruling

n = pc.dims("n")
A, B, x, t = pc.Matrix("A", n, n), pc.Matrix("B", n, n), pc.Vector("x", n), pc.Scalar("t")
CYCLIC = pc.trace(A @ B) == pc.trace(B @ A)


@pytest.mark.parametrize(
    ("statement", "given"),
    [
        (pc.grad(x.T @ x, x) == 2 * x, []),
        (pc.grad(x.T @ A @ x, x) == 2 * A @ x, [pc.pd(A)]),
        (pc.diff(pc.tanh(t), t) == 1 - pc.tanh(t) ** 2, [t > 0]),
    ],
    ids=repr,
)
def test_a_remainder_that_contradicts_the_other_engines_blocks_even_a_proof(monkeypatch, statement, given):
    assert check(statement, given).passed
    slope = Polynomials.slope
    monkeypatch.setattr(Polynomials, "slope", lambda *args: slope(*args) + slope(*args))
    result = check(statement, given)
    assert result.verdict == "undecided" and "SymPy rejects" in result.reason


@pytest.mark.parametrize(
    ("statement", "given"),
    [(pc.exp(2 * t) == pc.exp(t) ** 2, []), (abs(t) == t, [t >= 0]), (pc.log(t**2) == 2 * pc.log(t), [])],
    ids=repr,
)
def test_a_remainder_from_a_hidden_relation_or_an_unused_hypothesis_blocks_nothing(statement, given):
    assert check(statement, given, engines="derive test").verdict == "tested"


def test_a_remainder_leads_to_a_counterexample_that_the_digits_hid():
    statement = pc.sin(t) + pc.cos(t) ** 2 / 10**200 == pc.sin(t)
    assert check(statement, [t >= 1, t <= 2], engines="derive test", hints=False).verdict == "refuted"


@pytest.mark.parametrize("options", [{}, {"probability": 0.5, "instances": lambda rng: {A: [[1]], B: [[2]]}}])
def test_a_disagreement_with_mpmath_blocks_every_pass(monkeypatch, options):
    monkeypatch.setattr(deciding, "second_opinion", lambda goal, instances, *_: [Ruling.FAILS] * len(instances))
    result = check(Claim(CYCLIC, **options))
    assert result.verdict == "undecided" and "mpmath rejects" in result.reason


def test_mpmath_notices_a_wrong_function_in_flint(monkeypatch):
    function = Certified.function
    monkeypatch.setattr(Certified, "function", lambda self, name, array: function(self, "cos", array))
    result = check(pc.sin(t) == pc.cos(t), engines="test")
    assert result.verdict == "undecided" and "mpmath rejects" in result.reason


@pytest.fixture
def confused_prover(monkeypatch):
    """It answers every goal with the proof of another."""
    prove = proofcheck.prove.entry.prove
    monkeypatch.setattr(proofcheck.prove.entry, "prove", lambda *args, **options: prove(Claim(t == t).goal))


def test_the_kernel_refusing_the_provers_certificate_blocks_a_pass(confused_prover):
    result = check(CYCLIC)
    assert result.verdict == "undecided" and "the kernel refuses" in result.reason


def test_a_prover_that_breaks_does_not_look_like_one_that_found_nothing(monkeypatch):
    monkeypatch.setattr(proofcheck.prove.entry, "prove", lambda *args, **options: [][0])
    result = check(CYCLIC)
    assert result.verdict == "undecided" and "IndexError" in result.reason


def test_a_verdict_stands_when_the_search_for_hints_breaks_and_the_result_says_so(monkeypatch):
    monkeypatch.setattr(Mender, "hints", lambda self: 1 / 0)
    result = check(A @ B == B @ A)
    assert result.verdict == "refuted" and "ZeroDivisionError" in result.reason


def test_a_claim_that_is_refuted_at_once_loads_neither_the_prover_nor_sympy():
    script = (
        "import sys; from proofcheck import Scalar, check; t = Scalar('t'); check(t == 2 * t, hints=False);"
        "print(sorted({'sympy', 'proofcheck.prove'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "[]\n"
