"""Random claims in the syntax of `claim_oracle`, and their translation into the public language.

Two random expressions are never equal, so most claims compare one with a small edit of itself, right or nearly right.
"""

import operator
from typing import NamedTuple

from claim_oracle import BINDERS, VECTORS, names, parts

import proofcheck as pc

FREE_INDICES = {"i": "n", "j": "n", "l": "m"}
"""Each runs from 1 to that size. The size k serves only as a number."""


class Scope(NamedTuple):
    integers: tuple = ("n", "k", "i", "j", "l")
    pinned: frozenset = frozenset()
    """In the range of an index that is bound further out, and so not for `subs` to replace."""
    derivatives: bool = True


class Generator:
    def __init__(self, rng):
        self.rng, self.bound = rng, 0

    def pick(self, **weights):
        return self.rng.choices(list(weights), list(weights.values()))[0]

    def small(self):
        return self.rng.choice([-1, 0, 0, 1, 1, 1, 2, 3])

    def integer(self, scope, depth=1):
        kind = self.pick(name=3, shift=2, clamp=3, pair=1) if depth else "name"
        if kind == "name":
            return self.rng.choice(scope.integers)
        inner = self.integer(scope, depth - 1)
        if kind == "shift":
            return (self.rng.choice("+-"), inner, self.rng.choice([1, 1, 2]))
        if kind == "clamp":
            bound = self.rng.choice([0, 1, 1, 1, 2, 3, self.rng.choice(scope.integers)])
            return (self.rng.choice(["minimum", "maximum"]), inner, bound)
        return (self.rng.choice("+-"), inner, self.integer(scope, 0))

    def position(self, scope):
        """Mostly within a vector."""
        if self.rng.random() < 0.15 or "n" not in scope.integers:
            return self.rng.choice([1, self.integer(scope)])
        return self.rng.choice([1, "n", ("minimum", ("maximum", self.integer(scope), 1), "n")])

    def exponent(self, scope):
        whole = self.integer(scope)
        return self.rng.choice([whole, whole, ("abs", ("-", whole, self.integer(scope, 0)))])

    def binder(self, op, scope, body):
        self.bound += 1
        index = f"h{self.bound}"
        low = self.rng.choice([1, 1, 2, 3, self.integer(scope)])
        high = self.integer(scope)
        inner = scope._replace(integers=(*scope.integers, index, index), pinned=scope.pinned | names(("+", low, high)))
        return (op, index, low, high, body(inner))

    def kinked(self):
        """A function of t with a kink in one of its operations, which the whole may or may not have."""
        shifted = self.rng.choice(["t", ("-", "t", 1), ("-", 1, "t"), ("-", "t", "s")])
        kink = self.rng.choice([("relu", shifted), ("abs", shifted), ("minimum", shifted, 0), ("sign", shifted)])
        smoothed = [("**", kink, 2), ("**", kink, 2), ("*", kink, shifted), ("-", kink, kink), ("*", kink, "s"), kink]
        return self.rng.choice(smoothed)

    def scalar(self, scope, depth):
        if not depth:
            kind = self.pick(real=4, integer=2, entry=2, inner=0.5, power=2)
        else:
            kind = self.pick(pair=3, quotient=1, kink=2, power=1.5, binder=2.5, subs=4, diff=scope.derivatives * 1.2)

        def part():
            return self.scalar(scope, self.rng.randrange(depth))

        if kind == "real":
            return self.rng.choice("st")
        if kind == "integer":
            return self.integer(scope, 2)
        if kind == "entry":
            return ("entry", self.rng.choice("xy"), self.position(scope))
        if kind == "inner":
            return ("inner", "x", self.rng.choice("xy"))
        if kind == "power":
            return ("**", part() if depth else self.rng.choice("st"), self.exponent(scope))
        if kind == "pair":
            return (self.rng.choice(["+", "-", "*", "minimum", "maximum"]), part(), part())
        if kind == "quotient":
            return ("/", part(), part())
        if kind == "kink":
            return (self.rng.choice(["abs", "relu", "sign"]), part())
        if kind == "binder":
            op = self.pick(Sum=4, Product=1, Max=1)
            return self.binder(op, scope, lambda inner: self.scalar(inner, depth - 1))
        if kind == "diff":
            other = self.scalar(scope._replace(derivatives=False), depth - 1)
            return ("diff", (self.rng.choice("+*"), self.kinked(), other), "t")
        return self.substituted(part(), scope)

    def substituted(self, body, scope):
        used = names(body)
        targets = sorted(used - scope.pinned - ({"n"} if used & {"i", "j"} else set()))
        if "n" not in used and used & VECTORS and not used & {"i", "j"} and "n" not in scope.pinned:
            targets += ["n"] if self.rng.random() < 0.2 else []
        if not targets:
            return body
        target = self.rng.choice(targets)
        if target in VECTORS:
            return ("subs", body, target, "x" if target == "y" else "y")
        if target in ("s", "t"):
            return ("subs", body, target, self.rng.choice([self.small(), self.scalar(scope, 0)]))
        if target == "n":
            return ("subs", body, target, self.rng.choice([1, 2]))
        values = [self.small(), ("-", target, 1), ("+", target, 1), self.integer(scope)]
        return ("subs", body, target, self.rng.choice(values))

    def edited(self, formula):
        """With one or two edits, of which some keep its meaning and the rest keep it at most points."""
        for _ in range(self.rng.choice([1, 2])):
            edits = [(part, new) for part in parts(formula) if isinstance(part, tuple) for new in _edits(part)]
            if edits:
                formula = _replaced(formula, *self.rng.choice(edits))
        return formula

    def comparison(self, scope):
        left = self.scalar(scope, self.rng.choice([1, 1, 2]))
        return (self.rng.choice(["==", "==", "==", "<="]), left, self.edited(left))

    def statement(self, scope):
        kind = self.pick(comparison=6, partial=2, joined=1, quantified=1.5)
        if kind == "comparison":
            return self.comparison(scope)
        if kind == "quantified":
            return self.binder(self.pick(for_all=3, exists=1), scope, self.comparison)
        if kind == "joined":
            guard = (self.rng.choice(["<=", "<", "==", "!="]), self.scalar(scope, 0), self.small())
            return (self.rng.choice(["&", "|", "implies"]), guard, self.comparison(scope))
        divisor = self.scalar(scope, self.rng.randrange(2))
        partial = (self.rng.choice(["==", "==", "!="]), ("/", divisor, divisor), 1)
        pair = [partial, (self.rng.choice(["!=", "!=", "=="]), divisor, 0)]
        self.rng.shuffle(pair)
        joined = (self.rng.choice("&&|"), *pair)
        return ("~", joined) if self.rng.random() < 0.15 else joined

    def claim(self):
        """A statement and its hypotheses."""
        scope = Scope()
        if self.rng.random() < 0.12:
            place = self.rng.choice([0, 1, "s"])
            statement = self.rng.choice([("!=", "t", place), ("<", place, "t"), ("<", "t", place), ("<=", place, "t")])
            return statement, [("==", ("diff", self.kinked(), "t"), 0)]
        statement = self.statement(scope)
        subjects = sorted(names(statement) - VECTORS)
        if not subjects or self.rng.random() < 0.75:
            return statement, []
        return statement, [(self.rng.choice(["<=", "<", "==", "!="]), self.small(), self.rng.choice(subjects))]


