"""The state of one attempt to read a formula, and the steps that every part of the reader takes."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterator, Mapping
from contextlib import contextmanager

from proofcheck.core.printing import text
from proofcheck.core.signature import OPS, is_scalar, shape, sort_of
from proofcheck.core.sizes import canonical, is_size
from proofcheck.core.terms import Term, bind, node
from proofcheck.language.inference.ranges import Ranges
from proofcheck.language.inference.searching import Choices, Conflict
from proofcheck.language.inference.solving import Solution, own_needs
from proofcheck.language.latex.formulas.knowledge import Definition, Sort
from proofcheck.language.latex.formulas.problem import Problem
from proofcheck.language.latex.formulas.syntax import Kind, Node, Unreadable, Why
from proofcheck.language.slips import LARGEST_COUNT

_MOST_STEPS = 20_000
_PRICE_OF_ANY_INTEGER = 4
_OF_SYMMETRIC_MATRICES = frozenset(["sqrtm", "real_power", "lambda_min", "lambda_max"])
_DEEPEST_TERM = 150
SERIAL = "#"
"""What follows it in a symbol's name keeps it apart from others of its letter, until the final names are given."""


class Attempt(ABC):
    """A lenient attempt goes on where sizes do not fit, to give the term that the checker will call malformed."""

    def __init__(self, problem: Problem, choices: Choices, is_lenient: bool = False) -> None:
        self.problem, self.choices, self.is_lenient = problem, choices, is_lenient
        self.pick = choices.pick
        self.solution = Solution()
        self.ranges = Ranges(self.solution)
        self.bound: Mapping[str, Term] = {}
        """What parameters and bound letters stand for. A definition sees those of the place where it is used."""
        self.symbols: dict[str, tuple[Term, list[Hashable]]] = {}
        """By name, with the choices that their shapes rest on. It also holds the values of definitions."""
        self.unfolding: list[Definition] = []
        self.used: dict[Definition, None] = {}
        self.guessed: dict[str, Sort] = {}
        self.flattened: list[str] = []
        """The letters that are used as vectors or matrices, and fit only as scalars."""
        self.parts: dict[str, Term] = {}
        self.spellings: dict[str, str] = {}
        self.places: dict[Node, Term] = {}
        self.hypothesis: Node | None = None
        """The one that is being read."""
        self.assumed: dict[Term, None] = {}
        """The hypotheses that the notation brings with it, such as that a minimum is attained."""
        self.caveats: dict[str, None] = {}
        self.opaque: dict[Term, tuple[Unreadable, bool]] = {}
        """The symbols for parts that are not read, each with the reason and with whether it is in a definition."""
        self.extremes: dict[Hashable, Term] = {}
        self.mentions_chance = False
        self.laws: dict[str, Node] = {}
        """What the subscripts of expectations say that their letters are drawn from."""
        self.keys: dict[str, str] = {}
        """From the name of a symbol to its key in the survey."""
        self._letters: dict[str, tuple[Term, list[Hashable]]] = {}
        self._serial = 0

    @abstractmethod
    def term(self, written: Node) -> Term:
        """Of any sort."""

    @abstractmethod
    def function(self, written: Node, like: Term | None = None) -> Term:
        """What is written, as a function of something shaped like that."""

    def value(self, written: Node, sort: str = "matrix") -> Term:
        """A conflict within it is blamed on the choices made within it."""
        choices = self.choices
        start = len(choices.trail)
        try:
            term = self.term(written)
        except Conflict as conflict:
            conflict.blamed = choices.trail[start:] if conflict.blamed is None else conflict.blamed
            raise
        choices.progress += 1
        if choices.progress > _MOST_STEPS or term.depth > _DEEPEST_TERM:
            raise Unreadable(Why.BEYOND, "it is too long, with its definitions written out")
        if sort_of(term) not in sort.split("|"):
            why = Why.NO_STATEMENT if sort == "statement" else Why.BEYOND
            raise Unreadable(why, f"{written.latex} is no {'value' if sort == 'matrix' else sort.split('|')[0]}")
        if not self.unfolding:
            self.places[written] = term
        return term

    def scalar(self, written: Node) -> Term:
        start = len(self.choices.trail)
        term = self.value(written)
        if not is_scalar(term):
            self.misfit(lambda: f"{written.latex} must be a scalar", start)
        return term

    def integer(self, written: Node) -> Term:
        start = len(self.choices.trail)
        term = self.value(written)
        if not is_size(term):
            return self._some_integer(written, term, start)
        term = canonical(term)
        if term.op == "number" and abs(term.data) > LARGEST_COUNT:
            raise Unreadable(Why.BEYOND, f"{written.latex} is too large for a size or an index")
        return term

    def _some_integer(self, written: Node, term: Term, start: int) -> Term:
        r"""A count such as `\lceil n/2 \rceil` or `T(k)`. What holds for every integer in its place holds for it."""
        varies = any(SERIAL in symbol.data for symbol in term.free)
        if written.kind is Kind.SUM and not varies:
            parts = [-self.integer(x.parts[0]) if x.kind is Kind.NEGATED else self.integer(x) for x in written.parts]
            return canonical(sum(parts[1:], parts[0]))
        is_hopeless = varies or not is_scalar(term) or not written.letters or written.kind is Kind.NEGATED
        if is_hopeless or self.pick("integers", ["as written", "any"], price=_PRICE_OF_ANY_INTEGER) != "any":
            raise self.conflict(lambda: f"{written.latex} must be an integer", start)
        self.caveats[f"{written.latex} is taken for any integer where it counts"] = None
        size = self.remembered(
            f"count {written.outline}", lambda: node("dim", data=self.unique("N").replace(SERIAL, "_"))
        )
        self.spellings.setdefault(size.data, written.latex)
        return size

    def make(self, name: str, *args: Term) -> Term:
        """The operation on these arguments, whose sizes it makes fit."""
        term = node(name, *args)
        for left, right in own_needs(term):
            if left is not right and not self.solution.require(left, right):
                self.misfit(lambda: self._described(term))
        if name in _OF_SYMMETRIC_MATRICES:
            self.presuppose("symmetric", args[0])
        requires = OPS[name].requires
        for need in requires(*args) if requires and name not in ("eye", "zeros", "ones") else ():
            if need.op == "le" and all(map(is_size, need.args)):
                self.ranges.needs.append((need.args[0], need.args[1]))
        return term

    def presuppose(self, word: str, matrix: Term) -> None:
        """What the notation takes for granted of a letter, as `A^{1/2}` does that A is symmetric."""
        letter = matrix.args[0] if matrix.op == "inv" else matrix
        if letter.op not in ("var", "member") or is_scalar(letter) or self.hypothesis is not None:
            return
        statement = node(word, letter)
        for symbol in sorted((x for x in letter.free if SERIAL in x.data), key=lambda x: (-len(x.free), x.data)):
            if symbol.op != "index":
                return
            statement = node("for_all", bind(symbol, statement))
        self.assumed[statement] = None

    def _described(self, term: Term) -> str:
        sides = [
            " x ".join(text(self.solution.value_of(side)) for side in shape(arg))
            for arg in term.args
            if sort_of(arg) == "matrix"
        ]
        return f"the shapes {' and '.join(sides)} do not fit in {text(term)}"

    def conflict(self, reason: Callable[[], str], since: int | None = None) -> Conflict:
        """`since` is a place in the trail of choices, if the blame is known to start there."""
        conflict = Conflict(reason)
        conflict.blamed = None if since is None else self.choices.trail[since:]
        return conflict

    def misfit(self, reason: Callable[[], str], since: int | None = None) -> None:
        if not self.is_lenient:
            raise self.conflict(reason, since)

    def remembered(self, name: str, make: Callable[[], Term]) -> Term:
        """One term for each name. Each use of it rests on the choices that its making did."""
        trail = self.choices.trail
        if name in self.symbols:
            trail += self.symbols[name][1]
        else:
            start = len(trail)
            term = make()
            self.symbols[name] = term, list(dict.fromkeys(trail[start:]))
        return self.symbols[name][0]

    def repeated(self, letter: Node, read: Callable[[Attempt, Node], Term]) -> Term:
        """A letter of the formula with its scripts, which is read once however often it stands there."""
        trail = self.choices.trail
        if known := self._letters.get(letter.outline):
            trail += known[1]
            return known[0]
        start, unknowns = len(trail), self.solution.count
        term = read(self, letter)
        if self.hypothesis is None and (term.op == "var" or self.solution.count == unknowns):
            self._letters[letter.outline] = term, trail[start:]
        return term

    def unknown(self) -> Term:
        return self.solution.new_unknown()

    def unique(self, name: str) -> str:
        self._serial += 1
        return f"{name}{SERIAL}{self._serial}"

    @contextmanager
    def binding(self, values: Mapping[str, Term]) -> Iterator[None]:
        outer, self.bound = self.bound, {**self.bound, **values}
        try:
            yield
        finally:
            self.bound = outer
