"""The places in a term at which it can be edited, and an edit of one of them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from proofcheck.budgets.hints import Edits
from proofcheck.core.signature import OPS, has_sorts
from proofcheck.core.symbols import Dim, has_matrices, has_members, kind_of
from proofcheck.core.terms import SYMBOLS, Term, subterms

ORDERS = ("le", "lt", "ge", "gt")
CALLS = ("applied", "applied_on_entries")
_INDEXED = ("member", "nth_function", "nth_random", "chain_product", "entry", "sigma", "eigenvalue", "width")

Path = tuple[int, ...]


def is_dim(term: Term) -> bool:
    return term.op in SYMBOLS and isinstance(kind_of(term), Dim)


def is_matrix_symbol(term: Term) -> bool:
    return has_matrices(term) and not has_members(term)


def length(term: Term) -> int:
    return sum(1 for _ in subterms(term))


def operands(term: Term, op: str) -> list[Term]:
    return [part for arg in term.args for part in operands(arg, op)] if term.op == op else [term]


class Place(NamedTuple):
    root: Term
    path: Path
    term: Term
    parent: str = ""
    """The operation above it."""
    bound: tuple[Term, ...] = ()
    """The symbols that are bound around it."""

    @property
    def is_an_index(self) -> bool:
        return self.parent in _INDEXED and self.path[-1] > 0

    @property
    def is_on_the_left(self) -> bool:
        """Of an equation or a bound, where the quantity stands that the claim is about."""
        term = self.root
        for position in self.path:
            if term.op in ("eq", *ORDERS):
                return position == 0
            term = term.args[position]
        return False

    def put(self, new: Term) -> Term:
        return put(self.root, self.path, new)

    def overlaps(self, other: Place) -> bool:
        return all(a == b for a, b in zip(self.path, other.path, strict=False))


class Edit(NamedTuple):
    kind: str
    """Two edits of one kind undo the same slip."""
    place: Place
    new: Term

    @property
    def result(self) -> Term:
        return self.place.put(self.new)


def with_argument(term: Term, position: int, new: Term) -> Term:
    """The term as it was, if that argument cannot be of the new one's sort."""
    args, takes = (*term.args[:position], new, *term.args[position + 1 :]), OPS[term.op].takes
    return term.with_args(*args) if has_sorts(args, takes) or not has_sorts(term.args, takes) else term


def put(root: Term, path: Path, new: Term) -> Term:
    return with_argument(root, path[0], put(root.args[path[0]], path[1:], new)) if path else new


def places(root: Term) -> Iterator[Place]:
    """Each occurrence outside a derivative, from the right."""
    return islice(_places(Place(root, (), root)), Edits.PLACES)


def _places(place: Place) -> Iterator[Place]:
    yield place
    term = place.term
    is_opaque = OPS[term.op].lowered and term.op not in ("norm_2", "variance", "probability", *CALLS)
    if term.op in SYMBOLS or is_opaque or place.is_an_index or not term.free:
        return
    bound = (*place.bound, term.args[0]) if term.op == "bind" else place.bound
    for k in reversed(range(1 if term.op in ("bind", "width") else 0, len(term.args))):
        yield from _places(Place(place.root, (*place.path, k), term.args[k], term.op, bound))


def replaced(term: Term, old: Term, new: Term) -> Term:
    """With the new part wherever the old one is written. The shapes of symbols stay."""
    done = {old: new}

    def visit(part: Term) -> Term:
        if part not in done:
            done[part] = part
            for k, arg in enumerate(part.args if part.op not in SYMBOLS else ()):
                done[part] = with_argument(done[part], k, visit(arg))
        return done[part]

    return visit(term)


def _narrowing(old: Term, new: Term) -> Iterator[tuple[Term, Term]]:
    yield old, new
    if (old.op, old.data, len(old.args)) == (new.op, new.data, len(new.args)) and old.op not in SYMBOLS:
        differing = [pair for pair in zip(old.args, new.args, strict=True) if pair[0] is not pair[1]]
        if len(differing) == 1:
            yield from _narrowing(*differing[0])


def is_inside_one_of(parts: Sequence[Term], old: Term, new: Term) -> bool:
    """Whether the two differ only within such a part."""
    return any(around in parts for around, _ in list(_narrowing(old, new))[:-1])


def difference(old: Term, new: Term) -> tuple[Term, Term]:
    """The least parts outside which the two are alike."""
    return list(_narrowing(old, new))[-1]
