"""What the cache saves: CPU seconds of whole runs, first with an empty cache and then again.

Usage: python benchmarks/rerun.py [library | appendix]
"""

import os
import resource
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

APPENDIX = Path(__file__).with_name("appendix")
FIRST_COPY = r"\lettered{A}{K}{x}{y}{f}{\eta}"
FROM_ITS_OWN_FILE = r"\def\A{A}\def\K{K}\def\x{x}\def\y{y}\def\f{f}\def\step{\eta}\input{own}"
EDIT = (r"(1 + \x^\top \K^{-1} \x) \det(\K) . \]", "\\det(\\K)\n  (\\x^\\top \\K^{-1} \\x + 1) . \\]")
"""One display, in one of the four copies of the part. It also moves the later lines."""


def seconds(folder, *arguments):
    def spent():
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    environment = os.environ | {"XDG_CACHE_HOME": str(folder / "cache"), "PROOFCHECK_NO_CACHE": ""}
    start, command = spent(), [sys.executable, "-m", "proofcheck", "run", *arguments]
    code = subprocess.run(command, cwd=folder, env=environment, stdout=subprocess.DEVNULL, check=False).returncode
    if code not in (0, 1):
        sys.exit(code)
    return spent() - start


def library(folder):
    yield "first", seconds(folder)
    yield "unchanged", seconds(folder)


def appendix(folder):
    shutil.copytree(APPENDIX, folder, dirs_exist_ok=True)
    main, part, own = folder / "main.tex", folder / "part.tex", folder / "own.tex"
    shutil.copy(part, own)
    main.write_text(main.read_text().replace(FIRST_COPY, FROM_ITS_OWN_FILE))
    yield "first", seconds(folder, "main.tex")
    yield "unchanged", seconds(folder, "main.tex")
    assert own.read_text().count(EDIT[0]) == 1
    own.write_text(own.read_text().replace(*EDIT))
    yield "one display edited", seconds(folder, "main.tex")


if __name__ == "__main__":
    print("| input | run | CPU seconds | share of the first |\n| --- | --- | --- | --- |")
    for job in (library, appendix):
        if job.__name__ in (sys.argv[1:] or [job.__name__]):
            with tempfile.TemporaryDirectory() as scratch:
                runs = dict(job(Path(scratch)))
            for name, spent in runs.items():
                print(f"| {job.__name__} | {name} | {spent:.2f} | {spent / runs['first']:.3f} |")
