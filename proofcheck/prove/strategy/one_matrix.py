"""Goals about functions of one symmetric matrix, which come down to a statement about one eigenvalue."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from proofcheck.budgets.prover import ProofShares, TheoremLimits
from proofcheck.core.kernel.formulas import gap, le, psd
from proofcheck.core.kernel.words import SCALAR, Poly, Word
from proofcheck.core.terms import Term
from proofcheck.prove.facts import combined
from proofcheck.prove.notation import eye, fro, inner, sandwich, sigma, trace, zeros
from proofcheck.prove.polynomials import atoms_of, coefficient_of, has_sums, product_of, rotations, scalar_factor
from proofcheck.prove.scope import Effort, Scope
from proofcheck.prove.strategy.spectral_bounds import by_loewner_order
from proofcheck.prove.theories.spectral_calculus import base_of, by_each_eigenvector, is_function


def gather_functions_of_one_matrix(scope: Scope, goal: Poly) -> None:
    """Take in the goal itself, if it is about such a function and can be shown."""
    methods: list[Callable[[Scope, Poly], Term | None]] = [by_each_eigenvector]
    if goal.shape == SCALAR:
        methods = [_by_spectral_value, _by_stretching, _by_form]
    whole = scope.algebra.term(goal)
    if scope.unbound_indices(whole) or not scope.first_time("one matrix", whole):
        return
    for method in methods:
        if witness := scope.with_share(ProofShares.SPECTRA, partial(method, scope, goal)):
            fact = combined(le(0, whole) if goal.shape == SCALAR else psd(whole), witness)
            # A sum has more than one normal form. If the kernel refuses this, the other methods get their turn.
            scope.replay(fact)
            scope.add(fact)
            return


def _is_function(scope: Scope, matrix: Term) -> bool:
    """Whether one of its Gram matrices is a function of one matrix, and it is more than a plain word."""
    terms = scope.algebra.normal(matrix).terms
    is_plain = len(terms) == 1 and not any(is_function(letter) for m in terms for letter in m.word)
    if is_plain or len(terms) > TheoremLimits.WRITTEN_OUT:
        return False
    return any(base_of(scope, scope.algebra.normal(gram)) for gram in (matrix.T @ matrix, matrix @ matrix.T))


def _by_spectral_value(scope: Scope, goal: Poly) -> Term | None:
    """A bound on an eigenvalue or a singular value of a function is one in the Loewner order."""
    matrices = [atom.args[0] for atom in atoms_of(goal) if atom.op in ("sigma", "eigenvalue")]
    return by_loewner_order(scope, goal) if any(_is_function(scope, matrix) for matrix in matrices) else None


def _by_stretching(scope: Scope, goal: Poly) -> Term | None:
    """`fro(F @ X) <= c * fro(X)`, if the spectral norm of the function F is at most c."""
    algebra, whole = scope.algebra, scope.algebra.term(goal)
    for image in scope.claim.arguments("fro") if any(atom.op == "sqrt" for atom in atoms_of(goal)) else ():
        is_symmetric = image.op == "matmul" and image.args[0] in algebra.symmetric
        if image.op != "matmul" or not (is_symmetric or _is_function(scope, image.args[0])):
            continue
        function, operand = image.args
        factor = coefficient_of(algebra, whole, algebra.tidy(fro(operand)))
        claimed = le(fro(image), factor * fro(operand))
        rest = scope.simplify(algebra.normal(gap(claimed) - whole))
        if not rest.poly.terms and (bound := scope.show(le(sigma(function, 1), factor), Effort.ALL)):
            sign = scope.theorem("sqrt", inner(operand, operand))
            squares = trace(sandwich(operand, eye(algebra.shape(operand)[0])))
            length = sign.applied(combined(sign.formula.args[0], squares)).part(1)
            return scope.theorem("fro_product", function, operand).gap + bound.gap * length.gap - rest.witness
    return None


def _by_form(scope: Scope, goal: Poly) -> Term | None:
    """`trace(X.T @ F @ X)` is nonnegative, if the function F is semidefinite. X may be left out."""
    algebra = scope.algebra
    loops = [atom for atom in atoms_of(goal) if atom.op == "loop"]
    if not loops or has_sums(goal):
        return None
    longest = max(loops, key=lambda loop: len(loop.args))
    sides = [turn[-1:] for turn in rotations(longest.args) if algebra.reversed(turn[:1]) == turn[-1:]]
    for side in [(), *dict.fromkeys(sides)]:
        size = algebra.shapes[(side or longest.args)[0]][0]
        matrix = _under_the_trace(scope, goal, side, size)
        if matrix is not None and (witness := by_each_eigenvector(scope, algebra.normal(matrix))):
            return trace(sandwich(product_of(side, size), witness))
    return None


def _under_the_trace(scope: Scope, goal: Poly, side: Word, size: Term) -> Term | None:
    """The matrix whose trace between the side and its transpose is the goal, if each monomial shows its part."""
    algebra, matrix = scope.algebra, zeros(size, size)
    for monomial, value in goal.terms.items():
        traces = [atom for atom, _ in monomial.scalars if atom.op == "loop" or (atom is size and not side)]
        if len(traces) != 1 or (traces[0], 1) not in monomial.scalars:
            return None
        turns = [()] if traces[0] is size else rotations(traces[0].args)
        if side:
            turns = [turn[1:-1] for turn in turns if turn[-1:] == side and turn[:1] == algebra.reversed(side)]
        if not turns:
            return None
        factor = monomial._replace(scalars=tuple(pair for pair in monomial.scalars if pair[0] is not traces[0]))
        matrix += scalar_factor(algebra, factor, value) * product_of(turns[0], size)
    return matrix
