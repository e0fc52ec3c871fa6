"""Reading hypotheses: the simple statements that they come to, and the forms that a plan can build."""

from __future__ import annotations

from collections import Counter

from numpy.random import Generator

from proofcheck.core.meaning.algebra import rank
from proofcheck.core.meaning.arithmetic import eye
from proofcheck.core.meaning.entrywise import minimum, sqrt
from proofcheck.core.meaning.expectation import degree
from proofcheck.core.meaning.logic import entries_nonnegative, eq, ge, gt, le, lt, ne
from proofcheck.core.meaning.structure import above, vec
from proofcheck.core.signature import columns, is_scalar, rows, shape, unfold
from proofcheck.core.symbols import has_members
from proofcheck.core.terms import ONE, ZERO, Term, memoised, node, number, subterms

OPPOSITES = {"eq": ne, "ne": eq, "le": gt, "lt": ge, "ge": lt, "gt": le}
_SHARE_OF_THE_LEFT = 0.4
"""A little less than half, since an implication says more where its premise holds."""


def atoms(statement: Term, rng: Generator) -> list[Term]:
    """Simple statements that together imply this one, by one random way through its alternatives."""
    op, args = statement.op, statement.args
    if op == "and":
        return [atom for arg in args for atom in atoms(arg, rng)]
    if op in ("or", "implies"):
        left = node("not", args[0]) if op == "implies" else args[0]
        return atoms(left if rng.random() < _SHARE_OF_THE_LEFT else args[1], rng)
    if op == "iff":
        return [atom for arg in args for atom in atoms(arg, rng)] if rng.random() < 0.5 else []
    if op == "not":
        (inner,) = args
        if inner.op in ("invertible", "full_rank"):
            return [lt(rank(inner.args[0]), minimum(*shape(inner.args[0])))]
        return atoms(OPPOSITES[inner.op](*inner.args), rng) if inner.op in OPPOSITES else []
    if op == "distribution":
        return atoms(unfold(statement), rng)
    if op in ("ge", "gt"):
        return [(le if op == "ge" else lt)(args[1], args[0])]
    if op == "eq" and args[0].op == "det" and args[1] is ZERO:
        return [lt(rank(args[0].args[0]), rows(args[0].args[0]))]
    return [statement]


def residuals(statements: list[Term]) -> list[Term]:
    """For each statement that is or implies an equation between smooth terms, what must vanish."""
    found = []
    for statement in statements:
        first = statement.args[0] if statement.args else statement
        if statement.op == "eq" and not any(part.op == "rank" for part in subterms(statement)):
            found.append(first - statement.args[1])
        elif statement.op in ("symmetric", "psd", "pd") and not is_scalar(first):
            found.append(first - first.T)
        elif statement.op == "orthogonal":
            found.append(first.T @ first - eye(rows(first)))
    return found


def stacked(vanishing: list[Term]) -> Term:
    return above(*map(vec, vanishing))


def orthonormal_frame(statement: Term) -> Term | None:
    """The matrix whose columns the statement says are orthonormal."""
    if statement.op == "orthogonal":
        return statement.args[0]
    for left, right in (statement.args, statement.args[::-1]) if statement.op == "eq" else ():
        if (right is ONE or right.op == "eye") and left.op == "matmul" and left.args[0].T is left.args[1]:
            return left.args[1]
    return None


@memoised
def is_grounded(term: Term) -> bool:
    return all(side.op == "number" for part in subterms(term) for side in shape(part))


@memoised
def linear_symbols(statement: Term) -> frozenset[Term]:
    """The symbols in which the statement is a linear equation."""
    vanishing = residuals([statement])
    if not vanishing or any(part.op == "bind" or has_members(part) for part in subterms(statement)):
        return frozenset()
    return frozenset(symbol for symbol in statement.free if degree(vanishing[0], symbol) == 1)


def entries_joined(simple: list[Term]) -> list[Term]:
    """One statement in place of a sign condition on each entry."""
    signed = [a for a in simple if a.op in ("le", "lt") and a.args[0] is ZERO and a.args[1].op == "entry"]
    counts = Counter(atom.args[1].args[0] for atom in signed)
    whole = [a for a, count in counts.items() if count >= rows(a).data * columns(a).data]
    kept = [atom for atom in simple if not (atom in signed and atom.args[1].args[0] in whole)]
    return [*map(entries_nonnegative, whole), *kept]


def sphere_of(statement: Term) -> tuple[Term, Term] | None:
    """The matrix and its Frobenius norm, if the statement fixes that."""
    for left, right in (statement.args, statement.args[::-1]) if statement.op == "eq" else ():
        squared = left.op == "power" and left.args[1] is number(2)
        length = left.args[0] if squared else left
        if length.op == "fro" and length.free.isdisjoint(right.free):
            return length.args[0], sqrt(right) if squared else right
        if left.op in ("matmul", "inner") and is_scalar(left) and left.args[1] in (left.args[0], left.args[0].T):
            return left.args[1], sqrt(right)
    return None
