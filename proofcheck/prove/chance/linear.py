"""Equal integrands, taking out what is known, and passing an expectation through sums and fixed linear maps."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from proofcheck.budgets.chance import Moments
from proofcheck.core.kernel.formulas import eq, gap
from proofcheck.core.kernel.sources import Use, contained, known_sources
from proofcheck.core.kernel.sums import letters_of
from proofcheck.core.kernel.words import Monomial, Number, Poly, spelling
from proofcheck.core.kernel.words import upright as upright_letter
from proofcheck.core.meaning.chance import agrees, as_one, leaves
from proofcheck.core.terms import ZERO, Rejected, Term, bind, node, rewrite
from proofcheck.prove.chance.pointwise import by_two_values, simplified
from proofcheck.prove.chance.space import Chance
from proofcheck.prove.chance.splitting import Split, Varies, finest_split, is_matrix, splits, upright
from proofcheck.prove.chance.terms import Integral, degree, has_expectation, needed
from proofcheck.prove.facts import Fact, assumed, combined, total
from proofcheck.prove.notation import sum_over, zeros
from proofcheck.prove.polynomials import ratio, scaled, zero_like


class Evaluated(NamedTuple):
    """That an expectation converges, and an equation for it."""

    convergence: Fact
    equation: Fact

    @property
    def value(self) -> Term:
        return self.equation.formula.args[1]


class Equal(NamedTuple):
    """Of two equal integrands: that their expectations are equal, and that each converges if the other does."""

    equation: Fact
    forth: Fact
    back: Fact


def chained(first: Fact, *others: Fact) -> Fact:
    """From equations whose sides meet, that between the outer two."""
    if not others:
        return first
    return combined(eq(first.formula.args[0], others[-1].formula.args[1]), total([f.gap for f in (first, *others)]))


def multiplied_out(chance: Chance, left: Term, right: Term) -> Fact:
    """An equation between terms that have one normal form."""
    return combined(eq(left, right), zeros(*chance.algebra.shape(left)))


def equal_integrands(chance: Chance, integral: Integral, equation: Fact) -> Equal:
    """From an equation at the integral's outcome."""
    rule = chance.scope.theorem("averaging", bind(integral.outcome, equation.formula), integral.known)
    return Equal(*rule.applied(chance.everywhere(integral, equation)).parts())


def by_linearity(
    chance: Chance, integral: Integral, form: Term, *having: Fact, why: Fact | None = None
) -> Evaluated | None:
    """The body equals the form, by the equation `why` or by multiplying out. The expectation passes through all of
    the form but its parts `as_one`, which must converge."""
    passed = chance.concluded("linearity", integral.of(form).integrand, integral.known, having=having)
    if passed is None or form is integral.body:
        return passed and Evaluated(*passed.parts())
    same = multiplied_out(chance, integral.body, form) if why is None else combined(eq(integral.body, form), why.gap)
    equal = equal_integrands(chance, integral, same)
    return Evaluated(equal.back.applied(passed.part(0)), chained(equal.equation, passed.part(1)))


def is_known(chance: Chance, source: Term, known: Term) -> bool:
    if known.op != "knowing":
        return False
    try:
        premises = contained(map(Use, leaves(source)), known_sources(known))
    except Rejected:
        return False
    return all(map(chance.shown, premises))


def known_taken_out(chance: Chance, integral: Integral) -> Fact | None:
    """That the body equals the one which draws what is known at the outcome where it is known; None if that is the
    same body. The proof assumes that the two outcomes agree."""
    outcome, body, known = integral
    if known.op != "knowing":
        return None
    marker, marked = node("outcome", data="(known outcome)"), dict[Term, Term]()

    def mark(term: Term) -> Term:
        if outcome in term.free and term not in marked:
            sources = {"drawn": term.args[:1], "knowing": term.args[1:]}.get(term.op)
            if sources is None:
                marked[term] = term.with_args(*map(mark, term.args))
            elif all(is_known(chance, source, known) for source in sources):
                marked[term] = term.with_args(*[marker if arg is outcome else arg for arg in term.args])
        return marked.get(term, term)

    if mark(body) is body:
        return None
    return chance.concluded("known", bind(marker, mark(body)), outcome, known, having=[assumed(agrees(outcome, known))])


