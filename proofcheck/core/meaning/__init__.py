"""What each operation means, in a module for each family. Those in `signature.FAMILIES` load on first use."""

from proofcheck.core.meaning import algebra, arithmetic, entrywise, indexed, logic, structure

__all__ = ["algebra", "arithmetic", "entrywise", "indexed", "logic", "structure"]
