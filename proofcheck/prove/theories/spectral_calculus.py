"""Functions of one symmetric matrix. On each eigenvector they are functions of the eigenvalue, which is a scalar."""

from __future__ import annotations

from typing import NamedTuple

from proofcheck.core.kernel.formulas import all_of, conjuncts, eq, implies, le, lt, pd
from proofcheck.core.kernel.words import Poly, Word
from proofcheck.core.terms import ONE, ZERO, Rejected, Term, fresh, node, require, rewrite
from proofcheck.prove.facts import Fact, assumed, combined, generalised, refuted
from proofcheck.prove.notation import sandwich, sum_over, trace, unit, zeros
from proofcheck.prove.polynomials import is_scalar, product_of, same_value, scalar_factor
from proofcheck.prove.scope import Bound, Effort, Scope

_PASSING_THROUGH = {"power": 2, "expm": 1, "sqrtm": 1, "logm": 1}
"""With their numbers of arguments. A derivative has more."""


class _Action(NamedTuple):
    """What a matrix does to the eigenvector v."""

    value: Term
    witness: Term
    """For `matrix @ v - value * v`, which is zero."""


def base_of(scope: Scope, poly: Poly) -> Word | None:
    """The symmetric letter, or the Gram matrix of a letter, that all words are made of, if there is just one."""
    bases: set[Word] = set()
    for monomial in poly.terms:
        if monomial.bound or not _collect_bases(scope, monomial.word, bases):
            return None
    return bases.pop() if len(bases) == 1 else None


def is_function(letter: Term) -> bool:
    return letter.op == "inv" or _PASSING_THROUGH.get(letter.op) == len(letter.args)


def _pieces(scope: Scope, word: Word) -> list[Word]:
    """The word cut into functions, symmetric letters and Gram matrices; none if that cannot be done."""
    pieces, rest = [], word
    while rest:
        size = 1 if is_function(rest[0]) or scope.algebra.reversed(rest[:1]) == rest[:1] else 2
        if size == 2 and scope.algebra.reversed(rest[:1]) != rest[1:2]:
            return []
        pieces.append(rest[:size])
        rest = rest[size:]
    return pieces


def _collect_bases(scope: Scope, word: Word, bases: set[Word]) -> bool:
    pieces = _pieces(scope, word)
    for piece in pieces:
        if not is_function(piece[0]):
            bases.add(piece)
        elif base := base_of(scope, scope.algebra.normal(piece[0].args[0])):
            bases.add(base)
        else:
            return False
    return bool(pieces) or not word


class _Eigenvector:
    """Any one eigenvector of the base. A step that does not work raises `Rejected`."""

    def __init__(self, scope: Scope, base: Word) -> None:
        self.scope, self.base = scope, base
        self.matrix = product_of(base)
        self.size = scope.algebra.shape(self.matrix)[0]
        self.place = fresh(node("index", ONE, self.size, data="place"), *scope.symbols)
        self.value = node("eigenvalue", self.matrix, self.place)
        self.vector = node("eigenvectors", self.matrix) @ unit(self.size, self.place)
        self._stretched, self._length, _ = scope.theorem("eigenpair", self.matrix, self.place).parts()
        self.complete = scope.theorem("spectral", self.matrix).part(1).gap
        self.denominators: dict[Term, Fact] = {}
        """That the value of each matrix under an inverse is not zero."""

    def action(self, poly: Poly) -> _Action:
        value, witness = ZERO, zeros(self.size, ONE)
        for monomial, coefficient in poly.terms.items():
            factor, part = scalar_factor(self.scope.algebra, monomial, coefficient), self._of_word(monomial.word)
            value, witness = value + factor * part.value, witness + factor * part.witness
        return _Action(value, witness)

    def _of_word(self, word: Word) -> _Action:
        value, witness = ONE, zeros(self.size, ONE)
        for piece in reversed(_pieces(self.scope, word)):
            own = _Action(self.value, self._stretched.gap) if piece == self.base else self._of_function(piece[0])
            value, witness = value * own.value, product_of(piece) @ witness + value * own.witness
        return _Action(value, witness)

    def _of_function(self, letter: Term) -> _Action:
        scope, (matrix, *others) = self.scope, letter.args
        value, witness = self.action(scope.algebra.normal(matrix))
        if letter.op == "inv":
            theorem = scope.theorem("inverse_eigenvector", matrix, value, self.vector)
        else:
            theorem = scope.theorem(f"{letter.op}_through", value, matrix, self.vector, *others)
        premises = []
        for premise in conjuncts(theorem.formula.args[0]):
            if premise.op == "eq":
                premises.append(combined(premise, self._length.gap if premise.args[1] is ONE else witness))
            elif premise.op in ("psd", "pd") and premise.args[0] is value:
                given = self._shown(premise.with_args(matrix)).gap
                bound = Bound(scope.algebra.normal(matrix), given, premise.op == "pd")
                premises.append(combined(premise, self.sign(bound).gap))
            else:
                premises.append(self._shown(premise))
        *regular, passed = theorem.applied(*premises).parts()
        self.denominators |= {fact.formula: fact for fact in regular}
        return _Action(letter.with_args(value, *others), passed.gap)

    def _shown(self, formula: Term) -> Fact:
        fact = self.scope.show(formula)
        if fact is None:
            raise Rejected("a function of a matrix may be undefined")
        return fact

    def form(self, action: _Action) -> Term:
        """The witness for `v.T @ matrix @ v - value`, which is zero."""
        return self.vector.T @ action.witness + action.value * self._length.gap

    def sign(self, bound: Bound) -> Fact:
        """What a bound on a function of the base says of the eigenvalue."""
        action = self.action(bound.poly)
        if not bound.strict:
            return combined(le(0, action.value), sandwich(self.vector, bound.witness) - self.form(action))
        matrix = self.scope.algebra.term(bound.poly)
        theorem = self.scope.theorem("pd_congruence", matrix, self.vector)
        no_length = theorem.formula.args[0].args[1].args[0]
        has_length = refuted(no_length, ONE + self._length.gap - assumed(no_length).gap)
        positive = theorem.applied(combined(pd(matrix), bound.witness), has_length)
        return combined(lt(0, action.value), positive.gap - self.form(action))


