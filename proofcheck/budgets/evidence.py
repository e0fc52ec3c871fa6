"""How much testing and deriving a verdict needs."""


class Deciding:
    """Taking rows that floats have screened to exact arithmetic."""

    INSTANCES = 40
    """That must hold for `tested`, unless `--instances` says otherwise."""
    INSTANCES_BESIDE_A_PROOF = 36
    """A few more than mpmath decides again, so that it can leave out the dearest."""
    DRAWS_WITHOUT_TESTS = 4
    """Of a claim's generator, when one instance that meets the hypotheses is all that is needed."""
    BATCHES_BESIDE_A_GENERATOR = 6
    """A claim has a generator because random draws rarely meet its hypotheses."""
    MPMATH_INSTANCES = 32
    """mpmath is a hundred times slower than FLINT."""
    MPMATH_ENTRIES = 150
    """Up to this cost, an instance counts as cheap for mpmath."""
    MPMATH_OUTLIER = 10
    """A short check, as of a mend, leaves to FLINT an instance that costs this many times the median. It has no others
    to take their place, and one large instance can cost mpmath ten seconds."""
    MALFORMED_ROWS = 6
    FAILING_ROWS = 12
    UNKNOWN_ROWS = 4
    """Suspects decided at a time. Of failing rows, that many of the plainest and that many of the worst."""
    TIGHTEST_ROWS = 8
    """The closest calls, which are decided whatever floats make of them."""
    SUSPECT_ENTRIES = 250_000
    """For all suspects. Where floats are mostly noise, their false alarms at large sizes must not take all the time."""
    ALWAYS_AFFORDABLE = 2_000
    """An instance with no more entries is decided even when that budget is spent."""
    RETRIES = 10
    """Instances that more digits may fail to settle, before more digits are given up."""
    SYMPY_CALLS = 6
    """Ties handed to SymPy, which may take a second each."""
    HAIR_DIGITS = 20_000
    HAIR_ENTRIES = 200
    """A tie in a strict inequality gets these digits, at an instance this small, before it blocks a pass."""
    REMAINDER_ROWS = 32
    REMAINDER_INSTANCES = 2
    """Rows drawn where SymPy left a remainder, and how many are compared with it. One generic row is enough."""
    REMAINDER_TERMS = 4_000
    """Of a remainder, so many terms are evaluated at an instance."""
    OPEN_INSTANCES = 24
    """Kept where the statement stays open, for a proof of its negation."""
    NEGATIONS = 3
    DENIALS = 3
    """At how many of those the prover is asked, and for how many forms of the negation. Each may cost a whole proof."""


class Coverage:
    """Making sure that a claim is well formed and its pass not hollow. Each runs only where there is cause."""

    SHAPES = 96
    SHAPES_AT_A_LANDMARK = 8
    """Sets of sizes at which shapes that may not fit are compared. That needs no matrices, and is cheap."""
    ROWS = 12
    ROWS_OF_A_BATCH = 3
    """Decided for each kind of instance that is missing. Rows of one batch tend to fail in the same way."""
    STARTS = 12
    MOST_UNKNOWNS = 120
    """For Gauss-Newton on the hypotheses, which evaluates them once for each start and unknown in every step."""
    FEW_INEQUALITIES = 12
    """With more, that it found no solution is too weak a sign that there is none."""
    NUDGES = 128
    NUDGED_BATCHES = 8
    """Small steps off the instances of a batch, to see if the domain is open; and for how many batches."""
    NUDGED_IF_NEVER_FAILING = 2
    """Of those, the largest, for a side condition that no row has broken so far."""
    INSTANCES_OF_A_CASE = 8
    """For an inner premise that the main search did not exercise."""


