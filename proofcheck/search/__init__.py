"""Looking for instances that meet the hypotheses, and among them for one that breaks the statement."""
