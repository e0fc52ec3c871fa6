"""Norms of products and sums, taken at the products of norms that a goal has to spare."""

from __future__ import annotations

from itertools import combinations, permutations, product
from typing import Literal, NamedTuple

from proofcheck.budgets.prover import TheoremLimits
from proofcheck.core.kernel.formulas import le
from proofcheck.core.kernel.words import Monomial, Poly
from proofcheck.core.terms import ONE, ZERO, Term, node
from proofcheck.prove.facts import by_sizes, combined
from proofcheck.prove.notation import fro, inner, nuclear, sandwich, sigma, sqrt
from proofcheck.prove.polynomials import atoms_of, same_shape
from proofcheck.prove.scope import Scope

Kind = Literal["fro", "nuclear", "sigma"]
"""As in the names of the theorems. The spectral norm is the first singular value."""
_KINDS: dict[str, Kind] = {"fro": "fro", "norm_nuclear": "nuclear", "sigma": "sigma"}


class _Norm(NamedTuple):
    kind: Kind
    matrix: Term

    @property
    def term(self) -> Term:
        """Its value."""
        if self.kind == "sigma":
            return sigma(self.matrix, 1)
        return fro(self.matrix) if self.kind == "fro" else nuclear(self.matrix)


def gather_norms(scope: Scope, goal: Poly) -> None:
    """Bound norms of products by the goal's positive monomials, and the goal's norms by sums of two of those."""
    for matrix in scope.claim.arguments("norm_nuclear") if scope.claim.mentions("norm_nuclear") else ():
        if matrix.op == "matmul" and scope.first_time("factors", matrix):
            _bound_by_factors(scope, *matrix.args)
    norms, atoms = _stated_norms(scope), set(atoms_of(goal))
    if atoms.isdisjoint(norms) or not scope.first_time("norms", scope.algebra.term(goal)):
        return
    for norm in norms.values():
        if norm.kind == "nuclear":
            scope.learn("norms_ordered", norm.matrix)
    positive = [monomial for monomial, value in goal.terms.items() if value > 0]
    bounded = [
        _norms_below(scope, monomial, norms, may_be_summand=len(positive) > 1)[: TheoremLimits.NORM_PRODUCTS]
        for monomial in positive[: TheoremLimits.NORM_SUMMANDS]
    ]
    for own, others in combinations(bounded, 2):
        for first, second in product(own, others):
            if first.kind == second.kind and same_shape(scope.algebra, first.matrix, second.matrix):
                _add_triangle(scope, first, second.matrix, atoms)
                _add_triangle(scope, first, -second.matrix, atoms)


def _add_triangle(scope: Scope, norm: _Norm, other: Term, wanted: set[Term]) -> None:
    """The triangle inequality, if the norm of the sum is among the wanted atoms."""
    kind, a = norm
    if _as_atom(scope, _Norm(kind, a + other)) in wanted:
        scope.claim.further_lengths.append(fro(a + other))
        places = (ONE, ONE) if kind == "sigma" else ()
        scope.learn(f"{kind}_sum", a, other, *places)


def _stated_norms(scope: Scope) -> dict[Term, _Norm]:
    """The claim's norms, by the atoms that they are rewritten to."""
    terms = [term for term in scope.claim.terms(*_KINDS) if term.op != "sigma" or term.args[1] is ONE]
    norms = [_Norm(_KINDS[term.op], term.args[0]) for term in terms]
    return {_as_atom(scope, norm): norm for norm in norms}


def as_atom(scope: Scope, norm: Term) -> Term:
    """A norm of the claim as it stands in a rewritten goal."""
    return _as_atom(scope, _Norm(_KINDS[norm.op], norm.args[0]))


def _as_atom(scope: Scope, norm: _Norm) -> Term:
    """A norm as it stands in a rewritten goal."""

    def rewritten(term: Term) -> Term:
        return scope.algebra.term(scope.rewriter.reduce(scope.algebra.normal(term)).poly)

    matrix = rewritten(norm.matrix)
    if norm.kind == "fro":
        return scope.algebra.tidy(sqrt(rewritten(inner(matrix, matrix))))
    return rewritten(_Norm(norm.kind, matrix).term)


