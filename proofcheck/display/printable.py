"""Text that a terminal shows and does not obey."""

import unicodedata


def printable(words: str) -> str:
    """Control characters, which could steer a terminal or reorder a line, as Python escapes them."""
    if words.isprintable():
        return words
    shown = [c if c.isprintable() or unicodedata.category(c) == "Zs" else ascii(c)[1:-1] for c in words]
    return "".join(shown)
