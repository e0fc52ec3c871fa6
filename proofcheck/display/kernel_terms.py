"""The kernel's terms in the operations of the claim language, for a reader."""

from __future__ import annotations

from collections.abc import Container, Mapping
from functools import reduce

from proofcheck.core.kernel.formulas import TRUE, is_negation
from proofcheck.core.kernel.rules import Context, Sign
from proofcheck.core.lowering import Sequent
from proofcheck.core.meaning.arithmetic import zeros_like
from proofcheck.core.printing import Printer
from proofcheck.core.signature import is_scalar, shape
from proofcheck.core.sizes import canonical
from proofcheck.core.terms import ONE, ZERO, Term, bind, node, number, rewrite, subterms

_TWO = number(2)
_INDEX_LETTERS = {"#": "a", "%": "b", "~": "t"}


class RangePrinter(Printer):
    """Shows the range of each index that the claim itself does not have."""

    def __init__(self, goal: Sequent, names: Mapping[Term, str]) -> None:
        super().__init__(names)
        self.declared = set(subterms(goal.statement, *goal.given))

    def template(self, term: Term) -> str:
        template = super().template(term)
        if term.args and term.args[0].op == "bind" and (index := term.args[0].args[0]).op == "index":
            return template if index in self.declared else template.replace("<0.0>", 'Index("<0.0>", <0.0.0>, <0.0.1>)')
        return template


def readable(formula: Term) -> Term:
    return rewrite(formula, lambda term: _plainer(_written(term)))


def as_on_paper(term: Term, named: Container[Term]) -> Term:
    """One node of a proof, whose arguments are done. A product that has a name stays whole."""
    term = _in_the_claims_words(_without_negations(_written(term)))
    if term.op == "matmul" and term.args[1] in named and term.args[0].op != "eye":
        return term
    return _plainer(term)


def is_bookkeeping(formula: Term) -> bool:
    """Whether it only says that expectations converge."""
    if formula.op in ("for_all", "bind", "implies"):
        return is_bookkeeping(formula.args[-1])
    return all(map(is_bookkeeping, formula.args)) if formula.op == "and" else formula.op in ("converges", "agrees")


def _without_negations(term: Term) -> Term:
    if term.op == "implies" and term.args[0].op == "not":
        return node("or", term.args[0].args[0], term.args[1])
    if term.op == "implies" and term.args[0] is TRUE:
        return term.args[1]
    return _opposite(term.args[0]) if term.op == "not" else term


def _opposite(formula: Term) -> Term:
    op, args = formula.op, formula.args
    if op in ("le", "lt"):
        return node("lt" if op == "le" else "le", *args[::-1])
    if op in ("eq", "ne"):
        return node("ne" if op == "eq" else "eq", *args)
    if op == "invertible":
        return node("eq", node("det", *args), ZERO)
    if op == "for_all":
        return node("exists", bind(args[0].args[0], _opposite(args[0].args[1])))
    if op == "implies":
        return node("and", args[0], _opposite(args[1]))
    return args[0] if op == "not" else node("not", formula)


def _in_the_claims_words(term: Term) -> Term:
    op, args = term.op, term.args
    if op == "and" and any(map(is_bookkeeping, args)):
        return args[is_bookkeeping(args[0])]
    if op == "expectation" and (body := args[0].args[1]).op == "indicator":
        return node("probability", args[0].with_args(args[0].args[0], *body.args), args[1])
    if op == "sum" and _is_empty(args[0].args[0]):
        return zeros_like(term)
    if op == "max" and args[0].args[1].op == "neg":
        return -node("min", bind(args[0].args[0], args[0].args[1].args[0]))
    if op == "chain_product" and (length := canonical(args[1] - args[2] + 1)) in (ZERO, ONE):
        return node("eye", canonical(shape(term)[0])) if length is ZERO else node("member", *args[:2])
    if op in ("transpose", "trace") and args[0].op == "eye":
        return args[0] if op == "transpose" else args[0].args[0]
    if op == "invertible" and is_scalar(args[0]):
        return node("ne", args[0], ZERO)
    if op == "power" and args[1] in (ZERO, ONE) and is_scalar(args[0]):
        return ONE if args[1] is ZERO else args[0]
    if op == "zeros" and is_scalar(term):
        return ZERO
    return args[0] if op == "as_one" else term


