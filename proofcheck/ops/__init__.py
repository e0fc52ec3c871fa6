"""How each operation is computed and typeset, a module for each family. What it means is in `core.meaning`.

Importing this package registers them all in `IMPLEMENTATIONS`.
"""

from proofcheck.ops import (
    algebra,
    arithmetic,
    calculus,
    chance,
    entrywise,
    extrema,
    factors,
    functions,
    indexed,
    isometry,
    landscape,
    logic,
    matrix_functions,
    norms,
    powers,
    quantifiers,
    relations,
    spectra,
    structure,
    symbols,
)
from proofcheck.ops.registry import IMPLEMENTATIONS, Implementation, computed_by_definition

__all__ = [
    "IMPLEMENTATIONS",
    "Implementation",
    "algebra",
    "arithmetic",
    "calculus",
    "chance",
    "computed_by_definition",
    "entrywise",
    "extrema",
    "factors",
    "functions",
    "indexed",
    "isometry",
    "landscape",
    "logic",
    "matrix_functions",
    "norms",
    "powers",
    "quantifiers",
    "relations",
    "spectra",
    "structure",
    "symbols",
]
