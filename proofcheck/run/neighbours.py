"""The `import` statement inside a claim file.

Claim files never enter `sys.path`, nor `sys.modules` under their own names. So `numbers.py` hides nothing from
NumPy, and two folders can each have their own `common.py`.
"""

from __future__ import annotations

import builtins
import os
import sys
from collections.abc import Callable, Sequence
from importlib.machinery import PathFinder
from pathlib import Path
from types import ModuleType
from typing import Any

from proofcheck.language.claims import collecting
from proofcheck.run.discovery import library

_WELL_KNOWN = sys.stdlib_module_names | {"flint", "mpmath", "numpy", "proofcheck", "scipy", "sympy"}
_INSTALLED_PATH = list(sys.path)


class Importer:
    """Stands in for `__import__` in one file."""

    def __init__(self, file: Path, root: Path, load: Callable[[Path], ModuleType]) -> None:
        self._file, self._root, self._load = file, root, load
        self._added: dict[Path, None] = {}

    def __call__(
        self, name: str, globals: Any = None, locals: Any = None, fromlist: Sequence[str] | None = (), level: int = 0
    ) -> Any:
        first, *rest = name.split(".")
        self._added |= {Path(os.path.abspath(entry)): None for entry in sys.path if entry not in _INSTALLED_PATH}
        if level:
            return self._descend(self._file.parents[level - 1], name.split(".") if name else [], fromlist)
        if fromlist and name.split(".")[:2] == ["proofcheck", "library"]:
            return self._descend(library(), rest[1:], fromlist)
        place = self._locate(first)
        if place is not None and first not in _WELL_KNOWN:
            return self._descend(place, rest, fromlist)
        if place is not None and first != "proofcheck" and not (rest and _within(place, rest[0]) is None):
            if rest or (fromlist and "*" in fromlist):
                return self._descend(place, rest, fromlist)
            return _Namesakes(builtins.__import__(name), lambda: self._descend(place, [], fromlist))
        with collecting():  # The claims of an installed package are not this file's.
            return builtins.__import__(name, globals, locals, fromlist or (), level)

    def _locate(self, name: str) -> Path | None:
        """The user's file or folder that a top-level name means, if any."""
        for folder in (self._file.parent, *self._added):
            place = _within(folder, name)
            is_own = folder == self._file.parent or (place and (place.is_file() or place.is_relative_to(self._root)))
            if place and is_own and place != self._file and _source(place):
                return place
        if name in _WELL_KNOWN or name in sys.modules or PathFinder.find_spec(name, _INSTALLED_PATH):
            return None
        for folder in self._file.parents:
            if folder.is_relative_to(self._root) and (place := _within(folder, name)):
                return place
        for folder in self._added:
            if (place := _within(folder, name)) and not _source(place):
                return place
        return next((folder for folder in self._file.parents if folder.name == name), None)

    def _descend(self, place: Path, names: list[str], fromlist: Sequence[str] | None) -> ModuleType:
        top = module = self._load(place)
        for name in names:
            inner = _within(place, name)
            if inner is None:
                raise ModuleNotFoundError(f"No module named {name!r}", name=name, path=str(place))
            if not fromlist:
                setattr(module, name, self._load(inner))
            place, module = inner, self._load(inner)
        for name in fromlist or ():
            if name not in vars(module) and (inner := _within(place, name)):
                setattr(module, name, self._load(inner))
        return module if fromlist else top


class _Namesakes:
    """A well-known module and a neighbour of the same name. What the first lacks comes from the second."""

    def __init__(self, known: ModuleType, neighbour: Callable[[], ModuleType]) -> None:
        self.__known, self.__neighbour = known, neighbour

    def __getattr__(self, name: str) -> Any:
        return getattr(self.__known if hasattr(self.__known, name) else self.__neighbour(), name)


def _source(place: Path) -> Path | None:
    file = place / "__init__.py" if place.is_dir() else place
    return file if file.is_file() else None


def _within(folder: Path, name: str) -> Path | None:
    """As Python chooses: a package, then a module, then a plain folder."""
    for place in (folder / name, folder / f"{name}.py"):
        if (place.is_dir() or place.suffix) and _source(place):
            return place
    return folder / name if (folder / name).is_dir() else None
