"""What the noise is orthogonal to: an equation between means, multiplied by what is known before the noise is drawn."""

from __future__ import annotations

from collections.abc import Iterator

from proofcheck.budgets.chance import Processes
from proofcheck.core.kernel.formulas import eq, gap
from proofcheck.core.kernel.words import SCALAR
from proofcheck.core.meaning.chance import NOTHING, knowing
from proofcheck.core.signature import shape, sort_of
from proofcheck.core.sizes import canonical, is_size
from proofcheck.core.terms import ONE, ZERO, Term, bind, node, substitute, subterms
from proofcheck.prove.chance.independence import pasts
from proofcheck.prove.chance.processes.history import Settled
from proofcheck.prove.chance.processes.hypotheses import MeanFact, Path
from proofcheck.prove.chance.processes.means import Moment
from proofcheck.prove.chance.processes.oracles import converges_on_the_path
from proofcheck.prove.chance.terms import drawn_sources, has_expectation, highest_degree
from proofcheck.prove.classes.hypotheses import closed
from proofcheck.prove.facts import combined
from proofcheck.prove.kinds import is_free_size, is_index
from proofcheck.prove.notation import eye, inner, trace
from proofcheck.prove.rates.timeline import last_index, mentions

_VECTORS = ("var", "member", "drawn", "call", "project", "prox", "sum", "matmul", "expectation")


def usable_means(path: Path, goal: Term, known: Term) -> Iterator[MeanFact]:
    """The facts in the mean for a goal on the path. The prover may square an equation, so it gets only products."""
    is_linear = _is_linear(path, gap(goal)) and not has_expectation(goal)
    for written in path.means:
        for each in _with_independence(path, written, known):
            relation = each.moment.on_path(path.outcome)
            if each.moment.law and path.outer in each.fact.formula.free:
                with path.chance.scope.tentatively():
                    if fact := converges_on_the_path(path.chance, path.recurrences, each.moment, each.fact):
                        path.chance.take(closed(each.indices, fact))
            is_noise = shape(gap(relation)) != SCALAR or _is_linear(path, gap(relation))
            if relation.op != "eq" or is_linear or not is_noise:
                yield each
                break
            yield from _products(path, each, goal)


def _is_linear(path: Path, term: Term) -> bool:
    parts = [part for part in subterms(path.erased(term)) if part.op in ("call", "project", "prox", "fro", "abs")]
    if any(map(path.stand_ins.is_random, parts)):
        return False
    return highest_degree(path.chance.algebra.normal(term), path.outcome) <= 1


def _with_independence(path: Path, mean: MeanFact, known: Term) -> Iterator[MeanFact]:
    """The fact given each thing that its integrands are independent of, and then as it is written."""
    chance, moment = path.chance, mean.moment
    integrands = [part for part in subterms(moment.inlined) if part.op == "as_one"]
    outcomes = {symbol for part in integrands for symbol in part.free if symbol.op == "outcome"} - {path.outer}
    sources = [source for outcome in outcomes for source in drawn_sources(moment.inlined, outcome)]
    needs_past = moment.inlined.op == "eq" or known is not NOTHING or path.outer in moment.inlined.free
    found = []
    for law, others in pasts(chance, moment.inlined, sources) if moment.written is NOTHING and needs_past else ():
        past, integrand = knowing(path.outer, *others), bind(next(iter(outcomes)), gap(moment.inlined))
        if chance.concluded("irrelevant", law.formula, integrand, past, having=[law]):
            found.append(mean._replace(moment=moment._replace(known=past, law=law)))
    yield from found or ([mean] if moment.known is not NOTHING or known is NOTHING else [])


def _products(path: Path, mean: MeanFact, goal: Term) -> Iterator[MeanFact]:
    chance, moment = path.chance, mean.moment
    residual = gap(moment.inlined)
    settled = Settled.of(chance, path.recurrences, moment.known)
    found: dict[Term, None] = {}
    identity = [[eye(shape(residual)[0])]] if ONE not in shape(residual) else []
    for choices in [*identity, *_factors(path, mean, goal)]:
        for factor in choices:
            with chance.scope.tentatively():
                factor = path.stand_ins.restored(path.erased(factor))
                tidy = chance.algebra.tidy(factor)
                if chance.algebra.shape(factor) != chance.algebra.shape(residual) or tidy in found:
                    break
                if len(found) < Processes.MOST_FACTORS and settled.equation(factor):
                    found[tidy] = None
                    yield _times(mean, substitute(factor, {path.outcome: path.outer}))
                    break


