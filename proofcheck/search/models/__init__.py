"""The search among explicit functions and sets. `semantics.models` makes each choice of them an ordinary goal.

choices.py    which families are tried for a claim, and in which order
steering.py   how draws become parameters that meet the hypotheses
conditions.py what a hypothesis about all points suggests to the steering
probing.py    screening a hypothesis about all points of a line
evolution.py  driving the margin down where it has kinks, and following it to long horizons
"""
