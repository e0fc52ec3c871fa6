"""Check the matrix calculus of a paper, claim by claim.

Names load on first use, so that `proofcheck --help` and the pytest plug-in do not wait for NumPy.
"""

from importlib import import_module
from typing import Any

__version__ = "0.4.0"


def __getattr__(name: str) -> Any:
    home_of = import_module("proofcheck.homes").HOME_OF
    if name == "__all__":
        return sorted(home_of)
    if name not in home_of:
        raise AttributeError(f"module 'proofcheck' has no attribute {name!r}")
    return getattr(import_module(f"proofcheck.{home_of[name]}"), name)


def __dir__() -> list[str]:
    return list(__getattr__("__all__"))
