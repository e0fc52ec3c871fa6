"""The inequalities among the theorems, taken at the terms of a claim."""

from __future__ import annotations

from proofcheck.core.kernel.words import Poly
from proofcheck.prove.scope import Effort, Scope
from proofcheck.prove.strategy.one_matrix import gather_functions_of_one_matrix
from proofcheck.prove.theories.entries import gather_entries
from proofcheck.prove.theories.entry_norms import gather_entry_norms, gather_p_norms
from proofcheck.prove.theories.indices import gather_ranges
from proofcheck.prove.theories.inner_products import gather_inner_products
from proofcheck.prove.theories.loewner import gather_loewner
from proofcheck.prove.theories.norm_sums import gather_norm_sums
from proofcheck.prove.theories.norms import gather_norms, gather_norms_by_rank
from proofcheck.prove.theories.perturbation import gather_perturbations
from proofcheck.prove.theories.ranks import gather_ranks
from proofcheck.prove.theories.rotations import gather_rotations
from proofcheck.prove.theories.scalars import gather_bounded_functions
from proofcheck.prove.theories.spectra import gather_spectra
from proofcheck.prove.theories.spectral_sums import gather_spectral_sums, gather_top_directions
from proofcheck.prove.theories.tangents import gather_tangents
from proofcheck.prove.theories.volumes import gather_volumes

_CHEAP = (
    gather_spectra,
    gather_spectral_sums,
    gather_rotations,
    gather_p_norms,
    gather_volumes,
    gather_ranks,
    gather_ranges,
    gather_tangents,
    gather_bounded_functions,
)
_DEAR = (
    gather_functions_of_one_matrix,
    gather_top_directions,
    gather_perturbations,
    gather_norms_by_rank,
    gather_norms,
    gather_norm_sums,
    gather_entries,
    gather_entry_norms,
    gather_inner_products,
    gather_loewner,
)


def gather_bounds(scope: Scope, goal: Poly, effort: Effort) -> None:
    """Take in what each subject has to offer for a goal that should be nonnegative."""
    for gather in (*_CHEAP, *_DEAR) if effort is Effort.ALL else _CHEAP:
        with scope.tentatively():
            gather(scope, goal)
    # The new bounds may have brought in new sizes.
    scope.letters.meet(goal)
    gather_ranges(scope, goal)
