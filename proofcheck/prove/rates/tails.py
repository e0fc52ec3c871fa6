"""What the later terms of a sum can still add to it. That is a reserve where the sum telescopes or is geometric."""

from __future__ import annotations

from collections.abc import Iterator

from proofcheck.core.sizes import canonical
from proofcheck.core.terms import ONE, ZERO, Term, apart, substitute, subterms
from proofcheck.prove.polynomials import is_scalar, same_shape, same_value, written_summands
from proofcheck.prove.rates.timeline import Timeline, members, replaced


def tails(timeline: Timeline, margin: Term) -> Iterator[Term]:
    """For a scalar about the horizon: what it would lose by the tail of each of its sums, as a term in time."""
    scope = timeline.scope
    for whole in subterms(margin):
        if whole.op == "sum" and whole.free <= scope.symbols and is_scalar(scope.algebra, whole):
            index, body = apart(whole.args[0], *scope.symbols)
            for tail in (*_telescoping(timeline, index, body), *_geometric(timeline, index, body)):
                rest = substitute(tail, {index: index.args[1]})
                yield timeline.in_time(replaced(margin, {whole: ZERO}) - replaced(margin, {whole: rest}))


def _telescoping(timeline: Timeline, index: Term, body: Term) -> Iterator[Term]:
    """A summand with a factor `P(i) - P(i + 1)` leaves the same multiple of `P(i + 1)`, whatever its weights are."""
    algebra = timeline.scope.algebra
    for difference in subterms(body):
        if difference.op == "add" and difference.args[1].op == "neg" and members(difference):
            earlier, later = difference.args[0], difference.args[1].args[0]
            moved = substitute(earlier, {index: canonical(index + 1)})
            # One step later, a member may be out of range.
            with timeline.scope.tentatively():
                if same_shape(algebra, moved, later) and same_value(algebra, moved, later):
                    having = [part for part in written_summands(body) if difference in subterms(part)]
                    yield from [replaced(part, {difference: later}) for part in having]


def _geometric(timeline: Timeline, index: Term, body: Term) -> Iterator[Term]:
    algebra = timeline.scope.algebra
    for power in [] if members(body) else subterms(body):
        if power.op == "power" and index in power.args[1].free and index not in power.args[0].free:
            slope = canonical(substitute(power.args[1], {index: index + 1}) - power.args[1])
            if slope.op == "number" and slope.data > 0 and is_scalar(algebra, power):
                ratio = power.args[0] if slope is ONE else power.with_args(power.args[0], slope)
                yield substitute(body, {index: canonical(index + 1)}) / (1 - ratio)
