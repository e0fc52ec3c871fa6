"""Which of the user's files an `import` statement in a claim file means. Nothing is run to find out.

A folder that is imported goes by the path of its `__init__.py`, whether or not it has one.
"""

from __future__ import annotations

import ast
import sys
from collections.abc import Iterator
from functools import cache
from importlib.machinery import FileFinder, ModuleSpec, SourceFileLoader
from importlib.util import find_spec
from pathlib import Path

WELL_KNOWN = sys.stdlib_module_names | {"__main__", "flint", "mpmath", "numpy", "proofcheck", "scipy", "sympy"}
"""The modules that a neighbour of the same name adds to, and does not hide."""
_PACKAGE = Path(__file__).resolve().parents[1]
_PATH_AT_START = list(sys.path)


def library() -> Path:
    """The folder of the library of claims, in a wheel or in a clone."""
    installed = _PACKAGE / "library"
    return installed if installed.is_dir() else _PACKAGE.parent / "identities"


def locate(module: str, level: int, importer: Path, root: Path) -> tuple[Path, list[str]] | None:
    """The user's file at which a dotted name starts, and the rest of the name. `level` counts its leading dots."""
    names = module.split(".") if module else []
    if level:
        return (importer.parents[level - 1] / "__init__.py", names) if level <= len(importer.parents) else None
    first, *rest = names
    if first == "proofcheck":
        return (library() / "__init__.py", rest[1:]) if rest[:1] == ["library"] else None
    file = _before_installed(first, importer, root) or _after_installed(first, importer, root)
    if file is None or (first in WELL_KNOWN and rest and not submodule(file, rest[0])):
        return None
    return file, rest


def submodule(package: Path, name: str) -> Path | None:
    return _module_in(package.parent, name) if package.name == "__init__.py" else None


def imported_by(code: ast.AST, importer: Path, root: Path) -> Iterator[Path]:
    """The user's files that the code may import, also inside its functions."""
    for module, level in imported_names(code):
        file, rest = locate(module, level, importer, root) or (None, [])
        while file is not None:
            if file.is_file():
                yield file
            file = submodule(file, rest.pop(0)) if rest else None


def imported_names(code: ast.AST) -> Iterator[tuple[str, int]]:
    """Each dotted name in an import that may be a module's, with the number of its leading dots."""
    for node in ast.walk(code):
        if isinstance(node, ast.Import):
            yield from ((alias.name, 0) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            prefix = f"{node.module}." if node.module else ""
            yield node.module or "", node.level
            yield from ((prefix + alias.name, node.level) for alias in node.names)


def _before_installed(name: str, importer: Path, root: Path) -> Path | None:
    """A file in the importer's folder, or in one that a claim file has put on `sys.path`."""
    for folder in (importer.parent, *_added_folders()):
        file = _module_in(folder, name)
        if file and file.is_file() and file != importer:
            is_foreign_package = folder not in (importer.parent, file.parent) and not file.is_relative_to(root)
            if not is_foreign_package:
                return file
    return None


def _after_installed(name: str, importer: Path, root: Path) -> Path | None:
    """A file or folder further up, or a folder that holds the importer, unless another module has that name."""
    if name in WELL_KNOWN:
        return None
    found = [_module_in(folder, name) for folder in importer.parents if folder.is_relative_to(root)]
    found += [file for folder in _added_folders() if (file := _module_in(folder, name)) and not file.is_file()]
    found += [folder / "__init__.py" for folder in importer.parents if folder.name == name]
    file = next(filter(None, found), None)
    installed = file and find_spec(name)
    return file if not installed or _file_of(installed) == file else None


def _added_folders() -> list[Path]:
    return [Path(entry).resolve() for entry in sys.path if entry not in _PATH_AT_START]


def _module_in(folder: Path, name: str) -> Path | None:
    spec = _finder(folder).find_spec(name)
    return _file_of(spec) if spec else None


@cache
def _finder(folder: Path) -> FileFinder:
    return FileFinder(str(folder), (SourceFileLoader, [".py"]))


def _file_of(spec: ModuleSpec) -> Path:
    folders = list(spec.submodule_search_locations or ())
    return Path(folders[0], "__init__.py") if folders else Path(spec.origin or "")
