"""Claims and results as the Markdown that a notebook typesets."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from proofcheck.display.counterexamples import remarks, typeset
from proofcheck.display.distributions import as_array
from proofcheck.display.markup import as_markdown
from proofcheck.language.notation import Formula, Notation
from proofcheck.language.side_conditions import shown_conditions


def _inline(label: str, formulas: Iterable[Formula]) -> list[str]:
    maths = ", ".join(f"${formula['latex']}$" for formula in formulas)
    return [f"{label} {maths}"] if maths else []


def _stated(notation: Notation) -> list[str]:
    goal = notation.goal
    return [
        f"$${notation.latex(goal.statement)}$$",
        *_inline("given", map(notation.formula, goal.given)),
        *_inline("with", notation.definitions()),
        *_inline("for all", notation.symbols()),
    ]


def claim_markdown(claim: Any) -> str:
    title = [f"**{as_markdown(claim.title)}**"] if claim.title.strip() else []
    covers = [f"Covers: {as_markdown(claim.covers)}"] if claim.covers else []
    return "\n\n".join([*title, *_stated(Notation(claim.goal, claim.parts)), *covers])


def result_markdown(result: Any) -> str:
    notation = Notation(result.goal)
    conditions = shown_conditions(result.goal, result.conditions, notation)
    parts = [f"**{result.verdict}** {as_markdown(result.reason)}", *_inline("wherever", conditions)]
    parts += [*map(as_markdown, result.held_fixed), *_stated(notation)]
    for step in result.steps:
        conditions = shown_conditions(step.goal, step.conditions, notation)
        line = f"- **{step.verdict}** ${notation.latex(step.goal.statement)}$"
        parts.append(" ".join([line, *_inline("wherever", conditions)]))
    if result.counterexample:
        values = r",\quad ".join(notation.assignments(result.counterexample))
        tables = [f"$${as_array(table)}$$" for table in notation.outcomes(result.counterexample)]
        if values or tables:
            parts += [f"Counterexample: $${values}$$" if values else "Counterexample:", *tables]
        parts += map(as_markdown, remarks(result.counterexample))
        if sides := result.counterexample.get("sides"):
            parts.append(f"The left side is ${typeset(sides['left'])}$, the right ${typeset(sides['right'])}$.")
        if closed := result.counterexample.get("difference"):
            parts.append(f"In general, left minus right is ${closed['latex']}$.")
    return "\n\n".join([*parts, *[f"Hint: {as_markdown(hint)}" for hint in result.hints]])
