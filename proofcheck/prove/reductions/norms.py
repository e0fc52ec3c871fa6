"""A bound on a norm by those of the parts of its matrix, as that is written: sums, products, multiples and powers."""

from __future__ import annotations

from fractions import Fraction
from functools import partial
from typing import NamedTuple

from proofcheck.budgets.prover import Reductions
from proofcheck.core.kernel.formulas import eq, le
from proofcheck.core.symbols import has_matrices
from proofcheck.core.terms import ONE, ZERO, Term, fresh, instantiate, node, subterms
from proofcheck.prove.facts import Fact, by_sizes, combined, generalised, inside, total
from proofcheck.prove.notation import abs_, eye, fro, inv, power, sigma, sum_over
from proofcheck.prove.polynomials import length, same_value
from proofcheck.prove.reductions.goals import at_index, granted, within
from proofcheck.prove.reductions.regrouping import measured_part, regrouped
from proofcheck.prove.reductions.sums import lengths_of_products, opened
from proofcheck.prove.scope import Effort, Scope

NORMS = ("fro", "abs", "sigma")
"""The spectral norm is the first singular value."""
ENTRYWISE = ("maximum", "minimum", "abs", "tanh")
"""Functions of each entry that may be contractions. `relu` is written as a maximum."""
_ANY = ("~a", "~b")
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
    return matrix.op in ("add", "sum", "matmul", "mul", "div", "power", "inner", "loop", *ENTRYWISE)


def norm_bound(scope: Scope, norm: Term) -> Fact | None:
    """It stops at the parts whose norms the claim takes elsewhere, and uses the bounds that are assumed on these."""
    if norm.op == "sigma" and norm.args[1] is not ONE:
        return None
    with scope.tentatively():
        found = _by_parts(scope, _plain(scope, norm.op, norm.args[0]), norm.op, norm.args[0])
        return None if found is None else combined(le(norm, found.bound), found.excess)
    return None


def reverse_triangle(scope: Scope, norm: Term) -> Fact | None:
    """From below: the norm of a part that the claim measures, less a bound on that of the rest."""
    kind, matrix = norm.op, norm.args[0]
    split = None if kind == "sigma" and norm.args[1] is not ONE else measured_part(scope, kind, matrix)
    if split is None:
        return None
    part, rest = split
    with scope.tentatively():
        other = _bounded(scope, kind, rest)
        lower = _plain(scope, kind, part).value - other.bound
        return combined(le(lower, norm), _triangle(scope, kind, matrix, -rest).gap + other.excess)
    return None


def bound_by_terms(scope: Scope, norm: Term) -> Fact | None:
    """The absolute value of an inner product, by those of the products of the entries."""
    for size in lengths_of_products(scope, norm.args[0]) if norm.op == "abs" else ():
        index, summand, rest = opened(scope, norm.args[0], size)
        if rest is ZERO:
            found = _of_sum(scope, _plain(scope, "abs", norm.args[0]), "abs", sum_over(index, summand))
            return combined(le(norm, found.bound), found.excess)
    return None


def self_bound(scope: Scope, norm: Term) -> Fact | None:
    """A bound in which the norm occurs again: from an assumed equation, Lyapunov's, or that of inv(I - A)."""
    kind, matrix = norm.op, norm.args[0]
    equations = [part for fact in scope.known.given for part in fact.parts() if part.formula.op == "eq"]
    equations = [fact for fact in equations if fact.formula.args[0] is matrix]
    if matrix.op == "inv" and (laws := scope.conclude("inverse", *matrix.args)):
        identity = eye(scope.algebra.shape(matrix)[0])
        step = scope.algebra.tidy(identity - matrix.args[0])
        if length(scope.algebra, step) < length(scope.algebra, matrix.args[0]):
            equations.append(combined(eq(matrix, identity + step @ matrix), laws.part(1).gap))
    if matrix.op == "lyapunov" and (law := granted(scope, "lyapunov", *matrix.args)):
        equations.append(law)
    if not equations or (kind == "sigma" and norm.args[1] is not ONE):
        return None
    value = equations[0].formula.args[1]
    same = inside(lambda a: norm.with_args(a, *norm.args[1:]), equations[0], scope.algebra.shape(matrix))
    found = _by_parts(scope, _plain(scope, kind, value), kind, value, is_regrouped=True)
    return None if found is None else combined(le(norm, found.bound), found.excess - same.gap)


def _triangle(scope: Scope, kind: str, a: Term, b: Term) -> Fact:
    return scope.theorem(_TRIANGLES[kind], a, b, *([ONE, ONE] if kind == "sigma" else []))


