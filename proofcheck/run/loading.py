"""Running claim files, each once, and knowing which file made which claim and what it read."""

from __future__ import annotations
import __future__

import ast
import os
import sys
from contextlib import chdir, suppress
from dataclasses import dataclass, field
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any

from proofcheck.language.claims import Claim
from proofcheck.language.python.claims import collecting
from proofcheck.run.discovery import digest_of, label, lies_beside, parsed
from proofcheck.run.imports import imported_by
from proofcheck.run.modules import UserModules
from proofcheck.run.naming import Namer


@dataclass
class _Loaded:
    digests: dict[Path, str]
    """Of the file and of the data that it has read, each from before the read."""
    imports: set[Path] = field(default_factory=set)
    claims: dict[str, Claim] = field(default_factory=dict)


class Loader:
    def __init__(self, root: Path) -> None:
        self._root = root
        self.ids: dict[Claim, str] = {}
        self._modules = UserModules(root, self._run)
        self._loaded: dict[Path, _Loaded] = {}
        self._running: list[Path] = []
        self._closed_a_circle: list[Path] = []
        """The files that have imported one that was still running."""
        sys.addaudithook(self._note_data)

    def claims(self, file: Path) -> dict[str, Claim]:
        """By name. Raises whatever the file raises."""
        self._closed_a_circle = []
        try:
            return self._import(file)
        except (ImportError, AttributeError):
            # Files that import each other may load in one order only, and no result may depend on which came first.
            for other in dict.fromkeys(self._closed_a_circle):
                with suppress(Exception):  # The first error is the one to report.
                    self._import(other)
                    return self._import(file)
            raise

    def sources(self, file: Path) -> dict[Path, str]:
        """Digests of a loaded file, of the files that it imports or may import later, and of the data they read."""
        digests: dict[Path, str] = {}
        waiting = [file]
        while waiting:
            path = waiting.pop()
            if path not in digests:
                loaded = self._loaded.get(path) or self._without_running(path)
                digests |= loaded.digests
                waiting += loaded.imports
        return digests

    def _without_running(self, file: Path) -> _Loaded:
        tree = parsed(file)
        return _Loaded({file: digest_of(file)}, set(imported_by(tree, file, self._root)) if tree else set())

    def _import(self, file: Path) -> dict[str, Claim]:
        """What the file does to the working folder and to `sys.path` is undone."""
        search_path, writes_no_bytecode = list(sys.path), sys.dont_write_bytecode
        sys.dont_write_bytecode = True
        try:
            with chdir("."):
                import_module(self._modules.name_of(file))
        except BaseException:
            if self._closed_a_circle:  # A file that did load holds on to half of one that did not.
                self._modules.start_over()
            raise
        finally:
            sys.path[:], sys.dont_write_bytecode = search_path, writes_no_bytecode
        return self._loaded[file].claims

    def _run(self, file: Path, module: ModuleType) -> None:
        loaded = self._loaded[file] = _Loaded({file: digest_of(file)})
        self._running.append(file)
        try:
            names = self._execute(file, module)
        finally:
            self._running.pop()
        loaded.claims = {name: claim for claim, name in names.items()}
        self.ids |= {claim: f"{label(file, self._root)}::{name}" for claim, name in names.items()}

    def _execute(self, file: Path, module: ModuleType) -> dict[Claim, str]:
        """From the source every time: bytecode would litter the folder, and can be stale within a second of a save."""
        tree = ast.parse(file.read_bytes(), str(file))
        module.__doc__ = ast.get_docstring(tree, clean=False)
        namer, future_flags = Namer(str(file), vars(module)), 0
        for statement in tree.body:
            if isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant):
                continue  # Compiled alone, a string would become the docstring.
            imports = set(imported_by(statement, file, self._root))
            self._loaded[file].imports |= imports
            if not imports.isdisjoint(self._running):
                self._closed_a_circle.append(file)
            self._modules.point_imports(statement, file)
            code = compile(ast.Module([statement], []), str(file), "exec", future_flags, dont_inherit=True)
            future_flags |= code.co_flags & __future__.annotations.compiler_flag
            with collecting(module.__name__) as made:
                exec(code, vars(module))
            if made:
                namer.note(statement, made)
        return namer.names()

    def _note_data(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event != "open" or not self._running or not isinstance(arguments[0], str | os.PathLike):
            return
        name, _, flags = arguments
        path, digests = Path(os.path.abspath(name)), self._loaded[self._running[-1]].digests
        is_data = path.suffix not in (".py", ".pyc") and not flags & (os.O_WRONLY | os.O_RDWR)
        if is_data and path not in digests and lies_beside(path, self._running[-1]):
            digests[path] = ""  # Taking the digest opens the file too, which comes back here.
            digests[path] = digest_of(path)
