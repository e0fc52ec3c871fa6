"""The one node type. Equal terms are one object, so `is`, `==` and hashing are structural and cheap.

Hashes follow addresses: never let the order of a set of terms reach a result.

Leaves and symbols, with the name in `data`:

    number                        data is a Fraction
    dim                           a size
    integer                       a size with no lower bound; only lemmas have one
    index(low, high)
    var(rows, columns)            a scalar is 1 x 1
    family(count, rows, columns)
    widths(depth)                 the free widths of a chain
    chain(depth, widths or size)

`bind(symbol, body)` is the only binder: a sum is `sum(bind(i, body))`.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Hashable, Iterator
from fractions import Fraction
from functools import lru_cache, wraps
from hashlib import blake2b
from typing import Any, TypeVar
from weakref import WeakValueDictionary

SYMBOLS = frozenset({"dim", "integer", "index", "var", "family", "widths", "chain"})
T = TypeVar("T")


class Term:
    __slots__ = ("__weakref__", "args", "data", "depth", "free", "memo", "op")

    op: str
    args: tuple[Term, ...]
    data: Any
    free: frozenset[Term]
    depth: int
    memo: dict[Any, Any]

    def with_args(self, *args: Term) -> Term:
        return self if args == self.args else node(self.op, *args, data=self.data)

    @property
    def T(self) -> Term:
        return self.args[0] if self.op == "transpose" else node("transpose", self)

    def __add__(self, other: Operand) -> Term:
        return node("add", self, term_of(other))

    def __radd__(self, other: Operand) -> Term:
        return term_of(other) + self

    def __neg__(self) -> Term:
        return number(-self.data) if self.op == "number" else node("neg", self)

    def __sub__(self, other: Operand) -> Term:
        return self + -term_of(other)

    def __rsub__(self, other: Operand) -> Term:
        return term_of(other) - self

    def __mul__(self, other: Operand) -> Term:
        """The scalar is on the left."""
        return node("mul", self, term_of(other))

    def __rmul__(self, other: Operand) -> Term:
        return term_of(other) * self

    def __truediv__(self, other: Operand) -> Term:
        return node("div", self, term_of(other))

    def __matmul__(self, other: Term) -> Term:
        return node("matmul", self, other)

    def __reduce__(self) -> tuple[Any, ...]:
        return _interned, (self.op, self.args, self.data)

    def __repr__(self) -> str:
        if self.op in SYMBOLS or self.op == "number":
            return str(self.data)
        return f"{self.op}({', '.join(map(repr, self.args))})"


Operand = Term | int | Fraction
_terms: WeakValueDictionary[Hashable, Term] = WeakValueDictionary()
# Rules build the same helper terms at every evaluation. Kept alive, they keep what is memoised on them.
_recent: deque[Term] = deque(maxlen=30_000)


def _interned(op: str, args: tuple[Term, ...], data: Hashable) -> Term:
    # Addresses, not the arguments themselves: a key that held them would keep cycles through `memo` alive.
    key = (op, data, *map(id, args))
    term = _terms.get(key)
    if term is None:
        term = Term()
        term.op, term.args, term.data, term.memo = op, args, data, {}
        term.depth = 1 + max([arg.depth for arg in args], default=0)
        if op == "bind":
            term.free = (args[0].free | args[1].free) - {args[0]}
        else:
            term.free = frozenset({term} if op in SYMBOLS else ()).union(*[arg.free for arg in args])
        term = _terms.setdefault(key, term)
        _recent.append(term)
    return term


def node(op: str, *args: Term, data: Hashable = None) -> Term:
    return _interned(op, args, data)


@lru_cache(maxsize=1024)
def number(value: int | Fraction) -> Term:
    return node("number", data=Fraction(value))


def term_of(value: Operand) -> Term:
    return value if isinstance(value, Term) else number(value)


def bind(symbol: Term, body: Term) -> Term:
    return node("bind", symbol, body)


ZERO, ONE = number(0), number(1)


def memoised(function: Callable[[Term], T]) -> Callable[[Term], T]:
    """Keep a function's answer on the term, for as long as the term lives."""

    @wraps(function)
    def lookup(term: Term) -> T:
        memo = term.memo
        if function not in memo:
            memo[function] = function(term)
        answer: T = memo[function]
        return answer

    return lookup


@memoised
def fingerprint(term: Term) -> str:
    """A digest of the structure that is the same in every process, to sort and to name by."""
    parts = [term.op, str(term.data), *[fingerprint(arg) for arg in term.args]]
    return blake2b("\0".join(parts).encode(errors="replace"), digest_size=16).hexdigest()


def subterms(*roots: Term) -> Iterator[Term]:
    """Each distinct subterm once, arguments first, from left to right."""
    seen: set[Term] = set()
    stack = [(root, False) for root in reversed(roots)]
    while stack:
        term, ready = stack.pop()
        if ready:
            yield term
        elif term not in seen:
            seen.add(term)
            stack.append((term, True))
            stack.extend((arg, False) for arg in reversed(term.args))


def free_symbols(*terms: Term) -> list[Term]:
    """The free symbols by name, each after those that its shape or range mentions."""
    found = {inner for term in terms for symbol in term.free for inner in symbol.free}
    return sorted(found, key=lambda symbol: (len(symbol.free), symbol.data))


def fresh(symbol: Term, *avoid: Term) -> Term:
    """The symbol, renamed if its name is free in any of the terms."""
    taken = {other.data for term in (*avoid, *symbol.args) for other in term.free}
    name = symbol.data
    while name in taken:
        name += "'"
    return node(symbol.op, *symbol.args, data=name)
