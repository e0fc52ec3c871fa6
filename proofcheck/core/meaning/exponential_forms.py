"""An integrand as a sum of polynomials, each times the exponential of a quadratic and the indicator of a half-space.

These are the integrands whose Gaussian expectation has a closed form. Whether one is defined does not depend on the
point, and the rewriting keeps that as it is.
"""

from collections.abc import Iterable
from fractions import Fraction
from itertools import product
from typing import NamedTuple, NoReturn

from proofcheck.core.conditions import conditions_of
from proofcheck.core.kernel.formulas import is_negation
from proofcheck.core.meaning.arithmetic import total, zeros_like
from proofcheck.core.meaning.derivatives import varying_places
from proofcheck.core.meaning.entrywise import exp, log, relu, sign
from proofcheck.core.meaning.expectation import degree, is_polynomial
from proofcheck.core.meaning.logic import GUARDS
from proofcheck.core.printing import text
from proofcheck.core.signature import OPS, Unsupported, is_scalar, lower, unfold
from proofcheck.core.terms import ONE, ZERO, Term, bind, instantiate, node, subterms, unused

_MOST_PIECES, _HIGHEST_POWER = 256, 8
_ENTRYWISE = ("exp", "log", "sqrt", "reciprocal", "abs", "sign")
_SIGN_CONDITIONS = ("gt", "ge", "ne", "invertible")

Exponent = tuple[tuple[Term, Fraction], ...]
"""A sum of multiples of scalars. It is kept apart so that a density cancels against its reciprocal."""


class Piece(NamedTuple):
    """The sum, over the indices, of `factor * exp(exponent)` where `threshold >= 0`, and of 0 elsewhere."""

    factor: Term
    exponent: Exponent = ()
    threshold: Term | None = None
    indices: tuple[Term, ...] = ()


def written_out(exponent: Exponent) -> Term:
    return total([part if weight == 1 else weight * part for part, weight in exponent] or [ZERO])


def at_least_zero(scalar: Term) -> Term:
    """1 or 0."""
    return 1 - relu(sign(-scalar))


def _joined(pairs: Iterable[tuple[Term, Fraction]]) -> Exponent:
    weights: dict[Term, Fraction] = {}
    for part, weight in pairs:
        weights[part] = weights.get(part, Fraction(0)) + weight
    return tuple(pair for pair in weights.items() if pair[1])


def _scaled(pieces: list[Piece], weight: Term) -> list[Piece]:
    return [piece._replace(factor=weight * piece.factor) for piece in pieces]