def _times(mean: MeanFact, factor: Term) -> MeanFact:
    witness = trace(node("matmul", factor.T, mean.fact.gap))
    fact = combined(eq(inner(factor, gap(mean.fact.formula)), ZERO), witness)
    moment: Moment = mean.moment._replace(inlined=eq(inner(factor, gap(mean.moment.inlined)), ZERO))
    return MeanFact(mean.indices, fact, moment)


def _factors(path: Path, mean: MeanFact, goal: Term) -> Iterator[list[Term]]:
    """The vectors of the claim, and the gradients at its points. Each comes at a few times, the latest first."""
    scope, wanted = path.chance.scope, shape(gap(mean.moment.inlined))
    fixed = [fact.formula for fact in path.chance.fixed_facts()]
    means = [each.moment.on_path(path.outcome) for each in path.means]
    formulas = [goal, *means, *[fact.formula for fact in path.sure if not _is_start(fact.formula)], *fixed]
    # A first member stands for its value, unless the goal compares later members with that.
    idle = {side for fact in path.sure if _is_start(fact.formula) for side in fact.formula.args if side.op == "var"}
    idle -= {
        symbol
        for part in subterms(goal)
        if part.op == "add" and shape(part) == wanted != SCALAR and path.outcome in part.free
        for symbol in part.free
    }
    smooth = [formula.args[0] for formula in fixed if formula.op in ("smooth", "differentiable")]
    parts = [part for part in _outside_averages(formulas) if part.free.isdisjoint(idle)]
    parts += [_gradient(part) for part in parts if part.op == "call" and part.args[0] in smooth and len(part.args) == 2]
    allowed = scope.symbols | {path.outcome}
    for part in parts:
        if part.op not in _VECTORS or sort_of(part) != "matrix" or shape(part) != wanted:
            continue
        if wanted == SCALAR and path.outcome not in part.free and not _is_added_to_random(path, part, formulas):
            continue
        times = [time for time in _times_in(part) if time not in allowed or mean.indices]
        if not times and part.free <= allowed:
            yield [part]
        elif len(times) == 1 and mean.indices and part.free - {times[0]} <= allowed:
            kept = {symbol: symbol for symbol in part.free if not is_free_size(symbol) and not is_index(symbol)}
            yield [substitute(part, kept | {times[0]: canonical(mean.indices[-1] + shift)}) for shift in (1, 0, -1)]
        elif not mean.indices and part.free <= allowed:
            yield [part]


def _is_added_to_random(path: Path, scalar: Term, formulas: list[Term]) -> bool:
    sums = [part for part in subterms(formulas[0]) if part.op == "add" and path.outcome in part.free]
    return any(scalar in part.args or -scalar in part.args for part in sums)


def _gradient(value: Term) -> Term:
    return node("call", node("gradient_of", value.args[0], ONE), value.args[1])


def _is_start(formula: Term) -> bool:
    """Whether it gives a first member its value. The member then stands for the value."""
    return formula.op == "eq" and any(
        side.op == "drawn" and side.args[0].op == "nth_random" and side.args[0].args[1] is ZERO for side in formula.args
    )


def _outside_averages(terms: list[Term]) -> Iterator[Term]:
    """The subterms, but for those of an expectation, and for a value at an average of the iterates."""
    seen: set[Term] = set()
    pending = terms[::-1]
    while pending:
        term = pending.pop()
        is_at_average = term.op == "call" and any(part.op == "sum" and _times_in(part) for part in subterms(term))
        if term not in seen and not is_at_average:
            seen.add(term)
            yield term
            pending += [] if term.op == "expectation" else term.args[::-1]


def _times_in(term: Term) -> list[Term]:
    """The symbols that say at which step it is."""
    ends = [part.args[1] for part in subterms(term) if part.op in ("nth_random", "member")]
    ends += [
        last_index(part)
        for part in subterms(term)
        if part.op == "sum" and any(each.op == "random_sequence" for each in part.free)
    ]
    symbols = [part for part in subterms(*ends) if is_size(part) and part in term.free]
    return [symbol for symbol in symbols if any(mentions(end, symbol) for end in ends)]
