"""Around the core's certificates: taking the prover's, reading files, and upgrading format 1. None of it is trusted."""
