"""Every budget, share and limit of the engines, each with its reason.

They count work and never seconds, so that one seed gives one result under any load.
"""

from typing import NamedTuple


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


class Hints:
    """Looking for the mend of a claim that fails, in the evaluator's units of work."""

    WORK = 24_000
    """About a quarter of a second: the verdict is known already."""
    EDITS = 400
    """Of each kind, plain and bold. A long statement has thousands."""
    FAILING_BATCHES = 6
    """An edit must first survive the rows of these, which is far cheaper than a search."""
    GLANCE_BATCHES = 10
    INSTANCES = 12
    """Then it must survive a short survey, and at last pass as a claim with this many instances."""
    PROOFS = 2
    """For mends that might fail at a longer horizon than was tried. One that is not proved may cost seconds."""


class Links:
    """Checking the links of a paper, which are many, and of which most need several claims."""

    WORK = 400_000
    """In the units of the evaluator, for one reading. Once a link has used that much, it begins no further one."""
    WORK_OF_A_GLANCE = 150_000
    INSTANCES_OF_A_GLANCE = 6
    """For a claim that only tells a slip from an open link."""


class Prover:
    """The search for a proof as a whole. A unit of work is about one product of two monomials."""

    WORK = 280_000
    """For one claim or line: about a second, which every true claim without a proof has to wait."""
    MANY_HYPOTHESES = 4
    """With more, the search finds a proof at once or not at all."""
    WORK_WITH_MANY_HYPOTHESES = 140_000
    """So such a claim waits half as long."""
    DEEPEST_CASES = 7
    """Nested assumptions. Each split doubles the goals, and each starts from nothing."""
    DEEPEST_SUBGOALS = 24
    """Goals that wait for each other. Describing a letter can bring in a deeper letter without end."""
    MOST_POSITIONS = 40
    """Values at which facts about all indices are taken. An instance at i can mention i - 1, and so on."""
    MOST_VALUES = 8
    """Values at which a fact about all matrices is taken. Each instance enlarges every later sum of squares."""
    MEASURED_VALUES_FIRST = 5
    """Of those, how many are matrices that the claim measures, so that room is left for its symbols."""
    MOST_INDUCTIONS = 2
    """Sizes to try an induction on. Each attempt is two whole searches."""
    MOST_BOUNDS_CONTRADICTED = 4
    """Strict bounds to refute, for a contradiction. What was assumed for its sake is among the latest."""


class ProofShares:
    """The share of the remaining work that one attempt may use, so that a hopeless one leaves some for the others."""

    LEMMAS_AS_THEY_STAND = 0.85
    """The author most likely meant them so; the rest is for their other instances."""
    LOOK = 0.9
    """If even rewriting costs more, no search will fit."""
    BEFORE_SPLITTING = 0.02
    """An equation may hold whichever size is the larger, but the split will almost surely be needed."""
    PREMISE = 0.12
    """For the premise of one hypothesis or lemma. There may be many, most of them of no use."""
    UNIVERSALS = 0.4
    """For all instances of the hypotheses about all matrices, with their premises."""
    WITNESS = 0.5
    """For one value that `exists` offers; another may follow."""
    SHORT_SEARCH = 0.3
    """The full search repeats it, so it is worth only a part."""
    SHORT_INDUCTION = 0.1
    """An induction that works is mostly quick, and direct methods spend long on free exponents in vain."""
    FULL_SEARCH = 0.9
    """When only a look for a contradiction and a last split can follow."""
    FULL_SEARCH_AMONG_OTHERS = 0.4
    """When cases, an example or an induction are in sight."""
    LONG_INDUCTION = 0.7
    """Only the last split follows it."""
    FULL_RANK = 0.1
    """To show that one left factor of a rule cancels. Each rule has several."""
    ZERO_LENGTH = 0.2
    """To show one equation by a sum of squares. Both sides, and several weights, are tried."""
    DEFINITE_PART = 0.5
    """To show a matrix invertible by its symmetric part; assuming it singular follows."""
    EXPONENTIALS = 0.3
    """To show an inequality between logarithms by its exponential; two dearer methods follow."""
    SPECTRA = 0.6
    """To bound an eigenvalue through the Loewner order; the widest sum of squares follows."""


