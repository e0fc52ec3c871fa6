"""Traces against sums of eigenvalues: Ky Fan's principle, and the inequalities of Fan and of Hoffman and Wielandt."""

from __future__ import annotations

from proofcheck.core.kernel.formulas import all_of, eq, le, lt, psd
from proofcheck.core.terms import ZERO, Term, node
from proofcheck.lemmas.notation import (
    A,
    B,
    In,
    V,
    eigenvalue,
    eigenvectors,
    entry,
    eye,
    index,
    inner,
    k,
    n,
    over,
    p,
    power,
    slot,
    symmetric,
    total,
    trace,
    unit,
    vector,
)
from proofcheck.lemmas.scripts import lemma
from proofcheck.lemmas.tactics import Proof, Reasons
from proofcheck.prove.facts import assumed


def _largest(count: Term) -> Term:
    """The sum of that many eigenvalues of A, from the first."""
    return total(count, lambda r: eigenvalue(A, r))


_LEADING = eigenvectors(A) @ slot(n, 0, k)
_PROJECTOR = _LEADING @ _LEADING.T
_VALUES = total(k, lambda r: eigenvalue(A, r) * (unit(k, r) @ unit(k, r).T))
_A_GAP = [le(1, k), le(k + 1, n)]


@lemma(
    "the leading eigenvectors",
    symmetric(A),
    all_of(
        eq(_LEADING.T @ _LEADING, eye(k)), eq(A @ _LEADING, _LEADING @ _VALUES), eq(trace(A @ _PROJECTOR), _largest(k))
    ),
    where=[le(0, k), le(k, n)],
)
def leading_eigenvectors(we: Proof) -> Reasons:
    vectors, first = eigenvectors(A), slot(n, 0, k)
    values = total(n, lambda r: eigenvalue(A, r) * (unit(n, r) @ unit(n, r).T))
    orthonormal, _, decomposed = (part.gap for part in we.use("spectral", A).parts())
    by_columns = we.use("slot_sum", ZERO, k, n).gap
    stretched = (decomposed @ vectors + vectors @ values @ orthonormal) @ first
    stretched += vectors @ (values @ by_columns - by_columns @ _VALUES)
    lengths = first.T @ orthonormal @ first
    return lengths, stretched, trace(_LEADING.T @ stretched + lengths @ _VALUES)


@lemma(
    "Ky Fan's principle",
    symmetric(A),
    eq(V.T @ V, eye(p)),
    all_of(
        le(trace(V.T @ A @ V), _largest(p)),
        le(total(n, lambda r: eigenvalue(A, r), first=n - p + 1), trace(V.T @ A @ V)),
    ),
    where=[le(p, n)],
)
def ky_fan(we: Proof) -> Reasons:
    place = index("place", p)
    bounds = we.use("interlacing", A, V, place).parts()
    return we.use("spectrum", V.T @ A @ V).part(0), [over(place, bound.gap) for bound in bounds]


@lemma(
    "cutting a spectrum",
    symmetric(A),
    all_of(psd((A - eigenvalue(A, k) * In) @ _PROJECTOR), psd((eigenvalue(A, k + 1) * In - A) @ (In - _PROJECTOR))),
    where=_A_GAP,
)
def eigenvalue_cut(we: Proof) -> Reasons:
    vectors = eigenvectors(A)
    parts = vectors @ we.use("identity_split", n, k).gap @ vectors.T + we.use("spectral", A).part(1).gap
    return (
        [we.use("eigenvalue_deficit", A, k).part(0), (A - eigenvalue(A, k) * In) @ parts],
        we.use("eigenvalue_excess", A, k + 1).part(0),
    )


_SHARED = trace(_PROJECTOR @ B)


@lemma(
    "Ky Fan's principle",
    symmetric(A),
    psd(B),
    psd(In - B),
    le(trace(A @ B) + eigenvalue(A, k) * (k - _SHARED), _largest(k) + eigenvalue(A, k + 1) * (trace(B) - _SHARED)),
    where=_A_GAP,
)
def ky_fan_gap(we: Proof) -> Reasons:
    """Each unit of weight that B moves off the leading eigenvectors costs the gap."""
    above, below = we.use("eigenvalue_cut", A, k).parts()
    orthonormal, _, attained = we.use("leading_eigenvectors", A, k).parts()
    return (
        node("pairing", above.gap, assumed(psd(In - B)).gap),
        node("pairing", below.gap, assumed(psd(B)).gap),
        eigenvalue(A, k) * trace(orthonormal.gap),
        attained,
    )


def complement_of(we: Proof, columns: Term, orthonormal: Term) -> Term:
    """The witness that `I - V @ V.T` is semidefinite, from the witness `V.T @ V - I`."""
    rest = eye(we.algebra.shape(columns)[0]) - columns @ columns.T
    return we.square(rest) - columns @ orthonormal @ columns.T


