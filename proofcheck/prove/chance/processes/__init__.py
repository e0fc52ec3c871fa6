"""Stochastic methods and processes: a proof on one path, averaged.

The expectations are erased, and fixed symbols stand in for the random ones. A hypothesis on a moment then holds only
*in the mean*, and so does the product of the noise with anything that is known before it. The prover for classes and
rates takes these as plain facts. Where its proof is linear in them, each step of it can be averaged.

| module | job |
| --- | --- |
| `method` | the method as a whole |
| `standins` | fixed symbols for random ones, and back |
| `means` | a relation between expectations as one that holds in the mean, and the proof that it does |
| `hypotheses`, `noise` | what holds on each path, what holds in the mean, and what the noise is orthogonal to |
| `history` | recurrences, and which members are known when |
| `oracles`, `consequences`, `sums` | facts at the points where a function is called, from laws, of growing sums |
| `recursion`, `exact` | for a polynomial recurrence, the moments of one member from those of the one before |
| `averaging` | from the proof on a path to the proof about expectations |
| `integrability` | the convergence of expectations that have unknown functions or iterates |
"""
