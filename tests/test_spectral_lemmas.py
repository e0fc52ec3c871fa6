"""The spectral theorem, where random matrices seldom go, and the letter that it brings into proofs."""

import numpy as np
import pytest
from kernel_oracle import World

from proofcheck.core.kernel.formulas import Meter, eq, implies
from proofcheck.core.kernel.lemmas import confirm
from proofcheck.core.kernel.normal import Algebra
from proofcheck.core.kernel.rules import Context, check
from proofcheck.core.terms import Rejected, node, number
from proofcheck.lemmas.notation import eigenvectors, eye, matrix, symmetric, trace, zeros

SPECIAL = {
    "negative scalar": [[-2]],
    "all tied": 3 * np.eye(3),
    "tied above zero": [[2, 1, 1], [1, 2, 1], [1, 1, 2]],
    "tied at zero": np.ones((3, 3)),
    "opposite eigenvalues": [[0, 1], [1, 0]],
    "skew": [[0, 1], [-1, 0]],
    "nilpotent": [[0, 1, 0], [0, 0, 1], [0, 0, 0]],
}
SIZE = node("dim", data="n")
SQUARE = matrix("S", SIZE, SIZE)


def cited(name, *args):
    return Context((), Algebra((), Meter(10**6))).proves(node("axiom", *args, data=name))


@pytest.mark.parametrize("kind", SPECIAL)
def test_the_decompositions_hold_at_ties_and_without_symmetry(kind):
    value = np.array(SPECIAL[kind], dtype=float)
    size = number(len(value))
    a = matrix("A", size, size)
    world = World(0, {a: value})
    assert world.holds(cited("spectral", a, size))
    assert world.holds(cited("polar_factor", a, size, size))
    assert world.holds(cited("nuclear_trace", a, size, size))


@pytest.mark.parametrize("other", [eigenvectors(SQUARE), eigenvectors(SQUARE.T), eye(SIZE)])
def test_the_normal_form_takes_no_symmetry_of_the_eigenvectors_for_granted(other):
    claim = eq(eigenvectors(SQUARE).T, other)
    with pytest.raises(Rejected, match="does not multiply out"):
        check(claim, node("combine", claim, zeros(SIZE, SIZE)))


def test_spectrum_takes_the_premise_of_a_transpose_as_stored_proofs_write_it():
    """They have `S.T == S`, where substitution in the lemma gives `S.T == S.T.T`."""
    premise = symmetric(SQUARE.T)
    sums = node("apply", node("axiom", SQUARE.T, SIZE, data="spectrum"), node("assumed", premise))
    total = cited("spectrum", SQUARE.T, SIZE).args[1].args[0]
    assert total.args[0] is trace(SQUARE.T @ eye(SIZE))
    confirm(check(implies(premise, total), node("suppose", premise, node("part", sums, number(0)))).cited)
