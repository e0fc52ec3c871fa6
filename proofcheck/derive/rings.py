"""SymPy's polynomial rings, with short monomials. Most of a derivation's time goes into adding and hashing those."""

from __future__ import annotations

from typing import Any

import sympy
from sympy.polys.rings import PolyRing

_FEW_GENERATORS = 8
"""Up to this, SymPy's own tuples are as quick, and their exponents have no limit."""


class TooLarge(Exception):
    """The budget of monomial products is spent, or the spare generators are, or an exponent has outgrown its byte."""


class _RingOfBytes(PolyRing):  # type: ignore[misc]
    """A monomial is a byte for each exponent. Bytes are indexed and ordered as tuples are, and keep their hash."""

    def monomial_basis(self, place: int) -> bytes:
        return bytes(place) + b"\1" + bytes(self.ngens - place - 1)


def integer_ring(symbols: list[Any]) -> Any:
    if len(symbols) <= _FEW_GENERATORS:
        return PolyRing(symbols or [sympy.Dummy()], sympy.ZZ)
    ring, count, whole = _RingOfBytes(symbols, sympy.ZZ), len(symbols), int.from_bytes
    top_bits = whole(b"\x80" * count)

    def product(first: bytes, second: bytes) -> bytes:
        """Exponents stay below 128, so that no sum of two carries into its neighbour."""
        total = whole(first) + whole(second)
        if total & top_bits:
            raise TooLarge
        return total.to_bytes(count)

    ring.monomial_mul = product
    ring.monomial_ldiv = lambda multiple, divisor: (whole(multiple) - whole(divisor)).to_bytes(count)
    ring.zero_monom = bytes(count)
    ring._one = [(ring.zero_monom, ring.domain.one)]
    return ring
