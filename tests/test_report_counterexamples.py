"""Irrational and large counterexamples in every view, and the stored reports of each format."""

import json
from fractions import Fraction
from functools import cache
from pathlib import Path

import jsonschema
import pytest
from commands import call, records, save
from test_report_files import DOCUMENTED, SCHEMA, Page, rendered

import proofcheck as pc
from proofcheck.cli.terminal import details
from proofcheck.judge.checking import examine
from proofcheck.judge.result import Options, Result
from proofcheck.report.document import build, files, read
from proofcheck.report.plain import describe
from proofcheck.report.record import claim_record

STORED = Path(__file__).parent / "stored"
CLAIMS = """
s, P = Scalar("s"), Matrix("P", 2, 2)
surd = Claim(t >= 0, given=[t**2 == t + 1])
root = Claim(t**3 != 2)
box = Claim(cos(t) != t)
turn = Claim(symmetric(P), given=[orthogonal(P), P**5 == eye(2)])
defined = Claim(s <= 0.5, given=[s == sigmoid(t)])
"""
SHOWN = {
    "surd": "sqrt(5)/2",
    "root": "t is the only root of z^3 - 2 between 1.25991 and 1.25993.",
    "box": "the only solution of cos(t) - t == 0 with t between 0.739085132 and 0.739085134",
    "turn": "P[2, 1] = -P[1, 2]",
    "defined": "s is exactly sigmoid(t)",
}


@cache
def claims():
    scope = {name: getattr(pc, name) for name in pc.__all__} | {"t": pc.Scalar("t")}
    exec(CLAIMS, scope)
    return {name: scope[name] for name in SHOWN}


@cache
def fresh():
    options, found = Options(engines=("test",), hints=False), []
    for name, claim in claims().items():
        result, about = examine(claim, options), {"id": f"sample.py::{name}", "name": name, "file": "sample.py"}
        found.append(claim_record(claim, result, **about, status="fail", ids={}))
    return build(found, [], options=options, origin="sample.py", partial=None)


def test_an_irrational_counterexample_meets_the_schema_and_the_manual():
    jsonschema.validate(json.loads(files(fresh())["report.json"]), SCHEMA)
    for record in fresh()["claims"]:
        found = record["counterexample"]
        point = found.get("irrational", {"entries": [], "numbers": []})
        for key in (*found, *point, *[key for part in point["entries"] + point["numbers"] for key in part]):
            assert f"`{key}`" in DOCUMENTED


@pytest.mark.parametrize("name", SHOWN)
def test_every_view_says_which_point_is_meant(name):
    (record,) = [record for record in fresh()["claims"] if record["name"] == name]
    written, words = files(fresh()), SHOWN[name]
    assert words in describe(record) and words in " ".join(details(record))
    assert record["reproduction"]["reproduces"]
    notebook = pc.check(claims()[name], engines="test", hints=False)._repr_markdown_()
    if name == "surd":
        assert all(r"\sqrt{5}" in view for view in (written["README.md"], notebook, record["reproduction"]["latex"]))
        assert "<msqrt>" in written["index.html"]
    else:
        assert words in Page(written["index.html"]).text and words in rendered(written["README.md"]).text
        assert words in rendered(notebook).text
        assert words in " ".join(record["reproduction"]["numpy"].replace("\n# ", " ").split())


def test_a_report_stored_in_format_2_opens_whole():
    path = STORED / "report-format-2.json"
    stored = json.loads(path.read_bytes())
    # A release may add fields to a claim, and changes none.
    for opened, record in zip(read(path)["claims"], stored["claims"], strict=True):
        assert opened | record == opened
    assert read(path) | {"claims": []} == stored | {"claims": []}
    jsonschema.validate(read(path), SCHEMA)
    assert all(words in rendered(files(read(path))["README.md"]).text for words in list(SHOWN.values())[1:])


def test_stored_reports_of_both_formats_replay(tmp_path):
    """`--engines derive` looks for no irrational counterexample of its own."""
    stored = {claim["name"]: claim for k in (1, 2) for claim in read(STORED / f"report-format-{k}.json")["claims"]}
    save(tmp_path, {"sample.py": CLAIMS + "inverse_as_printed = Claim(inv(A @ B) == inv(A) @ inv(B))\n"})
    replays = [word for k in (1, 2) for word in ("--replay", STORED / f"report-format-{k}.json")]
    call(tmp_path, "run", "sample.py", "--engines", "derive", "--jobs", 1, *replays)
    for record in records(tmp_path).values():
        assert record["verdict"] == "refuted"
        for key in ("sizes", "irrational", "defined"):
            assert record["counterexample"].get(key) == stored[record["name"]]["counterexample"].get(key)


n = pc.dims("n")
S, x, F, i = pc.Matrix("S", n, n), pc.Vector("x", n), pc.Family("F", n, 1, 1), pc.Index("i", 1, n)
LARGE = {
    "identity": (pc.trace(S) <= 300, 301, lambda k: {"S": [[str(int(a == b)) for a in range(k)] for b in range(k)]}),
    "periodic": (pc.norm(x) <= 9, 30_000, lambda k: {"x": [["5" if a % 3 == 0 else "-1"] for a in range(k)]}),
    "no pattern": (pc.norm(x) <= 1, 5_000, lambda k: {"x": [[str(Fraction(1, a + 1))] for a in range(k)]}),
    "members": (pc.Sum(F[i], i) <= 9, 2_000, lambda k: {f"F[{a + 1}]": [["1/100"]] for a in range(k)}),
    "long members": (pc.Sum(F[i], i) <= 1, 600, lambda k: {f"F[{a + 1}]": [[f"{3**a + 1}/{3**a}"]] for a in range(k)}),
}


@pytest.mark.parametrize("name", LARGE)
def test_the_views_of_a_large_counterexample_stay_small(name, tmp_path, monkeypatch):
    statement, size, values = LARGE[name]
    claim, found = pc.Claim(statement), {"sizes": {"n": size}, "values": values(size), "arithmetic": "exact"}
    result = Result(claim.goal, "refuted", counterexample=found)
    record = claim_record(claim, result, id="a.py::large", name="large", file="a.py", status="fail", ids={})
    written = files(build([record], [], options=Options(), origin="a.py", partial=None))
    assert json.loads(written["report.json"])["claims"][0]["counterexample"] == found
    for view in (written["README.md"], describe(record), " ".join(details(record)), result._repr_markdown_()):
        assert len(view) < 2_500 and "report.json holds every entry" in view
    body = written["index.html"].partition("<body>")[2].partition("<script>")[0]
    assert len(body) < 15_000 and len(json.dumps(record["reproduction"])) < 2_500
    assert record["reproduction"]["reproduces"]
    (tmp_path / "report.json").write_text(written["report.json"])
    monkeypatch.chdir(tmp_path)
    variables = {}
    exec(record["reproduction"]["numpy"], variables)
    assert not variables["holds"]


def test_two_large_sides_are_shown_where_they_differ():
    result = pc.check(pc.constant([[int(k == 9)] for k in range(1, 21)]) == pc.zeros(20, 1), hints=False)
    assert "In row 9 and column 1, the left side has 1 and the right 0." in result._repr_markdown_()
