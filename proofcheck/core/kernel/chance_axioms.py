"""The axioms about expectations. They join the table when one of them is first cited.

Each holds for every distribution: none knows whether the outcomes are few, or the values bounded. An integrand is a
binder over an outcome, and `known` is `nothing` or `knowing(...)`.
"""

from proofcheck.core.kernel.axioms import _schema
from proofcheck.core.kernel.formulas import RELATIONS, all_of, eq, for_all, implies, le, not_
from proofcheck.core.kernel.sources import Use, contained, known_sources, separated, uses
from proofcheck.core.meaning.arithmetic import inner
from proofcheck.core.meaning.chance import NOTHING, SOURCE, agrees, converges, drawn, expectation, iid, indicator
from proofcheck.core.meaning.chance import knowing, leaves, nth_random
from proofcheck.core.signature import OPS, is_scalar, sort_of
from proofcheck.core.symbols import OUTCOME
from proofcheck.core.terms import Term, apart, bind, fresh, instantiate, node, require

INTEGRAND = "outcome:matrix"


def rule(premises: list[Term], *conclusions: Term) -> Term:
    return implies(all_of(*premises), all_of(*conclusions)) if premises else all_of(*conclusions)


def _wherever(known: Term, outcome: Term, formula: Term) -> Term:
    """That the formula holds at each outcome that agrees with what is known."""
    return for_all(bind(outcome, formula if known is NOTHING else implies(agrees(outcome, known), formula)))


def _both_ways(first: Term, second: Term) -> list[Term]:
    return [implies(first, second), implies(second, first)]


@_schema("linearity of the expectation", f"{INTEGRAND} information")
def _linearity(integrand: Term, known: Term) -> Term:
    """An expectation passes through sums and fixed linear maps, if the parts that it reaches converge."""
    outcome, body = apart(integrand, known)
    done: dict[Term, tuple[Term, list[Term]]] = {}

    def passed(term: Term) -> tuple[Term, list[Term]]:
        """The expectation of the term, and the premises for that."""
        if term not in done:
            done[term] = by_form(term) if outcome in term.free else (term, [])
        return done[term]

    def by_form(term: Term) -> tuple[Term, list[Term]]:
        if term.op == "sum":
            index, summand = apart(term.args[0], known, integrand, outcome)
            value, premises = passed(summand)
            return node("sum", bind(index, value)), [for_all(bind(index, each)) for each in premises]
        op, random = OPS[term.op], [k for k, arg in enumerate(term.args) if outcome in arg.free]
        is_linear = op.additive or (len(random) == 1 and random[0] in op.linear)
        if is_linear and all(sort_of(term.args[k]) == "matrix" for k in random):
            values, needs = zip(*map(passed, term.args), strict=True)
            return term.with_args(*values), list(dict.fromkeys(each for premises in needs for each in premises))
        part = bind(outcome, term.args[0] if term.op == "as_one" else term)
        return expectation(part, known), [converges(part, known)]

    value, premises = passed(body)
    return rule(premises, converges(integrand, known), eq(expectation(integrand, known), value))


@_schema("taking expectations", "outcome:statement information")
def _averaging(binder: Term, known: Term) -> Term:
    """A relation that holds at each outcome that agrees with what is known holds between the expectations. For an
    inequality they must converge; of equal integrands, one converges if the other does."""
    outcome, relation = apart(binder, known)
    require(relation.op in RELATIONS, "only a relation can be averaged")
    sides = [bind(outcome, side) for side in relation.args]
    everywhere, finite = _wherever(known, outcome, relation), [converges(side, known) for side in sides]
    averaged = relation.with_args(*[expectation(side, known) for side in sides])
    if relation.op == "eq":
        return rule([everywhere], averaged, *_both_ways(*finite))
    return rule([everywhere, *finite], averaged)


@_schema("a dominated integrand converges", f"{INTEGRAND} {INTEGRAND} information")
def _domination(integrand: Term, bound: Term, known: Term) -> Term:
    """An integrand that is nowhere longer than one that converges, converges."""
    outcome, small = apart(integrand, bound, known)
    large = instantiate(bound, outcome)
    is_shorter = _wherever(known, outcome, le(inner(small, small), inner(large, large)))
    return rule([is_shorter, converges(bound, known)], converges(integrand, known))