def prepared(chance: Chance, integral: Integral) -> Fact:
    """That the body equals one with what is known taken out, and rewritten by what holds at every outcome."""

    def compute() -> Fact:
        steps, current = list[Fact](), integral
        # Rewriting must not reach what is known, and may bring in more of it.
        for method in (known_taken_out, by_two_values, simplified, known_taken_out):
            if step := method(chance, current):
                steps.append(step)
                current = current.of(step.formula.args[1])
        return chained(*steps) if steps else multiplied_out(chance, integral.body, integral.body)

    return chance.remembered(("prepared", integral), compute)


def prepared_poly(chance: Chance, integral: Integral) -> Poly:
    return chance.algebra.normal(prepared(chance, integral).formula.args[1])


def linearised(chance: Chance, integral: Integral) -> Evaluated | None:
    """The expectation as a fixed linear function of those of atoms that converge.

    Where the monomials do not converge one by one, sums of them are atoms.
    """
    algebra, poly = chance.algebra, prepared_poly(chance, integral)
    parts, rest = list[Term](), dict[Monomial, Number]()
    for monomial in sorted(poly.terms, key=spelling):
        value, whole = poly.terms[monomial], algebra.monomial_term(monomial, poly.rows)
        if not integral.varies(whole):
            parts.append(scaled(value, whole))
            continue
        ways = _ways_to_split(chance, integral, monomial, poly.rows)
        if split := next((way for way in ways if chance.converges(integral.of(way.atom))), None):
            parts.append(scaled(value, _summed(monomial, split)))
        else:
            rest[monomial] = value
    if rest:
        grouped = _in_groups(chance, integral, Poly(rest, *poly.shape))
        if grouped is None:
            return None
        parts += grouped
    return by_linearity(chance, integral, total(parts) if parts else zero_like(poly), why=prepared(chance, integral))


def _ways_to_split(chance: Chance, integral: Integral, monomial: Monomial, rows: Term) -> Iterator[Split]:
    """`H @ x` may converge although x does not, so an atom may keep the fixed letters that a written integrand has."""
    algebra = chance.algebra
    yield from splits(algebra, monomial, rows, integral.varies)
    own = _fixed_letters(monomial, integral)
    for kept in _written_fixed_letters(chance) if own else ():
        if kept <= own:
            yield next(splits(algebra, monomial, rows, partial(_is_inside, integral, kept)))


def _is_inside(integral: Integral, kept: frozenset[Term], letter: Term) -> bool:
    return integral.varies(letter) or upright_letter(letter) in kept


def _fixed_letters(monomial: Monomial, integral: Integral) -> frozenset[Term]:
    letters = map(upright_letter, letters_of(monomial))
    return frozenset(letter for letter in letters if not integral.varies(letter) and not has_expectation(letter))


def _written_fixed_letters(chance: Chance) -> list[frozenset[Term]]:
    """Those of each monomial that varies in a written integrand, the fewest first."""

    def compute() -> list[frozenset[Term]]:
        found: dict[frozenset[Term], None] = {}
        for schema in chance.convergent:
            integral = chance.opened(schema.body.args[0])
            with chance.scope.tentatively():
                varying = [m for m in chance.algebra.normal(integral.body).terms if degree(m, integral.outcome)]
                found |= dict.fromkeys(_fixed_letters(monomial, integral) for monomial in varying)
        return sorted(filter(None, found), key=len)[: Moments.MOST_KEPT]

    return chance.remembered("fixed letters", compute)


def _summed(monomial: Monomial, split: Split) -> Term:
    term = split.filled(as_one(split.atom))
    for index in reversed(monomial.bound):
        term = sum_over(index, term)
    return term


