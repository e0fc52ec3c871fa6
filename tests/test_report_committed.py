"""The library's report in reports/ is current. `proofcheck run` in the checkout writes it anew."""

import re

from library_report import ROOT, WHOLE, library_report

from proofcheck.report.views import markdown


def verdicts(pages):
    return dict(re.findall(r"^`(\w+)`: \S \*\*(\w+\*\*(?: \([^)]*\))?)", pages, re.MULTILINE))


def test_the_committed_verdicts_are_current():
    committed = "".join(path.read_text("utf-8") for path in (ROOT / "reports").glob("*.md"))
    assert "This report is partial" not in committed
    stored, fresh = verdicts(committed), verdicts("".join(markdown(library_report()).values()))
    assert len(fresh) == len(library_report()["claims"])
    assert fresh == (stored if WHOLE else {name: stored.get(name) for name in fresh})
