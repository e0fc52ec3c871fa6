"""Edits of a statement and fitted constants, from which the judge makes hints."""
