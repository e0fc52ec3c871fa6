"""The lemmas with their scripts, a module for each family."""
