"""The command line."""

from __future__ import annotations

COULD_NOT_RUN, INTERRUPTED = 2, 130
"""Exit codes, beside 0 and 1 for claims that pass and fail."""


def main() -> None:
    try:
        # Here, so that Ctrl-C during the import prints no traceback either.
        from proofcheck.cli.commands import proofcheck
    except KeyboardInterrupt:
        raise SystemExit(INTERRUPTED) from None
    proofcheck(prog_name="proofcheck")
