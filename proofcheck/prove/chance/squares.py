"""Inequalities between moments that come from squares: signs, variances, and the Cauchy-Schwarz inequality."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import combinations, permutations

from proofcheck.core.kernel.formulas import gap, le, lt, psd
from proofcheck.core.meaning.chance import as_one
from proofcheck.core.symbols import has_model
from proofcheck.core.terms import ONE, Term, apart, fresh, instantiate, node, subterms
from proofcheck.prove.chance.bounded import bounded, interval, square_of
from proofcheck.prove.chance.convergence import as_power_of_length
from proofcheck.prove.chance.events import by_connectives
from proofcheck.prove.chance.expansion import value_of
from proofcheck.prove.chance.linear import averaged_through
from proofcheck.prove.chance.pointwise import scope_at
from proofcheck.prove.chance.space import Chance
from proofcheck.prove.chance.splitting import is_matrix
from proofcheck.prove.chance.terms import Integral, degree, outside_binders, random_symbols
from proofcheck.prove.chance.written import Written
from proofcheck.prove.facts import Fact, combined, generalised
from proofcheck.prove.notation import eye, inner, sandwich, sqrt, sum_over
from proofcheck.prove.polynomials import is_scalar, same_shape, same_value


def sign_at_outcome(chance: Chance, integral: Integral) -> Fact | None:
    """That the body is nonnegative or semidefinite, if a look shows it; that it is positive, if it shows that."""
    algebra, body = chance.algebra, integral.body
    rows, columns = algebra.shape(body)
    if body.op == "indicator":
        return by_connectives(chance.scope, le(0, body))
    if body.op == "matmul" and rows is not ONE and same_value(algebra, body.args[0].T, body.args[1]):
        return combined(psd(body), sandwich(body.args[1], eye(algebra.shape(body.args[1])[0])))
    if rows is not columns:
        return None
    scope = scope_at(chance, integral)
    return scope.show(psd(body)) if rows is not ONE else scope.show(lt(0, body)) or scope.show(le(0, body))


def signs(written: Written) -> Iterator[Fact]:
    for integral in dict.fromkeys([*written.integrals, *written.atoms]):
        yield from written.mean_of(integral, sign_at_outcome(written.chance, integral))


def _roots(written: Written, integrals: list[Integral]) -> list[Integral]:
    """For each integrand that is written as a square, what is squared."""
    chance, found = written.chance, list[Integral]()
    for integral in integrals:
        body = integral.body
        if power := as_power_of_length(chance, body):
            found.append(integral.of(power[0] if power[1] == 2 else inner(power[0], power[0])))
        elif body.op == "matmul" and same_value(chance.algebra, body.args[0].T, body.args[1]):
            found.append(integral.of(body.args[0]))
    return found


def _distinct(chance: Chance, integrals: list[Integral]) -> list[Integral]:
    return list({chance.algebra.tidy(each.term): each for each in integrals[::-1]}.values())[::-1]


def variances(written: Written) -> Iterator[Fact]:
    """The square of a mean is at most the mean of the square, also in the Loewner order."""
    chance, everything = written.chance, [*written.integrals, *written.atoms]
    for integral in _distinct(chance, _roots(written, everything) + everything):
        body, (rows, columns) = integral.body, chance.algebra.shape(integral.body)
        if any(part.op == "indicator" for part in subterms(body)):
            continue
        if not chance.converges(integral) or not chance.algebra.normal(value_of(chance, integral.term)).terms:
            continue
        mean, once = integral.term, as_one(body)
        if written.is_relevant(integral.of(inner(body, body))):
            tangent = le(2 * inner(mean, once) - inner(mean, mean), as_one(inner(body, body)))
            yield from filter(
                None, [averaged_through(chance, integral, combined(tangent, square_of(chance, body - mean)))]
            )
        for side, centre, part in [(body, mean, once)] * (columns is not ONE) + [(body.T, mean.T, once.T)] * (
            rows is not ONE
        ):
            if any(is_matrix(chance.algebra, each.body) for each in everything) and written.is_relevant(
                integral.of(side.T @ side)
            ):
                spread = psd(as_one(side.T @ side) - centre.T @ part - part.T @ centre + centre.T @ centre)
                witness = sandwich(side - centre, eye(chance.algebra.shape(side)[0]))
                yield from filter(None, [averaged_through(chance, integral, combined(spread, witness))])


def ranges(written: Written) -> Iterator[Fact]:
    """A scalar between two ends gives a product that is nonnegative, and a bound on a length one on its square."""
    for root in _roots(written, written.atoms):
        yield from written.mean_of(root, bounded(written.chance, root))
    for integral in _distinct(written.chance, [*written.integrals, *written.atoms, *_roots(written, written.atoms)]):
        ends = interval(written.chance, integral) if is_scalar(written.chance.algebra, integral.body) else None
        if ends and written.is_relevant(integral.of(integral.body * integral.body)):
            product = le(0, gap(ends[0].formula) * gap(ends[1].formula))
            yield from written.mean_of(integral, combined(product, ends[0].gap * ends[1].gap))


def by_cauchy_schwarz(chance: Chance, integral: Integral, first: Fact, second: Fact, product: Fact) -> Fact | None:
    """From `0 <= a`, `0 <= b` and `p * p <= a * b` at the outcome, for the body p: the last between the means."""
    scope, p, (a, b) = chance.scope, integral.body, (fact.formula.args[1] for fact in (first, second))
    mean, mean_a, mean_b = (integral.of(each).term if integral.varies(each) else each for each in (p, a, b))
    r = fresh(node("var", ONE, ONE, data="r"), mean, mean_a, mean_b, *scope.symbols)
    step = r * mean
    theorem = scope.theorem("squares", 2 * step * as_one(p), step * step * as_one(a) + as_one(b))
    premises = theorem.formula.args[0].args
    pointwise = theorem.applied(
        combined(premises[0], sandwich(step, ONE) * first.gap + second.gap),
        combined(premises[1], sandwich(step * step * a - b, ONE) + 4 * (sandwich(step, ONE) * product.gap)),
    )
    quadratic = averaged_through(chance, integral, pointwise)
    sign = averaged_through(chance, integral, combined(le(0, as_one(a)), first.gap))
    if quadratic is None or sign is None:
        return None
    parabola = scope.theorem("parabola", mean * mean, mean_b / 2, mean_a)
    at_r = instantiate(parabola.formula.args[0].args[1].args[0], r)
    nonnegative = combined(parabola.formula.args[0].args[0], sign.gap)
    bound = parabola.applied(nonnegative, generalised(r, combined(at_r, Fraction(1, 2) * quadratic.gap)))
    return combined(le(mean * mean, mean_a * mean_b), bound.gap)


def _square(chance: Chance, root: Term) -> Fact:
    return combined(le(0, inner(root, root)), square_of(chance, root))


def _pointwise_cauchy_schwarz(chance: Chance, left: Term, right: Term) -> Fact:
    identity, value = eye(chance.algebra.shape(left)[0]), inner(left, right)
    theorem = chance.scope.theorem("cauchy_schwarz", identity, left, right).applied(combined(psd(identity), identity))
    return combined(le(value * value, inner(left, left) * inner(right, right)), theorem.gap)


def inner_products(written: Written) -> Iterator[Fact]:
    """For each two things that are squared, whose mean product the claim has."""
    chance = written.chance
    roots = _distinct(chance, _roots(written, written.integrals))
    for first, second in combinations(roots if len(roots) > 1 else _roots(written, written.atoms), 2):
        u, v = first.body, second.body
        if (
            first.known is second.known
            and same_shape(chance.algebra, u, v)
            and written.is_relevant(first.of(inner(u, v)))
        ):
            squares = _square(chance, u), _square(chance, v), _pointwise_cauchy_schwarz(chance, u, v)
            if fact := by_cauchy_schwarz(chance, first.of(inner(u, v)), *squares):
                yield fact
                if any(part.op == "sqrt" for part in subterms(written.goal)):
                    yield from _with_roots(written, first, fact, squares[:2])


def _with_roots(written: Written, integral: Integral, squared: Fact, signs: Sequence[Fact]) -> Iterator[Fact]:
    """From `p * p <= a * b`, that p and -p are at most `sqrt(a) * sqrt(b)`."""
    scope, p, (a, b) = written.chance.scope, squared.formula.args[0].args[0], squared.formula.args[1].args
    means = [
        averaged_through(written.chance, integral, combined(le(0, as_one(each.formula.args[1])), each.gap))
        for each in signs
    ]
    if means[0] and means[1]:
        first, second = (scope.theorem("sqrt", mean.formula.args[1]).applied(mean) for mean in means if mean)
        for side in (p, -p):
            theorem = scope.theorem("squares", side, sqrt(a) * sqrt(b))
            sign, order = theorem.formula.args[0].args
            witness = squared.gap + first.part(0).gap * b + sqrt(a) * sqrt(a) * second.part(0).gap
            yield theorem.applied(combined(sign, first.part(1).gap * second.part(1).gap), combined(order, witness))


def geometric_means(written: Written) -> Iterator[Fact]:
    """For an integrand, or 1, whose square is evidently at most the product of two others."""
    chance = written.chance
    scalars = [each for each in written.integrals if is_scalar(chance.algebra, each.body)]
    signed = [
        (each, fact) for each in scalars if each.body.op != "indicator" and (fact := sign_at_outcome(chance, each))
    ]
    for (first, a), (second, b) in combinations(signed, 2):
        symbols = random_symbols(first.body) | random_symbols(second.body)
        middles = [each for each in scalars if each not in (first, second) and random_symbols(each.body) == symbols]
        for middle in [*middles, first.of(ONE)] if first.known is second.known else ():
            relation = le(middle.body * middle.body, first.body * second.body)
            scope = scope_at(chance, first.of(gap(relation)))
            roots = [root.body for root in _roots(written, [first, second])]
            if len(roots) == 2 and same_shape(chance.algebra, *roots):
                scope.add(_pointwise_cauchy_schwarz(chance, *roots))
            if middle.known is first.known and (product := scope.show(relation)):
                weak = [combined(le(0, each.body), fact.gap) for each, fact in ((first, a), (second, b))]
                yield from filter(None, [by_cauchy_schwarz(chance, middle, weak[0], weak[1], product)])


def members(written: Written) -> Iterator[Fact]:
    """The square of a sum is at most the count times the sum of the squares."""
    chance = written.chance
    for root in _roots(written, written.integrals):
        for whole in outside_binders(root.body, "sum"):
            i, first = apart(whole.args[0], root.body, *chance.scope.symbols)
            j = fresh(i, i, root.body, *chance.scope.symbols)
            count, second = i.args[1] - i.args[0] + 1, instantiate(whole.args[0], j)
            if root.varies(whole) and not chance.laws(whole):
                relation = le(inner(whole, whole), count * sum_over(i, inner(first, first)))
                witness = Fraction(1, 2) * sum_over(i, sum_over(j, square_of(chance, first - second)))
                if chance.algebra.sizes.nonnegative(count):
                    yield from written.mean_of(root, combined(relation, witness))


def regressions(written: Written) -> Iterator[Fact]:
    """What is left of one vector after its best linear prediction from another has a semidefinite second moment."""
    chance, inverses = written.chance, [part for part in subterms(written.goal) if part.op == "inv"]
    for first, second in permutations(_distinct(chance, _roots(written, written.integrals)), 2):
        u, v = first.body, second.body
        if first.known is not second.known or any(chance.algebra.shape(each)[1] is not ONE for each in (u, v)):
            continue
        moment = value_of(chance, second.of(v @ v.T).term)
        for inverse in [each for each in inverses if is_matrix(chance.algebra, each)]:
            if same_value(chance.algebra, value_of(chance, inverse.args[0]), moment):
                gain = first.of(u @ v.T).term @ inverse
                cross = gain @ as_one(v @ u.T)
                left = psd(as_one(u @ u.T) - cross - cross.T + gain @ as_one(v @ v.T) @ gain.T)
                yield from filter(
                    None, [averaged_through(chance, first, combined(left, sandwich((u - gain @ v).T, ONE)))]
                )


def without_centres(written: Written) -> Iterator[tuple[Term, Term, Fact]]:
    """For each mean square in the goal of a sum with fixed terms: the mean square without those terms, and that the
    square of their sum is nonnegative."""
    chance = written.chance
    for mean in outside_binders(written.goal, "expectation") if written.goal.op == "le" else ():
        integral = chance.opened(*mean.args)
        power = as_power_of_length(chance, integral.body)
        if power is None or power[1] != 2 or written.wants(integral) > 0:
            continue
        poly = chance.algebra.normal(power[0])
        centre = chance.algebra.term(
            poly._replace(terms={m: c for m, c in poly.terms.items() if not degree(m, integral.outcome)})
        )
        if chance.algebra.normal(centre).terms and any(map(has_model, power[0].free)):
            yield mean, integral.of(inner(power[0] - centre, power[0] - centre)).term, _square(chance, centre)
