"""A typed statement and its hypotheses as a claim, at the most general shapes that fit."""

from __future__ import annotations

import ast
import re
from collections.abc import Sequence
from dataclasses import dataclass

from proofcheck.core.terms import Term
from proofcheck.language.claims import Claim
from proofcheck.language.expressions import size_term, statement_term
from proofcheck.language.inference import Symbols, infer
from proofcheck.language.python.causes import cause
from proofcheck.language.slips import Slip
from proofcheck.language.spans import Span
from proofcheck.language.symbols import dims
from proofcheck.language.text.interpreter import IDENTITY, PRODUCTS_ARE_WRITTEN_OUT, Interpreter
from proofcheck.language.text.names import Names, names_in
from proofcheck.semantics.goal import Goal

_SPAN = Span("<statement>", 1, 1)
_BETWEEN_SIDES = re.compile(
    r"""\s+x\s+ | \s*[×,]\s*
      | (?<=\b\w)x(?=\w\b)  # mxn
      | (?<=\d)x(?=\d)      # 10x3""",
    re.VERBOSE,
)


@dataclass(frozen=True)
class Reading:
    claim: Claim
    shapes: list[str]
    """Each symbol, as in `A: m x n`."""
    needs_size_one: bool


def read(statement: str, given: Sequence[str] = (), shapes: Sequence[str] = ()) -> Reading:
    """`shapes` are written as `--shape` takes them. Raises Slip if no reading is one that a claim could make."""
    stated = dict(map(_stated_shape, shapes))
    trees = [_parsed(source) for source in (statement, *given)]
    try:
        return _reading(trees, stated)
    except Slip as slip:
        raise Slip(slip.cause, _SPAN) from None


def _reading(trees: list[ast.expr], stated: dict[str, list[ast.expr]]) -> Reading:
    names = Names(trees, stated)

    def build(symbols: Symbols) -> list[Term]:
        interpreter = Interpreter({name: symbols[name] for name in symbols.forms}, symbols.size)
        conclusion = statement_term(interpreter.value(trees[0]), "the statement")
        return [conclusion, *[statement_term(interpreter.value(tree), "a hypothesis") for tree in trees[1:]]]

    sides = {name: [_side(side, name) for side in written] for name, written in stated.items()}
    inferred = infer(build, names.forms(), sides, names.side_names())
    conclusion, *hypotheses = inferred.terms
    shown = inferred.symbols.shapes()
    if names.has_identity:
        shown.append(f"{IDENTITY}: the identity")
    return Reading(Claim(Goal(conclusion, tuple(hypotheses)), _SPAN), shown, inferred.needs_size_one)


def _parsed(source: str) -> ast.expr:
    try:
        return ast.parse(f"({source.strip()}\n)", mode="eval").body  # In brackets, it may run over several lines.
    except (SyntaxError, ValueError) as error:
        raise Slip(f"in {source}: {_mend_of_syntax(source, error)}", _SPAN) from None


def _mend_of_syntax(source: str, error: Exception) -> str:
    """For the habits of papers and of MATLAB; otherwise what Python says."""
    if re.search(r"[^=<>!]=[^=]", source) and "==" not in source:
        return "= assigns in Python; write == for an equation"
    without_strings = re.sub(r"""(?<![\w)])(['"]).*?\1""", "''", source)
    if re.search(r"[\w)]'", without_strings):
        return "write A.T for a transpose"
    if re.search(r"\blambda\b", source):
        return "lambda is a word of Python's own; write lam or λ"
    has_only_known_characters = all(character.isascii() or character.isidentifier() for character in source)
    brackets_match = all(source.count(left) == source.count(right) for left, right in ("()", "[]", "{}"))
    if has_only_known_characters and brackets_match and re.search(r"\w\s+\w|\b\d+[A-Za-z]|\)\s*\w", without_strings):
        return PRODUCTS_ARE_WRITTEN_OUT
    return cause(error)


def _stated_shape(option: str) -> tuple[str, list[ast.expr]]:
    found = re.fullmatch(r"\s*(\w+)\s*[:=]\s*(\S.*?)\s*", option)
    sides = _BETWEEN_SIDES.split(found[2].strip("()")) if found else []
    if not found or len(sides) > 2 or not all(re.fullmatch(r"[\w\s+*-]+", side) for side in sides):
        raise Slip(f'--shape is written as "A: m x n", "x: n" or "t: scalar", not "{option}"', _SPAN)
    return found[1], [] if sides == ["scalar"] else [_parsed(side) for side in sides]


def _side(written: ast.expr, owner: str) -> Term:
    sizes = {name: dims(name) for name in names_in(written)}
    return size_term(Interpreter(sizes, dims).value(written), f"a side of {owner}")
