import bz2
import gzip
import json
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner
from openpyxl import Workbook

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


def contents(entries):
    return [(entry.title, entry.infobox, entry.paragraphs) for entry in entries]


def test_every_text_and_every_repeated_column_is_kept(run):
    sheet = "名称,摘要,Content,研制历程,RCS,武器,武器\n"
    sheet += "甲,甲是舰。,甲在北方建造。,该舰于1990年动工，三年后建成。,小,舰炮,鱼雷"
    text = ["甲是舰。", "甲在北方建造。", "研制历程", "该舰于1990年动工，三年后建成。"]
    assert contents(run({"a.csv": sheet})[1]) == [("甲", [("RCS", "小"), ("武器", "舰炮"), ("武器", "鱼雷")], text)]


@pytest.mark.parametrize(
    "infobox",
    [{"长": "5米"}, [["长", "5米"]], [{"name": "长", "value": "5米"}], {"基本信息": {"长": "5米"}}, '{"长": "5米"}'],
)
def test_nested_fields_and_text_under_any_key(run, infobox):
    record = {"name": "甲", "story": "甲车于1990年开始服役。", "props": infobox, "发动机": {"数量": 2}, "url": "a/1"}
    _, entries = run({"a.json": json.dumps({"total": 1, "results": [record]})})
    assert contents(entries) == [("甲", [("长", "5米"), ("发动机数量", "2")], ["甲车于1990年开始服役。"])]
    assert entries[0].extra["url"] == "a/1"


def test_the_triples_of_a_subject_are_one_entry(run):
    files = {
        "a.tsv": "实体\t属性\t值\t单位\n甲\t长\t5\t米\n乙\t乘员\t2人\n乙\t宽\n甲\t简介\t甲是车。\n",
        "b.jsonl": "\n".join(json.dumps({"subject": "丙", "predicate": "武器", "object": gun}) for gun in ("炮", "枪")),
    }
    assert contents(run(files)[1]) == [
        ("甲", [("长", "5米")], ["甲是车。"]),
        ("乙", [("乘员", "2人")], []),
        ("丙", [("武器", "炮"), ("武器", "枪")], []),
    ]


def test_different_entries_with_one_id_are_all_kept_once(run):
    files = {f"{text}.jsonl": json.dumps({"id": "x", "title": "甲", "paragraphs": [text]}) for text in "abc"}
    run(files, "a.jsonl", "b.jsonl")
    printed, entries = run({}, *files)
    assert [(entry.id, entry.text) for entry in entries] == [("x", "a"), ("x#2", "b"), ("x#3", "c")]
    assert "2 already there" in printed


def test_a_page_saved_again_is_counted_and_not_doubled(run, pages):
    printed, entries = run({"a.html": pages.baike("甲"), "b.html": pages.baike("甲", [("国家", "法国")])})
    assert len(entries) == 1 and "1 already there in another version" in printed


def test_every_sheet_is_read(run):
    book = Workbook()
    for sheet, rows in [(book.active, [["名称", "长"], ["甲", 5]]), (book.create_sheet(), [["宽", "Name"], [2, "乙"]])]:
        for row in rows:
            sheet.append(row)
    book.save("a.xlsx")
    printed, entries = run({}, "a.xlsx")
    assert contents(entries) == [("甲", [("长", "5")], []), ("乙", [("宽", "2")], [])]
    assert "No entry has any text" in printed


def test_a_named_encoding(run):
    printed, entries = run({"a.csv": "name,text\n戰車,東京".encode("shift_jis")}, "a.csv", "--encoding", "shift_jis")
    assert contents(entries) == [("戰車", [], ["東京"])] and "No entry" not in printed


def test_many_pages_keep_their_order(run, pages):
    files = {f"p/{number:02}.html": pages.baike(f"甲{number}") for number in range(70)} | {"p/33.html": ""}
    printed, entries = run(files, "p", exit_code=1)
    assert [entry.title for entry in entries] == [f"甲{number}" for number in range(70) if number != 33]
    assert "33.html" in printed


def test_a_bare_number_takes_the_unit_of_its_heading(run):
    _, (entry,) = run({"a.csv": "名称,全长(m),重量（吨）,航程（最大）\n杉-1,47,约220,900\n"})
    assert entry.infobox == [("全长", "47m"), ("重量", "约220吨"), ("航程（最大）", "900")]


@pytest.mark.parametrize("line", ['{"id": 1, "text": "甲"}', '{"id": 1, "title": "甲", "text": "甲", "spans": []}'])
def test_a_file_of_documents_is_not_added_to(run, line):
    printed, _ = run({"mine.jsonl": line + "\n", "a.xml": DUMP}, "a.xml", "-o", "mine.jsonl", exit_code=1)
    assert "is not an entry" in printed and Path("mine.jsonl").read_text("utf-8") == line + "\n"
