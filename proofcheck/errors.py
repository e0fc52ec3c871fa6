"""A call that cannot be carried out, and the nearest word to a mistyped one."""

from __future__ import annotations

from collections.abc import Iterable
from difflib import get_close_matches

OUR_FAULT = "a fault of proofcheck"
"""Every message about a crash of ours has these words, by which the cache knows not to keep it."""


class WrongCall(Exception):
    """The command cannot be carried out as given. The message says what to change."""


def suggestion(word: str, choices: Iterable[str]) -> str:
    """The end of a message that offers the nearest choice, or nothing if none is near."""
    by_lower = {choice.lower(): choice for choice in sorted(choices, reverse=True) if choice != word}
    nearest = get_close_matches(word.lower(), by_lower, 1)
    return f"; did you mean {by_lower[nearest[0]]}?" if nearest else ""
