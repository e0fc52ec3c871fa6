"""Hypotheses that a claim about an unknown function may lack: a class, a bound on the step size, a feasible start."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from itertools import permutations

from proofcheck.core.meaning.arithmetic import zeros
from proofcheck.core.meaning.functions import (
    argument_shapes,
    contains,
    convex,
    lipschitz,
    nth_function,
    smooth,
    strongly_convex,
)
from proofcheck.core.meaning.logic import for_all, ge, gt, le
from proofcheck.core.signature import is_scalar, shape
from proofcheck.core.symbols import first_of, has_matrices, has_members, index, member
from proofcheck.core.terms import ONE, Term, bind, fresh, number, subterms
from proofcheck.semantics.evaluator import is_one_matrix
from proofcheck.semantics.goal import Goal

STEP_BOUNDS = (2, 1, Fraction(1, 2), Fraction(1, 4))
"""The multiples of 1 / L that authors assume, the most generous first."""


def missing_hypotheses(goal: Goal) -> Iterator[Term]:
    """Those that give up least of the result first."""
    parts = list(subterms(goal.conclusion, *goal.hypotheses))
    functions = [_any_member(symbol, parts) for symbol in goal.symbols if symbol.op in ("function", "functions")]
    functions = [function for function in functions if len(argument_shapes(function)) == 1]
    scalars = [symbol for symbol in goal.symbols if symbol.op == "var" and is_scalar(symbol)]
    steps = step_sizes(parts)
    classes = [part for part in parts if part.op in ("smooth", "strongly_convex", "lipschitz")]

    # One that is concave too would be affine.
    concave = {_symbol(part.args[0]) for part in subterms(*goal.given) if part.op == "concave"}
    found = [convex(function) for function in functions if is_scalar(function) and _symbol(function) not in concave]
    # A step that an equation sets is not the reader's to choose.
    defined = {side for hypothesis in goal.hypotheses if hypothesis.op == "eq" for side in hypothesis.args}
    found += _bounds_on_steps([step for step in steps if step not in defined], classes)
    for function in functions:
        # A constant in two classes of one function would leave only paraboloids, or constant functions.
        taken = [
            *steps,
            *[part.args[1] for part in classes if part.args[0].free & function.free >= {_symbol(function)}],
        ]
        makers = (smooth, strongly_convex, lipschitz) if is_scalar(function) else (lipschitz,)
        found += [make(function, constant) for make in makers for constant in scalars if constant not in taken]
    found += _feasible_points(goal, parts)
    found += [sign(scalar, 0) for scalar in scalars for sign in (ge, gt)]
    sides = [symbol for symbol in goal.symbols if symbol.op == "dim" and symbol in _sides_of_matrices(goal)]
    found += [le(first, second) for first, second in permutations(sides, 2)]
    closed = (for_all_indices(statement, goal) for statement in found)
    return (statement for statement in dict.fromkeys(closed) if statement not in goal.hypotheses)


def _sides_of_matrices(goal: Goal) -> set[Term]:
    """Of those that are no vectors."""
    shapes = [shape(symbol) for symbol in goal.symbols if symbol.op == "var"]
    return {side for sides in shapes if ONE not in sides for side in sides}


def _symbol(function: Term) -> Term:
    return function.args[0] if function.op == "nth_function" else function


def _any_member(symbol: Term, parts: list[Term]) -> Term:
    """Of a family of functions, with the claim's own index if it has one for them."""
    if symbol.op != "functions":
        return symbol
    written = [part for part in parts if part.op == "index" and part.args == (ONE, symbol.args[0])]
    return nth_function(symbol, written[0] if written else fresh(index("k", ONE, symbol.args[0]), *parts))


def step_sizes(parts: list[Term]) -> list[Term]:
    """The scalar symbols that multiply a vector, or that are the step of a proximal map."""
    factors = [part.args[2] for part in parts if part.op == "prox"]
    factors += [arg for part in parts if part.op == "mul" and not is_scalar(part) for arg in part.args]
    return list(dict.fromkeys(factor for factor in factors if is_one_matrix(factor) and is_scalar(factor)))


def _bounds_on_steps(steps: list[Term], classes: list[Term]) -> Iterator[Term]:
    moduli = [part.args[1] for part in classes if part.op == "strongly_convex"]
    # A map's Lipschitz constant bounds a step as a gradient's does.
    constants = [part.args[1] for part in classes if part.op == "smooth" or not is_scalar(part.args[0])]
    for step in steps:
        for constant in dict.fromkeys(constants):
            if step not in constant.free:
                widest, *others = (le(step * constant, number(bound)) for bound in STEP_BOUNDS)
                yield from (widest, *[le(step * (constant + modulus), 2) for modulus in moduli], *others)


def _feasible_points(goal: Goal, parts: list[Term]) -> Iterator[Term]:
    """A point that is projected is meant to lie anywhere."""
    projected = {part.args[1] for part in parts if part.op == "project"}
    for convex_set in (symbol for symbol in goal.symbols if symbol.op == "set"):
        symbols = [symbol for symbol in goal.symbols if has_matrices(symbol) and symbol not in projected]
        points = [member(symbol, first_of(symbol)) if has_members(symbol) else symbol for symbol in symbols]
        yield contains(convex_set, zeros(*convex_set.args))
        yield from (contains(convex_set, point) for point in points if shape(point) == convex_set.args)


def for_all_indices(statement: Term, goal: Goal) -> Term:
    for symbol in sorted(statement.free, key=lambda symbol: symbol.data):
        if symbol.op == "index" and symbol not in goal.symbols:
            statement = for_all(bind(symbol, statement))
    return statement
