"""The steps that the proof of a lemma is written in.

A step names a formula and its reasons, and gets back a `Fact`. A reason is a fact, or a witness: a term such as
`M @ fact.gap`, `we.square(M)` or `first.gap * second.gap`, whose sign the kernel reads off its form.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction

from scipy.optimize import linprog

from proofcheck.core.kernel.formulas import FALSE, RELATIONS, all_of, conjuncts, eq, gap, is_negation, le, not_
from proofcheck.core.kernel.rules import SIGNS, Context, Sign
from proofcheck.core.kernel.size_solver import clause_of
from proofcheck.core.kernel.words import Poly, spelling
from proofcheck.core.terms import ZERO, Term, bind, instantiate, names_in, node, unused
from proofcheck.lemmas.notation import eye, index, trace
from proofcheck.prove.entry import prove_formula
from proofcheck.prove.facts import (
    Fact,
    assumed,
    both,
    by_cases,
    by_contradiction,
    by_sizes,
    cited,
    combined,
    generalised,
    inside,
    supposing,
    total,
)
from proofcheck.prove.rewriting.completion import Completion
from proofcheck.prove.rewriting.rewriter import Reduced, Rewriter
from proofcheck.prove.rewriting.span import in_span

Reason = Fact | Term
Reasons = Reason | Sequence["Reasons"]

_COMPLETIONS = (0, 2, 4, 8, 16, 32)
"""How many more overlaps of equations each attempt resolves. The fewer it takes, the smaller is the proof."""
_MOST_MULTIPLES = 250
"""Of the equations, among which the last attempt looks for a linear combination."""
_LARGEST_DENOMINATOR = 1000
"""Of the coefficients that are read back from floats."""


class Stuck(Exception):
    """A step of a script does not follow from its reasons."""


class Proof:
    """A place in a proof, with what is assumed there. Scripts call it `we`."""

    def __init__(self, context: Context, goal: Term) -> None:
        self.context, self.algebra, self.goal = context, context.algebra, goal

    # Citing.

    def cite(self, name: str, *args: Term) -> Fact:
        """An axiom or an earlier lemma as it stands."""
        return cited(self.context, name, *args)

    def use(self, name: str, *args: Term, by: Reasons = ()) -> Fact:
        """The conclusion of an axiom or an earlier lemma, whose premises follow from the reasons."""
        fact = self.cite(name, *args)
        return self.apply(fact, by) if fact.formula.op == "implies" else fact

    def apply(self, implication: Fact, *reasons: Reasons) -> Fact:
        return implication.applied(self.have(implication.formula.args[0], *reasons))

    # Witnesses.

    def square(self, a: Term) -> Term:
        """`a.T @ a`, which is semidefinite."""
        return node("sandwich", a, eye(self.algebra.shape(a)[0]))

    def length(self, a: Term) -> Term:
        """`inner(a, a)`, which is nonnegative."""
        return trace(self.square(a))

    def form(self, a: Term, semidefinite: Fact) -> Term:
        """`a.T @ S @ a`, which is semidefinite as S is."""
        return node("sandwich", a, semidefinite.gap)

    # Steps.

    def have(self, formula: Term, *reasons: Reasons) -> Fact:
        """A formula that follows from the assumptions and the reasons by rewriting and linear arithmetic."""
        given = _flat(reasons)
        fact = self._shown(formula, given)
        if fact is None:
            raise Stuck(f"{formula} does not follow from its reasons")
        self.context.proves(fact.proof)
        return fact

    def under(self, function: Callable[[Term], Term], left: Term, right: Term, *reasons: Reasons) -> Fact:
        """`function(left) == function(right)`, where `left == right` follows from the reasons."""
        return inside(function, self.have(eq(left, right), *reasons), self.algebra.shape(left))

    def search(self, formula: Term, *hints: Fact, theorems: Iterable[str] = ()) -> Fact:
        """A step by the prover, which may cite these names. Its proofs are larger than those of `have`."""
        assumptions = self.context.assumptions
        outcome = prove_formula(formula, assumptions=assumptions, hints=hints, theorems=set(theorems))
        if outcome.fact is None:
            raise Stuck(f"the prover finds no proof of {formula}: {outcome.reason}")
        return supposing(all_of(*assumptions), outcome.fact).applied(*map(assumed, assumptions))

    # Branches. Each is a `Proof` of its own, and what it shows counts outside only once it is closed.

    def assuming(self, formula: Term) -> Proof:
        """Close it with `supposing(formula, fact)`."""
        return Proof(self.context.assuming(formula), self.goal)

    def cases(self, case: Term, holds: Script, fails: Script, goal: Term | None = None) -> Fact:
        """The goal, from a script for each case."""
        goal = goal or self.goal
        return by_cases(case, self._run(holds, case, goal), self._run(fails, not_(case), goal))

    def contradiction(self, formula: Term, script: Script) -> Fact:
        """The formula, from a script that gives the reasons for a contradiction where it fails."""
        return by_contradiction(formula, self._run(script, not_(formula), FALSE))

    def granting(self, fact: Fact, script: Script, goal: Term | None = None) -> Fact:
        """The goal, with a fact made an assumption: the normal form uses only assumed symmetries and sizes."""
        return supposing(fact.formula, self._run(script, fact.formula, goal or self.goal)).applied(fact)

    def for_each(self, universal: Term, script: Callable[[Term], Reasons]) -> Fact:
        """A statement about all indices of a range. The script gives the reasons for it at any one."""
        place, body = self.context.entered(universal.args[0])
        return Fact(universal, generalised(place, self.have(body, script(place))).proof)

    def use_for_each(self, name: str, *args: Term, by: Sequence[Callable[[Term], Reasons]]) -> Fact:
        """As `use`, for a lemma whose premises are all about ranges. There is a script for each."""
        fact = self.cite(name, *args)
        premises = conjuncts(fact.formula.args[0])
        return fact.applied(*[self.for_each(premise, script) for premise, script in zip(premises, by, strict=True)])

    def induction(
        self, claim: Callable[[Term], Term], last: Term, base: Reasons, step: Callable[[Proof, Term, Fact], Reasons]
    ) -> Fact:
        """The claim at `last >= 0`. `step(we, r, before)` gives the reasons for it at r, given the claim at r - 1."""
        names = unused("r", names_in(claim(last), *self.context.assumptions))
        place = index(next(names), last, ZERO)
        binder, later = bind(place, claim(place)), index(next(names), last, ZERO + 1)
        before, after = instantiate(binder, later - 1), instantiate(binder, later)
        first = supposing(le(0, last), self.have(instantiate(binder, ZERO), base))
        stepped = supposing(before, self._run(lambda we: step(we, later, assumed(before)), before, after))
        rule = node("induction", binder)
        return Fact(self.context.proves(rule), rule).applied(first, generalised(later, stepped)).at(last)

    def _run(self, script: Script, assumption: Term, goal: Term) -> Fact:
        branch = Proof(self.context.assuming(assumption), goal)
        return branch.have(goal, script(branch))

    # How `have` works.

    def _shown(self, formula: Term, reasons: list[Reason]) -> Fact | None:
        stated = [reason for reason in reasons if isinstance(reason, Fact)] + [*map(assumed, self.context.assumptions)]
        facts = [part for fact in stated for part in fact.parts()]
        for fact in (*stated, *facts):
            if fact.formula is formula:
                return fact
        if formula is not FALSE and clause_of(formula) and self.algebra.sizes.decide(formula):
            return by_sizes(formula)
        if formula.op == "and":
            return both(*[self.have(part, reasons) for part in formula.args])
        if formula.op == "implies":
            premise, conclusion = formula.args
            return supposing(premise, self.assuming(premise).have(conclusion, reasons))
        witnesses = [reason for reason in reasons if isinstance(reason, Term)]
        witnesses += [fact.gap for fact in facts if fact.formula.op in RELATIONS]
        if shown := self._related(formula, witnesses):
            return shown
        for denial in facts if formula is FALSE else ():
            relation = is_negation(denial.formula) and denial.formula.args[0].op in RELATIONS
            if relation and (denied := self._shown(denial.formula.args[0], reasons)):
                return denial.applied(denied)
        return None

    def _related(self, relation: Term, witnesses: list[Term]) -> Fact | None:
        """A relation as a linear combination of the witnesses: as they stand, or else rewritten by the equations."""
        target = self.algebra.normal(gap(relation))
        if relation.op != "eq":
            witnesses = [*witnesses, eye(target.rows)]
        signs = {witness: self.context.signed(witness)[0] for witness in witnesses}
        polys = {witness: self.algebra.normal(self.context.signed(witness)[1]) for witness in witnesses}
        if Sign.UNKNOWN in signs.values():
            raise Stuck(f"a reason for {relation} has no sign that its form shows")
        allowed = [Sign.ZERO] if relation.op == "eq" else [Sign.ZERO, Sign.SEMIDEFINITE, Sign.DEFINITE]
        usable = [witness for witness in signs if polys[witness].shape == target.shape and signs[witness] in allowed]

        def attempt(reduce: Callable[[Poly], Reduced]) -> Fact | None:
            rest, reduced = reduce(target), [reduce(polys[witness]) for witness in usable]
            columns = [(each.poly, signs[witness]) for witness, each in zip(usable, reduced, strict=True)]
            factors = _coefficients(rest.poly, columns, SIGNS[relation.op] is Sign.DEFINITE)
            if factors is None:
                return None
            parts = [rest.witness] if rest.steps else []
            for factor, witness, each in zip(factors, usable, reduced, strict=True):
                if factor:
                    part = witness - each.witness if each.steps else witness
                    parts.append(part if factor == 1 else factor * part)
            return combined(relation, total(parts) if parts else rest.witness)

        if fact := attempt(lambda poly: Reduced(poly, [])):
            return fact
        rewriter = Rewriter(self.algebra, relation.free.union(*[witness.free for witness in witnesses]))
        for witness in signs:
            if signs[witness] is Sign.ZERO:
                rewriter.add(self._equation(witness))
        completion = Completion(rewriter)
        for overlaps in _COMPLETIONS:
            completion.resolve(overlaps)
            if fact := attempt(rewriter.reduce):
                return fact
        return attempt(lambda poly: in_span(rewriter, poly, _MOST_MULTIPLES) or rewriter.reduce(poly))

    def _equation(self, witness: Term) -> Fact:
        if witness.op == "fact":
            return Fact(self.context.proves(witness.args[0]), witness.args[0])
        value = self.context.signed(witness)[1]
        return combined(eq(value, node("zeros", *self.algebra.shape(value))), witness)


Script = Callable[[Proof], Reasons]
"""It returns the reasons for the goal of the proof that it gets."""


def _flat(reasons: Reasons) -> list[Reason]:
    if isinstance(reasons, Fact | Term):
        return [reasons]
    return [reason for part in reasons for reason in _flat(part)]


def _coefficients(target: Poly, columns: list[tuple[Poly, Sign]], strict: bool) -> list[Fraction] | None:
    """Small factors for the columns that make the target. Only that of an equation may be negative."""
    if not target.terms and not strict:
        return [Fraction(0) for _ in columns]
    # The unknowns are nonnegative: a factor for each column, one for the negative of each equation, and last a
    # scale of at least 1 for the target. With the scale, "some strict column has a positive factor" is linear.
    equations = [place for place, (_, sign) in enumerate(columns) if sign is Sign.ZERO]
    signed = [(poly, 1) for poly, _ in columns] + [(columns[place][0], -1) for place in equations] + [(target, -1)]
    monomials = sorted({monomial for poly, _ in signed for monomial in poly.terms}, key=spelling)
    strictness = [float(sign is Sign.DEFINITE) for _, sign in columns] + [0.0 for _ in signed[len(columns) :]]
    solution = linprog(
        [1.0 for _ in signed],
        A_ub=[[-weight for weight in strictness]],
        b_ub=[-1.0 if strict else 0.0],
        A_eq=[[float(side * poly.terms.get(monomial, 0)) for poly, side in signed] for monomial in monomials] or None,
        b_eq=[0.0 for _ in monomials] or None,
        bounds=[(0, None) for _ in signed[1:]] + [(1, None)],
    )
    if not solution.success:
        return None
    factors = [Fraction(value / solution.x[-1]).limit_denominator(_LARGEST_DENOMINATOR) for value in solution.x]
    for place, negative in zip(equations, factors[len(columns) : -1], strict=True):
        factors[place] -= negative
    return factors[: len(columns)]
