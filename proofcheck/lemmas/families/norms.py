"""The polar decomposition, and the spectral, Frobenius and nuclear norms."""

from __future__ import annotations

from proofcheck.core.kernel.formulas import all_of, eq, le, psd
from proofcheck.core.terms import ONE, Term, node
from proofcheck.lemmas.families.eigenvectors import eigenpair_of
from proofcheck.lemmas.families.order import frobenius
from proofcheck.lemmas.notation import (
    In,
    M,
    N,
    V,
    fro,
    inner,
    n,
    nuclear,
    p,
    pinv,
    polar,
    sigma,
    sqrtm,
    t,
    trace,
    zeros,
)
from proofcheck.lemmas.scripts import lemma
from proofcheck.lemmas.tactics import Proof, Reasons
from proofcheck.prove.facts import Fact, assumed

_ROOT = sqrtm(M.T @ M)


def _root(we: Proof, a: Term) -> Fact:
    """The square of `sqrtm(a.T @ a)`, and that it is semidefinite."""
    return we.use("sqrtm", a.T @ a, by=we.square(a))


@lemma("equal Gram matrices have one null space", eq(M.T @ M, V @ V.T), eq(M @ V @ pinv(V), M))
def same_gram(we: Proof) -> Reasons:
    null = In - V @ pinv(V)
    penrose = we.use("penrose", V)
    vanishes = we.have(eq(V.T @ null, zeros(p, n)), penrose.part(0).gap.T, V.T @ penrose.part(2).gap)
    on_null = trace(null.T @ assumed(eq(M.T @ M, V @ V.T)).gap @ null), trace(null.T @ V @ vanishes.gap)
    return we.use("length_zero", M @ null, by=on_null)


@lemma(
    "the polar decomposition",
    all_of(
        eq(polar(M) @ _ROOT, M),
        eq(polar(M).T @ M, _ROOT),
        eq(polar(M).T @ polar(M), pinv(M) @ M),
        eq(polar(M) @ polar(M).T @ polar(M), polar(M)),
        eq(nuclear(M), trace(_ROOT)),
    ),
)
def polar_(we: Proof) -> Reasons:
    factor, inverse, rows = polar(M), pinv(_ROOT), pinv(M) @ M
    defined, squared = we.use("polar_factor", M).gap, _root(we, M).part(0)
    restores, _, commutes, _ = (part.gap for part in we.use("penrose", _ROOT).parts())
    kept = we.use("same_gram", M, _ROOT, by=squared).gap
    recovers = we.have(eq(factor @ _ROOT, M), defined @ _ROOT, kept, M @ commutes)
    gives_root = we.have(eq(factor.T @ M, _ROOT), defined.T @ M, inverse @ squared.gap, commutes @ _ROOT, restores)

    # Both `pinv(M) @ M` and `_ROOT @ inverse` are symmetric, and each absorbs the other.
    root_kept = we.use("same_gram", _ROOT, M.T, by=squared).gap
    absorbed = (pinv(M) @ kept).T, inverse @ root_kept, commutes @ rows.T, commutes, we.use("penrose", M).part(3)
    projects = we.have(eq(factor.T @ factor, rows), factor.T @ defined, gives_root.gap @ inverse, absorbed)
    isometric = factor @ factor.T @ defined, factor @ gives_root.gap @ inverse, recovers.gap @ inverse, defined
    return recovers, gives_root, projects, isometric, we.use("nuclear_trace", M)


@lemma("the polar factor lengthens nothing", psd(In - polar(M).T @ polar(M)))
def polar_contracts(we: Proof) -> Reasons:
    return we.square(In - polar(M).T @ polar(M)), polar(M).T @ we.use("polar", M).part(3).gap


@lemma("the polar factor attains the nuclear norm", all_of(eq(nuclear(M), inner(polar(M), M)), le(0, nuclear(M))))
def nuclear_attained(we: Proof) -> Reasons:
    return we.use("nuclear_trace", M), trace(we.use("polar", M).part(1).gap), trace(_root(we, M).part(1).gap)


