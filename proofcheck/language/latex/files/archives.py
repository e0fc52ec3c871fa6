"""An Overleaf or arXiv archive. It is read into memory, and nothing is unpacked onto the disk."""

from __future__ import annotations

import gzip
import io
import lzma
import posixpath
import re
import stat
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import IO, NamedTuple

from proofcheck.language.latex import limits
from proofcheck.language.latex.files.folders import PackedFolder, leaves_folder
from proofcheck.language.latex.limits import Refusal

_NO_TEXT = (".pdf", ".png", ".jpg", ".jpeg", ".eps", ".ps", ".svg", ".gif", ".zip", ".gz")
_DAMAGE = (
    OSError,
    EOFError,
    ValueError,
    RuntimeError,
    zipfile.BadZipFile,
    tarfile.TarError,
    zlib.error,
    lzma.LZMAError,
)
"""What the libraries raise for an archive that is cut short, encrypted or none at all."""
_BEGINS_DOCUMENT = re.compile(rb"^[^%\n]{0,200}?\\begin *\{document\}", re.MULTILINE)
_IS_A_PART = re.compile(rb"\\documentclass(\[[^\]]{0,200}\])?\{(subfiles|standalone)\}")
_INPUT = re.compile(rb"\\(?:input|include|subfile) *\{([^{}]{1,200})\}")
_USUAL_NAMES = ("main.tex", "ms.tex", "paper.tex")


class _Member(NamedTuple):
    name: str
    size: int
    file: IO[bytes] | None
    """None for a link."""


def unpack(path: Path) -> tuple[PackedFolder, str]:
    """The folder of its main file, and that file's name."""
    members: dict[str, bytes | None] = {}
    total = 0
    try:
        for name, size, file in _zipped(path) if path.suffix.lower() == ".zip" else _tarred(path):
            name, total = posixpath.normpath(name.replace("\\", "/")), total + size
            if leaves_folder(name):
                raise Refusal(f"it holds a path that leaves its folder: {name}")
            _refuse_huge(total, len(members))
            wanted = 0 if name.lower().endswith(_NO_TEXT) else min(size, limits.MOST_TEXT_BYTES + 1)
            members[name] = None if file is None else file.read(wanted)
    except _DAMAGE as error:
        raise Refusal(f"it is no archive that can be read: {error}") from error
    home, main = posixpath.split(_main_file(members))
    return PackedFolder(members, home), main


def _refuse_huge(size: int, files: int = 0) -> None:
    if size > limits.MOST_ARCHIVE_BYTES:
        raise Refusal(f"it unpacks to more than {limits.MOST_ARCHIVE_BYTES // limits.MEGABYTE} MB, which is the limit")
    if files >= limits.MOST_FILES:
        raise Refusal(f"it holds more than {limits.MOST_FILES:,} files, which is the limit")


def _zipped(path: Path) -> Iterator[_Member]:
    _refuse_huge(path.stat().st_size)
    with zipfile.ZipFile(path) as archive:
        _refuse_huge(sum(entry.file_size for entry in archive.infolist()), len(archive.infolist()))
        for entry in archive.infolist():
            mode = entry.external_attr >> 16  # The upper half holds the mode of a Unix file.
            with archive.open(entry) as file:
                yield _Member(entry.filename, entry.file_size, None if stat.S_ISLNK(mode) else file)


def _tarred(path: Path) -> Iterator[_Member]:
    """It is unpacked first, and under the limit, since tarfile reads a header of any length."""
    with path.open("rb") if path.suffix.lower() == ".tar" else gzip.open(path) as packed:
        content = packed.read(limits.MOST_ARCHIVE_BYTES + 1)
    _refuse_huge(len(content))
    if not tarfile.is_tarfile(io.BytesIO(content)):  # arXiv sends a paper of one file without the tar.
        yield _Member("main.tex", len(content), io.BytesIO(content))
        return
    with tarfile.open(fileobj=io.BytesIO(content), mode="r:") as archive:
        for count, entry in enumerate(archive):
            _refuse_huge(0, count)
            yield _Member(entry.name, entry.size, archive.extractfile(entry) if entry.isfile() else None)


def _main_file(members: dict[str, bytes | None]) -> str:
    """Of those that begin a document, the least deep; then one with a usual name; then the longest, with its inputs."""
    texts = {name: content for name, content in members.items() if content and name.lower().endswith(".tex")}
    texts = {name: content for name, content in texts.items() if not posixpath.basename(name).startswith("._")}
    whole = [name for name, text in texts.items() if _BEGINS_DOCUMENT.search(text) and not _IS_A_PART.search(text)]
    whole = whole or [name for name, text in texts.items() if b"\\documentclass" in text]
    if not whole and len(texts) != 1:
        raise Refusal("no .tex file in it has \\begin{document}; unpack it, and name the main file")

    def rank(name: str) -> tuple[int, bool, int, str]:
        folder, file = posixpath.split(name)
        inputs = (found.decode("utf-8", "replace").removesuffix(".tex") for found in _INPUT.findall(texts[name]))
        length = len(texts[name]) + sum(len(texts.get(posixpath.join(folder, f"{stem}.tex"), b"")) for stem in inputs)
        return name.count("/"), file not in _USUAL_NAMES, -length, name

    return min(whole or texts, key=rank)
