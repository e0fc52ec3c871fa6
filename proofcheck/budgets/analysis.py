"""Statements that one evaluation cannot settle: minima, kinks, suprema and claims about all points."""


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
    WORK_ON_A_FLOOR = 60_000
    """For one such series. Each of Newton's steps lengthens its coefficients."""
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
