"""The JSON record, the Markdown page and the plain text of a report."""

import json
import re
from copy import deepcopy
from html.parser import HTMLParser
from importlib.resources import files as resources
from pathlib import Path

import jsonschema
import pytest
from markdown_it import MarkdownIt
from sample_report import HOSTILE, claim, document, sample

from proofcheck.report.document import Unreadable, files, is_ours, read
from proofcheck.report.mathml import mathml
from proofcheck.report.plain import describe

SCHEMA = json.loads(resources("proofcheck.report").joinpath("report.schema.json").read_text("utf-8"))
STORED = Path(__file__).parent / "stored" / "report-format-1.json"
DOCUMENTED = (Path(__file__).parent.parent / "docs" / "report-format.md").read_text("utf-8")


class Page(HTMLParser):
    def __init__(self, source):
        super().__init__()
        self.tags, self.attributes, self.text = [], [], ""
        self.feed(source)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.attributes += attributes

    def handle_data(self, data):
        self.text += data

    def values(self, key):
        return [value for name, value in self.attributes if name == key]


def rendered(markdown):
    return Page(MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(markdown))


@pytest.fixture(scope="module")
def written():
    return files(sample())


def test_the_record_meets_its_schema(written):
    stored = json.loads(written["report.json"])
    assert stored == json.loads(json.dumps(sample()))
    jsonschema.validate(stored, SCHEMA)
    assert {"proved", "refuted", "malformed", "undecided"} <= {record["verdict"] for record in stored["claims"]}
    stored["claims"][0]["verdict"] = "refuted"
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(stored, SCHEMA)


def test_every_field_is_documented():
    wrong = claim("inverse_as_printed")
    for key in (*sample(), *wrong, *wrong["counterexample"], *wrong["reproduction"], *claim("bound")["instances"]):
        assert f"`{key}`" in DOCUMENTED


def test_a_report_stored_in_format_1_opens_whole():
    stored = read(STORED)
    jsonschema.validate(stored, SCHEMA)
    before = json.loads(STORED.read_bytes())
    for record in before["claims"]:
        record |= {"lemmas": [], "follows_from": [], "conditional_proof": None}
        if record["reproduction"]:
            record["reproduction"]["remarks"] = []
    assert before["format"] == 1
    assert stored == before | {"format": 2}
    shown = files(stored)
    for record in stored["claims"]:
        assert record["name"] in shown["index.html"]
        assert record["name"] in shown["README.md"]
        assert describe(record).startswith(f"{record['name']}: {record['verdict']}")


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda text: text[:500], "cannot be read"),
        (lambda text: "[]", "not a report"),
        (lambda text: text.replace('"format": 1', '"format": 3', 1), "format 3"),
        (lambda text: text.replace('"claims": [', '"claims": [7, ', 1), "claim 1 has no id"),
        (lambda text: text.replace('"hints": []', '"hints": 7', 1), "'hints' of the wrong type"),
    ],
)
def test_a_damaged_report_is_refused(tmp_path, change, words):
    (tmp_path / "report.json").write_text(change(STORED.read_text("utf-8")), "utf-8")
    with pytest.raises(Unreadable, match=words):
        read(tmp_path / "report.json")


def test_our_files_are_told_from_the_users(tmp_path, written):
    assert any(name.startswith("certificates/") for name in written)
    for name, content in written.items():
        path = tmp_path / Path(name).name
        path.write_text(content, "utf-8")
        assert is_ours(path), name
        for theirs in ("# Results\n" + content, '{"format": 1, "claims": []}', '{"tool": "proofcheck"}', ""):
            path.write_text(theirs, "utf-8")
            assert not is_ours(path)


def test_certificates_have_distinct_plain_names():
    names = ["bound", "Bound", "bound", "../x", "α", "β", "con", "a" * 300]
    proved = claim("gradient")
    found = document(*[proved | {"id": f"{k}/é.py::{name}", "name": name} for k, name in enumerate(names)])
    paths = [record["proof"]["file"] for record in found["claims"]]
    assert len({path.lower() for path in paths}) == len(names)
    assert all(re.fullmatch(r"certificates/(?!con\.)[\w.-]{1,100}", path, re.ASCII) for path in paths)
    assert set(paths) <= set(files(found))


