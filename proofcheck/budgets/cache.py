"""The cache of results."""


class Keeping:
    MOST_BYTES = 256 * 2**20
    """The oldest entries make room. The library's results take about 2 MB."""
    MOST_BYTES_OF_AN_ENTRY = 8 * 2**20
    """Compressed. A larger one would push out thousands of others."""
    SECONDS_TO_WAIT = 1
    """For another run's write. After that an entry is computed, or not kept, and no result changes."""
