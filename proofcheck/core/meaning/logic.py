"""Relations, connectives, quantifiers, and values under a condition.

A statement is true, false or undefined. `p & q` is false where either part is, true where both are, and undefined
elsewhere; the other connectives and `for_all` over an index follow from that. A false `p` guards `q`, which then need
not be well formed. `for_all` over anything else speaks of the values at which its body is defined.
"""

from collections.abc import Iterable
from functools import reduce
from typing import Any

from proofcheck.core.meaning.arithmetic import eye
from proofcheck.core.signature import Op, alike, columns, is_scalar, like_first, scalars, shape, square
from proofcheck.core.symbols import fits_as_value, is_value_for
from proofcheck.core.terms import Term, bind

SIGNS = {"eq": "==", "ne": "!=", "le": "<=", "lt": "<", "ge": ">=", "gt": ">"}
"""The comparisons, and how Python writes them."""
_STEP_SIGNS = SIGNS | {"same_space": "==", "within": "<="}


def statement(name: str, takes: str = "matrix", text: Any = "", **rules: Any) -> Op:
    return Op(name, takes, text, "statement", **rules)


def _relation(name: str, **rules: Any) -> Op:
    return statement(name, "matrix matrix", f"r;<0:s> {SIGNS[name]} <1:s>", **rules)


def every(statements: Iterable[Term]) -> Term:
    return reduce(and_, statements)


def is_positive(s: Term) -> Term:
    return gt(s, 0) if is_scalar(s) else pd(s)


def _conjunction_text(first: Term, *others: Term) -> str:
    rest = "".join(f" & <{place}:u>" for place in range(1, len(others) + 1))
    return ("s;<0:s>" if first.op == "and" else "s;<0:u>") + rest


def _joins(*lines: Term) -> bool:
    related = all(line.op in _STEP_SIGNS for line in lines)
    return related and all(a.args[1] is b.args[0] for a, b in zip(lines, lines[1:], strict=False))


def _steps_text(*lines: Term) -> str:
    rest = "".join(f', "{_STEP_SIGNS[line.op]}", <{place}.1>' for place, line in enumerate(lines))
    return f"Steps(<0.0>{rest})"


eq = _relation("eq", fits=alike)
ne = _relation("ne", fits=alike, define=lambda a, b: not_(eq(a, b)))
le = _relation("le", fits=scalars)
lt = _relation("lt", fits=scalars)
ge = _relation("ge", fits=scalars, define=lambda a, b: le(b, a))
gt = _relation("gt", fits=scalars, define=lambda a, b: lt(b, a))

symmetric = statement("symmetric", fits=square, define=lambda a: eq(a, a.T), primitive=True)
psd = statement("psd", fits=square, define=lambda a: and_(symmetric(a), psd_form(a)), primitive=True)
pd = statement("pd", fits=square, define=lambda a: and_(symmetric(a), pd_form(a)), primitive=True)
psd_form, pd_form = statement("psd_form", internal=True), statement("pd_form", internal=True)
orthogonal = statement("orthogonal", fits=square, define=lambda a: eq(a.T @ a, eye(columns(a))))

entries_positive = statement("entries_positive", text="r;every entry of <0:a> > 0", internal=True)
entries_nonnegative = statement("entries_nonnegative", text="r;every entry of <0:a> >= 0", internal=True)
entries_nonzero = statement("entries_nonzero", text="r;every entry of <0:a> != 0", internal=True)

not_ = statement("not", "statement", "u;~<0:a>")
and_ = statement("and", "statement statement statement*", _conjunction_text, written=lambda *parts: len(parts) == 2)
or_ = statement("or", "statement statement", "s;<0:u> | <1:u>", define=lambda p, q: not_(and_(not_(p), not_(q))))
implies = statement("implies", "statement statement", define=lambda p, q: not_(and_(p, not_(q))))
iff = statement("iff", "statement statement")
steps = statement(
    "steps", "statement statement*", _steps_text, written=_joins, define=lambda *lines: every(lines), lowered=True
)
"""A displayed derivation: each argument is a relation, whose right side is the next one's left."""

for_all = statement("for_all", "symbol:statement", "for_all(<0.0>, <0.1>)")
exists = statement(
    "exists",
    "symbol:statement",
    "exists(<0.0>, <0.1>)",
    define=lambda binder: not_(for_all(bind(binder.args[0], not_(binder.args[1])))),
)
witnessed = statement(
    "witnessed",
    "symbol:statement matrix|collection",
    "exists(<0.0>, <0.1>, witness=<1>)",
    written=lambda binder, witness: is_value_for(binder.args[0], witness),
    fits=lambda binder, witness: fits_as_value(binder.args[0], witness),
    define=lambda binder, witness: exists(binder),
)

cases = Op(
    "cases",
    "statement matrix matrix",
    "l;<1:r> if <0:r> else <2:r>",
    internal=True,
    shape=lambda condition, then, otherwise: shape(otherwise),
    additive=True,
    pull=lambda pull, gradient, condition, *branches: cases(condition, *[pull(part, gradient) for part in branches]),
)
"""One of two values, by a condition on sizes alone. The other is not evaluated, and need not fit."""

GUARDS: set[str] = set()
"""The operations whose value is their first argument, and that only say where it is defined."""


def guard(name: str, takes: str = "matrix", **rules: Any) -> Op:
    GUARDS.add(name)
    keep = {0: lambda gradient, a, *others: op(gradient, *others)}
    op: Op = Op(name, takes, "<0:a>", internal=True, shape=like_first, linear=(0,), **{"adjoint": keep, **rules})
    return op


where = guard("where", "matrix statement*", domain=lambda a, *conditions: list(conditions))
"""The first argument, defined only where the statements after it hold."""
after = guard("after", "matrix matrix")
"""The first argument, defined only where the second is: a derivative keeps the domain of its function."""
has_value = statement("has_value", text="r;<0:s> exists", internal=True, define=lambda a: eq(after(0, a), 0))

# Operations that users define. The first argument is the definition, and `data` holds the name and the LaTeX.
Op("named", "matrix any*", internal=True, define=lambda definition, *args: definition, lowered=True)
statement("named_statement", "statement any*", internal=True, define=lambda definition, *args: definition, lowered=True)
