"""Proofs about random quantities. The package loads only for a claim that has them.

Each expectation is multiplied out into *atoms*, such as `Expect(x @ y.T)`, and the atoms become plain symbols. What is
left is a claim without random quantities, for the rest of the prover.
"""
