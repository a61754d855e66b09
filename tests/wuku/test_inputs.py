import os
import subprocess
import sys

import openpyxl
import pytest

from wuku.errors import WukuError, WukuWarning
from wuku.io.entries import read_all_entries
from wuku.io.fields import Columns
from wuku.io.inputs import Inputs, read_upload
from wuku.io.limits import MAX_TEXT
from wuku.io.readers import Reading

ROWS = [
    ["装备一览"],
    [],
    ["ID", "标题", "Text"],
    ["a", "甲", '它长2米,称"乙"\n很快。'],
    ["b", "丙", ""],
    ["c", "", "丁。"],
]
READ = [("a", "甲", '它长2米,称"乙"\n很快。'), ("c", None, "丁。")]

pytestmark = pytest.mark.filterwarnings("ignore::wuku.WukuWarning")


@pytest.fixture(autouse=True)
def _inside(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def read(*sources, **options):
    return [(item.id, item.title, item.text) for item in Inputs(list(map(str, sources)), Reading(**options))]


@pytest.mark.parametrize(("encoding", "separator"), [("utf-8-sig", ","), ("gbk", ";"), ("utf-16", "\t")])
def test_a_column_is_read_as_people_save_it(tmp_path, encoding, separator):
    lines = (separator.join('"' + cell.replace('"', '""') + '"' for cell in row) for row in ROWS)
    (tmp_path / "a.CSV").write_bytes("\r\n".join(lines).encode(encoding))
    assert read("a.CSV") == READ


def test_an_excel_column(tmp_path):
    book = openpyxl.Workbook()
    for row in ROWS:
        book.active.append(row)
    book.save("a.xlsx")
    assert read("a.xlsx") == READ
    assert read("a.xlsx", columns=Columns("标题", "text", "Id"))[1] == ("5", "b", "丙")
    (tmp_path / "cut.xlsx").write_bytes((tmp_path / "a.xlsx").read_bytes()[:2000])
    with pytest.raises(WukuError, match="cut.xlsx: is not an Excel workbook"):
        read("cut.xlsx")


@pytest.mark.parametrize(
    ("name", "content", "columns", "message"),
    [
        ("a.csv", "一览\n名字;文章\n甲;乙\n", Columns(), "give --column one of its columns: '名字', '文章'$"),
        ("a.jsonl", '{"文章": "甲"}', Columns(), "line 1: has no column 'text'; give --column .*'文章'"),
        ("a.doc", "x", Columns(), "save it as .docx"),
        ("a.docx", "x", Columns(), "a.docx: is not a Word document"),
        ("a.pdf", "x", Columns(), "a.pdf: is not a PDF"),
        ("a.csv", "text\n甲\n", Columns(id="号"), "no column '号'; give --id-column"),
        ("a.csv", 'id,text\n1,"甲\n2,乙\n', Columns(), "line 2: opens a quotation mark"),
        ("a.csv", "id,text\n1,甲,乙\n", Columns(), "line 2: has 3 cells"),
        ("a.csv", "", Columns(), "holds no text"),
        ("a.txt", "\n \n", Columns(), "holds no text"),
        ("a.txt", '{"text": "甲"}\n{"text"', Columns(), "line 2: is not JSON"),
        ("a.jsonl", '{"text": "甲", "title": "' + "x" * 1001 + '"}', Columns(), "line 1: the title is longer"),
    ],
)
def test_a_fault_is_named(tmp_path, name, content, columns, message):
    (tmp_path / name).write_text(content, "utf-8")
    with pytest.raises(WukuError, match=message):
        read(name, columns=columns)


@pytest.mark.parametrize("lines", [False, True])
def test_a_text_past_the_limit_is_refused(tmp_path, lines):
    (tmp_path / "a.txt").write_text("x" * (MAX_TEXT + 1))
    with pytest.raises(WukuError, match="a.txt.*limit of 1,000,000"):
        read("a.txt", lines=lines)


def test_a_folder_is_read_in_order_with_ids_that_name_the_file(tmp_path):
    files = {"b.txt": "甲。\n\n乙。", "a/c.jsonl": '{"text":"丙"}\n{"id":7,"text":"丁"}', ".d.txt": "戊", "e.png": "x"}
    for name, content in files.items():
        (tmp_path / "文 章" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "文 章" / name).write_text(content, "utf-8")
    ids = ["文 章/a/c.jsonl:1", 7, "文 章/b.txt:1", "文 章/b.txt:3", "2"]
    assert [item[0] for item in read("文 章", "一句话。", lines=True)] == ids
    with pytest.warns(WukuWarning, match="1 files of other kinds are not read, such as 'e.png'"):
        assert read("文 章")[2:] == [("文 章/b.txt", None, "甲。\n\n乙。")]
    with pytest.raises(WukuError, match="does not exist"):
        read("文章/")


def test_bytes_that_are_not_utf8_never_reach_an_output(tmp_path):
    name = os.fsdecode("甲.txt".encode("gbk"))
    (tmp_path / name).write_text("乙", "utf-8")
    assert read(".")[0][0] == "\ufffd\ufffd.txt"
    assert read("甲。".encode().decode("ascii", "surrogateescape"))[0][2] == "甲。"
    with pytest.raises(WukuError, match="neither UTF-8"):
        read("甲。\udcff")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", "型号名称,简介,正文,摘要,链接,来源\n甲,它很大。,它很快。,很快,/1,报\n"),
        ("a.jsonl", '{"Title": "甲", "summary": "它很大。", "content": ["它很快。"], "url": "/1", "来源": "报"}'),
        (
            "a.json",
            '[\n{"标题": "甲", "正文": "它很快。", "text": "它很大。", "网址": "/1", "来源": "报", "id": null}\n]',
        ),
    ],
)
def test_every_text_is_read_and_other_fields_are_kept(tmp_path, name, content):
    (tmp_path / name).write_text(content, "utf-8")
    (document,) = Inputs([name])
    assert (document.title, document.text) == ("甲", "它很大。\n它很快。")
    assert document.extra == {"url": "/1", "来源": "报"} and document.id in ("1", "2")


