"""Claim files as people save, name and arrange them."""

import os

import pytest
from commands import FALSE, QUICK, SET_UP, TRUE, call, environment, records, report, save

LOADS = {
    "bom.py": b"\xef\xbb\xbf" + f"{SET_UP}a = {TRUE}\n".encode(),
    "crlf.py": f"{SET_UP}a = {TRUE}\n".replace("\n", "\r\n").encode(),
    "latin.py": f"# coding: latin-1\n{SET_UP}é = {TRUE}\n".encode("latin-1"),
    "my paper/λήμμα 1.py": 'σ = Scalar("σ")\nφ = Claim(σ * σ >= 0)',
    **{f"{name}.py": f"own = {TRUE}" for name in ("numbers", "random", "numpy", "sympy", "fractions", "pickle")},
    "namesakes.py": """
        import numpy as np, random
        from fractions import Fraction
        from numbers import Real, own
        assert isinstance(random.random(), Real) and np.eye(2).sum() == 2
        a = Claim(Fraction(1, 2) * t == t / 2, uses=[own, random.own])
    """,
    "one/common.py": "factor = 2",
    "one/same.py": "from common import factor\na = Claim(t + t == factor * t)",
    "two/common.py": "factor = 3",
    "two/same.py": "from .common import factor\na = Claim(t + t + t == factor * t)",
    "two/deeper/reach.py": """
        from ..common import factor
        from two import common
        import one.common
        a = Claim(factor * t == common.factor * t + (one.common.factor - 2) * t)
    """,
    "two/by_path.py": """
        import sys, pathlib
        sys.path.insert(0, str(pathlib.Path(__file__).parents[1]))
        from lemmas import lemma
    """,
    "lemmas.py": f"lemma = {TRUE}\ndef doubling(x):\n    return Claim(x + x == 2 * x)",
    "helped.py": b"from lemmas import *\nagain = lemma\nfor_a = doubling(A)\ndoubling(B)\n",
    "theorem.py": "import lemmas\nmain = Claim(t == t, uses=[lemmas.lemma])",
    "borrows.py": "from proofcheck.library.networks_b_1_products import lemma_b_1\na = Claim(t == t, uses=[lemma_b_1])",
    "late.py": "def draw(rng):\n    from values import value\n    return {t: value}\na = Claim(t == t, instances=draw)",
    "values.py": b"value = 1",
    "circle_a.py": "from circle_b import first\nsecond = Claim(t == t, uses=[first])",
    "circle_b.py": f"first = {TRUE}\nfrom circle_a import second\nthird = Claim(t == t, uses=[second])",
    "names.py": f"""
        c = {FALSE}
        c = {TRUE}
        {TRUE}
        powers = [Claim(t**k == t**k) for k in (1, 2)]
        table = {{"sum": {TRUE}}}
        for k in (1, 2):
            each = Claim(k * t == t * k)
        for k in (1, 2):
            Claim(k * t == t * k)
        alias = c
        gone = {TRUE}
        del gone
    """,
    "modern.py": f'''"""A docstring."""
from __future__ import annotations
from dataclasses import dataclass
import os, sys
{SET_UP}sys.stdout.reconfigure(encoding="utf-8")
@dataclass
class Case:
    claim: Unknown
os.chdir("/")
print("hello \\x1b[2J")
a = {TRUE}
if __name__ == "__main__":
    raise SystemExit
'''.encode(),
    "statistics.py": b"mean = 2",
    "starred.py": "from statistics import *\na = Claim(t + t == mean * t)",
    "pack/__init__.py": b"from .inner import three\nfour = 4",
    "pack/inner.py": f"three = 3\nonce = {TRUE}",
    "pack/v1.2/dotted.py": "from .. import four\nfrom ..inner import once\na = Claim(four * t == 4 * t, uses=[once])",
    "packaged.py": """
        import pack.inner, pack.inner as inner
        from pack import inner as again
        try:
            import absent
        except ImportError:
            assert pack.inner is inner is again
        a = Claim(pack.three * t == 3 * t, uses=[inner.once])
    """,
    "one/lazy.py": "def draw(rng):\n    import common\n    return {t: common.factor}\n"
    "a = Claim(t * t == 4, given=[(t - 2) ** 2 <= 0], instances=draw)",
    "two/above.py": b"from lemmas import doubling, t\na = doubling(t)",
    "train.py": b"open('started', 'w')\n",
    ".hidden/a.py": f"a = {FALSE}",
    "env/pyvenv.cfg": b"",
    "env/a.py": f"a = {FALSE}",
}
ERRORS = {
    "slip.py": ("a = Claim(A * B == B * A)", 4, "write A @ B"),
    "syntax.py": ("\n\na = Claim(t == (t)", 4, "never closed"),
    "assigns.py": ("a = Claim(t + t = t)", 4, "write =="),
    "pasted.py": ("a = Claim(t − t == 0)", 4, "write - in its place"),
    "mistyped_import.py": (b"from proofcheck import Claim, sigma_mn\n", 1, "did you mean sigma_min?"),
    "mistyped_package.py": (b"from proofchek import *\nClaim(1)\n", 1, "did you mean proofcheck?"),
    "mistyped_neighbour.py": ("import lemas", 4, "did you mean lemmas?"),
    "mistyped_relative.py": ("from .lemas import lemma", 4, "no module lemas; did you mean lemmas?"),
    "mistyped_inner.py": ("import pack.iner", 4, "no module iner; did you mean inner?"),
    "mistyped_library.py": ("from proofcheck.library.citation import x", 4, "did you mean citations?"),
    "half_a.py": ("from half_b import y\nx = 1", 4, "half_a.py has no x; define it there"),
    "half_b.py": ("from half_a import x\ny = 1", 4, "half_b.py has no y; define it there"),
    "mistyped_lemma.py": ("from lemmas import lema", 4, "lemmas.py has no lema; did you mean lemma?"),
    "mistyped_function.py": ("a = Claim(tarce(A) == 0)", 4, "did you mean trace?"),
    "not_imported.py": (b"from proofcheck import Matrix\nfro(Matrix('A', 2, 2))\n", 2, "from proofcheck import fro"),
    "undeclared.py": ("a = Claim(C == A)", 4, 'C = Matrix("C"'),
    "method.py": ("a = Claim(A.inverse() == A)", 4, "write inv(...)"),
    "through.py": ("\nimport os\nimport slip", 5, "in slip.py:4: * multiplies"),
    "in_helper.py": ("from lemmas import doubling\ndoubling(t == t)", 5, "in lemmas.py:6: "),
    "raises.py": (f"a = {TRUE}\n1 / 0", 5, "ZeroDivisionError"),
    "exits.py": ("import sys\nsys.exit(0)", 5, "exits while it loads"),
    "recurses.py": ("def f():\n    f()\nf()", 5, "RecursionError"),
    "binary.py": (bytes(range(256)), 1, "UTF-8"),
}


