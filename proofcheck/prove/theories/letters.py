"""The defining facts of each letter, taken in when the letter first appears."""

from __future__ import annotations

from collections.abc import Callable

from proofcheck.budgets.prover import ProofPrices
from proofcheck.core.kernel.formulas import eq, extent, lt, pd
from proofcheck.core.signature import sort_of
from proofcheck.core.sizes import ATOMS
from proofcheck.core.terms import SYMBOLS, Term
from proofcheck.prove.classes.membership import describe_hessian
from proofcheck.prove.facts import Fact, combined, inside
from proofcheck.prove.polynomials import is_scalar, length, same_value
from proofcheck.prove.scope import Scope
from proofcheck.prove.theories import (
    determinants,
    entry_norms,
    factorisations,
    indices,
    inverses,
    matrix_functions,
    ranks,
    scalars,
    spectra,
)

_DESCRIBERS: dict[str, Callable[..., None]] = {
    # Each gets the scope, the letter, and the letter's arguments.
    "sqrt": scalars.describe_root,
    "abs": scalars.describe_absolute,
    "sign": scalars.describe_sign,
    "exp": scalars.describe_exponential,
    "log": scalars.describe_logarithm,
    "sin": scalars.describe_sine_or_cosine,
    "cos": scalars.describe_sine_or_cosine,
    "pi": scalars.describe_pi,
    "max": entry_norms.describe_largest,
    "min_width": indices.describe_least_width,
    "product": indices.describe_product,
    "det": determinants.describe_determinant,
    "rank": ranks.describe_rank,
    "inv": factorisations.describe_inverse,
    "pinv": inverses.describe_pseudo_inverse,
    "adjugate": inverses.describe_adjugate,
    "power": matrix_functions.describe_power,
    "sqrtm": matrix_functions.describe_root,
    "expm": matrix_functions.describe_exponential,
    "logm": matrix_functions.describe_logarithm,
    "real_power": matrix_functions.describe_real_power,
    "expm_slope": matrix_functions.describe_derivative,
    "loop": matrix_functions.describe_trace,
    "lyapunov": matrix_functions.describe_lyapunov,
    "eigenbasis": factorisations.describe_eigenbasis,
    "left_factor": factorisations.describe_singular_factor,
    "right_factor": factorisations.describe_singular_factor,
    "cholesky": factorisations.describe_cholesky,
    "slot": factorisations.describe_columns,
    "norm_p": entry_norms.describe_p_norm,
    "polar": spectra.describe_polar,
    "norm_nuclear": spectra.describe_nuclear_norm,
    "top_left": spectra.describe_singular_vectors,
    "sigma": spectra.describe_singular_value,
    "call": describe_hessian,
    "eigenvalue": spectra.describe_eigenvalue,
}
_WITHOUT_MATRIX_ARGUMENTS = frozenset(
    {*SYMBOLS, *ATOMS, "member", "chain_product", "unit", "slot", "delta", "probe", "pi", "product", "max"}
)
_WITH_INTEGER_ARGUMENT = frozenset({"power", "sigma", "eigenvalue", "top_left"})
"""It comes second."""
_DEAR_TO_DESCRIBE = frozenset({"det", "log", "rank"})
"""Where the argument was rewritten, only the letter with the new argument is described."""


def describe(scope: Scope, letter: Term) -> None:
    """Rewrite an argument if that is possible, and take in the facts that define the letter."""
    # Rewriting would turn a product into a sum, whose logarithm does not split.
    if letter.op == "log" and length(scope.algebra, letter.args[0]) == 1:
        scalars.describe_logarithm(scope, letter, *letter.args)
    scope.spend(extent(letter) // ProofPrices.NODES_DESCRIBED_PER_UNIT)
    # The claim's own side conditions turn it into a real power, as long as it keeps its arguments.
    if letter.op == "any_power" and scope.show(_is_positive(scope, letter.args[0])):
        return
    if letter.op == "pinv" and inverses.describe_vector_inverse(scope, letter, *letter.args):
        return
    is_replaced = rewrite_argument(scope, letter)
    if letter.op in _DESCRIBERS and not (is_replaced and letter.op in _DEAR_TO_DESCRIBE):
        _DESCRIBERS[letter.op](scope, letter, *letter.args)


def _is_positive(scope: Scope, base: Term) -> Term:
    """That a scalar is positive, or a matrix definite."""
    return lt(0, base) if is_scalar(scope.algebra, base) else pd(base)


def rewrite_argument(scope: Scope, letter: Term) -> bool:
    """Replace the letter by one with a simpler argument, and say whether there is one."""
    # The rules reach into a trace by themselves.
    if letter.op in _WITHOUT_MATRIX_ARGUMENTS or letter.op == "loop":
        return False
    matrices = letter.args[:1] if letter.op in _WITH_INTEGER_ARGUMENT else letter.args
    for place, matrix in enumerate(matrices):
        if sort_of(matrix) != "matrix":
            continue
        reduced = factorisations.rewritten_argument(scope, letter, scope.algebra.normal(matrix))
        if reduced.steps:
            same = combined(eq(matrix, scope.algebra.term(reduced.poly)), reduced.witness)
            equation = with_argument(scope, letter, place, same)
            # A rule may only transpose the argument of a rank or a determinant, which is then the same letter.
            return not same_value(scope.algebra, *equation.formula.args) and scope.define(letter, equation)
    return False


def with_argument(scope: Scope, letter: Term, place: int, equation: Fact) -> Fact:
    """From an equation for one argument of a letter, the equation for the letter."""

    def function(value: Term) -> Term:
        return letter.with_args(*letter.args[:place], value, *letter.args[place + 1 :])

    return inside(function, equation, scope.algebra.shape(letter.args[place]))
