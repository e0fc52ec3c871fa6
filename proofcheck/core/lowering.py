"""A claim as it was written, and the steps of lowering that need to see all of it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from proofcheck.core.kernel.formulas import conjuncts
from proofcheck.core.meaning.indexed import over
from proofcheck.core.meaning.logic import for_all, orthogonal
from proofcheck.core.meaning.matrix_functions import real_power
from proofcheck.core.meaning.spectra import chosen, top_left
from proofcheck.core.signature import Unsupported, is_scalar
from proofcheck.core.sizes import canonical, is_size, known_nonnegative
from proofcheck.core.symbols import depth_of, has_members, member, var
from proofcheck.core.terms import (
    ONE,
    SYMBOLS,
    ZERO,
    Term,
    bind,
    fingerprint,
    fresh,
    instantiate,
    node,
    rewrite,
    subterms,
)


@dataclass(frozen=True)
class Sequent:
    """A statement under hypotheses, as it was written."""

    statement: Term
    given: tuple[Term, ...] = ()


def completed(conclusion: Term, hypotheses: list[Term]) -> tuple[Term, list[Term]]:
    """For lowered statements, an equivalent claim with a symbol for each choice of basis, and with real powers
    wherever the base is known to be positive. Raises `Unsupported`."""
    parts = list(subterms(conclusion, *hypotheses))
    binders = [part for part in parts if part.op == "bind"]
    turns, orthogonality = _turns(parts, binders)
    positive = _positive_terms(hypotheses, {binder.args[0] for binder in binders})
    if not turns and not any(part.op == "any_power" for part in parts):
        return conclusion, hypotheses
    done = dict(turns)
    for part in parts:
        if part not in done:
            args = [done[arg] for arg in part.args]
            is_real = part.op == "any_power" and positive(part.args[0])
            done[part] = real_power(*args) if is_real else part.with_args(*args)
    return done[conclusion], [*orthogonality, *[done[hypothesis] for hypothesis in hypotheses]]


def _positive_terms(hypotheses: list[Term], bound: set[Term]) -> Callable[[Term], bool]:
    """A test that is true only of what is positive definite wherever the hypotheses hold."""
    stated = set()
    for part in (part for hypothesis in hypotheses for part in conjuncts(hypothesis)):
        low, high = part.args if part.op == "lt" else part.args[::-1] if part.op == "gt" else (ZERO, part.args[0])
        if part.op in ("lt", "gt", "pd") and low.op == "number" and low.data >= 0:
            stated.add(high)

    def positive(term: Term) -> bool:
        if term.op == "number" or is_size(term):
            return bool(term.data > 0) if term.op == "number" else known_nonnegative(term - 1)
        return (term.op in ("exp", "pi") and is_scalar(term)) or (term in stated and bound.isdisjoint(term.free))

    return positive


def _spelled_alike(term: Term) -> Term:
    """One term for all that differ only in how sizes are written and bound symbols named."""

    def rule(part: Term) -> Term:
        if part.op == "bind":
            symbol = fresh(node(part.args[0].op, *part.args[0].args, data=f"#{part.depth}"), part)
            return bind(symbol, instantiate(part, symbol))
        return canonical(part) if is_size(part) else part

    return rewrite(rewrite(term, lambda part: canonical(part) if is_size(part) else part), rule)


def _pattern(choice: Term) -> tuple[Term, Term] | None:
    """If just one member of a family or chain occurs: the term with a hole for its position, and that member."""
    users = [part for part in subterms(choice) if any(map(has_members, part.args))]
    if len(users) != 1 or users[0].op != "member":
        return None
    hole = member(users[0].args[0], ZERO)
    return rewrite(choice, lambda part: hole if part is users[0] else part), users[0]


def _turns(parts: list[Term], binders: list[Term]) -> tuple[dict[Term, Term], list[Term]]:
    """For each choice of basis, an orthogonal matrix that only the same expression shares; and that it is orthogonal.

    Under a sum, the expression is another at each index, and so gets a family of them.
    """
    choices = {part: _spelled_alike(part) for part in parts if part.op == "basis_choice"}
    patterns = set()
    for binder in binders if choices else ():
        for choice in (part for part in subterms(binder) if part in choices and binder.args[0] in part.free):
            pattern = _pattern(choices[choice])
            if pattern is None or binder.args[0] in pattern[0].free:
                raise Unsupported("under a sum or a quantifier, left_singular may vary only through one member F[i]")
            patterns.add(pattern[0])
    taken = [part for part in parts if part.op in SYMBOLS]
    symbols: dict[Term, Term] = {}
    turns, orthogonality = {}, []
    for choice, key in choices.items():
        count, pattern = key.args[1], _pattern(key)
        family = pattern if pattern and pattern[0] in patterns else None
        key = family[0] if family else key
        if key not in symbols:
            name = f"basis_{fingerprint(top_left(*key.args))[:6]}"
            if family:
                symbol = fresh(node("family", depth_of(family[1].args[0]), count, count, data=name), *taken)
                each = over("l", ONE, depth_of(symbol), lambda at: orthogonal(member(symbol, at)), *taken)  # noqa: B023
            else:
                symbol = fresh(var(name, count, count), *taken)
            orthogonality.append(for_all(each) if family else orthogonal(symbol))
            symbols[key] = symbol
            taken.append(symbol)
        turns[choice] = chosen(member(symbols[key], family[1].args[1]) if family else symbols[key])
    return turns, orthogonality
