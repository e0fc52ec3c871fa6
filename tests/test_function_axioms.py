"""The axioms and lemmas about functions and sets hold for explicit ones: with kinks, concave, affine, and at size 0."""

from zlib import crc32

import numpy as np
import pytest
from function_oracle import FunctionWorld, Layer, Region, Separable
from kernel_oracle import Unclear

from proofcheck.core.kernel.axioms import theorem
from proofcheck.core.kernel.formulas import FALSE, Meter, conjuncts
from proofcheck.core.kernel.normal import Algebra
from proofcheck.core.kernel.rules import Context, check
from proofcheck.core.terms import ONE, Rejected, node, number, substitute

CONSTANTS = (-1, 0, 0, 0.5, 1, 1, 2, 3)
ABOUT_CLASSES = """subgradient projection prox modulus_zero modulus chord lower_model subgradient_model lipschitz_sign
    gradient_bound smooth_gradient smooth_model modulus_bound interpolation smooth_interpolation projected segment
    lipschitz_entries"""


def separable(rng, entries):
    return Separable(*(rng.choice(choices) for choices in ([-1, 0, 0, 1], [0, 1], [0, 0, 0, 1], [-1, 0, 1])), entries)


def instance(name, rng):
    """The formula at small sizes, and values for its symbols."""
    m, n = int(rng.choice([0, 1, 1, 2, 3])), int(rng.integers(1, 3))
    parameters = theorem(name).parameters
    sizes = {each: number({"m": m, "n": n}.get(each.data, 1)) for each in parameters if each.op == "integer"}
    args, values = [substitute(each, sizes) for each in parameters], {}
    for parameter, symbol in zip(parameters, args, strict=True):
        if symbol.op == "var" and parameter.args == (ONE, ONE):
            values[symbol] = rng.choice(CONSTANTS)
        elif symbol.op == "var":
            values[symbol] = rng.integers(-3, 4, [int(side.data) for side in symbol.args]) / 2
        elif symbol.op == "set":
            values[symbol] = Region(rng.choice([0, 1]), rng.choice([0, 1, 3]), rng.random() < 0.5)
        elif symbol.data == "phi":
            values[symbol] = separable(rng, 1)
        elif symbol.op == "function":
            values[symbol] = Layer(rng.integers(-2, 3, (m, n))) if symbol.data == "F" else separable(rng, m * n)
    formula = Context((), Algebra((), Meter(10**9))).proves(node("axiom", *args, data=name))
    return formula, values


def trials(name, count):
    """For each instance: the truth of its premises, and that of its conclusion."""
    rng = np.random.default_rng(crc32(name.encode()))
    for _ in range(count):
        try:
            formula, values = instance(name, rng)
            premise, conclusion = formula.args if formula.op == "implies" else (None, formula)
            world = FunctionWorld(values, [])
            yield [world.holds(part) for part in (conjuncts(premise) if premise else [])], world.holds(conclusion)
        except (Rejected, Unclear):
            continue


@pytest.mark.parametrize("name", ABOUT_CLASSES.split())
def test_it_holds_for_explicit_functions_and_sets(name):
    conclusions = [conclusion for premises, conclusion in trials(name, 120) if all(premises)]
    assert len(conclusions) >= 3 and all(conclusions)


@pytest.mark.parametrize("name", ["slope", "jacobian_slope", "integral"])
def test_an_axiom_of_calculus_holds_with_the_best_constant_that_its_premise_allows(name):
    rng, tight = np.random.default_rng(1), 0
    for _ in range(60):
        formula, values = instance(name, rng)
        (has_derivative, steps), conclusion = formula.args[0].args, formula.args[1]
        a = next(symbol for symbol in values if symbol.data == "a")
        step, body = steps.args[0].args
        world = FunctionWorld(values | {a: 0}, [])
        if not world.holds(has_derivative):
            continue
        low, high = body.args[1].args
        grid = np.r_[1e-6, np.linspace(0.025, 1, 40)]
        gaps = np.array([world.with_value(step, r)(high - low).item() for r in grid])
        world = world.with_value(a, -gaps.min() if name == "integral" else (gaps / grid).min())
        margin = world(conclusion.args[1] - conclusion.args[0]).item()
        assert margin > -1e-2, values
        tight += margin < 1e-2
    assert tight > 10


@pytest.mark.parametrize(("name", "place"), [("prox", 0), ("prox", 1), ("lower_model", 1), ("interpolation", 1)])
def test_the_trials_would_notice_a_missing_premise(name, place):
    others_hold = [
        conclusion for premises, conclusion in trials(name, 200) if all(premises[:place] + premises[place + 1 :])
    ]
    assert not all(others_hold)


@pytest.mark.parametrize("word", ["convex", "strongly_convex", "smooth", "lipschitz"])
def test_a_definition_agrees_with_the_class_that_a_function_has_by_construction(word):
    rng, truths = np.random.default_rng(2), set()
    f, constant = node("function", ONE, ONE, ONE, ONE, data="f"), node("var", ONE, ONE, data="c")
    member = node(word, f) if word == "convex" else node(word, f, constant)
    both_ways = Context((), Algebra((), Meter(10**9))).proves(node("axiom", member, data="definition"))
    for _ in range(14):
        values = {f: separable(rng, 1), constant: rng.choice(CONSTANTS)}
        world = FunctionWorld(values, [-9, -7, -0.5, 0, 0.5, 9])
        assert world.holds(both_ways), values
        truths.add(bool(world.holds(member)))
    assert truths == {True, False}


def test_only_a_class_has_a_definition():
    f = node("function", ONE, ONE, ONE, ONE, data="f")
    for statement in (node("differentiable", f), node("concave", f), FALSE):
        with pytest.raises(Rejected, match="only a class"):
            check(FALSE, node("axiom", statement, data="definition"))
