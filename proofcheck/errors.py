"""A call that cannot be carried out, and a fault of our own."""

OUR_FAULT = "a fault of proofcheck"
"""Every message about a crash of ours has these words, by which the cache knows not to keep it."""


class WrongCall(Exception):
    """The command cannot be carried out as given. The message says what to change."""
