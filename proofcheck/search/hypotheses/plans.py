"""Plans: rational steps that turn random matrices into ones that meet the hypotheses.

A plan only proposes. It makes random choices, may leave a hypothesis to luck, and is always checked.
The same steps run in floats to screen, and exactly to build the instance that is decided.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import Enum
from fractions import Fraction
from itertools import permutations
from typing import TypeVar

import numpy as np
from numpy.random import Generator

from proofcheck.budgets.search import Planning
from proofcheck.core.meaning.algebra import pinv
from proofcheck.core.meaning.arithmetic import eye, inner, ones, unit, zeros
from proofcheck.core.meaning.calculus import jacobian
from proofcheck.core.meaning.entrywise import abs_, fro, maximum, minimum, sign
from proofcheck.core.meaning.expectation import degree
from proofcheck.core.meaning.structure import column_range, diag, entry, unvec, vec
from proofcheck.core.signature import Op, Unsupported, columns, is_scalar, like_first, lower, rows, shape
from proofcheck.core.symbols import var
from proofcheck.core.terms import ONE, ZERO, Term, free_symbols, number, rewrite, subterms
from proofcheck.numbers.system import System, transposed
from proofcheck.numbers.values import Array
from proofcheck.ops.registry import implement
from proofcheck.search.hypotheses.equations import AUXILIARY
from proofcheck.search.hypotheses.forms import (
    OPPOSITES,
    atoms,
    entries_joined,
    is_grounded,
    linear_symbols,
    orthonormal_frame,
    residuals,
    sphere_of,
    stacked,
)
from proofcheck.search.hypotheses.isolation import Update, isolate
from proofcheck.semantics.evaluator import is_one_matrix
from proofcheck.semantics.shapes import holds_at

_INSIDE = number(1 - Fraction(1, 2**16))
"""Just inside a bound, as a share of it, so that rounding an irrational step does not cross it."""
_RIDGE = Fraction(1, 1024)
_ENTRY_SIGNS = ("entries_positive", "entries_nonnegative")

T = TypeVar("T")


class _Chance:
    """How often a plan takes each of its choices. None is certain, since each excludes instances that another finds."""

    ONE_WAY_FOR_ALL = 0.6
    """All inequalities are met in the same way, so that all can be at their boundaries at once."""
    SPHERE_FOR_A_UNIT_VECTOR = 0.5
    LUCKY_DEFINITE = 0.08
    """A matrix is only made symmetric, which keeps the small integers of its draw."""
    RIDGE = 0.3
    """A definite matrix gets a small multiple of the identity, so that singular draws come out nearly singular."""
    HIGHEST_RANK = 0.7
    LINEAR_SOLVE = 0.7
    LINEAR_SOLVE_IF_FORMED = 0.25
    """An equation is solved as a linear system, and not by isolating a symbol. That spoils a form such as symmetry."""
    INTERVAL = 0.7
    JUST_INSIDE = 0.6
    REFLECT_AT_ZERO = 0.6
    """Clipping at a bound of 0 would make most values zero."""
    SQUEEZE = 0.7
    RESCALE = 0.85


class _Way(Enum):
    """To meet an inequality, with its chance."""

    REFLECT = 0.3
    """Mirror a violation into the allowed side."""
    CLIP = 0.35
    """Move a violation to the boundary."""
    EDGE = 0.25
    """Move every draw to the boundary."""
    LUCK = 0.1


def reflected(system: System, normals: Array) -> Array:
    result = system.eye(normals.shape[1])
    _, size, count = normals.shape
    if size > Planning.LARGEST_FULLY_REFLECTED:
        count = min(count, Planning.REFLECTIONS_OF_A_LARGE_MATRIX)
    for k in range(count):
        normal = normals[:, :, k : k + 1]
        length = system.matmul(transposed(normal), normal)
        twice = (normal + normal) / np.where(length == 0, system.number(1), length)
        result = result - system.matmul(system.matmul(result, twice), transposed(normal))
    return result


reflections = Op("reflections", internal=True, shape=lambda a: (rows(a), rows(a)))
"""The product of the reflections along the columns: rational, and every small orthogonal matrix is one."""
implement("reflections", value=reflected)

_mirrored = Op("mirrored", internal=True, shape=like_first)
implement("mirrored", value=lambda system, a: np.where(np.tri(a.shape[1], dtype=bool), transposed(a), a))


@dataclass
class Plan:
    steps: list[list[Update]] = field(default_factory=list)
    """The updates of one step happen at once."""
    extras: dict[str, tuple[int, int]] = field(default_factory=dict)
    """Further random matrices that the steps use."""
    exact_bits: int = Planning.LONGEST_ENTRY_BITS
    """A longer entry of an exact instance is rounded."""


class Planner:
    """Makes one plan, for statements that are written out at given sizes."""

    def __init__(self, changeable: set[str], rng: Generator) -> None:
        self.changeable, self.rng, self.plan = changeable, rng, Plan()
        self.way = self._some_way() if self._happens(_Chance.ONE_WAY_FOR_ALL) else None
        """How all inequalities are met; otherwise each has a way of its own."""
        self.free: set[Term] = set()
        """Symbols that a step may change."""
        self.symmetric: set[Term] = set()
        self.formed: set[Term] = set()
        """Symbols whose form a further change would spoil."""

    def __call__(self, statements: list[Term]) -> Plan:
        """First the forms of single matrices, then the equations, and last the inequalities."""
        simple = list(dict.fromkeys(atom for statement in statements for atom in atoms(statement, self.rng)))
        simple = entries_joined([atom for atom in simple if is_grounded(atom)])
        simple = [simple[k] for k in self.rng.permutation(len(simple))]
        self.free = {s for s in free_symbols(*simple) if is_one_matrix(s) and s.data in self.changeable}
        self.symmetric = {atom.args[0] for atom in simple if atom.op in ("symmetric", "psd", "pd")}
        simple.sort(key=lambda atom: (len(atom.free) > 1, atom.op != "symmetric"))
        rest = [atom for atom in simple if not self._form(atom)]
        positive = {atom.args[0] for atom in simple if atom.op in _ENTRY_SIGNS} & self.free
        self._equations([atom for atom in rest if atom.op == "eq" and not self._normalised(atom, positive)], simple)
        bounds = [atom for atom in rest if atom.op in ("le", "lt")]
        for lower_bound, upper_bound in permutations(bounds[: Planning.BOUNDS_PAIRED], 2):
            if {lower_bound, upper_bound} <= set(bounds) and self._interval(lower_bound, upper_bound):
                bounds = [atom for atom in bounds if atom not in (lower_bound, upper_bound)]
        for atom in bounds:
            self._inequality(atom)
        return self.plan

    def _happens(self, chance: float) -> bool:
        return self.rng.random() < chance

    def _in_either_order(self, first: T, second: T) -> tuple[T, T]:
        return (first, second) if self._happens(0.5) else (second, first)

    def _extra(self, height: Term, width: Term) -> Term:
        name = f"{AUXILIARY}{len(self.plan.extras)}"
        self.plan.extras[name] = int(height.data), int(width.data)
        return var(name, height, width)

    def _make(self, term: Term, wanted: Term, forms: bool = True) -> bool:
        """Add a step after which the term has the wanted value. Rather change a symbol that has no form yet."""
        for free in (self.free - self.formed, self.free):
            if updates := isolate(term, wanted, free, self.rng):
                self.plan.steps.append(updates)
                if forms:
                    self.formed.update(symbol for symbol, _ in updates)
                return True
        return False

    def _source(self, term: Term, height: Term, width: Term) -> Term:
        """A random matrix to build the term from: its own draw if it has one, which keeps the draws' themes."""
        symbol = term.args[0] if term.op == "transpose" else term
        fits = symbol in self.free and symbol not in self.formed and shape(term) == (height, width)
        return term if fits else self._extra(height, width)

    def _form(self, atom: Term) -> bool:
        """Give a matrix the form that the statement asks for. False if it asks for none, or that cannot be done."""
        if not atom.args or self.free.isdisjoint(atom.free):
            return True
        op, term = atom.op, atom.args[0]
        frame = orthonormal_frame(atom)
        if (sphere := sphere_of(atom)) and (frame is None or self._happens(_Chance.SPHERE_FOR_A_UNIT_VECTOR)):
            return self._sphere(*sphere)
        if frame is not None:
            return self._orthonormal(frame)
        if op == "symmetric":
            return self._make(term, _mirrored(term), forms=False)
        if op in ("psd", "pd"):
            return self._semidefinite(term, strictly=op == "pd")
        if op in _ENTRY_SIGNS:
            return self._make(term, abs_(term))
        if op == "within":
            return self._subspace(*atom.args)
        if op == "same_space":
            return self._subspace(*self._in_either_order(*atom.args))
        ranks = [part for part in subterms(atom) if part.op == "rank"]
        return len(ranks) == 1 and op in OPPOSITES and self._rank(atom, ranks[0])

    def _orthonormal(self, frame: Term) -> bool:
        height, width = shape(frame)
        if frame in self.symmetric:
            basis = reflections(self._extra(height, width))
            # Shifted off the integers, so that no sign is 0.
            signs = sign(self._extra(height, ONE) + ones(height, 1) / 3)
            return self._make(frame, basis @ diag(signs) @ basis.T)
        turned = reflections(self._source(frame, height, width))
        return height.data >= width.data and self._make(frame, column_range(turned, 1, width))

    def _semidefinite(self, matrix: Term, strictly: bool) -> bool:
        root = self._source(matrix, *shape(matrix))
        if self._happens(_Chance.LUCKY_DEFINITE):
            return self._make(matrix, _mirrored(root))
        wanted = root @ root.T
        if strictly and self._happens(_Chance.RIDGE):
            wanted += _RIDGE * abs_(self._extra(ONE, ONE)) * eye(rows(matrix))
        return self._make(matrix, wanted)

    def _sphere(self, term: Term, radius: Term) -> bool:
        """Normalise, which rounds; then land on the sphere exactly, by a reflection that moves no unit vector."""
        first = unit(rows(vec(term)), 1)
        normal = vec(term) + first
        point = (2 * entry(normal, 1, 1) / inner(normal, normal)) * normal - first
        return self._make(term, term / fro(term), forms=False) and self._make(term, radius * unvec(point, *shape(term)))

    def _subspace(self, small: Term, large: Term) -> bool:
        if small.op == large.op == "null":
            small, large = (side.with_args(side.args[0].T) for side in (large, small))
        elif small.op not in ("col", "row"):
            return False
        matrix = small.args[0].T if small.op == "row" else small.args[0]
        span = large.args[0] if small.op == "null" else large
        return self._make(matrix, span @ self._extra(columns(span), columns(matrix)))

    def _rank(self, atom: Term, counted: Term) -> bool:
        (matrix,) = counted.args
        height, width = shape(matrix)
        most = int(min(height.data, width.data))
        cases = [_with_value(atom, counted, value) for value in range(most + 1)]
        if cases[0].free:
            return False
        allowed = [value for value, case in enumerate(cases) if holds_at(case, {})] or [most]
        chosen = allowed[-1 if self._happens(_Chance.HIGHEST_RANK) else self.rng.integers(len(allowed))]
        if chosen == most:
            return True
        if not chosen:
            return self._make(matrix, zeros(height, width))
        if matrix in self.symmetric:
            kept = column_range(matrix, 1, chosen)
            # One that has its form already is semidefinite, and must stay so.
            if matrix in self.formed:
                return self._make(matrix, kept @ kept.T)
            return self._make(matrix, kept @ _mirrored(self._extra(number(chosen), number(chosen))) @ kept.T)
        factor = column_range(self._source(matrix, height, width), 1, chosen)
        return self._make(matrix, factor @ self._extra(number(chosen), width))

    def _normalised(self, equation: Term, positive: set[Term]) -> bool:
        """Meet a fixed total of positive entries by scaling them, which keeps their signs as a projection would not."""
        for side, total in (equation.args, equation.args[::-1]):
            if total.op == "number" and total.data > 0 and len(side.free) == 1 and side.free <= positive:
                (weights,) = side.free
                if degree(side, weights) == 1 and self._happens(_Chance.RESCALE):
                    self.plan.steps.append([(weights, (total / side) * weights)])
                    return True
        return False

    def _equations(self, pending: list[Term], everything: list[Term]) -> None:
        """Solve for one symbol at a time, taking together all equations that are linear in it."""
        settled: set[Term] = set()
        while pending:
            atom = pending.pop(0)
            if len(pending) > Planning.MOST_EQUATIONS and not is_scalar(atom.args[0]):
                continue
            chance = _Chance.LINEAR_SOLVE_IF_FORMED if atom.free <= self.formed else _Chance.LINEAR_SOLVE
            if self._happens(chance) and (solved := self._linear(atom, everything, settled)):
                pending = [other for other in pending if other not in solved]
            else:
                left, right = self._in_either_order(*atom.args)
                is_isolated = self._toward(left, right, right) or self._toward(right, left, left)
                solved = [atom] if is_isolated else self._linear(atom, everything, settled)
            settled.update(*[other.free for other in solved])

    def _toward(self, side: Term, other: Term, wanted: Term) -> bool:
        """Move one side of a relation, by a symbol that the other side does not mention."""
        free, self.free = self.free, self.free - other.free
        made = self._make(side, wanted, forms=False)
        self.free = free
        return made

    def _linear(self, atom: Term, everything: list[Term], settled: set[Term]) -> list[Term]:
        """Project a symbol onto the solutions of all equations that are linear in it, and return those."""
        options = []
        for symbol in free_symbols(atom):
            is_small = symbol in self.free and rows(symbol).data * columns(symbol).data <= Planning.MOST_UNKNOWNS
            if is_small and symbol in linear_symbols(atom):
                together = [other for other in everything if symbol in linear_symbols(other)]
                # Many equations at once are good, spoiling a form or an earlier equation is bad, and luck has a say.
                harm = (1.5 if symbol in self.formed else 0) + (1 if symbol in settled else 0)
                options.append((len(together) - harm + 1.6 * self.rng.random(), symbol, together))
        if not options:
            return []
        _, symbol, together = max(options, key=lambda option: option[0])
        vanishing = stacked(residuals(together))
        try:
            slope = lower(jacobian(vanishing, symbol))
        except Unsupported:
            return []
        self.plan.steps.append([(symbol, symbol - unvec(pinv(slope) @ vanishing, *shape(symbol)))])
        return together

    def _interval(self, lower_bound: Term, upper_bound: Term) -> bool:
        """Two bounds on one term, which would undo each other if met in turn."""
        (low, middle), (same, high) = lower_bound.args, upper_bound.args
        if middle is not same or not middle.free or not self._happens(_Chance.INTERVAL):
            return False
        start, end = self._in_either_order(low, high)
        share = abs_(middle) / (1 + abs_(middle))
        return self._toward(middle, low + high, start + share * (end - start))

    def _some_way(self) -> _Way:
        ways = list(_Way)
        return ways[self.rng.choice(len(ways), p=[way.value for way in ways])]

    def _inequality(self, atom: Term) -> None:
        """Move whichever side can be moved."""
        way = self.way or self._some_way()
        if way is _Way.LUCK:
            return
        low, high = atom.args
        for side, bound in self._in_either_order((low, high), (high, low)):
            if self._toward(side, bound, self._allowed_value(side, bound, side is low, atom.op == "lt", way)):
                return

    def moved_inside(self, side: Term, bound: Term, is_below: bool, is_strict: bool) -> Term:
        """A value for one side of an inequality that meets it, in some way that is not left to luck."""
        way = self.way or self._some_way()
        return self._allowed_value(side, bound, is_below, is_strict, _Way.CLIP if way is _Way.LUCK else way)

    @staticmethod
    def just_inside(bound: Term, is_below: bool) -> Term:
        return bound + (-1 if is_below else 1) * ((1 - _INSIDE) * abs_(bound))

    def _allowed_value(self, side: Term, bound: Term, is_below: bool, is_strict: bool, way: _Way) -> Term:
        inward = -1 if is_below else 1
        if way is _Way.REFLECT or (bound is ZERO and (is_strict or self._happens(_Chance.REFLECT_AT_ZERO))):
            if is_below and bound is not ZERO and self._happens(_Chance.SQUEEZE):
                # Between 0 and the bound, as lengths must be and step sizes tend to.
                return abs_(side) * bound / (abs_(side) + abs_(bound))
            return bound + inward * abs_(side - bound)
        edge = self.just_inside(bound, is_below) if is_strict or self._happens(_Chance.JUST_INSIDE) else bound
        return edge if way is _Way.EDGE else (minimum if is_below else maximum)(side, edge)


def _with_value(statement: Term, part: Term, value: int) -> Term:
    return rewrite(statement, lambda term: number(value) if term is part else term)
