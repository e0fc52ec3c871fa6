"""The commands, their options and their exit codes."""

import json
import signal
import sys

import numpy as np
import pytest
from click.testing import CliRunner
from commands import FALSE, QUICK, TRUE, call, environment, finish, records, report, save, start, timeless, wait_until

from proofcheck.cli.commands import proofcheck

PAPER = {
    "identities/a.py": """
        inverse = Claim(inv(A) @ A == eye(n), title="[bold red]Lemma \\x1b[2J 1", covers="one [/layer] \\x07only")
        known = Claim(A @ B == B @ A, expect="refuted")
        bound = Claim(t * t >= t, given=[t >= 1])
    """,
    "identities/sub/b.py": f"wrong = Claim(trace(A @ B) == trace(A) * trace(B))\nright = {TRUE}",
}


@pytest.fixture(scope="module")
def paper(tmp_path_factory):
    folder = tmp_path_factory.mktemp("paper")
    save(folder, PAPER)
    return folder, call(folder, "run", "--jobs", 2)


@pytest.fixture
def here(tmp_path, monkeypatch):
    """Calls a command in this process, for those that start no worker."""
    monkeypatch.chdir(tmp_path)
    runner = CliRunner()
    runner.mix_stderr = False  # For click 8.1.
    return lambda *arguments: runner.invoke(proofcheck, arguments, catch_exceptions=False)


def test_a_run_says_where_its_claims_are_from_and_exits_1_on_a_failure(paper):
    folder, done = paper
    lines = done.stdout.splitlines()
    assert "identities/ in the current folder" in lines[0] and "identities/ in the current folder" in lines[-1]
    assert done.returncode == 1
    assert {id: claim["status"] for id, claim in records(folder).items()} == {
        **{"a.py::inverse": "pass", "a.py::known": "known-false", "a.py::bound": "pass"},
        **{"sub/b.py::wrong": "fail", "sub/b.py::right": "pass"},
    }
    assert {"index.html", "README.md", "report.json"} <= {path.name for path in (folder / "reports").iterdir()}
    assert report(folder)["partial"] is None


def test_the_table_has_the_caveats_beside_the_verdict_and_text_stays_text(paper):
    rows = {line.split()[0]: line for line in paper[1].stdout.splitlines() if line.startswith("  ")}
    assert "invertible(A)" in rows["inverse"] and "one [/layer] \\x07only" in rows["inverse"]
    assert "known-false" in rows["known"] and "as expected" in rows["known"]
    assert "A = [[" in rows["counterexample:"]
    assert "\x07" not in paper[1].stdout


def test_results_depend_on_neither_folder_jobs_locale_nor_hash_seed(paper, tmp_path):
    save(tmp_path / "moved", PAPER)
    plain = environment(LC_ALL="C", PYTHONCOERCECLOCALE="0", PYTHONUTF8="0", PYTHONHASHSEED="7")
    call(tmp_path, "run", tmp_path / "moved" / "identities", "--jobs", 1, env=plain)
    assert timeless(records(tmp_path)) == timeless(records(paper[0]))


def test_a_filtered_run_is_partial_and_has_the_same_records_from_another_root(paper, tmp_path):
    done = call(tmp_path, "run", paper[0] / "identities" / "sub", "-k", "WRONG")
    assert "-k WRONG" in report(tmp_path)["partial"] and "partial" in done.stdout.splitlines()[-1]
    (claim,), earlier = records(tmp_path).values(), records(paper[0])["sub/b.py::wrong"]
    assert (claim["counterexample"], claim["instances"]) == (earlier["counterexample"], earlier["instances"])


def test_options_reach_the_engines(tmp_path):
    save(tmp_path, {"a.py": "a = Claim(trace(A @ B) == trace(B @ A))"})
    options = "--engines", "test", "--instances", 70, "--digits", 80, "--seed", 5, "--effort", 2
    assert call(tmp_path, "run", "a.py", *options).returncode == 0
    claim = records(tmp_path)["a.py::a"]
    assert (claim["verdict"], claim["instances"]["precise"], claim["instances"]["digits"]) == ("tested", 70, 80)
    assert (report(tmp_path)["seed"], report(tmp_path)["options"]["effort"]) == (5, 2)


