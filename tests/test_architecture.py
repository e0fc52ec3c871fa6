"""Imports run one way."""

import ast
from pathlib import Path

import pytest

import proofcheck

ROOT = Path(proofcheck.__file__).parent
LANGUAGE = {"core", "numbers", "ops", "semantics", "display", "language"}
MAY_IMPORT = {
    "core": set(),
    "budgets": set(),
    "cache": set(),
    "numbers": set(),
    "networks": set(),
    "ops": {"core", "numbers"},
    "semantics": {"core", "numbers", "ops"},
    "display": {"core", "ops"},
    "language": LANGUAGE,
    "search": LANGUAGE,
    "derive": LANGUAGE,
    "prove": LANGUAGE,
    "certificates": {"core", "display", "prove"},
    "lemmas": LANGUAGE | {"prove"},
    "judge": LANGUAGE | {"cache", "certificates", "search", "derive", "prove"},
    "report": LANGUAGE | {"cache", "judge"},
    "run": LANGUAGE | {"cache", "judge", "report"},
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
    shared = set() if room == "core" else {"budgets"}
    assert set(imported_rooms(room)) <= MAY_IMPORT[room] | {room} | shared


def test_every_package_has_its_place():
    assert {path.parent.name for path in ROOT.glob("*/__init__.py")} - {"library"} == set(MAY_IMPORT)
