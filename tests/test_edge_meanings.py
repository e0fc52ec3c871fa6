"""Substitution, bases, connectives, exponents and kinks: what each means, and that no engine says otherwise."""

import pytest

from proofcheck import (
    Chain,
    Claim,
    Family,
    Index,
    Matrix,
    Product,
    Scalar,
    Sum,
    Vector,
    check,
    critical,
    det,
    diff,
    dims,
    exists,
    eye,
    for_all,
    full_rank,
    grad,
    iff,
    implies,
    inv,
    invertible,
    left_singular,
    log,
    maximum,
    minimum,
    norm,
    ones,
    pd,
    pinv,
    rank,
    relu,
    sign,
    sqrt,
    symmetric,
    trace,
    unit,
    zeros,
)
from proofcheck.prove.entry import prove

m, n, k = dims("m n k")
A, M, N = Matrix("A", n, n), Matrix("M", m, n), Matrix("N", m, n)
x, s, t, p = Vector("x", n), Scalar("s"), Scalar("t"), Scalar("p")
i, j, r, q = Index("i", 1, n), Index("j", 1, n), Index("r", 1, k), Index("q", 1, k)
F, W = Family("F", k, 2, 2), Chain("W", k, width=n)
early = Index("e", 1, k - 1)
clamped = minimum(maximum(early, 3), 4)


def top(matrix):
    return left_singular(matrix, 1)


