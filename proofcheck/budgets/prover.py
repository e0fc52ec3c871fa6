"""The prover's general methods."""

from typing import NamedTuple


class Prover:
    """The search for a proof as a whole. A unit of work is about one product of two monomials."""

    WORK = 280_000
    """For one claim or line: about a second, which every true claim without a proof has to wait."""
    UNITS_PER_EVALUATION = 3
    """So many take as long as one unit of the evaluator."""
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
    DEEPEST_POSITION = 3
    """Bound indices in one such value, each in the range of the next. No claim nests its sums more deeply."""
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
    INCREMENT = 0.5
    """For the step of an induction without its hypothesis; the search with it follows."""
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


class Reductions:
    """The methods that trade a goal for simpler ones. Each starts only where the goal has its letters."""

    WORK = 280_000
    """For all of them in one claim, on top of `Prover.WORK`, so that they take nothing from the general methods."""
    NESTED_SHARE = 0.75
    """For those of a simpler goal. The general methods follow them."""
    STEPS_SHARE = 0.7
    """For the chains of estimates. The rest is for the cases and inductions that the general methods come to."""
    SHORT_SEARCH = 20_000
    """For the short search at each simpler goal. Most of these are false, since an estimate was too rough."""
    SIGN = 5_000
    """For a premise of an estimate, or the sign of what it is multiplied by."""
    CONTRACTION = 30_000
    """To show that a function of each entry, such as `relu`, brings no two matrices further apart."""
    TAIL_SHARE = 0.4
    """For the induction with one guess at the tail of a series."""
    DEEPEST = 4
    """Estimates one after another. Each removes one function, and few lemmas have more."""
    LONGEST_CHAIN = 10
    """With the steps that lose nothing, such as taking logarithms. They could go on without end."""
    MOST_ABSOLUTE_VALUES = 4
    """With more, the signs are not gone through: each doubles the goals."""
    LARGEST_WRITTEN_OUT = 4
    """The side of a matrix that is taken entry by entry. A determinant of size 5 has 120 monomials of degree 5."""
    MOST_GUESSES = 8
    """Values that are tried for an `exists` without a witness."""
    DEEPEST_INDEX_CASES = 8
    """Comparisons of indices that one entry is split on. Each case costs only a normal form."""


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
    LOGISTIC_POINTS = 2
    """Arguments of `sigmoid` or `tanh` that are compared with each other. Each pair brings two absolute values."""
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
