"""`proofcheck new`."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

from proofcheck.cli.single import loaded
from proofcheck.display.printable import printable
from proofcheck.errors import WrongCall
from proofcheck.judge.result import Options
from proofcheck.language.latex.kinds import is_paper
from proofcheck.run.messages import Limits
from proofcheck.run.writing import refuse_existing, write_new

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
_HEAD = """\
# The links of {paper}, as proofcheck has read them. Each declares its own symbols, since a paper reuses its letters.

from fractions import Fraction

from proofcheck import *"""


def create(name: str) -> Path:
    path = _path_for(name)
    write_new(path, _TEMPLATE.encode())
    return path


def transcribe(name: str, paper: Path, boundary: Path | None, options: Options, limits: Limits) -> Path:
    """The paper is checked first, since the verdicts say which reading of a link counts."""
    path = _path_for(name)
    refuse_existing(path)
    if not is_paper(paper):
        raise WrongCall(f"--from takes a paper, such as paper.tex, and {paper} is none")
    with loaded([paper], boundary, options, limits) as session:
        if session.errors:
            raise WrongCall(f"{paper} could not be read, so nothing is written")
        jobs = [replace(session.job(entry), as_python=True) for entry in session.entries]
        checked = {job.entry: answer for job, answer in session.pool.checks(jobs)}
        if session.stop.is_set():
            raise KeyboardInterrupt
    head = _HEAD.format(paper=printable(paper.name))
    parts = [checked[job.entry].python or f"# {printable(job.entry.name)} could not be written." for job in jobs]
    write_new(path, "\n\n".join([head, *parts]).encode("utf-8", "backslashreplace") + b"\n")
    return path


def _path_for(name: str) -> Path:
    """A plain name goes into identities/; a path is taken as it is."""
    file = f"{name.removesuffix('.py')}.py"
    path = Path(file)
    if path.name.startswith("."):
        raise WrongCall(f"{name!r} is no name for a claim file; try one such as lemmas")
    return "identities" / path if path.name == file else path
