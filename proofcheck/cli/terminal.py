"""What a run prints. Every string passes through `printable`, and none is read as markup."""

from __future__ import annotations

import sys
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import click

from proofcheck.cli.output import echo, say
from proofcheck.cli.places import from_here, show_finding
from proofcheck.display import distributions
from proofcheck.display.counterexamples import difference_as_text, in_one_line, remarks
from proofcheck.display.printable import printable
from proofcheck.language.latex.kinds import is_paper
from proofcheck.report.fields import VERDICTS
from proofcheck.report.findings import NOT_LOADED, Finding, of_claim
from proofcheck.report.plain import caveats
from proofcheck.run.discovery import Found, label
from proofcheck.run.messages import Checked, Entry, Record
from proofcheck.run.session import Session

_COLOURS = {"pass": "green", "known-false": "yellow", "open": "cyan", "fail": "red"}
_WIDEST_NAME, _MOST_NAMED = 44, 5
_INDENT = " " * 6


def counted(number: int, noun: str) -> str:
    return f"1 {noun}" if number == 1 else f"{number:,} {noun}s"


def show_error(error: Record, root: Path) -> None:
    show_finding(Finding(NOT_LOADED, error, (error["message"],)), root, err=True)


def show_printed(source: str, printed: str) -> None:
    for line in printed.splitlines():
        say(f"{source} printed: {line}", err=True)


def load(session: Session) -> None:
    """Load the files, and tell what happened on the way."""
    session.load()
    found, imported = session.found, session.sources
    if idle := [label(file, found.root) for file in found.passed_over if file not in imported]:
        names = idle if len(idle) <= _MOST_NAMED else [*idle[:_MOST_NAMED], f"{len(idle) - _MOST_NAMED} more"]
        say(f"Not run, having no import of proofcheck: {', '.join(names)}", err=True)
    for file, listing in session.listings.items():
        show_printed(from_here(file), listing.printed)
        if listing.error:
            show_error(listing.error, found.root)


def no_claims(found: Found) -> str:
    if found.files and all(map(is_paper, found.files)):
        return f"no link of {found.origin} could be read; `proofcheck run` says why"
    if papers := [file.name for path in found.paths if path.is_dir() for file in sorted(path.glob("*.tex"))]:
        return f"there are no claim files in {found.origin}; to check a paper, name its main file, such as {papers[0]}"
    return f"there are no claims in {found.origin}; `proofcheck new NAME` writes a first claim file"


def summary(records: Sequence[Record]) -> str:
    statuses = Counter(record["status"] for record in records)
    parts = []
    for status in _COLOURS:
        if statuses[status]:
            verdicts = Counter(record["verdict"] for record in records if record["status"] == status)
            detail = ", ".join(f"{verdicts[verdict]:,} {verdict}" for verdict in VERDICTS if verdicts[verdict])
            parts.append(f"{statuses[status]:,} {status} ({detail})")
    return ", ".join(parts) or "nothing checked"


def details(record: Record) -> Iterator[str]:
    """Why a claim failed, in a few lines."""
    if record["expect"] and record["status"] == "fail":
        yield f"expected to be {record['expect']}"
    if record["reason"]:
        yield record["reason"]
    if found := record["counterexample"]:
        values, outcomes = in_one_line(found, with_outcomes=False), distributions.as_text(found)
        if values or outcomes:
            yield f"counterexample: {values}".rstrip()
        yield from (f"  {line}" for line in outcomes)
        yield from remarks(found)
        yield from difference_as_text(found)
    yield from (f"hint: {hint}" for hint in record["hints"])


class Table:
    """A row for each claim of a claim file, in the order of the files, printed as soon as the rows above it are.

    A link of a paper has no row. If it does not pass, it has a message at once.
    """

    def __init__(self, entries: Sequence[Entry], root: Path) -> None:
        self._total, self._root = len(entries), root
        self._waiting = deque(entry for entry in entries if not entry.within)
        self._ready: dict[Entry, Checked] = {}
        self._width = min(_WIDEST_NAME, max((len(printable(entry.name)) for entry in self._waiting), default=0))
        self._file = ""

    def fill(self, results: Iterable[tuple[Entry, Checked]]) -> None:
        try:
            with _progress(self._total) as advance:
                for entry, checked in results:
                    self._ready[entry] = checked
                    if entry.within and (finding := of_claim(checked.record)):
                        show_finding(finding, self._root)
                    while self._waiting and self._waiting[0] in self._ready:
                        self._row(self._waiting.popleft())
                    advance(self._waiting[0].id if self._waiting else "")
        finally:
            for entry in self._waiting:
                if entry in self._ready:
                    self._row(entry)

    def _row(self, entry: Entry) -> None:
        checked = self._ready[entry]
        record, status = checked.record, checked.record["status"]
        lines = []
        if entry.file != self._file:
            self._file = entry.file
            lines += ["", click.style(printable(entry.file), bold=True)]
        beside = ["as expected: kept as a known error"] if status == "known-false" else []
        cells = [
            printable(entry.name).ljust(self._width),
            f"{record['seconds']:6.2f} s",
            click.style(status.ljust(11), fg=_COLOURS[status], bold=status == "fail"),
            record["verdict"].ljust(9),
            printable("; ".join(beside + caveats(record))),
        ]
        lines.append(f"  {'  '.join(cells)}".rstrip())
        if status == "fail":
            lines += [
                _INDENT + printable(line) for line in (f"at {from_here(entry.path)}:{entry.line}", *details(record))
            ]
        echo("\n".join(lines))
        show_printed(entry.id, checked.printed)


@contextmanager
def _progress(total: int) -> Iterator[Callable[[str], None]]:
    """A bar under the table, where a person is watching. Yields the function that moves it on."""
    if not (sys.stdout.isatty() and sys.stderr.isatty()):
        yield lambda waiting_for: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

    columns = BarColumn(), MofNCompleteColumn(), TimeElapsedColumn(), TextColumn("{task.description}", markup=False)
    with Progress(*columns, console=Console(soft_wrap=True, emoji=False), transient=True) as bar:
        task = bar.add_task("", total=total)
        yield lambda waiting_for: bar.update(task, advance=1, description=printable(waiting_for))