def test_users_words_stay_text_in_the_page(written):
    page = Page(written["index.html"])
    assert page.tags.count("script") == 1
    assert "img" not in page.tags
    assert not page.values("onerror")
    assert page.text.count(" ".join(HOSTILE)) >= 6
    assert page.tags.count("noscript") == written["index.html"].count("</noscript>")


def test_users_words_stay_text_in_markdown(written):
    page = rendered(written["README.md"])
    assert not {"script", "img", "b", "em"} & set(page.tags)
    assert all(target.startswith("#") for target in page.values("href"))
    assert page.text.count(" ".join(HOSTILE)) >= 6
    assert "$x" not in re.sub(r"\$`.*?`\$|(?s:```math.*?```)", "", written["README.md"])


@pytest.mark.parametrize("start", ["# a", "- a", "1. a", "> a", "---", "===", "    a", "```", "<div>", "[a]: b", "+ a"])
def test_a_note_starts_no_markdown_block(start):
    plain = rendered(files(document(claim("witness") | {"note": "a"}))["README.md"])
    page = rendered(files(document(claim("witness") | {"note": start}))["README.md"])
    assert page.tags == plain.tags
    assert start.strip() in page.text


def test_control_characters_reach_no_output():
    record = claim("bound") | dict.fromkeys(("title", "note", "name"), "a\x1b[2J\x00\u202e\ud800b")
    for content in (*files(document(record)).values(), describe(record)):
        assert not re.search("[\x1b\x00\u202e\ud800]", content)


@pytest.mark.parametrize(
    "latex", [r"\href{javascript:alert(1)}{x}", r"\text{<img src=x>}", r"\style{color:red}{x}", "^^{"]
)
def test_a_users_notation_brings_no_markup(latex):
    page = Page(mathml(latex))
    assert all(re.fullmatch("m[a-z]+|span|code", tag) for tag in page.tags)
    assert not page.values("href") + page.values("style")


def test_a_wide_group_breaks_and_keeps_its_power():
    terms = " + ".join(f"a_{k} b" for k in range(10))
    markup = mathml(rf"\left( {terms} \right)^2 \left( {terms} \right)")
    assert Page(markup).text == "({0})2({0})".format(re.sub("[ _]", "", terms))
    assert markup.count("<math>") > 10 and re.search(r"<msup><mo[^>]*>\)</mo><mn>2</mn></msup>", markup)


def test_every_link_has_its_target(written):
    for page in (Page(written["index.html"]), rendered(written["README.md"])):
        assert len(set(page.values("id"))) == len(page.values("id"))
        for target in page.values("href"):
            assert target[1:] in page.values("id") or target[2:] in written or target == "data:,"


def test_markdown_holds_nothing_that_varies_between_runs(written):
    other = deepcopy(sample()) | {"versions": {"python": "9"}, "origin": "/home/someone/claims"}
    for record in other["claims"]:
        record["seconds"] += 1
        record["file"] = f"/home/someone/claims/{record['file']}"
    assert files(other)["README.md"] == written["README.md"]


def test_markdown_keeps_to_what_github_typesets(written):
    for formula in re.findall(r"\$`(.*?)`\$|```math\n(.*)\n```", written["README.md"]):
        assert not re.search(r"operatorname|[<>|`]", "".join(formula))


def test_what_narrows_a_verdict_stands_beside_it(written):
    for name, words in (("inverse", "is invertible"), ("tied", "held fixed"), ("bound", "finite dimensions only")):
        line = next(line for line in written["README.md"].splitlines() if line.startswith(f"`{name}`: "))
        assert words in line
        assert words.removeprefix("is ") in describe(claim(name)).split("\n\n")[0]


def test_errata_come_first_with_counterexample_and_mend(written):
    errata = written["README.md"].split("## Errata")[1].split("\n## ")[0]
    assert "The main theorems in the files that loaded survive: 1 " in written["README.md"].split("## Errata")[0]
    assert re.search(r"(?s)`inverse_as_printed`.*It fails at.*bmatrix.*Swap the factors.*Mended, \[`inverse`", errata)
    assert "Every smooth function is unbounded." in errata


