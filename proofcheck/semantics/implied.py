"""Which side conditions the hypotheses imply, and what the others force of the sizes. It is for reading: no verdict
rests on it. It answers from the forms of terms, without search, and leaves a condition standing when in doubt."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache

from proofcheck.budgets.display import SideConditions
from proofcheck.core.conditions import domain_of
from proofcheck.core.kernel.formulas import Meter, conjuncts, not_
from proofcheck.core.kernel.size_solver import SizeSolver
from proofcheck.core.meaning.algebra import least_side
from proofcheck.core.meaning.logic import GUARDS, SIGNS, ge
from proofcheck.core.signature import columns, is_scalar, rows, sort_of
from proofcheck.core.sizes import canonical, is_size, known_nonnegative, same_size
from proofcheck.core.terms import ONE, ZERO, Rejected, Term, instantiate, node, subterms
from proofcheck.semantics.conditions import evaluated_parts, holding_throughout
from proofcheck.semantics.signs import NEGATIVE, NONNEGATIVE, NONZERO, NOUGHT, POSITIVE, KnownSigns, Signs

_COMPARED = {"gt": POSITIVE, "ge": NONNEGATIVE, "lt": NEGATIVE, "le": NEGATIVE | NOUGHT, "eq": NOUGHT, "ne": NONZERO}
_ENTRIES = {"entries_positive": POSITIVE, "entries_nonnegative": NONNEGATIVE, "entries_nonzero": NONZERO}
_BRANCHING = frozenset({"bind", "cases", "and", "or", "implies", "iff"})
"""A part of one of these need not have a value where the whole has."""
_AT_A_PLACE = frozenset({"member", "entry", "nth_random", "nth_function"})
_UNKNOWN, _SEMIDEFINITE, _DEFINITE = range(3)


class Known:
    """What lowered hypotheses say wherever a side condition of the conclusion is reached."""

    def __init__(self, hypotheses: Sequence[Term], conclusion: Term) -> None:
        places = list(dict.fromkeys(part.args[1] for part in subterms(conclusion) if part.op in _AT_A_PLACE))
        usable = holding_throughout(hypotheses, conclusion)
        self.facts = dict.fromkeys(fact for hypothesis in usable for fact in _facts(hypothesis, places))
        self.signs = KnownSigns(pair for fact in self.facts for pair in _signed(fact))
        self._of_sizes = [_ordered(fact) for fact in self.facts if _compares_sizes(fact)]
        self._definiteness = cache(self._definiteness_of)
        self._is_injective = cache(self._has_no_null_space)

    def implies(self, condition: Term) -> bool:
        op, args = condition.op, condition.args
        if condition in self.facts:
            return True
        if op in ("and", "or"):
            return (all if op == "and" else any)(map(self.implies, args))
        if op == "implies":
            return self.implies(args[1]) or (args[0].op == "lt" and self.implies(ge(*args[0].args)))
        if _compares_sizes(condition):
            with suppress(Rejected):
                return bool(SizeSolver(self._of_sizes, Meter(SideConditions.WORK)).decide(_ordered(condition)))
        if op in ("psd", "pd"):
            return self._definiteness(args[0]) >= (_DEFINITE if op == "pd" else _SEMIDEFINITE)
        if op == "invertible" or _is_column_rank(condition):
            return self._is_injective(args[0] if op == "invertible" else args[0].args[0])
        if op == "full_rank":
            return self._is_injective(args[0]) or self._is_injective(args[0].T)
        if op in _ENTRIES:
            return self.signs(args[0]) <= _ENTRIES[op]
        return op in SIGNS and is_scalar(args[0]) and self._compares(op, *args)

    def _compares(self, op: str, left: Term, right: Term) -> bool:
        signs = self.signs(left if right is ZERO else left - right)
        if right is ZERO and left.op in ("det", "trace", "sigma_min", "lambda_min", "lambda_max", "eigenvalue"):
            (matrix, *_), is_filled = left.args, known_nonnegative(rows(left.args[0]) - 1)
            if rows(matrix) is columns(matrix) and (level := self._definiteness(matrix)):
                signs &= POSITIVE if level == _DEFINITE and is_filled else NONNEGATIVE
            if left.op == "det" and self._is_injective(matrix):
                signs &= NONZERO
        if right is ZERO and left.op == "fro" and node("ne", left.args[0], ZERO) in self.facts:
            signs &= POSITIVE
        return signs <= _COMPARED[op]

    def forced_sizes(self, condition: Term) -> list[Term]:
        """The comparisons of sizes that the condition needs, and that the hypotheses leave open."""
        if condition.op not in ("invertible", "pd") and not _is_column_rank(condition):
            return []
        matrix = condition.args[0].args[0] if condition.op == "eq" else condition.args[0]
        needs = [ge(canonical(rows(factor)), canonical(columns(matrix))) for factor in _factors(matrix)]
        return [need for need in dict.fromkeys(needs) if not self.implies(need)]

    def _definiteness_of(self, matrix: Term) -> int:
        op, args = matrix.op, matrix.args
        if is_scalar(matrix) and (signs := self.signs(matrix)) <= NONNEGATIVE:
            return _DEFINITE if signs == POSITIVE else _SEMIDEFINITE
        if op in ("eye", "real_power") and len(args) <= 2 or node("pd", matrix) in self.facts:
            return _DEFINITE
        levels, factors = [_UNKNOWN], _factors(matrix)
        if op in ("transpose", "inv", "sqrtm", *GUARDS):
            levels = [self._definiteness(args[0])]
        elif op in ("mul", "div", "kron") and all(rows(arg) is columns(arg) for arg in args):
            levels = [min(map(self._definiteness, args))]
        elif op == "add" and all(parts := [self._definiteness(arg) for arg in args]):
            levels = parts
        elif op == "diag" and (signs := self.signs(args[0])) <= NONNEGATIVE:
            levels = [_DEFINITE if signs == POSITIVE else _SEMIDEFINITE]
        elif op == "matmul":
            levels = [self._congruence(factors)]
        level = max(*levels, _SEMIDEFINITE if node("psd", matrix) in self.facts else _UNKNOWN)
        return _DEFINITE if level and node("invertible", matrix) in self.facts else level

    def _congruence(self, factors: list[Term]) -> int:
        """Of `B.T @ S @ B`, where B may be a product and S may be missing."""
        if len(factors) < 2:
            return self._definiteness(factors[0]) if factors else _DEFINITE
        first, *inner, last = factors
        level = self._congruence(inner) if first.T is last else _UNKNOWN
        return level if self._is_injective(last) else min(level, _SEMIDEFINITE)

    def _has_no_null_space(self, matrix: Term) -> bool:
        op, args, is_square = matrix.op, matrix.args, same_size(rows(matrix), columns(matrix))
        if is_scalar(matrix) and self.signs(matrix) <= NONZERO:
            return True
        if self._is_said_to_have_full_rank(matrix) or self._is_said_to_have_full_rank(matrix.T):
            return is_square or self.implies(ge(rows(matrix), columns(matrix)))
        if any(node("eq", node("rank", each), columns(matrix)) in self.facts for each in (matrix, matrix.T)):
            return True
        if any(node(kind, matrix.T @ matrix) in self.facts for kind in ("invertible", "pd")):
            return True
        if node("eq", matrix.T @ matrix, node("eye", columns(matrix))) in self.facts:
            return True
        if op in ("inv", "expm", "cholesky", "qr_triangle"):
            return True
        if op in ("neg", "mul", "div", "matmul", "kron") and all(map(self._is_injective, args)):
            return True
        if op in ("sqrtm", "power", *GUARDS) or (op == "transpose" and is_square):
            return self._is_injective(args[0])
        if op == "diag":
            return self.signs(args[0]) <= NONZERO
        return is_square and (self._definiteness(matrix) == _DEFINITE or self._is_near_the_identity(matrix))

    def _is_said_to_have_full_rank(self, matrix: Term) -> bool:
        said = [node(kind, matrix) for kind in ("invertible", "full_rank", "orthogonal", "pd")]
        if any(each in self.facts for each in [*said, node("eq", node("rank", matrix), least_side(matrix))]):
            return True
        measures = ("sigma_min", "det") if rows(matrix) is columns(matrix) else ("sigma_min",)
        return any(self.signs(node(measure, matrix)) <= NONZERO for measure in measures)

    def _is_near_the_identity(self, matrix: Term) -> bool:
        if matrix.op != "add" or len(matrix.args) != 2 or matrix.args[0].op != "eye":
            return False
        rest = matrix.args[1].args[0] if matrix.args[1].op == "neg" else matrix.args[1]
        return any(self.signs(node(norm, rest) - ONE) == NEGATIVE for norm in ("spectral_radius", "sigma_max", "fro"))


def _facts(hypothesis: Term, places: list[Term]) -> Iterator[Term]:
    """Its parts, those about every index at each of the places, and that its own terms are defined."""
    for part in conjuncts(hypothesis):
        yield part
        if part.op == "for_all" and (index := part.args[0].args[0]).op == "index":
            low, high = index.args
            for place in places:
                if known_nonnegative(place - low) and known_nonnegative(high - place):
                    yield from _facts(instantiate(part.args[0], place), places)
        elif all(map(_is_reached_whole, part.args)):
            yield from domain_of(part)


def _is_reached_whole(term: Term) -> bool:
    return sort_of(term) == "matrix" and _BRANCHING.isdisjoint(part.op for part in evaluated_parts(term))


def _signed(fact: Term) -> Iterator[tuple[Term, Signs]]:
    if fact.op in SIGNS and all(map(is_scalar, fact.args)):
        left, right = fact.args
        yield left if right is ZERO else left - right, _COMPARED[fact.op]
    elif fact.op in _ENTRIES:
        yield fact.args[0], _ENTRIES[fact.op]
    elif fact.op in ("pd", "psd", "invertible") and is_scalar(fact.args[0]):
        yield fact.args[0], {"pd": POSITIVE, "psd": NONNEGATIVE, "invertible": NONZERO}[fact.op]


def _compares_sizes(statement: Term) -> bool:
    return statement.op in SIGNS and all(map(is_size, statement.args))


def _ordered(comparison: Term) -> Term:
    """As the arithmetic of sizes takes it."""
    op, args = comparison.op, comparison.args
    if op == "ne":
        return not_(node("eq", *args))
    return node({"ge": "le", "gt": "lt"}[op], *args[::-1]) if op in ("ge", "gt") else comparison


def _is_column_rank(statement: Term) -> bool:
    return (
        statement.op == "eq"
        and statement.args[0].op == "rank"
        and statement.args[1] is columns(*statement.args[0].args)
    )


def _factors(matrix: Term) -> list[Term]:
    """Those of a product of matrices, as far as it is short."""
    factors = [matrix]
    while len(factors) < SideConditions.FACTORS and any(factor.op == "matmul" for factor in factors):
        factors = [part for factor in factors for part in (factor.args if factor.op == "matmul" else [factor])]
    return factors
