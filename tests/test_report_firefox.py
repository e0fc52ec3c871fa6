"""Formulas in Debian's Firefox, which Playwright does not drive: a script in the page measures them, and prints."""

import json
import os
import re
import shutil
import subprocess

import pytest
from sample_report import sample

from proofcheck.report.document import files

FIREFOX = shutil.which("firefox-esr")
PREFERENCES = {"browser.dom.window.dump.enabled": True, "network.dns.disabled": True}
PROBE = """<script>
dispatchEvent(new Event("beforeprint"));
document.body.classList.add("measuring");
const box = (element) => element.getBoundingClientRect();
const pairs = (selector) => all(selector).map((element) => [...element.children].map(box));
dump("measured " + JSON.stringify({
  formulas: all("math").filter((math) => math.textContent).map((math) => box(math).width > 0 && box(math).height > 0),
  fractions: pairs("mfrac").map(([over, under]) => over.bottom <= under.top + 1),
  powers: pairs("msup").map(([base, power]) => power.bottom < base.bottom && power.left > base.left),
  brackets: all("mo + mtable").map((table) => box(table.previousSibling).height > 0.7 * box(table).height),
  width: [document.documentElement.scrollWidth <= innerWidth],
  search: (narrow({ query: "swap", verdicts: [] }), [all(".claim:not([hidden])").length === 1]),
}) + "\\n");
</script></body>"""


@pytest.mark.skipif(FIREFOX is None, reason="there is no firefox-esr on PATH")
def test_formulas_are_laid_out_as_mathematics(tmp_path):
    # The page's policy would refuse the probe.
    page = re.sub(r'<meta http-equiv="Content-Security-Policy".*', "", files(sample())["index.html"])
    path = tmp_path / "index.html"
    path.write_text(page.replace("</body>", PROBE), "utf-8")
    (tmp_path / "user.js").write_text("".join(f'user_pref("{k}", {json.dumps(v)});\n' for k, v in PREFERENCES.items()))
    command = [FIREFOX, "--headless", "--offline", "--profile", tmp_path, "--window-size", "390,800"]
    command += ["--screenshot", tmp_path / "page.png", path.as_uri()]
    environment = os.environ | {"HOME": str(tmp_path)}
    run = subprocess.run(command, capture_output=True, text=True, timeout=120, env=environment)
    measured = re.search(r"measured (.*)", run.stdout)
    assert measured, run.stdout + run.stderr
    assert {what: set(found) for what, found in json.loads(measured[1]).items() if set(found) != {True}} == {}