def _is_empty(index: Term) -> bool:
    low, high = index.args
    return (count := canonical(high - low + 1)).op == "number" and count.data <= 0


def _written(term: Term) -> Term:
    op, args = term.op, term.args
    if op == "index" and term.data[0] in _INDEX_LETTERS:
        return node(op, *args, data=f"{_INDEX_LETTERS[term.data[0]]}_{term.data[1:].lstrip('t') or 0}")
    if op == "loop":
        return node("trace", reduce(Term.__matmul__, args))
    if op == "slot":
        return node("columns", node("eye", args[0]), canonical(args[1] + 1), canonical(args[1] + args[2]))
    if op == "digits":
        return canonical(reduce(lambda place, k: (place - 1) * args[k] + args[k + 1], range(2, len(args), 2), args[1]))
    if op == "delta":
        return node("cases", node("eq", args[0], ZERO), ONE, ZERO)
    if is_negation(term) and args[0].op == "eq":
        left, right = args[0].args
        return node("invertible", *left.args) if left.op == "det" and right is ZERO else node("ne", left, right)
    if op == "and":
        return reduce(lambda left, right: node("and", left, right), args)
    return node("not", args[0]) if is_negation(term) else args[0] if op == "defined" else term


def _plainer(term: Term) -> Term:
    op, args = term.op, term.args
    if op in ("mul", "matmul") and any(arg is ONE or (arg.op, op) == ("eye", "matmul") for arg in args):
        return args[args[0] is ONE or args[0].op == "eye"]
    if op == "matmul" and args[1].op == "matmul":
        return _plainer(args[0] @ args[1].args[0]) @ args[1].args[1]
    if op == "mul" and args[0].op == "number" and args[0].data < 0:
        return -_plainer(-args[0] * args[1])
    if op == "mul" and args[0] is args[1]:
        return node("power", args[0], _TWO)
    if op in ("transpose", "neg") and args[0].op == op:
        return args[0].args[0]
    if op == "transpose" and args[0].op == "neg":
        return -args[0].args[0].T
    if op == "add" and args[1:] in ((ZERO,), (-ZERO,)):
        return args[0]
    if op in ("eye", "inv", "power") and args[0] is ONE:
        return ONE
    if op in ("det", "trace", "transpose") and is_scalar(args[0]):
        return args[0]
    if op in ("psd", "pd") and is_scalar(args[0]):
        return node("ge" if op == "psd" else "gt", args[0], ZERO)
    return term


def squares_of(context: Context, witness: Term) -> Term | None:
    """The value of a witness without its terms that are zero, if it has a square."""
    stack, seen = [witness], set()
    while stack:
        term = stack.pop()
        if term.op in ("sandwich", "pairing"):
            return _nonnegative_part(context, witness)
        if term not in seen and term.op != "fact":
            seen.add(term)
            stack += term.args
    return None


def _nonnegative_part(context: Context, witness: Term) -> Term:
    op, args, (sign, value) = witness.op, witness.args, context.signed(witness)
    if sign is Sign.ZERO:
        return ZERO
    if op == "sum":
        index, body = context.entered(args[0])
        return node("sum", bind(index, _nonnegative_part(context, body)))
    if op == "trace" and args[0].op == "sandwich" and (args[0].args[1].op == "eye" or args[0].args[1] is ONE):
        return node("power", node("fro", args[0].args[0]), _TWO)
    if op == "sandwich":
        return args[0].T @ _nonnegative_part(context, args[1]) @ args[0]
    if op not in ("add", "mul", "trace", "pairing"):
        return value
    parts = [part for arg in args if (part := _nonnegative_part(context, arg)) is not ZERO]
    return (
        node("trace", parts[0] @ parts[1])
        if op == "pairing"
        else reduce(Term.__add__, parts)
        if op == "add"
        else node(op, *parts)
    )
