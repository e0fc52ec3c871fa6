"""Quantifiers over matrices that the logic lets us drop, leaving their symbols free.

A claim holds for all values of its free symbols. So a "for all" that it concludes, and an "exists" that it assumes,
say no more than their bodies; negation swaps the two. The rest are settled at each instance, by `ops.analysis`.
"""

from __future__ import annotations

from proofcheck.core.kernel.formulas import all_of
from proofcheck.core.meaning.algebra import smoothed
from proofcheck.core.meaning.isometry import keeps_length
from proofcheck.core.meaning.logic import and_, implies, not_
from proofcheck.core.signature import Unsupported, lower, unfold
from proofcheck.core.sizes import is_size, known_nonnegative
from proofcheck.core.symbols import var
from proofcheck.core.terms import Term, apart, bind, fresh, rewrite, subterms
from proofcheck.ops.extrema import along_a_line
from proofcheck.ops.landscape import stationary_at

_EXTREMA = frozenset({"least_nearby", "greatest_nearby", "least_anywhere"})
# Smooth, on an open domain.
_SMOOTH = frozenset(
    """bind var family chain member chain_product add neg mul div matmul transpose hadamard trace inner sum mean product
    power inv det adjugate entry beside above rows columns vec unvec diag diagonal kron exp log sin cos tanh sigmoid
    softmax logsumexp reciprocal expm cases""".split()  # noqa: SIM905
)


def _has_quantifier(statement: Term) -> bool:
    return any(
        part.op in ("least_anywhere", "rip", "bounded")
        or (part.op in ("for_all", "exists", "witnessed") and part.args[0].args[0].op != "index")
        for part in subterms(statement)
    )


class _Opener:
    def __init__(self, *statements: Term) -> None:
        self.taken = list(statements)

    def _body(self, binder: Term) -> Term:
        symbol, body = apart(binder, *self.taken)
        self.taken.append(symbol)
        return body

    def _factor(self, name: str, height: Term, width: Term) -> Term:
        self.taken.append(fresh(var(name, height, width), *self.taken))
        return self.taken[-1]

    def opened(self, statement: Term, concluded: bool, outermost: bool = False) -> Term:
        op, args = statement.op, statement.args
        if not _has_quantifier(statement):
            return statement
        if op in ("and", "or"):
            return statement.with_args(*[self.opened(arg, concluded) for arg in args])
        if op == "not":
            return statement.with_args(self.opened(args[0], not concluded))
        if op == "implies":
            return implies(self.opened(args[0], not concluded), self.opened(args[1], concluded, outermost))
        if op == "iff":
            # The plain side guards both halves, so that the quantified one is only settled where that is needed.
            plain, other = sorted(args, key=_has_quantifier)
            return self.opened(and_(implies(plain, other), implies(not_(plain), not_(other))), concluded)
        if op in (("for_all",) if concluded else ("exists", "witnessed")):
            # Elsewhere, an index with an empty range would take the rest of the claim with it.
            if args[0].args[0].op != "index" or outermost:
                return self.opened(self._body(args[0]), concluded, outermost)
        elif concluded and op == "rip" and known_nonnegative(args[1] - 1):
            family, order, delta = args
            left, right = self._factor("X_left", family.args[1], order), self._factor("X_right", order, family.args[2])
            return keeps_length(family, left @ right, delta)
        elif concluded and op in ("rip", "least_anywhere", "bounded"):
            return self.opened(lower(unfold(statement)), concluded)
        return statement


def _with_equations(hypothesis: Term) -> Term:
    """Fermat: an extremum of a smooth function is critical. The search builds instances from equations."""
    if hypothesis.op == "and":
        return hypothesis.with_args(*map(_with_equations, hypothesis.args))
    if hypothesis.op not in _EXTREMA:
        return hypothesis
    function, symbols = hypothesis.args[0], set()
    while function.op == "bind":
        symbols.add(function.args[0])
        function = function.args[1]
    moving = [part for part in subterms(rewrite(function, smoothed)) if symbols & part.free and not is_size(part)]
    if not all(part.op in _SMOOTH for part in moving):
        return hypothesis
    return and_(stationary_at(*hypothesis.args), hypothesis)


def along_lines(conclusion: Term, hypotheses: list[Term]) -> Term:
    """With each order taken along the line from 0 to the small symbol. Raises `Unsupported` for one that is not
    concluded outright."""

    def on_a_line(part: Term) -> Term:
        if part.op != "of_order":
            return part.with_args(*map(on_a_line, part.args)) if part.op == "and" else part
        small = part.args[2]
        if small.op != "var":
            raise Unsupported("subs gives a value to the small symbol of an order")
        about_it = all_of(*[hypothesis for hypothesis in hypotheses if small in hypothesis.free])
        return along_a_line(*part.args, bind(small, about_it))

    conclusion = on_a_line(conclusion)
    if any(part.op == "of_order" for part in subterms(conclusion, *hypotheses)):
        raise Unsupported("an equation with O(...) can be checked only as a conclusion; assume a bound with a constant")
    return conclusion


def freed(conclusion: Term, hypotheses: list[Term]) -> tuple[Term, list[Term]]:
    opener = _Opener(conclusion, *hypotheses)
    opened = opener.opened(conclusion, True, outermost=True)
    return opened, [_with_equations(opener.opened(hypothesis, False)) for hypothesis in hypotheses]
