"""Changing one matrix so that an expression in it takes a wanted value."""

from __future__ import annotations

from itertools import repeat

from numpy.random import Generator

from proofcheck.budgets.search import Planning
from proofcheck.core.meaning.algebra import inv, pinv
from proofcheck.core.meaning.arithmetic import eye, hadamard, total, unit
from proofcheck.core.meaning.entrywise import exp, log, reciprocal, sqrt
from proofcheck.core.meaning.structure import column_range, diag, row_range
from proofcheck.core.signature import OPS, columns, is_scalar, lower, rows, unfold
from proofcheck.core.sizes import canonical
from proofcheck.core.terms import ONE, Term

Update = tuple[Term, Term]
"""A symbol and its new value."""

_HOMOGENEOUS = frozenset({"fro", "abs", "sigma", "norm_1", "norm_nuclear", "spectral_radius", "eigenvalue", "trace"})
_SHARE_RESCALED = 0.8
"""A sum of entries is mostly met by rescaling the whole matrix, which keeps its signs."""
_WEIGHT_OF_SCALING = 4
"""How much likelier a route is that keeps signs."""


def isolate(term: Term, wanted: Term, free: set[Term], rng: Generator) -> list[Update]:
    """Updates of free symbols after which the term has the wanted value, as far as its form allows; else none."""
    op, args = term.op, term.args
    if term in free:
        return [(term, wanted)]
    if free.isdisjoint(term.free):
        return []
    if op in ("above", "beside"):
        return _blocks(term, wanted, free, rng)
    if op == "add" and len(term.free) == 1 and is_scalar(term) and term.free <= free and rng.random() < _SHARE_RESCALED:
        (symbol,) = term.free
        if all(arg.op == "entry" for arg in args):
            return [(symbol, (wanted / term) * symbol)]
    routes = _routes(term, wanted)
    if not routes and op != "bind" and OPS[op].define:
        return isolate(lower(unfold(term)), wanted, free, rng)
    for choice in rng.permutation(len(routes)):
        part, value = routes[choice]
        # A symbol that also occurs beside the part would move the target.
        others = [arg for arg in args if arg is not part and op not in ("where", "after")]
        if updates := isolate(part, value, free.difference(*[arg.free for arg in others]), rng):
            return updates
    return []


def _blocks(term: Term, wanted: Term, free: set[Term], rng: Generator) -> list[Update]:
    side, cut = (rows, row_range) if term.op == "above" else (columns, column_range)
    updates, first = [], ONE
    for part in term.args:
        last = canonical(first + side(part) - 1)
        updates += isolate(part, cut(wanted, first, last), free, rng)
        first = canonical(last + 1)
    return updates


def _routes(term: Term, wanted: Term) -> list[Update]:
    """Each argument, with the value that it would need."""
    op, args = term.op, term.args
    a, b = args[0], args[-1]
    if op == "add":
        return [
            (part, wanted - total([*args[:k], *args[k + 1 :]]))
            for k, part in enumerate(args[: Planning.SUMMANDS_ISOLATED])
        ]
    if op in ("neg", "transpose", "inv"):
        return [(a, OPS[op](wanted))]
    if op in ("where", "after"):
        return [(a, wanted)]
    if op == "div":
        return [(a, b * wanted)]
    if op == "power" and is_scalar(a) and b.data == 2:
        return [(a, sqrt(wanted))]
    if op in ("mul", "matmul", "inner") and (a is b or a.T is b):
        return [(b, sqrt(wanted / term) * b)] if is_scalar(term) else []
    if op == "mul":
        return [(b, wanted / a), (a, wanted / b)] if is_scalar(b) else [(b, wanted / a)]
    if op == "matmul":
        return _routes_of_a_product(term, wanted)
    if op == "inner":
        return [(x, (wanted / term) * x) for x in args]
    if op == "entry":
        return [(a, a + (wanted - term) * (unit(rows(a), args[1]) @ unit(columns(a), args[2]).T))]
    if op == "det":
        first = unit(rows(a), 1)
        stretch = eye(rows(a)) + (wanted @ inv(term) - 1) * (first @ first.T)
        return [(a, stretch @ a)]
    if op in ("exp", "log", "sqrt") and is_scalar(a):
        return [(a, log(wanted) if op == "exp" else exp(wanted) if op == "log" else wanted * wanted)]
    if op in _HOMOGENEOUS:
        shift = [(a, a + (wanted - term) * eye(rows(a)))] if op == "eigenvalue" else []
        return [(a, (wanted / term) * a), *shift]
    return []


def _routes_of_a_product(term: Term, wanted: Term) -> list[Update]:
    a, b = term.args
    routes = [(a, a + (wanted - term) @ pinv(b)), (b, b + pinv(a) @ (wanted - term))]
    # For sums of rows or columns, scaling them keeps signs, as stochastic matrices need.
    factors = hadamard(wanted, reciprocal(term))
    if b.op == "ones" and columns(b) is ONE:
        routes += repeat((a, diag(factors) @ a), _WEIGHT_OF_SCALING)
    if "ones" in (a.op, a.T.op) and rows(a) is ONE:
        routes += repeat((b, b @ diag(factors.T)), _WEIGHT_OF_SCALING)
    return routes
