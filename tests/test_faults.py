"""Whatever one claim or file does, the others keep their verdicts, and the report stays whole."""

import os
import signal
import sys

import psutil
import pytest
from commands import FALSE, QUICK, TRUE, call, finish, is_gone, records, report, save, start, wait_until

pytestmark = pytest.mark.skipif(os.name != "posix", reason="uses POSIX signals and limits")

NATIVE_HANG = "__import__('ctypes').PyDLL(None).sleep(600)"
"""It keeps the interpreter's lock, so no handler and no thread of Python can run."""
SLEEP = "__import__('time').sleep(600)"
FAULTS = {
    "hangs": (NATIVE_HANG, "time ran out after 2 s"),
    "asks_too_much": ("bytearray(2**60)", "emory"),
    "aborts": ("os.abort()", "crashed (signal 6"),
    "is_killed": ("os.kill(os.getpid(), 9)", "crashed (signal 9"),
    "vanishes": ("os._exit(0)", "exited"),
    "exits": ("__import__('sys').exit(0)", "exit()"),
}


def faulty(name, code):
    return f"{name} = Claim(t == t, instances=lambda rng: {code})\n"


@pytest.fixture(scope="module")
def troubled(tmp_path_factory):
    folder = tmp_path_factory.mktemp("faults")
    claims = "".join(faulty(name, code) + f"after_{name} = {TRUE}\n" for name, (code, _) in FAULTS.items())
    stalls = {"loops.py": "import time\nwhile True: time.sleep(0.01)", "dies.py": "import os\nos._exit(3)"}
    save(folder, {"a.py": f"import os, resource\nresource.setrlimit(resource.RLIMIT_CORE, (0, 0))\n{claims}"} | stalls)
    return folder, call(folder, "run", ".", "--timeout", 2, "--jobs", 2, *QUICK)


@pytest.mark.parametrize("name", FAULTS)
def test_a_fault_costs_one_verdict_and_is_named(troubled, name):
    claims = records(troubled[0])
    claim = claims[f"a.py::{name}"]
    assert (claim["verdict"], claim["status"]) == ("undecided", "fail")
    assert FAULTS[name][1] in claim["reason"] and claim["reason"] in troubled[1].stdout
    assert claim["statement"]["text"] == "t == t"
    assert claims[f"a.py::after_{name}"]["status"] == "pass"


def test_a_claim_that_swells_is_stopped_at_the_limit_of_memory(tmp_path):
    swelling = "[(b'x' * 2**24 + bytes(k), __import__('time').sleep(0.01)) for k in range(99)]"
    save(tmp_path, {"a.py": faulty("swells", swelling) + f"after = {TRUE}"})
    call(tmp_path, "run", "a.py", "--memory", 300, "--jobs", 1, *QUICK)
    swells, after = records(tmp_path).values()
    assert swells["verdict"] == "undecided" and "at 300 MB" in swells["reason"] and after["status"] == "pass"


def test_a_file_that_loops_or_dies_while_loading_is_an_error_of_that_file(troubled):
    folder, done = troubled
    errors = {error["file"]: error["message"] for error in report(folder)["errors"]}
    assert list(errors) == ["dies.py", "loops.py"] and done.returncode == 2
    assert "exit code 3" in errors["dies.py"] and "time ran out" in errors["loops.py"]


def test_a_claim_whose_file_no_longer_loads_is_undecided(tmp_path):
    source = "import os\nassert not os.path.exists('mark')\n" + faulty("a", "(open('mark', 'w'), os._exit(1))")
    save(tmp_path, {"a.py": f"{source}b = {TRUE}"})
    assert call(tmp_path, "run", "a.py", "--jobs", 1, *QUICK).returncode == 1
    assert [claim["verdict"] for claim in records(tmp_path).values()] == ["undecided"] * 2
    assert "did not load a second time" in records(tmp_path)["a.py::b"]["reason"]


def hanging_run(folder, hang):
    save(folder, {"a.py": f"first = {TRUE}\n" + faulty("stuck", f"(open('mark', 'w'), {hang})") + f"last = {TRUE}"})
    process = start(folder, "run", "a.py", "--jobs", 1, *QUICK, start_new_session=True)
    wait_until((folder / "mark").exists)
    return process, psutil.Process(process.pid).children(recursive=True)


@pytest.mark.parametrize("send, number", [(getattr(os, "killpg", None), signal.SIGINT), (os.kill, signal.SIGTERM)])
def test_an_interrupt_writes_what_was_finished_and_leaves_no_process(tmp_path, send, number):
    process, children = hanging_run(tmp_path, NATIVE_HANG)
    send(process.pid, number)
    done = finish(process)
    assert (done.returncode, done.stderr) == (130, "")
    assert list(records(tmp_path)) == ["a.py::first"]
    assert report(tmp_path)["partial"] == "interrupted after 1 of 3 claims"
    wait_until(lambda: children and all(map(is_gone, children)))


