"""Differentiation of lowered terms, by the rules in each operation's record."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping

from proofcheck.ops.algebra import smoothed
from proofcheck.ops.arithmetic import inner, is_zero, total, zeros_like
from proofcheck.ops.indexed import over_entries
from proofcheck.ops.logic import and_, cases
from proofcheck.ops.registry import OPS, Op, Unsupported, lower, rows, unfold
from proofcheck.ops.relations import eq, le
from proofcheck.ops.symbols import chain_product
from proofcheck.terms import Term, apart, bind, canonical, is_size, known_nonnegative, subterms


def owner(target: Term) -> Term:
    """The symbol behind a variable, which may be a member such as `W[i]`."""
    return target.args[0] if target.op == "member" else target


def at_member(term: Term, target: Term, value: Term, otherwise: Term) -> Term:
    """A member or a chain product with the value in the target's place; if it does not hold the target, `otherwise`."""
    position = target.args[1]
    top, bottom = term.args[1], term.args[-1]
    if known_nonnegative(position - top - 1) or known_nonnegative(bottom - position - 1):
        return otherwise
    if term.op == "member":
        return value if canonical(top) is canonical(position) else cases(eq(top, position), value, otherwise)
    chain = term.args[0]
    split = chain_product(chain, top, canonical(position + 1)) @ value
    split @= chain_product(chain, canonical(position - 1), bottom)
    if known_nonnegative(top - position) and known_nonnegative(position - bottom):
        return split
    return cases(and_(le(bottom, position), le(position, top)), split, otherwise)


def is_occurrence(term: Term, target: Term) -> bool:
    return target.op == "member" and term.op in ("member", "chain_product") and term.args[0] is target.args[0]


def _matrix_places(op: Op, term: Term) -> list[int]:
    """The arguments that the value varies with; conditions and originals only restrict the domain."""
    if term.op in ("where", "after"):
        return [0]
    return [k for k, arg in enumerate(term.args) if arg.op == "bind" or OPS[arg.op].kind != "statement"]


def derivative(term: Term, target: Term, direction: Term) -> Term:
    """The change of the term as the target moves in the direction, which must not mention the target."""
    done: dict[Term, Term | None] = {}
    symbol = owner(target)

    def change_of(current: Term) -> Term | None:
        if symbol not in current.free or is_size(current):
            return None
        if current not in done:
            change = by_rule(smoothed(current))
            done[current] = None if change is None or is_zero(change) else change
        return done[current]

    def by_rule(current: Term) -> Term | None:
        if current is target:
            return direction
        if is_occurrence(current, target):
            return at_member(current, target, direction, zeros_like(current))
        if current.op == "bind":
            bound, body = apart(current, target, direction)
            change = change_of(body)
            return None if change is None else bind(bound, change)
        op, args = OPS[current.op], current.args
        places = [k for k in _matrix_places(op, current) if symbol in args[k].free]
        if not op.additive and not all(k in op.linear or k in op.derivative for k in places):
            if op.define is None:
                raise Unsupported(f"there is no rule for the derivative of {current.op}")
            return change_of(lower(unfold(current)))
        changes = {k: change for k in places if (change := change_of(args[k])) is not None}
        if not changes:
            return None
        if current.op == "add":
            return total(list(changes.values()))
        if op.additive:
            fixed = _matrix_places(op, current)
            return op(*[changes.get(k) or (zeros_like(arg) if k in fixed else arg) for k, arg in enumerate(args)])
        return total(
            [
                op(*args[:k], change, *args[k + 1 :]) if k in op.linear else op.derivative[k](change, *args)
                for k, change in changes.items()
            ]
        )

    return change_of(term) or zeros_like(term)


def pull_back(linear: Term, variable: Term, gradient: Term) -> Term:
    """The G with <G, Z> = <gradient, linear>, for a term that is linear in the variable Z."""
    gradients: dict[Term, list[Term]] = defaultdict(list, {linear: [gradient]})

    def pull(part: Term, incoming: Term) -> Term:
        return pull_back(part, variable, incoming)

    for current in reversed(list(subterms(linear))):
        if current is variable or current not in gradients or variable not in current.free:
            continue
        op, args, incoming = OPS[current.op], current.args, total(gradients[current])
        places = [k for k in _matrix_places(op, current) if variable in args[k].free]
        if op.pull is not None:
            gradients[variable].append(op.pull(pull, incoming, *args))
        elif op.additive or all(k in op.linear for k in places):
            for k in places:
                gradients[args[k]].append(_adjoint(op, k, incoming, current))
        else:
            gradients[variable].append(pull(lower(unfold(current)), incoming))
    return total(gradients[variable]) if gradients[variable] else zeros_like(variable)


def _adjoint(op: Op, place: int, gradient: Term, term: Term) -> Term:
    args = term.args
    if not isinstance(op.adjoint, Mapping):
        return op.adjoint(place, gradient, *args)
    if place in op.adjoint:
        return op.adjoint[place](gradient, *args)

    def coordinate(basis: Term) -> Term:
        return inner(gradient, op(*args[:place], basis, *args[place + 1 :])) * basis

    return over_entries(args[place], coordinate, gradient, term)


def degree(term: Term, symbol: Term) -> int | None:
    """An upper bound on the degree of a lowered term as a polynomial in the symbol; None if it may be none."""
    done: dict[Term, int | None] = {symbol: 1}

    def visit(current: Term) -> int | None:
        if symbol not in current.free or is_size(current):
            return 0
        if current not in done:
            done[current] = by_rule(smoothed(current))
        return done[current]

    def by_rule(current: Term) -> int | None:
        if current.op in ("bind", "member"):
            return visit(current.args[current.op == "bind"])
        op, args = OPS[current.op], current.args
        if current.op in ("power", "det", "adjugate", "product", "chain_product"):
            count, bases = _factor_count(current), [visit(arg) for arg in args]
            return None if count is None or None in bases else count * sum(filter(None, bases))
        places = [k for k in _matrix_places(op, current) if symbol in args[k].free]
        if op.additive or all(k in op.linear for k in places):
            degrees = [visit(args[k]) for k in places]
            known = [found for found in degrees if found is not None]
            return None if None in degrees else max(known, default=0) if op.additive else sum(known)
        return None if op.define is None else visit(lower(unfold(current)))

    return visit(term)


def _factor_count(term: Term) -> int | None:
    if term.op == "power":
        count = term.args[1]
    elif term.op == "chain_product":
        count = term.args[1] - term.args[2] + 1
    elif term.op == "product":
        low, high = term.args[0].args[0].args
        count = high - low + 1
    else:
        count = rows(term.args[0])
    count = canonical(count)
    return int(count.data) if count.op == "number" and count.data >= 0 else None
