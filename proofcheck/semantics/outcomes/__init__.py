"""Distributions in the place of random symbols. A refutation trusts all that is here, and nothing of the search.

layout.py      a distribution as independent dice, and what each random slot depends on; start here
reach.py       which slots a term looks at
grids.py       the outcomes that a term has to be evaluated at, and which of them agree
evaluation.py  expectations, and statements that hold almost surely
laws.py        independence, identical laws and fair signs
quantified.py  a quantifier over matrices around an expectation
normals.py     a goal with its Gaussian symbols integrated out
sub_gaussian.py  a bounded variable in the place of a sub-Gaussian one
stored.py      the distribution of a counterexample as JSON, and back
"""
