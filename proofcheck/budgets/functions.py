"""Testing and proving claims about unknown functions and their iterates."""


class Models:
    """Explicit functions and sets. Each of up to three families gets these."""

    BATCHES = 8
    """Of the survey."""
    LONGEST_BUMPY_RUN = 3
    """Steps of a recurrence on a rational function that is no polynomial. Each makes the entries 8 times as long."""
    WIDTHS = (1, 2)
    HORIZONS = (1, 2, 3, 5, 8, 13, 21, 34)
    """The dimensions and horizons at which the margin is driven down. Most worst cases have one variable."""
    WORK_AT_A_WIDTH = 100_000
    """For one variable; two get a quarter. No longer horizon is started after this."""
    WORK_FOR_A_STEP = 2_500
    LONGEST_NARROW_SIDE = 4
    """Up to this, a generation has all its rows however long the run is. Two variables have four rays."""
    STARTS, SHORT_HORIZONS = 2, 2
    """The first horizons are cheap, and get several plans."""
    STARTS_WITHOUT_A_HORIZON = 3
    IDLE_HORIZONS, NARROW_MARGIN = 2, 0.02
    """No longer one is tried once so many in a row have not lowered the margin, unless it is below this."""
    ROWS_OF_A_SWEEP, SWEPT_HORIZONS = 4096, 3
    """In one variable, so many rows cost about as much as a few generations."""
    ROWS, PARENTS = 192, 10
    GENERATIONS, IDLE_GENERATIONS, PROGRESS = 16, 2, 0.05
    """An evolution ends once so many generations in a row have lowered the margin by less than this share."""


class Runs:
    """Recurrences. The digits of their values grow with each step, so a long run is certified in balls."""

    EXACT, EXACT_ON_A_MODEL, EXACT_IF_NOT_LINEAR = 1_000, 40, 8
    """Steps that are not yet long. A step adds a few digits, or many, or doubles them."""
    EXACT_BITS = 200
    """In a long run, a longer fraction becomes a ball."""
    BITS_LOST_IN_A_STEP = 4
    """The radius of a ball grows even where the iterates converge."""
    LONGEST_ON_A_MODEL = 2_000
    """A longer one is not written out for a plan."""


class Tables:
    """Worst cases over a class of functions. Only a claim with an unknown function and no proof pays for them."""

    STEEP_BEND = 16
    """The curvature, or the Lipschitz constant of a map, that stands in where the hypotheses give no bound."""
    SETTINGS = 14
    """Choices of the parameters that meet their hypotheses and differ in their worst case."""
    DRAWS = 120
    """Choices that are drawn to find those. Most break a hypothesis, which shows before any program is set up."""
    ALIKE = 4
    """If that many in a row have a worst case that was seen before, the parameters only set the scale."""
    NUDGES = 12
    """Changes of one parameter in the setting that comes nearest to failing."""
    WORK_ON_DRAWS = 40_000
    """What is left of the work at short horizons goes to those changes."""
    WORK_AT_SHORT_HORIZONS = 60_000
    WORK_AT_LONG_HORIZONS = 250_000
    """No further program is set up after this. A bound that holds with room, or is sharp, uses none of the second."""
    FOLLOWED = 3
    """Settings that are taken to longer horizons, those that promise to fail soonest first."""
    MOST_VECTORS = 45
    LONGEST_HORIZON = 40
    """A method that calls one function once a step has a few more free vectors than steps."""
    LONGEST_UNROLLED = 50
    """For a horizon that the claim fixes, or that is rounded up to a square."""
    POWER_OF_THE_PRICE = 6
    """The price of a program grows with this power of its free vectors."""
    FORESIGHT = 6
    """A forecast from horizon T may lie beyond the longest by this share over T, since early forecasts are rough."""
    FARTHEST_FORECAST = 8
    """In multiples of the last horizon, for a gap that has yet to turn. Any that levels off seems to turn at last."""
    NOISE_OF_A_RATIO = 1e-4
    """The solver's error at long horizons. A ratio that moves by less is that of a bound which is attained."""
    ERROR_OF_A_LIMIT = 0.005
    DRIFTS_TO_COME = 4
    """The forecast of a ratio's limit is good to that share, plus so many times what it has just moved by."""
    LENGTHS = 4
    """Norms in a claim that are tried as a parameter."""
    WITNESSES = 40
    WORK_FOR_WITNESSES = 20_000
    """For instances of a claim whose hypotheses no formula meets."""


class Rates:
    """Proving a claim for every horizon."""

    WORK = 1_500_000
    """For a claim with sequences. Each potential that is tried is a few searches of its own."""
    SHARE = 0.85
    """For all potentials. The methods for other claims get the rest."""
    SERIES_SHARE = 0.6
    """For a bound on a sum of scalars in a claim without sequences, once a short induction has failed."""
    STEP_WORK = 200_000
    STEP_SHARE = 0.5
    """For one inequality about a few steps: so much at most, and at most this share of what is left."""
    GENERAL_WORK = 80_000
    """Of that, for the methods for matrices, where the one-step method has failed."""
    RELAXED_SHARE = 0.6
    """Of that, for a simpler inequality that implies it. The inequality itself is tried next."""
    SIGN_SHARE = 0.1
    """For the sign of one factor. Often both signs are tried."""
    PREMISE_SHARE = 0.005
    """For the side conditions of a lemma at one step."""
    FEWEST_STEPS = 2
    """A horizon that is a smaller number needs no induction."""
    LATEST_START = 1
    """Many rates say nothing, or too much, before the first step. Each later start has more points in its base."""
    MOST_DENOMINATORS = 6
    """Multiplications that take the time out of the denominators of a claim."""


