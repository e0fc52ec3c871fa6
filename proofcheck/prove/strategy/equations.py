"""Showing that a polynomial is zero. Each method returns a witness whose value is the polynomial."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from heapq import heappop, heappush
from itertools import combinations, count
from math import lcm

from proofcheck.core.kernel.formulas import eq, le
from proofcheck.core.kernel.words import SCALAR, Poly, Terms, add_to, magnitude, upright
from proofcheck.core.terms import ZERO, Term, node
from proofcheck.prove.facts import Fact, combined, inside
from proofcheck.prove.rewriting.matching import without
from proofcheck.prove.rewriting.rewriter import Reduced, ratio, scaled, zero_like
from proofcheck.prove.scope import Effort, Scope, if_available
from proofcheck.prove.strategy.consequences import draw_consequences
from proofcheck.prove.theories.determinants import common_heads, first_block
from proofcheck.prove.theories.letters import with_argument

Back = Callable[[Term], Term]
"""From a witness for a changed polynomial to one for the original."""

_ORDERED = frozenset({"rank", "sigma", "eigenvalue", "abs", "sqrt", "max", "norm_nuclear", "min_width"})


def equation(scope: Scope, relation: Term, effort: Effort) -> Fact | None:
    poly = scope.algebra.normal(relation.args[0] - relation.args[1])
    reduced = scope.simplify(poly)
    if not reduced.poly.terms:
        return combined(relation, reduced.witness)
    found = _search(scope, reduced.poly, effort) if effort > Effort.LOOK else None
    if found is None and effort is Effort.ALL and (whole := _by_length(scope, poly, weighted=True)):
        return combined(relation, whole)
    if found is None and effort is Effort.ALL and poly.shape == SCALAR:
        return _by_two_bounds(scope, relation, reduced.poly)
    return combined(relation, found + reduced.witness) if found else None


def _search(scope: Scope, poly: Poly, effort: Effort) -> Term | None:
    thorough = effort is Effort.ALL
    if thorough and scope.named("power"):
        draw_consequences(scope, poly)
    if thorough and any(m.bound for m in poly.terms) and (found := _by_uniqueness(scope, poly)):
        return found
    found = _by_undoing(scope, poly, 12) or _by_blocks(scope, poly, effort) or _after_completion(scope, poly, 12)
    if found or not thorough:
        return found
    draw_consequences(scope, poly)
    for method in (_by_uniqueness, _by_equal_arguments, _by_exponentials):
        if found := _on_reduced(scope, poly, lambda rest: method(scope, rest)):  # noqa: B023
            return found
    return (
        _on_reduced(scope, poly, lambda rest: _by_undoing(scope, rest, 12))
        or _after_completion(scope, poly, 60)
        or _on_reduced(scope, poly, lambda rest: _by_span(scope, rest))
        or _on_reduced(scope, poly, lambda rest: _by_undoing(scope, rest, 30))
        or _on_reduced(scope, poly, lambda rest: _by_length(scope, rest))
        or _after_completion(scope, poly, 200)
    )


def _on_reduced(scope: Scope, poly: Poly, method: Callable[[Poly], Term | None]) -> Term | None:
    reduced = scope.simplify(poly)
    if not reduced.poly.terms:
        return reduced.witness
    found = method(reduced.poly)
    return found and found + reduced.witness


def _after_completion(scope: Scope, poly: Poly, rounds: int) -> Term | None:
    for _ in range(rounds // 6):
        more = scope.rewriter.complete(6)
        found = _on_reduced(scope, poly, lambda rest: None)
        if found or not more:
            return found or _on_reduced(scope, poly, lambda rest: _by_undoing(scope, rest, 0))
    return _on_reduced(scope, poly, lambda rest: _by_undoing(scope, rest, 0))


def _by_span(scope: Scope, poly: Poly) -> Term | None:
    """Or, where a rule has a factor that is not zero, that multiple of it."""
    if spanned := scope.rewriter.spanned(poly, 250):
        return spanned.witness
    factors = [t for t in scope.named("var") if scope.algebra.shape(t) == SCALAR and scope.is_nonzero(t)]
    for t in factors[:2]:
        term = scope.algebra.term(poly)
        if (inverse := scope.axiom("inverse", t)) and (
            spanned := scope.rewriter.spanned(scope.algebra.normal(t * term), 100)
        ):
            return node("inv", t) * spanned.witness - inverse.part(0).gap * term
    return None


def denominators(scope: Scope, poly: Poly) -> list[Term]:
    atoms = [atom for monomial in poly.terms for atom, _ in monomial.scalars if atom.op == "inv"]
    return sorted(dict.fromkeys(a for a in atoms if not scope.rewriter.loose(a)), key=lambda atom: -atom.depth)


def cleared(scope: Scope, poly: Poly, reciprocal: Term) -> tuple[Poly, Term] | None:
    """The polynomial is the reciprocal times the first, plus the second, which is zero."""
    algebra, inverse = scope.algebra, scope.axiom("inverse", reciprocal.args[0])
    if inverse is None:
        return None
    lowered: Terms = {}
    rest: Terms = {}
    for monomial, value in poly.terms.items():
        scalars = without(monomial.scalars, ((reciprocal, 1),))
        add_to(
            rest if scalars is None else lowered,
            {monomial._replace(scalars=monomial.scalars if scalars is None else scalars): value},
        )
    terms = add_to(lowered, algebra.times(algebra.normal(reciprocal.args[0]).terms, rest))
    return Poly(terms, *poly.shape), -(inverse.part(0).gap * algebra.term(Poly(rest, *poly.shape)))


def _by_undoing(scope: Scope, poly: Poly, most: int) -> Term | None:
    """Multiply by what is inverted: scalars as long as there are any, matrices at most so often."""
    serial = count()
    queue: list[tuple[int, int, Poly, Back]] = [(0, next(serial), poly, lambda witness: witness)]
    seen, scalar_steps = {frozenset(poly.terms.items())}, 24
    while queue and most >= 0 and scalar_steps >= 0:
        _, _, current, back = heappop(queue)
        for changed, undo, is_scalar in _undone(scope, current, most > 0):
            most, scalar_steps = most - (not is_scalar), scalar_steps - is_scalar
            reduced = scope.simplify(changed)

            def whole(witness: Term, back: Back = back, undo: Back = undo, reduced: Reduced = reduced) -> Term:
                return back(undo(witness + reduced.witness))

            if not reduced.poly.terms:
                return whole(zero_like(changed))
            if (key := frozenset(reduced.poly.terms.items())) not in seen and len(key) < 600:
                seen.add(key)
                heappush(
                    queue,
                    (sum(map(scope.rewriter.order.weight, reduced.poly.terms)), next(serial), reduced.poly, whole),
                )
    return None


def _undone(scope: Scope, poly: Poly, matrices: bool) -> Iterator[tuple[Poly, Back, bool]]:
    algebra = scope.algebra
    for reciprocal in denominators(scope, poly):
        if found := cleared(scope, poly, reciprocal):
            yield found[0], lambda witness: reciprocal * witness + found[1], True  # noqa: B023
            return
    if not matrices:
        return
    term = algebra.term(poly)
    for end in (0, -1):
        for letter in dict.fromkeys(m.word[end] for m in poly.terms if m.word and m.word[end].op == "inv"):
            if not scope.rewriter.loose(letter) and (inverse := scope.axiom("inverse", letter.args[0])):
                matrix, zero = letter.args[0], inverse.part(-end).gap

                def undo(witness: Term, letter: Term = letter, zero: Term = zero, end: int = end) -> Term:
                    return witness @ letter - term @ zero if end else letter @ witness - zero @ term

                yield algebra.normal(term @ matrix if end else matrix @ term), undo, False


@if_available
def _by_blocks(scope: Scope, poly: Poly, effort: Effort) -> Term | None:
    """Block by block. An inverse of the whole is multiplied away first."""
    algebra = scope.algebra
    sides = [(side, first) for side, size in enumerate(poly.shape) if (first := first_block(scope, size)) is not None]
    if not sides:
        return None
    (side, first), term = sides[0], algebra.term(poly)
    for changed, undo, is_scalar in _undone(scope, poly, True):
        if not is_scalar:
            inverses = [m for m in poly.terms if m.word and "inv" in (m.word[0].op, m.word[-1].op)]
            reduced = scope.simplify(changed)
            left = [m for m in reduced.poly.terms if m.word and "inv" in (m.word[0].op, m.word[-1].op)]
            if len(left) < len(inverses) and (
                found := _on_reduced(scope, changed, lambda rest: _by_blocks(scope, rest, effort))
            ):
                return undo(found)
    size, term = poly.shape[side], term.T if side else term
    witness = -(scope.theorem("identity_split", size, first).gap @ term)
    for part in (node("slot", size, ZERO, first), node("slot", size, first, size - first)):
        block = part.T @ term
        fact = scope.show(eq(block.T if side else block, zero_like(algebra.normal(block.T if side else block))), effort)
        if fact is None:
            return None
        witness += part @ (fact.gap.T if side else fact.gap)
    return witness.T if side else witness


def _by_uniqueness(scope: Scope, poly: Poly) -> Term | None:
    """A function's value is what meets the equations that define it."""
    algebra = scope.algebra
    for monomial, value in poly.terms.items():
        letter = algebra.monomial_term(monomial, poly.rows)
        if letter.op not in ("pinv", "sqrtm", "sqrt", "lyapunov", "logm") or (letter.op == "logm" and letter.args[1:]):
            continue
        other = algebra.tidy(letter - ratio(1, value) * algebra.term(poly))
        if letter.op == "logm":
            same, back = (
                scope.show(eq(letter.args[0], node("expm", other)), Effort.ALL),
                scope.axiom("expm_symmetric", other),
            )
            if same and back:
                return scaled(value, with_argument(scope, letter, 0, same).gap + back.part(1).gap)
            continue
        name = {"pinv": "penrose", "sqrt": "sqrtm"}.get(letter.op, letter.op) + "_unique"
        if fact := scope.axiom(name, *letter.args, other, premises=Effort.TRY):
            return scaled(value, fact.gap)
    return None


