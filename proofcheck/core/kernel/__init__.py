"""Checks a proof against a formula, in exact arithmetic and without search.

Read in this order: `formulas`, `size_solver`, `words`, `sums`, `normal`, `rules`, `axioms` and `lemmas`.

Every operation has a value everywhere here (`docs/proofs.md` lists the conventions, such as 1 / 0 = 0), so the normal
form needs no side conditions. The axioms carry them as premises.
"""
