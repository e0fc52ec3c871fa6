"""The claims of the library by name, loaded as `proofcheck run` finds its neighbours."""

import sys
from importlib import import_module
from pathlib import Path

from proofcheck import Claim

FOLDER = Path(__file__).parent.parent / "identities"


def module(name):
    sys.path.insert(0, str(FOLDER))
    try:
        return import_module(name)
    finally:
        sys.path.remove(str(FOLDER))


def claims():
    return {
        name: value
        for path in sorted(FOLDER.glob("*.py"))
        for name, value in vars(module(path.stem)).items()
        if isinstance(value, Claim) and Path(value.file).name == path.name
    }
