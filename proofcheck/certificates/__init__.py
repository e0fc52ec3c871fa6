"""Certificates: a claim as it was written and a proof of it, as versioned JSON, and their acceptance."""

from proofcheck.certificates.acceptance import accept, verify_file
from proofcheck.kernel import Rejected

__all__ = ["Rejected", "accept", "verify_file"]
