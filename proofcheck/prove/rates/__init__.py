"""Claims with a horizon: an induction over the steps, on a potential that is guessed, searched for or given.

`method` has the order of attempts. `timeline` moves terms in time and collects what is known about one step.
`potentials` guesses what to induct on, `induction` proves it, and `invariants` and `averages` supply further facts.
"""