def _of_contraction(scope: Scope, plain: _Bounded, matrix: Term) -> _Bounded | None:
    """The length of f(A) - f(B), or of f(A), if the same function of any matrices is shown to be a contraction."""
    is_difference = matrix.op == "add" and len(matrix.args) == 2 and matrix.args[1].op == "neg"
    values = [matrix.args[0], matrix.args[1].args[0]] if is_difference else [matrix]
    if any(value.op != values[0].op or value.op not in ENTRYWISE for value in values):
        return None
    shape, points = scope.algebra.shape(matrix), [value.args[0] for value in values]
    symbols = [fresh(node("var", *shape, data=name), *scope.symbols) for name in _ANY][: len(values)]
    images = [value.with_args(symbol, *value.args[1:]) for value, symbol in zip(values, symbols, strict=True)]
    general = le(*[fro(pair[0] - pair[1] if is_difference else pair[0]) for pair in (images, symbols)])
    if any(point.op == "var" and point.data.startswith(_ANY) for point in points):
        # This is that search itself.
        return None
    there = Scope(scope.search, scope.context, scope.symbols.union(symbols), [], [general])
    fact = within(scope, Reductions.CONTRACTION, partial(there.show, general, Effort.ALL))
    if fact is None:
        return None
    for symbol in reversed(symbols):
        fact = generalised(symbol, fact)
    for point in points:
        fact = fact.at(point)
    return plain.below(_bounded(scope, "fro", fact.formula.args[1].args[0]), fact.gap)


def _plain(scope: Scope, kind: str, matrix: Term) -> _Bounded:
    """A norm as its own bound."""
    if kind == "fro":
        return _Bounded(node(kind, matrix), node(kind, matrix), scope.norm_laws(matrix).part(1).gap)
    if kind == "sigma":
        return _Bounded(sigma(matrix, 1), sigma(matrix, 1), scope.theorem("sigma", matrix, ONE).part(1).gap)
    _, above, below = scope.theorem("abs", matrix).parts()
    return _Bounded(abs_(matrix), abs_(matrix), Fraction(1, 2) * (above.gap + below.gap))


def _bounded(scope: Scope, kind: str, matrix: Term) -> _Bounded:
    """The norm of a part. A hypothesis bounds it, unless the goal has that norm itself."""
    plain = _plain(scope, kind, matrix)
    scope.known.load()
    stated = [norm for norm in scope.claim.terms(kind) if same_value(scope.algebra, norm, plain.value)]
    is_in_goal = not set(stated).isdisjoint(subterms(*scope.claim.targets[:1]))
    for relation, fact in [] if is_in_goal else list(scope.known.facts.items()):
        is_bound = relation.op in ("le", "lt") and relation.args[0].op == kind
        is_usable = is_bound and relation.free <= scope.symbols and _is_assumed(fact)
        if is_usable and same_value(scope.algebra, relation.args[0], plain.value):
            return plain._replace(bound=relation.args[1], excess=fact.gap)
    if stated:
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


def _has_length(scope: Scope, left: Term, right: Term) -> bool:
    """Whether the claim takes the Frobenius norm of a part of the left factor, and of none of the right."""
    measured = set(scope.claim.arguments("fro"))
    return not measured.isdisjoint(subterms(left)) and measured.isdisjoint(subterms(right))


def _by_parts(scope: Scope, plain: _Bounded, kind: str, matrix: Term, *, is_regrouped: bool = False) -> _Bounded | None:
    op, args = matrix.op, matrix.args
    if op in ("neg", "transpose"):
        return plain.below(_bounded(scope, kind, args[0]), ZERO)
    if op == "add" and not is_regrouped:
        return _by_parts(scope, plain, kind, regrouped(scope, kind, matrix), is_regrouped=True)
    if op == "add" and kind == "fro" and (found := _of_contraction(scope, plain, matrix)):
        return found
    if op in ENTRYWISE and kind == "fro":
        return _of_contraction(scope, plain, matrix)
    if op == "add":
        first, rest = args[0], total(list(args[1:]))
        triangle = _triangle(scope, kind, first, rest)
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
    elif _has_spectral_norm(scope, b) and (not _has_spectral_norm(scope, a) or _has_length(scope, a, b)):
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
    term, there = instantiate(whole.args[0], index), at_index(scope, index)
    terms = _Bounded(*[sum_over(index, part) for part in _bounded(there, kind, term)])
    if kind == "abs":
        theorem = scope.theorem("either_sign", terms.value, whole, -ONE)
        witnesses = [sum_over(index, fact.gap) for fact in scope.theorem("abs", term).parts()[1:]]
    else:
        theorem = scope.theorem("square_cancel", plain.value, terms.value)
        each = sum_over(index, scope.theorem("inner_bound", whole, term).gap)
        witnesses = [terms.sign, each - scope.norm_laws(whole).part(0).gap]
    return plain.below(terms, theorem.applied(*map(combined, theorem.formula.args[0].args, witnesses)).gap)
