"""`verify` on a folder, the options of the pytest plug-in, and what native code prints."""

import json
import platform
import subprocess
import sys

import pytest
from click.testing import CliRunner

import proofcheck as pc
from proofcheck.cli.commands import proofcheck

OVERFLOWING = """
import numpy as np
from contextlib import suppress
from proofcheck import *

def overflow():
    with suppress(np.linalg.LinAlgError):
        np.linalg.svd(np.full((3, 3), np.inf), compute_uv=False)

def draw(rng):
    print("drawn")
    overflow()
    return {t: 1}

t = Scalar("t")
check(Claim(t * t >= 0, instances=draw), engines="test", instances=1)
print("after", flush=True)
overflow()
"""


def verify(*paths):
    return CliRunner().invoke(proofcheck, ["verify", *map(str, paths)])


def test_verify_takes_a_report_or_its_folder_of_certificates(tmp_path):
    (tmp_path / "report.json").write_text("{}")
    done = verify(tmp_path)
    assert done.exit_code == 2 and "holds no certificates" in done.output
    folder, t = tmp_path / "certificates", pc.Scalar("t")
    folder.mkdir()
    (folder / "a.json").write_text(json.dumps(pc.check(t + t == 2 * t, instances=1).proof["certificate"]))
    for path in (tmp_path, folder):
        done = verify(path)
        assert done.exit_code == 0 and done.output.count("proved:") == 1
    (folder / "b.json").write_text("{}")
    assert verify(tmp_path).exit_code == 1


@pytest.mark.parametrize("option", ["timeout=0", "timeout=-1", "timeout=nan", "timeout=soon", "seed=-1"])
def test_the_plugin_refuses_a_senseless_option(option, pytestconfig):
    with pytest.raises(pytest.UsageError, match=f"--proofcheck-{option.partition('=')[0]}"):
        pytestconfig._parser.parse([f"--proofcheck-{option}"])


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="only glibc lets a program set C's stdout")
def test_lapack_is_silent_during_a_check_and_python_is_not():
    printed = subprocess.run([sys.executable, "-c", OVERFLOWING], capture_output=True, text=True, check=True).stdout
    during, after = printed.split("after\n")
    if "illegal value" not in after:
        pytest.skip("this LAPACK does not complain")
    assert set(during.split()) == {"drawn"}
