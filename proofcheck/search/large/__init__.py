"""Counterexamples that first appear at a large size or horizon, or at an extreme scale.

patterns.py     matrices and sequences that can be written down at any size
definitions.py  hypotheses that give one value in terms of others, such as recurrences
recipes.py      a pattern for each symbol, and its instance at given sizes
gaps.py         how far the conclusion is from failing
ladder.py       breeding recipes at small sizes, and following the best to large ones
scales.py       following the size of the entries, in place of the size of the matrices
"""