def test_without_identities_a_run_takes_the_library(tmp_path):
    done = call(tmp_path, "run", "-k", "::lemma_b_2", *QUICK)
    assert done.returncode == 0 and "installed library" in done.stdout.splitlines()[0]


def test_replay_finds_what_the_search_alone_does_not(tmp_path):
    source = "def draw(rng):\n    return {t: 2001}\nneedle = (t * t * t - 8012006001) ** 2\n"
    claims = 'a = Claim(needle > 0{0})\nb = Claim(Steps(needle, ">", 0, ">", -1){0})'
    save(tmp_path, {"a.py": source + claims.format(", instances=draw")})
    call(tmp_path, "run", "a.py", *QUICK)
    save(tmp_path, {"a.py": source + claims.format("")})
    call(tmp_path, "run", "a.py", "--replay", "reports/report.json", "--seed", 9, *QUICK)
    assert [claim["counterexample"]["values"] for claim in records(tmp_path).values()] == [{"t": [["2001"]]}] * 2


@pytest.mark.parametrize(
    "arguments, message",
    [
        (["rnu"], "No such command 'rnu'"),
        (["run", "--digts", "3"], "--digits"),
        (["run", "--engines", "derve"], "did you mean derive?"),
        (["run", "--engines", ""], "none of"),
        (["run", "--jobs", "0"], "--jobs"),
        (["run", "--seed", "-1"], "--seed"),
        (["run", "--timeout", "nan"], "positive"),
        (["run", "lemas.py"], "did you mean lemmas.py?"),
        (["run", "lemmas.py::a"], "-k"),
        (["run", "notes.txt"], "no claim file"),
        (["run", "empty"], "no claims"),
        (["run", "lemmas.py", "--out", "notes.txt/deeper"], "notes.txt is not a folder"),
        (["run", "lemmas.py", "--replay", "notes.txt"], "--replay"),
        (["new", ""], "no name"),
    ],
)
def test_a_wrong_call_exits_2_with_the_mend(here, tmp_path, arguments, message):
    save(tmp_path, {"lemmas.py": f"a = {TRUE}", "notes.txt": b"notes", "empty/data.csv": b""})
    done = here(*arguments)
    assert (done.exit_code, message in done.stderr) == (2, True), done.stderr
    assert not (tmp_path / "reports").exists()


@pytest.mark.parametrize("name", ["README.md", "index.html", "report.json", "certificates/mine.json"])
def test_a_file_of_the_user_is_refused_before_any_claim_runs(here, tmp_path, name):
    save(tmp_path, {"a.py": f"open('started', 'w')\na = {TRUE}", name: b"Mine, about proofcheck"})
    done = here("run", "a.py", "--out", ".")
    assert done.exit_code == 2 and f"{name} was not written by proofcheck" in done.stderr
    assert (tmp_path / name).read_bytes() == b"Mine, about proofcheck" and not (tmp_path / "started").exists()


def test_a_file_that_appears_during_the_run_stays_too(tmp_path):
    save(tmp_path, {"a.py": f"with open('README.md', 'w') as file: file.write('Mine')\na = {TRUE}"})
    assert call(tmp_path, "run", "a.py", "--out", ".", *QUICK).returncode == 2
    assert (tmp_path / "README.md").read_text() == "Mine"


def test_new_writes_claims_that_pass_and_never_overwrites(here, tmp_path):
    assert here("new", "lemmas").exit_code == 0
    assert call(tmp_path, "run", *QUICK).returncode == 0 and len(records(tmp_path)) == 2
    save(tmp_path, {"identities/lemmas.py": b"mine"})
    assert here("new", "lemmas.py").exit_code == 2
    assert (tmp_path / "identities" / "lemmas.py").read_bytes() == b"mine"


def test_list_gives_ids_and_titles(paper):
    done = call(paper[0], "list")
    assert [line.split()[0] for line in done.stdout.splitlines()] == list(records(paper[0]))
    assert "[bold red]Lemma \\x1b[2J 1" in done.stdout and done.returncode == 0


def test_show_explains_one_claim(paper):
    done = call(paper[0], "show", "wrong")
    assert done.returncode == 1 and "refuted" in done.stdout and "trace(A @ B)" in done.stdout
    done = call(paper[0], "show", "a.py::bound")
    assert done.returncode == 0 and "needed" in done.stdout


