"""The distribution of a counterexample as the JSON that `docs/report-format.md` describes, and back."""

from __future__ import annotations

from collections.abc import Mapping
from math import prod
from typing import Any

import numpy as np
from flint import fmpq

from proofcheck.numbers.values import Array
from proofcheck.semantics.goal import Goal
from proofcheck.semantics.instance import Instance, rationals, slots
from proofcheck.semantics.outcomes.layout import Dice, Layout, die_name, random_slots, table_name

Outcome = tuple[tuple[fmpq, ...], ...]
"""The entries of each slot of a table."""


def _outcomes(instance: Instance, dice: Dice, names: list[str]) -> dict[Outcome, fmpq]:
    """With their probabilities. Cells in which the slots have the same values are one outcome."""
    layout = instance.layout
    assert layout is not None
    found: dict[Outcome, fmpq] = {}
    for cell in np.ndindex(*[layout.faces[die] for die in dice]):
        faces = dict(zip(dice, cell, strict=True))
        outcome = []
        for name in names:
            table = instance.values[table_name(name)]
            by_face = table.reshape(len(table), *[layout.faces[die] for die in layout.dice[name]])
            outcome.append(tuple(by_face[(slice(None), *[faces[die] for die in layout.dice[name]])]))
        chance = prod([instance.values[die_name(die)][0, face] for die, face in faces.items()], start=fmpq(1))
        found[tuple(outcome)] = found.get(tuple(outcome), fmpq(0)) + chance
    return dict(sorted(found.items()))


def tables_of(goal: Goal, instance: Instance) -> list[dict[str, Any]]:
    """Tables of outcomes that are independent of each other. All slots that are constant share one."""
    assert instance.layout is not None
    shapes = random_slots(goal.symbols, instance.sizes)
    place = {name: k for k, name in enumerate(shapes)}
    constant = [
        name for name in shapes if (table := instance.values[table_name(name)], (table == table[:, :1]).all())[1]
    ]
    varying = Layout(instance.layout.faces, {n: dice for n, dice in instance.layout.dice.items() if n not in constant})
    groups = [(dice, sorted(names, key=place.__getitem__)) for dice, names in varying.components()]
    tables = []
    for dice, names in sorted(groups, key=lambda group: place[group[1][0]]):
        tables.append(_table(_outcomes(instance, dice, names), {name: shapes[name] for name in names}))
    if constant:
        sure = tuple(tuple(instance.values[table_name(name)][:, 0]) for name in constant)
        tables.append(_table({sure: fmpq(1)}, {name: shapes[name] for name in constant}))
    return tables


def _table(outcomes: Mapping[Outcome, fmpq], shapes: Mapping[str, tuple[int, int]]) -> dict[str, Any]:
    values = {
        name: [np.array([str(entry) for entry in outcome[k]]).reshape(shape).tolist() for outcome in outcomes]
        for k, (name, shape) in enumerate(shapes.items())
    }
    return {"probabilities": [str(chance) for chance in outcomes.values()], "values": values}


def restored(goal: Goal, stored: Mapping[str, Any]) -> Instance:
    """With one die for each table. Raises KeyError, TypeError or ValueError if it does not fit the goal."""
    sizes = {symbol.data: int(stored["sizes"][symbol.data]) for symbol in goal.symbols if symbol.op in ("dim", "index")}
    sizes = {name: int(size) for name, size in stored["sizes"].items() if "(" in name} | sizes
    values = {name: _of_shape(stored["values"][name], shape) for name, shape in slots(goal.symbols, sizes).items()}
    tables = stored.get("distribution", [])
    owners = {name: die for die, table in enumerate(tables) for name in table["values"]}
    dice = {}
    for name, shape in random_slots(goal.symbols, sizes).items():
        table = tables[owners[name]]
        outcomes = zip(table["probabilities"], table["values"][name], strict=True)
        values[table_name(name)] = np.array([_of_shape(rows, shape).ravel() for _, rows in outcomes]).T
        dice[name] = (owners[name],)
    values |= {die_name(die): rationals([table["probabilities"]]) for die, table in enumerate(tables)}
    return Instance(sizes, values, layout=Layout(tuple(len(table["probabilities"]) for table in tables), dice))


def _of_shape(rows: Any, shape: tuple[int, int]) -> Array:
    matrix = rationals(rows)
    if matrix.shape != shape:
        raise ValueError("a stored value has another shape")
    return matrix