def _edits(formula):
    op, *args = formula
    if op in ("minimum", "maximum"):
        return [args[0], (op, args[1], args[0])]
    if op in ("+", "*"):
        return [(op, args[1], args[0])]
    if op == "**":
        return [("**", ("abs", args[0]), args[1])]
    if op in ("abs", "relu"):
        return [("maximum", args[0], ("-", 0, args[0]) if op == "abs" else 0)]
    if op == "sign":
        return [("/", args[0], ("abs", args[0]))]
    if op == "subs" and not any(isinstance(part, tuple) and part[0] in ("subs", "diff") for part in parts(args[0])):
        return [_replaced(*args)] * 3
    if op == "Sum":
        index, low, high, body = args
        first_apart = ("+", ("subs", body, index, low), ("Sum", index + "r", ("+", low, 1), high, body))
        if index in names(body):
            return [(*first_apart[:2], _replaced(first_apart[2], index, index + "r"))]
        return [
            ("*", body, count) for count in (("+", ("-", high, low), 1), ("maximum", ("+", ("-", high, low), 1), 0))
        ]
    return []


def _replaced(formula, old, new):
    if formula == old:
        return new
    return (formula[0], *[_replaced(part, old, new) for part in formula[1:]]) if isinstance(formula, tuple) else formula


class Unwritable(Exception):
    """The formula cannot be put to proofcheck: Python itself would evaluate a part, or the syntax is broken."""


_WORDS = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "**": operator.pow,
    "==": operator.eq,
    "!=": operator.ne,
    "<=": operator.le,
    "<": operator.lt,
    "~": operator.invert,
    "&": operator.and_,
    "|": operator.or_,
    "abs": abs,
    "entry": operator.getitem,
}


def symbols():
    n, m, k = pc.dims("n m k")
    known = {"n": n, "m": m, "k": k, "s": pc.Scalar("s"), "t": pc.Scalar("t")}
    known |= {name: pc.Vector(name, n) for name in VECTORS}
    return known | {name: pc.Index(name, 1, known[size]) for name, size in FREE_INDICES.items()}


def written(formula, known):
    """In the public language."""
    if isinstance(formula, str) and formula not in known:
        raise Unwritable
    if not isinstance(formula, tuple):
        return known[formula] if isinstance(formula, str) else formula
    op, *args = formula
    if op in BINDERS:
        index = pc.Index(args[0], written(args[1], known), written(args[2], known))
        body = written(args[3], known | {args[0]: index})
        return getattr(pc, op)(*((index, body) if op in ("for_all", "exists") else (body, index)))
    values = [written(arg, known) for arg in args]
    if all(isinstance(value, int) for value in values) and op not in ("+", "-", "*", "abs", "minimum", "maximum"):
        raise Unwritable
    if op == "subs":
        if isinstance(values[0], int):
            raise Unwritable
        return values[0].subs({values[1]: values[2]})
    return (_WORDS.get(op) or getattr(pc, op))(*values)
