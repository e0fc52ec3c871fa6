"""Running claim files, each once, and knowing which file made which claim."""

from __future__ import annotations
import __future__

import ast
import builtins
import os
import sys
from contextlib import chdir, suppress
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from types import ModuleType
from typing import Any

from proofcheck.language.claims import Claim, collecting
from proofcheck.run.discovery import digest_of, label, lies_beside
from proofcheck.run.naming import Namer
from proofcheck.run.neighbours import Importer

MODULE_PREFIX = "claim_file_"
_serial = count()


@dataclass
class Loaded:
    module: ModuleType
    claims: dict[str, Claim] = field(default_factory=dict)
    sources: dict[Path, str] = field(default_factory=dict)
    """Itself, the neighbours that it imports, and the data that they read, each with a digest from before the read."""


class Loader:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.ids: dict[Claim, str] = {}
        self._files: dict[Path, Loaded] = {}
        self._running: list[Path] = []
        self._in_a_circle: list[Path] = []
        sys.addaudithook(self._note_data)

    def load(self, file: Path) -> Loaded:
        """Raises whatever the file raises."""
        self._in_a_circle = []
        try:
            return self._attempt(file)
        except (ImportError, AttributeError):
            # Files that import each other may load in one order only, and no result may depend on which came first.
            for other in list(self._in_a_circle):
                with suppress(Exception):
                    self._attempt(other)
                    return self._attempt(file)
            raise

    def _attempt(self, file: Path) -> Loaded:
        if file not in self._files:
            files, search_path, writes = dict(self._files), list(sys.path), sys.dont_write_bytecode
            sys.dont_write_bytecode = True
            try:
                with chdir("."):
                    self._run(file)
            except BaseException:
                self._files = files
                raise
            finally:
                sys.path[:], sys.dont_write_bytecode = search_path, writes
        return self._files[file]

    def _import(self, place: Path) -> ModuleType:
        file = place / "__init__.py" if place.is_dir() else place
        if file in self._running:
            self._in_a_circle.append(self._running[-1])
        elif file not in self._files:
            self._run(file)
        for importer in self._running:
            self._files[importer].sources |= self._files[file].sources
        return self._files[file].module

    def _run(self, file: Path) -> None:
        module = ModuleType(f"{MODULE_PREFIX}{next(_serial)}")
        loaded = self._files[file] = Loaded(module)
        if file.name == "__init__.py" and not os.path.lexists(file):
            return
        importer = Importer(file, self.root, self._import)
        vars(module).update(__file__=str(file), __builtins__=vars(builtins) | {"__import__": importer})
        sys.modules[module.__name__] = module
        loaded.sources[file] = digest_of(file)
        self._running.append(file)
        try:
            names = _execute(file, vars(module))
        except BaseException:
            del self._files[file]
            raise
        finally:
            self._running.pop()
        loaded.claims = {name: claim for claim, name in names.items()}
        self.ids |= {claim: f"{label(file, self.root)}::{name}" for claim, name in names.items()}

    def _note_data(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open" and self._running and isinstance(arguments[0], str | os.PathLike):
            path = Path(os.path.abspath(arguments[0]))
            only_reads = not arguments[2] & (os.O_WRONLY | os.O_RDWR)
            if only_reads and path.suffix not in (".py", ".pyc") and lies_beside(path, self._running[-1]):
                self._note_source(path)

    def _note_source(self, path: Path) -> None:
        running, self._running = self._running, []  # Taking the digest opens the file too.
        digest = digest_of(path)
        self._running = running
        for importer in running:
            self._files[importer].sources.setdefault(path, digest)


def _execute(file: Path, variables: dict[str, Any]) -> dict[Claim, str]:
    """From the source every time: bytecode would litter the folder, and can be stale within a second of a save."""
    tree = ast.parse(file.read_bytes(), str(file))
    variables["__doc__"] = ast.get_docstring(tree, clean=False)
    flags, program = 0, []
    for statement in tree.body:
        if not (isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)):
            code = compile(ast.Module([statement], []), str(file), "exec", flags, dont_inherit=True)
            flags |= code.co_flags & __future__.annotations.compiler_flag
            program.append((statement, code))
    namer = Namer(str(file), variables)
    for statement, code in program:
        with collecting() as made:
            exec(code, variables)
        if made:
            namer.note(statement, made)
    return namer.names()
