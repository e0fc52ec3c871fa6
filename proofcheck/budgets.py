"""Every budget, share and limit of the engines, each with its reason.

They count work and never seconds, so that one seed gives one result under any load.
"""


class Prover:
    """A unit of work is about one product of two monomials."""

    WORK = 280_000
    """For one claim or line: about a second, which every true claim without a proof has to wait."""
    MANY_HYPOTHESES = 4
    WORK_WITH_MANY_HYPOTHESES = 140_000
    """With more than `MANY_HYPOTHESES`, the search finds a proof at once or not at all."""
