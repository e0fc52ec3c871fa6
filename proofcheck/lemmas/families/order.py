"""The order of scalars, and what sums of squares say about matrices."""

from __future__ import annotations

from proofcheck.core.kernel.formulas import all_of, eq, le, lt, nonzero, not_, psd
from proofcheck.core.terms import ONE, ZERO, Term
from proofcheck.lemmas.notation import (
    A,
    D,
    Im,
    In,
    M,
    N,
    V,
    fro,
    index,
    inner,
    m,
    n,
    over,
    p,
    power,
    s,
    slot,
    sqrt,
    symmetric,
    t,
    trace,
    unit,
    zeros,
)
from proofcheck.lemmas.scripts import lemma
from proofcheck.lemmas.tactics import Proof, Reasons
from proofcheck.prove.facts import Fact, assumed


@lemma("trichotomy", not_(lt(s, t)), le(t, s))
def not_lt(we: Proof) -> Reasons:
    return we.contradiction(we.goal, lambda we: we.use("not_le", t, s))


@lemma("comparing squares", le(0, t), le(s * s, t * t), le(s, t))
def squares(we: Proof) -> Reasons:
    def if_larger(we: Proof) -> Reasons:
        larger = we.use("not_le", s, t)
        return larger.gap * we.have(lt(0, s + t), larger).gap

    return we.contradiction(we.goal, if_larger)


@lemma("a square that is not positive", le(t * t, 0), eq(t, 0))
def square_zero(we: Proof) -> Reasons:
    return we.use("antisymmetry", t, ZERO, by=[we.use("squares", t, ZERO), we.use("squares", -t, ZERO)])


@lemma("a matrix of length zero", le(inner(M, M), 0), eq(M, zeros(m, n)))
def length_zero(we: Proof) -> Reasons:
    row, column = index("row", m), index("column", n)
    entry, basis = unit(m, row).T @ M @ unit(n, column), unit(m, row) @ unit(n, column).T
    vanishes = we.use("square_zero", entry, by=we.length(M - entry * basis))
    return over(row, over(column, vanishes.gap * basis))


_FIRST, _OTHERS = slot(m, 0 * n, n), slot(m, n, m - n)


@lemma(
    "the basis vectors make up the identity",
    eq(_FIRST @ _FIRST.T + _OTHERS @ _OTHERS.T, Im),
    where=[le(0, n), le(n, m)],
)
def identity_split(we: Proof) -> Reasons:
    """Entry by entry. The normal form multiplies out, once it knows in which part the row and the column lie."""
    row, column = index("row", m), index("column", m)
    entry = eq(*[unit(m, row).T @ side @ unit(m, column) for side in we.goal.args])

    def by_column(we: Proof) -> Reasons:
        return we.cases(le(column, n), lambda we: [], lambda we: [])

    equal = we.cases(le(row, n), by_column, by_column, goal=entry)
    return over(row, over(column, equal.gap * (unit(m, row) @ unit(m, column).T)))


@lemma("a product that is not zero", nonzero(s * t), all_of(nonzero(s), nonzero(t)))
def factor(we: Proof) -> Reasons:
    return []


@lemma("cancelling a factor", nonzero(s), eq(s * t, 0), eq(t, 0))
def cancel(we: Proof) -> Reasons:
    def positive_square(we: Proof, scalar: Term) -> Fact:
        return we.contradiction(
            lt(0, scalar * scalar), lambda we: we.use("square_zero", scalar, by=we.use("not_lt", ZERO, scalar * scalar))
        )

    return we.contradiction(we.goal, lambda we: positive_square(we, s).gap * positive_square(we, t).gap)


@lemma("semidefinite matrices are symmetric", psd(A), symmetric(A))
def psd_symmetric(we: Proof) -> Reasons:
    """The normal form knows this of a symbol."""
    return []


@lemma("Cauchy-Schwarz", psd(D), le(power(inner(M, D @ N), 2), inner(M, D @ M) * inner(N, D @ N)))
def cauchy_schwarz(we: Proof) -> Reasons:
    """A binary form that is never negative has no positive discriminant."""
    a, b, c = inner(M, D @ M), inner(M, D @ N), inner(N, D @ N)

    def form(of_m: Term, of_n: Term) -> Term:
        return trace(we.form(of_m * M + of_n * N, assumed(psd(D))))

    def if_larger(we: Proof) -> Reasons:
        excess = we.use("not_le", power(b, 2), a * c).gap
        diagonal = form(ONE, ZERO) * form(ZERO, ONE)
        return excess * excess, excess * diagonal, excess * form(ONE, -b), form(b, -a), we.square(b) * form(c, -b)

    return we.contradiction(we.goal, if_larger)


@lemma("a semidefinite form vanishes on its null space only", psd(A), le(inner(V, A @ V), 0), eq(A @ V, zeros(n, p)))
def psd_null(we: Proof) -> Reasons:
    bound = we.use("cauchy_schwarz", A, A @ V, V)
    product = trace(we.form(A @ V, assumed(psd(A)))) * assumed(le(inner(V, A @ V), 0)).gap
    return we.use("length_zero", A @ V, by=we.use("square_zero", inner(A @ V, A @ V), by=[bound, product]))


@lemma("the trace bounds a semidefinite matrix", psd(A), psd(trace(A) * In - A))
def psd_trace(we: Proof) -> Reasons:
    row, column = index("row", n), index("column", n)
    basis = unit(n, row) @ unit(n, column).T
    return over(row, over(column, we.form(basis - basis.T, assumed(psd(A)))))


@lemma("the square root", le(0, t), all_of(eq(sqrt(t) * sqrt(t), t), le(0, sqrt(t))))
def sqrt_(we: Proof) -> Reasons:
    return we.use("sqrtm", t)


def frobenius(we: Proof, a: Term) -> Fact:
    """The square of `fro(a)`, and its sign."""
    return we.use("sqrt", inner(a, a), by=we.length(a))


@lemma("Cauchy-Schwarz", le(inner(M, N), fro(M) * fro(N)))
def inner_bound(we: Proof) -> Reasons:
    of_m, of_n = frobenius(we, M), frobenius(we, N)
    signs = of_m.part(1).gap * of_n.part(1).gap
    return we.use("squares", *we.goal.args, by=[we.use("cauchy_schwarz", Im, M, N), of_m, of_n, signs])


@lemma("the triangle inequality", le(fro(M + N), fro(M) + fro(N)))
def fro_sum(we: Proof) -> Reasons:
    lengths = [frobenius(we, a) for a in (M, N, M + N)]
    return we.use("squares", *we.goal.args, by=[we.use("inner_bound", M, N), *lengths])
