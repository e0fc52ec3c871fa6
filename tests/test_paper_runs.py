"""Papers on the command line: messages, the report, the other formats, and what a run follows."""

import json
import re
import shutil
import signal
import sys
import zipfile
from importlib.resources import files

import jsonschema
import pytest
from commands import call, finish, report, start, wait_until
from papers import paper, write
from playwright.sync_api import expect, sync_playwright

from proofcheck.report import document

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
HOSTILE = "<img src=x onerror=alert(1)> ::error::x [a](https://example.org) \x1b[2J"
PAPER = {
    "main.tex": paper(
        r"""\section{Products, HOSTILE}
Let $A, B \in \R^{n \times n}$, and define
\begin{equation}\label{eq:sum} S := A + B . \end{equation}
\input{parts/lemma}
\input{gone, HOSTILE}
\[ \mystery{A} \approx \text{HOSTILE} \]
\[ A = {B \]""".replace("HOSTILE", HOSTILE),
        r"\newcommand{\R}{\mathbb{R}}\newcommand{\T}{^\top}",
    ),
    "parts/lemma.tex": r"""\begin{lemma}\label{lem:square} We have
\begin{align}
  S\T S &= (A + B)\T (A + B) \label{eq:square} \\
  &= A\T A + A\T B - B\T A + B\T B .
\end{align}
\end{lemma}
""",
}
TRUE = r"Let $a, b \in \mathbb{R}$. Then \[ (a + b)^2 = a^2 + 2ab + b^2 \]"
JOBS = ("--jobs", "1")


@pytest.fixture(scope="module")
def checked(tmp_path_factory):
    folder = tmp_path_factory.mktemp("paper")
    write(folder / "draft", PAPER)
    return folder, call(folder, "run", "draft/main.tex", *JOBS)


def test_messages_start_with_their_places(checked):
    _, run = checked
    assert run.returncode == 1
    assert re.findall(r"^(\S+:\d+): (error|warning|note): ", run.stdout, re.MULTILINE) == [
        ("draft/main.tex:7", "warning"),
        ("draft/main.tex:8", "note"),
        ("draft/main.tex:9", "note"),
        ("draft/parts/lemma.tex:4", "error"),
    ]
    assert "1 likely slip. 4 displays: 1 checked, 0 open, 2 not read and 1 taken as context." in run.stdout
    assert "\x1b" not in run.stdout


def test_the_report_has_links_context_and_what_was_not_read(checked):
    found = report(checked[0])
    jsonschema.validate(found, json.loads((files("proofcheck.report") / "report.schema.json").read_text()))
    first, second = found["claims"]
    assert [(link["file"], link["line"], link["status"]) for link in (first, second)] == [
        ("parts/lemma.tex", 3, "pass"),
        ("parts/lemma.tex", 4, "fail"),
    ]
    assert first["title"] == "Lemma 1, (2), eq:square" and "==" in first["reading"]
    assert ("main.tex", 5) in [(used["file"], used["line"]) for used in first["context"]]
    assert r"+ B\T A" in second["mend"] and second["counterexample"]
    assert [[entry["line"] for entry in found[key]] for key in ("context", "notices", "unread")] == [[5], [7], [8, 9]]


def test_a_stored_report_gives_the_same_pages(checked):
    folder = checked[0] / "reports"
    again = document.files(document.read(folder / "report.json"))
    assert all(again[name] == (folder / name).read_text("utf-8") for name in again)
    assert not re.search(r"(?<!\\)<img|(?<!\\)\[a\]", again["README.md"])


@pytest.mark.skipif(CHROMIUM is None, reason="there is no chromium on PATH")
def test_the_page_is_the_outline_and_its_signs_open_their_links(checked):
    with sync_playwright() as playwright:
        page, faults = playwright.chromium.launch(executable_path=CHROMIUM).new_page(), []
        for event in ("console", "pageerror", "dialog"):
            page.on(event, lambda fault: faults.append(fault))
        page.goto((checked[0] / "reports" / "index.html").as_uri())
        expect(page.locator("#failures a")).to_be_in_viewport()
        expect(page.locator("#claims h2")).to_contain_text("<img src=x onerror=alert(1)>")
        expect(page.locator(".of-theorem .tag").first).to_have_text("eq:square (2)")
        expect(page.locator(".link.fail .counterexample")).to_be_visible()
        expect(page.locator(".link.pass summary").first).to_be_hidden()
        page.locator(".sign.pass").click()
        expect(page.locator(".link.pass")).to_contain_text("main.tex:5")
        page.locator(".filters .unread").click()
        expect(page.locator(".claim:visible")).to_have_count(2)
        assert (faults, page.locator("img").count()) == ([], 0)


