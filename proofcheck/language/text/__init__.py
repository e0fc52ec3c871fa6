"""The front end of `proofcheck try`: one statement in Python's syntax, with no declarations. It is never executed."""
