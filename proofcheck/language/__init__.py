"""What users import: operators, functions, claims, and the messages for slips."""
