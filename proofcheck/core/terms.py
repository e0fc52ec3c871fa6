"""The one node type. Equal terms are one object, so `is`, `==` and hashing are structural and cheap.

Hashes follow addresses: never let the order of a set of terms reach a result.

A number holds a Fraction in `data`, and a symbol its name. `bind(symbol, body)` is the only binder: a sum is
`sum(bind(i, body))`.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from fractions import Fraction
from functools import lru_cache, partial, wraps
from hashlib import blake2b
from itertools import count
from threading import Lock
from typing import Any, TypeVar
from weakref import ref

SYMBOLS: set[str] = set()
"""The names of the kinds of symbol, which `symbols` fills in."""

T = TypeVar("T")


class Rejected(Exception):
    """A certificate proves nothing; the message says why."""


def require(condition: object, reason: str) -> None:
    """Rejects the certificate, for that reason, unless the condition holds."""
    if not condition:
        raise Rejected(reason)


class Term:
    """An operation and its arguments. Python's operators build the nodes of the same name."""

    __slots__ = ("__weakref__", "args", "data", "depth", "free", "memo", "op")

    op: str
    args: tuple[Term, ...]
    data: Any
    free: frozenset[Term]
    """The symbols that are not bound, with those in their shapes and ranges."""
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
        return partial(node, data=self.data), (self.op, *self.args)

    def __repr__(self) -> str:
        if self.op in SYMBOLS or self.op == "number":
            return str(self.data)
        return f"{self.op}({', '.join(map(repr, self.args))})"


Operand = Term | int | Fraction

_terms: dict[Hashable, ref[Term]] = {}
"""Entries of dead terms stay until the next sweep, which is far cheaper than a callback for each."""
_FEWEST_SWEPT = _sweep_at = 200_000
_creating = Lock()
_NO_SYMBOLS = frozenset[Term]()
# Rules build the same helper terms at every evaluation. Kept alive, they keep what is memoised on them.
_recent: deque[Term] = deque(maxlen=30_000)


def node(op: str, *args: Term, data: Hashable = None) -> Term:
    """The one object with this operation, these arguments and this data."""
    # Addresses, as hashes, and not the arguments themselves: a key that held them would keep them alive.
    key = (op, data, *map(hash, args))
    known = _terms.get(key)
    return (known and known()) or _created(key, op, args, data)


def _created(key: Hashable, op: str, args: tuple[Term, ...], data: Hashable) -> Term:
    global _sweep_at
    term = Term()
    free, depth = frozenset([term]) if op in SYMBOLS else _NO_SYMBOLS, 0
    for arg in args:
        if not arg.free <= free:
            free = arg.free if free <= arg.free else free | arg.free
        if arg.depth > depth:
            depth = arg.depth
    term.op, term.args, term.data, term.memo = op, args, data, {}
    term.free, term.depth = free - {args[0]} if op == "bind" else free, depth + 1
    with _creating:
        if (known := _terms.get(key)) and (by_another_thread := known()):
            return by_another_thread
        _terms[key] = ref(term)
        if len(_terms) > _sweep_at:
            for dead in [key for key, known in _terms.items() if known() is None]:
                del _terms[dead]
            _sweep_at = max(_FEWEST_SWEPT, 2 * len(_terms))
    _recent.append(term)
    return term


@lru_cache(maxsize=1024)
def number(value: int | Fraction) -> Term:
    return node("number", data=Fraction(value))


def term_of(value: Operand) -> Term:
    return value if isinstance(value, Term) else number(value)


def bind(symbol: Term, body: Term) -> Term:
    return node("bind", symbol, body)


ZERO, ONE = number(0), number(1)


def memoised(function: Callable[[Term], T]) -> Callable[[Term], T]:
    """Keeps a function's answer on the term, for as long as the term lives."""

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
    return iter(_subterms(roots))


@lru_cache(maxsize=512)
def _subterms(roots: tuple[Term, ...]) -> dict[Term, None]:
    found: dict[Term, None] = {}
    stack = list(reversed(roots))
    while stack:
        if stack[-1] not in found and (waiting := [arg for arg in reversed(stack[-1].args) if arg not in found]):
            stack += waiting
        else:
            found[stack.pop()] = None
    return found


def free_symbols(*terms: Term) -> list[Term]:
    """The free symbols by name, each after those that its shape or range mentions."""
    found = {inner for term in terms for symbol in term.free for inner in symbol.free}
    return sorted(found, key=lambda symbol: (len(symbol.free), symbol.data))


def names_in(*terms: Term) -> set[str]:
    """The names of the free symbols."""
    return {symbol.data for term in terms for symbol in term.free}


def unused(prefix: str, taken: Iterable[str]) -> Iterator[str]:
    """Numbered names that are not taken."""
    names = set(taken)
    return (name for k in count(1) if (name := f"{prefix}{k}") not in names)


def fresh(symbol: Term, *avoid: Term) -> Term:
    """The symbol, with primes added to its name until that is free in none of the terms."""
    taken, name = names_in(*avoid, *symbol.args), symbol.data
    while name in taken:
        name += "'"
    return node(symbol.op, *symbol.args, data=name)


def rewrite(term: Term, rule: Callable[[Term], Term]) -> Term:
    """Applies a rule once at every node, from the leaves up. The rule must bring in no symbol that is bound above."""
    done: dict[Term, Term] = {}

    def visit(current: Term) -> Term:
        if current not in done:
            done[current] = rule(current.with_args(*[visit(arg) for arg in current.args]))
        return done[current]

    return visit(term)


def apart(binder: Term, *others: Term) -> tuple[Term, Term]:
    """The symbol and body of a binder, with the symbol renamed away from those free in the other terms."""
    symbol, body = binder.args
    if fresh(symbol, *others) is symbol:
        return symbol, body
    renamed = fresh(symbol, body, *others)
    return renamed, substitute(body, {symbol: renamed})


@lru_cache(maxsize=8192)
def instantiate(binder: Term, value: Term) -> Term:
    """The body, with the value in the place of the bound symbol."""
    return substitute(binder.args[1], {binder.args[0]: value})


def substitute(term: Term, replacements: Mapping[Term, Term]) -> Term:
    """Replaces free symbols, all at once and without capture. Lower first: `grad(f, X)` does not bind its X."""
    return _substituted(term, replacements, frozenset(replacements), dict(replacements))


def _substituted(term: Term, values: Mapping[Term, Term], symbols: frozenset[Term], done: dict[Term, Term]) -> Term:
    if term in done:
        return done[term]
    if symbols.isdisjoint(term.free):
        return term
    if term.op == "bind":
        live = {symbol: value for symbol, value in values.items() if symbol in term.free}
        symbol, body = apart(term, *live.values())
        moved = symbol.with_args(*[_substituted(arg, values, symbols, done) for arg in symbol.args])
        result = bind(moved, substitute(body, live if moved is symbol else live | {symbol: moved}))
    else:
        result = node(term.op, *[_substituted(arg, values, symbols, done) for arg in term.args], data=term.data)
    done[term] = result
    return result
