import os

import openpyxl
import pytest

from wuku.errors import WukuError
from wuku.io.columns import Columns
from wuku.io.inputs import Inputs
from wuku.io.limits import MAX_TEXT

ROWS = [
    ["装备一览"],
    [],
    ["ID", "标题", "Text"],
    ["a", "甲", '它长2米,称"乙"\n很快。'],
    ["b", "丙", ""],
    ["c", "", "丁。"],
]
READ = [("a", "甲", '它长2米,称"乙"\n很快。'), ("c", None, "丁。")]


@pytest.fixture(autouse=True)
def _inside(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def read(*sources, **options):
    return [(item.id, item.title, item.text) for item in Inputs(list(map(str, sources)), **options)]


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
        ("a.csv", "一览\n名字;介绍\n甲;乙\n", Columns(), "give --column one of its columns: '名字', '介绍'$"),
        ("a.csv", "text,正文\n甲,乙\n", Columns(), "2 columns that may hold the text"),
        ("a.csv", "text\n甲\n", Columns(id="号"), "no column '号'; give --id-column"),
        ("a.csv", 'id,text\n1,"甲\n2,乙\n', Columns(), "line 2: opens a quotation mark"),
        ("a.csv", "id,text\n1,甲,乙\n", Columns(), "line 2: has 3 cells"),
        ("a.csv", "", Columns(), "holds no text"),
        ("a.txt", "\n \n", Columns(), "holds no text"),
        ("a.txt", '{"text": "甲"}\n{"text"', Columns(), "line 2: is not one whole JSON object"),
        ("a.jsonl", '{"text": "甲", "title": "' + "x" * 1001 + '"}', Columns(), "line 1: the title is longer"),
    ],
)
def test_a_fault_is_named(tmp_path, name, content, columns, message):
    (tmp_path / name).write_text(content, "utf-8")
    with pytest.raises(WukuError, match=message):
        read(name, columns=columns)


@pytest.mark.parametrize("whole_files", [False, True])
def test_a_text_past_the_limit_is_refused(tmp_path, whole_files):
    (tmp_path / "a.txt").write_text("x" * (MAX_TEXT + 1))
    with pytest.raises(WukuError, match="a.txt.*limit of 1,000,000"):
        read("a.txt", whole_files=whole_files)


def test_a_folder_is_read_in_order_with_ids_that_name_the_file(tmp_path):
    files = {"b.txt": "甲。\n\n乙。", "a/c.jsonl": '{"text":"丙"}\n{"id":7,"text":"丁"}', ".d.txt": "戊", "e.png": "x"}
    for name, content in files.items():
        (tmp_path / "文 章" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "文 章" / name).write_text(content, "utf-8")
    ids = ["文 章/a/c.jsonl:1", 7, "文 章/b.txt:1", "文 章/b.txt:3", "2"]
    assert [item[0] for item in read("文 章", "一句话。")] == ids
    assert read("文 章", whole_files=True)[2:] == [("文 章/b.txt", None, "甲。\n\n乙。")]
    assert [path.name for path in Inputs(["文 章"]).passed_over] == ["e.png"]
    with pytest.raises(WukuError, match="does not exist"):
        read("文章/")


def test_bytes_that_are_not_utf8_never_reach_an_output(tmp_path):
    name = os.fsdecode("甲.txt".encode("gbk"))
    (tmp_path / name).write_text("乙", "utf-8")
    assert read(".")[0][0] == "\ufffd\ufffd.txt:1"
    assert read("甲。".encode().decode("ascii", "surrogateescape"))[0][2] == "甲。"
    with pytest.raises(WukuError, match="neither UTF-8"):
        read("甲。\udcff")
