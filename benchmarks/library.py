"""The verdicts of the library of claims, and the CPU time of the whole run, workers and report included.

Usage: python benchmarks/library.py [ARGUMENT ...]   (those of `proofcheck run`, such as --seed 1 or a folder)
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

SLOWEST_SHOWN = 3


def main(arguments):
    with tempfile.TemporaryDirectory() as folder:
        start = time.perf_counter()
        command = [sys.executable, "-m", "proofcheck", "run", *arguments, "--no-cache", "--out", folder]
        code = subprocess.run(command, stdout=subprocess.DEVNULL, check=False).returncode
        wall, times = time.perf_counter() - start, os.times()
        if code not in (0, 1):
            sys.exit(code)
        report = json.loads(Path(folder, "report.json").read_bytes())

    claims = sorted(report["claims"], key=lambda claim: claim["seconds"], reverse=True)
    rows = {
        "claims": len(claims),
        **{f"verdict `{verdict}`": count for verdict, count in report["counts"]["verdicts"].items()},
        **{f"status `{status}`": count for status, count in report["counts"]["statuses"].items()},
        "CPU seconds": f"{times.children_user + times.children_system:.1f}",
        "wall seconds": f"{wall:.1f}",
        "seconds of the median claim": f"{statistics.median(claim['seconds'] for claim in claims):.2f}",
        **{f"seconds of `{claim['name']}`": f"{claim['seconds']:.2f}" for claim in claims[:SLOWEST_SHOWN]},
    }
    print(f"| {report['origin']}, seed {report['seed']} | |\n| --- | --- |")
    for name, figure in rows.items():
        print(f"| {name} | {figure} |")
    sys.exit(code)


if __name__ == "__main__":
    main(sys.argv[1:])
