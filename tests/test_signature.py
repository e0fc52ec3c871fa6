"""The signature: each operation is where the table of families says, and has what its two records must give."""

import subprocess
import sys
from importlib import import_module

import pytest

from proofcheck.core.meaning.logic import GUARDS
from proofcheck.core.signature import FAMILIES, OPS
from proofcheck.ops import IMPLEMENTATIONS

NEW_NAMES = """
import sys
from importlib import import_module
from proofcheck.core.signature import FAMILIES, OPS
before = set(dict(OPS))
for family in FAMILIES:
    import_module(f"proofcheck.core.meaning.{family}")
print(*set(dict(OPS)) - before - {"delta", "loop"})
"""


def test_the_table_names_just_the_operations_that_load_late():
    late = subprocess.run([sys.executable, "-c", NEW_NAMES], capture_output=True, text=True, check=True).stdout.split()
    assert sorted(late) == sorted(name for names in FAMILIES.values() for name in names.split())


@pytest.mark.parametrize("family", FAMILIES)
def test_a_family_loads_by_itself_when_one_of_its_operations_is_met(family):
    program = f"from proofcheck.core.signature import OPS; [OPS[name] for name in {FAMILIES[family].split()}]"
    subprocess.run([sys.executable, "-c", program], check=True)


def test_every_guard_passes_its_value_on():
    for family in FAMILIES:
        import_module(f"proofcheck.core.meaning.{family}")
    assert all(IMPLEMENTATIONS[name].value and OPS[name].linear == (0,) for name in GUARDS)