def test_github_gets_one_escaped_command_for_each_finding(checked):
    run = call(checked[0], "run", "draft/main.tex", "--format", "github", "--out", "other", *JOBS)
    assert run.returncode == 1
    assert [line.partition(",title=")[0] for line in run.stdout.splitlines()] == [
        "::error file=draft/parts/lemma.tex,line=4",
        "::warning file=draft/main.tex,line=7",
        "::notice file=draft/main.tex,line=8",
        "::notice file=draft/main.tex,line=9",
    ]
    assert "%0A" in run.stdout and "::" not in run.stderr


def test_sarif_is_all_of_the_standard_output(checked):
    run = call(checked[0], "run", "draft/main.tex", "--format", "sarif", "--out", "other", *JOBS)
    results = json.loads(run.stdout)["runs"][0]["results"]
    assert [result["level"] for result in results] == ["error", "warning", "note", "note"]
    assert results[0]["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "draft/parts/lemma.tex"},
        "region": {"startLine": 4},
    }
    assert "[a] (https" in results[1]["message"]["text"] and "the {{ on line 9" in results[3]["message"]["text"]


def test_a_claim_file_from_a_paper_gives_the_same_verdicts(checked):
    folder, _ = checked
    assert call(folder, "new", "mine", "--from", "draft/main.tex").returncode == 0
    call(folder, "run", "identities/mine.py", "--out", "mine", *JOBS)
    claims = json.loads((folder / "mine" / "report.json").read_bytes())["claims"]
    assert [claim["verdict"] for claim in claims] == [link["verdict"] for link in report(folder)["claims"]]


def test_pytest_takes_a_paper_that_is_named(checked):
    command = [sys.executable, "-m", "pytest", "-p", "no:proofcheck", "-p", "proofcheck.pytest_plugin"]
    run = call(checked[0], "--proofcheck", "-q", "draft/main.tex", command=command)
    assert "1 failed, 1 passed" in run.stdout and "FAILED draft/main.tex::parts/lemma.tex:4" in run.stdout


def test_an_open_link_does_not_fail_the_run(tmp_path):
    write(tmp_path, {"main.tex": paper(TRUE)})
    run = call(tmp_path, "run", "main.tex", "--timeout", "0.0001", *JOBS)
    assert (run.returncode, report(tmp_path)["counts"]["statuses"]["open"]) == (0, 1)
    assert "main.tex:3: note: open: " in run.stdout


def test_an_archive_beside_a_paper_that_is_refused(tmp_path):
    with zipfile.ZipFile(tmp_path / "good.zip", "w") as archive:
        archive.writestr("work/main.tex", paper(TRUE))
    write(tmp_path, {"bad.zip": "no archive"})
    run = call(tmp_path, "run", "good.zip", "bad.zip", *JOBS)
    assert run.returncode == 2 and "bad.zip: error: it is no archive that can be read" in run.stderr
    assert [(link["file"], link["status"]) for link in report(tmp_path)["claims"]] == [("main.tex", "pass")]


def test_only_a_root_lets_a_paper_read_beside_its_folder(tmp_path):
    shared = TRUE.replace(r"b^2 \]", r"b^2 \approx a^2 \]")
    write(tmp_path, {"draft/main.tex": paper(r"\input{../shared}"), "shared.tex": shared})
    run = call(tmp_path, "run", "draft/main.tex", *JOBS)
    assert (run.returncode, report(tmp_path)["claims"]) == (0, []) and "--root FOLDER" in run.stdout
    assert "0 checked, 1 partly checked" in call(tmp_path, "run", "draft/main.tex", "--root", ".", *JOBS).stdout
    assert [link["file"] for link in report(tmp_path)["claims"]] == ["../shared.tex"]


def test_watching_follows_the_inputs_even_one_that_is_missing(tmp_path):
    def statuses():
        return (tmp_path / "reports/report.json").exists() and [x["status"] for x in report(tmp_path)["claims"]]

    write(tmp_path, {"main.tex": paper(r"\input{parts/a}"), "parts/other.tex": ""})
    process = start(tmp_path, "run", "main.tex", "--watch", *JOBS)
    try:
        wait_until(lambda: statuses() == [])
        write(tmp_path, {"parts/a.tex": TRUE})
        wait_until(lambda: statuses() == ["pass"])
        write(tmp_path, {"parts/a.tex": TRUE.replace("+ 2ab", "- 2ab")})
        wait_until(lambda: statuses() == ["fail"])
    finally:
        process.send_signal(signal.SIGINT)
        finish(process)
