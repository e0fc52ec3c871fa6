"""Testing claims about random quantities."""


class Outcomes:
    """Finite distributions. A cell is a choice of a face for each die that a term depends on."""

    MOST_CELLS = 4096
    """At which one term is evaluated. Beyond it, the term has no known value."""
    FEW_CELLS = 64
    """Beyond these, members that a term treats alike are counted and not listed."""
    CELLS = (2, 4, 4, 6, 8, 8, 12, 16, 16, 32, 64)
    """A plan picks one, and adds no die that it can do without once all its dice together have more."""
    CELLS_OF_A_DRAW = 16
    """The values of one slot are drawn freely in at most so many."""
    MOST_UNKNOWNS = 48
    """In a table or a die that linear equations are solved for."""
    MOST_PATTERNS = 1024
    """Of zeros, ones and signs, that are tried against hypotheses such as `d ** 2 == d`."""
    ROWS, FEWEST_ROWS, ENTRIES_PER_BATCH = 96, 8, 600_000
    """Entries are counted at every cell."""
    MOST_ENTRIES = 150_000
    """For one instance."""
    PLANS, PLANS_BESIDE_A_PROOF, PLANS_TO_MEET = 40, 6, 60
    """Of the survey; and how many more are tried while none has met the hypotheses."""
    SURVEY_WORK, PURSUIT_WORK, LONG_WORK = 30_000, 50_000, 50_000
    """For the survey, for evolution from its best plans, and for many members and long horizons."""
    PARENTS, GENERATIONS, IDLE_GENERATIONS, PROGRESS = 8, 40, 4, 0.03
    """An evolution ends once so many generations in a row have lowered the margin by less than this share."""
    EVOLUTIONS, WORK_OF_AN_EVOLUTION = 10, 20_000
    LENGTHS = (5, 8, 13, 24, 48, 100, 200)
    """Of families and sequences, after the survey."""
    WORK_AT_A_LENGTH = 8_000
    """For its evolution, so that the short ones leave work for the long."""
    SHRINKING_PLANS, SHRINKING_WORK = 40, 15_000
    INSTANCES_BESIDE_A_PROOF = 12
    SYMBOLIC_FACES, SYMBOLIC_FACES_BESIDE_A_PROOF = 3, 2
    """Of each die in a derivation. With two, uncorrelated is independent, so that is only a second opinion."""
    GAUSSIAN_LENGTHS = (2, 3, 1, 5)
    """Of families and sequences beside Gaussian symbols, whose members are written out."""
    GAUSSIAN_ENTRIES = 6
    """Of all normal vectors together, if the hypotheses allow so few."""
    SHARE_FOR_THE_ORDINARY_SEARCH = 0.3
    """A setting without distributions is searched at length if it has this share of the work, and else surveyed."""
