"""Chains that stand for plainer ones: those with dots, with tuples, or within an optimisation problem."""

from __future__ import annotations

from dataclasses import replace

from proofcheck.language.latex.context.conditions import (
    only_declares,
)
from proofcheck.language.latex.context.mentions import (
    is_definable,
    is_name,
    keys_in,
    members_of,
    parameters_of,
)
from proofcheck.language.latex.formulas import EMPTY, Chain, Kind, Node, Sign, relation
from proofcheck.language.latex.formulas.knowledge import sides_of
from proofcheck.language.latex.formulas.syntax import joined

_OPTIMISING = ("min", "max", "minimize", "maximize", "minimise", "maximise", "inf", "argmin", "argmax")


def without_dots(chain: Chain) -> Chain:
    r"""`a_1 \le \dots \le a_n` says at least that `a_1 \le a_n`."""
    dots = [k for k, side in enumerate(chain.sides[1:-1], 1) if side.is_word(r"\dots")]
    if not dots or any(chain.signs[k - 1].text != chain.signs[k].text for k in dots):
        return chain
    sides = [side for k, side in enumerate(chain.sides) if k not in dots]
    return replace(chain, sides=sides, signs=[sign for k, sign in enumerate(chain.signs) if k not in dots])


def one_by_one(chain: Chain) -> list[Chain]:
    r"""`(a, b) = (x, y)` is two equations, and `(a, b) \in A \times B` two memberships."""
    if [sign.text for sign in chain.signs] == [r"\in"] and chain.sides[0].text == "()":
        names, homes = chain.sides[0].parts, sides_of(chain.sides[1])
        is_product = len(names) == len(homes) > 1 and all(map(is_name, names))
        return [replace(chain, sides=list(pair)) for pair in zip(names, homes, strict=True)] if is_product else [chain]
    if [sign.text for sign in chain.signs] not in (["="], [":="]) or any(x.text != "()" for x in chain.sides):
        return [chain]
    names, values = (side.parts for side in chain.sides)
    if len(names) != len(values) or len(names) < 2 or not all(map(is_name, names)):
        return [chain]
    return [replace(chain, sides=list(pair)) for pair in zip(names, values, strict=True)]


def of_all_members(statement: Node) -> Node:
    r"""`a_1, \dots, a_n > 0` says that `a_i > 0`."""
    left, right = statement.parts
    is_a_run = len(left.items) > len(members_of(left)) == 1 and not only_declares(statement)
    return relation(members_of(left)[0], statement.text, right) if is_a_run and statement.text != "=" else statement


def is_a_problem(chain: Chain) -> bool:
    r"""As `\min_x f(x)` is on its own. What follows it in its display are its constraints."""
    first = chain.sides[0].parts[0] if chain.sides[0].kind is Kind.SUM else chain.sides[0]
    is_extreme = any(operator.base.is_word(*_OPTIMISING) for operator in first.factors[:1])
    return chain.lead in _OPTIMISING or (is_extreme and (not chain.signs or "s.t" in chain.sides[0].latex))


def objective_in(chain: Chain) -> Chain | None:
    r"""The definition within `\min_x F(x) := ...` or `\min_x \{ F(x) = ... \}`."""
    operator, *rest = chain.sides[0].factors or (EMPTY,)
    if not (operator.base.is_word(*_OPTIMISING) and rest):
        return None
    inner = rest[0].parts[0] if len(rest) == 1 and rest[0].kind is Kind.FENCE and rest[0].parts else EMPTY
    if inner.kind is Kind.RELATION and not chain.signs:
        place = inner.parts[0].tokens[-1:] or inner.tokens
        chain = replace(chain, sides=list(inner.parts), signs=[Sign(inner.text, place[0], 0)])
    else:
        chain = replace(chain, sides=[joined(Kind.PRODUCT, rest), *chain.sides[1:]])
    if not (chain.signs and chain.signs[0].text in ("=", ":=") and is_definable(chain.sides[0])):
        return None
    variables, value = parameters_of(chain.sides[0]), chain.sides[1]
    is_formula = variables and not any(x.base.is_word("min", "max", "inf") for x in value.factors[:1])
    return chain if is_formula and all(keys_in(x) <= keys_in(value) for x in variables) else None
