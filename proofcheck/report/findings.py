"""What a run has found, place by place: for a terminal, for GitHub's annotations and for SARIF."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple
from urllib.parse import quote

import proofcheck
from proofcheck.display.counterexamples import difference_as_text, in_one_line
from proofcheck.display.printable import printable
from proofcheck.language.latex import kinds
from proofcheck.report.fields import Record


class Rule(NamedTuple):
    id: str
    level: str
    """As SARIF and compilers name it."""
    meaning: str


FAIL = Rule("fail", "error", "A claim fails, or a link of a paper is likely a slip.")
NOT_LOADED = Rule("not-loaded", "error", "A file could not be read.")
NOTICE = Rule("notice", "warning", "A part of a paper, such as an input, could not be read.")
OPEN = Rule("open", "note", "A link was read, and neither passes nor looks like a slip.")
UNREAD = Rule("unread", "note", "A display gave neither a link nor context.")
RULES = (FAIL, NOT_LOADED, NOTICE, OPEN, UNREAD)
"""From the most urgent."""


@dataclass(frozen=True)
class Finding:
    rule: Rule
    entry: Record
    """What has its `file`, its `line` and, within a paper, its `paper`."""
    lines: tuple[str, ...]
    """The message, and then its details."""


Locator = Callable[[Record], str]
"""The path by which the file of an entry is opened."""


def of_claim(record: Record) -> Finding | None:
    if record["status"] not in ("fail", "open"):
        return None
    lines = [_message(record)]
    if record.get("reading"):
        lines.append(f"read as: {record['reading']}")
    if record["status"] == "fail":
        lines += evidence(record)
    if record.get("comment"):
        lines.append(f"to settle it: {comment_line(record)}")
    return Finding(FAIL if record["status"] == "fail" else OPEN, record, tuple(lines))


def _message(record: Record) -> str:
    if "paper" in record:
        return f"{'likely slip' if record['status'] == 'fail' else 'open'}: {record['why']}"
    expected = f", and was expected to be {record['expect']}" if record["expect"] else ""
    return f"{record['name']} is {record['verdict']}{expected}: {record['reason']}"


def comment_line(link: Record) -> str:
    """As it is written in the link's own kind of file."""
    words = f"proofcheck: {link['comment']}"
    return f"<!-- {words} -->" if link["file"].lower().endswith(kinds.MARKDOWN + kinds.NOTEBOOK) else f"% {words}"


def evidence(record: Record) -> Iterator[str]:
    """The counterexample, and the mend in the author's LaTeX or else the hints."""
    if record["counterexample"] and (values := in_one_line(record["counterexample"])):
        yield f"counterexample: {values}"
    yield from difference_as_text(record["counterexample"] or {})
    yield from [f"mend: {record['mend']}"] if record.get("mend") else [f"hint: {hint}" for hint in record["hints"]]


def of_reading(parts: Record) -> list[Finding]:
    """What is known before any check, from the lists `notices` and `unread`."""
    notices = [Finding(NOTICE, notice, (notice["message"],)) for notice in parts["notices"]]
    return notices + [Finding(UNREAD, unread, (f"not read: {unread['reason']}",)) for unread in parts["unread"]]


def of_report(document: Record) -> list[Finding]:
    """The most urgent first, since GitHub shows only so many."""
    findings = [Finding(NOT_LOADED, error, (error["message"],)) for error in document["errors"]]
    findings += [*filter(None, map(of_claim, document["claims"])), *of_reading(document)]
    return sorted(findings, key=lambda finding: RULES.index(finding.rule))


def _text(finding: Finding) -> str:
    return "\n".join(printable(" ".join(line.split())) for line in finding.lines)


def workflow_commands(findings: Iterable[Finding], locate: Locator) -> Iterator[str]:
    """A line for each annotation, escaped so that no text can end it or start another command."""

    def data(text: str) -> str:
        return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")

    for finding in findings:
        file = data(printable(locate(finding.entry))).replace(":", "%3A").replace(",", "%2C")
        line = f",line={finding.entry['line']}" if finding.entry["line"] else ""
        command = "notice" if finding.rule.level == "note" else finding.rule.level
        yield f"::{command} file={file}{line},title=proofcheck::{data(_text(finding))}"


def sarif(findings: Iterable[Finding], locate: Locator) -> str:
    rules = [
        {"id": rule.id, "shortDescription": {"text": rule.meaning}, "defaultConfiguration": {"level": rule.level}}
        for rule in RULES
    ]
    driver = {"name": "proofcheck", "version": proofcheck.__version__, "rules": rules}
    run = {"tool": {"driver": driver}, "results": [_result(finding, locate) for finding in findings]}
    return json.dumps({"version": "2.1.0", "runs": [run]}, indent=1)


def _result(finding: Finding, locate: Locator) -> Record:
    # To SARIF, single braces make a placeholder and [text](target) a link.
    text = _text(finding).replace("{", "{{").replace("}", "}}").replace("](", "] (")
    location = {
        "artifactLocation": {"uri": quote(locate(finding.entry), errors="backslashreplace")},
        "region": {"startLine": finding.entry["line"] or 1},
    }
    return {
        "ruleId": finding.rule.id,
        "level": finding.rule.level,
        "message": {"text": text},
        "locations": [{"physicalLocation": location}],
    }
