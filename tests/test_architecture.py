"""Imports run one way."""

import ast
from pathlib import Path

import pytest

import proofcheck

ROOT = Path(proofcheck.__file__).parent
LANGUAGE = {"terms", "numbers", "ops", "semantics", "language"}
MAY_IMPORT = {
    "terms": set(),
    "numbers": set(),
    "kernel": {"terms"},
    "networks": set(),
    "ops": {"terms", "numbers"},
    "semantics": {"terms", "numbers", "ops"},
    "language": LANGUAGE,
    "certificates": LANGUAGE | {"kernel"},
    "search": LANGUAGE,
    "derive": LANGUAGE,
    "prove": LANGUAGE | {"kernel", "certificates"},
    "lemmas": LANGUAGE | {"kernel", "certificates", "prove"},
    "judge": LANGUAGE | {"certificates", "search", "derive", "prove"},
    "report": LANGUAGE | {"judge"},
    "run": LANGUAGE | {"judge", "report"},
    "cli": LANGUAGE | {"judge", "report", "run", "certificates", "networks"},
}


def imported_rooms(room):
    for path in (ROOT / room).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import | ast.ImportFrom):
                prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
                parts = [(prefix + alias.name).split(".") for alias in node.names]
                yield from (part[1] for part in parts if part[0] == "proofcheck" and part[1:] and part[1] in MAY_IMPORT)


@pytest.mark.parametrize("room", MAY_IMPORT)
def test_a_package_imports_only_those_above_it(room):
    assert set(imported_rooms(room)) <= MAY_IMPORT[room] | {room}


def test_every_package_has_its_place():
    assert {path.parent.name for path in ROOT.glob("*/__init__.py")} - {"library"} == set(MAY_IMPORT)
