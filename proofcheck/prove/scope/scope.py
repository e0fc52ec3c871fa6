"""What is known under a list of assumptions, sorted by how the search uses it."""

from __future__ import annotations

from collections.abc import Callable, Container, Iterator
from contextlib import contextmanager
from enum import IntEnum
from fractions import Fraction
from functools import partial, wraps
from typing import Any, NamedTuple, ParamSpec, TypeVar

from proofcheck.core.kernel.axioms import theorem
from proofcheck.core.kernel.formulas import (
    FALSE,
    RELATIONS,
    Exhausted,
    eq,
    extent,
    gap,
    is_negation,
    le,
    lt,
    nonzero,
    not_,
)
from proofcheck.core.kernel.normal import Undecided
from proofcheck.core.kernel.rules import Context
from proofcheck.core.kernel.sums import letters_of
from proofcheck.core.kernel.words import SCALAR, UNIT, Monomial, Poly, Terms, digits_of, power_term, spelling, upright
from proofcheck.core.terms import ONE, Rejected, Term, node, subterms
from proofcheck.prove.facts import Fact, absurd, assumed, by_contradiction, combined, supposing
from proofcheck.prove.rewriting.rewriter import Reduced, Rewriter, ratio, scaled

_MOST_INSTANCES = 40
T = TypeVar("T")
P = ParamSpec("P")


class Effort(IntEnum):
    LOOK = 0
    """Rewriting, and signs that show in the form of a term."""
    TRY = 1
    """Short searches too."""
    ALL = 2


class Bound(NamedTuple):
    """A scalar that is nonnegative, or a matrix that is semidefinite."""

    poly: Poly
    witness: Term
    strict: bool = False


class Methods(NamedTuple):
    show: Callable[[Scope, Term, Effort], Fact | None]
    describe: Callable[[Scope, Term], None]
    theorems: Container[str] | None
    """The names that may be cited, or None for all."""
    cut_short: list[bool]


class Unavailable(Rejected):
    """A step cites a theorem that this search may not use."""


def if_available(method: Callable[P, T | None]) -> Callable[P, T | None]:
    """The method gives None if it needs a theorem that this search may not use."""

    @wraps(method)
    def attempt(*args: P.args, **kwargs: P.kwargs) -> T | None:
        try:
            return method(*args, **kwargs)
        except Unavailable:
            return None

    return attempt


