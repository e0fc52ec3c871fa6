"""Integer powers: by induction from 0, and through the inverse below it."""

from __future__ import annotations

from proofcheck.core.kernel.formulas import all_of, eq, le, lt, pd, psd
from proofcheck.core.terms import ONE, Term
from proofcheck.lemmas.notation import A, D, In, M, det, exp, inv, j, k, log, n, power, t
from proofcheck.lemmas.scripts import lemma
from proofcheck.lemmas.tactics import Proof, Reasons, Script
from proofcheck.prove.facts import Fact, assumed


def _by_sign(we: Proof, natural: Script, negative: Script) -> Fact:
    return we.cases(le(0, k), natural, negative)


def _flipped(we: Proof, base: Term) -> Fact:
    """`base ** k == inv(base) ** -k`, where k is negative."""
    return we.use("power_negative", base, -k)


@lemma("the sum of two exponents", le(0, j), le(0, k), eq(power(A, j + k), power(A, j) @ power(A, k)))
def power_sum(we: Proof) -> Reasons:
    """The normal form knows this of a symbol."""
    return []


@lemma("a power passes through", eq(D @ M, M @ A), le(0, k), eq(power(D, k) @ M, M @ power(A, k)))
def power_through(we: Proof) -> Reasons:
    def step(we: Proof, r: Term, before: Fact) -> Reasons:
        return D @ before.gap, assumed(eq(D @ M, M @ A)).gap @ power(A, r - 1)

    return we.induction(lambda r: eq(power(D, r) @ M, M @ power(A, r)), k, [], step)


@lemma("a power of an exponential", eq(power(exp(t), k), exp(k * t)))
def exp_power(we: Proof) -> Reasons:
    def natural(we: Proof, rate: Term, last: Term) -> Fact:
        def step(we: Proof, r: Term, before: Fact) -> Reasons:
            return exp(rate) * before.gap, we.use("power_sum", exp(rate), ONE, r - 1)

        return we.induction(lambda r: eq(power(exp(rate), r), exp(r * rate)), last, [], step)

    return _by_sign(we, lambda we: natural(we, t, k), lambda we: [natural(we, -t, -k), _flipped(we, exp(t))])


@lemma("the determinant of a power", eq(det(power(A, k)), power(det(A), k)))
def det_power(we: Proof) -> Reasons:
    def natural(we: Proof, base: Term, last: Term) -> Fact:
        def step(we: Proof, r: Term, before: Fact) -> Reasons:
            return det(base) * before.gap, we.use("det_product", base, power(base, r - 1))

        return we.induction(lambda r: eq(det(power(base, r)), power(det(base), r)), last, we.use("det_one", n), step)

    def negative(we: Proof) -> Reasons:
        return (
            we.under(det, power(A, k), power(inv(A), -k), _flipped(we, A)),
            natural(we, inv(A), -k),
            we.under(lambda d: power(d, -k), det(inv(A)), inv(det(A)), we.use("det_inverse", A)),
            _flipped(we, det(A)),
        )

    return _by_sign(we, lambda we: natural(we, A, k), negative)


@lemma("a power of an inverse", eq(power(inv(A), k), inv(power(A, k))))
def power_inverse(we: Proof) -> Reasons:
    def natural(we: Proof, base: Term, last: Term) -> Fact:
        def step(we: Proof, r: Term, before: Fact) -> Reasons:
            return inv(base) @ before.gap, we.use("inverse_product", power(base, r - 1), base)

        identity = we.use("one_sided", In, In)
        return we.induction(lambda r: eq(power(inv(base), r), inv(power(base, r))), last, identity, step)

    def negative(we: Proof) -> Reasons:
        inside = we.under(inv, power(A, k), power(inv(A), -k), _flipped(we, A))
        return _flipped(we, inv(A)), natural(we, inv(A), -k), inside

    return _by_sign(we, lambda we: natural(we, A, k), negative)


@lemma("a power of a semidefinite matrix", psd(A), psd(power(A, k)))
def power_psd(we: Proof) -> Reasons:
    def natural(we: Proof, semidefinite: Fact, last: Term) -> Fact:
        """Two powers at a time, since each is a congruence of the last but one."""
        (base,) = semidefinite.formula.args
        return we.induction(
            lambda r: all_of(psd(power(base, r)), psd(power(base, r + 1))),
            last,
            semidefinite,
            lambda we, r, before: we.form(base, before.part(0)),
        )

    def negative(we: Proof) -> Reasons:
        return natural(we, we.use("psd_det", A).part(1), -k), _flipped(we, A)

    return _by_sign(we, lambda we: natural(we, assumed(psd(A)), k), negative)


@lemma("a power of a definite matrix", pd(A), pd(power(A, k)))
def power_pd(we: Proof) -> Reasons:
    """Its determinant is an exponential."""
    rate = log(det(A))
    as_exponential = we.under(lambda d: power(d, k), exp(rate), det(A), we.use("log", det(A), by=we.use("pd_det", A)))
    positive = we.have(
        lt(0, det(power(A, k))),
        we.use("det_power", A, k),
        as_exponential,
        we.use("exp_power", rate, k),
        we.use("exp", k * rate),
    )
    return we.use("pd_invertible", power(A, k), by=[we.use("power_psd", A, k), positive])