class ProofPrices:
    """What the prover's own steps count as, beside the kernel's arithmetic, so that work follows time roughly."""

    GOAL = 3
    """Setting out to show a formula."""
    NEW_LETTER = 10
    """Meeting a letter, on top of its depth."""
    NODES_DESCRIBED_PER_UNIT = 8
    """Theorems are taken at a letter by substitution, which walks all of it."""
    REWRITING_STEP = 2
    """Sorting one step in, and subtracting its image."""
    MONOMIALS_SCANNED_PER_UNIT = 4
    """Looking up whether a monomial can be rewritten."""
    RULES_SCANNED_PER_UNIT = 32
    """Ruling a rule out by its stems, which is one comparison of sets."""
    RULES_COMPARED_PER_UNIT = 4
    """Comparing a new rule with an old one."""
    INDEX_ASSIGNMENT = 2
    """Renaming the indices of a pattern."""
    ROW_ENTRIES_PER_UNIT = 8
    """Subtracting one row from another."""
    BOUNDS_SCANNED_PER_UNIT = 6
    """Comparing a polynomial with a known bound."""
    PATTERNS_SCANNED_PER_UNIT = 24
    """Ruling a monomial of a weight out by its stems."""
    CUTTING = 2
    """Setting out to cut a word."""
    CUTS_PER_UNIT = 2
    """Trying one gap of it, or one weight."""
    CANDIDATE = 3
    """Finding the degree of a monomial that might be squared."""
    BLOCK = 5
    """Finding the degree that a Gram matrix needs."""

    @staticmethod
    def elimination(height: int, width: int) -> int:
        """Exact elimination is cubic, after filling the matrix. FLINT makes about a thousand steps in a unit."""
        return height * width * (20 + min(height, width)) // 1_000

    @staticmethod
    def solver(unknowns: int, block_sizes: list[int]) -> int:
        """Clarabel: a fixed start, a sparse system in the unknowns, and a dense one in the entries of each block."""
        return 500 + 10 * unknowns + unknowns**2 // 20 + sum(size**4 for size in block_sizes) // 10


class Rewriting:
    """Equations as rules. Completion need not end, and rules need not make things smaller."""

    MOST_STEPS = 3_000
    """In one polynomial. Two definitions may undo each other."""
    MOST_RULES = 250
    """Completion stops here, since each new rule is paired with all others."""
    LONGEST_RULE = 40
    """Monomials in a derived rule. A longer one swells all that it is applied to."""
    LONGEST_BACKUP = 3
    """Monomials in a replaced rule that is kept for use under traces."""
    MOST_INDEX_ASSIGNMENTS = 120
    """Ways to match the indices of two sums: all of them, for up to five indices."""
    LETTER_WEIGHT = 20
    """Of a matrix, where a scalar weighs 1: a rule trades one matrix for many scalars."""
    LONG_LETTER_WEIGHT = 60
    """Of a power or a product of any length: it is traded for two matrices."""


class EquationSearch:
    """Showing an equation that rewriting alone leaves open. Most methods run briefly first, and at length later."""

    FEW_MATRICES = 12
    """Multiplications by an inverted matrix, in a short search. They branch, at either end of each monomial."""
    MOST_MATRICES = 30
    """The same, once the cheaper methods have failed."""
    MOST_DENOMINATORS = 24
    """Multiplications by a scalar. They do not branch, but each lengthens the polynomial."""
    LONGEST_MULTIPLE = 600
    """Monomials in a multiple that is multiplied further. One more product would cost much of the budget."""
    OVERLAPS_AT_A_TIME = 6
    """Between two attempts to rewrite the goal, so that completion stops soon after it has found enough."""
    FEW_OVERLAPS = 12
    """For a short search, which premises get too."""
    MORE_OVERLAPS = 60
    """Before linear algebra is tried."""
    MOST_OVERLAPS = 200
    """As the last method; `Rewriting.MOST_RULES` may stop it sooner."""
    SPAN = 250
    """Multiples of rules in one elimination, whose work is cubic in them."""
    SPAN_OF_MULTIPLE = 100
    """The same for the goal times a scalar, which is the less likely to help."""
    MOST_SPAN_FACTORS = 2
    """Such scalars. Each is a new elimination."""
    MOST_PAIRS = 12
    """Pairs of function values whose arguments are compared. Each is a short search."""
    LARGEST_LOG_COEFFICIENT = 8
    """It becomes an exponent, and the power is multiplied out."""
    LONGEST_SQUARED = 6
    """Monomials in a matrix that is shown to be zero by its length, which has their square."""


