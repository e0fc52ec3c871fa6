"""All that `proved` and `proofcheck verify` trust, and nothing else. It imports the standard library alone.

Read in this order:

    terms, sizes, signature, symbols    what a term is, and its sort and shape
    meaning/                            what each operation means: definition, side conditions, derivative
    conditions, lowering, elaboration   from a claim as written to the formula that must be proved
    kernel/                             the normal form, the rules of proof and the axioms
    printing, statement, certificates   the stored form, and the statement that `verify` prints
"""

# These two fill the tables of symbols and of operations, which everything else reads.
from proofcheck.core import meaning, symbols

__all__ = ["meaning", "symbols"]
