"""An accepted proof as a short derivation that a person can follow."""

from __future__ import annotations

from collections.abc import Iterator
from functools import reduce
from typing import Any, NamedTuple

from proofcheck.certificates.elaboration import translated
from proofcheck.kernel.axioms import AXIOMS
from proofcheck.kernel.formulas import FALSE, conjuncts, is_negation
from proofcheck.kernel.rules import Context, Sign
from proofcheck.kernel.sizes import clause_of
from proofcheck.kernel.words import said_symmetric
from proofcheck.ops import is_scalar, lower
from proofcheck.semantics.goal import Goal
from proofcheck.semantics.latex import latex
from proofcheck.semantics.printing import text
from proofcheck.terms import ONE, ZERO, Term, bind, canonical, node, number, rewrite, subterms

_MOST_LINES, _LONGEST_LINE, _TWO = 24, 400, number(2)


class Line(NamedTuple):
    formula: Term
    why: str
    sources: tuple[int, ...] = ()


def derivation(goal: Goal, proof: Term, root: Context) -> dict[str, Any]:
    walk = _Walk(goal)
    walk.sources(root, proof)
    lines = walk.lines
    # A long proof shows its hypotheses and axioms, and its last steps.
    kept = [k for k, line in enumerate(lines) if len(lines) <= _MOST_LINES or not line.sources][: _MOST_LINES - 4]
    kept = sorted({*kept, *range(len(lines))[-4:]})
    shown: list[dict[str, str]] = []
    numbers: dict[int, int] = {}

    def cited(place: int) -> Iterator[int]:
        for source in lines[place].sources:
            yield from [numbers[source]] if source in numbers else reach[source]

    reach: dict[int, list[int]] = {}
    for place, line in enumerate(lines):
        reach[place] = sorted(set(cited(place)))
        formula = _readable(line.formula)
        if place in kept and (len(text(formula)) <= _LONGEST_LINE or place == len(lines) - 1):
            why = line.why + (f", from {', '.join(f'({k})' for k in reach[place])}" if reach[place] else "")
            numbers[place] = len(shown) + 1
            shown.append({"text": text(formula), "latex": latex(formula), "why": why})
    return {"lines": shown, "hypotheses": [text(hypothesis) for hypothesis in goal.given if walk.uses(hypothesis)]}


class _Walk:
    def __init__(self, goal: Goal) -> None:
        self.lines: list[Line] = []
        self.stated = {part for hypothesis in goal.given for part in conjuncts(translated(lower(hypothesis)))}
        self.assumed: set[Term] = set()
        self.symbols: set[Term] = set()
        self._done: dict[tuple[int, Term], tuple[int, ...]] = {}
        self._numbers: dict[Term, int] = {}

    def uses(self, hypothesis: Term) -> bool:
        """The normal form uses comparisons of sizes and the symmetry of symbols without a step."""
        parts = conjuncts(translated(lower(hypothesis)))
        return any(part in self.assumed or _in_normal_form(part) for part in parts)

    def _line(self, formula: Term, why: str, sources: tuple[int, ...] = ()) -> tuple[int, ...]:
        if formula not in self._numbers:
            self._numbers[formula] = len(self.lines)
            self.lines.append(Line(formula, why, sources))
        return (self._numbers[formula],)

    def sources(self, context: Context, proof: Term) -> tuple[int, ...]:
        """The lines that a proof rests on directly, written first."""
        key = id(context), proof
        if key not in self._done:
            self._done[key] = tuple(dict.fromkeys(self._sources(context, proof)))
        return self._done[key]

    def _sources(self, context: Context, proof: Term) -> tuple[int, ...]:
        op, args, formula = proof.op, proof.args, context.proves(proof)
        if op == "suppose":
            return self.sources(context.assuming(args[0]), args[1])
        if op == "any":
            return self.sources(context, context.entered(args[0])[1])
        if op == "by_sizes":
            return ()
        if op == "combine":
            used = tuple(k for part in _facts(context, args[1]) for k in self.sources(context, part))
            return self._combination(context, formula, args[1], tuple(dict.fromkeys(used)))
        head, premises = proof, list[int]()
        while head.op in ("part", "at", "apply") and head.args[0].op != "suppose":
            premises += self.sources(context, head.args[1]) if head.op == "apply" else ()
            head = head.args[0]
        if head.op == "assumed":
            self.assumed |= {head.args[0], *conjuncts(formula)}
            first = conjuncts(context.assumptions[0])
            why = (
                "hypothesis"
                if head.args[0] in self.stated or formula in self.stated
                else "side condition"
                if head.args[0] in first or head.args[0] is context.assumptions[0]
                else "assumed here"
            )
            inner = proof
            while inner is not head:
                self.assumed.add(found := context.proves(inner))
                why, inner = "hypothesis" if found in self.stated else why, inner.args[0]
            return self._line(formula, why, tuple(premises))
        if head.op in ("axiom", "closed", "induction"):
            why = AXIOMS[head.data].words if head.op == "axiom" else "a lemma" if head.op == "closed" else "induction"
            return self._line(formula, why, tuple(premises))
        proofs = args[1:] if op in ("absurd", "replace") else args[:1] if op in ("part", "at") else args
        used = tuple(k for part in proofs for k in self.sources(context, part))
        if op == "split":
            return self._line(
                formula,
                f"in both cases of {text(_readable(args[0].args[0]))}" if args[0].op == "suppose" else "by cases",
                used,
            )
        return self._line(formula, "equal arguments", used) if op == "replace" else used

    def _combination(self, context: Context, relation: Term, witness: Term, used: tuple[int, ...]) -> tuple[int, ...]:
        if relation is FALSE:
            return used
        if relation.op == "eq":
            if not used and relation.args[0] is not relation.args[1]:
                for side in relation.args[: len(context.algebra.normal(relation.args[0]).terms) > 0]:
                    self._line(node("eq", side, context.algebra.tidy(side)), "multiplied out")
            return self._line(relation, "multiplying out" if used else "both sides have the same normal form", used)
        parts = _nonnegative_part(context, witness)
        if parts is not None and any(part.op in ("sandwich", "pairing") for part in subterms(witness)):
            whole = (
                relation.args[0]
                if len(relation.args) == 1
                else relation.args[1]
                if relation.args[0] is ZERO
                else relation.args[1] - relation.args[0]
            )
            used = self._line(node("eq", whole, parts), "multiplying out", used)
        return self._line(relation, "a sum of nonnegative terms", used)


