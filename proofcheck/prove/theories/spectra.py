"""The theorems on eigenvalues and singular values, taken at those of a claim."""

from __future__ import annotations

from itertools import permutations

from proofcheck.budgets.prover import TheoremLimits
from proofcheck.core.kernel.formulas import eq, le, lt, psd
from proofcheck.core.kernel.words import UNIT, Poly, Word
from proofcheck.core.sizes import ATOMS, EXTREMES
from proofcheck.core.terms import ONE, ZERO, Term, node
from proofcheck.prove.facts import Fact, combined
from proofcheck.prove.notation import eye, power, sigma, trace
from proofcheck.prove.polynomials import (
    is_square,
    is_symmetric,
    length,
    multiple_of_identity,
    only_monomial,
    only_word,
    product_of,
    same_shape,
    same_value,
    scalar_factor,
)
from proofcheck.prove.scope import Effort, Scope
from proofcheck.prove.theories.factors import left_factors
from proofcheck.prove.theories.rotations import complete_rotations, orthonormal_words
from proofcheck.prove.theories.spectral_sums import describe_summed_value, describe_truncation


def describe_polar(scope: Scope, letter: Term, a: Term) -> None:
    """The equations of the polar decomposition."""
    scope.learn("polar", a)


def describe_nuclear_norm(scope: Scope, letter: Term, a: Term) -> None:
    """Beside roots or polar factors it is written as the trace of a root. Elsewhere its inequalities serve better."""
    poly = scope.algebra.normal(a)
    if poly.terms and scope.letters.named("sqrtm", "polar"):
        *_, as_trace = scope.theorem("polar", a).parts()
        scope.define(letter, as_trace)
    elif _is_zero(scope, letter) and (ordered := scope.conclude("norms_ordered", a)):
        vanishes, theorem = scope.rewriter.reduce(scope.algebra.normal(letter)), scope.theorem("sigma_zero", a)
        witness = ordered.part(0).gap + ordered.part(1).gap - vanishes.witness
        scope.add(theorem.applied(combined(theorem.formula.args[0], witness)))
    elif _strip_factors(scope, letter, "nuclear"):
        return
    elif is_symmetric(scope.algebra, poly):
        scope.define(letter, scope.conclude("nuclear_psd", a))
    elif len(word := only_word(poly)) == 2 and scope.claim.mentions("eq"):
        _balanced(scope, letter, word[1].T @ word[1])


def _balanced(scope: Scope, norm: Term, gram: Term) -> None:
    """If two factors have the same Gram matrix, its trace is the nuclear norm of their product."""
    (a,) = norm.args
    if root := scope.conclude("sqrtm_unique", a.T @ a, gram):
        scope.define(norm, combined(eq(norm, trace(gram)), scope.theorem("nuclear_trace", a).gap + trace(root.gap)))


def _is_zero(scope: Scope, norm: Term) -> bool:
    """Whether a rule says that it is."""
    return not scope.rewriter.reduce(scope.algebra.normal(norm)).poly.terms


def describe_singular_vectors(scope: Scope, letter: Term, a: Term, count: Term) -> None:
    """They are orthonormal, and `left_singular` turns them by a rotation."""
    scope.learn("top_left", a, count)
    complete_rotations(scope)


def describe_singular_value(scope: Scope, letter: Term, a: Term, place: Term) -> None:
    """It is nonnegative, and its square is an eigenvalue of either Gram matrix."""
    poly = scope.algebra.normal(a)
    if poly.terms == {UNIT: 1}:
        scope.define(letter, scope.conclude("sigma_identity", place, poly.rows))
        return
    if place is ONE and _is_zero(scope, letter):
        scope.learn("sigma_zero", a)
    if place is ONE:
        describe_truncation(scope, poly)
    elif any(scope.sizes.rising(scope.algebra.shapes[factor][1] + 1, place) for factor in only_word(poly)):
        # A product through a narrow side has a low rank.
        scope.define(letter, scope.discharged(scope.theorem("sigma_rank", a, place).part(0), Effort.TRY))
    if _strip_factors(scope, letter, "sigma") and not any(monomial.word for monomial in poly.terms):
        return
    if is_symmetric(scope.algebra, poly):
        scope.define(letter, scope.conclude("sigma_psd", a, place))
    for matrix in (a, a.T):
        if facts := scope.conclude("sigma", matrix, place):
            definition, nonnegative = facts.parts()
            scope.define(definition.formula.args[0], definition)
            scope.add(nonnegative)
    if a.op == "inv":
        _define_as_reciprocal(scope, letter, scope.conclude("sigma_inverse", a.args[0], place))
    elif a.op == "pinv":
        for matrix in (a.args[0], a.args[0].T):
            scope.learn("sigma_pinv", matrix, place, effort=Effort.TRY)
    for product in scope.claim.terms("kron") if place is ONE and scope.claim.mentions("kron") else ():
        if same_value(scope.algebra, sigma(product, 1), letter):
            scope.define(letter, scope.conclude("sigma_kron", *product.args))
    describe_summed_value(scope, letter)