def _in_groups(chance: Chance, integral: Integral, rest: Poly) -> list[Term] | None:
    """Monomials under one linear map are added up to one atom. What still does not converge is the last atom."""
    parts, left = list[Term](), dict(rest.terms)
    for kept in [frozenset[Term](), *_written_fixed_letters(chance)]:
        for members in _groups(chance, Poly(left, *rest.shape), partial(_is_inside, integral, kept)):
            atoms = [scaled(left[m], _summed(m, split._replace(form=split.hole))) for m, split in members.items()]
            if part := _as_multiple(chance, integral, total(atoms)):
                parts.append(next(iter(members.values())).filled(part))
                left = {monomial: value for monomial, value in left.items() if monomial not in members}
    if not left:
        return parts
    last = _as_multiple(chance, integral, chance.algebra.term(Poly(left, *rest.shape)))
    return None if last is None else [*parts, last]


def _groups(chance: Chance, poly: Poly, is_inside: Varies) -> list[dict[Monomial, Split]]:
    algebra, groups = chance.algebra, dict[Term, dict[Monomial, Split]]()
    for monomial in poly.terms:
        split = finest_split(algebra, monomial, poly.rows, is_inside) or next(
            splits(algebra, monomial, poly.rows, is_inside)
        )
        if not is_matrix(algebra, split.atom):
            split = upright(algebra, split)
        if split.form.free.isdisjoint(monomial.bound):
            groups.setdefault(algebra.tidy(split.form), {})[monomial] = split
    return list(groups.values())


def _as_multiple(chance: Chance, integral: Integral, term: Term) -> Term | None:
    """A number times an atom whose first coefficient is 1, if that converges."""
    poly = chance.algebra.normal(term)
    if not poly.terms:
        return None
    lead = poly.terms[min(poly.terms, key=spelling)]
    atom = chance.algebra.tidy(ratio(1, lead) * term)
    return scaled(lead, as_one(atom)) if chance.converges(integral.of(atom)) else None


def averaged(chance: Chance, integral: Integral, relation: Fact, *having: Fact) -> Fact | None:
    """From a relation at the integral's outcome: the same relation between the expectations, if they converge.

    The proof of the relation may assume that the outcome agrees with what is known.
    """
    formula = relation.formula
    if formula.op == "eq":
        return equal_integrands(chance, integral, relation).equation
    everywhere = chance.everywhere(integral, relation)
    if fact := chance.concluded(
        "averaging", bind(integral.outcome, formula), integral.known, having=[everywhere, *having]
    ):
        return fact
    if formula.op not in ("le", "lt") or not all(map(integral.varies, formula.args)):
        return None
    # The difference may converge although the sides do not.
    return averaged(chance, integral, combined(formula.with_args(ZERO, gap(formula)), relation.gap))


def averaged_through(chance: Chance, integral: Integral, relation: Fact) -> Fact | None:
    """The same, and the expectation passes through each side as far as its parts `as_one`."""
    sides = [by_linearity(chance, integral.of(side), side) for side in relation.formula.args]
    passed = [side for side in sides if side is not None]
    if len(passed) < len(sides):
        return None
    mean = averaged(chance, integral, relation, *[side.convergence for side in passed])
    if mean is None:
        return None
    change = change_of_gap(relation.formula, [side.equation for side in passed])
    return combined(relation.formula.with_args(*[side.value for side in passed]), mean.gap - change)


def sign_of_mean(chance: Chance, integral: Integral, signed: Fact, convergence: Fact) -> Term:
    """A witness for an expectation, from a relation between its integrand and zero."""
    zero = signed.formula.args[signed.formula.op == "eq"]
    nothing = needed(by_linearity(chance, integral.of(zero), zero))
    return needed(averaged(chance, integral, signed, convergence, nothing.convergence)).gap + nothing.equation.gap


def change_of_gap(relation: Term, equations: Sequence[Fact | None]) -> Term:
    """With an equation for some of its sides: a witness for its gap less that of the relation between their values."""
    signs = {"eq": (1, -1), "le": (-1, 1), "lt": (-1, 1)}.get(relation.op, (1,))
    return total([fact.gap if sign > 0 else -fact.gap for fact, sign in zip(equations, signs, strict=True) if fact])


def unwrapped(term: Term) -> Term:
    """Without the marks `as_one`."""
    return rewrite(term, lambda part: part.args[0] if part.op == "as_one" else part)
