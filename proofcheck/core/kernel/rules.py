"""The rules of proof. A proof is a term; `Context.proves` gives the formula that it shows."""

from __future__ import annotations

from collections.abc import Sequence
from enum import IntEnum

from proofcheck.core.kernel.axioms import theorem
from proofcheck.core.kernel.formulas import FALSE, RELATIONS, Meter, all_of, conjuncts, eq, extent, for_all, gap
from proofcheck.core.kernel.formulas import implies, le, not_, same
from proofcheck.core.kernel.normal import Algebra
from proofcheck.core.kernel.size_solver import clause_of
from proofcheck.core.kernel.words import said_symmetric
from proofcheck.core.signature import OPS, Op, Unsupported, has_sorts, scalar, sort_of
from proofcheck.core.terms import Rejected, Term, apart, bind, instantiate, names_in, node, require, subterms
from proofcheck.core.terms import unused

MOST_WORK = 2_000_000

_RULES = {
    "assumed": "statement",  # p, if it is among the assumptions
    "suppose": "statement proof",  # p, and q under it: implies(p, q)
    "apply": "proof proof",  # implies(p, q) and p: q
    "both": "proof*",  # the conjunction
    "part": "proof number",  # that part of a conjunction
    "any": "symbol:proof",  # p, with nothing assumed of x: for_all(x, p)
    "at": "proof any",  # for_all(x, p): p at that value
    "split": "proof proof",  # implies(p, q) and implies(not p, q): q
    "absurd": "statement proof",  # p, from FALSE
    "induction": "index:statement",  # that p at the first i, and each step, imply for_all(i, p)
    "replace": "var:matrix proof",  # a == b: the term at a equals the term at b
    "closed": "proof",  # what it shows without assumptions
    "by_sizes": "statement",  # a comparison of sizes that follows from the assumptions on sizes
    "axiom": "any*",  # an axiom or a lemma, at these arguments
    "combine": "statement matrix",  # a relation, if its gap has the normal form of a witness of the right sign
}
"""The sorts that each rule takes, and what it gives."""
for rule, takes in _RULES.items():
    Op(rule, takes, sort="proof", internal=True, shape=scalar)
# These stand in a witness only, and the normal form refuses them.
for part, takes in {"fact": "proof", "sandwich": "matrix matrix", "pairing": "matrix matrix"}.items():
    Op(part, takes, internal=True, shape=scalar)
# These stand only as the value in a step `at`: a family by its members, and a family or chain with one replaced.
for part, takes in {"tabulated": "index:matrix", "with_member": "collection|members size matrix"}.items():
    Op(part, takes, sort="members", internal=True, shape=scalar)
Op("defined", "statement", sort="statement", internal=True)
"""That a statement of which the kernel knows nothing has a truth value."""
JOINING = ("add", "mul", "matmul", "neg", "transpose", "trace", "sandwich", "pairing")
"""With `sum`, what a witness is made of. `sandwich(W, S)` is W' S W, and `pairing(S, T)` the trace of S T."""


class Sign(IntEnum):
    """What is known of a matrix. A sum has the greatest sign of its parts, and a multiple the least."""

    ZERO = 0
    SEMIDEFINITE = 1
    DEFINITE = 2
    UNKNOWN = 3


SIGNS = {"eq": Sign.ZERO, "le": Sign.SEMIDEFINITE, "psd": Sign.SEMIDEFINITE, "lt": Sign.DEFINITE, "pd": Sign.DEFINITE}


class AnotherStatement(Rejected):
    """Each step of a proof is right, but it shows this formula and not the one that it should."""

    def __init__(self, shown: Term) -> None:
        super().__init__("it proves another statement")
        self.shown = shown


def check(formula: Term, proof: Term) -> Context:
    """Raises `Rejected` unless the proof shows the formula for all values of its free symbols."""
    try:
        for part in subterms(formula, proof):
            _check_node(part)
        require(sort_of(proof) == "proof", "it has no proof")
        context = Context((), Algebra((), Meter(MOST_WORK)))
        if not same(context.proves(proof), formula, context.algebra.meter):
            raise AnotherStatement(context.proves(proof))
        # An index that only the proof mentions might have an empty range, and then anything would follow.
        require(proof.free <= formula.free, "the proof mentions a symbol that the statement does not")
        context.cited = {part.data for part in subterms(proof) if part.op == "axiom"}
        return context
    except Unsupported as error:
        raise Rejected(str(error)) from None
    except RecursionError:
        raise Rejected("its terms nest too deeply") from None


