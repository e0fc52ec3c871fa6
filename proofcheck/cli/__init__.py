"""The command line."""

from __future__ import annotations

INTERRUPTED = 130


def main() -> None:
    try:
        # Each worker process imports the launcher again, and has no use for the commands.
        from proofcheck.cli.commands import proofcheck
    except KeyboardInterrupt:
        raise SystemExit(INTERRUPTED) from None
    proofcheck(prog_name="proofcheck")
