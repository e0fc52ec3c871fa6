"""Bounds on moment generating functions: of one term, and by induction of a sum whose terms do not see each other."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from proofcheck.core.kernel.formulas import all_of, eq, le
from proofcheck.core.kernel.normal import Algebra
from proofcheck.core.kernel.words import SCALAR
from proofcheck.core.meaning.chance import NOTHING, agrees, as_one, knowing
from proofcheck.core.sizes import canonical
from proofcheck.core.symbols import first_of
from proofcheck.core.terms import ONE, ZERO, Term, apart, bind, fresh, instantiate, node, substitute
from proofcheck.prove.chance.bounded import interval
from proofcheck.prove.chance.domination import below, by_form, by_tonelli
from proofcheck.prove.chance.expansion import expanded, informations
from proofcheck.prove.chance.factors import rate_between
from proofcheck.prove.chance.independence import between_members, identical_member, pasts, without_information
from proofcheck.prove.chance.linear import averaged, averaged_through, by_linearity
from proofcheck.prove.chance.schemas import Schema
from proofcheck.prove.chance.space import Chance
from proofcheck.prove.chance.terms import Integral, drawn_sources, needed, outside_binders, replaced
from proofcheck.prove.chance.written import Written
from proofcheck.prove.facts import Fact, assumed, both, combined, inside, total
from proofcheck.prove.logic.induction_rule import inducted
from proofcheck.prove.notation import exp, inv, sum_over
from proofcheck.prove.polynomials import coefficient_of, only_monomial, same_value
from proofcheck.prove.rates.folds import written_out


class Bounded(NamedTuple):
    """That an expectation converges, and that it is at most something."""

    convergence: Fact
    bound: Fact

    @property
    def limit(self) -> Term:
        return self.bound.formula.args[1]


def generating_bounds(written: Written) -> Iterator[Fact]:
    """For each exponential that the claim writes, of a sum or of a bounded quantity."""
    for integral in [each for each in written.integrals if each.body.op == "exp" and written.wants(each) <= 0]:
        if found := of_a_sum(written.chance, integral) or _by_chord(written.chance, integral):
            yield found.bound


def _positive(chance: Chance, exponent: Term) -> Term:
    return chance.scope.theorem("exp", exponent).part(0).gap


def _shifted(chance: Chance, integral: Integral, other: Bounded, shift: Term) -> Bounded | None:
    """The body is `exp(shift)` times the integrand of the other, and the shift is fixed."""
    body = instantiate(other.convergence.formula.args[0], integral.outcome)
    found = by_linearity(chance, integral, exp(shift) * as_one(body), other.convergence)
    if found is None:
        return None
    witness = _positive(chance, shift) * other.bound.gap - found.equation.gap
    return Bounded(found.convergence, combined(le(integral.term, exp(shift) * other.limit), witness))


# One term.


def _of_a_term(chance: Chance, integral: Integral) -> Bounded | None:
    """Given what is known, by a hypothesis; or regardless of it, if the term is independent of it."""
    if found := by_hypothesis(chance, integral):
        return found
    equal, plain = without_information(chance, integral), integral._replace(known=NOTHING)
    found = equal and next(
        filter(None, (rule(chance, plain) for rule in (by_hypothesis, _by_first_member, _by_value, _by_chord))), None
    )
    if equal is None or found is None:
        return None
    bound = combined(le(integral.term, found.limit), found.bound.gap - equal.equation.gap)
    return Bounded(equal.back.applied(found.convergence), bound)


def by_hypothesis(chance: Chance, integral: Integral) -> Bounded | None:
    """One that bounds the mean of the same exponential, up to a fixed factor, or that of `exp(s * X)` for all s."""
    algebra, known = chance.algebra, integral.known
    kinds = {"information": known} | ({} if known is NOTHING else {"outcome": known.args[0]})
    for schema in [each for each in chance.schemas if is_generating(each)]:
        for values in [kinds | scalar for scalar in _scalars(chance, schema, integral, kinds)]:
            for fact in chance.instances([schema], integral.term, **values):
                mean = fact.formula.args[0]
                shift = algebra.tidy(integral.body.args[0] - instantiate(mean.args[0], integral.outcome).args[0])
                if integral.varies(shift) or algebra.tidy_any(mean.args[1]) is not algebra.tidy_any(known):
                    continue
                own = chance.copy()
                for convergence in chance.instances(chance.convergent, mean, **values):
                    own.take(convergence)
                if finite := own.converges(own.opened(*mean.args)):
                    bound = fact if fact.formula.op == "le" else combined(le(*fact.formula.args), -fact.gap)
                    return _shifted(chance, integral, Bounded(finite, bound), shift)
    return None


def _by_first_member(chance: Chance, integral: Integral) -> Bounded | None:
    """Under `iid`, by a hypothesis about that."""
    member = identical_member(chance, integral)
    alike = member and between_members(chance, integral, first_of(member[1].args[0]), member[1].args[1])
    found = alike and by_hypothesis(chance, chance.opened(*alike.part(0).formula.args[0].args))
    if alike is None or found is None:
        return None
    bound = combined(le(integral.term, found.limit), found.bound.gap + alike.part(0).gap)
    return Bounded(alike.part(1).applied(found.convergence), bound)


def is_generating(schema: Schema) -> bool:
    """Whether it bounds the mean of an exponential from above."""
    body = schema.body
    return body.op in ("le", "eq") and body.args[0].op == "expectation" and body.args[0].args[0].args[1].op == "exp"


def _scalars(chance: Chance, schema: Schema, integral: Integral, kinds: dict[str, Term]) -> Iterator[dict[str, Term]]:
    """The values for the schema's s, if it has one, at which its exponent varies as that of the body does."""
    if not schema.quantifies("var"):
        yield {}
        return
    for values in schema.matches(chance.algebra, integral.term, kinds | {"var": ONE}):
        own = instantiate(substitute(schema.body.args[0].args[0], values), integral.outcome)
        if rate := rate_between(chance.algebra, integral.outcome, integral.body.args[0], own.args[0]):
            yield {"var": rate}


