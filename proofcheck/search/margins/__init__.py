"""Driving the margin of the conclusion down, from the instances found so far."""
