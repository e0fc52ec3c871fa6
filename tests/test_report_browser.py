"""The page in real Chromium, opened from a file."""

import shutil
from contextlib import contextmanager

import pytest
from library_report import library_report
from playwright.sync_api import expect, sync_playwright
from sample_report import HOSTILE, sample

from proofcheck.report.document import files

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
pytestmark = pytest.mark.skipif(CHROMIUM is None, reason="there is no chromium on PATH")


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
        shown = page.locator(".claim:visible")
        expect(shown).to_have_count(len(claims))
        expect(page.locator(".headlines li")).to_have_count(3)
        for first_screen in (".filters", ".headlines li:last-child", "#theorems li:last-child"):
            expect(page.locator(first_screen)).to_be_in_viewport()
        page.evaluate("dispatchEvent(new Event('beforeprint')); dispatchEvent(new Event('afterprint'))")
        # A formula that could not be typeset falls back to code, or keeps a backslash.
        expect(page.locator(".formula > code, .display > code")).to_have_count(0)
        assert "\\" not in "".join(page.locator("math").all_text_contents())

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


@pytest.mark.parametrize("report", [library_report, sample])
def test_nothing_is_wider_than_a_phone(opened, report):
    with opened(report(), viewport={"width": 360, "height": 740}, color_scheme="dark") as page:
        page.evaluate(
            """dispatchEvent(new Event("beforeprint"));
               for (const x of document.querySelectorAll("details")) x.open = true;
               for (const x of document.querySelectorAll("article, li")) x.style.contentVisibility = "visible";"""
        )
        assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_a_large_report_is_typeset_as_it_is_read(opened):
    model = next(claim for claim in sample()["claims"] if claim["name"] == "bound")
    claims = [model | {"id": f"id{k}", "name": f"bound_{k}", "role": ""} for k in range(300)]
    with opened(sample() | {"claims": claims}) as page:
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
