"""The NumPy programs in reports are run, and compared with what the checker computes."""

from fractions import Fraction

import numpy as np
import pytest
from every_operation import EXPRESSIONS, STATEMENTS

import proofcheck as pc
from proofcheck.core.signature import OPS
from proofcheck.numbers.floats import FLOATS
from proofcheck.numbers.values import TRUE
from proofcheck.ops import IMPLEMENTATIONS
from proofcheck.report.numpy_source import can_write
from proofcheck.report.snippet import snippet
from proofcheck.semantics.evaluator import Evaluator
from proofcheck.semantics.instance import slots

SIZES = {"m": 3, "n": 2, "i": 2, "k": 1} | {f"W.width({layer})": width for layer, width in enumerate([2, 3, 1, 2])}


def point(goal):
    rng = np.random.default_rng(1)
    arrays = {
        name: np.eye(*shape)
        if name.startswith("basis")
        else rng.choice([-1, 1], shape) * rng.integers(1, 30, shape) / 8
        for name, shape in slots(goal.symbols, SIZES).items()
    }
    values = {name: [[str(Fraction(entry)) for entry in row] for row in array] for name, array in arrays.items()}
    return {"sizes": SIZES, "values": values}, Evaluator(FLOATS, SIZES, {name: a[None] for name, a in arrays.items()})


def run(source):
    variables = {}
    exec(source, variables)
    return variables


@pytest.mark.parametrize("expression", EXPRESSIONS, ids=repr)
def test_the_program_computes_what_the_checker_does(expression):
    goal = pc.Claim(expression == 77 * pc.ones(*expression.shape)).goal
    counterexample, evaluate = point(goal)
    program = snippet(goal, counterexample, {})
    assert program.reproduces, program.source
    expected = evaluate(goal.conclusion.args[0]).data[0]
    found = np.atleast_2d(run(program.source)["left"])
    assert found.shape == expected.shape
    assert np.allclose(found, expected, rtol=1e-7, atol=1e-9)


@pytest.mark.parametrize("statement", STATEMENTS, ids=repr)
def test_the_program_decides_what_the_checker_does(statement):
    for goal in (pc.Claim(statement).goal, pc.Claim(~statement).goal):
        counterexample, evaluate = point(goal)
        holds = evaluate(goal.conclusion).outcome()[0] == TRUE
        assert snippet(goal, counterexample, {}).reproduces == (not holds)


def quantifies(op):
    """It is established by bounds and witnesses, and not read off one evaluation."""
    return op.sort == "statement" and IMPLEMENTATIONS[op.name].evaluate is not None and op.name != "symmetric"


def test_every_operation_can_be_written_in_numpy():
    rules = {OPS[name]: record.value or record.decide or record.evaluate for name, record in IMPLEMENTATIONS.items()}
    # The search registers operations of its own, which no claim can hold.
    stated = [op for op, rule in rules.items() if rule and rule.__module__.startswith("proofcheck.ops")]
    assert len(stated) > 60
    assert [op.name for op in stated if not (can_write(op) or quantifies(op))] == []


@pytest.mark.parametrize(
    "names",
    [
        ("</script><b>", "a | b", "$x_1$"),
        ("np", "lambda", "left"),
        ("sum", "equal", "TOL"),
        ("A'", "A", "A_"),
        ("1", "ﬁ", "fi"),
        ("x\nraise SystemExit", '"""', "\\"),
    ],
)
def test_any_name_serves(names):
    a, b, c = (pc.Matrix(name, 2, 2) for name in names)
    goal = pc.Claim(a @ b == c).goal
    counterexample, evaluate = point(goal)
    program = snippet(goal, counterexample, {})
    assert program.reproduces
    assert np.allclose(run(program.source)["left"], evaluate(goal.conclusion.args[0]).data[0])


def test_a_gap_below_floats_is_admitted():
    t = pc.Scalar("t")
    goal = pc.Claim(t + Fraction(1, 10**30) <= t).goal
    program = snippet(goal, {"sizes": {}, "values": {"t": [["1"]]}, "arithmetic": "exact"}, {})
    assert not program.reproduces
    assert "float64 does not resolve it" in program.source
    assert run(program.source)["holds"]


def test_a_point_outside_the_hypotheses_reproduces_nothing():
    t = pc.Scalar("t")
    goal = pc.Claim(t > 2, given=[t > 5]).goal
    assert not snippet(goal, {"sizes": {}, "values": {"t": [["1"]]}}, {}).reproduces