class Scope:
    def __init__(self, context: Context, methods: Methods, given: list[Fact], symbols: frozenset[Term]) -> None:
        self.context, self.algebra, self.sizes = context, context.algebra, context.algebra.sizes
        self.methods, self.given, self.symbols = methods, given, symbols
        self.rewriter = Rewriter(self.algebra, symbols)
        self.known: dict[Term, Fact] = {}
        self.bounds: list[Bound] = []
        self.nonzeros: list[tuple[Poly, Fact]] = []
        self.denials: list[Fact] = []
        self.implications: list[Fact] = []
        self.universals: list[Fact] = []
        self.open_cases: dict[Term, None] = {}
        self.letters: dict[Term, None] = {}
        self.places: dict[Term, None] = {}
        self.targets: list[Term] = []
        """Formulas whose subterms suggest what to try."""
        self.lengths: list[Term] = []
        """Frobenius norms that the claim does not have itself."""
        self.forms: dict[Any, list[Bound]] = {}
        self.done: set[Any] = set()
        self.active: set[Term] = set()
        self.failed: dict[Term, tuple[Effort, int]] = {}
        self._loaded, self._visiting, self._unseen = 0, 0, list[Poly]()
        self._ops: set[str] = set()
        self._valued: dict[Term, bool] = {}

    def assuming(self, formula: Term) -> Scope:
        return self._inner(self.context.assuming(formula), [assumed(formula)], frozenset())

    def beside(self, symbol: Term) -> Scope:
        return self._inner(self.context, [], frozenset({symbol}))

    def _inner(self, context: Context, facts: list[Fact], symbols: frozenset[Term]) -> Scope:
        scope = Scope(context, self.methods, self.given + facts, self.symbols | symbols)
        scope.targets = self.targets[:]
        return scope

    def show(self, formula: Term, effort: Effort = Effort.LOOK) -> Fact | None:
        return self.methods.show(self, formula, effort)

    def once(self, *key: Any) -> bool:
        new = key not in self.done
        self.done.add(key)
        return new

    @contextmanager
    def trying(self) -> Iterator[None]:
        """A step whose shapes or ranges do not fit is left out; one that needs a case split asks for it."""
        try:
            yield
        except Exhausted:
            raise
        except Undecided as undecided:
            if not self.rewriter.loose(undecided.condition):
                self.open_cases[undecided.condition] = None
        except Rejected:
            pass

    def sparing(self, share: float, attempt: Callable[[], T | None]) -> T | None:
        """An attempt that may use only a share of the work that is left."""
        meter = self.algebra.meter
        reserve = int(meter.left * (1 - share))
        meter.left -= reserve
        try:
            with self.trying():
                return attempt()
        except Exhausted:
            self.methods.cut_short.append(True)
        finally:
            meter.left += reserve
        meter.spend(0)
        return None

    def mentions(self, *ops: str) -> bool:
        """Whether the claim has one of these operations."""
        self._ops = self._ops or {part.op for part in subterms(*self.targets[:1], *self.context.assumptions)}
        return not self._ops.isdisjoint(ops)

    def axiom(self, name: str, *args: Term, premises: Effort | None = Effort.LOOK) -> Fact | None:
        """Its conclusion, if its shapes fit and its premises can be shown; with no effort, the axiom as it stands."""
        with self.trying():
            fact = self.theorem(name, *args)
            if premises is None or fact.formula.op != "implies":
                return fact
            return self.discharged(fact, premises)
        return None

    def may_cite(self, name: str) -> bool:
        return self.methods.theorems is None or name in self.methods.theorems

    def theorem(self, name: str, *args: Term) -> Fact:
        """An axiom as it stands, where it is known to fit. Its sizes are read off the matrices."""
        if not self.may_cite(name):
            raise Unavailable(name)
        if isinstance(theorem(name).statement, Term):
            parameters, sizes = theorem(name).parameters, dict[Term, Term]()
            for symbol, value in zip(parameters, args, strict=False):
                sizes |= zip(symbol.args, self.algebra.shape(value), strict=False)
            args += tuple(sizes[size] for size in parameters[len(args) :])
        proof = node("axiom", *args, data=name)
        return Fact(self.context.proves(proof), proof)

    def discharged(self, implication: Fact, effort: Effort = Effort.LOOK) -> Fact | None:
        premise = self.show(implication.formula.args[0], effort)
        return premise and implication.applied(premise)

    def learn(self, name: str, *args: Term, premises: Effort = Effort.LOOK) -> bool:
        fact = self.axiom(name, *args, premises=premises)
        self.add(fact)
        return fact is not None

    def define(self, letter: Term, equation: Fact | None) -> bool:
        """An equation that rewrites the letter away."""
        if equation:
            self.rewriter.add(equation, next(iter(self.algebra.normal(letter).terms)))
            self._unseen.append(self.algebra.normal(gap(equation.formula)))
        return equation is not None

    # Taking facts in.

    def load(self) -> None:
        while self._loaded < len(self.given):
            self._loaded += 1
            self.add(self.given[self._loaded - 1])

    def add(self, fact: Fact | None) -> None:
        if fact is None or fact.formula in self.known:
            return
        formula = fact.formula
        self.known[formula] = fact
        with self.trying():
            if formula.op == "and":
                for part in fact.parts():
                    self.add(part)
            elif formula.op in RELATIONS:
                self._add_relation(fact)
            elif is_negation(formula):
                self._add_denial(fact)
            elif formula.op == "implies":
                self.implications.append(fact)
            elif formula.op == "for_all":
                self.universals.append(fact)

    def _add_relation(self, fact: Fact) -> None:
        op, poly = fact.formula.op, self.algebra.normal(gap(fact.formula))
        self._unseen.append(poly)
        if op == "eq":
            self.rewriter.add(fact, self._solved_symbol(poly))
            return
        self.bounds.append(Bound(poly, fact.gap, op in ("lt", "pd")))
        if self.algebra.transposed(poly) != poly:
            matrix = fact.formula.args[0]
            self.add(self.theorem("psd_symmetric", matrix).applied(combined(node("psd", matrix), fact.gap)))
        if op == "lt" or (op == "pd" and poly.shape == SCALAR):
            scalar = self.algebra.term(poly)
            self.add(supposing(eq(scalar, 0), combined(FALSE, fact.gap - assumed(eq(scalar, 0)).gap)))

    def _solved_symbol(self, poly: Poly) -> Monomial | None:
        """A symbol that the equation gives in terms of the others."""
        for monomial in sorted(poly.terms, key=self.rewriter.order, reverse=True):
            letters = letters_of(monomial)
            if len(letters) == 1 and upright(letters[0]).op == "var" and not monomial.bound:
                rest = Poly({m: value for m, value in poly.terms.items() if m != monomial}, *poly.shape)
                bare = monomial.word or monomial.scalars[0][0] is letters[0]
                if bare and upright(letters[0]) not in self.algebra.term(rest).free:
                    return monomial
        return None

    def _add_denial(self, fact: Fact) -> None:
        denied = fact.formula.args[0]
        if denied.op in ("le", "lt"):
            self.add(self.theorem(f"not_{denied.op}", *denied.args).applied(fact))
        elif denied.op == "implies":
            premise, conclusion = denied.args
            vacuous = supposing(premise, absurd(conclusion, assumed(not_(premise)).applied(assumed(premise))))
            self.add(by_contradiction(premise, fact.applied(vacuous)))
            if conclusion is not FALSE:
                self.add(supposing(conclusion, fact.applied(supposing(premise, assumed(conclusion)))))
        else:
            self.denials.append(fact)
            if denied.op == "and" and len(denied.args) == 2:
                first, second = map(assumed, denied.args)
                self.add(supposing(first.formula, supposing(second.formula, fact.applied(first, second))))
            if denied.op == "eq":
                self._add_nonzero(fact, gap(denied))

    def _add_nonzero(self, fact: Fact, value: Term) -> None:
        poly, denied = self.algebra.normal(value), fact.formula.args[0]
        self._unseen.append(poly)
        if poly.shape != SCALAR:
            length = node("inner", value, value)
            axiom = self.theorem("psd_null", node("eye", poly.rows), value)
            identity, short = axiom.formula.args[0].args
            zero = axiom.applied(combined(identity, identity.args[0]), combined(short, assumed(le(length, 0)).gap))
            self.add(supposing(le(length, 0), fact.applied(combined(denied, zero.gap))))
            return
        if not poly.terms.keys() - {UNIT}:
            return
        self.nonzeros.append((poly, fact))
        written = denied.args[0].args[0] if denied.args[0].op == "det" else denied.args[0]
        _, common, rest = self.algebra.content(poly.terms)
        factors = [power_term(*pair) for pair in common.scalars] + [self.algebra.term(Poly(rest))] * (len(rest) > 1)
        if written.op == "mul" and self.algebra.normal(written) == poly:
            factors = list(written.args)
        elif written.op == "power" and written.args[1].op == "number" and written.args[1].data > 1:
            factors = [written.args[0], node("power", written.args[0], written.args[1] - 1)]
        elif len(factors) == 1 and len(rest) == 1 and factors[0].op == "power" and factors[0].args[1].op == "number":
            factors = [factors[0].args[0], node("power", factors[0].args[0], factors[0].args[1] - 1)]
        if len(factors) > 1:
            others = factors[1]
            for factor in factors[2:]:
                others *= factor
            if product := self.rescaled(fact, poly, factors[0] * others):
                self.add(self.theorem("factor", factors[0], others).applied(product))

    def rescaled(self, fact: Fact, poly: Poly, scalar: Term) -> Fact | None:
        """From a denial that the polynomial is zero, that a scalar which rewrites to a multiple of it is not."""
        own, other = self.rewriter.reduce(poly), self.rewriter.reduce(self.algebra.normal(scalar))
        factor = proportion(own.poly.terms, other.poly.terms)
        if factor is None:
            return None
        witness = scaled(factor, assumed(eq(scalar, 0)).gap - other.witness) + own.witness
        return supposing(eq(scalar, 0), fact.applied(combined(fact.formula.args[0], witness)))

    # Letters.

    def simplify(self, poly: Poly) -> Reduced:
        """Reduced, once the facts about its letters and its indices are in."""
        self.visit(poly)
        while True:
            known, reduced = len(self.rewriter.rules), self.rewriter.reduce(poly)
            self.visit(reduced.poly)
            if known == len(self.rewriter.rules):
                return reduced

    def visit(self, poly: Poly) -> None:
        # While one letter is being described, those that wait behind it are left to wait.
        waiting = len(self._unseen) if self._visiting else 0
        self._unseen.append(poly)
        self._visiting += 1
        try:
            while len(self._unseen) > waiting:
                for monomial in list(self._unseen.pop().terms):
                    self._describe(monomial)
        finally:
            self._visiting -= 1

    def _describe(self, monomial: Monomial) -> None:
        factors = [power_term(atom, e) if atom.op == "exp" else atom for atom, e in monomial.scalars]
        for letter in [*map(upright, letters_of(monomial)), *factors]:
            if letter not in self.letters:
                self.letters[letter] = None
                self.algebra.meter.spend(10 + letter.depth)
                if places := _places_in(letter):
                    self.notice(*places)
                with self.trying():
                    self.methods.describe(self, letter)

    def notice(self, *places: Term) -> None:
        """Take the facts about all indices at these."""
        if len(self.places) < _MOST_INSTANCES:
            self.places |= dict.fromkeys(map(self.sizes.canonical, places))
        for universal in self.universals:
            index = universal.formula.args[0].args[0]
            for place in list(self.places) if index.op == "index" else ():
                if self.once(universal, place) and self.sizes.rising(index.args[0], place, index.args[1]):
                    self.add(universal.at(place))

    def settle(self, effort: Effort) -> None:
        """Draw the conclusions whose premises can be shown, the easy ones first."""
        self.load()
        self.notice()
        pending = (
            self.implications
            if effort is Effort.LOOK
            else sorted(self.implications, key=lambda fact: extent(fact.formula.args[0]))
        )
        for implication in pending:
            if implication.formula.args[1] not in self.known and (effort is Effort.LOOK or self.once(implication)):
                fact = self.sparing(0.12, partial(self.discharged, implication, effort))
                self.add(fact)
                if fact and effort > Effort.LOOK:
                    self.settle(Effort.LOOK)

    def matrices(self, *ops: str) -> list[Term]:
        """The subterms of the claim that have a value here, or those with these operations."""
        found = []
        for term in subterms(*self.targets, *self.context.assumptions):
            wanted = term.op in ops if ops else term.op not in _NO_MATRICES
            if wanted and term.free <= self.symbols and self._has_value(term):
                found.append(term)
        return found

    def _has_value(self, term: Term) -> bool:
        if term not in self._valued:
            self._valued[term] = False
            with self.trying():
                self._valued[term] = bool(self.algebra.normal(term))
        return self._valued[term]

    def named(self, *ops: str) -> list[Term]:
        return [letter for letter in self.letters if letter.op in ops]

    def is_nonzero(self, scalar: Term) -> Fact | None:
        return self.show(nonzero(scalar))

    def is_positive(self, scalar: Term) -> Fact | None:
        return self.show(lt(0, scalar))


_NO_MATRICES = frozenset({*RELATIONS, "and", "implies", "for_all", "bind", "family", "chain", "widths", "defined"})


def _places_in(letter: Term) -> list[Term]:
    if letter.op == "unit":
        return [place for _, place in digits_of(letter)]
    if letter.op in ("member", "chain_product"):
        return [letter.args[1], letter.args[-1]] + [letter.args[1] - ONE] * (letter.args[0].op == "chain")
    return [letter] if letter.op == "index" else [letter.args[1]] if letter.op in ("sigma", "eigenvalue") else []


def proportion(terms: Terms, other: Terms) -> Fraction | int | None:
    """The number that the second must be multiplied by to give the first."""
    if not terms or terms.keys() != other.keys():
        return None
    first = min(terms, key=spelling)
    factor = ratio(terms[first], other[first])
    return factor if all(value == factor * other[monomial] for monomial, value in terms.items()) else None
