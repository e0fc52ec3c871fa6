"""Limits of the prover's work on spectra and norms."""


class NormSums:
    """Writing a matrix as a sum of products of those whose norms the claim takes."""

    TARGETS = 2
    """Norms that are bounded so. A claim mostly has one on its smaller side."""
    FACTORS = 4
    """In one product: a network of three layers and its input."""
    PRODUCTS = 120
    """Among which a linear program chooses. Four factors in every order and with transposes would be 384."""
    SHARE = 0.2
    """Of the work that is left. The sums of squares that follow need most of it."""


class SpectralValues:
    """Taking the bounds between spectral values as a problem about plain scalars."""

    GATHERING = 60_000
    """Work for taking the theorems in. Most goals need a tenth of it."""
    SOLVING = 40_000
    """Work for the scalars. The other reductions follow on the same budget."""
    BOUNDS = 12
    """Those nearest to the goal are kept. The search multiplies them in pairs."""
