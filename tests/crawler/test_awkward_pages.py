"""Broken and outsized markup."""

import subprocess
import sys
from contextlib import suppress

import orjson
import pytest
from hypothesis import given
from hypothesis import strategies as st

from crawler.imports.pages import _parse
from crawler.outcomes import Miss, unparsed_on_error
from crawler.parsers.huanqiu import parse_huanqiu_list
from crawler.parsers.records import parse_record
from crawler.parsers.wikipedia import parse_wikipedia
from crawler.parsers.wikitext import parse_wikitext
from crawler.report import say
from wuku.io.files import decode
from wuku.io.jsonl import to_line

HTML = [
    *("甲", "🚀", "\x1b[2J", "\0", "&#xD800;", "<", ">", '"', "[1]", "：", "<br>", "<sup>", "<li>"),
    *("<p>", "</div>", "<h2>"),
    *('<div class="para">', '<dt class="basicInfo-item">', "<dd>", '<table class="infobox">', "<tr>", "<th>", "<td>"),
    *('<a href="//[">', '<a href="/wiki/乙">', '<span class="flagicon">', '"wgTitle":"\\ud800"', "window.PAGE_DATA={"),
]  # fmt: skip
WIKITEXT = [
    *"甲1|=\n'[]{}<>",
    "{{",
    "}}",
    "[[",
    "]]",
    "-{",
    "}-",
    "<ref>",
    "&#55296;",
    "{{convert|",
    "{{dts|",
    "²",
    "==",
    *("{{val|", "{{frac|", "{|", "|}", "<sup>", "{{flag|", "zh-cn:", ";"),
]


def soup(pieces):
    return st.lists(st.sampled_from(pieces), max_size=25).map("".join)


def check(parse):
    """A page gives an entry that can be stored and shown, or a named miss."""
    with suppress(Miss):
        with unparsed_on_error():
            entry = parse()
        if entry:
            assert orjson.loads(to_line(entry))["title"] and "\x1b" not in entry.text


@given(soup(HTML))
def test_any_html(pages, domain, markup):
    for html in (pages.baike("甲", [("国家", markup)]), pages.wikipedia("甲", markup), f'<div class="intron">{markup}'):
        check(lambda: _parse(html, domain).entry)  # noqa: B023
    check(lambda: parse_record({"名称": "甲", "简介": markup}, domain))


@given(soup(WIKITEXT))
def test_any_wikitext(domain, markup):
    check(lambda: parse_wikitext("甲", "{{Infobox weapon|type=步枪}}" + markup, domain))


def test_long_runs_of_markup(pages, domain):
    assert _parse(pages.baike("甲") + "<title" * 50_000, domain).entry.title == "甲"
    assert parse_wikitext("甲", "{{Infobox weapon|type=步枪}}" + "<a " * 5000, domain).text.count("<a") == 5000
    cells = "<td><table><tr><td>乙</table>" * 10_000
    assert parse_wikipedia(pages.wikipedia("甲", f'<p>文<table class="infobox"><tr>{cells}'), domain).entry.text == "文"
    assert len(parse_huanqiu_list("<li>" + '<span class="pic"><a href="a">甲</a></span>' * 10_000).names) == 10_000
    assert len(parse_record({"名称": "甲", "简介": "文<br>" * 10_000}, domain).paragraphs) == 10_000


def test_a_key_without_a_value_does_not_take_the_next(pages, domain):
    html = pages.baike("甲").replace("<dl>", '<dl><dt class="basicInfo-item">别名</dt>')
    assert _parse(html, domain).entry.infobox == [("国家", "中国")]


@pytest.mark.filterwarnings("ignore::pytest.PytestUnraisableExceptionWarning")
@pytest.mark.parametrize("markup", ["<b>", "{{a|"])
def test_a_runaway_parse_is_given_up(domain, monkeypatch, markup):
    monkeypatch.setattr("crawler.outcomes.MAX_PARSE_SECONDS", 0.05)
    with pytest.raises(Miss, match="longer to parse"), unparsed_on_error():
        parse_wikitext("甲", "{{Infobox weapon|type=步枪}}" + markup * 10_000, domain)


def test_gbk_after_a_long_script(pages):
    html = f"<script>{'a' * 300_000}</script>{pages.baike('歼击机')}"
    assert decode("a.html", html.encode("gbk")) == html


def test_a_site_cannot_drive_the_terminal(capsys):
    say("甲\x1b[2J\x9b\n乙")
    assert capsys.readouterr().err == "甲\ufffd[2J\ufffd\n乙\n"


def test_a_full_disk_leaves_whole_lines(tmp_path, sample, read_json):
    limit = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (5000, 5000))"
    command = [sys.executable, "-B", "-c", f"{limit}; from crawler.commands import main; main()", "import", sample]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert result.returncode == 1 and "entries.jsonl" in result.stderr and "Traceback" not in result.stderr
    assert read_json(tmp_path / "entries.jsonl")
