"""The user's files as modules, through `importlib`'s protocol for finders and loaders.

A file's module has a name of ours, such as `claim_file_3`, and import statements are pointed at that name before they
are compiled. So `numbers.py` hides nothing from NumPy, and two folders can each have their own `common.py`.
"""

from __future__ import annotations

import ast
import os
import sys
from collections import defaultdict
from collections.abc import Callable, Sequence
from importlib import abc, import_module
from importlib.machinery import ModuleSpec
from itertools import count
from pathlib import Path
from types import ModuleType
from typing import Any

from proofcheck.language.python.frames import MODULE_PREFIX
from proofcheck.run.imports import WELL_KNOWN, locate, submodule

_serial = count()


class UserModules(abc.MetaPathFinder, abc.Loader):
    """One module for each file, under whichever name it is imported. `run` executes a file in its module."""

    def __init__(self, root: Path, run: Callable[[Path, ModuleType], None]) -> None:
        self._root, self._run = root, run
        self._names: dict[Path, str] = defaultdict(lambda: f"{MODULE_PREFIX}{next(_serial)}")
        self._files: dict[str, Path] = {}
        self._started: dict[Path, ModuleType] = {}
        sys.meta_path.insert(0, self)

    def name_of(self, file: Path) -> str:
        self._files[self._names[file]] = file
        return self._names[file]

    def start_over(self) -> None:
        """Every file runs again when it is next imported."""
        self._names.clear()
        self._started.clear()

    def point_imports(self, code: ast.AST, importer: Path) -> None:
        for node in ast.walk(code):
            if isinstance(node, ast.ImportFrom):
                if name := self._our_name(node.module or "", node.level, importer, node.names[0].name == "*"):
                    node.module, node.level = name, 0
            elif isinstance(node, ast.Import):
                node.names = [ast.copy_location(new, old) for old in node.names for new in self._aliases(old, importer)]

    def _aliases(self, alias: ast.alias, importer: Path) -> list[ast.alias]:
        first = alias.name.partition(".")[0]
        name = self._our_name(alias.name, 0, importer, False)
        if name is None or (first == "proofcheck" and not alias.asname):
            return [alias]
        if alias.asname:
            return [ast.alias(name, alias.asname)]
        return [ast.alias(name, first), ast.alias(name.partition(".")[0], first)]  # `import a.b` binds `a`.

    def _our_name(self, module: str, level: int, importer: Path, takes_all: bool) -> str | None:
        found = locate(module, level, importer, self._root)
        if found is None:
            return None
        file, rest = found
        if module in WELL_KNOWN and not level and not takes_all:
            return _both(module, self.name_of(file))
        return ".".join([self.name_of(file), *rest])

    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        first = name.partition(".")[0]
        if first not in self._files:
            return None
        file = submodule(Path(path[0], "__init__.py"), name.rpartition(".")[2]) if path else self._files[name]
        return ModuleSpec(name, self, loader_state=file) if file else None

    def create_module(self, spec: ModuleSpec) -> ModuleType:
        return self._started.get(spec.loader_state) or ModuleType(self.name_of(spec.loader_state))

    def exec_module(self, module: ModuleType) -> None:
        assert module.__spec__ is not None
        file: Path = module.__spec__.loader_state
        if file in self._started:
            return
        self._started[file] = sys.modules[module.__name__] = module
        if file.name == "__init__.py":
            module.__path__ = [str(file.parent)]
            if not os.path.lexists(file):
                return
        module.__file__ = str(file)
        try:
            self._run(file, module)
        except BaseException:
            del self._started[file], sys.modules[module.__name__]
            raise


def _both(known: str, neighbour: str) -> str:
    """The name of a module that has what the well-known one has, and takes what that lacks from the neighbour."""

    def attribute(name: str) -> Any:
        is_known = name.startswith("__") or hasattr(import_module(known), name)
        return getattr(import_module(known if is_known else neighbour), name)

    name = f"{neighbour}_or_{known}"
    vars(sys.modules.setdefault(name, ModuleType(known))).update(__getattr__=attribute)
    return name
