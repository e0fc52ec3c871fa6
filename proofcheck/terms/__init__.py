"""Immutable shared nodes, sizes, binders and substitution."""

from proofcheck.terms.node import (
    ONE,
    ZERO,
    Term,
    bind,
    fingerprint,
    free_symbols,
    fresh,
    node,
    number,
    subterms,
    term_of,
)
from proofcheck.terms.sizes import Sizes, canonical, is_size, known_nonnegative, same_size, size_polynomial, size_value
from proofcheck.terms.substitution import apart, instantiate, rewrite, substitute

__all__ = [
    "ONE",
    "ZERO",
    "Sizes",
    "Term",
    "apart",
    "bind",
    "canonical",
    "fingerprint",
    "free_symbols",
    "fresh",
    "instantiate",
    "is_size",
    "known_nonnegative",
    "node",
    "number",
    "rewrite",
    "same_size",
    "size_polynomial",
    "size_value",
    "substitute",
    "subterms",
    "term_of",
]
