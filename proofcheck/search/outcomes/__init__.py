"""The search among finite distributions. It only proposes; `semantics.outcomes` decides.

hunt.py        the steps of the search, in their order; start here
proposals.py   sizes, and a batch of distributions for them
batches.py     the steps of a plan, carried out in floats or exactly
plans.py       a plan as it is being written: dice, tables and steps
demands.py     the hypotheses at given sizes, sorted by what they ask of each random slot
building.py    which dice each slot depends on, and in which order the slots are built
supports.py    slots with few possible values: zeros and ones, and signs
moments.py     means, covariances and variances, met by changing a slot
combs.py       noise at every step of a long run, with few outcomes
constants.py   the hypotheses that are left, met by changing a fixed symbol
shrinking.py   a counterexample with few outcomes and plain numbers
"""