@pytest.fixture(scope="module")
def paper(tmp_path_factory):
    folder = tmp_path_factory.mktemp("a paper")
    save(folder, LOADS | {name: content for name, (content, _, _) in ERRORS.items()})
    return folder, call(folder, "run", ".", *QUICK)


def names_in(folder, file):
    return [claim["name"] for claim in report(folder)["claims"] if claim["file"] == file]


@pytest.mark.parametrize(
    "file, names",
    [
        *[(file, ["a"]) for file in ("bom.py", "crlf.py", "namesakes.py", "modern.py", "two/deeper/reach.py")],
        *[(file, ["own"]) for file in ("numbers.py", "random.py", "numpy.py", "sympy.py", "fractions.py")],
        *[
            (file, ["a"])
            for file in ("starred.py", "packaged.py", "pack/v1.2/dotted.py", "one/lazy.py", "two/above.py")
        ],
        ("pack/inner.py", ["once"]),
        ("borrows.py", ["a"]),
        ("late.py", ["a"]),
        ("latin.py", ["é"]),
        ("my paper/λήμμα 1.py", ["φ"]),
        ("one/same.py", ["a"]),
        ("two/same.py", ["a"]),
        ("two/by_path.py", []),
        ("lemmas.py", ["lemma"]),
        ("helped.py", ["for_a", "line_4"]),
        ("theorem.py", ["main"]),
        ("circle_a.py", ["second"]),
        ("circle_b.py", ["first", "third"]),
    ],
)
def test_each_claim_is_checked_once_in_the_file_that_made_it(paper, file, names):
    folder, _ = paper
    assert file not in [error["file"] for error in report(folder)["errors"]]
    assert names_in(folder, file) == names
    assert all(records(folder)[f"{file}::{name}"]["status"] == "pass" for name in names)


