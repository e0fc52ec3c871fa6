"""A goal at given sizes and parameters, as a problem that is linear in scalars and inner products.

Sums and quantifiers over an index are written out. Where the statement offers alternatives, as an "or", a maximum or
the negation of a `for_all` does, one is chosen. So every solution of the problem is an instance of the goal, but
another choice may give others.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from flint import fmpq

from proofcheck.core.meaning.algebra import smoothed
from proofcheck.core.meaning.arithmetic import inner, is_zero
from proofcheck.core.signature import OPS, is_scalar, lower, shape, unfold
from proofcheck.core.symbols import has_members, owner
from proofcheck.core.terms import ONE, Term
from proofcheck.numbers.certified import midpoint
from proofcheck.numbers.meter import METER
from proofcheck.numbers.values import FALSE, TRUE
from proofcheck.search.gram.problem import (
    CONSTANT,
    Bound,
    Combination,
    Constraint,
    Problem,
    combined,
    difference,
    inner_product,
    unknown,
)
from proofcheck.semantics.evaluator import Evaluator, is_one_matrix, names_in, slot_of

_TRANSPARENT = frozenset({"where", "after"})
"""They only add side conditions to their first argument, and the certifier checks those."""


class NotLinear(Exception):
    """The term is not linear while the symbols in it are unknown."""

    def __init__(self, term: Term) -> None:
        self.term = term


class NoInstance(Exception):
    """These sizes, parameters and choices leave a hypothesis false, a term undefined, or the conclusion true."""


@dataclass(frozen=True)
class Place:
    """Where an unknown scalar lies in an instance, counted from 0."""

    slot: str
    row: int = 0
    column: int = 0


class Unroller:
    """The evaluator knows the sizes and the parameters; the named symbols are unknown."""

    def __init__(self, unknowns: frozenset[str], evaluate: Evaluator, choose: Callable[[int], int]) -> None:
        self.unknowns, self.outermost, self.choose = unknowns, evaluate, choose
        self.problem = Problem()
        self.bound: Bound | None = None
        """The comparison that a counterexample must break."""
        self.compares_squares = False
        """Whether the last comparison, and so the bound, is between the squares of its sides."""
        self.refuting: list[Constraint] = []
        """What else a counterexample must meet."""
        self.places: dict[str, Place] = {}
        self.whole: dict[str, Term] = {}
        """By name, the symbols that were taken as vectors."""
        self.by_entry: set[str] = set()
        """The symbols whose entries were taken as scalars."""
        self.sizes_used: set[str] = set()
        """The sizes that serve as numbers or as ends of ranges, and so are not free to follow the rank."""
        self._found: list[Constraint] = self.problem.constraints
        self._forms: dict[tuple[object, ...], Combination] = {}
        self._concluding = False
        self._last: tuple[Constraint, Bound] | None = None

    def assume(self, hypothesis: Term) -> None:
        self._require(hypothesis, True, self.outermost)

    def deny(self, conclusion: Term) -> None:
        """Call it last. It adds nothing to the problem's constraints, which then still describe all instances."""
        self._found, self._concluding, self._forms, self._last = self.refuting, True, {}, None
        self._require(conclusion, False, self.outermost)
        # Premises and guards stand to the left, so the last comparison is the one that matters.
        if self._last is not None:
            self.refuting.remove(self._last[0])
            self.bound = self._last[1]

    def finish(self) -> None:
        """For constraints that depend on the whole goal. The problem is complete after it."""

    def _is_known(self, term: Term) -> bool:
        return self.unknowns.isdisjoint(names_in(term))

    def number(self, term: Term, at: Evaluator) -> fmpq:
        """A known scalar. An irrational one is replaced by a close rational, which will do for inequalities."""
        self.sizes_used |= names_in(term)
        value = at(term)
        if value.state is not None:
            raise NoInstance
        return midpoint(value.data.item())

    def is_true(self, statement: Term, at: Evaluator) -> bool:
        outcome = at(statement).outcome()[0]
        if outcome not in (TRUE, FALSE):
            raise NoInstance
        return bool(outcome == TRUE)

    def _size(self, term: Term, at: Evaluator) -> int:
        self.sizes_used |= names_in(term)
        return at.size(term)

    def _over(self, binder: Term, at: Evaluator) -> list[tuple[Term, Evaluator]]:
        index, body = binder.args
        if index.op != "index":
            raise NotLinear(binder)
        self.sizes_used |= names_in(index)
        return [(body, inside) for inside in at.over(index)]

    # Statements.

    def _require(self, statement: Term, truth: bool, at: Evaluator) -> None:
        """Add constraints under which the statement has that truth value."""
        op, args = statement.op, statement.args
        if self._is_known(statement):
            self.require_known(statement, truth, at)
        elif op == "not":
            self._require(args[0], not truth, at)
        elif op in ("and", "for_all"):
            parts = [(part, at) for part in args] if op == "and" else self._over(args[0], at)
            for part, inside in parts if truth else self._one_to_fail(parts):
                self._require(part, truth, inside)
        elif op == "eq":
            self._equation(args[0], args[1], truth, at)
        elif op in ("le", "lt"):
            low, high = args if truth else reversed(args)
            self._comparison(low, high, (op == "lt") == truth, at)
        else:
            self._require(_unfolded(statement), truth, at)

    def require_known(self, statement: Term, truth: bool, at: Evaluator) -> None:
        if self.is_true(statement, at) != truth:
            raise NoInstance

    def _one_to_fail(self, parts: Sequence[tuple[Term, Evaluator]]) -> list[tuple[Term, Evaluator]]:
        """The part that is to make a conjunction false, or none if a known part already does."""
        if any(self._is_known(part) and not self.is_true(part, at) for part, at in parts):
            return []
        open_parts = [(part, at) for part, at in parts if not self._is_known(part)]
        if not open_parts:
            raise NoInstance
        return [open_parts[self.choose(len(open_parts))]]

    def _equation(self, left: Term, right: Term, truth: bool, at: Evaluator) -> None:
        if not is_scalar(left):
            gap = difference(self._form(left, at), self._form(right, at))
            if not truth:
                self._above(inner_product(gap, gap), {}, strictly=True)
            elif self._concluding:
                self._found.append(Constraint(inner_product(gap, gap), "=="))
            else:
                self.problem.vector_equations.append(gap)
        elif truth:
            self._found.append(Constraint(difference(*self._sides(left, right, at)), "=="))
        else:
            low, high = (left, right) if self.choose(2) else (right, left)
            self._comparison(low, high, True, at)

    def _comparison(self, low: Term, high: Term, strictly: bool, at: Evaluator) -> None:
        if low.op == "abs" and not self._concluding and not _has_length(high):
            for side in (low.args[0], -low.args[0]):
                self._comparison(side, high, strictly, at)
        else:
            smaller, larger = self._sides(low, high, at)
            self._above(larger, smaller, strictly)

    def _above(self, larger: Combination, smaller: Combination, strictly: bool) -> None:
        constraint = Constraint(difference(larger, smaller), ">" if strictly else ">=")
        self._found.append(constraint)
        self._last = constraint, Bound(low=larger, high=smaller)

    def _sides(self, left: Term, right: Term, at: Evaluator) -> tuple[Combination, Combination]:
        """Both sides of a comparison, or their squares if one is a length."""
        is_length = [_has_length(side) and not self._is_known(side) for side in (left, right)]
        self.compares_squares = any(is_length)
        form = self._square if self.compares_squares else self._form
        return form(left, at), form(right, at)

    def _square(self, term: Term, at: Evaluator) -> Combination:
        """The square of a length times known factors, none of which may be negative."""
        if self._is_known(term):
            value = self.number(term, at)
            if value < 0:
                raise NoInstance
            return combined([(value * value, {CONSTANT: fmpq(1)})])
        if term.op in ("fro", "sqrt"):
            (inside,) = term.args
            return self._form(inner(inside, inside) if term.op == "fro" else inside, at)
        if term.op not in ("mul", "div"):
            raise NotLinear(term)
        factor, rest = self._known_factor(term)
        return combined([(self._square(factor, at).get(CONSTANT, fmpq(0)), self._square(rest, at))])

    # Scalars and vectors.

    def _form(self, term: Term, at: Evaluator) -> Combination:
        """A scalar in terms of monomials, or any other matrix in terms of the unknown vectors."""
        key = term, *[at.sizes[name] for name in _indices(term)]
        if key not in self._forms:
            self._forms[key] = self._written_out(smoothed(term), at)
            METER.work += 1 + len(self._forms[key]) // 8
        return self._forms[key]

    def _written_out(self, term: Term, at: Evaluator) -> Combination:
        op, args = term.op, term.args
        if _is_zero(term):
            return {}
        if self._is_known(term):
            if not is_scalar(term):
                raise NotLinear(term)
            return combined([(self.number(term, at), {CONSTANT: fmpq(1)})])
        if op == "entry" or is_one_matrix(term):
            return self._unknown(term, at)
        if op in _TRANSPARENT or (op == "transpose" and ONE in shape(term)) or (op == "trace" and is_scalar(args[0])):
            return self._form(args[0], at)
        if op in ("add", "neg"):
            return combined((1 if op == "add" else -1, self._form(arg, at)) for arg in args)
        if op == "sum":
            return combined((1, self._form(body, inside)) for body, inside in self._over(args[0], at))
        if op in ("mul", "div") or (op in ("matmul", "inner") and any(map(is_scalar, args))):
            factor, rest = self._known_factor(term)
            return combined([(self.number(factor, at), self._form(rest, at))])
        if op == "inner" or (op == "matmul" and is_scalar(term)):
            if any(self._is_known(arg) and not _is_zero(arg) for arg in args):
                raise NotLinear(term)
            return inner_product(self._form(args[0], at), self._form(args[1], at))
        if op == "trace" and args[0].op == "matmul":
            return self._form(inner(args[0].args[0].T, args[0].args[1]), at)
        if op == "cases":
            return self._form(args[1] if self.is_true(args[0], at) else args[2], at)
        if op == "max":
            return self._largest([self._form(body, inside) for body, inside in self._over(args[0], at)])
        if op == "abs" and is_scalar(term):
            return self._largest([self._form(-args[0], at), self._form(args[0], at)])
        return self._form(_unfolded(term), at)

    def _known_factor(self, term: Term) -> tuple[Term, Term]:
        """The known scalar of a product or quotient, and the rest."""
        first, second = term.args
        if term.op == "div":
            if not self._is_known(second):
                raise NotLinear(second)
            return ONE / second, first
        options = [(factor, rest) for factor, rest in ((first, second), (second, first)) if is_scalar(factor)]
        for factor, rest in options:
            if self._is_known(factor):
                return factor, rest
        # A step size or a constant is likelier to be a plain scalar than the quantity that it multiplies.
        raise NotLinear(min((factor for factor, _ in options), key=self._matrices_in))

    def _matrices_in(self, term: Term) -> int:
        return sum(has_members(symbol) or not is_scalar(symbol) for symbol in term.free if symbol.data in self.unknowns)

    def _largest(self, forms: list[Combination]) -> Combination:
        """One of them, under the constraint that it is the largest."""
        if not forms:
            raise NoInstance
        chosen = forms[self.choose(len(forms))]
        self._found += [Constraint(difference(chosen, other), ">=") for other in forms if other is not chosen]
        return chosen

    def _unknown(self, term: Term, at: Evaluator) -> Combination:
        matrix = term.args[0] if term.op == "entry" else term
        if not is_one_matrix(matrix):
            raise NotLinear(term)
        symbol, slot = owner(matrix), slot_of(matrix, at.sizes)
        if matrix is not symbol:
            self.sizes_used |= names_in(matrix.args[1])
        if not is_scalar(term):
            if slot not in self.problem.vectors:
                self.problem.vectors.append(slot)
            self.whole[symbol.data] = matrix
            return unknown(slot)
        place = Place(slot)
        if not is_scalar(matrix):
            place = Place(slot, self._size(term.args[1], at) - 1, self._size(term.args[2], at) - 1)
            self.by_entry.add(symbol.data)
        name = repr(place)
        if name not in self.places:
            self.places[name] = place
            self.problem.scalars.append(name)
        return unknown(name)


def _indices(term: Term) -> Iterator[str]:
    return (symbol.data for symbol in term.free if symbol.op == "index")


def _is_zero(term: Term) -> bool:
    if term.op in ("add", "neg", "transpose"):
        return all(map(_is_zero, term.args))
    return _is_zero(term.args[1]) if term.op == "mul" else is_zero(term)


def _has_length(term: Term) -> bool:
    """Whether it is a length or a root, perhaps times some factors."""
    if term.op == "div":
        return _has_length(term.args[0])
    if term.op == "mul":
        return smoothed(term) is term and any(map(_has_length, term.args))
    return term.op in ("fro", "sqrt")


def _unfolded(term: Term) -> Term:
    if OPS[term.op].define is None or term.op == "fro":
        raise NotLinear(term)
    return lower(unfold(term))