def _strip_factors(scope: Scope, letter: Term, kind: str) -> bool:
    """Take a scalar, or a rotation on either side, out of a singular value or a nuclear norm, if there is one."""
    algebra, (a, *place) = scope.algebra, letter.args
    poly = algebra.normal(a)
    if not poly.terms:
        return scope.define(letter, scope.conclude(f"{kind}_scaled", a, ZERO, *place))
    if scale := multiple_of_identity(algebra, poly):
        return scale is not ONE and scope.define(
            letter, scope.conclude(f"{kind}_scaled", eye(poly.rows), scale, *place)
        )
    monomial = only_monomial(poly)
    if monomial is not None and not monomial.bound and (monomial.scalars or abs(poly.terms[monomial]) != 1):
        scale = scalar_factor(algebra, monomial, poly.terms[monomial])
        return scope.define(letter, scope.conclude(f"{kind}_scaled", product_of(monomial.word), scale, *place))
    if not any(len(monomial.word) > 1 for monomial in poly.terms) or not orthonormal_words(scope):
        return False
    complete_rotations(scope)
    for side in (poly, algebra.transposed(poly)):
        for head, rest in left_factors(scope, side):
            if head in orthonormal_words(scope) and rest.terms != {UNIT: 1}:
                return scope.define(letter, scope.conclude(f"{kind}_rotated", head, algebra.term(rest), *place))
    return False


def describe_eigenvalue(scope: Scope, letter: Term, a: Term, place: Term) -> None:
    """A shift, a sign and a scalar factor are taken out, and it has the evident sign of the matrix."""
    algebra, poly = scope.algebra, scope.algebra.normal(a)
    if t := multiple_of_identity(algebra, poly):
        scope.define(letter, scope.conclude("eigenvalue_scalar", t, place, poly.rows))
        return
    lead = max(poly.terms, key=scope.rewriter.order)
    shift = algebra.term(Poly({m: value for m, value in poly.terms.items() if not m.word}))
    if shift is not ZERO and not _is_rewritten(scope, letter):
        scope.define(letter, scope.conclude("eigenvalue_shifted", a - shift * eye(poly.rows), shift, place))
    elif poly.terms[lead] < 0:
        scope.define(letter, scope.conclude("eigenvalue_negated", -a, place))
    elif len(poly.terms) == 1 and not lead.bound:
        factor = scalar_factor(algebra, lead, poly.terms[lead])
        if factor is not ONE:
            scope.define(letter, scope.conclude("eigenvalue_scaled", product_of(lead.word), factor, place))
    if a.op == "inv":
        _define_as_reciprocal(scope, letter, scope.conclude("eigenvalue_inverse", a.args[0], place))
    elif a.op == "matmul" and a.args[0] is a.args[1]:
        scope.define(letter, scope.conclude("eigenvalue_squared", a.args[0], place))
    describe_summed_value(scope, letter)
    if not scope.learn("eigenvalue_sign", a, place) and (semidefinite := scope.show(psd(a))):
        monotone = scope.theorem("eigenvalue_monotone", ZERO * eye(poly.rows), a, ZERO, place)
        above_those_of_zero = monotone.applied(combined(monotone.formula.args[0], semidefinite.gap))
        of_zero = scope.theorem("eigenvalue_scalar", ZERO, place, poly.rows)
        scope.add(combined(le(0, letter), above_those_of_zero.gap + of_zero.gap))


