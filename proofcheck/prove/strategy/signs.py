"""Signs that show in the form of a term, without search."""

from __future__ import annotations

from functools import reduce

from proofcheck.core.kernel.formulas import FALSE, eq, gap, le, lt, pd
from proofcheck.core.kernel.words import SCALAR, Monomial, Poly, Word, add_to, power_term
from proofcheck.core.sizes import is_size
from proofcheck.core.terms import ONE, Term, bind, node, number
from proofcheck.prove.facts import Fact, assumed, by_sizes, combined, supposing, total
from proofcheck.prove.rewriting.rewriter import scaled
from proofcheck.prove.scope import Bound, Scope, proportion

Signed = tuple[Term, bool]
"""A witness, and whether it is definite."""


def product_of(word: Word, rows: Term) -> Term:
    return reduce(Term.__matmul__, word) if word else ONE if rows is ONE else node("eye", rows)


def visible(scope: Scope, relation: Term) -> Fact | None:
    """An inequality whose gap is a known one, a square, or a sum or product of such."""
    strict, value = relation.op in ("lt", "pd"), gap(relation)
    poly = scope.algebra.normal(value)
    found = _of_term(scope, value, 6)
    if not found or (strict and not found[1]):
        reduced = scope.simplify(poly)
        found = _of_poly(scope, poly, strict)
        if not found and (found := _of_poly(scope, reduced.poly, strict, True)):
            found = found[0] + reduced.witness, found[1]
    return combined(relation, found[0]) if found else None