def _norms_below(scope: Scope, monomial: Monomial, norms: dict[Term, _Norm], *, may_be_summand: bool) -> list[_Norm]:
    """The norms of products that the norms in a monomial bound, in any order. The bounds of any use are taken in."""
    counts = {norms[atom]: int(exponent) for atom, exponent in monomial.scalars if atom in norms}
    if not 0 < sum(counts.values()) <= TheoremLimits.NORM_FACTORS:
        return []
    factors = [norm for norm, count in counts.items() for _ in range(count)]
    found = []
    for order in dict.fromkeys(permutations(factors)):
        with scope.tentatively():
            bound = _norm_of_product(scope, order)
            if bound is None:
                continue
            norm, whole, witness = bound
            if len(order) > 1 and (may_be_summand or _as_atom(scope, norm) in norms):
                scope.claim.further_lengths.append(fro(norm.matrix))
                scope.add(combined(le(norm.term, whole), witness))
            found.append(norm)
    return found


def _norm_of_product(scope: Scope, factors: tuple[_Norm, ...]) -> tuple[_Norm, Term, Term] | None:
    """A norm of the product of the matrices, the product of the norms, and the witness that it is no larger."""
    norm, whole, witness = factors[0], factors[0].term, ZERO * ONE
    for factor in factors[1:]:
        step, nonnegative = _norm_of_pair(scope, norm, factor), scope.show(le(0, factor.term))
        if step is None or nonnegative is None:
            return None
        norm, step_witness = step
        whole, witness = whole * factor.term, nonnegative.gap * witness + step_witness
    return norm, whole, witness


def _norm_of_pair(scope: Scope, left: _Norm, right: _Norm) -> tuple[_Norm, Term] | None:
    """The same for two factors: two Frobenius norms bound a nuclear one, and a spectral norm keeps the other's kind."""
    a, b = left.matrix, right.matrix
    kind: Kind
    if left.kind == right.kind == "fro" and scope.letters.named("norm_nuclear"):
        kind, fact = "nuclear", scope.conclude("nuclear_factors", a, b)
    elif left.kind == right.kind == "sigma":
        kind, fact = "sigma", scope.conclude("sigma_product", a, b, ONE)
    elif left.kind == "sigma":
        kind, fact = right.kind, scope.conclude(f"{right.kind}_product", a, b)
    elif right.kind == "sigma":
        kind, fact = left.kind, scope.conclude(f"{left.kind}_product", node("transpose", b), node("transpose", a))
    else:
        return None
    return None if fact is None else (_Norm(kind, a @ b), fact.gap)


def gather_norms_by_rank(scope: Scope, goal: Poly) -> None:
    """The rank is the factor between the Frobenius norm and the nuclear or the spectral one."""
    if not scope.claim.mentions("rank") or not scope.first_time("norms by rank"):
        return
    spectral = [norm.args[0] for norm in scope.claim.terms("sigma") if norm.args[1] is ONE]
    for a in [each for each in spectral if each in scope.claim.arguments("norm_nuclear")]:
        scope.learn("nuclear_by_sigma", a)
    for a in dict.fromkeys(scope.claim.arguments("fro")):
        others = [b for b in spectral if b is not a and same_shape(scope.algebra, a, b)]
        is_paired = bool(others) and scope.claim.mentions("inner", "trace") and a in scope.claim.arguments("rank")
        if a in spectral:
            scope.learn("frobenius_by_rank", a)
        if is_paired or a in scope.claim.arguments("norm_nuclear"):
            scope.learn("nuclear_by_rank", a)
        for b, signed in product(others, (a, -a)) if is_paired else ():
            scope.learn("nuclear_dual", signed, b)


def _bound_by_factors(scope: Scope, a: Term, b: Term) -> None:
    """The nuclear norm of a product, by the squared lengths of its factors, and by their spectral norms."""
    if bound := scope.conclude("nuclear_factors", a, b):
        squares = scope.norm_laws(a).part(0).gap + scope.norm_laws(b).part(0).gap
        witness = 2 * bound.gap + sandwich(fro(a) - fro(b), ONE) - squares
        scope.add(combined(le(2 * nuclear(a @ b), inner(a, a) + inner(b, b)), witness))
    if (side := scope.algebra.shape(a)[1]) in scope.letters and scope.claim.mentions("sigma"):
        # The product has a rank of at most the side between its factors.
        narrow = scope.theorem("rank_product", a, b).part(0).gap + scope.theorem("rank_sides", a).part(2).gap
        witness = scope.theorem("nuclear_by_sigma", a @ b).gap + narrow * scope.theorem("sigma", a @ b, ONE).part(1).gap
        witness += by_sizes(le(0, side)).gap * scope.theorem("sigma_product", a, b, ONE).gap
        scope.add(combined(le(nuclear(a @ b), side * sigma(a, 1) * sigma(b, 1)), witness))