def _define_as_reciprocal(scope: Scope, letter: Term, product_is_one: Fact | None) -> None:
    """From `letter * t == 1`. Then t is positive, if it is evidently not negative."""
    if product_is_one is None:
        return
    other = product_is_one.formula.args[0].args[1]
    theorem = scope.theorem("one_sided", other, letter)
    regular, reciprocal = theorem.applied(combined(theorem.formula.args[0], product_is_one.gap)).parts()
    scope.add(regular)
    if definite := scope.conclude("pd_invertible", other):
        scope.add(combined(lt(0, other), definite.gap))
    scope.define(letter, reciprocal)


def gather_spectra(scope: Scope, goal: Poly) -> None:
    """Bounds on each value, between the values of related matrices, and between those of one matrix."""
    if scope.first_time("weyl"):
        _relate_matrices(scope)
    for letter in scope.letters.named("spectral_radius"):
        scope.learn("radius", *letter.args)
    for letter in scope.letters.named("eigenvalue", "sigma"):
        # That of an inverse is written as a reciprocal, and still bounds the inverse.
        if scope.first_time("spectrum", letter) and (letter.args[0].op == "inv" or not _is_rewritten(scope, letter)):
            bound = _bound_eigenvalue if letter.op == "eigenvalue" else _bound_singular_value
            bound(scope, *letter.args)
    for larger, smaller in permutations(scope.letters.named("eigenvalue", "sigma"), 2):
        (a, i), (b, j) = larger.args, smaller.args
        is_ordered = larger.op == smaller.op and a is b and scope.sizes.rising(i, j)
        if not is_ordered or not scope.first_time("order", larger, smaller):
            continue
        if larger.op == "eigenvalue":
            scope.learn("eigenvalue_order", a, i, j)
        elif scope.learn("eigenvalue_order", a.T @ a, i, j):
            scope.learn("squares", smaller, larger)


def _is_rewritten(scope: Scope, letter: Term) -> bool:
    """Whether a rule removes the letter, so that facts about it are of no use."""
    return bool(scope.rewriter.reduce(scope.algebra.normal(letter)).steps)


def _bound_eigenvalue(scope: Scope, matrix: Term, place: Term) -> None:
    """Rayleigh's bound; interlacing for V' A V; and under a sum over all places, the trace and the determinant."""
    _rayleigh(scope, matrix, place)
    word = only_word(scope.algebra.normal(matrix))
    if len(word) > 2 and scope.algebra.reversed(word[:1]) == word[-1:]:
        scope.learn("interlacing", product_of(word[1:-1]), word[-1], place)
    if scope.unbound_indices(place) and scope.first_time("sum", matrix):
        scope.learn("spectrum", matrix, scope.algebra.shape(matrix)[0])


def _bound_singular_value(scope: Scope, matrix: Term, place: Term) -> None:
    """Rayleigh's bound for both Gram matrices; and the norm bounds the symmetric part, where the claim may use that."""
    _rayleigh(scope, matrix.T @ matrix, place)
    _rayleigh(scope, matrix @ matrix.T, place)
    _compare_with_norms(scope, matrix, place)
    if place is not ONE or not is_square(scope.algebra, matrix):
        return
    if same_value(scope.algebra, matrix, matrix.T) or scope.claim.mentions("eigenvalue", "trace", "det"):
        scope.learn("sigma_symmetric", matrix)
        scope.learn("sigma_symmetric", -matrix)
    stated = [scope.algebra.tidy(each) for each in scope.claim.terms("eigenvalue")]
    places = [each.args[1] for each in stated if each.op == "eigenvalue" and each.args[0] is matrix]
    for other in places[: TheoremLimits.SPECTRAL_VALUES]:
        scope.learn("eigenvalue_below_norm", matrix, other)
    if len(places) > 1:
        scope.learn("sigma_by_ends", matrix)


def _compare_with_norms(scope: Scope, matrix: Term, place: Term) -> None:
    """The nuclear and the Frobenius norm of the same matrix, where the claim has them, are sums of such values."""
    algebra = scope.algebra
    norms = [node("norm_nuclear", matrix), node("fro", matrix)]
    is_stated = [any(same_value(algebra, norm, other) for other in scope.claim.terms(norm.op)) for norm in norms]
    has_count = place is not ONE or any(
        not scope.unbound_indices(size) for size in scope.letters.named(*ATOMS, *EXTREMES)
    )
    if not any(is_stated) or not has_count or scope.unbound_indices(place):
        return
    facts = (
        scope.conclude("norms_by_sigma", matrix) if place is ONE else scope.conclude("sigma_by_norms", matrix, place)
    )
    for fact, is_wanted in zip(facts.parts(), is_stated, strict=True) if facts else ():
        if is_wanted:
            scope.add(fact)


