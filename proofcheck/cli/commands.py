"""The `proofcheck` command: it finds a subcommand, and turns its outcome into an exit code."""

from __future__ import annotations

import io
import sys
from typing import Any

import click

from proofcheck.cli import COULD_NOT_RUN, INTERRUPTED
from proofcheck.cli.output import say
from proofcheck.cli.verifying import verify
from proofcheck.errors import WrongCall


class _Commands(click.Group):
    """The commands other than `verify` load on demand, so that who audits that one need not read them."""

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.commands:
            self._add_the_others()
        return super().get_command(ctx, cmd_name)

    def list_commands(self, ctx: click.Context) -> list[str]:
        self._add_the_others()
        return super().list_commands(ctx)

    def _add_the_others(self) -> None:
        from proofcheck.cli.subcommands import SUBCOMMANDS

        for command in SUBCOMMANDS:
            self.add_command(command)

    def invoke(self, ctx: click.Context) -> Any:
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(errors="backslashreplace")
        try:
            ctx.exit(super().invoke(ctx) or 0)
        except KeyboardInterrupt:
            ctx.exit(INTERRUPTED)
        except BrokenPipeError:
            raise  # click ends quietly.
        except (WrongCall, OSError) as error:
            say(f"Error: {error}", err=True)
            ctx.exit(COULD_NOT_RUN)


@click.group(
    cls=_Commands,
    commands=[verify],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(package_name="proofcheck")
def proofcheck() -> None:
    """Check the matrix calculus of a paper, claim by claim."""
