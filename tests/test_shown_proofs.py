"""The proofs that a reader is shown: each line is used, each block is closed, and lemmas have their names."""

import re
from functools import cache

import pytest
from commands import call, save
from library_report import WHOLE, library_report

import proofcheck as pc
from proofcheck import Claim, Index, Matrix, Scalar, Vector, dims, for_all, implies, inv, psd, rank, trace
from proofcheck.budgets.shown_proofs import ShownProof
from proofcheck.judge.proving import Proofs, tasks
from proofcheck.report.document import read
from proofcheck.report.views import html

m, n, k, H, T = dims("m n k H T")
A, B, M = Matrix("A", n, n), Matrix("B", n, n), Matrix("M", m, n)
x, y = Vector("x", n), Vector("y", n)
a, b, eta, L = map(Scalar, ("a", "b", "eta", "L"))
t = Index("t", 0, T - 1)
W, w, f, X = pc.Chain("W", H + 1), pc.Sequence("w", T, n), pc.Function("f", n), Scalar("X", random=True)
U = pc.left_singular(M, k)
DESCENT = [pc.smooth(f, L), eta > 0, eta * L <= 1, for_all(t, w[t + 1] == w[t] - eta * f.grad(w[t]))]
loss = pc.fro(W.product(H + 1, 1)) ** 2 / 2

CLAIMS = {
    "witness": Claim(rank(W.product(H + 1, 1)) <= W.min_width),
    "moduli": Claim(abs(a * b) == abs(a) * abs(b)),
    "either": Claim(a * b >= 0, given=[((a >= 0) & (b >= 0)) | ((a <= 0) & (b <= 0))]),
    "contradiction": Claim(x != 0, given=[pc.inner(x, y) == 1]),
    "implication": Claim(implies(psd(A) & psd(B), trace(A @ B) >= 0)),
    "both ways": Claim(pc.iff(M.T @ M @ x == 0, M @ x == 0)),
    "squares": Claim(2 * pc.inner(x, y) <= x.T @ A @ x + y.T @ inv(A) @ y, given=[pc.pd(A)]),
    "rate": Claim(f(w[T]) <= f(w[0]), given=DESCENT),
    "basis": Claim(U.T @ U == pc.eye(k), given=[k <= m, k <= n]),
    "gradient": Claim(pc.grad(loss, W[1]) == 0, given=[pc.critical(loss, W)]),
    "minimum": Claim(pc.local_minimum(pc.fro(x - y) ** 2, x), given=[x == y]),
    "spectrum": Claim(pc.lambda_min(A) * n <= trace(A), given=[pc.symmetric(A)]),
    "chance": Claim(pc.exp(pc.Expect(X)) <= pc.Expect(pc.exp(X))),
}
GENERATED = r"[#%]\d|(?<![\w)])~t?\d|_[0-9a-f]{6}\b|\bt_k\b|\(outcome\)"
RESIDUE = r"(?<![\w.*] )(?<!\w)\d+ [-+] \d+[,\])]|- 1 \+ 1|\b2 \* \(?1 / 2\b"


@cache
def lines_of(name):
    return Proofs().attempt(*tasks(CLAIMS[name])).proof["lines"]


def assert_well_formed(lines):
    """Reads the lines as a referee would, with a stack of the open blocks."""
    blocks, ended, cited, visible = [], [], set(), [set()]
    for number, line in enumerate(lines, 1):
        while len(blocks) > line["depth"] - bool(line.get("starts")):
            ended.append([blocks.pop(), number - 1])
            visible.pop()
        if line.get("starts"):
            blocks.append(number)
            visible.append(set())
        assert len(blocks) == line["depth"], line
        assert set(line["from"]) <= set().union(*visible), f"{line} cites a later line, or one of a closed block"
        cited.update(line["from"])
        for first, last in line.get("closes", ()):
            assert [first, last] in ended and lines[first - 1]["depth"] == lines[last - 1]["depth"] == len(blocks) + 1
            ended.remove([first, last])
            cited.add(last)
            if "for a contradiction" in lines[first - 1]["why"]:
                assert lines[last - 1]["text"] == "contradiction"
        cases = [lines[first - 1]["opens"] for first, _ in line.get("closes", ())]
        if any(case.startswith("Case") for case in cases):
            assert [case[-1] for case in cases] == ["1", "2"]
        visible[-1].add(number)
        assert "a fault of proofcheck" not in line["why"]
        assert not re.search(GENERATED, line["text"]), line
    assert not blocks and not ended, "a block is never closed"
    openings = {number for number, line in enumerate(lines, 1) if "opens" in line}
    assert cited | openings == set(range(1, len(lines))), "a line is never used"