def _by_value(chance: Chance, integral: Integral) -> Bounded | None:
    """Where the distribution gives the mean without another exponential's."""
    equation = chance.converges(integral) and expanded(chance, integral.term)
    means = outside_binders(equation.formula.args[1], "expectation") if equation else []
    if equation is None or any(outside_binders(mean.args[0].args[1], "exp") for mean in means):
        return None
    finite = chance.converges(integral)
    return finite and Bounded(finite, combined(le(*equation.formula.args), -equation.gap))


def _by_chord(chance: Chance, integral: Integral) -> Bounded | None:
    """Between the ends of a bounded quantity, the exponential is below its chord. That is two of its tangents."""
    algebra, exponent = chance.algebra, integral.body.args[0]
    draws = [each for each in outside_binders(exponent, "drawn") if integral.varies(each)]
    ends = interval(chance, integral.of(draws[0])) if len(draws) == 1 and algebra.shape(draws[0]) == SCALAR else None
    if ends is None:
        return None
    (low, value), (_, high) = (end.formula.args for end in ends)
    rate = coefficient_of(algebra, exponent, value)
    if integral.varies(algebra.tidy(exponent - rate * value) + rate):
        return None
    width, cancels = chance.shown(le(0, inv(high - low))), chance.concluded("inverse", high - low)
    if width is None or cancels is None:
        return None
    at_low, at_high = (exp(replaced(exponent, value, end)) for end in (low, high))
    first, second = (chance.scope.theorem("exp", rate * (end - value)).part(1).gap for end in (low, high))
    chord = ((high - as_one(value)) * at_low + (as_one(value) - low) * at_high) * inv(high - low)
    weighted = width.gap * _positive(chance, exponent) * (ends[1].gap * first + ends[0].gap * second)
    above = combined(le(as_one(integral.body), chord), weighted + cancels.part(0).gap * integral.body)
    larger = by_form(chance, integral.of(chord), chord)
    finite = larger and below(chance, integral, larger, _positive(chance, exponent), above.gap)
    if finite is None:
        return None
    wiser = chance.copy()
    wiser.take(finite)
    mean = averaged_through(wiser, integral, above)
    return mean and Bounded(finite, mean)


