"""Whether the parts of a claim fit together, at given sizes."""

from __future__ import annotations

import operator
from typing import NamedTuple

from proofcheck.core.kernel.formulas import conjuncts
from proofcheck.core.lowering import resized
from proofcheck.core.meaning.logic import SIGNS
from proofcheck.core.printing import text
from proofcheck.core.signature import OPS, shape, unfold
from proofcheck.core.sizes import canonical, is_size, same_size
from proofcheck.core.symbols import has_matrices
from proofcheck.core.terms import Term, memoised, subterms
from proofcheck.numbers.floats import FLOATS
from proofcheck.numbers.values import TRUE
from proofcheck.ops.sizes import Sizes, size_value
from proofcheck.semantics.evaluator import Evaluator
from proofcheck.semantics.goal import about_sizes

_COMPARISONS = {name: getattr(operator, name) for name in SIGNS}


class Misfit(NamedTuple):
    term: Term
    left: Term
    right: Term

    def __str__(self) -> str:
        if self.term.op == "bind":
            index, body = self.term.args
            return f"the shape of {text(body)} changes with {index.data}, which a sum or a product runs over"
        parts = [arg.args[1] if arg.op == "bind" else arg for arg in self.term.args]
        shapes = [f"{text(part)} is {' x '.join(text(side) for side in shape(part))}" for part in parts[:4]]
        return f"the shapes in {text(self.term)} do not fit: {', '.join(dict.fromkeys(shapes))}"


@memoised
def _doubts(term: Term) -> list[tuple[Term, Term]]:
    """The pairs of sizes that the outermost operation needs equal, and that are not plainly so."""
    op = OPS[term.op]
    pairs = op.fits(*term.args) if op.fits else []
    return [(left, right) for left, right in pairs if not (is_size(left) and is_size(right) and same_size(left, right))]


def _parts(term: Term) -> tuple[Term, ...]:
    op = OPS[term.op]
    by_definition = op.define and op.shape is None and op.fits is None and not op.lowered
    return (*term.args, unfold(term)) if by_definition else term.args


@memoised
def may_misfit(term: Term) -> bool:
    """Raises `Reshaped`."""
    term = resized(term)
    return bool(_doubts(term)) or any([may_misfit(part) for part in _parts(term)])


def holds_at(statement: Term, sizes: Sizes) -> bool:
    """The truth of a statement about sizes; one that is undefined does not hold."""
    compare = _COMPARISONS.get(statement.op)
    if compare is None:
        return bool(Evaluator(FLOATS, sizes, {})(statement).outcome()[0] == TRUE)
    try:
        return compare(size_value(statement.args[0], sizes), size_value(statement.args[1], sizes))
    except KeyError:
        return False


def misfit(term: Term, sizes: Sizes, seen: set[Term] | None = None) -> Misfit | None:
    """The innermost part that does not fit. A condition on sizes guards what stands to its right."""
    seen, term = set() if seen is None else seen, resized(term)
    if term in seen or not may_misfit(term):
        return None
    seen.add(term)
    parts = _parts(term)
    if term.op == "bind" and term.args[0].op == "index":
        index, body = term.args
        low, high = (size_value(bound, sizes) for bound in index.args)
        inside = ({**sizes, index.data: k} for k in range(low, high + 1))
        return next(filter(None, (misfit(body, at) or _own_misfit(term, at) for at in inside)), None)
    if term.op in ("and", "implies", "or", "cases"):
        guards = [holds_at(part, sizes) for part in conjuncts(parts[0]) if about_sizes(part)]
        if term.op == "cases":
            parts = (parts[1] if all(guards) else parts[2],)
        elif (about_sizes(parts[0]) and all(guards)) if term.op == "or" else not all(guards):
            parts = parts[:1]
        else:
            parts = term.args
    try:
        return next(filter(None, (misfit(part, sizes, seen) for part in parts)), None) or _own_misfit(term, sizes)
    except KeyError:
        return None  # The end of a range has no value, which evaluation reports if the hypotheses allow it.


def _own_misfit(term: Term, sizes: Sizes) -> Misfit | None:
    for left, right in _doubts(term):
        if not (is_size(left) and is_size(right)):
            return Misfit(term, left, right)
        try:
            if size_value(left, sizes) != size_value(right, sizes):
                return Misfit(term, canonical(left), canonical(right))
        except KeyError:
            return None  # An index out of range, likewise.
    return None


def shifting_symbol(*roots: Term) -> tuple[Term, Term] | None:
    """A single matrix whose shape would have to change with a bound index, and that index."""
    for part in subterms(*roots):
        if part.op == "bind" and part.args[0].op == "index":
            index, body = part.args
            moving = [s for s in body.free if has_matrices(s) and index in s.free]
            if moving:
                return min(moving, key=repr), index
    return None
