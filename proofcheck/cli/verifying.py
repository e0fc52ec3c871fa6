"""`proofcheck verify`."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from proofcheck.certificates import Rejected, verify_file
from proofcheck.cli.terminal import say
from proofcheck.errors import WrongCall


def verify_all(files: Sequence[Path]) -> int:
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
            say(f"{file}: proved:")
            for line in statement.split("\n"):
                say(f"  {line}")
    return int(rejected)
