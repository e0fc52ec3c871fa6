"""One weak inequality in one case: its parameters, the facts that may serve it, and their combination."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import combinations

from proofcheck.budgets.functions import OneStep
from proofcheck.core.kernel.formulas import gap, le, lt
from proofcheck.core.terms import ONE, ZERO, Term
from proofcheck.prove.classes.atoms import Roles
from proofcheck.prove.classes.certificate import Combiner
from proofcheck.prove.classes.equations import Equations
from proofcheck.prove.classes.families import Summed, probe_of, summed, vectors_at
from proofcheck.prove.classes.hypotheses import Hypotheses
from proofcheck.prove.classes.instances import Instances
from proofcheck.prove.classes.norms import Norms
from proofcheck.prove.classes.region import Region
from proofcheck.prove.classes.rows import Key, Reader
from proofcheck.prove.classes.vectors import weighted_squares
from proofcheck.prove.facts import Fact, combined
from proofcheck.prove.polynomials import same_shape, same_value
from proofcheck.prove.scope import Scope


class Attempt:
    """Any method may raise `NeedsCase`, `Contradictory` or `Stuck`. A loose equation counts in that direction."""

    def __init__(self, scope: Scope, goal: Term, facts: Sequence[Fact] = (), direction: int = 1) -> None:
        self._scope, self._goal, self._facts = scope, goal, facts
        self._summed: Summed | None = None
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
            found = list(instances.facts.values())
            facts = [fact for fact in (*found, *self._over_a_family(found)) if not self.region.take(fact)]
            if (len(facts) > tried or not wide) and len(facts) <= OneStep.MOST_FACTS:
                tried = len(facts)
                if fact := self._from(instances.equations, facts):
                    return fact
        return None

    def without_roots(self) -> tuple[Equations, list[Fact]]:
        """The solved equations, and the plainer facts about unknowns. One that has norms is squared, or left out."""
        instances, norms = Instances(self.hypotheses, self.region, self._goal, wide=False), self._norms
        facts = [fact for fact in instances.facts.values() if self.is_about_unknowns(fact.formula)]
        squared = [norms.squared(fact)[:1] if norms.roots_in(fact.formula) else [fact] for fact in facts]
        return instances.equations, [fact for group in squared for fact in group]

    def _over_a_family(self, facts: list[Fact]) -> list[Fact]:
        """What holds of each function of a family that is summed over, summed in the same way."""
        found = probe_of(self._scope, [self._goal, *[fact.formula for fact in facts]])
        if found is None:
            return []
        index, probe = found
        each = Attempt(self._scope.with_symbol(index), probe, self._facts)
        own = [fact for fact in each.without_roots()[1] if index in fact.formula.free]
        constants = [fact for fact in each.hypotheses.relations if not each.is_about_unknowns(fact.formula)]
        self._summed = Summed(index, vectors_at(each.region.reader, index, [probe, *[fact.formula for fact in own]]))
        return list(summed(self._scope, index, [*constants, *own]))

    def _from(self, equations: Equations, facts: list[Fact]) -> Fact | None:
        """First with all norms squared; then with them as unknowns of their own."""
        norms, region = self._norms, self.region
        rooted = [fact for fact in facts if norms.roots_in(fact.formula)]
        squared = {fact: norms.squared(fact)[:1] for fact in rooted}
        plain = [each for fact in facts for each in squared.get(fact, [fact])]
        goal, conclude = norms.squared_goal(self._goal) or (self._goal, lambda fact: fact)
        # Squaring may bring out new parameters, as the N of a mean inside a norm.
        for relation in (goal, *[fact.formula for fact in plain]):
            self._reader.form(gap(relation))
        region.settle()
        plain += region.laws
        if weights := list(self._weights()):
            plain += list(weighted_squares(self._scope, self._reader, weights, [goal, *[f.formula for f in plain]]))
        for zero in list(filter(None, map(norms.vanishing, plain))):
            equations.add_fact(zero)
            plain.append(zero)
        if not norms.roots_in(goal) and (fact := Combiner(region, equations, goal, plain, self._summed).proof()):
            return conclude(fact)
        # The Lipschitz bound of a gradient says nothing that its square does not.
        needed = [
            fact for fact in rooted if not squared[fact] or any(map(norms.scalar_in, norms.roots_in(fact.formula)))
        ]
        if not needed and not norms.roots_in(self._goal):
            return None
        formulas = [self._goal, goal, *[fact.formula for fact in rooted]]
        roots = list(dict.fromkeys(root for formula in formulas for root in norms.roots_in(formula)))
        roots += norms.among_parameters()
        linear = [*plain, *rooted, *norms.describing(roots), *self._settled_signs(roots, goal)]
        if len(linear) > OneStep.MOST_FACTS:
            return None
        return Combiner(region, equations, self._goal, linear, self._summed).proof()

    def _weights(self) -> Iterator[Fact]:
        """Semidefinite matrices: the assumed ones, and those that an extreme eigenvalue or singular value gives."""
        yield from self.hypotheses.weights
        for first, second in combinations(self.hypotheses.weights, 2):
            yield from self._product_of_weights(first, second)
        for atom in self._reader.parameters:
            if atom.op == "sigma" and atom.args[1] is ONE:
                yield from (self._scope.theorem("sigma_bound", matrix) for matrix in (atom.args[0], atom.args[0].T))
            elif atom.op == "eigenvalue" and (bounds := self._scope.conclude("rayleigh", atom.args[0])):
                yield from bounds.parts()

    def _product_of_weights(self, *weights: Fact) -> Iterator[Fact]:
        """It is semidefinite if they commute by their form, as polynomials in one matrix do."""
        algebra, (first, second) = self._scope.algebra, [gap(weight.formula) for weight in weights]
        if same_shape(algebra, first, second) and same_value(algebra, first @ second, second @ first):
            rule = self._scope.theorem("psd_commuting", first, second)
            witnesses = [*[weight.gap for weight in weights], ZERO * first]
            yield rule.applied(*map(combined, rule.formula.args[0].args, witnesses))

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
