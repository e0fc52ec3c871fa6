"""A bracket that opens or closes in the wrong place."""

from __future__ import annotations

from collections.abc import Iterator
from functools import reduce

from proofcheck.core.signature import is_scalar, sort_of
from proofcheck.core.sizes import is_size
from proofcheck.core.terms import SYMBOLS, Term, node
from proofcheck.search.mends.places import CALLS, Edit, Path, operands, places, put

_INFIX = ("add", "matmul", "mul", "div")


def moved(root: Term) -> Iterator[Edit]:
    for place in places(root):
        term = place.term
        if sort_of(term) == "matrix" and not place.is_an_index:
            for new in (*_narrowed(term), *_narrowed_in_a_product(term), *_widened(term), *_exchanged(term)):
                yield Edit("bracket", place, new)


def _insides(term: Term) -> Iterator[tuple[Path, Term]]:
    """What its own brackets could enclose."""
    if term.op in SYMBOLS or term.op in ("add", "member") or sort_of(term) != "matrix":
        return
    for k, arg in enumerate(term.args[:1] if term.op in ("grad", "hessian", "jacobian", "diff") else term.args):
        path, inside = ((k, 1), arg.args[1]) if arg.op == "bind" else ((k,), arg)
        if sort_of(inside) == "matrix" and inside.free and (term.op in _INFIX or not k or not is_size(inside)):
            yield path, inside


def _joined(op: str, *parts: Term) -> Term:
    flat = [each for part in parts for each in operands(part, op)] if op == "matmul" else parts
    return reduce(lambda left, right: node(op, left, right), flat)


def _splits(term: Term) -> Iterator[tuple[Term, Term]]:
    """Each way to read it as two operands."""
    if term.op in _INFIX:
        parts = operands(term, term.op) if term.op in ("add", "matmul") else term.args
        # As it is written first, which keeps the parts that have names.
        yield from [(term.args[0], term.args[1])] if len(term.args) == 2 < len(parts) else ()
        yield from ((_joined(term.op, *parts[:k]), _joined(term.op, *parts[k:])) for k in range(1, len(parts)))


def _narrowed(term: Term) -> Iterator[Term]:
    """`log(a) + b` for `log(a + b)`."""
    for path, inside in _insides(term):
        for left, right in _splits(inside) if inside.op != term.op or term.op == "div" else ():
            yield _joined(inside.op, put(term, path, left), right)
            if (term.op, path) != ("div", (1,)):
                yield _joined(inside.op, left, put(term, path, right))
    if term.op == "div" and term.args[1].op == "mul":
        divisor, factor = term.args[1].args
        yield factor * (term.args[0] / divisor)


def _narrowed_in_a_product(term: Term) -> Iterator[Term]:
    """`A @ (B @ x - y)` for `A @ B @ (x - y)`."""
    for left, right in _splits(term) if term.op == "matmul" else ():
        yield from (left @ new for new in _narrowed(right) if right.op == "matmul" and new.op == "add")
        yield from (new @ right for new in _narrowed(left) if left.op == "matmul" and new.op == "add")


def _widened(term: Term) -> Iterator[Term]:
    """`log(a + b)` for `log(a) + b`, with any run of the neighbours."""
    op = term.op
    parts = operands(term, op) if op in ("add", "matmul") else list(term.args) if op in _INFIX else []
    for k, written in enumerate(parts):
        groupings = [left @ right for left, right in _splits(written)] if written.op == "matmul" else [written]
        for part, path, inside in ((each, *found) for each in groupings for found in _insides(each)):
            for end in range(k + 2, len(parts) + 1):
                wider = put(part, path, _joined(op, inside, *parts[k + 1 : end]))
                yield _joined(op, *parts[:k], wider, *parts[end:])
            for start in range(k):
                wider = put(part, path, _joined(op, *parts[start:k], inside))
                yield _joined(op, *parts[:start], wider, *parts[k + 1 :])
    if op == "mul" and term.args[0].op == "div" and is_scalar(term.args[1]):
        top, divisor = term.args[0].args
        yield top / (divisor * term.args[1])


def _exchanged(term: Term) -> Iterator[Term]:
    """`Sum(a[i] ** 2, i)` for `Sum(a[i], i) ** 2`."""
    for path, inside in _insides(term) if term.op not in (*_INFIX, *CALLS) else ():
        for inner_path, innermost in _insides(inside) if inside.op not in _INFIX else ():
            yield put(inside, inner_path, put(term, path, innermost))
