"""What the prover asks about a symbol, in terms of `core.symbols`."""

from proofcheck.budgets.prover import Reductions
from proofcheck.core.signature import sort_of
from proofcheck.core.symbols import KINDS, Chain, Index, Integer, has_matrices, has_members, is_random
from proofcheck.core.terms import Term, subterms


def is_index(term: Term) -> bool:
    """Whether it is a symbol for an integer in a range, whose ends are its arguments."""
    return isinstance(KINDS.get(term.op), Index)


def is_free_size(term: Term) -> bool:
    """Whether it is a symbol for an integer that has no range of its own."""
    return isinstance(KINDS.get(term.op), Integer) and not is_index(term)


def is_matrix_symbol(term: Term) -> bool:
    """Whether it is a symbol for one matrix, whose shape is its arguments."""
    return has_matrices(term) and not has_members(term)


def is_small(size: Term) -> bool:
    """Whether it is a number of rows, columns or terms that can be gone through."""
    return size.op == "number" and 1 <= size.data <= Reductions.LARGEST_WRITTEN_OUT


def is_chain(term: Term) -> bool:
    """Whether it is a symbol for matrices that multiply one after another."""
    return isinstance(KINDS.get(term.op), Chain)


def has_sequences(symbols: frozenset[Term]) -> bool:
    """Whether one of them is a sequence, so that the claim may have a horizon."""
    return any(symbol.op in ("sequence", "random_sequence") for symbol in symbols)


def has_no_value(term: Term) -> bool:
    """Whether it is a symbol that is no matrix or number itself, such as a family."""
    return term.op in KINDS and sort_of(term) != "matrix"


def has_chance(formula: Term) -> bool:
    """Whether it speaks of random quantities."""
    return any(is_random(part) or part.op == "expectation" for part in subterms(formula))
