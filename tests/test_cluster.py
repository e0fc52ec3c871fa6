"""A real Dask cluster on loopback."""

import json
import os
import socket
import subprocess
import sys
from contextlib import suppress

import psutil
import pytest
from commands import QUICK, TRUE, call, environment, finish, is_gone, records, report, save, start, timeless, wait_until
from papers import write

pytest.importorskip("distributed")

PAPER = {
    "paper/common.py": "from pathlib import Path\nk = int(Path(__file__).with_name('k.txt').read_text())",
    "paper/k.txt": b"2",
    "paper/a.py": """
        from common import k
        doubled = Claim(A + A == k * A)
        wrong = Claim(A @ B == B @ A, uses=[doubled])
    """,
    "paper/b.py": """
        import os, time
        def draw(rng):
            if (mark := os.environ.get("MARK")) and not os.path.exists(mark):
                with open(mark + "~", "w") as file: print(os.getppid(), file=file)
                os.rename(mark + "~", mark)
                time.sleep(600)
        held_up = Claim(t * t >= 0, instances=draw)
        crashes = Claim(t == t, instances=lambda rng: os._exit(4))
    """,
}


@pytest.fixture
def cluster(tmp_path):
    """The address, and the scheduler followed by its workers."""
    folder, processes = tmp_path / "cluster", []
    folder.mkdir()

    def dask(*arguments):
        options = {
            "stdout": subprocess.DEVNULL,
            "stderr": subprocess.DEVNULL,
            "command": [sys.executable, "-m", "dask"],
        }
        common = "--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"
        env = environment(MARK=str(tmp_path / "mark"), TMPDIR=str(folder))
        processes.append(start(folder, *arguments, *common, env=env, **options))

    try:
        dask("scheduler", "--port", 0, "--scheduler-file", "address.json")
        wait_until(lambda: (folder / "address.json").exists() and (folder / "address.json").read_text().endswith("}"))
        address = json.loads((folder / "address.json").read_text())["address"]
        dask("worker", address, "--nthreads", 1, "--nworkers", 2)
        yield address, processes
    finally:
        for process in processes:
            with suppress(psutil.Error):
                for member in [psutil.Process(process.pid), *psutil.Process(process.pid).children(recursive=True)]:
                    member.kill()
            process.wait()


def test_a_cluster_gives_the_local_records_though_a_worker_is_killed_and_the_files_are_gone(tmp_path, cluster):
    address, (scheduler, _) = cluster
    save(tmp_path, PAPER)
    call(tmp_path, "run", "paper", *QUICK)
    local = timeless(records(tmp_path))
    assert [claim["verdict"] for claim in local.values()] == ["tested", "refuted", "tested", "undecided"]

    process = start(tmp_path, "run", "paper", "--scheduler", address, *QUICK)
    wait_until((tmp_path / "mark").exists)
    (tmp_path / "paper").rename(tmp_path / "elsewhere")
    psutil.Process(int((tmp_path / "mark").read_text())).kill()
    assert finish(process).returncode == 1
    assert timeless(records(tmp_path)) == local

    write(tmp_path, {"draft/main.tex": r"\input{linked}", "draft/part.tex": r"\[ 1 + 1 = 2 \]"})
    (tmp_path / "draft/linked.tex").symlink_to("part.tex")
    call(tmp_path, "run", "draft/main.tex", "--scheduler", address, *QUICK)
    assert [(link["file"], link["status"]) for link in report(tmp_path)["claims"]] == [("linked.tex", "pass")]

    write(tmp_path, {"other/mpmath-0.1.dist-info/METADATA": "Metadata-Version: 2.1\nName: mpmath\nVersion: 0.1\n"})
    other = environment(PYTHONPATH=os.pathsep.join([str(tmp_path / "other"), environment()["PYTHONPATH"]]))
    refused = call(tmp_path, "run", "draft/main.tex", "--scheduler", address, env=other)
    assert refused.returncode == 2 and "and this machine 0.1" in refused.stdout

    (tmp_path / "mark").unlink()
    process = start(tmp_path, "run", "elsewhere/b.py", "-k", "held", "--scheduler", address, *QUICK)
    wait_until((tmp_path / "mark").exists)
    checking = psutil.Process(int((tmp_path / "mark").read_text())).children()
    process.terminate()
    assert finish(process).returncode == 130
    wait_until(lambda: checking and all(map(is_gone, checking)))

    (tmp_path / "mark").unlink()
    process = start(tmp_path, "run", "elsewhere", "--scheduler", address, *QUICK)
    wait_until((tmp_path / "mark").exists)
    next(line for line in process.stdout if "doubled" in line)
    scheduler.kill()
    assert finish(process).returncode == 2
    assert "was lost" in report(tmp_path)["partial"]


def test_an_unreachable_scheduler_is_a_clear_error(tmp_path):
    save(tmp_path, {"a.py": f"a = {TRUE}"})
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{closed.getsockname()[1]}"
        done = call(tmp_path, "run", "a.py", "--scheduler", address)
    assert done.returncode == 2 and done.stderr.startswith(f"Error: no Dask scheduler answers at {address}")


def test_a_mistyped_address_is_a_clear_error(tmp_path):
    save(tmp_path, {"a.py": f"a = {TRUE}"})
    done = call(tmp_path, "run", "a.py", "--scheduler", "tpc://127.0.0.1:1")
    assert done.returncode == 2 and "such as tcp://HOST:8786" in done.stderr
