"""Plans: rational steps that turn random matrices into ones that meet the hypotheses.

A plan only proposes. It makes random choices, may leave a hypothesis to luck, and is always checked.
The same steps run in floats to screen, and exactly to build the instance that is decided.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from fractions import Fraction
from itertools import permutations

import numpy as np
from numpy.random import Generator

from proofcheck.core.meaning.algebra import pinv
from proofcheck.core.meaning.arithmetic import eye, inner, ones, total, unit, zeros
from proofcheck.core.meaning.calculus import jacobian
from proofcheck.core.meaning.entrywise import abs_, fro, maximum, minimum, sign
from proofcheck.core.meaning.structure import column_range, diag, entry, unvec, vec
from proofcheck.core.signature import Op, Unsupported, columns, is_scalar, like_first, lower, rows, shape
from proofcheck.core.symbols import var
from proofcheck.core.terms import ONE, ZERO, Term, free_symbols, number, rewrite, subterms
from proofcheck.numbers.floats import FLOATS
from proofcheck.numbers.system import System, transposed
from proofcheck.numbers.values import TRUE, Array
from proofcheck.ops.registry import implement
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
from proofcheck.semantics.evaluator import Evaluator

_MOST_UNKNOWNS, _ALL_REFLECTIONS = 36, 12
_INSIDE = number(1 - Fraction(1, 2**16))


def reflected(system: System, normals: Array) -> Array:
    result = system.eye(normals.shape[1])
    # Each reflection lengthens every entry, so a large matrix gets only a few.
    for k in range(normals.shape[2] if normals.shape[1] <= _ALL_REFLECTIONS else min(normals.shape[2], 3)):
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


class Planner:
    def __init__(self, changeable: set[str], rng: Generator) -> None:
        self.changeable, self.rng, self.plan = changeable, rng, Plan()
        self.way = self._way() if rng.random() < 0.6 else None
        """How all inequalities are met; otherwise each has a way of its own."""
        self.formed: set[Term] = set()
        """Symbols whose form a further change would spoil."""

    def __call__(self, statements: list[Term]) -> Plan:
        simple = list(dict.fromkeys(atom for statement in statements for atom in atoms(statement, self.rng)))
        simple = entries_joined([atom for atom in simple if is_grounded(atom)])
        simple = [simple[k] for k in self.rng.permutation(len(simple))]
        self.free = {s for s in free_symbols(*simple) if s.op == "var" and s.data in self.changeable}
        self.symmetric = {atom.args[0] for atom in simple if atom.op in ("symmetric", "psd", "pd")}
        simple.sort(key=lambda atom: (len(atom.free) > 1, atom.op != "symmetric"))
        rest = [atom for atom in simple if not self._form(atom)]
        self._equations([atom for atom in rest if atom.op == "eq"], simple)
        bounds = [atom for atom in rest if atom.op in ("le", "lt")]
        for lower_bound, upper_bound in permutations(bounds[:12], 2):
            if {lower_bound, upper_bound} <= set(bounds) and self._interval(lower_bound, upper_bound):
                bounds = [atom for atom in bounds if atom not in (lower_bound, upper_bound)]
        for atom in bounds:
            self._inequality(atom)
        return self.plan

    def _extra(self, height: Term, width: Term) -> Term:
        name = f" {len(self.plan.extras)}"
        self.plan.extras[name] = int(height.data), int(width.data)
        return var(name, height, width)

    def _make(self, term: Term, wanted: Term, forms: bool = True) -> bool:
        """Rather change a symbol that has no form yet."""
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
        op, rng = atom.op, self.rng
        if not atom.args or self.free.isdisjoint(atom.free):
            return True
        term = atom.args[0]
        frame = orthonormal_frame(atom)
        if (sphere := sphere_of(atom)) and (frame is None or rng.random() < 0.5):
            return self._sphere(*sphere)
        if frame in self.symmetric:
            basis, signs = (
                reflections(self._extra(*shape(term))),
                sign(self._extra(rows(term), ONE) + ones(rows(term), 1) / 3),
            )
            return self._make(term, basis @ diag(signs) @ basis.T)
        if frame is not None:
            turned = reflections(self._source(frame, *shape(frame)))
            return rows(frame).data >= columns(frame).data and self._make(
                frame, column_range(turned, 1, columns(frame))
            )
        if op == "symmetric":
            return self._make(term, _mirrored(term), forms=False)
        if op in ("psd", "pd"):
            root = self._source(term, *shape(term))
            if rng.random() < 0.08:
                return self._make(term, _mirrored(root))
            ridge = [abs_(self._extra(ONE, ONE)) / 1024 * eye(rows(term))] if op == "pd" and rng.random() < 0.3 else []
            return self._make(term, total([root @ root.T, *ridge]))
        if op in ("entries_positive", "entries_nonnegative"):
            return self._make(term, abs_(term))
        if op in ("within", "same_space"):
            return self._subspace(*atom.args[:: -1 if op == "same_space" and rng.random() < 0.5 else 1])
        ranks = [part for part in subterms(atom) if part.op == "rank"]
        return len(ranks) == 1 and op in OPPOSITES and self._rank(atom, ranks[0])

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
        with_rank = [rewrite(atom, lambda t, r=r: number(r) if t is counted else t) for r in range(most + 1)]  # type: ignore[misc]
        if with_rank[0].free:
            return False
        allowed = [r for r, case in enumerate(with_rank) if Evaluator(FLOATS, {}, {})(case).outcome()[0] == TRUE]
        chosen = allowed[-1 if self.rng.random() < 0.7 else self.rng.integers(len(allowed))] if allowed else most
        if chosen == most:
            return True
        if not chosen:
            return self._make(matrix, zeros(height, width))
        if matrix in self.symmetric:
            kept = column_range(matrix, 1, chosen)
            return self._make(
                matrix, kept @ kept.T if matrix in self.formed else _signed(kept, self._extra(*[number(chosen)] * 2))
            )
        factor = column_range(self._source(matrix, height, width), 1, chosen)
        return self._make(matrix, factor @ self._extra(number(chosen), width))

    def _equations(self, pending: list[Term], everything: list[Term]) -> None:
        """Solve for one symbol at a time, taking together all equations that are linear in it."""
        settled: set[Term] = set()
        while pending:
            atom = pending.pop(0)
            if len(pending) > _MOST_UNKNOWNS and not is_scalar(atom.args[0]):
                continue
            if self.rng.random() < (0.25 if atom.free & self.formed == atom.free else 0.7) and (
                solved := self._linear(atom, everything, settled)
            ):
                pending = [other for other in pending if other not in solved]
            else:
                left, right = atom.args[:: 1 if self.rng.random() < 0.5 else -1]
                solved = [atom] if self._toward(left, right, right) or self._toward(right, left, left) else []
                solved = solved or self._linear(atom, everything, settled)
            settled.update(*[other.free for other in solved])

    def _toward(self, side: Term, other: Term, wanted: Term) -> bool:
        """Move one side of a relation, by a symbol that the other side does not mention."""
        free, self.free = self.free, self.free - other.free
        made = self._make(side, wanted, forms=False)
        self.free = free
        return made

    def _linear(self, atom: Term, everything: list[Term], settled: set[Term]) -> list[Term]:
        options = []
        for symbol in free_symbols(atom):
            if (
                symbol in self.free
                and rows(symbol).data * columns(symbol).data <= _MOST_UNKNOWNS
                and symbol in linear_symbols(atom)
            ):
                together = [other for other in everything if symbol in linear_symbols(other)]
                merit = len(together) - 1.5 * (symbol in self.formed) - (symbol in settled) + 1.6 * self.rng.random()
                options.append((merit, symbol, together))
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
        if middle is not same or not middle.free or self.rng.random() < 0.3:
            return False
        share = abs_(middle) / (1 + abs_(middle))
        wanted = low + share * (high - low) if self.rng.random() < 0.5 else high - share * (high - low)
        return self._toward(middle, low + high, wanted)

    def _way(self) -> str:
        return str(self.rng.choice(["reflect", "clip", "edge", "luck"], p=[0.3, 0.35, 0.25, 0.1]))

    def _inequality(self, atom: Term) -> None:
        """Reflect a violation into the allowed side, clip it to the boundary, or move all onto the boundary."""
        low, high = atom.args
        way = self.way or self._way()
        inside = _INSIDE if atom.op == "lt" or self.rng.random() < 0.6 else ONE
        sides = [(low, high, -1), (high, low, 1)]
        for side, bound, away in sides[:: 1 if self.rng.random() < 0.5 else -1] if way != "luck" else ():
            if atom.op == "lt" and bound is ZERO or way == "reflect" or (bound is ZERO and self.rng.random() < 0.6):
                gap = abs_(side - bound)
                # Between 0 and a bound, as lengths must be and step sizes tend to.
                squeezed = abs_(side) * bound / (abs_(side) + abs_(bound))
                wanted = squeezed if away < 0 and bound is not ZERO and self.rng.random() < 0.7 else bound + away * gap
            else:
                edge = bound + away * ((1 - inside) * abs_(bound))
                wanted = edge if way == "edge" else (maximum if away > 0 else minimum)(side, edge)
            if self._toward(side, bound, wanted):
                return


def _signed(factor: Term, middle: Term) -> Term:
    return factor @ _mirrored(middle) @ factor.T
