"""What a paper says around its formulas, and which of its relations are links.

`walking` goes through the document. `clauses` tells from the words whether a formula is defined, assumed or claimed,
`descriptions` reads what words say of letters, and `roles` sorts the relations. `memory` keeps the facts by scope and
picks the `Setting` of each link, and `status` turns verdicts into `pass`, `fail` or `open`.
"""
