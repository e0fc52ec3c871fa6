"""The search for proofs at all sizes. It is not trusted: only the kernel's acceptance makes a proof."""

from proofcheck.prove.search import prove

__all__ = ["prove"]