@_schema("what is known is fixed", f"{INTEGRAND} outcome information")
def _known(value: Term, outcome: Term, known: Term) -> Term:
    """A term that draws only from known sources has one value at all outcomes that agree with what is known."""
    require(known.op == "knowing", "nothing is known")
    premises = [agrees(outcome, known), *contained(uses(value, known), known_sources(known))]
    return rule(premises, eq(instantiate(value, outcome), instantiate(value, known.args[0])))


def _stages(integrand: Term, known: Term, more: tuple[Term, ...]) -> tuple[list[Term], Term, Term]:
    """That the sources include the known ones; a new outcome; and what they tell there."""
    outcome = fresh(OUTCOME, integrand, known)
    return contained(map(Use, known_sources(known)), list(leaves(*more))), outcome, knowing(outcome, *more)


@_schema("the tower rule", f"{INTEGRAND} information {SOURCE} {SOURCE}*")
def _tower(integrand: Term, known: Term, *more: Term) -> Term:
    """An expectation that converges can be taken in two stages, first given more."""
    premises, outcome, finer = _stages(integrand, known, more)
    first_stage = bind(outcome, expectation(integrand, finer))
    return rule(
        [*premises, converges(integrand, known)],
        converges(first_stage, known),
        eq(expectation(integrand, known), expectation(first_stage, known)),
    )


@_schema("Tonelli's theorem", f"{INTEGRAND} information {SOURCE} {SOURCE}*")
def _tonelli(integrand: Term, known: Term, *more: Term) -> Term:
    """A scalar integrand that is never negative converges if both of its stages do."""
    premises, outcome, finer = _stages(integrand, known, more)
    never_negative = for_all(bind(outcome, le(0, instantiate(integrand, outcome))))
    first = for_all(bind(outcome, converges(integrand, finer)))
    second = converges(bind(outcome, expectation(integrand, finer)), known)
    return rule([*premises, never_negative, first, second], converges(integrand, known))


@_schema("independent factors", f"statement {INTEGRAND} {INTEGRAND}")
def _factoring(law: Term, first: Term, second: Term) -> Term:
    """If two integrands converge and are independent, the expectation of their product is the product of theirs."""
    on_the_left = uses(first, second, law)
    on_the_right = uses(second, first, law, *[index for use in on_the_left for index in use.indices])
    times = Term.__mul__ if is_scalar(first) else Term.__matmul__
    outcome, factor = apart(first, second)
    product = bind(outcome, times(factor, instantiate(second, outcome)))
    return rule(
        [law, *separated(law, on_the_left, on_the_right), converges(first, NOTHING), converges(second, NOTHING)],
        converges(product, NOTHING),
        eq(expectation(product, NOTHING), times(expectation(first, NOTHING), expectation(second, NOTHING))),
    )


@_schema("independent of what is known", f"statement {INTEGRAND} information")
def _irrelevant(law: Term, integrand: Term, known: Term) -> Term:
    """Knowing what an integrand is independent of changes neither its expectation nor whether that converges."""
    apart_from_known = separated(law, uses(integrand, known, law), [Use(source) for source in known_sources(known)])
    return rule(
        [law, *apart_from_known],
        eq(expectation(integrand, known), expectation(integrand, NOTHING)),
        *_both_ways(converges(integrand, NOTHING), converges(integrand, known)),
    )


@_schema("identically distributed", "random_family|random_sequence var:matrix size size")
def _identical(members: Term, function: Term, i: Term, j: Term) -> Term:
    """Under `iid`, a fixed function has the same expectation at each member."""
    outcome = fresh(OUTCOME, function)
    first, second = (bind(outcome, instantiate(function, drawn(nth_random(members, k), outcome))) for k in (i, j))
    return rule(
        [iid(members)],
        eq(expectation(first, NOTHING), expectation(second, NOTHING)),
        implies(converges(first, NOTHING), converges(second, NOTHING)),
    )


@_schema("the indicator", "statement")
def _indicator(event: Term) -> Term:
    """It is 1 where the statement holds, and 0 elsewhere."""
    return all_of(implies(event, eq(indicator(event), 1)), implies(not_(event), eq(indicator(event), 0)))