def test_the_errata_claim_no_more_than_was_found():
    fallen = claim("bound") | {"verdict": "undecided", "status": "fail"}
    unrefuted = claim("gradient") | {"expect": "refuted", "status": "fail"}
    shown = files(document(fallen, unrefuted, claim("inverse_as_printed")))["README.md"]
    assert "survive" not in shown
    partial = document(claim("bound"), claim("inverse_as_printed"), partial="interrupted")
    assert "The main theorems in this partial run survive" in files(partial)["README.md"]
    assert "1 statement does not hold" in shown


def page_text(*records):
    return " ".join(Page(files(document(*records))["index.html"]).text.split())


@pytest.mark.parametrize(
    ("original", "change", "words"),
    [
        ("inverse_as_printed", {}, "; refuted as printed"),
        ("inverse_as_printed", {"verdict": "undecided", "status": "fail"}, "; undecided as printed"),
        ("misfit", {}, "; malformed as printed"),
        ("witness", {"verdict": "tested"}, "; contradicted as printed, by a tested witness"),
        ("witness", {"verdict": "refuted", "status": "fail"}, "; the witness against the printed form is refuted"),
    ],
)
def test_a_mended_headline_says_what_became_of_the_printed_form(original, change, words):
    mend = claim("gradient") | {"corrects": claim(original)["id"]}
    assert f"least squares ■ proved in mended form{words}" in page_text(mend, claim(original) | change)
    assert "proved in mended form" in page_text(mend) and words not in page_text(mend)


def test_the_count_of_errata_explains_its_witnesses():
    shown = page_text(claim("inverse_as_printed"), claim("witness"))
    assert "1 is known to be wrong" in shown
    assert "2 statements do not hold as transcribed: the 1 known to be wrong, and 1 contradicted by a witness" in shown


def test_a_failure_has_its_place_and_mend_and_a_fallen_theorem_is_named_without_errata():
    fallen = claim("derivation") | {"role": "theorem", "hints": ["holds if A == A.T"]}
    top = page_text(fallen, claim("bound")).split("Claims")[0]
    assert "1 of 2 main theorems does not pass: derivation is refuted." in top
    assert re.search(rf"Failures .*derivation sample.py:{fallen['line']} .* mend holds if A == A.T", top)


def test_a_claim_that_rests_on_a_failed_one_says_so(written):
    assert written["README.md"].count("rests on [`derivation`]") == 2


def test_a_partial_or_bare_report_says_so():
    bare = {"id": "a.py::x", "name": "x", "file": "a.py", "verdict": "undecided", "status": "fail", "reason": "a crash"}
    for records in ([], [bare]):
        shown = files(document(*records, partial="only claims that match x"))
        assert "partial" in shown["index.html"]
        assert "only claims that match x" in shown["README.md"]
        jsonschema.validate(json.loads(shown["report.json"]), SCHEMA)


def test_a_counterexample_comes_with_a_program_and_a_paragraph(capsys):
    for name in ("inverse_as_printed", "derivation", "hostile"):
        exec(claim(name)["reproduction"]["numpy"], {})
        assert "the statement holds: False" in capsys.readouterr().out
    assert r"2 \|A\|_F \le \|A A\|_F" in claim("derivation")["reproduction"]["latex"]
    body = re.sub(r"(?m)^%.*", "", claim("hostile")["reproduction"]["latex"])
    assert not re.search(r"\\[lg]t\b|(?<!\\)[%#]|onerror", body)


def test_plain_text_marks_each_step():
    assert re.search(
        r"(?s)step 2 +(proved|derived).*step 3 +refuted.*ends +refuted.*left side", describe(claim("derivation"))
    )


def test_the_page_typesets_a_hint():
    record = claim("inverse_as_printed") | {"hints": ["holds if a_b"], "typeset_hints": [["holds if ", "a_b", ""]]}
    page = Page(files(document(record))["index.html"])
    assert "holds if a_b" in page.values("title") and "holds if ab" in page.text
    del record["typeset_hints"]
    assert "holds if a_b" in Page(files(document(record))["index.html"]).text
