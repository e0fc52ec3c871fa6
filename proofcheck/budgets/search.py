"""The search for counterexamples."""


class Survey:
    """The first random draws. Here and below, a unit of work is about one operation on a batch."""

    BATCHES = 32
    """One round of the usual sizes, from 1 to 8."""
    ROWS = 128
    """About where the cost of the rows reaches the fixed cost of a batch."""
    WORK_PER_BATCH = 750
    """On average. The small sizes come first, so a dear claim loses the large ones."""
    WORK_PER_BATCH_BESIDE_GRAM = 250
    """Semidefinite programs will supply the instances, so the survey need only look for what is malformed."""
    MOST_ENTRIES = 1_000_000
    MOST_FORCED_ENTRIES = 50_000_000
    """Computed for one instance; and where the hypotheses allow nothing smaller, which is about what memory allows."""
    ENTRIES_PER_BATCH = 300_000
    """For each 256 rows that are asked for. A batch of large instances gets fewer rows."""
    GENERATOR_DRAWS = 40
    """As many as a pass confirms."""
    ROWS_BESIDE_A_POINT = 32
    """Draws for the symbols that a generator or a stored counterexample leaves out."""
    LARGE_POINT = 100_000
    """A supplied point with more computed entries is left to floats if they find that it clearly holds."""
    SUGGESTIONS = 6
    """Different values in a batch from an operation that suggests its own. Each costs an evaluation."""
    SIZE_REPAIRS = 24
    REPAIRS_TOWARD_PREFERENCES = 7
    """Steps toward sizes that the hypotheses allow. The first few also heed what an operation would prefer."""
    LARGEST_REPAIRED_SIZE = 200_000
    """A step beyond this is taken for a wrong turn."""
    LANDMARKS = (8, 2_000)
    """The range of the numbers in a claim that suggest a size. Smaller sizes are surveyed anyway."""


class Glance:
    """What comes before the prover. A claim that is proved gets no more draws than its instances need."""

    FEWEST_BATCHES, MOST_BATCHES = 3, 10
    """At sizes up to 3. If the most do not meet the hypotheses in earnest, the whole survey follows."""
    VARIED_BATCHES = 5
    """After so many, any two sizes have differed if the hypotheses let them."""
    FRUITFUL_BATCHES = 2
    """With a size above 1, and rows that meet the hypotheses with no zero matrix."""
    ROWS = 64
    POINTS_SCREENED = 3
    """Of a generator's points that give every symbol. The others go straight to exact arithmetic."""
    POINTS_COMPLETED = 8
    """Of those that leave symbols to be drawn. Each gives a batch of instances."""


class FixedSizes:
    """Large fixed sizes, for which small free ones stand in."""

    LARGEST_SMALL = 12
    INSTANCES_EMBEDDED = 4
    """Of the small ones, in search of one large instance that meets the hypotheses."""


class Planning:
    """Meeting hypotheses by construction."""

    LONGEST_RANGE = 64
    """A longer sum or `for_all` is not written out, and so is left to luck or to the ladder."""
    MOST_UNKNOWNS = 36
    """In one symbol that linear equations are solved for, by a pseudo-inverse in every row."""
    MOST_EQUATIONS = 36
    """Between matrices. Of more, only the last are planned for."""
    BOUNDS_PAIRED = 12
    """Inequalities among which two bounds on one term are looked for, pair by pair."""
    SUMMANDS_ISOLATED = 8
    """Of a long sum, only the first are tried as the one to change."""
    LONGEST_ENTRY_BITS = 20_000
    """A recurrence that is not linear multiplies the digits at each step, and is rounded from here on."""
    SYMBOLS_TRIED_FOR_A_BOUND = 3
    """In an inequality that is met after the values that it compares have been rolled forward."""
    LARGEST_FULLY_REFLECTED = 12
    REFLECTIONS_OF_A_LARGE_MATRIX = 3
    """Each reflection lengthens every entry of an orthogonal matrix, so a large one gets only a few."""


