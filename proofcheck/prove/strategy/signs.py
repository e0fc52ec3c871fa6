"""Signs that show in the form of a term, without search."""

from __future__ import annotations

from typing import NamedTuple

from proofcheck.budgets.prover import InequalitySearch, ProofPrices
from proofcheck.core.kernel.formulas import gap, le, lt
from proofcheck.core.kernel.words import SCALAR, Monomial, Poly, Word, add_to
from proofcheck.core.sizes import is_size
from proofcheck.core.terms import ONE, Term, node, number
from proofcheck.prove.facts import Fact, by_sizes, combined, generalised, total
from proofcheck.prove.notation import eye, inner, pairing, power, sandwich, sum_over, trace, zeros
from proofcheck.prove.polynomials import (
    base_and_count,
    identity,
    only_monomial,
    product_of,
    proportion,
    ratio,
    rotations,
    same_value,
    scaled,
)
from proofcheck.prove.scope import Bound, Scope


class Signed(NamedTuple):
    """A witness that is semidefinite by its form; if strict, definite."""

    witness: Term
    strict: bool = False


def is_strict(relation: Term) -> bool:
    """Whether an inequality excludes equality."""
    return relation.op in ("lt", "pd")


def evident_inequality(scope: Scope, relation: Term) -> Fact | None:
    """An inequality whose gap is a known one, a square, or a sum or product of such.

    It is looked at as written, then multiplied out, then rewritten.
    """
    strict, value = is_strict(relation), gap(relation)
    poly = scope.algebra.normal(value)
    found = _sign_as_written(scope, value, InequalitySearch.DEEPEST_LOOK)
    if found and (found.strict or not strict):
        return combined(relation, found.witness)
    reduced = scope.simplify(poly)
    if witness := _sign_of_poly(scope, poly, strict, rewrite_bounds=False):
        return combined(relation, witness)
    if witness := _sign_of_poly(scope, reduced.poly, strict, rewrite_bounds=True):
        return combined(relation, witness + reduced.witness)
    return None


