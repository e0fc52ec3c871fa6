"""Proofs about random quantities. The package loads only for a claim that has them.

Each expectation is multiplied out into *atoms*, such as `Expect(x @ y.T)`, and the atoms become plain symbols. What is
left is a claim without random quantities, for the rest of the prover.

| modules | job |
| --- | --- |
| `method` | the order of methods |
| `space`, `schemas`, `terms`, `pointwise` | what is known, in general and at one outcome |
| `definitions`, `weights`, `lemmas` | what is drawn from the hypotheses and lemmas at the start |
| `expansion`, `linear`, `splitting`, `independence`, `laws` | from an expectation to atoms, and their values |
| `convergence`, `domination`, `bounded` | that an expectation converges |
| `finishing`, `hypotheses`, `letters`, `elimination` | handing over to the rest of the prover |
| `written`, `squares`, `jensen` | inequalities between the moments that a claim suggests |
| `events`, `tails`, `unions`, `behind` | probabilities |
| `generating`, `exponents`, `factors` | exponential moments, and Chernoff's method |
| `lifting` | a relation between expectations from that between their integrands |
| `processes/` | sequences and unknown functions |
"""
