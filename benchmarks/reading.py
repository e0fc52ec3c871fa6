"""The CPU time of reading a paper up to its links, before any check, beside pylatexenc's bare parse of the same files.

That is the files, the macros, the context of each link, and its likeliest reading without hypotheses. The other
readings and those of the hypotheses are made when a check asks for them, and are not timed here.

Usage: python benchmarks/reading.py [MAIN.tex ...]   (by default, made-up papers of 250 to 2,000 displays)
"""

import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from pylatexenc.latexwalker import LatexWalker

from proofcheck.judge.checking import working
from proofcheck.language.latex.context.walking import find_links
from proofcheck.language.latex.reading import read_document

SIZES = (250, 1000, 2000)
DISPLAYS_OF_A_SECTION = 5
PREAMBLE = r"""\documentclass{article}
\usepackage{amsmath,amsthm}
\newcommand{\R}{\mathbb{R}}
\newcommand{\sq}[1]{\left\| #1 \right\|_2^2}
\def\*#1{\mathbf{#1}}
\DeclareMathOperator{\tr}{tr}
\newtheorem{lemma}{Lemma}
\begin{document}
"""
# Each section has numbers of its own in place of NUMBER, so that no formula is read from a cache.
SECTION = r"""\section{A penalised fit}
We now return to the linear model, and study how a quadratic penalty changes the estimate. Let $\*M \in \R^{p \times q}$
be the design, let $\*b \in \R^p$ hold the observations, and fix a weight $\rho > 0$. The objective that we minimise is
\begin{equation}\label{objectiveNUMBER}
  F(\*u) = \sq{\*M \*u - \*b} + NUMBER \rho \sq{\*u} ,
\end{equation}
which is strongly convex whatever the rank of the design. It will be convenient to abbreviate its curvature by
\[
  \*S = \*M^\top \*M + NUMBER \rho I .
\]
\begin{lemma}
For every $\*u \in \R^q$, the gradient of the objective in \eqref{objectiveNUMBER} is
\begin{equation}
  \nabla F(\*u) = 2 \*S \*u - 2 \*M^\top \*b .
\end{equation}
\end{lemma}
\begin{proof}
We expand both squares and collect the terms of equal degree, which gives
\begin{align*}
  F(\*u) &= \*u^\top \*M^\top \*M \*u - 2 \*b^\top \*M \*u + \sq{\*b} + NUMBER \rho \*u^\top \*u \\
  &= \*u^\top \*S \*u - 2 \*b^\top \*M \*u + \sq{\*b} .
\end{align*}
The claim follows by differentiating each term, since the curvature is symmetric.
\end{proof}
The number of parameters that the fit really uses is smaller than the dimension, as one sees from
\[
  \tr\left( \*S^{-1} \*M^\top \*M \right) = q - NUMBER \rho \tr\left( \*S^{-1} \right) .
\]

"""


def made_up(folder, displays):
    sections = (SECTION.replace("NUMBER", str(2 + k)) for k in range(displays // DISPLAYS_OF_A_SECTION))
    path = Path(folder, f"made_up_{displays}.tex")
    path.write_text(PREAMBLE + "".join(sections) + "\\end{document}\n", "utf-8")
    return path


def timed(function, *arguments):
    start = time.process_time()
    return function(*arguments), time.process_time() - start


def row(path):
    with working():
        document, expanding = timed(read_document, path)
        paper, linking = timed(find_links, document)
        _, parsing = timed(lambda: [LatexWalker(source.text).get_latex_nodes() for source in document.sources])
    figures = (expanding, linking, parsing, (expanding + linking) / parsing)
    return [path.name, f"{len(document.displays()):,}", f"{len(paper.links):,}", *[f"{x:.2f}" for x in figures]]


def main(arguments):
    print("| paper | displays | links | files and macros, s | formulas and context, s | pylatexenc, s | ratio |")
    print("| --- | --- | --- | --- | --- | --- | --- |")
    # A fresh process for each paper, so that none gains from the terms of another.
    with tempfile.TemporaryDirectory() as folder, ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
        for cells in pool.map(row, [*map(Path, arguments)] or [made_up(folder, size) for size in SIZES]):
            print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