def exponent_of(algebra: Algebra, term: Term) -> Term | None:
    """If the term is a product of exponentials: the sum of their exponents."""
    monomial = only_monomial(algebra.normal(term))
    if monomial is None:
        return None
    exponent = total([ZERO, *[count * atom.args[0] for atom, count in monomial.scalars if atom.op == "exp"]])
    return exponent if same_value(algebra, exp(exponent), term) else None


def _as_exponential(chance: Chance, bound: Fact) -> Fact:
    """With an exponential on the right: the limit itself if it is one, and else `exp(limit - 1)`."""
    mean, limit = bound.formula.args
    if exponent := exponent_of(chance.algebra, limit):
        return combined(le(mean, exp(exponent)), bound.gap)
    return combined(le(mean, exp(limit - 1)), bound.gap + chance.scope.theorem("exp", limit - 1).part(1).gap)


def in_lowest_terms(chance: Chance, bound: Fact) -> Fact:
    """With one exponential on the right, whose exponent has no factor beside its inverse and no squared root."""
    bound = _as_exponential(chance, bound)
    mean, limit = bound.formula.args
    reduced = chance.plain_scope(symbols=limit.free).simplify(chance.algebra.normal(limit.args[0]))
    equation = combined(eq(limit.args[0], chance.algebra.term(reduced.poly)), reduced.witness)
    return combined(le(mean, exp(equation.formula.args[1])), bound.gap - inside(exp, equation, SCALAR).gap)


# Sums.


def of_a_sum(chance: Chance, integral: Integral) -> Bounded | None:
    """For the exponential of a sum of independent terms, or of terms that are bounded given those before them."""
    algebra, (outcome, body, known) = chance.algebra, integral
    sums = [each for each in outside_binders(body, "sum") if integral.varies(each) and algebra.shape(each) == SCALAR]
    factor = rate_between(algebra, outcome, body.args[0], sums[0]) if len(sums) == 1 and known is NOTHING else None
    if factor is None or integral.varies(shift := algebra.tidy(body.args[0] - factor * sums[0])):
        return None
    index, summand = apart(sums[0].args[0], factor, *chance.scope.symbols, *chance.scope.context.assumptions)
    found = _Run(chance, outcome, index, factor * summand).bounded()
    found = found and _shifted(chance, integral, found, shift)
    return found and found._replace(bound=in_lowest_terms(chance, found.bound))