@lemma(
    "Ky Fan's principle",
    symmetric(A),
    psd(B),
    psd(In - B),
    le(trace(A @ B), _largest(k) + eigenvalue(A, k) * (trace(B) - k)),
    where=[le(1, k), le(k, n)],
)
def ky_fan_weights(we: Proof) -> Reasons:
    def with_a_next(we: Proof) -> Reasons:
        rest = complement_of(we, _LEADING, we.use("leading_eigenvectors", A, k).part(0).gap)
        moved = node("pairing", rest, assumed(psd(B)).gap)
        return we.use("ky_fan_gap", A, B, k), we.use("eigenvalue_order", A, k, k + 1).gap * moved

    def at_the_end(we: Proof) -> Reasons:
        return we.use("spectrum", A), node("pairing", we.use("rayleigh", A).part(1).gap, assumed(psd(In - B)).gap)

    return we.cases(lt(k, n), with_a_next, at_the_end)


_BEST = eigenvectors(A) @ slot(n, 0, p)


@lemma(
    "the leading subspace is unique",
    symmetric(A),
    eq(V.T @ V, eye(p)),
    lt(eigenvalue(A, p + 1), eigenvalue(A, p)),
    le(_largest(p), trace(V.T @ A @ V)),
    eq(V @ V.T, _BEST @ _BEST.T),
)
def ky_fan_unique(we: Proof) -> Reasons:
    own, best = assumed(eq(V.T @ V, eye(p))).gap, we.use("leading_eigenvectors", A, p).part(0).gap
    missing, values = p - inner(V.T @ _BEST, V.T @ _BEST), (eigenvalue(A, p + 1), eigenvalue(A, p))
    bound = we.use("ky_fan_gap", A, V @ V.T, p, by=[we.square(V.T), complement_of(we, V, own)])

    def if_some_is_missing(we: Proof) -> Reasons:
        return bound, values[0] * trace(own), assumed(lt(*values)).gap * we.use("not_le", missing, ZERO).gap

    lengths = trace(own @ (V.T @ V + eye(p))), trace(best @ (_BEST.T @ _BEST + eye(p)))
    none_missing = we.contradiction(le(missing, 0), if_some_is_missing)
    return we.use("length_zero", V @ V.T - _BEST @ _BEST.T, by=[none_missing, lengths])


@lemma(
    "Fan's trace inequality",
    symmetric(A),
    symmetric(B),
    le(trace(A @ B), total(n, lambda r: eigenvalue(A, r) * eigenvalue(B, r))),
    where=[le(1, n)],
)
def trace_sorted(we: Proof) -> Reasons:
    """By parts: on the eigenvectors of A, the forms of B never get ahead of its eigenvalues, and end level."""
    vectors, (orthonormal, complete, decomposed) = eigenvectors(A), we.use("spectral", A).parts()
    values = vector(n, lambda r: eigenvalue(A, r))
    ahead = vector(n, lambda r: eigenvalue(B, r) - entry(vectors.T @ B @ vectors, r, r))

    def never_behind(count: Term) -> Reasons:
        first = total(count, lambda place: unit(n, place) @ unit(count, place).T, name="l")
        return we.use("ky_fan", B, vectors @ first, by=first.T @ orthonormal.gap @ first).part(0)

    def falling(place: Term) -> Reasons:
        return we.use("eigenvalue_order", A, place, place + 1)

    return (
        we.use_for_each("summation_by_parts", values, ahead, by=[falling, never_behind]),
        [eigenvalue(A, n) * part for part in (we.use("spectrum", B).part(0).gap, trace(B @ complete.gap))],
        trace(B @ decomposed.gap),
    )


@lemma(
    "Fan's trace inequality",
    symmetric(A),
    symmetric(B),
    le(total(n, lambda r: eigenvalue(A, r) * eigenvalue(B, n + 1 - r)), trace(A @ B)),
    where=[le(1, n)],
)
def trace_reversed(we: Proof) -> Reasons:
    return we.use("trace_sorted", A, -B), total(n, lambda r: eigenvalue(A, r) * we.use("eigenvalue_negated", B, r).gap)


@lemma(
    "the Hoffman-Wielandt inequality",
    symmetric(A),
    symmetric(B),
    le(total(n, lambda r: power(eigenvalue(A, r) - eigenvalue(B, r), 2)), inner(A - B, A - B)),
    where=[le(1, n)],
)
def hoffman_wielandt(we: Proof) -> Reasons:
    return we.use("trace_sorted", A, B), [we.use("spectrum", a).part(1) for a in (A, B)]
