"""`proofcheck new`."""

from __future__ import annotations

from pathlib import Path

from proofcheck.errors import WrongCall
from proofcheck.run.writing import write_new

_TEMPLATE = '''\
"""Each Claim below is checked by `proofcheck run`. Replace them with your own."""

from proofcheck import Claim, Matrix, dims, fro, grad, sigma_min

# The set-up, as in a paper: the sizes, then the symbols.
m, n, p = dims("m n p")
A, X, B = Matrix("A", m, n), Matrix("X", n, p), Matrix("B", m, p)

loss = fro(A @ X - B) ** 2 / 2

# An identity. It is claimed for all sizes and all values.
gradient = Claim(grad(loss, X) == A.T @ (A @ X - B), title="The gradient of least squares")

# An inequality with a hypothesis. Take the hypothesis away to see a counterexample.
lower_bound = Claim(fro(A @ X) >= sigma_min(A) * fro(X), given=[m >= n], title="A tall matrix stretches")
'''


def create(name: str) -> Path:
    """A plain name goes into identities/; a path is taken as it is."""
    file = f"{name.removesuffix('.py')}.py"
    path = Path(file)
    if path.name.startswith("."):
        raise WrongCall(f"{name!r} is no name for a claim file; try one such as lemmas")
    if path.name == file:
        path = "identities" / path
    write_new(path, _TEMPLATE.encode())
    return path
