"""Claims with a horizon: an induction over the steps, on a potential that is guessed, searched for or given.

`method` has the order of attempts. `timeline` moves terms in time and collects what is known about one step.
`margins`, `tails`, `sharper` and `searching` say what to induct on, and `induction` proves it. `accuracy`, `extremes`
and `averages` bring other forms of a claim to that one, and `invariants` supplies further facts.
"""