def _rayleigh(scope: Scope, matrix: Term, place: Term) -> None:
    """The first eigenvalue bounds a symmetric matrix from above, and the last from below."""
    ends = ONE, scope.algebra.shape(matrix)[0]
    if place in ends and (facts := scope.conclude("rayleigh", matrix, effort=Effort.TRY)):
        for end, fact in zip(ends, facts.parts(), strict=True):
            if place is end:
                scope.add(fact)


def _relate_matrices(scope: Scope) -> None:
    """Between the spectra of two matrices and that of their difference, and of a product and its factors."""
    _bound_written_products(scope)
    letters = [letter for letter in scope.letters.named("eigenvalue", "sigma") if not _is_rewritten(scope, letter)]
    letters = letters[: TheoremLimits.SPECTRAL_VALUES]
    for whole, part in permutations(letters, 2):
        if whole.op == part.op and whole.args[0] is not part.args[0]:
            _weyl(scope, whole, part)
    has_inner_place = any(letter.args[1] is not ONE for letter in letters)
    for letter in letters:
        if letter.op == "sigma":
            _bound_product(scope, *letter.args, from_below=has_inner_place)


def _bound_written_products(scope: Scope) -> None:
    """A later singular value of a product of sums is at least one of a factor, times the least of the other."""
    for value in scope.claim.terms("sigma"):
        matrix, place = value.args
        while matrix.op == "matmul" and place is not ONE and length(scope.algebra, matrix) > 1:
            left, right = matrix.args
            if fact := scope.conclude("sigma_least", right.T, left.T, place):
                scope.add(fact)
                scope.letters.meet(scope.algebra.normal(fact.formula.args[0]))
            matrix = left


def _weyl(scope: Scope, whole: Term, part: Term) -> None:
    """Weyl's inequalities, with the matrix of the part as one summand of that of the whole."""
    algebra, (total, k), (a, i) = scope.algebra, whole.args, part.args
    forms = [a] if whole.op == "eigenvalue" else [a, -a, a.T, -a.T]
    for form in [form for form in forms if same_shape(algebra, form, total)]:
        rest = algebra.normal(total - form)
        monomials = len(algebra.normal(form).terms.keys() | algebra.normal(total).terms.keys())
        nothing_cancels = len(rest.terms) >= monomials
        if nothing_cancels and monomials > 2:
            continue
        b = algebra.term(rest)
        if whole.op == "eigenvalue":
            past_the_end = algebra.shape(a)[0] + 1
            scope.learn("weyl", form, b, i, k - i + 1)
            scope.learn("weyl", -form, -b, past_the_end - i, i - k + 1)
        else:
            scope.learn("sigma_sum", form, b, i, k - i + 1)
            if i is ONE and not any(monomial.word for monomial in rest.terms):
                scope.learn("sigma_sum", total, -form, k, i)


def _bound_product(scope: Scope, matrix: Term, place: Term, *, from_below: bool) -> None:
    """A singular value of a power or of a word, by those of its factors."""
    if matrix.op == "power":
        base, exponent = matrix.args
        scope.learn("sigma_product", base, power(base, exponent - 1), place)
    poly = scope.algebra.normal(matrix)
    monomial = only_monomial(poly)
    if monomial is None or monomial.bound or monomial.scalars or abs(poly.terms[monomial]) != 1:
        return
    for cut in range(1, len(monomial.word)):
        left, right = _tidy_word(scope, monomial.word[:cut]), _tidy_word(scope, monomial.word[cut:])
        for name in ("sigma_product", "sigma_least") if from_below else ("sigma_product",):
            scope.learn(name, left, right, place)
            scope.learn(name, right.T, left.T, place)


def _tidy_word(scope: Scope, word: Word) -> Term:
    """The product of some letters, in normal form."""
    algebra = scope.algebra
    return algebra.term(Poly(algebra.word(word), algebra.shapes[word[0]][0], algebra.shapes[word[-1]][1]))
