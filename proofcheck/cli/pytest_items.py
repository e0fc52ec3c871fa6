"""Claims as pytest items. They are checked in a worker process, with the verdicts that `proofcheck run` gives."""

from __future__ import annotations

import re
from collections.abc import Generator, Iterator
from pathlib import Path
from typing import Any

import pytest

from proofcheck.display.printable import printable
from proofcheck.judge.result import Options
from proofcheck.language.latex.kinds import is_paper
from proofcheck.report.plain import caveats, describe
from proofcheck.run.discovery import Sieve
from proofcheck.run.messages import Job, Limits
from proofcheck.run.worker import Worker


class KnownFalse(Exception):
    """The claim got the failing verdict that it expects."""


class ClaimsAsTests:
    def __init__(self, config: pytest.Config) -> None:
        self.options = Options(seed=config.getoption("proofcheck_seed"))
        seconds = config.getoption("proofcheck_timeout") or Limits.seconds
        self.worker = Worker(Limits(seconds, cache=not config.getoption("proofcheck_no_cache")))
        self.root = config.rootpath
        self._sieve = Sieve(self.root)
        config.add_cleanup(self.worker.close)

    @pytest.hookimpl(wrapper=True)
    def pytest_collect_file(
        self, file_path: Path, parent: pytest.Collector
    ) -> Generator[None, list[pytest.Collector], list[pytest.Collector]]:
        others = yield
        if is_paper(file_path) and parent.session.isinitpath(file_path):
            return [ClaimFile.from_parent(parent, path=file_path, plugin=self)]
        if file_path.suffix != ".py" or file_path.name == "conftest.py" or not self._sieve.holds_claims(file_path):
            return others
        holds_tests = any(file_path.match(pattern) for pattern in parent.config.getini("python_files"))
        if holds_tests and not re.search(rb"^\w.*\bClaim\(", file_path.read_bytes(), re.MULTILINE):
            return others
        # pytest would otherwise import any file that is named on its command line, a `numbers.py` too.
        claim_file = ClaimFile.from_parent(parent, path=file_path, plugin=self)
        return [*others, claim_file] if holds_tests else [claim_file]


class ClaimFile(pytest.File):
    def __init__(self, *, plugin: ClaimsAsTests, **arguments: Any) -> None:
        super().__init__(**arguments)
        self.plugin = plugin

    def collect(self) -> Iterator[ClaimItem]:
        root = self.plugin.root if self.path.is_relative_to(self.plugin.root) else self.path.parent
        listing = self.plugin.worker.listing(root, self.path)
        if error := listing.error:
            place = ":".join(str(part) for part in (error["file"], error["line"]) if part)
            raise self.CollectError(printable(f"{place}: {error['message']}"))
        for entry in listing.entries:
            job = Job(root, entry, self.plugin.options)
            yield ClaimItem.from_parent(self, name=printable(entry.name), job=job, worker=self.plugin.worker)


class ClaimItem(pytest.Item):
    def __init__(self, *, job: Job, worker: Worker, **arguments: Any) -> None:
        super().__init__(**arguments)
        self._job, self._worker = job, worker
        if expect := job.entry.expect:
            self.add_marker(pytest.mark.xfail(reason=f"known-false: {expect}", raises=KnownFalse, strict=True))

    def runtest(self) -> None:
        checked = self._worker.check(self._job)
        record = checked.record
        self.add_report_section("call", "stdout", "\n".join(map(printable, checked.printed.splitlines())))
        self.user_properties.append(("verdict", "; ".join([record["verdict"], *caveats(record)])))
        if record["status"] == "open":
            pytest.skip(printable(f"open: {record['why']}"))
        if record["status"] == "known-false":
            raise KnownFalse(record["reason"])
        if record["status"] == "fail":
            unmet = f"expected to be {record['expect']}, but:\n" if self._job.entry.expect else ""
            pytest.fail(unmet + describe(record), pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        entry = self._job.entry
        return self.path.parent / entry.within if entry.within else self.path, entry.line - 1, self.name
