"""`proofcheck verify`."""

from __future__ import annotations

from pathlib import Path

import click

from proofcheck.cli.output import say
from proofcheck.errors import WrongCall


@click.command("verify", short_help="Check a certificate, without running any claim file.")
@click.argument("files", nargs=-1, required=True, type=click.Path(path_type=Path), metavar="FILE...")
def verify(files: tuple[Path, ...]) -> int:
    """Replay each certificate in the kernel, and print the statement that it proves.

    Exits 0 when all are accepted, 1 when one is rejected, and 2 on a wrong call.
    """
    from proofcheck.certificates.reading import verify_file
    from proofcheck.core.certificates import PREMISE
    from proofcheck.core.terms import Rejected

    for file in files:
        if not file.is_file():
            raise WrongCall(f"{file} is no file; a run writes its certificates to reports/certificates/")
    rejected = False
    for file in files:
        try:
            statement = verify_file(file)
        except Rejected as error:
            rejected = True
            say(f"{file}: rejected: {error}")
        else:
            say(f"{file}: {'conditional; it shows that this follows' if PREMISE in statement else 'proved'}:")
            for line in statement.split("\n"):
                say(f"  {line}")
    return int(rejected)
