"""An identity is derived when SymPy reduces left minus right to zero at several small sizes."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice
from typing import Any

import numpy as np

from proofcheck.budgets.evidence import Derivation
from proofcheck.budgets.outcomes import Outcomes
from proofcheck.core.signature import rows
from proofcheck.core.terms import Term, node, subterms
from proofcheck.derive.chance import Averager, SymbolicDistribution
from proofcheck.derive.differentiation import Differentiator, Underivable
from proofcheck.derive.display import first_derivative
from proofcheck.derive.fractions import Polynomials, Quotient
from proofcheck.derive.reduction import Reduction, reduced
from proofcheck.derive.remainder import Remainder
from proofcheck.derive.rings import TooLarge
from proofcheck.derive.sizes import Near, are_enough, candidates, with_every_index
from proofcheck.ops.sizes import Sizes
from proofcheck.semantics.conditions import may_be_irrational
from proofcheck.semantics.goal import Goal, about_sizes, needs_models, needs_outcomes
from proofcheck.semantics.instance import slots
from proofcheck.semantics.shapes import holds_at


def derive(goal: Goal, near: Near, briefly: bool, alone: bool) -> dict[str, Any] | Remainder | None:
    """The record of a derivation; or what did not reduce to zero; or None if SymPy showed too little either way.

    Briefly: beside a proof, as a second opinion. Alone: with no tests to fall back on, so worth more work.
    """
    faces = Outcomes.SYMBOLIC_FACES_BESIDE_A_PROOF if briefly else Outcomes.SYMBOLIC_FACES
    offered = candidates(goal, near)
    derived: dict[int, list[Differentiator]] = {}
    too_large: list[dict[str, int]] = []
    left = Derivation.PRODUCTS if briefly else Derivation.PRODUCTS_IN_ALL
    for place, sizes in enumerate(offered):
        enough = are_enough([offered[k] for k in derived], offered)
        if enough and (left <= 0 or (briefly and len(derived) >= Derivation.SETS_BESIDE_A_PROOF)):
            break
        if briefly and derived and left <= -Derivation.PRODUCTS:
            break
        if any(all(sizes.get(name, 0) >= value for name, value in other.items()) for other in too_large):
            continue
        if enough:
            budget = min(left, Derivation.PRODUCTS)
        elif len(offered) == 1 and alone and not briefly:
            budget = Derivation.PRODUCTS_ALONE
        else:
            # The second set has every size at 2.
            shows_most = len(offered) == 1 or (place == 1 and not briefly)
            budget = Derivation.PRODUCTS_AT_SIZE_TWO if shows_most else Derivation.PRODUCTS
        try:
            found = _derived_at(goal, sizes, budget, faces)
        except TooLarge:
            too_large.append(sizes)
            left -= budget
            continue
        except Underivable:
            continue
        if isinstance(found, Remainder):
            return found
        if found:
            derived[place] = found
            left -= max(budget - found[0].system.budget, Derivation.LEAST_CHARGE)
    if not derived or not (briefly or are_enough([offered[k] for k in derived], offered)):
        return None
    if _has_idle_range([evaluate for evaluators in derived.values() for evaluate in evaluators]):
        return None
    return _record(goal, derived) | ({"outcomes": faces} if needs_outcomes(goal) else {})


def _has_idle_range(evaluators: list[Differentiator]) -> bool:
    """Whether some sum or `for_all` was empty at all these sizes, so that nothing was derived about its body."""
    empty = {index for evaluate in evaluators for index in evaluate.empty_ranges}
    return bool(empty.difference(*[evaluate.filled_ranges for evaluate in evaluators]))


def _record(goal: Goal, derived: dict[int, list[Differentiator]]) -> dict[str, Any]:
    sizes = [dict(evaluate.sizes) for evaluators in derived.values() for evaluate in evaluators]
    record: dict[str, Any] = {"sizes": sizes, "residual": "0"}
    shown = derived.get(1) or derived[max(derived)]
    if not needs_outcomes(goal) and (example := first_derivative(goal, shown[len(shown) // 2])):
        record["derivative"] = example
    return record


def _derived_at(goal: Goal, sizes: dict[str, int], budget: int, faces: int) -> list[Differentiator] | Remainder:
    """An evaluator for each choice of the free indices at which the claim says something, all reduced to zero."""
    assumed = goal.assuming_premises()
    on_sizes = [premise for premise in assumed.given if about_sizes(premise)]
    on_entries = [premise for premise in assumed.given if not about_sizes(premise)]
    evaluators = []
    for evaluate in _evaluators(goal, sizes, budget, faces):
        if not all(holds_at(premise, evaluate.sizes) for premise in on_sizes):
            continue
        if differences := list(_differences(assumed.statement, evaluate, strictly=True)):
            known = [found.top for premise in on_entries for found in _differences(premise, evaluate, strictly=False)]
            outcome = reduced([found.top for found in differences], known + evaluate.system.relations, evaluate.system)
            if outcome is Reduction.REMAINDER:
                return Remainder(evaluate, differences)
            if outcome is Reduction.CONTRADICTION:
                continue
        evaluators.append(evaluate)
    return evaluators


def _evaluators(goal: Goal, sizes: dict[str, int], budget: int, faces: int) -> Iterator[Differentiator]:
    """One for each choice of the free indices. Unless a shape depends on an index, they share what mentions none."""
    choices = list(with_every_index(goal, sizes))
    indices = [symbol for symbol in goal.symbols if symbol.op == "index"]
    shifting = any(symbol.op != "index" and not symbol.free.isdisjoint(indices) for symbol in goal.symbols)
    shifting |= needs_outcomes(goal)  # What is known or independent may depend on an index.
    shared = None
    for choice in choices:
        if shifting or shared is None:
            shared = _on_symbolic_entries(goal, choice, budget // len(choices) if shifting else budget, faces)
        yield shared.at({index.data: choice[index.data] for index in indices})


def _on_symbolic_entries(goal: Goal, sizes: Sizes, budget: int, faces: int) -> Differentiator:
    """A die of a distribution gets that many faces."""
    distribution = SymbolicDistribution(goal, sizes, faces) if needs_outcomes(goal) else None
    shapes = slots(goal.symbols, sizes) | dict(
        islice(distribution.symbols() if distribution else (), Derivation.MOST_ENTRIES + 1)
    )
    if sum(height * width for height, width in shapes.values()) > Derivation.MOST_ENTRIES:
        raise TooLarge
    names: list[str] = []
    positions = {}
    for name, shape in shapes.items():
        positions[name] = len(names) + np.arange(shape[0] * shape[1]).reshape(shape)
        names += [_entry_name(name, place, shape) for place in np.ndindex(*shape)]
    has_functions = may_be_irrational(goal.conclusion) or any(part.op == "abs" for part in subterms(goal.conclusion))
    spare = Derivation.FUNCTION_VALUES if has_functions else 0
    system = Polynomials(names, spare + (Derivation.UNKNOWN_VALUES if needs_models(goal) else 0), budget)
    positive_bases = not any(part.op == "any_power" for part in subterms(goal.conclusion, *goal.hypotheses))
    if distribution is not None:
        return Averager(system, sizes, positions, positive_bases, distribution)
    return Differentiator(system, sizes, positions, positive_bases)


def _entry_name(name: str, place: tuple[int, ...], shape: tuple[int, int]) -> str:
    """Such as `A[1,2]`, `x[1]` and `t`: a side of length 1 has no index."""
    indices = [str(k + 1) for k, side in zip(place, shape, strict=True) if side > 1]
    return f"{name}[{','.join(indices)}]" if indices else name


def _differences(statement: Term, evaluate: Differentiator, strictly: bool) -> Iterator[Quotient]:
    """What vanishes where the statement holds, but for plain zeros. Strictly, that must be all that it says."""
    op, args = statement.op, statement.args
    if op in ("and", "steps"):
        for part in args:
            yield from _differences(part, evaluate, strictly)
    elif op == "named_statement":
        yield from _differences(args[0], evaluate, strictly)
    elif op == "for_all" and args[0].args[0].op == "index":
        index, body = args[0].args
        for inner in evaluate.over(index):
            yield from _differences(body, inner, strictly)
    elif op in ("eq", "symmetric", "orthogonal") or (op in ("psd", "pd") and not strictly):
        for term in _vanishing(statement):
            for value in (there(term) for there in evaluate.at_outcomes(term)):
                if value.data is not None:
                    yield from (entry for entry in value.data.flat if entry.top)
                elif strictly:
                    raise Underivable
    elif strictly:
        raise Underivable


def _vanishing(statement: Term) -> list[Term]:
    first = statement.args[0]
    if statement.op == "eq":
        return [first - statement.args[1]]
    if statement.op == "orthogonal":
        identity = node("eye", rows(first))
        return [first @ first.T - identity, first.T @ first - identity]
    return [first - first.T]