class InequalitySearch:
    """Showing an inequality, apart from the sums of squares."""

    DEEPEST_LOOK = 6
    """Nested sums and products whose parts are looked at as written. Each part is compared with all bounds."""
    OVERLAPS = 20
    """A little completion, so that the goal and the bounds are rewritten to the same monomials."""
    MOST_SQUARED = 4
    """Matrices under a norm in the goal that suggest squares. Each is paired with every semidefinite bound."""
    DEEPEST_SQUARING = 3
    """Inequalities that wait for each other when one is squared. Each squaring doubles the degree."""
    MOST_DENOMINATORS = 8
    """Each multiplies the goal by a polynomial, or by its square."""
    LARGEST_LOG_COEFFICIENT = 4
    """It becomes an exponent; a sum of squares bears a lower degree than rewriting does."""


class Stage(NamedTuple):
    """How far the choice of squares goes: steps back from the goal, and rows of all Gram matrices together."""

    levels: int
    rows: int


class SquareSearch:
    """Choosing what to square. The solver's work grows with the fourth power of a block, so small problems go first."""

    FIRST = Stage(levels=1, rows=60)
    """Only the halves of the goal's own monomials."""
    PRODUCTS_OF_BOUNDS = (Stage(levels=2, rows=60), Stage(levels=5, rows=200))
    """Nearly all blocks have size 1 here, so it can afford long chains of bounds."""
    AFTER_STATED = Stage(levels=1, rows=40)
    """On top of the matrices that the claim squares."""
    DEEPER = Stage(levels=3, rows=120)
    """Also what cancels the first squares' other monomials."""
    BEFORE_WIDENING = Stage(levels=2, rows=60)
    """It finds the blocks, which the claim's own words then fill."""
    AFTER_WIDENING = Stage(levels=4, rows=100)
    """On top of those, as the last attempt."""
    WIDEST_BLOCK = 16
    """One solve with such a block costs a thirtieth of the whole budget."""
    WIDEST_PRODUCT_BLOCK = 8
    """For a block with two multipliers, of which there are many more."""
    MOST_ENTRIES = 2_500
    """Widening stops here. Pruning must then bring them down to `GramSolver.MOST_UNKNOWNS`."""
    MOST_WEIGHTS = 2
    """Known bounds in one summand. The blocks grow with this power of their number."""
    EXTRA_WEIGHT = 45
    """How far a square may outweigh the goal and the bounds: two matrices and a few scalars."""
    OFF_DIAGONAL_LEVELS = 2
    """Further from the goal, a monomial must be a square itself, or the choice would not narrow."""
    MOST_ODD_ATOMS = 4
    """Atoms that are shared out unevenly between a row and a column. Each triples the ways."""
    MOST_ATOMS_BESIDE_TWO_BOUNDS = 2
    """The constant of a second bound divides every monomial, so only short ones get it."""
    LONGEST_STATED = 6
    """Monomials in a matrix that the claim squares, if they are to be rows."""
    MOST_STATED_WEIGHTS = 5
    """Semidefinite bounds that each such matrix gets a block with."""
    MOST_TRACES_FOLLOWED = 60
    """Monomials on which every rule is tried under the trace. Each may bring new rules."""
    LONGEST_SUBTERM = 8
    """Monomials in a subterm of the claim whose own may be squared. A longer one is a side of the claim, or near it."""
    MOST_WORDS = 24
    """Words that are multiplied in pairs."""
    MOST_ATOMS = 4
    """Scalars that the candidates are multiplied by. Each adds as many again."""
    LONGEST_SCALED_WORD = 2
    """Letters in a candidate that is so multiplied."""
    MOST_SYMBOL_FACTORS = 2
    """Nonnegative symbols, such as a step size, that whole blocks are multiplied by. Each adds as many again."""


