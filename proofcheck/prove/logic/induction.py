"""Induction on one size of a claim."""

from __future__ import annotations

from functools import partial

from proofcheck.budgets.prover import ProofShares, Prover
from proofcheck.core.kernel.formulas import all_of, for_all, gap, implies, le
from proofcheck.core.sizes import is_size
from proofcheck.core.terms import ONE, ZERO, Term, bind, fresh, node, substitute, subterms
from proofcheck.prove.facts import Fact, assumed, combined, generalised, inside, supposing
from proofcheck.prove.kinds import is_free_size, is_index
from proofcheck.prove.polynomials import exchanged
from proofcheck.prove.scope import Effort, Scope


def sizes_to_induct_on(scope: Scope, goal: Term) -> list[Term]:
    """The sizes in exponents, at the ends of sums and products, and at the tops of chains. Inductions do not nest."""
    if scope.counters:
        return []
    counts: list[Term] = []
    for term in subterms(goal):
        if term.op in ("power", "chain_product"):
            counts.append(term.args[1])
        elif term.op == "product" or (term.op == "sum" and not _only_picks_members(term.args[0])):
            counts.append(_upper_end(term))
    sizes = [part for part in subterms(*counts) if (is_free_size(part) or is_index(part)) and part in scope.symbols]
    # An index comes before the sizes that its range mentions.
    sizes = sorted(sizes, key=lambda size: any(size in other.free for other in sizes if other is not size))
    return sizes[: Prover.MOST_INDUCTIONS]


def by_induction(scope: Scope, goal: Term) -> Fact | None:
    """Try each of those sizes."""
    for size in sizes_to_induct_on(scope, goal):
        if fact := _by_induction_on(scope, goal, size):
            return fact
    return None


def _by_induction_on(scope: Scope, goal: Term, size: Term) -> Fact | None:
    """Show the goal with a counter in place of the size, for each value up to the size. The shapes stay as they are."""
    start = _first_value(scope, size)
    if start is None:
        return None
    counter = fresh(node("index", start, size, data="~t"), *scope.symbols)
    later = fresh(node("index", start + 1, size, data="~t1"), *scope.symbols)
    kept = {symbol: symbol for symbol in goal.free if not is_free_size(symbol)}
    general = substitute(goal, kept | {size: counter})
    first, before, after = (substitute(general, {counter: value}) for value in (start, later - 1, later))
    inner = scope.with_symbol(counter, is_counter=True)
    with inner.tentatively():
        inner.context.typed(general)
        base = inner.show(first, Effort.ALL)
        step = None if base is None else _step(inner, later, before, after)
        if base is not None and step is not None:
            premises = supposing(le(start, size), base), generalised(later, step)
            binder = bind(counter, general)
            rule = implies(all_of(*[premise.formula for premise in premises]), for_all(binder))
            return Fact(rule, node("induction", binder)).applied(*premises).at(size)
    return None


def _first_value(scope: Scope, size: Term) -> Term | None:
    """Where the counter starts: at the low end of an index, or at the larger of 0 and 1 that the size reaches."""
    if is_index(size):
        return size.args[0]
    return next((start for start in (ONE, ZERO) if scope.sizes.rising(start, size)), None)


def _step(scope: Scope, counter: Term, before: Term, after: Term) -> Fact | None:
    """That one value implies the next. Sums and products that end at the counter have their last term split off."""
    inner = scope.with_symbol(counter, is_counter=True).assuming(before)
    inner.claim.targets.append(after)
    inner.known.load()
    inner.known.take_universals_at(counter, counter - 1)
    splits: list[Fact] = []
    for term in subterms(after):
        if term.op in ("sum", "product") and counter in _upper_end(term).free and term.free <= inner.symbols:
            split = inner.conclude("last_term", term)
            if term.op == "product":
                inner.define(term, split)
            else:
                inner.add(split)
                splits += [split] if split else []
    shown = _by_increment(inner, before, after, splits) or inner.show(after, Effort.ALL)
    return None if shown is None else supposing(before, shown)


def _by_increment(scope: Scope, before: Term, after: Term, splits: list[Fact]) -> Fact | None:
    """An inequality with a sum, from the change of its margin in one step. The hypothesis would only be in the way."""
    if after.op != "le" or not splits or scope.search.theorems is not None:
        return None
    ends = {scope.sizes.canonical(_upper_end(split.formula.args[0])) for split in splits}

    def attempt() -> Fact | None:
        plain, (smaller, larger) = scope.afresh(), after.args
        plain.known.given.remove(assumed(before))
        margin, witness = larger - smaller, assumed(before).gap
        # A last term may bring in a further sum with the same end.
        while split := _split_off_last(plain, margin, ends):
            whole, parts = split.formula.args
            witness += inside(partial(exchanged, margin, whole), split, plain.algebra.shape(whole)).gap
            margin = exchanged(margin, whole, parts)
        change = plain.show(le(0, plain.algebra.tidy(margin - gap(before))), Effort.ALL)
        return None if change is None else combined(after, change.gap + witness)

    return scope.with_share(ProofShares.INCREMENT, attempt)


def _split_off_last(scope: Scope, term: Term, ends: set[Term]) -> Fact | None:
    """The last term of the outermost sum that runs to one of these ends."""
    sums = [part for part in subterms(term) if part.op == "sum" and part.free <= scope.symbols]
    sums = [part for part in sums if scope.sizes.canonical(_upper_end(part)) in ends]
    return scope.conclude("last_term", sums[-1]) if sums else None


def _upper_end(whole: Term) -> Term:
    """The last value of the index of a sum or a product."""
    index = whole.args[0].args[0]
    return index.args[1]


def _only_picks_members(binder: Term) -> bool:
    """Whether the index of a sum does nothing but pick members and entries, which needs no induction."""
    index, body = binder.args
    users = [term for term in subterms(body) if any(index in arg.free and is_size(arg) for arg in term.args)]
    return all(term.op in ("member", "entry", "unit") for term in users)
