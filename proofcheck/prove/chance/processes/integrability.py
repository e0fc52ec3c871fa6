"""The convergence of expectations that have unknown functions, projections or the iterates of a recurrence."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from itertools import permutations

from proofcheck.core.kernel.formulas import eq, gap, le, lt
from proofcheck.core.meaning.chance import NOTHING, as_one
from proofcheck.core.signature import shape
from proofcheck.core.symbols import depth_of
from proofcheck.core.terms import ONE, ZERO, Term, apart, fresh, instantiate, node, substitute, subterms
from proofcheck.prove.chance.bounded import square_of, with_length_squared
from proofcheck.prove.chance.convergence import as_length, as_power_of_length
from proofcheck.prove.chance.domination import below, by_form, by_minkowski
from proofcheck.prove.chance.events import term_below_sum
from proofcheck.prove.chance.factors import reciprocal
from proofcheck.prove.chance.linear import by_linearity
from proofcheck.prove.chance.processes.consequences import at_any_index
from proofcheck.prove.chance.processes.history import Recurrences, draws
from proofcheck.prove.chance.processes.recursion import square_converges
from proofcheck.prove.chance.schemas import schemas_of
from proofcheck.prove.chance.space import Chance
from proofcheck.prove.chance.terms import Integral, has_expectation
from proofcheck.prove.classes.hypotheses import Hypotheses, closed, has_unknowns
from proofcheck.prove.classes.lengths import root_of
from proofcheck.prove.facts import Fact, combined, generalised
from proofcheck.prove.notation import inner, trace, zeros
from proofcheck.prove.polynomials import coefficient_of, same_value


def with_runs(chance: Chance, recurrences: Recurrences, goal: Term) -> Chance:
    """Knowing that the iterates have second moments; or else that their values, or they themselves, converge."""
    outcome = recurrences.outcome
    chance = chance.with_symbol(outcome)
    named = [part for part in subterms(goal) if part.op == "drawn" and part.args[0].op == "nth_random"]
    states = recurrences.states() or [part.with_args(part.args[0], outcome) for part in named[:1]]
    if not states or (sequence := states[0].args[0].args[0]).op != "random_sequence":
        return chance
    functions = [fact.formula.args[0] for fact in chance.facts if fact.formula.op == "smooth"]
    bodies: list[Callable[[Term], Term]] = [_square, *[partial(node, "call", each) for each in functions], as_one]
    for body in bodies:
        holds, show = partial(_converges, outcome, body), partial(_shown, recurrences, body)
        runs = recurrences.by_induction(chance, states, depth_of(sequence), holds, show)
        for fact in runs.values() or (list(_terms_of_sums(chance, outcome)) if body is _square else []):
            chance.take(fact)
        if runs:
            return without_recurrences(chance, recurrences) if body is _square and len(runs) == len(states) else chance
    return chance


def without_recurrences(chance: Chance, recurrences: Recurrences) -> Chance:
    """Once the iterates are known to converge, unrolling them would only make each integrand longer."""
    rolled = chance.with_symbol(recurrences.outcome)
    rolled.schemas = [schema for schema in rolled.schemas if not _defines(schema.body, recurrences)]
    return rolled


def with_bounded(chance: Chance, known: Term) -> Chance:
    """Knowing that a squared length converges, where a hypothesis bounds it, or equates a conditional mean."""
    outcome = node("outcome", data="(bounded)")
    wiser = chance.with_symbol(outcome)
    for schema in [schema for fact in chance.at_outcome(outcome) for schema in schemas_of(fact)]:
        with chance.scope.tentatively():
            if (found := at_any_index(chance, schema)) and (
                fact := _of_small(chance, Integral(outcome, ZERO, known), found.fact)
            ):
                wiser.take(closed(found.indices, fact))
    return wiser


def _of_small(chance: Chance, like: Integral, relation: Fact) -> Fact | None:
    formula = relation.formula
    if formula.op == "eq" and has_expectation(formula) and like.varies(formula):
        vector, limit = gap(formula), ZERO
        slack = -trace(node("matmul", vector.T, relation.gap))
    elif formula.op == "le" and not like.varies(formula.args[1]):
        square = with_length_squared(chance.scope, relation) if formula.args[0].op == "fro" else relation
        found = as_power_of_length(chance, square.formula.args[0])
        if found is None or found[1] != 2 or not same_value(chance.algebra, _square(found[0]), square.formula.args[0]):
            return None
        vector, limit, slack = found[0], square.formula.args[1], square.gap
    else:
        return None
    constant = by_form(chance, like.of(limit), limit)
    return constant and below(chance, like.of(inner(vector, vector)), constant, square_of(chance, vector), slack)


def _terms_of_sums(chance: Chance, outcome: Term) -> Iterator[Fact]:
    """That each square converges, if the claim writes the expectation of their sum or their mean."""
    for schema in [
        schema for schema in chance.convergent if [symbol.op for symbol in schema.symbols] == ["information"]
    ]:
        written = instantiate(schema.body.args[0], outcome)
        whole = written.args[0] if written.op == "div" else written
        if whole.op != "sum" or not (finite := schema.at(chance.algebra, {schema.symbols[0]: NOTHING}, chance.shown)):
            continue
        index, body = apart(whole.args[0], *chance.scope.symbols)
        own, found = fresh(index, index, *chance.scope.symbols), as_power_of_length(chance, body)
        integral = Integral(outcome, whole, NOTHING)
        total = finite if whole is written else _without_divisor(chance, integral, finite)
        if found and found[1] == 2 and total:
            signs = generalised(index, combined(le(0, body), square_of(chance, found[0])))
            term = integral.of(substitute(body, {index: own}))
            if fact := below(chance, term, total, signs.at(own).gap, term_below_sum(signs, own)):
                yield generalised(own, fact)


def _without_divisor(chance: Chance, integral: Integral, quotient: Fact) -> Fact | None:
    """That the body converges, from that of its quotient by something fixed."""
    written = instantiate(quotient.formula.args[0], integral.outcome)
    divisor = written.args[1]
    if integral.varies(divisor) or not (cancels := chance.concluded("inverse", divisor)):
        return None
    same = combined(eq(integral.body, divisor * written), -(cancels.part(0).gap * integral.body))
    found = by_linearity(chance, integral, divisor * as_one(written), quotient, why=same)
    return found and found.convergence


def _square(draw: Term) -> Term:
    return inner(draw, draw)


def _converges(outcome: Term, body: Callable[[Term], Term], draw: Term) -> Term:
    return Integral(outcome, body(draw), NOTHING).convergence


def _shown(
    recurrences: Recurrences, body: Callable[[Term], Term], chance: Chance, draw: Term, earlier: dict[Term, Fact]
) -> Fact | None:
    with chance.scope.tentatively():
        if fact := chance.shown(_converges(recurrences.outcome, body, draw)):
            return fact
        if earlier and body is _square and not has_unknowns(chance.scope):
            return square_converges(without_recurrences(chance, recurrences), recurrences, draw)
    return None


def _defines(formula: Term, recurrences: Recurrences) -> bool:
    sides = [side for side in formula.args if formula.op == "eq" and side.op == "drawn"]
    return not has_expectation(formula) and any(map(recurrences.is_state, sides))


def by_classes(chance: Chance, integral: Integral) -> Fact | None:
    """For a body in normal form that has an unknown function or a projection."""
    return next(filter(None, (rule(chance, integral) for rule in (_by_growth, _by_models))), None)


def _classes(chance: Chance, application: Term) -> Hypotheses:
    """The classes of the function that the term applies."""
    facts = [fact for fact in chance.fixed_facts() if not fact.formula.free.isdisjoint(application.args[0].free)]
    probe = application.with_args(application.args[0], *[zeros(*shape(arg)) for arg in application.args[1:]])
    scope = chance.plain_scope(symbols=probe.free)
    return chance.remembered(("classes", probe), partial(Hypotheses, scope, probe, facts))


def _origin(point: Term) -> Term:
    return zeros(*shape(point))


def _at(application: Term, point: Term) -> Term:
    return application.with_args(application.args[0], point, *application.args[2:])


def _by_growth(chance: Chance, integral: Integral) -> Fact | None:
    """The squared length of a gradient, a projection or another map that grows no faster than its argument."""
    found = as_length(chance, integral)
    if found is None or found[1] != 2 or found[0].op not in ("call", "project", "prox"):
        return None
    image = found[0]
    if integral.varies(_at(image, ZERO)):
        return None
    for vector, bound in _square_bounds(chance, image):
        length = integral.of(inner(vector, vector))
        larger = chance.converges(integral.of(bound.formula.args[1]))
        finite = larger and below(chance, length, larger, square_of(chance, vector), bound.gap)
        if finite:
            return (
                by_form(chance, integral, as_one(length.body), finite)
                if vector is image
                else by_minkowski(chance, integral, image, vector, finite, 2)
            )
    return None


def _square_bounds(chance: Chance, image: Term) -> Iterator[tuple[Term, Fact]]:
    """The image, or that less the image of the origin, with a bound on its squared length."""
    scope, (function, point, *step), classes = chance.scope, image.args, _classes(chance, image)
    origin = _origin(point)
    change = image - _at(image, origin)
    nonexpansive, slack = le(inner(change, change), inner(point, point)), square_of(chance, point - change)
    if image.op == "project":
        there, back = (scope.theorem("projection", *pair, function) for pair in ((point, origin), (origin, point)))
        yield change, combined(nonexpansive, 2 * (there.gap + back.gap) + slack)
    elif image.op == "prox":
        first, second = (_proximal(chance, *pair) for pair in permutations((image, _at(image, origin))))
        if first and second:
            yield change, combined(nonexpansive, 2 * (first.gap + second.gap) + slack)
    elif not step:
        if function.op == "gradient_of":
            own = function.args[0]
            for lipschitz in classes.having(own, "lipschitz"):
                for slopes in classes.having(own, "differentiable")[:1]:
                    yield (
                        image,
                        scope.theorem("gradient_bound", lipschitz.formula.args[1], point, own).applied(
                            lipschitz, slopes
                        ),
                    )
        for lipschitz in classes.having(function, "lipschitz"):
            constant = lipschitz.formula.args[1]
            lengths = scope.theorem("definition", lipschitz.formula).part(0).applied(lipschitz).at(point).at(origin)
            square = root_of(scope, point - origin).part(0)
            witness = with_length_squared(scope, lengths).gap - constant * constant * square.gap
            yield change, combined(le(inner(change, change), constant * constant * inner(point, point)), witness)


def _proximal(chance: Chance, step: Term, other: Term) -> Fact | None:
    """The inequality that a proximal step has with another point."""
    function, start, length = step.args
    convex = _classes(chance, step).having(function, "convex")[:1]
    return chance.concluded("prox", start, other, length, function, having=convex)


def _by_models(chance: Chance, integral: Integral) -> Fact | None:
    """The value of a function, between a model below it and one above it that both converge."""
    value = integral.body
    if value.op != "call" or len(value.args) != 2 or shape(value) != (ONE, ONE) or integral.varies(value.args[0]):
        return None
    ends: dict[int, tuple[Term, Fact, Fact]] = {}
    for model in _models(chance, integral):
        sign = coefficient_of(chance.algebra, gap(model.formula), value)
        if sign.op == "number" and abs(sign.data) == 1 and sign.data not in ends:
            end = chance.algebra.tidy(value - sign * gap(model.formula))
            if finite := chance.converges(integral.of(end)):
                ends[int(sign.data)] = end, model, finite
        if len(ends) == 2:
            (low, above, first), (high, under, second) = ends[1], ends[-1]
            width = by_form(chance, integral.of(high - low), as_one(high) - as_one(low), first, second)
            excess = width and below(chance, integral.of(value - low), width, above.gap, under.gap)
            return excess and by_form(chance, integral, as_one(value - low) + as_one(low), excess, first)
    return None


def _models(chance: Chance, integral: Integral) -> Iterator[Fact]:
    """Inequalities that have the value with the factor 1 or -1."""
    scope, value = chance.scope, integral.body
    (function, point), classes = value.args, _classes(chance, value)
    origin = _origin(point)
    for smooth in classes.having(function, "smooth"):
        for anchor in _anchors(integral):
            yield from (
                scope.theorem("smooth_model", smooth.formula.args[1], anchor, point, smooth.formula.args[0])
                .applied(smooth)
                .parts()
            )
    for convex in classes.moduli(function)[:1]:
        own, modulus = convex.formula.args
        yield scope.theorem("subgradient_model", origin, point, modulus, own).applied(convex)
        for slopes in classes.having(function, "differentiable")[:1]:
            yield scope.theorem("lower_model", point, origin, modulus, own).applied(convex, slopes)
    if point.op == "prox" and point.args[0] is function:
        yield from _proximal_model(chance, point, origin)
    about_points = [
        schema
        for fact in chance.facts
        for schema in schemas_of(fact)
        if schema.quantifies("var") and schema.body.op == "le" and not function.free.isdisjoint(schema.body.free)
    ]
    for schema in about_points:
        for at in (origin, point):
            for values in schema.matches(chance.algebra, value, {"outcome": integral.outcome, "var": at}):
                if fact := schema.at(chance.algebra, values, chance.shown):
                    yield fact


def _anchors(integral: Integral) -> list[Term]:
    """The origin; and the members that the point is a step away from, whose values may be known to converge."""
    point = integral.body.args[1]
    near = [draw for draw in draws(point, integral.outcome) if draw is not point and shape(draw) == shape(point)]
    return [_origin(point), *near]


def _proximal_model(chance: Chance, step: Term, other: Term) -> Iterator[Fact]:
    """The same inequality, divided by the length of the step."""
    function, start, length = step.args
    if (fact := _proximal(chance, step, other)) and (positive := chance.shown(lt(0, length))):
        sign, cancels = reciprocal(chance.scope.context, length, positive.gap)
        rise = node("call", function, other) - node("call", function, step)
        yield combined(le(inner(start - step, other - step) / length, rise), sign * fact.gap - cancels * rise)
