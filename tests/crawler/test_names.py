import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crawler.candidates import MAX_CANDIDATES, candidate_titles
from crawler.domain import load_domain
from crawler.names import Name, Shard, read_names
from crawler.parsers.page import Page, Sense
from crawler.senses import choose_sense
from wuku.errors import InputError, WukuError


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("歼-16战机", ["歼-16战斗机", "歼16战机"]),
        ("F-15“鹰”战斗机", ["F-15鹰战斗机", "F-15战斗机"]),
        ("“甲•乙”(Jia Yi)级(原“丙(C)”级)导弹驱逐舰", ["甲·乙级导弹驱逐舰", "甲·乙级驱逐舰"]),
        ("CVN-68/尼米兹号/Nimitz 航空母舰", ["CVN-68航空母舰", "尼米兹号航空母舰"]),
        ("Ｔ７２坦克", ["T72坦克", "T-72坦克"]),
    ],
)
def test_candidates_come_in_order_of_closeness(domain, name, expected):
    titles = candidate_titles(name, domain)
    assert titles[0] == name
    assert [title for title in titles if title in expected] == expected


def test_slashes_give_no_title_that_names_something_else(domain):
    assert all(title.startswith("F/A") for title in candidate_titles("F/A-18战斗机", domain))
    assert "高级教练机" not in candidate_titles("K-8基础/高级教练机", domain)
    assert "Lion" not in candidate_titles("狮级战列舰/Lion", domain)
    assert "B战斗机" not in candidate_titles("米格-21A/B战斗机", domain)


@settings(derandomize=True)
@given(st.text('歼F1-/ “”"()（）战机', min_size=1).filter(str.strip))
def test_candidates_are_few_distinct_and_never_empty(domain, name):
    titles = candidate_titles(name, domain)
    assert titles[0] == name
    assert len(set(titles)) == len(titles) <= MAX_CANDIDATES
    assert all(title.strip() for title in titles)


def test_other_cells_of_a_row_tell_senses_apart(domain):
    senses = [Sense("美国核潜艇", "/1"), Sense("英国防空导弹", "/2")]
    assert choose_sense(Page(None, other_senses=senses), Name("海狼", ("导弹", "英国")), domain).path == "/2"


@pytest.mark.parametrize(
    ("file", "content"),
    [
        ("a.txt", "# 注\r\n歼-20战斗机\r\n\r\n 辽宁号航空母舰 \r\n歼-20战斗机".encode("gbk")),
        ("a.csv", '\ufeff"Name";"type"\n"歼-20战斗机";"飞机"\n;\n"辽宁号航空母舰";"舰"\n'.encode()),
        ("a.TSV", "装备清单\n序号\t名称\n1\t歼-20战斗机\n2\t辽宁号航空母舰\n".encode("utf-16")),
    ],
)
def test_lists_as_people_save_them(tmp_path, file, content):
    (tmp_path / file).write_bytes(content)
    assert [name.text for name in read_names(tmp_path / file)] == ["歼-20战斗机", "辽宁号航空母舰"]


def test_excel_list(tmp_path):
    book = openpyxl.Workbook()
    for row in [("名称", "国家"), ("歼-20", "中国"), (None, None), (212, "德国")]:
        book.active.append(row)
    book.save(tmp_path / "a.xlsx")
    assert read_names(tmp_path / "a.xlsx") == [Name("歼-20", ("中国",), 2), Name("212", ("德国",), 4)]


def test_a_sheet_without_a_name_column_says_which_it_needs(tmp_path):
    (tmp_path / "a.csv").write_text("歼-20,中国\n", encoding="utf-8")
    with pytest.raises(InputError, match="名称, name"):
        read_names(tmp_path / "a.csv")


def test_real_list_falls_into_even_shards(shared):
    names = read_names(shared / "names/huanqiu.csv")
    sizes = [sum(name in Shard(number, 4) for name in names) for number in (1, 2, 3, 4)]
    assert sum(sizes) == len(names) > 5500
    assert max(sizes) < 1.2 * min(sizes)


@pytest.mark.parametrize("text", ["0/4", "5/4", "2", "a/b"])
def test_bad_shard(text):
    with pytest.raises(WukuError, match="1/4"):
        Shard.parse(text)


def test_a_table_may_lack_crawl_rules_but_not_misspell_them(tmp_path):
    (tmp_path / "attributes.csv").touch()
    assert (load_domain(tmp_path).noun, load_domain(tmp_path).flag["FRA"]) == ({}, "法国")
    (tmp_path / "crawl.csv").write_text("kind,word,value\nnoun,稻、麦,\nnuon,豆,\n", encoding="utf-8")
    with pytest.raises(InputError, match="line 3.*'nuon'"):
        load_domain(tmp_path)


def test_names_in_repeated_columns_and_a_named_encoding(tmp_path):
    (tmp_path / "a.csv").write_bytes("name,kind,name\n戰車,陸,戰艦\n".encode("shift_jis"))
    names = read_names(tmp_path / "a.csv", encoding="shift_jis")
    assert [(name.text, name.hints) for name in names] == [("戰車", ("陸",)), ("戰艦", ("陸",))]
