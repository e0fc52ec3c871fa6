"""The one-step method as a whole: the forms of a goal, the choices of facts that are tried, and cases."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from proofcheck.budgets import OneStep
from proofcheck.core.kernel.formulas import FALSE, gap, le, lt, not_
from proofcheck.core.kernel.words import SCALAR
from proofcheck.core.terms import ONE, Term, fresh, instantiate, node, subterms
from proofcheck.prove.classes.atoms import Roles, products
from proofcheck.prove.classes.certificate import Combiner
from proofcheck.prove.classes.equations import Equations
from proofcheck.prove.classes.hypotheses import Hypotheses
from proofcheck.prove.classes.instances import Instances
from proofcheck.prove.classes.norms import Norms
from proofcheck.prove.classes.region import Contradictory, NeedsCase, Region
from proofcheck.prove.classes.rows import Key, Reader, Stuck
from proofcheck.prove.classes.vectors import weighted_squares
from proofcheck.prove.facts import Fact, absurd, by_cases, by_contradiction, combined, total
from proofcheck.prove.notation import inner, sum_over
from proofcheck.prove.polynomials import scalar_product, scaled
from proofcheck.prove.scope import Scope


def one_step(scope: Scope, goal: Term, facts: Sequence[Fact] = ()) -> Fact | None:
    """A proof of a scalar comparison or of an equation, from the scope's given facts and these."""
    return _shown(scope, goal, facts, OneStep.DEEPEST_CASES)


def _shown(scope: Scope, goal: Term, facts: Sequence[Fact], cases: int) -> Fact | None:
    with scope.tentatively():
        try:
            return _by_its_form(scope, goal, facts, cases)
        except Stuck:
            return None
        except Contradictory as contradiction:
            return absurd(goal, contradiction.fact)
        except NeedsCase as needed:
            case = needed.case
        if cases and not {case, not_(case)} & set(scope.context.assumptions):
            fails = _shown(scope.assuming(not_(case)), goal, facts, cases - 1)
            holds = fails and _shown(scope.assuming(case), goal, facts, cases - 1)
            return holds and fails and by_cases(case, holds, fails)
    return None


def _by_its_form(scope: Scope, goal: Term, facts: Sequence[Fact], cases: int) -> Fact | None:
    if goal.op == "le":
        return _termwise(scope, goal, facts, cases) or _weak(scope, goal, facts)
    if goal.op == "lt":
        return _strict(scope, goal, facts, cases)
    if goal.op != "eq":
        return None
    if scope.algebra.shape(gap(goal)) != SCALAR:
        short = _weak(scope, le(inner(gap(goal), gap(goal)), 0), facts)
        return short and combined(goal, scope.theorem("length_zero", gap(goal)).applied(short).gap)
    below = _weak(scope, le(*goal.args), facts)
    above = below and _weak(scope, le(*goal.args[::-1]), facts)
    return below and above and scope.theorem("antisymmetry", *goal.args).applied(below, above)


def _termwise(scope: Scope, goal: Term, facts: Sequence[Fact], cases: int) -> Fact | None:
    """A sum over a family of functions, from its terms. The number of them counts as a sum of ones."""
    summands = list(products(scope.algebra, gap(goal)))
    sums = [atom for summand in summands for atom in summand.atoms if atom.op == "sum"]
    if not any(part.op == "nth_function" for part in subterms(*sums)):
        return None
    low, count = sums[0].args[0].args[0].args
    index, terms = fresh(node("index", low, count, data="i"), goal, *scope.symbols), []
    for coefficient, atoms, _ in summands:
        own = [atom for atom in atoms if atom.op == "sum" and atom.args[0].args[0].args == index.args]
        if not own and count not in atoms:
            return None
        term = instantiate(own[0].args[0], index) if own else ONE
        atoms[own[0] if own else count] -= 1
        terms.append(scaled(coefficient, scalar_product([term, *atoms.elements()])))
    each = _shown(scope.with_symbol(index), le(0, total(terms)), facts, cases)
    return each and combined(goal, sum_over(index, each.gap))


def _strict(scope: Scope, goal: Term, facts: Sequence[Fact], cases: int) -> Fact | None:
    """By contradiction: where the goal fails, so does something that is known to be strict."""
    attempt = _Attempt(scope, goal, facts, 1)
    if fact := attempt.region.holds(goal):
        return fact
    if goal is not FALSE and not _weak(scope, le(*goal.args), facts):
        return None
    opposite = scope if goal is FALSE else scope.assuming(not_(goal))
    unknown = [fact for fact in attempt.hypotheses.denials if attempt.is_about_unknowns(fact.formula.args[0])]
    for denial in unknown:
        if equation := _shown(opposite, denial.formula.args[0], facts, cases):
            return by_contradiction(goal, denial.applied(equation))
    strict = [fact for fact in attempt.hypotheses.relations if fact.formula.op == "lt"]
    strict = [fact for fact in strict if attempt.is_about_unknowns(fact.formula)]
    for fact in [*strict, combined(lt(0, 1), ONE)]:
        if reverse := _shown(opposite, le(*fact.formula.args[::-1]), facts, cases):
            return by_contradiction(goal, combined(FALSE, total([fact.gap, reverse.gap])))
    return None


