"""Worst cases over a whole class of functions, from a semidefinite program.

A claim looks at an unknown function in a few points. The interpolation conditions say exactly which values and slopes
at those points belong to some function of the class, and they are linear in the Gram matrix.

    interpolants.py  the rows of a function or set as unknowns, and the conditions between them
    unrolling.py     from calls, classes, minimisers, projections and proximal steps to such rows
    gauge.py         fixing what the problem leaves free: the origin, and a constant added to a function
    trends.py        the worst ratio of the two sides by horizon, and where it will pass 1
    search.py        the choice of parameters and horizons
    refuting.py      certified instances, for the judge
"""
