"""The factors of a matrix, its triangles, and the p-norm of a vector."""

from __future__ import annotations

import numpy as np

from proofcheck.numbers import factorisations
from proofcheck.numbers.system import NARROW, System, Unable, largest
from proofcheck.numbers.values import Array
from proofcheck.ops.registry import carried, implement
from proofcheck.ops.relations import symmetric_part
from proofcheck.ops.spellings import called


def _numpy(name: str) -> str:
    """The source of that function, after that of those that it may call."""
    sources = factorisations.NUMPY_FACTORS.split("\n\n")
    last = next(k for k, source in enumerate(sources) if source.startswith(f"def {name}("))
    return "\n\n".join(sources[: last + 1])


def _powers(system: System, bases: Array, exponent: Array) -> Array:
    """Of numbers from 0, to a positive exponent."""
    signs = system.signs(bases)
    if (signs >= NARROW).any():
        raise Unable("a power of a number so near zero")
    powers = system.power(*np.broadcast_arrays(np.where(signs == 0, system.number(1), bases), exponent))
    return np.where(signs == 0, system.number(0), powers)


def _p_norm(system: System, x: Array, p: Array) -> Array:
    # In a rounded system, a high power of the entries themselves would leave its range.
    unit = system.scalar(1)
    if system.noise is not None:
        unit = np.where(largest(x) > 0, largest(x), system.number(1))[:, None, None]
    total = _powers(system, system.function("abs", x) / unit, p).sum(axis=1, keepdims=True)
    return unit * _powers(system, total, system.scalar(1) / p)


implement(
    "eigenbasis",
    r"Q\left(<0>\right)",
    irrational=True,
    value=lambda system, s, guide: factorisations.eigenbasis(system, symmetric_part(system, s), guide),
    magnitude=lambda result, s, guide: largest(result),
    numpy=_numpy("eigenbasis"),
)
for name, letter in (("left_factor", "U"), ("right_factor", "V")):
    implement(
        name,
        rf"{letter}\left(<0>\right)",
        irrational=True,
        value=getattr(factorisations, name),
        magnitude=lambda result, a, guide: largest(result),
        numpy=_numpy(name),
    )
for name, factor in (("svd_left", "U"), ("svd_values", "s"), ("svd_right", "V")):
    implement(name, rf"\operatorname{{svd}}_{{\mathrm{{{factor}}}}}\left(<0>\right)")
implement("eigh_vectors", r"\operatorname{eigvecs}\left(<0>\right)")
implement("eigh_values", r"\operatorname{eigvals}\left(<0>\right)")
implement("qr_basis", r"\operatorname{qr}_{\mathrm{Q}}\left(<0>\right)")
implement("qr_triangle", r"\operatorname{qr}_{\mathrm{R}}\left(<0>\right)")
implement("tril", value=factorisations.lower_triangle, magnitude=carried, numpy="np.tril(<0:L>)")
implement(
    "cholesky",
    r"\operatorname{chol}\left(<0>\right)",
    reads=called("cholesky"),
    irrational=True,
    value=lambda system, s: factorisations.cholesky(system, symmetric_part(system, s)),
    numpy="np.linalg.cholesky(<0:L>)",
)
implement(
    "norm_p",
    r"\left\|<0>\right\|_{<1>}",
    irrational=True,
    value=_p_norm,
    numpy="np.linalg.norm(np.ravel(<0>), <1>)",
)
