"""proofcheck against hand-written scripts: the same six jobs, sizes and numbers of 50-digit instances, on one core.

Usage: python benchmarks/side_by_side.py [JOB ...]
Each measurement is CPU time in a fresh process, after the imports.
"""

import os
import random
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from statistics import geometric_mean

os.environ["OPENBLAS_NUM_THREADS"] = "1"

import by_hand
import mpmath
import sympy.tensor.tensor  # noqa: F401  SymPy would load it at its first sum, on either side.

import proofcheck as pc
import proofcheck.derive.derivation
import proofcheck.judge.lines
from proofcheck import check, diff, fro, grad, inner


def layer_gradients(depth, n):
    W, X, Y, i = pc.Chain("W", depth, width=n), pc.Matrix("X", n, n), pc.Matrix("Y", n, n), pc.Index("i", 1, depth)
    misfit = W.product(depth, 1) @ X - Y
    return grad(fro(misfit) ** 2 / 2, W[i]) == W.product(depth, i + 1).T @ misfit @ (W.product(i - 1, 1) @ X).T


def sensing(n, r, m):
    A, i = pc.Family("A", m, n, n), pc.Index("i", 1, m)
    return pc.Matrix("U", n, r), pc.Matrix("V", n, r), lambda P, Q: pc.Sum(inner(A[i], P) * inner(A[i], Q), i)


def expansion(n, r, m):
    U, V, form = sensing(n, r, m)
    Z = pc.Matrix("Z", n, r)
    E, S = V @ V.T - U @ U.T, V @ Z.T + Z @ V.T
    f1 = form(E, E) / 2
    return (diff(f1, V, Z) == form(S, E)) & (diff(f1, V, Z, order=2) / 2 == form(S, S) / 2 + form(Z @ Z.T, E))


def main_lemma(n, r, m):
    U, V, form = sensing(n, r, m)
    X, D, E = pc.Matrix("X", n, n), V - U, V @ V.T - U @ U.T
    f1, f2 = form(E, E) / 2, form(X - U @ U.T, X - U @ U.T) / 2

    def curvature(Z):
        return diff(f2, X, Z, order=2).subs({X: V @ V.T})

    return diff(f1, V, D, order=2) == curvature(D @ D.T) - 3 * curvature(E) + 4 * inner(grad(f1, V), D)


def product_bound(count, n):
    A, B = pc.Matrix("A", n, n), pc.Matrix("B", n, n)
    return fro(A @ B) ** 2 >= pc.sigma_min(A) ** 2 * fro(B) ** 2


def sylvester(count, n):
    A, B = pc.Matrix("A", n, n), pc.Matrix("B", n, n)
    return pc.rank(A @ B) >= pc.rank(A) + pc.rank(B) - n


def procrustes(count, n, r):
    U, V = pc.Matrix("U", n, r), pc.Matrix("V", n, r)
    D = V - U @ pc.polar(U.T @ V)
    return fro(D @ D.T) ** 2 <= 2 * fro(V @ V.T - U @ U.T) ** 2


JOBS = {
    "layer_gradients": ("derive", 3, 3),
    "expansion": ("derive", 3, 2, 2),
    "main_lemma": ("derive", 4, 2, 2),
    "product_bound": ("test", 1000, 8),
    "sylvester": ("test", 300, 8),
    "procrustes": ("test", 2000, 8, 3),
}


def scripted(name):
    mpmath.mp.dps = 50
    random.seed(0)
    start = time.process_time()
    assert getattr(by_hand, name)(*JOBS[name][1:])
    return time.process_time() - start


def checked(name):
    engine, *arguments = JOBS[name]
    start = time.process_time()
    instances = arguments[0] if engine == "test" else None
    result = check(globals()[name](*arguments), engines=engine, instances=instances, cache=False)
    assert result.passed, result
    assert engine == "derive" or (result.instances["precise"], result.instances["mpmath"]) == (arguments[0], 32)
    return time.process_time() - start


def main(names):
    ratios = []
    print("| job | by hand, s | proofcheck, s | ratio |\n| --- | --- | --- | --- |")
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        for name in names or JOBS:
            theirs, ours = (pool.submit(job, name).result() for job in (scripted, checked))
            ratios.append(theirs / ours)
            print(f"| `{name}{JOBS[name][1:]}` | {theirs:.2f} | {ours:.3f} | {ratios[-1]:.1f} |", flush=True)
    print(f"| geometric mean | | | {geometric_mean(ratios):.1f} |")


if __name__ == "__main__":
    main(sys.argv[1:])