def _check_node(term: Term) -> None:
    """Rejects a node that is not of the signature, and a binder that could be confused with what is outside it."""
    require(term.op in OPS, f"there is no operation or rule {term.op}")
    require(has_sorts(term.args, OPS[term.op].takes), f"{term.op} has the wrong number or kind of arguments")
    if term.op == "bind":
        symbol, body = term.args
        require(symbol.data not in names_in(term), "a bound symbol has a free namesake")
        require(not any(symbol in other.free for other in body.free - {symbol}), "a free symbol depends on a bound one")


class Context:
    """Assumptions, and what proofs show under them. The method `_by_x` is the rule x of the table above."""

    def __init__(self, assumptions: Sequence[Term], algebra: Algebra) -> None:
        self.assumptions, self.algebra = tuple(assumptions), algebra
        self.parts = {part for formula in assumptions for part in (formula, *conjuncts(formula))}
        self.cited: set[str] = set()
        """After `check`, the names of the axioms and lemmas in the proof."""
        self._shown: dict[Term, Term] = {}
        self._signs: dict[Term, tuple[Sign, Term]] = {}
        self._inner: dict[Term, Context] = {}

    def assuming(self, formula: Term) -> Context:
        """The context with one more assumption."""
        if formula not in self._inner:
            self.algebra.meter.spend(1 + len(self.parts) // 8)
            assumptions = (*self.assumptions, formula)
            matters = any(clause_of(part) or said_symmetric(part) for part in conjuncts(formula))
            algebra = Algebra(assumptions, self.algebra.meter) if matters else self.algebra
            self._inner[formula] = Context(assumptions, algebra)
        return self._inner[formula]

    def entered(self, binder: Term) -> tuple[Term, Term]:
        """The symbol of a binder, which no assumption is about, and its body."""
        self.algebra.meter.spend(extent(binder) // 16)
        return apart(binder, *self.assumptions)

    def proves(self, proof: Term) -> Term:
        """The formula that a well-sorted proof shows. It holds wherever the assumptions do. Raises `Rejected`."""
        if proof not in self._shown:
            self.algebra.meter.spend(1)
            if proof.op == "axiom":
                self._shown[proof] = self.typed(theorem(proof.data).instance(self.algebra, proof.args))
            else:
                self._shown[proof] = getattr(self, f"_by_{proof.op}")(*proof.args)
        return self._shown[proof]

    def typed(self, formula: Term) -> Term:
        """Axioms hold where their shapes fit and their indices are in range."""
        self.algebra.meter.spend(1)
        if formula.op == "implies":
            self.assuming(self.typed(formula.args[0])).typed(formula.args[1])
        elif formula.op == "for_all":
            self.typed(self.entered(formula.args[0])[1])
        elif formula.op == "and":
            for part in formula.args:
                self.typed(part)
        elif formula.op in RELATIONS:
            self.algebra.normal(gap(formula))
        else:
            self.algebra.tidy_any(formula)
        return formula

    def _of_kind(self, proof: Term, op: str) -> tuple[Term, ...]:
        """The arguments of the formula that a proof shows, which must have that operation."""
        formula = self.proves(proof)
        require(formula.op == op, f"a step needs a formula with {op!r} and has one with {formula.op!r}")
        return formula.args

    def _expect(self, found: Term, wanted: Term, rule: str) -> None:
        """Rejects a step whose two formulas differ in more than the names of bound symbols."""
        require(same(found, wanted, self.algebra.meter), f"the formulas in a step {rule!r} do not match")

    def _by_assumed(self, formula: Term) -> Term:
        require(formula in self.parts, "it assumes what is no hypothesis")
        return formula

    def _by_suppose(self, formula: Term, proof: Term) -> Term:
        return implies(formula, self.assuming(formula).proves(proof))

    def _by_apply(self, rule: Term, proof: Term) -> Term:
        premise, conclusion = self._of_kind(rule, "implies")
        self._expect(self.proves(proof), premise, "apply")
        return conclusion

    def _by_both(self, *proofs: Term) -> Term:
        return all_of(*map(self.proves, proofs))

    def _by_part(self, proof: Term, place: Term) -> Term:
        parts = self._of_kind(proof, "and")
        require(place.data in range(len(parts)), "a conjunction has no such part")
        return parts[int(place.data)]

    def _by_any(self, binder: Term) -> Term:
        symbol, proof = self.entered(binder)
        return for_all(bind(symbol, self.proves(proof)))

    def _by_at(self, proof: Term, value: Term) -> Term:
        (binder,) = self._of_kind(proof, "for_all")
        self.algebra.meter.spend(extent(binder) // 16)
        if sort_of(value) == "members":
            from proofcheck.core.kernel.members import at_members

            return at_members(self.algebra, self.assumptions, binder, value)
        fits = self.algebra.may_stand_for(binder.args[0], value)
        require(fits, "a value is outside the range or the shape of the symbol that it stands for")
        return instantiate(binder, value)

    def _by_split(self, first: Term, second: Term) -> Term:
        case, conclusion = self._of_kind(first, "implies")
        self._expect(self.proves(second), implies(not_(case), conclusion), "split")
        return conclusion

    def _by_absurd(self, formula: Term, proof: Term) -> Term:
        self._expect(self.proves(proof), FALSE, "absurd")
        return formula

    def _by_induction(self, binder: Term) -> Term:
        low, high = binder.args[0].args
        later = node("index", low + 1, high, data=next(unused("~", names_in(binder))))
        step = for_all(bind(later, implies(instantiate(binder, later - 1), instantiate(binder, later))))
        return implies(all_of(implies(le(low, high), instantiate(binder, low)), step), for_all(binder))

    def _by_replace(self, binder: Term, proof: Term) -> Term:
        return self.typed(eq(*[instantiate(binder, side) for side in self._of_kind(proof, "eq")]))

    def _by_closed(self, proof: Term) -> Term:
        require(not proof.free, "a lemma has a free symbol")
        # No assumption bears on it, so it is replayed once. It costs the same work each time.
        meter = self.algebra.meter
        if Context not in proof.memo:
            before = meter.left
            proof.memo[Context] = Context((), Algebra((), meter)).proves(proof), before - meter.left
        else:
            meter.spend(proof.memo[Context][1])
        return proof.memo[Context][0]

    def _by_by_sizes(self, formula: Term) -> Term:
        require(self.algebra.sizes.decide(formula), "a comparison of sizes does not follow")
        return formula

    def _by_combine(self, relation: Term, witness: Term) -> Term:
        require(relation.op in RELATIONS, "only a relation can be combined from others")
        (sign, value), wanted = self.signed(witness), SIGNS[relation.op]
        poly = self.algebra.normal(gap(relation))
        enough = sign is wanted or (wanted is Sign.SEMIDEFINITE and sign is not Sign.UNKNOWN)
        require(enough and (relation.op == "eq" or poly.rows is poly.columns), "a combination has the wrong sign")
        require(self.algebra.normal(value) == poly, "a combination does not multiply out to what it should show")
        return relation

    def signed(self, witness: Term) -> tuple[Sign, Term]:
        """The sign that a witness has by its form, and its value: `fact(proof)` is the gap of what was proved."""
        if witness not in self._signs:
            self._signs[witness] = self._signed(witness)
        return self._signs[witness]

    def _signed(self, witness: Term) -> tuple[Sign, Term]:
        op, args = witness.op, witness.args
        if op == "fact":
            relation = self.proves(*args)
            require(relation.op in RELATIONS, "only a relation can be a part of a combination")
            return SIGNS[relation.op], gap(relation)
        if op == "number":
            return Sign.UNKNOWN if witness.data < 0 else Sign.DEFINITE if witness.data else Sign.ZERO, witness
        if op == "sum":
            index, body = self.entered(*args)
            sign, value = self.signed(body)
            return _weakened(sign), node("sum", bind(index, value))
        if op not in JOINING:
            return {"eye": Sign.DEFINITE, "zeros": Sign.ZERO}.get(op, Sign.UNKNOWN), witness
        signs, values = zip(*map(self.signed, args), strict=True)
        if op == "add":
            return max(signs), node(op, *values)
        if op == "sandwich":
            outer, inner = values
            return _weakened(signs[1]), outer.T @ inner @ outer
        if op == "pairing":
            first, second = values
            sign, value = _weakened(max(signs)), node("trace", first @ second)
        else:
            keeps = {"mul": min(signs), "transpose": signs[0], "trace": _weakened(signs[0])}
            sign = Sign.UNKNOWN if Sign.UNKNOWN in signs else keeps.get(op, Sign.UNKNOWN)
            value = node(op, *values)
        return Sign.ZERO if Sign.ZERO in signs else sign, value


def _weakened(sign: Sign) -> Sign:
    """A sum may be empty, and so may a matrix."""
    return Sign.SEMIDEFINITE if sign is Sign.DEFINITE else sign
