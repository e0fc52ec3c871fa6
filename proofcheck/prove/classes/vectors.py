"""What may be squared, alone or with a semidefinite matrix as the weight."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import combinations

from proofcheck.budgets.functions import OneStep
from proofcheck.core.kernel.formulas import gap, le
from proofcheck.core.kernel.normal import Algebra
from proofcheck.core.kernel.words import SCALAR, upright
from proofcheck.core.terms import ONE, Term, instantiate, subterms
from proofcheck.prove.classes.rows import Key, Reader
from proofcheck.prove.facts import Fact, combined
from proofcheck.prove.notation import eye, inner, sandwich, sum_over, trace
from proofcheck.prove.polynomials import Shape, only_word, product_of, rotations
from proofcheck.prove.scope import Scope


def vectors_in(reader: Reader, scope: Scope, formulas: list[Term]) -> dict[Shape, list[Key]]:
    """By shape: the vectors in inner products and equations, and the scalars in products."""
    found = {SCALAR: {Key(): None}}
    gaps, vectors = [gap(formula) for formula in formulas], _measured(scope, formulas)
    for key in dict.fromkeys(key for term in gaps for key in reader.form(term)):
        if len(key.atoms) == 2:
            found[SCALAR] |= {Key((atom,)): None for atom in key.atoms}
        elif len(key.atoms) == 1 and key.atoms[0].op == "loop":
            vectors += _halves(scope.algebra, key.atoms[0])
        elif len(key.atoms) == 1 and key.atoms[0].op == "sum":
            vectors += _summed_halves(key.atoms[0])
    for term in dict.fromkeys([*vectors, *gaps]):
        if (shape := scope.algebra.shape(term)) != SCALAR:
            found.setdefault(shape, {}).update(dict.fromkeys(reader.form(term)))
    return {shape: list(keys) for shape, keys in found.items()}


def opened_subterms(scope: Scope, terms: Sequence[Term]) -> list[Term]:
    """Those that need no binder around them, also inside the value of a function that is written out."""
    parts = [part for part in subterms(*terms) if part.free <= scope.symbols]
    written = [part for part in parts if part.op == "call" and part.args[0].op == "function_of"]
    values = [instantiate(call.args[0].args[0], call.args[1]) for call in written]
    return list(dict.fromkeys([*parts, *opened_subterms(scope, values)])) if values else parts


def _measured(scope: Scope, formulas: Sequence[Term]) -> list[Term]:
    """The arguments of norms and inner products."""
    found = [arg for part in subterms(*formulas) if part.op in ("inner", "fro") for arg in part.args]
    return [term for term in dict.fromkeys(found) if term.free <= scope.symbols]


def _halves(algebra: Algebra, loop: Term) -> Iterator[Term]:
    """The vectors of which a trace is the inner product, or the squared length."""
    half = len(loop.args) // 2
    if len(loop.args) == 2:
        yield from map(upright, loop.args)
        return
    for turn in [loop.args] if algebra.shape(loop.args[0])[0] is ONE else rotations(loop.args):
        end = product_of(turn[half:])
        if half and turn[-1].op != "transpose" and only_word(algebra.normal(end.T)) == turn[:half]:
            yield end


def _summed_halves(whole: Term) -> Iterator[Term]:
    """The two sums of which a double sum is the inner product."""
    indices, body = list[Term](), whole
    while body.op == "sum":
        index, body = body.args[0].args
        indices.append(index)
    for letter in body.args if body.op == "loop" and len(body.args) == len(indices) == 2 else ():
        own = [index for index in indices if index in letter.free]
        if len(own) == 1 and own[0].free.isdisjoint(set(indices) - set(own)):
            yield sum_over(own[0], upright(letter))


def weighted_squares(scope: Scope, reader: Reader, weights: Sequence[Fact], formulas: list[Term]) -> Iterator[Fact]:
    """The form of each semidefinite matrix at the vectors that are measured, and at the differences of the symbols.

    Their images under the matrix of a singular value are taken too.
    """
    algebra = scope.algebra
    goal = algebra.tidy(gap(formulas[0]))
    symbols = [part for part in subterms(goal) if part.op in ("var", "member") and part.free <= scope.symbols]
    symbols = [symbol for symbol in symbols if algebra.shape(symbol)[1] is ONE]
    differences = [a - b for a, b in combinations(symbols, 2) if algebra.shape(a) == algebra.shape(b)]
    vectors = [*_measured(scope, formulas), *differences, *symbols]
    for matrix in [atom.args[0] for atom in reader.parameters if atom.op == "sigma"]:
        vectors += [
            each @ vector
            for each in (matrix, matrix.T)
            for vector in vectors
            if algebra.shape(each)[1] is algebra.shape(vector)[0]
        ]
    for weight in weights:
        matrix = gap(weight.formula)
        fitting = [algebra.tidy(each) for each in vectors if algebra.shape(each)[0] is algebra.shape(matrix)[0]]
        for vector in list(dict.fromkeys(fitting))[: OneStep.MOST_WEIGHTED_SQUARES]:
            yield combined(le(0, algebra.tidy(inner(vector, matrix @ vector))), trace(sandwich(vector, weight.gap)))


def squared_length(scope: Scope, vector: Term) -> Term:
    """The witness whose value is `inner(vector, vector)`."""
    rows, columns = scope.algebra.shape(vector)
    product = sandwich(vector, ONE if rows is ONE else eye(rows))
    return product if columns is ONE else trace(product)
