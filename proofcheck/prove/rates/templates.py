"""A reserve with unknown numbers in it: multiples of what the state offers, by powers of time and of the parameters."""

from __future__ import annotations

from collections import Counter
from itertools import combinations_with_replacement, product
from typing import NamedTuple

import numpy as np

from proofcheck.budgets.functions import Templates
from proofcheck.core.kernel.formulas import gap
from proofcheck.core.kernel.normal import Algebra
from proofcheck.core.kernel.words import Monomial, upright
from proofcheck.core.sizes import canonical, is_size
from proofcheck.core.terms import ONE, Term, node, subterms
from proofcheck.prove.notation import inner, inv, power
from proofcheck.prove.polynomials import is_scalar, scalar_product
from proofcheck.prove.rates.margins import Margin
from proofcheck.prove.rates.timeline import Timeline, members, mentions, offset_of
from proofcheck.prove.squares.floats import Floats

_MAPS = ("call", "prox", "project")
_ROUNDING = 1e-9


class Summand(NamedTuple):
    """`time ** degree * parameters * quantity`."""

    quantity: Term
    degree: int
    parameters: tuple[tuple[Term, int], ...]

    def term(self, time: Term) -> Term:
        factors = [
            power(base if e > 0 else inv(base), abs(e)) for base, e in ((time, self.degree), *self.parameters) if e
        ]
        return scalar_product([*factors, self.quantity])


def quantities(margin: Margin) -> list[Term]:
    """Terms in time that do not change when the whole problem is shifted: gaps in value, and inner products."""
    timeline, algebra = margin.timeline, margin.timeline.scope.algebra
    state = _State(timeline, margin.term)
    if not state.points:
        return [*_inner_products(state.directions[:1]), ONE] if state.directions else []
    current, *others = state.points
    vectors = [current - anchor for anchor in state.anchors] or ([] if state.functions else [current])
    vectors += [other - current for other in others] + state.directions
    vectors = [vector for vector in vectors if algebra.shape(vector) == algebra.shape(current)]
    gaps = [
        node("call", function, current) - node("call", function, anchor)
        for function in state.functions
        for anchor in state.anchors[:1]
    ]
    return [*gaps, *_inner_products(vectors), ONE]


def _inner_products(vectors: list[Term]) -> list[Term]:
    return [inner(*pair) for pair in combinations_with_replacement(vectors[: Templates.MOST_VECTORS], 2)]


class _State:
    """What one step hands on to the next, as terms in time."""

    def __init__(self, timeline: Timeline, margin: Term) -> None:
        algebra, now = timeline.scope.algebra, timeline.now
        formulas = [fact.formula for fact in timeline.facts]
        calls = [part for part in subterms(margin, *formulas) if part.op in _MAPS and len(part.args) > 1]
        own = [member for member in members(margin) if mentions(member.args[1], now)]
        position = own[0].args[1] if own else now
        carried, constants = _recurrences(timeline)
        sequences = dict.fromkeys([*[member.args[0] for member in own], *carried])
        present = [node("member", sequence, position) for sequence in sequences]
        present = [member for member in present if not is_scalar(algebra, member)]
        located = {call.args[1].args[0] for call in calls if call.args[1].op == "member"}
        for formula in formulas:
            if formula.op == "eq" and all(side.op == "member" for side in formula.args):
                located.update(side.args[0] for side in formula.args)
        self.points = [member for member in present if member.args[0] in located or member in own]
        self.directions = [member for member in present if member not in self.points]
        fixed = [part for part in subterms(margin, *[call.args[1] for call in calls]) if part.op == "var"]
        fixed = [part for part in fixed if part in timeline.scope.symbols and not is_scalar(algebra, part)]
        self.anchors = [*fixed[:1], *constants]
        self.functions: dict[Term, None] = {}
        for function in dict.fromkeys(call.args[0] for call in calls if call.op == "call" and self.points):
            if not function.free <= timeline.scope.symbols or "function_of" in [part.op for part in subterms(function)]:
                continue
            value = node("call", function, self.points[0])
            if is_scalar(algebra, value):
                self.functions[function] = None
            elif function.op == "gradient_of":
                self.directions.append(value)
            else:
                has_fixed_point = any(f.op == "eq" and f.args[0].args[:2] == (function, f.args[1]) for f in formulas)
                (self.points if has_fixed_point else self.directions).append(value)


