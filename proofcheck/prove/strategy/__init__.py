"""Which method is tried on which goal, and in what order."""
