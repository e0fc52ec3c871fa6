"""Jensen's inequality: a function lies on one side of its tangent at the mean, and the tangent has the mean's value."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from proofcheck.budgets.chance import Moments
from proofcheck.core.elaboration import translated
from proofcheck.core.kernel.formulas import le, psd
from proofcheck.core.meaning.chance import as_one
from proofcheck.core.meaning.derivatives import derivative
from proofcheck.core.signature import OPS, Unsupported, lower
from proofcheck.core.terms import ONE, Term, node, substitute, subterms
from proofcheck.prove.chance.finishing import at_one_outcome
from proofcheck.prove.chance.linear import averaged_through, unwrapped
from proofcheck.prove.chance.pointwise import scope_at
from proofcheck.prove.chance.squares import sign_at_outcome
from proofcheck.prove.chance.terms import Integral, outside_binders, replaced
from proofcheck.prove.chance.written import Written
from proofcheck.prove.classes.hypotheses import Hypotheses, sides_of
from proofcheck.prove.classes.lengths import root_of
from proofcheck.prove.facts import Fact, combined, total
from proofcheck.prove.notation import fro, inner, sandwich
from proofcheck.prove.polynomials import is_scalar
from proofcheck.prove.scope import Effort
from proofcheck.prove.theories.bounds import gather_bounds

_WITHOUT_A_SLOPE = ("call", "indicator", "fro", "abs", "maximum", "minimum", "sigma")
"""Other methods deal with these."""
_BOUNDED_LETTERS = ("abs", "sqrt", "max", "eigenvalue", "sigma", "sin", "cos", "exp", "log")


def tangents(written: Written) -> Iterator[Fact]:
    for integral in written.integrals:
        if is_scalar(written.chance.algebra, integral.body):
            for arguments in dict.fromkeys(_arguments(integral, linear=linear) for linear in (True, False)):
                yield from written.within_share(partial(_by_tangent, written, integral, arguments))


def _degree(term: Term, outcome: Term) -> int | None:
    """As a polynomial in what is drawn at the outcome; None if it is none."""
    if outcome not in term.free or term.op in ("drawn", "expectation"):
        return int(outcome in term.free)
    if term.op == "power" and term.args[1].op == "number" and term.args[1].data > 0:
        base, count = term.args[0], int(term.args[1].data)
        inner = _degree(base.args[0] if base.op == "fro" and count % 2 == 0 else base, outcome)
        return inner and inner * count
    if term.op == "bind":
        return _degree(term.args[1], outcome)
    op, degrees = OPS[term.op], {k: _degree(arg, outcome) for k, arg in enumerate(term.args) if outcome in arg.free}
    known = [degree for degree in degrees.values() if degree is not None]
    if len(known) < len(degrees) or not (op.additive or degrees.keys() <= set(op.linear)):
        return None
    return max(known) if op.additive else sum(known)


def _arguments(integral: Integral, *, linear: bool) -> tuple[Term, ...]:
    """The largest proper parts of the body that are linear, or that are polynomials."""

    def visit(term: Term) -> Iterator[Term]:
        degree = _degree(term, integral.outcome)
        if degree is not None and (degree <= 1 or not (linear or term is integral.body)):
            yield from [term] * (degree > 0)
        elif term.op != "bind":
            for arg in term.args:
                yield from visit(arg)

    degree = _degree(integral.body, integral.outcome)
    return () if degree is not None and (degree <= 2 or not linear) else tuple(dict.fromkeys(visit(integral.body)))


def _by_tangent(written: Written, integral: Integral, arguments: tuple[Term, ...]) -> list[Fact]:
    chance = written.chance
    holes = [node("var", *chance.algebra.shape(each), data=f"(argument {k})") for k, each in enumerate(arguments)]
    function = integral.body
    for argument, hole in sorted(zip(arguments, holes, strict=True), key=lambda pair: -pair[0].depth):
        function = replaced(function, argument, hole)
    if not arguments or integral.varies(function) or any(part.op in _WITHOUT_A_SLOPE for part in subterms(function)):
        return []
    if not all(chance.converges(integral.of(each)) for each in arguments):
        return []
    means = {hole: integral.of(each).term for hole, each in zip(holes, arguments, strict=True)}
    steps = {
        node("var", *hole.args, data=f"{hole.data}'"): as_one(each) - means[hole]
        for hole, each in zip(holes, arguments, strict=True)
    }
    try:
        slopes = [derivative(function, hole, step) for hole, step in zip(holes, steps, strict=True)]
    except Unsupported:
        return []
    tangent = substitute(translated(lower(total([function, *slopes]))), means | steps)
    domain = [
        fact for each in arguments for fact in written.mean_of(integral, sign_at_outcome(chance, integral.of(each)))
    ]
    for relation in (le(tangent, as_one(integral.body)), le(as_one(integral.body), tangent))[
        :: written.wants(integral) or 1
    ]:
        fact = chance.scope.with_share(
            Moments.SHARE_OF_A_DIRECTION, partial(at_one_outcome, chance, unwrapped(relation), domain, Effort.ALL)
        )
        if fact and (mean := averaged_through(chance, integral, combined(relation, fact.gap))):
            return [*domain, mean]
    return []


def lengths(written: Written) -> Iterator[Fact]:
    """The length of a mean is at most the mean length. No derivative gives the slope at the kink."""
    chance, scope = written.chance, written.chance.scope
    for integral in [each.of(part) for each in written.integrals for part in outside_binders(each.body, "fro")]:
        (vector,), length = integral.body.args, integral.term
        if not (chance.converges(integral.of(vector)) and written.is_relevant(integral)):
            continue
        mean = integral.of(vector).term
        bound = scope.theorem("inner_bound", mean, vector)
        relation = le(inner(mean, as_one(vector)), fro(mean) * as_one(integral.body))
        above = averaged_through(chance, integral, combined(relation, bound.gap))
        own = averaged_through(
            chance, integral, combined(le(0, as_one(integral.body)), root_of(scope, vector).part(1).gap)
        )
        if above and own:
            witness = sandwich(length - fro(mean), ONE) + 2 * (above.gap - root_of(scope, mean).part(0).gap)
            squares = scope.theorem("squares", fro(mean), length)
            premises = squares.formula.args[0].args
            yield squares.applied(combined(premises[0], own.gap), combined(premises[1], witness))


def defining_bounds(written: Written) -> Iterator[Fact]:
    """The bounds that the plain prover knows of a letter, such as `X <= abs(X)`."""
    for integral in written.atoms:
        if integral.body.op in _BOUNDED_LETTERS:
            yield from written.within_share(partial(_of_letter, written, integral))


def _of_letter(written: Written, integral: Integral) -> list[Fact]:
    algebra, found = written.chance.algebra, list[Fact]()
    scope, poly = scope_at(written.chance, integral), written.chance.algebra.normal(integral.body)
    scope.letters.meet(poly)
    gather_bounds(scope, poly, Effort.TRY)
    for bound in list(scope.known.bounds):
        term = algebra.term(bound.poly)
        if integral.body in subterms(term) and written.is_relevant(integral.of(term)):
            relation = le(0, term) if is_scalar(algebra, term) else psd(term)
            found += written.mean_of(integral, combined(relation, bound.witness))
    return found


def models(written: Written) -> Iterator[Fact]:
    """For an unknown function of a class: its linear model at the mean of each argument."""
    chance = written.chance
    calls = [each.of(call) for each in written.integrals for call in outside_binders(each.body, "call")]
    calls = [each for each in dict.fromkeys(calls) if each.varies(each.body) and is_scalar(chance.algebra, each.body)]
    for integral in calls:
        function, argument = integral.body.args
        known = Hypotheses(chance.plain_scope(), integral.body, chance.fixed_facts())
        mean, sides = integral.of(argument).term, sides_of(function)
        found = []
        for fact in known.moduli(function):
            modulus = fact.formula.args[1]
            found.append(
                chance.scope.theorem("subgradient_model", mean, argument, modulus, function, *sides).applied(fact)
            )
        for fact in known.having(function, "smooth"):
            found += (
                chance.scope.theorem("smooth_model", fact.formula.args[1], mean, argument, function, *sides)
                .applied(fact)
                .parts()
            )
        for fact in found:
            yield from written.mean_of(integral, fact)
