"""An identity is derived when SymPy reduces left minus right to zero at several small sizes."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import combinations
from typing import Any

import numpy as np
import sympy
from sympy.polys.groebnertools import spoly

from proofcheck.derive.differentiation import CALCULUS, Differentiator, Underivable
from proofcheck.derive.fractions import Polynomials, TooLarge
from proofcheck.numbers.system import entrywise
from proofcheck.ops.registry import rows
from proofcheck.semantics.conditions import evaluated_parts
from proofcheck.semantics.goal import Goal, about_sizes
from proofcheck.semantics.instance import slots
from proofcheck.semantics.lettering import lettered
from proofcheck.semantics.printing import text
from proofcheck.semantics.shapes import holds_at
from proofcheck.terms import Sizes, Term, node, size_value, subterms

_FUNCTIONS = frozenset({"exp", "log", "sqrt", "tanh", "sin", "cos", "abs"})
_NOT_ALGEBRAIC = frozenset(
    {"rank", "pinv", "eigenvalue", "sigma", "sqrtm", "logm", "expm", "real_power", "polar", "sign"}
)
_BUDGET, _BRIEF_BUDGET, _FIXED_BUDGET = 60_000, 8_000, 30_000_000
_MOST_ENTRIES, _SPARE, _PAIRS, _LONGEST_SHOWN = 2_000, 24, 40, 60
_RANGES = [(1, 1), (2, 2), (1, 2), (1, 2), (1, 2), (1, 3), (1, 3), (2, 3), (2, 3), (3, 3)]


class _Remainder(Exception):
    """The difference does not reduce to zero."""


def _differences(statement: Term, evaluate: Differentiator, strictly: bool) -> Iterator[Any]:
    """The polynomials that vanish where the statement holds. Strictly, they must be all that it says."""
    op, args = statement.op, statement.args
    if op in ("and", "steps") or op == "named_statement":
        for part in args[:1] if op == "named_statement" else args:
            yield from _differences(part, evaluate, strictly)
    elif op == "for_all" and args[0].args[0].op == "index":
        for inner in evaluate.over(args[0].args[0]):
            yield from _differences(args[0].args[1], inner, strictly)
    elif op in ("eq", "symmetric", "orthogonal") or (op in ("psd", "pd") and not strictly):
        a, identity = args[0], node("eye", rows(args[0]))
        terms = (
            [a - args[1]]
            if op == "eq"
            else [a @ a.T - identity, a.T @ a - identity]
            if op == "orthogonal"
            else [a - a.T]
        )
        for term in terms:
            value = evaluate(term)
            if value.data is not None:
                yield from (entry.top for entry in value.data.flat if entry.top)
            elif strictly:
                raise Underivable
    elif strictly:
        raise Underivable


def _reduce(residuals: list[Any], relations: list[Any], system: Polynomials) -> None:
    """Divide by the relations, adding a few S-polynomials while a remainder is left. Zero is a proof at any stage."""

    def remainder(polynomial: Any) -> Any:
        system.spend(len(polynomial) * (len(polynomial) + len(basis)) // 16)
        return polynomial.rem(basis) if basis and polynomial else polynomial

    ring = system.ring.clone(symbols=system.ring.symbols[::-1], domain=sympy.QQ, order="grevlex")
    basis: list[Any] = []
    for relation in dict.fromkeys(relations):
        if rest := remainder(relation.set_ring(ring)):
            basis.append(rest.monic())
    residuals = [residual.set_ring(ring) for residual in residuals]
    done: set[tuple[int, int]] = set()
    while residuals := [rest for residual in residuals if (rest := remainder(residual))]:
        pairs = [pair for pair in combinations(range(len(basis)), 2) if pair not in done]
        if not pairs or len(basis) > _PAIRS:
            raise _Remainder
        for first, second in pairs:
            done.add((first, second))
            overlap = any(a and b for a, b in zip(basis[first].LM, basis[second].LM, strict=True))
            if overlap and (rest := remainder(spoly(basis[first], basis[second], ring))):
                basis.append(rest.monic())


def _entries(goal: Goal, sizes: Sizes, spare: int, budget: int) -> Differentiator:
    shapes = slots(goal.symbols, sizes)
    if sum(height * width for height, width in shapes.values()) > _MOST_ENTRIES:
        raise TooLarge
    names = [
        name + "".join(f"[{k + 1}]" for k, side in zip(place, shape, strict=True) if side > 1).replace("][", ",")
        for name, shape in shapes.items()
        for place in np.ndindex(*shape)
    ]
    system = Polynomials(names, spare, budget)
    places = iter(range(len(names)))
    positions = {name: np.array([next(places) for _ in range(h * w)]).reshape(h, w) for name, (h, w) in shapes.items()}
    return Differentiator(system, sizes, positions)


def _at(goal: Goal, cases: list[dict[str, int]], spare: int, budget: int) -> list[Differentiator]:
    """The cases differ in their free indices. Where they have the same entries, what mentions no index is shared."""
    assumed, evaluators = goal.assuming_premises(), []
    indices = [symbol for symbol in goal.symbols if symbol.op == "index"]
    shifting = any(symbol.op != "index" and not symbol.free.isdisjoint(indices) for symbol in goal.symbols)
    for sizes in cases:
        if shifting or not evaluators:
            shared = _entries(goal, sizes, spare, budget // (len(cases) if shifting else 1))
        evaluate = shared.at({index.data: sizes[index.data] for index in indices})
        evaluators.append(evaluate)
        if not all(holds_at(premise, sizes) for premise in assumed.given if about_sizes(premise)):
            continue
        if residuals := list(_differences(assumed.statement, evaluate, strictly=True)):
            facts = [premise for premise in assumed.given if not about_sizes(premise)]
            relations = [found for premise in facts for found in _differences(premise, evaluate, strictly=False)]
            _reduce(residuals, relations + evaluate.system.relations, evaluate.system)
    return evaluators


def _every_index(goal: Goal, sizes: dict[str, int]) -> Iterator[dict[str, int]]:
    indices = [symbol for symbol in goal.symbols if symbol.op == "index"]

    def assign(current: dict[str, int], rest: list[Term]) -> Iterator[dict[str, int]]:
        if not rest:
            if all(holds_at(hypothesis, current) for hypothesis in goal.hypotheses if about_sizes(hypothesis)):
                yield current
            return
        low, high = (size_value(bound, current) for bound in rest[0].args)
        for position in range(low, high + 1):
            yield from assign(current | {rest[0].data: position}, rest[1:])

    return assign(sizes, indices)


def derive(
    goal: Goal, sample: Callable[[int, int], dict[str, int] | None], briefly: bool = False
) -> dict[str, Any] | None:
    """`sample` gives sizes in about a range that meet the hypotheses. Briefly: beside a proof, at fewer sizes."""
    written = list(subterms(goal.statement))
    if goal.statement.op not in ("eq", "and", "for_all", "implies", "symmetric", "orthogonal", "named_statement"):
        return None
    parts = evaluated_parts(goal.conclusion)
    if any(part.op in _NOT_ALGEBRAIC for part in written):
        return None
    spare = _SPARE * any(part.op in _FUNCTIONS for part in parts if part.op != "sqrt" or _has_root(written))
    indices = {symbol.data for symbol in goal.symbols if symbol.op == "index"}
    drawn = [
        {k: v for k, v in sizes.items() if k not in indices} for span in _RANGES if (sizes := sample(*span)) is not None
    ]
    candidates = [dict(items) for items in dict.fromkeys(tuple(sizes.items()) for sizes in drawn)]
    fixed = len(candidates) == 1
    derived: list[dict[str, int]] = []
    failed: list[dict[str, int]] = []
    example = None
    for free in candidates:
        if any(all(free.get(name, 0) >= value for name, value in other.items()) for other in failed):
            continue
        if len(failed) >= 2 and _is_enough(derived, indices, candidates):
            break
        needed = not briefly or not _is_enough(derived, indices, candidates)
        try:
            cases = list(_every_index(goal, free))
            budget = _FIXED_BUDGET if fixed and not briefly else _BUDGET if needed else _BRIEF_BUDGET
            evaluators = _at(goal, cases, spare, budget)
        except TooLarge:
            failed.append(free)
            continue
        except Underivable:
            continue
        except _Remainder:
            return None
        derived += cases
        if example is None and evaluators and (fixed or min(free.values()) > 1):
            example = _example(written, evaluators[len(cases) // 2])
        if briefly and example is not None and len(derived) >= 4:
            break
    if not (derived and (briefly or _is_enough(derived, indices, candidates))):
        return None
    return {"sizes": derived, "residual": "0"} | ({"derivative": example} if example else {})


def _has_root(written: list[Term]) -> bool:
    """Whether a root is left once even powers of lengths are taken as sums of squares."""
    squared = {part.args[0] for part in written if part.op == "power" and part.args[1].data in (2, 4, 6, 8)}
    elsewhere = {arg for part in written if part.op != "power" for arg in part.args}
    return any(p.op == "sqrt" or (p.op in ("fro", "norm_2") and (p not in squared or p in elsewhere)) for p in written)


def _is_enough(derived: list[dict[str, int]], indices: set[str], candidates: list[dict[str, int]]) -> bool:
    """Several sizes, with each size above 1 in some, and unequal ones if the hypotheses allow them."""
    seen = [dict(items) for items in {tuple((k, v) for k, v in sizes.items() if k not in indices) for sizes in derived}]
    if len(seen) < min(2, len(candidates)):
        return False
    for name in candidates[0]:
        if any(sizes.get(name, 1) > 1 for sizes in candidates) and not any(sizes.get(name, 1) > 1 for sizes in seen):
            return False
    unequal = [any(len(set(sizes.values())) > 1 for sizes in group) for group in (seen, candidates)]
    return unequal[0] or not unequal[1]


def _example(written: list[Term], evaluate: Differentiator) -> dict[str, Any] | None:
    """The first derivative of the statement as SymPy found it, with long entries cut."""
    for part in written:
        if part.op in CALCULUS and part in evaluate.cache and evaluate.cache[part].data is not None:
            matrix = evaluate.cache[part].data[0]
            corner = (
                matrix[:4, :4] if sum(len(entry.top) for entry in matrix.flat) <= _LONGEST_SHOWN else matrix[:1, :1]
            )
            shown = entrywise(_abridged, corner)
            return {
                "of": text(part),
                "sizes": dict(evaluate.sizes),
                "shape": list(matrix.shape),
                "terms": len(matrix[0, 0].top),
                "entries": entrywise(lambda pair: _printed(pair, sympy.sstr, " + ..."), shown).tolist(),
                "latex": entrywise(lambda pair: _printed(pair, _latex, r" + \cdots"), shown).tolist(),
            }
    return None


def _abridged(entry: Any) -> tuple[Any, bool]:
    if len(entry.top) <= _LONGEST_SHOWN // 4:
        return entry.expression(), False
    first = entry.top.ring(dict(entry.top.terms()[:6]))
    return type(entry)(entry.field, first, entry.scale, entry.below).expression(), True


def _printed(pair: tuple[Any, bool], printer: Callable[[Any], str], dots: str) -> str:
    return printer(pair[0]) + dots * pair[1]


def _latex(expression: Any) -> str:
    def name(symbol: Any) -> str:
        stem, *places = symbol.name.replace("]", "").split("[")
        letter = lettered(stem)
        return str(letter._replace(below=(*letter.below, *places)))

    return str(sympy.latex(expression, symbol_names={symbol: name(symbol) for symbol in expression.free_symbols}))
