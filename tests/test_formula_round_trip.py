"""Whatever is typeset is read back as the same term, up to how its sums and products are grouped."""

from pathlib import Path

import pytest
from every_operation import EXPRESSIONS, QUANTIFIED, STATEMENTS
from round_trip import outline, read_back

import proofcheck as pc
from proofcheck.core.terms import subterms
from proofcheck.run.loading import Loader

LIBRARY = Path(__file__).parent.parent / "identities"
NOT_READ = {"named", "named_statement", "width", "min_width", "witnessed", "path", "subs"}
"""Their notation is the user's own, is carried out in print, or needs more than a formula carries."""


def is_read(term):
    parts = list(subterms(term))
    in_several = any(part.op == "saddle" and (len(part.args) > 2 or part.args[1].op == "chain") for part in parts)
    in_any_member = term.op == "grad" and term.args[1].op == "member" and term.args[0].op == "inner"
    return not (in_several or in_any_member) and NOT_READ.isdisjoint(part.op for part in parts)


@pytest.mark.parametrize("written", [x for x in EXPRESSIONS + STATEMENTS + QUANTIFIED if is_read(x.term)], ids=repr)
def test_every_operation_is_read_back(written):
    latex, readings = read_back(written.term)
    assert not isinstance(readings, str), f"{latex}: {readings}"
    assert outline(written.term) in readings, latex


@pytest.mark.parametrize("path", sorted(LIBRARY.rglob("*.py")), ids=lambda path: path.name)
def test_the_library_is_read_back(path):
    for claim in Loader(LIBRARY).claims(path).values():
        for term in filter(is_read, (claim.goal.statement, *claim.goal.given)):
            latex, readings = read_back(term)
            assert not isinstance(readings, str) and outline(term) in readings, latex


def of_functions_and_chance():
    n, k = pc.dims("n k")
    x, y, s, S = pc.Vector("x", n), pc.Vector("y", n), pc.Scalar("s"), pc.Matrix("S", n, n)
    i, f, F = pc.Index("i", 1, k), pc.Function("f", n, count=k), pc.Function("F", n, out=n)
    square, cube = pc.function_of(x, pc.norm(x) ** 2), pc.function_of(s, s**3)
    X, Y, u = pc.Scalar("X", random=True), pc.Scalar("Y", random=True), pc.Vector("u", n, random=True)
    z, G = pc.Family("z", k, n, random=True), pc.Matrix("G", n, n, random=True)
    return [
        *[square(y), cube(S), f[i](x), f[1].grad(x), pc.Sum(f[i](x), i), pc.for_all(i, pc.convex(f[i])), F.jacobian(x)],
        *[pc.Expect(X * Y), pc.Expect(X) ** 2, pc.Expect(X, given=[Y, u]), pc.Expect(z[i], given=z.upto(i - 1))],
        *[pc.Var(X, given=[Y]), pc.Cov(u), pc.Cov(u, G @ u), pc.Prob(abs(X) > s), pc.Prob((X > 0) & (Y > 0), given=u)],
        *[pc.independent(X, Y), pc.independent(X, Y, u), pc.independent([X, Y], z), pc.independent(z), pc.iid(z)],
        *[pc.gaussian(u, x, S), pc.gaussian(G), pc.rademacher(u), pc.normal_density(x, y, S)],
        *[pc.distribution(x), pc.entropy(x), pc.kl(x, y), pc.erf(s), pc.normal_cdf(s), pc.indicator(s > 0)],
    ]


def of_factors_and_extrema():
    m, n = pc.dims("m n")
    x, y, A, S = pc.Vector("x", n), pc.Vector("y", n), pc.Matrix("A", m, n), pc.Matrix("S", n, n)
    h, p, in_ball = pc.Scalar("h"), pc.Scalar("p"), pc.norm(x) <= 1
    return [
        *[*pc.svd(A), *pc.eigh(S), *pc.qr(A), pc.cholesky(S), pc.tril(A), pc.triu(A), pc.norm(x, p), pc.norm(x, 3)],
        pc.Sup(pc.inner(x, y), x, where=in_ball) == pc.norm(y),
        pc.Sup(pc.inner(x, y) + h, x, where=[in_ball, x[1] > 0]) <= pc.norm(y),
        pc.Inf(pc.norm(x - y), x) > -1,
        pc.Inf(pc.Sup(pc.inner(x, y), x, where=in_ball), y) == 0,
        pc.inv(pc.eye(n) + h * S) == pc.eye(n) - h * S + pc.O(h**2),
        pc.det(pc.eye(n) + S) == 1 + pc.trace(S) + pc.O(pc.fro(S) ** 2),
        pc.sin(h) == pc.O(h),
    ]


@pytest.mark.parametrize("written", of_functions_and_chance() + of_factors_and_extrema(), ids=repr)
def test_functions_random_quantities_factors_and_extrema_are_read_back(written):
    test_every_operation_is_read_back(written)
