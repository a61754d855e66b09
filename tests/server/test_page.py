"""The extraction page and the knowledge base's, in one Chromium."""

import csv
import json

import httpx
import pytest
from playwright.sync_api import expect

FIRST = "云杉-20由青石飞机公司研制，2011年首飞。"
TEXT = f"🚀𠮷<img src=x>，{FIRST}它重约37吨，或42吨，可带松针导弹。"
BROKEN_WORDS = """nodes => nodes.flatMap(node => [...node.textContent.matchAll(/\\S+/g)].filter(word => {
  const range = new Range();
  range.setStart(node.firstChild, word.index);
  range.setEnd(node.firstChild, word.index + word[0].length);
  return range.getClientRects().length > 1;
}).map(word => word[0]))"""


def extract(page, text):
    page.fill("#text", text)
    with page.expect_response("**/extract*"):
        page.click("#extract")
    expect(page.locator("#cancel")).to_be_hidden()


def values(page):
    return page.locator(".value").all_text_contents()


def fits_the_window(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_facts_come_with_sentence_qualifier_and_relation(visit, url):
    page = visit(url)
    extract(page, TEXT)
    assert page.text_content("#marked") == TEXT and not page.locator("main img").count()
    assert page.locator("caption").all_text_contents() == ["云杉-20"]
    assert page.locator("th").all_text_contents() == ["developer", "first flight", "weight", "carries"]
    assert values(page) == page.locator("q b").all_text_contents() == ["青石飞机公司", "2011年", "42吨", "松针导弹"]
    assert page.locator("q").first.text_content().endswith(FIRST)
    assert page.locator(".fact").nth(2).locator("small").all_text_contents() == ["约", "42000 kg", "0.80"]


def test_the_slider_filters_as_the_api_does_without_a_request(visit, url, download):
    page, title = visit(url), '=1+"1",<b>'
    page.fill("#title", title)
    extract(page, text := "2011年首飞。" + TEXT)
    assert page.input_value("#threshold") == "0.5"
    page.context.set_offline(True)
    for floor in (0, 0.75, 0.95):
        page.fill("#threshold", str(floor))
        asked = {"texts": [{"text": text, "title": title}], "min_confidence": floor}
        [wanted] = httpx.post(f"{url}/extract", json=asked, trust_env=False).json()["documents"]
        rows = list(csv.DictReader(download(page, "#csv").splitlines()))
        assert [row["text"] for row in rows] == values(page) == [fact["text"] for fact in wanted["facts"]]
        assert json.loads(download(page, "#json"))["facts"] == wanted["facts"]
        assert floor == 0.95 or rows[0]["subject"] == f"'{title}"


def test_spans_that_make_no_fact_are_explained_and_drawn_apart(visit, url):
    page = visit(url)
    extract(page, "2011年，冷杉-9重37吨。")
    assert page.text_content("#empty") == "Spans were found, but they make no fact."
    assert [mark.get_attribute("class") for mark in page.locator("mark").all()] == ["ownerless", "bareName", "unsure"]
    assert page.locator("#why li").count() == 3 and "owner was not found" in page.text_content("#why")
    page.fill("#threshold", "0")
    colours = page.eval_on_selector_all("mark", "marks => marks.map(mark => getComputedStyle(mark).backgroundColor)")
    assert colours[0] == "rgba(0, 0, 0, 0)" and len(set(colours)) == 3
    extract(page, "今天下雨。")
    assert page.text_content("#empty") == "Nothing was found."


@pytest.mark.parametrize("width", [1200, 360])
def test_clicking_a_fact_leaves_the_infobox_where_it_is(visit, url, width):
    page = visit(url, width=width)
    extract(page, "别的话。\n" * 100 + TEXT + "\n别的话。" * 100)
    fact = page.locator(".value").first
    fact.scroll_into_view_if_needed()
    before = fact.bounding_box()
    fact.click()
    assert fact.bounding_box() == before and page.text_content("mark.selected") == "青石飞机公司"
    if width == 360:
        assert page.locator("#results").bounding_box()["y"] < page.locator("#reading").bounding_box()["y"]
        assert fits_the_window(page) and not page.eval_on_selector_all(
            "th, button, [data-word]:not(:empty)", BROKEN_WORDS
        )
    else:
        expect(page.locator("mark.selected")).to_be_in_viewport()


def test_example_html_and_files_leave_typed_text_alone(visit, url, word_file):
    page = visit(url)
    extract(page, html := f"<div><script>冷杉-9</script><p>{FIRST.replace('-20', '<b>-20</b>')}</p></div>")
    assert page.text_content("#marked") == FIRST and values(page) == ["青石飞机公司", "2011年"]
    page.fill("#title", "甲")
    page.click("#example")
    expect(page.locator("#marked")).to_contain_text("运-20")
    content = word_file("冷杉-9于2011年首飞。")
    page.set_input_files("#file", {"name": "报告.docx", "mimeType": "", "buffer": content})
    expect(page.locator("caption")).to_have_text("冷杉-9")
    page.set_input_files("#file", {"name": "坏.pdf", "mimeType": "", "buffer": b"%PDF"})
    expect(page.locator("#status")).to_contain_text("坏.pdf")
    assert (page.input_value("#text"), page.input_value("#title"), values(page)) == (html, "甲", ["2011年"])


def test_a_dropped_file_shows_its_notes_and_its_columns_are_saved(visit, url, download):
    page = visit(url)
    drop = """sheet => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([sheet], "表.csv"));
      document.dispatchEvent(new DragEvent("drop", { dataTransfer, cancelable: true }));
    }"""
    page.evaluate(drop, f"正文,来源\n{FIRST},某报\n,某刊\n")
    expect(page.locator("#notes")).to_have_text("表.csv: 1 of its rows have no text")
    assert "表.csv" in page.text_content("#status")
    assert {row["来源"] for row in csv.DictReader(download(page, "#csv").splitlines())} == {"某报"}
    extract(page, FIRST)
    assert page.is_hidden("#notes")


def test_a_cancelled_or_failed_request_keeps_the_last_result(visit, url):
    page = visit(url)
    extract(page, FIRST)
    page.fill("#text", "a " * 50_001)
    page.click("#extract")
    expect(page.locator("#status")).to_contain_text("100,000")
    held = []
    page.route("**/extract", lambda route: held.append(route))
    page.click("#example")
    with page.expect_event("requestfailed"):
        page.click("#cancel")
    expect(page.locator("#status")).to_contain_text("Cancelled")
    page.route("**/extract", lambda route: route.abort())
    page.click("#example")
    expect(page.locator("#status")).to_contain_text("cannot be reached")
    assert values(page) == ["青石飞机公司", "2011年"] and page.is_hidden("#cancel")
    for route in held:
        route.abort()


def test_the_page_outlives_a_failed_model_request_and_denied_storage(visit, url):
    def prepare(page):
        page.add_init_script("Object.defineProperty(window, 'localStorage', {get() { throw new Error('denied') }})")
        page.route("**/model", lambda route: route.abort(), times=1)

    page = visit(url, locale="zh-CN", prepare=prepare)
    expect(page.locator("#status")).to_contain_text("无法连接")
    extract(page, FIRST)
    expect(page.locator("mark").first).to_have_attribute("data-label", "实体")
    page.click("#language")
    expect(page.locator("mark").first).to_have_attribute("data-label", "name")


def test_an_entity_recogniser_lists_entities_in_the_language_last_chosen(visit, serve, lookup):
    page = visit(serve(lookup(finds_facts=False)))
    page.click("#language")
    page.reload()
    extract(page, FIRST)
    assert page.text_content("#heading") == "实体" and page.is_hidden("#title")
    assert values(page) == ["云杉-20", "青石飞机公司", "2011年"] and not page.locator("caption, #why li").count()


def test_the_table_filters_groups_pages_and_saves(visit, kb_url, download):
    page = visit(kb_url)
    page.click("#browse")
    page.click("#next")
    expect(page.locator("#total")).to_contain_text("51–")
    page.select_option("#attribute", "排水量")
    page.select_option("#operator", ">")
    page.fill("#value", "1.23万吨")
    page.click("#add")
    expect(page.locator("#things a")).to_have_count(6)
    page.select_option("#by", "国家")
    expect(page.locator("#groups a")).to_have_text(["法国4", "英国2"])
    page.click("#groups a:has-text('英国')")
    expect(page.locator("#total")).to_have_text("2 things")
    rows = list(csv.DictReader(download(page, "#csv").splitlines()))
    assert {(row["name"], row["排水量"]) for row in rows} == {("154型驱逐舰", "12400吨"), ("157型驱逐舰", "12700吨")}
    page.go_back()
    expect(page.locator("#total")).to_have_text("6 things")

    page.goto(f"{kb_url}/kb#where=排水量>很大")
    expect(page.get_by_role("alert")).to_contain_text("很大")
    page.click("a.chip")
    expect(page.locator("#next")).to_be_visible()


@pytest.mark.parametrize("width", [1200, 360])
def test_a_record_is_found_and_shows_evidence_and_relations(visit, kb_url, width):
    page = visit(kb_url, "/kb", width=width)
    expect(page.locator("#things")).to_be_visible()
    assert fits_the_window(page)
    page.fill("#query", "云杉20")
    page.press("#query", "Enter")
    page.locator(".hits a").first.click()
    page.click("summary:has-text('2011年')")
    expect(page.locator("details[open] q b")).to_have_text("2011年")
    assert "2020-01-02" in page.text_content("details[open]") and "<img src=x>" in page.text_content("#view")
    assert [link.get_attribute("href") for link in page.locator("details li a").all()] == ["https://news.test/1"] * 2
    assert fits_the_window(page) and not page.locator("main img").count()
    page.click(".graph a:has-text('松针导弹')")
    expect(page.locator("main h1")).to_have_text("松针导弹")
    expect(page.locator(".graph a text")).to_have_text("云杉-20战斗机")


def test_an_unconfirmed_value_is_marked_wherever_it_is_shown(visit, kb_url, download):
    page = visit(kb_url, "/kb#where=名称=云杉-20&column=首飞时间&column=搭载")
    expect(page.locator("#things div")).to_have_text(["2011年", "松针导弹unconfirmed"])
    assert download(page, "#csv").splitlines()[1].replace('"', "").endswith(",2011年,松针导弹 [unconfirmed]")
    page.click("#language")
    page.click("#things a")
    expect(page.locator("summary:has(.badge)")).to_have_text("松针导弹未证实1 个来源")
    page.click("summary a:has-text('松针导弹')")
    expect(page.locator(".infobox span:has(.badge)")).to_have_text("云杉-20战斗机 未证实")
