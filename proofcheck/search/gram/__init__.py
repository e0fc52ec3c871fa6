"""Instances from a semidefinite program, where a claim is linear in scalars and in inner products of vectors.

Random draws almost never meet the many inequalities of a convergence proof. But only the Gram matrix of the vectors
matters to them, and in its entries they are linear.

    problem.py    what such a problem is, with no reference to terms
    program.py    solving one in floats, strictly inside its inequalities and at a low rank
    rounding.py   from that solution to rational vectors and scalars that meet it exactly
    unrolling.py  from a goal, at given sizes and parameters, to a problem
    search.py     the choice of parameters and horizons
"""
