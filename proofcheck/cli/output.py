"""Writing a line to the terminal."""

from __future__ import annotations

import os
import sys

import click

from proofcheck.display.printable import printable


def echo(line: str, err: bool = False) -> None:
    stream = sys.stderr if err else sys.stdout
    try:
        click.echo(line, file=stream)
    except BrokenPipeError:  # The reader has seen enough, as with `| head`; the report is still wanted.
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def say(words: str, err: bool = False) -> None:
    """For text that may be the user's: its control characters are shown, and not obeyed."""
    echo(printable(words), err)