TRUE = {
    "clamp written out": Claim((t ** maximum(r, 1)).subs({r: r - 2}) == t ** maximum(r - 2, 1)),
    "clamped entry": Claim(x[minimum(i, n)].subs({i: i + 1}) == x[minimum(i + 1, n)]),
    "size as a number": Claim((t ** maximum(k, 1) + k).subs({k: -2}) == t - 2),
    "range emptied": Claim(Sum(t * r, r).subs({k: 0}) == 0),
    "shapes fit afterwards": Claim((ones(1, k) @ ones(2, 1)).subs({k: 2}) == 2),
    "symbol replaced with its size": Claim((x.T @ x + n).subs({n: 1, x: t}) == t**2 + 1),
    "free index keeps its range": Claim((i + n).subs({n: 0}) == i),
    "member and index at once": Claim(trace(F[r]).subs({r: 1, F[r]: eye(2)}) == 2),
    "one shape over the range": Claim(trace(Sum(eye(clamped), early)) == 3 * (k - 1), given=[k <= 4]),
    "basis follows subs": Claim(top(M).subs({M: N}) == top(N)),
    "bases of members": Claim(Sum(top(F[r]), r) == Sum(top(F[early]), early) + top(F[k])),
    "bases under two names": Claim(Sum(top(F[r]), r) == Sum(top(F[q]), q)),
    "either part makes it true": Claim((1 / t > 0) | (t <= 0)),
    "the left guards the right": Claim(implies(i < n, x[i + 1] == x[i + 1]) & (log(t) < t)),
    "even power": Claim(s ** (2 * rank(A)) >= 0),
    "whole quotient": Claim((-1) ** (n * (n + 1) / 2) * (-1) ** (n * (n - 1) / 2) == (-1) ** n),
    "integer power of any matrix": Claim(A ** abs(i - j) @ A == A @ A ** abs(i - j)),
    "real power of a positive base": Claim((s**p) ** t == s ** (p * t), given=[s > 0]),
    "real power of a definite matrix": Claim(det(A**p) == det(A) ** p, given=[pd(A)]),
    "slope of abs": Claim(diff(abs(t), t) == sign(t)),
    "slope of a length": Claim(grad(norm(x), x) == x / norm(x)),
}
FALSE = {
    "clamp after a shift": Claim((t ** maximum(r, 1)).subs({r: r - 1}) == t ** (r - 1)),
    "clamp at size zero": Claim((t ** maximum(k, 1)).subs({k: 0}) == 1),
    "derivative at a clamp": Claim(diff(t ** maximum(k - 1, 0), t).subs({k: -1}) == -2 * t**-3),
    "a name like a basis": Claim(Scalar("basis_5d1cdf") ** 2 == 1, given=[top(M).T @ top(M) == 1]),
    "equal by hypothesis only": Claim(top(M) == top(N), given=[M == N]),
    "members choose apart": Claim(norm(Sum(top(F[r]), r)) == k, given=[for_all(r, F[r] == unit(2, 1) @ unit(2, 1).T)]),
    "false on the right": Claim((pinv(M) == inv(M.T @ M) @ M.T) & invertible(M.T @ M), given=[full_rank(M)]),
    "false on the left": Claim(invertible(M.T @ M) & (pinv(M) == inv(M.T @ M) @ M.T), given=[full_rank(M)]),
    "false beside a root": Claim((sqrt(t) >= 0) & (t >= 0)),
    "true beside a quotient": Claim(t != 0, given=[(1 / t > 0) | (t == 0)]),
    "an implication that holds by its end": Claim(t != 0, given=[implies(1 / t < 0, t == 0)]),
    "denied alternative": Claim(~((log(t) > t) | (t < 0))),
    "inside iff": Claim(iff((sqrt(t) >= 0) & (t >= 0), t == t)),
    "one index is enough": Claim(for_all(i, sqrt(x[i]) ** 2 <= Sum(x[j], j))),
    "one index exists": Claim(Sum(x[j], j) > 0, given=[exists(i, log(x[i]) == log(x[i]))]),
    "distance as an exponent": Claim(s ** abs(i - j) == abs(s) ** abs(i - j)),
    "rank as an exponent": Claim(s ** rank(A) >= 0),
    "quotient as an exponent": Claim(s ** (n * (n - 1) / 2) > 0, given=[s != 0]),
    "zero as a base": Claim(s ** abs(i - j) != 0),
    "power of a power": Claim((s**p) ** t == s ** (p * t)),
    "indefinite base": Claim(pd(A ** rank(A)), given=[symmetric(A), invertible(A)]),
    "critical at the kink": Claim(t > 1, given=[critical(relu(1 - t) ** 2, t)]),
    "kinks that cancel": Claim(diff(relu(t) - relu(-t), t) == sign(t) ** 2),
    "kinks inside kinks": Claim(t != 0, given=[diff(relu(relu(t)) - relu(-t), t) == 1]),
    "a root that is smooth": Claim(diff(sqrt(t**4), t) != 0),
    "second derivative at 0": Claim(diff(abs(t) ** 3, t, order=2) > 0),
}
MALFORMED = {
    "size of a vector": (Claim((x.T @ x).subs({n: 1}) == x.T @ x), "n, which still shapes x"),
    "depth of a chain": (Claim(W[1].subs({k: 1}) == W[1]), "k, which still shapes W"),
    "length of a family": (Claim(Sum(F[r], r).subs({k: 1}) == F[1]), "k, which still shapes F"),
    "in a hypothesis": (Claim(t == t, given=[(det(A) > 0).subs({n: 2})]), "still shapes A"),
    "shapes misfit afterwards": (Claim((ones(1, k) @ ones(k, 1) + trace(ones(k, 2))).subs({k: 3}) > 0), "do not fit"),
    "growing summand": (Claim(trace(Sum(zeros(r, r), r) ** 0) >= 1), "changes with r"),
    "clamped summand": (Claim(trace(Sum(zeros(clamped, clamped), early) ** 0) == 3), "changes with e"),
    "growing factor": (Claim(trace(Product(eye(r), r)) >= 1), "changes with r"),
    "real power of any matrix": (Claim(A**p == A**p), "symmetric(A)"),
}


@pytest.mark.parametrize("name", TRUE)
def test_a_true_claim_passes(name):
    result = check(TRUE[name], instances=4)
    assert result.passed, result


@pytest.mark.parametrize("name", FALSE)
def test_a_false_claim_is_refuted_and_has_no_proof(name):
    assert prove(FALSE[name].goal).certificate is None
    result = check(FALSE[name], engines="test", hints=False)
    assert result.verdict == "refuted", result


@pytest.mark.parametrize("name", MALFORMED)
def test_a_malformed_claim_says_why_and_has_no_proof(name):
    claim, reason = MALFORMED[name]
    result = check(claim, hints=False)
    assert result.verdict == "malformed", result
    assert reason in result.reason
    assert prove(claim.goal).certificate is None


def test_a_basis_that_varies_in_two_ways_is_undecided():
    result = check(Sum(top(F[r] + F[1]), r) == Sum(top(F[q] + F[1]), q))
    assert result.verdict == "undecided" and "only through one member" in result.reason
