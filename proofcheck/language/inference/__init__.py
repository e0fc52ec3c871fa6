"""The most general shapes under which a formula with undeclared symbols means something, for any front end.

A front end says which forms each name may have, and gives a function that builds its terms from the symbols:

    def build(symbols):
        A, x = symbols["A"], symbols["x"]
        return [(x.T @ (A + eye(symbols.size("I"))) @ x >= 0).term]

    found = infer(build, {"A": [MATRIX], "x": [VECTOR, SCALAR]})

`build` is called for each choice of forms, with every side an unknown size, and a last time with the sizes solved.
Its parts have shapes as it goes, so it can settle an ambiguous product by `is_scalar`, and it rejects a choice by
raising `Slip`. The equations between sizes come from the operations' own `fits` rules.

A front end that meets its choices only as it goes, as the reader of LaTeX does, uses the parts directly: `searching`
for the choices, `solving` for the sizes, and `ranges` for indices and the lengths of sequences.
"""

from proofcheck.language.inference.choosing import Inferred, infer
from proofcheck.language.inference.forms import FAMILY, INDEX, MATRIX, SCALAR, SIZE, VECTOR, Form, Symbols

__all__ = ["FAMILY", "INDEX", "MATRIX", "SCALAR", "SIZE", "VECTOR", "Form", "Inferred", "Symbols", "infer"]
