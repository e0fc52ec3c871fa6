"""A kept result is the result: whatever was edited, and whatever happened to the folder."""

import pickle
import random
import shutil
import sqlite3
from contextlib import closing
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest
from commands import call, environment, finish, records, save, start, timeless
from papers import paper, write

from proofcheck import Claim, Expect, Function, Scalar, Vector, check, convex, dims
from proofcheck.budgets.cache import Keeping
from proofcheck.cache import store
from proofcheck.judge import lines

n = dims("n")
t = Scalar("t")


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.delenv("PROOFCHECK_NO_CACHE")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    return tmp_path / "cache" / "proofcheck"


@pytest.fixture
def is_checked_anew(folder, monkeypatch):
    """Whether `check` had to run the engines."""
    calls, by_engines = [], lines.by_engines
    monkeypatch.setattr(lines, "by_engines", lambda *arguments: calls.append(1) or by_engines(*arguments))

    def ask(*arguments, **options):
        calls.clear()
        check(*arguments, **options)
        return bool(calls)

    return ask


def as_in_a_new_process():
    store.store_in.cache_clear()


def content(result):
    """All but the seconds."""
    proofs = {name: (proof := getattr(result, name)) and proof | {"seconds": 0} for name in _PROOFS}
    return vars(replace(result, seconds=0, steps=[], **proofs)) | {"steps": list(map(content, result.steps))}


_PROOFS = ("proof", "conditional_proof")

DRAFT = """
from proofcheck import *
n = dims("n")
A, B = Matrix("A", n, n), Matrix("{letter}", {shape})
@operation(latex=r"{latex}")
def twice(X):
    return {factor} * X
{name} = A + B
helper = Claim(trace(A @ B) == {helper} * trace(B @ A))
def draw(rng):
    return {{A: rng.integers(-2, 3, (2, 2)) * {scale}}}
claim = Claim({statement}, {given}, uses={uses}, instances={draw}, title="{title}")
options = dict(seed={seed}, digits={digits}, instances={instances}, engines="{engines}")
"""
CHOICES = {
    "letter": ["B", "C"],
    "shape": ["n, n", "n, n", "n, 1"],
    "latex": ["2 #1", "#1 + #1"],
    "factor": [2, 3],
    "name": ["S", "total"],
    "helper": [1, 2],
    "scale": [1, 0, 0.5],
    "statement": [
        "twice(A + B) == 2 * A + 2 * B",
        "trace(A + B) ** 2 >= 0",
        "trace(A + B) >= trace(B)",
        'Steps(trace(A @ B), "==", trace(B @ A), "==", trace(twice(B) @ A) / 2)',
    ],
    "given": ["[]", "psd(A)"],
    "uses": ["[]", "[helper]"],
    "draw": ["None", "draw"],
    "title": ["One", "Another"],
    "seed": [0, 1],
    "digits": [50, 30],
    "instances": [3, 4],
    "engines": ["prove,test", "test"],
}


@pytest.mark.parametrize("seed", range(3))
def test_under_random_edits_a_kept_result_equals_a_fresh_one(seed, is_checked_anew):
    rng = random.Random(seed)
    state = {name: rng.choice(values) for name, values in CHOICES.items()}
    for name in rng.sample(list(CHOICES), len(CHOICES)):
        state[name] = rng.choice([value for value in CHOICES[name] if value != state[name]])
        variables = {}
        exec("\n" * rng.randrange(3) + DRAFT.format(**state), variables)
        claim, options = variables["claim"], variables["options"]
        fresh = content(check(claim, cache=False, **options))
        assert content(check(claim, **options)) == fresh, state
        assert not is_checked_anew(claim, **options), state
        assert content(check(claim, **options)) == fresh, state


def test_claims_about_functions_and_chance_come_back_whole(is_checked_anew):
    f, x, y, z = Function("f", n), Vector("x", n), Vector("y", n), Scalar("z", random=True)
    for claim in (Claim(f(x + y) <= f(x) + f(y), convex(f)), Claim(Expect(z * z) <= Expect(z) ** 2)):
        fresh = check(claim)
        assert fresh.verdict == "refuted"
        assert not is_checked_anew(claim)
        assert content(check(claim)) == content(fresh)


def test_prose_keeps_a_result_and_meaning_loses_it(is_checked_anew):
    assert is_checked_anew(Claim(t + t == 2 * t, title="Doubling"))
    assert not is_checked_anew(Claim(t + t == 2 * t, title="Twice", note="Moved.", expect="refuted"))
    assert is_checked_anew(Claim(t + t == 2 * t, t > 0))
    assert is_checked_anew(t + t == 2 * t, cache=False)


@pytest.mark.parametrize("part", ["code_digest", "versions"])
def test_other_code_or_libraries_find_nothing(part, is_checked_anew, monkeypatch):
    check(t + t == 2 * t)
    monkeypatch.setattr(store, part, lambda: "another")
    as_in_a_new_process()
    assert is_checked_anew(t + t == 2 * t)


def test_a_generator_runs_each_time_and_a_new_point_counts(is_checked_anew):
    def claim_with(points):
        left = iter(points)
        return Claim((t - 12345) ** 2 > Fraction(1, 10**40), instances=lambda rng: {t: next(left, 1)})

    options = {"engines": "test", "instances": 4}
    check(claim_with([1, 2, 3]), **options)
    assert not is_checked_anew(claim_with([1, 2, 3]), **options)
    # The draw that shows the change is not lost, though this generator never gives it again.
    changed = check(claim_with([1, 2, 12345]), **options)
    assert changed.counterexample["values"] == {"t": [["12345"]]}
    assert content(changed) == content(check(claim_with([1, 2, 12345]), cache=False, **options))


