"""Going through an accepted proof, and writing a line for each step that a reader would want to see."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from proofcheck.core.elaboration import Need, at_each, read, translated
from proofcheck.core.kernel.axioms import theorem
from proofcheck.core.kernel.formulas import FALSE, conjuncts, eq, gap
from proofcheck.core.kernel.rules import JOINING, Context
from proofcheck.core.kernel.size_solver import clause_of
from proofcheck.core.kernel.words import said_symmetric
from proofcheck.core.lowering import Sequent, completed
from proofcheck.core.printing import text
from proofcheck.core.signature import lower
from proofcheck.core.symbols import OUTCOME
from proofcheck.core.terms import Rejected, Term, substitute, subterms
from proofcheck.display.kernel_terms import readable, squares_of

_COMPUTED = {"expect": "Isserlis' theorem"} | dict.fromkeys(
    ("grad", "symmetric_grad", "diff", "jacobian", "hessian"), "the derivative rules"
)
HYPOTHESIS, ASSUMED, INDUCTION = "hypothesis", "assumed in this case or step", "induction"
COMBINED, MULTIPLIED = "a sum of nonnegative terms", "multiplying out"
_HIDDEN = -1
"""Among the sources: it rests on an assumption that is made only to be contradicted, and gets no line."""

Sources = frozenset[int]


class Line(NamedTuple):
    formula: Term
    why: str
    sources: Sources


def _parts_of_hypotheses(goal: Sequent) -> dict[Term, list[Term]]:
    """For each hypothesis as it was written, the formulas that the kernel has for it."""
    _, lowered = completed(lower(goal.statement), [lower(hypothesis) for hypothesis in goal.given])
    formulas = [read(hypothesis, True, Need.REQUIRED | Need.DOMAIN).formula for hypothesis in lowered]
    parts = [[*conjuncts(formula), *at_each(OUTCOME, list(conjuncts(formula)))] for formula in formulas]
    # Those that lowering adds come first.
    return dict(zip(reversed(goal.given), reversed(parts), strict=False))


class Walk:
    """The last of its lines is the claim."""

    most_lines = 20
    """That a derivation shows."""

    def __init__(self, goal: Sequent, root: Context, proof: Term) -> None:
        self.lines: list[Line] = []
        self.landmarks: set[int] = set()
        """The lines that a long derivation keeps, beside those that it starts from."""
        self.parts = _parts_of_hypotheses(goal)
        self.stated = {part for parts in self.parts.values() for part in parts}
        self.premises = root.parts
        self.used: set[Term] = set()
        self.denied: set[Term] = set()
        self.proved: dict[Term, Sources] = {}
        self._values: dict[Term, Term] = {}
        """What the symbols stand for, inside a general proof that is taken at some values."""
        self._done: dict[Hashable, Sources] = {}
        known, wanted = root.proves(proof).args
        self.known, self.wanted, self.claim = {known, *conjuncts(known)}, set(conjuncts(wanted)), root.assuming(known)
        computed = union(self._closed_forms(goal.statement, known.free | wanted.free))
        sources = self.sources(root, proof)
        if not sources:
            computed |= union(self._normal_forms(goal.statement, conjuncts(wanted)[-1]))
        why = MULTIPLIED if goal.statement.op == "eq" else "the claim" if sources else "by the normal forms"
        if not self.lines or self.lines[-1].formula is not readable(goal.statement):
            self.lines.append(Line(goal.statement, why, sources | computed))

    def uses(self, hypothesis: Term) -> bool:
        """The normal form takes in comparisons of sizes and the symmetry of symbols without a step."""
        return any(part in self.used or clause_of(part) or said_symmetric(part) for part in self.parts[hypothesis])

    def _closed_forms(self, statement: Term, symbols: frozenset[Term]) -> Iterator[Sources]:
        for term in subterms(statement):
            if term.op in _COMPUTED and term.free <= symbols:
                with suppress(Rejected):
                    yield self._line(eq(term, self.claim.algebra.tidy(translated(lower(term)))), _COMPUTED[term.op])

    def _normal_forms(self, statement: Term, formula: Term) -> Iterator[Sources]:
        for written, side in (
            zip(statement.args, formula.args, strict=True) if statement.op == formula.op == "eq" else ()
        ):
            if written.op not in _COMPUTED:
                with suppress(Rejected):
                    yield self._line(eq(written, self.claim.algebra.tidy(side)), "multiplied out")

    def _readable(self, formula: Term) -> Term:
        return readable(substitute(formula, self._values))

    def _line(self, formula: Term, why: str, sources: Sources = frozenset()) -> Sources:
        formula = self._readable(formula)
        if (
            _HIDDEN in sources
            or formula is FALSE
            or (formula.op == "eq" and text(formula.args[0]) == text(formula.args[1]))
        ):
            return sources
        return self._added(Line(formula, why, sources))

    def _added(self, new: Line) -> Sources:
        place = next((k for k, line in enumerate(self.lines) if line.formula is new.formula), len(self.lines))
        if place == len(self.lines):
            self.lines.append(new)
        return frozenset({place})

    def sources(self, context: Context, proof: Term) -> Sources:
        """The lines that a proof rests on directly, which are written first."""
        key = context, proof, *self._values.items()
        if key not in self._done:
            self._done[key] = self._sources(context, proof)
        return self._done[key]

    def _sources(self, context: Context, proof: Term) -> Sources:
        op, args, formula = proof.op, proof.args, context.proves(proof)
        if op == "suppose":
            self.denied |= {args[0]} - self.known if formula.args[1] is FALSE else set()
            sources = self.sources(context.assuming(args[0]), args[1])
            return sources - {_HIDDEN} if formula.args[1] is FALSE else sources
        if op == "apply" and args[0].op == "suppose":
            self.proved[args[0].args[0]] = first = self.sources(context, args[1])
            return self.sources(context, args[0]) | (first if args[0].args[0] in self.denied else frozenset())
        if op in ("apply", "at") and _is_general(args[0]):
            return self._specialised(context, proof)
        if op == "any":
            return self.sources(context, context.entered(args[0])[1])
        if op == "combine":
            return self._combination(context, formula, args[1])
        if op in ("assumed", "axiom", "closed", "induction", "part", "at", "apply"):
            return self._instance(context, proof)
        proofs = {"by_sizes": (), "absurd": args[1:], "replace": args[1:]}.get(op, args)
        sources = union(self.sources(context, part) for part in proofs)
        if op == "split" and args[0].op == "suppose" and args[0].args[0] is not formula:
            return self._line(formula, f"whether or not {text(self._readable(args[0].args[0]))}", sources)
        return sources

    def _specialised(self, context: Context, proof: Term) -> Sources:
        """A general proof that is at once taken at values, and applied, is shown as one about those values."""
        general, premise = proof.args if proof.op == "apply" else (proof, None)
        values: list[Term] = []
        while general.op == "at":
            general, values = general.args[0], [substitute(general.args[1], self._values), *values]
        inner = dict(self._values)
        while values and general.op == "any":
            symbol, general = context.entered(general.args[0])
            inner[symbol] = values.pop(0)
        given = frozenset[int]()
        if premise is not None and general.op == "suppose" and not values:
            supposed = general.args[0]
            parts = zip(supposed.args, premise.args, strict=True) if premise.op == "both" else [(supposed, premise)]
            self.proved |= {formula: self.sources(context, part) for formula, part in parts}
            if premise.op != "both":
                self.proved |= dict.fromkeys(conjuncts(supposed), self.proved[supposed])
        elif premise is not None:
            given = self.sources(context, premise)
        outer, self._values = self._values, inner
        sources = self.sources(context, general)
        self._values = outer
        return sources | given

    def _instance(self, context: Context, proof: Term) -> Sources:
        """One line for a hypothesis, an axiom or a lemma, taken apart and applied."""
        head, sources, formula = proof, frozenset[int](), context.proves(proof)
        forms = {formula}
        while head.op in ("part", "at", "apply") and not _opens_a_proof(head):
            sources |= self.sources(context, head.args[1]) if head.op == "apply" else frozenset()
            head = head.args[0]
            forms.add(context.proves(head))
        if head.op == "axiom":
            return self._cited(head.data, formula, sources)
        if head.op in ("closed", "induction"):
            return self._line(formula, "a lemma" if head.op == "closed" else INDUCTION, sources)
        if head.op != "assumed":
            return sources | self.sources(context, head)
        if head.args[0] in self.premises:
            return self._line(formula, "a premise, which is not proved", sources)
        self.used |= forms
        if head.args[0] in self.known:
            return self._given(formula, forms, sources)
        if head.args[0] in self.denied:
            return sources | {_HIDDEN}
        earlier = self.proved.get(head.args[0])
        return self._line(formula, ASSUMED, sources) if earlier is None else earlier | sources

    def _given(self, formula: Term, forms: set[Term], sources: Sources) -> Sources:
        """For what the claim assumes. The forms are those that it had on the way to the formula."""
        return self._line(formula, HYPOTHESIS if forms & self.stated else "side condition", sources)

    def _cited(self, name: str, formula: Term, sources: Sources) -> Sources:
        return self._line(formula, theorem(name).words, sources)

    def _combination(self, context: Context, relation: Term, witness: Term) -> Sources:
        sources = union(self.sources(context, part) for part in proofs_in(context, witness))
        if relation.op == "eq":
            worth_a_line = len(sources) > 1 and relation not in self.wanted
            return self._line(relation, MULTIPLIED, sources) if worth_a_line else sources
        squares = squares_of(context, witness)
        if squares is not None and relation is not FALSE:
            sources = self._line(eq(gap(relation), squares), MULTIPLIED, sources)
            self.landmarks |= sources
        elif len(sources) < 2 and relation not in self.wanted:
            return sources
        return self._line(relation, COMBINED, sources)


def _is_general(proof: Term) -> bool:
    """Whether it is made for any value of a matrix, whatever it is then taken at."""
    while proof.op == "at":
        proof = proof.args[0]
    return proof.op == "any" and proof.args[0].args[0].op == "var"


def _opens_a_proof(step: Term) -> bool:
    """Whether it applies a proof that stands in place, and no hypothesis or theorem."""
    return (step.op == "apply" and step.args[0].op == "suppose") or (step.op != "part" and _is_general(step.args[0]))


def union(parts: Iterable[Sources]) -> Sources:
    return frozenset[int]().union(*parts)


def proofs_in(context: Context, witness: Term) -> Iterator[Term]:
    stack, seen = [witness], set()
    while stack:
        term = stack.pop()
        if term.op == "fact":
            yield term.args[0]
        elif term not in seen and term.op in ("sum", *JOINING):
            seen.add(term)
            stack += [context.entered(term.args[0])[1]] if term.op == "sum" else term.args[::-1]
