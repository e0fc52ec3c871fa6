"""Suprema and infima. They may be infinite, so each is a whole side of a relation, which lowering turns into
statements about all points and some point."""

from collections.abc import Iterator

from proofcheck.core.conditions import AT_ZERO
from proofcheck.core.kernel.formulas import TRUE, conjuncts
from proofcheck.core.meaning.calculus import keeping_domain
from proofcheck.core.meaning.logic import SIGNS, and_, exists, for_all, gt, implies, le, lt, not_, statement, witnessed
from proofcheck.core.signature import Op, alike, has_sorts, scalar, scalars
from proofcheck.core.symbols import var
from proofcheck.core.terms import ONE, SYMBOLS, Term, apart, bind, fresh, instantiate

EXTREMA = ("sup", "inf")


def parts_of(extremum: Term) -> tuple[Term, Term, tuple[Term, ...]]:
    """The bound value, the bound condition, and the witness if there is one."""
    value, *rest = extremum.args
    condition = rest.pop(0) if rest and rest[0].op == "bind" else bind(value.args[0], TRUE)
    return value, condition, tuple(rest)


def fixed_parts(term: Term, symbol: Term) -> Iterator[Term]:
    """The largest parts of a lowered matrix that do not mention the symbol, and without which it has no value."""
    if term.op in (*SYMBOLS, *AT_ZERO, *EXTREMA, "cases", "indicator") or not has_sorts((term,), "matrix"):
        return
    if symbol not in term.free:
        yield term
    else:
        yield from (part for arg in term.args for part in fixed_parts(arg, symbol))


def _negated(side: Term) -> Term:
    if side.op not in EXTREMA:
        return side.args[0] if side.op == "neg" else -side
    x, value = side.args[0].args
    return (inf if side.op == "sup" else sup)(bind(x, _negated(value)), *side.args[1:])


def _needing_fixed_parts(level: Term, value: Term, condition: Term) -> Term:
    """Where the value is undefined whatever the point, the relation is undefined; the set of points is not empty."""
    demands = conjuncts(condition.args[1])
    plain = all(demand.op in SIGNS and condition.args[0] in demand.free for demand in demands)
    sides = [(side, condition.args[0]) for demand in demands if plain for side in demand.args]
    parts = [part for side, x in [value.args[::-1], *sides] for part in fixed_parts(side, x)]
    return keeping_domain(level, *dict.fromkeys(parts))


def _at_most(low: Term, high: Term) -> Term:
    """`low <= high`, where at least one is an extremum."""
    if low.op in EXTREMA and high.op in EXTREMA:
        level = fresh(var("level", ONE, ONE), low, high)
        return for_all(bind(level, implies(_at_most(high, level), _at_most(low, level))))
    if "inf" in (low.op, high.op):
        return _at_most(_negated(high), _negated(low))
    value, condition, witness = parts_of(low if low.op == "sup" else high)
    level = _needing_fixed_parts(high if low.op == "sup" else low, value, condition)
    return bounded(value, condition, level) if low.op == "sup" else approached(value, condition, level, *witness)


def _compared(relation: Term) -> Term:
    left, right = relation.args[::-1] if relation.op in ("ge", "gt") else relation.args
    if relation.op in ("eq", "ne"):
        equal = and_(_at_most(left, right), _at_most(right, left))
        return equal if relation.op == "eq" else not_(equal)
    return _at_most(left, right) if relation.op in ("le", "ge") else not_(_at_most(right, left))


def _bounded(value: Term, condition: Term, level: Term) -> Term:
    x, body = apart(value, condition, level)
    allowed = instantiate(condition, x)
    return for_all(bind(x, le(body, level) if allowed is TRUE else implies(allowed, le(body, level))))


def _approached(value: Term, condition: Term, level: Term, *witness: Term) -> Term:
    x, body = apart(value, condition, level, *witness)
    gap, allowed = fresh(var("gap", ONE, ONE), x, body, condition, level, *witness), instantiate(condition, x)
    near = bind(x, lt(level - gap, body) if allowed is TRUE else and_(allowed, lt(level - gap, body)))
    return for_all(bind(gap, implies(gt(gap, 0), witnessed(near, *witness) if witness else exists(near))))


def _is_written(value: Term, *rest: Term) -> bool:
    is_well_sorted = any(has_sorts(rest, takes) for takes in ("", "var:statement", "matrix", "var:statement matrix"))
    return is_well_sorted and all(part.args[0] is value.args[0] for part in rest if part.op == "bind")


def _extremum(name: str) -> Op:
    def text(value: Term, *rest: Term) -> str:
        options = [f", where=<{k}.1>" if part.op == "bind" else f", at=<{k}>" for k, part in enumerate(rest, 1)]
        return f"{name.capitalize()}(<0.1>, <0.0>{''.join(options)})"

    def fits(value: Term, *rest: Term) -> list[tuple[Term, Term]]:
        return scalars(value) + alike(value.args[0], *[part for part in rest if part.op != "bind"])

    return Op(name, "var:matrix any*", text, written=_is_written, shape=scalar, fits=fits, compared=_compared)


sup, inf = map(_extremum, EXTREMA)
"""The bound value; then, if there are any, a bound condition and a witness."""
bounded = statement(
    "bounded",
    "var:matrix var:statement matrix",
    "r;Sup(<0.1>, <0.0>, where=<1.1>) <= <2:s>",
    internal=True,
    define=_bounded,
)
"""At no point that meets the condition is the value above the level. It is undefined where the level is."""
approached = statement(
    "approached",
    "var:matrix var:statement matrix matrix*",
    "r;Sup(<0.1>, <0.0>, where=<1.1>) >= <2:s>",
    internal=True,
    define=_approached,
)
"""At such points the value reaches the level, or comes as near to it as one likes. The witness is one to try."""