def _usable_bounds(scope: Scope, poly: Poly) -> list[Bound]:
    """The bounds of its shape, but for those about an index that it does not have."""
    scope.spend(len(scope.known.bounds) // ProofPrices.BOUNDS_SCANNED_PER_UNIT)
    rows, columns = poly.shape
    bounds = [bound for bound in scope.known.bounds if bound.poly.rows is rows and bound.poly.columns is columns]
    if not all(bound.witness.free <= scope.symbols for bound in bounds):
        free = scope.algebra.term(poly).free
        return [bound for bound in bounds if scope.unbound_indices(bound.witness) <= free]
    return bounds


def _known_sign(scope: Scope, poly: Poly, *, rewrite_bounds: bool = False) -> Signed | None:
    """If it is a positive multiple of a known bound; of a strict one, where there is a choice."""
    for bound in sorted(_usable_bounds(scope, poly), key=lambda bound: not bound.strict):
        reduced = scope.rewriter.reduce(bound.poly) if rewrite_bounds else None
        factor = proportion(poly.terms, bound.poly.terms if reduced is None else reduced.poly.terms)
        if factor is not None and factor > 0:
            witness = bound.witness if reduced is None else bound.witness - reduced.witness
            return Signed(scaled(factor, witness), bound.strict)
    return None


def _sign_as_written(scope: Scope, term: Term, depth: int) -> Signed | None:
    """A number, a known bound, a square, or sums and products of these down to that depth."""
    algebra, op, args = scope.algebra, term.op, term.args
    if op == "number":
        return Signed(term, term.data > 0) if term.data >= 0 else None
    if found := _known_sign(scope, algebra.normal(term)):
        return found
    if op in ("inner", "matmul", "mul"):
        left, right = args
        if same_value(algebra, left.T if op == "matmul" else left, right):
            square = sandwich(right, eye(algebra.shape(right)[0]))
            return Signed(trace(square) if op == "inner" else square)
    if op == "power":
        simpler = _power_as_square(*args)
        return None if simpler is None else _sign_as_written(scope, simpler, depth)
    if op == "div" and args[1].op == "number" and args[1].data > 0:
        op, args = "mul", (number(1 / args[1].data), args[0])
    if depth == 0 or op not in ("add", "mul"):
        return None
    signs = [_sign_as_written(scope, arg, depth - 1) for arg in args]
    parts = [sign for sign in signs if sign is not None]
    if len(parts) < len(args):
        return None
    strictness = [part.strict for part in parts]
    return Signed(node(op, *[part.witness for part in parts]), any(strictness) if op == "add" else all(strictness))


def _power_as_square(base: Term, exponent: Term) -> Term | None:
    """An even power as a product of two equal halves, or as a power of an inner product; a first power as its base."""
    if exponent is ONE:
        return base
    if exponent.op != "number" or exponent.data % 2:
        return None
    half = number(exponent.data / 2)
    if base.op == "fro":
        return power(inner(base.args[0], base.args[0]), half)
    return power(base, half) @ power(base, half)


def _sign_of_poly(scope: Scope, poly: Poly, strict: bool, *, rewrite_bounds: bool) -> Term | None:
    """A witness from one known bound, from the arithmetic of sizes, or monomial by monomial after one bound at most."""
    found = _known_sign(scope, poly, rewrite_bounds=rewrite_bounds)
    if found and (found.strict or not strict):
        return found.witness
    term = scope.algebra.term(poly)
    if is_size(term):
        comparison = lt(0, term) if strict else le(0, term)
        if scope.sizes.decide(comparison):
            return by_sizes(comparison).gap
    if strict and (witness := _positive_sum(scope, poly)):
        return witness
    longer_bounds = [bound for bound in _usable_bounds(scope, poly) if len(bound.poly.terms) > 1]
    for bound in [None, *longer_bounds]:
        parts = _monomial_by_monomial(scope, poly) if bound is None else _after_bound(scope, poly, bound)
        if parts is not None and (not strict or any(part.strict for part in parts)):
            return total([part.witness for part in parts]) if parts else zeros(*poly.shape)
    return None


def _positive_sum(scope: Scope, poly: Poly) -> Term | None:
    """A sum of positive terms over a range that is not empty: its first term, and the others."""
    monomial = only_monomial(poly)
    if monomial is None or len(monomial.bound) != 1 or poly.shape != SCALAR or poly.terms[monomial] < 0:
        return None
    (index,), body = monomial.bound, monomial._replace(bound=())
    found = _sign_of_monomial(scope, body, ONE)
    if found is None or not found.strict or not scope.sizes.rising(ONE, index.args[1]):
        return None
    positive = combined(lt(0, scope.algebra.monomial_term(body, ONE)), found.witness)
    others = sum_over(index, sandwich(1 - node("delta", index - ONE), found.witness))
    return scaled(poly.terms[monomial], generalised(index, positive).at(ONE).gap + others)


def _after_bound(scope: Scope, poly: Poly, bound: Bound) -> list[Signed] | None:
    """Take away the multiple of a bound that removes a monomial, a negative one if it can, and look at the rest."""
    shared = [m for m, value in bound.poly.terms.items() if poly.terms.get(m, 0) * value > 0]
    if not shared:
        return None
    removed = min(shared, key=lambda monomial: poly.terms[monomial] > 0)
    factor = ratio(poly.terms[removed], bound.poly.terms[removed])
    rest = _monomial_by_monomial(scope, Poly(add_to(dict(poly.terms), bound.poly.terms, -factor), *poly.shape))
    return None if rest is None else [Signed(scaled(factor, bound.witness), bound.strict), *rest]


def _monomial_by_monomial(scope: Scope, poly: Poly) -> list[Signed] | None:
    """A witness for each monomial, if all have one."""
    parts = []
    for monomial, value in poly.terms.items():
        part = _sign_of_monomial(scope, monomial, poly.rows) if value > 0 else None
        if part is None:
            return None
        parts.append(Signed(scaled(value, part.witness), part.strict))
    return parts


def _sign_of_monomial(scope: Scope, monomial: Monomial, rows: Term) -> Signed | None:
    """If its word is semidefinite, and each atom is nonnegative or squared."""
    found = _sign_of_word(scope, monomial.word, rows)
    for atom, exponent in monomial.scalars:
        base, count = base_and_count(atom, exponent)
        factor = sign_of_atom(scope, base)
        if factor is None and count % 2 == 0:
            factor, count = Signed(sandwich(base, ONE)), count // 2
        if found is None or factor is None:
            return None
        for _ in range(count):
            found = Signed(factor.witness * found.witness, factor.strict and found.strict)
    if found is None:
        return None
    for index in reversed(monomial.bound):
        # A sum may be empty, so it is never strictly positive.
        found = Signed(sum_over(index, found.witness))
    return found


def _sign_of_word(scope: Scope, word: Word, rows: Term) -> Signed | None:
    """If it is W' S W, where S is known to be semidefinite or is left out."""
    algebra = scope.algebra
    if not word:
        return Signed(identity(rows), strict=True)
    for size in range(len(word) // 2 + 1):
        outer, middle = word[len(word) - size :], word[size : len(word) - size]
        if algebra.reversed(word[:size]) != outer:
            return None
        side = algebra.shapes[outer[0]][0] if outer else rows
        if not middle:
            return Signed(sandwich(product_of(outer), identity(side)))
        if found := _known_sign(scope, Poly(algebra.word(middle), side, side)):
            return Signed(sandwich(product_of(outer), found.witness)) if outer else found
    return None


def sign_of_atom(scope: Scope, atom: Term) -> Signed | None:
    """If it is a nonnegative size, a known bound, or the trace of a product of two semidefinite words."""
    if is_size(atom):
        holding = [relation for relation in (lt(0, atom), le(0, atom)) if scope.sizes.decide(relation)]
        return Signed(by_sizes(holding[0]).gap, is_strict(holding[0])) if holding else None
    if found := _known_sign(scope, scope.algebra.normal(atom)):
        return found
    if atom.op != "loop":
        return None
    shapes = scope.algebra.shapes
    for word in rotations(atom.args):
        rows = shapes[word[0]][0]
        for cut in range(len(word)):
            if shapes[word[cut]][0] is not rows:
                continue
            first = _sign_of_word(scope, word[:cut], rows)
            if first and (second := _sign_of_word(scope, word[cut:], rows)):
                return Signed(pairing(first.witness, second.witness))
    return None
