"""Taking a statement about all families or chains at one that is no symbol.

Such a value never enters a formula: each member and each product of layers is replaced by what it then is.
"""

from collections.abc import Callable, Sequence

from proofcheck.core.kernel.normal import Algebra
from proofcheck.core.meaning.derivatives import at_member
from proofcheck.core.signature import shape
from proofcheck.core.symbols import depth_of, first_of, member
from proofcheck.core.terms import ZERO, Term, apart, bind, instantiate, require


def at_members(algebra: Algebra, assumptions: Sequence[Term], binder: Term, value: Term) -> Term:
    """The body of a binder at a `tabulated` or a `with_member`. Raises `Rejected` unless that fits its symbol."""
    symbol, body = apart(binder, value, *assumptions)
    require(symbol.op in ("family", "sequence", "chain"), "only a fixed family or chain has members to replace")
    avoid = [symbol, value, *assumptions]

    if value.op == "tabulated":
        (table,) = value.args
        position, entry = apart(table, *avoid)
        ends = zip(position.args, (first_of(symbol), depth_of(symbol)), strict=True)
        has_range = all(algebra.sizes.canonical(own - other) is ZERO for own, other in ends)
        require(symbol.op != "chain" and has_range, "a table has another range than the family that it stands for")
        is_uniform = all(position not in side.free for side in shape(entry))
        fits = is_uniform and algebra.shape(entry) == algebra.shape(member(symbol, position))
        require(fits, "a member has the wrong shape")
        return _replaced(algebra, avoid, body, lambda old: instantiate(table, old.args[1]))

    base, position, entry = value.args
    target = member(symbol, position)
    require(algebra.shape(entry) == algebra.shape(target), "a member has the wrong shape")
    changed = bind(symbol, _replaced(algebra, avoid, body, lambda old: at_member(old, target, entry, old)))
    if base.op in ("tabulated", "with_member"):
        return at_members(algebra, assumptions, changed, base)
    require(algebra.may_stand_for(symbol, base), "a value has another shape than the symbol that it stands for")
    return instantiate(changed, base)


def _replaced(algebra: Algebra, avoid: list[Term], body: Term, new: Callable[[Term], Term]) -> Term:
    """The body with each member and product of the first symbol to avoid made new. It may occur in no other way."""
    symbol, done = avoid[0], dict[Term, Term]()

    def visit(term: Term) -> Term:
        if symbol not in term.free:
            return term
        if term not in done:
            algebra.meter.spend(1)
            require(term is not symbol, "a statement speaks of a family or a chain as a whole")
            if term.op in ("member", "chain_product") and term.args[0] is symbol:
                # Its positions must be in range.
                algebra.normal(term)
                done[term] = new(term)
            elif term.op == "bind":
                bound, inside = apart(term, *avoid)
                done[term] = bind(bound, visit(inside))
            else:
                done[term] = term.with_args(*map(visit, term.args))
        return done[term]

    return visit(body)
