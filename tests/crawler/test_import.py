import bz2
import gzip
import json
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from crawler.commands import main
from wuku.io.jsonl import read_entries

DUMP = """<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/">
<page><title>甲槍</title><ns>0</ns><revision><text>{{Infobox weapon|type=步槍}}甲槍是步槍。</text></revision></page>
<page><title>甲</title><ns>0</ns><redirect title="甲槍"/><revision><text>#REDIRECT [[甲槍]]</text></revision></page>
<page><title>Template:乙</title><ns>10</ns><revision><text>{{Infobox weapon|type=例}}</text></revision></page>
<page><title>丙城</title><ns>0</ns><revision><text>{{Infobox city|area=1}}城市。</text></revision></page>
</mediawiki>""".encode()


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Save the files, import them or the named paths, and return what was printed and the entries."""
    monkeypatch.chdir(tmp_path)

    def run(files, *paths, exit_code=0):
        for name, content in files.items():
            Path(name).parent.mkdir(exist_ok=True)
            Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
        result = CliRunner().invoke(main, ["import", *map(str, paths or files)], catch_exceptions=False)
        assert result.exit_code == exit_code, result.output
        output = Path("entries.jsonl")
        return result.output, list(read_entries(output)) if output.exists() and output.stat().st_size else []

    return run


def test_real_dumps_and_card(run, shared):
    printed, entries = run({}, shared / "dumps", shared / "pages/baike-card")
    assert "1,516 table, 122 ownthink, 1 baike-card" in printed
    assert "759 empty" in printed
    assert not {"关注度", "图片", "_id", "名称"} & {key for entry in entries for key, _ in entry.infobox}


def test_a_folder_of_pages_adds_to_the_output_once(run, pages):
    files = {
        "saved/a.HTM": ('<meta charset="utf-8">' + pages.baike("歼击机")).encode("gbk"),
        "saved/a_files/frame.html": "<p>广告</p>",
        "saved/b.html": pages.wikipedia("戰車").encode("utf-16"),
        "saved/c.html": pages.article,
        "saved/d.png": b"\x89PNG",
        "entries.jsonl": '{"id": 1, "title": "旧", "paragraphs": ["文"]}',
    }
    run(files, "saved")
    printed, entries = run({}, ".")
    assert [entry.title for entry in entries] == ["旧", "歼击机", "战车", "运输机完成高原测试"]
    assert "3 already there" in printed and "1 files of other kinds" in printed


def test_a_stray_byte_does_not_garble_a_page(run, pages):
    files = {
        "a.html": pages.baike("歼击机").encode().replace(b"<dl>", b"\xff<dl>"),
        "b.html": pages.wikipedia("戰車").replace("维", "維").replace("书", "書").encode("big5"),
        "c.html": pages.baike("轰炸机").encode("gbk").replace(b"<dl>", b"\xff<dl>"),
    }
    printed, entries = run(files, exit_code=1)
    assert [entry.title for entry in entries] == ["歼击机", "战车"]
    assert "c.html: is damaged" in printed


def test_bad_pages_are_named_and_the_rest_imported(run, pages):
    new_layout = pages.article.replace("</title>", "_百度百科</title>")
    files = {
        "a.html": pages.verification,
        "b.html": new_layout,
        "c.html": pages.baike("甲"),
        "d.json": '{"title": "丁", "card": [1]}',
    }
    printed, entries = run(files, exit_code=1)
    assert [entry.title for entry in entries] == ["甲"]
    assert "a.html: a verification page" in printed
    assert "b.html: unknown baike layout" in printed
    assert "d.json, line 1: unknown layout" in printed


@pytest.mark.parametrize(
    "files", [{"dump.xml": DUMP}, {"dump.xml.bz2": bz2.compress(DUMP[:99]) + bz2.compress(DUMP[99:])}]
)
def test_wikipedia_dump(run, files):
    printed, (entry,) = run(files)
    assert (entry.id, entry.infobox, entry.paragraphs) == ("wikipedia:甲枪", [("类型", "步枪")], ["甲枪是步枪。"])
    assert "1 without an infobox" in printed


def test_a_dump_with_histories_gives_the_latest_text(run):
    earlier = b"<revision><text>{{Infobox weapon|type=old}}</text></revision>" * 3
    _, (entry,) = run({"dump.xml": DUMP.replace(b"<revision>", earlier + b"<revision>", 1)})
    assert entry.infobox == [("类型", "步枪")]


def test_entries_in_a_json_list_stay_entries(run):
    record = {"id": "a", "title": "甲", "infobox": [["长", "5米"]], "paragraphs": ["文"]}
    _, (entry,) = run({"a.json": json.dumps([record], indent=1)})
    assert (entry.infobox, entry.paragraphs) == ([("长", "5米")], ["文"])


def test_records_of_each_kind(run):
    card = {
        "title": "甲",
        "card": [{"name": "用户", "value": ["<a>英国</a><sup>[1]</sup>", "法国<br>德国"]}],
        "abstract": "文。",
    }
    answer = {"message": "success", "data": {"entity": "乙[步枪]", "desc": "文。", "avp": [["口径", "7.62毫米"]]}}
    files = {
        "card.json": json.dumps(card, indent=2),
        "answers.json": json.dumps({"message": "success", "data": {}}) + "\n" + json.dumps(answer),
        "table.csv": "舰艇一览\r\nName;航速;简介\r\n丙;<b>30节</b>;一段。\r\n;;\r\n".encode("gbk"),
    }
    _, entries = run(files)
    assert [(entry.title, entry.infobox, entry.paragraphs) for entry in entries] == [
        ("甲", [("用户", "英国\n法国\n德国")], ["文。"]),
        ("乙", [("口径", "7.62毫米")], ["文。"]),
        ("丙", [("航速", "30节")], ["一段。"]),
    ]


def test_files_of_entries_are_merged(run):
    def lines(*records):
        return "\n".join(json.dumps(record | {"paragraphs": ["文"]}) for record in records)

    both = {"id": "baike:甲", "title": "甲"}
    _, entries = run({"a.jsonl": lines(both, {"title": "乙"}), "b.jsonl": lines(both, {"title": "丙"})})
    assert [entry.title for entry in entries] == ["甲", "乙", "丙"]


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"a.jsonl": '{"名称": "甲", "长": 1}\n{"名称"'}, "a.jsonl, line 2: is not JSON"),
        ({"a.csv": "名称,长\n,1\n"}, "a.csv, line 2: has no name"),
        ({"a.xml": DUMP[:-30]}, "a.xml, line 5: is not well-formed"),
        ({"a.xml": "<rss/>"}, "not a MediaWiki dump"),
        ({"a.xml.bz2": bz2.compress(DUMP)[:-9]}, "damaged or incomplete"),
        ({"a.xml.gz": gzip.compress(DUMP)[:10] + b"\xff" * 99}, "damaged or incomplete"),
        ({"a.json": "\n"}, "a.json: is empty"),
        ({"a.xml": ""}, "a.xml: is not well-formed"),
        ({"a.json": '[{"title": "甲", "paragraphs": "文"}]'}, "a list of strings"),
        ({"a.json": '{\n"名称": "甲",\n"长"'}, "a.json, line 3: is not JSON"),
        ({"a.jsonl": json.dumps({"名称": "甲" * 1001, "长": 1})}, "a.jsonl, line 1: the title is longer"),
        ({"a.html": b" " * 10_000_001}, "larger than the limit"),
        ({"a.pdf": "x"}, "no known kind"),
        ({"a.csv": "名称,长\n"}, "holds no entries"),
        ({"entries.jsonl": ""}, "both input and output"),
    ],
)
def test_bad_input_fails_and_says_where(run, files, message):
    assert message in run(files, exit_code=1)[0]


def test_help_loads_no_heavy_library():
    code = "import sys, crawler.commands; print({'scrapy', 'lxml', 'bs4', 'pandas', 'torch'} & sys.modules.keys())"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
