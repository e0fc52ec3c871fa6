"""The links of a paper."""


class Links:
    """Checking the links of a paper, which are many, and of which most need several claims."""

    WORK = 400_000
    """In the units of the evaluator, for one reading. Once a link has used that much, it begins no further one."""
    BRIEF_WORK, BRIEF_SHARE_OF_THE_PROVER = 80_000, 0.15
    """For a reading in which something is unresolved. With more `--effort`, the prover gets its whole budget."""
    BRIEF_PRICE = 3
    """Such work counts so many times, so that a link gives up after two dear readings."""
    WORK_OF_A_GLANCE = 150_000
    INSTANCES_OF_A_GLANCE = 6
    """For a claim that only tells a slip from an open link."""
    RETOUCHES = 60
    WORK_ON_RETOUCHES = 40_000
    """Edits of an equation as it is written. Each is read and glanced at, and most fail at the first draws."""
    WORK_ON_SIGNS = 40_000
    """For finding out which scalars need not be positive. That only makes the comment shorter."""
