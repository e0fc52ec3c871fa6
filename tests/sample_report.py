"""Section 1: one claim of every kind that a report can show."""

from functools import cache

import proofcheck as pc
from proofcheck.judge.checking import examine, status_of
from proofcheck.judge.result import Options
from proofcheck.report.document import build
from proofcheck.report.record import claim_record

HOSTILE = ["</script><b>", "a | b", "$x_1$", '"><img src=x onerror=alert(1)>', "[link](x) *a* `b` \\ & {{ 7 }} # %"]

m, n = pc.dims("m n")
A, B, C = pc.Matrix("A", n, n), pc.Matrix("B", n, n), pc.Matrix("C", m, n)
x, y = pc.Vector("x", n), pc.Vector("y", n)
S = A + A.T
NOTES = "Notes on matrices"

gradient = pc.Claim(
    pc.grad(pc.fro(A @ x - y) ** 2, x) == 2 * A.T @ (A @ x - y),
    title="The gradient of least squares",
    source=f"{NOTES}: Lemma 1",
    role="headline",
)
inverse_as_printed = pc.Claim(
    pc.inv(A @ B) == pc.inv(A) @ pc.inv(B), expect="refuted", source=f"{NOTES}: Lemma 2", note="Swap the factors."
)
inverse = pc.Claim(pc.inv(A @ B) == pc.inv(B) @ pc.inv(A), corrects=inverse_as_printed, source=f"{NOTES}: Lemma 2")
bound = pc.Claim(
    pc.norm(C @ x) >= pc.sigma_min(C) * pc.norm(x),
    given=[m >= n],
    covers="finite dimensions only",
    role="theorem",
    uses=[gradient],
    source=f"{NOTES}: Theorem 3",
)
witness = pc.Claim(
    pc.sin(pc.Scalar("t")) <= 1, printed="Every smooth function is unbounded.", source=f"{NOTES}: Remark"
)
derivation = pc.Claim(pc.Steps(pc.fro(S), "<=", pc.fro(A) + pc.fro(A.T), "==", 2 * pc.fro(A), "<=", pc.fro(A @ A)))
on_sand = pc.Claim(pc.trace(S) == 2 * pc.trace(A), uses=[derivation])
higher_up = pc.Claim(pc.symmetric(S), uses=[on_sand, inverse])
tied = pc.Claim(pc.grad(pc.inner(x, y), x) == y, given=[y == A @ x])
misfit = pc.Claim(C @ C == C)
contradictory = pc.Claim(A == B, given=[pc.trace(A) > 1, pc.trace(A) < 0], title="Nothing meets these hypotheses")

_words = " ".join(HOSTILE)
_a, _b, _c = (pc.Matrix(name, n, n) for name in HOSTILE[:3])
hostile = pc.Claim(
    _a @ pc.inv(_b) == _c @ _a,
    given=[pc.symmetric(_b)],
    **dict.fromkeys(("title", "source", "note", "covers", "printed"), _words),
    expect="refuted",
    uses=[gradient],
)


def document_of(claims, **about):
    options = Options()
    ids = {claim: f"sample.py::{name}" for name, claim in claims.items()}
    records = []
    for name, claim in claims.items():
        result = examine(claim, options)
        status = status_of(claim, result)
        records.append(claim_record(claim, result, id=ids[claim], name=name, file="sample.py", status=status, ids=ids))
    about = {"errors": [], "origin": "sample.py", "partial": None} | about
    return build(records, options=options, **about)


@cache
def sample():
    claims = {name: value for name, value in globals().items() if isinstance(value, pc.Claim)}
    return document_of(claims, errors=[{"file": "broken.py", "line": 3, "message": _words}])


def claim(name):
    return next(record for record in sample()["claims"] if record["name"] == name)


def document(*records, **about):
    return build(records, **{"errors": [], "options": Options(), "origin": "", "partial": None} | about)