def test_workers_end_when_the_run_is_killed(tmp_path):
    process, children = hanging_run(tmp_path, NATIVE_HANG if sys.platform == "linux" else SLEEP)
    process.kill()
    finish(process)
    wait_until(lambda: children and all(map(is_gone, children)))


def contents(folder):
    return {path: path.read_bytes() for path in (folder / "reports").rglob("[!.]*.*") if path.is_file()}


def test_a_full_disk_or_a_kill_during_writing_leaves_the_previous_report_whole(tmp_path):
    save(tmp_path, {"a.py": f"old = {TRUE}"})
    call(tmp_path, "run", "a.py", *QUICK)
    before = contents(tmp_path)
    save(tmp_path, {"a.py": "new = Claim(t == t, note='long ' * 100_000)"})

    # A limit on file size fails a write halfway, as a full disk does; with its signal restored, it kills.
    limit = "import resource as r, signal; from proofcheck.cli import main; r.setrlimit(r.RLIMIT_CORE, (0, 0))\n"
    limit += "r.setrlimit(r.RLIMIT_FSIZE, (400_000, 400_000)); signal.signal(signal.SIGXFSZ, signal.{}); main()"
    done = call(tmp_path, "run", "a.py", *QUICK, command=[sys.executable, "-c", limit.format("SIG_IGN")])
    assert done.returncode == 2 and "could not be written" in done.stderr and contents(tmp_path) == before
    done = call(tmp_path, "run", "a.py", *QUICK, command=[sys.executable, "-c", limit.format("SIG_DFL")])
    assert done.returncode == -signal.SIGXFSZ and contents(tmp_path) == before

    assert call(tmp_path, "run", "a.py", *QUICK).returncode == 0
    assert list(records(tmp_path)) == ["a.py::new"] and not list((tmp_path / "reports").glob(".*"))


def test_two_runs_into_one_folder_do_not_mix(tmp_path):
    # Each replaces its first file and then lingers, which lets the other overtake it unless it has to wait.
    slow = "import os, sys, time; from proofcheck.cli import main; replace = os.replace\n"
    slow += "def slowly(old, new):\n    replace(old, new)\n"
    slow += "    if str(new).endswith('index.html'): open('mark', 'w'); time.sleep(2)\n"
    slow += "os.replace = slowly; main()"
    save(tmp_path, {"a.py": f"from_first = {TRUE}", "b.py": f"from_second = {TRUE}"})
    first = start(tmp_path, "run", "a.py", *QUICK, command=[sys.executable, "-c", slow])
    wait_until((tmp_path / "mark").exists)
    assert (call(tmp_path, "run", "b.py", *QUICK).returncode, finish(first).returncode) == (0, 0)
    assert list(records(tmp_path)) == ["b.py::from_second"]
    assert not any(b"from_first" in content for content in contents(tmp_path).values())


def test_workers_start_afresh_with_one_thread_and_load_a_file_once(tmp_path):
    source = """
        import os, sys
        assert "click" not in sys.modules and os.environ["OPENBLAS_NUM_THREADS"] == "1"
        with open("loads", "a") as file: print(os.getpid(), file=file)
        many = [Claim(k * t == t * k) for k in range(12)]
        unordered = [Claim(x == x) for x in {A, B, t, A.T, B.T, 2 * t}]
    """
    save(tmp_path, {"a.py": source})
    assert call(tmp_path, "run", "a.py", "--jobs", 2, *QUICK).returncode == 0
    loads = (tmp_path / "loads").read_text().split()
    assert len(loads) == len(set(loads)) <= 2
    assert len({claim["statement"]["text"] for claim in records(tmp_path).values()}) == 18


def test_a_refutation_outlives_a_fault_in_the_search_for_hints(tmp_path):
    crash = "import os, proofcheck.judge.mends as mends\nmends.Mender.hints = lambda self: os._exit(3)\n"
    save(tmp_path, {"a.py": f"{crash}wrong = {FALSE}\nsteps = Claim(Steps(t, '==', 2 * t, '==', t + t))"})
    call(tmp_path, "run", ".", "--jobs", 1, *QUICK)
    for name in ("wrong", "steps"):
        claim = records(tmp_path)[f"a.py::{name}"]
        assert claim["verdict"] == "refuted" and claim["counterexample"]
        assert "the search for a hint was cut short: the worker process crashed" in claim["reason"]
