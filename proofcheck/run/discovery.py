"""Which files a run takes."""

from __future__ import annotations

import ast
import os
import re
import warnings
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from hashlib import blake2b, file_digest
from pathlib import Path

from proofcheck.errors import WrongCall
from proofcheck.language.latex.kinds import is_paper
from proofcheck.run.imports import imported_by, imported_names, library
from proofcheck.suggestions import suggestion

_FOREIGN_FOLDERS = frozenset({"__pycache__", "node_modules", "site-packages"})
_IMPORTS_US = re.compile(rb"^(from|import) proofcheck\b", re.MULTILINE)


@dataclass(frozen=True)
class Found:
    root: Path
    """The folder that ids start from."""
    paths: list[Path]
    files: list[Path]
    passed_over: list[Path]
    origin: str
    """Where the claims are from, in words that are the same on every machine."""
    boundary: Path | None = None
    """The folder that a paper may read, if it is not its own."""


def label(path: Path, root: Path) -> str:
    """A file's name in ids and reports, the same on every system and in every locale."""
    if path.is_relative_to(library()) and not _may_be_in_the_run(path, root):
        return f"proofcheck.library/{path.relative_to(library()).as_posix()}"
    relative = Path(os.path.relpath(path, root)).as_posix()
    return os.fsencode(relative).decode("utf-8", "backslashreplace")


def _may_be_in_the_run(path: Path, root: Path) -> bool:
    """What is installed below the root, as in a project's own virtual environment, is not."""
    return path.is_relative_to(root) and not any(map(_is_foreign, path.relative_to(root).parts))


def digest_of(path: Path) -> str:
    """Of a file's content; empty if it is gone."""
    try:
        if not path.is_file():
            return ""
        with path.open("rb") as file:
            return file_digest(file, partial(blake2b, digest_size=16)).hexdigest()
    except OSError:
        return ""


def find(given: Sequence[Path], boundary: Path | None = None) -> Found:
    if given:
        paths = list(dict.fromkeys(map(_existing, given)))
        origin = ", ".join(label(path, path.parent) + ("/" if path.is_dir() else "") for path in paths)
    elif Path("identities").is_dir():
        paths, origin = [_existing(Path("identities"))], "identities/ in the current folder"
    else:
        paths, origin = [library()], "the installed library of claims"
    root = Path(os.path.commonpath([path if path.is_dir() else path.parent for path in paths]))
    below = sorted((file for path in paths if path.is_dir() for file in _python_files(path, set())), key=Path.as_posix)
    sieve = Sieve(root)
    taken = {path for path in paths if not path.is_dir()} | set(filter(sieve.holds_claims, below))
    distinct: dict[Path, Path] = {}
    for file in sorted(taken, key=lambda file: (file.is_symlink(), file.as_posix())):
        distinct.setdefault(file.resolve(), file)
    files = sorted(distinct.values(), key=Path.as_posix)
    passed_over = [file for file in dict.fromkeys(below) if file not in taken]
    return Found(root, paths, files, passed_over, origin, boundary and _holding(boundary, files))


def _holding(boundary: Path, files: list[Path]) -> Path:
    if not boundary.is_dir():
        raise WrongCall(f"--root takes a folder, and there is no folder {boundary}")
    for paper in filter(is_paper, files):
        if not paper.is_relative_to(boundary.resolve()):
            raise WrongCall(f"--root takes a folder that holds the paper, and {paper.name} is not in {boundary}")
    return boundary.resolve()


def _existing(path: Path) -> Path:
    if not os.path.exists(path):
        beside = os.listdir(path.parent) if os.path.isdir(path.parent) else []
        hint = "; choose claims with -k NAME" if "::" in path.name else suggestion(path.name, beside)
        raise WrongCall(f"there is no file or folder {path}{hint}")
    if path.is_dir():
        return path.resolve()
    if not (path.suffix.lower() == ".py" or is_paper(path)) or not path.is_file():
        raise WrongCall(
            f"{path} is no claim file and no paper; the name of a claim file ends in .py, "
            "and that of a paper in .tex, .md, .ipynb, .zip or .tar.gz"
        )
    return path.parent.resolve() / path.name


def _is_foreign(name: str) -> bool:
    return name.startswith(".") or name in _FOREIGN_FOLDERS


def lies_beside(path: Path, file: Path) -> bool:
    """Whether it is one of the user's own files, in the folder of `file` or below."""
    inside = path.is_relative_to(file.parent) and path.is_file()
    return inside and not any(map(_is_foreign, path.relative_to(file.parent).parts))


def _python_files(folder: Path, seen: set[Path]) -> Iterator[Path]:
    seen.add(folder.resolve())
    for path in sorted(folder.iterdir(), key=lambda path: (path.is_symlink(), path.name)):
        if _is_foreign(path.name):
            continue
        if path.is_dir():
            is_environment = (path / "pyvenv.cfg").exists() or (path / "conda-meta").exists()
            if not is_environment and path.resolve() not in seen:
                yield from _python_files(path, seen)
        elif path.suffix.lower() == ".py" and (path.is_file() or not path.exists()):
            yield path


class Sieve:
    """Tells claim files from other Python files without running them: a training script beside them must not start."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._imports: dict[Path, list[Path] | None] = {}

    def holds_claims(self, file: Path) -> bool:
        """Whether it imports proofcheck, itself or through neighbours."""
        waiting, seen = [file], {file}
        while waiting:
            path = waiting.pop()
            if path not in self._imports:
                self._imports[path] = self._neighbours(path)
            neighbours = self._imports[path]
            if neighbours is None:
                return True
            waiting += set(neighbours) - seen
            seen.update(neighbours)
        return False

    def _neighbours(self, file: Path) -> list[Path] | None:
        """The files that it may import, or None if it is to be loaded in any case."""
        with suppress(OSError):
            if _IMPORTS_US.search(file.read_bytes()):  # Most claim files do, and this is far quicker than parsing.
                return None
        tree = parsed(file)
        if tree is None:
            return None  # It may be meant to hold claims, and loading it says what is wrong.
        imports_us = any(module.partition(".")[0] == "proofcheck" for module, _ in imported_names(tree))
        calls = (part.func for part in ast.walk(tree) if isinstance(part, ast.Call))
        if imports_us or any(isinstance(function, ast.Name) and function.id == "Claim" for function in calls):
            return None
        return list(imported_by(tree, file, self._root))


def parsed(file: Path) -> ast.Module | None:
    """None if it cannot be read as Python."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(file.read_bytes())
    except (OSError, SyntaxError, ValueError, RecursionError, MemoryError):
        return None
