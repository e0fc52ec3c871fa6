"""Sums and products whose range grows with time: the last term split off, and empty ones removed."""

from __future__ import annotations

from functools import partial

from proofcheck.budgets.prover import TheoremLimits
from proofcheck.core.kernel.formulas import FALSE, eq, le
from proofcheck.core.sizes import canonical
from proofcheck.core.terms import Term, apart, substitute, subterms
from proofcheck.prove.facts import Fact, absurd, by_sizes, combined, inside, total
from proofcheck.prove.notation import sum_over, zeros
from proofcheck.prove.polynomials import same_value
from proofcheck.prove.rates.timeline import FOLDS, last_index, members, mentions, replaced
from proofcheck.prove.scope import Scope


def written_out(scope: Scope, term: Term, time: Term, kept: list[Term], *, mirrored: bool = False) -> Fact:
    """That the term equals one in which each fold up to that time has lost its last term, and short ones are gone.

    The subterms in `kept` are left alone. If it is mirrored, a sum without members loses its first term instead.
    """
    equations, current = list[Fact](), term
    pending = _folds(term, kept)
    while pending:
        fold = pending.pop()
        if fold not in _folds(current, kept) or not (equation := _opened(scope, fold, time, mirrored)):
            continue
        step = inside(partial(_with, current, fold, kept), equation, scope.algebra.shape(fold))
        equations.append(step)
        current = step.formula.args[1]
        pending += [rest for rest in _folds(equation.formula.args[1], kept) if _length(rest).op == "number"]
    nothing = zeros(*scope.algebra.shape(term))
    return combined(eq(term, current), total([nothing, *[equation.gap for equation in equations]]))


def _with(term: Term, fold: Term, kept: list[Term], value: Term) -> Term:
    return replaced(term, {part: part for part in kept} | {fold: value})


def _folds(term: Term, kept: list[Term]) -> list[Term]:
    """The sums and products that need no binder around them, inner ones first."""
    hidden = replaced(term, {part: zeros(1, 1) for part in kept})
    return [part for part in subterms(hidden) if part.op in FOLDS and part.free <= term.free]


def _length(fold: Term) -> Term:
    low, high = fold.args[0].args[0].args
    return canonical(high - low + 1)


def _opened(scope: Scope, fold: Term, time: Term, mirrored: bool) -> Fact | None:
    """The equation that shortens a fold, if it is short or ends at that time."""
    length = _length(fold)
    if length.op == "number" and length.data <= 0:
        if fold.op == "sum":
            return _empty_sum(scope, fold)
        return scope.conclude("empty_product", *fold.args, scope.algebra.shape(fold)[0])
    is_short = length.op == "number" and length.data <= TheoremLimits.WRITTEN_OUT
    ends_now = time.op == "index" and mentions(canonical(last_index(fold)), time)
    if not (is_short or ends_now):
        return None
    last = scope.conclude("last_term", _forwards(scope, fold, mirrored))
    return last and combined(eq(fold, last.formula.args[1]), last.gap)


def _forwards(scope: Scope, fold: Term, mirrored: bool) -> Term:
    """The normal form may count a convolution backwards. Then its last term would be about the first step."""
    index, body = apart(fold.args[0], *scope.symbols)
    positions = [member.args[1] for member in members(body) if mentions(member.args[1], index)]
    runs_back = all(not mentions(canonical(each + index), index) for each in positions) if positions else mirrored
    if fold.op != "sum" or not runs_back:
        return fold
    forwards = sum_over(index, substitute(body, {index: index.args[0] + index.args[1] - index}))
    return forwards if same_value(scope.algebra, fold, forwards) else fold


def _empty_sum(scope: Scope, whole: Term) -> Fact:
    """It is zero, since at an index of an empty range anything holds."""
    index, body = apart(whole.args[0], *scope.symbols)
    low, high = index.args
    in_range = by_sizes(le(low, index)).gap + by_sizes(le(index, high)).gap
    contradiction = combined(FALSE, in_range + canonical(low - high))
    nothing = zeros(*scope.algebra.shape(whole))
    return combined(eq(whole, nothing), sum_over(index, absurd(eq(body, nothing), contradiction).gap))
