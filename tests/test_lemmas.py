"""Stored lemmas: each follows from the axioms, and no file among them is trusted."""

import json
import shutil
import subprocess
import sys
from itertools import product
from pathlib import Path

import pytest

from proofcheck.certificates.reading import verify_file
from proofcheck.core.kernel import lemmas as loader
from proofcheck.core.kernel import theorems
from proofcheck.core.kernel.axioms import AXIOMS, theorem
from proofcheck.core.kernel.formulas import FALSE, TRUE, eq, implies, le
from proofcheck.core.kernel.rules import check
from proofcheck.core.terms import ZERO, Rejected, bind, node, number
from proofcheck.lemmas import manual
from proofcheck.lemmas.notation import A, M, V, index, k, n, rank, zeros
from proofcheck.lemmas.scripts import Lemma, conditions, file_text, lemmas
from proofcheck.lemmas.tactics import Stuck
from proofcheck.prove.storing import rows_of

ROOT = Path(__file__).parents[1]
CITATIONS = json.loads((ROOT / "tests" / "stored" / "citations-format-1.json").read_bytes())
"""By release 0.1.0, for each of its axioms. Side steps match the formula at free sizes from 0, and at size 0."""


@pytest.fixture
def verify(tmp_path):
    def verified(name):
        (tmp_path / "certificate.json").write_text(json.dumps(CITATIONS[name]))
        return verify_file(tmp_path / "certificate.json")

    return verified


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """A copy of the stored lemmas, in a process that has read none yet."""
    copy = shutil.copytree(theorems.FOLDER, tmp_path / "stored")
    monkeypatch.setattr(theorems, "FOLDER", copy)
    monkeypatch.setattr(loader, "_confirmed", set())
    theorems.read_lemma.cache_clear()
    yield copy
    theorems.read_lemma.cache_clear()


@pytest.fixture
def replayed(folder, monkeypatch):
    formulas = []
    monkeypatch.setattr(loader, "check", lambda formula, proof: formulas.append(formula) or check(formula, proof))
    return formulas


def store(folder, name, statement, proof, within=TRUE):
    fields = {"formula": rows_of(implies(within, statement)), "proof": rows_of(node("suppose", within, proof))}
    (folder / f"{name}.json").write_text(json.dumps({"words": name, **fields}))


def cite(name, *args):
    return node("axiom", *args, data=name)


def test_every_name_of_the_first_release_keeps_its_formula(verify):
    assert len(CITATIONS) == 129
    for name, certificate in CITATIONS.items():
        assert ["axiom", name] in [row[:2] for row in certificate["nodes"]]
        assert verify(name), name


@pytest.mark.parametrize("name", lemmas())
def test_a_lemma_is_stored_as_its_script_states_it_and_follows_from_the_axioms(name):
    stated = lemmas()[name]
    assert name not in AXIOMS
    assert theorem(name) == theorems.Theorem(stated.words, stated.statement, conditions(stated))
    loader.confirm([name])


def test_each_script_still_proves_its_lemma():
    assert [name for name, stated in lemmas().items() if not json.loads(file_text(stated))["proof"]] == []


def test_no_file_lacks_a_script():
    assert {path.name for path in theorems.FOLDER.iterdir()} == {f"{name}.json" for name in lemmas()}


def test_the_manual_has_the_tables_of_the_code():
    page = (ROOT / "docs" / "axioms.md").read_text(encoding="utf-8")
    assert page == manual.updated(page), "run: python -m proofcheck.lemmas.manual docs/axioms.md"
    assert [name for name in (*AXIOMS, *lemmas()) if f"| `{name}` |" not in page] == []


def test_a_script_cannot_prove_what_is_false():
    false = Lemma("rank_scaled", "ranks", "", (), le(n, rank(A)), (), lambda we: we.use("rank_sides", A))
    with pytest.raises(Stuck, match="does not follow"):
        file_text(false)


def test_a_step_by_the_prover_cites_only_what_it_is_allowed():
    def by_search(*theorems):
        return lemmas()["rank_scaled"]._replace(
            premises=(le(rank(A), 1),),
            conclusion=le(rank(A @ A), 1),
            script=lambda we: we.search(we.goal, theorems=theorems),
        )

    assert '"rank_product"' in file_text(by_search("rank_product"))
    with pytest.raises(Stuck, match="finds no proof"):
        file_text(by_search())


def test_a_script_cannot_cite_a_later_lemma():
    circular = lemmas()["rank_product"]._replace(script=lambda we: we.use("rank_product", M, V))
    with pytest.raises(Stuck, match="must come before it"):
        file_text(circular)


