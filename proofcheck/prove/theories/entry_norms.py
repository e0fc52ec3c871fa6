"""The norms that are made of absolute values: 1, infinity and p."""

from __future__ import annotations

from itertools import islice, permutations

from proofcheck.budgets.prover import TheoremLimits
from proofcheck.core.kernel.words import UNIT, Poly
from proofcheck.core.meaning.arithmetic import basis
from proofcheck.core.meaning.norms import norm_1
from proofcheck.core.signature import unfold
from proofcheck.core.terms import ONE, Term, fingerprint, number, subterms
from proofcheck.prove.notation import sum_over
from proofcheck.prove.polynomials import has_sums, only_monomial, product_of, same_shape, same_value, scalar_factor
from proofcheck.prove.scope import Effort, Scope
from proofcheck.prove.theories.indices import describe_largest as describe_any_largest
from proofcheck.prove.theories.perturbation import compare_spectra

_EUCLIDEAN = ("fro", "sigma", "norm_nuclear")


def gather_entry_norms(scope: Scope, goal: Poly) -> None:
    """Compare the norms 1 and infinity with the others, and take them at products and sums."""
    if not scope.claim.mentions("abs") or not scope.first_time("entry norms"):
        return
    measured = _measured(scope, *scope.letters.named("abs", "max"))
    vectors = [a for a, indices in measured.items() if len(indices) == 1]
    matrices = [form for a in measured for form in (a, a.T) if _has_norm_one(scope, form)]
    for x in vectors:
        _bound_vector(scope, x, vectors, matrices)
    for a in matrices:
        _compare_norms(scope, a, matrices)
        _take_apart(scope, a, matrices)
    for a, indices in measured.items():
        if a not in vectors:
            _bound_entries(scope, a, *indices)
            _bound_entries(scope, a.T, *indices[::-1])


def _measured(scope: Scope, *letters: Term) -> dict[Term, list[Term]]:
    """The vectors and matrices whose entries stand in an absolute value under a sum or a maximum, with its indices."""
    found: dict[Term, list[Term]] = {}
    for modulus in subterms(*letters):
        indices = sorted(scope.unbound_indices(modulus), key=fingerprint) if modulus.op == "abs" else []
        if len(indices) not in (1, 2):
            continue
        with scope.tentatively():
            whole = modulus.args[0] * (basis(indices[0]) @ (basis(indices[1]).T if indices[1:] else ONE))
            for index in indices:
                whole = sum_over(index, whole)
            if not has_sums(scope.algebra.normal(whole)) and scope.algebra.tidy(whole.T) not in found:
                found.setdefault(scope.algebra.tidy(whole), indices)
    return dict(islice(found.items(), TheoremLimits.LENGTHS))


def _has_norm_one(scope: Scope, a: Term) -> bool:
    """Whether the largest sum in a column has come up. For a row, that is the norm infinity of its transpose."""
    return scope.algebra.shape(a)[1] is not ONE and scope.algebra.tidy(unfold(norm_1(a))) in scope.letters


def _bound_vector(scope: Scope, x: Term, vectors: list[Term], matrices: list[Term]) -> None:
    """Its norm 1 against its length, against an inner product, and against that of an image."""
    algebra = scope.algebra
    if scope.claim.mentions("fro"):
        scope.learn("sum_norm_length", x)
    for a in matrices:
        if algebra.shape(a)[0] is ONE:
            scope.learn("hoelder_max", x, a.T)
        elif algebra.shape(a)[1] is algebra.shape(x)[0] and any(same_value(algebra, a @ x, y) for y in vectors):
            scope.learn("norm_one_image", a, x)


def _compare_norms(scope: Scope, a: Term, matrices: list[Term]) -> None:
    """The norm 1 against the Euclidean norms, and with the norm infinity against the spectral one."""
    facts = scope.theorem("norm_one_compared", a).parts()
    has_euclidean = scope.claim.mentions(*_EUCLIDEAN)
    for fact in facts if has_euclidean else facts[:1]:
        scope.add(fact)
    if has_euclidean:
        scope.learn("norms_ordered", a)
    if scope.claim.mentions("sigma") and any(same_value(scope.algebra, a.T, b) for b in matrices):
        scope.learn("schur_test", a)
    if scope.claim.mentions("sigma", "eigenvalue") and scope.learn("gershgorin", a):
        compare_spectra(scope, a)


