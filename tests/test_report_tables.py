"""A counterexample with tables, in every view."""

import json
from functools import cache

import jsonschema
import pytest
from test_report_files import DOCUMENTED, SCHEMA, Page, rendered
from test_tables import SHARP, table_against

import proofcheck as pc
from proofcheck.cli.terminal import details
from proofcheck.judge.checking import examine
from proofcheck.judge.result import Options
from proofcheck.report.document import build, files
from proofcheck.report.plain import describe
from proofcheck.report.record import claim_record

SHOWN = {
    "descent": "By the interpolation conditions, a convex, 1-smooth function f has these rows.",
    "anchoring": "a 1-Lipschitz map F takes these values.",
    "regret": "C is the convex hull of its corners.",
}


@cache
def checked(name):
    """The table is replayed, since a formula would refute the claim first."""
    left, right, given = SHARP[name]
    claim = pc.Claim(left <= 0.95 * right, given=given)
    options = Options(engines=("test",), hints=False, replay=(table_against(left <= 0.95 * right, given),))
    result = examine(claim, options)
    record = claim_record(claim, result, id=f"sample.py::{name}", name=name, file="sample.py", status="fail", ids={})
    return result, record, files(build([record], [], options=options, origin="sample.py", partial=None))


@pytest.mark.parametrize("name", SHOWN)
def test_a_table_meets_the_schema_and_the_manual(name):
    _, record, written = checked(name)
    jsonschema.validate(json.loads(written["report.json"]), SCHEMA)
    for table in record["counterexample"]["tables"].values():
        assert all(f"`{key}`" in DOCUMENTED for key in (*table, *table["rows"][0]))


@pytest.mark.parametrize("name", SHOWN)
def test_every_view_shows_the_rows_and_says_what_they_stand_for(name):
    result, record, written = checked(name)
    assert record["verdict"] == "refuted"
    assert record["reproduction"]["reproduces"]
    pages = [Page(written["index.html"]), rendered(written["README.md"]), rendered(result._repr_markdown_())]
    for view in (describe(record), *[page.text for page in pages]):
        assert SHOWN[name] in view
        assert "point" in view
    assert SHOWN[name] in " ".join(details(record))
    assert r"\text{point}" in record["reproduction"]["latex"]
