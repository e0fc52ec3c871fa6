"""A part that the language cannot state, as an unknown. A link that holds whatever it is still passes."""

from __future__ import annotations

from collections.abc import Sequence

from proofcheck.core.signature import shape, sort_of
from proofcheck.core.symbols import var
from proofcheck.core.terms import ZERO, Term, node
from proofcheck.language.latex.formulas.attempt import Attempt
from proofcheck.language.latex.formulas.chance_marks import operator_of
from proofcheck.language.latex.formulas.extremes import EXTREMES
from proofcheck.language.latex.formulas.knowledge import Sort
from proofcheck.language.latex.formulas.names import is_capital
from proofcheck.language.latex.formulas.notations import CALL_BRACKETS
from proofcheck.language.latex.formulas.operations import raised
from proofcheck.language.latex.formulas.survey import is_point_of, is_transposed
from proofcheck.language.latex.formulas.symbols import sides_of
from proofcheck.language.latex.formulas.syntax import EMPTY, Kind, Node, Unreadable, Why, joined, scripted

_REACHING = (*EXTREMES, "lim", r"\limsup", r"\liminf", r"\int", r"\sum", r"\prod", r"\nabla")
_ANOTHER_EACH_TIME = frozenset(["O", "O_cal", "o", "O_tilde", "O_tilde_cal", "Omega", "Theta", "const", "constant"])
_SCALAR_FENCES = ("‖‖", "||", "⟨⟩", "⌊⌋", "⌈⌉")
_MOST_ARGUMENTS = 4


def opaque_part(attempt: Attempt, factors: Sequence[Node], unreadable: Unreadable) -> tuple[Term, int]:
    """The first factor with those that it applies to, and how many they are. Raises the reason again if it cannot."""
    length = _length(factors)
    is_allowed = not attempt.unfolding or factors[0].base.text in EXTREMES
    if unreadable.why is Why.BROKEN or unreadable.culprit or not length or not is_allowed:
        raise unreadable
    *before, last = factors[:length]
    latex = joined(Kind.PRODUCT, [*before, last]).latex
    is_whole = last.base.kind is not Kind.FENCE or factors[0].base.text in _REACHING
    if is_whole and not (_is_a_bare_gradient(factors) and is_transposed(last)):
        return unknown_for(attempt, joined(Kind.PRODUCT, [*before, last]), latex, unreadable), length
    whole = joined(Kind.PRODUCT, [*before, scripted(last.base, last.below, EMPTY)])
    return raised(attempt, unknown_for(attempt, whole, latex, unreadable), last.above), length


def _length(factors: Sequence[Node]) -> int:
    """0 for what may be no value at all, such as an unknown command."""
    first, after = factors[0].base, factors[1] if len(factors) > 1 else EMPTY
    has_brackets = after.base.kind is Kind.FENCE and after.base.text in CALL_BRACKETS
    if first.text in _ANOTHER_EACH_TIME:
        return 0
    if _is_a_bare_gradient(factors):
        return 2
    if first.text in _REACHING or (operator_of(factors[0], after) and not has_brackets):
        return len(factors) if after is not EMPTY else 0
    if first.kind is Kind.LETTER or (first.kind is Kind.WORD and first.text.isalnum()):
        return 2 if has_brackets and first.text not in ("arg", "argmin", "argmax") else 0
    if first.kind is Kind.FRACTION:
        return int(all(len(part.factors) > 1 and part.parts[0].base.text in ("d", r"\partial") for part in first.parts))
    is_a_part = first.text in CALL_BRACKETS and factors[0].below is not EMPTY  # As in `(AB)_S`.
    return int(first.kind is Kind.FENCE and (first.text in _SCALAR_FENCES or is_a_part))


def _is_a_bare_gradient(factors: Sequence[Node]) -> bool:
    r"""As in `\nabla f^T d`, which names no point."""
    is_of_a_letter = factors[0].is_word(r"\nabla") and factors[1:] and factors[1].base.kind is Kind.LETTER
    return bool(is_of_a_letter) and not (factors[2:] and is_point_of(*factors[1:3]))


def unknown_for(attempt: Attempt, written: Node, latex: str, unreadable: Unreadable) -> Term:
    """One for each spelling. It is a function of the indices and parameters that it may mention."""
    mentions_all = not written.letters.isdisjoint(attempt.problem.defined_letters)
    points = [
        value
        for name, value in attempt.bound.items()
        if mentions_all or any(name == letter or name.startswith(f"{letter}_") for letter in written.letters)
    ]
    entry = f"?{written.outline}{len(points)}"
    if len(points) > _MOST_ARGUMENTS or (attempt.hypothesis is not None and entry not in attempt.symbols):
        raise unreadable

    def new() -> Term:
        name = f"part{len(attempt.opaque) + 1}"
        attempt.spellings[name] = latex
        sides = sides_of(attempt, attempt.pick(("sort", entry), _likely_sorts(written), price=2), ())
        takes = [size for point in points for size in shape(point)]
        symbol = node("function", *sides, *takes, data=name) if points else var(name, *sides)
        attempt.opaque[symbol] = unreadable, bool(attempt.unfolding)
        return symbol

    symbol = attempt.remembered(entry, new)
    if written.base.text in ("‖‖", "||") and not points:
        attempt.assumed[node("ge", symbol, ZERO)] = None
    return attempt.make("applied", symbol, *points) if points else symbol


def _likely_sorts(written: Node) -> list[Sort]:
    head = written.factors[0].base
    if head.text in (*EXTREMES, *_SCALAR_FENCES):
        return [Sort.SCALAR]
    if head.text == r"\nabla":
        return [Sort.VECTOR, Sort.MATRIX, Sort.SCALAR]
    arrays = [Sort.MATRIX, Sort.VECTOR] if any(map(is_capital, written.letters)) else [Sort.VECTOR, Sort.MATRIX]
    return [*arrays, Sort.SCALAR] if head.text in CALL_BRACKETS else [Sort.SCALAR, *arrays]


def require_open(attempt: Attempt, term: Term) -> Term:
    """For the body of a derivative or a substitution, which must not take an unknown part for a constant."""
    for symbol in term.free.intersection(attempt.opaque):
        raise attempt.opaque[symbol][0]
    return term


def require_twice(attempt: Attempt, statement: Term) -> None:
    """A link cannot hold whatever a part is that only one of its sides has. It then has no reading."""
    sides = statement.args if sort_of(statement) == "statement" else ()
    for symbol, (unreadable, is_in_definition) in attempt.opaque.items():
        is_shared = len(sides) == 2 and all(symbol in side.free for side in sides)
        if not is_shared and not is_in_definition and symbol in statement.free:
            raise unreadable
