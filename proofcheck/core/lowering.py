"""A claim as it was written, and the steps of lowering that need to see all of it."""

from collections.abc import Callable
from dataclasses import dataclass

from proofcheck.core.kernel.formulas import conjuncts
from proofcheck.core.signature import Unsupported, is_scalar
from proofcheck.core.sizes import is_size, known_nonnegative
from proofcheck.core.terms import SYMBOLS, ZERO, Term, fresh, memoised, node, substitute, subterms

CHOICES = ("basis_choice", "free_choice")
"""The operations of `meaning.bases` that stand for a symbol of their own."""


@dataclass(frozen=True)
class Sequent:
    """A statement under hypotheses, as it was written."""

    statement: Term
    given: tuple[Term, ...] = ()


class Reshaped(Unsupported):
    """A `subs` replaces a size that still shapes a symbol, which would have two shapes. The claim is malformed."""

    def __init__(self, size: Term, symbol: Term) -> None:
        name = symbol.data.removesuffix(".width")
        super().__init__(
            f"subs replaces the size {size.data}, which still shapes {name}; replace {name} in the same subs, "
            f"or add a hypothesis on {size.data}"
        )


def subs_pairs(args: tuple[Term, ...]) -> dict[Term, Term]:
    return dict(zip(args[::2], args[1::2], strict=True))


@memoised
def resized(term: Term) -> Term:
    """A written term with each `subs` of a size carried out. Raises `Reshaped`.

    This comes before lowering and before shapes are compared, since both rely on the ranges of the sizes.
    """
    term = term.with_args(*[resized(arg) for arg in term.args])
    if term.op != "subs":
        return term
    body, pairs = term.args[0], subs_pairs(term.args[1:])
    sizes = {old: new for old, new in pairs.items() if is_size(old) and old is not new}
    others = {old: new for old, new in pairs.items() if not is_size(old)}
    renamed = dict(sizes)
    for symbol in (part for part in subterms(body) if part.op in SYMBOLS and part not in sizes):
        shaping = [size for size in sizes if size in symbol.free and size in body.free]
        if shaping and symbol in others:
            # It goes too, and may take the shape of its value until then.
            renamed[symbol] = fresh(substitute(symbol, sizes), term, *renamed.values())
        elif shaping and symbol.op != "index":
            raise Reshaped(shaping[0], symbol)
        elif shaping and symbol in body.free:
            # A free index is the same index as outside, with the same range.
            renamed[symbol] = symbol
    rest = [part for old, new in others.items() for part in (substitute(old, renamed), new)]
    return node("subs", substitute(body, renamed), *rest) if rest else substitute(body, renamed)


def completed(conclusion: Term, hypotheses: list[Term]) -> tuple[Term, list[Term]]:
    """For lowered statements, an equivalent claim with a symbol for each choice of basis, and with real powers
    wherever the base is known to be positive. Raises `Unsupported`."""
    parts = list(subterms(conclusion, *hypotheses))
    if not any(part.op in (*CHOICES, "any_power") for part in parts):
        return conclusion, hypotheses
    from proofcheck.core.meaning.bases import turns

    done, orthogonality = turns(parts)
    positive = _positive_terms(hypotheses, {part.args[0] for part in parts if part.op == "bind"})
    for part in parts:
        if part not in done:
            args = [done[arg] for arg in part.args]
            is_real = part.op == "any_power" and positive(part.args[0])
            done[part] = node("real_power", *args) if is_real else part.with_args(*args)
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
