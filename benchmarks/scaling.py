"""Small and large inputs through each interface: CPU seconds of a whole command, with start-up and its worker.

Usage: python benchmarks/scaling.py [TEXT]   (only the cases whose names hold the text)
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

SET_UP = """
from proofcheck import *
n = {size}
A, B, S, x = Matrix("A", n, n), Matrix("B", n, n), Matrix("S", n, n), Vector("x", n)
i, k = Index("i", 1, n), Index("k", 1, dims("m"))
F = Family("F", dims("m"), n, n)
"""
CHECK = """
import runpy, sys
from proofcheck import Claim, check
found = runpy.run_path("case.py")
for claim in found["claims"]:
    result = check(claim, digits=int(sys.argv[1]))
    assert result.verdict == claim.expect or result.passed
"""


def case(claims, size='dims("n")', digits=50):
    return SET_UP.format(size=size) + f"claims = [{claims}]\n", digits


def many(count):
    return case(f"Claim(grad(trace(A @ B) * j + fro(A) ** 2, A) == j * B.T + 2 * A) for j in range(1, {count + 1})")


def terms(count):
    left = f"sum(trace((A + j * B) @ A) for j in range({count}))"
    return case(f"Claim({left} == {count} * trace(A @ A) + {count * (count - 1) // 2} * trace(A @ B))")


OF_FIXED_SIZE = {
    "a false identity of traces": 'Claim(trace(A @ B @ A.T) == trace(A @ A @ B), expect="refuted")',
    "the inverse of a product": "Claim(inv(A @ B) == inv(B) @ inv(A))",
    "a gradient": "Claim(grad(fro(A @ B) ** 2, A) == 2 * A @ B @ B.T)",
    "push-through": "Claim(inv(eye(n) + A @ B) @ A == A @ inv(eye(n) + B @ A))",
}
NUCLEAR = 'Claim(norm(A @ B, "nuc") <= fro(A) * fro(B))'
CASES = {
    "1 claim": many(1),
    "100 claims": many(100),
    "1,000 claims": many(1000),
    **{f"{name}, size {size}": case(claim, size) for name, claim in OF_FIXED_SIZE.items() for size in (5, 100)},
    "50 digits": case(NUCLEAR),
    "500 digits": case(NUCLEAR, digits=500),
    "10 terms": terms(10),
    "1,000 terms": terms(1000),
}
# Like claims in the basic words and in the further ones.
WORDS = {
    "Mean": ("Sum(F[k] - A, k) == Sum(F[k], k) - dims('m') * A", "Mean(F[k] - A, k) == Mean(F[k], k) - A"),
    "softmax": (
        "jacobian(sigmoid(x), x) == diag(sigmoid(x)) - diag(sigmoid(x)) ** 2",
        "jacobian(softmax(x), x) == diag(softmax(x)) - softmax(x) @ softmax(x).T",
    ),
    "Expect": (
        "trace(hessian(x.T @ A @ x, x) @ S) == 2 * trace(A @ S), [psd(S)]",
        "Expect(x.T @ A @ x, x, 0, S) == trace(A @ S), [psd(S)]",
    ),
    "lyapunov": (
        "vec(S).T @ inv(eye(n * n) - kron(A, A)) @ vec(B) == vec(B).T @ inv(eye(n * n) - kron(A.T, A.T)) @ vec(S)",
        "trace(lyapunov(A, B) @ S) == trace(B @ lyapunov(A.T, S))",
    ),
    "S ** p": ("logm(S @ S) == 2 * logm(S), [pd(S)]", "S ** (1 / 3) @ S ** (2 / 3) == S, [pd(S)]"),
    "spectral_radius": ("abs(trace(A)) <= n * norm(A, 2)", "spectral_radius(A) <= norm(A, 2)"),
}


DESCENT = """
import sys
from proofcheck import *
n, T, constant = dims("n"), int(sys.argv[1]), int(sys.argv[2])
f, x, t = Function("f", n), Sequence("x", T, n), Index("t", 0, T - 1)
best, L, eta = Vector("best", n), Scalar("L"), Scalar("eta")
step = for_all(t, x[t + 1] == x[t] - eta * f.grad(x[t]))
rate = f(x[T]) - f(best) <= norm(x[0] - best) ** 2 / (constant * eta * T)
given = [convex(f), smooth(f, L), minimizer(best, f), step, eta > 0, eta * L <= 1]
assert check(rate, given, engines="test", hints=False).verdict == ("tested" if constant <= 4 else "refuted")
"""
HORIZONS = (10, 100, 1000)


def seconds(folder, *arguments):
    before = os.times()
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1", "PROOFCHECK_NO_CACHE": "1"}
    subprocess.run([sys.executable, *arguments], cwd=folder, env=environment, check=True, capture_output=True)
    after = os.times()
    return f"{after.children_user + after.children_system - before.children_user - before.children_system:.2f}"


def main(text=""):
    print("| case | command line | `check()` | pytest |\n| --- | --- | --- | --- |")
    for name, (source, digits) in CASES.items():
        if text in name:
            with tempfile.TemporaryDirectory() as folder:
                Path(folder, "case.py").write_text(source, encoding="utf-8")
                times = [
                    seconds(folder, "-m", "proofcheck", "run", "case.py", "--jobs", "1", "--digits", str(digits)),
                    seconds(folder, "-c", CHECK, str(digits)),
                    seconds(folder, "-m", "pytest", "--proofcheck", "case.py") if digits == 50 else "",
                ]
            print(f"| {name} | {' | '.join(times)} |", flush=True)
    if text in "horizons":
        print("\n| steps of gradient descent | a true rate is tested | a false one is refuted |\n| --- | --- | --- |")
        for steps in HORIZONS:
            times = [seconds(".", "-c", DESCENT, str(steps), constant) for constant in ("2", "5")]
            print(f"| {steps} | {' | '.join(times)} |", flush=True)
    if text in "words":
        print("\n| word | a like claim without it | with it |\n| --- | --- | --- |")
        names = {}
        exec(SET_UP.format(size='dims("n")') + "check(A == A.T.T, cache=False)", names)
        for word, pair in WORDS.items():
            print(f"| `{word}` |", *[f"{eval(f'check({claim}, cache=False)', names).seconds:.2f} |" for claim in pair])


if __name__ == "__main__":
    main(*sys.argv[1:])
