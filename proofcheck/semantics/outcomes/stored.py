"""The distribution of a counterexample as the JSON that `docs/report-format.md` describes, and back."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from math import prod
from typing import Any

import numpy as np
from flint import fmpq

from proofcheck.core.meaning.logic import SIGNS
from proofcheck.core.printing import text
from proofcheck.core.symbols import is_random
from proofcheck.core.terms import Term
from proofcheck.numbers.certified import Certified, certified, is_exact, midpoint
from proofcheck.numbers.system import entrywise
from proofcheck.numbers.values import FALSE, Array
from proofcheck.semantics.certifier import evaluator_for
from proofcheck.semantics.counterexample import described
from proofcheck.semantics.evaluator import Evaluator
from proofcheck.semantics.goal import Goal, needs_models
from proofcheck.semantics.instance import Instance, rationals, slots
from proofcheck.semantics.models import stored as models
from proofcheck.semantics.models.model import is_parameter
from proofcheck.semantics.outcomes.evaluation import OutcomeEvaluator
from proofcheck.semantics.outcomes.layout import Dice, Layout, die_name, random_slots, table_name
from proofcheck.semantics.outcomes.normals import Coupling, Integrated
from proofcheck.semantics.outcomes.reach import reach, varies
from proofcheck.semantics.outcomes.settings import Setting, for_outcomes

Stored = dict[str, Any]
Outcome = tuple[tuple[fmpq, ...], ...]
"""The entries of each slot of a table."""


def with_distribution(setting: Setting, instance: Instance, digits: int, latex: Callable[[Term], str]) -> Stored:
    """A counterexample to the setting's goal, as one to the claim."""
    goal, integrated = setting.goal, setting.integrated
    found = described(goal, instance, digits)
    if instance.layout is not None and (tables := _tables(setting, instance)):
        found["distribution"] = tables
    with certified(digits) as system:
        evaluate = evaluator_for(system, [instance])
        if isinstance(evaluate, OutcomeEvaluator) and varies(goal.conclusion):
            found |= _at_a_failing_outcome(goal, evaluate, system)
        if integrated is not None:
            found["gaussians"] = _gaussians(integrated, found, evaluate, system)
            if not integrated.keeps_sides:
                found.pop("sides", None)
    if setting.modelled is not None:
        return models.with_functions(found, setting.modelled, latex)
    return found | {"values": {slot: rows for slot, rows in found["values"].items() if not is_parameter(slot)}}


def _as_text(system: Certified, matrix: Array) -> list[list[str]]:
    rows: list[list[str]] = entrywise(system.text, matrix).tolist()
    return rows


def _tables(setting: Setting, instance: Instance) -> list[Stored]:
    """They are independent of each other. All slots that are constant share the last."""
    assert instance.layout is not None
    replaced = set(map(text, setting.integrated.formulas)) if setting.integrated else set()
    shapes = {name: s for name, s in random_slots(setting.goal.symbols, instance.sizes).items() if name not in replaced}
    place = {name: k for k, name in enumerate(shapes)}
    columns = {name: instance.values[table_name(name)] for name in shapes}
    constant = [name for name, table in columns.items() if (table == table[:, :1]).all()]
    varying = Layout(instance.layout.faces, {n: instance.layout.dice[n] for n in shapes if n not in constant})
    groups = [(dice, sorted(names, key=place.__getitem__)) for dice, names in varying.components()]
    groups.sort(key=lambda group: place[group[1][0]])
    found = [(_outcomes(instance, dice, names), names) for dice, names in groups]
    found += [({tuple(tuple(columns[name][:, 0]) for name in constant): fmpq(1)}, constant)] if constant else []
    return [_table(outcomes, {name: shapes[name] for name in names}) for outcomes, names in found]


def _outcomes(instance: Instance, dice: Dice, names: list[str]) -> dict[Outcome, fmpq]:
    """With their probabilities. Cells in which the slots have the same values are one outcome."""
    layout = instance.layout
    assert layout is not None
    found: dict[Outcome, fmpq] = {}
    for cell in np.ndindex(*[layout.faces[die] for die in dice]):
        faces, outcome = dict(zip(dice, cell, strict=True)), []
        for name in names:
            table, own = instance.values[table_name(name)], layout.dice[name]
            by_face = table.T.reshape(*[layout.faces[die] for die in own], len(table))
            outcome.append(tuple(by_face[tuple(faces[die] for die in own)]))
        chance = prod([instance.values[die_name(die)][0, face] for die, face in faces.items()], start=fmpq(1))
        found[tuple(outcome)] = found.get(tuple(outcome), fmpq(0)) + chance
    return dict(sorted(found.items()))


def _table(outcomes: Mapping[Outcome, fmpq], shapes: Mapping[str, tuple[int, int]]) -> Stored:
    values = {
        name: [np.array([str(entry) for entry in outcome[k]]).reshape(shape).tolist() for outcome in outcomes]
        for k, (name, shape) in enumerate(shapes.items())
    }
    return {"probabilities": [str(chance) for chance in outcomes.values()], "values": values}


