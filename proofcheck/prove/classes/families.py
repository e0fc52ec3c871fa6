"""Sums over a family of functions. What holds of each member is summed, and so are squares that depend on it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from proofcheck.core.kernel.formulas import gap, le
from proofcheck.core.terms import ONE, Term, fresh, instantiate, node, subterms
from proofcheck.prove.classes.rows import Key, Reader
from proofcheck.prove.classes.vectors import opened_subterms
from proofcheck.prove.facts import Fact, combined, generalised, total
from proofcheck.prove.notation import inner, sum_over
from proofcheck.prove.polynomials import Shape
from proofcheck.prove.scope import Scope


class Summed(NamedTuple):
    """An index, and by shape the unknowns that depend on it and may be squared."""

    counter: Term
    vectors: dict[Shape, list[Key]]


def probe_of(scope: Scope, formulas: Sequence[Term]) -> tuple[Term, Term] | None:
    """If the formulas sum over a family: an index, and a goal that has the calls of the member at that index."""
    sums = [part for part in opened_subterms(scope, formulas) if part.op == "sum" and _is_over_functions(part)]
    if not sums:
        return None
    ends = sums[0].args[0].args[0].args
    index = fresh(node("index", *ends, data="i"), *formulas, *scope.symbols)
    bodies = [instantiate(whole.args[0], index) for whole in sums if whole.args[0].args[0].args == ends]
    calls = [part for part in subterms(*bodies) if part.op == "call" and index in part.free]
    calls = [call for call in calls if call.free <= scope.symbols | {index}]
    sizes = [call if scope.algebra.shape(call) == (ONE, ONE) else inner(call, call) for call in calls]
    return (index, le(0, total(sizes))) if sizes else None


def _is_over_functions(whole: Term) -> bool:
    index, body = whole.args[0].args
    return any(part.op == "nth_function" and index in part.free for part in subterms(body))


def vectors_at(reader: Reader, index: Term, formulas: Sequence[Term]) -> dict[Shape, list[Key]]:
    """By shape, what depends on the index in the inner products of the formulas."""
    found: dict[Shape, dict[Key, None]] = {}
    for product in [part for part in subterms(*formulas) if part.op == "inner"]:
        for factor in product.args:
            keys = [key for key in reader.form(factor) if index in key.term.free]
            found.setdefault(reader.algebra.shape(factor), {}).update(dict.fromkeys(keys))
    return {shape: list(keys) for shape, keys in found.items() if keys}


def sum_of(index: Term, inequality: Fact) -> Fact:
    """An inequality between scalars, summed over the range of the index."""
    return combined(le(0, sum_over(index, gap(inequality.formula))), sum_over(index, inequality.gap))


def summed(scope: Scope, index: Term, facts: Sequence[Fact]) -> Iterator[Fact]:
    """The sum of each inequality. One that holds whatever the index is, as `0 <= L` does, stays as it is."""
    for fact in facts:
        if index in fact.formula.free:
            yield from [sum_of(index, fact)] if fact.formula.op in ("le", "lt") else []
        elif index in fact.proof.free and scope.sizes.rising(*index.args):
            yield generalised(index, fact).at(index.args[0])
