"""Putting a report in its folder: whole, unmixed with another, and over nothing but our own files."""

from __future__ import annotations

import os
import shutil
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from proofcheck.errors import WrongCall
from proofcheck.report.document import Unreadable, is_ours, proofs_in, read
from proofcheck.report.github import LATER_PAGE
from proofcheck.run.locking import locked

_PAGES = ("index.html", "README.md", "report.json")
"""In the order in which they are put in place, after the certificates."""
_LOCK, _STAGE = ".proofcheck-lock", ".proofcheck-unfinished"


def refuse_unfit(folder: Path) -> None:
    """Before the run, so that no work is lost."""
    certificates = folder / "certificates"
    for wanted in (folder, certificates):
        nearest = next(path for path in (wanted, *wanted.absolute().parents) if os.path.lexists(path))
        if not nearest.is_dir():
            raise WrongCall(f"{nearest} is not a folder, so the report cannot go there; choose another with --out")
        if not os.access(nearest, os.W_OK | os.X_OK):
            raise WrongCall(f"{nearest} cannot be written to; choose another folder with --out")
    _refuse_foreign([*(folder / name for name in _PAGES), *_certificates(folder), *_later_pages(folder)])


def write(folder: Path, files: Mapping[str, str]) -> None:
    """Every file is complete on disk before the first replaces an old one. Raises OSError."""
    stage = folder / _STAGE
    folder.mkdir(parents=True, exist_ok=True)
    with locked(folder / _LOCK):
        _refuse_foreign(folder / name for name in files)
        names = [name for name in files if name not in _PAGES] + [name for name in _PAGES if name in files]
        stale = _named_certificates(folder) - {*files}
        shutil.rmtree(stage, ignore_errors=True)
        try:
            stage.mkdir()
            for position, name in enumerate(names):
                with (stage / str(position)).open("wb") as file:
                    file.write(files[name].encode("utf-8", "backslashreplace"))
                    if name in _PAGES:
                        file.flush()
                        os.fsync(file.fileno())
                (folder / name).parent.mkdir(exist_ok=True)
            for position, name in enumerate(names):
                (stage / str(position)).replace(folder / name)
        finally:
            shutil.rmtree(stage, ignore_errors=True)
        for path in _certificates(folder):
            if f"certificates/{path.name}" in stale and is_ours(path):
                path.unlink()
        for path in _later_pages(folder):
            if path.name not in files and is_ours(path):
                path.unlink()
        with suppress(OSError):  # It stays unless it is empty.
            (folder / "certificates").rmdir()


def refuse_existing(path: Path) -> None:
    if os.path.lexists(path):
        raise WrongCall(f"{path} exists already, and stays as it is; choose another name")


def write_new(path: Path, content: bytes) -> None:
    """A file that is not there yet. Half of it is never left behind."""
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with path.open("xb") as file:
            file.write(content)
    except FileExistsError:
        refuse_existing(path)
        raise
    except OSError:
        path.unlink(missing_ok=True)
        raise


def _named_certificates(folder: Path) -> set[str]:
    """Those of the report that is there now. A copy that the user has kept under another name is not among them."""
    try:
        claims = read(folder / "report.json")["claims"]
    except Unreadable:
        return set()
    return {part[key].get("file") for claim in claims for _, part, key in proofs_in(claim, "")}


def _certificates(folder: Path) -> list[Path]:
    return sorted((folder / "certificates").glob("[!.]*.json"))


def _later_pages(folder: Path) -> list[Path]:
    return sorted(path for path in folder.glob("*.md") if LATER_PAGE.fullmatch(path.name))


def _refuse_foreign(paths: Iterable[Path]) -> None:
    for path in paths:
        if os.path.lexists(path) and not is_ours(path):
            raise WrongCall(f"{path} was not written by proofcheck, and stays; move it, or choose another --out")