def _weak(scope: Scope, goal: Term, facts: Sequence[Fact]) -> Fact | None:
    attempt = _Attempt(scope, goal, facts, 1)
    fact = attempt.proof()
    if fact is None and attempt.region.has_loose_equation:
        fact = _Attempt(scope, goal, facts, -1).proof()
    if fact is None and attempt.open_signs:
        raise NeedsCase(attempt.open_signs[0])
    return fact


class _Attempt:
    """One weak inequality in one case."""

    def __init__(self, scope: Scope, goal: Term, facts: Sequence[Fact], direction: int) -> None:
        self._scope, self._goal = scope, goal
        self.hypotheses = known = Hypotheses(scope, goal, [*scope.known.given, *facts])
        classes = [fact for own in known.classes.values() for group in own.values() for fact in group]
        formulas = [fact.formula for fact in (*known.relations, *known.universals, *classes)]
        self._reader = Reader(scope.algebra, Roles(scope, [goal, *formulas]))
        self.region = Region(scope, self._reader, direction)
        self._norms = Norms(self.region)
        self._reader.form(gap(goal))
        for fact in (*known.denials, *known.relations):
            self.region.take(fact)
        for fact in known.relations:
            for consequence in self._norms.squared(fact):
                self.region.take(consequence)
        self.region.settle()
        self.open_signs: list[Term] = []
        """Cases on absolute values, for when no proof is found without them."""

    def is_about_unknowns(self, relation: Term) -> bool:
        return self._reader.polynomial(gap(relation)) is None

    def proof(self) -> Fact | None:
        if not self.is_about_unknowns(self._goal) and (fact := self.region.holds(self._goal)):
            return fact
        tried = 0
        for wide in (False, True):
            instances = Instances(self.hypotheses, self.region, self._goal, wide=wide)
            facts = [fact for fact in instances.facts.values() if not self.region.take(fact)]
            if (len(facts) > tried or not wide) and len(facts) <= OneStep.MOST_FACTS:
                tried = len(facts)
                if fact := self._from(instances.equations, facts):
                    return fact
        return None

    def _from(self, equations: Equations, facts: list[Fact]) -> Fact | None:
        """First with all norms squared; then with them as unknowns of their own."""
        norms, region = self._norms, self.region
        rooted = [fact for fact in facts if norms.roots_in(fact.formula)]
        squared = {fact: norms.squared(fact)[:1] for fact in rooted}
        plain = [each for fact in facts for each in squared.get(fact, [fact])]
        goal, conclude = norms.squared_goal(self._goal) or (self._goal, lambda fact: fact)
        region.settle()
        plain += region.laws
        if weights := list(self._weights()):
            plain += list(weighted_squares(self._scope, self._reader, weights, [goal, *[f.formula for f in plain]]))
        for zero in list(filter(None, map(norms.vanishing, plain))):
            equations.add_fact(zero)
            plain.append(zero)
        if not norms.roots_in(goal) and (fact := Combiner(region, equations, goal, plain).proof()):
            return conclude(fact)
        # The Lipschitz bound of a gradient says nothing that its square does not.
        needed = [
            fact for fact in rooted if not squared[fact] or any(map(norms.scalar_in, norms.roots_in(fact.formula)))
        ]
        if not needed and not norms.roots_in(self._goal):
            return None
        formulas = [self._goal, goal, *[fact.formula for fact in rooted]]
        roots = list(dict.fromkeys(root for formula in formulas for root in norms.roots_in(formula)))
        linear = [*plain, *rooted, *norms.describing(roots), *self._settled_signs(roots, goal)]
        if len(linear) > OneStep.MOST_FACTS:
            return None
        return Combiner(region, equations, self._goal, linear).proof()

    def _weights(self) -> Iterator[Fact]:
        """Semidefinite matrices: the assumed ones, and those that an extreme eigenvalue or singular value gives."""
        yield from self.hypotheses.weights
        for atom in self._reader.parameters:
            if atom.op == "sigma" and atom.args[1] is ONE:
                yield from (self._scope.theorem("sigma_bound", matrix) for matrix in (atom.args[0], atom.args[0].T))
            elif atom.op == "eigenvalue" and (bounds := self._scope.conclude("rayleigh", atom.args[0])):
                yield from bounds.parts()

    def _settled_signs(self, roots: list[Term], squared_goal: Term) -> Iterator[Fact]:
        """The absolute values whose arguments have been split on. Those that may need it are noted."""
        form, known = self._reader.form(gap(self._goal)), self.hypotheses.known
        in_goal = self._norms.roots_in(squared_goal) + self._norms.roots_in(self._goal)
        for atom in roots:
            inside = self._norms.scalar_in(atom)
            if inside is None:
                continue
            if le(0, inside) in known:
                yield self._norms.at_most(atom, known[le(0, inside)])
            elif lt(inside, 0) in known:
                yield self._norms.at_most(atom, combined(le(0, -inside), known[lt(inside, 0)].gap))
            elif atom in in_goal or atom.op == "abs":
                helps = Key((atom,)) in form and self.region.samples.sign(form[Key((atom,))]) > 0
                self.open_signs += [] if helps else [le(0, inside)]
