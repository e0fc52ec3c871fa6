"""The axioms on eigenvalues and singular values, taken at those of a claim."""

from __future__ import annotations

from itertools import permutations

from proofcheck.core.kernel.words import Poly
from proofcheck.core.terms import ONE, Term, node
from proofcheck.prove.scope import Effort, Scope
from proofcheck.prove.strategy.signs import product_of


def _rayleigh(scope: Scope, matrix: Term, place: Term) -> None:
    ends = ONE, scope.algebra.shape(matrix)[0]
    if any(place is end for end in ends) and (facts := scope.axiom("rayleigh", matrix, premises=Effort.TRY)):
        for end, fact in zip(ends, facts.parts(), strict=True):
            scope.add(fact if place is end else None)


def gather_spectra(scope: Scope, goal: Poly) -> None:
    if scope.once("weyl"):
        _weyl(scope)
    algebra = scope.algebra
    for letter in scope.named("spectral_radius"):
        scope.learn("radius", *letter.args)
    for letter in scope.named("eigenvalue", "sigma"):
        matrix, place = letter.args
        if not scope.once("spectrum", letter) or scope.rewriter.reduce(algebra.normal(letter)).steps:
            continue
        for symmetric in [matrix] if letter.op == "eigenvalue" else [matrix.T @ matrix, matrix @ matrix.T]:
            _rayleigh(scope, symmetric, place)
        if (
            letter.op == "sigma"
            and place is ONE
            and len(set(algebra.shape(matrix))) == 1
            and _compares_with_norm(scope, matrix)
        ):
            scope.learn("sigma_symmetric", matrix)
            scope.learn("sigma_symmetric", -matrix)
        if letter.op == "eigenvalue":
            _interlace(scope, matrix, place)
        if letter.op == "eigenvalue" and scope.rewriter.loose(place) and scope.once("sum", matrix):
            scope.learn("spectrum", matrix, algebra.shape(matrix)[0])
    for first, second in permutations(scope.named("eigenvalue", "sigma"), 2):
        (a, i), (b, j) = first.args, second.args
        if first.op == second.op and a is b and scope.sizes.rising(i, j) and scope.once("order", first, second):
            fact = scope.axiom("eigenvalue_order", a if first.op == "eigenvalue" else a.T @ a, i, j)
            scope.add(fact)
            if fact and first.op == "sigma":
                scope.learn("squares", second, first)


def _compares_with_norm(scope: Scope, matrix: Term) -> bool:
    return scope.algebra.normal(matrix) == scope.algebra.normal(matrix.T) or scope.mentions(
        "eigenvalue", "trace", "det"
    )


def _interlace(scope: Scope, matrix: Term, place: Term) -> None:
    poly = scope.algebra.normal(matrix)
    word = next(iter(poly.terms)).word if len(poly.terms) == 1 else ()
    if len(word) > 2 and scope.algebra.reversed(word[:1]) == word[-1:]:
        scope.learn("interlacing", product_of(word[1:-1], ONE), word[-1], place)


def _weyl(scope: Scope) -> None:
    """Between the spectra of two matrices and that of their difference, and of a product and its factors."""
    algebra = scope.algebra
    letters = [x for x in scope.named("eigenvalue", "sigma") if not scope.rewriter.reduce(algebra.normal(x)).steps][:6]
    for whole, part in permutations(letters, 2):
        (total, k), (a, i) = whole.args, part.args
        if whole.op != part.op or total is a:
            continue
        forms = [a] if whole.op == "eigenvalue" else [a, -a, a.T, -a.T]
        for form in [form for form in forms if algebra.shape(form) == algebra.shape(total)]:
            rest = algebra.normal(total - form)
            shared = algebra.normal(form).terms.keys() & algebra.normal(total).terms.keys()
            if len(rest.terms) >= len(algebra.normal(total).terms) + len(algebra.normal(form).terms) - len(shared) > 2:
                continue
            b = algebra.term(rest)
            if whole.op == "sigma":
                scope.learn("sigma_sum", form, b, i, k - i + 1)
                if i is ONE and not any(monomial.word for monomial in rest.terms):
                    scope.learn("sigma_sum", total, -form, k, i)
            else:
                scope.learn("weyl", form, b, i, k - i + 1)
                last = algebra.shape(a)[0] + 1
                scope.learn("weyl", -form, -b, last - i, i - k + 1)
    for whole in letters:
        if whole.op == "sigma" and (power := whole.args[0]).op == "power":
            lower = node("power", power.args[0], power.args[1] - 1)
            scope.learn("sigma_product", power.args[0], lower, whole.args[1])
        poly = algebra.normal(whole.args[0])
        if whole.op == "sigma" and len(poly.terms) == 1 and not (monomial := next(iter(poly.terms))).bound:
            for cut in range(1, len(monomial.word)) if not monomial.scalars and abs(poly.terms[monomial]) == 1 else ():
                left, right = (
                    algebra.term(Poly(algebra.word(w), algebra.shapes[w[0]][0], algebra.shapes[w[-1]][1]))
                    for w in (monomial.word[:cut], monomial.word[cut:])
                )
                scope.learn("sigma_product", left, right, whole.args[1])
                scope.learn("sigma_product", right.T, left.T, whole.args[1])
                if any(letter.args[1] is not ONE for letter in letters):
                    scope.learn("sigma_least", left, right, whole.args[1])
                    scope.learn("sigma_least", right.T, left.T, whole.args[1])
