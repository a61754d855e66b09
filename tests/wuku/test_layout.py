import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

import wuku
from wuku.io.layout import Reflowed, plain_words
from wuku.io.tables import Cell, spread, table_lines
from wuku.outputs.facts import facts_of
from wuku.records import Document, Entry, Span

PROSE = "红松-3运输机是白桦航空工业公司研制的大型运输机，于2009年12月17日首飞，最大航程6800公里，装有四台D-30KP发动机。"


def lines(table):
    rows = [[(cell.rstrip("<"), cell.count("<") + 1) for cell in row.split("|")] for row in table.split()]
    grid = spread([(Cell([text] if text else ()), width, 1) for text, width in row] for row in rows)
    return " ".join(map("".join, table_lines(grid)))


@pytest.mark.parametrize("width", range(8, 60, 3))
@pytest.mark.parametrize("indent", ["", "  "])
def test_wrapped_lines_are_joined_and_spans_point_into_the_source(table, width, indent):
    source = "概况\n" + "\n".join(indent + PROSE[start : start + width] for start in range(0, len(PROSE), width))
    view = Reflowed(source)
    assert view.text == f"概况\n{indent}{PROSE}"
    words = ["白桦航空工业公司", "2009年12月17日", "6800公里"]
    spans = [Span(start := view.text.index(text), start + len(text), text, "长度", "甲") for text in words]
    facts = facts_of(Document(1, None, source, moved := view.in_source(spans)), table)
    assert all(span.text == source[span.start : span.end] for span in moved)
    assert [fact.text for fact in facts] == words and {"".join(fact.sentence.split()) for fact in facts} == {PROSE}


def test_english_words_stay_apart():
    text = "该机由Northern Spruce Aircraft Company and Sons Limited研制，于2009年首飞。"
    assert Reflowed("\n".join(textwrap.wrap(text, 28))).text == text


@pytest.mark.parametrize(
    "text",
    [
        "红松-3大型战略运输机\n该机于2009年首飞。\n机长47米。",
        "红松-3的发展历史\n该机是白桦航空工业公司研制的大型运输机，于2009年12月17日首飞。",
        "乘员：3\n4台发动机都是国产的。",
        "最大起飞重量：220吨\n最大航程：7800公里\n该机于2009年首飞。",
        "红松-3是中国研制的运输机\n冷杉-22是美国研制的战斗机\n云杉-9是法国研制的直升机",
        "它有三个型号，分别是下面这些：\n1. 红松-3A\n2. 红松-3B\n3. 红松-3C是加油机。",
        f"{PROSE * 3}全长47\n3年后服役。",
    ],
)
def test_headings_rows_lists_and_paragraphs_stay_apart(text):
    assert Reflowed(text).text == text


def test_markdown_is_read_without_its_marks():
    source = "# **红松**-3\n见[白桦公司](https://a.example/1)。\n\n"
    source += "| 参数 | 甲-1 | 乙-2 |\n|---|:-:|---|\n| 全长 | 47米 | 53米 |\n"
    view = Reflowed(source)
    assert view.text.split() == ["红松-3", "见白桦公司。", "甲-1", "全长：47米", "乙-2", "全长：53米"]
    words = ["红松-3", "甲-1", "47米", "乙-2"]
    moved = view.in_source([Span(start := view.text.index(text), start + len(text), text, "x") for text in words])
    assert [plain_words(source[span.start : span.end]) for span in moved] == ["红松-3", "甲-1", "乙-2", "47米"]


