"""The page in real Chromium, opened from a file."""

import re
import shutil
from contextlib import contextmanager

import pytest
from commands import call
from library_report import WHOLE, library_report
from papers import paper, write
from playwright.sync_api import expect, sync_playwright
from sample_report import HOSTILE, sample

from proofcheck.report.document import files, read

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
pytestmark = pytest.mark.skipif(CHROMIUM is None, reason="there is no chromium on PATH")
A4 = {"width": 718, "height": 1047}
"""In pixels, within margins of 1 cm."""
PHONE = {"width": 390, "height": 740}
SHOWN = ".claim:not([hidden])"
"""To ask whether each of many is visible would lay them out one by one."""
LAID_OUT = "* { content-visibility: visible !important }"
CUT_OFF = """() => [...document.querySelectorAll("math, pre, .graph")].flatMap((piece) => {
  const frame = piece.closest("article, li, figure, body"), { left, right } = piece.getBoundingClientRect();
  let box = piece;
  while (box !== frame && getComputedStyle(box).overflowX === "visible") box = box.parentElement;
  const room = box.getBoundingClientRect(), cue = box.querySelector(":scope > .cue");
  const isCut = box === piece ? box.scrollWidth > box.clientWidth + 1 : left < room.left - 2 || right > room.right + 2;
  return isCut && right > left ? [{ text: piece.textContent, isMarked: cue?.offsetHeight > 0 }] : [];
})"""


@pytest.fixture(scope="module")
def opened(tmp_path_factory):
    """Opens a report; on leaving, there must have been no error, no dialog and no request but for the file itself."""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM)

        @contextmanager
        def open_report(document, **settings):
            path = tmp_path_factory.mktemp("page") / "index.html"
            path.write_text(files(document)["index.html"], "utf-8")
            page, faults, requests = browser.new_page(**settings), [], set()
            for event in ("console", "pageerror", "dialog"):
                page.on(event, lambda fault: faults.append(fault))
            page.on("request", lambda request: requests.add(request.url.partition("#")[0]))
            page.goto(path.as_uri())
            yield page
            page.close()
            assert faults == []
            assert requests == {path.as_uri()}

        yield open_report
        browser.close()


def test_the_librarys_report_filters_searches_and_links(opened):
    document = library_report()
    claims = document["claims"]
    with opened(document, viewport={"width": 1280, "height": 800}) as page:
        shown = page.locator(SHOWN)
        expect(shown).to_have_count(len(claims))
        expect(page.locator(".headlines li")).to_have_count(3)
        for first_screen in (".filters", ".headlines li:last-child", *(["#theorems li:last-child"] if WHOLE else [])):
            expect(page.locator(first_screen)).to_be_in_viewport()

        page.click(".filters .refuted")
        expect(shown).to_have_count(document["counts"]["verdicts"]["refuted"])
        page.get_by_label("Search claims").fill("MAIN_LEMMA_as_printed")
        expect(shown).to_have_count(1)
        expect(shown.locator(".sides")).to_be_visible()

        shown.get_by_role("link", name="main_lemma", exact=True).click()
        expect(page.locator("#claim-main_lemma > header")).to_be_in_viewport()
        expect(page.locator("#claim-main_lemma > .evidence")).to_have_attribute("open", "")
        expect(shown).to_have_count(len(claims))

        page.locator('.graph a[href="#claim-lemma_3_2"]').click()
        expect(page.locator("#claim-lemma_3_2 > header")).to_be_in_viewport()

        headline = page.locator(".headlines li", has_text="The Main Lemma")
        expect(headline).to_contain_text("proved in mended form; refuted as printed")
        headline.get_by_role("link", name="refuted as printed").click()
        erratum = page.locator("#erratum-main_lemma_as_printed")
        expect(erratum.locator("header")).to_be_in_viewport()
        expect(erratum.locator("summary")).to_have_text(["Reproduce it with NumPy", "LaTeX for a review"])


