"""What the search knows under a list of assumptions."""

from proofcheck.prove.scope.scope import Bound, Effort, Methods, Scope, if_available, proportion

__all__ = ["Bound", "Effort", "Methods", "Scope", "if_available", "proportion"]
