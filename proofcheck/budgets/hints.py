"""The search for mends."""


class Hints:
    """Looking for the mend of a claim that fails, in the evaluator's units of work."""

    WORK = 36_000
    """For each kind of mend, about half a second: the verdict is known already."""
    WORK_ON_A_SECOND_HINT = 10_000
    """For a hypothesis, once an edit has undone a slip."""
    FULL_CHECKS, WORK_OF_A_FULL_CHECK = 5, 200_000
    """For an edit, and again for a hypothesis. Each may cost as much as a true claim that is not proved."""
    EDITS = 400
    """Plain ones. A long statement has thousands."""
    FAILING_BATCHES, OTHER_BATCHES = 6, 3
    """An edit must first survive the rows of these, which is far cheaper than a search."""
    ROWS_AT_A_GLANCE = 32
    """Other hypotheses need other draws, and first get one batch of these."""
    GLANCE_BATCHES = 10
    INSTANCES = 12
    """Then it must survive a short survey, and at last pass as a claim with this many instances."""
    PROOFS = 2
    """For mends that might fail at a longer horizon than was tried. One that is not proved may cost seconds."""


class Edits:
    """The slips that hints are looked for among. `Hints` bounds the work of trying them."""

    PLACES = 80
    """Parts of a statement that are edited, the right side first."""
    OF_A_KIND = 200
    PAIRS_OF_A_KIND = 66
    """All pairs of 12 places, for a slip that was made twice."""
    SWAPS_OF_FACTORS = 28
    """All pairs of 8 factors."""
    SYMBOLS_SWAPPED = 6
    DEEPEST_SWAP = 12
    """Two symbols are exchanged only in a short right side, since a long one has too many ways to be wrong."""
    SUMMANDS_FITTED = 12
    ROWS_FITTED = 6
    """Coefficients are fitted for each pair of summands, on that many rows of each batch."""
    DRAWS_FOR_A_CONSTANT = 16
    """Of the claim's generator, as starts for the descent on the ratio of the two sides."""


class ClassHints:
    """Looking for the mend of a refuted claim about an unknown function."""

    WORK = 250_000
    """For a hypothesis, and again for an edit. One that fails where the claim did costs about a hundredth of it."""
    WORK_ON_SLIPS = 50_000
    """For a lost factor, an index, a letter or a bracket, and again for a slip in a hypothesis."""
    EDITS = 32
    """Of each kind: other numbers, and slips such as a sign."""
    SETTINGS = 2
    """Those at which the claim fails worst are tried first on each mend."""
    HORIZON = 16
    """From here on a mend is judged by its trend, and dropped if it is on course to fail at any horizon."""
    HORIZON_AT_A_GLANCE = 9
    """For ranking the mends by how sharp they are."""


class ChanceHints:
    """Looking for the mend of a failing claim about random quantities."""

    WORK = 60_000
    """For a hypothesis, and again for an edit. One that an earlier counterexample breaks costs a few hundred."""
    CANDIDATES = 24
    """Of each kind of hypothesis."""
    EDITS = 96
    SURVEY_SHARE, WORK_OF_A_SURVEY = 0.3, 30_000
    """Of a claim's survey, before a variant is worth a proof; and the most that it may take."""
    FULL_CHECKS = 4
    """Each may cost as much as a true claim that is not proved."""
