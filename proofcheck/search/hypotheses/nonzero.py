"""Whether the hypotheses have a solution at which given terms are far from zero.

Draws miss a narrow cone of inequalities, but for its tip at zero. Gauss-Newton on the amounts by which they are broken
finds such a cone far more reliably, so its failure is some evidence that the tip is all there is.
"""

from __future__ import annotations

from fractions import Fraction
from typing import NamedTuple

import numpy as np

from proofcheck.budgets.evidence import Coverage
from proofcheck.core.meaning.arithmetic import inner
from proofcheck.core.meaning.entrywise import relu
from proofcheck.core.meaning.logic import le
from proofcheck.core.meaning.spectra import lambda_min, sigma_min
from proofcheck.core.terms import ZERO, Term, subterms
from proofcheck.numbers.system import largest
from proofcheck.search.hypotheses.equations import EquationSolver
from proofcheck.search.hypotheses.forms import atoms, residuals
from proofcheck.search.sampling.batches import Batch, screen
from proofcheck.search.sampling.proposals import Proposer
from proofcheck.semantics.goal import Goal
from proofcheck.semantics.instance import slots

_FAR = Fraction(1, 4)
"""The least squared length of a term that is to be nonzero. Even its tenth power is not lost in rounding."""
_STRICT = Fraction(1, 1000)
"""By how much a strict inequality must hold, so that the limit of a sequence is not taken for a solution."""
_ROOM = Fraction(1, 100)
"""With this much room in every inequality, a solution survives rounding."""
_FARTHEST = 8
"""Beyond this, `tanh(s) == tanh(t)` is met by saturation alone."""
_SCALES = (1, 3)
"""Of the starts. From near zero alone, they tend to stall at the tip."""
_GRID = 4096
_MET = 1e-7
"""A shortfall that is only rounding error."""


class Solutions(NamedTuple):
    exist: bool
    """Whether floats found one."""
    batches: list[Batch]
    """Rational points near those found, which may or may not meet the hypotheses."""
    inequalities: int
    """How many the hypotheses come to. The more there are, the less it means that nothing was found."""


def nonzero_solutions(proposer: Proposer, sizes: dict[str, int], wanted: list[list[Term]]) -> Solutions | None:
    """In each wanted group of terms, one must be nonzero. None if these sizes are out of the solver's reach."""
    goal, rng = proposer.goal, proposer.rng
    shapes = slots(goal.symbols, sizes)
    groups = [proposer.grounded(group, sizes) for group in wanted]
    if not all(groups) or not 0 < sum(height * width for height, width in shapes.values()) <= Coverage.MOST_UNKNOWNS:
        return None
    parts = {hypothesis: atoms(hypothesis, rng) for hypothesis in proposer.grounded(proposer.needs, sizes)}
    simple = [atom for found in parts.values() for atom in found]
    # Such as a minimum or a rank. They are checked at the solutions of the rest.
    unsolved = tuple(hypothesis for hypothesis, found in parts.items() if not (found and all(map(_is_solved, found))))
    equations = residuals(simple)
    nonzero = [relu(_FAR - sum(inner(term, term) for term in group)) for group in groups]
    inequalities = sum(atom.op in ("le", "lt") for atom in simple)
    scales = np.resize(_SCALES, Coverage.STARTS)[:, None, None]
    for room in (_ROOM, Fraction(0)) if inequalities else (Fraction(0),):
        excesses = [relu(excess) for atom in simple if (excess := _excess(atom, room)) is not None]
        starts = {name: scales * rng.standard_normal((Coverage.STARTS, *shape)) for name, shape in shapes.items()}
        if equations:
            # Pulled away from zero too early, the starts stall near the branch of solutions that is ruled out.
            for name, solved in EquationSolver(equations, sizes, starts, rng).solutions().items():
                starts[name][: len(solved) : 2] = solved[::2]
        # The zero leaves the solver something to solve when no hypothesis has a residual.
        solver = EquationSolver([ZERO, *equations, *nonzero, *excesses], sizes, starts, rng)
        if count := len(solver.points):
            values = solver.solutions()
            on_grid = {name: np.rint(array * _GRID) / _GRID for name, array in values.items()}
            batches = [Batch(sizes, list(shapes), count, on_grid).screened(goal)]
            if not batches[0].screening.met.any() and (plain := solver.rounded()):
                batches.append(Batch.of(plain).screened(goal))
            finite = np.all([largest(array) <= _FARTHEST for array in values.values()], axis=0)
            shortfall = screen(Goal(le(0, 0), unsolved, keeps_quantifiers=True), sizes, values, count).shortfall
            exist = bool((finite & (shortfall < _MET)).any())
            return Solutions(exist, batches, inequalities)
    return Solutions(False, [], inequalities)


def _is_solved(atom: Term) -> bool:
    return bool(residuals([atom])) or _excess(atom, _ROOM) is not None


def _excess(atom: Term, room: Fraction) -> Term | None:
    """What is at most zero where a simple statement holds with that much room, if it is an inequality of some kind."""
    op, args = atom.op, atom.args
    if any(part.op == "rank" for part in subterms(atom)):
        # It has no slope to follow.
        return None
    if op in ("lt", "pd", "ne", "invertible", "full_rank"):
        room = max(room, _STRICT)
    if op in ("le", "lt"):
        return args[0] - args[1] + room
    if op in ("psd", "pd"):
        return room - lambda_min((args[0] + args[0].T) / 2)
    if op == "ne":
        return room - inner(args[0] - args[1], args[0] - args[1])
    if op in ("invertible", "full_rank"):
        return room - sigma_min(args[0])
    return None
