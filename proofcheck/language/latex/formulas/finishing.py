"""The terms of an attempt with their sizes solved, and with the names that the reader sees."""

from __future__ import annotations

import keyword
import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import count

import proofcheck
from proofcheck.core.signature import OPS
from proofcheck.core.sizes import canonical
from proofcheck.core.symbols import OUTCOME
from proofcheck.core.terms import SYMBOLS, Term, node, subterms
from proofcheck.language.inference.choosing import horizon_names, size_names
from proofcheck.language.latex.formulas.attempt import SERIAL, Attempt
from proofcheck.language.latex.formulas.names import without_bold
from proofcheck.language.latex.formulas.symbols import WIDTHS

_RESERVED = frozenset([*keyword.kwlist, *proofcheck.__all__, "abs", "Fraction"])
_SIDE_NAMES = ("d", "m", "n", "N")


class Finisher:
    """Bold is dropped from a name unless the plain letter is there too."""

    def __init__(self, attempt: Attempt, roots: Sequence[Term]) -> None:
        self._attempt = attempt
        self._done: dict[Term, Term] = {}
        self._owners: dict[str, object] = {}
        self._names: dict[object, str] = {}
        self.spellings: dict[str, str] = {}
        parts = list(subterms(*roots))
        self._bound = {part.args[0] for part in parts if part.op == "bind"}
        symbols = [
            part for part in parts if part.op in SYMBOLS and not part.data.startswith("?") and part is not OUTCOME
        ]
        written = {symbol.data for symbol in symbols} | attempt.parts.keys()
        self._plain = {name for name in written if "_bf" not in name}
        self._name_sizes(symbols, parts)
        for symbol in sorted(symbols, key=lambda symbol: (SERIAL in symbol.data, symbol.data.endswith("_"))):
            self(symbol)
        self._symbols = symbols

    def written(self) -> dict[Term, tuple[str, str]]:
        """For each symbol, the name and the key that it was read under."""
        return {self(x): (x.data, self._attempt.keys.get(x.data, x.data)) for x in self._symbols}

    def _name_sizes(self, symbols: list[Term], parts: list[Term]) -> None:
        attempt, solution = self._attempt, self._attempt.solution
        dims = [part for part in parts if part.op == "dim"]
        free = [size for size in _by_name(*map(solution.value_of, dims)) if solution.is_free(size)]
        in_shapes = set(
            _by_name(*[solution.value_of(side) for symbol in symbols for side in symbol.args if side.op != "widths"])
        )
        sequences = [x for x in symbols if x.op == "sequence" and not attempt.ranges.is_family(x)]
        lengths = {solution.value_of(sequence.args[0]) for sequence in sequences}
        integers = [x for x in symbols if attempt.ranges.is_unreached(x) and x not in self._bound]
        lengths.update(end for integer in integers for end in integer.args)
        sides = [size for size in free if size not in lengths]

        # A size that is only counted with, as n is in `det(cA) = c^n det(A)`, is taken for a side that is not stated.
        counted = sorted(size.data for size in dims if size.data in _SIDE_NAMES)
        spare = [name for name in counted if node("dim", data=name) not in in_shapes]
        of_constants = [size for size in sides if size not in in_shapes] if len(counted) == 1 else []
        self._done |= {size: node("dim", data=counted[0]) for size in of_constants}
        sides = [size for size in sides if size not in self._done]
        if not free:
            return
        taken = {self._wanted(name) for name in self._plain | attempt.spellings.keys()}
        names = iter(spare) if len(sides) == len(spare) else size_names(len(sides), taken - set(spare), spare)
        self._done |= {size: node("dim", data=name) for size, name in zip(sides, names, strict=False)}

        taken |= {size.data for size in self._done.values()}
        horizons = horizon_names(taken)
        self._done |= {size: node("dim", data=next(horizons)) for size in free if size not in self._done}
        self._owners |= {size.data: self._names_key(size) for size in self._done.values()}

    @staticmethod
    def _names_key(symbol: Term) -> object:
        return symbol.op, symbol.data, symbol.args

    def _wanted(self, name: str) -> str:
        name = name.partition(SERIAL)[0]
        plain = without_bold(name)
        return _valid(name if plain in self._plain else plain)

    def name(self, written: str, owner: object, is_collection: bool = False) -> str:
        """One for each owner, and no two alike."""
        if owner not in self._names:
            wanted = self._wanted(written)
            options = [wanted, *([f"{wanted}_"] if is_collection else [])]
            numbered = (f"{wanted}{k}" for k in count(2))
            name = next(x for names in (options, numbered) for x in names if self._owners.setdefault(x, owner) == owner)
            self._names[owner] = name
            if (spelling := self._attempt.spellings.get(written.partition(SERIAL)[0])) and name in options:
                self.spellings[name] = spelling
        return self._names[owner]

    def __call__(self, term: Term) -> Term:
        if term not in self._done:
            self._done[term] = self._finished(term) if term.free or term.op == "bind" or term.args else term
        return self._done[term]

    def _finished(self, term: Term) -> Term:
        attempt = self._attempt
        if term.op == "dim" and term.data.startswith("?"):
            value = attempt.solution.value_of(term)
            return term if value is term else canonical(self(value))
        if term is OUTCOME:
            return term
        if term.op not in SYMBOLS:
            done = self._done
            args = [done[arg] if arg in done else self(arg) for arg in term.args]
            if "size" in OPS[term.op].takes:
                sorts = OPS[term.op].takes.split()
                args = [canonical(arg) if sort == "size" else arg for arg, sort in zip(args, sorts, strict=False)]
            return term.with_args(*args)
        if term.op == "widths":
            return node(
                "widths", canonical(self(term.args[0])), data=self._wanted(term.data.removesuffix(WIDTHS)) + WIDTHS
            )
        if attempt.ranges.is_unreached(term) and term not in self._bound:
            op, sides = "dim", []
        else:
            op = "family" if attempt.ranges.is_family(term) else term.op
            sides = [self(arg) if arg.op == "widths" else canonical(self(arg)) for arg in term.args]
        owner = op, _without_first_serial(term), tuple(sides)
        return node(op, *sides, data=self.name(term.data, owner, term.data.partition(SERIAL)[0].endswith("_")))


@lru_cache(maxsize=1024)
def _valid(name: str) -> str:
    name = re.sub(r"\W", "", name).rstrip("_") or "x"
    return f"{name}_" if name in _RESERVED else name if name.isidentifier() else "v"


def _without_first_serial(symbol: Term) -> str:
    """Indices of one letter and one range are one symbol, unless they were told apart since one is within the other."""
    letter, _, serial = symbol.data.partition(SERIAL)
    is_nested = serial.startswith("0") and serial != "00"
    return letter if symbol.op == "index" and serial.startswith("0") and not is_nested else symbol.data


def _by_name(*sizes: Term) -> list[Term]:
    return sorted({symbol for size in sizes for symbol in size.free}, key=lambda symbol: symbol.data)