def _in_normal_form(formula: Term) -> bool:
    from_symmetry = formula.op in ("psd", "pd", "for_all") or (
        formula.op == "eq" and formula.args[0].T is formula.args[1]
    )
    return bool(clause_of(formula)) or (from_symmetry and bool(said_symmetric(formula)))


def _facts(context: Context, witness: Term) -> Iterator[Term]:
    stack, seen = [witness], set()
    while stack:
        term = stack.pop()
        if term.op == "fact":
            yield term.args[0]
        elif term not in seen and term.op != "index":
            seen.add(term)
            stack += [context.entered(term)[1]] if term.op == "bind" else term.args[::-1]


def _nonnegative_part(context: Context, witness: Term) -> Term | None:
    """The value of a witness, without its terms that are zero."""
    sign, value = context.signed(witness)
    if sign is Sign.ZERO:
        return None
    if witness.op == "add":
        parts = [part for arg in witness.args if (part := _nonnegative_part(context, arg))]
        return reduce(Term.__add__, parts)
    if witness.op == "sum":
        index, body = context.entered(witness.args[0])
        return node("sum", bind(index, _nonnegative_part(context, body) or ZERO))
    if witness.op == "trace" and witness.args[0].op == "sandwich" and witness.args[0].args[1].op == "eye":
        return node("power", node("fro", witness.args[0].args[0]), _TWO)
    if witness.op == "sandwich":
        outer, inner = witness.args[0], _nonnegative_part(context, witness.args[1]) or ZERO
        return (
            node("power", outer, _TWO)
            if inner is ONE and context.algebra.shape(outer)[1] is ONE
            else outer.T @ outer
            if inner.op == "eye"
            else outer.T @ inner @ outer
        )
    if witness.op in ("mul", "trace", "pairing"):
        parts = [_nonnegative_part(context, arg) or ZERO for arg in witness.args]
        return node("trace", parts[0] @ parts[1]) if witness.op == "pairing" else witness.with_args(*parts)
    return value


def _readable(formula: Term) -> Term:
    """In the operations of the claim language."""
    return rewrite(formula, _written)


def _written(term: Term) -> Term:
    op, args = term.op, term.args
    if op == "index" and not term.data[0].isalpha():
        return node(
            op,
            *args,
            data=f"{'t' if term.data.startswith('~t') else 'a' if term.data[0] == '#' else 'b'}_{term.data.lstrip('#%~t') or 0}",
        )
    if op == "loop":
        product = reduce(Term.__matmul__, args)
        return product if is_scalar(product) else node("trace", product)
    if op == "mul" and ONE in args:
        return args[args[0] is ONE]
    if op == "mul" and args[0] is -ONE:
        return -args[1]
    if op == "slot":
        return node("columns", node("eye", args[0]), canonical(args[1] + 1), canonical(args[1] + args[2]))
    if op == "digits":
        return canonical(reduce(lambda place, k: (place - 1) * args[k] + args[k + 1], range(2, len(args), 2), args[1]))
    if op == "delta":
        return node("cases", node("eq", args[0], ZERO), ONE, ZERO)
    if is_negation(term):
        denied = args[0]
        if (
            denied.op == "eq"
            and denied.args[0].op == "det"
            and denied.args[1] is ZERO
            and not is_scalar(denied.args[0].args[0])
        ):
            return node("invertible", denied.args[0].args[0])
        if denied.op == "eq":
            left, right = denied.args
            return node("ne", left.args[0] if left.op == "det" and is_scalar(left.args[0]) else left, right)
        return node("not", denied)
    if op == "and" and len(args) > 2:
        return reduce(lambda left, right: node("and", left, right), args)
    return args[0] if op == "defined" else term
