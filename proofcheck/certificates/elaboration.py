"""From a claim as it was written to the formula that the kernel must see proved. `proved` trusts this file.

The formula says: if the hypotheses are defined and hold, and the statement's side conditions hold, then its shapes
fit, its indices are in range, the matrices that must be symmetric are, and it holds. So what would make a claim
malformed is proved, never assumed.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cache
from typing import Literal

from proofcheck.kernel.definitions import DEFINITIONS, ENTRYWISE
from proofcheck.kernel.formulas import (
    TRUE,
    all_of,
    eq,
    for_all,
    implies,
    invertible,
    le,
    lt,
    names_in,
    nonzero,
    not_,
    or_,
    unused,
)
from proofcheck.kernel.normal import INVARIANTS, SQUARE_FUNCTIONS
from proofcheck.ops import OPS, Unsupported, lower, shape, unfold
from proofcheck.ops.registry import rows
from proofcheck.semantics.goal import Goal
from proofcheck.terms import ONE, Term, bind, free_symbols, known_nonnegative, node, same_size, subterms
from proofcheck.terms.node import SYMBOLS, memoised

Kind = Literal["assumed", "owed", "met", "all"]
"""Side conditions; what a well-formed claim must imply; both but for shapes; or exactly where a term is defined."""

_KNOWN = frozenset(
    {*SYMBOLS, *DEFINITIONS, *ENTRYWISE, *INVARIANTS, *SQUARE_FUNCTIONS}
    | {"number", "pi", "width", "min_width", "member", "chain_product", "add", "neg", "mul", "matmul", "transpose"}
    | {"trace", "eye", "zeros", "unit", "sum", "product", "max", "power", "inv", "pinv", "polar", "top_left"}
    | {"probe", "bind", "cases"}
)
_GUARDS = frozenset({"where", "after", "symmetric_change", "covariance"})
_OF_ENTRIES: dict[str, Callable[[Term], Term]] = {
    "entries_positive": lambda entry: lt(0, entry),
    "entries_nonnegative": lambda entry: le(0, entry),
    "entries_nonzero": nonzero,
}
_PLAIN = frozenset({"eq", "le", "lt", "psd", "pd", "symmetric", "invertible", "within", "same_space", *_OF_ENTRIES})


def formula_of(goal: Goal) -> Term:
    """Raises `Unsupported` for a claim with an operation that has no meaning in the kernel."""
    statement, given = lower(goal.statement), [lower(hypothesis) for hypothesis in goal.given]
    turns = [node("orthogonal", part.args[0]) for part in subterms(statement, *given) if part.op == "chosen"]
    matrices = [symbol for symbol in free_symbols(statement, *given) if symbol.op in ("var", "family")]
    known = [le(0, side) for symbol in matrices for side in symbol.args[-2:] if not known_nonnegative(side)]
    for hypothesis in (*turns, *given):
        known += [*conditions(hypothesis, "met"), translated(hypothesis)]
    known += conditions(statement, "assumed")
    owed = [fit for part in (*goal.given, goal.statement) for fit in _written_fits(part)]
    owed += conditions(statement, "owed")
    return implies(_joined(known), _joined([*owed, translated(statement)]))


def witnesses(goal: Goal) -> list[Term]:
    """The values that a claim offers for its `exists`. They only guide the search."""
    return [translated(part.args[1]) for part in subterms(lower(goal.statement)) if part.op == "witnessed"]


def _joined(formulas: list[Term]) -> Term:
    return all_of(*dict.fromkeys(formula for formula in formulas if formula is not TRUE))


def _opened(term: Term) -> Term:
    if term.op == "witnessed":
        return node("exists", term.args[0])
    return lower(unfold(term))


def _is_opaque(term: Term) -> bool:
    """A statement such as `local_minimum`, about which the kernel knows nothing."""
    op = OPS[term.op]
    return op.kind == "statement" and not op.define and term.op not in (*_PLAIN, *_CONNECTIVES, "witnessed")


_CONNECTIVES = ("not", "and", "or", "implies", "iff", "for_all")


@memoised
def translated(term: Term) -> Term:
    """A lowered term in the kernel's words. It has the same value wherever the term is defined."""
    op, args = term.op, term.args
    if op in SYMBOLS:
        return term
    if op in _GUARDS:
        return translated(args[0])
    if op in _KNOWN or op in ("eq", "le", "lt", "psd", "pd", "and", "implies"):
        return term.with_args(*map(translated, args))
    if op == "for_all":
        symbol, body = args[0].args
        defined = TRUE if symbol.op == "index" else _joined(conditions(body, "all"))
        return for_all(bind(symbol, _given(defined, translated(body))))
    if op in ("within", "same_space"):
        return _within(*args) if op == "within" else all_of(_within(*args), _within(*args[::-1]))
    if op in ("not", "or", "iff", "symmetric", "invertible", *_OF_ENTRIES):
        first, last = translated(args[0]), translated(args[-1])
        if op in _OF_ENTRIES:
            return _every_entry(first, shape(args[0]), _OF_ENTRIES[op])
        if op == "iff":
            return all_of(implies(first, last), implies(last, first))
        return {"not": not_(first), "or": or_(first, last), "symmetric": eq(first, first.T)}.get(op, invertible(first))
    # What the kernel has no word for stays as it is, and no step can use it.
    return translated(_opened(term)) if op == "witnessed" or OPS[op].define else term


