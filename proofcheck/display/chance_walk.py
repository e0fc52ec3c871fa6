"""A proof about random quantities as one would write it by hand.

Most of such a proof shows that expectations converge, or moves a factor out of one. Those steps get no line. What is
left are the hypotheses, the relation at one outcome, what taking expectations makes of it, and the values of moments.
"""

from __future__ import annotations

from proofcheck.core.kernel.axioms import theorem
from proofcheck.core.kernel.rules import Context
from proofcheck.core.lowering import Sequent
from proofcheck.core.sizes import canonical
from proofcheck.core.symbols import is_random
from proofcheck.core.terms import ZERO, Term, node, rewrite, substitute, subterms
from proofcheck.display.by_hand import by_hand
from proofcheck.display.kernel_terms import RangePrinter, readable
from proofcheck.display.proof_walk import (
    ASSUMED,
    COMBINED,
    HYPOTHESIS,
    INDUCTION,
    Line,
    Sources,
    Walk,
    proofs_in,
    union,
)

_ROUTINE = (
    "linearity",
    "known",
    "indicator",
    "inverse",
    "abs",
    "sqrt",
    "positive_factor",
    "not_le",
    "not_lt",
    "last_term",
)
_AVERAGING, _LINEARITY = theorem("averaging").words, theorem("linearity").words
_RULES = (_AVERAGING, *[theorem(name).words for name in ("tower", "factoring", "irrelevant", "identical", "moments")])
"""These are named as the reason of the line that uses them."""


class ChanceWalk(Walk):
    most_lines = 32
    """The hypotheses of a stochastic method alone take ten."""

    def __init__(self, goal: Sequent, root: Context, proof: Term) -> None:
        self._written = dict.fromkeys(subterms(goal.statement, *goal.given))
        self._unwritten: set[tuple[Context, Term]] = set()
        self._is_writing = True
        super().__init__(goal, root, proof)
        self.lines = _outline(self.lines, goal)
        self.landmarks = {place for place, line in enumerate(self.lines) if line.why != _LINEARITY}

    def sources(self, context: Context, proof: Term) -> Sources:
        """A proof of convergence is still gone through, for the hypotheses that it uses."""
        if self._is_writing and not _is_bookkeeping(context.proves(proof)):
            return super().sources(context, proof)
        if (context, proof) not in self._unwritten:
            self._unwritten.add((context, proof))
            was_writing, self._is_writing = self._is_writing, False
            self._sources(context, proof)
            self._is_writing = was_writing
        return frozenset()

    def _readable(self, formula: Term) -> Term:
        plain = readable(rewrite(super()._readable(formula), _in_the_claims_words))
        return by_hand(self._with_declared_indices(plain), self._written)

    def _with_declared_indices(self, formula: Term) -> Term:
        """An index of the prover's takes the name of one of the claim's with the same range, if that is free."""
        declared = {part.data for part in self._written if part.op == "index"}

        def apart_from_namesake(part: Term) -> Term:
            is_namesake = part.op == "index" and part.data in declared and part not in self._written
            return node("index", *part.args, data=f"{part.data}_1") if is_namesake else part

        formula = rewrite(formula, apart_from_namesake)
        own = [part for part in subterms(formula) if part.op == "index"]
        spare = [part for part in self._written if part.op == "index" and part not in own]
        names: dict[Term, Term] = {}
        for index in [each for each in own if each not in self._written]:
            fitting = (each for each in spare if each.args == index.args and each not in names.values())
            names[index] = next(fitting, index)
        formula = rewrite(formula, lambda part: names.get(part, part))
        # An induction steps from t - 1 to t, and a recurrence from t to t + 1.
        for index in [each for each in own if names.get(each) is each and each in formula.free]:
            earlier = tuple(canonical(end - 1) for end in index.args)
            if fitting_earlier := next((each for each in spare if each.args == earlier), None):
                return rewrite(substitute(formula, {index: fitting_earlier + 1}), _in_the_claims_words)
        return formula

    def _line(self, formula: Term, why: str, sources: Sources = frozenset()) -> Sources:
        return super()._line(formula, why, sources) if self._is_writing else sources

    def _added(self, new: Line) -> Sources:
        """The same formula may be shown in each of two cases, and for other reasons."""
        self.lines.append(new)
        return frozenset({len(self.lines) - 1})

    def _given(self, formula: Term, forms: set[Term], sources: Sources) -> Sources:
        """A hypothesis is shown once, as it was written."""
        used = [hypothesis for hypothesis, parts in self.parts.items() if not forms.isdisjoint(parts)]
        return sources | union(self._line(hypothesis, HYPOTHESIS) for hypothesis in used[:1])

    def _cited(self, name: str, formula: Term, sources: Sources) -> Sources:
        if name in _ROUTINE or (name == "averaging" and formula.op == "eq"):
            return sources
        return super()._cited(name, formula, sources)

    def _combination(self, context: Context, relation: Term, witness: Term) -> Sources:
        sources = union(self.sources(context, part) for part in proofs_in(context, witness))
        if relation.op != "eq":
            return self._line(relation, COMBINED, sources)
        return self._line(relation, _LINEARITY, sources) if relation.args[0].op == "expectation" else sources