def _at_a_failing_outcome(goal: Goal, evaluate: OutcomeEvaluator, system: Certified) -> Stored:
    """The values of the slots there, and the two sides. Nothing, if the whole statement has too many outcomes."""
    statement, layout = goal.conclusion, evaluate.layout
    reached = {slot for _, slot in reach(statement, evaluate.sizes)}
    if not layout.has_few_cells(dice := layout.dice_of(reached)):
        return {}
    there = evaluate.on_dice(dice)
    shapes = {name: shape for name, shape in random_slots(goal.symbols, evaluate.sizes).items() if name in reached}
    tables = {name: evaluate.values[table_name(name)][0].T[there.own_cells(name)] for name in shapes}
    # The least one, since a stored distribution does not keep the order of the faces.
    failing = np.flatnonzero(there(statement).outcome() == FALSE).tolist()
    cell = min(failing, key=lambda cell: [list(map(midpoint, table[cell])) for table in tables.values()], default=0)
    outcome = {name: _as_text(system, tables[name][cell].reshape(shapes[name])) for name in shapes}
    found: Stored = {"outcome": outcome}
    while statement.op == "implies":
        statement = statement.args[1]
    if statement.op in SIGNS:
        left, right = (data[cell % len(data)] for data in (there(side).data for side in statement.args))
        sides = {"left": _as_text(system, left), "right": _as_text(system, right), "relation": SIGNS[statement.op]}
        found |= {"sides": sides, "arithmetic": "exact" if is_exact(left) and is_exact(right) else "interval"}
    return found


def _gaussians(integrated: Integrated, found: Stored, evaluate: Evaluator, system: Certified) -> Stored:
    def value(term: Term) -> list[list[str]]:
        return _as_text(system, evaluate(term).data[0])

    normals: dict[str, Stored] = {}
    matrices = {text(slot) for slot, formula in integrated.formulas.items() if formula.op == "unvec"}
    for normal in integrated.normals:
        normals[normal.symbol.data] = {"mean": value(normal.mean), "covariance": value(normal.cov)}
        if normal.symbol.data in matrices:
            normals[normal.symbol.data]["is_stacked"] = True
        if (seed := normal.seed).data in found["values"]:
            normals[normal.symbol.data] |= {"at": value(normal.point), "seed": found["values"][seed.data]}
    formulas = {text(slot): text(formula) for slot, formula in integrated.shown.items()}
    return {"coupling": integrated.coupling.value, "normals": normals, "formulas": formulas}


def restored(claim: Goal, stored: Mapping[str, Any]) -> tuple[Setting, Stored]:
    """The inverse of `with_distribution`, with the values that the setting's goal needs.

    Raises KeyError, TypeError, ValueError or `Unsupported` if it does not fit the claim.
    """
    modelled, point = models.restored(claim, stored) if needs_models(claim) else (None, dict(stored))
    goal = for_outcomes(modelled.goal if modelled else claim)
    if not (gaussians := stored.get("gaussians")):
        return Setting(goal, modelled), point
    integrated = Integrated(goal, Coupling(gaussians["coupling"]), stored["sizes"])
    entries = [(normal.seed.data, gaussians["normals"].get(normal.symbol.data, {})) for normal in integrated.normals]
    seeds = {name: entry["seed"] for name, entry in entries if "seed" in entry}
    return Setting(integrated.goal, modelled, integrated), point | {"values": point["values"] | seeds}


def instance_of(setting: Setting, point: Mapping[str, Any]) -> Instance:
    """With one die for each table. It raises as `restored` does."""
    goal, tables = setting.goal, point.get("distribution", [])
    sizes = {name: int(size) for name, size in point["sizes"].items()}
    values = {name: _of_shape(point["values"][name], shape) for name, shape in slots(goal.symbols, sizes).items()}
    values |= {die_name(die): rationals([table["probabilities"]]) for die, table in enumerate(tables)}
    owners = {name: die for die, table in enumerate(tables) for name in table["values"]}
    replaced = set(map(text, setting.integrated.formulas)) if setting.integrated else set()
    dice: dict[str, Dice] = {}
    for name, shape in random_slots(filter(is_random, goal.symbols), sizes).items():
        if name in replaced:
            dice[name], values[table_name(name)] = (), rationals(np.zeros((prod(shape), 1), dtype=int).astype(object))
            continue
        table = tables[owners[name]]
        outcomes = zip(table["probabilities"], table["values"][name], strict=True)
        dice[name] = (owners[name],)
        values[table_name(name)] = np.array([_of_shape(rows, shape).ravel() for _, rows in outcomes]).T
    return Instance(sizes, values, layout=Layout(tuple(len(table["probabilities"]) for table in tables), dice))


def _of_shape(rows: Any, shape: tuple[int, int]) -> Array:
    matrix = rationals(rows)
    if matrix.shape != shape:
        raise ValueError("a stored value has another shape")
    return matrix