class GramSolver:
    """From Clarabel's floats to exact Gram matrices. No tolerance can make a wrong proof, only lose a right one."""

    MOST_UNKNOWNS = 1_500
    """One solve with more would cost half of the whole budget."""
    MOST_ITERATIONS = 60
    """An interior point method that has not arrived by then is stuck on the boundary."""
    TOLERANCE = 1e-10
    """On the boundary the error is about its square root, which must be below `NEGLIGIBLE_EIGENVALUE`."""
    LARGEST_RESIDUAL = 1e-4
    """An answer that is this close is still rounded, whatever the solver thinks of it."""
    NEGLIGIBLE_EIGENVALUE = 1e-4
    """Relative to the largest entry. An eigenvalue below it is taken to be zero."""
    LARGEST_SCALE = 10
    """That entry counts as no more than this, or one huge block would hide the others."""
    MOST_FACES = 4
    """Times that the ranges are narrowed. Each is a new solve."""
    FACE_DENOMINATORS = (1, 4, 16, 64)
    """A range comes from a case of equality, which has simple coefficients. The simplest are tried first."""
    FACE_TOLERANCE = 2e-2
    """Over the squared denominator. Any number is within 1 of some fraction on that scale; few are this near."""
    DENOMINATORS = (1, 2, 12, 720, 10**6)
    """For the entries: those with many small factors first, since they give short certificates."""


class TheoremLimits:
    """At how many terms theorems are taken. Most go by pairs, and each instance enlarges every later sum of squares."""

    WRITTEN_OUT = 6
    """The largest multiple of an angle or an exponent, and the longest product, that is written out step by step."""
    PRIMES_BELOW = 100
    """The logarithm of a whole number is split at such factors. They are found by trial."""
    DETERMINANT_FORMS = 24
    """Forms of one determinant, among which the simplest is chosen. Each needs its own rewriting."""
    FUNCTIONS_PASSED = 6
    """Values of matrix functions that are related in pairs."""
    MATRICES_PASSED_THROUGH = 24
    """Matrices that each such pair is tried across."""
    SPECTRAL_VALUES = 6
    """Eigenvalues and singular values that Weyl's inequalities relate in pairs."""
    MATRICES_COMPARED = 3
    """Arguments of one function that are compared in the Loewner order. Each pair is a search."""
    SHIFTED_BOUNDS = 4
    """Bounds such as λ I - A that are multiplied in pairs: both ends of two spectra."""
    TANGENT_POINTS = 4
    """Logarithms, and exponents, at which the exponential is bounded by a tangent."""
    TANGENT_DIFFERENCES = 10
    """Differences of these, which give the tangent at one point for another."""
    ABSOLUTE_VALUES = 5
    """Those that the triangle inequality relates in pairs."""
    LENGTHS = 6
    """Matrices under a Frobenius norm that Cauchy-Schwarz may be taken at."""
    LENGTHS_PAIRED = 4
    """Of those, the ones paired even if the goal does not multiply their norms."""
    BOUNDS_READ = 6
    """Known bounds that are searched for products of lengths. The hypotheses come first."""
    NORM_FACTORS = 3
    """Norms in a product, which is tried in every order."""
    NORM_PRODUCTS = 8
    """Orders that are kept of one product, to be paired with those of another."""
    NORM_SUMMANDS = 4
    """Monomials of the goal that the triangle inequality relates in pairs."""


class RankLimits:
    """At how many matrices the theorems on ranks are taken. Each instance brings in new ranks."""

    PAIRED = 5
    """Matrices that are related in pairs: those of the goal first."""
    FROM_PAIRS = 6
    """New ranks from those pairs that are taken apart too."""
    TAKEN_APART = 20
    """Ranks in all that are bounded by those of their parts."""
    LONGEST_FACTOR = 3
    """Monomials in each of two matrices whose product is multiplied out to see if it collapses."""
    LONGEST_IDEMPOTENT = 6
    """Monomials in a matrix that is squared to see if it is a projector."""
    LONGEST_SUM = 4
    """Monomials in a sum that is taken apart one by one."""
    LONGEST_WORD = 4
    """Letters in a word that is cut into three in every way, for Frobenius' inequality."""


