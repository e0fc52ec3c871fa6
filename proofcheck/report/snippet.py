"""A NumPy program that reproduces a counterexample. It is run before it is shown, and says so if floats miss it."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from io import StringIO
from itertools import islice, product
from textwrap import wrap
from typing import Any, NamedTuple

import numpy as np

from proofcheck.core.signature import Unsupported, lower
from proofcheck.core.symbols import has_model, is_random, owner
from proofcheck.core.terms import Term, subterms
from proofcheck.display import distributions
from proofcheck.display.counterexamples import formulas_as_text, on_exactness
from proofcheck.display.printable import printable
from proofcheck.report.numpy_models import ModelSource
from proofcheck.report.numpy_outcomes import Distribution, OutcomeSource, for_every_outcome
from proofcheck.report.numpy_source import COMPARISONS, NumpySource
from proofcheck.report.numpy_tables import TableSource
from proofcheck.report.numpy_values import NumpyValues
from proofcheck.semantics.cost import CostModel
from proofcheck.semantics.goal import Goal, needs_models, needs_outcomes
from proofcheck.semantics.models.stored import restored
from proofcheck.semantics.models.translation import Modelled
from proofcheck.semantics.outcomes import stored as outcomes

_TOLERANCES = ("1e-9", "1e-13")
_MOST_TURNS = 64
_MOST_CALLS = 2_000_000
"""A program with more operations would take many seconds, and is not run."""
_ONLY_VALUES = "# Only the values: no short NumPy program decides this statement.\n"
_TOO_FINE = "# The counterexample was certified in {} arithmetic; float64 does not resolve it."
_NOT_RUN = "# At these sizes this program is slow, so proofcheck has not run it.\n"
_INTEGRATED = "The expectations over the normal vectors are written out in closed form."
_COMMENT_WIDTH = 110


class Snippet(NamedTuple):
    source: str
    reproduces: bool
    """Whether running it shows that the statement fails. If not, it holds the values and a comment on why."""


@dataclass(frozen=True, kw_only=True)
class _WithModels(Goal):
    """The goal about matrices that a claim comes to, with the models that made it."""

    modelled: Modelled


@dataclass(frozen=True, kw_only=True)
class _WithOutcomes(Goal):
    """What a claim with random symbols comes to. None of its statements varies with the outcome."""

    distribution: Distribution


def snippet(goal: Goal, counterexample: Mapping[str, Any], names: Mapping[Term, str], claim_id: str = "") -> Snippet:
    if needs_outcomes(goal):
        setting, counterexample = outcomes.restored(goal, counterexample)
        tables = Distribution(setting, counterexample)
        goal = _WithOutcomes(
            for_every_outcome(setting.goal.conclusion),
            tuple(map(for_every_outcome, setting.goal.hypotheses)),
            distribution=tables,
        )
    elif needs_models(goal) and not counterexample.get("tables"):
        modelled, counterexample = restored(goal, counterexample)
        goal = _WithModels(modelled.goal.statement, modelled.goal.given, modelled=modelled)
    try:
        first = _program(goal, counterexample, names, _TOLERANCES[0], claim_id)
    except Unsupported:
        write = _source(goal, [], {}, counterexample)
        setup = _setup(write, goal, counterexample, claim_id)
        return Snippet("\n\n".join(["import numpy as np", *write.helpers, "\n".join([*setup, _ONLY_VALUES])]), False)
    calls = CostModel(goal.conclusion, *goal.hypotheses)(counterexample["sizes"]).calls
    if calls * (goal.distribution.passes() if isinstance(goal, _WithOutcomes) else 1) > _MOST_CALLS:
        return Snippet(first + _NOT_RUN, False)
    for tolerance in _TOLERANCES:
        for values in islice(_with_turned_bases(goal, counterexample["values"]), _MOST_TURNS):
            source = _program(goal, {**counterexample, "values": values}, names, tolerance, claim_id)
            if _runs(source, {"claims": [{"id": claim_id, "counterexample": counterexample}]}):
                return Snippet(source, True)
    kept = [f"# {line}" if line.startswith("assert ") else line for line in first.splitlines()]
    return Snippet("\n".join([*kept, _TOO_FINE.format(counterexample.get("arithmetic", "exact")), ""]), False)


def _runs(source: str, report: Mapping[str, Any]) -> bool:
    """Silently, and with this report in place of the file."""
    stand_ins = {"print": lambda *args, **options: None, "open": lambda path: StringIO(json.dumps(report))}
    try:
        with np.errstate(all="ignore"):
            exec(compile(source, "<snippet>", "exec", optimize=0), stand_ins)
    except Exception:  # Whatever floats make of it, the answer is that it does not reproduce.
        return False
    return True


def _with_turned_bases(goal: Goal, values: Mapping[str, Any]) -> Iterator[Mapping[str, Any]]:
    """A basis of singular vectors is stored relative to ours, and NumPy's may point the other way."""
    parts = subterms(goal.conclusion, *goal.hypotheses)
    picks = [part.args[1] for part in parts if part.op == "matmul" and part.args[0].op == "top_left"]
    turns = {owner(part.args[0]).data for part in picks if part.op == "chosen"}
    bases = [slot for slot in values if slot.partition("[")[0] in turns]
    lines = [(slot, k) for slot in bases for k in range(len(values[slot]))]
    for flips in product((False, True), repeat=len(lines)):
        turned = {slot: list(values[slot]) for slot in bases}
        for (slot, k), flip in zip(lines, flips, strict=True):
            if flip:
                turned[slot][k] = [f"-{entry}".removeprefix("--") for entry in turned[slot][k]]
        yield {**values, **turned}