def _take_apart(scope: Scope, a: Term, matrices: list[Term]) -> None:
    """The norm 1 of a matrix that is the product or the sum of others whose norms have come up."""
    algebra = scope.algebra
    for b in matrices:
        for c in matrices:
            if algebra.shape(b)[1] is algebra.shape(c)[0] and same_value(algebra, b @ c, a):
                scope.learn("norm_one_product", b, c)
            for signed in (c, -c) if same_shape(algebra, b, c) else ():
                if same_value(algebra, b + signed, a) or same_value(algebra, b + signed, -a):
                    scope.learn("norm_one_sum", b, signed)


def _bound_entries(scope: Scope, a: Term, row: Term, column: Term) -> None:
    """No entry is above a norm; and whatever is above all entries bounds the norms."""
    has_euclidean = scope.claim.mentions(*_EUCLIDEAN)
    if facts := scope.conclude("entry_below_norms", a, row, column):
        for fact, is_wanted in zip(facts.parts(), (has_euclidean, _has_norm_one(scope, a)), strict=True):
            scope.add(fact if is_wanted else None)
    facts = scope.conclude("largest_entry", a)
    if facts and scope.algebra.tidy(facts.part(0).formula.args[0]) in scope.letters:
        wanted = has_euclidean, _has_norm_one(scope, a), _has_norm_one(scope, a.T)
        for fact, is_wanted in zip(facts.parts(), wanted, strict=True):
            scope.add(fact if is_wanted else None)
        if has_euclidean:
            scope.learn("norms_ordered", a)
    for top in scope.letters.named("max"):
        if not scope.unbound_indices(top):
            scope.learn("norms_by_entries", a, top, effort=Effort.TRY)


def describe_largest(scope: Scope, letter: Term, binder: Term) -> None:
    """A norm 1 loses a scalar factor, is 1 at the identity, and is 0 only at 0. Else it is as any largest term."""
    algebra = scope.algebra
    measured = _measured(scope, letter) if scope.claim.mentions("abs") else {}
    for a in [
        form for each in measured for form in (each, each.T) if same_value(algebra, unfold(norm_1(form)), letter)
    ]:
        poly = algebra.normal(a)
        monomial = only_monomial(poly)
        if poly.terms == {UNIT: 1}:
            scope.define(letter, scope.conclude("norm_one_identity", poly.rows))
        elif monomial and monomial.scalars:
            scale = scalar_factor(algebra, monomial, poly.terms[monomial])
            scope.define(letter, scope.conclude("norm_one_scaled", product_of(monomial.word, poly.rows), scale))
        elif not scope.rewriter.reduce(algebra.normal(letter)).poly.terms:
            scope.learn("norm_one_zero", a)
    describe_any_largest(scope, letter, binder)


def describe_p_norm(scope: Scope, letter: Term, x: Term, exponent: Term) -> None:
    """It is not negative."""
    scope.learn("norm_p_sign", exponent, x, effort=Effort.TRY)


def gather_p_norms(scope: Scope, goal: Poly) -> None:
    """Between two exponents, two vectors or three; the norms 1 and 2 count among them if the claim has such."""
    norms = [letter.args for letter in scope.letters.named("norm_p") if not scope.unbound_indices(letter)]
    if not norms or not scope.first_time("p-norms"):
        return
    algebra = scope.algebra
    usual = [(x, ONE) for x in _measured(scope, *scope.letters.named("abs", "max"))] + [
        (x, number(2)) for x in scope.claim.arguments("fro")
    ]
    norms += [(x, exponent) for x, exponent in usual if scope.learn("norm_p_usual", x)]
    for x, exponent in norms:
        if _has_norm_one(scope, x.T):
            scope.learn("norm_p_max", exponent, x)
    for (x, p), (y, q) in permutations(norms[: TheoremLimits.LENGTHS], 2):
        if same_value(algebra, x, y):
            for name in ("norm_p_falls", "norm_p_means") if scope.letters.named("exp", "sqrt") else ("norm_p_falls",):
                scope.learn(name, p, q, x, effort=Effort.TRY)
        elif p is q and same_shape(algebra, x, y) and any(same_value(algebra, x + y, z) for z, _ in norms):
            scope.learn("norm_p_sum", p, x, y)
        if p is not q:
            scope.learn("hoelder", p, q, x, y, effort=Effort.TRY)
