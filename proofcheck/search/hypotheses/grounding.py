"""A term at given sizes: numbers for sizes, one symbol for each member, sums and quantifiers written out."""

from __future__ import annotations

from proofcheck.budgets.search import Planning
from proofcheck.core.meaning.arithmetic import total, zeros_like
from proofcheck.core.meaning.logic import every, le
from proofcheck.core.signature import sort_of
from proofcheck.core.sizes import is_size
from proofcheck.core.symbols import var
from proofcheck.core.terms import Term, bind, number
from proofcheck.ops.sizes import Sizes, size_value
from proofcheck.ops.symbols import layers_multiplied
from proofcheck.semantics.evaluator import is_one_matrix, slot_of
from proofcheck.semantics.goal import about_sizes
from proofcheck.semantics.instance import concrete_shape
from proofcheck.semantics.shapes import holds_at


class OutOfReach(Exception):
    """An index is out of range at these sizes, or a sum is too long to write out."""


def ground(term: Term, sizes: Sizes, longest: int = Planning.LONGEST_RANGE) -> Term:
    """Only an outermost `for_all` may have the `longest` range."""
    done: dict[Term, Term] = {}

    def visit(current: Term) -> Term:
        if current not in done:
            done[current] = written_out(current)
        return done[current]

    def written_out(current: Term) -> Term:
        op, args = current.op, current.args
        if sort_of(current) == "widths":
            return current
        if op == "bind":
            inner = {name: value for name, value in sizes.items() if name != args[0].data}
            return bind(*[ground(arg, inner) for arg in args])
        if any(symbol.op == "index" and symbol.data not in sizes for symbol in current.free):
            # Under another binder. The evaluator still finds its members by name.
            return current.with_args(*map(visit, args))
        if is_size(current):
            return number(size_value(current, sizes))
        if is_one_matrix(current):
            return var(slot_of(current, sizes), *map(number, concrete_shape(current, sizes)))
        if op == "chain_product":
            return visit(layers_multiplied(args[0], size_value(args[1], sizes), size_value(args[2], sizes)))
        if op in ("implies", "or") and about_sizes(args[0]):
            return visit(args[1]) if holds_at(args[0], sizes) == (op == "implies") else le(0, 0)
        if op == "cases":
            return visit(args[1] if holds_at(args[0], sizes) else args[2])
        if op in ("sum", "for_all") and args[0].args[0].op == "index":
            index, body = args[0].args
            positions = range(size_value(index.args[0], sizes), size_value(index.args[1], sizes) + 1)
            if len(positions) > (longest if current is term and op == "for_all" else Planning.LONGEST_RANGE):
                raise OutOfReach
            parts = [ground(body, {**sizes, index.data: position}) for position in positions]
            if op == "sum":
                return total(parts) if parts else visit(zeros_like(body))
            return every(parts) if parts else le(0, 0)
        return current.with_args(*map(visit, args))

    try:
        return visit(term)
    except KeyError:
        raise OutOfReach from None