def _program(
    goal: Goal, counterexample: Mapping[str, Any], names: Mapping[Term, str], tolerance: str, claim_id: str
) -> str:
    """Raises `Unsupported` if no program can evaluate the statement."""
    labels = {}
    for term, name in names.items():
        with suppress(Unsupported):  # Such a part is in no program, and needs no label.
            labels[lower(term)] = name
    write = _source(goal, [goal.conclusion, *goal.hypotheses], labels, counterexample)
    setup = _setup(write, goal, counterexample, claim_id)
    checks, ending = _checks(write, goal.hypotheses), _ending(write, goal.conclusion)
    paragraphs = [*write.helpers, *["\n".join(lines) for lines in (setup, write.assignments, checks, ending) if lines]]
    if any("TOL" in paragraph for paragraph in paragraphs):
        paragraphs.insert(0, f"TOL = {tolerance}")
    return "\n\n".join(["import numpy as np", *paragraphs]) + "\n"


def _source(
    goal: Goal, roots: list[Term], labels: Mapping[Term, str], counterexample: Mapping[str, Any]
) -> NumpySource:
    if isinstance(goal, _WithOutcomes):
        return OutcomeSource(roots, labels, goal.distribution)
    if isinstance(goal, _WithModels):
        return ModelSource(roots, labels, goal.modelled)
    return TableSource(roots, labels, counterexample) if counterexample.get("tables") else NumpySource(roots, labels)


def _setup(write: NumpySource, goal: Goal, counterexample: Mapping[str, Any], claim_id: str) -> list[str]:
    values = NumpyValues(write, counterexample["sizes"], counterexample["values"], claim_id)
    remarks = [line for sentence in on_exactness(counterexample) for line in wrap(printable(sentence), _COMMENT_WIDTH)]
    if counterexample.get("irrational") or counterexample.get("defined"):
        remarks.insert(0, "The decimals stand for irrational numbers.")
    remarks += [line for each in formulas_as_text(counterexample) for line in wrap(printable(each), _COMMENT_WIDTH)]
    if "gaussians" in counterexample:
        about_normals = [
            *distributions.normals_as_text(counterexample),
            *distributions.on_normals(counterexample),
            _INTEGRATED,
        ]
        remarks += [line for each in about_normals for line in wrap(printable(each), _COMMENT_WIDTH)]

    def assignment(symbol: Term) -> str:
        if has_model(symbol) and isinstance(write, TableSource):
            return write.table_assignment(symbol)
        return values.assignment(symbol)

    fixed = [assignment(symbol) for symbol in goal.symbols if not is_random(symbol)]
    random = write.tables() if isinstance(write, OutcomeSource) else []
    return [*[f"# {remark}" for remark in remarks], *fixed, *random]


def _checks(write: NumpySource, hypotheses: list[Term]) -> list[str]:
    lines = ["# The hypotheses hold."] if hypotheses else []
    for hypothesis in hypotheses:
        if any(part.op == "mentions" for part in subterms(hypothesis)):
            continue  # It says nothing.
        try:
            lines.append(f"assert {write(hypothesis)}")
        except Unsupported:
            lines.append("# One more hypothesis was established by proofcheck, and cannot be read off one evaluation.")
    return lines


def _ending(write: NumpySource, conclusion: Term) -> list[str]:
    lines = []
    if conclusion.op in COMPARISONS:
        sides = dict(zip(("left", "right"), conclusion.args, strict=True))
        lines = [f"{name} = {write(side)}" for name, side in sides.items()]
        lines.append('print("left:", left, "right:", right, sep="\\n")')
        conclusion = conclusion.with_args(*[write.stand_in(name, side) for name, side in sides.items()])
    return [*lines, f"holds = {write(conclusion)}", 'print("the statement holds:", holds)', "assert not holds"]
