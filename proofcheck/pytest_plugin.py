"""`pytest --proofcheck`. Without the flag, this file is all of proofcheck that a test run imports."""

from __future__ import annotations

import pytest


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("proofcheck")
    group.addoption("--proofcheck", action="store_true", help="make each claim of the claim files a test")
    group.addoption("--proofcheck-seed", type=int, default=0, metavar="N", help="seed of the random instances")
    group.addoption("--proofcheck-timeout", type=float, metavar="SECONDS", help="time for one claim")


def pytest_configure(config: pytest.Config) -> None:
    if config.getoption("proofcheck"):
        from proofcheck.cli.pytest_items import ClaimsAsTests

        config.pluginmanager.register(ClaimsAsTests(config))
