"""The library's report in reports/README.md is current. `proofcheck run` in the checkout writes it anew."""

import re

from library_report import ROOT, WHOLE, library_report

from proofcheck.report.document import files


def verdicts(markdown):
    return dict(re.findall(r"^`(\w+)`: \S \*\*(\w+\*\*(?: \([^)]*\))?)", markdown, re.MULTILINE))


def test_the_committed_verdicts_are_current():
    committed = (ROOT / "reports" / "README.md").read_text("utf-8")
    assert "This report is partial" not in committed
    stored, fresh = verdicts(committed), verdicts(files(library_report())["README.md"])
    assert len(fresh) == len(library_report()["claims"])
    assert fresh == (stored if WHOLE else {name: stored.get(name) for name in fresh})
