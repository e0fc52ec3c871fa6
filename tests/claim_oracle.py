"""What a claim means, read naively off its syntax in Python's fractions. It shares no code with proofcheck.

A formula is an integer, the name of a symbol, or a tuple of an operation and its parts. A point maps each name to an
integer, a fraction, or for a vector a list of fractions.
"""

import operator
from enum import Enum
from fractions import Fraction
from math import prod


class NoValue(Enum):
    UNDEFINED = "a side condition fails"
    MALFORMED = "an index is out of range"
    UNSURE = "the manual leaves it open, or this oracle cannot tell"


UNDEFINED, MALFORMED, UNSURE = NoValue

BINDERS = {"Sum", "Product", "Max", "for_all", "exists"}
"""Each is `(binder, name, low, high, body)`. The other special forms are `("subs", body, name, value)` and
`("diff", body, name)`."""

OPERATIONS = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": lambda a, b: Fraction(a) / b if b else UNDEFINED,
    "**": lambda a, e: Fraction(a) ** int(e) if a or e >= 0 else UNDEFINED,
    "abs": abs,
    "relu": lambda a: max(a, 0),
    "sign": lambda a: (a > 0) - (a < 0),
    "minimum": min,
    "maximum": max,
    "entry": lambda x, i: x[i - 1] if 1 <= i <= len(x) else MALFORMED,
    "inner": lambda x, y: sum(a * b for a, b in zip(x, y, strict=True)),
    "==": operator.eq,
    "!=": operator.ne,
    "<=": operator.le,
    "<": operator.lt,
    "~": operator.not_,
}
VECTORS = {"x", "y"}
"""Of length n."""
REALS = {"s", "t", *VECTORS}

_STEP = Fraction(1, 10**240)


def parts(formula):
    """The formula and all inside it."""
    yield formula
    for part in formula[1:] if isinstance(formula, tuple) else ():
        yield from parts(part)


def names(formula):
    """The free symbols."""
    if not isinstance(formula, tuple):
        return {formula} if isinstance(formula, str) else set()
    if formula[0] in BINDERS:
        _, index, low, high, body = formula
        return names(low) | names(high) | (names(body) - {index})
    if formula[0] == "subs":
        _, body, name, value = formula
        return (names(body) - {name}) | names(value) if name in names(body) else names(body)
    return set().union(*map(names, formula[1:]))


def reshapes(formula):
    """Whether a `subs` replaces the size of a vector, which is malformed."""
    substitutions = [part for part in parts(formula) if isinstance(part, tuple) and part[0] == "subs"]
    return any(name == "n" and names(body) & VECTORS for _, body, name, _ in substitutions)


def meaning(formula, point, real_guards=True):
    """A number, a truth value or a `NoValue`. Without `real_guards`, only a guard on integers hides what follows."""
    if not isinstance(formula, tuple):
        return point[formula] if isinstance(formula, str) else formula

    def at(part, **changes):
        return meaning(part, point | changes, real_guards)

    op, *args = formula
    if op == "subs":
        return at(args[0], **{args[1]: at(args[2])})
    if op == "diff":
        return _derivative(lambda value: at(args[0], **{args[1]: value}), point[args[1]])
    if op in BINDERS:
        index, low, high, body = args
        return _over(op, [at(body, **{index: position}) for position in range(at(low), at(high) + 1)])
    if op == "implies":
        return at(("|", ("~", args[0]), args[1]))
    if op == "|":
        return at(("~", ("&", ("~", args[0]), ("~", args[1]))))
    if op == "&":
        return _both(at(args[0]), at(args[1]), guarded=real_guards or not names(args[0]) & REALS)
    values = [at(arg) for arg in args]
    return _fault(values) or OPERATIONS[op](*values)


def _fault(values):
    """Which of two different faults comes first is not laid down."""
    faults = {value for value in values if isinstance(value, NoValue)}
    return UNSURE if len(faults) > 1 else next(iter(faults), None)


def _both(left, right, guarded):
    """The left guards the right, and either makes it false where the other is undefined."""
    if left is MALFORMED or (right is MALFORMED and (left is True or not guarded)):
        return MALFORMED
    if left is False:
        return False if guarded or right is not UNSURE else UNSURE
    if left is UNDEFINED and right is False:
        return False
    return _fault([left, right]) or right


def _over(op, values):
    if op in ("for_all", "exists"):
        deciding = op == "exists"
        fault = _fault(values)
        if fault is UNDEFINED:
            return deciding if any(value is deciding for value in values) else UNSURE
        return fault or (any if deciding else all)(values)
    if op == "Max":
        return _fault(values) or max(values, default=UNDEFINED)
    return _fault(values) or {"Sum": sum, "Product": prod}[op](values)


def _derivative(function, place):
    """The two difference quotients. The functions are piecewise rational, so their limits are plain fractions."""
    if isinstance(place, NoValue):
        return UNSURE
    left, middle, right = values = [function(place + side * _STEP) for side in (-1, 0, 1)]
    if fault := _fault(values):
        return fault
    from_left, from_right = (middle - left) / _STEP, (right - middle) / _STEP
    if abs(from_left - from_right) > Fraction(1, 10**100):
        return UNDEFINED
    slope = from_right.limit_denominator(10**80)
    return slope if abs(slope - from_right) < Fraction(1, 10**190) else UNSURE
