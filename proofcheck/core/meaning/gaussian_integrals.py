"""Gaussian expectations beyond polynomials: an exponential tilts the distribution, and a threshold cuts it."""

from fractions import Fraction
from math import factorial

from proofcheck.core.meaning.algebra import det, inv, power
from proofcheck.core.meaning.arithmetic import eye, inner, pi, total
from proofcheck.core.meaning.calculus import direction_like, linear_map
from proofcheck.core.meaning.derivatives import derivative, pull_back
from proofcheck.core.meaning.entrywise import exp, sign, sqrt
from proofcheck.core.meaning.expectation import degree, of_polynomial
from proofcheck.core.meaning.exponential_forms import Piece, Splitter, at_least_zero, written_out
from proofcheck.core.meaning.information import normal_cdf
from proofcheck.core.meaning.logic import gt, psd, where
from proofcheck.core.signature import Unsupported, is_scalar, rows
from proofcheck.core.terms import ONE, Term, bind, node, substitute

_HIGHEST_DEGREE = 12


def of_exponential_forms(body: Term, x: Term, mean: Term, cov: Term) -> Term:
    """The expectation of a lowered body, defined where each of its terms converges. Raises `Unsupported`."""
    return total([_of_piece(piece, x, mean, cov) for piece in Splitter(x, body, mean, cov).pieces(body)])


def _of_piece(piece: Piece, x: Term, mean: Term, cov: Term) -> Term:
    if (degree(piece.factor, x) or 0) > _HIGHEST_DEGREE:
        raise Unsupported(f"beside an exponential or a threshold, a polynomial has at most degree {_HIGHEST_DEGREE}")
    weight = None
    if piece.exponent:
        weight, mean, cov = _tilted(written_out(piece.exponent), x, mean, cov)
    if piece.threshold:
        value = _beyond_threshold(piece.factor, piece.threshold, x, mean, cov)
    else:
        value = of_polynomial(piece.factor, x, mean, cov)
    value = weight * value if weight else value
    for index in reversed(piece.indices):
        value = node("sum", bind(index, value))
    return value


def _gradient(scalar: Term, x: Term) -> Term:
    direction = direction_like(x, scalar)
    return pull_back(derivative(scalar, x, direction), direction, ONE)


def _tilted(exponent: Term, x: Term, mean: Term, cov: Term) -> tuple[Term, Term, Term]:
    """The density times the exponential is a weight times another normal density: the weight, its mean and its cov."""
    gradient = _gradient(exponent, x)
    level, slope = (substitute(part, {x: mean}) for part in (exponent, gradient))
    if (degree(exponent, x) or 0) < 2:
        return exp(level + inner(slope, cov @ slope) / 2), mean + cov @ slope, cov
    direction = direction_like(x, gradient, mean, cov)
    change = derivative(gradient, x, direction)
    curvature = substitute(change, {direction: ONE}) if is_scalar(x) else linear_map(bind(direction, change))
    curvature = substitute(curvature, {x: mean})
    slack = (ONE if is_scalar(x) else eye(rows(x))) - cov @ curvature
    # It converges where each eigenvalue of the slack is positive. The root below demands that none is 0.
    converging = gt(slack, 0) if is_scalar(x) else psd(slack @ cov + (slack @ cov).T)
    narrowed = inv(slack) @ cov
    weight = exp(level + inner(slope, narrowed @ slope) / 2) / sqrt(det(slack))
    return where(weight, converging), mean + narrowed @ slope, narrowed


def _beyond_threshold(polynomial: Term, form: Term, x: Term, mean: Term, cov: Term) -> Term:
    """Given u, the form less its mean, x is normal around `mean + u * along`; and u has known moments on a ray."""
    level, slope = (substitute(part, {x: mean}) for part in (form, _gradient(form, x)))
    variance = inner(slope, cov @ slope)
    # With a variance of 0 the form is constant. Nothing may be divided by that, or the case would be undefined.
    varies = sign(variance)
    divisor = variance + 1 - varies
    chance = varies * normal_cdf(level / sqrt(divisor)) + (1 - varies) * at_least_zero(level)
    edge = sqrt(variance / (2 * pi())) * exp(-power(level, 2) / (2 * divisor))
    along, moments = cov @ slope / divisor, [chance, edge]
    summands, current = [], polynomial
    for k in range((degree(polynomial, x) or 0) + 1):
        if k >= 2:
            moments.append(power(-level, k - 1) * edge + (k - 1) * variance * moments[k - 2])
        across = of_polynomial(current, x, mean, cov - variance * (along @ along.T))
        summands.append(Fraction(1, factorial(k)) * moments[k] * across)
        current = derivative(current, x, along)
    return total(summands)
