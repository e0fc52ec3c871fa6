"""What random quantities cost: `python benchmarks/distributions.py [pairs | horizons]`.

`pairs` checks each claim beside a like one without random symbols. `horizons` fixes the number of steps or members.
A time is the CPU seconds of `check`, with its hints, in one process that has loaded every engine.
"""

# ruff: noqa: F403, F405
from __future__ import annotations

import sys
from collections.abc import Iterator
from time import process_time
from typing import Any

from proofcheck import *

HORIZONS = (4, 8, 16, 32)

n, k, T = dims("n k T")
i, j, t = Index("i", 1, k), Index("j", 1, k), Index("t", 0, T - 1)
c, eta, L, mu, var = map(Scalar, ["c", "eta", "L", "mu", "var"])
u, best, A, f = Vector("u", n), Vector("best", n), Matrix("A", n, n), Function("f", n)
a, b = Family("a", k, n), Family("b", k)
X, x, g = Scalar("X", random=True), Vector("x", n, random=True), Family("g", k, n, random=True)


def descent(share_of_noise: Any, is_random: bool, given: Any = ()) -> Claim:
    """Of a strongly convex function. It is false with too small a share; without noise, with too fast a rate."""
    w, v = Sequence("w", T, n, random=is_random), Sequence("v", T, n, random=True)
    shared = [strongly_convex(f, mu), smooth(f, L), mu > 0, minimizer(best, f), w[0] == u, eta > 0, eta * L <= 1, given]
    gap, rate = norm(w[T] - best) ** 2, (1 - eta * mu) ** T * norm(u - best) ** 2
    if not is_random:
        return Claim(gap <= share_of_noise * rate, given=[shared, for_all(t, w[t + 1] == w[t] - eta * f.grad(w[t]))])
    steps = [
        for_all(t, w[t + 1] == w[t] - eta * v[t]),
        for_all(t, Expect(v[t], given=[w.upto(t)]) == f.grad(w[t])),
        for_all(t, Expect(norm(v[t] - f.grad(w[t])) ** 2, given=[w.upto(t)]) <= var),
    ]
    return Claim(Expect(gap) <= rate + share_of_noise * eta * var / mu, given=[shared, steps])


def pairs() -> Iterator[tuple[str, Claim, Claim]]:
    """The like claim has the mean of a family for each expectation."""
    mean = Mean(a[j], j)
    spread = Mean(norm(a[i] - mean) ** 2, i)
    for name, factor in (("true", 1), ("false", 2)):
        yield (
            f"bias and variance, {name}",
            Claim(Expect(norm(x - u) ** 2) == factor * trace(Cov(x)) + norm(Expect(x) - u) ** 2),
            Claim(Mean(norm(a[i] - u) ** 2, i) == factor * spread + norm(mean - u) ** 2),
        )
        yield (
            f"a mean of i.i.d. members, {name}",
            Claim(trace(Cov(Mean(g[i], i))) == factor * trace(Cov(g[1])) / k, given=[iid(g)]),
            Claim(Mean(Mean(norm(a[i] - a[j]) ** 2, i), j) == 2 * factor * spread),
        )
        yield (
            f"Markov, {name}",
            Claim(Prob(X >= c) <= Expect(X) / (factor * c), given=[X >= 0, c > 0]),
            Claim(Mean(indicator(b[i] >= c), i) <= Mean(b[i], i) / (factor * c), given=[for_all(i, b[i] >= 0), c > 0]),
        )
        yield (
            f"a Gaussian moment, {name}",
            Claim(Expect(x.T @ A @ x) == factor * trace(A) + u.T @ A @ u, given=[gaussian(x, u, eye(n))]),
            Claim(Expect(best.T @ A @ best, best, u, eye(n)) == factor * trace(A) + u.T @ A @ u),
        )
    for name, given in (("true", [convex(f)]), ("false", [])):
        yield (
            f"Jensen, {name}",
            Claim(f(Expect(x)) <= Expect(f(x)), given=given),
            Claim(f(mean) <= Mean(f(a[i]), i), given=given),
        )
    for name, share in (("true", 1), ("false", 0.25)):
        yield f"the rate of SGD, {name}", descent(share, is_random=True), descent(share, is_random=False)


def timed(claim: Claim, **options: Any) -> tuple[float, str]:
    start = process_time()
    verdict = check(claim, cache=False, **options).verdict
    return process_time() - start, verdict


def compare_pairs() -> None:
    print("| claim | random | like claim | ratio |\n| --- | --- | --- | ---: |")
    for name, *claims in pairs():
        (ours, verdict), (theirs, like_verdict) = map(timed, claims)
        print(f"| {name} | {ours:.2f} s, {verdict} | {theirs:.2f} s, {like_verdict} | {ours / theirs:.1f} |")


def compare_horizons() -> None:
    """By testing alone, since a proof does not depend on the horizon."""
    print("| steps or members | SGD | a mean of i.i.d. members |\n| ---: | --- | --- |")
    for length in HORIZONS:
        run = descent(1, is_random=True, given=T == length)
        batch = Claim(trace(Cov(Mean(g[i], i))) == trace(Cov(g[1])) / k, given=[iid(g), k == length])
        cells = ["{:.2f} s, {}".format(*timed(claim, engines="test")) for claim in (run, batch)]
        print(f"| {length} | {' | '.join(cells)} |")


if __name__ == "__main__":
    check(f(Expect(x)) == f(Expect(x)) + Expect(X - X), cache=False)  # It loads the engines.
    parts = {"pairs": compare_pairs, "horizons": compare_horizons}
    for part in sys.argv[1:] or parts:
        parts[part]()
