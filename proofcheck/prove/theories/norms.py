"""Norms of products and sums, taken at the products of norms that a goal has to spare."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations, permutations, product

from proofcheck.core.kernel.formulas import le, maker
from proofcheck.core.kernel.words import Monomial, Poly
from proofcheck.core.terms import ONE, Term, node
from proofcheck.prove.facts import combined
from proofcheck.prove.scope import Scope

fro, nuclear, sigma = map(maker, ("fro", "norm_nuclear", "sigma"))
_MOST_PRODUCTS = 8

Norm = tuple[str, Term]
"""Its kind, and its matrix."""


def gather_norms(scope: Scope, goal: Poly) -> None:
    norms = _norms(scope)
    atoms = {atom for monomial in goal.terms for atom, _ in monomial.scalars}
    if not atoms & norms.keys() or not scope.once("norms", scope.algebra.term(goal)):
        return
    for kind, a in norms.values():
        if kind == "nuclear":
            scope.learn("norms_ordered", a)
    positive = [monomial for monomial, value in goal.terms.items() if value > 0]
    spare = [list(_products(scope, monomial, norms, len(positive) > 1))[:_MOST_PRODUCTS] for monomial in positive[:4]]
    for own, others in combinations(spare, 2):
        for (kind, a), (other_kind, b) in product(own, others):
            for second in (b, -b) if kind == other_kind and scope.algebra.shape(a) == scope.algebra.shape(b) else ():
                if _atom(scope, (kind, a + second)) in atoms:
                    scope.lengths.append(fro(a + second))
                    scope.learn(f"{kind}_sum", a, second, *[ONE, ONE] * (kind == "sigma"))


def _value(norm: Norm) -> Term:
    kind, a = norm
    return sigma(a, 1) if kind == "sigma" else fro(a) if kind == "fro" else nuclear(a)


def _atom(scope: Scope, norm: Norm) -> Term:
    """As it stands in a rewritten goal."""
    kind, matrix = norm
    algebra, reduce = scope.algebra, scope.rewriter.reduce
    simpler = algebra.term(reduce(algebra.normal(matrix)).poly)
    if kind == "fro":
        return algebra.tidy(node("sqrt", algebra.term(reduce(algebra.normal(node("inner", simpler, simpler))).poly)))
    return algebra.term(reduce(algebra.normal(_value((kind, simpler)))).poly)


def _norms(scope: Scope) -> dict[Term, Norm]:
    kinds = {"fro": "fro", "norm_nuclear": "nuclear", "sigma": "sigma"}
    terms = [term for term in scope.matrices(*kinds) if term.args[1:] in ((), (ONE,))]
    norms = [(kinds[term.op], term.args[0]) for term in terms]
    return {_atom(scope, norm): norm for norm in norms}


def _products(scope: Scope, monomial: Monomial, norms: dict[Term, Norm], several: bool) -> Iterator[Norm]:
    """The norms of products that a product of norms bounds. Each bound is added to the scope."""
    factors = [norms[atom] for atom, e in monomial.scalars if atom in norms for _ in range(min(int(e), 4))]
    for order in dict.fromkeys(permutations(factors)) if 0 < len(factors) <= 3 else ():
        with scope.trying():
            current, whole = order[0], _value(order[0])
            witness: Term = 0 * ONE
            for factor in order[1:]:
                step, sign = _multiplied(scope, current, factor), scope.show(le(0, _value(factor)))
                if step is None or sign is None:
                    break
                current, witness, whole = step[0], sign.gap * witness + step[1], whole * _value(factor)
            else:
                if len(order) > 1 and (several or _atom(scope, current) in norms):
                    scope.lengths.append(fro(current[1]))
                    scope.add(combined(le(_value(current), whole), witness))
                yield current


def _multiplied(scope: Scope, left: Norm, right: Norm) -> tuple[Norm, Term] | None:
    """A norm of the product, and the witness that it is at most the product of the norms."""
    (first, a), (second, b) = left, right
    if first == second == "fro":
        fact = scope.axiom("nuclear_factors", a, b) if scope.named("norm_nuclear") else None
        return fact and (("nuclear", a @ b), fact.gap)
    if "sigma" not in (first, second):
        return None
    kind, args = (second, (a, b)) if first == "sigma" else (first, (node("transpose", b), node("transpose", a)))
    fact = scope.axiom(f"{kind}_product", *args, *[ONE] * (kind == "sigma"))
    return fact and ((kind, a @ b), fact.gap)