@lemma(
    "the nuclear norm is dual to the spectral", le(0, t), psd((t * t) * In - N.T @ N), le(inner(M, N), nuclear(M) * t)
)
def nuclear_bound(we: Proof) -> Reasons:
    """By Cauchy-Schwarz for the polar factor and N, in the form of `sqrtm(M.T @ M)`."""
    factor, size, semidefinite = polar(M), nuclear(M), _root(we, M).part(1)
    recovers = we.use("polar", M).part(0).gap
    attained, sign = we.use("nuclear_attained", M).parts()
    mixed = we.have(eq(inner(factor.T, _ROOT @ N.T), inner(M, N)), trace(N.T @ recovers))
    own = we.have(eq(inner(factor.T, _ROOT @ factor.T), size), trace(factor.T @ recovers), attained)
    of_n = inner(N.T, _ROOT @ N.T)
    limited = we.have(
        le(of_n, t * t * size),
        node("pairing", semidefinite.gap, assumed(psd((t * t) * In - N.T @ N)).gap),
        t * t * we.use("nuclear_trace", M).gap,
    )
    by = (
        we.use("cauchy_schwarz", _ROOT, factor.T, N.T, by=semidefinite),
        we.under(lambda a: a * a, *mixed.formula.args, mixed),
        of_n * own.gap,
        [sign.gap * limited.gap, sign.gap * assumed(le(0, t)).gap],
    )
    return we.use("squares", *we.goal.args, by=by)


@lemma("the nuclear norm is dual to the spectral", le(inner(M, N), nuclear(M) * sigma(N, 1)))
def nuclear_dual(we: Proof) -> Reasons:
    return we.use("nuclear_bound", M, N, sigma(N, 1), by=[we.use("sigma_bound", N), we.use("sigma", N, ONE)])


@lemma("the triangle inequality", le(nuclear(M + N), nuclear(M) + nuclear(N)))
def nuclear_sum(we: Proof) -> Reasons:
    contracts = we.use("polar_contracts", M + N)
    parts = [we.use("nuclear_bound", a, polar(M + N), ONE, by=contracts) for a in (M, N)]
    return we.use("nuclear_attained", M + N), parts


@lemma("the norm of a product", le(nuclear(M @ V), sigma(M, 1) * nuclear(V)))
def nuclear_product(we: Proof) -> Reasons:
    factor, norm = polar(M @ V), sigma(M, 1)
    by = (
        we.form(factor, we.use("sigma_bound", M.T)),
        we.square(norm) * we.use("polar_contracts", M @ V).gap,
        we.use("sigma", M, ONE),
    )
    return we.use("nuclear_attained", M @ V), we.use("nuclear_bound", V, M.T @ factor, norm, by=by)


@lemma("the norm of a product", le(nuclear(M @ V), fro(M) * fro(V)))
def nuclear_factors(we: Proof) -> Reasons:
    turned = polar(M @ V) @ V.T
    shortened = trace(we.form(V.T, we.use("polar_contracts", M @ V)))
    no_longer = we.use("squares", fro(turned), fro(V), by=[shortened, frobenius(we, turned), frobenius(we, V)])
    scaled = frobenius(we, M).part(1).gap * no_longer.gap
    return we.use("nuclear_attained", M @ V), we.use("inner_bound", M, turned), scaled


@lemma("the norm of a product", le(fro(M @ V), sigma(M, 1) * fro(V)))
def fro_product(we: Proof) -> Reasons:
    norm, (square, sign) = sigma(M, 1), frobenius(we, V).parts()
    bounded = trace(we.form(V, we.use("sigma_bound", M)))
    signs = we.use("sigma", M, ONE).part(1).gap * sign.gap
    return we.use("squares", *we.goal.args, by=[bounded, frobenius(we, M @ V), norm * norm * square.gap, signs])


@lemma("the order of the norms", all_of(le(sigma(M, 1), fro(M)), le(fro(M), nuclear(M))))
def norms_ordered(we: Proof) -> Reasons:
    gram, length = M.T @ M, frobenius(we, M)
    top = eigenpair_of(we, gram, ONE)
    below_trace = we.form(top.vector, we.use("psd_trace", gram, by=we.square(M)))
    by = below_trace, trace(gram) * top.length.gap, top.form, we.use("sigma", M, ONE), length
    spectral = we.use("squares", sigma(M, 1), fro(M), by=by)

    squared, semidefinite = _root(we, M).parts()
    squares = node("pairing", we.use("psd_trace", _ROOT, by=semidefinite).gap, semidefinite.gap)
    below = we.use("squares", fro(M), trace(_ROOT), by=[squares, trace(squared.gap), trace(semidefinite.gap), length])
    return spectral, below, we.use("nuclear_trace", M)
