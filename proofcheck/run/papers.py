"""What a worker does with a paper: it reads it once, lists its links, and checks them one by one."""

from __future__ import annotations

import re
import time
from collections import Counter, defaultdict
from dataclasses import replace
from hashlib import blake2b
from pathlib import Path

from proofcheck.judge.links import LinkChecker
from proofcheck.judge.proving import Proofs
from proofcheck.judge.result import Result
from proofcheck.language.claims import Claim
from proofcheck.language.latex import links
from proofcheck.language.latex.files.folders import DiskFolder
from proofcheck.language.latex.reading import read_from
from proofcheck.language.python.source import TooLong, python_source
from proofcheck.report import papers
from proofcheck.report.record import claim_record
from proofcheck.run.discovery import digest_of, label
from proofcheck.run.messages import Checked, Entry, Job, Listing, NoAnswer, Record, as_link

_ADVICE_FOR_CLAIM_FILES = re.compile(r"; (?:if they do not, )?give the claim instances=")


class LoadedPaper:
    """Raises Refusal."""

    def __init__(self, root: Path, file: Path, boundary: Path | None) -> None:
        self._file, self._label = file, label(file, root)
        before = digest_of(file)
        folder = DiskFolder(file.parent, boundary or file.parent)
        self._document = read_from(folder, file)
        self._sources = {path: digest_of(path) for path in folder.sought} | {file: before}
        self._paper = links.find_links(self._document)
        self._links = _named(self._paper.links)
        texts = "\0".join(source.text for source in self._document.sources)
        self._digest = blake2b(texts.encode("utf-8", "replace"), digest_size=16).hexdigest()
        self._headings = papers.headings(self._document.root)
        self._checkers: dict[str, LinkChecker] = {}
        """By their options."""

    def listing(self) -> Listing:
        entries, at_sign = [], defaultdict(list)
        for name, link in self._links.items():
            entry = Entry(
                self._file, self._label, name, link.sign.line, self._title(link), None, self._digest, link.sign.file
            )
            entries.append(entry)
            at_sign[id(link.sign)].append(entry.id)
        paper, own = self._paper, {"paper": self._label}
        parts = {
            "papers": [{"file": self._label, "outline": papers.outline(self._document.root, at_sign)}],
            "notices": [own | papers.place(x.span) | {"message": x.message} for x in self._document.notices],
            "unread": [own | papers.place(x.span) | {"reason": x.reason} for x in paper.unread],
            "context": [own | papers.place(x.span) | {"role": x.role, "reading": x.reading} for x in paper.context],
        }
        return Listing(entries, sources=self._sources, paper=parts)

    def check(self, job: Job, proofs: Proofs) -> Checked:
        checker = self._checkers.setdefault(repr(job.options), LinkChecker(job.options, proofs))
        began = time.perf_counter()
        link = self._link(job)
        outcome = checker.outcome(link)
        result = replace(outcome.result, seconds=time.perf_counter() - began)
        record = self._record(job, link, outcome.claim, result, outcome.status)
        why = _ADVICE_FOR_CLAIM_FILES.sub("", outcome.reason or result.reason)
        record |= {"why": why, "mend": outcome.mend, "comment": outcome.comment}
        record["context"] = _context(outcome.used)
        return Checked(record, python=_python(outcome.claim, record) if job.as_python else "")

    def give_up(self, job: Job, reason: str, seconds: float) -> Checked:
        link = self._link(job)
        claim = link.claims[0]
        result = Result(claim.goal, "undecided", reason, seconds=seconds)
        record = self._record(job, link, claim, result, "fail" if link.is_strict else "open")
        record["context"] = _context(link.used)
        return Checked(record, python=_python(claim, record) if job.as_python else "")

    def first_reading(self, job: Job) -> Claim:
        return self._link(job).claims[0]

    def _link(self, job: Job) -> links.Link:
        if job.entry.digest != self._digest:
            raise NoAnswer("the paper changed during the run")
        return self._links[job.entry.name]

    def _title(self, link: links.Link) -> str:
        return self._headings.get(id(link.sign), "")

    def _record(self, job: Job, link: links.Link, claim: Claim, result: Result, status: str) -> Record:
        entry = job.entry
        record = claim_record(claim, result, id=entry.id, name=entry.name, file=link.sign.file, status=status, ids={})
        own = {"reading": record["statement"]["text"], "context": []}
        return as_link(record, entry) | own


def _context(used: tuple[links.Origin, ...]) -> list[Record]:
    return [papers.place(origin.span) | {"text": origin.text} for origin in used]


def _python(claim: Claim, record: Record) -> str:
    note = "" if record["status"] == "pass" else f"{record['status']} in the paper: {record['why']}"
    name = re.sub(r"\.\w+:", " line ", record["name"].rpartition("/")[2])
    source = record["name"] if record["file"] == record["paper"] else f"{record['paper']}: {record['name']}"
    try:
        return python_source(claim, name, title=record["title"], source=source, note=note)
    except TooLong:
        return ""


def _named(found: list[links.Link]) -> dict[str, links.Link]:
    """By their places. A second link of a line has a number too."""
    seen: Counter[str] = Counter()
    named = {}
    for link in found:
        place = str(link.sign.span)
        seen[place] += 1
        named[place if seen[place] == 1 else f"{place}#{seen[place]}"] = link
    return named
