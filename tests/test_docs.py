"""The examples in README.md and docs/ are run, page by page, in an empty folder.

- `python` blocks share a namespace, and no claim that they make may fail.
- One whose first line is `# NAME.py` is also saved as that file, and its claims are left to a `console` block.
- A `latex` block whose first line is `% NAME.tex` is saved as that file.
- `pycon` blocks are doctests in the same namespace.
- In a `console` block, each `$ proofcheck ...` is run. It must exit 0 or 1, and print every line shown below it,
  apart from white space; `...` stands for anything.
"""

import doctest
import re
import shlex
import sys
from pathlib import Path

import pytest
from commands import call
from markdown_it import MarkdownIt

from proofcheck.judge.checking import examine, status_of
from proofcheck.judge.result import Options
from proofcheck.language.python.claims import collecting

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def run_python(source, place, variables):
    saved = re.match(r"# (\S+\.py)\n", source)
    if saved:
        Path(saved[1]).parent.mkdir(parents=True, exist_ok=True)
        Path(saved[1]).write_text(source, "utf-8")
    with collecting() as claims:
        exec(compile(source, place, "exec"), variables)
    for claim in [] if saved else claims:
        result = examine(claim, Options(hints=False))
        assert status_of(claim, result) != "fail", f"{place}: {claim} is {result.verdict}: {result.reason}"


def run_doctest(source, place, variables):
    test = doctest.DocTestParser().get_doctest(source, variables, place, place, 0)
    runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE)
    assert runner.run(test, clear_globs=False).failed == 0, place
    variables.update(test.globs)


def run_console(source, place, variables):
    for command, shown in re.findall(r"^\$ (proofcheck .*)\n((?:(?!\$ ).*\n)*)", source, re.MULTILINE):
        run = call(Path.cwd(), *shlex.split(command, comments=True)[1:])
        output = run.stdout + run.stderr
        assert run.returncode in (0, 1), f"{place}: {command}\n{output}"
        for line in shown.splitlines():
            pattern = ".*".join(re.escape("".join(part.split())) for part in line.split("..."))
            assert re.search(pattern, "".join(output.split())), f"{place}: {command} lacks {line!r}\n{output}"


def save_paper(source, place, variables):
    if saved := re.match(r"% (\S+\.tex)\n", source):
        Path(saved[1]).write_text(source, "utf-8")


RUNNERS = {"latex": save_paper, "python": run_python, "pycon": run_doctest, "console": run_console}


def run_page(name, markdown):
    variables = {"__name__": "example"}
    for token in MarkdownIt().parse(markdown):
        if token.type == "fence" and token.info in RUNNERS:
            RUNNERS[token.info](token.content, f"{name}:{token.map[0] + 1}", variables)


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [str(tmp_path), *sys.path])


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_examples_run(page):
    run_page(page.name, page.read_text("utf-8"))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_links_lead_somewhere(page):
    inline = [child for token in MarkdownIt().parse(page.read_text("utf-8")) for child in token.children or []]
    targets = [
        token.attrs.get("href") or token.attrs["src"] for token in inline if token.type in ("link_open", "image")
    ]
    assert [x for x in targets if ":" not in x and not (page.parent / x.partition("#")[0]).exists()] == []


@pytest.mark.parametrize(
    "block",
    [
        'python\nfrom proofcheck import *\nClaim(Scalar("t") > 0)',
        "pycon\n>>> 1 + 1\n3",
        "console\n$ proofcheck --help\nwords that it does not print",
    ],
)
def test_a_wrong_example_is_caught(block):
    with pytest.raises(AssertionError):
        run_page("page", f"```{block}\n```\n")
