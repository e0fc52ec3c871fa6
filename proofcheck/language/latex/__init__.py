"""Claims read from a paper: its files become a `Document`, its formulas readings, and both together links."""
