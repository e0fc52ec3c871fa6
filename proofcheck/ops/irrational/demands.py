"""What statements ask of a point at given sizes, in the forms that a solver can follow."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice, product

from proofcheck.core.meaning.algebra import det
from proofcheck.core.meaning.arithmetic import is_zero
from proofcheck.core.meaning.logic import not_
from proofcheck.core.signature import is_scalar, lower, shape, unfold
from proofcheck.core.sizes import is_size
from proofcheck.core.terms import Term, instantiate, number, subterms
from proofcheck.numbers.values import FALSE, TRUE
from proofcheck.ops.registry import Evaluation, computed_by_definition

_MOST_WAYS = 6
_LONGEST_RANGE = 32
_MOST_JUMPS = 2
_STEPPED = frozenset({"rank", "sign"})
_JUMPING = _STEPPED | {"pinv"}
_NORMS = frozenset({"fro", "abs", "sqrt", "norm_1", "norm_inf", "norm_nuclear", "sigma_max"})


@dataclass(frozen=True)
class Demands:
    """One way for some statements to hold. Each field holds terms."""

    zero: tuple[Term, ...] = ()
    nonzero: tuple[Term, ...] = ()
    """Matrices, of which some entry must not vanish."""
    positive: tuple[Term, ...] = ()
    nonnegative: tuple[Term, ...] = ()
    other: tuple[Term, ...] = ()
    """Statements that give a solver nothing to follow, such as those about ranks or minima."""

    def __add__(self, more: Demands) -> Demands:
        return Demands(
            *[(*mine, *theirs) for mine, theirs in zip(vars(self).values(), vars(more).values(), strict=True)]
        )

    def equations(self) -> list[Term]:
        """What may vanish at a solution."""
        return list(dict.fromkeys((*self.zero, *self.nonnegative)))


def ways(evaluate: Evaluation, statements: Iterable[Term]) -> list[Demands]:
    """A few ways in which all the lowered statements can hold together. Only the evaluator's sizes are read."""
    return _jointly([_ways(evaluate, statement, True) for statement in statements])


def _jointly(choices: list[list[Demands]]) -> list[Demands]:
    return [sum(chosen, Demands()) for chosen in islice(product(*choices), _MOST_WAYS)]


def _ways(evaluate: Evaluation, statement: Term, wanted: bool) -> list[Demands]:
    op, args = statement.op, statement.args
    if all(is_size(symbol) for symbol in statement.free) and all(map(is_size, args)):
        return [] if evaluate(statement).outcome()[0] == (FALSE if wanted else TRUE) else [Demands()]
    if op == "not":
        return _ways(evaluate, args[0], not wanted)
    if op == "iff":
        pairs = [(True, wanted), (False, not wanted)]
        return [way for a, b in pairs for way in _jointly([_ways(evaluate, args[0], a), _ways(evaluate, args[1], b)])]
    if (parts := _conjuncts(evaluate, statement)) is not None:
        choices = [_ways(evaluate, part, wanted) for part in parts]
        return _jointly(choices) if wanted else [way for choice in choices for way in choice][:_MOST_WAYS]
    if computed_by_definition(op):
        return _ways(evaluate, lower(unfold(statement)), wanted)
    as_it_is = Demands(other=(statement if wanted else not_(statement),))
    if wanted and _says_full_rank(evaluate, statement):
        return [as_it_is]
    jumps = list(islice(_jumps(evaluate, statement), _MOST_JUMPS))
    if op == "pd_form" and not wanted:
        jumps.append(det(args[0]))
    return [_for_a_solver(statement, wanted) or as_it_is, *[as_it_is + Demands(zero=(jump,)) for jump in jumps]]


def _for_a_solver(statement: Term, wanted: bool) -> Demands | None:
    """A comparison as equations or inequalities, unless it has a part that only jumps, and so has no slope."""
    op, args = statement.op, statement.args
    if any(part.op in _STEPPED and not all(map(is_size, part.free)) for part in subterms(statement)):
        return None
    if op in ("eq", "symmetric"):
        gap = _difference(args[0], args[1] if op == "eq" else args[0].T)
        return Demands(zero=tuple(_bases(gap))) if wanted else Demands(nonzero=(gap,))
    if op not in ("le", "lt"):
        return None
    gap = _difference(args[1], args[0]) if wanted else _difference(args[0], args[1])
    if (op == "lt") == wanted:
        return Demands(positive=(gap,))
    only_at_zero = gap.op == "neg" and _is_never_negative(gap.args[0])
    return Demands(zero=tuple(_bases(gap))) if only_at_zero else Demands(nonnegative=(gap,))


def _conjuncts(evaluate: Evaluation, statement: Term) -> list[Term] | None:
    if statement.op == "and":
        return list(statement.args)
    if statement.op == "for_all" and (index := statement.args[0].args[0]).op == "index":
        low, high = map(evaluate.size, index.args)
        if high - low < _LONGEST_RANGE:
            return [instantiate(statement.args[0], number(position)) for position in range(low, high + 1)]
    return None


def _says_full_rank(evaluate: Evaluation, statement: Term) -> bool:
    if statement.op != "eq" or statement.args[0].op != "rank" or not is_size(statement.args[1]):
        return False
    left, right = statement.args
    return evaluate.size(right) == min(map(evaluate.size, shape(left.args[0])))


def _jumps(evaluate: Evaluation, statement: Term) -> Iterator[Term]:
    """Terms that vanish where a rank, a pseudo-inverse or a sign in the statement jumps."""
    for part in subterms(statement):
        if part.op in _JUMPING and part.free <= statement.free and not all(map(is_size, part.free)):
            (argument,) = part.args
            height, width = map(evaluate.size, shape(argument))
            if part.op == "sign":
                yield argument
            elif height == width:
                yield det(argument)
            else:
                yield det(argument.T @ argument if height > width else argument @ argument.T)


def _difference(left: Term, right: Term) -> Term:
    if is_zero(right):
        return left
    return -right if is_zero(left) else left - right


def _is_never_negative(term: Term) -> bool:
    """By its form: a norm, a square, or a sum of such."""
    op, args = term.op, term.args
    if op == "add":
        return all(map(_is_never_negative, args))
    if op == "power":
        return is_scalar(term) and args[1].op == "number" and args[1].data % 2 == 0
    return op in _NORMS or (op in ("inner", "mul") and args[0] is args[1])


def _bases(term: Term) -> list[Term]:
    """Terms that all vanish just where this one does. Without squares and norms, their roots tend to be simple."""
    op, args = term.op, term.args
    if op == "add" and _is_never_negative(term):
        return [base for summand in args for base in _bases(summand)]
    is_power = op == "power" and is_scalar(term) and args[1].op == "number" and args[1].data > 0
    if is_power or op == "neg" or (op != "power" and _is_never_negative(term)):
        return _bases(args[0])
    return [term]
