"""The lines of a proof in order and numbered, each in the innermost case or supposition that it rests on."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence

from proofcheck.budgets.shown_proofs import ShownProof
from proofcheck.core.kernel.formulas import FALSE
from proofcheck.display.proof_letters import Letters
from proofcheck.display.proof_lines import Shown, why
from proofcheck.display.proof_outline import Line
from proofcheck.display.proof_steps import Kind, Reason, Step
from proofcheck.display.proof_walk import MULTIPLIED

_SUPPOSED = {
    Kind.REFUTED: ("Suppose", "supposed, for a contradiction"),
    Kind.WITNESS: ("with", "the choice"),
    Kind.INDUCTION: ("Suppose", "the induction hypothesis"),
}
_CLOSED = {
    Kind.IMPLIED: "what follows from the supposition",
    Kind.GENERAL: "what holds for an arbitrary one",
    Kind.WITNESS: "what follows for any such choice",
}
_REWORDED = {"positive_factor": Reason("combining, up to a positive factor")}
"""The multiple itself gets no line."""


class Layout:
    def __init__(self, last: Line, first: Sequence[Step]) -> None:
        """Those of the `first` steps that are cited come first, in that order."""
        self._contents: dict[Step | None, list[Line]] = defaultdict(list)
        """The lines of each block, under its first opening."""
        self._block_of: dict[Step, Step] = {}
        self._placed: set[Line] = set()
        self._place(last)
        order = {step: position for position, step in enumerate(first)}
        self._contents[None].sort(
            key=lambda line: order.get(line.step, len(order) + (line.step.kind is not Kind.GIVEN))
        )

    def __len__(self) -> int:
        return sum(line.step.kind is not Kind.GIVEN for line in self._placed)

    def _place(self, line: Line) -> None:
        if line in self._placed:
            return
        self._placed.add(line)
        for source in line.sources:
            self._place(source)
        for openings, result in line.blocks:
            block = openings[0].step
            self._block_of |= {opening.step: block for opening in openings}
            self._placed.update(openings)
            self._place(result)
            if self._contents[block][-1:] != [result]:
                self._contents[block].append(Line(result.step, result.formula, [Reason("as above")], [result]))
        innermost = max(line.step.open, key=lambda opening: opening.serial, default=None)
        self._contents[innermost and self._block_of[innermost]].append(line)

    def shown(self, letters: Letters) -> list[Shown]:
        lines: list[Shown] = []
        numbers: dict[Line, int] = {}

        def add(line: Line, depth: int, by: list[Shown], more: Shown) -> None:
            cited = sorted({numbers[source] for source in line.sources})
            shown = {**letters.written_out(line.formula), "by": by, "from": cited, "depth": depth, **more}
            lines.append(shown | {"why": why(shown)})
            numbers[line] = len(lines)

        def write(block: Step | None, depth: int, outer_case: str) -> None:
            for line in self._contents[block]:
                closed = []
                for position, (openings, _) in enumerate(line.blocks, 1):
                    case = f"{outer_case}.{position}".lstrip(".") if line.step.kind is Kind.CASES else outer_case
                    start = len(lines) + 1
                    for opening in openings:
                        word, role = _role(opening.step, line.step.kind, case)
                        add(opening, depth + 1, [{"words": role}], {"opens": word, "starts": opening is openings[0]})
                    write(openings[0].step, depth + 1, case)
                    closed.append([start, len(lines)])
                add(line, depth, _reasons(line), {"closes": closed} if closed else {})

        write(None, 0, "")
        return lines


def _role(opening: Step, closed_by: Kind, case: str) -> tuple[str, str]:
    """The word before an opening, and its reason."""
    if opening.kind is Kind.LET:
        return ("Take", "one that exists") if closed_by is Kind.WITNESS else ("Take", "arbitrary")
    if closed_by is Kind.CASES:
        return f"Case {case}", "the first case" if case.endswith("1") else "the other case"
    return _SUPPOSED.get(closed_by, ("Suppose", "supposed"))


def _reasons(line: Line) -> list[Shown]:
    kind = line.step.kind
    reasons = [Reason(_CLOSED[kind])] if line.blocks and kind in _CLOSED else []
    reasons += [_REWORDED.get(reason.theorem, reason) for reason in line.reasons if reason is not MULTIPLIED]
    # Several lemmas share a title, and every claim is named.
    titles = list(dict.fromkeys(reason.words for reason in reasons if reason.lemma is None))
    if len(titles) > ShownProof.MOST_TITLES + 1:
        titles[ShownProof.MOST_TITLES :] = [f"{len(titles) - ShownProof.MOST_TITLES} more lemmas"]
    found: list[Shown] = [
        {"words": each.words, "lemma": each.lemma, "premise": each.is_premise}
        for each in reasons
        if each.lemma is not None
    ]
    found += [{"words": title} for title in titles]
    if kind is Kind.START:
        return [{"words": "the start of the induction"}, *found]
    if found:
        return found
    return [{"words": _without_lemmas(line)}]


def _without_lemmas(line: Line) -> str:
    kind, formula = line.step.kind, line.step.formula
    if kind is Kind.COMPUTED or (kind is Kind.COMBINED and formula.op == "eq"):
        return MULTIPLIED.words
    if kind is Kind.COMBINED and formula.op in ("le", "lt", "ge", "gt", "psd", "pd") and formula is not FALSE:
        return "a sum of nonnegative terms"
    if not line.sources:
        return "the normal form"
    return "writing it out" if kind is Kind.RESTATED and len(line.sources) == 1 else "combining"