class Splitter:
    """Splits lowered terms in one vector x. Raises `Unsupported` for one that has no such form."""

    def __init__(self, x: Term, *context: Term) -> None:
        self.x = x
        self._names = unused("%", (part.data for part in subterms(x, *context) if isinstance(part.data, str)))

    def pieces(self, term: Term) -> list[Piece]:
        if is_polynomial(term, self.x):
            return [Piece(term)]
        op = OPS[term.op]
        if term.op in _ENTRYWISE and not is_scalar(term):
            assert op.in_entries
            found = self.pieces(op.in_entries(*term.args))
        elif term.op in GUARDS:
            found = self._guarded(term)
        else:
            found = getattr(self, f"_of_{term.op}", self._other)(term)
        if len(found) > _MOST_PIECES:
            self._refuse(term)
        return found

    def _refuse(self, term: Term) -> NoReturn:
        raise Unsupported(
            f"the Gaussian expectation of {text(term)} has no exact value here: there is one for a polynomial in "
            f"{self.x.data}, also times the exponential of a quadratic or where one linear form passes a threshold"
        )

    def _polynomial(self, term: Term, highest: int, whole: Term) -> Term:
        """The term as a polynomial of at most that degree."""
        pieces = self.pieces(term)
        polynomial = total([piece.factor for piece in pieces])
        if any(piece != Piece(piece.factor) for piece in pieces) or (degree(polynomial, self.x) or 0) > highest:
            self._refuse(whole)
        return polynomial

    def _exponential(self, term: Term, whole: Term) -> Piece:
        """The term as a constant times an exponential, so that it has one sign everywhere."""
        piece, *others = self.pieces(term)
        if others or piece.threshold or piece.indices or self.x in piece.factor.free or not is_scalar(term):
            self._refuse(whole)
        return piece

    def _guarded(self, term: Term) -> list[Piece]:
        for demand in (arg for arg in term.args[1:] if self.x in arg.free):
            if term.op == "after":
                self.pieces(demand)
            elif demand.op in _SIGN_CONDITIONS and demand.args[1:] in ((), (ZERO,)):
                self._exponential(demand.args[0], term)
            else:
                self._refuse(term)
        return self.pieces(term.args[0]) if term.op in ("where", "after") else self._refuse(term)

    def _other(self, term: Term) -> list[Piece]:
        op, places = OPS[term.op], varying_places(term, self.x)
        if term.op == "cases" or any(self.x in each.statement.free for each in conditions_of(term)):
            self._refuse(term)
        if op.additive:
            empty = [zeros_like(arg) for arg in term.args]
            return [
                piece if term.op == "add" else piece._replace(factor=op(*empty[:k], piece.factor, *empty[k + 1 :]))
                for k, arg in enumerate(term.args)
                for piece in self.pieces(arg)
            ]
        if places and all(k in op.linear and term.args[k].op != "bind" for k in places):
            choices = [self.pieces(arg) if k in places else [Piece(arg)] for k, arg in enumerate(term.args)]
            return [self._product(term, chosen) for chosen in product(*choices)]
        return self.pieces(lower(unfold(term))) if op.define else self._refuse(term)

    def _product(self, term: Term, factors: tuple[Piece, ...]) -> Piece:
        thresholds = {piece.threshold for piece in factors if piece.threshold}
        if len(thresholds) > 1:
            self._refuse(term)
        return Piece(
            term.with_args(*[piece.factor for piece in factors]),
            _joined(pair for piece in factors for pair in piece.exponent),
            next(iter(thresholds), None),
            tuple(index for piece in factors for index in piece.indices),
        )

    def _entered(self, binder: Term) -> tuple[Term, Term]:
        """A new index each time, so that a product of sums is a sum over all their indices."""
        index = node("index", *binder.args[0].args, data=next(self._names))
        return index, instantiate(binder, index)

    def _of_sum(self, term: Term) -> list[Piece]:
        index, body = self._entered(term.args[0])
        return [
            Piece(node("sum", bind(index, piece.factor)))
            if piece == Piece(piece.factor)
            else piece._replace(indices=(index, *piece.indices))
            for piece in self.pieces(body)
        ]

    def _of_product(self, term: Term) -> list[Piece]:
        index, body = self._entered(term.args[0])
        piece = self._exponential(body, term)
        exponent = node("sum", bind(index, written_out(piece.exponent)))
        return [Piece(node("product", bind(index, piece.factor)), ((exponent, Fraction(1)),))]

    def _of_exp(self, term: Term) -> list[Piece]:
        return [Piece(ONE, ((self._polynomial(term.args[0], 2, term), Fraction(1)),))]

    def _of_log(self, term: Term) -> list[Piece]:
        piece = self._exponential(term.args[0], term)
        return [Piece(log(piece.factor) + written_out(piece.exponent))]

    def _raised(self, term: Term, exponent: Term) -> list[Piece]:
        """For an operation that raises its first argument to that power."""
        piece = self._exponential(term.args[0], term)
        if self.x in exponent.free:
            self._refuse(term)
        times = [
            (part, weight * exponent.data) if exponent.op == "number" else (exponent * part, weight)
            for part, weight in piece.exponent
        ]
        return [Piece(term.with_args(piece.factor, *term.args[1:]), _joined(times))]

    def _of_inv(self, term: Term) -> list[Piece]:
        return self._raised(term, -ONE)

    _of_reciprocal = _of_inv

    def _of_sqrt(self, term: Term) -> list[Piece]:
        return self._raised(term, node("number", data=Fraction(1, 2)))

    def _of_div(self, term: Term) -> list[Piece]:
        return self.pieces(node("inv", term.args[1]) * term.args[0])

    def _of_power(self, term: Term) -> list[Piece]:
        base, count = term.args
        if count.op == "number" and 1 <= count.data <= _HIGHEST_POWER:
            if base.op == "fro" and count.data % 2 == 0:
                return self.pieces(OPS["power"](node("inner", base.args[0], base.args[0]), count.data / 2))
            return self.pieces(base if count is ONE else base @ OPS["power"](base, count.data - 1))
        return self._raised(term, count)

    def _of_real_power(self, term: Term) -> list[Piece]:
        base, exponent = term.args[:2]
        if term.args[2:]:
            self._refuse(term)
        is_positive_number = base.op == "number" and base.data > 0
        return self.pieces(exp(log(base) * exponent)) if is_positive_number else self._raised(term, exponent)

    _of_any_power = _of_real_power

    # Thresholds.

    def _passes(self, form: Term, whole: Term) -> list[Piece]:
        """1 where the linear form is at least 0."""
        return [Piece(ONE, threshold=self._polynomial(form, 1, whole))]

    def _of_abs(self, term: Term) -> list[Piece]:
        form = self._polynomial(term.args[0], 1, term)
        return [Piece(2 * form, threshold=form), Piece(-form)]

    def _of_fro(self, term: Term) -> list[Piece]:
        return self._of_abs(term) if is_scalar(term.args[0]) else self._refuse(term)

    def _of_sign(self, term: Term) -> list[Piece]:
        return self._passes(term.args[0], term) + _scaled(self._passes(-term.args[0], term), -ONE)

    def _of_indicator(self, term: Term) -> list[Piece]:
        return self._of_event(term.args[0], term)

    def _of_event(self, event: Term, whole: Term) -> list[Piece]:
        if event.op == "le":
            return self._at_most(event.args[0], event.args[1], whole)
        if event.op == "lt" or event.op == "not" or is_negation(event):
            opposite = node("le", *event.args[::-1]) if event.op == "lt" else event.args[0]
            return [Piece(ONE), *_scaled(self._of_event(opposite, whole), -ONE)]
        return self._of_event(lower(unfold(event)), whole) if event.op in ("ge", "gt") else self._refuse(whole)

    def _at_most(self, low: Term, high: Term, whole: Term) -> list[Piece]:
        """Two tails, or what lies between them, where one side is the modulus of a linear form."""

        def is_modulus(side: Term, other: Term) -> bool:
            return side.op in ("abs", "fro") and is_scalar(side.args[0]) and self.x not in other.free

        if is_modulus(high, low):
            tails = self._passes(high.args[0] - low, whole) + self._passes(-high.args[0] - low, whole)
            return [Piece(at_least_zero(-low)), *_scaled(tails, 1 - at_least_zero(-low))]
        if is_modulus(low, high):
            halves = self._passes(high - low.args[0], whole) + self._passes(high + low.args[0], whole)
            return _scaled([*halves, Piece(-ONE)], at_least_zero(high))
        return self._passes(high - low, whole)
