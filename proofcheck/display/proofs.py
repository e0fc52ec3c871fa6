"""An accepted proof as a short derivation that a person can follow. It is for reading; nothing rests on it."""

from __future__ import annotations

from typing import Any

from proofcheck.core.kernel.rules import Context
from proofcheck.core.lowering import Sequent
from proofcheck.core.printing import text
from proofcheck.core.symbols import is_random
from proofcheck.core.terms import Term
from proofcheck.display.kernel_terms import RangePrinter
from proofcheck.display.latex import latex
from proofcheck.display.proof_walk import Walk

_LAST_LINES, _LONGEST_LINE = 4, 300


def derivation(goal: Sequent, proof: Term, root: Context) -> dict[str, Any]:
    walk = _walk(goal, root, proof)
    last = len(walk.lines) - 1
    # A long proof shows what it starts from, and its last steps.
    kept = [k for k, line in enumerate(walk.lines) if last < walk.most_lines or not line.sources or k in walk.landmarks]
    kept = kept[: walk.most_lines - _LAST_LINES] + list(range(last + 1))[-_LAST_LINES:]
    printer = RangePrinter(goal)
    shown: list[dict[str, str]] = []
    cited: list[set[int]] = []
    for place, (formula, why, sources) in enumerate(walk.lines):
        cited.append({number for source in sources for number in cited[source]})
        if place == last or (place in kept and len(text(formula)) <= _LONGEST_LINE):
            numbers = ", ".join(f"({number})" for number in sorted(cited[place]))
            reason = f"{why}, from {numbers}" if numbers else why
            shown.append({"text": printer(formula), "latex": latex(formula), "why": reason})
            cited[place] = {len(shown)}
    return {"lines": shown, "hypotheses": [text(hypothesis) for hypothesis in goal.given if walk.uses(hypothesis)]}


def _walk(goal: Sequent, root: Context, proof: Term) -> Walk:
    if not any(map(is_random, root.proves(proof).free)):
        return Walk(goal, root, proof)
    # It loads the words for chance, which most claims have no use for.
    from proofcheck.display.chance_walk import ChanceWalk

    return ChanceWalk(goal, root, proof)