def test_a_generator_may_fill_one_array_again_and_again(folder):
    def claim_with(last):
        array, values = np.zeros((1, 1)), iter([1, 2, last])

        def draw(rng):
            array[:] = next(values, 5)
            return {t: array}

        return Claim(t * t >= 0, instances=draw)

    check(claim_with(3))
    assert content(check(claim_with(4))) == content(check(claim_with(4), cache=False))


@pytest.mark.parametrize("error", [ZeroDivisionError, MemoryError])
@pytest.mark.parametrize("place", ["lines.by_engines", "hinting.difference"])
def test_a_crash_is_not_kept(error, place, folder, monkeypatch):
    def crash(*arguments):
        raise error

    with monkeypatch.context() as patch:
        patch.setattr(f"proofcheck.judge.{place}", crash)
        broken = check(t + t == t)
    assert check(t + t == t).reason == check(t + t == t, cache=False).reason != broken.reason


def _edit_rows(file, change):
    with closing(sqlite3.connect(file)) as database, database:
        rows = database.execute("select rowid, value from Cache order by rowid").fetchall()
        assert rows
        for (row, _), (mode, value) in zip(rows, change([value for _, value in rows]), strict=True):
            database.execute("update Cache set mode = ?, value = ? where rowid = ?", (mode, value, row))


class _Bomb:
    def __reduce__(self):
        return exec, ("raise SystemExit('a pickle was run')",)


def _overwrite(file):
    for part in file.parent.iterdir():
        part.unlink()
    file.write_bytes(random.Random(0).randbytes(9000))


DAMAGE = {
    "noise": _overwrite,
    "a bit": lambda file: _edit_rows(file, lambda values: [(1, x[:-1] + bytes([x[-1] ^ 1])) for x in values]),
    "swapped": lambda file: _edit_rows(file, lambda values: [(1, x) for x in values[1:] + values[:1]]),
    "a pickle": lambda file: _edit_rows(file, lambda values: [(4, pickle.dumps(_Bomb()))] * len(values)),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_damage_costs_time_once(damage, folder, is_checked_anew):
    statements = (t + t == 2 * t, t + t == 3 * t)
    fresh = [content(check(statement)) for statement in statements]
    DAMAGE[damage](*folder.glob("*/cache.db"))
    as_in_a_new_process()
    assert [content(check(statement)) for statement in statements] == fresh
    assert not any(map(is_checked_anew, statements))


def test_a_folder_that_cannot_be_made_costs_time(folder, is_checked_anew):
    folder.parent.write_text("A file is in the way.")
    assert check(t + t == 2 * t).verdict == "proved"
    assert is_checked_anew(t + t == 2 * t)


def test_entries_that_were_unpacked_into_the_folder_are_never_read(folder, tmp_path, is_checked_anew):
    check(t + t == 2 * t)
    shutil.unpack_archive(shutil.make_archive(tmp_path / "sent", "gztar", folder), folder)
    as_in_a_new_process()
    assert is_checked_anew(t + t == 2 * t)
    assert len(list(folder.glob("*/cache.db"))) == 1
    assert folder.stat().st_mode & 0o077 == 0


def test_the_oldest_entries_make_room(tmp_path, monkeypatch):
    monkeypatch.setattr(Keeping, "MOST_BYTES", 200_000)
    kept, rng = store.Store(tmp_path), random.Random(0)
    for k in range(100):
        kept.put(str(k), f'"{rng.randbytes(10_000).hex()}"')
    found = [k for k in range(100) if kept.get(str(k))]
    assert found[-1] == 99 and len(found) < 25


FILES = {
    "a.py": """
        import os, time
        helper = Claim(trace(A @ B) == trace(B @ A))
        wrong = Claim(A @ B == B @ A, uses=[helper])
        def draw(rng):
            if os.path.exists("slow"): os._exit(3)
        dies = Claim(t * t >= 0, instances=draw)
    """
}


def test_runs_share_the_cache_and_a_dead_worker_leaves_nothing_in_it(tmp_path, folder):
    save(tmp_path, FILES | {"slow": b""})
    write(tmp_path, {"p.tex": paper(r"Let $A, B \in \mathbb{R}^{n \times n}$. Then \[ (AB)^\top = A^\top B^\top \]")})
    arguments = ("run", "a.py", "p.tex", "--jobs", 1)
    call(tmp_path, *arguments, "--no-cache")
    assert not folder.exists()
    fresh = timeless(records(tmp_path))
    assert fresh["a.py::dies"]["verdict"] == "undecided"

    for run in [start(tmp_path, *arguments), start(tmp_path, *arguments, "--jobs", 2)]:
        assert finish(run).returncode == 1
    assert timeless(records(tmp_path)) == fresh

    (tmp_path / "slow").unlink()
    save(tmp_path, {"a.py": "\n# Moved.\n" + FILES["a.py"].replace("\n        ", "\n")})
    call(tmp_path, *arguments)
    assert records(tmp_path)["a.py::dies"]["verdict"] == "proved"

    again = call(tmp_path, *arguments, env=environment(PYTHONPROFILEIMPORTTIME="1"))
    assert "proofcheck.judge.checking" in again.stderr and "proofcheck.judge.examination" not in again.stderr