class LemmaMatching:
    """Finding the terms at which a claim uses a lemma."""

    MOST_INSTANCES = 6
    """Of one lemma. The hypotheses of each have to be shown."""
    INSTANCES_AT_FIRST = 2
    """While the other lemmas are taken as they stand."""
    INSTANCES_AT_ALL_POINTS = 3
    MOST_POINTS = 2
    """A lemma about a function is also taken for all values of so many vectors. Its instances grow with that power."""
    MOST_HYPOTHESES = 8
    """Those of the lemma that are looked for in the claim."""
    MOST_TERMS = 12
    """Its deepest terms that are looked for. They fix the symbols of the others."""
    MOST_PARTIAL_MATCHES = 60
    """The best that are kept after each term, since their number would multiply."""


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


class Edits:
    """The slips that hints are looked for among. `Hints` bounds the work of trying them."""

    PLACES = 80
    """Parts of a statement that are edited, the right side first."""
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


class Series:
    """Taylor series at exact instances, on which minima, quantifiers and derivatives at kinks rest."""

    COORDINATES = 120
    """A series of second order in more variables takes seconds."""
    WHOLE_ORDER = 48
    """Polynomials up to this degree are expanded whole. The squared loss of 24 layers has it."""
    SPARE_INDETERMINATES = (0, 64, 400)
    """For irrational numbers and kinks. They slow every product, so a ring gets more only after it has run out."""
    LOW_ORDERS = (2, 4)
    """Tried first along a curve where high orders are dear. Most curves show their trend by then."""
    ROOTS = (1, 2, 4)
    """A series along a curve is tried in t, and then in these roots of t, which serve two nested square roots."""
    REMAINDER_ORDER = 10
    """Of the series of a remainder at a kink. A quotient loses some terms."""


class Suprema:
    """Whether a supremum reaches a level, at one instance."""

    PROBES = 16
    STEPS = 60
    """Of the optimiser, from each of three starts."""
    GRIDS = 8
    """In one variable, each 16 times finer than the last."""
    TOLERANCE = 1e-7
    SCALE_OF_ZERO = 1e-2
    """A value counts as a tie with the level within that share of it; for the level 0, of this."""
    LARGEST_MULTIPLIER = 1e4
    REFINEMENTS = 24
    """Each narrows the range of the multiplier to a quarter."""


class Minima:
    """Curves of descent, and bounds that show that there are none. Each curve costs one exact series."""

    PROBED_LINES = 48
    """Fixed directions, where the function is not smooth or its Hessian is irrational."""
    WALKS = 6
    """Through the matrices of a product: forward, backward, and then in random orders."""
    WIDEST_VALLEY = 4
    """Dimensions of a Hessian's null space that is followed whole. The terms of a series multiply with each."""
    VALLEY_ORDERS = (4, 8)
    LINE_ORDERS = (4, 8, 16)
    """Of the series on a valley's floor, the cheapest first. A floor of one dimension affords more."""
    LINES = 24
    MIXED_LINES = 8
    """In a wider valley: so many basis vectors, as many sums of two, and so many sums of all."""
    CURVE_SHAPES = 27
    """Choices of t, t ** 2 or t ** 3 for each direction of a floor; all of them for three directions."""
    FLOOR_TRIALS = 2000
    """Directions for each shape. They are tried together in floats."""
    CURVES_ON_A_FLOOR = 4
    """Of those that fall in floats, so many are followed exactly. The first nearly always serves."""
    FREED_PRODUCTS = 3
    """Products of the variables that are tried as one free matrix, each with a Hessian of its own."""
    EXPANDED_COORDINATES = 12
    """Up to so many, a polynomial is expanded whole in search of a sum of squares."""
    SCREENED_HESSIANS = 128
    SCREENED_COORDINATES = 8
    """In floats, a Hessian by differences multiplies a batch by twice its coordinates."""


