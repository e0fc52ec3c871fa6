"""Eigenvalues, singular values and singular vectors."""

from __future__ import annotations

from proofcheck.core.meaning.spectra import eigenvalues, singular_values
from proofcheck.core.meaning.structure import entry
from proofcheck.numbers.system import System, transposed
from proofcheck.numbers.values import Array
from proofcheck.ops.registry import implement, summed
from proofcheck.ops.relations import symmetric_part


def _polar_value(system: System, a: Array) -> Array:
    if a.shape[1] < a.shape[2]:
        return transposed(_polar_value(system, transposed(a)))
    values, vectors = system.eigh(system.matmul(transposed(a), a))
    return system.matmul(system.matmul(a, vectors), transposed(vectors) / system.function("sqrt", values))


implement(
    "eigenvalues",
    value=lambda system, s: system.eigenvalues(symmetric_part(system, s)),
    magnitude=summed,
    numpy="np.linalg.eigvalsh(<0:L>)[::-1, None]",
)
implement(
    "singular_values",
    value=lambda system, a: system.singular_values(a),
    magnitude=summed,
    numpy="np.linalg.svd(<0:L>, compute_uv=False)[:, None]",
)
implement(
    "eigenvalue",
    r"\lambda_{<1>}\left(<0>\right)",
    irrational=True,
    evaluate=lambda evaluate, term: evaluate(entry(eigenvalues(term.args[0]), term.args[1], 1)),
    numpy="np.linalg.eigvalsh(<0:L>)[-<1:a>]",
)
implement(
    "sigma",
    r"\sigma_{<1>}\left(<0>\right)",
    irrational=True,
    evaluate=lambda evaluate, term: evaluate(entry(singular_values(term.args[0]), term.args[1], 1)),
    numpy="np.linalg.svd(<0:L>, compute_uv=False)[<1:s> - 1]",
)
implement("lambda_max", r"\lambda_{\max}\left(<0>\right)")
implement("lambda_min", r"\lambda_{\min}\left(<0>\right)")
implement("sigma_max", r"\sigma_{\max}\left(<0>\right)", reads=[r"s_{\max}(<0>)"])
implement("sigma_min", r"\sigma_{\min}\left(<0>\right)", reads=[r"s_{\min}(<0>)"])
implement(
    "spectral_radius",
    r"\rho\left(<0>\right)",
    irrational=True,
    value=lambda system, a: system.spectral_radius(a),
    magnitude=summed,
    numpy="abs(np.linalg.eigvals(<0:L>)).max()",
)
implement("polar", irrational=True, value=_polar_value)
# The number systems need not agree on this basis.
implement(
    "top_left",
    irrational=True,
    sizes=(1,),
    value=lambda system, a, count: system.eigh(system.matmul(a, transposed(a)))[1][:, :, :count],
    numpy="np.linalg.svd(<0:L>).U[:, :<1>]",
)
implement("left_singular", r"U_{<1>}\left(<0>\right)")
