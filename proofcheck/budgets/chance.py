"""Proving claims about random quantities."""


class Processes:
    """Proving a claim about expectations on one path, and averaging the proof."""

    SHARE = 0.8
    """Of the work that is left."""
    WORK_AFTERWARDS = 100_000
    """For the other methods, on a goal about sequences that has no proof on a path."""
    SHARE_OF_RECOGNITION = 0.3
    DEEPEST_DEFINITIONS = 4
    """How many equations are put into each other to see that a member is known."""
    MOST_MOMENTS = 8
    """Those whose recurrences are worked out exactly."""
    MOST_FACTORS = 14
    """The known vectors that the noise is said to be orthogonal to."""


class Moments:
    """Proofs about random quantities."""

    WORK = 500_000
    """For one claim. Expanding its expectations comes on top of a claim without them."""
    PRICE_OF_A_STEP = 20
    """For each expectation that is expanded, or whose convergence is looked for."""
    MOST_MATCHES = 16
    """Values at which a hypothesis about all indices is taken for one term. Two indices at four positions are 16."""
    MOST_FACTORS = 4
    """Groups of sources that one of two independent factors may have, plus one. Each subset is tried."""
    HIGHEST_DEGREE = 8
    """Of an atom that is written as a product in every way, to show that it converges."""
    DEEPEST_CONVERGENCE = 24
    """Expectations whose convergence waits for that of another. A rule may bring in a larger one without end."""
    MOST_KEPT = 4
    """Sets of fixed letters that an atom may keep, where it does not converge without them."""
    MOST_ELIMINATED = 5
    """Moments that are replaced by their bounds, one after another. Each has a few bounds, and all are tried."""
    SHARE_OF_ELIMINATION = 0.4
    """For that, before the plain prover's own search."""
    SHARE_OF_A_REST = 0.3
    """Of that, to show what one choice of bounds leaves."""
    MOST_EVENTS = 4
    """Simple events to split on. Each doubles the cases."""
    MOST_WRITTEN = 12
    """Expectations of a claim that suggest inequalities between moments. Pairs and triples of them are tried."""
    SHARE_OF_AN_EQUATION = 0.6
    """For expanding an equation and the plain prover. Inequalities between moments seldom help it."""
    SHARE_OF_A_TRY = 0.06
    """For a short search of the plain prover. There is one after each kind of inequality between moments."""
    SHARE_IN_EARNEST = 0.6
    """For its full search, with all those inequalities. Only that for the relation between the integrands follows."""
    SHARE_WITHOUT_CENTRING = 0.4
    """For the goal with a second moment in the place of a variance."""
    SHARE_OF_LIFTING = 0.6
    """For each form of that relation."""
    DEEPEST_LIFTING = 3
    """Outcomes that are open at a time. The integrands of conditional expectations have expectations in turn."""
    SHARE_OF_A_SOURCE = 0.25
    """To find the inequalities of one kind."""
    SHARE_OF_A_FACT = 0.3
    """Of that, for one of them."""
    SHARE_OF_A_DIRECTION = 0.5
    """Of that, to show that a function is above its tangent; below is tried next."""
    SHARE_OF_A_BOUND = 0.03
    """To show that one random letter is bounded."""