class Solving:
    """Meeting hypotheses, and reaching boundaries, by Gauss-Newton. Only claims that draws fail on pay for it."""

    WORK = 50_000
    WORK_ON_ROUNDING = 12_000
    """For all sizes; and at one size, for pinning coordinates until the solutions are rational."""
    MOST_UNKNOWNS = 60
    MOST_CALLS = 400
    """Each step evaluates the equations once for every start and unknown."""
    ROWS_BEFORE_NEWTON = 48
    STARTS_OF_NEWTON = 12
    """The starts are the Gaussian quarter of a batch."""
    NEWTON_ROUNDS = 30
    ROUNDS_AFTER_PINNING = 9
    """From a random start, which may be near a double root; and from a solution with one coordinate moved."""
    LARGEST_DENOMINATOR = 5_000
    """Beyond this, some fraction is near every float that Newton's method can give."""
    SIZES_AT_ONE = 4
    """Sizes that are also tried at 1 with the others at 2, where equations between matrices become scalar."""
    ROWS_OF_INTEGERS = 1_024
    """Small integers meet an equation by luck about once in some hundred draws."""
    ROWS_BEFORE_A_DESCENT = 128
    STARTS_OF_A_DESCENT = 6
    """Toward inequalities, from the Gaussian rows that come nearest."""
    DRAWS_CONFIRMED = 4
    ROWS_CONFIRMED = 3
    """Exact instances that show that draws suffice; and rows of one batch that are tried for one."""
    SOLUTIONS_VARIED = 16
    BASES = 8
    DIRECT_SUMS = 12
    """Rounded solutions are sparse and small. These make dense and larger ones, about as many as a batch has rows."""
    MOST_ENTRIES_OF_A_SOLUTION = 240
    LARGEST_SUMMAND = 4
    LARGEST_PARTIAL_SUM = 6
    """A change of basis is exact and lengthens every entry, so the sizes stay at 10 or below."""
    SIZES_FOR_BOUNDARIES = 2
    BOUNDARIES = 3
    DROPS_IN_RANK = 2
    """Each of these is a solve of its own, at each of those sizes and at size 1."""


class Pursuit:
    """Further draws for a claim that has no proof."""

    WORK = 15_000
    """For boundaries. Further draws get half of it, random large sizes another half, and descents twice as much."""
    WORK_BESIDE_A_GENERATOR = 3_750
    """The generator's own points have cost as much as the rest."""
    LONG_BATCHES = 10
    ROWS_OF_A_LONG_BATCH = 500
    MOST_CALLS_FOR_MORE_ROWS = 187
    """Enough to meet a structure that one row in a thousand has, where the claim is short enough."""
    EVERY_SIZE_UP_TO = 64
    MIXED_SIZES = 200
    MIXED_SIZES_UP_TO = 40
    """For a claim about sizes alone, which may fail at one size only."""
    LARGER_SIZES = (12, 18, 27, 40, 60, 100, 160, 260, 420, 700, 1100)
    ROWS_AT_A_LARGE_SIZE = 64
    PLANS_AT_A_LARGE_SIZE = 3
    """Random draws at growing sizes, for the structures that no pattern of the ladder has."""
    SIZES_GROWN_ALONE = 5
    """Claims with more are rare, and would run out of work first."""
    FALLING_MARGIN = 0.98
    """A margin that keeps more than this share from one size to the next has stopped falling."""
    CHEAP_ENTRIES = 600
    """Up to this cost the sizes grow even then."""
    MOST_ENTRIES = 60_000
    MOST_CALLS = 1_500
    """Beyond these a batch has too few rows to find anything at random."""
    TIES_POLISHED = 2
    """Each takes exact gradients, at twice the digits."""


class Descent:
    """BFGS on the margin."""

    BATCHES = 8
    GAUSSIAN_STARTS = 4
    """One batch for each class of sizes, and starts in each beside its two tightest rows."""
    ENTRIES = 30_000_000
    CALLS = 25_000
    USUAL_SHARE = 1 / 6
    SHARE_AT_A_LARGE_SIZE = 1 / 2
    SHARE_WHEN_SHRINKING = 1 / 12
    """One descent plans its starts and rounds for a share of those entries and calls."""
    WORK = 10_000
    """It stops here whatever it planned, since the cost of a plan's steps is not known beforehand."""
    MOST_VARIABLES = 300
    VARIABLES_OF_ALL_STARTS = 200
    """Gradients are finite differences, so a round costs two rows for each variable and start."""
    ROUNDS = 60
    ROUNDS_WORTH_A_START = 30
    FEWEST_ROUNDS = 3
    """BFGS converges in some tens of rounds at these sizes. Fewer starts are better than fewer rounds."""
    MOST_VARIABLES_FOR_NEWTON = 12
    NEWTON_ROUNDS = 3
    """Finishing a tie takes a Hessian, and each round about doubles the digits."""


class Gram:
    """Instances from semidefinite programs."""

    FEWEST_CONSTRAINTS = 2
    """Plans and descents do as well on a single hypothesis."""
    SETTINGS = 12
    """Choices of the parameters. In the search for a counterexample, the second half tunes the best of the first."""
    SETTINGS_ALIKE = 3
    """If that many give one ratio of the two sides, the parameters do not matter."""
    INSTANCES = 40
    """As many as a pass confirms."""
    INSTANCES_PER_PROGRAM = 10
    """So that the instances of a pass come from several horizons and parameters."""
    DIGITS_OF_INSTANCES = 3
    """With fewer, points that lie close together round to one instance."""
    WORK_FOR_INSTANCES = 15_000
    """This comes before the prover, so proved claims pay it too."""
    WORK_AT_SHORT_HORIZONS = 25_000
    WORK_AT_LONG_HORIZONS = 60_000
    """No further program is set up after this; one that has been is solved."""
    CHEAP_PROGRAM = 1_500
    """After a program up to this price, the next horizon is tried whatever the trend."""
    DEAREST_PROGRAM = 150_000
    """About 40 free vectors. The price grows with the sixth power of their number."""
    DEAREST_RANK_REDUCTION = 20_000
    """It takes several programs more, and only makes the counterexample shorter."""
    HORIZON_FORESEEN = 2
    """After a dearer program, the bound must be on course to fail within this multiple of the horizon."""
    TIED_RATIO = 1e-6
    """The solver's error in the ratio of the two sides. A sharp bound is attained, and that is no violation."""
    SOLVER_WORK = 250
    PRODUCTS_PER_WORK = 4_000
    """The price of a program: setting it up, and the products in one factorisation that cost a unit over all rounds."""
    SOLVER_ITERATIONS = 60
    """Clarabel needs 10 to 25 where it converges at all."""
    ROUNDS_OF_TIGHTENING = 3
    """Each turns the inequalities that have no slack into equations, which may leave others with none."""
    ROUNDS_OF_RANK_REDUCTION = 3
    """The rank rarely falls after that."""