def by_each_eigenvector(scope: Scope, goal: Poly, written: Term | None = None) -> Term | None:
    """A witness that a function of one matrix is semidefinite, from the same of a scalar within the same bounds."""
    base = base_of(scope, goal)
    if base is None:
        return None
    each = _Eigenvector(scope, base)
    value, witness = each.action(goal)
    with scope.tentatively():
        # Estimates of powers and exponentials go by how a scalar is written.
        if written and same_value(scope.algebra, like_the_claim := _as_scalar(scope, written, each), value):
            value = like_the_claim
    known = _known_of_eigenvalue(scope, each)
    scalar = fresh(node("var", ONE, ONE, data="eigenvalue"), *scope.symbols)
    wanted = implies(all_of(*[fact.formula for fact in known]), le(0, value)) if known else le(0, value)
    shown = scope.with_symbol(scalar).show(
        rewrite(wanted, lambda part: scalar if part is each.value else part), Effort.ALL
    )
    if shown is None:
        return None
    sign = generalised(scalar, shown).at(each.value)
    sign = sign.applied(*known) if known else sign
    parts = sum_over(each.place, sandwich(each.vector.T, sign.gap) + witness @ each.vector.T)
    return parts - scope.algebra.term(goal) @ each.complete


def _as_scalar(scope: Scope, term: Term, each: _Eigenvector) -> Term:
    """The term as it is written, with the eigenvalue for the base and 1 for the identity."""
    if is_scalar(scope.algebra, term):
        return term
    if term.op == "eye" or same_value(scope.algebra, term, each.matrix):
        return ONE if term.op == "eye" else each.value
    require(term.op in ("add", "neg", "mul", "div", "matmul") or is_function(term), "it is no function of the base")
    args = [_as_scalar(scope, arg, each) for arg in term.args]
    return node("mul", *args) if term.op == "matmul" else term.with_args(*args)


def _known_of_eigenvalue(scope: Scope, each: _Eigenvector) -> list[Fact]:
    """One fact for each bound that is a function of the base, and for each denominator."""
    bounds = [bound for bound in scope.known.bounds if bound.poly.rows is each.size and len(bound.poly.terms) > 1]
    if len(each.base) == 2:
        gram = sandwich(each.base[1], node("eye", scope.algebra.shapes[each.base[1]][0]))
        bounds.append(Bound(scope.algebra.normal(each.matrix), gram))
    bounds += [bound for bound in scope.known.bounds if bound.poly == scope.algebra.normal(each.matrix)]
    known: dict[Term, Fact] = {}
    for bound in bounds:
        reduced = scope.rewriter.reduce(bound.poly)
        if not scope.unbound_indices(bound.witness) and base_of(scope, reduced.poly) == each.base:
            with scope.tentatively():
                fact = each.sign(Bound(reduced.poly, bound.witness - reduced.witness, bound.strict))
                known[fact.formula] = fact
    return [*known.values(), *each.denominators.values()]


def trace_by_eigenvalues(scope: Scope, poly: Poly, matrix: Term) -> Fact | None:
    """The trace as a sum over the eigenvalues, if it is a function of that matrix."""
    base = base_of(scope, poly)
    if base is None or scope.algebra.tidy(product_of(base)) is not matrix:
        return None
    each, whole = _Eigenvector(scope, base), scope.algebra.term(poly)
    action = each.action(poly)
    witness = sum_over(each.place, each.form(action)) - trace(whole @ each.complete)
    return combined(eq(trace(whole), sum_over(each.place, action.value)), witness)
