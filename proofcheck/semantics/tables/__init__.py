"""Functions and sets that are known only by a finite table, and that exist by an interpolation theorem.

interpolation.py  the tables, and the conditions under which each stands for a function or a set
statements.py     reading what a statement says about a function, for the search and the evaluator alike
evaluation.py     deciding a goal at an instance with tables
"""
