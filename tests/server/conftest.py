"""Real servers on loopback, a stand-in for a model, and one browser."""

import io
import json
import os
import re
import shutil
import threading
from contextlib import ExitStack, contextmanager
from dataclasses import replace

import pytest

from wuku.outputs.facts import facts_of
from wuku.records import Document, Link, Span
from wuku.server.listening import listen, server_for, url_of

OFFLINE = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
KNOWN = {  # words → label and confidence
    "云杉-20": ("实体", 0.99),
    "冷杉-9": ("实体", 0.98),
    "松针导弹": ("实体", 0.97),
    "青石飞机公司": ("研制单位", 0.9),
    "2011年": ("首飞时间", 0.92),
    "37吨": ("重量", 0.3),
    "42吨": ("重量", 0.8),
}


class Lookup:
    """An extractor that finds the KNOWN words, and gives each value to the name before it, or else to the title."""

    min_confidence = 0.5
    labels = sorted({label for label, _ in KNOWN.values()})

    def __init__(self, table, finds_facts=True):
        self.table, self.finds_facts = table, finds_facts

    def extract(self, documents, min_confidence=None):
        floor = self.min_confidence if min_confidence is None else min_confidence
        read = [
            replace(item, spans=[s for s in self._spans(item, floor) if s.confidence >= floor]) for item in documents
        ]
        return [replace(item, facts=facts_of(item, self.table, self.finds_facts)) for item in read]

    def _spans(self, document, floor):
        things, owner = {document.title: 0}, document.title
        for match in re.finditer("|".join(KNOWN), document.text):
            span = Span(*match.span(), match[0], KNOWN[match[0]][0], confidence=KNOWN[match[0]][1])
            if span.label == "重量":
                span.value, span.unit, span.qualifier = 1000 * int(match[0][:-1]), "kg", "约"
            if self.finds_facts and match[0] == "松针导弹" and owner:
                span.subject, span.thing = span.text, things.setdefault(span.text, len(things))
                span.links = [Link("搭载", things[owner], owner, 0.7)] if floor <= 0.7 else []
            elif self.finds_facts and (owner := span.text if span.label == "实体" else owner):
                span.subject, span.thing = owner, things.setdefault(owner, len(things))
            yield span


@contextmanager
def _serving(extractor, hosts, kb):
    with listen("127.0.0.1", 0) as listener:
        server = server_for(extractor, hosts, kb)
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        url = url_of(listener)
        thread.start()
        yield url
        server.should_exit = True
        thread.join()


@pytest.fixture(scope="module")
def serve():
    with ExitStack() as servers:
        yield lambda extractor, hosts=(), kb=None: servers.enter_context(_serving(extractor, hosts, kb))


@pytest.fixture(scope="session")
def lookup(table):
    return lambda **options: Lookup(table, **options)


@pytest.fixture(scope="module")
def url(serve, lookup):
    return serve(lookup())


@pytest.fixture(scope="session")
def kb(tmp_path_factory, run, table):
    """60 destroyers of 7,000 to 12,900 tonnes, and an aircraft that the news tells more of."""
    from wuku.knowledge import KnowledgeBase

    folder = tmp_path_factory.mktemp("知识 库")
    infoboxes = {
        f"{100 + number}型驱逐舰": {"国家": "法国" if number % 3 else "英国", "排水量": f"{7000 + 100 * number}吨"}
        for number in range(60)
    }
    infoboxes["云杉-20战斗机"] = {"研制单位": "青石飞机公司", "首飞时间": "2011年", "<b>备注": "<img src=x>"}
    entries = [{"title": title, "infobox": infobox, "paragraphs": []} for title, infobox in infoboxes.items()]
    entries[-1]["url"] = "javascript:alert(1)"
    news = [Document("n", "一则消息", "🚀云杉-20于2011年首飞，可带松针导弹。")]
    news[0].extra = {"url": "https://news.test/1", "date": "2020-01-02"}
    files = {"entries.jsonl": entries, "news.jsonl": [item.to_json() for item in Lookup(table).extract(news)]}
    for name, records in files.items():
        (folder / name).write_text("".join(json.dumps(record) + "\n" for record in records))
    run("wuku", "merge", *(folder / name for name in files), "-o", folder / "kb.sqlite")
    return KnowledgeBase(folder / "kb.sqlite")


@pytest.fixture(scope="module")
def kb_url(serve, lookup, kb):
    return serve(lookup(), kb=kb)


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import expect, sync_playwright

    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if not path:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("chromium is not on PATH")
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=OFFLINE)


@pytest.fixture
def visit(browser):
    """Open a server's page. It must raise no error, and ask nothing of any other address."""
    faults = []

    def visit(url, path="", locale="en-US", width=1200, prepare=lambda page: None):
        page = browser.new_page(locale=locale, viewport={"width": width, "height": 740})
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda message: "Content Security Policy" in message.text and faults.append(message.text))
        page.on("request", lambda request: request.url.removeprefix("blob:").startswith(url) or faults.append(request))
        prepare(page)
        page.goto(url + path)
        return page

    yield visit
    for context in browser.contexts:
        context.close()
    assert not faults


@pytest.fixture(scope="session")
def download():
    def download(page, button):
        with page.expect_download() as started:
            page.click(button)
        return started.value.path().read_text("utf-8-sig")

    return download


@pytest.fixture(scope="session")
def word_file():
    """A .docx with these paragraphs."""

    def word_file(*paragraphs):
        import docx

        document, content = docx.Document(), io.BytesIO()
        for paragraph in paragraphs:
            document.add_paragraph(paragraph)
        document.save(content)
        return content.getvalue()

    return word_file
