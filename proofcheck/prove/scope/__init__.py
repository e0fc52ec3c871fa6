"""What the search knows under a list of assumptions."""

from proofcheck.prove.scope.knowledge import Bound
from proofcheck.prove.scope.scope import Scope
from proofcheck.prove.scope.search import Effort, Search, if_available

__all__ = ["Bound", "Effort", "Scope", "Search", "if_available"]
