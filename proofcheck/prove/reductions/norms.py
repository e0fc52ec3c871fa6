"""A bound on a norm by those of the parts of its matrix, as that is written: sums, products, multiples and powers."""

from __future__ import annotations

from fractions import Fraction
from typing import NamedTuple

from proofcheck.core.kernel.formulas import le
from proofcheck.core.symbols import has_matrices
from proofcheck.core.terms import ONE, ZERO, Term, fresh, instantiate, node
from proofcheck.prove.facts import Fact, by_sizes, combined, total
from proofcheck.prove.notation import abs_, inv, power, sigma, sum_over
from proofcheck.prove.polynomials import same_value
from proofcheck.prove.scope import Scope

NORMS = ("fro", "abs", "sigma")
"""The spectral norm is the first singular value."""
_TRIANGLES = {"fro": "fro_sum", "abs": "modulus_sum", "sigma": "sigma_sum"}


class _Bounded(NamedTuple):
    """A scalar and a bound on it, with witnesses whose values are the scalar, and the bound less the scalar."""

    value: Term
    bound: Term
    sign: Term
    excess: Term = ZERO

    def plus(self, other: _Bounded) -> _Bounded:
        return _Bounded(*[own + theirs for own, theirs in zip(self, other, strict=True)])

    def times(self, other: _Bounded) -> _Bounded:
        excess = self.excess * (other.sign + other.excess) + self.sign * other.excess
        return _Bounded(self.value * other.value, self.bound * other.bound, self.sign * other.sign, excess)

    def below(self, larger: _Bounded, difference: Term) -> _Bounded:
        """With the bound of a larger scalar. The witness has their difference as its value."""
        return self._replace(bound=larger.bound, excess=difference + larger.excess)


def is_compound(matrix: Term) -> bool:
    """Whether it is written with parts."""
    return matrix.op in ("add", "sum", "matmul", "mul", "div", "power", "inner")


def norm_bound(scope: Scope, norm: Term) -> Fact | None:
    """It stops at the parts whose norms the claim takes elsewhere, and uses the bounds that are assumed on these."""
    if norm.op == "sigma" and norm.args[1] is not ONE:
        return None
    with scope.tentatively():
        found = _by_parts(scope, _plain(scope, norm.op, norm.args[0]), norm.op, norm.args[0])
        return None if found is None else combined(le(norm, found.bound), found.excess)
    return None


def _plain(scope: Scope, kind: str, matrix: Term) -> _Bounded:
    """A norm as its own bound."""
    if kind == "fro":
        return _Bounded(node(kind, matrix), node(kind, matrix), scope.norm_laws(matrix).part(1).gap)
    if kind == "sigma":
        return _Bounded(sigma(matrix, 1), sigma(matrix, 1), scope.theorem("sigma", matrix, ONE).part(1).gap)
    _, above, below = scope.theorem("abs", matrix).parts()
    return _Bounded(abs_(matrix), abs_(matrix), Fraction(1, 2) * (above.gap + below.gap))


def _bounded(scope: Scope, kind: str, matrix: Term) -> _Bounded:
    """The norm of a part."""
    plain = _plain(scope, kind, matrix)
    scope.known.load()
    for relation, fact in list(scope.known.facts.items()):
        is_bound = relation.op in ("le", "lt") and relation.args[0].op == kind
        is_usable = is_bound and relation.free <= scope.symbols and _is_assumed(fact)
        if is_usable and same_value(scope.algebra, relation.args[0], plain.value):
            return plain._replace(bound=relation.args[1], excess=fact.gap)
    if matrix.op not in ("neg", "transpose") and any(norm is plain.value for norm in scope.claim.terms(kind)):
        return plain
    if kind == "sigma" and not _has_spectral_norm(scope, matrix):
        return plain.below(_bounded(scope, "fro", matrix), scope.theorem("norms_ordered", matrix).part(0).gap)
    if kind == "abs" and (same := scope.conclude("abs_unique", matrix, matrix)):
        return plain._replace(bound=matrix, excess=-same.gap)
    return _by_parts(scope, plain, kind, matrix) or plain


def _is_assumed(fact: Fact) -> bool:
    """Whether it is a hypothesis, a part of one, or one at some index."""
    proof = fact.proof
    while proof.op in ("part", "at"):
        proof = proof.args[0]
    return proof.op == "assumed"