def _given(premise: Term, conclusion: Term) -> Term:
    return conclusion if premise is TRUE or conclusion is TRUE else implies(premise, conclusion)


def _every_entry(matrix: Term, sides: tuple[Term, Term], statement: Callable[[Term], Term]) -> Term:
    names = unused("~", names_in(matrix, *sides))
    places = [ONE if side is ONE else node("index", ONE, side, data=next(names)) for side in sides]
    formula = statement(node("entry", matrix, *places))
    for place in reversed(places):
        formula = formula if place is ONE else for_all(bind(place, formula))
    return formula


def _spanning(space: Term) -> tuple[Term, bool]:
    """A matrix, and whether the space is the complement of the span of its columns."""
    if space.op == "perp":
        matrix, complement = _spanning(space.args[0])
        return matrix, not complement
    if space.op not in ("col", "row", "null"):
        raise Unsupported(f"the kernel knows no subspace {space.op}")
    matrix = translated(space.args[0])
    return matrix if space.op == "col" else matrix.T, space.op == "null"


def _within(small: Term, large: Term) -> Term:
    """M pinv(M) projects on the columns of M."""
    (a, outside_a), (b, outside_b) = _spanning(small), _spanning(large)
    if outside_a and outside_b:
        return eq(a @ node("pinv", a) @ b, b)
    if outside_a:
        rest = node("eye", rows(small)) - a @ node("pinv", a)
        return eq(b @ node("pinv", b) @ rest, rest)
    return eq(b.T @ a, 0 * (b.T @ a)) if outside_b else eq(b @ node("pinv", b) @ a, a)


def conditions(term: Term, kind: Kind) -> list[Term]:
    return _conditions(kind)(term)


@cache
def _conditions(kind: Kind) -> Callable[[Term], list[Term]]:
    return memoised(lambda term: list(dict.fromkeys(c for c in _each_condition(term, kind) if c is not TRUE)))


def _each_condition(term: Term, kind: Kind) -> Iterator[Term]:
    op, args = term.op, term.args
    if op in SYMBOLS or op == "number":
        return
    if op == "bind":
        yield from _under(term, kind)
    elif op in ("and", "or", "implies"):
        left = translated(args[0])
        yield from conditions(args[0], kind)
        yield _given(not_(left) if op == "or" else left, _joined(conditions(args[1], kind)))
    elif op == "cases":
        for condition, branch in ((translated(args[0]), args[1]), (not_(translated(args[0])), args[2])):
            yield _given(condition, _joined(conditions(branch, kind)))
    elif _is_opaque(term):
        yield node("defined", term)
    elif op == "witnessed" or op == "linear_map":
        yield from conditions(_opened(term), kind)
    else:
        record = OPS[op]
        unfolds = record.define and not (record.value or record.evaluate or record.decide)
        by_definition = op not in (*_PLAIN, "fro") and (unfolds or (record.kind == "statement" and record.define))
        for arg in args:
            # The variable of a function at a point is bound, and only the definition says where it is evaluated.
            if not (by_definition and arg.op == "bind"):
                yield from conditions(arg, kind)
        yield from _own_conditions(term, kind)
        if by_definition and record.kind != "subspace":
            yield from conditions(_opened(term), kind)


def _under(binder: Term, kind: Kind) -> Iterator[Term]:
    symbol, body = binder.args
    if symbol.op != "index":
        # Such a quantifier speaks of the points where its body is defined.
        if kind == "owed" and (owed := conditions(body, kind)):
            yield for_all(bind(symbol, _given(_joined(conditions(body, "assumed")), _joined(owed))))
        return
    inhabited = known_nonnegative(symbol.args[1] - symbol.args[0])
    for condition in conditions(body, kind):
        yield condition if inhabited and symbol not in condition.free else for_all(bind(symbol, condition))


def _own_conditions(term: Term, kind: Kind) -> Iterator[Term]:
    record = OPS[term.op]
    if kind in ("owed", "all"):
        yield from _fits(term)
    for owed, rule in ((True, record.requires), (False, record.domain)):
        for statement in map(lower, rule(*term.args)) if rule else ():
            yield from conditions(statement, kind)
            if kind == ("assumed" if owed else "owed"):
                continue
            if owed and statement.op == "le" and known_nonnegative(statement.args[1] - statement.args[0]):
                continue
            formula = translated(statement)
            if kind == "assumed" and formula.op in ("psd", "pd"):
                # That it is symmetric is owed, so it must not come in with the side condition.
                formula = formula.with_args((formula.args[0] + formula.args[0].T) / 2)
            yield formula


def _fits(term: Term) -> Iterator[Term]:
    fits = OPS[term.op].fits
    for left, right in fits(*term.args) if fits else ():
        if left is not right and not same_size(left, right):
            yield eq(left, right)


@memoised
def _written_fits(term: Term) -> list[Term]:
    """The shapes of a term as it was written, which lowering may drop parts of."""
    if term.op in SYMBOLS:
        return []
    if term.op == "bind":
        return [for_all(bind(term.args[0], fit)) for fit in _written_fits(term.args[1])]
    if term.op in ("and", "or", "implies"):
        left, later = translated(lower(term.args[0])), _joined(_written_fits(term.args[1]))
        return [*_written_fits(term.args[0]), _given(not_(left) if term.op == "or" else left, later)]
    return list(dict.fromkeys([*[fit for arg in term.args for fit in _written_fits(arg)], *_fits(term)]))