def _by_equal_arguments(scope: Scope, poly: Poly) -> Term | None:
    algebra = scope.algebra
    letters = dict.fromkeys(upright(x) for m in poly.terms for x in (*m.word, *dict(m.scalars)))
    functions = [
        x for x in letters if x.op in ("sqrt", "log", "abs", "det", "rank", "expm", "sqrtm", "logm", "pinv", "power")
    ]
    for first, second in list(combinations(functions, 2))[:12]:
        a, b = first.args[0], second.args[0]
        alike = first.op == second.op and first.args[1:] == second.args[1:] and algebra.shape(a) == algebra.shape(b)
        if alike and (same := scope.show(eq(a, b), Effort.TRY)):
            scope.add(with_argument(scope, first, 0, same))
    return _on_reduced(scope, poly, lambda rest: None)


@if_available
def _by_exponentials(scope: Scope, poly: Poly) -> Term | None:
    """A sum of logarithms is zero if its exponential is 1."""
    if poly.shape != SCALAR or not any(atom.op == "log" for m in poly.terms for atom, _ in m.scalars):
        return None
    factor = lcm(*[value.denominator for value in poly.terms.values()])
    term = factor * scope.algebra.term(poly)
    if any(magnitude(factor * value) > 8 for value in poly.terms.values()):
        return None
    one = scope.show(eq(node("exp", term), 1), Effort.TRY)
    return one and ratio(1, factor) * (
        inside(lambda x: node("log", x), one, SCALAR).gap - scope.theorem("log_exp", term).gap
    )


