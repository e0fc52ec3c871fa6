"""An error in a user's Python, as a cause and a mend."""

from __future__ import annotations

import builtins
import re
import sys
from collections.abc import Iterable
from pathlib import Path
from types import FrameType, ModuleType

import proofcheck
from proofcheck.language.python.frames import MODULE_PREFIX
from proofcheck.language.slips import Slip
from proofcheck.suggestions import suggestion

_ELSEWHERE_CALLED = {
    "tr": "trace",
    "Tr": "trace",
    "inverse": "inv",
    "transpose": "A.T",
    "identity": "eye",
    "Identity": "eye",
    "I": "eye(n)",
    "ln": "log",
    "logdet": "log(det(A))",
    "dot": "inner",
    "gradient": "grad",
    "frobenius": "fro",
    "determinant": "det",
    "svd": "sigma",
    "eig": "eigenvalue",
    "symbols": "dims",
    "MatrixSymbol": "Matrix",
}
_DEFINE_IT_EARLIER = "; define it there, before any import that leads back to this file"
_TYPED_AS = {
    "“”„": '"',
    "‘’": "'",
    "−–—": "-",
    "≤": "<=",
    "≥": ">=",
    "≠": "!=",
    "×·⋅": "@ or *",
    "²": "** 2",
    "\xa0\u2009\u202f": "a plain space",
    "\u200b\ufeff": "nothing",
}


def cause(error: BaseException, frame: FrameType | None = None) -> str:
    if isinstance(error, Slip):
        return error.cause
    if isinstance(error, SyntaxError):
        return _syntax(error)
    if isinstance(error, SystemExit):
        return 'the file exits while it loads; put code that exits under `if __name__ == "__main__":`'
    if isinstance(error, MemoryError):
        return "the file runs out of memory while it loads"
    if isinstance(error, NameError) and error.name and frame is not None:
        if error.name in proofcheck.__all__:
            return f"{error.name} is not imported; add `from proofcheck import {error.name}`"
        mend = nearest_name(error.name, [*frame.f_globals, *frame.f_locals, *vars(builtins)])
        declare = f'; declare it first, as in {error.name} = Matrix("{error.name}", m, n)'
        return f"{error.name} is not defined{mend or declare}"
    if isinstance(error, ImportError) and frame is not None:
        return _failed_import(error, Path(frame.f_code.co_filename).parent)
    if isinstance(error, AttributeError) and error.name and error.obj is not None:
        return _missing_attribute(error.name, error.obj)
    return f"{type(error).__name__}: {error}".removesuffix(": ")


def nearest_name(name: str, others: Iterable[str] = ()) -> str:
    if name in _ELSEWHERE_CALLED:
        return f"; write {_ELSEWHERE_CALLED[name]}"
    return suggestion(name, [*proofcheck.__all__, *others]) if len(name) > 1 else ""


def _syntax(error: SyntaxError) -> str:
    if "decode" in error.msg or "null bytes" in error.msg or "Non-UTF-8" in error.msg:
        return "the file is not UTF-8 text; save it with the encoding UTF-8"
    if found := re.search(r"invalid .*character.* \(?U\+(\w+)", error.msg):
        for characters, plain in _TYPED_AS.items():
            if chr(int(found[1], 16)) in characters:
                return f"{error.msg}; write {plain} in its place"
    if "cannot contain assignment" in error.msg or "cannot assign to" in error.msg:
        return "= assigns in Python; write == for an equation"
    return f"this is not valid Python: {error.msg}"


def _failed_import(error: ImportError, folder: Path) -> str:
    if isinstance(error, ModuleNotFoundError) and error.name:
        name = error.name
        if name.startswith(MODULE_PREFIX):
            package, _, name = name.rpartition(".")
            folder = Path(*getattr(sys.modules[package], "__path__", [folder]))
        mend = suggestion(name, ["proofcheck", "numpy", *[path.stem for path in folder.glob("*.py")]])
        return f"there is no module {name}{mend or '; install it, or put it beside this file'}"
    found, module = re.match(r"cannot import name '(\w+)'", str(error)), sys.modules.get(error.name or "")
    if found and module:
        return _missing_attribute(found[1], module)
    if found and error.path:  # It was still loading, and Python has dropped it since.
        return f"{Path(error.path).name} has no {found[1]}{_DEFINE_IT_EARLIER}"
    return f"ImportError: {error}"


def _missing_attribute(name: str, owner: object) -> str:
    if owner is proofcheck:
        return f"proofcheck has no {name}{nearest_name(name)}"
    mend = suggestion(name, [other for other in dir(owner) if not other.startswith("_")])
    if isinstance(owner, ModuleType):
        if not owner.__name__.startswith(MODULE_PREFIX):
            return f"{owner.__name__} has no {name}{mend}"
        file = Path(getattr(owner, "__file__", "the folder")).name
        return f"{file} has no {name}{mend or _DEFINE_IT_EARLIER}"
    if type(owner).__module__.startswith("proofcheck"):
        function = _ELSEWHERE_CALLED.get(name, name)
        if function == "A.T" or name == "t":
            mend = "; write A.T"
        elif function in proofcheck.__all__:
            mend = f"; write {function}(...), with {function} imported from proofcheck"
    return f"{type(owner).__name__} has no .{name}{mend}"
