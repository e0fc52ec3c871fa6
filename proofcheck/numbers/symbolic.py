"""SymPy's exact expressions, to settle the ties that balls leave at small, plain instances."""

from __future__ import annotations

from typing import Any

import numpy as np
import sympy

from proofcheck.numbers.spectra import Spectral
from proofcheck.numbers.system import WIDE, Unable, each, entrywise, objects
from proofcheck.numbers.values import Array

_MOST_OPERATIONS = 200


def _tidy(value: Any) -> Any:
    if value.is_Rational:
        return value
    if sympy.count_ops(value) > _MOST_OPERATIONS:
        raise Unable("so long an exact expression")
    return sympy.expand(value)


def _sign(value: Any) -> int:
    value = _tidy(value)
    if value.is_Rational:
        return int(sympy.sign(value))
    try:
        # Strict evaluation tracks its error, and raises rather than return digits that it does not have.
        return int(sympy.sign(value.evalf(15, strict=True, maxn=300)))
    except (sympy.PrecisionExhausted, TypeError):
        pass
    if value.is_algebraic and len(value.atoms(sympy.Pow)) <= 4:
        return 0 if sympy.minimal_polynomial(value).is_Symbol else WIDE
    numerator = sympy.together(sympy.expand_log(value.rewrite(sympy.exp), factor=True)).as_numer_denom()[0]
    return 0 if _tidy(numerator) == 0 else WIDE


class Symbolic(Spectral):
    def number(self, value: Any) -> Any:
        return sympy.Rational(int(value.numerator), int(value.denominator))

    def matmul(self, left: Array, right: Array) -> Array:
        return entrywise(_tidy, super().matmul(left, right))

    def _echelon(self, matrix: Array) -> Array:
        """A basis of the rows."""
        rows, basis = list(matrix), []
        for column in range(matrix.shape[1]):
            signs = [_sign(row[column]) for row in rows]
            if WIDE in signs:
                raise Unable("a rank")
            if any(signs):
                pivot = rows.pop(int(np.flatnonzero(signs)[0]))
                rows = [entrywise(_tidy, row * pivot[column] - pivot * row[column]) for row in rows]
                basis.append(pivot)
        return np.array(basis, dtype=object).reshape(len(basis), matrix.shape[1])

    @each
    def rank(self, matrix: Array) -> int:
        return len(self._echelon(matrix))

    @each
    def pinv(self, matrix: Array) -> Array:
        rows, columns = self._echelon(matrix).T[None], self._echelon(matrix.T)[None]
        if not rows.size:
            return self.full(*matrix.T.shape)[0]
        return self.matmul(rows, self.solve(self.matmul(self.matmul(columns, matrix[None]), rows), columns))[0]

    def _roots(self, matrix: Array) -> dict[Any, int]:
        roots: dict[Any, int] = {}
        explicit = sympy.Matrix(matrix)
        if explicit.is_upper or explicit.is_lower:
            found = [(entry, 1) for entry in matrix.diagonal()]
        elif not all(entry.is_Rational or (len(matrix) == 2 and entry.is_algebraic) for entry in matrix.flat):
            raise Unable("the exact eigenvalues of an irrational matrix")
        else:
            found = list(sympy.roots(explicit.charpoly(), cubics=False, quartics=False).items())
        for root, count in found:
            roots[_tidy(root)] = roots.get(_tidy(root), 0) + count
        if sum(roots.values()) < len(matrix):
            raise Unable("eigenvalues beyond square roots")
        return roots

    def _falling(self, values: list[Any]) -> list[Any]:
        ordered = sorted(values, key=self.approximate, reverse=True)
        if any(_sign(high - low) not in (0, 1) for high, low in zip(ordered, ordered[1:], strict=False)):
            raise Unable("the order of eigenvalues")
        return ordered

    def spectrum(self, symmetric: Array) -> list[tuple[Any, int]]:
        roots = self._roots(symmetric)
        return [(root, roots[root]) for root in self._falling(list(roots))]

    @each
    def spectral_radius(self, matrix: Array) -> Array:
        return objects(self._falling([abs(root) for root in self._roots(matrix)])[:1], 1, 1)

    @each
    def expm(self, matrix: Array) -> Array:
        if not all(root.is_Rational or (root.is_real and len(matrix) <= 2) for root in self._roots(matrix)):
            raise Unable("an exponential with such eigenvalues")
        return objects([_tidy(entry) for entry in sympy.Matrix(matrix).exp()], *matrix.shape)

    def pi(self) -> Any:
        return sympy.pi

    def function(self, name: str, array: Array) -> Array:
        return entrywise(lambda value: getattr(sympy, "Abs" if name == "abs" else name)(_tidy(value)), array)

    def power(self, base: Array, exponent: Array) -> Array:
        return base**exponent

    def signs(self, array: Array) -> Array:
        return entrywise(_sign, array).astype(np.int8)

    def approximate(self, value: Any) -> Any:
        return sympy.re(value.evalf(30))
