"""Which theorems to take at which terms, one module for each subject.

A `describe_` function takes in the facts that define one letter, when that first appears; `letters` has their table.
A `gather_` function takes in inequalities that might bound a goal; `bounds` has their list.
"""
