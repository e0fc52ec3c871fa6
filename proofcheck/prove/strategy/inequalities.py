"""Showing that a scalar is nonnegative or a matrix semidefinite."""

from __future__ import annotations

from itertools import product
from math import lcm

from proofcheck.core.kernel.formulas import eq, gap, invertible, le, lt, maker, pd, psd
from proofcheck.core.kernel.words import SCALAR, Monomial, Poly, magnitude
from proofcheck.core.sizes import is_size
from proofcheck.core.terms import ONE, ZERO, Term, node, subterms
from proofcheck.prove.facts import Fact, assumed, combined, supposing
from proofcheck.prove.rewriting.rewriter import Reduced, ratio, scaled
from proofcheck.prove.scope import Effort, Scope, if_available
from proofcheck.prove.squares.gram import Squares
from proofcheck.prove.squares.weights import linear_witness
from proofcheck.prove.strategy.consequences import draw_consequences
from proofcheck.prove.strategy.equations import cleared, denominators
from proofcheck.prove.strategy.signs import product_of, visible
from proofcheck.prove.theories.bounds import commuting_products, gather

eye, eigenvalue = map(maker, ("eye", "eigenvalue"))


def inequality(scope: Scope, relation: Term, effort: Effort) -> Fact | None:
    found = visible(scope, relation)
    if found or effort is Effort.LOOK:
        return found
    strict, poly = relation.op in ("lt", "pd"), scope.algebra.normal(gap(relation))
    if strict and (found := _by_congruence(scope, relation, poly, effort)):
        return found
    if effort is Effort.ALL and scope.once("consequences", len(scope.given)):
        draw_consequences(scope, poly)
        scope.rewriter.complete(20)
    gather(scope, scope.simplify(poly).poly, effort)
    squared = _squared_matrices(scope, relation)
    for matrix, bound in product(squared, list(scope.bounds)):
        if bound.poly.rows is scope.algebra.shape(matrix)[0] is not ONE and not scope.rewriter.loose(bound.witness):
            form = node("inner", matrix, scope.algebra.term(bound.poly) @ matrix)
            if len(scope.algebra.normal(matrix).terms) > 1:
                scope.add(combined(le(0, form), node("trace", node("sandwich", matrix, bound.witness))))
    reduced = scope.simplify(poly)
    if (found := visible(scope, relation)) or not reduced.poly.terms:
        return found
    witness = linear_witness(scope, reduced.poly, strict) if poly.shape == SCALAR else None
    counts = all(atom.op == "rank" or is_size(atom) for m in reduced.poly.terms for atom, _ in m.scalars)
    if witness is None and (effort is Effort.ALL or not counts or poly.shape != SCALAR):
        witness = _nonlinear(scope, relation, reduced, squared, effort)
    if witness:
        return combined(relation, witness + reduced.witness)
    return _definite(scope, relation, effort) if relation.op == "pd" else None


def _nonlinear(scope: Scope, relation: Term, reduced: Reduced, squared: list[Term], effort: Effort) -> Term | None:
    poly, strict = reduced.poly, relation.op in ("lt", "pd")
    squares = Squares(scope, poly)
    if witness := _by_squares(squares, strict, ((1, 60),)):
        return witness
    if not strict and (found := _by_squaring(scope, relation, poly, effort)):
        return found.gap - reduced.witness
    if poly.shape == SCALAR and (witness := _by_squares(Squares(scope, poly, True), strict, ((2, 60), (5, 200)))):
        return witness
    if squared:
        seeded = Squares(scope, poly)
        seeded.seed(squared)
        witness = _by_squares(seeded, strict, ((1, seeded.size() + 40),))
    witness = witness or _by_squares(squares, strict, ((3, 120),)) or _without_denominators(scope, poly, strict, effort)
    if witness is None and effort is Effort.ALL and not strict:
        witness = _by_exponentials(scope, poly, effort) or scope.sparing(0.6, lambda: _by_spectra(scope, poly))
    return witness or (_by_more_squares(scope, squares, strict) if effort is Effort.ALL else None)


def _squared_matrices(scope: Scope, relation: Term) -> list[Term]:
    matrices = [term.args[0] for term in subterms(relation) if term.op in ("fro", "inner")]
    return [matrix for matrix in dict.fromkeys(matrices) if matrix.free <= scope.symbols][:4]


