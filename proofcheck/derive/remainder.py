"""What is left when a difference does not reduce to zero.

That alone refutes nothing: a hypothesis may be unused, or two values such as `exp(2 * t)` and `exp(t)` related. Its
value at an instance depends on neither, so that is what the other engines are compared with.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from flint import arb

from proofcheck.budgets.evidence import Deciding
from proofcheck.derive.differentiation import Differentiator
from proofcheck.derive.fractions import Quotient
from proofcheck.numbers.certified import certified
from proofcheck.semantics.instance import Instance


@dataclass(frozen=True)
class Remainder:
    evaluate: Differentiator
    differences: list[Quotient]
    """Left minus right, for the entries where that is not plainly zero."""

    @property
    def sizes(self) -> dict[str, int]:
        return dict(self.evaluate.sizes)

    def is_nonzero_at(self, instance: Instance, digits: int) -> bool:
        """Whether SymPy's formulas certainly say that the statement is false at a rational instance of these sizes."""
        positions = self.evaluate.positions
        if not positions.keys() <= instance.values.keys():
            return False
        with certified(digits):
            generators = {
                int(place): arb(entry)
                for name, places in positions.items()
                for place, entry in zip(places.flat, instance.values[name].flat, strict=True)
            }
            for place, function, argument in self.evaluate.system.atoms:
                generators[place] = getattr(_value(argument, generators), function)()
            terms = 0
            for difference in sorted(self.differences, key=lambda difference: len(difference.top)):
                # Balls compare as "certainly", and one that has no value compares as nothing.
                if abs(_value(difference, generators)) > 0:
                    return True
                terms += len(difference.top)
                if terms > Deciding.REMAINDER_TERMS:
                    break
        return False


def _value(quotient: Quotient, generators: dict[int, arb]) -> arb:
    value = _polynomial_value(quotient.top, generators) / quotient.scale
    for factor, power in quotient.below.items():
        value /= _polynomial_value(factor, generators) ** power
    return value


def _polynomial_value(polynomial: Any, generators: dict[int, arb]) -> arb:
    total = arb(0)
    for exponents, coefficient in polynomial.items():
        term = arb(int(coefficient))
        for place, exponent in enumerate(exponents):
            if exponent:
                term *= generators[place] ** exponent
        total += term
    return total
