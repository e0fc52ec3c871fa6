"""An accepted proof as a short derivation that a person can follow. It is for reading; nothing rests on it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from proofcheck.budgets.shown_proofs import ShownProof
from proofcheck.core.certificates import Certificate
from proofcheck.core.kernel.formulas import conjuncts, extent
from proofcheck.core.kernel.rules import MOST_WORK, Context
from proofcheck.core.lowering import Sequent
from proofcheck.core.printing import text
from proofcheck.core.symbols import is_random
from proofcheck.core.terms import Term
from proofcheck.display.latex import latex
from proofcheck.display.proof_givens import Givens, OtherClaims
from proofcheck.display.proof_layout import Layout
from proofcheck.display.proof_letters import Letters
from proofcheck.display.proof_outline import Line, Outline
from proofcheck.display.proof_steps import Kind, Reason, Step
from proofcheck.display.proof_walk import Walk
from proofcheck.errors import OUR_FAULT

_AS_THE_KERNEL_HAS_THEM = ("eq", "ne", "le", "lt", "ge", "gt", "psd", "pd", "for_all", "implies")


def derivation(
    accepted: Certificate, root: Context, written: Sequent, lemmas: Sequence[Sequent], names: Mapping[Term, str]
) -> dict[str, Any]:
    """`root` has replayed the certificate of the `written` claim. A line cites one of the `lemmas` by its place."""
    # Checking is over, and what it spent must not cut the writing short.
    root.algebra.meter.left = 10 * MOST_WORK
    proof, others = accepted.proof, OtherClaims(lemmas, accepted.premises, root.algebra.meter)
    premises, proof = proof.args if accepted.premises else (None, proof)
    context = root.assuming(premises) if premises else root
    formula = context.proves(proof)
    letters = Letters(written, formula, names)
    givens = Givens(accepted.goal, written, formula, letters)
    place = others.with_premises(givens.start(root), premises)
    main = Walk(letters, others.claim_of).applied(place, proof, givens.known)
    wanted = place.shown(conjuncts(formula.args[1])[-1])
    computed = givens.computed(context.assuming(formula.args[0]), is_alone=_is_pure_algebra(main))
    last = Step(Kind.COMBINED, written.statement, [*computed, main])
    outline = _outline(formula)(last, letters, wanted)
    for grain in ShownProof.GRAINS:
        layout = Layout(_concluded(outline.at(grain), wanted, letters), givens.hypotheses)
        if len(layout) <= ShownProof.MOST_LINES:
            break
    used = givens.used_in(outline.steps)
    return {
        "lines": layout.shown(letters),
        "hypotheses": [text(accepted.goal.given[position]) for position in used],
        "hypotheses_latex": [letters.latex(written.given[position]) for position in used],
    }


def without_lines(goal: Sequent, error: Exception) -> dict[str, Any]:
    """For a proof that could not be written out. It may use any hypothesis."""
    words = f"the certificate; writing it out broke, which is {OUR_FAULT}: {error!r}"
    line = {"text": text(goal.statement), "latex": latex(goal.statement), "why": words}
    return {
        "lines": [{**line, "by": [{"words": words}], "from": [], "depth": 0}],
        "hypotheses": [text(hypothesis) for hypothesis in goal.given],
    }


def _is_pure_algebra(step: Step) -> bool:
    return step.kind in (Kind.COMBINED, Kind.BOTH, Kind.RESTATED) and all(map(_is_pure_algebra, step.sources))


def _concluded(last: Line, wanted: Term, letters: Letters) -> Line:
    """The claim as it was written takes the place of the line that has it in the kernel's words."""
    written = letters.text(last.formula)
    spellings = {
        written,
        letters.text(letters.tidy(wanted)) if extent(wanted) <= ShownProof.LARGEST_FORMULA else written,
    }
    said = [line for line in last.sources if letters.text(line.formula) in spellings]
    if not said or said[-1].step.kind is Kind.GIVEN:
        return last
    others = [line for line in last.sources if line is not said[-1]]
    is_same = letters.text(said[-1].formula) == written or last.formula.op in _AS_THE_KERNEL_HAS_THEM
    if is_same and not any(_rests_on(line, said[-1]) for line in others):
        reasons = list(dict.fromkeys([*said[-1].reasons, *last.reasons]))
        return Line(said[-1].step, last.formula, reasons, [*others, *said[-1].sources], said[-1].blocks)
    reason = Reason("its parts" if last.formula.op == "and" else "its definition")
    return Line(last.step, last.formula, [reason, *last.reasons], last.sources)


def _rests_on(line: Line, other: Line) -> bool:
    seen, pending = {line}, [line]
    while pending:
        current = pending.pop()
        new = {*current.sources, *[result for _, result in current.blocks]} - seen
        seen |= new
        pending += new
    return other in seen


def _outline(formula: Term) -> type[Outline]:
    if not any(map(is_random, formula.free)):
        return Outline
    from proofcheck.display.chance_outline import ChanceOutline

    return ChanceOutline
