"""`pytest --proofcheck`."""

import sys

from commands import FALSE, TRUE, call, environment, save

PYTEST = [sys.executable, "-P", "-m", "pytest", "-p", "proofcheck.pytest_plugin", "-p", "no:cacheprovider", "-rA"]


def pytest_in(folder, *arguments):
    return call(folder, *arguments, command=PYTEST, env=environment(PYTEST_DISABLE_PLUGIN_AUTOLOAD="1", COLUMNS="200"))


def test_each_claim_is_a_test_and_known_false_ones_are_strict(tmp_path):
    claims = f"""
        right = {TRUE}
        wrong = {FALSE}
        known = Claim(t == 2 * t, expect="refuted")
        mended = Claim(t == t, expect="refuted")
        broken = Claim(t == 2 * t, expect="refuted", instances=lambda rng: __import__("os")._exit(1))
    """
    files = {"conftest.py": b"", "numbers.py": claims, "more/test_both.py": f"a = {TRUE}\ndef test_plain(): assert a"}
    save(tmp_path, files | {"more/slip.py": "A * B", "more/train.py": b"open('started', 'w')"})
    done = pytest_in(tmp_path, "--proofcheck", "numbers.py", "more", "--continue-on-collection-errors")
    for outcome in (
        *("PASSED numbers.py::right", "FAILED numbers.py::wrong", "XFAIL numbers.py::known"),
        *("FAILED numbers.py::mended", "FAILED numbers.py::broken", "slip.py:4: * multiplies"),
        *("PASSED more/test_both.py::a", "PASSED more/test_both.py::test_plain"),
    ):
        assert outcome in done.stdout
    assert not (tmp_path / "started").exists()


def test_without_the_flag_nothing_more_is_imported_or_collected(tmp_path):
    test = (
        b"import sys\ndef test(): assert {m for m in sys.modules if 'proofcheck.' in m} == {'proofcheck.pytest_plugin'}"
    )
    save(tmp_path, {"test_a.py": test, "claims.py": f"a = {FALSE}"})
    done = pytest_in(tmp_path)
    assert done.returncode == 0 and "1 passed" in done.stdout