@pytest.mark.parametrize(
    ("source", "read"),
    [
        ("---\ntitle: 简报\ntags:\n- 1999年\n---\n全长47米。", "全长47米。"),
        ("> 红松-3是白桦公司研制的运输机，全长4\n> 7米。", "红松-3是白桦公司研制的运输机，全长47米。"),
        ('[红松-3](https://a.example/红松_(飞机) "词条")全长47米[^1]。', "红松-3全长47米。"),
        ("推力10<sup>5</sup>牛，全长&nbsp;47米<sup>[2]</sup><script>var a='字'</script>", "推力10⁵牛，全长 47米"),
        ("型号 | 全长\n--- | ---\n**甲-1** | **47米**\n", "甲-1 全长：47米"),
        (
            "<table><caption>诸元</caption><tr><td>型号</td><td>国家</td><td>全长</td></tr>\n<tr><td><b>甲-1</b></td>"
            "<td rowspan=2>中国</td><td>47米</td></tr><tr><td>乙-2</td><td>5米</td></tr></table>",
            "诸元 甲-1 国家：中国 全长：47米 乙-2 国家：中国 全长：5米",
        ),
    ],
)
def test_no_markup_is_read_as_words(source, read):
    view = Reflowed(source)
    assert " ".join(view.text.split()) == read
    (span,) = view.in_source([Span(start := view.text.index("47米"), start + 3, "47米", "长度")])
    assert plain_words(span.text) == "47米"


def test_a_span_holds_the_whole_of_an_entity():
    (span,) = Reflowed("是&ldquo;红松&rdquo;。").in_source([Span(1, 5, "“红松”", "x")])
    assert span.text == "&ldquo;红松&rdquo;" and plain_words(span.text) == "“红松”"


def test_a_list_of_paragraphs_is_never_joined(repository):
    model = wuku.load(repository / "tests/stored/model-2")
    read, seen = model._reader.read, []
    model._reader.read = lambda batch, floor: seen.extend(item.text for item in batch) or read(batch, floor)
    halves = [PROSE[:33], PROSE[33:]]
    model.extract([{"paragraphs": halves}, Entry("1", "红松-3", [], halves), {"text": "\n".join(halves)}])
    assert seen == ["\n".join(halves), "\n".join(halves), PROSE]


@given(
    st.lists(st.sampled_from([*"甲的1a，。| \n\n", "**", "<p>", "|\n|", "# ", "> ", "是中国研制的运输机"])).map("".join)
)
def test_each_character_that_is_read_is_found_in_the_source(source):
    view = Reflowed(source)
    for index, character in enumerate(view.text):
        for span in view.in_source([Span(index, index + 1, character, "x")]):
            assert source[span.start : span.end] == character


@pytest.mark.parametrize(
    ("table", "read"),
    [
        ("基本数据< 全长|47米 翼展(米)|45", "基本数据 全长：47米 翼展：45米"),
        ("全长|47米|翼展|45米 国家|中国|乘员|3人", "全长：47米 翼展：45米 国家：中国 乘员：3人"),
        (
            "型号|全长（米）|国家|航程 甲-1|47|中国|900公里 乙-2||美国|80公里",
            "甲-1 全长：47米 国家：中国 航程：900公里 乙-2 国家：美国 航程：80公里",
        ),
        ("型号|猛虎|雄狮 全长|47米|53米 重量|9吨|8吨", "猛虎 全长：47米 重量：9吨 雄狮 全长：53米 重量：8吨"),
        ("序号|项目|单位|数值 1|全长|米|47 2|乘员|人|3", "全长：47米 乘员：3人"),
        ("序号|型号|单位|全长 1|甲-1|白桦公司|47米", "甲-1 单位：白桦公司 全长：47米"),
        ("序号|型号|全长 1|甲-1|47米 2|乙-2|53米", "甲-1 全长：47米 乙-2 全长：53米"),
        ("名称|猛虎 全长|47米 航程（最大）|900", "名称：猛虎 全长：47米 航程（最大）：900"),
        ("尺寸|全长|47米 尺寸|翼展|45米", "尺寸；全长：47米 尺寸；翼展：45米"),
        ("Model|Length/m|Crew A-1|47|3", "A-1 Length：47m Crew：3"),
        ("型号|全长 甲-1|47米 乙-2|53米", "甲-1 全长：47米 乙-2 全长：53米"),
    ],
)
def test_a_table_becomes_names_and_pairs(table, read):
    assert lines(table) == read
