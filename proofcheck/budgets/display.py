"""Work that only makes a result easier to read."""


class SideConditions:
    """Finding those that the hypotheses imply. Most claims pay for it, and a miss only shows one more."""

    FACTS_IN_A_ROW = 3
    """Comparisons that are added up, as in `0 < mu`, `mu <= L` and `L < M`. The work is exponential in this."""
    FACTS = 40
    """Comparisons that are tried at each of those steps."""
    MONOMIALS = 16
    FACTORS = 16
    """A longer sum or product is left unopened."""
    WORK = 5_000
    """In the kernel's units, for one comparison of sizes."""


class Difference:
    """Left minus right of a refuted equation, in closed form."""

    WORK = 20_000
    """In the kernel's units. What takes more will not be short."""
    NODES = 150
    CHARACTERS = 160
    """A longer one is not shown."""
