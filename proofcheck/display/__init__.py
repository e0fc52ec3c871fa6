"""Terms and proofs for a reader: LaTeX, names, and readable derivations. No verdict rests on any of it."""
