"""An accepted proof as a short derivation that a person can follow. It is for reading; nothing rests on it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from proofcheck.core.elaboration import Need, read, translated
from proofcheck.core.kernel.axioms import theorem
from proofcheck.core.kernel.formulas import FALSE, conjuncts, eq, gap
from proofcheck.core.kernel.rules import JOINING, Context
from proofcheck.core.kernel.size_solver import clause_of
from proofcheck.core.kernel.words import said_symmetric
from proofcheck.core.lowering import Sequent, completed
from proofcheck.core.printing import text
from proofcheck.core.signature import lower
from proofcheck.core.terms import Rejected, Term, subterms
from proofcheck.display.kernel_terms import RangePrinter, readable, squares_of
from proofcheck.display.latex import latex

_MOST_LINES, _LAST_LINES, _LONGEST_LINE = 20, 4, 300
_COMPUTED = {"expect": "Isserlis' theorem"} | dict.fromkeys(
    ("grad", "symmetric_grad", "diff", "jacobian", "hessian"), "the derivative rules"
)
_HIDDEN = -1
"""Among the sources: it rests on an assumption that is made only to be contradicted, and gets no line."""

Sources = frozenset[int]


class Line(NamedTuple):
    formula: Term
    why: str
    sources: Sources


def derivation(goal: Sequent, proof: Term, root: Context) -> dict[str, Any]:
    walk = _Walk(goal, root, proof)
    last = len(walk.lines) - 1
    # A long proof shows what it starts from, and its last steps.
    kept = [k for k, line in enumerate(walk.lines) if last < _MOST_LINES or not line.sources or k in walk.squares]
    kept = kept[: _MOST_LINES - _LAST_LINES] + list(range(last + 1))[-_LAST_LINES:]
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


def _parts_of_hypotheses(goal: Sequent) -> dict[Term, list[Term]]:
    """For each hypothesis as it was written, the formulas that the kernel has for it."""
    _, lowered = completed(lower(goal.statement), [lower(hypothesis) for hypothesis in goal.given])
    formulas = [read(hypothesis, True, Need.REQUIRED | Need.DOMAIN).formula for hypothesis in lowered]
    # Those that lowering adds come first.
    return dict(zip(reversed(goal.given), map(conjuncts, reversed(formulas)), strict=False))


class _Walk:
    """Goes through a proof, and writes a line for each step that a reader would want to see."""

    def __init__(self, goal: Sequent, root: Context, proof: Term) -> None:
        self.lines: list[Line] = []
        self.squares: set[int] = set()
        self.parts = _parts_of_hypotheses(goal)
        self.stated = {part for parts in self.parts.values() for part in parts}
        self.premises = root.parts
        self.used: set[Term] = set()
        self.denied: set[Term] = set()
        self.proved: dict[Term, Sources] = {}
        self._done: dict[tuple[Context, Term], Sources] = {}
        known, wanted = root.proves(proof).args
        self.known, self.wanted, self.claim = {known, *conjuncts(known)}, set(conjuncts(wanted)), root.assuming(known)
        computed = _union(self._closed_forms(goal.statement, known.free | wanted.free))
        sources = self.sources(root, proof)
        if not sources:
            computed |= _union(self._normal_forms(goal.statement, conjuncts(wanted)[-1]))
        why = "multiplying out" if goal.statement.op == "eq" else "the claim" if sources else "by the normal forms"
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

    def _line(self, formula: Term, why: str, sources: Sources = frozenset()) -> Sources:
        formula = readable(formula)
        if (
            _HIDDEN in sources
            or formula is FALSE
            or (formula.op == "eq" and text(formula.args[0]) == text(formula.args[1]))
        ):
            return sources
        place = next((k for k, line in enumerate(self.lines) if line.formula is formula), len(self.lines))
        if place == len(self.lines):
            self.lines.append(Line(formula, why, sources))
        return frozenset({place})

    def sources(self, context: Context, proof: Term) -> Sources:
        """The lines that a proof rests on directly, which are written first."""
        if (context, proof) not in self._done:
            self._done[context, proof] = self._sources(context, proof)
        return self._done[context, proof]

    def _sources(self, context: Context, proof: Term) -> Sources:
        op, args, formula = proof.op, proof.args, context.proves(proof)
        if op == "suppose":
            self.denied |= {args[0]} - self.known if formula.args[1] is FALSE else set()
            sources = self.sources(context.assuming(args[0]), args[1])
            return sources - {_HIDDEN} if formula.args[1] is FALSE else sources
        if op == "apply" and args[0].op == "suppose":
            self.proved[args[0].args[0]] = first = self.sources(context, args[1])
            return self.sources(context, args[0]) | (first if args[0].args[0] in self.denied else frozenset())
        if op == "any":
            return self.sources(context, context.entered(args[0])[1])
        if op == "combine":
            return self._combination(context, formula, args[1])
        if op in ("assumed", "axiom", "closed", "induction", "part", "at", "apply"):
            return self._instance(context, proof)
        proofs = {"by_sizes": (), "absurd": args[1:], "replace": args[1:]}.get(op, args)
        sources = _union(self.sources(context, part) for part in proofs)
        if op == "split" and args[0].op == "suppose" and args[0].args[0] is not formula:
            return self._line(formula, f"whether or not {text(readable(args[0].args[0]))}", sources)
        return sources

    def _instance(self, context: Context, proof: Term) -> Sources:
        """One line for a hypothesis, an axiom or a lemma, taken apart and applied."""
        head, sources, formula = proof, frozenset[int](), context.proves(proof)
        forms = {formula}
        while head.op in ("part", "at", "apply") and not (head.op == "apply" and head.args[0].op == "suppose"):
            sources |= self.sources(context, head.args[1]) if head.op == "apply" else frozenset()
            head = head.args[0]
            forms.add(context.proves(head))
        if head.op in ("axiom", "closed", "induction"):
            why = theorem(head.data).words if head.op == "axiom" else "a lemma" if head.op == "closed" else "induction"
            return self._line(formula, why, sources)
        if head.op != "assumed":
            return sources | self.sources(context, head)
        if head.args[0] in self.premises:
            return self._line(formula, "a premise, which is not proved", sources)
        self.used |= forms
        if head.args[0] in self.known:
            return self._line(formula, "hypothesis" if forms & self.stated else "side condition", sources)
        if head.args[0] in self.denied:
            return sources | {_HIDDEN}
        earlier = self.proved.get(head.args[0])
        return self._line(formula, "assumed in this case or step", sources) if earlier is None else earlier | sources

    def _combination(self, context: Context, relation: Term, witness: Term) -> Sources:
        sources = _union(self.sources(context, part) for part in _proofs_in(context, witness))
        if relation.op == "eq":
            worth_a_line = len(sources) > 1 and relation not in self.wanted
            return self._line(relation, "multiplying out", sources) if worth_a_line else sources
        squares = squares_of(context, witness)
        if squares is not None and relation is not FALSE:
            sources = self._line(eq(gap(relation), squares), "multiplying out", sources)
            self.squares |= sources
        elif len(sources) < 2 and relation not in self.wanted:
            return sources
        return self._line(relation, "a sum of nonnegative terms", sources)


def _union(parts: Iterable[Sources]) -> Sources:
    return frozenset[int]().union(*parts)


def _proofs_in(context: Context, witness: Term) -> Iterator[Term]:
    stack, seen = [witness], set()
    while stack:
        term = stack.pop()
        if term.op == "fact":
            yield term.args[0]
        elif term not in seen and term.op in ("sum", *JOINING):
            seen.add(term)
            stack += [context.entered(term.args[0])[1]] if term.op == "sum" else term.args[::-1]
