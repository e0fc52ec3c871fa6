"""What each operation means, in a module for each family. Importing this package registers them all in `OPS`."""

from proofcheck.core.meaning import expectation, isometry, landscape, matrix_functions, norms, subspaces

# The other modules are imported by these.
__all__ = ["expectation", "isometry", "landscape", "matrix_functions", "norms", "subspaces"]
