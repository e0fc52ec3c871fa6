"""Running the command line as a user does, in a process of its own."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path
from textwrap import dedent

import psutil

import proofcheck

SET_UP = 'from proofcheck import *\nn = dims("n")\nA, B, t = Matrix("A", n, n), Matrix("B", n, n), Scalar("t")\n'
"""Three lines, so that what follows starts on line 4."""
TRUE, FALSE = "Claim(t + t == 2 * t)", "Claim(t + t == t)"
QUICK = ("--engines", "test", "--instances", "2")
COMMAND = [sys.executable, "-m", "proofcheck"]


def environment(**changes):
    inherited = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    return inherited | {"PYTHONPATH": str(Path(proofcheck.__file__).parents[1])} | changes


def save(folder, files):
    """Text is saved below the set-up, bytes as they are."""
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else (SET_UP + dedent(content).lstrip("\n")).encode())


def start(folder, *arguments, command=COMMAND, env=None, **options):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8", "errors": "replace"}
    return subprocess.Popen([*command, *map(str, arguments)], cwd=folder, env=env or environment(), **pipes | options)


def finish(process):
    try:
        out, err = process.communicate(timeout=120)
    finally:
        process.kill()
    assert "Traceback" not in err, err
    return subprocess.CompletedProcess(process.args, process.returncode, out, err)


def call(folder, *arguments, **options):
    return finish(start(folder, *arguments, **options))


def report(folder):
    return json.loads((folder / "reports" / "report.json").read_bytes())


def records(folder):
    return {claim["id"]: claim for claim in report(folder)["claims"]}


def timeless(value):
    if isinstance(value, dict):
        return {key: timeless(part) for key, part in value.items() if key != "seconds"}
    return [timeless(part) for part in value] if isinstance(value, list) else value


def wait_until(condition):
    deadline = time.monotonic() + 40
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
