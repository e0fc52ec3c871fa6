"""Proofs that the author guides by `uses`."""


class Guidance:
    """Taking lemmas at each relation that a claim comes down to."""

    WORK = 280_000
    """Whatever the number of hypotheses, since most are only passed on to the lemmas. The plain search has its own."""
    FORM = 0.3
    """For multiplying an equation out, which every other method would do too."""
    DRAWING = 0.5
    """For the conclusions of all lemmas at one relation."""
    PREMISE = 0.08
    """For one premise that a look does not show. Most such belong to a wrong match."""
    FIRST_SKELETON = 0.05
    """For arithmetic on the conclusions that need no look. If they are all that it takes, it is quick."""
    SKELETON = 0.2
    """For arithmetic on those conclusions, with their large scalars left unopened."""
    WITHOUT_SPECTRA = 0.3
    """For the relation itself, from fewer facts. If that works, it mostly works soon."""
    SHORT_SEARCH = 0.25
    """From all facts, before any case is split."""
    EXAMPLE = 0.7
    """With a name for what exists. Without it, the search has less to go on and not more."""
    ROUNDS = 3
    """Each round matches the lemmas with the conclusions of the last."""
    LEAST_SCORE = 0.6
    """Of a match, beside the best one. One that fits far fewer of the lemma's terms is an accident."""
    MOST_PARTIAL_MATCHES = 12
    """Kept after each term of a lemma. Matching is done again in each round, so it keeps fewer than it would once."""
    INSTANCES_SEARCHED = 2
    """Of one lemma, the best, whose premises get more than a look."""
    MOST_CONCLUSIONS = 3
    """Of one lemma at one relation. Each enlarges every later search."""
