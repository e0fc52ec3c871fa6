"""A report of the library: the one named by PROOFCHECK_REPORT, or else a run of the files with its headline claims."""

import os
import tempfile
from functools import cache
from pathlib import Path

from commands import call

from proofcheck.report.document import read

ROOT = Path(__file__).parent.parent
WHOLE = os.environ.get("PROOFCHECK_REPORT")


@cache
def library_report():
    if WHOLE:
        return read(WHOLE)
    paths = [path for path in sorted((ROOT / "identities").glob("*.py")) if b'"headline"' in path.read_bytes()]
    with tempfile.TemporaryDirectory() as folder:
        run = call(ROOT, "run", *paths, "--jobs", 1, "--out", folder)
        assert run.returncode == 0, run.stdout + run.stderr
        return read(Path(folder) / "report.json")
