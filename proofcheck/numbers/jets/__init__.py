"""Truncated Taylor series with exact coefficients, as a number system.

`series` has the arithmetic, and a ring that refuses wherever a function is not smooth. The rings of `one_sided` and
`kinked` go on through kinks and jumps, in one variable and in several. `system` lets the evaluator run on any of them.
"""
