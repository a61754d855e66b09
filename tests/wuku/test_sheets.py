import csv
import io
from datetime import datetime
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from wuku.errors import InputError, WukuWarning
from wuku.io.delimited import split_cells
from wuku.io.sheets import read_rows


def cells_of(text, separator):
    return [cells for _, cells in split_cells(Path("a"), enumerate(text.split("\n"), 1), separator)]


def read(tmp_path, content):
    (tmp_path / "a.csv").write_text(content, "utf-8")
    return [row for _, row in read_rows(tmp_path / "a.csv", ["名称"])]


@given(st.lists(st.lists(st.text('甲",;\n', min_size=1), min_size=1), min_size=1), st.sampled_from(",;\t"))
def test_what_the_csv_module_writes_is_read_back(rows, separator):
    csv.writer(file := io.StringIO(), delimiter=separator, lineterminator="\n").writerows(rows)
    assert cells_of(file.getvalue()[:-1], separator) == rows


def test_stray_quotation_marks_are_text():
    rows = [["1", '"云杉"坦克'], ["2", '"冷杉 坦克'], ["3", '口径5"'], ['"4', "末行"], ["5", '"没有结尾']]
    assert cells_of("\n".join(map("\t".join, rows)), "\t") == rows
    assert cells_of('1,"云杉"坦克,5"', ",") == [["1", '"云杉"坦克', '5"']]
    with pytest.raises(InputError, match="line 1: opens a quotation mark"):
        cells_of('1,"云杉\n2,"冷杉"', ",")


def test_repeated_columns_keep_every_cell(tmp_path):
    (row,) = read(tmp_path, "名称,Engine,engine\n甲,乙-1,丙-2\n")
    assert row["engine"] == "乙-1\n丙-2" and row.pairs[1:] == [("Engine", "乙-1"), ("engine", "丙-2")]


@pytest.mark.parametrize("units", [",（米）,吨,", "单位,米,吨,-"])
def test_units_join_their_numbers_and_totals_are_no_thing(tmp_path, units):
    header = "名称,长度,重量,国家"
    with pytest.warns(WukuWarning, match="totals on line 6"):
        rows = read(tmp_path, f"{header}\n{units}\n甲,20.4,不详,中国\n{header}\n乙,3英尺,17,\n合计,,17,\n")
    assert [list(row.values()) for row in rows] == [["甲", "20.4米", "不详", "中国"], ["乙", "3英尺", "17吨", ""]]


def test_a_row_with_no_name_is_not_taken_for_units(tmp_path):
    assert len(read(tmp_path, "名称,长度,国家\n,不详,中国\n甲,3,美国\n")) == 2


def test_a_column_with_no_name_is_named(tmp_path):
    with pytest.warns(WukuWarning, match="column 3 is not read"):
        read(tmp_path, ",名称,\n0,甲,备注\n")


def test_every_visible_sheet_is_read_and_the_others_are_named(tmp_path):
    book = openpyxl.Workbook()
    sheets = {
        "旧": [["名称"], ["旧的"]],
        "说明": [["见后"]],
        "飞机": [["名称"], ["甲"]],
        "舰": [["表"], ["名称"], ["乙"]],
    }
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book["旧"].sheet_state = "hidden"
    book.save(tmp_path / "a.xlsx")
    with pytest.warns(WukuWarning) as notes:
        rows = read_rows(tmp_path / "a.xlsx", ["名称"])
    assert [(line, row["名称"], row.source[-7:]) for line, row in rows] == [
        (2, "甲", "heet 飞机"),
        (3, "乙", "sheet 舰"),
    ]
    assert ["'旧'" in str(notes[0].message), "'说明'" in str(notes[1].message), len(notes)] == [True, True, 2]


def test_cells_are_read_as_excel_shows_them(tmp_path):
    march = datetime(2017, 3, 1)
    shown = [(march, 'yyyy"年"m"月"', "2017年3月"), (march, "mmm-yy", "2017年3月"), (march, "yyyy", "2017年")]
    shown += [(march, "yyyy/m/d", "2017-03-01"), (42795, 57, "2017年3月"), (0.45, "0%", "45%"), (47, '0.0"米"', "47米")]
    shown += [(0.1 + 0.2, "General", "0.3"), (1500, "#,##0", "1500"), (1500, "0.00E+00", "1500")]
    book = openpyxl.Workbook()
    book.active.append(["名称"])
    for line, (value, layout, _) in enumerate(shown, 2):
        cell = book.active.cell(line, 1, value)
        cell.number_format = "0" if layout == 57 else layout
        if layout == 57:  # as Chinese Excel saves it
            cell._style.numFmtId = layout
    book.save(tmp_path / "a.xlsx")
    assert [row["名称"] for _, row in read_rows(tmp_path / "a.xlsx", ["名称"])] == [text for *_, text in shown]


def test_merged_cells_and_a_header_of_two_levels(tmp_path):
    book = openpyxl.Workbook()
    rows = [
        ["名称", "尺寸", None, "国家"],
        [None, "长度", "宽度"],
        [None, "米", "米"],
        ["甲", 4, 2, "中国"],
        ["乙", 5, 3],
    ]
    for row in rows:
        book.active.append(row)
    for merged in ("A1:A3", "B1:C1", "D1:D3", "D4:D5"):
        book.active.merge_cells(merged)
    book.save(tmp_path / "a.xlsx")
    assert read_rows(tmp_path / "a.xlsx", ["名称"])[1:] == [
        (5, {"名称": "乙", "长度": "5米", "宽度": "3米", "国家": "中国"})
    ]
