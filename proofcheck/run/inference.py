"""The most general shapes under which a typed statement means something, as a claim file."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, count, islice
from typing import Any

import proofcheck
from proofcheck.errors import WrongCall
from proofcheck.language.expressions import Expr, statement_term
from proofcheck.language.python.causes import cause
from proofcheck.language.python.claims import collecting
from proofcheck.ops import OPS, unfold
from proofcheck.run.messages import Inferred
from proofcheck.run.reading import Reading
from proofcheck.semantics.printing import text
from proofcheck.terms import ONE, ZERO, Term, canonical, node, size_polynomial, substitute, subterms

_MOST_READINGS = 256
_FORMS = {
    "matrix": (2, "Matrix({name!r}, {0}, {1})", "{0} x {1}"),
    "vector": (1, "Vector({name!r}, {0})", "{0} x 1"),
    "family": (3, "Family({name!r}, {0}, {1}, {2})", "{0} matrices, each {1} x {2}"),
    "scalar": (0, "Scalar({name!r})", "scalar"),
    "index": (1, "Index({name!r}, 1, {0})", "index from 1 to {0}"),
    "size": (0, "dims({name!r})", "size"),
}
"""For each kind of symbol: how many sizes it has, its declaration, and how it is shown."""

Pair = tuple[Term, Term]


def infer(statement: str, given: Sequence[str], shapes: Sequence[str]) -> Inferred:
    """Raises WrongCall if no reading of the statement is one that a claim could make."""
    reading = Reading(statement, given, shapes)
    attempts, errors = [], []
    for kinds in islice(reading.kinds(), _MOST_READINGS):
        try:
            attempts.append(_Attempt(reading, kinds))
        except Exception as error:
            errors.append(error)
        else:
            if attempts[-1].fits:
                return attempts[-1].inferred()
    if not attempts:
        raise WrongCall(re.sub(r"eye\(_size_of_I_\d+_\)", "I", cause(errors[0])))
    return attempts[0].inferred()


class _Attempt:
    """Every side starts as an unknown of its own, and the operations' own rules say which must be equal."""

    def __init__(self, reading: Reading, kinds: dict[str, str]) -> None:
        self._reading = reading
        self._kinds = dict(sorted(kinds.items(), key=lambda item: (list(_FORMS).index(item[1]), item[0])))
        serial = count()
        self._sides = {
            name: reading.stated.get(name) or [f"_size_{next(serial):04}_" for _ in range(_FORMS[kind][0])]
            for name, kind in self._kinds.items()
        }
        names = [side for sides in self._sides.values() for side in sides if side.startswith("_size_")]
        self._unknowns = [node("dim", data=name) for name in names + reading.identities]
        self._solved: dict[Term, Term] = {}
        self._forced_to_one = False

        variables: dict[str, Any] = {unknown.data: Expr(unknown) for unknown in self._unknowns}
        with collecting():
            exec(self._set_up(str), variables)
            roots = [statement_term(eval(reading.statement, variables), "the statement")]
            roots += [statement_term(eval(source, variables), "a hypothesis") for source in reading.given]
        self.fits = self._solve(list(_equal_sizes(roots)))

    def inferred(self) -> Inferred:
        left = [unknown for unknown in self._unknowns if unknown not in self._solved]
        named = {old: node("dim", data=new) for old, new in zip(left, self._size_names(len(left)), strict=False)}
        final = {x.data: text(canonical(substitute(self._current(x), named))) for x in self._unknowns}

        def filled(source: str) -> str:
            return re.sub(r"_size_\w+_", lambda found: final[found[0]], source)

        reading, sizes = self._reading, [size.data for size in named.values()]
        source = self._set_up(filled, sizes)
        source += f"\nclaim = proofcheck.Claim({filled(reading.statement)}, [{filled(', '.join(reading.given))}])\n"
        shapes = []
        for name, kind in self._kinds.items():
            sides = [
                side if re.fullmatch(r"\w+(\(.*\))?", side) else f"({side})" for side in map(filled, self._sides[name])
            ]
            is_a_side = any(re.search(rf"\b{name}\b", filled(x)) for x in chain(*self._sides.values()))
            if kind != "size" or not is_a_side:
                shapes.append(f"{name}: {_FORMS[kind][2].format(*sides)}")
        shapes += ["I: the identity"] * bool(reading.identities)
        return Inferred(source, shapes, self._forced_to_one and not self.fits)

    def _set_up(self, filled: Callable[[str], str], sizes: Sequence[str] = ()) -> str:
        kinds = dict.fromkeys(sizes, "size") | self._kinds
        functions = sorted({"minimum", "pi", *self._reading.functions} & {*proofcheck.__all__})
        lines = ["import proofcheck", f"from proofcheck import {', '.join(functions)}"]
        for name, kind in sorted(kinds.items(), key=lambda item: item[1] != "size"):
            sides = map(filled, self._sides.get(name, ()))
            lines.append(f"{name} = proofcheck.{_FORMS[kind][1].format(*sides, name=name)}")
        return "\n".join(lines)

    def _size_names(self, wanted: int) -> Iterator[str]:
        """A loose m or n in the statement means the size that gets this name."""
        loose = [name for name in "mn" if self._kinds.get(name) == "size" and name not in self._reading.tied_sizes]
        first = "nm" if wanted == 1 and loose != ["m"] else "mn"
        names = chain(first, "pqrdkh", (f"n{k}" for k in count(1)))
        return (name for name in names if name in loose or name not in self._kinds)

    def _current(self, size: Term) -> Term:
        while not size.free.isdisjoint(self._solved):
            size = substitute(size, self._solved)
        return canonical(size)

    def _solve(self, pairs: list[Pair]) -> bool:
        while pairs:
            still_open = [pair for pair in pairs if not self._equate(*pair)]
            if len(still_open) == len(pairs):
                # Sums and products, as in blocks and Kronecker products, are matched part by part.
                parts = next(filter(None, (self._parts(*pair) for pair in pairs)), None)
                if parts is None or not all([self._equate(*pair) for pair in parts]):
                    return False
            pairs = still_open
        return True

    def _equate(self, left: Term, right: Term) -> bool:
        gap = self._current(left - right)
        if gap is ZERO:
            return True
        polynomial = size_polynomial(gap)
        for unknown in reversed(self._unknowns):
            if abs(slope := polynomial.get((unknown,), 0)) == 1:
                value = canonical(unknown - slope * gap)
                self._forced_to_one |= value is ONE
                if value is not ONE and unknown not in value.free and min(size_polynomial(value).values() or [0]) > 0:
                    self._solved[unknown] = value
                    return True
        return False

    def _parts(self, left: Term, right: Term) -> list[Pair]:
        first, second = self._atoms(left), self._atoms(right)
        same = self._current(left) is self._current(right)
        return list(zip(first, second, strict=True)) if len(first) == len(second) > 1 and not same else []

    def _atoms(self, size: Term) -> list[Term]:
        while size in self._solved:
            size = self._solved[size]
        return [atom for arg in size.args for atom in self._atoms(arg)] if size.op in ("add", "mul") else [size]


def _equal_sizes(roots: list[Term]) -> Iterator[Pair]:
    ranges = []
    for part in subterms(*roots):
        if (op := OPS.get(part.op)) is None:
            continue
        if op.fits:
            yield from op.fits(*part.args)
        if op.shape is None and op.define and not op.lowered:
            yield from _equal_sizes([unfold(part)])
        ranges += [need.args for need in (op.requires(*part.args) if op.requires else ()) if need.op == "le"]
    # An index runs over all that it can.
    yield from [(position.args[1], end) for position, end in ranges if position.op == "index" and end.op != "index"]