class Derivation:
    """SymPy's work, counted in products of monomials."""

    PRODUCTS = 40_000
    """For one set of sizes: about a tenth of a second."""
    PRODUCTS_AT_SIZE_TWO = 120_000
    """That set shows the most, as does the only set of a claim with fixed sizes."""
    PRODUCTS_IN_ALL = 160_000
    """Once there are enough sets, more are derived while this lasts. Beside a proof, while `PRODUCTS` lasts."""
    LEAST_CHARGE = 5_000
    """For a set however cheap, so that their number is bounded too."""
    PRODUCTS_ALONE = 10_000_000
    """For a claim of fixed sizes that no other engine looks at."""
    SETS_BESIDE_A_PROOF = 4
    """There it is only a second opinion."""
    MOST_ENTRIES = 2_000
    UNKNOWN_VALUES = 48
    """Values and partial derivatives of unknown functions, each of which is a further variable."""
    FUNCTION_VALUES = 24
    """Each entry, and each value such as `exp(x[1])`, takes a place in every monomial."""
    LARGEST_BASIS = 40
    """A Groebner basis that grows past this rarely closes."""


class Certifying:
    """Deciding one instance."""

    MORE_DIGITS = (4, 20)
    """A tie is tried again at these multiples of the digits."""
    RETRY_WORK = 50_000
    """No further multiple is begun after this much work, since large instances are slow at many digits."""
    SYMPY_ENTRIES, SYMPY_BITS = 64, 12
    """SymPy gets an instance with at most so many entries, of at most so many bits. Its time cannot be counted."""


class Irrational:
    """The search among irrational points. A unit of work is one of `numbers.meter`."""

    WORK = 6_000
    """No further size is begun after this much. Every true claim with a nonlinear equation and no proof spends it."""
    WORK_BESIDE_A_GENERATOR = 1_000
    """A claim's own generator is a sign of hypotheses that Newton's method meets only at the least sizes."""
    CERTIFYING_SHARE = 5
    """The suspects of one size get so many times that work. Only a claim that floats find false spends it."""
    UNKNOWNS_AT_AN_EDGE = 6
    """Without an equation. An inequality that is tight at isolated points only is certified by guessing them."""
    UNKNOWNS = 20
    """Entries of all matrices together. Exact arithmetic on more rarely ends within its limits."""
    STARTS = 132
    """For Newton's method at one size: four times each pair of a scale and a slack."""
    ENTRIES_OF_JACOBIANS = 8_000
    """There are fewer starts where the unknowns are many, since each costs about their square."""
    WITNESSES = 8
    """Solutions of the hypotheses that are certified at one size."""
    SUSPECTS = 6
    """Solutions that seem to break the statement. If one of the plainest cannot be certified, few others can."""
    STARTS_FOR_EXISTS = 11
    """At each instance of an `exists` that nothing else settles: once each scale."""


class Confirming:
    """Drawing again until enough distinct instances have been decided."""

    WORK_PER_INSTANCE = 2_000
    ROUNDS = 20
    INSTANCES_PER_FURTHER_ROUND = 16
    """These only stop a claim whose instances are rare. Most need one round."""
    IDLE_ROUNDS = 2
    """After so many in a row without a new instance, there are taken to be no more."""
    BATCHES_PER_ROUND = 4
    SIZES_PER_ROUND = 16
    """At sizes that have given instances; or, where there is nothing to draw, one instance for each size."""
    MOST_ROWS = 1_024
    """Of such a batch, when `--instances` asks for many."""
    INSTANCES_VARIED = 8
    """Put into other bases when a round brings less than half of what is missing."""


class Probability:
    """Claims that hold on a share of their generator's draws."""

    FEWEST_DRAWS = 32
    """As many as mpmath decides again."""
    LOOKS = (1, 2, 4, 8, 16)
    """The count is looked at after these multiples of the fewest draws that could show the share."""
    MOST_DRAWS = 20_000
    """Enough for a share of 0.999, at a millisecond or more for each exact decision."""
    CALLS_PER_DRAW = 4
    """A generator may skip draws, and its points may miss the hypotheses, but not forever."""
    HOPELESS = 0.9
    """Drawing stops once the share seen is below this part of the one claimed."""
