"""Which theorems to take at which terms, one module for each subject."""
