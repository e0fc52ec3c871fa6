"""What a paper may cost to read, and the two ways in which reading fails. `docs/latex.md` states these limits."""

from __future__ import annotations

from proofcheck.language.latex.model import Token

MEGABYTE = 1_000_000

MOST_TEXT_BYTES = 10 * MEGABYTE
"""Of all the files that are read. A file counts each time that it is input."""
MOST_NOTEBOOK_BYTES = 100 * MEGABYTE
"""Its pictures count too."""
MOST_ARCHIVE_BYTES = 200 * MEGABYTE
"""Unpacked, and with its pictures."""
MOST_FILES = 5_000
"""In an archive, or input by a paper."""
MOST_NESTING = 50
"""Of inputs, of scopes, and of commands that expand their arguments."""
MOST_CALLS = 5_000
"""The macro calls that one call in the text may lead to."""
MOST_TOKENS_OF_A_CALL = 300_000
MOST_TOKENS = 3_000_000
"""That all the macros of a paper may produce."""


class Broken(Exception):
    """This piece cannot be read, and the rest of the paper can. The message is the cause."""

    place: Token | None = None


class Refusal(Exception):
    """The paper as a whole cannot be read. The message is the cause."""

    def __init__(self, cause: str, file: str | None = None, line: int | None = None) -> None:
        super().__init__(cause)
        self.file, self.line = file, line
