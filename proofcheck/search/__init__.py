"""The search for instances and counterexamples. Floats screen and propose; the certifier decides.

    hunt.py       the steps of the search for one goal, in their order; start here
    sampling/     sizes, random matrices and users' generators, as batches that are screened in floats
    hypotheses/   making instances meet the hypotheses, by construction or by solving them
    gram/         instances from a semidefinite program, for claims that are linear in inner products
    tables/       the same for the worst case of a class of functions
    margins/      driving the margin of the conclusion down, from the instances found so far
    large/        patterns that are followed to large sizes, and entries to extreme scales
    evidence/     deciding instances exactly, shrinking a counterexample, and what a pass has shown
    mends/        edits and fitted constants, from which the judge makes hints

`docs/search.md` follows one claim through them. Their budgets are in `proofcheck.budgets`.
"""
