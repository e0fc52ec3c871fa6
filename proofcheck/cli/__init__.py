"""The command line."""

from __future__ import annotations


def main() -> None:
    # Each worker process imports the launcher again, and has no use for the commands.
    from proofcheck.cli.commands import proofcheck

    proofcheck(prog_name="proofcheck")