def _recurrences(timeline: Timeline) -> tuple[list[Term], list[Term]]:
    """The sequences that an equation takes from one step to the next, and the numbered members that it uses."""
    equations = [(index, fact.formula) for index, fact in timeline.about_each_step() if fact.formula.op == "eq"]
    offsets: dict[Term, set[int | None]] = {}
    for index, equation in equations:
        for member in members(equation):
            offsets.setdefault(member.args[0], set()).add(offset_of(member.args[1], index))
    used = members(*[equation for _, equation in equations])
    numbered = [member for member in used if canonical(member.args[1]).op == "number"]
    return [sequence for sequence, found in offsets.items() if len(found - {None}) > 1], numbered


class Units:
    """The rescalings that leave all facts true. A reserve changes under them as the margin does."""

    def __init__(self, algebra: Algebra, relations: list[Term]) -> None:
        self._algebra = algebra
        self._alike: list[Counter[Term]] = []
        for relation in relations:
            self._exponents(gap(relation))
        self._columns = list(dict.fromkeys(key for row in self._alike for key in row))
        matrix = np.array([[row[key] for key in self._columns] for row in [Counter(), *self._alike]], dtype=float)
        self._free = np.eye(len(self._columns)) - np.linalg.pinv(matrix, _ROUNDING) @ matrix

    def of(self, term: Term) -> Floats:
        exponents = self._exponents(term)
        return np.asarray(self._free @ np.array([exponents[key] for key in self._columns], dtype=float))

    def _exponents(self, term: Term) -> Counter[Term]:
        """Those of its first monomial. It is noted that the others have the same unit."""
        first, *others = [self._of_monomial(monomial) for monomial in self._algebra.normal(term).terms] or [Counter()]
        for other in others:
            other.subtract(first)
            self._alike.append(other)
        return first

    def _of_monomial(self, monomial: Monomial) -> Counter[Term]:
        found = Counter[Term]()
        for atom, exponent in (*monomial.scalars, *[(letter, 1) for letter in monomial.word]):
            found.update({key: value * exponent for key, value in self._of_atom(upright(atom)).items()})
        return found

    def _of_atom(self, atom: Term) -> dict[Term, float]:
        if atom.op == "loop":
            return dict(self._of_monomial(Monomial(word=atom.args)))
        if atom.op in ("inv", "sqrt"):
            share = -1 if atom.op == "inv" else 1 / 2
            return {key: value * share for key, value in self._exponents(atom.args[0]).items()}
        if is_size(atom) or atom.op in ("power", "exp", "log"):
            return {}
        return {atom.args[0] if atom.op in ("member", "call") else atom: 1}


def summands(
    margin: Margin, offered: list[Term], relations: list[Term], scalars: list[Term], degree: int
) -> list[Summand]:
    """All with the unit of the margin, up to that degree in time. The relations are those of one step."""
    timeline = margin.timeline
    algebra = timeline.scope.algebra
    units = Units(algebra, [*relations, node("le", 0 * margin.term, margin.term)])
    of_scalars = np.array([units.of(scalar) for scalar in scalars]).reshape(len(scalars), len(units.of(ONE)))
    choices = [
        exponents
        for exponents in product(Templates.EXPONENTS, repeat=len(scalars))
        if sum(map(abs, exponents)) <= Templates.HIGHEST_DEGREE
    ]
    found = []
    for quantity in offered:
        lacking = units.of(margin.term) - units.of(quantity)
        fitting = [each for each in choices if np.allclose(np.array(each) @ of_scalars, lacking, atol=_ROUNDING)]
        for exponents in sorted(fitting, key=_plainness)[: Templates.MOST_COEFFICIENTS]:
            parameters = tuple((scalar, e) for scalar, e in zip(scalars, exponents, strict=True) if e)
            found += [Summand(quantity, power_of_time, parameters) for power_of_time in range(degree + 1)]
    return found


def _plainness(exponents: tuple[int, ...]) -> tuple[int, int]:
    return sum(e < 0 for e in exponents), sum(map(abs, exponents))
