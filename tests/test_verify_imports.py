"""Who audits `proofcheck verify` reads few of our lines, and no numeric library."""

import json
import sys
from pathlib import Path

import pytest
from commands import call, save

MOST_LINES, MOST_LINES_OF_THE_COMMAND = 5_500, 300
NOTING_MODULES = """
import atexit, json, sys
at_start = set(sys.modules)

@atexit.register
def note():
    files = {name: getattr(sys.modules[name], "__file__", None) for name in sys.modules.keys() - at_start}
    with open("modules.json", "w") as file:
        json.dump(files, file)

from proofcheck.cli import main
main()
"""
CLAIMS = """
    gradient = Claim(grad(fro(A @ B) ** 2, A) == 2 * A @ B @ B.T)
    bound = Claim(inner(A, B) <= fro(A) * fro(B))
"""


@pytest.fixture(scope="module", params=["fresh", "format 1"])
def loaded(request, tmp_path_factory):
    """The file of each module that a real process has imported once it has accepted some certificates."""
    folder = tmp_path_factory.mktemp("verify")
    if request.param == "fresh":
        save(folder, {"a.py": CLAIMS})
        call(folder, "run", "a.py", "--engines", "prove", "--jobs", 1)
        files = sorted((folder / "reports" / "certificates").iterdir())
    else:
        stored = json.loads((Path(__file__).parent / "stored" / "certificates-format-1.json").read_bytes())
        files = [folder / f"{number}.json" for number in range(len(stored))]
        for file, certificate in zip(files, stored.values(), strict=True):
            file.write_text(json.dumps(certificate))
    done = call(folder, "verify", *files, command=[sys.executable, "-c", NOTING_MODULES])
    assert done.returncode == 0 and done.stdout.count("proved:") == len(files) > 1
    return json.loads((folder / "modules.json").read_bytes())


def lines_by_module(loaded):
    return {
        name: len(Path(file).read_bytes().splitlines())
        for name, file in loaded.items()
        if name.partition(".")[0] == "proofcheck"
    }


def test_it_imports_only_click_and_the_standard_library(loaded):
    assert {name.partition(".")[0] for name in loaded} - sys.stdlib_module_names == {"click", "proofcheck"}


def test_it_loads_few_of_our_lines(loaded):
    lines = lines_by_module(loaded)
    assert sum(lines.values()) < MOST_LINES, lines


def test_the_way_from_the_command_line_to_the_core_is_short(loaded):
    lines = lines_by_module(loaded)
    assert not [name for name in lines if name.split(".")[1:2] in (["report"], ["run"], ["judge"], ["language"])]
    beside = {name: count for name, count in lines.items() if name.split(".")[1:2] not in (["core"], ["certificates"])}
    assert sum(beside.values()) < MOST_LINES_OF_THE_COMMAND, beside
