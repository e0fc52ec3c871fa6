"""Independence: the factors of an atom, what does not depend on what is known, and identical members."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations

from proofcheck.budgets.chance import Moments
from proofcheck.core.kernel.formulas import eq
from proofcheck.core.kernel.sums import letters_of
from proofcheck.core.kernel.words import SCALAR, Monomial, power_term
from proofcheck.core.meaning.chance import NOTHING, as_one, drawn, leaves, upto
from proofcheck.core.sizes import canonical
from proofcheck.core.terms import ONE, Term, bind, node, rewrite
from proofcheck.prove.chance.linear import Equal, Evaluated, by_linearity, chained
from proofcheck.prove.chance.space import Chance
from proofcheck.prove.chance.splitting import Split, splits
from proofcheck.prove.chance.terms import Integral, drawn_sources, indexed_parts
from proofcheck.prove.facts import Fact, both, inside
from proofcheck.prove.notation import trace
from proofcheck.prove.polynomials import only_monomial, product_of, scalar_product


def factored(chance: Chance, integral: Integral) -> Evaluated | None:
    """The expectation of an atom as the product of those of two independent factors."""
    poly = chance.algebra.normal(integral.body)
    monomial = only_monomial(poly)
    if integral.known is not NOTHING or monomial is None or monomial.bound or poly.terms[monomial] != 1:
        return None
    laws = chance.laws(integral.body)
    for first, second, is_trace in _factor_pairs(chance, integral, monomial) if laws else ():
        for law in laws:
            factors = integral.of(first).integrand, integral.of(second).integrand
            if (fact := chance.concluded("factoring", law.formula, *factors, having=[law])) is None:
                continue
            product = first * second if chance.algebra.shape(first) == SCALAR else first @ second
            wrap = trace if is_trace else lambda term: term
            whole = by_linearity(chance, integral, wrap(as_one(product)), fact.part(0))
            step = inside(trace, fact.part(1), chance.algebra.shape(product)) if is_trace else fact.part(1)
            return whole and Evaluated(whole.convergence, chained(whole.equation, step))
    return None


def _factor_pairs(chance: Chance, integral: Integral, monomial: Monomial) -> Iterator[tuple[Term, Term, bool]]:
    """Two factors without a common source, and whether the monomial is the trace of their product."""
    groups: list[set[Term]] = []
    for letter in letters_of(monomial):
        own = set(drawn_sources(letter, integral.outcome))
        joined = own.union(*[group for group in groups if group & own])
        groups = [group for group in groups if not group & own] + [joined] * bool(own)
    rows = chance.algebra.shape(integral.body)[0]
    for size in range(1, min(len(groups), Moments.MOST_FACTORS)):
        for chosen in combinations(groups, size):
            sources = set[Term]().union(*chosen)

            def is_chosen(term: Term, sources: set[Term] = sources) -> bool:
                return not sources.isdisjoint(drawn_sources(term, integral.outcome))

            split = next(splits(chance.algebra, monomial, rows, is_chosen))
            is_pure = set(drawn_sources(split.atom, integral.outcome)) <= sources
            if is_pure and (pair := _as_product(chance, split)):
                yield pair


def _as_product(chance: Chance, split: Split) -> tuple[Term, Term, bool] | None:
    """The form as the product of the atom and the rest, if the atom stands at an end or in its only trace."""
    algebra, (form, hole, atom) = chance.algebra, split
    if algebra.shape(atom) == SCALAR:
        return atom, algebra.tidy(split.filled(ONE)), False
    monomial = only_monomial(algebra.normal(form))
    if monomial is None or monomial.bound:
        return None
    scalars = [power_term(*pair) for pair in monomial.scalars if hole not in pair[0].free]
    loops = [loop.args for loop, _ in monomial.scalars if hole in loop.free]
    word = loops[0] if loops else monomial.word
    place = next(place for place, letter in enumerate(word) if hole in letter.free)
    own, others = atom if word[place] is hole else atom.T, word[place + 1 :] + word[:place]
    if (loops and monomial.word) or (not loops and 0 < place < len(word) - 1):
        return None
    if not others:
        return (scalar_product(scalars), own, bool(loops)) if scalars else None
    rest = scalar_product([*scalars, product_of(others)])
    return (own, rest, bool(loops)) if loops or place == 0 else (rest, own, False)


def without_information(chance: Chance, integral: Integral) -> Equal | None:
    """The conditional expectation is the plain one, if the body is independent of what is known."""
    for law in chance.laws(integral.body) if integral.known.op == "knowing" else ():
        if fact := chance.concluded("irrelevant", law.formula, integral.integrand, integral.known, having=[law]):
            equation, back, forth = fact.parts()
            return Equal(equation, forth, back)
    return None


def all_but_one_source(chance: Chance, integral: Integral) -> list[tuple[Term, ...]]:
    """Where independent factors interleave, or do not converge by themselves, independence is used by conditioning."""
    sources = tuple(drawn_sources(integral.body, integral.outcome))
    laws = chance.laws(integral.body) if len(sources) > 1 and integral.known is NOTHING else []
    groups = [law.formula.args for law in laws if law.formula.op == "independent"]
    if laws and all(source.free <= integral.body.free for source in sources):
        groups.insert(0, sources)
    return list(dict.fromkeys(each[:place] + each[place + 1 :] for each in groups for place in range(len(each))))


def pasts(chance: Chance, term: Term, noise: list[Term]) -> Iterator[tuple[Fact, list[Term]]]:
    """Each law about the term's symbols, with what it may make these sources independent of. The most comes first."""
    laws = chance.laws(term)
    groups = [law for law in laws if law.formula.op == "independent"]
    for law in [*[both(group, law) for group in groups for law in laws if law not in groups], *laws]:
        if others := _independent_of(law.formula, noise):
            yield law, others


