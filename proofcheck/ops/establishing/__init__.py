"""What one evaluation cannot tell: statements about all values of a matrix, or about all points near one.

Each is settled at one exact instance, by a bound, a point or a curve. Finding nothing settles nothing.
"""
