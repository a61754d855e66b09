"""Headings and rows, with a stand-in for a model that gives every value to the title, or else to the first name."""

import re

import pytest

import wuku
from wuku.extraction.rows import RowReader
from wuku.extraction.sections import SectionReader
from wuku.records import Document, Link, Span


def read(documents, floor=None):
    for document in documents:
        names = list(dict.fromkeys(filter(None, [document.title, *re.findall(r"\w松-\d", document.text)])))
        for match in re.finditer(r"(\w松-\d)|\d+米", document.text):
            subject = match[1] or names[0]
            span = Span(*match.span(), match[0], "实体" if match[1] else "长度", subject)
            span.thing = names.index(subject)
            document.spans.append(span)
    return documents


@pytest.mark.parametrize(
    ("title", "text", "owners"),
    [
        (None, "红松-1\n全长：1米\n白松-2主要参数\n它很大。\n技术数据\n全 长：2米\n它不及1米。", "红白红"),
        (None, "一、红松-1\n长1米。\n二、白松-2\n1. 尺寸\n长2米。\n三、结语\n长1米。", "红白红"),
        (None, "红松-1很大。\n白松-2\n全长：2米\n一个认不出的名字\n全长：3米", "白红"),
        (None, "红松-1\n全长：1米\n白松-2\n全长：2米\n大雁\n全长：3米", "红白大"),
        (None, "1. 红松-1\n2. 白松-2\n前者长1米。", "红"),
        ("红松-1", "白松-2\n全长：1米\n它有改型。\n黑松-3\n全长：3米\n青松-4\n另一句。\n翼展：1米", "红黑红"),
    ],
)
def test_what_stands_under_a_heading_is_its_things(table, title, text, owners):
    (document,) = read([Document(1, title, text)])
    SectionReader(read, ["实体"]).reread(document, RowReader(table, []).find(text), None)
    assert "".join(span.subject[0] for span in document.spans if span.label == "长度") == owners
    assert [text[span.start : span.end] for span in document.spans] == re.findall(r"\w松-\d|\d+米", text)
    pairs = {(span.subject, span.thing) for span in document.spans}
    assert len(pairs) == len(dict(pairs)) == len({thing for _, thing in pairs})


@pytest.mark.parametrize(
    ("text", "words", "found", "label"),
    [
        ("首飞：1997年", "1997年", "服役时间", "首飞时间"),
        ("- 翼 展：约13米", "13米", "长度", "宽度"),
        ("长度：枪管440毫米", "440毫米", "身管长度", "身管长度"),
        ("航程：20节时7000海里", "20节", "速度", "速度"),
        ("制造商：法国青石公司", "法国", "国家", "国家"),
    ],
)
def test_a_rows_key_settles_the_attribute_of_its_value(table, text, words, found, label):
    span = Span(start := text.index(words), start + len(words), words, found, qualifier="约" if "约" in text else None)
    rows = RowReader(table, table.by_name)
    rows.relabel(Document(1, None, text, [span]), rows.find(text))
    assert span.label == label and (span.value is not None) == (label != found)


def test_a_heading_that_is_short_for_the_title_is_the_title(table):
    text = "它很大。\n红松-1\n全长：1米"
    (document,) = read([Document(1, "红松-1运输机", text)])
    SectionReader(read, ["实体"]).reread(document, RowReader(table, []).find(text), None)
    assert document.spans[-1].subject == "红松-1运输机"


def test_a_sections_thing_takes_no_number_that_a_link_has(table):
    text = "黑松-3很大。\n白松-2\n全长：2米"
    document = Document(1, None, text, [Span(0, 4, "黑松-3", "实体", "黑松-3")])
    document.spans[0].thing, document.spans[0].links = 1, [Link("搭载", 2, "青松-4", 0.9)]
    SectionReader(read, ["实体"]).reread(document, RowReader(table, []).find(text), None)
    assert [span.thing for span in document.spans] == [1, 3, 3]


def test_the_bundled_model_gives_each_row_to_its_heading():
    things = {"运-20运输机": 47, "F-22战斗机": 19, "052D型驱逐舰": 157, "C-17运输机": 53}
    text = "".join(
        f"## {n}、{name}\n\n| 全长 | {things[name]}米 |\n\n" for n, name in zip("一二三四", things, strict=True)
    )
    (document,) = wuku.load("equipment").extract(text)
    assert {fact.subject: fact.value for fact in document.facts if fact.attribute == "长度"} == things