class Ladder:
    """Structured instances at large sizes and extreme scales."""

    WORK = 5_000
    """For breeding and cheap rungs, after which no further direction is begun. Every tested claim pays this."""
    WORK_BESIDE_A_GENERATOR = 1_000
    """Patterns rarely meet hypotheses that needed one."""
    WORK_ON_TRENDS = 250_000
    """For dear rungs, which only a claim whose gap is closing pays: a recurrence of some ten thousand steps."""
    WORK_ON_BISECTION = 30_000
    """For the least size at which a recipe fails. That only makes the counterexample shorter."""
    WORK_ON_OVERSHOOTS = 2_000
    LOOKS_AFTER_OVERSHOOTING = 5
    """Between two rungs, when the upper has no gap. Five halvings come within 5% of where the gaps end."""
    POPULATION = 24
    PARENTS = 6
    GENERATIONS = 6
    """Rows are cheap beside batches, and each generation changes a choice or two of a recipe that has about five."""
    DEAREST_GENERATION = 3_000
    """A claim that is dearer than this at size 16 cannot be decided at a size that the survey has not seen."""
    FOLLOWED = 8
    """The recipe that leads at small sizes is often not the first to fail."""
    CHEAP_RUNG = 500
    """Up to this price a rung is climbed whatever the trend: matrices of 256 rows, or a sum of 16,000 terms."""
    FORESIGHT = 4
    """The forecast size may exceed what the remaining work would pay for by this factor, since forecasts are rough."""
    ALARMS = 3
    """Failures in floats that are decided exactly. Where those are false, so would the next be."""
    SIZES_GROWN_ALONE = 4
    """Also the symbols that are scaled alone. Claims with more are rare, and would run out of work first."""
    LARGEST_SIZE = 4**20
    """For a size that shapes nothing. Floats hold it exactly, and its square nearly."""
    DEEPEST_CHAIN = 1_024
    """The product of a chain is a nested term, which is evaluated by recursion."""
    MOST_ENTRIES = 1_350_000
    ENTRIES_PER_MATRIX = 8
    """In one instance, which a report must store: a matrix of 1,160 rows, or a family of 150,000 scalars."""
    MOST_COMPUTED_ENTRIES = 20_000_000
    """In one evaluation. FLINT takes about a microsecond for each."""
    LONGEST_ENTRY_BITS = 12_000
    """Of a value that a recurrence computes. Python refuses to read an integer of more than 14,000 bits."""
    MOST_ENTRIES_TO_SCALE = 400
    """In one evaluation. What scale does to a claim shows at the smallest sizes."""


class Shrinking:
    """Making a counterexample plainer. Running out of work here only leaves it longer."""

    WORK_ON_SIZES = 20_000
    WORK_ON_DRAWS = 4_000
    WORK_ON_ENTRIES = 8_000
    """For each of three passes: over whole matrices, single entries, and whole matrices again."""
    ENTRIES_PER_WORK = 30
    """Proposals are built and ranked in rationals, which the evaluator does not count."""
    DRAWS = 12
    """Batches of small integers at the counterexample's own sizes."""
    ROWS = 256
    ROWS_OF_INTEGERS = 512
    """Of a fresh batch at a smaller size, and of each of those."""
    SMALLER_SIZES = 24
    CUTS = 12
    """Ways to lower the sizes in one round, and rows or columns to leave out for each. Long chains have more."""
    STARTS = 3
    MOST_VARIABLES = 64
    """For a descent at a smaller size, which is worth it only where it is cheap."""
    ROUNDS = 40
    PROPOSALS = 400
    MATRICES_CHANGED_ALONE = 12
    """Each round of a pass screens that many changes in one batch and keeps one."""
    TRIES = 4
    """Of the plainest failing rows of a batch, those that are decided. If they are false alarms, so are the rest."""
    LARGEST_BUILT = 400
    """A larger instance that was built and not drawn has its least size and a pattern, which shrinking would spoil."""
