"""Findings as they are printed: for an editor, as `file:line:` messages, or for a pull request."""

from __future__ import annotations

import os
from contextlib import suppress
from pathlib import Path

import click

from proofcheck.cli.output import echo
from proofcheck.display.printable import printable
from proofcheck.language.latex import kinds
from proofcheck.report import findings
from proofcheck.report.fields import Record
from proofcheck.report.findings import Finding

_COLOURS = {"error": "red", "warning": "yellow", "note": "cyan"}


def from_here(path: Path) -> str:
    """A path that an editor or a shell in the working folder can open."""
    path = Path(os.path.normpath(path))
    with suppress(ValueError, OSError):
        return str(path.relative_to(Path.cwd()))
    return str(path)


def path_of(entry: Record, root: Path) -> str:
    """The file of a claim or an error is named from the root, and that of a paper's part from its main file."""
    if "paper" not in entry:
        return from_here(root / entry["file"])
    main = root / entry["paper"]
    return entry["file"] if main.suffix.lower() in kinds.ARCHIVE else from_here(main.parent / entry["file"])


def place_of(entry: Record, root: Path) -> str:
    return path_of(entry, root) + (f":{entry['line']}" if entry["line"] else "")


def show_finding(finding: Finding, root: Path, err: bool = False) -> None:
    message, *details = (printable(" ".join(line.split())) for line in finding.lines)
    level = click.style(finding.rule.level, fg=_COLOURS[finding.rule.level], bold=finding.rule.level == "error")
    first = f"{printable(place_of(finding.entry, root))}: {level}: {message}"
    echo("\n    ".join([first, *details]), err)


def show_for_review(report: Record, root: Path, format: str) -> None:
    def locate(entry: Record) -> str:
        return Path(path_of(entry, root)).as_posix()

    found = findings.of_report(report)
    for text in [findings.sarif(found, locate)] if format == "sarif" else findings.workflow_commands(found, locate):
        echo(text)