@pytest.mark.parametrize("name", CLAIMS)
def test_each_line_is_cited_and_each_block_is_closed(name):
    assert_well_formed(lines_of(name))
    assert not [line for line in lines_of(name) if re.search(RESIDUE, line["text"])]


@pytest.mark.parametrize("most", [1, 4, 8])
@pytest.mark.parametrize("name", ["witness", "either", "rate"])
def test_a_long_proof_is_shown_in_larger_steps(name, most, monkeypatch):
    whole = lines_of(name)
    monkeypatch.setattr(ShownProof, "MOST_LINES", most)
    lines = lines_of.__wrapped__(name)
    assert_well_formed(lines)
    hypotheses = [line["text"] for line in lines if line["why"] in ("hypothesis", "side condition")]
    assert len(lines) - len(hypotheses) <= most and lines[-1]["text"] == whole[-1]["text"]
    assert hypotheses == [line["text"] for line in whole if line["why"] in ("hypothesis", "side condition")]


@pytest.mark.skipif(not WHOLE, reason="it needs the library's report, named by PROOFCHECK_REPORT")
def test_the_proofs_of_the_library_are_well_formed():
    parts = [part for claim in library_report()["claims"] for part in (claim, *claim["steps"])]
    proofs = [proof for part in parts if (proof := part["proof"] or part.get("conditional_proof"))]
    assert proofs
    for proof in proofs:
        assert_well_formed(proof["lines"])


def test_a_proof_does_not_seem_to_assume_its_claim():
    lines = lines_of("witness")
    assert lines[0]["text"].startswith("exists(") and lines[-1]["closes"] == [[2, len(lines) - 1]]
    assert not [line for line in lines if "opens" in line and "rank" in line["text"]]


def test_an_induction_has_its_start_and_its_hypothesis():
    lines = lines_of("rate")
    (induction,) = (line for line in lines if line["why"].startswith("induction"))
    assert lines[induction["from"][0] - 1]["why"].startswith("the start of the induction")
    assert [line["text"] for line in lines if "opens" in line][0] == "t from 0 to T - 1"
    assert "the induction hypothesis" in [line["why"] for line in lines]


def test_a_choice_of_basis_gets_a_letter_that_is_explained():
    assert "U == top_left(M, k) @ Q" in [line["text"] for line in lines_of("basis")]


def test_a_fault_in_writing_a_proof_out_is_said_and_costs_no_verdict(monkeypatch):
    monkeypatch.setattr(ShownProof, "GRAINS", None)
    result = pc.check(CLAIMS["contradiction"], engines="test,prove")
    (line,) = result.proof["lines"]
    assert result.verdict == "proved" and "a fault of proofcheck" in line["why"]


FILE = """
P = A @ B
triangle = Claim(fro(A + B) <= fro(A) + fro(B))
again = Claim(fro(P + A) + t <= fro(P) + fro(A) + t, uses=[triangle])
chain = Claim(Steps(trace(A @ B), "==", trace(B @ A), "==", trace(A.T @ B.T)), uses=[lemma("rank_product")])
"""


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    folder = tmp_path_factory.mktemp("shown")
    save(folder, {"claims.py": FILE})
    run = call(folder, "run", "claims.py", "--jobs", 1, "--engines", "test,prove", "--out", "out")
    assert run.returncode == 0, run.stdout + run.stderr
    return read(folder / "out" / "report.json")


def test_a_claim_in_uses_is_named_and_linked(report):
    lines = report["claims"][1]["proof"]["lines"]
    assert lines[0]["why"] == "triangle" and lines[0]["text"] == "fro(P + A) <= fro(P) + fro(A)"
    shown = re.findall(r'<ol class="proof">.*?</ol>', html(report), re.DOTALL)
    assert '<a href="#claim-triangle">triangle</a>' in shown[1]


def test_the_page_has_no_python_where_mathematics_is_meant(report):
    shown = re.sub(r"<[^>]*>", "", html(report))
    assert "the rank of a product" in shown and "lemma(" not in shown


def test_the_lines_of_an_earlier_report_still_render(report):
    def earlier(claim):
        lines = [{key: line[key] for key in ("text", "latex", "why")} for line in claim["proof"]["lines"]]
        proof = {key: value for key, value in claim["proof"].items() if key != "hypotheses_latex"}
        return claim | {"proof": proof | {"lines": lines}}

    page = html(report | {"claims": [earlier(claim) for claim in report["claims"]]})
    assert '<span class="why">triangle</span>' in page
