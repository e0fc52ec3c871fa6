"""The search for proofs at all sizes. It is not trusted: only the kernel's acceptance makes a proof.

`entry` is the way in. `docs/prover.md` explains the method, and says which package does what.
"""
