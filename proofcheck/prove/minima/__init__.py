"""Local minima, maxima and saddles. The kernel knows them by a ball in which no point is lower.

`balls` recognises that formula, `curves` draws conclusions from it along a curve, and `method` says which to draw.
"""
