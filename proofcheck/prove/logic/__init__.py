"""Connectives, quantifiers, cases and induction."""
