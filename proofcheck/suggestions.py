"""The nearest word to a mistyped one."""

from collections.abc import Iterable
from difflib import get_close_matches


def suggestion(word: str, choices: Iterable[str]) -> str:
    """The end of a message that offers the nearest choice, or nothing if none is near."""
    by_lower = {choice.lower(): choice for choice in sorted(choices, reverse=True) if choice != word}
    nearest = get_close_matches(word.lower(), by_lower, 1)
    return f"; did you mean {by_lower[nearest[0]]}?" if nearest else ""
