"""`proofcheck verify`."""

from __future__ import annotations

from pathlib import Path

import click

from proofcheck.cli.output import say
from proofcheck.errors import WrongCall


@click.command("verify", short_help="Check a certificate, without running any claim file.")
@click.argument("paths", nargs=-1, required=True, type=click.Path(path_type=Path), metavar="PATH...")
def verify(paths: tuple[Path, ...]) -> int:
    """Replay each certificate in the kernel, and print the statement that it proves. A folder stands for
    the certificates of the report in it.

    Exits 0 when all are accepted, 1 when one is rejected, and 2 on a wrong call.
    """
    from proofcheck.certificates.reading import verify_file
    from proofcheck.core.certificates import PREMISE
    from proofcheck.core.terms import Rejected

    rejected = False
    for file in [file for path in paths for file in _certificates(path)]:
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


def _certificates(path: Path) -> list[Path]:
    is_report = (path / "report.json").exists() or (path / "certificates").is_dir()
    files = sorted((path / "certificates" if is_report else path).glob("*.json")) if path.is_dir() else [path]
    if not files or not all(file.is_file() for file in files):
        fault = "holds no certificates" if path.is_dir() and not files else "is no file, and no folder of files"
        raise WrongCall(f"{path} {fault}; a run writes its certificates to reports/certificates/")
    return files
