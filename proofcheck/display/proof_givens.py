"""What a shown proof starts from: hypotheses as they were written, closed forms, and other claims."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property

from proofcheck.core.elaboration import OPAQUE, Need, at_each, formula_of, read, translated
from proofcheck.core.kernel.formulas import Meter, conjuncts, eq, same
from proofcheck.core.kernel.rules import Context
from proofcheck.core.lowering import CHOICES, Sequent, completed, resized
from proofcheck.core.premises import for_all_values
from proofcheck.core.signature import Unsupported, lower
from proofcheck.core.spelling_out import spelled_out
from proofcheck.core.symbols import OUTCOME
from proofcheck.core.terms import Rejected, Term, substitute, subterms
from proofcheck.display.proof_letters import Letters
from proofcheck.display.proof_steps import Kind, Reason, Step
from proofcheck.display.proof_walk import Place, is_silent

_COMPUTED = {"expect": "Isserlis' theorem"} | dict.fromkeys(
    ("grad", "symmetric_grad", "diff", "jacobian", "hessian"), "the derivative rules"
)


class Givens:
    def __init__(self, goal: Sequent, written: Sequent, formula: Term, letters: Letters) -> None:
        """The goal is the written claim with the user's operations spelled out, and has been proved as the formula."""
        self._goal, self._formula, self._choices = goal, formula, letters.choices
        self.hypotheses = [Step(Kind.GIVEN, each, reason=Reason("hypothesis")) for each in written.given]
        self._parts = _parts_of_hypotheses(goal)
        self.known = self._given(formula.args[0])
        """The step for all that the formula assumes."""

    def start(self, root: Context) -> Place:
        return Place(root, {}, dict(self._choices))

    def used_in(self, steps: Sequence[Step]) -> list[int]:
        cited = set(steps)
        pairs = enumerate(zip(self.hypotheses, self._parts, strict=True))
        return [position for position, (step, parts) in pairs if step in cited or any(map(is_silent, parts))]

    def _given(self, formula: Term) -> Step:
        shown = substitute(formula, self._choices)
        if formula.op == "and":
            return Step(Kind.BOTH, shown, map(self._given, formula.args))
        for hypothesis, parts in zip(self.hypotheses, self._parts, strict=True):
            if formula in parts:
                return Step(Kind.RESTATED, shown, [hypothesis])
        if not formula.free:
            return Step(Kind.RESTATED, shown)
        is_of_choice = any(symbol in formula.free and formula.free <= symbol.free for symbol in self._choices)
        if shown.op == "for_all" and shown.args[0].args[0] is OUTCOME:
            # Like a hypothesis, it holds at every outcome without saying so.
            shown = shown.args[0].args[1]
        return Step(Kind.GIVEN, shown, reason=Reason("the choice of basis" if is_of_choice else "side condition"))

    def computed(self, context: Context, *, is_alone: bool) -> list[Step]:
        """What lowering has made of the claim's terms. If there is no other step, also each side's normal form."""
        return [*self._definitions(), *self._closed_forms(context), *(self._normal_forms(context) if is_alone else ())]

    def _definitions(self) -> Iterator[Step]:
        """What the letters for choices stand for."""

        def has_choice(term: Term) -> bool:
            return any(part.op in CHOICES for part in subterms(lower(term)))

        for term in subterms(self._goal.statement, *self._goal.given) if self._choices else ():
            with suppress(Rejected, Unsupported):
                if term.op != "bind" and has_choice(term) and not any(map(has_choice, term.args)):
                    value = translated(completed(lower(term), [])[0])
                    if value.free <= term.free.union(self._choices):
                        definition = eq(term, substitute(value, self._choices))
                        yield Step(Kind.GIVEN, definition, reason=Reason("a letter for the choice of basis"))

    def _closed_forms(self, context: Context) -> Iterator[Step]:
        for term in subterms(self._goal.statement):
            if term.op in _COMPUTED and term.free <= self._formula.free:
                with suppress(Rejected, Unsupported):
                    yield self._computed(term, context.algebra.tidy(translated(lower(term))), _COMPUTED[term.op])

    def _normal_forms(self, context: Context) -> Iterator[Step]:
        statement, wanted = self._goal.statement, conjuncts(self._formula.args[1])[-1]
        for written, side in zip(statement.args, wanted.args, strict=True) if statement.op == wanted.op == "eq" else ():
            if written.op not in _COMPUTED:
                with suppress(Rejected):
                    yield self._computed(written, context.algebra.tidy(side), "multiplied out")

    def _computed(self, term: Term, value: Term, words: str) -> Step:
        return Step(Kind.COMPUTED, eq(term, substitute(value, self._choices)), reason=Reason(words))


def _parts_of_hypotheses(goal: Sequent) -> list[set[Term]]:
    """For each hypothesis as it was written, the formulas that the kernel has for it."""
    _, lowered = completed(lower(resized(goal.statement)), [lower(resized(each)) for each in goal.given])
    found = []
    # Those that lowering adds come first.
    for hypothesis in lowered[len(lowered) - len(goal.given) :]:
        forms = [hypothesis]
        if any(part.op in OPAQUE for part in subterms(hypothesis)):
            from proofcheck.core.meaning.balls import by_balls

            with suppress(Unsupported):
                forms.append(by_balls(hypothesis))
        parts = [part for form in forms for part in conjuncts(read(form, True, Need.REQUIRED | Need.DOMAIN).formula)]
        found.append({*parts, *at_each(OUTCOME, parts)})
    return found


class OtherClaims:
    """Recognises the claims that the prover was offered, by the formulas that the certificate has for them."""

    def __init__(self, lemmas: Sequence[Sequent], premises: Sequence[Sequent], meter: Meter) -> None:
        self._lemmas, self._premises, self._meter = [spelled_out(lemma) for lemma in lemmas], premises, meter

    @cached_property
    def _formulas(self) -> list[tuple[int, Term]]:
        found = []
        for position, lemma in enumerate(self._lemmas):
            with suppress(Rejected, Unsupported):
                formula = formula_of(lemma)
                found += [(position, formula), (position, for_all_values(formula))]
        return found

    def claim_of(self, general: Term) -> Reason | None:
        """The claim that says this, as it stands or for all values of its symbols."""
        for position, formula in self._formulas:
            if same(formula, general, self._meter):
                return Reason("a lemma", lemma=position)
        return None

    def with_premises(self, place: Place, assumption: Term | None) -> Place:
        if assumption is None:
            return place
        formulas = assumption.args if len(self._premises) > 1 else [assumption]
        steps = [
            Step(
                Kind.CLAIM,
                formula,
                reason=Reason("a premise, which is not proved", lemma=self._place_of(premise), is_premise=True),
            )
            for formula, premise in zip(formulas, self._premises, strict=True)
        ]
        return place.knowing(assumption, steps[0] if len(steps) == 1 else Step(Kind.BOTH, assumption, steps))

    def _place_of(self, premise: Sequent) -> int | None:
        return self._lemmas.index(premise) if premise in self._lemmas else None
