"""Explicit functions and sets in the place of unknown ones. A refutation trusts all that is here.

model.py        what a model can say of itself, as terms in its parameters; start here
piecewise.py    piecewise quadratic functions
smooth.py       quadratics, affine maps, and both with bumps
sets.py         boxes and balls
calculus.py     the same answers for sums and multiples of models, norms and polynomials
quadratic.py    "for all" of a quadratic inequality, as a condition on its coefficients
secants.py      the same at two points of a function that is no polynomial, in one variable
translation.py  a goal with models in place, which is a goal about matrices alone
formulas.py     a model at an instance, written out for a reader
stored.py       the models of a counterexample as JSON, and back
"""