class Kinks:
    """Minima and derivatives at points where an operation is not smooth."""

    CASES = 64
    """Sides of absolute values multiply. This covers every side of five."""
    WORK_PER_CASE = 300
    """What the meter is charged for a linear program and its exact check."""
    PROJECTIONS = 150
    """Toward multipliers for norms. They converge linearly where there is room."""
    FLAT_DIRECTIONS = 4
    """Along kinks and without curvature, that are tried for a fall of higher order."""
    SPARE_ORDERS = 4
    """Roots and quotients lose orders of a series, so it is formed this far beyond the derivative."""
    AXES = 8
    """Parts that a direction is split into, to show that the slope is not additive. Each costs a series."""
    COORDINATES_FOR_SECOND_ORDER = 16
    """Second order shows that a quadratic form under a root is not negative, but has many more terms."""
    GUESSED_ENTRIES = 100_000
    """For each batch in floats, the entries of all points of finite differences. Further rows stay unknown."""


class ForAll:
    """Statements about all values of a matrix, at one instance."""

    SCREENED_POINTS = 12
    """Each costs an evaluation of the body on the whole batch."""
    PROBES = 40
    RELATIONS = 8
    """Trial points cost an exact evaluation each: so many fixed ones, and those solved from so many relations."""
    FACTORS = 40
    """Polynomials whose roots cut the line into pieces. The cost grows with the square of their number."""


class Isometry:
    """The restricted isometry property."""

    ENTRIES = 150
    """Of the measured matrices. The Gram matrix has so many rows, and is eliminated exactly."""
    ALWAYS_SCREENED_ENTRIES = 16
    """Up to so many, floats take the spectrum even where a cheaper test has failed, for its better margin."""
    STARTS = 6
    SWEEPS = 25
    """Of the alternating search for a matrix of low rank that breaks the property."""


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


class Outcomes:
    """Finite distributions. A cell is a choice of a face for each die that a term depends on."""

    MOST_CELLS = 4096
    """At which one term is evaluated. Beyond it, the term has no known value."""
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
    SURVEY_WORK, PURSUIT_WORK, LONG_WORK = 30_000, 50_000, 30_000
    """For the survey, for evolution from its best plans, and for many members and long horizons."""
    PARENTS, GENERATIONS, IDLE_GENERATIONS, PROGRESS = 8, 40, 4, 0.03
    """An evolution ends once so many generations in a row have lowered the margin by less than this share."""
    EVOLUTIONS = 10
    LENGTHS = (5, 8, 13, 24, 48, 100, 200)
    """Of families and sequences, after the survey."""
    SHRINKING_PLANS, SHRINKING_WORK = 40, 15_000
    INSTANCES_BESIDE_A_PROOF = 12
    CELLS_FOR_MPMATH = 16
    """An instance with more is left to FLINT while there are others."""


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


class Processes:
    """Proving a claim about expectations on one path, and averaging the proof."""

    SHARE = 0.8
    """Of the work that is left."""
    WORK_AFTERWARDS = 200_000
    """For the other methods, on a goal about sequences that has no proof on a path."""
    SHARE_OF_RECOGNITION = 0.3
    DEEPEST_DEFINITIONS = 4
    """How many equations are put into each other to see that a member is known."""
    MOST_FACTORS = 14
    """The known vectors that the noise is said to be orthogonal to."""


class ClassHints:
    """Looking for the mend of a refuted claim about an unknown function."""

    WORK = 250_000
    """For a hypothesis, and again for an edit. One that fails where the claim did costs about a hundredth of it."""
    EDITS = 32
    """Of each kind: other numbers, and slips such as a sign."""
    SETTINGS = 2
    """Those at which the claim fails worst are tried first on each mend."""
    HORIZON = 16
    """From here on a mend is judged by its trend, and dropped if it is on course to fail at any horizon."""
    HORIZON_AT_A_GLANCE = 9
    """For ranking the mends by how sharp they are."""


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
