"""Going through an accepted proof, and making a step of each rule that is more than a detour."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace

from proofcheck.core.kernel.axioms import theorem
from proofcheck.core.kernel.formulas import FALSE, conjuncts, eq, gap, is_negation
from proofcheck.core.kernel.rules import JOINING, Context
from proofcheck.core.kernel.size_solver import SizeSolver, clause_of
from proofcheck.core.kernel.words import said_symmetric
from proofcheck.core.signature import is_scalar, sort_of
from proofcheck.core.symbols import is_random, is_size_symbol
from proofcheck.core.terms import Term, bind, substitute
from proofcheck.display.kernel_terms import squares_of
from proofcheck.display.proof_letters import Letters
from proofcheck.display.proof_steps import Block, Kind, Reason, Step, by_cases, by_contradiction, for_any

MULTIPLIED = Reason("multiplying out")
_ARITHMETIC = Reason("arithmetic")
"""For a closed proof that is no claim: the prover has put letters for large terms."""


def is_silent(formula: Term) -> bool:
    """The normal form takes in comparisons of sizes and the symmetry of symbols without a step."""
    return any(clause_of(part) or said_symmetric(part) for part in conjuncts(formula))


@dataclass(frozen=True)
class Place:
    """What is in force at one point of a proof."""

    context: Context
    facts: dict[Term, Step]
    """The step for each formula that may be assumed."""
    values: dict[Term, Term]
    """What is shown for the symbols of the proof."""
    lets: dict[Term, frozenset[Step]] = field(default_factory=dict)
    """The openings that each of those symbols needs."""
    silent: tuple[Step, ...] = ()
    """The facts that any computation here may have used."""
    done: dict[Term, Step] = field(default_factory=dict, init=False)

    def shown(self, term: Term) -> Term:
        return substitute(term, self.values)

    def needs(self, term: Term) -> frozenset[Step]:
        return frozenset[Step]().union(*[self.lets.get(symbol, ()) for symbol in term.free])

    def knowing(self, formula: Term, step: Step) -> Place:
        facts, silent = dict(self.facts), list(self.silent)

        def note(part: Term, own: Step) -> None:
            facts[part] = own
            if part.op == "and":
                for position, each in enumerate(part.args):
                    note(each, _part(own, position, self.shown(each)))
            elif is_silent(part):
                silent.append(own)

        note(formula, step)
        return replace(self, context=self.context.assuming(formula), facts=facts, silent=tuple(silent))

    def with_value(self, symbol: Term, value: Term, needs: frozenset[Step]) -> Place:
        return replace(self, values=self.values | {symbol: value}, lets=self.lets | {symbol: needs})


class Walk:
    """The method `_by_x` makes the step for the kernel's rule x."""

    def __init__(self, letters: Letters, claim_of: Callable[[Term], Reason | None]) -> None:
        """`claim_of` recognises the formula of another claim."""
        self._letters, self._claim_of = letters, claim_of

    def step(self, place: Place, proof: Term) -> Step:
        if proof not in place.done:
            formula = place.shown(place.context.proves(proof))
            place.done[proof] = getattr(self, f"_by_{proof.op}")(place, proof, formula)
        return place.done[proof]

    def applied(self, place: Place, proof: Term, premise: Step) -> Step:
        """The conclusion of the implication that the proof shows."""
        if proof.op == "suppose":
            return self.step(place.knowing(proof.args[0], premise), proof.args[1])
        return _instance(self.step(place, proof), place.shown(place.context.proves(proof).args[1]), premise)

    def _by_assumed(self, place: Place, proof: Term, formula: Term) -> Step:
        return place.facts[proof.args[0]]

    def _by_both(self, place: Place, proof: Term, formula: Term) -> Step:
        parts = [self.step(place, part) for part in proof.args]
        return parts[0] if len(parts) == 1 else Step(Kind.BOTH, formula, parts)

    def _by_part(self, place: Place, proof: Term, formula: Term) -> Step:
        return _part(self.step(place, proof.args[0]), int(proof.args[1].data), formula)

    def _by_absurd(self, place: Place, proof: Term, formula: Term) -> Step:
        return self.step(place, proof.args[1])

    def _by_axiom(self, place: Place, proof: Term, formula: Term) -> Step:
        reason = Reason(theorem(proof.data).words, theorem=proof.data)
        return Step(Kind.THEOREM, formula, reason=reason, under=_relied_on(place, proof))

    def _by_induction(self, place: Place, proof: Term, formula: Term) -> Step:
        return Step(Kind.THEOREM, formula, reason=Reason("induction"), under=_relied_on(place, proof))

    def _by_closed(self, place: Place, proof: Term, formula: Term) -> Step:
        claim = self._claim_of(place.context.proves(proof))
        return Step(Kind.CLAIM if claim else Kind.THEOREM, formula, reason=claim or _ARITHMETIC)

    def _by_replace(self, place: Place, proof: Term, formula: Term) -> Step:
        return Step(Kind.RESTATED, formula, [self.step(place, proof.args[1])], under=_relied_on(place, proof))

    def _by_by_sizes(self, place: Place, proof: Term, formula: Term) -> Step:
        comparison = proof.args[0]
        if SizeSolver((), place.context.algebra.meter).decide(comparison):
            return Step(Kind.RESTATED, formula, under=place.needs(comparison))
        sources = [step for step in place.silent if not said_symmetric(step.formula)]
        return Step(Kind.RESTATED, formula, sources, under=_relied_on(place, comparison))

    def _by_combine(self, place: Place, proof: Term, formula: Term) -> Step:
        relation, witness = proof.args
        sources, under = list(self._facts_in(place, witness)), _relied_on(place, proof)
        signs = [step for step in sources if step.formula.op in ("le", "lt", "psd", "pd")]
        # With long inequalities among its terms, the identity would hide its squares.
        is_short = all(step.formula.op in ("psd", "pd") or _is_about_numbers(step.formula) for step in signs)
        if (
            relation.op != "eq"
            and relation is not FALSE
            and is_short
            and (squares := squares_of(place.context, witness))
        ):
            # The terms that are left out of the squares are multiples of the equations.
            equations = [step for step in sources if step not in signs]
            identity = place.shown(eq(gap(relation), squares))
            sources = [*signs, Step(Kind.COMPUTED, identity, equations, reason=MULTIPLIED, under=under)]
        return Step(Kind.COMBINED, formula, sources, under=under)

    def _facts_in(self, place: Place, witness: Term) -> Iterator[Step]:
        """Under a sum, a fact is shown at a free index."""
        stack, seen = [witness], set()
        while stack:
            term = stack.pop()
            if term in seen:
                continue
            seen.add(term)
            if term.op == "fact":
                yield self.step(place, term.args[0])
            elif term.op in JOINING:
                stack += term.args[::-1]
            elif term.op == "sum":
                index, body = place.context.entered(term.args[0])
                own = index.with_args(*map(place.shown, index.args))
                letter = self._letters.letter_for(own, [place.shown(term), *place.values.values()])
                yield from self._facts_in(place.with_value(index, letter, place.needs(bind(index, index))), body)

    def _by_suppose(self, place: Place, proof: Term, formula: Term) -> Step:
        supposed = proof.args[0]
        if claim := self._claim_in_place(place, proof):
            return Step(Kind.CLAIM, formula, reason=claim, under=_relied_on(place, proof))
        if clause_of(supposed) and place.context.algebra.sizes.decide(supposed):
            premise = self._by_by_sizes(place, proof, formula.args[0])
            return Step(Kind.RESTATED, formula.args[1], [self._cut(place, proof, premise)])
        block = self._block(place, proof)
        return (
            by_contradiction(formula, block) if is_negation(formula) else Step(Kind.IMPLIED, formula, blocks=(block,))
        )

    def _claim_in_place(self, place: Place, proof: Term) -> Reason | None:
        """The proof of a claim about random quantities is not closed, but replayed where it is used."""
        return self._claim_of(place.context.proves(proof)) if any(map(is_random, proof.free)) else None

    def _block(self, place: Place, supposition: Term) -> Block:
        supposed, body = supposition.args
        opening = Step(Kind.SUPPOSED, place.shown(supposed), under=place.needs(supposed))
        return Block((opening,), self.step(place.knowing(supposed, opening), body))

    def _cut(self, place: Place, supposition: Term, premise: Step) -> Step:
        """What is supposed has a proof, so nothing is opened."""
        supposed, body = supposition.args
        inner = place.knowing(supposed, premise)
        result = self.step(inner, body)
        silent = [step for step in inner.silent[len(place.silent) :] if step is not result]
        return Step(Kind.RESTATED, result.formula, [*silent, result]) if silent else result

    def _by_split(self, place: Place, proof: Term, formula: Term) -> Step:
        if any(case.op != "suppose" for case in proof.args):
            return Step(Kind.COMBINED, formula, [self.step(place, case) for case in proof.args])
        for possible, impossible in (proof.args, proof.args[::-1]):
            if impossible.args[1].op == "absurd":
                premise = by_contradiction(place.shown(possible.args[0]), self._block(place, impossible))
                return self._cut(place, possible, premise)
        return by_cases(formula, *[self._block(place, case) for case in proof.args])

    def _by_any(self, place: Place, proof: Term, formula: Term) -> Step:
        symbol, body = place.context.entered(proof.args[0])
        if symbol.op == "outcome":
            return Step(Kind.RESTATED, formula, [self.step(place, body)])
        own = symbol.with_args(*map(place.shown, symbol.args))
        letter, value = self._letters.for_any(own, [formula, *place.values.values()])
        let = Step(Kind.LET, letter, under=place.needs(bind(symbol, symbol)))
        return for_any(formula, let, self.step(place.with_value(symbol, value, let.open), body))

    def _by_at(self, place: Place, proof: Term, formula: Term) -> Step:
        if (inside := self._specialised(place, proof)) and inside[1] is not proof:
            return self.step(*inside)
        return _instance(self.step(place, proof.args[0]), formula, under=_relied_on(place, proof.args[1]))

    def _specialised(self, place: Place, proof: Term) -> tuple[Place, Term] | None:
        """A general proof that is at once taken at values is shown as one about those values."""
        values: list[Term] = []
        while proof.op == "at" and sort_of(proof.args[1]) != "members":
            proof, values = proof.args[0], [proof.args[1], *values]
        inner = place
        for value in values:
            if proof.op != "any":
                return None
            symbol, proof = place.context.entered(proof.args[0])
            inner = inner.with_value(symbol, place.shown(value), _relied_on(place, value))
        return inner, proof

    def _by_apply(self, place: Place, proof: Term, formula: Term) -> Step:
        rule, argument = proof.args
        inside = self._specialised(place, rule)
        if inside and inside[1].op == "suppose" and not self._claim_in_place(*inside):
            return self._cut(*inside, self.step(place, argument))
        if rule.op == "induction" and argument.op == "both" and argument.args[-1].op == "any":
            first, later = self.step(place, argument.args[0]), self._unshared(place, argument.args[-1])
            if later.kind is Kind.GENERAL:
                return Step(Kind.INDUCTION, formula, [Step(Kind.START, first.formula, [first])], blocks=later.blocks)
        general = self.step(place, rule)
        if formula is not FALSE:
            return _instance(general, formula, self.step(place, argument))
        premise = self._unshared(place, argument) if argument.op == "any" else self.step(place, argument)
        if argument.op == "any" and premise.kind is Kind.REFUTED:
            return Step(Kind.WITNESS, FALSE, [general], blocks=premise.blocks)
        return Step(Kind.CLASH, FALSE, [general, premise])

    def _unshared(self, place: Place, general: Term) -> Step:
        """Made anew, so that another step may take over its block."""
        return self._by_any(place, general, place.shown(place.context.proves(general)))


def _is_about_numbers(formula: Term) -> bool:
    return all(is_size_symbol(symbol) or (symbol.op == "var" and is_scalar(symbol)) for symbol in formula.free)


def _relied_on(place: Place, term: Term) -> frozenset[Step]:
    return place.needs(term).union(*[step.open for step in place.silent])


def _part(whole: Step, position: int, formula: Term) -> Step:
    return whole.sources[position] if whole.kind is Kind.BOTH else _instance(whole, formula)


def _instance(general: Step, formula: Term, *premises: Step, under: frozenset[Step] = frozenset()) -> Step:
    """A theorem gets one line, in the form in which it is used."""
    if general.kind in (Kind.THEOREM, Kind.CLAIM):
        sources = [*general.sources, *premises]
        return Step(general.kind, formula, sources, reason=general.reason, under=under | general.open)
    return Step(Kind.RESTATED, formula, [general, *premises], under=under)