class OneStep:
    """One-step claims about unknown functions and convex sets."""

    SHARE = 0.8
    """Of the work that is left. The other methods seldom prove such a claim."""
    SHARE_OF_RECOGNITION = 0.3
    MOST_CONSTANTS = 4
    """For the classes that hypotheses about all points spell out; and the constants that are tried for each."""
    SHARE_OF_A_SIGN = 0.03
    """For the general methods, on a polynomial in the parameters that is no sum of products of their bounds."""
    DEEPEST_CASES = 4
    """Each is a parameter at the end of its range, such as L == 0, or the sign of an absolute value."""
    MOST_PARAMETERS = 24
    MOST_FREE_MULTIPLIERS = 16
    """The variables of the polynomials."""
    MOST_INDEX_INSTANCES = 60
    MOST_POINTS = 12
    MOST_FACTS = 600
    """Enough for ten steps of a method. The facts grow with the square of the points."""
    MOST_WEIGHTED_SQUARES = 16
    """For each semidefinite matrix."""
    DRAWS = ((1_000, 4.0), (20_000, 6.0), (20_000, 300.0))
    """How many values of the parameters are drawn, and within what factor of 1, until enough meet their bounds."""
    FEWEST_SAMPLES = 20
    MOST_SAMPLES = 200
    LEAST_SLACK = 0.2
    """Divided by that factor, the share by which a sample meets each bound. Nearer ones make programs singular."""
    PLAIN_SAMPLES = 3
    """At which programs are solved, beside one near each bound."""
    PRUNINGS = 4
    """The first is at one sample. Each later one has one more, which refused what the last had kept."""
    TOLERANCE = 1e-6
    LARGEST_RESIDUAL = 1e-4
    NEGLIGIBLE = 1e-9
    AMPLE_ROOM = 1e-2
    LARGEST_MULTIPLIERS = 3e3
    COST_OF_A_MULTIPLIER = 1e-6
    MOST_ITERATIONS = 40
    """Of a program whose columns have size 1. Without a cap, multipliers that grow without end would pass."""
    MOST_CONDITIONS = 150
    LARGEST_MINOR = 4
    MOST_SOLUTIONS = 6
    """In the search for multipliers that are rational in the parameters."""
    GUESSED_DENOMINATOR = 500
    GUESSED_ACCURACY = 2e-3
    """A multiplier that is a power of the parameters times a number is rounded to the simplest fraction so near."""
    MOST_DIVISIONS = 40
    """Of a polynomial by the bounds, for its sign."""
    FEWEST_SCALARS = 3
    """From so many, an inequality between scalars alone counts as a condition on a step size."""
    MOST_EXTRA_DEGREE = 2
    MOST_PRODUCTS = 300
    PRICE_OF_A_PRODUCT = 4
    """Of the bounds, in the linear program for a sign."""
    PRICE_OF_A_PROGRAM = 40
    ENTRIES_PER_UNIT = 60
    PRICE_OF_A_MINOR = 10


class Templates:
    """The search for a potential with unknown numbers in it."""

    MOST_VECTORS = 4
    """Whose inner products it may have. Their number grows with the square."""
    DEGREE_IN_TIME = 2
    """Enough for an accelerated rate."""
    MOST_PARAMETERS = 4
    EXPONENTS = (-1, 0, 1, 2)
    HIGHEST_DEGREE = 3
    MOST_COEFFICIENTS = 4
    """Of the products of parameters with these exponents, so many plain ones go with each quantity."""
    SAMPLES = 8
    """Of the parameters and the time, for each of the first step, a later one and the end."""
    TIMES = (1, 2, 3, 5, 9, 18, 40, 100)
    """Steps after the start. Later ones would make the program too ill-conditioned."""
    WEIGHT_OF_NUMBERS = 1e-6
    """Against a deficit in the inequalities, which must vanish."""
    TOLERANCE = 3e-5
    """A smaller deficit counts as none."""
    DENOMINATORS = (1, 2, 4, 3, 8, 6, 16)
    NEAR = 0.07
    """A number is taken for a fraction if it is this near, divided by the square of the denominator."""
    WIDEST = 3
    """For a whole number or a half, that distance grows with the number up to this factor."""
    MOST_NEIGHBOURS = 3
    """Fractions to try for a number that is near none."""
    MOST_PROGRAMS = 10
    """For one template. Each rounding solves the program again; one that works needs two to six."""
    MOST_ITERATIONS = 60
    PRICE_OF_A_PROGRAM = 2_000
    ENTRIES_PER_UNIT = 2
    """So that work follows time roughly."""