def test_no_claim_drops_out_for_want_of_a_name(paper):
    folder, _ = paper
    assert names_in(folder, "names.py") == [
        *("c@4", "c", "line_6", "powers[0]", "powers[1]", "table['sum']"),
        *("each#1", "each#2", "line_12#1", "line_12#2", "gone"),
    ]
    assert [id for id, claim in records(folder).items() if claim["status"] == "fail"] == ["names.py::c@4"]


def test_claims_are_placed_at_the_call_of_a_helper_and_refer_to_others_by_id(paper):
    claims = records(paper[0])
    assert claims["helped.py::for_a"]["line"] == 3
    assert "lemmas.py::lemma" in str(claims["theorem.py::main"]["uses"])
    assert "proofcheck.library/networks_b_1_products.py::lemma_b_1" in str(claims["borrows.py::a"]["uses"])


@pytest.mark.parametrize("file", ERRORS)
def test_an_error_names_file_line_and_mend(paper, file):
    folder, done = paper
    _, line, mend = ERRORS[file]
    (error,) = [error for error in report(folder)["errors"] if error["file"] == file]
    assert (error["line"], done.returncode) == (line, 2)
    assert mend in error["message"]
    assert f"{file}:{line}: error: {error['message']}" in done.stderr
    assert names_in(folder, file) == []


def test_other_scripts_are_not_run_and_nothing_is_left_behind(paper):
    folder, done = paper
    assert "Not run, having no import of proofcheck: train.py\n" in done.stderr
    assert not (folder / "started").exists()
    assert not list(folder.rglob("__pycache__"))
    assert not list((folder / "reports").glob(".*"))


def test_what_a_file_prints_is_shown_once_and_as_text(paper):
    assert paper[1].stderr.count("modern.py printed: hello \\x1b[2J") == 1


def test_an_edit_of_the_same_length_and_time_is_seen(tmp_path):
    for factor, code in ((2, 0), (3, 1)):
        save(tmp_path, {"a.py": "from b import k\na = Claim(t + t == k * t)", "b.py": f"k = {factor}".encode()})
        os.utime(tmp_path / "b.py", (1e9, 1e9))
        assert call(tmp_path, "run", "a.py", *QUICK).returncode == code


def test_the_claims_of_an_installed_module_are_not_the_importers(tmp_path):
    package = f"theirs = {TRUE}\ndef doubling(x):\n    return Claim(x + x == 2 * x)"
    source = "try:\n    import installed\n    mine = installed.doubling(A)\nfinally:\n    pass"
    save(tmp_path, {"site/installed.py": package, "paper/a.py": source, "paper/b.py": "import installed"})
    paths = os.pathsep.join([environment()["PYTHONPATH"], str(tmp_path / "site")])
    assert call(tmp_path, "run", "paper", *QUICK, env=environment(PYTHONPATH=paths)).returncode == 0
    assert list(records(tmp_path)) == ["a.py::mine"]