def test_different_documents_never_share_an_id(tmp_path):
    (tmp_path / "a.csv").write_text("id,text\n1,甲\n1#2,乙\n", "utf-8")
    (tmp_path / "b.jsonl").write_text('{"id": 1, "text": "丙"}\n{"id": "1", "text": "甲"}', "utf-8")
    with pytest.warns(WukuWarning, match="b.jsonl: the id 1 is taken"):
        assert [item[0] for item in read("a.csv", "b.jsonl")] == ["1", "1#2", "1#3", "1"]


def test_different_entries_never_share_an_id_and_text_may_have_another_key(tmp_path):
    (tmp_path / "a.jsonl").write_text('{"title": "甲", "paragraphs": ["一"]}', "utf-8")
    (tmp_path / "b.jsonl").write_text('{"title": "乙", "paragraphs": [], "content": "二"}', "utf-8")
    entries = read_all_entries(tmp_path / "a.jsonl", tmp_path / "b.jsonl")
    assert [(entry.id, entry.paragraphs) for entry in entries] == [("1", ["一"]), ("1#2", ["二"])]


def test_big5_is_known_and_gbk_that_passes_for_utf8_is_refused(tmp_path):
    text = "雲杉號驅逐艦是海軍的軍艦，於2011年服役，全長150公尺。"
    (tmp_path / "a.txt").write_text(text, "big5")
    assert read("a.txt")[0][2] == text
    (tmp_path / "a.txt").write_text("图-22\nB-1", "gbk")
    with pytest.raises(WukuError, match="--encoding gbk"):
        read("a.txt")
    assert read("a.txt", encoding="gbk")[0][2] == "图-22\nB-1"
    (tmp_path / "a.txt").write_text("Améthyste\nСу-27\nŠkoda", "utf-8")
    assert read("a.txt")[0][2] == "Améthyste\nСу-27\nŠkoda"


def test_standard_input_is_read_by_lines_where_there_is_no_dev_stdin():
    code = """
import sys
from wuku.io.inputs import Inputs
sys.addaudithook(lambda event, details: event == "open" and str(details[0]).startswith("/dev/") and sys.exit("no /dev"))
print([document.text for document in Inputs(["-"])])
"""
    done = subprocess.run([sys.executable, "-c", code], input="a\n\nb\n", capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("['a', 'b']\n", "")


def test_an_upload_goes_by_its_own_name():
    assert [(item.id, item.text) for item in read_upload("../报 告.TXT", "甲。".encode("gbk"))] == [
        ("../报 告.TXT", "甲。")
    ]
    with pytest.raises(WukuError, match="^表.csv, line 2: has 2 cells"):
        read_upload("表.csv", b"text\na,b")


def test_text_is_read_under_any_name_once_there_is_a_text():
    note = "该机另有加油型，2021年服役。"
    (row,) = read_upload(
        "a.csv", f"新闻标题,新闻内容,正文2,原文链接,附记\n甲,乙。,丙。,http://a.example,{note}\n".encode()
    )
    assert (row.title, row.text, row.extra) == ("甲", f"乙。\n丙。\n{note}", {"url": "http://a.example", "附记": note})


def test_front_matter_gives_the_title_and_date():
    (document,) = read_upload("a.markdown", '--- \ntitle: "红松-3"\ndate: 2020-05-01\n--- \n全长47米。'.encode())
    assert (document.title, document.extra) == ("红松-3", {"date": "2020-05-01"})


def test_every_bad_file_of_a_folder_is_named_at_once(tmp_path):
    for name in ("a.pdf", "b.txt", "c.docx"):
        (tmp_path / name).write_text("x")
    with pytest.raises(WukuError, match="(?s)2 of its files cannot be read:.*a.pdf: is not.*c.docx: is not"):
        read(".")


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_utf16_with_no_mark_is_refused_until_it_is_named(tmp_path, encoding):
    (tmp_path / "a.txt").write_text("运-20\n歼-10", encoding)
    with pytest.raises(WukuError, match="UTF-16 with no byte-order mark"):
        read("a.txt")
    assert read("a.txt", encoding=encoding)[0][2] == "运-20\n歼-10"