def test_a_lemma_is_replayed_once_and_only_when_a_certificate_cites_it(verify, replayed):
    theorem("rank_product")
    assert replayed == []
    verify("rank_product")
    assert theorem("rank_lost").statement in [formula.args[1] for formula in replayed]
    assert theorem("det_kron").statement not in [formula.args[1] for formula in replayed]
    verify("rank_product")
    verify("rank_scaled")
    assert len(replayed) == len(set(replayed))


DAMAGES = {
    "no JSON": lambda text: text[: len(text) // 2],
    "no object": lambda text: "[]",
    "no proof": lambda text: json.dumps(json.loads(text) | {"proof": []}),
    "a step changed": lambda text: text.replace('"penrose"', '"rank_trace"'),
    "the statement changed": lambda text: text.replace('"neg"', '"transpose"', 1),
}


@pytest.mark.parametrize("damage", DAMAGES)
def test_a_damaged_lemma_is_refused_also_below_the_one_that_is_cited(verify, folder, damage):
    path = folder / "rank_lost.json"
    path.write_text(DAMAGES[damage](path.read_text()))
    for _ in range(2):
        with pytest.raises(Rejected, match="is damaged"):
            verify("rank_scaled")
    assert verify("circle")


def test_a_missing_lemma_is_named(verify, folder):
    (folder / "rank_lost.json").unlink()
    with pytest.raises(Rejected, match="no axiom or lemma 'rank_lost'"):
        verify("rank_product")


def test_lemmas_cannot_rest_on_each_other(folder):
    store(folder, "hen", FALSE, cite("egg"))
    store(folder, "egg", FALSE, cite("hen"))
    with pytest.raises(Rejected, match="rests on itself"):
        loader.confirm(check(FALSE, cite("hen")).cited)


@pytest.mark.parametrize("name", ["unknown", "../stored/circle", "./circle", "/circle", "circle.json", "circle\n", "C"])
def test_a_name_reaches_nothing_but_a_stored_lemma(name):
    with pytest.raises(Rejected, match="no axiom or lemma"):
        theorem(name)


def test_a_file_does_not_replace_an_axiom(folder):
    store(folder, "pi", FALSE, cite("pi"))
    assert theorem("pi") is AXIOMS["pi"]


def test_an_instance_must_meet_the_conditions(folder):
    store(folder, "positive", le(1, k), node("assumed", le(1, k)), within=le(1, k))
    loader.confirm(check(le(1, 2), cite("positive", number(2))).cited)
    with pytest.raises(Rejected, match="outside the range of a lemma"):
        check(le(1, 0), cite("positive", ZERO))


@pytest.mark.parametrize("symbol", [node("dim", data="d"), index("i", number(3))])
def test_a_parameter_cannot_bring_a_range_that_instances_escape(folder, symbol):
    store(folder, "positive", le(1, symbol), node("by_sizes", le(1, symbol)))
    with pytest.raises(Rejected, match="a parameter has a range"):
        check(le(1, 0), cite("positive", ZERO))


def test_a_condition_cannot_speak_of_a_symbol_that_is_no_parameter(folder):
    store(folder, "stray", eq(zeros(1, 1), 0), node("assumed", TRUE), within=le(1, k))
    with pytest.raises(Rejected, match="about no parameter"):
        theorem("stray")


def test_verify_imports_no_script(tmp_path):
    (tmp_path / "certificate.json").write_text(json.dumps(CITATIONS["rank_sum"]))
    program = (
        f"import sys; from {verify_file.__module__} import verify_file; verify_file(sys.argv[1]);"
        "print([name for name in sys.modules if name.startswith(('proofcheck.lemmas', 'proofcheck.prove'))])"
    )
    run = subprocess.run([sys.executable, "-c", program, tmp_path / "certificate.json"], capture_output=True, text=True)
    assert run.stdout.strip() == "[]", run.stderr


def test_arguments_of_the_wrong_number_or_sort_are_refused_and_break_nothing():
    place = index("i", number(2))
    binder, family = bind(place, place), node("family", n, n, n, data="F")
    widths, formula = node("widths", n, data="d"), le(1, n)
    pool = [
        A,
        n,
        number(-1),
        binder,
        bind(A, A),
        bind(place, formula),
        node("sum", binder),
        family,
        widths,
        formula,
    ]
    schemas = [name for name in AXIOMS if callable(AXIOMS[name].statement)]
    reasons = set()
    for name in (*schemas, "pd_part", "det_one", "power_negative"):
        for args in [args for count in range(3) for args in product(pool, repeat=count)]:
            with pytest.raises(Rejected) as refusal:
                check(FALSE, cite(name, *args))
            reasons.add(str(refusal.value))
    assert {"an axiom has the wrong number or kind of arguments", "it proves another statement"} <= reasons
