"""A typed statement and its hypotheses as a claim, at the most general shapes that fit."""

from __future__ import annotations

import ast
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from proofcheck.core.terms import Term
from proofcheck.language.claims import Claim
from proofcheck.language.expressions import size_term, statement_term
from proofcheck.language.inference import Symbols, infer
from proofcheck.language.inference.forms import shapes_in
from proofcheck.language.slips import Slip
from proofcheck.language.symbols import dims
from proofcheck.language.text.chance import Chance
from proofcheck.language.text.interpreter import IDENTITY, Interpreter
from proofcheck.language.text.names import Names, names_in
from proofcheck.language.text.parsing import TYPED, is_latex, parsed
from proofcheck.language.text.shapes import is_stated_random, stated_shape
from proofcheck.semantics.goal import Goal


@dataclass(frozen=True)
class Reading:
    claim: Claim
    shapes: list[str]
    """Each symbol, as in `A: m x n`."""
    needs_size_one: bool
    doubts: tuple[str, ...] = ()
    """How each ambiguous mark of a formula in LaTeX is taken."""


def read(statement: str, given: Sequence[str] = (), shapes: Sequence[str] = ()) -> Reading:
    """The likeliest of its readings."""
    return readings(statement, given, shapes)[0]


def readings(statement: str, given: Sequence[str] = (), shapes: Sequence[str] = ()) -> list[Reading]:
    """`shapes` are written as `--shape` takes them. Raises Slip if no reading is one that a claim could make."""
    try:
        if any(map(is_latex, (statement, *given))):
            return list(_of_latex(statement, given, shapes))
        stated = dict(map(stated_shape, shapes))
        random = {stated_shape(shape)[0] for shape in shapes if is_stated_random(shape)}
        return [_reading([parsed(source) for source in (statement, *given)], stated, random)]
    except Slip as slip:
        raise Slip(slip.cause, TYPED) from None


def _of_latex(statement: str, given: Sequence[str], shapes: Sequence[str]) -> Iterator[Reading]:
    from proofcheck.language.latex.formulas import single  # Plain text does not wait for it to load.

    for found in single.readings_of(statement, given, shapes):
        goal = Goal(single.as_derivation(found.goal.statement), found.goal.given)
        shown = shapes_in(goal.statement, *goal.given)
        yield Reading(Claim(goal, TYPED, parts=found.parts), shown, needs_size_one=False, doubts=found.doubts)


def _reading(trees: list[ast.expr], stated: dict[str, list[ast.expr]], stated_random: set[str]) -> Reading:
    names = Names(trees, stated)
    forms = names.forms()
    chance = Chance(trees, forms)
    if random := chance.random_names(stated_random, stated):
        forms = chance.forms(random, stated)

    def build(symbols: Symbols) -> list[Term]:
        interpreter = Interpreter({name: symbols[name] for name in symbols.forms}, symbols.size)
        conclusion = statement_term(interpreter.value(trees[0]), "the statement")
        return [conclusion, *[statement_term(interpreter.value(tree), "a hypothesis") for tree in trees[1:]]]

    sides = {name: [_side(side, name) for side in written] for name, written in stated.items()}
    inferred = infer(build, forms, sides, names.side_names())
    conclusion, *hypotheses = inferred.terms
    shown = inferred.symbols.shapes()
    if names.has_identity:
        shown.append(f"{IDENTITY}: the identity")
    return Reading(Claim(Goal(conclusion, tuple(hypotheses)), TYPED), shown, inferred.needs_size_one)


def _side(written: ast.expr, owner: str) -> Term:
    sizes = {name: dims(name) for name in names_in(written)}
    return size_term(Interpreter(sizes, dims).value(written), f"a side of {owner}")