class _Run:
    """The sums of the first terms. The mean of the exponential of each is at most that of the sum of their limits."""

    def __init__(self, chance: Chance, outcome: Term, index: Term, term: Term) -> None:
        self._chance, self._outcome, self._index, self._term = chance, outcome, index, term
        low, high = index.args
        self._none = canonical(low - 1)
        """Where the sum of no terms ends."""
        self._later = fresh(node("index", self._none + 1, high, data="~k"), term, *chance.scope.symbols)
        self._past = chance.new_outcome(term)

    def bounded(self) -> Bounded | None:
        chance, later, high = self._chance.with_symbol(self._later), self._later, self._index.args[1]
        last = substitute(self._term, {self._index: later})
        stages = (Integral(self._outcome, exp(last), knowing(self._past, *each)) for each in self._pasts(chance, last))
        found = next(((each, bounded) for each in stages if (bounded := _of_a_term(chance, each))), None)
        if found is None or self._past in found[1].limit.free:
            return None
        stage, (finite, bound) = found
        bound = _as_exponential(chance, _with_limit_expanded(chance, bound))
        limit = substitute(bound.formula.args[1].args[0], {later: self._index})
        counter = later.with_args(self._none, high)
        binder = bind(counter, self._claim(limit, counter))
        base = self._base(limit, self._none)
        step = self._step(chance.assuming(instantiate(binder, later - 1)), limit, stage, Bounded(finite, bound))
        return Bounded(*inducted(binder, base, later, step).at(high).parts()) if base and step else None

    def _pasts(self, chance: Chance, last: Term) -> list[tuple[Term, ...]]:
        """What the claim conditions the term on, and what it is independent of."""
        independent = pasts(chance, last, drawn_sources(last, self._outcome))
        return [*informations(chance, last), *[tuple(past) for _, past in independent]]

    def _upto(self, summand: Term, end: Term) -> Term:
        shorter = self._index.with_args(self._index.args[0], end)
        return sum_over(shorter, substitute(summand, {self._index: shorter}))

    def _integral(self, end: Term) -> Integral:
        return Integral(self._outcome, exp(self._upto(self._term, end)), NOTHING)

    def _claim(self, limit: Term, end: Term) -> Term:
        integral = self._integral(end)
        return all_of(integral.convergence, le(integral.term, exp(self._upto(limit, end))))

    def _opened(self, chance: Chance, summand: Term, end: Term) -> Fact:
        """That the exponential of the sum equals the one with its last term apart, or is 1."""
        whole = self._upto(summand, end)
        if end is not self._later:
            return inside(exp, written_out(chance.scope, whole, end, []), SCALAR)
        return inside(exp, needed(chance.concluded("last_term", whole)), SCALAR)

    def _base(self, limit: Term, end: Term) -> Fact | None:
        chance, integral = self._chance, self._integral(end)
        one = by_linearity(chance, integral, ONE, why=self._opened(chance, self._term, end))
        if one is None:
            return None
        witness = self._opened(chance, limit, end).gap - one.equation.gap
        return both(one.convergence, combined(self._claim(limit, end).args[1], witness))

    def _step(self, chance: Chance, limit: Term, stage: Integral, last: Bounded) -> Fact | None:
        """Given the past, the earlier terms are a factor. Then the mean is taken of that."""
        later, outcome, known = self._later, self._outcome, stage.known
        whole, earlier = self._integral(later), self._upto(self._term, later - 1)
        finite, before = assumed(self._claim(limit, later - 1)).parts()
        fixed = chance.concluded(
            "known", bind(outcome, earlier), outcome, known, having=[assumed(agrees(outcome, known))]
        )
        if fixed is None:
            return None
        there = fixed.formula.args[1]
        same = self._opened(chance, self._term, later).gap + inside(exp, fixed, SCALAR).gap * stage.body
        form = exp(there) * as_one(stage.body)
        first = by_linearity(
            chance, whole._replace(known=known), form, last.convergence, why=combined(eq(whole.body, form), same)
        )
        if first is None:
            return None
        above = last.limit * as_one(exp(there))
        witness = _positive(chance, there) * last.bound.gap - first.equation.gap
        upper = combined(le(first.equation.formula.args[0], above), witness)
        second = Integral(self._past, above, NOTHING)
        passed = needed(by_linearity(chance, second, above, finite))
        convergence = needed(
            by_tonelli(
                chance, whole, _positive(chance, whole.body.args[0]), first.convergence, upper, passed.convergence
            )
        )
        stages = needed(chance.concluded("tower", whole.integrand, NOTHING, *known.args[1:], having=[convergence]))
        mean = needed(averaged(chance, second, upper, stages.part(0), passed.convergence))
        gain = _positive(chance, last.limit.args[0]) * before.gap + self._opened(chance, limit, later).gap
        witness = gain + mean.gap - passed.equation.gap - stages.part(1).gap
        return both(convergence, combined(self._claim(limit, later).args[1], witness))


def _with_limit_expanded(chance: Chance, bound: Fact) -> Fact:
    mean, limit = bound.formula.args
    equation = expanded(chance, limit)
    return bound if equation is None else combined(le(mean, equation.formula.args[1]), bound.gap - equation.gap)
