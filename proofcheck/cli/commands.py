"""The commands and their options. Each imports its work when it is called, so that `--help` is quick."""

from __future__ import annotations

import io
import math
import re
import shlex
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from proofcheck.cli import INTERRUPTED
from proofcheck.errors import WrongCall, suggestion
from proofcheck.judge.result import ENGINES, Options
from proofcheck.run.messages import Limits, Stopped

_PATH = click.Path(path_type=Path)
Command = Callable[..., Any]


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(errors="backslashreplace")
        try:
            ctx.exit(super().invoke(ctx) or 0)
        except (KeyboardInterrupt, Stopped):
            ctx.exit(INTERRUPTED)
        except BrokenPipeError:
            raise
        except (WrongCall, OSError) as error:
            from proofcheck.semantics.markup import printable

            click.echo(f"Error: {printable(str(error))}", err=True)
            ctx.exit(2)


class _TakesNegatives(click.Command):
    """A statement such as "-log(t) >= 1 - t" is no option."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        return super().parse_args(ctx, [f" {arg}" if re.match(r"-[^-].*[=<>(]", arg) else arg for arg in args])


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(package_name="proofcheck")
def proofcheck() -> None:
    """Check the matrix calculus of a paper, claim by claim."""


def _engines(ctx: click.Context, parameter: click.Parameter, value: str) -> tuple[str, ...]:
    names = value.replace(",", " ").split()
    for name in names or [value]:
        if name not in ENGINES:
            raise click.BadParameter(f"{name!r} is none of {', '.join(ENGINES)}{suggestion(name, ENGINES)}")
    return tuple(engine for engine in ENGINES if engine in names)


def _seconds(ctx: click.Context, parameter: click.Parameter, value: float | None) -> float | None:
    if value is not None and (math.isnan(value) or value <= 0):
        raise click.BadParameter(f"{value:g} is no positive number of seconds")
    return value


def _count(name: str, least: int, most: int | None, default: int | None, help: str) -> Callable[[Command], Command]:
    kind = click.IntRange(least, most)
    kind.name = "integer"
    return click.option(name, type=kind, default=default, show_default=True, metavar="N", help=help)


_CHECKING_OPTIONS = (
    _count("--seed", 0, None, Options.seed, "Seed of the random instances."),
    _count("--digits", 15, 10_000, Options.digits, "Digits of the precise instances."),
    _count("--instances", 1, 10_000_000, None, "Instances of each claim that are decided precisely."),
    click.option(
        "--engines",
        default=",".join(ENGINES),
        callback=_engines,
        show_default=True,
        metavar="LIST",
        help="The engines to use.",
    ),
    _count("--effort", 1, 10_000, Options.effort, "Search this many times as long for a counterexample."),
    click.option(
        "--timeout",
        type=float,
        callback=_seconds,
        metavar="SECONDS",
        help=f"Time for one claim.  [default: {Limits.seconds:g} times the effort]",
    ),
    _count("--memory", 200, None, Limits.megabytes, "Megabytes for one worker process."),
)


def _checks(command: Callable[..., int]) -> Callable[..., int]:
    """Give a command the options of a check, as its arguments `options` and `limits`."""

    def gathered(timeout: float | None, memory: int, **arguments: Any) -> int:
        options = Options(**{key: arguments.pop(key) for key in ("seed", "digits", "instances", "engines", "effort")})
        return command(options=options, limits=Limits(timeout or Limits.seconds * options.effort, memory), **arguments)

    gathered.__doc__ = command.__doc__
    for option in reversed(_CHECKING_OPTIONS):
        option(gathered)
    return gathered


_paths = click.argument("paths", nargs=-1, type=_PATH, metavar="[PATH]...")
_filter = click.option("-k", "text", metavar="TEXT", help="Only the claims with this in their id or title.")


@proofcheck.command("run", short_help="Check claim files and write a report.")
@_paths
@_filter
@click.option("--out", type=_PATH, default="reports", show_default=True, metavar="FOLDER", help="For the report.")
@_count("--jobs", 1, 1024, None, "Claims checked side by side.  [default: one a core]")
@click.option("--replay", type=_PATH, multiple=True, metavar="REPORT", help="Try its counterexamples first.")
@click.option("--watch", is_flag=True, help="Check again whenever a file is saved.")
@click.option("--scheduler", metavar="ADDRESS", help="Check on the Dask cluster with this scheduler.")
@_checks
def run(**arguments: Any) -> int:
    """Check the claim files under the paths, and write index.html, README.md and report.json.

    With no path, it takes identities/ in the current folder, or else the installed library of claims.

    Exits 0 when no claim fails, 1 when one does, and 2 on a wrong call, a file that does not load, or no claims.
    """
    from proofcheck.cli.running import Run

    return Run(**arguments).carry_out()


@proofcheck.command("try", short_help="Check one statement, with its shapes inferred.", cls=_TakesNegatives)
@click.argument("statement")
@click.option("--given", multiple=True, metavar="HYPOTHESIS", help='Such as "pd(A)". May be repeated.')
@click.option("--shape", "shapes", multiple=True, metavar="SHAPE", help='Such as "A: m x n", "x: n" or "t: scalar".')
@_checks
def try_(**arguments: Any) -> int:
    """Check one statement, such as "inv(A @ B) == inv(B) @ inv(A)", at the most general shapes that fit.

    Capitals are matrices, small letters are vectors or scalars, and I is the identity. Exits as run does.
    """
    from proofcheck.cli.single import try_statement

    return try_statement(**arguments)


@proofcheck.command("new", short_help="Write a first claim file.")
@click.argument("name")
def new(name: str) -> None:
    """Write identities/NAME.py, with two claims to start from. It never overwrites."""
    from proofcheck.cli.template import create
    from proofcheck.cli.terminal import say

    path = create(name)
    say(f"Wrote {path}. Check it with: proofcheck run {shlex.quote(str(path))}")


@proofcheck.command("list", short_help="List claims without checking them.")
@_paths
@_filter
def list_(**arguments: Any) -> int:
    """List the id and title of each claim that run would check."""
    from proofcheck.cli.single import list_claims

    return list_claims(**arguments)


@proofcheck.command("show", short_help="Check one claim and explain the result.")
@click.argument("name")
@_paths
@_checks
def show(**arguments: Any) -> int:
    """Check the claim with this name or id, and print the evidence.

    For a claim that passes, it also says which hypotheses are needed and how sharp its constant is.
    """
    from proofcheck.cli import single

    return single.show(**arguments)


@proofcheck.command("verify", short_help="Check a certificate, without running any claim file.")
@click.argument("files", nargs=-1, required=True, type=_PATH, metavar="FILE...")
def verify(files: tuple[Path, ...]) -> int:
    """Replay each certificate in the kernel, and print the statement that it proves.

    Exits 0 when all are accepted, 1 when one is rejected, and 2 on a wrong call.
    """
    from proofcheck.cli.verifying import verify_all

    return verify_all(files)


@proofcheck.command("classify", short_help="Say whether a linear network is at a minimum or a saddle.")
@click.argument("file", type=_PATH, metavar="NET.npz")
@click.option("--tolerance", type=float, metavar="T", help="Below this, a relative gradient counts as zero.")
@click.option("--escape", type=_PATH, metavar="OUT.npz", help="At a saddle, save nearby weights of lower loss.")
@click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
def classify(**arguments: Any) -> None:
    """Classify a deep linear network as a global minimum, a saddle or not critical.

    The file holds the arrays X, Y, W1, W2, ..., as numpy.savez writes them.
    """
    from proofcheck.cli.classifying import classify_file

    classify_file(**arguments)
