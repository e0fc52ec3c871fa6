"""How much of a proof a reader is shown."""


class ShownProof:
    MOST_LINES = 45
    """Beside the hypotheses. A longer proof is shown in larger steps."""
    GRAINS = (1, 2, 3, 5, 8, 13, 21, 34, 55, 150, 1_000_000)
    """How many lemmas and combinations one line stands for. The first that gives few enough lines is taken."""
    LONGEST_LINE = 300
    """In characters. A longer one is left out, and the line that uses it cites what it rests on."""
    LONGEST_END = 700
    """For the first and last lines of a case or a supposition, which is left out whole if one is longer."""
    LARGEST_FORMULA = 600
    """In nodes. A larger one is not even tidied."""
    MOST_TITLES = 4
    """Of shipped lemmas in one reason."""
    PLAINEST_FORMULA = 25
    """In nodes. A larger one is more than the sign of a letter."""
    LARGEST_ASIDE = 3
    """The steps in which the sign of a letter or a size is shown without a line."""