def _independent_of(law: Term, noise: list[Term]) -> list[Term]:
    """The members before the noise; or the groups that it is not in."""
    if law.op == "and":
        return [source for part in law.args for source in _independent_of(part, noise)]
    if law.op != "independent":
        own = [source for source in noise if source.op == "nth_random" and source.args[0] is law.args[0]]
        return [upto(law.args[0], canonical(own[0].args[1] - 1))] if own else []
    owners = {each for source in noise for each in (source, source.args[0])}
    return [leaf for group in law.args if owners.isdisjoint(leaves(group)) for leaf in leaves(group)]


def identical_member(chance: Chance, integral: Integral) -> tuple[Fact, Term] | None:
    """If the body draws from one member alone, of a family that is iid: that hypothesis, and the member."""
    sources = drawn_sources(integral.body, integral.outcome)
    if integral.known is not NOTHING or len(sources) != 1 or sources[0] not in indexed_parts(integral.body):
        return None
    laws = [law for law in chance.laws(integral.body) if law.formula.op == "iid"]
    return next(((law, sources[0]) for law in laws if law.formula.args[0] is sources[0].args[0]), None)


def between_members(chance: Chance, integral: Integral, start: Term, end: Term) -> Fact | None:
    """For such a body: the expectations at two positions are equal, and the second converges if the first does."""
    found = identical_member(chance, integral)
    if found is None or found[1].op != "nth_random":
        return None
    law, member = found
    value = drawn(member, integral.outcome)
    hole = node("var", *chance.algebra.shape(value), data="(member)")
    function = rewrite(integral.body, lambda part: hole if part is value else part)
    if integral.varies(function):
        return None
    return chance.concluded("identical", member.args[0], bind(hole, function), start, end, having=[law])


def open_coincidence(chance: Chance, integral: Integral) -> Term | None:
    """That two members in the body are the same one, if this is left open and a hypothesis turns on it."""
    members = [part for part in indexed_parts(integral.body) if part.op == "nth_random"]
    for first, second in combinations(members, 2):
        case = eq(first.args[1], second.args[1])
        if first.args[1] is second.args[1] or chance.algebra.sizes.decide(case) is not None:
            continue
        about = [each for each in chance.schemas if {first.args[0], second.args[0]} <= each.body.free]
        if any(each.body.op in ("iid", "independent_members") or None in each.path for each in about):
            return case
    return None
