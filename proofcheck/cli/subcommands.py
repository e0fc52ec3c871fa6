"""Each command but `verify`. They import their work when they are called, so that `--help` is quick."""

from __future__ import annotations

import re
import shlex
from pathlib import Path
from typing import Any

import click

from proofcheck.cli.options import PATH, checking_options, count_option, filter_option, paths_argument, root_option
from proofcheck.cli.output import say


class _TakesNegatives(click.Command):
    """A statement such as "-log(t) >= 1 - t" is no option."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        return super().parse_args(ctx, [f" {arg}" if re.match(r"-[^-].*[=<>(]", arg) else arg for arg in args])


@click.command("run", short_help="Check a paper or claim files, and write a report.")
@paths_argument
@filter_option
@click.option("--out", type=PATH, default="reports", show_default=True, metavar="FOLDER", help="For the report.")
@count_option("--jobs", 1, 1024, None, "Claims checked side by side.  [default: one a core]")
@click.option("--replay", type=PATH, multiple=True, metavar="REPORT", help="Try its counterexamples first.")
@click.option("--watch", is_flag=True, help="Check again whenever a file is saved.")
@click.option("--scheduler", metavar="ADDRESS", help="Check on the Dask cluster with this scheduler.")
@root_option
@click.option(
    "--format",
    type=click.Choice(["text", "github", "sarif"]),
    default="text",
    show_default=True,
    help="Of the findings on the standard output.",
)
@checking_options
def run(**arguments: Any) -> int:
    """Check papers and claim files, and write index.html, README.md and report.json.

    A paper is a .tex, .md or .ipynb file, or a .zip or .tar.gz of one. A folder means the claim files below it.
    With no path, it takes identities/ in the current folder, or else the installed library of claims.

    Exits 0 when no claim fails, 1 when one does, and 2 on a wrong call, a file that does not load, or no claims.
    """
    from proofcheck.cli.running import Run

    return Run(**arguments).carry_out()


@click.command("try", short_help="Check one statement, with its shapes inferred.", cls=_TakesNegatives)
@click.argument("statement")
@click.option("--given", multiple=True, metavar="HYPOTHESIS", help='Such as "pd(A)". May be repeated.')
@click.option("--shape", "shapes", multiple=True, metavar="SHAPE", help='Such as "A: m x n", "x: n" or "t: scalar".')
@checking_options
def try_(**arguments: Any) -> int:
    """Check one statement, such as "inv(A @ B) == inv(B) @ inv(A)", at the most general shapes that fit.

    Between dollar signs, the statement or a hypothesis is LaTeX. Capitals are matrices, small letters are vectors or
    scalars, and I is the identity. Exits as run does.
    """
    from proofcheck.cli.single import try_statement

    return try_statement(**arguments)


@click.command("new", short_help="Write a first claim file.")
@click.argument("name")
@click.option("--from", "paper", type=PATH, metavar="PAPER", help="Check this paper, and write its readings.")
@root_option
@checking_options
def new(name: str, paper: Path | None, **arguments: Any) -> None:
    """Write identities/NAME.py, with two claims to start from or the links of a paper. It never overwrites."""
    from proofcheck.cli.template import create, transcribe

    path = create(name) if paper is None else transcribe(name, paper, **arguments)
    say(f"Wrote {path}. Check it with: proofcheck run {shlex.quote(str(path))}")


@click.command("list", short_help="List claims without checking them.")
@paths_argument
@filter_option
@root_option
def list_(**arguments: Any) -> int:
    """List the id and title of each claim that run would check."""
    from proofcheck.cli.single import list_claims

    return list_claims(**arguments)


@click.command("show", short_help="Check one claim and explain the result.")
@click.argument("name")
@paths_argument
@root_option
@checking_options
def show(**arguments: Any) -> int:
    """Check the claim with this name or id, and print the evidence.

    For a claim that passes, it also says which hypotheses are needed and how sharp its constant is.
    """
    from proofcheck.cli import single

    return single.show(**arguments)


@click.command("classify", short_help="Say whether a linear network is at a minimum or a saddle.")
@click.argument("file", type=PATH, metavar="NET.npz")
@click.option("--tolerance", type=float, metavar="T", help="Below this, a relative gradient counts as zero.")
@click.option("--escape", type=PATH, metavar="OUT.npz", help="At a saddle, save nearby weights of lower loss.")
@click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
def classify(**arguments: Any) -> None:
    """Classify a deep linear network as a global minimum, a saddle or not critical.

    The file holds the arrays X, Y, W1, W2, ..., as numpy.savez writes them.
    """
    from proofcheck.cli.classifying import classify_file

    classify_file(**arguments)


SUBCOMMANDS = (run, try_, new, list_, show, classify)