def usable(scope: Scope, poly: Poly) -> list[Bound]:
    """The bounds of its shape, but for those about an index that it does not have."""
    scope.algebra.meter.spend(len(scope.bounds) // 6)
    bounds = [bound for bound in scope.bounds if bound.poly.shape == poly.shape]
    if any(scope.rewriter.loose(bound.witness) for bound in bounds):
        free = scope.algebra.term(poly).free
        return [bound for bound in bounds if scope.rewriter.loose(bound.witness) <= free]
    return bounds


def _known(scope: Scope, poly: Poly, reducing: bool = False) -> Signed | None:
    for bound in sorted(usable(scope, poly), key=lambda bound: not bound.strict):
        reduced = scope.rewriter.reduce(bound.poly) if reducing else None
        factor = proportion(poly.terms, (reduced or bound).poly.terms)
        if factor is not None and factor > 0:
            return scaled(factor, bound.witness - reduced.witness if reduced else bound.witness), bound.strict
    return None


def _of_term(scope: Scope, term: Term, depth: int) -> Signed | None:
    algebra, op, args = scope.algebra, term.op, term.args
    if op == "number":
        return (term, term.data > 0) if term.data >= 0 else None
    if found := _known(scope, algebra.normal(term)):
        return found
    if op in ("inner", "matmul", "mul") and algebra.normal(args[0].T if op == "matmul" else args[0]) == algebra.normal(
        args[1]
    ):
        square = node("sandwich", args[1], node("eye", algebra.shape(args[1])[0]))
        return node("trace", square) if op == "inner" else square, False
    if op == "power" and args[1].op == "number" and args[1].data % 2 == 0:
        half = node("power", args[0], number(args[1].data / 2))
        written = node("inner", args[0].args[0], args[0].args[0]) if args[0].op == "fro" else None
        return _of_term(scope, node("power", written, half.args[1]) if written else half @ half, depth)
    if op == "power" and args[1] is ONE:
        return _of_term(scope, args[0], depth)
    if depth and (op in ("add", "mul") or (op == "div" and args[1].op == "number" and args[1].data > 0)):
        parts = [
            _of_term(scope, arg, depth - 1) for arg in (args if op != "div" else (number(1 / args[1].data), args[0]))
        ]
        if found_all := all(parts) and [part for part in parts if part]:
            strict = (any if op == "add" else all)(definite for _, definite in found_all)
            return node("add" if op == "add" else "mul", *[witness for witness, _ in found_all]), strict
    return None


def _of_poly(scope: Scope, poly: Poly, strict: bool, reducing: bool = False) -> Signed | None:
    found = _known(scope, poly, reducing)
    if found and (found[1] or not strict):
        return found
    term = scope.algebra.term(poly)
    if is_size(term) and scope.sizes.decide(relation := (lt if strict else le)(0, term)):
        return by_sizes(relation).gap, strict
    # Term by term, after one known bound at most.
    starts = [bound for bound in usable(scope, poly) if len(bound.poly.terms) > 1]
    for bound in [None, *starts]:
        rest, parts = dict(poly.terms), []
        if bound:
            shared = [m for m in bound.poly.terms if rest.get(m, 0) * bound.poly.terms[m] > 0]
            if not shared:
                continue
            first = min(shared, key=lambda m: rest[m] > 0)
            factor = proportion({first: rest[first]}, {first: bound.poly.terms[first]}) or 1
            parts.append((scaled(factor, bound.witness), bound.strict))
            add_to(rest, bound.poly.terms, -factor)
        for monomial, value in rest.items():
            part = of_monomial(scope, monomial, poly.rows) if value > 0 else None
            if part is None:
                break
            parts.append((scaled(value, part[0]), part[1]))
        else:
            if any(definite for _, definite in parts) or not strict:
                return total([witness for witness, _ in parts] or [node("zeros", *poly.shape)]), strict
    return None


def of_monomial(scope: Scope, monomial: Monomial, rows: Term) -> Signed | None:
    found = of_word(scope, monomial.word, rows)
    for atom, exponent in monomial.scalars:
        factor = of_atom(scope, power_term(atom, exponent) if atom.op == "exp" else atom)
        if factor is None and exponent % 2 == 0:
            factor, exponent = (node("sandwich", atom, ONE), False), exponent // 2
        if found is None or factor is None:
            return None
        for _ in range(1 if atom.op == "exp" else int(exponent)):
            found = factor[0] * found[0], factor[1] and found[1]
    for index in reversed(monomial.bound):
        found = found and (node("sum", bind(index, found[0])), False)
    return found


def of_word(scope: Scope, word: Word, rows: Term) -> Signed | None:
    """W' S W, where S is known to be semidefinite or is left out."""
    algebra = scope.algebra
    if not word:
        return product_of(word, rows), True
    for size in range(len(word) // 2 + 1):
        outer, middle = word[len(word) - size :], word[size : len(word) - size]
        if algebra.reversed(word[:size]) != outer:
            return None
        side = algebra.shapes[outer[0]][0] if outer else rows
        inner = _known(scope, Poly(algebra.word(middle), side, side)) if middle else (product_of((), side), True)
        if inner:
            return (node("sandwich", product_of(outer, rows), inner[0]), False) if outer else inner
    return None


def of_atom(scope: Scope, atom: Term) -> Signed | None:
    if is_size(atom):
        relations = [relation for relation in (lt(0, atom), le(0, atom)) if scope.sizes.decide(relation)]
        return (by_sizes(relations[0]).gap, relations[0].op == "lt") if relations else None
    if found := _known(scope, scope.algebra.normal(atom)):
        return found
    if atom.op != "loop":
        return None
    word, shapes = atom.args, scope.algebra.shapes
    for turn in [word[k:] + word[:k] for k in range(len(word))]:
        rows = shapes[turn[0]][0]
        for cut in range(len(turn)):
            first = of_word(scope, turn[:cut], rows) if shapes[turn[cut]][0] is rows else None
            if first and (second := of_word(scope, turn[cut:], rows)):
                return node("pairing", first[0], second[0]), False
    return None


def not_zero(scope: Scope, scalar: Term) -> Fact | None:
    """From what is known not to be zero, from a strict sign, or factor by factor."""
    algebra, zero = scope.algebra, eq(scalar, 0)
    poly = algebra.normal(scalar)
    for known, fact in scope.nonzeros:
        if known.terms.keys() == poly.terms.keys() and (found := scope.rescaled(fact, known, scalar)):
            return found
    if scalar.op == "det" and algebra.shape(scalar.args[0]) != SCALAR:
        definite = (
            scope.show(pd(scalar.args[0])) if algebra.transposed(m := algebra.normal(scalar.args[0])) == m else None
        )
        if definite and scope.may_cite("pd_det"):
            positive = scope.theorem("pd_det", scalar.args[0]).applied(definite).part(0)
            return supposing(zero, combined(FALSE, positive.gap - assumed(zero).gap))
        sources = [fact.formula for _, fact in scope.nonzeros] + [
            f for f in scope.context.parts if f.op in ("pd", "eq")
        ]
        matrices = {symbol for symbol in scalar.free if symbol.op in ("var", "chain", "family")}
        if not matrices <= {symbol for source in sources for symbol in source.free} and not scope.named("expm"):
            return None
    for sign in (1, -1):
        if positive_fact := scope.is_positive(sign * scalar):
            return supposing(zero, combined(FALSE, positive_fact.gap - sign * assumed(zero).gap))
    for known, fact in list(scope.nonzeros):
        if not scope.rewriter.loose(fact.proof) and (found := scope.rescaled(fact, known, scalar)):
            return found
    return _by_inverse(scope, scalar)


def _by_inverse(scope: Scope, scalar: Term) -> Fact | None:
    """It has an inverse among the products of what is known not to be zero."""
    algebra, reduced = scope.algebra, scope.simplify(scope.algebra.normal(scalar)).poly
    if not reduced.terms:
        return None
    value, common, rest = algebra.content(reduced.terms)
    inverse = node("inv", number(value))
    factors = [(power_term(atom, e), 1) if atom.op == "exp" else (atom, e) for atom, e in common.scalars]
    for factor, exponent in factors + [(algebra.term(Poly(rest)), 1)]:
        base = factor.args[0] if factor.op == "inv" else factor
        if (
            base is not ONE
            and base.op != "exp"
            and (algebra.normal(base) == algebra.normal(scalar) or not scope.is_nonzero(base))
        ):
            return None
        inverse *= node("power", node("inv", factor), number(exponent))
    one = scope.show(eq(scalar * inverse, 1))
    return one and supposing(eq(scalar, 0), combined(FALSE, ONE + one.gap - inverse * assumed(eq(scalar, 0)).gap))
