"""Norms of inner products, multiples and powers."""

from __future__ import annotations

from proofcheck.core.kernel.formulas import eq, le
from proofcheck.core.terms import ONE, Term
from proofcheck.lemmas.families.order import frobenius
from proofcheck.lemmas.notation import A, In, M, N, abs_, fro, inner, k, n, power, sigma, t
from proofcheck.lemmas.scripts import lemma
from proofcheck.lemmas.tactics import Proof, Reasons
from proofcheck.prove.facts import Fact


def _size(we: Proof, scalar: Term) -> Term:
    """The witness that an absolute value is nonnegative."""
    return we.have(le(0, abs_(scalar)), we.use("abs", scalar)).gap


@lemma("Cauchy-Schwarz", le(abs_(inner(M, N)), fro(M) * fro(N)))
def abs_inner(we: Proof) -> Reasons:
    both_signs = we.use("inner_bound", M, N), we.use("inner_bound", M, -N)
    return we.use("either_sign", fro(M) * fro(N), inner(M, N), -ONE, by=both_signs)


@lemma("the norm of a multiple", eq(fro(t * M), abs_(t) * fro(M)))
def fro_multiple(we: Proof) -> Reasons:
    own = frobenius(we, M)
    reasons = frobenius(we, t * M), own, we.use("abs", t), _size(we, t) * own.part(1).gap
    return we.use("equal_squares", *we.goal.args, by=reasons)


@lemma("the norm of a power", le(0, k), le(sigma(power(A, k), ONE), power(sigma(A, ONE), k)))
def sigma_power(we: Proof) -> Reasons:
    norm = sigma(A, ONE)

    def step(we: Proof, r: Term, before: Fact) -> Reasons:
        product = we.use("sigma_product", A, power(A, r - 1), ONE)
        return product, we.use("sigma", A, ONE).part(1).gap * before.gap, we.use("power_sum", norm, ONE, r - 1)

    identity = we.use(
        "squares", sigma(In, ONE), ONE, by=[we.use("sigma", In, ONE), we.use("eigenvalue_scalar", ONE, ONE, n)]
    )
    return we.induction(lambda r: le(sigma(power(A, r), ONE), power(norm, r)), k, identity, step)
