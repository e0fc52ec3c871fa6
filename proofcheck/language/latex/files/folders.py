"""The files that a paper may read: those below one folder, or those of an archive."""

from __future__ import annotations

import codecs
import os
import posixpath
import re
from collections.abc import Mapping
from pathlib import Path

from proofcheck.language.latex import limits
from proofcheck.language.latex.limits import Broken, Refusal
from proofcheck.language.latex.model import Source

_INPUTENC = re.compile(rb"^[^%\n]{0,200}?\\(?:usepackage|RequirePackage) *\[([\w-]+)\] *\{inputenc\}", re.MULTILINE)
_SAME_NAMES = ("latin2", "latin3", "latin4", "latin5", "latin10", "koi8-r", "cp437", "cp850", "cp852", "cp866")
_WINDOWS = ("cp1250", "cp1251", "cp1252", "cp1257")
_CODECS = {name: name for name in _SAME_NAMES + _WINDOWS}
_CODECS |= {"ansinew": "cp1252", "applemac": "mac_roman", "latin1": "cp1252", "latin9": "iso8859_15"}
"""Python's names for the encodings of inputenc. Files that declare latin1 often hold the quotes of Windows."""


class Folder:
    """By itself it holds no files. Names are relative to the main file's folder, with slashes."""

    def __init__(self) -> None:
        self.sources: dict[str, Source] = {}
        self._encoding = "utf-8"
        self._fallbacks: set[str] = set()
        """The encodings in which files that are no UTF-8 have been read."""
        self._bytes_read = self._files_read = 0

    def start_over(self) -> bool:
        """If a file was read before an input had declared its encoding, forget what was read and say so."""
        if self._fallbacks <= {self._encoding}:
            return False
        self.sources, self._fallbacks = {}, set()
        self._bytes_read = self._files_read = 0
        return True

    def read(self, name: str) -> Source | None:
        """None if there is no such file. Raises Broken if it may not be read, and Refusal beyond the limits."""
        name = posixpath.normpath(name)
        content = self.content(name, limits.MOST_TEXT_BYTES)
        if content is None:
            return None
        self._bytes_read += len(content)
        self._files_read += 1
        if self._bytes_read > limits.MOST_TEXT_BYTES:
            raise Refusal(
                f"with {name}, the paper has more than {limits.MOST_TEXT_BYTES // limits.MEGABYTE} MB of text"
            )
        if self._files_read > limits.MOST_FILES:
            raise Refusal(f"with {name}, the paper inputs more than {limits.MOST_FILES:,} files")
        if name not in self.sources:
            self.sources[name] = Source(name, self.decoded(content))
        return self.sources[name]

    def content(self, name: str, most: int) -> bytes | None:
        """It may be cut off once it is longer than `most`."""
        return None

    def decoded(self, content: bytes) -> str:
        """A byte that fits no encoding is replaced, and so costs only the formula that holds it."""
        if declared := _INPUTENC.search(content):
            self._encoding = _CODECS.get(declared[1].decode(), "utf-8")
        is_wide = content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
        try:
            text = content.decode("utf-16" if is_wide else "utf-8-sig")
        except UnicodeDecodeError:
            self._fallbacks.add(self._encoding)
            text = content.removeprefix(codecs.BOM_UTF8).decode(self._encoding, "replace")
        return plain_spaces(text)


def plain_spaces(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n").replace("\N{NO-BREAK SPACE}", " ")


class DiskFolder(Folder):
    def __init__(self, home: Path, root: Path) -> None:
        """`home` holds the main file, and nothing outside `root` is read."""
        super().__init__()
        self._home, self._root = home, root.resolve()
        self.sought: set[Path] = set()
        """Every file that was looked for. The paper changes when one of them does, or comes to be."""

    def content(self, name: str, most: int) -> bytes | None:
        if "\0" in name:
            return None
        path = Path(os.path.realpath(self._home / name))
        if not path.is_relative_to(self._root):
            raise Broken(f"{name} is outside the paper's folder, and is not read; --root FOLDER allows a wider one")
        self.sought |= {path, Path(os.path.abspath(self._home / name))}  # They differ for a link.
        if not os.path.isfile(path):
            return None
        try:
            with path.open("rb") as file:
                return file.read(most + 1)
        except OSError as error:
            raise Broken(f"{name} cannot be read: {error.strerror}") from error


class PackedFolder(Folder):
    def __init__(self, members: Mapping[str, bytes | None], home: str) -> None:
        """A member without content is a link."""
        super().__init__()
        self._members, self._home = members, home

    def content(self, name: str, most: int) -> bytes | None:
        member = posixpath.normpath(posixpath.join(self._home, name))
        if leaves_folder(member):
            raise Broken(f"{name} is outside the archive, and is not read")
        if member in self._members and self._members[member] is None:
            raise Broken(f"{name} is a link in the archive, and is not followed")
        return self._members.get(member)


def leaves_folder(name: str) -> bool:
    return name.partition("/")[0] in ("", "..")
