import pytest
from hypothesis import given
from hypothesis import strategies as st

from wuku.linking.subjects import SubjectFinder, mask_spans
from wuku.records import Span
from wuku.table import load_table
from wuku.table.manifest import read_manifest
from wuku.text.normalising import normalise
from wuku.text.sentences import clause_end, clause_start, split_clauses, split_sentences
from wuku.values.reader import ValueReader


def finder_for(table):
    return SubjectFinder(table, ValueReader(table))


@pytest.fixture(scope="module")
def finder(table):
    return finder_for(table)


def spans_in(text, *marked):
    spans, position = [], 0
    for words, label in (item if isinstance(item, tuple) else (item, "实体") for item in marked):
        start = text.index(words, position)
        spans.append(Span(start, position := start + len(words), words, label))
    return spans


def subjects(finder, title, text, *marked):
    finder.assign(title, normalise(text), spans := spans_in(text, *marked))
    return [span.subject for span in spans]


def test_no_comma_in_a_number_or_a_bracket_ends_a_clause():
    text = "重1,200吨（满载，约数），共5,2010年服役。"
    assert [text[start:end] for start, end in split_clauses(text)] == ["重1,200吨（满载，约数）", "共5", "2010年服役"]


@given(st.lists(st.sampled_from(["甲", "，", "。", "\n", ";", "（乙，丙）", "1,200吨", "5,2010年"])).map("".join))
def test_all_ways_of_finding_a_clause_agree(text):
    ends = dict(split_sentences(text, commas=True))
    for start, end in split_clauses(text):
        assert (clause_start(text, end, len(text)), clause_end(text, start, len(text))) == (start, end)
        assert ends.get(start, end) >= end


@pytest.mark.parametrize(
    ("text", "value", "label", "is_fact"),
    [
        ("运-77原定于2031年退役。", "2031年", "退役时间", False),
        ("运-77在2031年将退役。", "2031年", "退役时间", False),
        ("运-77并非法国研制。", "法国", "国家", False),
        ("网传，运-77的航程为9000公里。", "9000公里", "航程", False),
        ("运-77航程9000公里的说法，已被厂方否认。", "9000公里", "航程", False),
        ("运-77原定更早，却在2021年退役。", "2021年", "退役时间", True),
        ("传闻不少。运-77的航程为9000公里。", "9000公里", "航程", True),
    ],
)
def test_plans_rumours_and_denials_have_no_subject(finder, text, value, label, is_fact):
    assert subjects(finder, None, text, "运-77", (value, label)) == ["运-77", "运-77" if is_fact else None]


def test_a_planned_purchase_leaves_the_origin_true(finder):
    assert subjects(finder, None, "他们计划购买法国的运-77。", ("法国", "国家"), "运-77") == ["运-77"] * 2


def test_an_older_model_knows_rumours_too(repository):
    table = read_manifest(repository / "tests/stored/model-2/model.json")[0]
    assert finder_for(table).hedges.find("据传,中国研制", 3, 5, "国家") == "据传"


@pytest.mark.parametrize(
    ("domain", "title", "is_name"),
    [
        *(
            ("equipment", t, True)
            for t in ("运-77", "“白桦”号驱逐舰", "青石设计局 青-2 “小鹿” 双发通用飞机", "运-77改进型")
        ),
        *(
            ("equipment", t, False)
            for t in ("运-77首飞", "运-77来了！", "美国海军接收新型驱逐舰", "新机到场 观众如潮", "")
        ),
        *(("films", t, True) for t in ("春天来了", "雾港：归途", "你好，白桦林")),
        ("films", "暑期档新片今日集中上映，票房再创新高", False),
        ("crops", "青石岭红皮花生[特产]", True),
    ],
)
def test_a_title_is_a_name_or_a_headline(domain, title, is_name):
    assert finder_for(load_table(domain)).titles.is_name(title) == is_name


@pytest.mark.parametrize(
    ("title", "is_name"),
    [
        *((t, False) for t in ("细说运-77运输机", "运-77有多大", "今日军情", "世界十大运输机", "运-77与运-66")),
        ("A new transport makes its first flight", False),
        *((t, True) for t in ("运-77运输机", "白桦运-77运输机", "运-77白桦", "白桦运输机", "运-77和运-66")),
    ],
)
def test_the_texts_own_names_show_a_short_headline(finder, title, is_name):
    assert finder.titles.is_name(title, "运-77又名白桦,2001年首飞。", ["运-77"]) == is_name


def test_the_text_can_show_that_a_long_title_is_a_name():
    title = "我们在雾港度过的最后一个漫长夏天"
    assert finder_for(load_table("films")).titles.is_name(title, f"《{title}》是一部电影。")


@pytest.mark.parametrize("title", ["新机亮相，观众如潮", "直-66"])
def test_neither_a_headline_nor_another_thing_takes_the_facts(finder, title):
    text = "白桦战斗机很轻。该机2001年首飞。"
    assert subjects(finder, title, text, "白桦战斗机", ("2001年", "首飞时间")) == ["白桦战斗机"] * 2


def test_rows_belong_to_the_heading_above_them(finder):
    text = "运-77很大。\nC-71运输机\n全长：53米\nC-72运输机\n翼展：50米\n性能\n机高：15米"
    marked = ["运-77", "C-71运输机", ("53米", "长度"), ("50米", "宽度"), ("15米", "高度")]
    assert subjects(finder, "运-77", text, *marked) == ["运-77", "C-71运输机", "C-71运输机", None, "运-77"]


def test_the_length_of_a_text_changes_no_subject(finder):
    text = "运-77是运输机。" + "它很好。" * 20 + "\n它在2001年首飞。" + "别的话。" * 500
    assert subjects(finder, "运-77", text, "运-77", ("2001年", "首飞时间")) == ["运-77"] * 2


def test_names_are_grouped_under_their_fullest(finder):
    text = "F-77与运77同场。F-77“夜莺”战斗机（Nightingale）先飞，夜莺之后是F-77B，Nightingale最后落地。"
    marked = ["F-77", "运77", "F-77“夜莺”战斗机", ("Nightingale", "外文名"), "夜莺", "F-77B", "Nightingale"]
    spans = spans_in(text, *marked)
    names = finder.group_names("运-77", mask_spans(normalise(text), spans), spans)
    assert [span.thing for span in spans] == [1, 0, 1, 1, 1, 2, 1]
    assert names == {0: "运-77", 1: "F-77“夜莺”战斗机", 2: "F-77B"}
