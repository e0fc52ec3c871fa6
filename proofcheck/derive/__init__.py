"""SymPy's derivation of identities, entry by entry, at small sizes."""
