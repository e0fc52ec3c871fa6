"""JSON on disk, by key. Whatever goes wrong with the disk, an entry is either right or missing."""

from __future__ import annotations

import json
import os
import platform
import shutil
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache, cached_property
from hashlib import blake2b
from pathlib import Path
from typing import Any

import diskcache
from platformdirs import user_cache_path

from proofcheck.budgets.cache import Keeping
from proofcheck.cache.release import code_digest, versions

OFF = "PROOFCHECK_NO_CACHE"
"""The environment variable that turns the user's cache off."""
_SEAL_BYTES = 16
_PREFIX = "results-"


def users_store() -> Store | None:
    return None if os.environ.get(OFF) else store_in(user_cache_path("proofcheck"))


@cache
def store_in(folder: Path) -> Store:
    return Store(folder)


class Store:
    """Several processes can share one. An entry is found only by the code and the libraries that wrote it."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._release = json.dumps([code_digest(), versions(), platform.machine()]).encode()

    def get(self, key: str) -> Any:
        """None if there is no entry."""
        with self._harmless():
            name = self._name(key)
            sealed = self._entries.get(name, b"")
            seal, content = sealed[:_SEAL_BYTES], sealed[_SEAL_BYTES:]
            if seal == _seal(name, content):
                return json.loads(zlib.decompress(content))
        return None

    def put(self, key: str, written: str) -> None:
        """The value is written in JSON."""
        with self._harmless():
            name, content = self._name(key), zlib.compress(written.encode(), 1)
            if len(content) <= Keeping.MOST_BYTES_OF_AN_ENTRY:
                self._entries.set(name, _seal(name, content) + content)

    def _name(self, key: str) -> bytes:
        return blake2b(self._release + key.encode(), digest_size=32).digest()

    @cached_property
    def _entries(self) -> diskcache.Cache:
        home = _home_in(self._folder)
        return diskcache.Cache(
            home,
            timeout=Keeping.SECONDS_TO_WAIT,
            disk=_BytesOnly,
            size_limit=Keeping.MOST_BYTES,
            disk_min_file_size=2 * Keeping.MOST_BYTES_OF_AN_ENTRY,  # So all is in the one database.
            sqlite_mmap_size=0,  # A mapped file that is cut short would kill the process.
        )

    @contextmanager
    def _harmless(self) -> Iterator[None]:
        try:
            yield
        except (OSError, MemoryError, diskcache.Timeout):
            return
        except Exception as error:  # Damage can surface as any error.
            code = getattr(error, "sqlite_errorcode", 0) & 0xFF
            if code not in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_FULL, sqlite3.SQLITE_READONLY):
                self.__dict__.pop("_entries", None)
                _remove_entries(self._folder)


class _BytesOnly(diskcache.Disk):  # type: ignore[misc]
    """diskcache would unpickle a row that says it is a pickle."""

    def fetch(self, mode: int, filename: str | None, value: Any, read: bool) -> bytes:
        return value if isinstance(value, bytes) else b""


def _seal(name: bytes, content: bytes) -> bytes:
    return blake2b(content, key=name, digest_size=_SEAL_BYTES).digest()


def _home_in(folder: Path) -> Path:
    """It is named after the inode and change time of a file, which no archive or checkout can choose.

    So entries that came with a document are never opened, even if it was unpacked over the cache folder.
    """
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    marker = folder / "made-here"
    with suppress(FileExistsError):
        marker.touch(exist_ok=False)
    made = marker.lstat()
    home = folder / f"{_PREFIX}{made.st_ino:x}-{made.st_ctime_ns:x}"
    _remove_entries(folder, but=home)
    home.mkdir(mode=0o700, exist_ok=True)
    return home


def _remove_entries(folder: Path, but: Path | None = None) -> None:
    for home in folder.glob(f"{_PREFIX}*-*"):
        if home != but:
            shutil.rmtree(home, ignore_errors=True)