def _by_length(scope: Scope, poly: Poly, weighted: bool = False) -> Term | None:
    """S V is zero if the semidefinite form of S vanishes on V."""
    algebra = scope.algebra
    if poly.shape == SCALAR and not any(bound.poly.shape != SCALAR for bound in scope.bounds):
        return None
    for flip, side in enumerate((poly, algebra.transposed(poly))):
        splits = [(head, rest) for head, rest in common_heads(scope, side) if rest.rows is side.rows]
        for weight, rest in splits if weighted else [(node("eye", side.rows), side)] * (len(poly.terms) <= 6):
            if not scope.show(node("psd", weight)):
                continue
            vectors = algebra.term(rest)
            for other in [x.args[0] for x in scope.named("pinv") if weighted and algebra.shape(x) == (rest.rows,) * 2]:
                if null := scope.show(eq(other @ vectors, zero_like(rest))):
                    scope.add(
                        combined(eq(node("inner", vectors, other @ vectors), 0), node("trace", vectors.T @ null.gap))
                    )
            if fact := scope.sparing(
                0.2, partial(scope.axiom, "psd_null", weight, algebra.term(rest), premises=Effort.TRY)
            ):
                return fact.gap.T if flip else fact.gap
    return None


def _by_two_bounds(scope: Scope, relation: Term, poly: Poly) -> Fact | None:
    atoms = [atom for monomial in poly.terms for atom, _ in monomial.scalars]
    scope.open_cases |= dict.fromkeys(
        eq(a.args[0], 0) for a in atoms if a.op == "delta" and not scope.rewriter.loose(a)
    )
    stated = any(part.op in ("le", "lt") for part in scope.known if part in scope.context.parts)
    if not stated and not any(atom.op in _ORDERED for atom in atoms):
        return None
    left, right = relation.args
    below = scope.show(le(left, right), Effort.ALL)
    above = below and scope.show(le(right, left), Effort.ALL)
    return below and above and scope.theorem("antisymmetry", left, right).applied(below, above)
