"""The matrix exponential and Lyapunov's equation, for matrices that need not be symmetric."""

from __future__ import annotations

from proofcheck.core.kernel.formulas import eq, lt
from proofcheck.core.terms import Term
from proofcheck.lemmas.notation import (
    A,
    B,
    C,
    exp,
    expm,
    eye,
    index,
    inv,
    k,
    kron,
    lyapunov,
    n,
    over,
    radius,
    t,
    unit,
    vec,
)
from proofcheck.lemmas.scripts import lemma
from proofcheck.lemmas.tactics import Proof, Reasons
from proofcheck.prove.facts import Fact, assumed, inside


@lemma("the exponential of a multiple of the identity", eq(expm(t * eye(k)), exp(t) * eye(k)))
def expm_zero(we: Proof) -> Reasons:
    column = index("column", k)
    return over(column, we.use("expm_through", t, t * eye(k), unit(k, column)).gap @ unit(k, column).T)


@lemma("Lyapunov's equation has one solution", lt(radius(A), 1), eq(C, B + A @ C @ A.T), eq(lyapunov(A, B), C))
def lyapunov_unique(we: Proof) -> Reasons:
    """As a linear system in the entries it is square, and it has a solution for every right side."""
    row, column = index("row", n), index("column", n)
    basis = unit(n, row) @ unit(n, column).T
    system = eye(n * n) - kron(A, A)
    solutions = over(row, over(column, vec(lyapunov(A, basis)) @ vec(basis).T))

    def stacked(equation: Fact) -> Term:
        return inside(vec, equation, (n, n)).gap

    solved = over(row, over(column, stacked(we.use("lyapunov", A, basis)) @ vec(basis).T))
    regular = we.use("one_sided", system, solutions, by=solved).part(0)
    difference = vec(lyapunov(A, B) - C)
    null = stacked(we.use("lyapunov", A, B)) - stacked(assumed(eq(C, B + A @ C @ A.T)))
    zero = inv(system) @ null - we.use("inverse", system, by=regular).part(0).gap @ difference
    return we.use("length_zero", lyapunov(A, B) - C, by=difference.T @ zero)