def _has_spectral_norm(scope: Scope, matrix: Term) -> bool:
    """Whether the claim measures some symbol of the matrix so. A vector has only its length."""
    measured = frozenset[Term]().union(*[a.free for a in scope.claim.arguments("sigma")])
    symbols = set(filter(has_matrices, matrix.free))
    return ONE not in scope.algebra.shape(matrix) and (not symbols or not measured.isdisjoint(symbols))


def _by_parts(scope: Scope, plain: _Bounded, kind: str, matrix: Term) -> _Bounded | None:
    op, args = matrix.op, matrix.args
    if op in ("neg", "transpose"):
        return plain.below(_bounded(scope, kind, args[0]), ZERO)
    if op == "add":
        first, rest = args[0], total(list(args[1:]))
        triangle = scope.theorem(_TRIANGLES[kind], first, rest, *([ONE, ONE] if kind == "sigma" else []))
        return plain.below(_bounded(scope, kind, first).plus(_bounded(scope, kind, rest)), triangle.gap)
    if op in ("mul", "div"):
        factor, rest = args if op == "mul" else (inv(args[1]), args[0])
        law = _homogeneity(scope, kind, factor, rest)
        return plain.below(_bounded(scope, "abs", factor).times(_bounded(scope, kind, rest)), -law.gap)
    if op in ("matmul", "inner"):
        return _of_product(scope, plain, kind, *args, is_inner=op == "inner")
    if op == "power" and kind == "sigma":
        return _of_power(scope, plain, *args)
    return _of_sum(scope, plain, kind, matrix) if op == "sum" and kind != "sigma" else None


def _homogeneity(scope: Scope, kind: str, factor: Term, matrix: Term) -> Fact:
    if kind == "abs":
        return scope.theorem("modulus_product", factor, matrix)
    if kind == "fro":
        return scope.theorem("fro_multiple", matrix, factor)
    return scope.theorem("sigma_scaled", matrix, factor, ONE)


def _of_product(scope: Scope, plain: _Bounded, kind: str, a: Term, b: Term, *, is_inner: bool) -> _Bounded | None:
    if kind == "abs":
        kinds, law = ("fro", "fro"), scope.theorem("abs_inner", a if is_inner else a.T, b)
    elif is_inner:
        return None
    elif kind == "sigma":
        kinds, law = ("sigma", "sigma"), scope.theorem("sigma_product", a, b, ONE)
    elif _has_spectral_norm(scope, b) and not _has_spectral_norm(scope, a):
        kinds, law = ("fro", "sigma"), scope.theorem("fro_product", node("transpose", b), node("transpose", a))
    else:
        kinds, law = ("sigma", "fro"), scope.theorem("fro_product", a, b)
    return plain.below(_bounded(scope, kinds[0], a).times(_bounded(scope, kinds[1], b)), law.gap)


def _of_power(scope: Scope, plain: _Bounded, matrix: Term, exponent: Term) -> _Bounded | None:
    law, base = scope.conclude("sigma_power", matrix, exponent), _bounded(scope, "sigma", matrix)
    if law is None:
        return None
    monotone = scope.theorem("power_monotone", base.value, base.bound, exponent)
    nonnegative, ordered, natural = monotone.formula.args[0].args
    rising = monotone.applied(combined(nonnegative, base.sign), combined(ordered, base.excess), by_sizes(natural))
    return plain._replace(bound=power(base.bound, exponent), excess=law.gap + rising.gap)


def _of_sum(scope: Scope, plain: _Bounded, kind: str, whole: Term) -> _Bounded:
    """The triangle inequality. For a length, it comes from Cauchy-Schwarz between each term and the sum."""
    index = fresh(whole.args[0].args[0], whole, *scope.symbols)
    term, there = instantiate(whole.args[0], index), scope.with_symbol(index)
    there.known.load()
    there.known.take_universals_at(index)
    terms = _Bounded(*[sum_over(index, part) for part in _bounded(there, kind, term)])
    if kind == "abs":
        theorem = scope.theorem("either_sign", terms.value, whole, -ONE)
        witnesses = [sum_over(index, fact.gap) for fact in scope.theorem("abs", term).parts()[1:]]
    else:
        theorem = scope.theorem("square_cancel", plain.value, terms.value)
        each = sum_over(index, scope.theorem("inner_bound", whole, term).gap)
        witnesses = [terms.sign, each - scope.norm_laws(whole).part(0).gap]
    return plain.below(terms, theorem.applied(*map(combined, theorem.formula.args[0].args, witnesses)).gap)
