"""The facts of a scope, sorted by how the search uses them. Equations go to the rewriter."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from proofcheck.budgets.prover import ProofShares, Prover
from proofcheck.core.kernel.formulas import FALSE, RELATIONS, eq, extent, gap, is_negation, le, not_, psd
from proofcheck.core.kernel.sums import letters_of
from proofcheck.core.kernel.words import SCALAR, UNIT, Monomial, Poly, power_term, upright
from proofcheck.core.terms import ZERO, Term
from proofcheck.prove.facts import Fact, absurd, assumed, by_contradiction, combined, inside, refuted, supposing
from proofcheck.prove.kinds import is_index, is_matrix_symbol
from proofcheck.prove.notation import eye, inner, power, sqrt
from proofcheck.prove.polynomials import (
    is_symmetric,
    only_monomial,
    proportion,
    same_value,
    scalar_product,
    scaled,
    without_monomial,
)
from proofcheck.prove.scope.search import Effort

if TYPE_CHECKING:
    from proofcheck.prove.scope.scope import Scope


class Bound(NamedTuple):
    """A scalar that is nonnegative, or a matrix that is semidefinite; if strict, positive or definite."""

    poly: Poly
    witness: Term
    strict: bool = False


class Nonzero(NamedTuple):
    """A scalar, and the fact that denies that it is zero."""

    poly: Poly
    fact: Fact


class Knowledge:
    def __init__(self, scope: Scope, given: list[Fact]) -> None:
        self._scope = scope
        self.given = given
        """The assumptions and lemmas. Inner scopes inherit these, and derive the rest anew."""
        self._loaded = 0
        self.facts: dict[Term, Fact] = {}
        """All that is known, by formula. The lists below are views of it."""
        self.bounds: list[Bound] = []
        self.nonzeros: list[Nonzero] = []
        self.denials: list[Fact] = []
        self.implications: list[Fact] = []
        self.universals: list[Fact] = []
        self.positions: dict[Term, None] = {}
        """The values of an index at which the universal facts are taken."""
        self._solved: dict[Term, frozenset[Term]] = {}
        """The symbols that an equation is solved for, each with those that it is given in terms of."""

    def __contains__(self, formula: Term) -> bool:
        return formula in self.facts

    def load(self) -> None:
        """Take in the given facts that are not in yet. This waits for the first goal, since it costs work."""
        while self._loaded < len(self.given):
            self._loaded += 1
            self.add(self.given[self._loaded - 1])

    def add(self, fact: Fact) -> None:
        """Take a fact in, with what follows from it at once."""
        formula = fact.formula
        if formula in self.facts:
            return
        self.facts[formula] = fact
        with self._scope.tentatively():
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

    def take_universals_at(self, *positions: Term) -> None:
        """Take each fact about all indices at these positions and at the earlier ones, where they are in range."""
        scope = self._scope
        if len(self.positions) < Prover.MOST_POSITIONS:
            # A fact about a running sum brings in an index whose range ends at the position, and so on.
            shallow = [each for each in positions if len(scope.unbound_indices(each)) <= Prover.DEEPEST_POSITION]
            self.positions |= dict.fromkeys(map(scope.sizes.canonical, shallow))
        for universal in self.universals:
            symbol = universal.formula.args[0].args[0]
            if not is_index(symbol):
                continue
            low, high = symbol.args
            for position in list(self.positions):
                if scope.first_time(universal, position) and scope.sizes.rising(low, position, high):
                    self.add(universal.at(position))

    def draw_conclusions(self, effort: Effort) -> None:
        """Take in the conclusion of each implication whose premise can be shown. A search is made only once."""
        scope = self._scope
        self.load()
        self.take_universals_at()
        searches = effort > Effort.LOOK
        pending = self.implications
        if searches:
            pending = sorted(pending, key=lambda fact: extent(fact.formula.args[0]))
        for implication in pending:
            if implication.formula.args[1] in self.facts or (searches and not scope.first_time(implication)):
                continue
            if conclusion := scope.with_share(ProofShares.PREMISE, partial(scope.discharged, implication, effort)):
                self.add(conclusion)
                if searches:
                    self.draw_conclusions(Effort.LOOK)

    def nonzero_multiple(self, known: Nonzero, scalar: Term) -> Fact | None:
        """That a scalar is not zero, if it rewrites to a multiple of one that is not."""
        rewriter = self._scope.rewriter
        own, other = rewriter.reduce(known.poly), rewriter.reduce(self._scope.algebra.normal(scalar))
        factor = proportion(own.poly.terms, other.poly.terms)
        if factor is None:
            return None
        vanishes = eq(scalar, 0)
        witness = scaled(factor, assumed(vanishes).gap - other.witness) + own.witness
        return supposing(vanishes, known.fact.applied(combined(known.fact.formula.args[0], witness)))

    def _add_relation(self, fact: Fact) -> None:
        """An equation becomes a rule. A semidefinite matrix is also symmetric, and a positive scalar is not zero."""
        scope, algebra = self._scope, self._scope.algebra
        poly = algebra.normal(gap(fact.formula))
        scope.letters.meet_later(poly)
        if fact.formula.op in ("eq", "le"):
            self._add_zero_length(fact)
        if fact.formula.op == "eq":
            scope.rewriter.add(fact, self._defined_monomial(fact.formula, poly))
            return
        strict = fact.formula.op in ("lt", "pd")
        self.bounds.append(Bound(poly, fact.gap, strict))
        if not is_symmetric(algebra, poly):
            matrix = fact.formula.args[0]
            self.add(scope.theorem("psd_symmetric", matrix).applied(combined(psd(matrix), fact.gap)))
        if strict and poly.shape == SCALAR:
            vanishes = eq(algebra.term(poly), 0)
            self.add(refuted(vanishes, fact.gap - assumed(vanishes).gap))

    def _add_zero_length(self, fact: Fact) -> None:
        """A matrix whose norm, or squared norm, is zero or at most zero is zero."""
        scope, (length, value) = self._scope, fact.formula.args
        norm = length.args[0] if length.op == "power" else length
        if value is not ZERO or norm.op not in ("fro", "inner") or not scope.may_cite("length_zero"):
            return
        matrix = norm.args[0]
        square, at_most_zero = inner(matrix, matrix), -fact.gap if fact.formula.op == "eq" else fact.gap
        if length.op == "fro":
            root, sign = scope.norm_laws(matrix).parts()
            at_most_zero = root.gap + sign.gap * at_most_zero
        elif not same_value(scope.algebra, length, square):
            return
        self.add(scope.theorem("length_zero", matrix).applied(combined(le(square, 0), at_most_zero)))

    def _defined_monomial(self, equation: Term, poly: Poly) -> Monomial | None:
        """What an equation should remove even if that makes things larger: an opaque power, or a symbol."""
        left, right = equation.args
        if left.op == "any_power" and right.op == "real_power":
            return only_monomial(self._scope.algebra.normal(left))
        return self._solved_symbol(poly)

    def _solved_symbol(self, poly: Poly) -> Monomial | None:
        """A monomial that is one symbol, which the equation gives in terms of others that do not lead back to it."""
        for monomial in sorted(poly.terms, key=self._scope.rewriter.order, reverse=True):
            letters = letters_of(monomial)
            if len(letters) != 1 or monomial.bound or not is_matrix_symbol(upright(letters[0])):
                continue
            is_in_trace = not monomial.word and monomial.scalars[0][0] is not letters[0]
            if is_in_trace:
                continue
            symbol, others = upright(letters[0]), self._scope.algebra.term(without_monomial(poly, monomial)).free
            if symbol not in self._reached_from(others):
                self._solved.setdefault(symbol, others)
                return monomial
        return None

    def _reached_from(self, symbols: frozenset[Term]) -> set[Term]:
        """These symbols, and all that solved equations rewrite them to."""
        reached, pending = set(symbols), list(symbols)
        while pending:
            new = self._solved.get(pending.pop(), frozenset()) - reached
            reached |= new
            pending += new
        return reached

    def _add_denial(self, fact: Fact) -> None:
        """Push a negation inwards where that is possible, and keep it for a contradiction where it is not."""
        denied = fact.formula.args[0]
        if denied.op in ("le", "lt"):
            self.add(self._scope.theorem(f"not_{denied.op}", *denied.args).applied(fact))
            return
        if denied.op == "implies":
            premise, conclusion = denied.args
            vacuous = supposing(premise, absurd(conclusion, assumed(not_(premise)).applied(assumed(premise))))
            self.add(by_contradiction(premise, fact.applied(vacuous)))
            if conclusion is not FALSE:
                self.add(supposing(conclusion, fact.applied(supposing(premise, assumed(conclusion)))))
            return
        self.denials.append(fact)
        if denied.op == "and" and len(denied.args) == 2:
            first, second = map(assumed, denied.args)
            self.add(supposing(first.formula, supposing(second.formula, fact.applied(first, second))))
        elif denied.op == "eq":
            poly = self._scope.algebra.normal(gap(denied))
            self._scope.letters.meet_later(poly)
            if poly.shape != SCALAR:
                self._add_nonzero_matrix(fact, poly.rows)
            elif poly.terms.keys() - {UNIT}:
                self._add_nonzero_scalar(Nonzero(poly, fact))

    def _add_nonzero_matrix(self, fact: Fact, rows: Term) -> None:
        """A matrix that is not zero has a positive length."""
        denied = fact.formula.args[0]
        matrix = gap(denied)
        no_length = le(inner(matrix, matrix), 0)
        theorem = self._scope.theorem("psd_null", eye(rows), matrix)
        semidefinite, form_vanishes = theorem.formula.args[0].args
        zero = theorem.applied(combined(semidefinite, eye(rows)), combined(form_vanishes, assumed(no_length).gap))
        self.add(supposing(no_length, fact.applied(combined(denied, zero.gap))))

    def _add_nonzero_scalar(self, known: Nonzero) -> None:
        """The factors of a scalar that is not zero are not zero either."""
        self.nonzeros.append(known)
        self._add_nonzero_radicand(known)
        first, *others = self._factors(known)
        if others and (product := self.nonzero_multiple(known, first * scalar_product(others))):
            self.add(self._scope.theorem("factor", first, scalar_product(others)).applied(product))

    def _add_nonzero_radicand(self, known: Nonzero) -> None:
        """What is under a root that is not zero is not zero."""
        root = self._scope.algebra.term(known.poly)
        if root.op == "sqrt":
            vanishes = eq(root.args[0], 0)
            witness = inside(sqrt, assumed(vanishes), SCALAR).gap
            self.add(supposing(vanishes, known.fact.applied(combined(known.fact.formula.args[0], witness))))

    def _factors(self, known: Nonzero) -> list[Term]:
        """The factors as the claim wrote them, or else those that all monomials have in common, and the rest."""
        algebra = self._scope.algebra
        written = known.fact.formula.args[0].args[0]
        if written.op == "det":
            written = written.args[0]
        _, common, rest = algebra.content(known.poly.terms)
        factors, rest_term = [power_term(*pair) for pair in common.scalars], algebra.term(Poly(rest))
        if len(rest) > 1 or not factors:
            factors.append(rest_term)
        if written.op == "mul" and algebra.normal(written) == known.poly:
            return list(written.args)
        if _is_whole_power(written) and written.args[1].data > 1:
            return _one_factor_off(written)
        if len(factors) == 1 and len(rest) == 1 and _is_whole_power(factors[0]):
            return _one_factor_off(factors[0])
        return factors


def _is_whole_power(term: Term) -> bool:
    """Whether it is a power whose exponent is a number."""
    return term.op == "power" and term.args[1].op == "number"


def _one_factor_off(whole: Term) -> list[Term]:
    """t ** k as t and t ** (k - 1)."""
    base, exponent = whole.args
    return [base, power(base, exponent - 1)]
