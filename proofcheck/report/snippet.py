"""A NumPy program that reproduces a counterexample. It is run before it is shown, and says so if floats miss it."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import islice, product
from typing import Any, NamedTuple

import numpy as np

from proofcheck.core.signature import Unsupported, is_scalar, lower
from proofcheck.core.sizes import size_value
from proofcheck.core.symbols import depth_of, member, owner
from proofcheck.core.terms import Term, subterms
from proofcheck.report.numpy_source import NumpySource
from proofcheck.semantics.goal import Goal

_RELATIONS = ("eq", "ne", "le", "lt", "ge", "gt")
_TOLERANCES = ("1e-9", "1e-13")
_MOST_TURNS = 64
_ONLY_VALUES = "# Only the values: no short NumPy program decides this statement.\n"
_TOO_FINE = "# The counterexample was certified in {} arithmetic; float64 does not resolve it."


class Snippet(NamedTuple):
    source: str
    reproduces: bool
    """Whether running it shows that the statement fails. If not, it holds the values and a comment on why."""


def snippet(goal: Goal, counterexample: Mapping[str, Any], names: Mapping[Term, str]) -> Snippet:
    for tolerance in _TOLERANCES:
        for values in islice(_with_turned_bases(goal, counterexample["values"]), _MOST_TURNS):
            try:
                source = _program(goal, counterexample["sizes"], values, names, tolerance)
            except Unsupported:
                setup = _setup(NumpySource([], {}), goal, counterexample["sizes"], values)
                return Snippet("\n".join(["import numpy as np", "", *setup, _ONLY_VALUES]), False)
            if _runs(source):
                return Snippet(source, True)
    source = _program(goal, counterexample["sizes"], counterexample["values"], names, _TOLERANCES[0])
    kept = [f"# {line}" if line.startswith("assert ") else line for line in source.splitlines()]
    return Snippet("\n".join([*kept, _TOO_FINE.format(counterexample.get("arithmetic", "exact")), ""]), False)


def _runs(source: str) -> bool:
    try:
        with np.errstate(all="ignore"):
            exec(compile(source, "<snippet>", "exec", optimize=0), {"print": lambda *args, **options: None})
    except Exception:
        return False
    return True


def _with_turned_bases(goal: Goal, values: Mapping[str, Any]) -> Iterator[Mapping[str, Any]]:
    """A basis of singular vectors is stored relative to ours, and NumPy's may point the other way."""
    turns = {owner(part.args[0]).data for part in subterms(goal.conclusion, *goal.hypotheses) if part.op == "chosen"}
    bases = [slot for slot in values if slot.partition("[")[0] in turns]
    lines = [(name, k) for name in bases for k in range(len(values.get(name, ())))]
    for flips in product((False, True), repeat=len(lines)):
        turned = {name: list(rows) for name, rows in values.items()}
        for (name, k), flip in zip(lines, flips, strict=True):
            if flip:
                turned[name][k] = [f"-{entry}".removeprefix("--") for entry in turned[name][k]]
        yield turned


def _program(
    goal: Goal, sizes: Mapping[str, int], values: Mapping[str, Any], names: Mapping[Term, str], tolerance: str
) -> str:
    labels = {}
    for term, name in names.items():
        with suppress(Unsupported):
            labels[lower(term)] = name
    conclusion = goal.conclusion
    write = NumpySource([conclusion, *goal.hypotheses], labels)
    setup = _setup(write, goal, sizes, values)
    checks = []
    for hypothesis in goal.hypotheses:
        try:
            checks.append(f"assert {write(hypothesis)}")
        except Unsupported:
            checks.append("# One more hypothesis was established by proofcheck, and cannot be read off one evaluation.")
    if conclusion.op in _RELATIONS:
        ending = [f"{name} = {write(side)}" for name, side in zip(("left", "right"), conclusion.args, strict=True)]
        sides = [write.stand_in(name, side) for name, side in zip(("left", "right"), conclusion.args, strict=True)]
        ending += ['print("left:", left, "right:", right, sep="\\n")', f"holds = {write(conclusion.with_args(*sides))}"]
    else:
        ending = [f"holds = {write(conclusion)}"]
    ending += ['print("the statement holds:", holds)', "assert not holds"]
    body = [setup, write.assignments, ["# The hypotheses hold.", *checks] * bool(checks), ending]
    paragraphs = [*write.helpers, *["\n".join(lines) for lines in body if lines]]
    opening = ["import numpy as np"] + [f"TOL = {tolerance}"] * any("TOL" in part for part in paragraphs)
    return "\n\n".join([*opening, *paragraphs]) + "\n"


def _setup(write: NumpySource, goal: Goal, sizes: Mapping[str, int], values: Mapping[str, Any]) -> list[str]:
    lines = []
    for symbol in goal.symbols:
        name = symbol.data
        if symbol.op in ("dim", "index"):
            value = str(sizes[name])
        elif symbol.op == "var":
            value = _literal(values[name], symbol)
        elif symbol.op == "widths":
            value = str([sizes[f"{name}({k})"] for k in range(size_value(depth_of(symbol), sizes) + 1)])
        else:
            positions = range(1, size_value(depth_of(symbol), sizes) + 1)
            members = [f"    {k}: {_literal(values[f'{name}[{k}]'], member(symbol, k))},\n" for k in positions]
            value = "{\n" + "".join(members) + "}"
        variable = write.name(name)
        lines.append(f"{variable} = {value}" + ("" if variable == name or symbol.op == "widths" else f"  # {name!r}"))
    return lines


def _literal(rows: list[list[str]], symbol: Term) -> str:
    if is_scalar(symbol):
        return rows[0][0].replace("/", " / ") + ".0" * ("/" not in rows[0][0])
    if not rows or not rows[0]:
        return f"np.zeros(({len(rows)}, 0))"
    entries = ", ".join(f"[{', '.join(row)}]" for row in rows)
    return f"np.array([{entries.replace('/', ' / ')}], dtype=float)"
