"""A counterexample with explicit functions, in the record and in every view."""

import json
import subprocess
import sys
from fractions import Fraction
from importlib.resources import files

import jsonschema
import pytest

CLAIMS = """
from proofcheck import *
n, T = dims("n T")
f, h, C = Function("f", n), Function("h", n, count=T), ConvexSet("C", n)
x, t, best, y, L = Sequence("x", T, n), Index("t", 1, T), Vector("best", n), Vector("y", n), Scalar("L")
step = for_all(t, x[t] == x[t - 1] - f.grad(x[t - 1]) / L)
given = [convex(f), smooth(f, L), L > 0, minimizer(best, f), step]
line = Claim(f(x[T]) - f(best) <= L * norm(x[0] - best) ** 2 / (7 * T), given=given)
plane = Claim(norm(x[T] - best) <= norm(x[0] - best) / 2, given=[*given, strongly_convex(f, 1), n == 2])
proxes = for_all(t, x[t] == C.project(prox(h[t], x[t - 1], 1)))
family = Claim(norm(x[T]) <= norm(x[0]), given=[for_all(t, convex(h[t])), proxes])
concluded = Claim(convex(function_of(y, f(y) ** 2)), given=[convex(f)])
z, k = Sequence("z", 70, n), Index("k", 1, 70)
steps = for_all(k, z[k] == z[k - 1] - f.grad(z[k - 1]) / 3)
long = Claim(f(z[70]) - f(best) <= norm(z[0] - best) ** 2 / 110, given=[convex(f), smooth(f, 1), given[3], steps])
"""


def run(folder, *options):
    command = [sys.executable, "-m", "proofcheck", "run", "claims.py", "--jobs", "1", "--engines", "test"]
    return subprocess.run([*command, "--timeout", "600", *options], cwd=folder, capture_output=True, text=True).stdout


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    folder = tmp_path_factory.mktemp("functions")
    (folder / "claims.py").write_text(CLAIMS)
    terminal = run(folder, "--out", "out")
    report = json.loads((folder / "out" / "report.json").read_text(encoding="utf-8"))
    return folder, terminal, report, {claim["name"]: claim for claim in report["claims"]}


def test_the_report_meets_its_schema(written):
    schema = json.loads(files("proofcheck.report").joinpath("report.schema.json").read_text(encoding="utf-8"))
    jsonschema.validate(written[2], schema)
    assert {claim["verdict"] for claim in written[2]["claims"]} == {"refuted"}


@pytest.mark.parametrize("name", ["line", "plane", "family", "concluded", "long"])
def test_the_numpy_program_reproduces_the_failure(written, name, capsys):
    shown = written[3][name]["reproduction"]
    assert shown["reproduces"]
    exec(shown["numpy"], {})
    assert "the statement holds: False" in capsys.readouterr().out


def test_the_views_show_the_formula(written):
    folder, terminal, _, claims = written
    assert f"f(u) = {claims['line']['counterexample']['functions']['f']['text']}" in terminal
    assert "C = {u: " in terminal and "h[1](u) = " in terminal
    assert any(r"\mapsto" in value for value in claims["line"]["reproduction"]["values"])
    assert "def f_grad(" in claims["line"]["reproduction"]["numpy"]
    assert r"\theta" in claims["concluded"]["reproduction"]["violated"]["latex"]
    page = (folder / "out" / "index.html").read_text(encoding="utf-8")
    assert "The graph of f, with the iterates." in page and "Level curves of f" in page and "The set C" in page


def test_a_level_curve_joins_points_of_one_value(written):
    claim = written[3]["plane"]
    formula = claim["counterexample"]["functions"]["f"]["text"]
    names = {"relu": lambda z: max(z, 0), "Fraction": Fraction}
    lines = claim["reproduction"]["plots"][0]["lines"]
    heights = [[eval(formula, names | {"u": dict(enumerate(spot, 1))}) for spot in line] for line in lines]
    spread = max(map(max, heights)) - min(map(min, heights))
    assert len(lines) > 100 and all(abs(first - second) < spread / 100 for first, second in heights)


def test_the_iterates_are_plotted_on_the_graph(written):
    claim = written[3]["line"]
    (plot,) = claim["reproduction"]["plots"]
    paths = {path["names"][0]: path for path in plot["paths"]}
    assert paths["x[0]"]["joined"] and not paths["best"]["joined"]
    gap = paths["x[0]"]["points"][-1][1] - paths["best"]["points"][0][1]
    assert gap == pytest.approx(float(Fraction(claim["counterexample"]["sides"]["left"][0][0])), rel=1e-4)
