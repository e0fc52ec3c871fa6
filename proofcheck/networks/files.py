"""A network and its data as an .npz archive with the arrays X, Y, W1, W2, ..."""

from __future__ import annotations

import re
import zlib
from collections.abc import Sequence
from io import BytesIO
from os import PathLike
from tokenize import TokenError
from typing import Any
from zipfile import BadZipFile

import numpy as np
from numpy.lib.format import read_array_header_1_0, read_array_header_2_0, read_magic
from numpy.lib.npyio import NpzFile

from proofcheck.networks.checks import BadNetwork

LARGEST_ARCHIVE = 4 * 2**30
_LAYOUT = "save it with numpy.savez(path, X=X, Y=Y, W1=W1, W2=W2)"
_DAMAGE = (BadZipFile, EOFError, MemoryError, NotImplementedError, RuntimeError, TokenError, zlib.error)


def _names(held: list[str]) -> list[str]:
    for name in held:
        if re.fullmatch(r"W0\d*", name):
            raise BadNetwork(f"it has an array {name}, but layers are named W1, W2, ... from the input side")
        if re.fullmatch(r"(b|bias)_?\d+", name):
            raise BadNetwork(f"it has a bias {name}, but the theorems are about networks without biases")
    layers = [f"W{place}" for place in range(1, max(sum(bool(re.fullmatch(r"W\d+", x)) for x in held), 1) + 1)]
    for name in ("X", "Y", *layers):
        if name not in held:
            raise BadNetwork(f"it has no array {name}; {_LAYOUT}")
    return ["X", "Y", *layers]


def _holds_objects(archive: NpzFile, name: str) -> bool:
    """By the header of the array. A header that cannot be read says no."""
    assert archive.zip is not None
    member = f"{name}.npy" if f"{name}.npy" in archive.zip.namelist() else name
    with archive.zip.open(member) as stream:
        try:
            read_header = read_array_header_1_0 if read_magic(stream) == (1, 0) else read_array_header_2_0
            return bool(read_header(stream)[2].hasobject)
        except ValueError:
            return False


def _array(archive: NpzFile, name: str) -> Any:
    if _holds_objects(archive, name):
        raise BadNetwork(f"the array {name} holds Python objects, and no pickle is ever loaded")
    try:
        return archive[name]
    except ValueError as error:
        raise BadNetwork(f"the array {name} is damaged: {error}") from None


def load_network(path: str | PathLike[str]) -> tuple[list[Any], Any, Any]:
    """The weights, X and Y, as `classify` takes them."""
    try:
        with open(path, "rb") as file, NpzFile(file, allow_pickle=False) as archive:
            assert archive.zip is not None
            if sum(member.file_size for member in archive.zip.infolist()) > LARGEST_ARCHIVE:
                raise BadNetwork(f"it unpacks to more than {LARGEST_ARCHIVE // 2**30} GB")
            x, y, *weights = (_array(archive, name) for name in _names(archive.files))
    except BadNetwork as error:
        raise BadNetwork(f"{path}: {error}") from None
    except OSError as error:
        raise BadNetwork(f"{path}: {error.strerror or error}") from None
    except _DAMAGE:
        raise BadNetwork(f"{path}: it is no .npz archive, or a damaged one; {_LAYOUT}") from None
    return weights, x, y


def network_bytes(weights: Sequence[Any], x: Any, y: Any) -> bytes:
    buffer = BytesIO()
    np.savez(buffer, X=x, Y=y, **{f"W{place}": layer for place, layer in enumerate(weights, 1)})
    return buffer.getvalue()
