"""The page, in Chromium."""

import csv
import json
import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

OFFLINE = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if not path:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("chromium is not on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=OFFLINE)


@pytest.fixture
def visit(browser):
    """Open a server's page. It must raise no error, and ask nothing of any other address."""
    faults = []

    def visit(url, locale="en-US"):
        page = browser.new_page(locale=locale)
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda message: "Content Security Policy" in message.text and faults.append(message.text))
        page.on("request", lambda request: request.url.removeprefix("blob:").startswith(url) or faults.append(request))
        page.goto(url)
        return page

    yield visit
    for context in browser.contexts:
        context.close()
    assert not faults


def extract(page, text):
    page.fill("#text", text)
    page.click("#extract")
    expect(page.locator("#reading")).to_be_visible()


def download(page, button):
    with page.expect_download() as started:
        page.click(button)
    return started.value.path().read_text("utf-8-sig")


def test_spans_infobox_and_downloads(visit, url, extractor, texts):
    text, title = "=🚀𠮷<img src=x>，" + texts[0], '=1+"1",<b>'
    (document,) = extractor.extract({"text": text, "title": title})
    facts = extractor.facts(document)
    assert facts
    page = visit(url)
    page.fill("#title", title)
    extract(page, text)
    assert page.text_content("#marked") == text
    assert page.locator("mark").all_text_contents() == [span.text for span in document.spans]
    assert set(page.locator("caption").all_text_contents()) == {fact.subject for fact in facts}
    assert set(page.locator("td a").all_text_contents()) == {fact.text for fact in facts}
    assert not page.locator("main img, main b").count()
    colours = page.eval_on_selector_all("mark", "marks => marks.map(mark => getComputedStyle(mark).backgroundColor)")
    assert len(set(colours)) == len({span.label for span in document.spans})

    assert json.loads(download(page, "#json"))["spans"] == document.to_json()["spans"]
    rows = list(csv.DictReader(download(page, "#csv").splitlines()))
    assert [text[int(row["start"]) : int(row["end"])] for row in rows] == [fact.text for fact in facts]
    cells = [cell for row in rows for cell in row.values()]
    assert any(cell.startswith("'=") for cell in cells) and not any(cell.startswith("=") for cell in cells)

    page.fill("#threshold", "1")
    expect(page.locator("mark")).to_have_count(sum(span.confidence == 1 for span in document.spans))


def test_languages_and_faults(visit, url):
    page = visit(url, "zh-CN")
    expect(page.locator("#extract")).to_have_text("抽取")
    page.click("#example")
    expect(page.locator("mark").first).to_have_attribute("data-label", "实体")
    page.click("#language")
    expect(page.locator("mark").first).to_have_attribute("data-label", "name")
    page.reload()
    expect(page.locator("#extract")).to_have_text("Extract")
    page.fill("#text", "a " * 50_001)
    page.click("#extract")
    expect(page.locator("#status")).to_contain_text("100,000")
    page.context.set_offline(True)
    page.click("#example")
    expect(page.locator("#status")).to_contain_text("cannot be reached")


def test_an_entity_recogniser_lists_entities(visit, serve, recogniser, texts):
    page = visit(serve(recogniser))
    extract(page, texts[0])
    assert page.text_content("#heading") == "Entities" and page.is_hidden("#title")
    assert not page.locator("caption").count()
    assert set(page.locator("td a").all_text_contents()) == {s.text for s in recogniser.extract(texts[0])[0].spans}
