"""Deciding instances exactly, shrinking a counterexample, and judging what the instances of a pass have shown."""
