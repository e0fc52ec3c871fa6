"""Sizes, random matrices and the points of a generator, as batches that are screened in floats."""