def many_claims(count):
    """Every other one is tested, and every third has a hypothesis on a rank."""
    model = next(claim for claim in sample()["claims"] if claim["name"] == "bound")
    rank = [{"text": "full_rank(C)", "latex": r"C \text{ has full rank}"}]
    claims = [model | {"id": f"id{k}", "name": f"bound_{k}", "role": "", "verdict": "proved"} for k in range(count)]
    for claim in claims[::2]:
        claim["verdict"] = "tested"
    for claim in claims[::3]:
        claim["given"] = rank
    return sample() | {"claims": claims, "counts": {**sample()["counts"], "verdicts": {"proved": 1, "tested": 1}}}


@pytest.mark.parametrize("count", [60, 210])
def test_a_filter_and_its_open_claim_survive_reload_and_back(opened, count):
    with opened(many_claims(count)) as page:
        shown, claim = page.locator(SHOWN), page.locator("#claim-bound_48")
        page.get_by_label("Search claims").press_sequentially("rank")
        page.click(".filters .tested")
        claim.evaluate("claim => claim.scrollIntoView({ block: 'center' })")
        expect(claim.locator(".display")).to_be_visible()
        claim.get_by_role("link", name="bound_48").click()

        page.reload()
        expect(page.get_by_label("Search claims")).to_have_value("rank")
        expect(page.locator(".filters .tested")).to_have_attribute("aria-pressed", "true")
        expect(shown).to_have_count(count // 6)
        expect(claim.locator("header")).to_be_in_viewport()
        expect(claim.locator(".margins")).to_be_visible()

        page.go_back()
        expect(page).to_have_url(re.compile(r"#\?q=rank&verdict=tested$"))
        expect(shown).to_have_count(count // 6)
        expect(claim.locator("header")).to_be_in_viewport()
        page.go_back()
        expect(shown).to_have_count(count)
        expect(page.locator("h1")).to_be_in_viewport()


def test_search_reads_statements_hypotheses_and_errata(opened):
    with opened(sample()) as page:
        for query, found in {
            '"trace(A)>1"': ["claim-contradictory"],
            "σmin": ["claim-bound"],
            '"is invertible" swap': ["erratum-inverse_as_printed", "claim-inverse_as_printed"],
            "unbounded erratum": ["erratum-witness", "claim-witness"],
        }.items():
            page.get_by_label("Search claims").fill(query)
            assert page.locator("article:visible").evaluate_all("all => all.map(({ id }) => id)") == found

        # A link out of the list drops the filter, and Back brings it again.
        page.get_by_label("Search claims").fill("higher_up")
        page.locator("#claim-higher_up").get_by_role("link", name="on_sand").click()
        expect(page.get_by_label("Search claims")).to_have_value("")
        page.go_back()
        expect(page.locator("article:visible")).to_have_id("claim-higher_up")


def test_the_graph_lights_up_what_a_node_rests_on(opened):
    with opened(sample(), has_touch=True) as page:
        lit = page.locator("[data-lit] a.lit")
        page.add_style_tag(content=LAID_OUT)
        page.hover("#node-higher_up")
        assert sorted(lit.locator("text:nth-of-type(2)").all_text_contents()) == [
            "derivation",
            "higher_up",
            "inverse",
            "on_sand",
        ]
        expect(page.locator("[data-lit] figcaption")).to_contain_text(re.compile("rests on 3 claims: .*1 refuted"))
        page.mouse.move(0, 0)
        expect(lit).to_have_count(0)
        page.tap("#node-on_sand")
        expect(lit).to_have_count(2)
        expect(page.locator("[data-lit] path.lit")).to_have_count(1)
        page.tap("#node-on_sand")
        expect(page.locator("#claim-on_sand > header")).to_be_in_viewport()
        page.locator("#claim-on_sand").get_by_role("link", name="see the graph").click()
        expect(lit).to_have_count(2)


def library(_folder):
    return library_report()


def wide_claims(_folder):
    """With a fraction and a matrix, which no line can break."""
    fraction = {"text": "", "latex": r"x = \frac{" + " + ".join(f"a_{{{k}}}" for k in range(40)) + "}{2}"}
    matrix = r"A = \begin{bmatrix}" + " & ".join(["123456/654321"] * 12) + r"\end{bmatrix}"
    claims = [claim | {"given": [fraction], "statement": fraction} for claim in sample()["claims"]]
    for claim in claims:
        claim["steps"] = [step | {"right": fraction["latex"]} for step in claim["steps"]]
        if claim["reproduction"]:
            claim["reproduction"] = claim["reproduction"] | {"values": [matrix], "outcomes": [[["1/123456"] * 20] * 2]}
    return sample() | {"claims": claims}


def wide_paper(folder):
    terms = " + ".join(f"{k} a b" for k in range(2, 30))
    text = rf"Let $a, b \in \mathbb{{R}}$. Then \[ {terms} = \frac{{{terms}}}{{1}} \]"
    write(folder, {"main.tex": paper(text)})
    call(folder, "run", "main.tex", "--jobs", 1)
    return read(folder / "reports" / "report.json")


@pytest.mark.parametrize("report", [library, wide_claims, wide_paper])
def test_a_formula_is_whole_on_paper_and_on_a_phone_says_where_it_scrolls(opened, report, tmp_path):
    with opened(report(tmp_path), viewport=PHONE, color_scheme="dark") as page:
        page.add_style_tag(content=LAID_OUT)
        page.evaluate("dispatchEvent(new Event('beforeprint'))")
        page.evaluate("document.querySelectorAll('details').forEach((details) => (details.open = true))")
        page.wait_for_selector(".cut")
        page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
        assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
        assert [piece for piece in page.evaluate(CUT_OFF) if not piece["isMarked"]] == []

        page.emulate_media(media="print")
        page.set_viewport_size(A4)
        assert page.evaluate("document.documentElement.scrollWidth") == A4["width"]
        assert page.evaluate(CUT_OFF) == []
        # A formula that could not be typeset falls back to code, or keeps a backslash.
        expect(page.locator(".formula > code, .display > code")).to_have_count(0)
        assert "\\" not in "".join(page.locator("math").all_text_contents())


def test_a_large_report_is_typeset_as_it_is_read(opened):
    with opened(many_claims(300)) as page:
        expect(page.locator("#claim-bound_0 .display")).to_be_visible()
        expect(page.locator("#claim-bound_250 math")).to_have_count(0)
        page.evaluate("location.hash = 'claim-bound_250'")
        expect(page.locator("#claim-bound_250 .margins")).to_be_visible()
        expect(page.locator("#claim-bound_250 > header")).to_be_in_viewport()
        page.get_by_label("Search claims").fill("id123")
        expect(page.locator("#claim-bound_123 .display")).to_be_in_viewport()


def test_users_words_stay_text(opened):
    with opened(sample()) as page:
        page.get_by_label("Search claims").fill(HOSTILE[0])
        card = page.locator(".claim:visible")
        expect(card.locator("h4")).to_have_text(" ".join(HOSTILE))
        typeset = card.locator(".display").first.text_content().replace("\xa0", " ")
        assert all(name in typeset for name in HOSTILE[:3])
        expect(page.locator("img")).to_have_count(0)


def test_the_evidence_is_shown_and_printed(opened):
    with opened(sample()) as page:
        expect(page.locator("#claim-derivation .steps .badge")).to_have_count(4)
        expect(page.locator("#claim-higher_up .warning")).to_contain_text("derivation")
        page.click("#claim-inverse > .evidence > summary")
        expect(page.locator("#claim-inverse .sizes")).to_be_visible()
        page.evaluate("dispatchEvent(new Event('beforeprint'))")
        page.emulate_media(media="print")
        expect(page.locator("#claim-bound .margins svg")).to_be_visible()
        expect(page.locator("#claim-gradient h5")).to_have_text(["Proof", "Exact derivation", "Instances"])
        expect(page.locator("#claim-gradient .proof li").first).to_be_visible()