@pytest.mark.parametrize("arguments", [("show", "invrse"), ("run", "-k", "invrse")])
def test_a_mistyped_claim_gets_the_nearest(paper, arguments):
    done = call(paper[0], *arguments)
    assert done.returncode == 2 and "did you mean inverse?" in done.stderr


def test_watch_checks_again_what_a_save_touches(tmp_path):
    counting = "def draw(rng):\n    with open('draws', 'a') as file: file.write('x')\n"
    files = {"a.py": "from k import k\na = Claim(t + t == k * t)", "k.py": b"k = 2"}
    save(tmp_path, files | {"b.py": counting + "b = Claim(t == t, instances=draw)"})

    def statuses():
        return [x["status"] for x in records(tmp_path).values()] if (tmp_path / "reports/report.json").exists() else []

    process = start(tmp_path, "run", ".", "--watch", *QUICK)
    try:
        wait_until(lambda: statuses() == ["pass", "pass"])
        draws = (tmp_path / "draws").read_text()
        save(tmp_path, {"k.py": b"k = 3", "c.py": f"c = {FALSE}"})
        wait_until(lambda: statuses() == ["fail", "pass", "fail"])
        assert (tmp_path / "draws").read_text() == draws
    finally:
        process.send_signal(signal.SIGINT)
        finish(process)


def test_the_report_is_written_when_nobody_reads_the_table(tmp_path):
    save(tmp_path, {"a.py": f"a = {TRUE}"})
    with start(tmp_path, "run", "a.py", *QUICK) as process:
        process.stdout.close()
        assert (process.wait(), process.stderr.read()) == (0, "")
    assert list(records(tmp_path)) == ["a.py::a"]


def test_the_leading_process_imports_no_engine(tmp_path):
    save(tmp_path, {"a.py": f"a = {TRUE}"})
    program = "import atexit, json, sys; from proofcheck.cli import main\n"
    program += "atexit.register(lambda: print(json.dumps(list(sys.modules)))); main()"
    done = call(tmp_path, "run", "a.py", *QUICK, command=[sys.executable, "-c", program])
    assert done.returncode == 0
    assert not {"numpy", "sympy", "flint", "distributed"} & set(json.loads(done.stdout.splitlines()[-1]))


def test_certificates_are_verified_and_leave_with_their_report(here, tmp_path):
    save(tmp_path, {"a.py": "cyclic = Claim(trace(A @ B) == trace(B @ A))"})
    call(tmp_path, "run", "a.py", "--engines", "prove")
    (certificate,) = (tmp_path / "reports" / "certificates").iterdir()
    done = here("verify", str(certificate))
    assert done.exit_code == 0 and "trace(A @ B) == trace(B @ A)" in done.stdout
    (tmp_path / "cut.json").write_bytes(certificate.read_bytes()[:-20])
    done = here("verify", "cut.json", str(certificate))
    assert done.exit_code == 1 and "cut.json: rejected" in done.stdout
    assert here("verify", "missing.json").exit_code == 2

    kept = certificate.with_name("kept.json")
    kept.write_bytes(certificate.read_bytes())
    assert call(tmp_path, "run", "a.py", *QUICK).returncode == 0
    assert list(kept.parent.iterdir()) == [kept]


def test_classify_names_a_saddle_and_saves_the_way_out(here, tmp_path):
    inputs, targets = np.random.default_rng(0).normal(size=(2, 3, 20))
    np.savez("net.npz", X=inputs, Y=targets, W1=np.zeros((2, 3)), W2=np.zeros((3, 2)))
    done = here("classify", "net.npz", "--json", "--escape", "lower.npz")
    assert done.exit_code == 0 and json.loads(done.stdout)["kind"] == "saddle"
    with np.load("lower.npz") as lower:
        assert np.linalg.norm(lower["W2"] @ lower["W1"] @ inputs - targets) < np.linalg.norm(targets)
    assert "not critical" in here("classify", "lower.npz", "--tolerance", "1e-12").stdout.lower()
    assert here("classify", "net.npz", "--escape", "lower.npz").exit_code == 2
    assert here("classify", "missing.npz").exit_code == 2
