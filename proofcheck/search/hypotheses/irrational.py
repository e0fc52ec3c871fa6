"""The search among irrational points, which no draw and no plan can reach.

It runs only where the hypotheses, or the failure of the statement, come to equations that are not linear.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any

from proofcheck.budgets.evidence import Irrational
from proofcheck.core.meaning.arithmetic import zeros_like
from proofcheck.core.meaning.logic import ne, not_
from proofcheck.core.symbols import has_model
from proofcheck.core.terms import Term
from proofcheck.numbers.certified import certified
from proofcheck.numbers.floats import FLOATS
from proofcheck.numbers.meter import within
from proofcheck.numbers.system import Unable
from proofcheck.ops.irrational.demands import ways
from proofcheck.ops.irrational.point import BoxedPoint, Place, depends_on_a_choice
from proofcheck.ops.irrational.proposing import has_closed_form, proposals, with_equations
from proofcheck.ops.irrational.solving import Solver
from proofcheck.search.hunt import Hunt
from proofcheck.semantics.certifier import Ruling, decide
from proofcheck.semantics.conditions import may_be_irrational
from proofcheck.semantics.evaluator import Evaluator
from proofcheck.semantics.goal import Goal
from proofcheck.semantics.instance import Instance, slots


def meet_hypotheses(hunt: Hunt) -> None:
    """Decide irrational solutions of the hypotheses, if the statement has a value at no rational one that is known."""
    # A goal with definitions is searched again with those written in.
    if not hunt.findings.defined and hunt.goal.inlining_definitions() == hunt.goal:
        _add_witnesses(hunt, _solvers(hunt, hunt.goal.hypotheses, _small_sizes(hunt)))


def top_up(hunt: Hunt) -> None:
    """Decide irrational solutions too, if the rational ones were only a few."""
    held = hunt.findings.held
    if 0 < len(held) < min(Irrational.WITNESSES, hunt.decider.limit) and not any(one.irrational for one in held):
        _add_witnesses(hunt, _solvers(hunt, hunt.goal.hypotheses, _small_sizes(hunt)))


def add_nonzero_solutions(hunt: Hunt, sizes: dict[str, int], nonzero: list[Term]) -> None:
    """Decide irrational solutions of the hypotheses at these sizes, at which none of the terms is zero."""
    statements = [*hunt.goal.hypotheses, *[ne(term, zeros_like(term)) for term in nonzero]]
    hunt.decider.limit = len(hunt.findings.held) + Irrational.WITNESSES
    _add_witnesses(hunt, _solvers(hunt, statements, [sizes]))
    hunt.decider.limit = len(hunt.findings.held)


def refute(hunt: Hunt) -> None:
    """Solve for points that meet the hypotheses and break the statement."""
    work = (Irrational.WORK_BESIDE_A_GENERATOR if hunt.generated else Irrational.WORK) * hunt.effort
    for solver in within(work, _solvers(hunt, _failure(hunt.goal), _small_sizes(hunt))):
        suspects = solver.solutions(_starts(solver) * hunt.effort, Irrational.SUSPECTS)
        suspects.sort(key=has_closed_form, reverse=True)
        for solution in within(Irrational.CERTIFYING_SHARE * work, suspects):
            unsettled = _consider_first_met(hunt, _instances(hunt, solver, solution))
            if unsettled is not None and not hunt.findings.doubts:
                hunt.decider.consider(unsettled)  # It may be a counterexample, which stands in the way of a pass.


def replay(hunt: Hunt, stored: Iterable[Mapping[str, Any]]) -> None:
    """Certify stored irrational counterexamples anew. One that no longer fits the claim is passed over."""
    for counterexample in stored:
        try:
            instance = Instance.from_json(counterexample) if counterexample.get("irrational") else None
        except (KeyError, TypeError, ValueError, IndexError, ZeroDivisionError):
            continue
        if instance is not None and (fitted := _fitted(hunt, instance)) is not None:
            _consider_first_met(hunt, _with_own_equations(hunt, fitted))


def _add_witnesses(hunt: Hunt, solvers: Iterable[Solver]) -> None:
    for solver in within(Irrational.WORK * hunt.effort, solvers):
        # Pinned to whole numbers, they would mostly be the trivial solutions again.
        for solution in within(Irrational.WORK, solver.solutions(_starts(solver), Irrational.WITNESSES, coarsest=4)):
            _consider_first_met(hunt, _instances(hunt, solver, solution))


def _starts(solver: Solver) -> int:
    return min(Irrational.STARTS, Irrational.ENTRIES_OF_JACOBIANS // len(solver.places) ** 2)


def _failure(goal: Goal) -> list[Term]:
    return [*goal.hypotheses, not_(goal.conclusion)]


def _small_sizes(hunt: Hunt) -> Iterator[dict[str, int]]:
    """The least first, since an irrational counterexample is not shrunk."""
    space, seen = hunt.space, []
    for low, high in ((1, 1), (2, 2), (1, 2), (3, 3), (2, 3), (4, 4)):
        sizes = space.near(space.between(low, high))
        if sizes is not None and sizes not in seen:
            seen.append(sizes)
            yield sizes


def _solvers(hunt: Hunt, statements: list[Term], all_sizes: Iterable[dict[str, int]]) -> Iterator[Solver]:
    """One for each size and each way in which the statements can hold, if that may need an irrational point."""
    if depends_on_a_choice(*_failure(hunt.goal)) or any(map(has_model, hunt.goal.symbols)):
        return
    for sizes in all_sizes:
        shapes = slots(hunt.goal.symbols, sizes)
        if not 0 < sum(height * width for height, width in shapes.values()) <= Irrational.UNKNOWNS:
            continue
        evaluate = Evaluator(FLOATS, sizes, {})
        for demands in ways(evaluate, statements):
            if hunt.findings.is_closed:
                return
            solver = Solver(evaluate, {}, shapes, demands, hunt.rng)
            if _may_need_irrationals(hunt, solver):
                yield solver


def _may_need_irrationals(hunt: Hunt, solver: Solver) -> bool:
    equations = list(solver.demands.zero)
    # An inequality is as thin as an equation only at its edge: where a strict statement fails, or nothing else is met.
    if len(solver.places) <= Irrational.UNKNOWNS_AT_AN_EDGE:
        assumed = {gap for way in ways(solver.evaluate, hunt.goal.hypotheses) for gap in way.nonnegative}
        equations += [gap for gap in solver.demands.nonnegative if gap not in assumed or not hunt.findings.met]
    return any(map(may_be_irrational, equations)) or not solver.are_affine(equations)


def _instances(hunt: Hunt, solver: Solver, solution: Mapping[Place, float]) -> Iterator[Instance]:
    sizes = dict(solver.evaluate.sizes)
    with certified(hunt.digits) as system:
        found = list(proposals(Evaluator(system, sizes, {}), solver.shapes, solution, solver.demands.equations()))
    for values, point in found:
        yield Instance(sizes, {slot: batch[0] for slot, batch in values.items()}, irrational=point)


def _consider_first_met(hunt: Hunt, candidates: Iterable[Instance]) -> Instance | None:
    """The candidates are guesses at one point, so the first that is proved to meet the hypotheses stands for all.

    If there is none, it returns one at which a hypothesis stayed open.
    """
    unsettled = None
    for instance in () if hunt.findings.is_closed else candidates:
        (decision,) = decide(hunt.goal, [instance], hunt.digits)
        if decision.ruling is Ruling.FAILS and instance.irrational is None:
            hunt.replay([instance.to_json()])  # which shrinks it
        if decision.ruling in (Ruling.OPEN, Ruling.UNKNOWN) and hunt.findings.defined:
            return None  # Balls settle less than rationals do, so this is no reason for doubt.
        if decision.ruling is not Ruling.UNMET:
            hunt.decider.consider(instance)
            return None
        if not decision.settled:
            unsettled = instance
    return unsettled


def _fitted(hunt: Hunt, stored: Instance) -> Instance | None:
    """The instance on the symbols of this goal, if it has allowed sizes and a value of the right shape for each."""
    sizes = hunt.space.completed(stored.sizes, hunt.space.between(1, 1))
    if sizes is None or not hunt.space.allows(sizes) or stored.irrational is None:
        return None
    shapes = slots(hunt.goal.symbols, sizes)
    if any(slot not in stored.values or stored.values[slot].shape != size for slot, size in shapes.items()):
        return None
    if any(place.slot not in shapes for place in stored.irrational.entries):
        return None
    return Instance(sizes, {slot: stored.values[slot] for slot in shapes}, irrational=stored.irrational)


def _with_own_equations(hunt: Hunt, instance: Instance) -> Iterator[Instance]:
    """A stored box, with the equations of each way in which the goal can fail."""
    if not isinstance(instance.irrational, BoxedPoint):
        yield instance
        return
    for demands in ways(Evaluator(FLOATS, instance.sizes, {}), _failure(hunt.goal)):
        try:
            with certified(hunt.digits) as system:
                evaluate = Evaluator(system, instance.sizes, instance.as_batch())
                point = with_equations(evaluate, instance.irrational, demands.equations())
        except Unable:  # These equations single out no point in the box.
            continue
        yield replace(instance, irrational=point)
