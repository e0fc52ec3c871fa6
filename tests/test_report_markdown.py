"""The Markdown pages stay within what GitHub typesets, and hold nothing that floats change."""

import re
from copy import deepcopy

import pytest
from library_report import ROOT
from sample_report import claim, document, sample

from proofcheck.report.document import files, is_ours
from proofcheck.run.writing import write


def costs(page):
    """As GitHub's renderer counts."""
    return [len("".join(formula).split("{")) for formula in re.findall(r"\$`(.*?)`\$|```math\n(.*)\n```", page)]


def pages(report):
    return {name: content for name, content in files(report).items() if name.endswith(".md")}


def copies(name, count):
    return document(*[claim(name) | {"id": f"a.py::c{k}", "name": f"c{k}", "uses": []} for k in range(count)])


@pytest.fixture(scope="module", params=["bound", "inverse_as_printed"])
def long(request):
    return pages(copies(request.param, 400))


def test_each_page_is_typeset_whole(long):
    committed = [path.read_text("utf-8") for path in (ROOT / "reports").glob("*.md")]
    assert len(long) > 2 and committed
    for page in (*long.values(), *committed):
        assert sum(costs(page)) <= 2000 and max(costs(page), default=0) <= 100
        assert "```latex" not in page


def test_the_first_page_leads_to_every_claim(long):
    for name, page in long.items():
        for target, anchor in re.findall(r"\]\(([\w.-]*)#([\w-]+)\)", page):
            assert f'<a id="{anchor}">' in long[target or name]
    assert len(set(re.findall(r"#(claim-c\d+)\)", long["README.md"]))) == 400
    assert all(f"]({name})" in long["README.md"] for name in long.keys() - {"README.md"})


def test_a_short_report_is_one_page():
    assert list(pages(sample())) == ["README.md"]


def test_a_formula_that_costs_too_much_is_shown_as_its_source():
    latex = " + ".join([r"\frac{a}{b}"] * 50)
    (page,) = pages(document(claim("bound") | {"statement": {"text": "a", "latex": latex}})).values()
    assert f"```latex\n{latex}\n```" in page


def test_one_claim_cannot_overfill_a_page():
    given = [{"text": "a", "latex": r"\frac{a}{b} = 1"}] * 1000
    assert all(sum(costs(page)) <= 2000 for page in pages(document(claim("bound") | {"given": given})).values())


def test_pages_that_a_report_no_longer_needs_are_removed(tmp_path, long):
    write(tmp_path, long)
    assert all(is_ours(tmp_path / name) for name in long)
    (tmp_path / "kept.md").write_text(long["report-page-2.md"], "utf-8")
    write(tmp_path, pages(sample()))
    assert {path.name for path in tmp_path.iterdir()} == {"README.md", "kept.md"}


def test_what_floats_change_is_left_out():
    other = deepcopy(sample())
    for record in other["claims"]:
        record["instances"] |= {"screened": 7, "precise": 5, "margins": [0.25, 0.5], "kinds": {"other": 1}}
        if record["proof"]:
            record["proof"] |= {"lines": [], "hypotheses": ["other"]}
        if record["status"] == "known-false":
            record["hints"] = ["other"]
    assert pages(other) == pages(sample())


def test_a_mend_says_what_was_printed_and_a_failing_theorem_is_named():
    page = pages(document(claim("inverse") | {"role": "headline"}, claim("inverse_as_printed")))["README.md"]
    assert "**proved** in mended form; [refuted as printed](#erratum-inverse_as_printed)" in page
    fallen = pages(document(claim("bound") | {"verdict": "undecided", "status": "fail"}))["README.md"]
    assert "The main theorem does not pass: bound is undecided." in fallen
