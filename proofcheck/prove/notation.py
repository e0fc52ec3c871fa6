"""The kernel's operations as functions on terms, so that the prover's formulas read like mathematics."""

from proofcheck.core.kernel.formulas import maker
from proofcheck.core.terms import Term, bind, node

eye, zeros, ones, unit, slot = map(maker, ("eye", "zeros", "ones", "unit", "slot"))
inv, pinv, det, rank, trace, inner, polar = map(maker, ("inv", "pinv", "det", "rank", "trace", "inner", "polar"))
fro, nuclear, sigma = map(maker, ("fro", "norm_nuclear", "sigma"))
abs_, exp, log, sqrt, power = map(maker, ("abs", "exp", "log", "sqrt", "power"))

sandwich = maker("sandwich")
"""`sandwich(W, S)` is the witness W' S W, which is semidefinite if the witness S is."""
pairing = maker("pairing")
"""`pairing(S, T)` is the witness trace(S T), which is nonnegative if both witnesses are semidefinite."""


def sum_over(index: Term, body: Term) -> Term:
    """The sum over the whole range of the index."""
    return node("sum", bind(index, body))
