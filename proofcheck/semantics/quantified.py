"""Quantifiers over matrices that the logic lets us drop, leaving their symbols free."""

from __future__ import annotations

from proofcheck.terms import Term, apart


def freed(conclusion: Term, hypotheses: list[Term]) -> tuple[Term, list[Term]]:
    while conclusion.op == "for_all" and conclusion.args[0].args[0].op != "index":
        conclusion = apart(conclusion.args[0], conclusion, *hypotheses)[1]
    return conclusion, hypotheses
