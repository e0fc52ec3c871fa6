"""The names, commands and options in the manual of release 0.1.0 keep working. The lists here never shrink."""

import sys

import pytest
from click.testing import CliRunner
from commands import QUICK, TRUE, call, environment, records, report, save

import proofcheck
from proofcheck.cli.commands import proofcheck as command_line

NAMES = """
    BadNetwork Chain Claim Expect Family Index Matrix Max Mean Min Product Scalar Slip Steps Sum Vector adjugate
    block check classify col columns commutation constant cos critical det diag diagonal diff dims eigenvalue
    exists exp expm eye for_all fro from_sympy full_rank global_minimum grad hadamard hessian iff implies inner
    inv invertible jacobian kron lambda_max lambda_min left_singular local_maximum local_minimum log logm
    logsumexp lyapunov maximum minimum norm null ones operation orthogonal pd perp pi pinv polar psd rank relu
    rip row rows saddle sigma sigma_max sigma_min sigmoid sign sin softmax spectral_radius sqrt sqrtm symmetric
    tanh to_sympy trace unit unvec vec zeros
"""
LIBRARY = """
    citations exact_matrices network_instances network_notation networks_2_1_setup networks_2_2_theorems
    networks_2_3_residual networks_3_1_relaxation networks_3_2_gradient networks_3_3_full_rank
    networks_3_4_bottleneck networks_4_1_function_space networks_4_2_theorems networks_a_2_derivative
    networks_a_3_descent networks_b_1_products networks_b_3_no_maximum nonlinear_instances nonlinear_notation
    sensing_1_isometry sensing_2_idea sensing_3_helper_lemma sensing_4_main_lemma sensing_5_theorem
    sensing_instances sensing_notation solver
"""
CHECKING = "--seed --digits --instances --engines --effort --timeout --memory"
OPTIONS = {
    "run": f"{CHECKING} -k --out --replay --watch --jobs --scheduler",
    "try": f"{CHECKING} --given --shape",
    "show": CHECKING,
    "list": "-k",
    "new": "",
    "verify": "",
    "classify": "--tolerance --escape --json",
}
EVERY_CHECKING_OPTION = (*QUICK, "--seed", 3, "--digits", 30, "--effort", 2, "--timeout", 100, "--memory", 1000)


def test_every_name_is_imported_by_a_star():
    variables = {}
    exec("from proofcheck import *", variables)
    assert [name for name in NAMES.split() if not (callable(variables.get(name)) or name == "pi")] == []
    assert proofcheck.check(variables["pi"] > 3, engines="test").passed


def test_a_claim_takes_every_argument_and_is_an_instance_of_its_name():
    t = proofcheck.Scalar("t")
    wrong = proofcheck.Claim(t > 0, expect="refuted")
    arguments = {"title": "a", "source": "b", "note": "c", "covers": "d", "printed": "e", "role": "theorem"}
    arguments |= {"uses": (wrong,), "corrects": wrong, "instances": lambda rng: {t: 2}, "probability": 0.5}
    claim = proofcheck.Claim(t > 0, given=[t > 1], **arguments)
    assert isinstance(claim, proofcheck.Claim)
    assert {name: getattr(claim, name) for name in arguments} == arguments


def test_check_takes_every_option_and_its_result_has_every_field():
    t = proofcheck.Scalar("t")
    options = {"seed": 1, "digits": 30, "instances": 40, "engines": "prove,derive,test", "effort": 2, "hints": False}
    result = proofcheck.check((t + 1) / t == 1 + 1 / t, given=[t != 3], **options)
    assert (result.verdict, result.passed, result.side_conditions) == ("proved", True, ["t != 0"])
    assert (result.counterexample, result.hints, result.held_fixed, result.steps) == (None, [], [], [])
    assert result.reason and result.proof["certificate"] and result.derivation["residual"] == "0"
    assert result.instances["digits"] == 30


@pytest.mark.parametrize("command", OPTIONS)
def test_every_command_has_its_help_and_its_options(command):
    done = CliRunner().invoke(command_line, [command, "--help"])
    assert done.exit_code == 0 and set(OPTIONS[command].split()) <= set(done.output.split())


def test_try_show_and_list_take_their_options(tmp_path):
    save(tmp_path, {"a.py": f"first = {TRUE}\nsecond = {TRUE}"})
    shapes = "--shape", "A: 2 x d", "--shape", "K: scalar", "--given", "K > 1", "--given", "d > 1"
    done = call(tmp_path, "try", "K * fro(A) >= fro(A)", *shapes, *EVERY_CHECKING_OPTION)
    assert done.returncode == 0 and "A: 2 x d, K: scalar" in done.stdout and "30 digits" in done.stdout
    done = call(tmp_path, "show", "first", "a.py", *EVERY_CHECKING_OPTION)
    assert done.returncode == 0 and "30 digits" in done.stdout
    assert call(tmp_path, "list", "a.py", "-k", "SEC").stdout.split() == ["a.py::second"]


def test_every_file_of_the_library_can_be_imported_and_its_report_read(tmp_path):
    from proofcheck.report.document import files, read

    imports = "".join(f"from proofcheck.library import {name}\n" for name in LIBRARY.split())
    save(tmp_path, {"a.py": f"{imports}a = Claim(t == t, uses=[networks_b_1_products.lemma_b_1])"})
    assert call(tmp_path, "run", "a.py", *QUICK).returncode == 0 and list(records(tmp_path)) == ["a.py::a"]
    stored = read(tmp_path / "reports" / "report.json")
    assert stored["claims"] == report(tmp_path)["claims"]
    assert list(files(stored)) == ["report.json", "README.md", "index.html"]


def test_the_plug_in_takes_its_seed_and_its_time_limit(tmp_path):
    source = """
        import time
        def draw(rng):
            with open("draws", "a") as file: print(rng.integers(10**9), file=file)
            return {t: 1}
        drawn = Claim(t == t, instances=draw)
        slow = Claim(t == t, instances=lambda rng: time.sleep(600))
    """
    save(tmp_path, {"a.py": source})
    command = [sys.executable, "-P", "-m", "pytest", "-p", "proofcheck.pytest_plugin", "--proofcheck"]
    options = {"command": command, "env": environment(PYTEST_DISABLE_PLUGIN_AUTOLOAD="1")}
    assert "time ran out after 0.5 s" in call(tmp_path, "a.py::slow", "--proofcheck-timeout", 0.5, **options).stdout

    def first_draw(*arguments, **options):
        call(tmp_path, *arguments, **options)
        draws = (tmp_path / "draws").read_text().split()
        (tmp_path / "draws").unlink()
        return draws[0]

    with_seed = first_draw("a.py::drawn", "--proofcheck-seed", 5, **options)
    assert with_seed == first_draw("run", "a.py", "-k", "drawn", "--seed", 5)
