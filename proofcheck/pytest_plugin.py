"""`pytest --proofcheck`. Without the flag, this file is all of proofcheck that a test run imports."""

from __future__ import annotations

from argparse import ArgumentTypeError

import pytest


def seconds(written: str) -> float:
    """argparse names this function in its message for what is no number."""
    if not float(written) > 0:
        raise ArgumentTypeError(f"{written} is no positive number of seconds")
    return float(written)


def seed(written: str) -> int:
    if int(written) < 0:
        raise ArgumentTypeError(f"{written} is negative")
    return int(written)


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("proofcheck")
    group.addoption("--proofcheck", action="store_true", help="make each claim of the claim files a test")
    group.addoption("--proofcheck-seed", type=seed, default=0, metavar="N", help="seed of the random instances")
    group.addoption("--proofcheck-timeout", type=seconds, metavar="SECONDS", help="time for one claim")
    group.addoption("--proofcheck-no-cache", action="store_true", help="check anew, and keep no result")


def pytest_configure(config: pytest.Config) -> None:
    if config.getoption("proofcheck"):
        from proofcheck.cli.pytest_items import ClaimsAsTests

        config.pluginmanager.register(ClaimsAsTests(config))
