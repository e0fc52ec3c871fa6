"""A claim that is proved from claims that are only tested follows from them, and is not proved."""

import json

import commands
import pytest

from proofcheck import Claim, Matrix, Scalar, Vector, check, dims, for_all, inv, invertible, sin, tanh
from proofcheck.certificates.reading import verify_stored
from proofcheck.core.premises import consequence
from proofcheck.core.signature import Unsupported
from proofcheck.core.terms import Rejected

s, t = Scalar("s"), Scalar("t")
CLAIMS = """
from proofcheck import *
s, t = Scalar("s"), Scalar("t")
cited = Claim(sin(t) <= t, given=[t >= 0])
unused = Claim(cos(t) >= 1 - t**2 / 2)
theorem = Claim(sin(s**2) + s**2 <= 2 * s**2, uses=[unused, cited])
"""


def test_it_keeps_its_verdict_and_names_the_premise_that_it_used(tmp_path):
    (tmp_path / "claims.py").write_text(CLAIMS)
    run = commands.call(tmp_path, "run", "claims.py", "--jobs", "1")
    theorem = json.loads((tmp_path / "reports" / "report.json").read_text())["claims"][-1]
    assert (theorem["verdict"], theorem["proof"], theorem["follows_from"]) == ("tested", None, ["claims.py::cited"])
    assert "follows from cited" in run.stdout and "Follows from" in (tmp_path / "reports" / "README.md").read_text()

    shown = commands.call(tmp_path, "verify", f"reports/{theorem['conditional_proof']['file']}").stdout
    assert "conditional" in shown and "sin(t) <= t" in shown and "proved" not in shown

    certificate = theorem["conditional_proof"]["certificate"]
    for premises in ([], [{"statement": certificate["statement"], "given": []}], [3], "none"):
        with pytest.raises(Rejected):
            verify_stored(certificate | {"premises": premises})


def test_it_never_rests_on_a_refuted_claim_or_on_a_share_of_draws():
    goal = sin(s**2) <= s**2
    assert check(Claim(goal, uses=[Claim(sin(t) <= t, given=[t >= 0])])).follows_from
    likely = Claim(sin(t) <= t, instances=lambda rng: {t: rng.random()}, probability=0.9)
    for premise in (Claim(sin(t) <= t), likely):
        result = check(Claim(goal, uses=[premise]))
        assert result.verdict == "tested" and not result.follows_from and result.conditional_proof is None


def test_a_premise_is_not_taken_where_it_is_undefined():
    quotient = Claim(tanh(t) / t * t == tanh(t))
    assert "t" in {symbol.data for symbol in consequence(quotient.goal).args[0].free}
    # This is true, since the hypothesis has no value for a singular S; the kernel's quantifier would be true there.
    n = dims("n")
    S, x = Matrix("S", n, n), Vector("x", n)
    with pytest.raises(Unsupported):
        consequence(Claim(invertible(S), given=[for_all(x, x.T @ inv(S) @ x >= 0)]).goal)