def _is_bookkeeping(formula: Term) -> bool:
    if formula.op in ("for_all", "bind", "implies"):
        return _is_bookkeeping(formula.args[-1])
    return all(map(_is_bookkeeping, formula.args)) if formula.op == "and" else formula.op in ("converges", "agrees")


def _in_the_claims_words(term: Term) -> Term:
    op, args = term.op, term.args
    if op == "and" and any(map(_is_bookkeeping, args)):
        return args[_is_bookkeeping(args[0])]
    if op == "expectation" and (body := args[0].args[1]).op == "indicator":
        return node("probability", args[0].with_args(args[0].args[0], *body.args), args[1])
    if op == "index":
        return term.with_args(*map(canonical, args))
    if op == "sum" and (ends := args[0].args[0].args)[1] is ZERO and ends[0].op == "number" and ends[0].data > 0:
        return ZERO
    return args[0] if op == "as_one" else term


def _outline(lines: list[Line], goal: Sequent) -> list[Line]:
    """The hypotheses in their order, and the lines that matter. One left out passes on its sources and its rules."""
    text = RangePrinter(goal)
    cited = {text(line.formula): line for line in lines if line.why == HYPOTHESIS}
    kept = [cited[text(given)] for given in map(readable, goal.given) if text(given) in cited]
    places = {text(line.formula): place for place, line in enumerate(kept)}
    users: list[list[Line]] = [[] for _ in lines]
    for line in lines:
        for source in line.sources:
            users[source].append(line)
    sources: list[Sources] = []
    rules: list[list[str]] = []
    for line, used_by in zip(lines, users, strict=True):
        own = union(sources[each] for each in line.sources)
        used = list(dict.fromkeys(rule for each in sorted(line.sources) for rule in rules[each]))
        key = text(line.formula)
        if line is lines[-1] or (key not in places and _matters(line, used, used_by, text, has_sources=bool(own))):
            is_derived = line.why in (COMBINED, _LINEARITY) or line is lines[-1]
            places[key] = len(kept)
            kept.append(Line(line.formula, " and ".join(used) if used and is_derived else line.why, own))
        sources.append(frozenset({places[key]}) if key in places else own)
        rules.append([] if key in places else [*used, line.why] if line.why in _RULES else used)
    return kept


def _matters(line: Line, rules: list[str], users: list[Line], text: RangePrinter, *, has_sources: bool) -> bool:
    """`rules` are those of chance that it rests on and that no line has named yet."""
    formula, why, sources = line
    if why in _RULES or not any(map(is_random, formula.free)) or formula.args[:1] == formula.args[1:]:
        return False
    if why == ASSUMED:
        # A case about one outcome ends before expectations are taken.
        return all(symbol.op != "outcome" for symbol in formula.free)
    if any(text(user.formula) == text(formula) for user in users):
        return False
    if why == _LINEARITY:
        is_restated = any(user.why == why and text(user.formula.args[0]) == text(formula.args[0]) for user in users)
        return not is_restated and bool(rules or (sources and all(user.why != why for user in users)))
    if why == COMBINED:
        is_averaged = formula.args[-1].op != "expectation" and any(user.why == _AVERAGING for user in users)
        return bool(rules) or (has_sources and (is_averaged or any(user.why == INDUCTION for user in users)))
    return True
