"""The options that several commands share."""

from __future__ import annotations

import math
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from proofcheck.judge.result import ENGINES, Options
from proofcheck.run.messages import Limits
from proofcheck.suggestions import suggestion

PATH = click.Path(path_type=Path)
Command = Callable[..., Any]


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


def count_option(
    name: str, least: int, most: int | None, default: int | None, help: str
) -> Callable[[Command], Command]:
    kind = click.IntRange(least, most)
    kind.name = "integer"
    return click.option(name, type=kind, default=default, show_default=True, metavar="N", help=help)


_CHECKING_OPTIONS = (
    count_option("--seed", 0, None, Options.seed, "Seed of the random instances."),
    count_option("--digits", 15, 10_000, Options.digits, "Digits of the precise instances."),
    count_option("--instances", 1, 10_000_000, None, "Instances of each claim that are decided precisely."),
    click.option(
        "--engines",
        default=",".join(ENGINES),
        callback=_engines,
        show_default=True,
        metavar="LIST",
        help="The engines to use.",
    ),
    count_option("--effort", 1, 10_000, Options.effort, "Search this many times as long for a counterexample."),
    click.option(
        "--timeout",
        type=float,
        callback=_seconds,
        metavar="SECONDS",
        help=f"Time for one claim.  [default: {Limits.seconds:g} times the effort]",
    ),
    count_option("--memory", 200, None, Limits.megabytes, "Megabytes for one worker process."),
    click.option("--no-cache", is_flag=True, help="Check anew, and keep no result for later runs."),
)


def checking_options(command: Command) -> Command:
    """Give a command the options of a check, as its arguments `options` and `limits`."""

    def gathered(timeout: float | None, memory: int, no_cache: bool, **arguments: Any) -> Any:
        options = Options(**{key: arguments.pop(key) for key in ("seed", "digits", "instances", "engines", "effort")})
        limits = Limits(timeout or Limits.seconds * options.effort, memory, cache=not no_cache)
        return command(options=options, limits=limits, **arguments)

    gathered.__doc__ = command.__doc__
    for option in reversed(_CHECKING_OPTIONS):
        option(gathered)
    return gathered


paths_argument = click.argument("paths", nargs=-1, type=PATH, metavar="[PATH]...")
root_option = click.option(
    "--root", "boundary", type=PATH, metavar="FOLDER", help="A paper may read the files below it.  [default: its own]"
)
filter_option = click.option("-k", "text", metavar="TEXT", help="Only the claims with this in their id or title.")
