"""Terms as linear forms in the unknowns, whose coefficients are polynomials in the parameters."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, reduce
from typing import Any, NamedTuple

from flint import fmpq, fmpq_mpoly_ctx

from proofcheck.budgets.functions import OneStep
from proofcheck.core.kernel.normal import Algebra
from proofcheck.core.kernel.words import Number, power_term
from proofcheck.core.terms import ONE, ZERO, Term, fingerprint, node, number
from proofcheck.prove.classes.atoms import Roles, products
from proofcheck.prove.facts import total
from proofcheck.prove.polynomials import scalar_product, scaled

Polynomial = Any
"""FLINT's, in `RING`."""
RING = fmpq_mpoly_ctx.get(("v", OneStep.MOST_PARAMETERS + OneStep.MOST_FREE_MULTIPLIERS), "degrevlex")
VARIABLES = RING.gens()
"""First those for parameters, then those for multipliers that are still to be chosen."""
NOUGHT, UNITY = RING.constant(0), RING.constant(1)


class Stuck(Exception):
    """The method cannot go on with this goal."""


class Key(NamedTuple):
    """A product of unknown scalars, perhaps times a vector."""

    atoms: tuple[Term, ...] = ()
    vector: Term | None = None

    @property
    def term(self) -> Term:
        factors = [*self.atoms, self.vector] if self.vector else self.atoms
        return scalar_product(factors) if factors else ONE


Form = dict[Key, Polynomial]
CONSTANT = Key()


def fraction(value: Any) -> Fraction:
    return Fraction(int(value.p), int(value.q))


def constant(value: Number) -> Polynomial:
    return RING.constant(fmpq(value.numerator, value.denominator))


def variables_of(poly: Polynomial) -> list[int]:
    return [place for place, degree in enumerate(poly.degrees()) if degree > 0]


def by_powers(poly: Polynomial, variable: int) -> list[Polynomial]:
    """The coefficients of the powers of one variable, from the lowest."""
    found = []
    while poly:
        poly, lowest = divmod(poly, VARIABLES[variable])
        found.append(lowest)
    return found


def divided_out(poly: Polynomial, line: Polynomial, variable: int, degree: int) -> tuple[Polynomial, Polynomial]:
    """That power of the line's slope in the variable, and the remainder of its product with the polynomial."""
    rest, slope = by_powers(line, variable)
    powers = enumerate(by_powers(poly, variable))
    return slope**degree, sum((part * (-rest) ** power * slope ** (degree - power) for power, part in powers), NOUGHT)


def common_factor(polys: Iterable[Polynomial]) -> Polynomial:
    found = NOUGHT
    for poly in polys:
        found = found.gcd(poly)
        if found.is_one():
            break
    return found


def common_multiple(polys: Iterable[Polynomial]) -> Polynomial:
    return reduce(lambda first, second: first * (second / first.gcd(second)), polys, UNITY)


def combination(*parts: tuple[Polynomial, dict[Any, Polynomial]]) -> dict[Any, Polynomial]:
    """The sum of these multiples of linear forms."""
    found: dict[Any, Polynomial] = {}
    for factor, form in parts:
        for key, value in form.items():
            found[key] = found[key] + factor * value if key in found else factor * value
    return {key: value for key, value in found.items() if value}


def times(scalar: Term, witness: Term) -> Term:
    """A multiple of a witness, whose shape its form does not show."""
    return witness if scalar is ONE else scalar if witness is ONE else node("mul", scalar, witness)


class Reader:
    """From terms to forms and back."""

    def __init__(self, algebra: Algebra, roles: Roles) -> None:
        self.algebra, self.roles = algebra, roles
        self.parameters: list[Term] = []
        """The atom that each variable stands for."""
        self._forms: dict[Term, Form] = {}

    def form(self, term: Term) -> Form:
        if term not in self._forms:
            parts = []
            for coefficient, atoms, vector in products(self.algebra, term):
                poly, unknowns = constant(coefficient), []
                for atom in atoms.elements():
                    if self.roles.is_parameter(atom):
                        poly *= self.variable(atom)
                    else:
                        unknowns.append(atom)
                parts.append((poly, {Key(tuple(sorted(unknowns, key=fingerprint)), vector): UNITY}))
            self._forms[term] = combination(*parts)
        return self._forms[term]

    def polynomial(self, term: Term) -> Polynomial | None:
        """None unless the term is made of parameters alone."""
        form = self.form(term)
        return form.get(CONSTANT, NOUGHT) if form.keys() <= {CONSTANT} else None

    def variable(self, atom: Term) -> Polynomial:
        if atom not in self.parameters:
            if len(self.parameters) == OneStep.MOST_PARAMETERS:
                raise Stuck("too many parameters")
            self.parameters.append(atom)
        return VARIABLES[self.parameters.index(atom)]

    def term(self, poly: Polynomial) -> Term:
        summands = []
        for exponents, value in poly.terms():
            factors = [power_term(atom, int(e)) for atom, e in zip(self.parameters, exponents, strict=False) if e]
            summands.append(scaled(fraction(value), scalar_product(factors)) if factors else number(fraction(value)))
        return total(summands) if summands else ZERO

    def form_term(self, form: Form) -> Term:
        return total([times(self.term(value), key.term) for key, value in form.items()])


class Elimination(NamedTuple):
    """A form was multiplied by a positive scale, and then a multiple of an equation was taken off."""

    scale: Polynomial
    multiple: Form
    equation: Row


@dataclass(frozen=True, eq=False)
class Row:
    """A form, and how it came from that of a witness: `form` is `scale * source - removed`."""

    reader: Reader
    source: Term
    form: Form
    steps: tuple[Elimination, ...] = ()

    def after(self, step: Elimination, form: Form) -> Row:
        return Row(self.reader, self.source, form, (*self.steps, step))

    @cached_property
    def scale(self) -> Polynomial:
        return reduce(lambda product, step: product * step.scale, self.steps, UNITY)

    @cached_property
    def removed(self) -> list[Term]:
        """Witnesses that are zero."""
        found, later = [], UNITY
        for scale, multiple, equation in reversed(self.steps):
            factor = self.reader.form_term(combination((later, multiple)))
            is_vector = any(key.vector for key in multiple)
            found.append(times(equation.zero, factor) if is_vector else times(factor, equation.zero))
            later *= scale
        return found

    def witness(self, scale: Term) -> Term:
        """One whose value is the form, given one whose value is the scale."""
        return total([times(scale, self.source), *[node("neg", part) for part in self.removed]])

    @cached_property
    def zero(self) -> Term:
        """For an equation, the witness whose value is the form."""
        return self.witness(self.reader.term(self.scale))
