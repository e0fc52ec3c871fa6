"""Symmetry that balls cannot confirm but the form of a term shows, as in `sqrtm(A) @ B @ sqrtm(A)`."""

from __future__ import annotations

from collections import Counter

from proofcheck.core.meaning.logic import eq
from proofcheck.core.signature import OPS, is_scalar, lower, unfold
from proofcheck.core.terms import Term, fingerprint
from proofcheck.numbers.values import TRUE
from proofcheck.ops import computed_by_definition
from proofcheck.ops.registry import Evaluation

Word = tuple[tuple[Term, ...], tuple[Term, ...]]
"""Scalar factors, sorted, and matrix factors in order."""

_ALWAYS = frozenset({"sqrtm", "diag", "eye"})
_WITH_THEIR_ARGUMENTS = frozenset(
    {"inv", "pinv", "expm", "power", "real_power", "any_power", "logm", "hadamard", "kron", "adjugate"}
)
_MOST_WORDS = 4096


class _TooLong(Exception):
    pass


def visibly_symmetric(term: Term, evaluate: Evaluation) -> bool:
    """Whether the term and its transpose multiply out to the same words, at every instance of the batch."""

    def letter_is_symmetric(letter: Term) -> bool:
        if letter.op in _ALWAYS or (evaluate(eq(letter, letter.T)).outcome() == TRUE).all():
            return True
        return letter.op in _WITH_THEIR_ARGUMENTS and all(visibly_symmetric(arg, evaluate) for arg in letter.args)

    def is_square(letter: Term) -> bool:
        data = evaluate(letter).data
        return data is not None and data.shape[1] == data.shape[2]

    def times(left: Counter[Word], right: Counter[Word]) -> Counter[Word]:
        if len(left) * len(right) > _MOST_WORDS:
            raise _TooLong
        product: Counter[Word] = Counter()
        for (a, first), x in left.items():
            for (b, second), y in right.items():
                product[tuple(sorted(a + b, key=fingerprint)), first + second] += x * y
        return product

    def words(part: Term, flip: bool) -> Counter[Word]:
        op, args = part.op, part.args
        if is_scalar(part):
            return Counter({((part,), ()): 1})
        if op == "add":
            total: Counter[Word] = Counter()
            for arg in args:
                total.update(words(arg, flip))
            return total
        if op == "neg":
            return Counter({word: -count for word, count in words(args[0], flip).items()})
        if op in ("transpose", "where", "after"):
            return words(args[0], flip != (op == "transpose"))
        if op in ("mul", "matmul"):
            return times(*[words(arg, flip) for arg in (args[::-1] if flip else args)])
        if op == "div":
            return times(words(args[0], flip), words(OPS["inv"](args[1]), flip))
        if computed_by_definition(op):
            return words(lower(unfold(part)), flip)
        return Counter({((), (part.T if flip and not (is_square(part) and letter_is_symmetric(part)) else part,)): 1})

    try:
        return words(term, False) == words(term, True)
    except _TooLong:
        return False