def _by_exponentials(scope: Scope, poly: Poly, effort: Effort) -> Term | None:
    """A sum with logarithms is nonnegative if its exponential is at least 1."""
    logs = [value for m, value in poly.terms.items() if not m.bound and [atom.op for atom, _ in m.scalars] == ["log"]]
    factor = lcm(*[value.denominator for value in logs])
    if (
        poly.shape != SCALAR
        or not logs
        or effort is not Effort.ALL
        or any(magnitude(factor * value) > 4 for value in logs)
    ):
        return None
    fact = scope.sparing(0.3, lambda: scope.axiom("exp_monotone", factor * scope.algebra.term(poly), premises=effort))
    return fact and ratio(1, factor) * fact.gap


def _by_congruence(scope: Scope, relation: Term, poly: Poly, effort: Effort) -> Fact | None:
    """W' S W is definite if S is, and the columns of W are independent."""
    algebra, whole = scope.algebra, scope.algebra.term(poly)
    word = whole.args if whole.op == "loop" else next(iter(poly.terms)).word if len(poly.terms) == 1 else ()
    for size in range(1, (len(word) + 1) // 2):
        outer, middle = product_of(word[-size:], ONE), product_of(word[size:-size], ONE)
        if algebra.reversed(word[:size]) == word[-size:] and algebra.normal(outer.T @ middle @ outer) == poly:
            fact = scope.axiom("pd_congruence", middle, outer, premises=effort)
            return fact and combined(relation, fact.gap)
    return None


@if_available
def nonsingular(scope: Scope, matrix: Term, effort: Effort) -> Fact | None:
    """By its rank, or by a definite symmetric part."""
    size = scope.algebra.shape(matrix)[0]
    if size is ONE:
        return None
    if scope.mentions("rank", "sigma") and (
        gram := scope.discharged(scope.theorem("rank_full", matrix).part(0), Effort.TRY)
    ):
        zero = eq(node("det", matrix), 0)
        witness = scope.theorem("det_product", matrix.T, matrix).gap + node("det", matrix) * assumed(zero).gap
        return supposing(zero, gram.applied(combined(gram.formula.args[0], witness)))
    if effort is Effort.ALL and scope.algebra.normal(matrix) != scope.algebra.normal(matrix.T):
        return scope.sparing(0.5, lambda: scope.axiom("pd_part", matrix, premises=effort))
    return None


def _by_squares(squares: Squares, strict: bool, stages: tuple[tuple[int, int], ...]) -> Term | None:
    size = -1
    for depth, most in stages:
        squares.grow(depth, most)
        if squares.size() > size and (witness := squares.witness(strict)):
            return witness
        size = squares.size()
    return None


def _by_more_squares(scope: Scope, squares: Squares, strict: bool) -> Term | None:
    commuting_products(scope)
    scope.rewriter.close_traces(squares.monomials()[:60], squares.goal.rows)
    reduced = scope.simplify(squares.goal)
    if not reduced.poly.terms:
        return None if strict else reduced.witness
    squares = Squares(scope, reduced.poly)
    squares.grow(2, 60)
    squares.widen()
    witness = squares.witness(strict) or _by_squares(squares, strict, ((4, squares.size() + 100),))
    return witness and witness + reduced.witness


def _by_squaring(scope: Scope, relation: Term, poly: Poly, effort: Effort) -> Fact | None:
    """a <= b, if b is nonnegative and its square is the larger."""
    roots = [atom for m in poly.terms for atom, e in m.scalars if atom.op in ("sqrt", "abs", "sigma") and e % 2]
    roots = [atom for atom in roots if not scope.rewriter.loose(atom)]
    scope.open_cases |= dict.fromkeys(le(0, atom.args[0]) for atom in roots if atom.op == "abs")
    if (
        relation.op != "le"
        or not roots
        or all(atom.op == "sigma" for atom in roots)
        or sum(f.op == "le" for f in scope.active) > 3
    ):
        return None
    whole = scope.algebra.term(poly)
    large = scope.algebra.term(Poly({m: value for m, value in poly.terms.items() if value > 0}))
    written = relation.args[1]
    if written is not ZERO and scope.show(le(0, written)):
        return scope.axiom("squares", *relation.args, premises=effort)
    fact = scope.axiom("squares", large - whole, large, premises=effort) if scope.show(le(0, large)) else None
    return fact and combined(relation, fact.gap + scope.rewriter.reduce(scope.algebra.normal(gap(relation))).witness)


def _relation(scope: Scope, poly: Poly, strict: bool) -> Term:
    term = scope.algebra.term(poly)
    return (lt if strict else le)(0, term) if poly.shape == SCALAR else (pd if strict else psd)(term)


def _without_denominators(scope: Scope, poly: Poly, strict: bool, effort: Effort) -> Term | None:
    factor, zero, current = ONE, node("zeros", *poly.shape), poly
    for _ in range(8):
        if not (reciprocals := denominators(scope, current)):
            break
        reciprocal = reciprocals[0]
        sign = scope.show(lt(0, reciprocal.args[0]), Effort.TRY) and scope.axiom(
            "pd_det", reciprocal.args[0], premises=Effort.TRY
        )
        once = cleared(scope, current, reciprocal)
        if once is None:
            return None
        if sign:
            current, factor, zero = once[0], factor * sign.part(1).gap, zero + factor * once[1]
        elif twice := cleared(scope, once[0], reciprocal):
            zero += factor * (once[1] + reciprocal * twice[1])
            current, factor = twice[0], factor * node("sandwich", reciprocal, ONE)
            if strict:
                return None
    if current is poly or denominators(scope, scope.simplify(current).poly):
        return None
    fact = scope.show(_relation(scope, current, strict), effort)
    return fact and factor * fact.gap + zero


def _by_spectra(scope: Scope, poly: Poly) -> Term | None:
    """An eigenvalue is bounded through the Loewner order, and a singular value through its Gram matrix."""
    algebra = scope.algebra
    linear = {
        m.scalars[0][0]: value
        for m, value in poly.terms.items()
        if len(m.scalars) == 1 and m.scalars[0][1] == 1 and not m.bound
    }
    whole = algebra.term(poly)
    for atom, value in linear.items() if poly.shape == SCALAR else ():
        if atom.op == "eigenvalue":
            (a, i), size = atom.args, algebra.shape(atom.args[0])[0]
            others = [
                x
                for x, v in linear.items()
                if x.op == atom.op and v * value < 0 and x.args[1] is i and algebra.shape(x.args[0])[0] is size
            ]
            for other in [*[x for x in others if linear[x] == -value and value < 0], None]:
                b = other.args[0] if other else ZERO * eye(size)
                low, high = (a, b) if value < 0 else (b, a)
                slack = algebra.tidy(
                    ratio(1, magnitude(value)) * whole + (1 if value < 0 else -1) * (atom - (other or ZERO))
                )
                if fact := scope.axiom("eigenvalue_monotone", low, high, slack, i, premises=Effort.ALL):
                    zero = ZERO if other else scope.theorem("eigenvalue_scalar", ZERO, i, size).gap
                    return scaled(magnitude(value), fact.gap + (-zero if value < 0 else zero))
    for atom in (
        dict.fromkeys(atom for m in poly.terms for atom, _ in m.scalars if atom.op == "sigma")
        if poly.shape == SCALAR
        else ()
    ):
        for exponent in (1, 2):
            own = Monomial((), ((atom, exponent),))
            if own in poly.terms and all(m == own or atom not in dict(m.scalars) for m in poly.terms):
                rest = algebra.tidy(atom if exponent == 1 else atom * atom) - ratio(1, poly.terms[own]) * whole
                if found := _singular_value(scope, atom, exponent, algebra.tidy(rest), poly.terms[own] < 0):
                    return scaled(magnitude(poly.terms[own]), found)
    return None


@if_available
def _singular_value(scope: Scope, atom: Term, exponent: int, bound: Term, upper: bool) -> Term | None:
    """The witness that the power of a singular value is at most, or at least, the bound."""
    a, i = atom.args
    square = bound * bound if exponent == 1 else bound
    for matrix in (a, a.T):
        size, gram = scope.algebra.shape(matrix)[1], matrix.T @ matrix
        if (upper and i is not ONE) or (not upper and i is not size):
            continue
        pair = (gram, ZERO * eye(size), square) if upper else (ZERO * eye(size), gram, -square)
        if fact := scope.axiom("eigenvalue_monotone", *pair, i, premises=Effort.ALL):
            facts = scope.theorem("sigma", matrix, i)
            zero = facts.part(0).gap - scope.theorem("eigenvalue_scalar", ZERO, i, size).gap
            witness = fact.gap + (zero if upper else -zero)
            if exponent == 2:
                return witness
            sign = scope.show(le(0, bound), Effort.TRY) if upper else facts.part(1)
            axiom = scope.theorem("squares", *((atom, bound) if upper else (bound, atom)))
            return sign and axiom.applied(sign, combined(axiom.formula.args[0].args[1], witness)).gap
    return None


def _definite(scope: Scope, relation: Term, effort: Effort) -> Fact | None:
    (matrix,) = relation.args
    if scope.show(invertible(matrix), Effort.TRY) and scope.show(psd(matrix), effort):
        return scope.axiom("pd_invertible", matrix)
    return None
