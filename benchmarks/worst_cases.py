"""proofcheck beside PEPit on gradient descent, and the cost of testing at a long horizon, on one core.

Usage: python benchmarks/worst_cases.py [rate] [constants]
PEPit is no dependency: install it first, with `pip install PEPit`.
Each measurement is CPU time in a forked process, after the imports. For the rate, the least of five is kept.
"""

import os
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from fractions import Fraction
from importlib import import_module
from multiprocessing import get_context
from pkgutil import walk_packages

os.environ["OPENBLAS_NUM_THREADS"] = os.environ["RAYON_NUM_THREADS"] = "1"

from PEPit import PEP
from PEPit.functions import SmoothConvexFunction

import proofcheck as pc

PEER_STEPS = 20
SOLVERS = ("SCS", "CLARABEL")
"""PEPit's choice when MOSEK is absent, and the solver that proofcheck uses."""
RUNS = 5


def load_everything():
    """Both tools load their solvers on first use, and that is no part of the comparison."""
    for name in ("cvxpy", "clarabel", "scipy.sparse", "scipy.optimize", "sympy"):
        import_module(name)
    for package in ("certificates", "core", "display", "judge", "language", "prove", "search"):
        for module in walk_packages(import_module(f"proofcheck.{package}").__path__, f"proofcheck.{package}."):
            import_module(module.name)


def peer(steps, solver):
    """The worst gap after that many steps of size 1 / L, for L = 1 and a start at distance 1; and the time."""
    start = time.process_time()
    problem = PEP()
    f = problem.declare_function(SmoothConvexFunction, L=1)
    x_star, x = f.stationary_point(), problem.set_initial_point()
    problem.set_initial_condition((x - x_star) ** 2 <= 1)
    for _ in range(steps):
        x = x - f.gradient(x)
    problem.set_performance_metric(f(x) - f(x_star))
    return problem.solve(verbose=0, solver=solver), time.process_time() - start


def descent(steps=None, share=None):
    """The textbook rate for every step size, or else that share of the tight bound for the step 1 / L."""
    n, T = pc.dims("n T")
    T = steps or T
    f, x, t = pc.Function("f", n), pc.Sequence("x", T, n), pc.Index("t", 0, T - 1)
    x_star, L, eta = pc.Vector("x_star", n), pc.Scalar("L"), pc.Scalar("eta")
    gap, distance = f(x[T]) - f(x_star), pc.norm(x[0] - x_star)
    given = [pc.convex(f), pc.smooth(f, L), pc.minimizer(x_star, f)]
    if share is None:
        step = pc.for_all(t, x[t + 1] == x[t] - eta * f.grad(x[t]))
        return gap <= distance**2 / (2 * eta * T), [*given, step, eta > 0, eta * L <= 1]
    step = pc.for_all(t, x[t + 1] == x[t] - f.grad(x[t]) / L)
    return gap <= share * L * distance**2 / (4 * T + 2), [*given, step, L > 0]


def ours(steps, share, engines):
    start = time.process_time()
    result = pc.check(*descent(steps, share), engines=engines, hints=False, cache=False)
    return result.verdict, time.process_time() - start


def rate():
    print("| job | answer | s |\n| --- | --- | --- |")
    peers = []
    for solver in SOLVERS:
        worst, seconds = min((run(peer, PEER_STEPS, solver) for _ in range(RUNS)), key=lambda found: found[1])
        peers.append(seconds)
        print(f"| PEPit with {solver}: {PEER_STEPS} steps, L = 1, step 1 | {worst:.8f} | {seconds:.2f} |", flush=True)
    for engines in ("prove", "prove derive test"):
        verdict, seconds = min((run(ours, None, None, engines) for _ in range(RUNS)), key=lambda found: found[1])
        print(f"| proofcheck ({engines}): all T, L and steps up to 1 / L | {verdict} | {seconds:.2f} |", flush=True)
    print(f"\nThe whole check takes {seconds / min(peers):.2f} of the time of the faster PEPit.")


def constants():
    print("| steps | PEPit times 4N + 2 | s | the tight constant | s | 1% smaller | s |\n" + "| --- " * 7 + "|")
    for steps in range(1, 11):
        worst, seconds = run(peer, steps, SOLVERS[0])
        cells = [steps, f"{worst * (4 * steps + 2):.7f}", f"{seconds:.2f}"]
        for share in (1, Fraction(99, 100)):
            verdict, seconds = run(ours, steps, share, "prove derive test")
            cells += [verdict, f"{seconds:.2f}"]
        print(f"| {' | '.join(map(str, cells))} |", flush=True)


def run(job, *arguments):
    """In a copy of this process, so that no job profits from what another has cached."""
    with ProcessPoolExecutor(1, get_context("fork")) as pool:
        return pool.submit(job, *arguments).result()


def main(names):
    load_everything()
    parts = {part.__name__: part for part in (rate, constants)}
    for name in names or parts:
        parts[name]()
        print()


if __name__ == "__main__":
    main(sys.argv[1:])
