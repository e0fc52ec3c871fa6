"""The defining facts of each letter, taken in when the letter first appears."""

from __future__ import annotations

from collections.abc import Callable

from proofcheck.core.kernel.formulas import eq, extent
from proofcheck.core.terms import Term
from proofcheck.prove.facts import Fact, combined, inside
from proofcheck.prove.scope import Scope
from proofcheck.prove.theories import determinants, matrix_letters, scalar_letters

_OPAQUE = frozenset(
    {"var", "member", "chain_product", "unit", "slot", "loop", "delta", "product", "max", "probe", "pi"}
    | {"dim", "integer", "index", "width", "min_width"}
)
_DESCRIBERS: dict[str, Callable[..., None]] = {
    "det": determinants.describe,
    **scalar_letters.DESCRIBERS,
    **matrix_letters.DESCRIBERS,
}


def describe(scope: Scope, letter: Term) -> None:
    # Rewriting would turn a product into a sum, whose logarithm does not split.
    if letter.op == "log" and len(scope.algebra.normal(letter.args[0]).terms) == 1:
        _DESCRIBERS["log"](scope, letter, *letter.args)
    scope.algebra.meter.spend(extent(letter) // 8)
    moved = letter.op not in _OPAQUE and _arguments_simplified(scope, letter)
    if letter.op in _DESCRIBERS and not (moved and letter.op in ("det", "log", "rank")):
        _DESCRIBERS[letter.op](scope, letter, *letter.args)


def _arguments_simplified(scope: Scope, letter: Term) -> bool:
    for place, arg in enumerate(
        letter.args[: 1 if letter.op in ("power", "sigma", "eigenvalue", "top_left") else None]
    ):
        reduced = scope.simplify(scope.algebra.normal(arg))
        if reduced.steps:
            same = combined(eq(arg, scope.algebra.term(reduced.poly)), reduced.witness)
            return scope.define(letter, with_argument(scope, letter, place, same))
    return False


def with_argument(scope: Scope, letter: Term, place: int, equation: Fact) -> Fact:
    def function(value: Term) -> Term:
        return letter.with_args(*letter.args[:place], value, *letter.args[place + 1 :])

    return inside(function, equation, scope.algebra.shape(letter.args[place]))
