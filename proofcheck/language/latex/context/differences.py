"""Where a mend differs from what the author wrote, in words."""

from __future__ import annotations

from itertools import takewhile
from operator import eq

_LONGEST_QUOTATION = 50
_FEWEST_CHARACTERS = 4
"""A sign or a digit on its own is hard to find in a formula."""


def difference(written: str, mend: str) -> str:
    """Both are LaTeX on one line. The text is empty if they differ at length."""
    old, new = written.split(), mend.split()
    start = _shared_at_the_start(old, new)
    kept = min(_shared_at_the_start(old[::-1], new[::-1]), min(len(old), len(new)) - start)

    def quoted(words: list[str]) -> str:
        return " ".join(words[start : len(words) - kept])

    while min(len(quoted(old)), len(quoted(new))) < _FEWEST_CHARACTERS and (kept or start):
        start, kept = (start, kept - 1) if kept else (start - 1, kept)
    if old == new or max(len(quoted(old)), len(quoted(new))) > _LONGEST_QUOTATION:
        return ""
    return f'it holds with "{quoted(new)}" in place of "{quoted(old)}"'


def _shared_at_the_start(old: list[str], new: list[str]) -> int:
    return sum(takewhile(bool, map(eq, old, new)))
