"""Python's numbers as exact rationals."""

from __future__ import annotations

import math
from decimal import Decimal
from fractions import Fraction
from numbers import Rational, Real

from proofcheck.language.slips import MOST_DIGITS, Slip

_LARGEST_DENOMINATOR = 10_000


def is_number(value: object) -> bool:
    return isinstance(value, Real | Decimal) and not isinstance(value, bool)


def meant_by(value: float) -> Fraction | None:
    """The short decimal or the plain fraction that rounds to a float, if there is one."""
    for candidate in (Fraction(f"{value:.12g}"), Fraction(value).limit_denominator(_LARGEST_DENOMINATOR)):
        if float(candidate) == value:
            return candidate
    return None


def exact(value: object) -> Fraction:
    if not is_number(value):
        raise Slip(f"{value!r} is not a real number")
    if isinstance(value, Rational):
        result = Fraction(int(value.numerator), int(value.denominator))
    elif not math.isfinite(rounded := float(value)):  # type: ignore[arg-type]
        raise Slip(f"{value} is not a finite number")
    elif isinstance(value, Decimal):
        result = Fraction(value)
    elif (meant := meant_by(rounded)) is None:
        raise Slip(f"the float {rounded!r} is no short decimal and no plain fraction; write {_exact_form(rounded)}")
    else:
        result = meant
    if max(result.numerator.bit_length(), result.denominator.bit_length()) * math.log10(2) > MOST_DIGITS:
        raise Slip(f"a number may have at most {MOST_DIGITS} digits")
    return result


def _exact_form(value: float) -> str:
    sign, size = "-" if value < 0 else "", abs(value)
    if 1e-3 < size < 1e3:
        for template, inverse in (("sqrt({})", size**2), ("{} * pi", size / math.pi), ("exp({})", math.log(size))):
            plain = Fraction(inverse).limit_denominator(100)
            if math.isclose(plain, inverse, rel_tol=1e-14):
                return sign + template.format(plain).removeprefix("1 * ")
    return f"it exactly, with sqrt, exp, log or pi from proofcheck, or as a decimal such as {value:.6g}"
