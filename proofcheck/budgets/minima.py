"""Proving claims about local extrema."""

from fractions import Fraction


class Extrema:
    SHARE_OF_CONDITIONS = 0.3
    """For each kind of condition that an assumed minimum gives. Most of the work is for what follows from them."""
    SHARE_OF_A_CURVE = 0.4
    SHARE_OF_A_RADIUS = 0.5
    MOST_LINES = 9
    """Along scalar variables: all those of three variables."""
    RADII = (Fraction(1), Fraction(1, 8), Fraction(1, 100))
    """Of the balls in which a point is tried as a minimum. A large one has the plainest proof."""
