"""From a proof on a path to one about expectations.

The proof may assume relations that hold only in the mean. What follows from them by sums and by multiples that are
known holds in the mean too, and an induction or a case on fixed things carries over as it stands. Any other use of
them raises `Rejected`.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from proofcheck.core.kernel.formulas import RELATIONS, conjuncts, eq, gap
from proofcheck.core.kernel.rules import Context, Sign
from proofcheck.core.meaning.chance import NOTHING, SOME_OUTCOME, agrees, as_one
from proofcheck.core.signature import sort_of
from proofcheck.core.terms import ZERO, Rejected, Term, apart, bind, memoised, node, require, substitute
from proofcheck.prove.chance.factors import reciprocal
from proofcheck.prove.chance.linear import by_linearity, equal_integrands
from proofcheck.prove.chance.processes.history import Settled, moved
from proofcheck.prove.chance.processes.hypotheses import MeanFact, Path
from proofcheck.prove.chance.processes.means import holds_in_the_mean, in_the_mean, mean_fact
from proofcheck.prove.chance.space import Chance
from proofcheck.prove.chance.terms import Integral, needed
from proofcheck.prove.classes.rows import times
from proofcheck.prove.facts import Fact, absurd, assumed, both, combined, generalised, supposing, total
from proofcheck.prove.notation import sum_over, zeros
from proofcheck.prove.rates.timeline import replaced


@memoised
def _assumptions(proof: Term) -> frozenset[Term]:
    """Those that a proof or a witness leaves open."""
    if proof.op == "assumed":
        return frozenset(proof.args)
    if proof.op == "suppose":
        return _assumptions(proof.args[1]) - {proof.args[0], *conjuncts(proof.args[0])}
    return frozenset[Term]().union(*map(_assumptions, proof.args[1:] if proof.op == "combine" else proof.args))


class _Parts(NamedTuple):
    """A witness as the sum of what has its sign on the path, and what has it in the mean."""

    sure: Term | None
    """A witness."""
    form: Term | None = None
    """A linear form in gaps `as_one`."""
    mean: Term = ZERO
    """A witness for the expectation of the form."""
    finite: tuple[Fact, ...] = ()
    """That those gaps converge."""


class Averager:
    """For the proofs at one place. It takes terms about the stand-ins, and gives facts about the claim's own."""

    def __init__(
        self, path: Path, known: Term, chance: Chance, context: Context, means: dict[Term, MeanFact | Fact]
    ) -> None:
        self._path, self._chance, self._context = path, chance, context
        self._means = means
        """The assumptions that hold only in the mean: a hypothesis, or the fact that a supposed formula does."""
        self._integral = Integral(path.outcome, ZERO, known)
        self._restored, self._is_random = path.stand_ins.restored, path.stand_ins.is_random
        self._facts: dict[Term, Fact] = {}
        self._sure: dict[Term, Term | None] = {}
        self._parts: dict[Term, _Parts] = {}

    def formula(self, formula: Term) -> Term:
        """With each random relation in it said in the mean."""
        if not self._is_random(formula):
            return self._restored(formula)
        if formula.op in RELATIONS:
            return in_the_mean(self._chance, self._restored(formula), self._integral)
        require(formula.op in ("and", "implies", "for_all", "bind"), "a statement cannot hold in the mean")
        return formula.with_args(*map(self.formula, formula.args))

    def fact(self, proof: Term) -> Fact:
        """What the proof shows, in the mean."""
        if proof not in self._facts:
            self._facts[proof] = Fact(self.formula(self._context.proves(proof)), self._by_its_rule(proof).proof)
        return self._facts[proof]

    def _is_sure(self, term: Term) -> bool:
        return _assumptions(term).isdisjoint(self._means)

    def _somewhere(self, term: Term) -> Term:
        """At the outcome of what is known."""
        known = self._integral.known
        return substitute(term, {self._path.outcome: SOME_OUTCOME if known is NOTHING else known.args[0]})

    # Proofs.

    def _by_its_rule(self, proof: Term) -> Fact:
        formula, op, args = self._context.proves(proof), proof.op, proof.args
        if self._is_sure(proof) and not self._is_random(formula):
            return Fact(formula, self._somewhere(self._restored(proof)))
        if formula.op in RELATIONS and (op == "combine" or self._is_sure(proof)):
            return self._relation(formula, args[1] if op == "combine" else node("fact", proof))
        if hypothesis := self._hypothesis(proof):
            return hypothesis
        if op == "suppose":
            return supposing(self.formula(args[0]), self._supposing(args[0]).fact(args[1]))
        if op == "any":
            symbol, body = apart(args[0], *self._chance.scope.symbols)
            return generalised(symbol, self._with_symbol(symbol).fact(body))
        if op == "induction":
            return Fact(formula, node("induction", self.formula(args[0])))
        if op == "apply":
            if plainer := self._without_lemma(*args):
                return self.fact(plainer)
            return self.fact(args[0]).applied(self.fact(args[1]))
        if op == "absurd":
            return absurd(self.formula(formula), self.fact(args[1]))
        if op in ("both", "split"):
            return Fact(formula, node(op, *[self.fact(arg).proof for arg in args]))
        if self._is_sure(proof):
            return self._taken_apart(Fact(formula, proof))
        if op in ("at", "part") and not self._is_random(args[1]):
            return Fact(formula, node(op, self.fact(args[0]).proof, self._restored(args[1])))
        raise Rejected(f"a step {op!r} cannot be averaged")

    def _taken_apart(self, fact: Fact) -> Fact:
        """A formula that holds on every path, by its relations."""
        formula = fact.formula
        if formula.op == "and":
            return self.fact(both(*[fact.part(place) for place in range(len(formula.args))]).proof)
        require(formula.op == "for_all", "a statement cannot hold in the mean")
        symbol, _ = apart(formula.args[0], *self._chance.scope.symbols)
        return self.fact(generalised(symbol, fact.at(symbol)).proof)

    def _hypothesis(self, proof: Term) -> Fact | None:
        """An assumption that holds in the mean, at the positions that the proof takes it at."""
        positions: list[Term] = []
        while proof.op == "at":
            proof, positions = proof.args[0], [proof.args[1], *positions]
        found = self._means.get(proof.args[0]) if proof.op == "assumed" else None
        if not isinstance(found, MeanFact):
            return None if positions else found
        require(len(positions) == len(found.indices), "a hypothesis is not taken at a position")
        values = dict(zip(found.indices, positions, strict=True))
        moment, fact = found.moment.at(values), moved(found.fact, values)
        return holds_in_the_mean(self._chance, self._path.recurrences, moment, fact, self._integral.known)

    def _supposing(self, formula: Term) -> Averager:
        """A random formula is supposed in the mean."""
        means, mean = dict(self._means), assumed(self.formula(formula))
        pending = [(formula, mean)] if self._is_random(formula) else []
        for part, fact in pending:
            means[part] = fact
            pending += [(each, fact.part(place)) for place, each in enumerate(part.args) if part.op == "and"]
        chance = self._chance.assuming(mean.formula)
        return Averager(self._path, self._integral.known, chance, self._context.assuming(formula), means)

    def _with_symbol(self, symbol: Term) -> Averager:
        return Averager(self._path, self._integral.known, self._chance.with_symbol(symbol), self._context, self._means)

    def _without_lemma(self, rule: Term, premise: Term) -> Term | None:
        """A plainer proof: with a sure premise put in where it is used, or with a division as a multiple."""
        supposed, conclusion = self._context.proves(rule).args
        if rule.op == "suppose" and self._is_random(supposed) and self._is_sure(premise):
            whole = Fact(supposed, premise)
            return replaced(rule.args[1], {assumed(part.formula).proof: part.proof for part in (whole, *whole.parts())})
        if rule.op == "axiom" and rule.data == "positive_factor" and premise.op == "both":
            (factor, value), (positive, product) = rule.args, [node("fact", part) for part in premise.args]
            sign, cancels = reciprocal(self._context, factor, positive)
            return combined(conclusion, times(sign, product) - times(cancels, value)).proof
        return None

    def _on_the_path(self, term: Term) -> Term | None:
        """A proof or a witness as one at the outcome, if all that it takes from the mean is about fixed things."""
        if self._is_sure(term):
            return self._restored(term)
        if term not in self._sure:
            self._sure[term] = self._with_fixed_facts(term)
        return self._sure[term]

    def _with_fixed_facts(self, term: Term) -> Term | None:
        if sort_of(term) == "proof" and not self._is_random(self._context.proves(term)):
            return self.fact(term).proof
        if term.op in ("assumed", "suppose", "bind"):
            return None
        args: list[Term] = []
        for arg in term.args:
            if (own := self._on_the_path(arg)) is None:
                return None
            args.append(own)
        return term.with_args(*args)

    # Relations.

    def _relation(self, relation: Term, witness: Term) -> Fact:
        """On the path the gap is at least the form, whose expectation has its sign."""
        chance, restored, parts = self._chance, self._restored(relation), self._split(witness)
        integral, nothing = self._integral.of(gap(restored)), zeros(*chance.algebra.shape(gap(restored)))
        if parts.form is None and not self._is_random(relation):
            return combined(restored, self._somewhere(needed(parts.sure)))
        form, sure = parts.form or nothing, parts.sure or nothing
        passed = needed(by_linearity(chance, integral.of(form), form, *parts.finite))
        agreeing = (
            chance.scope.context
            if integral.known is NOTHING
            else chance.scope.context.assuming(agrees(integral.outcome, integral.known))
        )
        if agreeing.signed(sure)[0] is Sign.ZERO:
            equal = equal_integrands(chance, integral, combined(eq(integral.body, form), sure))
            convergence, above = equal.back.applied(passed.convergence), equal.equation
        else:
            convergence = needed(chance.converges(integral))
            order = relation.op if agreeing.signed(sure)[0] is Sign.DEFINITE else "le"
            pointwise = combined(node(order, form, integral.body), sure)
            having = [chance.everywhere(integral, pointwise), passed.convergence, convergence]
            above = needed(
                chance.concluded("averaging", bind(integral.outcome, pointwise.formula), integral.known, having=having)
            )
        mean = total([above.gap, passed.equation.gap, *([] if parts.form is None else [parts.mean])])
        if self._is_random(relation):
            return mean_fact(chance, restored, convergence, mean)
        return combined(restored, mean - needed(by_linearity(chance, integral, integral.body)).equation.gap)

    def _split(self, witness: Term) -> _Parts:
        if witness not in self._parts:
            sure = self._on_the_path(witness)
            self._parts[witness] = self._by_its_form(witness) if sure is None else _Parts(sure)
        return self._parts[witness]

    def _by_its_form(self, witness: Term) -> _Parts:
        op, args = witness.op, witness.args
        if op == "fact":
            return self._of_proof(args[0])
        if op == "add":
            parts = list(map(self._split, args))
            sure, means = [each.sure for each in parts if each.sure], [each for each in parts if each.form]
            form, mean = [needed(each.form) for each in means], [each.mean for each in means]
            finite = tuple(dict.fromkeys(fact for each in parts for fact in each.finite))
            return (
                _Parts(total(sure) if sure else None, total(form), total(mean), finite)
                if means
                else _Parts(total(sure))
            )
        if op in ("neg", "transpose", "trace"):
            return _mapped(self._split(args[0]), witness.with_args)
        if op == "sum":
            index, body = apart(args[0], *self._chance.scope.symbols)
            inner = _mapped(self._with_symbol(index)._split(body), lambda term: sum_over(index, term))
            return inner._replace(finite=tuple(generalised(index, fact) for fact in inner.finite))
        require(op in ("mul", "matmul"), f"a witness {op!r} cannot be averaged")
        return self._of_product(witness)

    def _of_proof(self, proof: Term) -> _Parts:
        """A combination is opened, so that only the outermost one must converge."""
        if proof.op == "combine":
            return self._split(proof.args[1])
        if proof.op == "apply" and (plainer := self._without_lemma(*proof.args)):
            return self._split(node("fact", plainer))
        fact = self.fact(proof)
        return _Parts(None, as_one(self._restored(gap(self._context.proves(proof)))), fact.part(1).gap, (fact.part(0),))

    def _of_product(self, witness: Term) -> _Parts:
        """One factor holds in the mean. The other is zero on the path, or is known."""
        place = next(place for place, arg in enumerate(witness.args) if self._on_the_path(arg) is None)
        factor, other = needed(self._on_the_path(witness.args[1 - place])), witness.args[place]
        sign, value = self._context.signed(witness.args[1 - place])
        value = self._restored(value)

        def by(multiplier: Term) -> Callable[[Term], Term]:
            return lambda term: witness.with_args(*([term, multiplier] if place == 0 else [multiplier, term]))

        if sign is Sign.ZERO:
            return _Parts(by(factor)(self._restored(self._context.signed(other)[1])))
        parts = self._split(other)
        if parts.form is None:
            return _Parts(by(factor)(needed(parts.sure)))
        sure = [by(factor)(parts.sure)] if parts.sure else []
        if self._integral.varies(value):
            settled = Settled.of(self._chance, self._path.recurrences, self._integral.known).equation(value)
            sure.append(by(needed(settled).gap)(parts.form))
        form, mean = by(self._somewhere(value))(parts.form), by(self._somewhere(factor))(parts.mean)
        return _Parts(total(sure) if sure else None, form, mean, parts.finite)


def _mapped(parts: _Parts, linear: Callable[[Term], Term]) -> _Parts:
    sure, form = (None if term is None else linear(term) for term in parts[:2])
    return _Parts(sure, form, linear(parts.mean), parts.finite)
